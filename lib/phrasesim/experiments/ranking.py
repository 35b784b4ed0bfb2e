"""The ranking task: what people did (Gershman & Tenenbaum, Experiment 1 and Fig. 1)."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations, pairwise
from math import factorial

import numpy as np
import pandas as pd
from scipy.stats import binom, ttest_rel
from statsmodels.stats.multitest import multipletests

from phrasesim.arrays import Matrix, Vector
from phrasesim.datasets.stimuli import in_order
from phrasesim.errors import InputError, PhrasesimWarning
from phrasesim.stats import RESAMPLES, Estimate, Redrawn, interval, midranks, pearson, redraw

#: Fits a model afresh in each resample: `means` and `times` in, as `Resamples` holds them, and
#: held-out predictions out.
Refit = Callable[[Matrix, Matrix], Matrix]


def mean_ranks(rankings: pd.DataFrame, by: str | list[str] = "item") -> pd.DataFrame:
    """A row for each item (or participant, or both), a column for each condition."""
    means = rankings.groupby([*np.atleast_1d(by), "condition"])["rank"].mean().unstack()
    return means[in_order(means.columns)].rename_axis(columns=None)


def condition_means(rankings: pd.DataFrame) -> pd.DataFrame:
    """condition, mean_rank, sem, participants, items. Mean and error are over participants."""
    people = mean_ranks(rankings, "participant")
    columns = {"mean_rank": people.mean(), "sem": people.sem(), "participants": people.count()}
    table = pd.DataFrame(columns).assign(items=rankings["item"].nunique())
    return table.rename_axis("condition").reset_index()


def condition_intervals(rankings: pd.DataFrame) -> pd.DataFrame:
    """`condition_means` with a bootstrap interval over participants and items: low, high."""
    bounds = [mean.estimate[1:] for mean in resample(rankings).by_condition().values()]
    return condition_means(rankings).join(pd.DataFrame(bounds, columns=["low", "high"]))


def order_of(means: pd.Series) -> str:
    """
    >>> order_of(pd.Series({"M": 3.5, "P": 3.5, "A": 1.0, "N": 2.0}))
    'A < N < M = P'
    """
    # Means may come from a regression or a results file, so only single precision is trusted.
    ranks, names = midranks(means.to_numpy(np.float32)), means.index.to_numpy()
    return " < ".join(" = ".join(names[ranks == rank]) for rank in np.unique(ranks))


def pairwise_tests(rankings: pd.DataFrame, by: str = "participant") -> pd.DataFrame:
    """Paired t-tests of all pairs of conditions: pair, difference, low, high, t, df, p, p_holm."""
    means = mean_ranks(rankings, by)
    rows = []
    for first, second in combinations(means.columns, 2):
        test = ttest_rel(means[second], means[first])
        difference, bounds = (means[second] - means[first]).mean(), test.confidence_interval()
        rows.append(
            (f"{first}-{second}", difference, *bounds, test.statistic, test.df, test.pvalue)
        )
    table = pd.DataFrame(rows, columns=["pair", "difference", "low", "high", "t", "df", "p"])
    return table.assign(p_holm=multipletests(table["p"].fillna(1), method="holm")[1])


def pooled(cohorts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Several cohorts as one, with their participants numbered afresh."""
    both = pd.concat(cohorts, names=["cohort"]).reset_index(0).reset_index(drop=True)
    return both.assign(participant=both.groupby(["cohort", "participant"]).ngroup())


def position_responders(rankings: pd.DataFrame) -> pd.DataFrame:
    """Who ranked straight down or up the screen in most items: participant, straight, items.

    The count must also be one that chance reaches less than once in a thousand.
    """
    shown = rankings.reindex(columns=["participant", "item", "position", "rank"]).dropna()
    size, trial = rankings["condition"].nunique(), [shown["participant"], shown["item"]]
    row = shown["position"].groupby(trial).rank()
    down, up = ((shown["rank"] == order).groupby(trial).all() for order in (row, size + 1 - row))
    table = (down | up).groupby("participant").agg(straight="sum", items="size")
    chance = binom.sf(table["straight"] - 1, table["items"], 2 / factorial(size))
    return table[(2 * table["straight"] > table["items"]) & (chance < 0.001)].reset_index()


def on_shared_items(first: pd.DataFrame, second: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Two tables cut to the items and conditions that both have, with a warning for the rest."""
    for kind, ours, theirs in zip(("item", "condition"), first.axes, second.axes, strict=True):
        if ours.intersection(theirs).empty:
            raise InputError(f"the two sides of the comparison have no {kind} in common")
        if lost := ", ".join(map(str, ours.symmetric_difference(theirs))):
            message = f"left out, as only one side of the comparison has them: {kind}(s) {lost}"
            warnings.warn_explicit(message, PhrasesimWarning, "phrasesim", 0)
    return first.align(second, join="inner")


def participant_cube(rankings: pd.DataFrame, like: pd.DataFrame | None = None) -> Matrix:
    """Participants by the cells of `like`, or else of `mean_ranks`; NaN for a missing trial."""
    cells = pd.MultiIndex.from_product((mean_ranks(rankings) if like is None else like).axes)
    cube = rankings.pivot(index="participant", columns=["item", "condition"], values="rank")
    return cube.reindex(columns=cells).to_numpy(float)


def group_means(cube: Matrix, people: Matrix) -> Matrix:
    """The mean of each cell, for each row of weights on the people. NaN where nobody answered."""
    answers = people @ np.isfinite(cube).astype(float)
    return people @ np.nan_to_num(cube) / np.where(answers > 0, answers, np.nan)


def agreement(x: Matrix, y: Matrix, weights: Matrix | int = 1) -> Vector:
    """Pearson's r over the cells that both sides have."""
    if np.isnan(x).any() or np.isnan(y).any():
        x, y, weights = np.nan_to_num(x), np.nan_to_num(y), weights * np.isfinite(x + y)
    with np.errstate(invalid="ignore"):
        return pearson(x, y, np.asarray(weights))


@dataclass(frozen=True, eq=False)
class Resamples:
    """A bootstrap of people and items, which many models can share.

    `means` and `times` have a column for each cell of `table`: the mean rank of the people drawn,
    and how often the cell's item was drawn. A row is a resample, and the last is the real sample.
    """

    table: pd.DataFrame
    means: Matrix
    times: Matrix

    def guesses(self, predicted: pd.DataFrame, refit: Refit | None = None) -> Matrix:
        """A model's predictions: the same in every resample, unless it is fitted to the people."""
        fixed = predicted.to_numpy(float).ravel()
        if refit is None:
            return fixed
        means = np.where(np.isnan(self.means), self.means[-1], self.means)
        return np.vstack([refit(means[:-1], self.times[:-1]), fixed])

    def r(self, predicted: pd.DataFrame, refit: Refit | None = None) -> Redrawn:
        """Pearson's r between a model and people. Subtract two for a paired difference."""
        r = agreement(self.guesses(predicted, refit), self.means, self.times)
        return Redrawn(float(r[-1]), r[:-1])

    def by_condition(self, values: Matrix | None = None) -> dict[str, Redrawn]:
        """Each condition's mean over the items drawn, of people's ranks or of `guesses`."""
        values = self.means if values is None else values
        times = self.times * np.isfinite(values)
        membership = np.tile(np.eye(self.table.shape[1]), (len(self.table), 1))
        with np.errstate(invalid="ignore"):
            means = (times * np.nan_to_num(values)) @ membership / (times @ membership)
        return {code: Redrawn(m[-1], m[:-1]) for code, m in zip(self.table, means.T, strict=True)}

    def steps(self, values: Matrix | None = None) -> dict[str, Redrawn]:
        """How far each condition's mean lies above the one before it, by names such as M-P."""
        means = self.by_condition(values)
        return {f"{a}-{b}": means[b] - means[a] for a, b in pairwise(means)}


def resample(
    rankings: pd.DataFrame,
    like: pd.DataFrame | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Resamples:
    """Draw the participants and the items with replacement, for the cells of `like` or for all."""
    table = mean_ranks(rankings) if like is None else like
    cube, blocks = participant_cube(rankings, table), []

    def keep(people: Matrix, times: Matrix) -> Vector:
        blocks.append((group_means(cube, people), times))
        return times[:, 0]

    item_of = np.repeat(np.arange(len(table)), table.shape[1])
    redraw(keep, np.arange(len(cube)), item_of, seed=seed, resamples=resamples)
    means, times = map(np.vstack, zip(*blocks, strict=True))
    return Resamples(table, means, times)


def noise_ceiling(rankings: pd.DataFrame, splits: int = 500, seed: int = 0) -> Estimate:
    """The highest r with the item means that a model could expect, given the noise in them.

    This is the root of the split-half reliability, stepped up by Spearman and Brown's formula.
    The interval is the spread over random splits.
    """
    cube = participant_cube(rankings)
    half = np.arange(len(cube)) < len(cube) // 2
    halves = np.random.default_rng(seed).permuted(np.tile(half, (splits, 1)), axis=1)
    r = agreement(group_means(cube, halves), group_means(cube, ~halves))
    r = np.maximum(r[np.isfinite(r)], 0)
    ceilings = np.sqrt(2 * r / (1 + r))
    return interval(ceilings.mean() if r.size else np.nan, ceilings)
