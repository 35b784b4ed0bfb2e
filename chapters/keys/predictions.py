"""The keys to the exercises of chapter 2."""

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np
from autograd import grad

from phrasesim.arrays import Matrix
from phrasesim.report.exercises.kinds import Answer, Function


def _changed_positions(first: str, second: str) -> int:
    return sum(a != b for a, b in zip_longest(first.split(), second.split()))


def _phrase_pairs(rng: np.random.Generator) -> Iterator[tuple[str, ...]]:
    for lengths in ((3, 3), (5, 5), (4, 6), (7, 3), (1, 2), (6, 6)):
        yield tuple(
            " ".join(rng.choice(["red", "cup", "on"], length))
            for length in lengths
        )


def _rebuilding_error(real: Matrix, rebuilt: Matrix) -> float:
    return ((real - rebuilt) ** 2).sum(axis=-1).mean()


def _rebuilt_words(rng: np.random.Generator) -> Iterator[tuple[Matrix, ...]]:
    for phrases in (1, 2, 3, 7, 10):
        yield tuple(rng.normal(size=(2, 3, phrases, 100)).round(1))


class Loss(Function):
    """The chapter trains with this function, so its slopes must be right too."""

    def judge(self, answer: object) -> str:
        verdict = super().judge(answer)
        if verdict.startswith("Right") and not self._has_slopes(answer):
            raise AssertionError(
                "Not yet. The values are right, but autograd cannot follow "
                "the function. Use np.sum and np.mean on whole arrays, and "
                "neither float() nor assignments such as += to an array."
            )
        return verdict

    def _has_slopes(self, answer: object) -> bool:
        words = next(iter(self.cases(np.random.default_rng(0))))
        expected = grad(self.reference, 1)(*words)
        try:
            return np.allclose(grad(answer, 1)(*words), expected)
        except Exception:  # autograd fails in many ways, and names no cause
            return False


KEYS = {
    "predictions-loss": Loss(
        _rebuilding_error,
        _rebuilt_words,
        "Add the squares over a word's 100 numbers, and then take the mean.",
    ),
    "predictions-last-word": Answer(
        {"M": 3.5, "P": 1.5, "A": 1.5, "N": 3.5},
        "Which variants end in the same word as the base?",
    ),
    "predictions-reversed": Answer(0, "Does a sum depend on word order?"),
    "predictions-identity": Answer(
        "b", "Cross the matrices out of the RAE's equation. What is left?"
    ),
    # No longer in the chapter, but downloaded copies of it ask for this.
    "predictions-positions": Function(
        _changed_positions,
        _phrase_pairs,
        "Compare words, and count the longer phrase's extras.",
    ),
    "predictions-reviewer": Answer(
        "b", "Which control changes only the word vectors of Sum?"
    ),
}
