"""Qualtrics' export of rank-order questions: a row a response, and a column for each choice."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from phrasesim.datasets.stimuli import BASE
from phrasesim.errors import InputError
from phrasesim.io.slots import condition_code
from phrasesim.io.tables import Cells, Table, normal_name, to_label

_CHOICE_COLUMN = re.compile(r"(.+)_\d+")
#: A numeric status is a sum of flags: 1 preview, 2 test, 8 spam and 256 synthetic among them.
_NOT_A_PERSON = 1 | 2 | 8 | 256


def is_qualtrics(header: Cells) -> bool:
    has_id = bool({"responseid", "v1"} & set(map(normal_name, header)))
    return has_id and any(map(_CHOICE_COLUMN.fullmatch, header))


def responses(table: Table, left_out: Counter[str]) -> Table:
    """The rows of people: not the further headers, and no previews, tests or spam."""
    # The legacy export calls its own columns V1 to V10, and names them in the second row.
    labelled = zip(table.header, table.cells.iloc[0], strict=True)
    header = [label if re.fullmatch(r"V\d+", name) else name for name, label in labelled]
    rows = table.cells.iloc[1:].set_axis(header, axis=1)
    rows = rows[~rows.iloc[:, 0].str.contains("ImportId", case=False)]
    is_person = [_is_person(status) for status in replace(table, cells=rows).texts("status")]
    if not any(is_person):
        raise InputError(f"{table.path} is a Qualtrics export with no responses from people")
    left_out["previews, tests or spam"] += is_person.count(False)
    return replace(table, cells=rows[is_person])


def _is_person(status: str) -> bool:
    label = to_label(status)
    if re.fullmatch(r"\d{1,9}", label):
        return not int(label) & _NOT_A_PERSON
    return not re.search("preview|test|spam|synthetic", label)


def choices(
    table: Table, stimuli: pd.DataFrame, left_out: Counter[str]
) -> Iterator[tuple[int, str, str]]:
    """The place of each column that holds ranks, with its item and its condition."""
    variants = stimuli[stimuli["condition"] != BASE]
    items: dict[str, dict[str, str]] = defaultdict(dict)
    for item, condition, phrase in variants[["item", "condition", "phrase"]].to_numpy():
        items[str(item)][normal_name(phrase)] = condition
    phrases = {phrase for item in items.values() for phrase in item}
    codes = {condition_code(name) for name in variants["condition"].unique()}

    labels, unnamed = table.cells.iloc[0].tolist(), {}
    for question, places in _questions(table.header).items():
        endings = [_endings(labels[at]) for at in places]
        shown = [next((e for e in map(normal_name, ends) if e in phrases), "") for ends in endings]
        named = [next((e for e in ends if condition_code(e) in codes), "") for ends in endings]
        if any(shown):
            fitting = [item for item in items if sorted(items[item]) == sorted(shown)]
            if len(fitting) != 1:
                raise InputError(
                    f"{table.path}: the choices of {question} are not those of any one item"
                )
            for at, phrase in zip(places, shown, strict=True):
                yield at, fitting[0], items[fitting[0]][phrase]
        elif all(named) and len(places) > 1:
            unnamed[question] = zip(places, named, strict=True)
        elif len(places) == len(codes):
            left_out["questions on other phrases"] += 1
    # Qualtrics numbers every question, so Q7 is item 7 only if the rankings are Q1, Q2 and so on.
    is_in_step = set(unnamed) == {f"Q{n + 1}" for n in range(len(unnamed))}
    for question, columns in unnamed.items():
        item = re.sub(r"^[^\d]+(?=\d+$)", "", question)
        is_item = is_in_step or not re.match(r"(?i)q(id)?\d", question)
        yield from ((at, item if is_item else question, name) for at, name in columns)


def _questions(header: Cells) -> dict[str, list[int]]:
    """The columns of each question. Those of `Q1_DO` hold the display order, and no ranks."""
    questions = defaultdict(list)
    for at, name in enumerate(header):
        match = _CHOICE_COLUMN.fullmatch(name)
        if match and not match[1].upper().endswith("_DO"):
            questions[match[1]].append(at)
    return questions


def _endings(label: str) -> list[str]:
    """A label is the question, a hyphen and the choice; and either may hold hyphens too."""
    pieces = re.split("[-\u2013\u2014]", label)
    return ["-".join(pieces[start:]).strip() for start in range(len(pieces))]
