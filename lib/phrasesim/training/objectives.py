"""What the networks minimise, in JAX, for one constituent. `models.networks` is their NumPy twin.

Each objective gives the reconstruction error, and the error of guessing zeros for comparison.
Targets pass no gradient: otherwise the encoder could lower the error by shrinking every node.
"""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

Parameters = dict[str, Any]
#: One row of a `forest.Batch`: words, children and size.
Constituent = tuple[Array, Array, Array]
Errors = tuple[Array, Array]
Objective = Callable[[Parameters, Array, Constituent], Errors]


def _forward(layers: list[tuple[Array, Array]], x: Array) -> Array:
    for weights, bias in layers:
        x = jnp.tanh(weights @ x + bias)
    return x


def _errors(target: Array, guess: Array) -> Errors:
    """Half the squared distance: Blacoe & Lapata, eq. 16."""
    target = jax.lax.stop_gradient(target)
    return 0.5 * jnp.sum((target - guess) ** 2), 0.5 * jnp.sum(target**2)


def _with_room(words: Array) -> Array:
    return jnp.concatenate([words, jnp.zeros_like(words[1:])])


def rae_slots(parameters: Parameters, vectors: Array, children: Array) -> Array:
    """The words, then each node by Blacoe & Lapata, eq. 14."""

    def encode(node: Array, slots: Array) -> Array:
        parent = _forward(parameters["encoder"], slots[children[node]].ravel())
        return slots.at[len(vectors) + node].set(parent)

    return jax.lax.fori_loop(0, len(children), encode, _with_room(vectors))


def _children_error(parameters: Parameters, slots: Array, tree: Constituent) -> Errors:
    """Decode the root into its two children: Blacoe & Lapata, eq. 15."""
    _, children, size = tree
    root = slots[len(children) + size - 1]
    return _errors(slots[children[size - 2]].ravel(), _forward(parameters["decoder"], root))


def plain(parameters: Parameters, table: Array, tree: Constituent) -> Errors:
    words, children, _ = tree
    return _children_error(parameters, rae_slots(parameters, table[words], children), tree)


def unfolding(parameters: Parameters, table: Array, tree: Constituent) -> Errors:
    """Decode the root all the way down, and compare the words."""
    words, children, size = tree
    vectors, width = table[words], len(words)

    def decode(step: Array, slots: Array) -> Array:
        # Padding repeats the root, so it only decodes the root's children again.
        node = jnp.minimum(width - 2 - step, size - 2)
        pair = _forward(parameters["decoder"], slots[width + node]).reshape(2, -1)
        return slots.at[children[node]].set(pair)

    slots = jax.lax.fori_loop(0, width - 1, decode, rae_slots(parameters, vectors, children))
    real = (jnp.arange(width) < size)[:, None]
    return _errors(vectors * real, slots[:width] * real)


def mvrnn_slots(parameters: Parameters, vectors: Array, words: Array, children: Array) -> Array:
    """The words, then each node's vector by Gershman & Tenenbaum, eq. 2 and 3.

    The first rows of the space are the words that have a matrix of their own.
    """
    listed = len(parameters["diagonal"])
    row, identity = jnp.minimum(words, listed - 1), jnp.eye(vectors.shape[1])
    own = parameters["left"][row] @ parameters["right"][row]
    own += parameters["diagonal"][row][:, None] * identity
    matrices = jnp.where((words < listed)[:, None, None], own, identity)

    def encode(node: Array, state: tuple[Array, Array]) -> tuple[Array, Array]:
        (x, y), (X, Y) = state[0][children[node]], state[1][children[node]]
        p = jnp.tanh(parameters["vector_weights"] @ jnp.concatenate([Y @ x, X @ y]))
        P = parameters["matrix_weights"] @ jnp.vstack([X, Y])
        return state[0].at[len(words) + node].set(p), state[1].at[len(words) + node].set(P)

    start = _with_room(vectors), _with_room(matrices)
    return jax.lax.fori_loop(0, len(children), encode, start)[0]


def matrix_vector(parameters: Parameters, table: Array, tree: Constituent) -> Errors:
    """The plain autoencoder's objective, with the MV-RNN as the encoder."""
    words, children, _ = tree
    return _children_error(parameters, mvrnn_slots(parameters, table[words], words, children), tree)
