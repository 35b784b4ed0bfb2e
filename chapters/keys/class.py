"""The keys to the exercises of the class chapter."""

from collections.abc import Iterator

import numpy as np

from phrasesim.report.exercises.kinds import Answer, Function


def _straight(trials: list[list[int]]) -> int:
    return sum(
        ranks in (sorted(ranks), sorted(ranks, reverse=True))
        for ranks in trials
    )


def _trials(rng: np.random.Generator) -> Iterator[tuple[list[list[int]]]]:
    for phrases in (4, 4, 4, 3, 3, 5):
        down = list(range(1, phrases + 1))
        shuffled = [rng.permutation(down).tolist() for _ in range(20)]
        yield (
            [down] * rng.integers(1, 5)
            + shuffled
            + [down[::-1]] * rng.integers(1, 5),
        )


KEYS = {
    "class-predict": Answer(
        80, "Power grows with the root of the number of students."
    ),
    "class-compute": Answer(
        0.35,
        "Give power_curve the 2015 cohort and the one size 25.",
        tolerance=0.06,
    ),
    "class-straight": Function(
        _straight,
        _trials,
        "Count both directions, and allow for any number of phrases.",
    ),
    "class-exclude": Answer(
        "c", "Which rule could you apply without knowing the conditions?"
    ),
}
