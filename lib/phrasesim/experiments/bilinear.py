"""Bilinear regression, D(i, j) = x_i Λ y_j (Gershman & Tenenbaum, eq. 4, Fig. 3 and 4)."""

import numpy as np
import pandas as pd

from phrasesim.arrays import Matrix, Vector
from phrasesim.datasets.stimuli import in_order, phrase_pairs
from phrasesim.errors import InputError
from phrasesim.experiments.ranking import mean_ranks
from phrasesim.models import Encoder
from phrasesim.models.scorers import encode_pairs
from phrasesim.spaces.space import unit_length
from phrasesim.stats import pearson, permute_within_rows

RANK_TOLERANCE = 1e-12


def pair_vectors(encode: Encoder, stimuli: pd.DataFrame) -> tuple[Matrix, Matrix]:
    """Base and variant vectors of unit length, in the order of the cells of `mean_ranks`.

    Without the scaling, Product's kernel spans twenty orders of magnitude and loses directions.
    """
    pairs = phrase_pairs(stimuli).set_index(["item", "condition"])
    pairs = pairs.loc[
        [
            (i, c)
            for i in sorted(set(stimuli["item"]))
            for c in in_order(pairs.index.unique("condition"))
        ]
    ]
    x, y = encode_pairs(encode, list(pairs["base"]), list(pairs["variant"]))
    return unit_length(x), unit_length(y)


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

    The fit is the minimum-norm least-squares one. With a ridge penalty λ, a fold's residuals
    would be solve(A[S, S], A[S] @ targets) for A = inv(K + λI). As λ falls to 0, A tends to
    pinv(K) + N / λ, where N projects on K's null space: N settles the directions that it
    reaches and pinv(K) the rest. So one eigendecomposition serves every fold.
    """
    values, vectors = np.linalg.eigh(kernel)
    real = values > RANK_TOLERANCE * values[-1]
    inverse = (vectors[:, real] / values[real]) @ vectors[:, real].T
    null = vectors[:, ~real] @ vectors[:, ~real].T
    weights = np.eye(len(kernel))
    for size in {len(fold) for fold in held_out}:
        rows = np.array([fold for fold in held_out if len(fold) == size])
        blocks = rows[:, :, None], rows[:, None, :]
        reach, basis = np.linalg.eigh(null[blocks])
        reached = reach > 100 * RANK_TOLERANCE
        residuals = (basis / np.where(reached, reach, np.inf)[:, None]) @ basis.mT @ null[rows]
        rest = (basis * ~reached[:, None]) @ basis.mT
        system = rest @ inverse[blocks] @ rest + np.eye(size) - rest
        residuals += np.linalg.solve(system, rest @ (inverse[rows] - inverse[blocks] @ residuals))
        weights[rows] -= residuals
        weights[blocks] = 0
    return weights


def cross_validate(x: Matrix, y: Matrix, rankings: pd.DataFrame, leave_out: str) -> pd.DataFrame:
    """Held-out predictions of people's mean ranks, a row an item."""
    targets = mean_ranks(rankings)
    if targets.count().sum() != len(x):
        raise InputError(f"{len(x)} pairs have vectors, but people ranked {targets.count().sum()}")
    weights = held_out_weights(pair_kernel(x, y), folds(targets, leave_out))
    predictions = weights @ targets.to_numpy().ravel()
    return pd.DataFrame(predictions.reshape(targets.shape), targets.index, targets.columns)


def permutation_null(
    x: Matrix,
    y: Matrix,
    rankings: pd.DataFrame,
    leave_out: str,
    permutations: int = 1000,
    seed: int = 0,
) -> Vector:
    """The cross-validated r after shuffling the conditions within each item, many times over."""
    targets = mean_ranks(rankings).to_numpy()
    weights = held_out_weights(pair_kernel(x, y), folds(targets, leave_out))
    return shuffled_correlations(weights, targets, permutations, seed)


def shuffled_correlations(
    weights: Matrix, targets: Matrix, permutations: int = 1000, seed: int = 0
) -> Vector:
    shuffled = permute_within_rows(targets, permutations, seed).reshape(permutations, -1)
    return pearson(shuffled @ weights.T, shuffled)
