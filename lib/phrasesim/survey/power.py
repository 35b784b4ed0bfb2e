"""How many students a class needs, judged by redrawing real participants."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.stats import t

from phrasesim.arrays import Matrix
from phrasesim.errors import InputError
from phrasesim.experiments.ranking import group_means, mean_ranks, participant_cube
from phrasesim.stats import RESAMPLES, TIE_TOLERANCE, pearson


def power_curve(rankings: pd.DataFrame, sizes: Iterable[int], alpha: float = 0.05) -> pd.DataFrame:
    """The share of resampled classes that find each effect: students, effect, power.

    The effects are each step between neighbouring conditions and that from first to last, by a
    paired t-test in the right direction, and the whole order of the means.
    """
    people = mean_ranks(rankings, "participant").dropna()
    steps = [*pairwise(people.columns), (people.columns[0], people.columns[-1])]
    gaps = np.column_stack([people[second] - people[first] for first, second in steps])
    rng = np.random.default_rng(0)
    rows = []
    for size in sizes:
        classes = _draw_classes(len(people), size, rng)
        found = _significant(gaps, classes, alpha).mean(axis=0)
        rows += [(size, f"{a} < {b}", power) for (a, b), power in zip(steps, found, strict=True)]
        in_order = (classes @ gaps > TIE_TOLERANCE).all(axis=1)
        rows.append((size, "order of means", in_order.mean()))
    return pd.DataFrame(rows, columns=["students", "effect", "power"])


def plan_curve(
    rankings: pd.DataFrame, reference: pd.DataFrame, sizes: Iterable[int], least_r: float
) -> pd.DataFrame:
    """The same table for the two tests of a replication of Experiment 2, and for both at once.

    "every step" needs each step between neighbouring conditions to be significant, and
    "correlation" needs the group's item means to reach `least_r` with those of `reference`.
    """
    target = mean_ranks(reference)
    cube = participant_cube(rankings, target)
    gaps = np.diff(mean_ranks(rankings, "participant").to_numpy(), axis=1)
    rng = np.random.default_rng(0)
    rows = []
    for size in sizes:
        classes = _draw_classes(len(cube), size, rng)
        steps = _significant(gaps, classes, 0.05).all(axis=1)
        close = pearson(target.to_numpy().ravel(), group_means(cube, classes)) >= least_r
        outcomes = {"every step": steps, "correlation": close, "both": steps & close}
        rows += [(size, effect, found.mean()) for effect, found in outcomes.items()]
    return pd.DataFrame(rows, columns=["students", "effect", "power"])


def _draw_classes(people: int, size: int, rng: np.random.Generator) -> Matrix:
    """A row a class: how many times each real person was drawn into it."""
    if isinstance(size, str) or size < 2 or size % 1:
        raise InputError(f"a t-test needs a whole number of students, at least 2, and not {size!r}")
    return rng.multinomial(int(size), np.full(people, 1 / people), RESAMPLES)


def _significant(gaps: Matrix, classes: Matrix, alpha: float) -> Matrix:
    """For each class and each column of `gaps`: is its mean above 0 by a two-sided t-test?"""
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, and is {alpha}")
    size = classes[0].sum()
    means = classes @ gaps / size
    variances = np.maximum(classes @ gaps**2 - size * means**2, 0) / (size - 1)
    return means > t.ppf(1 - alpha / 2, size - 1) * np.sqrt(variances / size)


def students_needed(curve: pd.DataFrame, power: float = 0.8) -> pd.Series:
    """For each effect, the smallest class on the curve with that power; NaN if there is none."""
    enough = curve[curve["power"] >= power].groupby("effect")["students"].min()
    return enough.reindex(curve["effect"].unique())
