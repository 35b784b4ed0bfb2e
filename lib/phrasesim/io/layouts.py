"""The layouts in which rankings arrive, each turned into one row of text for each rank."""

import re
from collections import defaultdict
from pathlib import Path

import pandas as pd

from phrasesim.datasets.stimuli import BASE, CONDITIONS
from phrasesim.errors import InputError
from phrasesim.io.stimuli import condition_code
from phrasesim.io.tables import Cells, Table, has_columns, normal_name, read_table

SURVEY_FORMAT_VERSION = 1
FIELDS = ("file", "row", "participant", "task", "item", "condition", "position", "rank")

Columns = dict[str, list]

_PARTICIPANT = (
    "participant",
    "participantid",
    "subject",
    "subjectid",
    "student",
    "studentid",
    "id",
)
_ITEM = ("item", "itemid", "itemnumber", "set")
_CONDITION = ("condition", "type", "variant")
_RANK = ("rank", "ranking")
_AUTHORS_CODES = {"2": "M", "3": "N", "4": "P", "5": "A"}

_is_long = has_columns(_PARTICIPANT, _ITEM, _CONDITION, _RANK)
_is_authors = has_columns(["subject"], ["set"], ["type"], ["ranking"])
_is_qualtrics = has_columns(["responseid"])
_has_trials = has_columns(_PARTICIPANT, _ITEM)


def read_layout(path: Path, stimuli: pd.DataFrame, conditions: list[str]) -> Columns:
    """A list for each of `FIELDS`. Nothing is checked yet but the header."""

    def ranked(header: Cells) -> list[int]:
        return [at for at, name in enumerate(header) if condition_code(name) in conditions]

    table = read_table(
        path,
        lambda row: (
            _is_long(row) or _is_qualtrics(row) or (_has_trials(row) and len(ranked(row)) > 1)
        ),
        "the columns participant, item, condition and rank, or participant, item and one for each "
        "condition, or else a Qualtrics header",
    )
    header = list(table.cells.columns)
    if _is_long(header):
        _check_version(table)
        names = _cells(table, *_CONDITION)
        if _is_authors(header):
            names = [_AUTHORS_CODES.get(re.sub(r"[.,]0+$", "", name), name) for name in names]
        return _columns(
            table, _cells(table, *_PARTICIPANT), _cells(table, *_ITEM), names, _cells(table, *_RANK)
        )
    if _is_qualtrics(header) and not _has_trials(header):
        return _qualtrics(table, stimuli)
    people, items = _cells(table, *_PARTICIPANT), _cells(table, *_ITEM)
    return concatenate(
        [
            _columns(
                table, people, items, [header[at]] * len(people), table.cells.iloc[:, at].tolist()
            )
            for at in ranked(header)
        ]
    )


def concatenate(parts: list[Columns]) -> Columns:
    return {field: [cell for part in parts for cell in part[field]] for field in FIELDS}


def _cells(table: Table, *names: str) -> list[str]:
    column = table.column(*names)
    return [""] * len(table.cells) if column is None else column.tolist()


def _columns(
    table: Table, people: list[str], items: list[str], names: list[str], ranks: list[str]
) -> Columns:
    return {
        "file": [str(table.path)] * len(people),
        "row": table.cells.index.tolist(),
        "participant": people,
        "task": _cells(table, "task"),
        "item": items,
        "condition": names,
        "position": _cells(table, "position", "screenposition"),
        "rank": ranks,
    }


def _check_version(table: Table) -> None:
    for version in set(_cells(table, "formatversion")):
        if version.isdecimal() and int(version) > SURVEY_FORMAT_VERSION:
            raise InputError(f"{table.path} has format version {version}: upgrade phrasesim")


def _qualtrics(table: Table, stimuli: pd.DataFrame) -> Columns:
    """A row a person. Under the header, a row names the choices, and another the import IDs."""
    cells = table.cells
    choices = [text.rpartition(" - ")[2] for text in cells.iloc[0]]
    answers = cells.iloc[1:]
    previews = [
        re.fullmatch(r"(?i)survey (preview|test)|[12]", s) for s in _cells(table, "status")[1:]
    ]
    import_ids = answers.iloc[:, 0].str.contains("ImportId", case=False)
    answers = Table(table.path, answers[~import_ids & ~pd.Series(previews, answers.index).notna()])

    questions: dict[str, list[int]] = defaultdict(list)
    for at, name in enumerate(cells.columns):
        if match := re.fullmatch(r"(.+)_\d+", name):
            questions[match[1]].append(at)
    variants = stimuli[stimuli["condition"] != BASE]
    by_phrases = {
        frozenset(names := [normal_name(p) for p in group["phrase"]]): (
            item,
            dict(zip(names, group["condition"], strict=True)),
        )
        for item, group in variants.groupby("item")
    }
    phrases = frozenset().union(*by_phrases)

    people, parts = _cells(answers, "responseid"), []
    for question, columns in questions.items():
        shown = [normal_name(choices[at]) for at in columns]
        codes = [condition_code(choices[at]) for at in columns]
        if frozenset(shown) in by_phrases:
            item, code_of = by_phrases[frozenset(shown)]
            codes = [code_of[phrase] for phrase in shown]
        elif set(codes) == set(CONDITIONS):
            item = re.sub(r"\D", "", question) or question
        elif phrases.intersection(shown):
            raise InputError(
                f"{table.path}: the choices of {question} are not those of any one item"
            )
        else:
            continue
        for at, code in zip(columns, codes, strict=True):
            ranks = answers.cells.iloc[:, at].tolist()
            parts.append(
                _columns(answers, people, [str(item)] * len(people), [code] * len(people), ranks)
            )
    if not parts or not people:
        raise InputError(
            f"{table.path} looks like a Qualtrics export, but has no responses to a rank-order "
            "question whose choices are the stimuli (name your own with --stimuli)"
        )
    return concatenate(parts)
