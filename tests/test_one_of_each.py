"""Ways to the same result agree."""

import numpy as np
import pandas as pd
import pytest

from phrasesim import SceneModel, by_distance, evaluate, load_space, read_rankings
from phrasesim.datasets.rankings import cohort_path
from phrasesim.datasets.relations import CONVERSES
from phrasesim.datasets.stimuli import variants
from phrasesim.experiments import predictions, transformation
from phrasesim.models import composition, lineup


@pytest.mark.parametrize("name", ["nlm-50", "nlm-100", "static"])
@pytest.mark.parametrize("measure", ["euclidean", "cosine", "correlation"])
def test_a_single_precision_bag_of_words_ties_on_both_paths(stimuli, cohorts, name, measure):
    space = load_space(name, words=" ".join(stimuli["phrase"]).split())

    def encode(phrases):
        return [sum(space[word].astype(np.float32) for word in p.split()) for p in phrases]

    ranks = predictions.predicted_ranks(by_distance(encode, measure), stimuli)
    assert (ranks == [3.5, 3.5, 1.5, 1.5]).all(axis=None)
    scores = evaluate(encode, tasks="ranking", measure=measure)
    assert scores.query("metric == 'r'")["value"].iloc[0] == pytest.approx(-0.792, abs=5e-4)


def test_both_counts_and_the_scene_model_know_every_converse():
    model = SceneModel.load()
    for relation in CONVERSES:
        base, *others = variants("red", "cup", relation, "old", "book").values()
        assert transformation.constituent_edits([base] * 4, others).tolist() == [0, 1, 2, 3]
        assert transformation.aligned_edits([base] * 4, others).tolist() == [0, 1, 2, 2]
        assert model([base], others[:1]).tolist() == [1]


def test_a_new_composition_joins_no_papers_line_up(monkeypatch):
    monkeypatch.setitem(composition.COMPOSITIONS, "first", lambda leaves: leaves.vectors[0])
    assert len(lineup.six_models(load_space("nlm-100", words=["cat"]))) == 6


def test_a_shipped_cohort_is_what_the_forgiving_reader_makes_of_it(cohorts):
    for name, rankings in cohorts.items():
        pd.testing.assert_frame_equal(rankings, read_rankings(cohort_path(name)))
