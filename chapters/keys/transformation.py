"""The keys to the exercises of chapter 4."""

from collections.abc import Iterator

import numpy as np

from phrasesim.arrays import Matrix
from phrasesim.datasets.relations import CONVERSES
from phrasesim.report.exercises.kinds import Answer, Function

Scene = tuple[str, ...]


def _between_share(table: Matrix) -> float:
    return float(table.mean(axis=0).var() / table.var())


def _tables(rng: np.random.Generator) -> Iterator[tuple[Matrix]]:
    for shape in ((2, 3), (3, 2), (5, 4), (4, 4), (30, 4)):
        yield (
            (rng.uniform(1, 3, shape) + rng.uniform(0, 1, shape[1])).round(1),
        )


def _aligned(base: Scene, variant: Scene) -> int:
    turned = (*variant[3:], CONVERSES[variant[2]], *variant[:2])
    return min(
        sum(a != b for a, b in zip(base, told, strict=True))
        for told in (variant, turned)
    )


def _scene_pairs(rng: np.random.Generator) -> Iterator[tuple[Scene, Scene]]:
    adjectives, nouns = ["red", "old"], ["cup", "book", "hat"]
    relations = ["on", "under", "in front of", "behind"]
    slots = adjectives, nouns, relations, adjectives, nouns
    for _ in range(20):
        base = tuple(str(rng.choice(words)) for words in slots)
        yield base, tuple(str(rng.choice(words)) for words in slots)


KEYS = {
    "transformation-aligned": Function(
        _aligned,
        _scene_pairs,
        "Count for the variant and for turned(variant), and take the smaller.",
    ),
    "transformation-predict": Answer(
        2, "Who is in front of whom in the second scene?"
    ),
    "transformation-between": Function(
        _between_share,
        _tables,
        "A condition is a column. Divide by n, not by n - 1.",
    ),
    "transformation-design": Answer(
        "d",
        "Where does the theory predict something that the four condition means do not?",
    ),
}
