"""Similarity of two-word phrases (Blacoe & Lapata, Experiment 1 and Table 3)."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.stats import t
from scipy.stats.contingency import crosstab

from phrasesim.arrays import Matrix, Vector
from phrasesim.models import Scorer
from phrasesim.spaces.dm import DistributionalMemory
from phrasesim.spaces.missing import ignore_missing_words
from phrasesim.stats import Redrawn, midranks, pearson, redraw, spearman
from phrasesim.text.phrases import Phrase, tags_of

#: Each model's `score_ratings`, under its space, its composition and any further names.
Scored = Mapping[tuple[str, ...], pd.DataFrame]

PAIR = ["phrase_type", "phrase1", "phrase2"]
TAGS = {"adj-n": ("JJ", "NN"), "n-n": ("NN", "NN"), "v-obj": ("VB", "NN")}
RESAMPLES = 1000


def tagged_pairs(ratings: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Both sides of each distinct pair, tagged by its type."""
    pairs = ratings[PAIR].drop_duplicates().to_numpy()
    first, second = ([Phrase(row[side], tags=TAGS[row[0]]) for row in pairs] for side in (1, 2))
    return list(first), list(second)


def _spread(ratings: pd.DataFrame, **of_pairs: Vector) -> pd.DataFrame:
    """Give each rating the values of its pair, which are in the order of `tagged_pairs`."""
    pair = ratings.groupby(PAIR, sort=False).ngroup().to_numpy()
    columns = {name: np.asarray(values)[pair] for name, values in of_pairs.items()}
    return ratings.assign(**columns).reset_index(drop=True)


@ignore_missing_words()
def score_ratings(score: Scorer, ratings: pd.DataFrame) -> pd.DataFrame:
    """The ratings, each with the model's `similarity` for its pair."""
    return _spread(ratings, similarity=score(*tagged_pairs(ratings)))


def _sparse_cosine(p: csr_array, q: csr_array) -> Vector:
    lengths = np.sqrt(p.power(2).sum(axis=1) * q.power(2).sum(axis=1))
    return (p * q).sum(axis=1) / np.where(lengths > 0, lengths, 1)


def score_dynamic(memory: DistributionalMemory, ratings: pd.DataFrame) -> Scored:
    """DM's + and x under three readings of Blacoe & Lapata's eq. 8, by (composition, reading).

    The dimensions are the contexts of `all four` words; of both words of `each phrase`; or of
    `any word`. The column `shared` counts those of all four.
    """
    first, second = tagged_pairs(ratings)
    rows = [
        memory.row(phrase.split()[place], tags_of(phrase)[place])
        for side in (first, second)
        for place in (0, 1)
        for phrase in side
    ]
    fibres, n = memory.fibres(rows), len(first)
    a, b, c, d = (fibres[start : start + n] for start in range(0, 4 * n, n))
    products = a * b, c * d
    in_first, in_second = (product > 0 for product in products)
    in_all = in_first * in_second
    scored: dict[tuple[str, ...], pd.DataFrame] = {}
    for composition, (p, q) in {"sum": (a + b, c + d), "product": products}.items():
        own = p * in_first, q * in_second
        common = own[0] * in_all, own[1] * in_all
        for reading, vectors in {
            "all four": common,
            "each phrase": own,
            "any word": (p, q),
        }.items():
            scored[composition, reading] = _spread(
                ratings, similarity=_sparse_cosine(*vectors), shared=in_all.sum(axis=1)
            )
    return scored


def _standard_ranks(counts: Matrix) -> Matrix:
    """The mid-ranks of ascending values that occur `counts` times, centred and of length 1."""
    ranks = np.cumsum(counts, axis=1) - (counts + counts.sum(axis=1, keepdims=True)) / 2
    length = np.sqrt((counts * ranks**2).sum(axis=1, keepdims=True))
    return ranks / np.where(length > 0, length, np.nan)


def redrawn_rho(scored: pd.DataFrame) -> Redrawn:
    """rho over single ratings. The bootstrap redraws each pair with all its ratings."""
    pair = scored.groupby(PAIR).ngroup().to_numpy()
    _, level = np.unique(midranks(scored["similarity"].to_numpy()), return_inverse=True)
    # `raters` has a row for each level of similarity that a pair has, and a column a rating.
    (cells, _), raters = crosstab(level * len(scored) + pair, scored["rating"].to_numpy())
    levels, pairs = np.divmod(cells, len(scored))
    starts = np.unique(levels, return_index=True)[1]

    def rho(times: Matrix) -> Vector:
        times = times.astype(float)
        model = _standard_ranks(np.add.reduceat(times * raters.sum(axis=1), starts, axis=1))
        people = _standard_ranks(times @ raters)
        return (times * model[:, levels] * (people @ raters.T)).sum(axis=1)

    return redraw(rho, pairs, resamples=RESAMPLES)


def correlations(scored: pd.DataFrame) -> pd.DataFrame:
    """For each phrase type: rho, low, high, p, rho_items, zeros.

    `rho` and `p` are over all single ratings, as published; `rho_items` is over the pairs' mean
    ratings. `zeros` counts the pairs with a similarity of exactly 0.
    """
    rows = []
    for phrase_type, group in scored.groupby("phrase_type"):
        pairs = group.groupby(PAIR)
        similarity, rating = pairs["similarity"].first().to_numpy(), pairs["rating"].mean()
        rho, df = redrawn_rho(group).estimate, len(group) - 2
        p = 2 * t.sf(abs(rho.value) * np.sqrt(df / max(1 - rho.value**2, 1e-300)), df)
        rho_items = float(spearman(midranks(similarity), rating.to_numpy()))
        rows.append((phrase_type, *rho, p, rho_items, (similarity == 0).sum()))
    return pd.DataFrame(
        rows, columns=["phrase_type", "rho", "low", "high", "p", "rho_items", "zeros"]
    )


def correlation_table(scored: Scored) -> pd.DataFrame:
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
    if r1 == r2:
        return 1.0
    determinant = 1 - r1**2 - r2**2 - between**2 + 2 * r1 * r2 * between
    spread = 2 * determinant * (n - 1) / (n - 3) + ((r1 + r2) / 2) ** 2 * (1 - between) ** 3
    return float(2 * t.sf(abs(r1 - r2) * np.sqrt((n - 1) * (1 + between) / spread), n - 3))


def paired_comparisons(
    scored: Scored, with_mean: bool = False, only: Callable[..., bool] = lambda a, b: True
) -> pd.DataFrame:
    """Every two models in every column: phrase_type, first, second, gap, low, high, p_pooled.

    The interval redraws the same pairs for both models. `p_pooled` is a t-test like the paper's,
    which takes the single ratings to be independent. `with_mean` adds the column "mean", and
    `only` says which two models to compare.
    """
    pairs, rows, rhos = [pair for pair in combinations(scored, 2) if only(*pair)], [], []
    for phrase_type in TAGS:
        column = {m: table[table["phrase_type"] == phrase_type] for m, table in scored.items()}
        rho = {m: redrawn_rho(table) for m, table in column.items()}
        ranks = {m: midranks(table["similarity"].to_numpy()) for m, table in column.items()}
        for a, b in pairs:
            between = float(pearson(ranks[a], ranks[b]))
            p = williams_p(rho[a].value, rho[b].value, between, len(column[a]))
            rows.append((phrase_type, ".".join(a), ".".join(b), *(rho[a] - rho[b]).estimate, p))
        rhos.append(rho)
    if with_mean:
        means = {model: mean_of([rho[model] for rho in rhos]) for model in scored}
        for a, b in pairs:
            rows.append(("mean", ".".join(a), ".".join(b), *(means[a] - means[b]).estimate, np.nan))
    columns = ["phrase_type", "first", "second", "gap", "low", "high", "p_pooled"]
    return pd.DataFrame(rows, columns=columns)


def mean_of(rhos: Sequence[Redrawn]) -> Redrawn:
    """The mean over the phrase types, in the sample and in each bootstrap sample."""
    value = float(np.mean([rho.value for rho in rhos]))
    return Redrawn(value, np.mean([rho.replicates for rho in rhos], axis=0))


def mean_rho(scored: pd.DataFrame) -> Redrawn:
    """One model's `redrawn_rho`, averaged over the phrase types."""
    return mean_of([redrawn_rho(column) for _, column in scored.groupby("phrase_type")])
