"""Paraphrase detection (Blacoe & Lapata, Experiment 2 and Tables 4 and 5)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from phrasesim.arrays import Matrix, Vector
from phrasesim.experiments.classifier import (
    accuracy,
    fit_scores,
    scale_block,
    split_rows,
    standardize,
)
from phrasesim.experiments.newton import Blocks, predict_subsets
from phrasesim.models import Encoder
from phrasesim.models.scorers import encode_pairs
from phrasesim.spaces.missing import ignore_missing_words
from phrasesim.spaces.space import unit_length
from phrasesim.spaces.syntax import with_syntax
from phrasesim.text.tokens import tokenize

FEATURES = ("con", "sub", "enc", "other")
#: Smaller subsets first, so that a tie goes to the simpler model.
SUBSETS = [subset for size in range(1, 5) for subset in combinations(FEATURES, size)]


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


@ignore_missing_words()
def pair_features(encode: Encoder, task: SentencePairs) -> Blocks:
    """The paper's four kinds of feature, from sentence vectors brought to unit length.

    The first column of `other` is the cosine (eq. 20); `enc` holds the word counts (eq. 19).
    """
    x, y = (
        unit_length(side.astype(float)) for side in encode_pairs(encode, task.first, task.second)
    )
    other = np.column_stack([np.vecdot(x, y), task.surface])
    x, y = x.astype(np.float32, copy=False), y.astype(np.float32, copy=False)
    if np.count_nonzero(x) < x.size / 4:
        x, y = sparse.csr_array(x), sparse.csr_array(y)
    con = sparse.hstack([x, y], "csr") if sparse.issparse(x) else np.hstack([x, y])
    return {"con": con, "sub": x - y, "enc": sparse.hstack(task.counts, "csr"), "other": other}


def scaled(blocks: Blocks, names: Iterable[str], train: Vector, shrink: bool = False) -> Blocks:
    """The named blocks, with `other` standardised. The rest stay as published, unless `shrink`."""
    ready = {name: blocks[name] for name in names}
    for name, block in ready.items():
        if name == "other":
            ready[name] = standardize(block, train)
        elif shrink:
            ready[name] = scale_block(block, train)
    return ready


def search_features(
    blocks: Blocks, task: SentencePairs, shrink: bool = False, among: Sequence[str] = FEATURES
) -> pd.Series:
    """Development accuracy of every subset of the features. The test pairs play no part."""
    fit, dev = task.rows["fit"], task.rows["dev"]
    subsets = [subset for subset in SUBSETS if set(subset) <= set(among)]
    guesses = predict_subsets(scaled(blocks, among, fit, shrink), subsets, task.labels, fit, dev)
    return pd.Series(accuracy(task.labels[dev], guesses), ["+".join(s) for s in subsets])


def decision_scores(
    blocks: Blocks, features: str, task: SentencePairs, shrink: bool = False
) -> Vector:
    """Refit on all the training pairs with `features`, such as "sub+other"; score the test pairs.

    The higher its score, the surer the classifier is that a pair is a paraphrase.
    """
    train, test = task.rows["train"], task.rows["test"]
    chosen = scaled(blocks, features.split("+"), train, shrink)
    return fit_scores(list(chosen.values()), task.labels, train, test)


def predict_test(
    blocks: Blocks, features: str, task: SentencePairs, shrink: bool = False
) -> Vector:
    """The answers for the test pairs: 1, for "paraphrase", where the score is above 0."""
    return (decision_scores(blocks, features, task, shrink) > 0).astype(int)


def no_vector_scores(task: SentencePairs) -> Vector:
    """`decision_scores` from the two lengths and the overlap alone."""
    return decision_scores({"other": task.surface}, "other", task)


def no_vector_baseline(task: SentencePairs) -> Vector:
    return (no_vector_scores(task) > 0).astype(int)


def zero_pairs(blocks: Blocks) -> int:
    """How many pairs have a zero vector on either side."""
    half = blocks["con"].shape[1] // 2
    sizes = [abs(blocks["con"][:, side]).sum(axis=1) for side in (slice(half), slice(half, None))]
    return int(np.sum((sizes[0] == 0) | (sizes[1] == 0)))
