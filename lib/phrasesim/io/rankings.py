"""A class's files of rankings, as they come."""

import logging
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from phrasesim.datasets.stimuli import BASE, in_order
from phrasesim.errors import InputError
from phrasesim.io.layouts import concatenate, read_layout
from phrasesim.io.stimuli import condition_code, load_stimuli
from phrasesim.io.tables import MAX_ROWS, to_labels, to_numbers

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")

_TRIAL = ["file", "participant", "task", "item"]

log = logging.getLogger(__name__)


def read_rankings(
    *paths: str | Path,
    task: str | None = None,
    skip_invalid: bool = False,
    stimuli: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Files or folders, as participant, item, condition, rank; and task and position if recorded.

    A faulty trial is an error, unless `skip_invalid` sets it aside; `attrs["set_aside"]` then
    has a message for each. `task` picks one task from files that hold both. `stimuli` names the
    conditions of a wide table and the phrases of a Qualtrics export, if they are not the paper's.
    """
    own_stimuli = stimuli is not None
    stimuli = load_stimuli() if stimuli is None else stimuli
    conditions = in_order(set(stimuli["condition"]) - {BASE})
    parts, rows = [], 0
    for file in _files(paths):
        parts.append(read_layout(file, stimuli, conditions))
        if (rows := rows + len(parts[-1]["row"])) > MAX_ROWS:
            raise InputError(f"with {file}, there are more ranks than the limit of {MAX_ROWS:,}")
    raw = pd.DataFrame(concatenate(parts))
    table = _one_task(_typed(raw), task)

    if not own_stimuli and not table["condition"].isin(conditions).all():
        conditions = _usual_conditions(table)
    faults = _faults(table, raw["rank"], conditions)
    if len(faults) and not skip_invalid:
        more = f" ({len(faults) - 1} more trials are faulty)" if len(faults) > 1 else ""
        raise InputError(f"{faults.iloc[0]}{more}; --skip-invalid sets such trials aside")
    table = table[~table["trial"].isin(faults.index)]
    if table.empty:
        raise InputError(f"no trial is valid; the first fault is {faults.iloc[0]}")
    if len(faults):
        log.warning("set aside %d faulty trial(s):\n  %s", len(faults), "\n  ".join(faults[:20]))

    rankings = _tidy(_each_person_once(table), conditions)
    rankings.attrs["set_aside"] = tuple(faults)
    return rankings


def _files(paths: Iterable[str | Path]) -> list[Path]:
    files = []
    for path in (Path(path).expanduser() for path in paths):
        if not path.is_dir():
            files.append(path)
            continue
        inside = [file for file in sorted(path.rglob("*")) if file.is_file()]
        # Dot files, Excel's lock files and macOS's resource forks are nobody's answers.
        litter = (".", "~$", "__MACOSX")
        inside = [
            f for f in inside if not any(p.startswith(litter) for p in f.relative_to(path).parts)
        ]
        if not (tables := [file for file in inside if file.suffix.lower() in SUFFIXES]):
            raise InputError(f"{path} holds no {', '.join(SUFFIXES)} file")
        for file in sorted(set(inside) - set(tables)):
            log.warning("%s was left out: it is not a %s file", file, ", ".join(SUFFIXES))
        files += tables
    if not files:
        raise InputError("name at least one file or folder of rankings")
    distinct = list({file.resolve(): file for file in files}.values())
    if len(distinct) < len(files):
        log.warning("%d file(s) were named twice, and count once", len(files) - len(distinct))
    return distinct


def _typed(raw: pd.DataFrame) -> pd.DataFrame:
    table = raw.assign(
        participant=to_labels(raw["participant"]).astype(str),
        task=to_labels(raw["task"]).astype(str),
        item=to_labels(raw["item"]).astype(str),
        condition=raw["condition"].map({n: condition_code(n) for n in raw["condition"].unique()}),
        position=to_numbers(raw["position"]),
        rank=to_numbers(raw["rank"]),
    )
    return table.assign(trial=table.groupby(_TRIAL, sort=False).ngroup())


def _one_task(table: pd.DataFrame, task: str | None) -> pd.DataFrame:
    examples = table.drop_duplicates("task").set_index("task")["file"]
    if task:
        wanted = table["task"].isin([task, ""])
        if not wanted.any():
            raise InputError(f"none of the rankings is of the {task} task")
        if not wanted.all():
            log.warning("left out %d trials of another task", table["trial"][~wanted].nunique())
        return table[wanted].assign(task=task)
    if len(examples) > 1:
        found = " and ".join(
            f"{name or 'no stated task'} ({file})" for name, file in examples.items()
        )
        raise InputError(f"the rankings mix {found}: choose one with --task")
    return table


def _usual_conditions(table: pd.DataFrame) -> list[str]:
    """Those of at least half the trials, so that a typing slip is a fault and not a condition."""
    trials = table.groupby("condition")["trial"].nunique()
    return in_order(set(trials.index[2 * trials >= table["trial"].nunique()]) - {""})


def _faults(table: pd.DataFrame, rank_text: pd.Series, conditions: list[str]) -> pd.Series:
    """The first fault of each faulty trial, as a message."""
    size = len(conditions)
    checks = {
        "the participant is missing": table["participant"] == "",
        "the item is missing": table["item"] == "",
        "the condition is missing": table["condition"] == "",
        f"condition {{condition!r}} is none of {', '.join(conditions)}": ~table["condition"].isin(
            conditions
        ),
        "the rank of {condition} is missing": rank_text[table.index] == "",
        f"rank {{text!r}} is out of range: it must be a whole number from 1 to {size}": ~table[
            "rank"
        ].isin(range(1, size + 1)),
        "condition {condition} is repeated": table.duplicated(["trial", "condition"]),
        "rank {text} is repeated": table.duplicated(["trial", "rank"]),
        "the rank of {absent} is missing": table.groupby("trial")["row"].transform("size") < size,
    }
    fault = pd.Series(np.select(list(checks.values()), range(len(checks)), -1), table.index)
    faulty = table[table["trial"].isin(table["trial"][fault >= 0])]
    present = faulty.groupby("trial")["condition"].agg(set)
    first = table.assign(fault=fault, text=rank_text)[fault >= 0].sort_values(
        "fault", kind="stable"
    )
    templates = list(checks)
    messages = {}
    for row in first.drop_duplicates("trial").sort_values(["file", "row"]).to_dict("records"):
        absent = ", ".join(c for c in conditions if c not in present[row["trial"]])
        where = "{file}, row {row}, participant {participant}, item {item}: "
        messages[row["trial"]] = (where + templates[row["fault"]]).format(absent=absent, **row)
    return pd.Series(messages, dtype=str)


def _each_person_once(table: pd.DataFrame) -> pd.DataFrame:
    """Where files share a name, a copy counts once and other answers are another person's."""
    shared = table.groupby("participant")["file"].transform("nunique") > 1
    if not shared.any():
        return table
    cells = table[shared].assign(
        answer=lambda t: list(zip(t["item"], t["condition"], t["rank"], strict=True))
    )
    people: dict[str, list[dict[tuple[str, str], float]]] = {}
    names, copies, namesakes = {}, set(), set()
    for (file, name), answers in cells.groupby(["file", "participant"], sort=False)["answer"]:
        own = {(item, condition): rank for item, condition, rank in answers}
        known = people.setdefault(name, [])
        agrees = (
            all(other.get(cell, rank) == rank for cell, rank in own.items()) for other in known
        )
        number = next((n for n, same in enumerate(agrees) if same), len(known))
        if number == len(known):
            known.append({})
            namesakes |= {file} if number else set()
        elif own.keys() & known[number].keys():
            copies.add(file)
        known[number] |= own
        names[file, name] = f"{name} ({number + 1})" if number else name
    for file in sorted(copies):
        log.warning("%s repeats answers from another file: handed in twice, they count once", file)
    for file in sorted(namesakes):
        log.warning(
            "%s reuses participant names with other answers: they count as other people", file
        )
    renamed = [
        names.get(key, key[1]) for key in zip(table["file"], table["participant"], strict=True)
    ]
    return table.assign(participant=renamed).drop_duplicates(["participant", "item", "condition"])


def _tidy(table: pd.DataFrame, conditions: list[str]) -> pd.DataFrame:
    table = table.assign(
        participant=to_labels(table["participant"]),
        item=to_labels(table["item"]),
        rank=table["rank"].astype(int),
        order=table["condition"].map({name: at for at, name in enumerate(conditions)}),
    )
    recorded = {"task": table["task"].ne("").any(), "position": table["position"].notna().any()}
    columns = ["participant", "item", "condition", "rank", *(c for c in recorded if recorded[c])]
    return table.sort_values(["participant", "item", "order"], ignore_index=True)[columns]
