"""The inner loop of Collobert & Weston's language model, compiled by numba.

An n-gram's score is `output . hardtanh(concatenated embeddings @ hidden + bias)`, and the loss
is `max(0, 1 - score(true) + score(corrupt))`. Two things make it fast: the context's product is
shared by the true and the corrupt n-gram, and only pairs inside the margin are propagated back.
"""

import numpy as np
import scipy.linalg  # noqa: F401  (numba calls this BLAS, whose threads can be limited only once it is loaded)
from numba import njit

from phrasesim.arrays import Matrix, Vector

PADDING = 0

_ONE = np.float32(1)
_compile = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@_compile
def draw_ngrams(text: Vector, ends: Vector, noise: Vector, window: int) -> Matrix:
    """For each end position, a row of `window` words and then a corrupt last word.

    Words of an earlier sentence become padding. `noise` is uniform over the vocabulary less
    padding and one word, so that skipping the true word leaves it uniform over the others.
    """
    rows = np.empty((len(ends), window + 1), np.int32)
    # Fetching apart from the branches below lets the cache misses overlap.
    for i in range(len(ends)):
        for k in range(window):
            rows[i, k] = text[ends[i] - window + 1 + k]
    kept = 0
    for i in range(len(ends)):
        last = rows[i, window - 1]
        if last != PADDING:
            inside = True
            for k in range(window - 1, -1, -1):
                inside = inside and rows[i, k] != PADDING
                rows[kept, k] = rows[i, k] if inside else PADDING
            rows[kept, window] = noise[i] + (noise[i] >= last)
            kept += 1
    return rows[:kept]


@_compile
def descend(
    ngrams: Matrix,
    embeddings: Matrix,
    hidden: Matrix,
    bias: Vector,
    output: Vector,
    embedding_rate: np.float32,
    network_rate: np.float32,
    batch: int,
) -> float:
    """Gradient descent in place, on each batch's summed loss in turn. Returns the total loss."""
    dim, units, width = embeddings.shape[1], len(bias), ngrams.shape[1] - 2
    split = width * dim
    context_weights, last_weights = hidden[:split], hidden[split:]
    contexts, lasts = np.empty((batch, split), np.float32), np.empty((2 * batch, dim), np.float32)
    shared, own = np.empty((batch, units), np.float32), np.empty((2 * batch, units), np.float32)
    d_contexts, d_lasts = np.empty_like(contexts), np.empty_like(lasts)
    d_shared, d_own = np.empty_like(shared), np.empty_like(own)
    d_hidden, d_output = np.empty_like(hidden), np.empty_like(output)
    violators = np.empty(batch, np.int64)
    total = 0.0

    for start in range(0, len(ngrams), batch):
        rows = ngrams[start : start + batch]
        size = len(rows)
        for i in range(size):
            for k in range(width):
                _copy(contexts[i, k * dim :], embeddings[rows[i, k]])
            _copy(lasts[2 * i], embeddings[rows[i, width]])
            _copy(lasts[2 * i + 1], embeddings[rows[i, width + 1]])
        np.dot(contexts[:size], context_weights, shared[:size])
        np.dot(lasts[: 2 * size], last_weights, own[: 2 * size])

        active = 0
        d_output[:] = 0
        for i in range(size):
            loss = _ONE
            for j in range(units):
                true, corrupt = own[2 * i, j], own[2 * i + 1, j]
                base = shared[i, j] + bias[j]
                loss += output[j] * (_hardtanh(base + corrupt) - _hardtanh(base + true))
            if loss <= 0:
                continue
            total += float(loss)
            for j in range(units):
                base = shared[i, j] + bias[j]
                true, corrupt = base + own[2 * i, j], base + own[2 * i + 1, j]
                d_output[j] += _hardtanh(corrupt) - _hardtanh(true)
                d_true = -output[j] * np.float32(abs(true) < _ONE)
                d_corrupt = output[j] * np.float32(abs(corrupt) < _ONE)
                d_own[2 * active, j], d_own[2 * active + 1, j] = d_true, d_corrupt
                d_shared[active, j] = d_true + d_corrupt
            _copy(contexts[active], contexts[i])
            _copy(lasts[2 * active], lasts[2 * i])
            _copy(lasts[2 * active + 1], lasts[2 * i + 1])
            violators[active] = i
            active += 1
        if not active:
            continue

        np.dot(contexts[:active].T, d_shared[:active], d_hidden[:split])
        np.dot(lasts[: 2 * active].T, d_own[: 2 * active], d_hidden[split:])
        np.dot(d_shared[:active], context_weights.T, d_contexts[:active])
        np.dot(d_own[: 2 * active], last_weights.T, d_lasts[: 2 * active])
        for a in range(active):
            row = rows[violators[a]]
            for k in range(width):
                _subtract(embeddings[row[k]], embedding_rate, d_contexts[a, k * dim :])
            _subtract(embeddings[row[width]], embedding_rate, d_lasts[2 * a])
            _subtract(embeddings[row[width + 1]], embedding_rate, d_lasts[2 * a + 1])
            _subtract(bias, network_rate, d_shared[a])
        _subtract(hidden.reshape(-1), network_rate, d_hidden.reshape(-1))
        _subtract(output, network_rate, d_output)
    return total


@njit(inline="always")
def _hardtanh(x: np.float32) -> np.float32:
    return min(max(x, -_ONE), _ONE)


@njit(inline="always")
def _copy(target: Vector, source: Vector) -> None:
    for j in range(len(source)):
        target[j] = source[j]


@njit(inline="always")
def _subtract(target: Vector, rate: np.float32, gradient: Vector) -> None:
    for j in range(len(target)):
        target[j] -= rate * gradient[j]
