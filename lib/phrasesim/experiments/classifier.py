"""The paraphrase classifier, its development split, and the statistics of its predictions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import binom
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split
from sklearn.svm import LinearSVC

from phrasesim.arrays import Matrix, Vector
from phrasesim.stats import Redrawn, redraw

DEVELOPMENT_SHARE = 0.2
BLOCK_VARIANCE = 0.01
#: At its default, 1e-4, liblinear stops so early that processors disagree on borderline pairs.
SOLVER_TOLERANCE = 1e-8


def split_rows(pairs: pd.DataFrame, seed: int = 0) -> dict[str, Vector]:
    """Row numbers of `train` and `test`, and of `train` cut into `fit` and a stratified `dev`."""
    train, test = (np.flatnonzero(pairs["split"] == split) for split in ("train", "test"))
    labels = pairs["label"].to_numpy()[train]
    fit, dev = train_test_split(
        train, test_size=DEVELOPMENT_SHARE, stratify=labels, random_state=seed
    )
    return {"train": train, "test": test, "fit": np.sort(fit), "dev": np.sort(dev)}


def standardize(features: Matrix, train: Vector) -> Matrix:
    """Each column to mean 0 and variance 1 on the training rows."""
    spread = features[train].std(axis=0)
    return (features - features[train].mean(axis=0)) / np.where(spread > 0, spread, 1)


def scale_block(block: Matrix | sparse.csr_array, train: Vector) -> Matrix | sparse.csr_array:
    """A whole block to a total variance of `BLOCK_VARIANCE` on the training rows.

    Standardising each of its thousands of columns would let it drown the four `other` features,
    and even at a total variance of 1 it overfits the development split. A sparse block is not
    centred, which would fill it.
    """
    rows = block[train]
    mean = rows.mean(axis=0)
    variance = (rows**2).sum() / len(train) - (mean**2).sum()
    factor = float(np.sqrt(BLOCK_VARIANCE / variance)) if variance > 0 else 1.0
    scaled = block if sparse.issparse(block) else block - mean
    return (scaled * factor).astype(np.float32, copy=False)


def _as_sparse(block: Matrix | sparse.csr_array) -> sparse.csr_array:
    """Keeps a dense block's zeros: looking for them costs more time and memory than the fit."""
    if sparse.issparse(block):
        return block
    rows, columns = block.shape
    indices = np.tile(np.arange(columns, dtype=np.int32), rows)
    starts = np.arange(rows + 1, dtype=np.int32) * columns
    return sparse.csr_array((block.ravel(), indices, starts), block.shape)


def fit_predict(
    blocks: Sequence[Matrix | sparse.csr_array],
    labels: Vector,
    train: Vector,
    test: Vector,
    c: float = 1.0,
) -> Vector:
    """Fit liblinear's primal SVM on the `train` rows of scaled blocks; predict the `test` rows."""

    def rows(numbers: Vector) -> Matrix | sparse.csr_array:
        if any(map(sparse.issparse, blocks)):
            return sparse.hstack([_as_sparse(block[numbers]) for block in blocks], "csr", float)
        return np.hstack([block[numbers] for block in blocks], dtype=float)

    svm = LinearSVC(C=c, dual=False, tol=SOLVER_TOLERANCE).fit(rows(train), labels[train])
    if svm.n_iter_ >= svm.max_iter:
        raise ConvergenceWarning("liblinear did not converge: are the features scaled?")
    return svm.predict(rows(test))


def accuracy(truth: Vector, predicted: Vector) -> Vector:
    return 100 * (truth == predicted).mean(axis=-1)


def f1(truth: Vector, predicted: Vector) -> Vector:
    return 200 * (truth * predicted).sum(axis=-1) / (truth + predicted).sum(axis=-1)


def redrawn_share(part: Vector, whole: Vector | int = 1) -> Redrawn:
    """The total of `part` as a percentage of that of `whole`, with the pairs redrawn."""
    counts = np.column_stack(np.broadcast_arrays(part, whole)).astype(float)
    return redraw(lambda times: 100 * np.divide(*(times @ counts).T), np.arange(len(part)))


def scores(truth: Vector, predicted: Vector) -> dict[str, float]:
    """Accuracy and F1 in %, each with a bootstrap interval over the pairs."""
    shares = {
        "accuracy": redrawn_share(truth == predicted),
        "f1": redrawn_share(2 * truth * predicted, truth + predicted),
    }
    row = {}
    for name, share in shares.items():
        row[name], row[f"{name}_low"], row[f"{name}_high"] = share.estimate
    return row


def gain_over(truth: Vector, predicted: Vector, baseline: Vector) -> dict[str, float]:
    """Accuracy less the baseline's, with a paired interval and McNemar's exact p."""
    better = (predicted == truth).astype(int) - (baseline == truth)
    gain, low, high = redrawn_share(better).estimate
    wins, losses = (better > 0).sum(), (better < 0).sum()
    p = min(2 * binom.cdf(min(wins, losses), wins + losses, 0.5), 1)
    return {"gain": gain, "gain_low": low, "gain_high": high, "p_mcnemar": float(p)}
