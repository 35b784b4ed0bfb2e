"""The layouts in which rankings arrive, each turned into one row for each rank."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from phrasesim.datasets.stimuli import BASE
from phrasesim.errors import InputError
from phrasesim.io import tables
from phrasesim.io.faults import SITTING, participant_labels
from phrasesim.io.roles import Chosen, described, has_roles, take
from phrasesim.io.slots import GIVE_STIMULI, condition_code
from phrasesim.io.tables import Cells, Sheet, Table, map_distinct, normal_name, to_label, to_numbers

SURVEY_FORMAT_VERSION = 2

#: The place of each column of ranks, with the condition and item that it stands for.
Ranked = dict[int, dict[str, str]]

#: Qualtrics gives each choice a column. Those of `Q1_DO` hold the display order, and no ranks.
_CHOICE_COLUMN = re.compile(r"(?i)(.+)(?<!_DO)_\d+")
#: Its numeric status is a sum of flags: 1 preview, 2 test, 8 spam and 256 synthetic among them.
_NOT_A_PERSON = 1 | 2 | 8 | 256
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
_LAYOUTS = (
    "one of these layouts: the columns participant, item, condition and rank; participant, item "
    "and one for each of the stimuli's conditions; or Qualtrics' export of rank-order questions. "
    f"For other stimuli, {GIVE_STIMULI}"
)


def read_layout(
    sheets: list[Sheet], stimuli: pd.DataFrame, chosen: Chosen, left_out: Counter[str]
) -> pd.DataFrame:
    """The ranks on all of a file's sheets, as text. Only the headers are checked."""
    codes = {condition_code(name) for name in stimuli["condition"].unique()} - {BASE}
    is_long, has_trials = has_roles(chosen, *_ROLES), has_roles(chosen, "participant", "item")

    def wide(header: Cells) -> Ranked:
        found = {at: {"condition": c} for at, c in enumerate(header) if condition_code(c) in codes}
        return found if len(found) > 1 and has_trials(header) else {}

    def find(sheet: Sheet) -> list[Table]:
        return sheet.tables(lambda row: is_long(row) or bool(wide(row)) or _is_qualtrics(row))

    wanted = f"the chosen columns {', '.join(chosen.values())}, in " if chosen else ""
    parts = []
    for table in tables.find_tables(sheets, find, wanted + _LAYOUTS, left_out):
        if is_long(table.header):
            parts.append(_long(table, take(table, chosen, *_ROLES)))
        elif ranked := wide(table.header):
            parts += _stacked(table, take(table, chosen, "participant", "item"), ranked)
        else:
            for people, ranked in _exports(table, stimuli, left_out):
                taken = take(people, chosen, "participant", participant="ResponseId")
                parts += _stacked(people, taken, ranked)
    rows = pd.concat(parts, ignore_index=True)
    return rows.assign(participant=participant_labels(list(rows["participant"]), list(rows["run"])))


def as_rows(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """With numbers and labels converted, the rank as `written`, and a number for each `trial`."""
    text = pd.concat(parts, ignore_index=True).infer_objects()
    rows = text.assign(
        **{name: map_distinct(text[name], to_label) for name in ("task", "survey", "run", "item")},
        **{n: to_numbers(text[n]) for n in ("rank", "position", "time_ms", "duration", "items")},
        code=map_distinct(text["condition"], condition_code),
        written=text["rank"],
    )
    return rows.assign(trial=rows.groupby([*SITTING, "task", "item"], sort=False).ngroup())


def _fields(table: Table, taken: dict[str, pd.Series], **recorded: Cells) -> pd.DataFrame:
    """With empty cells for what the table does not record."""
    fields: dict = dict.fromkeys(_SURVEY_ONLY, "") | {r: c.tolist() for r, c in taken.items()}
    fields |= recorded | {field: table.texts(*names) for field, names in _OPTIONAL.items()}
    if len(tasks := set(fields["task"]) - {""}) == 1:  # typed once, or absent from a stray row
        fields["task"] = tasks.pop()
    fields["cells"] = [hash(frozenset(row)) for row in table.cells.to_numpy().tolist()]
    where = {"file": str(table.path), "row": table.cells.index, "columns": described(taken)}
    return pd.DataFrame(fields | where, dtype=object)


def _long(table: Table, taken: dict[str, pd.Series]) -> pd.DataFrame:
    if {"subject", "set", "type", "ranking"} <= set(map(str.lower, table.header)):
        taken["condition"] = taken["condition"].map(lambda c: _AUTHORS_CODES.get(to_label(c), c))
    if (versions := table.column("formatversion")) is None:
        return _fields(table, taken)
    rows = _fields(table, taken, **{field: table.texts(field) for field in _SURVEY_ONLY})
    is_answer = rows["run"] + rows["item"] + rows["rank"] != ""  # and no greeting between pastes
    if not is_answer.any():
        raise InputError(f"{table.path} has a header but no rows")
    if (version := to_numbers(versions[is_answer.to_numpy()]).max()) > SURVEY_FORMAT_VERSION:
        raise InputError(f"{table.path} has format version {version:g}: upgrade phrasesim")
    return rows[is_answer]


def _stacked(table: Table, taken: dict[str, pd.Series], ranked: Ranked) -> Iterator[pd.DataFrame]:
    ranks = f"ranks from {table.header[min(ranked)]} to {table.header[max(ranked)]}"
    common = _fields(table, taken).assign(columns=f"{described(taken)}, {ranks}")
    for at, labels in ranked.items():
        yield common.assign(**labels, rank=table.cells.iloc[:, at].tolist())


def _is_qualtrics(header: Cells) -> bool:
    has_id = bool({"responseid", "v1"} & set(map(normal_name, header)))
    return has_id and any(map(_CHOICE_COLUMN.fullmatch, header))


def _exports(
    table: Table, stimuli: pd.DataFrame, left_out: Counter[str]
) -> Iterator[tuple[Table, Ranked]]:
    """People's rows, for each Qualtrics export in the table. Each has its own row of labels."""
    starts = table.cells.iloc[:, 0] == table.cells.iloc[0, 0]
    for _, cells in table.cells.groupby(starts.cumsum()):
        labels = cells.iloc[0].tolist()
        ranked = _choices(table, labels, stimuli[stimuli["condition"] != BASE], left_out)
        if not ranked:
            raise InputError(f"{table.path} has no question on the stimuli: {GIVE_STIMULI}")
        # The legacy export calls its own columns V1 to V10, and names them in the second row.
        header = [labels[at] if re.fullmatch(r"V\d+", n) else n for at, n in enumerate(cells)]
        rows = cells.iloc[1:].set_axis(header, axis=1)
        rows = rows[~rows.iloc[:, 0].str.contains("ImportId", case=False)]
        is_person = [_is_person(status) for status in replace(table, cells=rows).texts("status")]
        if not any(is_person):
            raise InputError(f"{table.path} is a Qualtrics export with no responses from people")
        left_out["previews, tests or spam"] += is_person.count(False)
        yield replace(table, cells=rows[is_person]), ranked


def _is_person(status: str) -> bool:
    if re.fullmatch(r"\d{1,9}", label := to_label(status)):
        return not int(label) & _NOT_A_PERSON
    return not re.search("preview|test|spam|synthetic", label)


def _choices(table: Table, labels: Cells, variants: pd.DataFrame, left_out: Counter[str]) -> Ranked:
    """A question's choices are the phrases of one item, or else the names of the conditions."""
    items: dict[str, dict[str, str]] = defaultdict(dict)
    for item, condition, phrase in variants[["item", "condition", "phrase"]].to_numpy():
        items[str(item)][normal_name(phrase)] = condition
    phrases = {phrase for item in items.values() for phrase in item}
    codes = {condition_code(name) for name in variants["condition"].unique()}
    questions = defaultdict(list)
    for at, name in enumerate(table.header):
        if match := _CHOICE_COLUMN.fullmatch(name):
            questions[match[1]].append(at)

    ranked, unnamed = Ranked(), {}
    for question, places in questions.items():
        endings = [_endings(labels[at]) for at in places]
        shown = [next((e for e in map(normal_name, ends) if e in phrases), "") for ends in endings]
        named = [next((e for e in ends if condition_code(e) in codes), "") for ends in endings]
        if any(shown):
            fit = [item for item in items if sorted(items[item]) == sorted(shown)]
            if len(fit) != 1:
                raise InputError(f"{table.path}: the choices of {question} fit no single item")
            for at, phrase in zip(places, shown, strict=True):
                ranked[at] = {"item": fit[0], "condition": items[fit[0]][phrase]}
        elif all(named) and len(places) > 1:
            unnamed[question] = zip(places, named, strict=True)
        elif len(places) == len(codes):
            left_out["questions on other phrases"] += 1
    # Qualtrics numbers every question, so Q7 is item 7 only if the rankings are Q1, Q2 and so on.
    is_in_step = set(unnamed) == {f"Q{n + 1}" for n in range(len(unnamed))}
    for question, columns in unnamed.items():
        is_item = is_in_step or not re.match(r"(?i)q(id)?\d", question)
        item = re.sub(r"^\D+(?=\d+$)", "", question) if is_item else question
        ranked |= {at: {"item": item, "condition": name} for at, name in columns}
    return ranked


def _endings(label: str) -> list[str]:
    """A label is the question, a hyphen and the choice; and either may hold hyphens too."""
    pieces = re.split("[-\u2013\u2014]", label)
    return ["-".join(pieces[start:]).strip() for start in range(len(pieces))]
