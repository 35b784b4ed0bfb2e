"""The regressions that Gershman & Tenenbaum left for further work, tuned inside the folds."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from phrasesim.arrays import Matrix, Vector
from phrasesim.experiments.bilinear import folds, pair_kernel
from phrasesim.experiments.ranking import mean_ranks

PENALTIES = np.logspace(-6, 2, 9)
RANKS = (1, 2, 4, 8, 16)
INNER_FOLDS = 5

#: Training pairs, their centred targets and test pairs in; a row of predictions a setting out.
Learner = Callable[[Vector, Vector, Vector], Matrix]


def _ridge_coefficients(kernel: Matrix, targets: Vector) -> Matrix:
    """A row of dual coefficients for each penalty, which is relative to the kernel's diagonal."""
    values, vectors = np.linalg.eigh(kernel)
    penalties = PENALTIES[:, None] * (values.mean() or 1)
    return (targets @ vectors / (np.maximum(values, 0) + penalties)) @ vectors.T


def _ridge(kernel: Matrix) -> Learner:
    return lambda train, targets, test: (
        _ridge_coefficients(kernel[np.ix_(train, train)], targets) @ kernel[np.ix_(train, test)]
    )


def _linear(features: Matrix) -> Learner:
    # Adding a constant to the kernel fits an intercept.
    kernel = features @ features.T
    return _ridge(kernel + np.median(np.diag(kernel)))


def difference(x: Matrix, y: Matrix) -> Learner:
    """Ridge regression on x - y."""
    return _linear(x - y)


def ratio(x: Matrix, y: Matrix) -> Learner:
    """Ridge regression on x / y, taken as 0 where y is."""
    return _linear(np.divide(x, y, out=np.zeros_like(x), where=y != 0))


def ridge(x: Matrix, y: Matrix) -> Learner:
    """Eq. 4 with a penalty on the size of Λ."""
    return _ridge(pair_kernel(x, y))


def low_rank(x: Matrix, y: Matrix) -> Learner:
    """Eq. 4 with the ridge solution for Λ cut down to its largest singular directions."""
    kernel = pair_kernel(x, y)
    # The bases span only as many directions as there are items, which shortens every SVD.
    left, scales, _ = np.linalg.svd(x, full_matrices=False)
    x = (left * scales)[:, scales > 1e-10 * scales[0]]

    def learn(train: Vector, targets: Vector, test: Vector) -> Matrix:
        coefficients = _ridge_coefficients(kernel[np.ix_(train, train)], targets)
        matrices = (coefficients[:, None, :] * x[train].T) @ y[train]
        directions = np.linalg.eigh(matrices @ matrices.mT)[1][..., ::-1]
        terms = (x[test] @ directions) * (y[test] @ matrices.mT @ directions)
        by_rank = np.cumsum(terms, axis=-1)[..., np.minimum(RANKS, terms.shape[-1]) - 1]
        return by_rank.mT.reshape(-1, len(test))

    return learn


REGRESSIONS = {"difference": difference, "ratio": ratio, "ridge": ridge, "low_rank": low_rank}


def nested_cross_validate(learn: Learner, rankings: pd.DataFrame) -> pd.DataFrame:
    """Leave one item out; choose the setting by five-fold cross-validation on the other items."""
    table = mean_ranks(rankings)
    targets, items = table.to_numpy().ravel(), folds(table, "item")

    def predict(train: Vector, test: Vector) -> Matrix:
        mean = targets[train].mean()
        return learn(train, targets[train] - mean, test) + mean

    predictions = []
    for number, test in enumerate(items):
        others = np.delete(items, number, axis=0)
        inner = (others[start::INNER_FOLDS].ravel() for start in range(INNER_FOLDS))
        errors = sum(
            ((predict(np.setdiff1d(others, fold), fold) - targets[fold]) ** 2).sum(axis=1)
            for fold in inner
        )
        predictions.append(predict(others.ravel(), test)[np.argmin(errors)])
    return pd.DataFrame(predictions, table.index, table.columns)
