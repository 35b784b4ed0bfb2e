"""Checks answers to the chapters' exercises. The key to "spaces-ppmi" is in keys/spaces.py."""

from collections.abc import Callable
from contextlib import suppress
from runpy import run_path
from typing import Any

from phrasesim.errors import InputError
from phrasesim.files import BOOK
from phrasesim.report.exercises.kinds import Answer, Function


def key_of(exercise: str) -> Answer | Function:
    file = BOOK / "chapters" / "keys" / f"{exercise.partition('-')[0]}.py"
    keys = run_path(str(file))["KEYS"] if file.is_file() else {}
    if exercise not in keys:
        raise InputError(f"there is no exercise named {exercise!r}")
    return keys[exercise]


def check(exercise: str, answer: object) -> None:
    """State that an exercise's answer is right, or raise an AssertionError with a hint."""
    key = key_of(exercise)
    print("No answer yet." if answer is None else key.judge(answer))


def yours_or_ours(exercise: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """The student's `function` if it passes the exercise, and otherwise the key's own."""
    key = key_of(exercise)
    if not isinstance(key, Function):
        raise InputError(f"the exercise {exercise!r} does not ask for a function")
    with suppress(Exception):  # an unfinished function may fail in any way; `check` says how
        if key.judge(function).startswith("Right"):
            print("Using your function, which passed the exercise.")
            return function
    print("Using the book's function, until yours passes the exercise.")
    return key.reference
