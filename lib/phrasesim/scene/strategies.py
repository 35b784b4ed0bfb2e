"""People as a mixture of strategies, each of which predicts a ranking for every item."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.optimize import minimize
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


def _log_likelihoods(predicted: pd.DataFrame, care: float, rankings: pd.DataFrame) -> pd.Series:
    """For each person. A ranking's chance is proportional to exp(-care * squared rank errors)."""
    trials = rankings.pivot(index=["participant", "item"], columns="condition", values="rank")
    expected = predicted.loc[trials.index.get_level_values("item"), trials.columns].to_numpy()
    orders = np.array(list(permutations(range(1, expected.shape[1] + 1))))
    errors = ((trials - expected) ** 2).sum(axis=1)
    possible = ((orders - expected[:, None]) ** 2).sum(axis=2)
    return (-care * errors - logsumexp(-care * possible, axis=1)).groupby("participant").sum()


@dataclass(frozen=True, eq=False)
class Mixture:
    """Each person keeps to one strategy. `shares` are the priors, and `care` 0 is guessing."""

    strategies: Strategies
    shares: Vector
    care: Vector

    def _joint(self, rankings: pd.DataFrame) -> pd.DataFrame:
        columns = {
            name: np.log(share) + _log_likelihoods(predicted, care, rankings)
            for (name, predicted), share, care in zip(
                self.strategies.items(), self.shares, self.care, strict=True
            )
        }
        return pd.DataFrame(columns)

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

    def mixture(values: Matrix) -> Mixture:
        return Mixture(strategies, softmax([0, *values[count:]]), values[:count] * varies)

    start = np.array([0.3] * count + [0.0] * (count - 1))
    bounds = [(0, 5)] * count + [(-10, 10)] * (count - 1)
    best = minimize(lambda v: -mixture(v).log_likelihood(rankings).sum(), start, bounds=bounds)
    return mixture(best.x)
