"""People as a mixture of strategies, each of which predicts a ranking for every item."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax

from phrasesim.arrays import Matrix, Vector
from phrasesim.experiments.transformation import scene_of

Strategies = Mapping[str, pd.DataFrame]


def slots_kept(first: Sequence[str], second: Sequence[str]) -> Vector:
    """The surface strategy: how many of the five slots hold the same word, from left to right."""

    def slots(phrase: str) -> np.ndarray:
        scene = scene_of(phrase)
        figure, ground = ((" ".join(t.attributes), t.noun) for t in (scene.figure, scene.ground))
        return np.array([*figure, scene.relation, *ground])

    return np.array([(slots(a) == slots(b)).sum() for a, b in zip(first, second, strict=True)])


class _Errors:
    """Each strategy's squared rank errors: for the rankings given, and for all that could be."""

    def __init__(self, strategies: Strategies, rankings: pd.DataFrame) -> None:
        trials = rankings.pivot(index=["participant", "item"], columns="condition", values="rank")
        items = trials.index.get_level_values("item")
        orders = np.array(list(permutations(range(1, len(trials.columns) + 1))))
        self.ranked = pd.Series(1, trials.index).unstack("item", fill_value=0)
        self._given, self._possible = [], []
        for predicted in strategies.values():
            expected = predicted[trials.columns]
            errors = ((trials - expected.loc[items].to_numpy()) ** 2).sum(axis=1)
            self._given.append(errors.groupby("participant").sum().to_numpy())
            self._possible.append(cdist(expected.loc[self.ranked.columns], orders, "sqeuclidean"))

    def log_joint(self, shares: Vector, cares: Vector) -> Matrix:
        """log p(strategy, rankings), a row a person. A ranking's odds are exp(-care * error)."""
        columns = [
            -care * given - self.ranked.to_numpy() @ logsumexp(-care * possible, axis=1)
            for care, given, possible in zip(cares, self._given, self._possible, strict=True)
        ]
        return np.log(shares) + np.column_stack(columns)

    def log_likelihood(self, shares: Vector, cares: Vector) -> Vector:
        return logsumexp(self.log_joint(shares, cares), axis=1) / self.ranked.to_numpy().sum(axis=1)


@dataclass(frozen=True, eq=False)
class Mixture:
    """Each person keeps to one strategy. `shares` are the priors, and `care` 0 is guessing."""

    strategies: Strategies
    shares: Vector
    care: Vector

    def log_likelihood(self, rankings: pd.DataFrame) -> Vector:
        """For each person, in nats a trial."""
        return _Errors(self.strategies, rankings).log_likelihood(self.shares, self.care)

    def memberships(self, rankings: pd.DataFrame) -> pd.DataFrame:
        """The posterior chance of each strategy, a row a person."""
        errors = _Errors(self.strategies, rankings)
        chances = softmax(errors.log_joint(self.shares, self.care), axis=1)
        return pd.DataFrame(chances, errors.ranked.index, list(self.strategies))


def guessing(like: pd.DataFrame) -> pd.DataFrame:
    """A strategy that ties every condition, so that all rankings are equally likely."""
    return 0 * like + (like.shape[1] + 1) / 2


def fit_mixture(strategies: Strategies, rankings: pd.DataFrame) -> Mixture:
    """By maximum likelihood. A strategy that ties everything has no use for care, and keeps 0."""
    count = len(strategies)
    varies = np.array([np.ptp(predicted.to_numpy()) > 0 for predicted in strategies.values()])
    errors = _Errors(strategies, rankings)

    def unpack(values: Vector) -> tuple[Vector, Vector]:
        care, log_odds = values[:count], values[count:]
        return softmax([0, *log_odds]), care * varies

    def loss(values: Vector) -> float:
        return -errors.log_likelihood(*unpack(values)).sum()

    start = np.array([0.3] * count + [0.0] * (count - 1))
    bounds = [(0, 5)] * count + [(-10, 10)] * (count - 1)
    return Mixture(strategies, *unpack(minimize(loss, start, bounds=bounds).x))
