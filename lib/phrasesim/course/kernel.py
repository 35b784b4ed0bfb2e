"""The process in which a hand-in runs. It holds no test and no mark, so it can forge neither."""

import importlib
import os
import sys

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from phrasesim.course.channel import Channel
from phrasesim.course.checks import call
from phrasesim.course.statements import plan


def main() -> None:
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), call)
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.showtraceback = shell.enable_gui = lambda *_, **__: None  # type: ignore[assignment]
    variables = shell.user_ns
    sys.path.insert(0, "")
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    def run(source: str, answers: set[str]) -> None:
        functions = {name: variables[name] for name in answers if callable(variables.get(name))}
        importlib.invalidate_caches()  # the last statement may have written a module
        result = shell.run_cell(source, silent=True)
        # After `passes = passes(table)`, it is still the function that earns the marks.
        variables.update({n: f for n, f in functions.items() if not callable(variables.get(n))})
        if isinstance(error := result.error_before_exec, SyntaxError):
            raise SyntaxError(error.msg)  # without IPython's name for the cell
        result.raise_error()

    channel.exchange("return", (plan, run, variables.get))
