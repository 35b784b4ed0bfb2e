"""Where chapters leave their tables, for the scorecard and for readers to download."""

import io
import os
import sys
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from phrasesim.errors import InputError
from phrasesim.files import DATA, atomic

FOLDER_VARIABLE = "PHRASESIM_RESULTS"
COMMITTED = DATA / "results"
#: Each audit makes a part of these files, such as `claims_blacoe`, and the scorecard joins them.
WHOLES = {
    "scorecard": "claims",
    "specifications": "specifications",
    "training_runs": "training_runs",
}
PAPERS = {"G": "gershman", "B": "blacoe"}
_PARTS = {f"{part}_{paper}": whole for whole, part in WHOLES.items() for paper in PAPERS.values()}

_saved: dict[str, str] = {}


def to_csv(table: pd.DataFrame) -> str:
    """Six digits drop the rounding noise that differs between machines."""
    floats = table.select_dtypes("float").columns
    table = table.assign(**{column: table[column].round(12) + 0.0 for column in floats})
    return table.to_csv(index=False, float_format="%.6g", lineterminator="\n")


def save(name: str, table: pd.DataFrame) -> None:
    """Keep a table in this process, and during a build in the build's folder too."""
    save_all({name: table})


def save_all(tables: Mapping[str, pd.DataFrame]) -> None:
    for name, table in tables.items():
        _saved[name] = to_csv(table)
        if folder := os.environ.get(FOLDER_VARIABLE):
            with atomic(_path(folder, name)) as scratch:
                scratch.write_bytes(_saved[name].encode())
    # A notebook's outputs tell the build which files it made.
    if (ipython := sys.modules.get("IPython")) and ipython.get_ipython():
        files = [name for name in tables if name not in _PARTS]
        shown = {"text/html": "<!-- results files -->", "text/plain": f"saved: {', '.join(files)}"}
        ipython.display.display(shown, raw=True, metadata={"phrasesim": {"saved": files}})


def _path(folder: str, name: str) -> Path:
    return Path(folder, "parts" if name in _PARTS else "", f"{name}.csv")


def load(name: str) -> pd.DataFrame:
    """A table from this process, or else from the build under way, or with no build as shipped."""
    if name in _saved:
        return _read(io.StringIO(_saved[name]))
    if not (folder := os.environ.get(FOLDER_VARIABLE)):
        return shipped(name)
    if not (path := _path(folder, name)).exists():
        if name in _PARTS:  # its audit lacked data, or was not among the notebooks to run
            return shipped(name)
        raise InputError(
            f"no notebook of this build has saved {name} yet: list the one that does under "
            "phrasesim.after in this notebook's metadata"
        )
    return _read(path)


def shipped(name: str) -> pd.DataFrame:
    table = _read(COMMITTED / f"{_PARTS.get(name, name)}.csv")
    if name not in _PARTS:
        return table
    is_gershmans = table["task"] == "ranking" if "task" in table else table["id"].str[0] == "G"
    return table[is_gershmans == name.endswith("gershman")].reset_index(drop=True)


def _read(source: Path | io.StringIO) -> pd.DataFrame:
    return pd.read_csv(source, dtype={"cohort": str}, keep_default_na=False, na_values=[""])
