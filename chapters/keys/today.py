"""The keys to the exercises of chapter 10."""

from collections.abc import Iterator

import numpy as np

from phrasesim.arrays import Vector
from phrasesim.report.exercises.kinds import Answer, Function


def _rating(forward: Vector, backward: Vector) -> float:
    scale = np.arange(1, len(forward) + 1)
    return float(
        np.mean([np.average(scale, weights=p) for p in (forward, backward)])
    )


def _probabilities(rng: np.random.Generator) -> Iterator[tuple[Vector, Vector]]:
    for _ in range(6):
        # The eighth share goes to tokens that are no answer.
        forward, backward = rng.dirichlet(np.ones(8), 2)[:, :7]
        yield forward, backward


KEYS = {
    "today-compute": Answer(
        30, "Compare the columns M and N of ranks['minilm']."
    ),
    "today-rating": Function(
        _rating,
        _probabilities,
        "Make each order's probabilities add up to 1, and start at 1.",
    ),
    "today-evidence": Answer(
        "a", "Which of these could the stored scores not tell you?"
    ),
    "today-odds": Answer(
        1.386,
        "Divide the two probabilities, then take the logarithm.",
        tolerance=0.01,
    ),
}
