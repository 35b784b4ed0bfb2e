"""Runs one hand-in against otter's tests. It needs a process of its own.

`otter run` starts a kernel for this, and spends most of its time importing otter there. Here the
cells run in an IPython shell, in a process that was forked with those imports done.
"""

import json
import os
import tempfile
from pathlib import Path

import matplotlib.figure
import otter
import threadpoolctl
from IPython.core.interactiveshell import InteractiveShell
from otter.execute import Checker
from traitlets.config import Config

from phrasesim.course.checks import BORROWED
from phrasesim.files import atomic

REPORT = "report.json"


class _Shell(InteractiveShell):
    def enable_gui(self, gui: str | None = None) -> None:
        """There is no screen, but `%matplotlib inline` must not fail for that."""


def mark(cells: dict[int, str], tests: Path, folder: Path) -> None:
    """Run the code cells, and keep a report in `folder` that is true at whatever point it stops."""
    _settle_in(folder)
    shell = _Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    otter.Notebook.init_grading_mode(str(tests))
    errors: list[tuple[int, str]] = []

    def report(stage: str) -> None:
        checked = {test.name: test for test in Checker.get_results()}
        content = {
            "stage": stage,
            "errors": errors,
            "points": {name: test.score for name, test in checked.items()},
            "borrowed": [name for name, test in checked.items() if BORROWED in test.summary()],
        }
        with atomic(folder / REPORT) as file:
            file.write_text(json.dumps(content))

    for number, source in cells.items():
        report(f"cell {number}")
        outcome = shell.run_cell(source)
        if not outcome.success:
            error = outcome.error_before_exec or outcome.error_in_exec
            errors.append((number, type(error).__name__))
    for file in sorted(tests.glob("*.py")):
        report(f"the tests of {file.stem}")
        Checker.check_if_not_already_checked(str(file), shell.user_ns)
    report("done")
    os._exit(0)  # without waiting for any thread that the notebook left running


def _settle_in(folder: Path) -> None:
    """Keep the notebook's files in `folder`, its output off the table of marks, and to one core."""
    for name in ("work", "temporary"):
        (folder / name).mkdir()
    os.chdir(folder / "work")
    tempfile.tempdir = str(folder / "temporary")
    os.environ["IPYTHONDIR"] = tempfile.tempdir
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    matplotlib.use("agg")
    threadpoolctl.threadpool_limits(1)
