"""What a homework notebook and its tests need: a checker, and a way to call a student's code."""

import copy
import inspect
import sys
import zlib
from collections.abc import Callable, Mapping
from functools import cache, partial
from types import FrameType, SimpleNamespace
from typing import Any

import numpy as np

import phrasesim
from phrasesim.course import SOURCES
from phrasesim.course.channel import Remote

Function = Callable[..., Any]

#: A file of tests is public down to this line. Only the tests after it carry points.
HIDDEN = "SEED = 0\n"
BORROWED = "Write it yourself"
LIBRARIES = ("scipy", "pandas", "sklearn", "statsmodels")


def question_tests(homework: str) -> dict[str, str]:
    """The source of each question's tests, under its name: "q1" for q1_midranks.py."""
    files = sorted((SOURCES / homework).glob("q*.py"))
    return {file.stem.partition("_")[0]: file.read_text("utf-8") for file in files}


def public_checks(homework: str) -> dict[str, str]:
    return {name: tests.partition(HIDDEN)[0] for name, tests in question_tests(homework).items()}


def edition_of(homework: str) -> str:
    return f"{zlib.crc32(str(public_checks(homework)).encode()):08x}"


def checker(homework: str, checks: Mapping[str, str] | None = None, edition: str = "") -> Any:
    """Its `check` runs the public tests of a question, in otter's format but without otter."""
    sources = checks or public_checks(homework)
    if edition and edition != edition_of(homework):
        print("These checks are of another edition: `%pip uninstall -y phrasesim`, then restart.")

    def check(question: str) -> None:
        cases: list[Function] = []
        variables, hints = sys._getframe(1).f_globals, []
        source = sources[question].replace("from otter.test_files import test_case", "")
        exec(source, {"test_case": lambda *_, **__: cases.append})
        for case in cases:
            try:
                case(*map(variables.get, inspect.signature(case).parameters))
            except Exception as error:
                hint = error if isinstance(error, AssertionError) else repr(error)
                hints.append(f"✗ {case.__name__.replace('_', ' ').capitalize()}: {hint}")
        passed = f"{question}: {len(cases) - len(hints)} of {len(cases)} checks passed."
        print(passed, *hints, sep="\n")

    return SimpleNamespace(check=check)


def call(
    function: Function | None,
    *arguments: Any,
    banned: tuple[str, ...] = (),
    helpers: Mapping[str, Function] | None = None,
) -> Any:
    """Call a student's function, which must leave its arrays as they were and return something.

    It may run no code of phrasesim's, or of the `banned` packages, under whatever name. `helpers`
    stand in for the student's earlier functions, so that one mistake costs marks only once.
    """
    if not callable(function):
        raise AssertionError("The function is not defined. Run its cell, and keep its name.")
    if isinstance(function, Remote):  # this very function, in the student's process
        return Remote(function.channel, 0)(function, *arguments, banned=banned, helpers=helpers)
    borrowed = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        module = frame.f_globals.get("__name__", "")
        is_ours = module in (__name__, Remote.__module__)
        if event == "call" and module.startswith(("phrasesim", *banned)) and not is_ours:
            borrowed.append(f"{module}.{frame.f_code.co_name}")

    inside = [value for given in arguments if isinstance(given, dict) for value in given.values()]
    arrays = [value for value in (*arguments, *inside) if isinstance(value, np.ndarray)]
    before = copy.deepcopy(arrays)
    namespace = getattr(function, "__globals__", {})
    own = {name: namespace[name] for name in helpers or {} if name in namespace}
    namespace.update({name: helper for name, helper in (helpers or {}).items() if name in own})
    profiler = sys.getprofile()
    sys.setprofile(watch)
    try:
        result = function(*arguments)
    finally:
        sys.setprofile(profiler)
        namespace.update(own)
    if borrowed:
        raise AssertionError(f"{BORROWED}: your function calls {borrowed[-1].partition('.')[0]}.")
    if result is None or result is Ellipsis:
        raise AssertionError("Your function returns nothing yet.")
    if not all(map(np.array_equal, arrays, before)):
        raise AssertionError("Your function changed an array that it was given. Work on a copy.")
    return result


#: The one rule of all three homeworks: NumPy and Python's own library, and nothing else.
call_own = partial(call, banned=LIBRARIES)


def expect(got: Any, wanted: Any, hint: str = "") -> None:
    """Fail with `hint` unless the numbers agree, and their shapes too."""
    got, wanted = np.asarray(got, dtype=float), np.asarray(wanted, dtype=float)
    if got.shape != wanted.shape:
        raise AssertionError(f"Expected the shape {wanted.shape}, but got {got.shape}. {hint}")
    if not np.allclose(got, wanted, rtol=1e-5, atol=1e-6):
        shown = [np.array2string(array, precision=3, threshold=20) for array in (wanted, got)]
        raise AssertionError(f"{hint}\nExpected:\n{shown[0]}\nYours:\n{shown[1]}")


@cache
def shipped_space(name: str) -> "phrasesim.Space":
    """Loaded once for a whole class."""
    return phrasesim.load_space(name)


def made_up_words(rng: np.random.Generator, count: int) -> list[str]:
    """Distinct words that no student can have seen, such as "bafo"."""
    syllables = [consonant + vowel for consonant in "bdfgklmpvz" for vowel in "aeiou"]
    words = [first + second for first in syllables for second in syllables]
    return [words[number] for number in rng.choice(len(words), count, replace=False)]
