"""The sentences on a claim's card, from its readings."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from phrasesim.models.runs import EMBEDDING_RUNS
from phrasesim.replication import engine
from phrasesim.replication.engine import Choices, Reading
from phrasesim.report.numbers import written


def listed(names: Iterable[str]) -> str:
    """
    >>> listed("abc"), listed("a"), listed("")
    ('a, b and c', 'a', 'none')
    """
    names = list(names) or ["none"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def filled(template: str, reading: Reading) -> str:
    """`{held}` counts the parts over all the training runs. The other facts are the first run's."""
    over_runs = " in most training runs" if len(reading.outcomes) > 1 else ""
    facts = {"sound": reading.outcome.sound, "held": sum(reading.parts), "over_runs": over_runs}
    text = template.format(**{**facts, **reading.outcome.facts})
    return re.sub(r"(?<![\w-])-(?=\d)", "−", text)


def _conditions(claim: Mapping[str, Any], readings: Sequence[Reading]) -> list[str]:
    """Clauses that say what the answers turn on."""

    def said(choices: Choices) -> str:
        return listed(claim["choices"][name][option] for name, option in choices.items())

    headline, clauses = readings[0], []
    _, condition = engine.result_of(readings)
    evidence, deciding = engine.evidence_of(claim, readings)
    runs = len(headline.outcomes)
    if all(headline.outcome.parts) != all(headline.parts):
        held = sum(all(outcome.parts) for outcome in headline.outcomes)
        clauses.append(f"the paper's result comes back in {held} of our {runs} training runs")
    if condition and condition not in deciding:
        clauses.append(f"judged as the paper judged it, the claim holds if {said(condition)}")
    if deciding:
        holds = claim.get("if_holds", "the claim holds")
        clauses.append(f"{holds} if {said(deciding[0])}, but not if {said(deciding[1])}")
    elif evidence in ("supported", "too noisy") and headline.clearly is not None:
        unclear = [r for r in engine.one_choice_away(readings) if r.clearly is None]
        # One option of each choice is enough to show that the choice matters.
        ways = {name: o for r in unclear[::-1] for name, o in r.apart_from(headline).items()}
        fails = claim.get("if_fails", "the claim fails") + ", but "
        answer = ("" if headline.clearly else fails) + "that is no longer clear"
        if ways:
            clauses.append(f"{answer} if {' or if '.join(said({n: o}) for n, o in ways.items())}")
    elif evidence == "too noisy":
        clear = max(headline.sides.count(True), headline.sides.count(False))
        in_some_runs = f"the answer is clear in only {clear} of the {runs} training runs"
        in_none = claim.get("if_noisy", "the data are too few to settle the claim")
        clauses.append(in_some_runs if clear else filled(in_none, headline))
    return clauses


def why(claim: Mapping[str, Any], readings: Sequence[Reading]) -> str:
    """What was found, and then what that turns on."""
    found, turns_on = filled(claim["why"], readings[0]), "; ".join(_conditions(claim, readings))
    return f"{found} {turns_on[0].upper()}{turns_on[1:]}." if turns_on else found


def training(claim: Mapping[str, Any], headline: Reading) -> str:
    """How the claim fares when the models are trained again."""
    if (runs := len(headline.outcomes)) == 1:
        return "This rests on one training run." if "tasks" in claim else ""
    held = sum(all(outcome.parts) for outcome in headline.outcomes)
    values = [outcome.sound.value for outcome in headline.outcomes]
    return (
        f"The figures are from the run that the chapters show. The paper's result comes back whole "
        f"in {held} of {runs} runs, which share {EMBEDDING_RUNS} sets of embeddings. "
        f"{claim['measure']}: from {written(min(values))} to {written(max(values))}."
    )
