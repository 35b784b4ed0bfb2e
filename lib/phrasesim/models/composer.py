"""A space and a composition function, as an encoder of phrases."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from phrasesim.arrays import Matrix
from phrasesim.errors import InputError
from phrasesim.models.composition import COMPOSITIONS, Composition, Leaves
from phrasesim.spaces.space import Space
from phrasesim.text.phrases import tags_of
from phrasesim.text.tokens import tokenize


@dataclass(frozen=True, eq=False)
class Composer:
    """An encoder: call it on a list of phrases to get a row of numbers for each.

    Words without a vector are left out, and a phrase with no word left is the zero vector.

    Args:
        space: The word vectors.
        composition: `sum`, `product`, `syntactic_sum`, `syntactic_product`, or a network.
        stop_words: Further words to leave out.
    """

    space: Space
    composition: str | Composition
    stop_words: Collection[str] = frozenset()

    def __post_init__(self) -> None:
        if isinstance(self.composition, str) and self.composition not in COMPOSITIONS:
            raise InputError(
                f"no composition is named {self.composition!r}: "
                f"choose from {', '.join(COMPOSITIONS)}"
            )

    def __call__(self, phrases: Sequence[str]) -> Matrix:
        if isinstance(phrases, str):
            raise InputError("an encoder takes a list of phrases, not one string")
        compose = self.composition
        if isinstance(compose, str):
            compose = COMPOSITIONS[compose]
        vectors = np.zeros((len(phrases), self.space.dim))
        for number, phrase in enumerate(phrases):
            if (leaves := self.leaves(phrase)).words:
                vectors[number] = compose(leaves)
        return vectors

    def _rows(self, phrase: str) -> dict[int, int | None]:
        tagged = enumerate(zip(tokenize(phrase), tags_of(phrase), strict=True))
        return {at: self.space.row(w, tag) for at, (w, tag) in tagged if w not in self.stop_words}

    def leaves(self, phrase: str) -> Leaves:
        found = {at: row for at, row in self._rows(phrase).items() if row is not None}
        rows = list(found.values())
        keys = [self.space.keys[row] for row in rows]
        return Leaves(phrase, list(found), keys, self.space.matrix[rows].astype(np.float64))

    def coverage(self, phrases: Sequence[str]) -> float:
        """The share of the phrases' words, stop words aside, that have a vector."""
        known = [row is not None for phrase in phrases for row in self._rows(phrase).values()]
        return float(np.mean(known)) if known else 0.0

    def missing_words(self, phrases: Sequence[str]) -> list[str]:
        """Each occurrence of a word that has no vector, stop words aside."""
        rows = ((tokenize(phrase), self._rows(phrase)) for phrase in phrases)
        return [words[at] for words, found in rows for at, row in found.items() if row is None]
