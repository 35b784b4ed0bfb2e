"""The paraphrase classifier, its development split, and the statistics of its predictions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import binom
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split
from sklearn.svm import LinearSVC
from statsmodels.stats.multitest import multipletests

from phrasesim.arrays import Matrix, Vector
from phrasesim.stats import Redrawn, redraw

Block: TypeAlias = Matrix | sparse.csr_array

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


def scale_block(block: Block, train: Vector) -> Block:
    """A whole block to a total variance of `BLOCK_VARIANCE` on the training rows.

    The paper does not shrink its features, so this is a check. A sparse block is not centred,
    which would fill it.
    """
    rows = block[train]
    mean = rows.mean(axis=0)
    variance = (rows**2).sum() / len(train) - (mean**2).sum()
    factor = float(np.sqrt(BLOCK_VARIANCE / variance)) if variance > 0 else 1.0
    scaled = block if sparse.issparse(block) else block - mean
    return (scaled * factor).astype(np.float32, copy=False)


def side_by_side(blocks: Sequence[Block], rows: Vector) -> Block:
    if any(map(sparse.issparse, blocks)):
        return sparse.hstack([sparse.csr_array(block[rows]) for block in blocks], "csr", float)
    return np.hstack([block[rows] for block in blocks], dtype=float)


def fit_scores(
    blocks: Sequence[Block], labels: Vector, train: Vector, test: Vector, c: float = 1.0
) -> Vector:
    """Fit liblinear's primal SVM on the `train` rows, and give w·x + b for the `test` rows."""
    svm = LinearSVC(C=c, dual=False, tol=SOLVER_TOLERANCE)
    svm.fit(side_by_side(blocks, train), labels[train])
    if svm.n_iter_ >= svm.max_iter:
        raise ConvergenceWarning("liblinear did not converge: are the features scaled?")
    return svm.decision_function(side_by_side(blocks, test))


def fit_predict(
    blocks: Sequence[Block], labels: Vector, train: Vector, test: Vector, c: float = 1.0
) -> Vector:
    """The classifier's answers: 1, for "paraphrase", where `fit_scores` is above 0."""
    return (fit_scores(blocks, labels, train, test, c) > 0).astype(int)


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
    """Accuracy minus the baseline's, with a paired interval and McNemar's exact p."""
    better = (predicted == truth).astype(int) - (baseline == truth)
    gain, low, high = redrawn_share(better).estimate
    wins, losses = (better > 0).sum(), (better < 0).sum()
    p = min(2 * binom.cdf(min(wins, losses), wins + losses, 0.5), 1)
    return {"gain": gain, "gain_low": low, "gain_high": high, "p_mcnemar": float(p)}


def gains_over(truth: Vector, predicted: Mapping[str, Vector], baseline: Vector) -> pd.DataFrame:
    """`gain_over` with a row a model, and `p_holm`, which allows for having tried them all."""
    rows = {name: gain_over(truth, guess, baseline) for name, guess in predicted.items()}
    table = pd.DataFrame(rows.values(), list(rows))
    return table.assign(p_holm=multipletests(table["p_mcnemar"], method="holm")[1])


class Confusion(NamedTuple):
    """How many test pairs got each kind of answer. "Positive" is the answer "paraphrase"."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @property
    def share(self) -> float:
        """The percentage of pairs that were called paraphrases."""
        return 100 * (self.true_positives + self.false_positives) / sum(self)


def implied_confusion(truth: Vector, accuracy: float, f1: float) -> Confusion:
    """The confusion matrix that an accuracy and an F1, both in %, fix on these test pairs.

    Accuracy gives the number of errors, and F1 = 2 TP / (2 TP + errors) then gives TP.
    """
    errors = round(len(truth) * (1 - accuracy / 100))
    hits = round(errors * f1 / (2 * (100 - f1)))
    misses = int(truth.sum()) - hits
    return Confusion(hits, errors - misses, misses, len(truth) - errors - hits)


def threshold_curve(truth: Vector, scores: Vector, shares: Sequence[float]) -> pd.DataFrame:
    """share, accuracy, f1: the scores if the top `share` % of pairs are called paraphrases."""
    place = np.argsort(np.argsort(-scores, kind="stable"))
    answers = np.array([place < round(len(scores) * share / 100) for share in shares], int)
    return pd.DataFrame(
        {"share": shares, "accuracy": accuracy(truth, answers), "f1": f1(truth, answers)}
    )
