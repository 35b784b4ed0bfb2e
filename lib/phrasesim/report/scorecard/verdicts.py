"""The six verdicts, how one is reached, and what a rule hands to the scorecard."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

REPRODUCED = "reproduced"
AGREES = "agrees"
INCONCLUSIVE = "inconclusive"
DIFFERS = "differs"
BY_CONSTRUCTION = "by construction"
UNTESTABLE = "untestable"

MEANINGS = {
    REPRODUCED: "The same data give the same result.",
    AGREES: "It holds with our substitute corpus or weights.",
    INCONCLUSIVE: "Fair readings of the paper disagree, the gap is inside the noise, or a control "
    "that knows nothing earns the same verdict.",
    DIFFERS: "Our result is another. That is a finding, and need not be a fault of either side.",
    BY_CONSTRUCTION: "It is true of any word vectors, or by definition, so it is no evidence.",
    UNTESTABLE: "What a test would need is not public.",
}

#: How near a number must come to the published one. Both score the same items, so an interval
#: over items is no measure of their difference.
CORRELATION_MARGIN = 0.05
PERCENT_MARGIN = 1.0


@dataclass(frozen=True)
class Reading:
    """A claim under one set of the choices that its paper leaves open.

    `holds` is None where the evidence is inside the noise. `value` is the number that the rule
    looks at, and `low` and `high` bound it if it has an interval.
    """

    choices: Mapping[str, str]
    value: float
    holds: bool | None
    low: float = np.nan
    high: float = np.nan


@dataclass(frozen=True)
class Finding:
    """One row of the scorecard.

    `low` and `high` bound `ours` where it is one number. `section` is the label of the figure or
    table that shows it, and `control` says what a control that knows nothing gets. The first of
    `readings` is the one nearest to the paper's text; `measure` names their values, and
    `threshold` is the value at which the claim turns, if there is one.
    """

    id: str
    claim: str
    paper: str
    ours: str
    verdict: str
    substituted: str
    section: str
    low: float = np.nan
    high: float = np.nan
    control: str = ""
    central: bool = False
    readings: Sequence[Reading] = ()
    measure: str = ""
    threshold: float = np.nan


Rule = Callable[[], Finding | Iterable[Finding]]


def verdict(holds: object, if_so: str = AGREES) -> str:
    return if_so if holds else DIFFERS


def decide(readings: Sequence[Reading], control_holds: bool = False, if_so: str = AGREES) -> str:
    """A claim must hold under every reading and not for the control, or else fail under all."""
    outcomes = {reading.holds for reading in readings}
    if outcomes == {False}:
        return DIFFERS
    if outcomes == {True} and not control_holds:
        return if_so
    return INCONCLUSIVE


def is_above(low: float, high: float, threshold: float = 0.0) -> bool | None:
    """Whether an interval lies above `threshold` or below it; None if it spans it."""
    if low > threshold:
        return True
    return False if high < threshold else None


def all_of(outcomes: Iterable[bool | None]) -> bool | None:
    """A claim with several parts fails if one part does, and is open while one part is."""
    found = set(outcomes)
    if False in found:
        return False
    return None if None in found else True
