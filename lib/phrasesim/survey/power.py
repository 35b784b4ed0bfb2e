"""How many students a class needs, judged by redrawing real participants."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.stats import t

from phrasesim.experiments.ranking import mean_ranks
from phrasesim.stats import RESAMPLES


def power_curve(
    rankings: pd.DataFrame, sizes: Iterable[int], alpha: float = 0.05, seed: int = 0
) -> pd.DataFrame:
    """The share of resampled classes that find each effect: students, effect, power.

    The effects are each step between neighbouring conditions and that from first to last, by a
    paired t-test in the right direction, and the whole order of the means.
    """
    people = mean_ranks(rankings, "participant")
    steps = [*pairwise(people.columns), (people.columns[0], people.columns[-1])]
    gaps = np.column_stack([people[second] - people[first] for first, second in steps])
    rng = np.random.default_rng(seed)
    rows = []
    for size in sizes:
        classes = gaps[rng.integers(len(gaps), size=(RESAMPLES, size))]
        means, errors = classes.mean(axis=1), classes.std(axis=1, ddof=1) / np.sqrt(size)
        found = (means > t.ppf(1 - alpha / 2, size - 1) * errors).mean(axis=0)
        rows += [(size, f"{a} < {b}", power) for (a, b), power in zip(steps, found, strict=True)]
        rows.append((size, "order of means", (means > 0).all(axis=1).mean()))
    return pd.DataFrame(rows, columns=["students", "effect", "power"])


def students_needed(curve: pd.DataFrame, power: float = 0.8) -> pd.Series:
    """For each effect, the smallest class on the curve with that power; NaN if there is none."""
    enough = curve[curve["power"] >= power].groupby("effect")["students"].min()
    return enough.reindex(curve["effect"].unique())
