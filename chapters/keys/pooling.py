"""The keys to the exercises of chapter 8."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from phrasesim.arrays import Matrix
from phrasesim.report.exercises.kinds import Answer, Function


def _mismatch(distances: Matrix) -> float:
    return float(
        max(distances.min(axis=1).mean(), distances.min(axis=0).mean())
    )


def _matrices(rng: np.random.Generator) -> Iterator[tuple[Matrix]]:
    for _ in range(10):
        yield (rng.random(rng.integers(2, 7, 2)),)


def _nodes(rng: np.random.Generator) -> Iterator[tuple[Matrix, Matrix]]:
    for dim in range(2, 10):
        rows, columns = rng.integers(2, 7, 2)
        yield rng.normal(size=(rows, dim)), rng.normal(size=(columns, dim))


KEYS = {
    "pooling-distances": Function(
        cdist,
        _nodes,
        "Give a row for each node of a, and a column for each node of b.",
    ),
    "pooling-predict": Answer(
        [9, 13],
        "A binary tree has one node fewer above its words than it has words.",
    ),
    "pooling-compute": Answer(
        [[1, 3], [2, 0]],
        "Cut the matrix into four blocks of 2 by 2, and take the least of each.",
    ),
    "pooling-mismatch": Function(
        _mismatch,
        _matrices,
        "Take minima along the rows, then along the columns.",
    ),
    "pooling-blind": Answer(
        "b", "Does a word get a new random vector each time that it occurs?"
    ),
    "pooling-twins": Answer(
        "c", "Where could the two copies of one pair end up?"
    ),
}
