"""A verdict on each claim of the two papers, by rules that only read the chapters' results."""

import pandas as pd

from phrasesim.report import results
from phrasesim.report.scorecard import blacoe, gershman
from phrasesim.report.scorecard.verdicts import Finding

RULES = {rule.__name__.upper(): rule for rule in (*gershman.RULES, *blacoe.RULES)}

_COLUMNS = [
    *("id", "claim", "paper", "ours", "verdict"),
    *("substituted", "section", "low", "high", "control"),
]
_OUTCOMES = {True: "holds", False: "fails", None: "unclear"}
_RANKING_COLUMNS = ["model", "space", "distance", "method", "cohort", *"MPAN", "r", "low", "high"]


def findings(*claims: str) -> list[Finding]:
    """Those of the named claims, or of all. A table's cells follow its own row."""
    rows: list[Finding] = []
    for claim in claims or RULES:
        found = RULES[claim]()
        rows += [found] if isinstance(found, Finding) else found
    return rows


def judge(*claims: str) -> pd.DataFrame:
    """The scorecard, with the number of `readings` of each claim and of `readings_held`."""
    return pd.DataFrame(
        {column: getattr(finding, column) for column in _COLUMNS}
        | {
            "readings": len(finding.readings),
            "readings_held": sum(bool(reading.holds) for reading in finding.readings),
            "central": finding.central,
        }
        for finding in findings(*claims)
    )


def specifications(*claims: str) -> pd.DataFrame:
    """A row for each claim under each set of choices, the reading nearest to the text first.

    `holds` is true only where the claim clearly does; `outcome` tells a failure from a doubt.
    """
    return pd.DataFrame(
        {
            "id": finding.id,
            "choices": "; ".join(f"{name}: {choice}" for name, choice in reading.choices.items()),
            "value": reading.value,
            "holds": bool(reading.holds),
            "outcome": _OUTCOMES[reading.holds],
            "low": reading.low,
            "high": reading.high,
            "measure": finding.measure,
            "threshold": finding.threshold,
        }
        for finding in findings(*claims)
        for reading in finding.readings
    )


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
