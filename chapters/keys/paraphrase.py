"""The keys to the exercises of chapter 7."""

from collections.abc import Iterator

import numpy as np

from phrasesim.arrays import Vector
from phrasesim.report.exercises.kinds import Answer, Function


def _disagreements(
    truth: Vector, first: Vector, second: Vector
) -> tuple[int, int]:
    gain = (first == truth).astype(int) - (second == truth)
    return int((gain > 0).sum()), int((gain < 0).sum())


def _answers(rng: np.random.Generator) -> Iterator[tuple[Vector, ...]]:
    for size in range(6, 16):
        yield tuple(rng.integers(2, size=(3, size)))


KEYS = {
    "paraphrase-compute": Answer(
        4, "Take the lesser count of each word, and add them up."
    ),
    "paraphrase-half": Answer(
        66.7, "Count TP, FP and FN for 100 pairs.", tolerance=0.4, percent=True
    ),
    "paraphrase-disagree": Function(
        _disagreements,
        _answers,
        "Compare each classifier with the truth, not with the other.",
    ),
    "paraphrase-share": Answer(
        90, "Find the number of errors first, and then TP from the F1."
    ),
    "paraphrase-evidence": Answer(
        "a", "Think of each disagreement as the toss of a coin."
    ),
}
