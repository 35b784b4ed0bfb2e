"""Which pairs of a task a model can score, and whether they are enough to judge it by."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.evaluation.intake import CheckedModel
from phrasesim.evaluation.selection import CoverageError, warn
from phrasesim.evaluation.tasks import Benchmark
from phrasesim.evaluation.tuning import CrossValidated
from phrasesim.stats import midranks
from phrasesim.text.tokens import words_to_look_up

#: A subset that loses pairs must keep this many, or else half of them and at least three.
ENOUGH_PAIRS = 20
#: Of the distinct words in the pairs that it scores, a model must know this share.
LEAST_KNOWN = 0.5


@dataclass(frozen=True, eq=False)
class Scored:
    """Each pair's similarity (or NaN) and chosen parameter; each subset's share of known words."""

    similarity: Vector
    parameter: Vector | None
    coverage: dict[str, float]


def score_pairs(tested: CheckedModel | CrossValidated, task: Benchmark, name: str) -> Scored:
    if isinstance(tested, CrossValidated):
        similarity, parameter = tested.score(task)
    else:
        similarity, parameter = tested.score(task.first, task.second), None

    lacking = Counter(tested.missing(task.phrases()))
    examples = ", ".join(word for word, _ in lacking.most_common(5))
    coverage = {}
    for subset, rows in task.about.groupby("subset").indices.items():
        phrases = task.phrases(rows)
        coverage[str(subset)] = 1 - len(tested.missing(phrases)) / max(len(_words(phrases)), 1)
        rows = rows[np.isfinite(similarity[rows])]
        used = task.phrases(rows)
        unknown, distinct = len(set(tested.missing(used))), len(set(_words(used)))
        if unknown > (1 - LEAST_KNOWN) * distinct:
            raise CoverageError(
                f"{name} ({subset}): the model lacks {unknown} of {distinct} distinct words, such "
                f"as {examples}: give it vectors for at least {LEAST_KNOWN:.0%} of them"
            )
        if len(rows) > 1 and not np.ptp(midranks(similarity[rows])):
            warn(f"{name} ({subset}): the scores are constant, so they can correlate with nothing")
            similarity[rows] = similarity[rows[0]]
    if lacking:
        warn(f"{name}: the model lacks {len(lacking)} distinct word(s), such as {examples}")
    return Scored(similarity, parameter, coverage)


def _words(phrases: list[str]) -> list[str]:
    return [word for phrase in phrases for word in words_to_look_up(phrase, ()).values()]


def common_pairs(task: Benchmark, models: Iterable[Scored], name: str) -> Vector:
    """A mask of the pairs that every model scored. A ranked item is kept or left out whole."""
    kept = pd.Series(np.isfinite([scored.similarity for scored in models]).all(axis=0))
    if "item" in task.about:
        kept = kept.groupby(task.about["item"]).transform("all")
    judged = task.about["human"].notna() | task.about["human"].isna().all()
    for subset, rows in kept[judged].groupby(task.about["subset"]):
        needed = min(ENOUGH_PAIRS, max((len(rows) + 1) // 2, 3), len(rows))
        if rows.sum() < needed:
            raise CoverageError(
                f"{name} ({subset}): only {rows.sum()} of {len(rows):,} pairs can be scored, and "
                f"{needed} are needed: check that the model knows the words as they are spelt"
            )
    return kept.to_numpy()


def accounts(task: Benchmark, scored: Scored, kept: Vector, subset: str) -> tuple[float, int, str]:
    """A result's `coverage`, `left_out` and `why`. A cohort or a condition has all the items."""
    subset = subset if subset in scored.coverage else "all"
    lost = (task.about["subset"] == subset).to_numpy() & ~kept
    own = int((lost & np.isnan(scored.similarity)).sum())
    others = "in incomplete items" if "item" in task.about else "unscored by another model"
    counts = {"unscored by the model": own, others: int(lost.sum()) - own}
    why = "; ".join(f"{n:,} {reason}" for reason, n in (counts | dict(task.unread)).items() if n)
    unread_pairs = sum(task.unread.get(reason, 0) for reason in ("empty", "unrated"))
    return scored.coverage[subset], int(lost.sum()) + unread_pairs, why
