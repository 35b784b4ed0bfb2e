"""The saved results as the rules read them, and the tests that several rules share."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from phrasesim.report import results
from phrasesim.report.blacoe.variants import NINE, Choices, Model, crossed, variant
from phrasesim.report.numbers import written
from phrasesim.report.scorecard.verdicts import Reading, all_of, is_above
from phrasesim.spaces import read_record
from phrasesim.stats import Estimate, pearson

CORPUS = "open corpus for the BNC"
_DM_MILLIONS = read_record("dm")["counts"]["corpus_words"] / 1e6
SUBSTITUTED = {
    "sds": f"{CORPUS}; lemmas for word forms",
    "dm": f"{_DM_MILLIONS:.0f} million words of open corpus for 3 billion; "
    "our own links from spaCy's parses",
    "nlm": f"{CORPUS}; our own learning rates",
}
ALL_SPACES = "all three spaces retrained on an open corpus"

#: A table of the right level must also rise and fall with the published one, this closely.
LEAST_TABLE_CORRELATION = 0.5


class Evidence:
    """One task's scores and paired gaps, for the nine models under any reading.

    A `column` is a phrase type or "mean"; the paraphrase task has none.
    """

    def __init__(self, task: str) -> None:
        variants, gaps = results.load(f"{task}_variants"), results.load(f"{task}_gaps")
        self._rows = {
            (row["variant"], row.get("phrase_type", "")): row for row in variants.to_dict("records")
        }
        self._gaps = {
            (row["first"], row["second"], row.get("phrase_type", "")): row
            for row in gaps.to_dict("records")
        }
        self._variants = set(variants["variant"])

    def readings(self, *names: str) -> list[dict[str, str]]:
        """Those ways of making the choices under which all nine models were run."""
        return [
            choices
            for choices in crossed(*names)
            if all(variant(model, choices) in self._variants for model in NINE)
        ]

    def row(self, model: Model, choices: Choices, column: str = "") -> dict[str, Any]:
        return self._rows[variant(model, choices), column]

    def gap(self, a: Model, b: Model, choices: Choices, column: str = "") -> dict[str, Any]:
        """The row that compares two models, as `a` less `b`."""
        first, second = variant(a, choices), variant(b, choices)
        if (first, second, column) in self._gaps:
            return self._gaps[first, second, column]
        row = self._gaps[second, first, column]
        return row | {"gap": -row["gap"], "low": -row["high"], "high": -row["low"]}

    def lead(self, a: Model, b: Model, choices: Choices, column: str = "") -> Estimate:
        row = self.gap(a, b, choices, column)
        return Estimate(row["gap"], row["low"], row["high"])

    def best(self, models: Sequence[Model], choices: Choices, column: str = "") -> Model:
        best = models[0]
        for model in models[1:]:
            if self.lead(model, best, choices, column).value > 0:
                best = model
        return best

    def ahead(
        self, model: Model, rivals: Iterable[Model], choices: Choices, column: str = ""
    ) -> Reading:
        """Whether `model` leads all its rivals. The value is its smallest lead."""
        leads = [self.lead(model, rival, choices, column) for rival in rivals if rival != model]
        return every([above(lead, choices) for lead in leads])


def above(estimate: Estimate, choices: Choices, threshold: float = 0.0) -> Reading:
    value, low, high = estimate
    return Reading(choices, value, is_above(low, high, threshold), low, high)


def every(parts: Sequence[Reading]) -> Reading:
    """All the parts must hold. The weakest stands for them."""
    weakest = min(parts, key=lambda part: part.value)
    holds = all_of(part.holds for part in parts)
    return Reading(weakest.choices, weakest.value, holds, weakest.low, weakest.high)


def most(parts: Sequence[Reading]) -> Reading:
    """Most of the parts must hold. The middle one stands for them."""
    middle = sorted(parts, key=lambda part: part.value)[len(parts) // 2]
    outcomes = [part.holds for part in parts]
    holds = next((o for o in (True, False) if 2 * outcomes.count(o) > len(parts)), None)
    return Reading(middle.choices, middle.value, holds, middle.low, middle.high)


def within(ours: float, paper: float, margin: float) -> bool:
    return bool(round(abs(ours - paper), 9) <= margin)


def table_fit(ours: Sequence[float], paper: Sequence[float]) -> tuple[float, float]:
    """The mean absolute difference of two tables, and their correlation across cells."""
    x, y = np.array(ours), np.array(paper)
    return float(np.abs(x - y).mean()), float(pearson(x, y))


def fits(difference: float, r: float, margin: float) -> bool:
    return within(difference, 0, margin) and r >= LEAST_TABLE_CORRELATION


def models_of(table: pd.DataFrame) -> list[Model]:
    return list(zip(table["space"], table["composition"], strict=True))


def said(reading: Reading, digits: int = 2) -> str:
    """A reading's value with its interval."""
    value, low, high = (
        written(float(x), digits) for x in (reading.value, reading.low, reading.high)
    )
    return f"{value} [{low},\u00a0{high}]"


def outcome(reading: Reading) -> str:
    return {True: "holds", False: "fails", None: "is left open"}[reading.holds]
