"""Newton's method on liblinear's objective, for searches that fit many classifiers at once.

The objective is |w|²/2 + C Σ max(0, 1 − y w·x)². Were the rows inside the margin known, it would
be ridge regression on them. So each step solves that regression, and finds the rows anew.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from phrasesim.arrays import Matrix, Vector
from phrasesim.experiments.classifier import fit_predict

Blocks = Mapping[str, Matrix | sparse.csr_array]

MOST_STEPS = 20
#: Steps shrink about tenfold, so what is left after one this small is far smaller still.
LAST_STEP = 1e-3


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


def predict_subsets(
    blocks: Blocks, subsets: Sequence[Collection[str]], labels: Vector, train: Vector, test: Vector
) -> Matrix:
    """`fit_predict` with a row for each subset of the blocks, which may be wide.

    The weights are Xᵀa, so the unknowns `a` have a row a subset and a column a training pair, and
    one pass over a block serves every subset that has it.
    """
    seen = {name: block[train] for name, block in blocks.items()}
    signs, shape = 2.0 * labels[train] - 1, (len(subsets), len(train))
    users = {name: np.array([name in subset for subset in subsets]) for name in blocks}
    # The bias and `other` are not shrunk. Left to the conjugate gradients, they would set the pace.
    strong = np.column_stack([np.ones(len(train)), seen.get("other", np.zeros(len(train)))])
    has = np.ones((len(subsets), 1, strong.shape[1]))
    has[:, 0, 1:] = [["other" in subset] for subset in subsets]

    def outputs(a: Matrix, rows: Blocks, size: int = len(train)) -> Matrix:
        total = np.repeat(a.sum(axis=1, keepdims=True), size, axis=1)
        for name, block in seen.items():
            weights = a[users[name]].astype(block.dtype) @ block
            total[users[name]] += (rows[name] @ weights.T).T
        return total

    def improved(a: Matrix, inside: Matrix) -> Matrix:
        """Nearer to (K + I/2) a = y on the rows inside, by a few conjugate gradients."""
        x = strong * has * inside[..., None]
        solved = np.linalg.inv(x.mT @ x + np.eye(strong.shape[1]) / 2) @ x.mT

        def times(v: Vector) -> Vector:
            return (inside * outputs(v.reshape(shape), seen)).ravel() + v / 2

        def precondition(v: Vector) -> Vector:
            return v - (x @ (solved @ v.reshape(*shape, 1))).ravel()

        system = LinearOperator((a.size, a.size), times, dtype=float)
        guide = LinearOperator((a.size, a.size), precondition, dtype=float)
        target, start = (inside * signs).ravel(), (inside * a).ravel()
        return cg(system, target, start, rtol=1e-9, maxiter=5, M=guide)[0].reshape(shape)

    a, fitted = np.zeros(shape), np.zeros(shape)
    for _ in range(MOST_STEPS):
        a = improved(a, signs * fitted < 1)
        before, fitted = fitted, outputs(a, seen)
        if np.abs(fitted - before).max() < LAST_STEP:
            unseen = {name: block[test] for name, block in blocks.items()}
            return (outputs(a, unseen, len(test)) > 0).astype(int)
    return np.array([fit_predict([blocks[n] for n in s], labels, train, test) for s in subsets])
