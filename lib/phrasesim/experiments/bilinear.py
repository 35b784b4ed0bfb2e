"""Bilinear regression, D(i, j) = x_i Λ y_j (Gershman & Tenenbaum, eq. 4, Fig. 3 and 4)."""

from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.linalg import lstsq

from phrasesim.arrays import Matrix, Vector
from phrasesim.datasets.stimuli import in_order, phrase_pairs
from phrasesim.errors import InputError
from phrasesim.experiments.ranking import Refit, mean_ranks
from phrasesim.models import Encoder
from phrasesim.models.scorers import encode_pairs
from phrasesim.spaces.space import unit_length
from phrasesim.stats import pearson, permute_within_rows

RANK_TOLERANCE = 1e-12


def pair_vectors(encode: Encoder, stimuli: pd.DataFrame) -> tuple[Matrix, Matrix]:
    """Base and variant vectors of unit length, in the order of the cells of `mean_ranks`.

    Without the scaling, Product's kernel spans twenty orders of magnitude and loses directions.
    """
    pairs = phrase_pairs(stimuli)
    conditions = pd.Categorical(pairs["condition"], in_order(pairs["condition"]))
    pairs = pairs.assign(condition=conditions).sort_values(["item", "condition"])
    x, y = encode_pairs(encode, list(pairs["base"]), list(pairs["variant"]))
    return unit_length(x.astype(float)), unit_length(y.astype(float))


def pair_kernel(x: Matrix, y: Matrix) -> Matrix:
    """The inner products of the outer products x y', without forming them: (x . x')(y . y')."""
    return (x @ x.T) * (y @ y.T)


def folds(targets: Matrix, leave_out: str) -> Matrix:
    """A row of held-out pairs for each fold: one `pair`, or all those of one `item`."""
    if leave_out not in ("pair", "item"):
        raise InputError(f"leave out a 'pair' or an 'item', not {leave_out!r}")
    return np.arange(targets.size).reshape((-1, 1) if leave_out == "pair" else targets.shape)


def held_out_weights(kernel: Matrix, held_out: Matrix) -> Matrix:
    """The matrix H for which H @ targets gives each pair's prediction when its fold is left out.

    The fit is the minimum-norm least-squares one, which is linear in the targets.
    """
    fold = np.arange(len(kernel))
    for test in held_out:
        fold[test] = test[0]
    same_fold = fold[:, None] == fold
    if np.linalg.matrix_rank(kernel, hermitian=True, rtol=RANK_TOLERANCE) == len(kernel):
        # With A = inv(K), the held-out errors of a fold S are inv(A[S, S]) @ A[S] @ targets.
        inverse = np.linalg.inv(kernel)
        errors = np.linalg.solve(inverse * same_fold, inverse)
        return np.where(same_fold, 0, -errors)
    # Twins, or too few dimensions, leave the kernel with no inverse: fit each fold by itself.
    weights = np.zeros(kernel.shape)
    for test in held_out:
        train = np.flatnonzero(~same_fold[test[0]])
        within, across = kernel[train][:, train], kernel[train][:, test]
        fit = lstsq(within, across, cond=RANK_TOLERANCE, lapack_driver="gelsy")[0]
        weights[np.ix_(test, train)] = fit.T
    return weights


def _weights(x: Matrix, y: Matrix, targets: pd.DataFrame, leave_out: str) -> Matrix:
    if targets.count().sum() != len(x):
        raise InputError(f"{len(x)} pairs have vectors, but people ranked {targets.count().sum()}")
    return _remembered_weights(pair_kernel(x, y).astype(float).tobytes(), targets.shape, leave_out)


@lru_cache(maxsize=64)  # predictions, intervals and permutations all need the same weights
def _remembered_weights(kernel: bytes, shape: tuple[int, int], leave_out: str) -> Matrix:
    square = np.frombuffer(kernel).reshape(shape[0] * shape[1], -1)
    return held_out_weights(square, folds(np.empty(shape), leave_out))


def cross_validate(x: Matrix, y: Matrix, rankings: pd.DataFrame, leave_out: str) -> pd.DataFrame:
    """Held-out predictions of people's mean ranks, a row an item."""
    targets = mean_ranks(rankings)
    predictions = _weights(x, y, targets, leave_out) @ targets.to_numpy().ravel()
    return pd.DataFrame(predictions.reshape(targets.shape), targets.index, targets.columns)


def refit(x: Matrix, y: Matrix, rankings: pd.DataFrame, leave_out: str) -> Refit:
    """`cross_validate` for the people of each resample.

    Each item is in the fit once, since a second copy would give away the pair left out.
    """
    weights = _weights(x, y, mean_ranks(rankings), leave_out)
    return lambda means, times: means @ weights.T


def permutation_null(
    x: Matrix,
    y: Matrix,
    rankings: pd.DataFrame,
    leave_out: str,
    permutations: int = 1000,
    seed: int = 0,
) -> Vector:
    """The cross-validated r after shuffling the conditions within each item, many times over."""
    targets = mean_ranks(rankings)
    shuffled = permute_within_rows(targets.to_numpy(), permutations, seed).reshape(permutations, -1)
    return pearson(shuffled @ _weights(x, y, targets, leave_out).T, shuffled)
