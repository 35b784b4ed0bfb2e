"""The keys to the exercises of chapter 6."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import spearmanr

from phrasesim.arrays import Vector
from phrasesim.report.exercises.kinds import Answer, Function


def _rho(similarities: Vector, ratings: Vector) -> float:
    return float(spearmanr(similarities, ratings).statistic)


def _rated(rng: np.random.Generator) -> Iterator[tuple[Vector, Vector]]:
    for size in range(8, 16):
        yield (
            rng.random(size) ** 3,
            rng.permutation(np.resize(np.arange(1, 8), size)),
        )


KEYS = {
    "phrases-compute": Answer(
        0.0, "Does multiplication care which word comes first?", tolerance=1e-06
    ),
    "phrases-loud": Answer(
        1.0, "Which of the three dimensions sets each phrase's direction?"
    ),
    "phrases-rho": Function(
        _rho, _rated, "Rank both lists. Tied ratings share their mean rank."
    ),
    "phrases-forking": Answer(
        "c", "What could the comparison with Table 3 still have shown?"
    ),
    "phrases-reconstruct": Answer(
        0.1, "Square each of the four misses, add them up, and halve the total."
    ),
}
