"""A verdict on each claim of the two papers, by rules that only read the chapters' results."""

import pandas as pd

from phrasesim.experiments import results
from phrasesim.experiments.scorecard import blacoe, gershman
from phrasesim.experiments.scorecard.verdicts import Row

RULES = {rule.__name__.upper(): rule for rule in (*gershman.RULES, *blacoe.RULES)}

_RANKING_COLUMNS = ["model", "space", "distance", "method", "cohort", *"MPAN", "r", "low", "high"]


def judge(*claims: str) -> pd.DataFrame:
    """The rows of the named claims, or of all. A table's cells follow its own row."""
    rows: list[Row] = []
    for claim in claims or RULES:
        found = RULES[claim]()
        rows += [found] if isinstance(found, Row) else found
    return pd.DataFrame(rows)


def rules() -> pd.DataFrame:
    """Each claim's rule in words: id, rule."""
    return pd.DataFrame(
        {"id": id, "rule": " ".join(str(rule.__doc__).split())} for id, rule in RULES.items()
    )


def ranking_models() -> pd.DataFrame:
    """The headline rows of the three chapters that model the ranking task, as one table."""
    parts = [results.load(f"ranking_{name}") for name in ("distance", "bilinear", "edits")]
    table = pd.concat(parts, ignore_index=True)[_RANKING_COLUMNS]
    return table.fillna({"space": "none", "distance": "none"})
