"""The five verdicts, and one row of the scorecard."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

REPRODUCED = "reproduced"
AGREES = "agrees"
DIFFERS = "differs"
BY_CONSTRUCTION = "by construction"
UNTESTABLE = "untestable"

MEANINGS = {
    REPRODUCED: "The same data give the same result.",
    AGREES: "With a substitute corpus or weights, the published number is inside our 95% interval, "
    "or the published ordering holds.",
    DIFFERS: "Our result is another. That is a finding, and need not be a fault of either side.",
    BY_CONSTRUCTION: "It is true of any word vectors, so it is no evidence about these.",
    UNTESTABLE: "What a test would need is not public.",
}


@dataclass(frozen=True)
class Row:
    """`low` and `high` bound `ours` where it is one number; `section` is a label in the book."""

    id: str
    claim: str
    paper: str
    ours: str
    verdict: str
    substituted: str
    section: str
    low: float = np.nan
    high: float = np.nan


def verdict(holds: object, if_so: str = AGREES) -> str:
    return if_so if holds else DIFFERS


Rule = Callable[[], Row | Iterable[Row]]
