"""The audit: every reading, check and control of both papers, as a function of its materials.

Each paper's package has `runs(materials)`, which computes the tables of each training run through
the core, and `MEASURES`, which read those tables for the engine.
"""

from importlib import import_module
from types import ModuleType

import pandas as pd

from phrasesim.errors import InputError
from phrasesim.replication import claims
from phrasesim.replication.materials import Materials

PAPERS = ("gershman", "blacoe")


def package_of(paper: str) -> ModuleType:
    if paper not in PAPERS:
        raise InputError(f"no paper is named {paper!r}: choose from {', '.join(PAPERS)}")
    return import_module(f"{__name__}.{paper}")


def audit(paper: str, materials: Materials) -> dict[str, pd.DataFrame]:
    """A paper's results tables by name. Those that end in its name are its parts of a file."""
    package = package_of(paper)
    runs = package.runs(materials)
    answers, specifications = claims.judge(package.MEASURES, runs, materials)
    return runs[0] | {f"claims_{paper}": answers, f"specifications_{paper}": specifications}
