"""Paraphrase detection (Blacoe & Lapata, Experiment 2 and Tables 4 and 5)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from phrasesim.arrays import Matrix, Vector
from phrasesim.experiments.classifier import (
    accuracy,
    fit_predict,
    scale_block,
    split_rows,
    standardize,
)
from phrasesim.models import Encoder
from phrasesim.models.scorers import encode_pairs
from phrasesim.spaces.space import cosine, unit_length
from phrasesim.spaces.syntax import with_syntax
from phrasesim.text.tokens import tokenize

FEATURES = ("con", "sub", "enc", "other")
#: Smaller subsets first, so that a tie goes to the simpler model.
SUBSETS = [subset for size in range(1, 5) for subset in combinations(FEATURES, size)]

Blocks = Mapping[str, Matrix | sparse.csr_array]


@dataclass(frozen=True, eq=False, repr=False)
class SentencePairs:
    """Sentence pairs with all that no model changes: trees, labels, splits and word counts."""

    first: list[str]
    second: list[str]
    labels: Vector
    rows: dict[str, Vector]
    counts: tuple[sparse.csr_array, sparse.csr_array]

    @property
    def truth(self) -> Vector:
        return self.labels[self.rows["test"]]

    @property
    def surface(self) -> Matrix:
        """The two lengths, and the unigram overlap: Blacoe & Lapata, eq. 21."""
        first, second = self.counts
        return np.column_stack([m.sum(axis=1) for m in (first, second, first.minimum(second))])


def prepare(pairs: pd.DataFrame, seed: int = 0) -> SentencePairs:
    sentences = with_syntax([*pairs["sentence1"], *pairs["sentence2"]])
    counts = sparse.csr_array(
        CountVectorizer(analyzer=tokenize, dtype=float).fit_transform(sentences)
    )
    n = len(pairs)
    return SentencePairs(
        sentences[:n],
        sentences[n:],
        pairs["label"].to_numpy(),
        split_rows(pairs, seed),
        (counts[:n], counts[n:]),
    )


def pair_features(encode: Encoder, task: SentencePairs) -> Blocks:
    """The paper's four kinds of feature, from sentence vectors of unit length.

    The first column of `other` is the cosine (eq. 20); `enc` holds the word counts (eq. 19).
    """
    x, y = map(unit_length, encode_pairs(encode, task.first, task.second))
    other = np.column_stack([cosine(x, y), task.surface])
    x, y = x.astype(np.float32), y.astype(np.float32)
    if np.count_nonzero(x) < x.size / 4:
        x, y = sparse.csr_array(x), sparse.csr_array(y)
    con = sparse.hstack([x, y], "csr") if sparse.issparse(x) else np.hstack([x, y])
    return {"con": con, "sub": x - y, "enc": sparse.hstack(task.counts, "csr"), "other": other}


def _scaled(blocks: Blocks, names: Iterable[str], train: Vector) -> Blocks:
    return {n: (standardize if n == "other" else scale_block)(blocks[n], train) for n in names}


def search_features(blocks: Blocks, task: SentencePairs) -> pd.Series:
    """Development accuracy of all 15 subsets. The test pairs play no part."""
    fit, dev = task.rows["fit"], task.rows["dev"]
    scaled = _scaled(blocks, FEATURES, fit)
    predictions = {
        "+".join(s): fit_predict([scaled[n] for n in s], task.labels, fit, dev) for s in SUBSETS
    }
    return pd.Series({name: accuracy(task.labels[dev], p) for name, p in predictions.items()})


def predict_test(blocks: Blocks, features: str, task: SentencePairs) -> Vector:
    """Refit on all the training pairs with `features`, such as "sub+other"."""
    train, test = task.rows["train"], task.rows["test"]
    return fit_predict(
        list(_scaled(blocks, features.split("+"), train).values()), task.labels, train, test
    )


def no_vector_baseline(task: SentencePairs) -> Vector:
    """Test predictions from the two lengths and the overlap alone."""
    return predict_test({"other": task.surface}, "other", task)


def zero_pairs(blocks: Blocks) -> int:
    """How many pairs have a zero vector on either side."""
    half = blocks["con"].shape[1] // 2
    sizes = [abs(blocks["con"][:, side]).sum(axis=1) for side in (slice(half), slice(half, None))]
    return int(np.sum((sizes[0] == 0) | (sizes[1] == 0)))
