"""The layouts in which rankings arrive, each turned into one row of text for each rank."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import pandas as pd

from phrasesim.datasets.stimuli import BASE
from phrasesim.errors import InputError
from phrasesim.io import tables
from phrasesim.io.identity import SITTING, participant_labels
from phrasesim.io.qualtrics import choices, is_qualtrics, responses
from phrasesim.io.roles import Chosen, described, has_roles, take
from phrasesim.io.slots import GIVE_STIMULI, condition_code
from phrasesim.io.tables import Cells, Sheet, Table, has_columns, map_distinct, to_label

SURVEY_FORMAT_VERSION = 2

Columns = dict[str, list]

_ROLES = ("participant", "item", "condition", "rank")
_AUTHORS_CODES = {"2": "M", "3": "N", "4": "P", "5": "A"}

#: Fields that any layout may have, with the names of their columns.
_OPTIONAL = {
    "task": ("task",),
    "position": ("position", "screenposition"),
    "time_ms": ("timems",),
    "duration": ("durationinseconds",),
}
#: Elsewhere, columns of these names may mean anything.
_SURVEY_ONLY = ("survey", "run", "items", "base", "phrase")
FIELDS = ("file", "row", "cells", "columns", *_ROLES, *_OPTIONAL, *_SURVEY_ONLY)

_LAYOUTS = (
    "one of these layouts: the columns participant, item, condition and rank; participant, item "
    "and one for each of the stimuli's conditions; or Qualtrics' export of rank-order questions"
)
_is_authors = has_columns(["subject"], ["set"], ["type"], ["ranking"])
_is_survey = has_columns(["formatversion"])


def read_layout(
    sheets: list[Sheet], stimuli: pd.DataFrame, chosen: Chosen, left_out: Counter[str]
) -> Columns:
    """A list for each of `FIELDS`, from all of a file's sheets. Only the headers are checked."""
    codes = {condition_code(name) for name in stimuli["condition"].unique()} - {BASE}
    is_long, has_trials = has_roles(chosen, *_ROLES), has_roles(chosen, "participant", "item")

    def ranked(header: Cells) -> list[int]:
        return [at for at, name in enumerate(header) if condition_code(name) in codes]

    def is_wide(header: Cells) -> bool:
        return has_trials(header) and len(ranked(header)) > 1

    def find(sheet: Sheet) -> list[Table]:
        return sheet.tables(lambda row: is_long(row) or is_wide(row) or is_qualtrics(row))

    wanted = f"the chosen columns {', '.join(chosen.values())}, in " if chosen else ""
    wanted += f"{_LAYOUTS}. For other stimuli, {GIVE_STIMULI}"
    parts: list[Columns] = []
    for table in tables.find_tables(sheets, find, wanted, left_out):
        if is_long(table.header):
            parts.append(_long(table, chosen))
        elif is_wide(table.header):
            parts += _wide(table, chosen, ranked(table.header))
        else:
            parts += _qualtrics(table, chosen, stimuli, left_out)
    columns = _concatenate(parts)
    return columns | {"participant": participant_labels(columns["participant"], columns["run"])}


def _concatenate(parts: list[Columns]) -> Columns:
    return {field: [cell for part in parts for cell in part[field]] for field in FIELDS}


def as_rows(parts: list[Columns]) -> pd.DataFrame:
    """With numbers and labels converted, the rank as `written`, and a number for each `trial`."""
    text = pd.DataFrame(_concatenate(parts))
    numbers = ("rank", "position", "time_ms", "duration", "items")
    rows = text.assign(
        **{name: map_distinct(text[name], to_label) for name in ("task", "survey", "run", "item")},
        **{name: tables.to_numbers(text[name]) for name in numbers},
        code=map_distinct(text["condition"], condition_code),
        written=text["rank"],
    )
    return rows.assign(trial=rows.groupby([*SITTING, "task", "item"], sort=False).ngroup())


def _fields(table: Table, taken: dict[str, pd.Series], ranks: str = "") -> Columns:
    """With empty cells for what is not recorded. `ranks` says where those are, if not `taken`."""
    size = len(table.cells)
    columns: Columns = {field: [""] * size for field in FIELDS}
    columns |= {field: table.texts(*names) for field, names in _OPTIONAL.items()}
    columns |= {role: cells.tolist() for role, cells in taken.items()}
    tasks = set(columns["task"]) - {""}
    if len(tasks) == 1:  # typed once, or absent from a stray row
        columns["task"] = [tasks.pop()] * size
    return columns | {
        "file": [str(table.path)] * size,
        "row": table.cells.index.tolist(),
        "cells": [hash(frozenset(row)) for row in table.cells.to_numpy().tolist()],
        "columns": [described(taken) + (ranks and f", ranks in {ranks}")] * size,
    }


def _long(table: Table, chosen: Chosen) -> Columns:
    taken = take(table, chosen, *_ROLES)
    columns = _fields(table, taken)
    if _is_authors(table.header):
        columns["condition"] = [_AUTHORS_CODES.get(to_label(c), c) for c in columns["condition"]]
    if not _is_survey(table.header):
        return columns
    columns |= {field: table.texts(field) for field in _SURVEY_ONLY}
    # A greeting between pasted answers has no run, item or rank.
    is_answer = list(map(any, zip(columns["run"], columns["item"], columns["rank"], strict=True)))
    if not any(is_answer):
        raise InputError(f"{table.path} has a header but no rows")
    for version in map(to_label, set(compress(table.texts("formatversion"), is_answer))):
        if version.isdecimal() and float(version) > SURVEY_FORMAT_VERSION:
            raise InputError(f"{table.path} has format version {version}: upgrade phrasesim")
    return {field: list(compress(cells, is_answer)) for field, cells in columns.items()}


def _wide(table: Table, chosen: Chosen, places: list[int]) -> Iterator[Columns]:
    names = " ".join(table.header[at] for at in places)
    common = _fields(table, take(table, chosen, "participant", "item"), names)
    for name, ranks in table.cells.iloc[:, places].items():
        yield common | {"condition": [name] * len(ranks), "rank": ranks.tolist()}


def _qualtrics(
    table: Table, chosen: Chosen, stimuli: pd.DataFrame, left_out: Counter[str]
) -> Iterator[Columns]:
    # Each export that was pasted in has its own row of labels, and they may differ.
    is_labels = table.cells.iloc[:, 0] == table.cells.iloc[0, 0]
    for _, cells in table.cells.groupby(is_labels.cumsum()):
        export = replace(table, cells=cells)
        found = list(choices(export, stimuli, left_out))
        if not found:
            raise InputError(
                f"{table.path} has no question whose choices are the stimuli: {GIVE_STIMULI}, "
                f"or use {_LAYOUTS}"
            )
        people = responses(export, left_out)
        taken = take(people, chosen, "participant", participant="ResponseId")
        common = _fields(people, taken, "Qualtrics' rank-order questions")
        for at, item, condition in found:
            ranks = people.cells.iloc[:, at].tolist()
            size = len(ranks)
            yield common | {"item": [item] * size, "condition": [condition] * size, "rank": ranks}
