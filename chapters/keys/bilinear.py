"""The keys to the exercises of chapter 3."""

from collections.abc import Iterator

import numpy as np

from phrasesim.arrays import Matrix, Vector
from phrasesim.report.exercises.kinds import Answer, Function


def _count_leaks(features: Matrix, fold_of: Vector) -> int:
    twins = (features[:, None] == features).all(axis=2)
    return int((twins & (fold_of[:, None] != fold_of)).any(axis=1).sum())


def _folded_rows(rng: np.random.Generator) -> Iterator[tuple[Matrix, Vector]]:
    for rows, folds in ((4, 2), (6, 3), (6, 1), (8, 4), (10, 2), (12, 12)):
        yield rng.integers(3, size=(rows, 2)), np.arange(rows) * folds // rows


KEYS = {
    "bilinear-predict": Answer(
        {"M": 2.6, "P": 1.2, "A": 3.4, "N": 2.8},
        "Which training pair has the same features as the one left out?",
    ),
    "bilinear-compute": Answer(
        60, "Identical rows add nothing to a matrix's rank."
    ),
    "bilinear-weights": Answer(
        2500, "Each entry of the base meets each entry of the variant."
    ),
    "bilinear-leaks": Function(
        _count_leaks,
        _folded_rows,
        "A twin in the same fold is no leak. Count each row once.",
    ),
    "bilinear-claim": Answer(
        "a", "What is the cheapest way to a high r on these stimuli?"
    ),
}
