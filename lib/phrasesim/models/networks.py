"""The two trained composition functions, in NumPy. Ours take word vectors of unit length."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from operator import add
from pathlib import Path
from typing import Self

import numpy as np

from phrasesim.arrays import Matrix, Vector
from phrasesim.errors import InputError
from phrasesim.models.composition import Leaves
from phrasesim.spaces.modelfile import read_model, read_record, unpack_words
from phrasesim.spaces.space import unit_length
from phrasesim.text.trees import fold

Layer = tuple[Matrix, Vector]
#: Of the part of a word's matrix that lies off the diagonal, in the MV-RNN.
RANK = 3


def random_layers(sizes: list[int], rng: np.random.Generator) -> list[Layer]:
    """Where training starts: weights that keep a vector's length on average, and no bias."""
    shapes = zip(sizes[1:], sizes[:-1], strict=True)
    return [(rng.normal(0, n_in**-0.5, (n_out, n_in)), np.zeros(n_out)) for n_out, n_in in shapes]


def _inputs(vectors: Matrix, dim: int, unit: bool = True) -> Matrix:
    if vectors.shape[1] != dim:
        raise InputError(f"this network takes {dim}-d word vectors, not {vectors.shape[1]}-d")
    return unit_length(vectors) if unit else vectors


@dataclass(frozen=True, eq=False, repr=False)
class RAE:
    """The encoder of a recursive autoencoder: one layer, or two with the extra hidden one."""

    layers: list[Layer]
    unit_inputs: bool = True
    source: str | Path | None = None

    @classmethod
    def untrained(cls, dim: int = 100, seed: int = 0) -> Self:
        return cls(random_layers([2 * dim, dim], np.random.default_rng(seed)))

    def parent(self, x: Vector, y: Vector) -> Vector:
        """p = tanh(W [x; y] + b): Gershman & Tenenbaum, eq. 1; Blacoe & Lapata, eq. 14."""
        p = np.concatenate([x, y], axis=-1)
        for weights, bias in self.layers:
            p = np.tanh(p @ weights.T + bias)
        return p

    def forest(self, phrases: Sequence[Leaves]) -> list[Matrix]:
        """Each phrase's words and then its nodes, bottom up. One height is one matrix product."""
        heights: list[int] = []
        families: dict[int, list[tuple[int, int, int]]] = defaultdict(list)

        def add_parent(left: int, right: int) -> int:
            parent = len(heights)
            heights.append(1 + max(heights[left], heights[right]))
            families[heights[parent]].append((parent, left, right))
            return parent

        starts = [0]
        for leaves in phrases:
            if leaves.words:
                heights += [0] * len(leaves.words)
                fold(leaves.tree, partial(add, starts[-1]), add_parent)
            starts.append(len(heights))

        dim, words = len(self.layers[-1][1]), np.vstack([leaves.vectors for leaves in phrases])
        nodes = np.empty((len(heights), dim))
        nodes[np.equal(heights, 0)] = _inputs(words, dim, self.unit_inputs)
        for height in sorted(families):
            parents, lefts, rights = np.transpose(families[height])
            nodes[parents] = self.parent(nodes[lefts], nodes[rights])
        return [nodes[start:end] for start, end in pairwise(starts)]

    def __call__(self, leaves: Leaves) -> Vector:
        return self.forest([leaves])[0][-1]


@dataclass(frozen=True, eq=False, repr=False)
class MVRNN:
    """Each constituent is a vector and a matrix.

    A listed word's matrix is `left @ right + diag(diagonal)`; any other word's is the identity.
    `vector_weights` is [W1 W2], and `matrix_weights` is [W3 W4].
    """

    vector_weights: Matrix
    matrix_weights: Matrix
    words: list[str]
    left: Matrix
    right: Matrix
    diagonal: Matrix
    source: str | Path | None = None

    @classmethod
    def untrained(cls, words: list[str], dim: int = 100, seed: int = 0) -> Self:
        """Random vector weights, word matrices near the identity, and parents that average them."""
        rng = np.random.default_rng(seed)
        [(weights, _)] = random_layers([2 * dim, dim], rng)
        left, right = (rng.normal(0, 0.03, (len(words), *s)) for s in ((dim, RANK), (RANK, dim)))
        average = np.hstack([np.eye(dim), np.eye(dim)]) / 2
        return cls(weights, average, words, left, right, np.ones((len(words), dim)))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def word_matrix(self, word: str) -> Matrix:
        if (row := self._rows.get(word)) is None:
            return np.eye(len(self.vector_weights))
        return self.left[row] @ self.right[row] + np.diag(self.diagonal[row])

    def parent(
        self, left: tuple[Vector, Matrix], right: tuple[Vector, Matrix]
    ) -> tuple[Vector, Matrix]:
        """p = tanh(W1 Y x + W2 X y) and P = W3 X + W4 Y: Gershman & Tenenbaum, eq. 2 and 3."""
        (x, X), (y, Y) = left, right
        p = np.tanh(self.vector_weights @ np.concatenate([Y @ x, X @ y]))
        return p, self.matrix_weights @ np.vstack([X, Y])

    def __call__(self, leaves: Leaves) -> Vector:
        vectors = _inputs(leaves.vectors, len(self.vector_weights))
        words = list(zip(vectors, map(self.word_matrix, leaves.words), strict=True))
        return fold(leaves.tree, words.__getitem__, self.parent)[0]


MVRNN_ARRAYS = ("vector_weights", "matrix_weights", "left", "right", "diagonal")


def read_network(name: str | Path) -> RAE | MVRNN:
    """A shipped network by its name, or a file from `phrasesim train`."""
    kind = "mvrnn" if read_record(name)["kind"] == "mvrnn" else "rae"
    _, stored = read_model(name, kind)
    arrays = {key: array.astype(np.float64) for key, array in stored.items()}
    if kind == "mvrnn":
        weights = {key: arrays[key] for key in MVRNN_ARRAYS}
        return MVRNN(words=unpack_words(stored["words"]), source=name, **weights)
    depth = sum(key.startswith("encoder_bias") for key in arrays)
    layers = [(arrays[f"encoder_weights_{n}"], arrays[f"encoder_bias_{n}"]) for n in range(depth)]
    return RAE(layers, source=name)
