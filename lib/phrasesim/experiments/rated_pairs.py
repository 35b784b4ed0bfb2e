"""Pairs of sentences with one mean rating each, such as STS3k's."""

import numpy as np
import pandas as pd

from phrasesim.stats import Estimate, interval, spearman, weighted_spearman

RESAMPLES = 1000
_CELLS_A_BLOCK = 2_000_000


def correlation(scored: pd.DataFrame, seed: int = 0) -> Estimate:
    """Spearman's rho of `similarity` with `score`. The bootstrap redraws each `group` whole."""
    x, y = scored["similarity"].to_numpy(), scored["score"].to_numpy()
    group, groups = pd.factorize(scored["group"])
    rng, chances = np.random.default_rng(seed), np.full(len(groups), 1 / len(groups))
    blocks = np.array_split(range(RESAMPLES), min(RESAMPLES * len(x) // _CELLS_A_BLOCK + 1, 1000))
    replicates = [
        weighted_spearman(x, y, rng.multinomial(len(groups), chances, len(block))[:, group])
        for block in blocks
    ]
    return interval(spearman(x, y), np.concatenate(replicates))
