"""Canvas, Moodle and Blackboard: whose a file is, and where the marks go in an exported roster."""

import csv
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import pandas as pd

from phrasesim.errors import InputError
from phrasesim.files import atomic
from phrasesim.io.tables import has_columns, normal_name, read_table, to_label, to_number

_MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_file")
_BLACKBOARD = re.compile(r"([^_]*_(.+?))_attempt_([\d-]{19})")
_CANVAS = re.compile(r"(?i)(?!hw_|homework_)([^_\d][^_]*)_(late_)?(\d+)_(?!20\d\d_)(\d{4,})_.*\.\w")
_HOMEWORK = r"(?i:\b(?:hw|homework)[\s_#-]*0?{}(?!\d))"
#: Canvas's and Blackboard's titles for what they work out themselves.
_TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)$|Pts: up to")
#: The columns that mark each system's roster. The first holds the ID that its files carry.
_HEADERS = {
    "Moodle": (["identifier"], ["grade"]),
    "Canvas": (["id"], ["student", "lastname"]),
    "Blackboard": (["username"], ["lastname"]),
}

log = logging.getLogger(__name__)


class Sender(NamedTuple):
    """`key` is the same with any roster, since answer sheets depend on it."""

    name: str
    key: str
    number: str = ""
    logins: tuple[str, ...] = ()
    attempt: int = 0
    late: bool | None = None


def senders_of(files: list[str], roster: "Roster | None" = None) -> list[Sender]:
    """Whose each file is. A later hand-in has a higher `attempt`."""
    titles = roster.titles() if roster else []
    found = [_named_by_a_system(file, titles) for file in files]
    # Canvas numbers every upload, so a name that two of them share was made up by students.
    uploads = Counter(sender for sender, _ in set(found) if sender and sender.late is not None)
    return [
        sender
        if sender and (uploads[sender] < 2 or (roster and roster.rows_of(sender)))
        else _named_by_hand(file)
        for file, (sender, _) in zip(files, found, strict=True)
    ]


def _named_by_a_system(file: str, titles: list[str]) -> tuple[Sender | None, tuple[str, ...]]:
    """With the path that says so. It is the outermost, since a student chooses the rest."""
    for depth, part in enumerate(parts := PurePosixPath(file).parts, 1):
        if found := _MOODLE.match(part):
            number = f"participant {found[2]}"
            return Sender(found[1], f"{found[1]} {number}", number), parts[:depth]
        if found := _BLACKBOARD.match(part):
            # Both the assignment's title and the username may hold underscores.
            known = [*map(re.escape, titles), _HOMEWORK.format(r"\d") + "[^_]*", "[^_]*"]
            login = re.sub(f"^(?:{'|'.join(known)})_", "", found[1])
            attempt = int(found[3].replace("-", "") or 0)
            return Sender(login, f"{found[2]} {found[2]}", "", (login,), attempt), parts[:depth]
        if found := _CANVAS.match(part):
            name, late, number, upload = found.groups()
            sender = Sender(name, f"{name} {number}", number, (), int(upload), bool(late))
            return sender, parts[:depth]
    return None, ()


def _named_by_hand(file: str) -> Sender:
    path = PurePosixPath(file)
    name, folders = file.removesuffix(path.suffix), path.parent.parts
    return Sender(
        name, f"{name} {file}", "", (path.stem, *(f.removesuffix(".zip") for f in folders))
    )


def _spellings(name: str) -> set[str]:
    """A name's letters in any order, and also without those that a zip may have garbled."""
    whole = unicodedata.normalize("NFKD", name), unicodedata.normalize("NFC", name)
    forms = whole[0], whole[1].encode("ascii", "ignore").decode()
    return {"".join(sorted(filter(str.isalpha, form.casefold()))) for form in forms} - {""}


class Roster:
    def __init__(self, path: Path, replace: bool = False, rescale: bool = False) -> None:
        self.replace, self.rescale = replace, rescale
        tests = {name: has_columns(*columns) for name, columns in _HEADERS.items()}
        expected = "the header of Canvas's or Blackboard's grades, or Moodle's grading worksheet"
        self.table = read_table(path, lambda row: any(t(row) for t in tests.values()), expected)
        self.system = next(name for name, test in tests.items() if test(self.table.header))
        ids = self._cells(*_HEADERS[self.system][0])
        self.ids = ids = ids[ids != ""].map(lambda cell: to_label(cell, keep_zeros=True))
        self.table.refuse(ids.duplicated(), lambda row: f"the ID {ids[row]} is listed twice")
        names = self._cells("student", "fullname")
        if self.system == "Canvas" and not any(names):
            names = self._cells("lastname") + ", " + self._cells("firstname")
        self.names = names[ids.index].mask(names == "", ids)
        logins = self._cells("sisloginid", "username")[ids.index]
        self.logins = logins[logins != ""].map(lambda cell: to_label(cell, keep_zeros=True))
        #: Canvas states each column's maximum in a row of its own.
        self.is_maximum = self.table.cells.isin(["Points Possible"]).any(axis=1)

    def _cells(self, *names: str) -> pd.Series:
        return pd.Series(self.table.texts(*names), self.table.cells.index, dtype=str)

    def titles(self) -> list[str]:
        """Blackboard's assignments, the longest first."""
        found = [name.partition(" [Total Pts")[0] for name in self.table.header if "Pts:" in name]
        return sorted(found, key=len, reverse=True)

    def rows_of(self, sender: Sender) -> list[int]:
        """One student, the members of a Moodle group, or nobody."""
        if not sender.number:
            for keep_zeros in (True, False):  # a spreadsheet may have taken the roster's zeros
                wanted = [to_label(login, keep_zeros) for login in sender.logins]
                if rows := list(self.logins.index[self.logins.isin(wanted)]):
                    return rows if len(rows) == 1 else []
            return []
        groups = self._cells("group")[self.ids.index]
        for row in self.ids.index[self.ids == sender.number]:
            signed = sender.name.removeprefix(f"{groups[row]}-")
            if _spellings(signed) & _spellings(self.names[row]):
                return [row]
        is_member = (groups != "") & (groups.map(normal_name) == normal_name(sender.name))
        return list(groups.index[is_member])

    def completed(self, sender: Sender) -> Sender:
        """With the roster's name. Moodle says only there whether a hand-in was late."""
        if not (rows := self.rows_of(sender)):
            return sender
        if self.system == "Moodle" and (status := self.table.column("status")) is not None:
            sender = sender._replace(late=bool(re.search(r"\blate\b", status[rows[0]])))
        return sender._replace(name="; ".join(self.names[rows]))

    def column_of(self, homework: str, out_of: float) -> tuple[str, float]:
        """The column for a homework's marks, which may be a new one, and its maximum."""
        title = "(?i)^grade$" if self.system == "Moodle" else _HOMEWORK.format(homework[2])
        found = [
            (name, "".join(cells[self.is_maximum][:1]))
            for name, cells in self.table.cells.items()
            if re.search(title, name) and not _TOTAL.search(name)
        ]
        found = [column for column in found if column[1] != "(read only)"] or [(homework, "")]
        if len(found) > 1:
            both = f"both {found[0][0]!r} and {found[1][0]!r}"
            raise InputError(f"{self.table.path}: {both} fit {homework}: delete one of them")
        [(name, stated)] = found
        maxima = [stated, *self.table.texts("maximumgrade", "scale")]
        maxima += re.findall(r"Pts: ([\d.,]+)", name)
        most = to_number(stated := next(filter(None, maxima), str(out_of)))
        can_scale = 0 < most < float("inf")
        if most != out_of and not (self.rescale and can_scale):
            raise InputError(
                f"{self.table.path}: {name!r} is out of {stated}, but these marks are out of "
                f"{out_of:g}. Written answers count only with --written; else change the "
                f"assignment's maximum{', or pass --rescale' if can_scale else ''}"
            )
        return name, most

    def write_filled(self, marks: pd.DataFrame, path: Path) -> None:
        """`marks` has the latest hand-ins: file, rows, homework, total, out_of and late."""
        marks = marks.explode("rows").set_index("rows")
        _name("files that match nobody on the roster", marks["file"][marks.index.isna()])
        marks = marks[marks.index.notna()]
        known = marks["homework"][marks["out_of"] > 0]
        if known.empty:
            raise InputError(f"no notebook is by anyone in {self.table.path}")
        if self.system == "Moodle":  # a worksheet is for one assignment
            known = known.mode()[:1]
            marks.loc[marks["homework"] != known[0], "homework"] = ""
        cells, unread = self.table.as_typed(), marks.index[marks["homework"] == ""]
        for homework in sorted(set(known)):
            self._fill(cells, homework, marks[marks["homework"] == homework], unread)
        # Canvas cannot read a quotation mark after the byte-order mark.
        quoting = csv.QUOTE_ALL if self.system == "Blackboard" else csv.QUOTE_MINIMAL
        with atomic(path, made_with=Path.read_bytes) as file:
            cells.to_csv(file, index=False, encoding="utf-8-sig", quoting=quoting)

    def _fill(
        self, cells: pd.DataFrame, homework: str, marks: pd.DataFrame, unread: pd.Index
    ) -> None:
        column, most = self.column_of(homework, out_of := marks["out_of"].max())
        if column not in self.table.header:
            log.warning("the roster has no column for %s, so one is added", homework)
            cells[column] = self.is_maximum.map({True: f"{most:g}", False: ""})
        unsure = marks.index.duplicated(keep=False) | marks["total"].isna()
        totals = (marks["total"][~unsure] * most / out_of).round(2)
        before = cells.loc[totals.index, column].str.strip()
        empty = before.isin(["", "-", "Needs Grading", "In Progress"])
        differs = totals.index[~empty & (before.map(to_number) != totals)]
        free = totals.index[empty].union(differs) if self.replace else totals.index[empty]
        cells.loc[free, column] = [f"{total:g}" for total in totals[free]]
        clashes = [f"{self.names[at]} (had {before[at]}, now {totals[at]:g})" for at in differs]
        done = "replaced" if self.replace else "kept, unless you pass --replace"
        _name(f"{homework}: a different mark was {done}", clashes)
        for what, rows in {
            "nothing was handed in by": self.names.index.difference([*marks.index, *unread]),
            "not this homework's notebook, so not filled in": unread.difference(marks.index),
            "not filled in (unreadable, not yet marked, or two files)": marks.index[unsure],
            "late, with nothing taken off": marks.index[marks["late"].eq(True)],
        }.items():
            _name(f"{homework}: {what}", self.names[rows.unique()])


def _name(what: str, names: Iterable[str]) -> None:
    if listed := "; ".join(names):
        log.warning("%s: %s", what, listed)
