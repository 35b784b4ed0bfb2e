"""Marks a class's hand-ins side by side, and passes the marks on to sheets and pages."""

import os
import re
import zipfile
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

import pandas as pd
from otter.test_files import ExceptionTestFile
from tqdm import tqdm

from phrasesim.course import HOMEWORK, SECONDS
from phrasesim.course.checks import BORROWED
from phrasesim.course.feedback import write_pages
from phrasesim.course.handins import HandIn, find_hand_ins
from phrasesim.course.marking import Marks, mark
from phrasesim.course.sandbox import sandbox
from phrasesim.course.systems import Roster, Sender, senders_of
from phrasesim.course.written import MarkSheet, answers_in, cells_of
from phrasesim.errors import InputError

MOST_JOBS = 4
COLUMNS = ["file", "homework", "points", "possible", "note", "student", "late", "latest"]
#: Our own lines, which differ from one edition of a notebook to the next.
_SETS_UP = re.compile(r"if not \(?find_spec\(|grader = checker\(")


def grade(
    homework: Path,
    submissions: Path,
    timeout: float = SECONDS,
    jobs: int | None = None,
    *,
    feedback: Path | None = None,
    written: Path | None = None,
    roster: Path | None = None,
    gradebook: Path | None = None,
    trust: bool = False,
    replace: bool = False,
    rescale: bool = False,
) -> pd.DataFrame:
    """A row for each file: COLUMNS, q1, q2 and so on, and with a sheet `written` and `total`."""
    if gradebook and not roster:
        raise InputError("--gradebook needs --roster, the course system's export to fill in")
    tests, hand_ins = _read_tests(homework / "autograder"), find_hand_ins(submissions)
    private = [homework / "autograder", homework / "solutions", submissions]
    private += filter(None, [feedback, written, roster, gradebook])
    confined = [] if trust else sandbox(private)
    # A mistake in the sheet or the roster should come to light before the long wait.
    sheet = MarkSheet(written) if written else None
    listed = Roster(roster, replace, rescale) if roster else None
    senders = senders_of([_printable(hand_in.file) for hand_in in hand_ins], listed)
    table = pd.DataFrame(_whose(*both, listed) for both in zip(hand_ins, senders, strict=True))
    table["possible"] = table["out_of"] = 0
    handouts = {}
    for name in sorted(tests.keys() & set(table["homework"])):
        solutions = homework / "solutions" / f"{name}.ipynb"
        handouts[name] = cells_of(solutions) if sheet or solutions.exists() else []
        worth = sum(ExceptionTestFile.from_string(test).possible for test in tests[name])
        out_of = worth + sum(a["possible"] for a in answers_in("", handouts[name]) if sheet)
        table["possible"] = table["possible"].mask(table["homework"] == name, worth)
        table["out_of"] = table["out_of"].mask(table["homework"] == name, out_of)
        if listed and gradebook:
            listed.column_of(name, out_of)

    def mark_one(hand_in: HandIn) -> Marks:
        if not hand_in.fault and hand_in.homework not in tests:
            lacking = f"there is no autograder/{hand_in.homework}.zip"
            hand_in.fault = lacking if hand_in.homework else "none of the homework notebooks"
        if hand_in.fault:
            return Marks([], [hand_in.fault])
        marks = mark(hand_in.code, tests[hand_in.homework], confined, timeout)
        ours = "\n".join(cell.source for cell in handouts[hand_in.homework])
        theirs = [(cell, line) for cell, line in marks.skipped if line not in ours]
        marks.skipped = [(cell, line) for cell, line in theirs if not _SETS_UP.match(line)]
        return marks

    with ThreadPool(jobs or min(os.cpu_count() or 1, MOST_JOBS)) as pool:
        running = pool.imap(mark_one, hand_ins)
        marks = list(tqdm(running, total=len(hand_ins), unit="file", disable=None))
    table["ran"] = [not hand_in.fault for hand_in in hand_ins]
    # Of two notebooks that were handed in together, the better one counts, and no other file.
    points = [sum(test.score for test in theirs.tests) for theirs in marks]
    in_order = table.assign(points=points).sort_values(["attempt", "points", "ran"])
    owner = table["rows"].map(str).where(table["rows"].map(bool), table["sender"])
    is_extra = (table["homework"] == "") & owner.isin(owner[table["ran"]])
    table["latest"] = ~in_order.duplicated(["sender", "homework"], keep="last") & ~is_extra
    answers = pd.DataFrame({"row": [], "marks": []})
    if sheet and (found := _answers(table, hand_ins, handouts)):
        answers = sheet.marked(pd.DataFrame(found))
        sheet.override(answers, marks)
    table = table.join(pd.DataFrame(map(_result, marks)))
    table["written"] = answers.groupby("row")["marks"].agg(lambda marks: marks.sum(skipna=False))
    has_answers = table["out_of"] > table["possible"]
    table["total"] = table["points"].where(table["ran"]) + table["written"].where(has_answers, 0)
    if listed and gradebook:
        listed.write_filled(table[table["latest"]], gradebook)
    if feedback:
        write_pages(table, marks, answers, feedback)
    questions = sorted(table.filter(regex=r"^q\d+$"), key=lambda name: int(name[1:]))
    totals = ["written", "total"] if sheet else []
    return table.reindex(columns=[*COLUMNS, *questions, *totals]).convert_dtypes()


def _read_tests(folder: Path) -> dict[str, list[str]]:
    tests = {}
    for homework in HOMEWORK:
        if (archive := folder / f"{homework}.zip").is_file():
            try:
                files = sorted(zipfile.Path(archive, "tests/").iterdir(), key=str)
                tests[homework] = [file.read_text("utf-8") for file in files]
            except zipfile.BadZipFile as error:
                raise InputError(f"{archive} is damaged or cut off: {error}") from error
    if not tests:
        raise InputError(f"{folder} holds no autograder: write them with 'phrasesim homework'")
    return tests


def _whose(hand_in: HandIn, sender: Sender, roster: Roster | None) -> dict[str, Any]:
    known = roster.completed(sender) if roster else sender
    return {
        "file": _printable(hand_in.file),
        "homework": hand_in.homework,
        "student": known.name,
        "late": known.late,
        "rows": roster.rows_of(sender) if roster else [],
        "signed": sender.name,
        "sender": sender.key,
        "attempt": sender.attempt,
    }


def _result(marks: Marks) -> dict[str, Any]:
    remarks = [*marks.notes, *(f"not run in cell {at}: {line:.60}" for at, line in marks.skipped)]
    notes = remarks[:2] + [f"{len(remarks) - 2} more"] * (len(remarks) > 2)
    for what, names in {
        "library code in": [test.name for test in marks.tests if BORROWED in test.summary()],
        "lost marks in": [test.name for test in marks.tests if test.score < test.possible],
        "the sheet sets": sorted(marks.comments),
    }.items():
        notes += [f"{what} {' '.join(names)}"] * bool(names)
    points = {test.name: test.score for test in marks.tests}
    note = _printable("; ".join(notes))
    return points | {"points": sum(points.values()), "note": note, "remarks": remarks}


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _answers(table: pd.DataFrame, hand_ins: list[HandIn], handouts: dict) -> list[dict[str, Any]]:
    whose = table.loc[table["latest"] & table["ran"], ["sender", "student", "homework"]]
    return [
        {"row": number, **row, **answer}
        for number, row in whose.to_dict("index").items()
        for answer in answers_in(hand_ins[number].text, handouts[row["homework"]])
    ]
