"""The saved scores as the measures read them, and how several comparisons make one answer."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Self

import pandas as pd

from phrasesim.replication.blacoe.variants import NINE, SPACES, Model, under
from phrasesim.replication.engine import Choices, Outcome
from phrasesim.stats import Estimate

Tables = Mapping[str, pd.DataFrame]

#: Each tail of a 95% interval.
TAIL = 0.025
_NORMAL = NormalDist()


def _p_beyond(distance: float, half_width: float) -> float:
    """One-sided, from the interval itself, so that it is below `TAIL` just where that is clear."""
    if half_width <= 0:
        return float(distance <= 0)
    return _NORMAL.cdf(distance / half_width * _NORMAL.inv_cdf(TAIL))


@dataclass(frozen=True)
class Lead:
    """An estimate, with the p-values for its lying above and below a threshold."""

    estimate: Estimate
    p_above: float
    p_below: float

    @classmethod
    def of(cls, value: float, low: float, high: float, threshold: float = 0.0) -> Self:
        above = _p_beyond(value - threshold, value - low)
        return cls(Estimate(value, low, high), above, _p_beyond(threshold - value, high - value))

    @property
    def value(self) -> float:
        return self.estimate.value

    @property
    def is_clearly_above(self) -> bool:
        return self.p_above < TAIL

    def outcome(self, parts: Iterable[bool], matched: bool = False, **facts: object) -> Outcome:
        clear = min(self.p_above, self.p_below) < TAIL
        return Outcome(list(parts), self.estimate, facts, clear, matched)


def at_least(count: int, leads: list[Lead]) -> Lead:
    """That `count` of the leads are above the threshold. The `count`-th largest stands for them.

    Picking the best of several costs Holm's factor, and so does picking the worst. Asking that
    all of them hold picks nothing, and costs nothing.
    """
    spare = len(leads) - count
    columns = zip(*(lead.estimate for lead in leads), strict=True)
    return Lead(
        Estimate(*(sorted(column)[spare] for column in columns)),
        (spare + 1) * sorted(lead.p_above for lead in leads)[count - 1],
        count * sorted(lead.p_below for lead in leads)[spare],
    )


def every(leads: list[Lead]) -> Lead:
    return at_least(len(leads), leads)


def most(leads: list[Lead]) -> Lead:
    return at_least(len(leads) // 2 + 1, leads)


def some(leads: list[Lead]) -> Lead:
    return at_least(1, leads)


def within(ours: float, paper: float, margin: float) -> bool:
    return bool(round(abs(ours - paper), 9) <= margin)


def _rows(table: pd.DataFrame, *keys: str) -> dict[tuple[str, ...], dict[str, Any]]:
    """By `keys` and the phrase type, which is empty for the paraphrase task."""
    columns = {"phrase_type": [""] * len(table)} | {name: table[name].tolist() for name in table}
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return {tuple(row[key] for key in (*keys, "phrase_type")): row for row in rows}


class Scores:
    """One task's scores and paired gaps under one reading.

    `models` are the paper's in these `spaces`, or none if any of them lacks a score: a claim is
    never judged on some of its cells. A `column` is a phrase type or "mean".
    """

    def __init__(
        self, tables: Tables, task: str, choices: Choices, spaces: Collection[str] = SPACES
    ) -> None:
        self._rows = _rows(tables[f"{task}_variants"], "variant")
        self._gaps = _rows(tables[f"{task}_gaps"], "first", "second")
        self._names = {model: under(model, choices).name for model in NINE if model[0] in spaces}
        undefined = {name for (name, _), row in self._rows.items() if pd.isna(row.get("rho", 0))}
        scored = {name for name, _ in self._rows} - undefined
        self.models = list(self._names) if scored.issuperset(self._names.values()) else []

    def among(self, space: str | None = None, compositions: Iterable[str] = ()) -> list[Model]:
        wanted = set(compositions)
        return [m for m in self.models if space in (None, m[0]) and (m[1] in wanted or not wanted)]

    def row(self, model: Model, column: str = "") -> dict[str, Any]:
        return self._rows[self._names[model], column]

    def lead(self, a: Model, b: Model, column: str = "", threshold: float = 0.0) -> Lead:
        first, second = self._names[a], self._names[b]
        if row := self._gaps.get((first, second, column)):
            return Lead.of(row["gap"], row["low"], row["high"], threshold)
        row = self._gaps[second, first, column]
        return Lead.of(-row["gap"], -row["high"], -row["low"], threshold)

    def best_over_best(
        self, ours: list[Model], rivals: list[Model], column: str = "", threshold: float = 0.0
    ) -> Lead:
        """That one of `ours` leads all the other `rivals`."""
        others = [rival for rival in rivals if rival not in ours]
        return some([every([self.lead(a, b, column, threshold) for b in others]) for a in ours])
