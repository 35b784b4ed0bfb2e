"""The keys to the exercises of chapter 1."""

from collections.abc import Iterator

import numpy as np

from phrasesim.arrays import Vector
from phrasesim.report.exercises.kinds import Answer, Function


def _paired_t(first: Vector, second: Vector) -> float:
    gaps = second - first
    return float(gaps.mean() / gaps.std(ddof=1) * np.sqrt(len(gaps)))


def _two_conditions(rng: np.random.Generator) -> Iterator[tuple[Vector, ...]]:
    for people in (3, 4, 6, 10, 25, 50):
        yield tuple(rng.uniform(1, 4, (2, people)).round(1))


KEYS = {
    "ranking-compute": Answer(
        1,
        "Average over participants within each item, then find the largest M.",
    ),
    "ranking-missing-mean": Answer(
        3.6, "What do the four ranks of one item add up to?"
    ),
    "ranking-ceiling": Answer(
        0.866,
        "Step up to two whole classes, and then take the root.",
        tolerance=0.007,
    ),
    "ranking-paired-t": Function(
        _paired_t,
        _two_conditions,
        "Take second minus first, and give std the argument ddof=1.",
    ),
    "ranking-trials": Answer(
        "c", "How many different people are behind those trials?"
    ),
}
