"""Marks one notebook. It runs in a process of its own, which otter's tests call from this one.

A statement or a question that runs away is stopped, and the notebook starts again without it.
"""

import inspect
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from subprocess import PIPE
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

import psutil
from otter.test_files import ExceptionTestFile
from otter.test_files.abstract_test import TestCaseResult

from phrasesim.course import SECONDS
from phrasesim.course.channel import Channel, Ended
from phrasesim.course.sandbox import NO_SANDBOX, SCRATCH
from phrasesim.errors import PhrasesimError

MOST_MEMORY = 2_000_000_000
#: A step that gets less than this share of a core is waiting, and not merely on a busy machine.
LEAST_SHARE = 0.02
TICK = 0.2


@dataclass
class Marks:
    tests: list[ExceptionTestFile]
    notes: list[str]
    #: The cell and the first line of each statement that no answer needed.
    skipped: Sequence[tuple[int, str]] = ()
    #: What the instructor said of each question whose mark they set.
    comments: dict[str, str] = field(default_factory=dict)


class Kernel:
    """The process of `kernel.py`, until `stack` closes. It is ended if a `step` takes too much."""

    def __init__(self, sandbox: Sequence[str], seconds: float, stack: ExitStack) -> None:
        self.step, self.why_ended = "", "Python quit"
        folder = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        env = {"PATH": os.defpath} if sandbox else dict(os.environ)
        env |= dict.fromkeys(("HOME", "TMPDIR", "IPYTHONDIR"), SCRATCH if sandbox else folder)
        env |= {"MPLBACKEND": "agg", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        start = "import sys; sys.path = sys.argv[1:]; from phrasesim.course.kernel import main"
        command = [*sandbox, sys.executable, "-Xutf8", "-c", f"{start}; main()"]
        command += map(os.path.abspath, sys.path)
        options = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "start_new_session": True}
        stack.enter_context(suppress(BrokenPipeError))
        self.process = stack.enter_context(psutil.Popen(command, cwd=folder, env=env, **options))
        if os.name == "posix":  # its input closes however we end, even if we are killed
            guard = ["/bin/sh", "-c", f"read line; kill -9 -{self.process.pid}"]
            stack.enter_context(psutil.Popen(guard, **options))
        stack.callback(self.end)
        self.channel = Channel(self.process.stdout, self.process.stdin)
        Thread(target=self._watch, args=[seconds], daemon=True).start()

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [self.process, *self.process.children(recursive=True)]
        return []

    def end(self) -> None:
        for member in self._family():
            with suppress(psutil.Error):
                member.kill()

    def _watch(self, seconds: float) -> None:
        step, before, waited = "", 0.0, 0.0
        while family := self._family():
            spent = memory = 0.0
            for member in family:
                with suppress(psutil.Error):
                    spent += sum(member.cpu_times()[:4])
                    memory += member.memory_info().rss
            if not step or step != self.step:
                step, before, waited = self.step, spent, 0.0
            spent, waited = spent - before, waited + TICK * self.channel.waiting
            if memory > MOST_MEMORY:
                self.why_ended = f"took more than {MOST_MEMORY / 1e9:g} GB of memory"
                self.end()
            elif spent > seconds or waited > seconds + spent / LEAST_SHARE:
                self.why_ended = f"timed out after {seconds:g} s"
                self.end()
            time.sleep(TICK)


def mark(
    cells: dict[int, str], tests: list[str], sandbox: Sequence[str], seconds: float = SECONDS
) -> Marks:
    """With an empty `sandbox`, the notebook has all the rights of this process."""
    stopped: dict[str, str] = {}
    while True:
        with ExitStack() as stack:
            kernel = Kernel(sandbox, seconds, stack)
            with suppress(Ended):
                return _run(kernel, cells, tests, stopped)
            if not kernel.step:
                kernel.end()
                said = kernel.process.stderr.read().decode(errors="replace").strip()
                why = said.rpartition("\n")[2] or kernel.why_ended
                raise PhrasesimError(NO_SANDBOX.format(why) if sandbox else why)
            stopped[kernel.step] = kernel.why_ended


def _run(
    kernel: Kernel, cells: dict[int, str], sources: list[str], stopped: dict[str, str]
) -> Marks:
    tests = [ExceptionTestFile.from_string(source) for source in sources]
    answers = set().union(*map(_names_tested, tests))
    notes: list[str] = []

    def attempt(step: str, place: str, action: Callable[..., Any], *arguments: Any) -> Any:
        if step in stopped:
            return notes.append(f"{stopped[step]} in {place}")
        kernel.step = step
        try:
            return action(*arguments)
        except Exception as error:
            notes.append(f"{type(error).__name__:.50} in {place}: {error!s:.100}".rstrip(": "))

    class Variables(dict[str, Any]):
        def get(self, name: str, _: Any = None) -> Any:
            return look_up(name)

        __getitem__ = get

    plan, run, look_up = kernel.channel.exchange()
    chosen, skipped = attempt("reading", "the notebook", plan, cells, answers) or ([], [])
    for number, (cell, source) in enumerate(chosen):
        attempt(f"running {number}", f"cell {cell}", run, source, answers)
    failed: set[str] = set()
    for test in tests:
        attempt(test.name, f"the tests of {test.name}", test.run, Variables())
        for case in test.test_cases[len(test.test_case_results) :]:
            test.test_case_results.append(TestCaseResult(case, notes[-1], passed=False))
        # A public check runs on the student's earlier functions, where the hidden tests name
        # right ones as `helpers`. A mistake in those has been paid for.
        if not test.passed_all_public and not any(f'"{name}"' in test.source for name in failed):
            test.update_score(max(0, min(test.score, test.possible - 1)))
        if not test.passed_all:
            failed |= _names_tested(test)
        for case in test.test_cases:
            case.name = case.body.test_func.__name__.replace("_", " ").capitalize()
            case.failure_message = case.failure_message or case.body.test_func.__doc__
    return Marks(tests, notes, skipped)


def _names_tested(test: ExceptionTestFile) -> set[str]:
    functions = [case.body.test_func for case in test.test_cases]
    return {name for function in functions for name in inspect.signature(function).parameters}
