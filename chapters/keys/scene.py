"""The keys to the exercises of chapter 11, and to Plate's binding in chapter 12."""

from collections.abc import Iterator

import numpy as np

from phrasesim.arrays import Vector
from phrasesim.report.exercises.kinds import Answer, Function


def _convolve(role: Vector, filler: Vector) -> Vector:
    return np.fft.ifft(np.fft.fft(role) * np.fft.fft(filler)).real


def _vector_pairs(rng: np.random.Generator) -> Iterator[tuple[Vector, Vector]]:
    for size in (3, 1, 4, 7, 50):
        role, filler = rng.integers(-5, 6, (2, size)).astype(float)
        yield role, filler


def _similarity(
    weights: Vector, shares: Vector, cosines: Vector, floor: float
) -> float:
    sizes = floor + (1 - floor) * (1 - cosines) ** 4
    return float(np.prod(np.exp(-weights * shares * sizes)))


def _edits(
    rng: np.random.Generator,
) -> Iterator[tuple[Vector, Vector, Vector, float]]:
    for count in (1, 2, 3, 5, 0):
        weights, shares, cosines = rng.random((3, count)).round(2)
        yield weights, shares, cosines, round(rng.random(), 2)


KEYS = {
    "scene-predict": Answer(
        1.0, "Does “to the right of” undo the swap?", tolerance=1e-06
    ),
    "scene-convolve": Function(
        _convolve,
        _vector_pairs,
        "Component k adds role[j] * filler[(k - j) % n] over every j.",
    ),
    "scene-new-test": Answer(
        "c", "For which variants do the word vectors decide the order?"
    ),
    "scene-overlap": Answer(
        0.0625, "The overlap is the mean of the cosines' fourth powers."
    ),
    "scene-second-look": Answer(
        "c",
        "What happened to the best of the twenty random models in Chapter 9?",
    ),
    "scene-similarity": Function(
        _similarity,
        _edits,
        "Find each size first, and remember the minus sign in the exponential.",
    ),
}
