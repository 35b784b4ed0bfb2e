"""The keys to the exercises of chapter 12."""

from collections.abc import Iterator

import numpy as np

from phrasesim.arrays import Matrix
from phrasesim.report.exercises.kinds import Answer, Function


def _bind(roles: Matrix, fillers: Matrix) -> Matrix:
    return roles.T @ fillers


def _roles_and_fillers(
    rng: np.random.Generator,
) -> Iterator[tuple[Matrix, Matrix]]:
    for places, role, filler in ((2, 2, 3), (1, 3, 2), (3, 3, 3), (6, 4, 50)):
        yield (
            rng.integers(-3, 4, (places, role)).astype(float),
            rng.integers(-3, 4, (places, filler)).astype(float),
        )


KEYS = {
    "learning-weights": Answer(
        210, "Count the entries of two square matrices and of one vector."
    ),
    "learning-bind": Function(
        _bind,
        _roles_and_fillers,
        "Take np.outer of each role with its own filler, role first, and add "
        "up the tables.",
    ),
    "learning-other-people": Answer(
        "b", "Which variant would now have to lie nearest to the base?"
    ),
    "learning-headline": Answer(
        "c", "Which of these did a control or a harder test contradict?"
    ),
}
