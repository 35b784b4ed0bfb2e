"""Checks answers to the chapters' exercises. `keys/` has one file for each chapter."""

from importlib import import_module

from phrasesim.errors import InputError
from phrasesim.report.exercises.kinds import Answer, Function

#: An exercise's name begins with its chapter's word, which leads to the file of keys.
CHAPTERS = {
    "ranking": "ranking",
    "predictions": "predictions",
    "bilinear": "bilinear",
    "transformation": "transformation",
    "spaces": "spaces",
    "phrases": "phrases",
    "paraphrase": "paraphrase",
    "pooling": "pooling",
    "own": "your_model",
    "today": "today",
    "scene": "scenes",
    "class": "your_class",
}


def key_of(exercise: str) -> Answer | Function:
    chapter = CHAPTERS.get(exercise.partition("-")[0])
    keys = import_module(f"{__name__}.keys.{chapter}").KEYS if chapter else {}
    if exercise not in keys:
        raise InputError(f"there is no exercise named {exercise!r}")
    return keys[exercise]


def check(exercise: str, answer: object) -> None:
    """State that an exercise's answer is right, or raise an AssertionError with a hint."""
    key = key_of(exercise)
    print("No answer yet." if answer is None else key.judge(answer))
