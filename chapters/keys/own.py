"""The keys to the exercises of chapter 9."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from phrasesim.report.exercises.kinds import Answer, Function


def _shared_bigrams(first: list[str], second: list[str]) -> list[int]:
    return [
        len(set(pairwise(one.split())) & set(pairwise(other.split())))
        for one, other in zip(first, second, strict=True)
    ]


def _phrase_lists(
    rng: np.random.Generator,
) -> Iterator[tuple[list[str], list[str]]]:
    def phrases(count: int) -> list[str]:
        lengths = rng.integers(1, 9, count)
        return [
            " ".join(rng.choice(["a", "red", "cup", "on"], length))
            for length in lengths
        ]

    for count in (1, 2, 3, 5, 8, 8):
        yield phrases(count), phrases(count)


KEYS = {
    "own-predict": Answer(
        2, "Which variants have exactly the words of the base?"
    ),
    "own-scorer": Function(
        _shared_bigrams,
        _phrase_lists,
        "A bigram counts once, and its words' order matters.",
    ),
    "own-rerun": Answer(
        "c", "How much of the winner's lead would come back on other pairs?"
    ),
    "own-headroom": Answer(
        0.25,
        "Divide what it gains over the baseline by what there was to gain.",
    ),
    "own-paired": Answer(4, "Compare the two scores within each resample."),
}
