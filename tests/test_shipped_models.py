"""Floors here are alarms for bugs, and were not tuned toward."""

import json

import pytest

from phrasesim import Composer, by_distance, load_space
from phrasesim.datasets.benchmarks import load_word_pairs
from phrasesim.experiments import phrase_similarity
from phrasesim.files import DATA
from phrasesim.io.models import load_memory
from phrasesim.spaces import read_record
from phrasesim.spaces.syntax import with_syntax
from phrasesim.spaces.wordsim import word_similarity
from phrasesim.text.tokens import tokenize
from phrasesim.text.trees import leaves


def test_size_budget():
    sizes = [file.stat().st_size for file in DATA.rglob("*") if file.is_file()]
    assert max(sizes) < 25e6
    further_runs = sum(file.stat().st_size for file in (DATA / "models/runs").iterdir())
    assert further_runs < 10e6
    assert sum(sizes) - further_runs < 80e6


def test_each_model_has_its_record_beside_it():
    paths = list((DATA / "models").rglob("*.npz"))
    assert len(paths) > 10
    for path in paths:
        assert json.loads(path.with_suffix(".json").read_text()) == read_record(path)


def test_sds_is_full_size_and_clears_its_floor(sds, ratings, stimuli):
    assert read_record("sds")["counts"]["corpus_words"] > 100e6
    assert sds.matrix.shape[0] >= 30_000
    assert sds.dim == 2000
    model = Composer(sds, "product")
    assert model.coverage([*stimuli["phrase"], *ratings["phrase1"], *ratings["phrase2"]]) == 1
    table = phrase_similarity.correlations(
        phrase_similarity.score_ratings(by_distance(model), ratings)
    )
    assert (table["rho"] >= [0.38, 0.48, 0.26]).all()


@pytest.mark.parametrize(("name", "updates"), [("nlm-50", 1.51e9), ("nlm-100", 7.9e8)])
def test_embeddings(name, updates, stimuli):
    space = load_space(name)
    assert read_record(name)["curve"][-1]["updates"] == updates
    assert word_similarity(space, load_word_pairs("wordsim353")) >= 0.35
    assert Composer(space, "sum").coverage(list(stimuli["phrase"])) == 1


@pytest.mark.parametrize(
    "name", ["rae-sds", "rae-dm", "rae-nlm", "rae-nlm-unfolding", "rae-nlm-hidden", "mvrnn"]
)
def test_networks_beat_their_untrained_selves(name):
    errors = read_record(name)["held_out"]
    assert errors["trained"]["error"] < errors["untrained"]["error"] / 2
    assert errors["trained"]["relative"] < 1


def test_the_four_words_of_a_pair_share_contexts_in_dm(ratings):
    scored = phrase_similarity.score_dynamic(load_memory(), ratings)["sum", "all four"]
    assert scored["shared"].median() > 10
    assert ((scored["similarity"] > 0) == (scored["shared"] > 0)).all()


def test_every_msrpc_sentence_has_a_tree_over_its_words(msrpc):
    for sentence in with_syntax([*msrpc["sentence1"], *msrpc["sentence2"]]):
        assert leaves(sentence.tree) == list(range(len(tokenize(sentence))))
        assert len(sentence.tags) == len(tokenize(sentence))


def test_the_static_models_mix_is_the_best_on_wordsim353():
    record = read_record("static")
    best = max(record["runs"], key=lambda run: run["wordsim353"])
    assert record["share"] == best["share"]
    score = word_similarity(load_space("static"), load_word_pairs("wordsim353"))
    assert score == pytest.approx(best["wordsim353"], abs=0.005)
