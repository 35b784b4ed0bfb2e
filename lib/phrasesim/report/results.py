"""Where chapters leave their tables, for the scorecard and for readers to download."""

import io
import os
from pathlib import Path

import pandas as pd

from phrasesim.files import DATA, atomic

FOLDER_VARIABLE = "PHRASESIM_RESULTS"
COMMITTED = DATA / "results"

_saved: dict[str, str] = {}


def save(name: str, table: pd.DataFrame) -> None:
    """Keep a table in this process, and during a build in the build's folder too.

    Six digits drop the rounding noise that differs between machines.
    """
    floats = table.select_dtypes("float").columns
    table = table.assign(**{column: table[column].round(12) + 0.0 for column in floats})
    _saved[name] = table.to_csv(index=False, float_format="%.6g", lineterminator="\n")
    if folder := os.environ.get(FOLDER_VARIABLE):
        with atomic(Path(folder) / f"{name}.csv") as scratch:
            scratch.write_bytes(_saved[name].encode())


def load(name: str) -> pd.DataFrame:
    """A table from this process, or else from the build's folder, or else as committed."""
    folder = Path(os.environ.get(FOLDER_VARIABLE) or COMMITTED)
    if not (folder / f"{name}.csv").exists():  # a rule may read what an older notebook never saved
        folder = COMMITTED
    source = io.StringIO(_saved[name]) if name in _saved else folder / f"{name}.csv"
    return pd.read_csv(source, dtype={"cohort": str}, keep_default_na=False, na_values=[""])
