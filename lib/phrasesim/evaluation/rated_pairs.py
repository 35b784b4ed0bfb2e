"""Pairs of sentences with one mean rating each, such as STS3k's."""

from functools import partial

import pandas as pd

from phrasesim.stats import Estimate, midranks, redraw, weighted_spearman

RESAMPLES = 1000


def correlation(scored: pd.DataFrame, seed: int = 0) -> Estimate:
    """Spearman's rho of `similarity` with `score`. The bootstrap redraws each `group` whole."""
    ranks = midranks(scored["similarity"].to_numpy())
    rho = partial(weighted_spearman, ranks, scored["score"].to_numpy())
    return redraw(rho, scored["group"].to_numpy(), seed=seed, resamples=RESAMPLES).estimate
