"""The claims as declared, and the engine's answers to them as tables.

An entry of `data/claims.toml` has these keys. Those marked * are filled from an outcome's facts.

    claim, paper      the claim, and what the paper found, in our words; `paper` is filled from
                      the published values, by their names
    rule              how its two answers are reached, for the appendix
    tasks             those of ranking, phrases, paraphrase, pooling and clusters that it needs
    uses              the roles of the materials that its headline rests on
    readings_use      further roles, which only its other readings need
    choices           names from the file's [choices], where each option has a clause that says
                      it in plain words, and the first is the headline. None may assume the claim
    measure           what the sounder analysis estimates
    holds, threshold  the claim holds if that estimate is "above" or "below" the threshold
    ours *            what we found, judged as the paper judged it
    why *             one plain sentence: what the sounder analysis found. It must be true
                      whatever the materials. `wording.py` may add a second
    if_holds, if_fails, if_noisy *     that second sentence's clause, where the usual one misleads
    control           options that are laid over the headline's, for a control that knows nothing
    control_gets *    one sentence, from the control's facts
    untested          why, if the measure has nothing to go on
    section           the label of the figure or table that shows it
    remark            a limit that holds whatever the materials
    central, minor, credits_vectors, by_definition     true where they apply
"""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from phrasesim.datasets import published
from phrasesim.files import DATA
from phrasesim.replication import engine, wording
from phrasesim.replication.engine import Measure, Reading
from phrasesim.replication.materials import Materials

COLUMNS = [
    *("id", "claim", "paper", "ours", "substituted", "section", "low", "high"),
    *("control", "readings", "readings_held", "central", "result", "evidence", "why"),
    *("minor", "materials", "runs", "training", "result_of_one_run", "evidence_of_one_run"),
]
#: The tasks on which the further training runs are scored.
RETRAINED = {"ranking", "phrases"}
_OUTCOMES = {True: "holds", False: "fails", None: "unclear"}


@cache
def declared() -> dict[str, dict[str, Any]]:
    """Each claim's entry, with the options of its choices."""
    claims = tomllib.loads((DATA / "claims.toml").read_text("utf-8"))
    options = claims.pop("choices")
    return {
        id: claim | {"choices": {name: options[name] for name in claim.get("choices", [])}}
        for id, claim in claims.items()
    }


def rules() -> pd.DataFrame:
    """Each claim's rule in words: id, rule."""
    return pd.DataFrame({"id": id, "rule": claim["rule"]} for id, claim in declared().items())


def is_on_own_materials(claim: Mapping[str, Any], materials: Materials) -> bool:
    return not materials.is_shipped(*claim.get("uses", []), *claim.get("readings_use", []))


def _answers(claim: Mapping[str, Any], readings: list[Reading]) -> dict[str, Any]:
    headline, control = readings[0], readings[0].control
    result, evidence = engine.answers(claim, readings)
    of_one_run = engine.answers(claim, [reading.first_run() for reading in readings])
    distinct = {(*np.round(r.outcome.sound, 9), *r.outcome.parts): r.clearly for r in readings}
    return {
        "result": result,
        "evidence": evidence,
        "ours": wording.filled(claim["ours"], headline),
        "why": wording.why(claim, readings),
        "control": wording.filled(claim["control_gets"], control) if control else "",
        "readings": len(distinct),
        "readings_held": list(distinct.values()).count(True),
        "runs": len(headline.outcomes),
        "training": wording.training(claim, headline),
        "result_of_one_run": of_one_run[0],
        "evidence_of_one_run": of_one_run[1],
    }


def _untested(why: str) -> dict[str, Any]:
    counts = {"readings": 0, "readings_held": 0, "runs": 0}
    return counts | {"result": "untested", "evidence": "untested", "ours": why, "why": why}


def _cell(id: str, row: Mapping[str, Any], cell: Mapping[str, Any]) -> dict[str, Any]:
    """One cell of a published table has a result, from one run, and no evidence of its own."""
    inherited = {name: row[name] for name in ("substituted", "section", "materials")}
    counts = {"readings": 0, "readings_held": 0, "runs": 1, "central": False, "minor": True}
    return (
        inherited | counts | {"id": id, "result": "same" if cell["same"] else "different", **cell}
    )


def choices_text(reading: Reading) -> str:
    return "; ".join(f"{name}: {option}" for name, option in reading.choices.items())


def _specification(id: str, claim: Mapping[str, Any], reading: Reading) -> dict[str, Any]:
    values = [outcome.sound.value for outcome in reading.outcomes]
    return {
        "id": id,
        "choices": choices_text(reading),
        "value": reading.outcome.sound.value,
        "holds": bool(reading.clearly),
        "outcome": _OUTCOMES[reading.clearly],
        "low": reading.outcome.sound.low,
        "high": reading.outcome.sound.high,
        "measure": claim["measure"],
        "threshold": claim["threshold"],
        "as_published": all(reading.parts),
        "parts_holding": sum(reading.parts),
        "runs": len(values),
        "runs_as_published": sum(all(outcome.parts) for outcome in reading.outcomes),
        "runs_holding": list(reading.sides).count(True),
        "least": min(values),
        "most": max(values),
    }


def judge(
    measures: Mapping[str, Measure], runs: Sequence[Any], materials: Materials
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The scorecard's rows, and a row for each claim under each reading, the headline first.

    `runs` has the tables of each training run. A user's materials come from one run.
    """
    rows, specifications = [], []
    for id, measure in measures.items():
        claim, readings = declared()[id], []
        tasks, roles = claim.get("tasks", []), claim.get("uses", [])
        if not (lack := materials.lack(tasks, roles)):
            is_retrained = RETRAINED & {*tasks} and not is_on_own_materials(claim, materials)
            readings = engine.readings_of(claim, measure, runs if is_retrained else runs[:1])
        lack = lack or claim.get("untested", "The materials do not give all of its cells.")
        used = materials.describe([*roles, *claim.get("readings_use", [])])
        row = (_answers(claim, readings) if readings else _untested(lack)) | {
            "id": id,
            "claim": claim["claim"],
            "paper": claim["paper"].format(**published.values()),
            "substituted": " ".join(filter(None, [used, claim.get("remark")])) or "nothing",
            "materials": used or "The published data alone.",
            "section": claim["section"],
            "central": claim.get("central", False),
            "minor": claim.get("minor", False),
        }
        cells = readings[0].outcome.cells if readings else ()
        rows += [row, *(_cell(f"{id}.{n}", row, cell) for n, cell in enumerate(cells, 1))]
        specifications += [_specification(id, claim, reading) for reading in readings]
    return pd.DataFrame(rows).reindex(columns=COLUMNS), pd.DataFrame(specifications)
