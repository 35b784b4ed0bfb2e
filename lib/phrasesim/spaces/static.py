"""The static model: one dense vector a lemma, from co-occurrence and a pretrained encoder."""

from pathlib import Path

import numpy as np

from phrasesim.arrays import Matrix
from phrasesim.spaces.modelfile import read_model, unpack_words
from phrasesim.spaces.space import Space, unit_length


def ppmi(counts: Matrix, smoothing: float = 0.75) -> Matrix:
    """max(log p(context | word) / p(context), 0), with p(context) flattened by a power."""
    counts = counts.astype(np.float32)
    contexts = counts.sum(axis=0) ** smoothing
    expected = np.outer(counts.sum(axis=1), contexts / contexts.sum())
    return np.log(np.maximum(counts / np.maximum(expected, 1e-30), 1))


def load_static(name: str | Path = "static") -> Space:
    _, arrays = read_model(name, "static")
    lemmas = dict(zip(unpack_words(arrays["forms"]), unpack_words(arrays["lemmas"]), strict=True))
    vectors = unit_length(arrays["vectors"].astype(np.float32))
    words = unpack_words(arrays["words"])
    return Space(words, vectors, "static", lambda word, tag: (lemmas.get(word, word), word))
