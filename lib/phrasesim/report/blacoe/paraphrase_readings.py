"""Tables 4 and 5, and dynamic pooling, under other readings of the paper."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.stats import chi2

from phrasesim.arrays import Vector
from phrasesim.datasets import published
from phrasesim.experiments import classifier, paraphrase, pooling
from phrasesim.experiments.newton import Blocks, predict_penalties, predict_subsets
from phrasesim.experiments.paraphrase import SentencePairs
from phrasesim.report.blacoe.variants import NINE, NO_VECTORS, OPTIONS, Model, key, zero_note

Key = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Fit:
    """One model's features, development accuracies, test predictions and coverage."""

    blocks: Blocks
    search: pd.Series
    guess: Vector
    coverage: float


@dataclass(frozen=True, eq=False)
class Outcome:
    features: str
    guess: Vector
    zero_pairs: int


def _splits(task: SentencePairs) -> dict[str, SentencePairs]:
    """The task with each development split. Its own is the first."""
    split = np.where(np.isin(np.arange(len(task.labels)), task.rows["test"]), "test", "train")
    pairs = pd.DataFrame({"split": split, "label": task.labels})
    return {
        name: replace(task, rows=classifier.split_rows(pairs, seed)) if seed else task
        for seed, name in enumerate(OPTIONS["split"])
    }


def tables45(fits: Mapping[Model, Fit], task: SentencePairs, no_vectors: Vector) -> pd.DataFrame:
    """A row a model: its scores, its gain over `no_vectors`, and the published values."""
    rows = [
        {"space": space, "composition": composition, "features": fit.search.idxmax()}
        | classifier.scores(task.truth, fit.guess)
        | classifier.gain_over(task.truth, fit.guess, no_vectors)
        | {"coverage": fit.coverage, "zero_pairs": paraphrase.zero_pairs(fit.blocks)}
        for (space, composition), fit in fits.items()
    ]
    table = pd.DataFrame(rows).merge(published.tables45())
    return table.assign(note=table["zero_pairs"].map(zero_note))


def searches(fits: Mapping[Model, Fit], table: pd.DataFrame) -> pd.DataFrame:
    """space, composition, features, dev_accuracy, and the `note` of `tables45`."""
    names = ["space", "composition", "features"]
    long = pd.concat({model: fit.search for model, fit in fits.items()}, names=names)
    return long.reset_index(name="dev_accuracy").merge(table[["space", "composition", "note"]])


def corpus(task: SentencePairs) -> pd.DataFrame:
    """One row: the two parts' sizes and shares of paraphrases, and the majority's score."""
    train, always = task.labels[task.rows["train"]], np.ones_like(task.truth)
    row = {
        "train": len(train),
        "test": len(task.truth),
        "train_share": 100 * train.mean(),
        "test_share": 100 * task.truth.mean(),
        "accuracy": classifier.accuracy(task.truth, always),
        "f1": classifier.f1(task.truth, always),
    }
    return pd.DataFrame([row])


def _refit(blocks: Blocks, features: str, task: SentencePairs) -> Vector:
    """`paraphrase.predict_test`, by Newton's method."""
    names, train, test = features.split("+"), task.rows["train"], task.rows["test"]
    scaled = paraphrase.scaled(blocks, names, train)
    return predict_subsets(scaled, [names], task.labels, train, test)[0]


def outcomes(
    fits: Mapping[Model, Fit], others: Mapping[Key, Blocks], task: SentencePairs, no_vectors: Vector
) -> dict[Key, Outcome]:
    """The nine on each development split, the `others` on the first, and nine with no vectors."""
    found, splits = {}, _splits(task)
    for model, fit in fits.items():
        guesses, zeros = {fit.search.idxmax(): fit.guess}, paraphrase.zero_pairs(fit.blocks)
        for name, split in splits.items():
            search = fit.search if split is task else paraphrase.search_features(fit.blocks, split)
            features = search.idxmax()
            if features not in guesses:
                guesses[features] = _refit(fit.blocks, features, task)
            found[key(model, {"split": name})] = Outcome(features, guesses[features], zeros)
    for variant, blocks in others.items():
        features = paraphrase.search_features(blocks, task).idxmax()
        guess = _refit(blocks, features, task)
        found[variant] = Outcome(features, guess, paraphrase.zero_pairs(blocks))
    return found | {key(model, NO_VECTORS): Outcome("other", no_vectors, 0) for model in NINE}


def variant_table(found: Mapping[Key, Outcome], task: SentencePairs) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "variant": ".".join(variant),
            "space": variant[0],
            "composition": variant[1],
            "features": outcome.features,
            "accuracy": classifier.accuracy(task.truth, outcome.guess),
            "f1": classifier.f1(task.truth, outcome.guess),
            "zero_pairs": outcome.zero_pairs,
            "note": zero_note(outcome.zero_pairs),
        }
        for variant, outcome in found.items()
    )


def gaps(found: Mapping[Key, Outcome], task: SentencePairs) -> pd.DataFrame:
    """The paired difference in accuracy of each two variants that can meet in one reading."""

    def family(variant: Key) -> set[str]:
        return set(variant) & {*OPTIONS["split"], *OPTIONS["vectors"]}

    distinct = {outcome.guess.tobytes(): outcome.guess for outcome in found.values()}
    redrawn = {name: classifier.redrawn_share(g == task.truth) for name, g in distinct.items()}
    accuracy = {variant: redrawn[outcome.guess.tobytes()] for variant, outcome in found.items()}
    rows = [
        (".".join(a), ".".join(b), *(accuracy[a] - accuracy[b]).estimate)
        for a, b in combinations(found, 2)
        if a[:2] != b[:2] and family(a) == family(b)
    ]
    return pd.DataFrame(rows, columns=["first", "second", "gap", "low", "high"])


def chi_square_gap(lower: float, pairs: int, alpha: float = 0.01) -> float:
    """The smallest rise over accuracy `lower` (in %) that a 2x2 chi-square finds significant."""

    def excess(gap: float) -> float:
        pooled = (lower + gap / 2) / 100
        return pairs * (gap / 100) ** 2 / (2 * pooled * (1 - pooled)) - chi2.isf(alpha, 1)

    return float(brentq(excess, 0, 100 - lower))


def unpaired_gaps(pairs: int) -> pd.DataFrame:
    """Above each `accuracy` of Table 6, the `gap` that a 2x2 chi-square needs for p < .01."""
    table = published.table6()[["accuracy"]]
    return table.assign(gap=[chi_square_gap(a, pairs) for a in table["accuracy"]])


def chi_square_kinds(guesses: list[Vector]) -> pd.DataFrame:
    """The `least` and the `most` that each `test` needs for p < .01, in points of accuracy.

    Goodness of fit takes one system's accuracy as known. McNemar's needs the share of pairs on
    which two systems disagree, which Table 6 does not give: it is taken from `guesses`.
    """
    pairs, critical = len(guesses[0]), chi2.isf(0.01, 1)
    known = published.table6()["accuracy"].to_numpy() / 100
    disagreement = np.array([np.mean(a != b) for a, b in combinations(guesses, 2)])
    needed = {
        "2 × 2": unpaired_gaps(pairs)["gap"].to_numpy(),
        "goodness of fit": 100 * np.sqrt(critical * known * (1 - known) / pairs),
        "McNemar's": 100 * np.sqrt(critical * disagreement / pairs),
    }
    rows = [(test, gap.min(), gap.max()) for test, gap in needed.items()]
    return pd.DataFrame(rows, columns=["test", "least", "most"])


def pooling_lifts(
    designs: Mapping[tuple[str, str], list[pooling.BothWays]],
    unpooled: Mapping[str, list[pooling.BothWays]],
    task: SentencePairs,
) -> pd.DataFrame:
    """What pooling adds to the top nodes, for each development split.

    `designs` are under their `vectors` and their `scaling`, and `unpooled` under their `vectors`.
    The control, with random vectors, is run on the first split alone.
    """
    guesses: dict[tuple[object, float], Vector] = {}

    def tested(name: object, parts: list[pooling.BothWays], split: SentencePairs) -> Vector:
        [c] = pooling.tune({"": parts}, split)["c"]
        if (name, c) not in guesses:
            features, labels, rows = pooling.in_both_orders(parts, task, "train")
            [guesses[name, c]] = predict_penalties(features, labels, rows, task.rows["test"], [c])
        return guesses[name, c]

    rows = []
    for (vectors, scaling), parts in designs.items():
        for name, split in _splits(task).items():
            if vectors == "trained" or split is task:
                pooled = tested((vectors, scaling), parts, split)
                without = tested(vectors, unpooled[vectors], split)
                rows.append(
                    {"vectors": vectors, "scaling": scaling, "split": name}
                    | {"without": classifier.accuracy(task.truth, without)}
                    | {"accuracy": classifier.accuracy(task.truth, pooled)}
                    | classifier.gain_over(task.truth, pooled, without)
                )
    return pd.DataFrame(rows)
