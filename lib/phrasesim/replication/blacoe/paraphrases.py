"""Tables 4 and 5 under each reading, and a diagnosis of the published cells."""

import logging
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.stats import chi2
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.svm import LinearSVC

from phrasesim.arrays import Matrix, Vector
from phrasesim.datasets import published
from phrasesim.experiments import classifier, paraphrase
from phrasesim.experiments.newton import Blocks
from phrasesim.experiments.paraphrase import SentencePairs
from phrasesim.models import Composer
from phrasesim.replication.blacoe.phrases import with_ppmi
from phrasesim.replication.blacoe.variants import (
    AUTOENCODERS,
    HEADLINE,
    HEADLINE_NAMES,
    ORDER_BLIND,
    ROLES,
    Variant,
    can_meet,
)
from phrasesim.replication.materials import Materials

log = logging.getLogger(__name__)

DUAL_RUNS = 3
#: The check with shrunk features takes the two narrow sums.
SHRUNK = [Variant("dm", "sum"), Variant("nlm", "sum")]
_MODEL = ["space", "composition"]


@dataclass(frozen=True, eq=False)
class Fit:
    """A model's development accuracies, and its test answers with the best of those features."""

    search: pd.Series
    guess: Vector
    zero_pairs: int
    coverage: float = np.nan


def fit(blocks: Blocks, task: SentencePairs, coverage: float = np.nan, shrink: bool = False) -> Fit:
    search = paraphrase.search_features(blocks, task, shrink)
    guess = paraphrase.predict_test(blocks, search.idxmax(), task, shrink)
    return Fit(search, guess, paraphrase.zero_pairs(blocks), coverage)


def without_vectors(no_vectors: Vector) -> dict[Variant, Fit]:
    """The control: nine times the classifier that sees only lengths and overlap."""
    return {v.but("none"): Fit(pd.Series({"other": 0.0}), no_vectors, 0) for v in HEADLINE}


def variant_table(
    fits: Mapping[Variant, Fit], task: SentencePairs, baseline: Vector
) -> pd.DataFrame:
    """A row a variant: its features, its scores, and its gain over no vectors."""
    rows, scores = [], {}
    for variant, found in fits.items():
        if (answers := found.guess.tobytes()) not in scores:
            scores[answers] = classifier.scores(task.truth, found.guess)
            scores[answers] |= classifier.gain_over(task.truth, found.guess, baseline)
        zeros = found.zero_pairs / len(task.labels)
        rows.append(
            {"variant": variant.name, "space": variant.space, "composition": variant.composition}
            | {"features": found.search.idxmax(), **scores[answers]}
            | {"share": 100 * found.guess.mean(), "coverage": found.coverage}
            | {"zero_pairs": found.zero_pairs}
            | {"note": f"zero vector in {zeros:.1%} of pairs" if zeros > 0.5 else ""}
        )
    return pd.DataFrame(rows)


def tables45(variants: pd.DataFrame) -> pd.DataFrame:
    """The headline's rows of `variant_table`, with the published values."""
    rows = variants[variants["variant"].isin(HEADLINE_NAMES)]
    return rows.drop(columns="variant").merge(published.tables45())


def searches(fits: Mapping[Variant, Fit], table: pd.DataFrame) -> pd.DataFrame:
    """space, composition, features, dev_accuracy, and the `note` of `tables45`."""
    nine = {variant.model: found.search for variant, found in fits.items() if variant in HEADLINE}
    long = pd.concat(nine, names=[*_MODEL, "features"]).reset_index(name="dev_accuracy")
    return long.merge(table[[*_MODEL, "note"]])


def gaps(fits: Mapping[Variant, Fit], task: SentencePairs) -> pd.DataFrame:
    """The paired difference in accuracy of each two variants that can meet in one reading."""
    right = {m: classifier.redrawn_share(found.guess == task.truth) for m, found in fits.items()}
    rows = [
        (a.name, b.name, *(right[a] - right[b]).estimate)
        for a, b in combinations(fits, 2)
        if can_meet(a, b)
    ]
    return pd.DataFrame(rows, columns=["first", "second", "gap", "low", "high"])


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


def thresholds(task: SentencePairs) -> pd.DataFrame:
    """The `share` of yes that each published cell implies, and no vectors' scores at that share."""
    paper = published.tables45().drop(columns="paper_features")
    cells = paper[["paper_accuracy", "paper_f1"]].to_numpy()
    shares = [classifier.implied_confusion(task.truth, *cell).share for cell in cells]
    scores = paraphrase.no_vector_scores(task)
    return paper.join(classifier.threshold_curve(task.truth, scores, shares))


def dual_runs(variant: Variant, other: Matrix, task: SentencePairs) -> Iterator[dict[str, object]]:
    """liblinear's defaults, the dual solver and no intercept, on the `other` features unscaled.

    A seed only orders the training pairs, and would not matter if the solver converged.
    """
    train = task.rows["train"]
    seen, unseen = other[train], other[task.rows["test"]]
    for run in range(DUAL_RUNS):
        seed = DUAL_RUNS * HEADLINE.index(variant) + run
        svm = LinearSVC(dual=True, fit_intercept=False, tol=0.1, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            guess = svm.fit(seen, task.labels[train]).predict(unseen)
        yield dict(zip(_MODEL, variant.model, strict=True)) | {
            "seed": seed,
            "share": 100 * guess.mean(),
            "accuracy": classifier.accuracy(task.truth, guess),
            "converged": svm.n_iter_ < svm.max_iter,
        }


def chi_square_gap(lower: float, pairs: int, alpha: float = 0.01) -> float:
    """The smallest rise over accuracy `lower` (in %) that a 2x2 chi-square finds significant."""
    critical = chi2.isf(alpha, 1)

    def excess(gap: float) -> float:
        pooled = (lower + gap / 2) / 100
        return pairs * (gap / 100) ** 2 / (2 * pooled * (1 - pooled)) - critical

    return float(brentq(excess, 0, 100 - lower))


def chi_square_kinds(guesses: list[Vector]) -> pd.DataFrame:
    """The `least` and the `most` that each `test` needs for p < .01, in points of accuracy.

    Goodness of fit takes one system's accuracy as known. McNemar's needs the share of pairs on
    which two systems disagree, which Table 6 does not give: it is taken from `guesses`.
    """
    pairs, critical = len(guesses[0]), chi2.isf(0.01, 1)
    known = published.table6()["accuracy"].to_numpy() / 100
    disagreement = np.array([np.mean(a != b) for a, b in combinations(guesses, 2)])
    needed = {
        "2 × 2": np.array([chi_square_gap(100 * accuracy, pairs) for accuracy in known]),
        "goodness of fit": 100 * np.sqrt(critical * known * (1 - known) / pairs),
        "McNemar's": 100 * np.sqrt(critical * disagreement / pairs),
    }
    rows = [(test, gap.min(), gap.max()) for test, gap in needed.items()]
    return pd.DataFrame(rows, columns=["test", "least", "most"])


def _encoders(materials: Materials) -> dict[Variant, Composer]:
    """The nine in the paper's order, and then the other readings."""
    found = {variant: materials.composer(role) for variant, role in AUTOENCODERS.items()}
    spaces: dict = {(name, ()): materials.space(role) for name, role in ROLES.items()}
    if ppmi := with_ppmi(materials.memory()):
        spaces["dm", ("PPMI",)] = ppmi.space
    else:
        materials.note("Left out, as your dm has no counts: its weights as PPMI.")
    for (name, options), space in spaces.items():
        for composition in ORDER_BLIND:
            found[Variant(name, composition, options)] = Composer(
                space, composition, ENGLISH_STOP_WORDS
            )
    return {variant: encode for variant in [*HEADLINE, *found] if (encode := found[variant])}


def tables(materials: Materials, task: SentencePairs) -> dict[str, pd.DataFrame]:
    fits, shrunk = {}, {}
    dual: list[dict] = []
    for variant, encode in _encoders(materials).items():
        log.info("paraphrases: %s", variant.name)
        blocks = paraphrase.pair_features(encode, task)
        if variant in HEADLINE:
            fits[variant] = fit(blocks, task, encode.coverage(task.first))
            dual += dual_runs(variant, blocks["other"], task)
        else:
            fits[variant] = fit(blocks, task)
        if variant in SHRUNK:
            shrunk[variant.but("shrunk")] = fit(blocks, task, shrink=True)
    baselines = {
        "Majority class": np.ones_like(task.truth),
        "No vectors": paraphrase.no_vector_baseline(task),
    }
    guesses = [*baselines.values(), *(fits[v].guess for v in HEADLINE if v in fits)]
    fits |= without_vectors(baselines["No vectors"])
    variants = variant_table(fits | shrunk, task, baselines["No vectors"])
    table = tables45(variants)
    return {
        "paraphrase": table,
        "paraphrase_variants": variants,
        "paraphrase_search": searches(fits, table),
        "paraphrase_gaps": gaps(fits, task),
        "paraphrase_baselines": pd.DataFrame(
            {"model": name} | classifier.scores(task.truth, g) for name, g in baselines.items()
        ),
        "paraphrase_thresholds": thresholds(task),
        "paraphrase_dual": pd.DataFrame(dual),
        "chi_square_kinds": chi_square_kinds(guesses),
    }
