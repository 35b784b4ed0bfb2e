"""Grades hand-ins side by side, each in a process that is stopped if it runs away."""

import json
import multiprocessing
import os
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import psutil
from otter.test_files import ExceptionTestFile
from tqdm import tqdm

from phrasesim.course import HOMEWORK
from phrasesim.course.handins import HandIn, find_hand_ins
from phrasesim.course.marking import REPORT, mark
from phrasesim.errors import InputError

MOST_JOBS = 4
MOST_MEMORY = 2_000_000_000


@dataclass(frozen=True)
class _Autograder:
    """The zip that holds a homework's tests, and the points of each question."""

    archive: Path
    points: dict[str, int]


@dataclass(frozen=True)
class _Run:
    process: BaseProcess
    folder: Path
    deadline: float


def grade(
    homework: Path, submissions: Path, timeout: float = 60, jobs: int | None = None
) -> pd.DataFrame:
    """file, homework, points, possible, note. The written questions are not counted."""
    autograders = _read_autograders(homework / "autograder")
    hand_ins = find_hand_ins(submissions)
    for hand_in in hand_ins:
        if not hand_in.fault and not hand_in.homework:
            hand_in.fault = "none of the homework notebooks"
        elif not hand_in.fault and hand_in.homework not in autograders:
            hand_in.fault = f"there is no autograder/{hand_in.homework}.zip"
    runnable = {row: hand_in for row, hand_in in enumerate(hand_ins) if not hand_in.fault}
    runs = _run_all(runnable, autograders, timeout, jobs or min(os.cpu_count() or 1, MOST_JOBS))
    reports = dict(tqdm(runs, total=len(runnable), unit="notebook", disable=None))
    rows = []
    for row, hand_in in enumerate(hand_ins):
        worth = autograders[hand_in.homework].points if hand_in.homework in autograders else {}
        report = reports.get(row)
        points = sum(report["points"].get(name, 0) for name in worth) if report else 0
        note = _note(report, worth) if report else hand_in.fault
        file = "".join(letter if letter.isprintable() else "?" for letter in hand_in.file)
        rows.append((file, hand_in.homework, points, sum(worth.values()), note))
    return pd.DataFrame(rows, columns=["file", "homework", "points", "possible", "note"])


def _read_autograders(folder: Path) -> dict[str, _Autograder]:
    autograders = {}
    for homework in HOMEWORK:
        archive = folder / f"{homework}.zip"
        if archive.is_file():
            tests = map(ExceptionTestFile.from_string, _tests_in(archive).values())
            autograders[homework] = _Autograder(archive, {t.name: t.possible for t in tests})
    if not autograders:
        raise InputError(f"{folder} holds no autograder: write them with 'phrasesim homework'")
    return autograders


def _tests_in(archive: Path) -> dict[str, str]:
    try:
        tests = sorted(zipfile.Path(archive, "tests/").iterdir(), key=str)
        return {file.name: file.read_text("utf-8") for file in tests}
    except zipfile.BadZipFile as error:
        raise InputError(f"{archive} is damaged or cut off: {error}") from error


def _run_all(
    hand_ins: dict[int, HandIn], autograders: dict[str, _Autograder], timeout: float, jobs: int
) -> Iterator[tuple[int, dict[str, Any]]]:
    """The report of each hand-in, as it ends."""
    waiting = list(hand_ins)
    running: dict[int, _Run] = {}
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            while waiting or running:
                while waiting and len(running) < jobs:
                    row = waiting.pop(0)
                    archive = autograders[hand_ins[row].homework].archive
                    running[row] = _start(hand_ins[row], archive, Path(scratch, str(row)), timeout)
                wait([run.process.sentinel for run in running.values()], timeout=0.2)
                for row, run in list(running.items()):
                    if ending := _ending(run, timeout):
                        _stop(running.pop(row))
                        yield row, _report(run.folder) | {"ending": ending}
        finally:
            for run in running.values():
                _stop(run)


def _start(hand_in: HandIn, archive: Path, folder: Path, timeout: float) -> _Run:
    # Each has its own copy of the tests, and so cannot spoil them for the others.
    tests = folder / "tests"
    tests.mkdir(parents=True)
    for name, source in _tests_in(archive).items():
        (tests / name).write_text(source, "utf-8")
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context: Any = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    if can_fork:
        context.set_forkserver_preload([mark.__module__, "matplotlib.pyplot"])
    process = context.Process(target=mark, args=(hand_in.cells, tests, folder))
    process.start()
    return _Run(process, folder, time.monotonic() + timeout)


def _family(run: _Run) -> list[psutil.Process]:
    if run.process.is_alive():
        with suppress(psutil.Error):
            process = psutil.Process(run.process.pid)
            return [process, *process.children(recursive=True)]
    return []


def _ending(run: _Run, timeout: float) -> str:
    """Why a run is over, or nothing if it may go on."""
    if not run.process.is_alive():
        return "Python quit"
    if time.monotonic() > run.deadline:
        return f"timed out after {timeout:g} s"
    with suppress(psutil.Error):
        if sum(process.memory_info().rss for process in _family(run)) > MOST_MEMORY:
            return f"took more than {MOST_MEMORY / 1e9:g} GB of memory"
    return ""


def _stop(run: _Run) -> None:
    for process in _family(run):
        with suppress(psutil.Error):
            process.kill()
    run.process.join()


def _report(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / REPORT).read_bytes()))
    except (OSError, ValueError):
        return {"stage": "its start", "errors": [], "points": {}, "borrowed": []}


def _note(report: dict[str, Any], worth: dict[str, int]) -> str:
    notes = []
    if report["stage"] != "done":
        notes.append(f"{report['ending']} in {report['stage']}")
    if report["errors"]:
        (cell, error), *others = report["errors"]
        notes.append(f"{error} in cell {cell}" + (f", and {len(others)} more" if others else ""))
    if report["borrowed"]:
        notes.append(f"library code in {' '.join(report['borrowed'])}")
    lost = [name for name, points in worth.items() if report["points"].get(name, 0) < points]
    if lost:
        notes.append(f"lost marks in {' '.join(lost)}")
    return "; ".join(notes)
