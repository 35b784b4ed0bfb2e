"""`experiments.regressions` for many models and cohorts at once, with intervals.

The folds, the settings and the predictions are the same, which a test checks. It is several
times faster because one eigendecomposition serves every fold, and each fold serves every cohort.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from phrasesim.arrays import Matrix, Vector
from phrasesim.experiments.bilinear import pair_kernel
from phrasesim.report.ranking_readings.learners import INNER_FOLDS, PENALTIES, RANKS
from phrasesim.report.ranking_readings.resamples import Resamples

Items = tuple[int, ...]


class _Fit(NamedTuple):
    """Ridge fits with some items left out. `coefficients` is cohorts × penalties × pairs."""

    train: Vector
    test: Vector
    penalties: Vector
    means: Matrix
    coefficients: Matrix


class _Ridge:
    """`targets` is cohorts × items × conditions. A setting is a penalty."""

    def __init__(self, kernel: Matrix, targets: Matrix) -> None:
        self.kernel, self.targets = kernel, targets.reshape(len(targets), -1)
        self.pairs: Matrix = np.arange(len(kernel)).reshape(targets.shape[1:])
        values, self._vectors = np.linalg.eigh(kernel)
        self._values = np.maximum(values, 0)
        self.fit = cache(self._fit)

    def _fit(self, left_out: Items) -> _Fit:
        """The fit to all pairs, less the part that is due to those left out."""
        test, train = self.pairs[list(left_out)].ravel(), np.delete(self.pairs, left_out, 0).ravel()
        penalties = PENALTIES * (self.kernel.diagonal()[train].mean() or 1)
        means = self.targets[:, train].mean(axis=1, keepdims=True)
        shrink, outside = 1 / (self._values + penalties[:, None, None]), self._vectors[test]
        whole = shrink * ((self.targets[:, train] - means) @ self._vectors[train])
        shrunk = shrink * outside
        excess = np.linalg.solve(shrunk @ outside.T, outside @ whole.mT)
        coefficients = (whole - excess.mT @ shrunk) @ self._vectors.T
        coefficients[..., test] = 0
        return _Fit(train, test, penalties, means, coefficients.swapaxes(0, 1))

    def predict(self, fit: _Fit) -> Matrix:
        """Cohorts × settings × test pairs, less the training mean."""
        return fit.coefficients @ self.kernel[:, fit.test]

    def tuned(self, fit: _Fit, cohort: int, setting: int) -> tuple[float, Matrix]:
        """A setting's penalty, and its kernel between the training and the test pairs."""
        return fit.penalties[setting], self.kernel[:, fit.test][fit.train]

    def weights(self) -> Matrix:
        """For each cohort, the matrix that turns its mean ranks into held-out predictions.

        On other ranks it refits the coefficients, and keeps what each fold was tuned to.
        """
        items, conditions = self.pairs.shape

        @cache
        def errors(left_out: Items) -> Matrix:
            fit = self.fit(left_out)
            misses = self.predict(fit) + (fit.means - self.targets[:, fit.test])[:, None]
            return (misses**2).reshape(*misses.shape[:2], -1, conditions).sum(axis=-1)

        weights = np.zeros((len(self.targets), self.pairs.size, self.pairs.size))
        for item in range(items):
            others = [other for other in range(items) if other != item]
            inner = []
            for start in range(INNER_FOLDS):
                left_out = tuple(sorted([item, *others[start::INNER_FOLDS]]))
                inner.append(errors(left_out)[..., np.array(left_out) != item].sum(axis=-1))
            fit = self.fit((item,))
            within = self.kernel[fit.train][:, fit.train]
            for cohort, setting in enumerate(np.sum(inner, axis=0).argmin(axis=1)):
                penalty, across = self.tuned(fit, cohort, setting)
                rows = np.linalg.solve(within + penalty * np.eye(len(within)), across).T
                centring = (1 - rows.sum(axis=1, keepdims=True)) / len(within)
                weights[cohort][np.ix_(fit.test, fit.train)] = rows + centring
        return weights


class _LowRank(_Ridge):
    """A setting is a penalty and a rank. It shares the fits of the plain ridge regression."""

    def __init__(self, ridge: _Ridge, x: Matrix, y: Matrix, targets: Matrix) -> None:
        super().__init__(ridge.kernel, targets)
        self.x, self.y, self.fit = x, y, ridge.fit

    def _decompose(self, fit: _Fit, coefficients: Matrix) -> tuple[Matrix, Matrix, Matrix]:
        """The bases and Λ in the span of the training bases, and Λ's singular directions."""
        span, _ = np.linalg.qr(self.x[fit.train[:: self.pairs.shape[1]]].T)
        x = self.x @ span
        matrices = (coefficients[..., None, fit.train] * x[fit.train].T) @ self.y[fit.train]
        return x, matrices, np.linalg.eigh(matrices @ matrices.mT)[1][..., ::-1]

    def predict(self, fit: _Fit) -> Matrix:
        x, matrices, directions = self._decompose(fit, fit.coefficients)
        terms = (x[fit.test] @ directions) * (self.y[fit.test] @ matrices.mT @ directions)
        by_rank = np.cumsum(terms, axis=-1)[..., np.minimum(RANKS, terms.shape[-1]) - 1]
        return by_rank.mT.reshape(len(by_rank), -1, len(fit.test))

    def tuned(self, fit: _Fit, cohort: int, setting: int) -> tuple[float, Matrix]:
        penalty, rank = divmod(setting, len(RANKS))
        x, _, directions = self._decompose(fit, fit.coefficients[cohort, penalty])
        x = x @ directions[:, : RANKS[rank]]
        across = (x[fit.train] @ x[fit.test].T) * (self.y[fit.train] @ self.y[fit.test].T)
        return fit.penalties[penalty], across


def nested_weights(x: Matrix, y: Matrix, targets: Matrix) -> dict[str, Matrix]:
    """For each of `REGRESSIONS`, a matrix a cohort. `targets` is cohorts × items × conditions."""
    features = {"difference": x - y, "ratio": np.divide(x, y, out=np.zeros_like(x), where=y != 0)}
    learners = {}
    for name, rows in features.items():
        kernel = rows @ rows.T
        learners[name] = _Ridge(kernel + np.median(kernel.diagonal()), targets)
    learners["ridge"] = _Ridge(pair_kernel(x, y), targets)
    learners["low_rank"] = _LowRank(learners["ridge"], x, y, targets)
    return {name: learner.weights() for name, learner in learners.items()}


def run(
    vectors: Mapping[str, tuple[Matrix, Matrix]], cohorts: Mapping[str, pd.DataFrame]
) -> pd.DataFrame:
    """`fit_to_people` for each model's `pair_vectors`, each regression and each cohort."""
    drawn = {name: Resamples.of(rankings) for name, rankings in cohorts.items()}
    targets = np.array([people.table for people in drawn.values()])
    rows = []
    for model, (x, y) in vectors.items():
        for method, matrices in nested_weights(x, y, targets).items():
            for (cohort, people), weights in zip(drawn.items(), matrices, strict=True):
                fit = people.fit(people.means @ weights.T)
                rows.append({"model": model, "cohort": cohort, **fit, "method": method})
    return pd.DataFrame(rows)
