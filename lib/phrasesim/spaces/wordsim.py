"""How well a space's cosines follow people's ratings of word pairs."""

import pandas as pd

from phrasesim.spaces.space import Space, cosine


def word_cosines(space: Space, pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs whose words both have vectors, with a `cosine` column."""
    known = pairs[[a in space and b in space for a, b in pairs[["word1", "word2"]].to_numpy()]]
    cosines = [cosine(space[a], space[b]) for a, b in known[["word1", "word2"]].to_numpy()]
    return known.assign(cosine=pd.Series(cosines, known.index, dtype=float))


def word_similarity(space: Space, pairs: pd.DataFrame) -> float | None:
    """Spearman's rho over the covered pairs; None if too few are covered to tell."""
    known = word_cosines(space, pairs)
    if len(known) < 10:
        return None
    return round(float(known["cosine"].corr(known["score"], method="spearman")), 4)
