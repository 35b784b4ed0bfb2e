"""Gives each claim its two answers, by the same rules for all.

A claim is an entry in `data/claims.toml`, and a *measure*: a function of a paper's tables and of
one option for each of the claim's choices. The engine calls it under every reading, on the tables
of every training run, and for the control. It returns None where its tables lack a cell.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from statistics import fmean
from typing import Any

from phrasesim.stats import Estimate

#: How near a number must come to the published one to be the same.
CORRELATION_MARGIN = 0.05
PERCENT_MARGIN = 1.0

Choices = Mapping[str, str]


@dataclass(frozen=True)
class Outcome:
    """A claim under one reading, in one training run.

    Args:
        parts: Whether each part of the claim holds, judged as the paper judged it.
        sound: The sounder analysis, for the claim's `threshold`. A count is its own interval.
        facts: Values for the `{fields}` of the claim's wording, which may use `{sound}` too.
        survives_holm: False if the interval is clear only without Holm's correction.
        matched_by_control: True if the measure itself found a control to do as well.
        cells: A table's single cells: dicts of `claim`, `paper`, `ours`, `same`, `low`, `high`.
    """

    parts: Sequence[bool]
    sound: Estimate
    facts: Mapping[str, object] = field(default_factory=dict)
    survives_holm: bool = True
    matched_by_control: bool = False
    cells: Sequence[Mapping[str, Any]] = ()


Measure = Callable[[Any, Choices], Outcome | None]


def _in_most(runs: Iterable[bool]) -> bool:
    return fmean(runs) > 0.5


@dataclass(frozen=True)
class Reading:
    """A claim under one reading, in each training run. The first run is the one that is shown.

    `sides` has True for a run in which the claim clearly holds, False where it clearly fails,
    and otherwise None. The `control` knows nothing, and has the same choices.
    """

    choices: Choices
    outcomes: Sequence[Outcome]
    sides: Sequence[bool | None]
    control: "Reading | None" = None

    @property
    def outcome(self) -> Outcome:
        return self.outcomes[0]

    @property
    def parts(self) -> list[bool]:
        """A part holds if it does so in most runs."""
        return [_in_most(part) for part in zip(*(run.parts for run in self.outcomes), strict=True)]

    @property
    def clearly(self) -> bool | None:
        """It clearly holds, or clearly fails, only if it does so in all runs."""
        return self.sides[0] if len(set(self.sides)) == 1 else None

    def first_run(self) -> "Reading":
        return replace(self, outcomes=self.outcomes[:1], sides=self.sides[:1])

    def apart_from(self, other: "Reading") -> Choices:
        """Those of its choices that the other does not share."""
        return {name: mine for name, mine in self.choices.items() if other.choices[name] != mine}


def exactly(value: float) -> Estimate:
    return Estimate(float(value), float(value), float(value))


def _side(claim: Mapping[str, Any], outcome: Outcome) -> bool | None:
    above, below = outcome.sound.low > claim["threshold"], outcome.sound.high < claim["threshold"]
    if not (outcome.survives_holm and (above or below)):
        return None
    return bool(above == (claim["holds"] == "above"))


def read(
    claim: Mapping[str, Any], measure: Measure, runs: Sequence[Any], choices: Choices
) -> Reading | None:
    outcomes = [outcome for tables in runs if (outcome := measure(tables, choices))]
    if len(outcomes) < len(runs):
        return None
    return Reading(choices, outcomes, [_side(claim, outcome) for outcome in outcomes])


def readings_of(claim: Mapping[str, Any], measure: Measure, runs: Sequence[Any]) -> list[Reading]:
    """The headline, which takes the first option of each choice, and then the others."""
    options, readings = claim["choices"], []
    for number, picked in enumerate(product(*options.values())):
        choices = dict(zip(options, picked, strict=True))
        if reading := read(claim, measure, runs, choices):
            readings.append(reading)
        elif number == 0:
            return []
    for number, reading in enumerate(readings):
        if "control" in claim and len(reading.apart_from(readings[0])) <= 1:
            control = read(claim, measure, runs[:1], {**reading.choices, **claim["control"]})
            readings[number] = replace(reading, control=control)
    return readings


def one_choice_away(readings: Sequence[Reading]) -> list[Reading]:
    return [reading for reading in readings if len(reading.apart_from(readings[0])) == 1]


def result_of(readings: Sequence[Reading]) -> tuple[str, Choices]:
    """Did we get what the paper reported? With the one choice that it takes, if another."""
    if not readings:
        return "untested", {}
    headline, parts = readings[0], readings[0].parts
    if all(parts):
        return "same", {}
    for reading in one_choice_away(readings):
        if all(reading.parts) and not (reading.control and all(reading.control.parts)):
            return "same if", reading.apart_from(headline)
    return "partly" if 2 * sum(parts) >= len(parts) else "different", {}


def _contrast(headline: Reading, a: Reading, b: Reading) -> tuple[int, bool, float]:
    """Least for the two that differ in the fewest choices, from the headline, and by the most."""
    is_aside = a is not headline and b is not headline
    return len(a.apart_from(b)), is_aside, -abs(a.outcome.sound.value - b.outcome.sound.value)


def evidence_of(
    claim: Mapping[str, Any], readings: Sequence[Reading]
) -> tuple[str, tuple[Choices, ...]]:
    """Does it hold up? If it depends, with the choices under which it holds and fails."""
    if not readings:
        return "untested", ()
    headline, control = readings[0], readings[0].control
    by_definition = claim.get("by_definition") and all(headline.parts)
    matched = _in_most(run.matched_by_control for run in headline.outcomes)
    if by_definition or (
        claim.get("credits_vectors") and (matched or (control and control.clearly))
    ):
        return "uninformative", ()
    holding, failing = ([r for r in readings if r.clearly is side] for side in (True, False))
    if len(failing) == len(readings):
        return "against", ()
    if holding and failing:
        holds, fails = min(product(holding, failing), key=lambda two: _contrast(headline, *two))
        to_hold = {**holds.apart_from(headline), **holds.apart_from(fails)}
        return "depends", (to_hold, fails.apart_from(holds))
    return "supported" if headline.clearly else "too noisy", ()


def answers(claim: Mapping[str, Any], readings: Sequence[Reading]) -> tuple[str, str]:
    """The result and the evidence."""
    return result_of(readings)[0], evidence_of(claim, readings)[0]
