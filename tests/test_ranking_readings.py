"""The fast paths behind the readings give what the plain code in the core gives."""

import numpy as np
import pytest

from phrasesim import Composer, load_network, load_space
from phrasesim.datasets.rankings import load_ratings
from phrasesim.experiments import bilinear, predictions, ranking
from phrasesim.models.scorers import encode_pairs
from phrasesim.report.ranking_readings import further, learners, people, regression
from phrasesim.report.ranking_readings.resamples import Resamples
from phrasesim.report.ranking_readings.setups import PhraseVectors, Setup


@pytest.fixture(scope="module")
def drawn(cohorts):
    return Resamples.of(cohorts["2015"])


def leaky_weights(space, stimuli, table, composition="sum"):
    kernel = bilinear.pair_kernel(*bilinear.pair_vectors(Composer(space, composition), stimuli))
    return kernel, bilinear.held_out_weights(kernel, bilinear.folds(table, "pair"))


def test_shared_resamples_give_the_plain_intervals(drawn, cohorts, random_space, stimuli):
    rankings = cohorts["2015"]
    _, weights = leaky_weights(random_space, stimuli, drawn.table)
    twins = drawn.table[[*"PMNA"]].set_axis([*"MPAN"], axis=1)
    plain = predictions.fit_to_people(twins, rankings, lambda means, _: means @ weights.T)
    assert drawn.fit(drawn.means @ weights.T) == pytest.approx(plain)
    step = ranking.redrawn_mean(rankings, "P") - ranking.redrawn_mean(rankings, "M")
    assert drawn.steps(drawn.means)[0] == pytest.approx(step.estimate, abs=1e-5)
    ratings = load_ratings()
    assert Resamples.of(ratings).r(twins.to_numpy().ravel()).estimate == pytest.approx(
        predictions.redrawn_r(twins, ratings).estimate
    )


@pytest.mark.parametrize(
    ("model", "bounds"),
    [("edits", (0.80, 0.96)), ("sum", (-0.86, -0.62)), ("twins", (0.08, 0.45))],
)
def test_intervals_over_people_match_a_separate_implementation(drawn, model, bounds):
    guesses = {
        "edits": np.tile([0, 1, 2, 3], 30),
        "sum": np.tile([3.5, 3.5, 1.5, 1.5], 30),
        "twins": drawn.table[[*"PMNA"]].to_numpy().ravel(),
    }
    assert drawn.of_people_alone().r(guesses[model]).estimate[1:] == pytest.approx(bounds, abs=0.02)


@pytest.mark.parametrize("composition", ["sum", "syntactic_sum"])
def test_no_copy_of_a_pair_is_trained_on(drawn, random_space, stimuli, composition):
    kernel, _ = leaky_weights(random_space, stimuli, drawn.table, composition)
    few = drawn.fewer(1)
    means, times = few.means[0], few.times[0]
    with_copies, pair = np.repeat(np.arange(120), times), times.argmax()
    assert times[pair] > 1
    train = with_copies[with_copies != pair]
    fit = np.linalg.lstsq(kernel[np.ix_(train, train)], means[train], rcond=1e-12)[0]
    guesses = regression.refit_on_drawn_items(kernel, few)
    assert guesses[0, pair] == pytest.approx(kernel[pair, train] @ fit, abs=1e-4)


def test_the_fast_nested_regressions_equal_the_plain_ones(random_space, stimuli, cohorts):
    groups = [rankings.query("item <= 8") for rankings in cohorts.values()]
    encode = Composer(random_space, "syntactic_sum")
    x, y = bilinear.pair_vectors(encode, stimuli.query("item <= 8"))
    targets = np.array([ranking.mean_ranks(group) for group in groups])
    fast = further.nested_weights(x, y, targets)
    for method, learner in learners.REGRESSIONS.items():
        for group, means, weights in zip(groups, targets, fast[method], strict=True):
            plain = learners.nested_cross_validate(learner(x, y), group)
            assert weights @ means.ravel() == pytest.approx(plain.to_numpy().ravel(), abs=1e-6)


def test_shared_look_ups_give_the_plain_vectors():
    vectors = PhraseVectors(load_space("nlm-100"), load_network("rae-nlm-unfolding"))
    setup = Setup(tree="chain", rae="plain")
    vectors(Setup())  # what this leaves behind must not be taken for another setup's
    sides = [
        [predictions.rebracket(phrase, "chain") for phrase in vectors.pairs[side][-8:]]
        for side in ("base", "variant")
    ]
    for name, model in vectors.models(setup).items():
        fast = np.array(vectors(setup)[name])[:, -8:]
        np.testing.assert_allclose(fast, encode_pairs(model, *sides), atol=1e-12)


def test_pooling_keeps_people_apart_and_shuffling_keeps_each_trial_a_ranking(cohorts):
    both = people.pooled(cohorts)
    assert both["participant"].nunique() == 75
    trials = people.shuffled(both).groupby(["participant", "item"])["rank"]
    assert (trials.nunique() == 4).all()
    assert ranking.mean_ranks(people.shuffled(both)).mean().tolist() == (
        pytest.approx([2.5] * 4, abs=0.07)
    )
