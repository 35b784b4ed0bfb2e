"""Similarity of two-word phrases (Blacoe & Lapata, Experiment 1 and Table 3)."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import spearmanr, t

from phrasesim.models import Scorer
from phrasesim.stats import Redrawn, midranks, redraw, spearman, weighted_spearman
from phrasesim.text.phrases import Phrase

PAIR = ["phrase_type", "phrase1", "phrase2"]
TAGS = {"adj-n": ("JJ", "NN"), "n-n": ("NN", "NN"), "v-obj": ("VB", "NN")}
RESAMPLES = 1000


def tagged_pairs(ratings: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Both sides of each distinct pair, tagged by its type."""
    pairs = ratings[PAIR].drop_duplicates().to_numpy()
    first, second = ([Phrase(row[side], tags=TAGS[row[0]]) for row in pairs] for side in (1, 2))
    return list(first), list(second)


def score_ratings(score: Scorer, ratings: pd.DataFrame) -> pd.DataFrame:
    """The ratings, each with the model's `similarity` for its pair."""
    similarity = score(*tagged_pairs(ratings))
    return ratings.merge(ratings[PAIR].drop_duplicates().assign(similarity=similarity), on=PAIR)


def redrawn_rho(scored: pd.DataFrame) -> Redrawn:
    """rho over single ratings. The bootstrap redraws each pair with all its ratings."""
    ranked = scored.assign(
        pair=scored.groupby(PAIR).ngroup(), rank=midranks(scored["similarity"].to_numpy())
    )
    cells = ranked.groupby(["pair", "rank", "rating"]).size().reset_index(name="raters")
    pair, rank, rating, raters = cells.to_numpy().T
    return redraw(
        lambda times: weighted_spearman(rank, rating, times * raters), pair, resamples=RESAMPLES
    )


def correlations(scored: pd.DataFrame) -> pd.DataFrame:
    """For each phrase type: rho, low, high, p, rho_items, zeros.

    `rho` and `p` are over all single ratings, as published; `rho_items` is over the pairs' mean
    ratings. `zeros` counts the pairs with a similarity of exactly 0.
    """
    rows = []
    for phrase_type, group in scored.groupby("phrase_type"):
        pairs = group.groupby(PAIR).agg({"similarity": "first", "rating": "mean"})
        ranks = midranks(group["similarity"].to_numpy())
        p = spearmanr(ranks, group["rating"]).pvalue if np.ptp(ranks) else np.nan
        rho_items = float(spearman(midranks(pairs["similarity"].to_numpy()), pairs["rating"]))
        rows.append(
            (
                phrase_type,
                *redrawn_rho(group).estimate,
                p,
                rho_items,
                (pairs["similarity"] == 0).sum(),
            )
        )
    return pd.DataFrame(
        rows, columns=["phrase_type", "rho", "low", "high", "p", "rho_items", "zeros"]
    )


def correlation_table(scored: Mapping[tuple[str, str], pd.DataFrame]) -> pd.DataFrame:
    """`correlations` for each (space, composition)."""
    tables = {model: correlations(table) for model, table in scored.items()}
    return (
        pd.concat(tables, names=["space", "composition", None])
        .reset_index([0, 1])
        .reset_index(drop=True)
    )


def other_raters(ratings: pd.DataFrame) -> pd.DataFrame:
    """The human ceiling as a model: each rating is predicted by the mean of the other raters'."""
    of_pair = ratings.groupby(PAIR)["rating"]
    others = (of_pair.transform("sum") - ratings["rating"]) / (of_pair.transform("size") - 1)
    return ratings.assign(similarity=others)


def williams_p(r1: float, r2: float, between: float, n: int) -> float:
    """Williams's t-test of two correlations with one variable, given that between the other two."""
    determinant = 1 - r1**2 - r2**2 - between**2 + 2 * r1 * r2 * between
    spread = 2 * determinant * (n - 1) / (n - 3) + ((r1 + r2) / 2) ** 2 * (1 - between) ** 3
    return float(2 * t.sf(abs(r1 - r2) * np.sqrt((n - 1) * (1 + between) / spread), n - 3))


def paired_comparisons(scored: Mapping[tuple[str, str], pd.DataFrame]) -> pd.DataFrame:
    """Every two models in every column: phrase_type, first, second, gap, low, high, p_pooled.

    The interval redraws the same pairs for both models. `p_pooled` is a t-test like the paper's,
    which takes the single ratings to be independent.
    """

    def rows(phrase_type: str) -> Iterator[tuple]:
        column = {
            ".".join(m): table[table["phrase_type"] == phrase_type] for m, table in scored.items()
        }
        rho = {model: redrawn_rho(table) for model, table in column.items()}
        for a, b in combinations(column, 2):
            gap = (rho[a] - rho[b]).estimate
            between = float(spearman(*(column[m]["similarity"].to_numpy() for m in (a, b))))
            yield (
                phrase_type,
                a,
                b,
                *gap,
                williams_p(rho[a].value, rho[b].value, between, len(column[a])),
            )

    columns = ["phrase_type", "first", "second", "gap", "low", "high", "p_pooled"]
    return pd.DataFrame([row for kind in TAGS for row in rows(kind)], columns=columns)
