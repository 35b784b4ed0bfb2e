"""A user's own rated pairs of phrases."""

from pathlib import Path

import numpy as np
import pandas as pd

from phrasesim.datasets.benchmarks import sentence_groups
from phrasesim.errors import InputError
from phrasesim.io.tables import Table, has_columns, read_table, to_numbers

FEWEST_PAIRS = 3

_FIRST, _SECOND = ((f"phrase{n}", f"sentence{n}", f"text{n}", f"word{n}") for n in (1, 2))
_SCORE = ("score", "similarity", "rating")


def read_pairs(source: str | Path | pd.DataFrame) -> pd.DataFrame:
    """phrase1, phrase2, score, subset (all), and the `group` that the bootstrap redraws whole."""
    if isinstance(source, pd.DataFrame):
        cells = source.astype(object).fillna("").astype(str).rename(columns=str)
        table = Table(Path("pairs"), cells.set_axis(range(1, len(cells) + 1)))
    else:
        header = has_columns(_FIRST, _SECOND, _SCORE)
        table = read_table(source, header, "the columns phrase1, phrase2, score")
    written = table.filled(*_SCORE)
    scores = to_numbers(written)
    table.refuse(~np.isfinite(scores), lambda row: f"the score {written[row]!r} is not a number")
    if len(scores) < FEWEST_PAIRS or scores.nunique() == 1:
        raise InputError(f"{table.path} needs at least {FEWEST_PAIRS} pairs, and scores that vary")
    columns = {"phrase1": table.phrases(*_FIRST), "phrase2": table.phrases(*_SECOND)}
    pairs = pd.DataFrame(columns | {"score": scores, "subset": "all"}).reset_index(drop=True)
    groups = sentence_groups(pairs)
    # Where shared phrases chain most pairs together, too few groups are left to redraw.
    chained = np.bincount(groups).max() > len(pairs) / 10
    return pairs.assign(group=np.arange(len(pairs)) if chained else groups)
