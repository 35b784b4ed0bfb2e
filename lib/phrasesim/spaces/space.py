"""A vocabulary and a vector for each of its words."""

from collections.abc import Callable, Iterable, KeysView, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from phrasesim.arrays import Matrix, Vector, as_floats
from phrasesim.errors import InputError
from phrasesim.spaces.missing import warn_of_missing_words


def unit_length(vectors: Matrix) -> Matrix:
    """Each row divided by its length. A zero row stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def cosine(x: Matrix, y: Matrix) -> Vector:
    """Row by row: Blacoe & Lapata, eq. 17 and 20. The cosine with a zero vector is 0."""
    return (unit_length(x) * unit_length(y)).sum(axis=-1)


@dataclass(frozen=True, eq=False, repr=False)
class Space:
    """Word vectors, commonest word first.

    `candidates` turns a word and its part-of-speech tag into the keys to try, for spaces whose
    rows are lemmas. `source` is what `load_space` was given.
    """

    keys: Sequence[str]
    matrix: Matrix
    name: str = "space"
    candidates: Callable[[str, str], Iterable[str]] = field(default=lambda word, tag: (word,))
    source: object = None

    def __post_init__(self) -> None:
        if isinstance(self.keys, str | Set) and not isinstance(self.keys, KeysView):
            raise InputError("a space takes a list of words, in the order of the matrix's rows")
        try:
            object.__setattr__(self, "keys", list(self.keys))
            if not (isinstance(self.matrix, np.ndarray) and self.matrix.dtype.kind in "fiu"):
                object.__setattr__(self, "matrix", as_floats(self.matrix))
        except (TypeError, ValueError) as error:
            message = f"a space takes a list of words, and a row of numbers for each: {error}"
            raise InputError(message) from error
        object.__setattr__(self, "matrix", np.asarray(self.matrix))  # not an np.matrix
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.keys):
            raise InputError(f"{len(self.keys)} words, but a matrix of shape {self.matrix.shape}")

    def __repr__(self) -> str:
        return f"Space({self.name}: {len(self.keys):,} words, {self.dim:,} dimensions)"

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.row(word) is not None

    def __getitem__(self, word: str) -> Vector:
        if (row := self.row(word)) is None:
            raise KeyError(f"{word!r} has no vector in {self.name}")
        return self.matrix[row].astype(np.float64)

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1])

    @cached_property
    def index(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    def row(self, word: str, tag: str = "") -> int | None:
        for key in self.candidates(word, tag):
            if key in self.index:
                return self.index[key]
        return None if word == word.lower() else self.row(word.lower(), tag)

    def neighbors(self, word: str | Vector, count: int = 5, among: int = 10_000) -> pd.Series:
        """The nearest of the `among` commonest words to a word or a vector, with their cosines.

        A word that has no vector has no neighbours, and gives a warning.
        """
        name = word if isinstance(word, str) else None
        if name is not None and name not in self:
            warn_of_missing_words([name], self.name)
            return pd.Series(name=name, dtype=float)
        vector, own = (np.asarray(word), None) if name is None else (self[name], self.row(name))
        if vector.shape != (self.dim,):
            raise InputError(f"neighbors takes one word, or one vector of {self.dim} numbers")
        common = self.matrix[:among]
        cosines = unit_length(common) @ unit_length(vector).astype(np.result_type(common, "f4"))
        order = [row for row in np.argsort(-cosines, kind="stable") if row != own]
        return pd.Series({self.keys[row]: float(cosines[row]) for row in order[:count]}, name=name)

    def subset(self, words: Iterable[str]) -> "Space":
        """The rows that `words` use, and no others."""
        words = words.split() if isinstance(words, str) else words
        rows = sorted({row for word in words if (row := self.row(word)) is not None})
        return replace(self, keys=[self.keys[row] for row in rows], matrix=self.matrix[rows])

    def scaled(self, rms: float = 1.0, on: Iterable[str] | None = None) -> "Space":
        """Every vector times one factor, which makes the root mean square component `rms`.

        The mean is over the words `on`, or else over all.
        """
        sample = (self if on is None else self.subset(on)).matrix.astype(np.float64)
        factor = rms / np.sqrt(np.mean(sample**2))
        return replace(self, matrix=self.matrix.astype(np.float64) * factor)

    def randomized(self, seed: int = 0) -> "Space":
        """The same words with standard normal vectors: a control that knows no meanings."""
        noise = np.random.default_rng(seed).standard_normal(self.matrix.shape)
        return replace(self, matrix=noise, name="random")
