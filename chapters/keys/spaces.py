"""The keys to the exercises of chapter 5."""

from collections.abc import Iterator

import numpy as np

from phrasesim.report.exercises.kinds import Answer, Function
from phrasesim.spaces.sds import cooccurrence_counts


def _neighbours_counted(
    words: list[str], target: str, context: str, window: int
) -> int:
    return int(cooccurrence_counts([words], [target], [context], window)[0, 0])


def _sentences(
    rng: np.random.Generator,
) -> Iterator[tuple[list[str], str, str, int]]:
    for _ in range(20):
        words = rng.choice(["tea", "hot", "cup"], rng.integers(3, 12)).tolist()
        yield words, words[0], str(rng.choice(words)), int(rng.integers(1, 5))


KEYS = {
    "spaces-predict": Answer(
        1.0, "Which of the four quantities in eq. 3 double?"
    ),
    "spaces-compute": Answer(
        0.693, "Find the expected count first, and use the natural logarithm."
    ),
    "spaces-window": Function(
        _neighbours_counted,
        _sentences,
        "Look both ways, stop at the ends of the sentence, and skip the word's own place.",
    ),
    "spaces-paired": Answer(
        "b", "Some word pairs are hard for both spaces. Which plan uses that?"
    ),
    "spaces-hinge": Answer(
        0.7, "By how much does the real text miss the margin?"
    ),
    "spaces-opposites": Answer(
        "c", "Which words could take the place of “good” in a sentence?"
    ),
}
