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
        things = [
            (" ".join(thing.attributes), thing.noun) for thing in (scene.figure, scene.ground)
        ]
        return np.array([*things[0], scene.relation, *things[1]])

    return np.array([(slots(a) == slots(b)).sum() for a, b in zip(first, second, strict=True)])


class _Errors:
    """One strategy's squared rank errors: for the rankings given, and for all that could be."""

    def __init__(self, predicted: pd.DataFrame, rankings: pd.DataFrame) -> None:
        trials = rankings.pivot(index=["participant", "item"], columns="condition", values="rank")
        items = trials.index.get_level_values("item")
        expected = predicted[trials.columns]
        errors = ((trials - expected.loc[items].to_numpy()) ** 2).sum(axis=1)
        self._given = errors.groupby("participant").sum()

        orders = np.array(list(permutations(range(1, len(trials.columns) + 1))))
        ranked = pd.Series(1, trials.index).unstack("item", fill_value=0)
        self._ranked = ranked.to_numpy()
        self._possible = cdist(expected.loc[ranked.columns], orders, "sqeuclidean")
        self.people = self._given.index

    def log_likelihoods(self, care: float) -> Vector:
        """For each person. A ranking's chance is proportional to exp(-care * its error)."""
        normalisers = logsumexp(-care * self._possible, axis=1)
        return -care * self._given.to_numpy() - self._ranked @ normalisers


def _log_joint(errors: Sequence[_Errors], shares: Vector, care: Vector) -> Matrix:
    """log p(strategy, rankings), with a row a person and a column a strategy."""
    columns = [own.log_likelihoods(value) for own, value in zip(errors, care, strict=True)]
    return np.log(shares) + np.column_stack(columns)


@dataclass(frozen=True, eq=False)
class Mixture:
    """Each person keeps to one strategy. `shares` are the priors, and `care` 0 is guessing."""

    strategies: Strategies
    shares: Vector
    care: Vector

    def _joint(self, rankings: pd.DataFrame) -> pd.DataFrame:
        errors = [_Errors(predicted, rankings) for predicted in self.strategies.values()]
        joint = _log_joint(errors, self.shares, self.care)
        return pd.DataFrame(joint, errors[0].people, list(self.strategies))

    def log_likelihood(self, rankings: pd.DataFrame) -> Vector:
        """For each person, in nats a trial."""
        trials = rankings.groupby("participant")["item"].nunique().to_numpy()
        return logsumexp(self._joint(rankings), axis=1) / trials

    def memberships(self, rankings: pd.DataFrame) -> pd.DataFrame:
        """The posterior chance of each strategy, a row a person."""
        joint = self._joint(rankings)
        return pd.DataFrame(softmax(joint, axis=1), joint.index, joint.columns)


def guessing(like: pd.DataFrame) -> pd.DataFrame:
    """A strategy that ties every condition, so that all rankings are equally likely."""
    return 0 * like + (like.shape[1] + 1) / 2


def fit_mixture(strategies: Strategies, rankings: pd.DataFrame) -> Mixture:
    """By maximum likelihood. A strategy that ties everything has no use for care, and keeps 0."""
    count = len(strategies)
    varies = np.array([np.ptp(predicted.to_numpy()) > 0 for predicted in strategies.values()])

    errors = [_Errors(predicted, rankings) for predicted in strategies.values()]
    trials = rankings.groupby("participant")["item"].nunique().to_numpy()

    def unpack(values: Vector) -> tuple[Vector, Vector]:
        care, log_odds = values[:count], values[count:]
        return softmax([0, *log_odds]), care * varies

    def loss(values: Vector) -> float:
        return -np.sum(logsumexp(_log_joint(errors, *unpack(values)), axis=1) / trials)

    start = np.array([0.3] * count + [0.0] * (count - 1))
    bounds = [(0, 5)] * count + [(-10, 10)] * (count - 1)
    return Mixture(strategies, *unpack(minimize(loss, start, bounds=bounds).x))
