"""Ranks, correlations, the bootstrap and permutations."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.sparse import csr_array
from scipy.stats import rankdata

from phrasesim.arrays import Matrix, Vector

RESAMPLES = 2000
TIE_TOLERANCE = 1e-9
FLOAT32_TOLERANCE = 2e-6

_WEIGHTS_A_BLOCK = 1_000_000


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]".replace("-", "−")


def tie_tolerance(values: Matrix) -> float:
    """The relative error that rounding can leave in numbers of this precision."""
    return FLOAT32_TOLERANCE if values.dtype in (np.float16, np.float32) else TIE_TOLERANCE


def midranks(values: Matrix) -> Matrix:
    """Ranks from 1 along the last axis. Tied values share the mean of their ranks.

    This is the one rule for ties, without which rounding would invent an order. A run of close
    values ties only if the whole run is as narrow as a rounding error. That error is relative to
    the values themselves, or to those next to the run, up to the median size in the row: so
    1e-16 beside 1 counts as 0, but one huge score does not flatten the others.

    >>> midranks(np.array([0.1 + 0.2, 0.3, 0.0, 0.7])).tolist()
    [2.5, 2.5, 1.0, 4.0]
    """
    tolerance = tie_tolerance(np.asarray(values))
    values = np.asarray(values, dtype=np.float64)
    order = np.argsort(values, axis=-1)
    ascending = np.take_along_axis(values, order, axis=-1)
    sizes = np.nan_to_num(np.abs(ascending), posinf=0)
    median = np.quantile(sizes, 0.5, axis=-1, method="higher", keepdims=True)
    beside = np.minimum(maximum_filter1d(sizes, 3, axis=-1), median)
    with np.errstate(invalid="ignore"):  # infinite scores have no gap between them
        gaps = np.diff(ascending, axis=-1, prepend=np.nan)
        begins_run = ~(gaps <= tolerance * np.maximum(sizes, median))
        starts, run = np.flatnonzero(begins_run), np.cumsum(begins_run).reshape(values.shape) - 1
        lowest, highest = ascending.flat[starts], np.maximum.reduceat(ascending.ravel(), starts)
        scale = np.maximum.reduceat(np.maximum(sizes, beside).ravel(), starts)
        is_tie = highest - lowest <= tolerance * scale
    levelled = np.where(is_tie[run], lowest[run], ascending)
    return rankdata(np.take_along_axis(levelled, np.argsort(order, axis=-1), axis=-1), axis=-1)


def pearson(x: Matrix, y: Matrix, weights: Matrix | None = None) -> Vector:
    """Pearson's r along the last axis; NaN where either side is constant."""
    x, y, weights = np.broadcast_arrays(x, y, 1.0 if weights is None else weights)
    weights = weights / weights.sum(axis=-1, keepdims=True)

    def standardize(values: Matrix) -> Matrix:
        centred = values - (weights * values).sum(axis=-1, keepdims=True)
        spread = np.sqrt((weights * centred**2).sum(axis=-1, keepdims=True))
        varies = spread > 1e-12 * np.abs(values).max(axis=-1, keepdims=True)
        return centred / np.where(varies, spread, np.nan)

    return (weights * standardize(x) * standardize(y)).sum(axis=-1)


def spearman(x: Matrix, y: Matrix) -> Vector:
    """Spearman's rho along the last axis."""
    return pearson(rankdata(x, axis=-1), rankdata(y, axis=-1))


def weighted_spearman(x: Vector, y: Vector, weights: Matrix) -> Vector:
    """Spearman's rho if observation j occurred `weights[i, j]` times, for each i.

    A bootstrap sample is such a weighting, and needs no sorting of its own.
    """
    times = np.ascontiguousarray(weights.T, float)

    def centred_ranks(values: Vector) -> Matrix:
        levels = np.unique(values, return_inverse=True)[1]
        members = csr_array((np.ones(len(levels)), (levels, np.arange(len(levels)))))
        mass = members @ times
        up_to = np.cumsum(mass, axis=0)
        return (up_to - (mass + up_to[-1]) / 2)[levels]

    def products(a: Matrix, b: Matrix) -> Vector:
        return np.einsum("ij,ij,ij->j", times, a, b)

    x, y = centred_ranks(x), centred_ranks(y)
    spread = np.sqrt(products(x, x) * products(y, y))
    return products(x, y) / np.where(spread > 0, spread, np.nan)


def interval(value: float | Vector, replicates: Vector) -> Estimate:
    """`value` with the central 95% of its defined bootstrap replicates."""
    defined = replicates[np.isfinite(replicates)]
    low, high = np.percentile(defined, [2.5, 97.5]) if defined.size else (np.nan, np.nan)
    return Estimate(float(value), float(low), float(high))


@dataclass(frozen=True, eq=False)
class Redrawn:
    """A statistic of the sample, and of each bootstrap sample."""

    value: float
    replicates: Vector

    def __sub__(self, other: "Redrawn") -> "Redrawn":
        """A paired difference: the same units and seed give both the same draws."""
        return Redrawn(self.value - other.value, self.replicates - other.replicates)

    @property
    def estimate(self) -> Estimate:
        return interval(self.value, self.replicates)


@lru_cache(maxsize=4)
def _times_drawn(units: int, seed: int, kind: int, resamples: int) -> Matrix:
    """How often each unit is in each bootstrap sample. Many statistics share one draw."""
    rng = np.random.default_rng([seed, kind])
    times = np.empty((resamples, units), np.uint8)
    for row in times:
        row[:] = np.bincount(rng.integers(units, size=units), minlength=units)
    return times


def redraw(
    statistic: Callable[..., Vector], *units: Vector, seed: int = 0, resamples: int = RESAMPLES
) -> Redrawn:
    """The bootstrap. Each of `units`, such as items and people, is redrawn with replacement.

    A vector of `units` has a label for each observation, and observations with the same label
    are redrawn as a group. For each vector, `statistic` gets weights with a row a bootstrap
    sample, which say how often each observation was drawn. It returns a number a row.
    """
    groups = [np.unique(labels, return_inverse=True)[1] for labels in units]
    draws = [
        _times_drawn(int(group.max()) + 1, seed, kind, resamples)
        for kind, group in enumerate(groups)
    ]
    size = max(_WEIGHTS_A_BLOCK // max(map(len, groups)), 1)
    replicates = []
    for start in range(0, resamples, size):
        blocks = [times[start : start + size] for times in draws]
        weights = [
            b.take(group, axis=1).astype(int) for b, group in zip(blocks, groups, strict=True)
        ]
        replicates.append(statistic(*weights))
    value = statistic(*(np.ones((1, len(group)), int) for group in groups))[0]
    return Redrawn(float(value), np.concatenate(replicates))


def bootstrap(statistic: Callable[..., Vector], *samples: Matrix, seed: int = 0) -> Estimate:
    """`redraw` for a statistic that takes no weights. The units are the rows of all samples.

    `statistic` gets each sample flattened along the last axis, and must reduce that axis.
    """
    arrays = [np.asarray(sample) for sample in samples]
    rows = np.arange(len(arrays[0]))

    def of_drawn_rows(weights: Matrix) -> Vector:
        drawn = np.array([np.repeat(rows, times) for times in weights])
        return statistic(*(array[drawn].reshape(len(drawn), -1) for array in arrays))

    return redraw(of_drawn_rows, rows, seed=seed).estimate


def mean_interval(values: Vector) -> Estimate:
    return bootstrap(lambda sample: sample.mean(axis=-1), values)


def permute_within_rows(table: Matrix, permutations: int, seed: int = 0) -> Matrix:
    """Copies of `table`, each with every row shuffled by itself."""
    copies = np.broadcast_to(table, (permutations, *table.shape))
    return np.random.default_rng(seed).permuted(copies, axis=-1)


def permutation_p(observed: float, null: Vector) -> float:
    """The one-sided p-value of a statistic at least as large as the observed one."""
    return float((1 + np.sum(null >= observed - 1e-12)) / (1 + len(null)))
