"""Ranks, correlations, the bootstrap and permutations."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from phrasesim.arrays import Matrix, Vector

RESAMPLES = 2000
TIE_TOLERANCE = 1e-9


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]".replace("-", "−")


def midranks(values: Matrix, tolerance: float = TIE_TOLERANCE) -> Matrix:
    """Ranks from 1 along the last axis. Tied values share the mean of their ranks.

    Values tie if they are closer than `tolerance` times the largest magnitude in their row:
    otherwise rounding would invent an order.

    >>> midranks(np.array([0.1 + 0.2, 0.3, 0.0, 0.7])).tolist()
    [2.5, 2.5, 1.0, 4.0]
    """
    values = np.asarray(values, dtype=np.float64)
    order = np.argsort(values, axis=-1)
    ascending = np.take_along_axis(values, order, axis=-1)
    gaps = np.diff(ascending, axis=-1, prepend=ascending[..., :1])
    groups = np.cumsum(gaps > tolerance * np.abs(values).max(axis=-1, keepdims=True), axis=-1)
    return rankdata(np.take_along_axis(groups, np.argsort(order, axis=-1), axis=-1), axis=-1)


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

    def ranks(values: Vector) -> Matrix:
        order = np.argsort(values, kind="stable")
        _, starts, levels = np.unique(values[order], return_index=True, return_inverse=True)
        mass = np.add.reduceat(weights[:, order], starts, axis=1)
        return (np.cumsum(mass, axis=1) - (mass - 1) / 2)[:, levels[np.argsort(order)]]

    return pearson(ranks(x), ranks(y), weights)


def resample(units: int, seed: int = 0, resamples: int = RESAMPLES) -> Matrix:
    """A row of unit numbers for each bootstrap sample. One seed, one draw: results pair up."""
    return np.random.default_rng(seed).integers(units, size=(resamples, units))


def resample_counts(units: int, seed: int = 0, resamples: int = RESAMPLES) -> Matrix:
    """How often each unit occurs in each of `resample`'s samples."""
    return np.stack([np.bincount(row, minlength=units) for row in resample(units, seed, resamples)])


def interval(value: float | Vector, replicates: Vector) -> Estimate:
    """`value` with the central 95% of its defined bootstrap replicates."""
    defined = replicates[np.isfinite(replicates)]
    low, high = np.percentile(defined, [2.5, 97.5]) if defined.size else (np.nan, np.nan)
    return Estimate(float(value), float(low), float(high))


def bootstrap(statistic: Callable[..., Vector], *samples: Matrix, seed: int = 0) -> Estimate:
    """A percentile interval from redrawing rows, the independent units, of all samples together.

    `statistic` gets each sample flattened along the last axis, and must reduce that axis.
    """
    arrays = [np.asarray(sample) for sample in samples]
    draws = resample(len(arrays[0]), seed)
    replicates = statistic(*(array[draws].reshape(len(draws), -1) for array in arrays))
    return interval(statistic(*(array.ravel() for array in arrays)), replicates)


def permute_within_rows(table: Matrix, permutations: int, seed: int = 0) -> Matrix:
    """Copies of `table`, each with every row shuffled by itself."""
    copies = np.broadcast_to(table, (permutations, *table.shape))
    return np.random.default_rng(seed).permuted(copies, axis=-1)


def permutation_p(observed: float, null: Vector) -> float:
    """The one-sided p-value of a statistic at least as large as the observed one."""
    return float((1 + np.sum(null >= observed - 1e-12)) / (1 + len(null)))
