"""Composition functions: the words of a phrase in, one vector out."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phrasesim.arrays import Matrix, Vector
from phrasesim.errors import InputError
from phrasesim.text.phrases import tags_of, tree_of
from phrasesim.text.trees import Tree, fold, prune

# Beyond this power of two, the squares in a vector's length would overflow or underflow.
_EXPONENT_LIMIT = 400


@dataclass(frozen=True)
class Leaves:
    """Those words of a phrase that have vectors, with their positions in it."""

    phrase: str
    positions: list[int]
    words: list[str]
    vectors: Matrix

    @property
    def bag(self) -> Matrix:
        """The vectors in one order for every arrangement of the words.

        Floating-point sums depend on their order, and would tell equal bags apart.
        """
        return self.vectors.take(sorted(range(len(self.words)), key=self.words.__getitem__), axis=0)

    @cached_property
    def tree(self) -> Tree:
        whole = tree_of(self.phrase)
        if whole is not None and len(self.positions) == len(tags_of(self.phrase)):
            return whole
        kept = {position: leaf for leaf, position in enumerate(self.positions)}
        if whole is None or (tree := prune(whole, kept)) is None:
            raise InputError(f"the tree of {self.phrase!r} does not cover its words")
        return tree


Composition = Callable[[Leaves], Vector]


def stable_product(vectors: Matrix) -> Vector:
    """The elementwise product of the rows, rescaled only if float64 could not hold it.

    In that case mantissas and exponents are multiplied apart, so no step on the way underflows.
    """
    with suppress(FloatingPointError), np.errstate(over="raise", under="raise"):
        product = vectors.prod(axis=0, dtype=np.float64)
        if abs(np.frexp(np.abs(product).max(initial=0))[1]) < _EXPONENT_LIMIT:
            return product
    mantissa, exponent = np.ones(vectors.shape[1]), np.zeros(vectors.shape[1], np.int64)
    for start in range(0, len(vectors), 512):
        mantissas, exponents = np.frexp(vectors[start : start + 512])
        mantissa, carry = np.frexp(mantissa * mantissas.prod(axis=0))
        exponent += exponents.sum(axis=0) + carry
    if mantissa.any():
        peak = exponent[mantissa != 0].max()
        exponent -= peak - np.clip(peak, -_EXPONENT_LIMIT, _EXPONENT_LIMIT)
    return np.ldexp(mantissa, exponent)


def add(leaves: Leaves) -> Vector:
    """Gershman & Tenenbaum's Sum; Blacoe & Lapata, eq. 10 and 12."""
    return leaves.bag.sum(axis=0)


def multiply(leaves: Leaves) -> Vector:
    """Gershman & Tenenbaum's Product; Blacoe & Lapata, eq. 11 and 13."""
    return stable_product(leaves.bag)


def syntactic_sum(leaves: Leaves) -> Vector:
    """p = tanh(x + y) at each node of the tree."""
    return fold(leaves.tree, leaves.vectors.__getitem__, lambda x, y: np.tanh(x + y))


def syntactic_product(leaves: Leaves) -> Vector:
    """p = tanh(x * y) at each node of the tree."""
    return fold(leaves.tree, leaves.vectors.__getitem__, lambda x, y: np.tanh(x * y))


COMPOSITIONS: dict[str, Composition] = {
    "sum": add,
    "syntactic_sum": syntactic_sum,
    "product": multiply,
    "syntactic_product": syntactic_product,
}
