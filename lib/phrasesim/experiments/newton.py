"""Newton's method on liblinear's objective, for searches that fit many classifiers at once.

The objective is |w|²/2 + C Σ max(0, 1 − y w·x)². Were the rows inside the margin known, it would
be ridge regression on them. So each step solves that regression, and finds the rows anew.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from phrasesim.arrays import Matrix, Vector
from phrasesim.experiments.classifier import Block, fit_predict

Blocks = Mapping[str, Block]

MOST_STEPS = 20
#: Steps shrink about tenfold, so what is left after one this small is far smaller still.
LAST_STEP = 0.01
#: How far a step shrinks the residual. With rougher steps, raw word counts never settle.
ROUGHLY = 0.1
DIRECTIONS = 56


def predict_penalties(
    features: Matrix, labels: Vector, train: Vector, test: Vector, penalties: Sequence[float]
) -> Matrix:
    """`fit_predict` with a row for each C, where the columns are few enough to solve exactly."""
    design = np.column_stack([features, np.ones(len(features))])
    x, signs = design[train], 2.0 * labels[train] - 1
    squares, products = x.T @ x, x.T @ signs
    outside, predictions = np.zeros(len(x), bool), []
    for c in penalties:
        for _ in range(MOST_STEPS):
            left_out = x[outside]
            curvature = squares - left_out.T @ left_out + np.eye(len(squares)) / (2 * c)
            w = np.linalg.solve(curvature, products - left_out.T @ signs[outside])
            before, outside = outside, signs * (x @ w) > 1
            if np.array_equal(before, outside):
                predictions.append(design[test] @ w > 0)
                break
        else:  # full steps can cycle where the classes barely overlap
            predictions.append(fit_predict([features], labels, train, test, c))
    return np.array(predictions, int)


def _kernel(block: Block) -> Callable[[Matrix], Matrix]:
    """a ↦ a X Xᵀ. For a wide block it is quicker to multiply X Xᵀ out, once."""
    if block.size > block.shape[0] ** 2 / 4:
        dense = block if isinstance(block, np.ndarray) else block.toarray()
        products = dense @ dense.T
        return lambda a: a @ products
    if not isinstance(block, np.ndarray):
        block = block[:, np.unique(block.indices)].tocsc()
    return lambda a: (block @ (a @ block).T).T


def _strongest(block: Block) -> Matrix:
    """The block along its few strongest directions, found roughly by power iteration."""
    if block.shape[1] <= DIRECTIONS and not sparse.issparse(block):
        return block
    mixtures = np.random.default_rng(0).standard_normal((DIRECTIONS, block.shape[0]), np.float32)
    directions = np.linalg.qr(block @ (mixtures @ block).T)[0].T @ block
    squares, axes = np.linalg.eigh((directions @ directions.T).astype(float))
    real = squares > 1e-6 * squares.max()
    return (block @ directions.T) @ (axes[:, real] / np.sqrt(squares[real])).astype(np.float32)


def _conjugate_gradients(
    times: Callable[[Matrix], Matrix], guide: Callable[[Matrix], Matrix], residual: Matrix
) -> Matrix:
    """Solves `times(x) = residual` roughly. Unlike in SciPy, each row is a system of its own."""
    x, direction = np.zeros_like(residual), guide(residual)
    size = first_size = np.vecdot(residual, direction)[:, None] + 1e-30
    for _ in range(100):
        image = times(direction)
        length = size / (np.vecdot(direction, image)[:, None] + 1e-30)
        x, residual = x + length * direction, residual - length * image
        guided = guide(residual)
        before, size = size, np.vecdot(residual, guided)[:, None] + 1e-30
        if np.mean(size / first_size) < ROUGHLY**2:
            break
        direction = guided + size / before * direction
    return x


class _Designs(NamedTuple):
    """The training matrix X of every subset. `uses[s, b]` says whether subset s has block b."""

    kernels: list[Callable[[Matrix], Matrix]]
    strongest: list[Matrix]
    uses: Matrix

    def outputs(self, a: Matrix) -> Matrix:
        """a X Xᵀ, a row a subset. One pass over a block serves all the subsets that have it."""
        total = np.zeros_like(a)
        for kernel, users in zip(self.kernels, self.uses.T, strict=True):
            if users.any():
                total[users] += kernel(a[users])
        return total

    def preconditioner(self, inside: Matrix) -> Callable[[Matrix], Matrix]:
        """Inverts X Xᵀ + I/2 along X's strongest directions, by Woodbury's identity."""
        strong = np.hstack(self.strongest)
        used = self.uses.repeat([part.shape[1] for part in self.strongest], axis=1)
        inverses = np.zeros((len(used), strong.shape[1], strong.shape[1]))
        for inverse, rows, columns in zip(inverses, inside, used, strict=True):
            x = strong[rows][:, columns]
            inverse[np.ix_(columns, columns)] = np.linalg.inv(x.T @ x + np.eye(x.shape[1]) / 2)

        def guide(v: Matrix) -> Matrix:
            weights = (inverses @ (v @ strong)[:, :, None])[:, :, 0].astype(np.float32)
            return v - inside * (weights @ strong.T)

        return guide


def _step(designs: _Designs, a: Matrix, inside: Matrix, signs: Vector) -> Matrix:
    """From `a`, roughly solve (X Xᵀ + I/2) a = y on the pairs inside, with a = 0 on the others."""

    def times(v: Matrix) -> Matrix:
        return inside * designs.outputs(v) + v / 2

    residual = inside * signs - times(inside * a)
    return inside * a + _conjugate_gradients(times, designs.preconditioner(inside), residual)


def _fit(designs: _Designs, signs: Vector) -> tuple[Matrix, Vector]:
    """`a`, with a row a subset and a column a training pair, and the rows that did not settle."""
    a = np.zeros((len(designs.uses), len(signs)), np.float32)
    fitted, moving = a.copy(), np.arange(len(a))
    for _ in range(MOST_STEPS):
        # A pair leaves when its weight changes sign, and enters when it falls inside the margin.
        inside = np.where(a != 0, signs * a > 0, signs * fitted < 1)
        unsettled, before = designs._replace(uses=designs.uses[moving]), fitted[moving]
        a[moving] = _step(unsettled, a[moving], inside[moving], signs)
        fitted[moving] = unsettled.outputs(a[moving])
        moving = moving[np.abs(fitted[moving] - before).max(axis=1) > LAST_STEP]
        if not moving.size:
            break
    return a, moving


def predict_subsets(
    blocks: Blocks, subsets: Sequence[Collection[str]], labels: Vector, train: Vector, test: Vector
) -> Matrix:
    """`fit_predict` with a row for each subset of the blocks.

    A block may have more columns than there are pairs, so the weights are found as w = Xᵀa.
    """
    blocks = {**blocks, "bias": np.ones((len(labels), 1))}
    seen = [block[train].astype(np.float32) for block in blocks.values()]
    uses = np.array([[name in (*subset, "bias") for name in blocks] for subset in subsets])
    designs = _Designs(list(map(_kernel, seen)), list(map(_strongest, seen)), uses)
    a, unsettled = _fit(designs, signs=(2 * labels[train] - 1).astype(np.float32))

    scores = np.zeros((len(subsets), len(test)))
    for block, x, users in zip(blocks.values(), seen, uses.T, strict=True):
        weights = a @ x
        scores[users] += (block[test] @ weights.T).T[users]
    predictions = (scores > 0).astype(int)
    for row in unsettled.tolist():
        predictions[row] = fit_predict([blocks[n] for n in subsets[row]], labels, train, test)
    return predictions
