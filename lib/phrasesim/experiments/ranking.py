"""The ranking task: what people did (Gershman & Tenenbaum, Experiment 1 and Fig. 1)."""

import warnings
from collections.abc import Callable
from itertools import combinations
from math import factorial

import numpy as np
import pandas as pd
from scipy.stats import binom, ttest_rel
from statsmodels.stats.multitest import multipletests

from phrasesim.arrays import Matrix, Vector
from phrasesim.datasets.stimuli import in_order
from phrasesim.errors import InputError, PhrasesimWarning
from phrasesim.stats import RESAMPLES, Estimate, Redrawn, interval, midranks, pearson, redraw


def mean_ranks(rankings: pd.DataFrame, by: str = "item") -> pd.DataFrame:
    """A row for each item (or participant), a column for each condition."""
    means = rankings.groupby([by, "condition"])["rank"].mean().unstack()
    return means[in_order(means.columns)].rename_axis(columns=None)


def condition_means(rankings: pd.DataFrame) -> pd.DataFrame:
    """condition, mean_rank, sem, participants, items. Mean and error are over participants."""
    people = mean_ranks(rankings, "participant")
    columns = {"mean_rank": people.mean(), "sem": people.sem(), "participants": people.count()}
    table = pd.DataFrame(columns).assign(items=rankings["item"].nunique())
    return table.rename_axis("condition").reset_index()


def condition_intervals(rankings: pd.DataFrame) -> pd.DataFrame:
    """`condition_means` with a bootstrap interval over participants and items: low, high."""
    table = condition_means(rankings)
    bounds = [redrawn_mean(rankings, code).estimate[1:] for code in table["condition"]]
    return table.join(pd.DataFrame(bounds, columns=["low", "high"]))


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
        difference = (means[second] - means[first]).mean()
        rows.append(
            (
                f"{first}-{second}",
                difference,
                *test.confidence_interval(),
                test.statistic,
                test.df,
                test.pvalue,
            )
        )
    table = pd.DataFrame(rows, columns=["pair", "difference", "low", "high", "t", "df", "p"])
    return table.assign(p_holm=multipletests(table["p"].fillna(1), method="holm")[1])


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
    with np.errstate(invalid="ignore"):
        return pearson(np.nan_to_num(x), np.nan_to_num(y), weights * np.isfinite(x + y))


def redraw_people_and_items(
    statistic: Callable[[Matrix, Matrix], Vector],
    rankings: pd.DataFrame,
    like: pd.DataFrame,
    resamples: int = RESAMPLES,
) -> Redrawn:
    """`statistic(means, times)` gets a row a resample and a column for each cell of `like`: the
    redrawn people's mean rank, and how many times the cell's item was drawn.
    """
    cube = participant_cube(rankings, like)
    people, items = np.arange(len(cube)), np.repeat(np.arange(len(like)), like.shape[1])

    def of_draws(drawn: Matrix, times: Matrix) -> Vector:
        return statistic(group_means(cube, drawn), times)

    return redraw(of_draws, people, items, resamples=resamples)


def redrawn_mean(rankings: pd.DataFrame, condition: str) -> Redrawn:
    """A condition's mean rank. Subtract two of these for a paired difference."""

    def mean(means: Matrix, times: Matrix) -> Vector:
        answered = np.ma.masked_invalid(means)
        return np.ma.filled(np.ma.average(answered, axis=1, weights=times), np.nan)

    return redraw_people_and_items(mean, rankings, mean_ranks(rankings)[[condition]])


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
