"""Pairs of sentences with one mean rating each, such as STS3k's."""

from functools import partial

import numpy as np
import pandas as pd

from phrasesim.datasets.benchmarks import sentence_groups
from phrasesim.stats import Redrawn, midranks, redraw, weighted_spearman

RESAMPLES = 1000


def grouped(pairs: pd.DataFrame) -> pd.DataFrame:
    """Add the `group` that shared sentences link, unless one chain holds most of the pairs."""
    groups = sentence_groups(pairs)
    if np.bincount(groups).max() > len(pairs) / 2:
        groups = np.arange(len(pairs))
    return pairs.assign(group=groups)


def redrawn_rho(scored: pd.DataFrame) -> Redrawn:
    """Spearman's rho of `similarity` with `score`. The bootstrap redraws each `group` whole."""
    ranks = midranks(scored["similarity"].to_numpy())
    rho = partial(weighted_spearman, ranks, scored["score"].to_numpy())
    return redraw(rho, scored["group"].to_numpy(), resamples=RESAMPLES)
