"""A space and a composition function, as an encoder of phrases."""

import inspect
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from phrasesim.arrays import Matrix, Vector
from phrasesim.errors import InputError
from phrasesim.models.composition import COMPOSITIONS, Composition, Leaves
from phrasesim.spaces.missing import warn_of_missing_words
from phrasesim.spaces.space import Space
from phrasesim.text.phrases import tags_of
from phrasesim.text.tokens import tokenize, words_to_look_up
from phrasesim.text.trees import fold


def _as_composition(function: Callable[..., Vector]) -> Composition:
    """A function of two vectors is applied at each node of the phrase's tree."""
    try:
        inspect.signature(function).bind("the leaves alone")
    except (TypeError, ValueError):
        return lambda leaves: fold(leaves.tree, leaves.vectors.__getitem__, function)
    return function


@dataclass(frozen=True, eq=False)
class Composer:
    """An encoder: call it on a list of phrases to get a row of numbers for each.

    Words without a vector are left out, with a `PhrasesimWarning` that names them. A phrase with
    no word left is the zero vector.

    Args:
        space: The word vectors.
        composition: `sum`, `product`, `syntactic_sum`, `syntactic_product`, a network, or a
            function such as `lambda u, v: u + 2 * v`, which joins two children up the tree.
        stop_words: Further words to leave out.
    """

    space: Space
    composition: str | Callable[..., Vector]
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
        given = self.composition
        compose = COMPOSITIONS[given] if isinstance(given, str) else _as_composition(given)
        vectors = np.zeros((len(phrases), self.space.dim))
        missing = []
        for number, phrase in enumerate(phrases):
            rows = self._rows(phrase)
            if None in rows.values():
                missing += self.missing_words([phrase])
            elif not rows and not tokenize(phrase):  # nothing but signs, such as an emoji
                missing.append(phrase)
            if (leaves := self._leaves(phrase, rows)).words:
                vector = compose(leaves)
                if np.shape(vector) != (self.space.dim,):
                    raise InputError(f"a composition must give {self.space.dim} numbers a phrase")
                vectors[number] = vector
        warn_of_missing_words(missing, self.space.name)
        return vectors

    def _words(self, phrase: str) -> dict[int, str]:
        words = words_to_look_up(phrase, self.space)
        return {at: word for at, word in words.items() if word not in self.stop_words}

    def _rows(self, phrase: str) -> dict[int, int | None]:
        tags = tags_of(phrase)
        return {at: self.space.row(word, tags[at]) for at, word in self._words(phrase).items()}

    def leaves(self, phrase: str) -> Leaves:
        return self._leaves(phrase, self._rows(phrase))

    def _leaves(self, phrase: str, looked_up: dict[int, int | None]) -> Leaves:
        found = {at: row for at, row in looked_up.items() if row is not None}
        rows = list(found.values())
        keys = [self.space.keys[row] for row in rows]
        return Leaves(phrase, list(found), keys, self.space.matrix[rows].astype(np.float64))

    def coverage(self, phrases: Sequence[str]) -> float:
        """The share of the phrases' words, stop words aside, that have a vector."""
        known = [row is not None for phrase in phrases for row in self._rows(phrase).values()]
        return float(np.mean(known)) if known else 0.0

    def missing_words(self, phrases: Sequence[str]) -> list[str]:
        """Each occurrence of a word that has no vector, stop words aside."""
        rows = ((self._words(phrase), self._rows(phrase)) for phrase in phrases)
        return [words[at] for words, found in rows for at, row in found.items() if row is None]
