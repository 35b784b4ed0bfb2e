"""The ranking task under every reading of the paper: the tables behind the claims G1 to G7."""

import pandas as pd

from phrasesim.report.numbers import with_interval


def grid(table: pd.DataFrame, rows: str, columns: str, value: str) -> pd.DataFrame:
    """A tidy table laid out for a page, in its own order. A number has its interval, if any."""
    has_interval = "low" in table and pd.api.types.is_float_dtype(table[value])
    cells = table.assign(cell=with_interval(table, value) if has_interval else table[value])
    wide = cells.pivot(index=rows, columns=columns, values="cell")
    return wide.loc[table[rows].unique(), table[columns].unique()].reset_index()
