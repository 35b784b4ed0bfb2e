"""Mitchell & Lapata's other functions, against their formulas, and the choice of a parameter."""

import numpy as np
import pandas as pd
import pytest

from phrasesim import Composer, PhrasesimError, Space, evaluate
from phrasesim.evaluation import compositions, tuning
from phrasesim.evaluation.compositions import load_composition
from phrasesim.spaces.space import cosine

WORDS = [first + second for first in "bcdfghjklm" for second in "aeiou"]
SPACE = Space(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 7)))


def random_pairs(count, seed=0):
    words = np.random.default_rng(seed).choice(WORDS, (2, count, 2))
    first, second = ([" ".join(phrase) for phrase in side] for side in words)
    return pd.DataFrame({"phrase1": first, "phrase2": second, "score": range(count)})


def similarities(compose, pairs):
    return evaluate(vectors=SPACE, compose=compose, pairs=pairs, per_item=True)["similarity"]


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("weighted_sum=0.3", lambda u, v: 0.3 * u + 0.7 * v),
        ("dilation=3", lambda u, v: (u @ u) * v + 2 * (u @ v) * u),
        ("reverse_dilation=3", lambda u, v: (v @ v) * u + 2 * (u @ v) * v),
        ("tensor", lambda u, v: np.outer(u, v).ravel()),
        ("convolution", lambda u, v: [sum(u[j] * v[i - j] for j in range(7)) for i in range(7)]),
    ],
)
def test_each_function_is_its_formula(name, formula):
    pairs = random_pairs(10)
    x, y = (
        np.array([formula(*(SPACE[word] for word in phrase.split())) for phrase in pairs[side]])
        for side in ("phrase1", "phrase2")
    )
    np.testing.assert_allclose(similarities(name, pairs), cosine(x, y))


def test_longer_phrases():
    [vector] = Composer(SPACE, load_composition("weighted_sum=0.5"))(["ba be bi"])
    np.testing.assert_allclose(vector, SPACE["ba"] / 2 + SPACE["be"] / 4 + SPACE["bi"] / 4)
    for name in ("dilation=32", "convolution"):
        [vector] = Composer(SPACE, load_composition(name))([" ".join(WORDS * 4)])
        assert 0 < np.linalg.norm(vector) < np.inf
    one, other = Composer(SPACE, compositions.convolve)(["ba be bi", "bi ba be"])
    assert one.tolist() == other.tolist()


def test_tensor_products_of_different_orders_are_left_out():
    pairs = random_pairs(5)
    pairs.loc[0, "phrase1"] += " ba"
    assert similarities("tensor", pairs).isna().tolist() == [True, False, False, False, False]


@pytest.mark.parametrize("truth", ["weighted_sum=0.2", "weighted_sum=0.9", "dilation=8"])
def test_cross_validation_finds_the_parameter_that_made_the_ratings(truth):
    pairs = random_pairs(60)
    pairs["score"] = similarities(truth, pairs)
    items = evaluate(vectors=SPACE, compose=truth.split("=")[0], pairs=pairs, per_item=True)
    assert set(items["parameter"]) == {truth}
    np.testing.assert_allclose(items["similarity"], pairs["score"])


def test_a_pairs_own_rating_has_no_say_in_its_score():
    pairs = random_pairs(15)
    before = evaluate(vectors=SPACE, compose="weighted_sum", pairs=pairs, per_item=True)
    _, held_out = next(tuning.folds(before.drop(columns="half")))
    extreme = similarities("weighted_sum=1", pairs)
    pairs["score"] = np.where(held_out, 1000 * extreme, pairs["score"])
    after = evaluate(vectors=SPACE, compose="weighted_sum", pairs=pairs, per_item=True)
    assert after["parameter"][held_out].equals(before["parameter"][held_out])
    assert not after["parameter"].equals(before["parameter"])


def test_a_tasks_own_split_is_kept():
    msrpc = pd.DataFrame({"subset": ["train", "test", "train"]})
    [(choosing, scored)] = tuning.folds(msrpc)
    assert (choosing.tolist(), scored.all()) == ([True, False, True], True)
    halves = pd.DataFrame({"subset": "other", "half": ["dev", "test", "dev"]})
    _, (choosing, scored) = tuning.folds(halves)
    assert (choosing.tolist(), scored.tolist()) == ([True, False, True], [False, True, False])


def test_on_the_ranking_task_a_low_rank_counts_as_similar(stimuli, random_space):
    items = evaluate(
        vectors=random_space, compose="weighted_sum=0.3", tasks="ranking", per_item=True
    )
    ranks = items.groupby("item")["similarity"].rank(ascending=False, method="first").astype(int)
    people = items[["item", "condition"]].assign(participant="simulated", rank=ranks)
    tuned = evaluate(vectors=random_space, compose="weighted_sum", rankings=people)
    assert tuned["value"][0] == pytest.approx(1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"compose": "dilation=much"}, "needs a number"),
        ({"compose": "tensor", "measure": "euclidean"}, "cosine only"),
        ({"compose": "stretch"}, "weighted_sum, dilation, tensor, convolution"),
    ],
)
def test_a_mistake_names_its_cause(arguments, cause):
    with pytest.raises(PhrasesimError, match=cause):
        evaluate(vectors=SPACE, pairs=random_pairs(5), **arguments)
