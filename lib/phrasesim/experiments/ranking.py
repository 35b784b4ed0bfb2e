"""The ranking task: what people did (Gershman & Tenenbaum, Experiment 1 and Fig. 1)."""

from itertools import combinations
from math import factorial

import numpy as np
import pandas as pd
from scipy.stats import binom, ttest_rel
from statsmodels.stats.multitest import multipletests

from phrasesim.datasets.stimuli import in_order
from phrasesim.stats import Estimate, interval, mean_interval, midranks, pearson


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
    """`condition_means` with a bootstrap interval over participants: low, high."""
    people = mean_ranks(rankings, "participant").to_numpy()
    _, low, high = np.transpose([mean_interval(condition) for condition in people.T])
    return condition_means(rankings).assign(low=low, high=high)


def order_of(means: pd.Series) -> str:
    """
    >>> order_of(pd.Series({"M": 3.5, "P": 3.5, "A": 1.0, "N": 2.0}))
    'A < N < M = P'
    """
    # Means may come from a regression or a results file, so only single precision is trusted.
    ranks = pd.Series(midranks(means.to_numpy(np.float32)), means.index)
    return " < ".join(" = ".join(tied.index) for _, tied in ranks.groupby(ranks))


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


def participant_cube(rankings: pd.DataFrame) -> np.ndarray:
    """Participants by item-and-condition; NaN where a trial is missing."""
    return rankings.pivot(
        index="participant", columns=["item", "condition"], values="rank"
    ).to_numpy(float)


def noise_ceiling(rankings: pd.DataFrame, splits: int = 500, seed: int = 0) -> Estimate:
    """The highest r with the item means that a model could expect, given the noise in them.

    This is the root of the split-half reliability, stepped up by Spearman and Brown's formula.
    The interval is the spread over random splits.
    """
    cube = participant_cube(rankings)
    orders = np.random.default_rng(seed).permuted(
        np.tile(np.arange(len(cube)), (splits, 1)), axis=1
    )
    half = len(cube) // 2
    r = pearson(
        np.nanmean(cube[orders[:, :half]], axis=1), np.nanmean(cube[orders[:, half:]], axis=1)
    )
    ceilings = np.sqrt(np.maximum(2 * r / (1 + r), 0))
    return interval(ceilings.mean(), ceilings)
