"""Joins two views of each word: its neighbours in the corpus, and a sentence encoder's vector."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA
from tqdm import tqdm

from phrasesim.arrays import Matrix
from phrasesim.datasets.benchmarks import load_word_pairs
from phrasesim.io.hub import MPNET, SentenceEncoder
from phrasesim.spaces.modelfile import write_model
from phrasesim.spaces.sds import Cooccurrences
from phrasesim.spaces.space import unit_length
from phrasesim.spaces.wordsim import word_similarity

_BATCH = 1024


@dataclass(frozen=True)
class StaticSettings:
    """`shares` are the parts of the variance to try for the encoder's view."""

    encoder: str = MPNET
    dimensions: int = 256
    shares: tuple[float, ...] = (0.0, 0.2, 0.4, 0.5, 0.6, 0.8, 1.0)


def _reduced(vectors: Matrix, dimensions: int) -> Matrix:
    """Centred, cut to the principal components, and of unit length."""
    pca = PCA(min(dimensions, *vectors.shape), svd_solver="covariance_eigh")
    return unit_length(pca.fit_transform(unit_length(vectors)))


def train_static(counts: Cooccurrences, settings: StaticSettings, path: Path) -> None:
    """The two views are mixed in the share that scores best on WordSim353."""
    encoder, words = SentenceEncoder(settings.encoder), counts.words
    starts = tqdm(range(0, len(words), _BATCH), "encoding", unit="batch")
    encoded = np.concatenate([encoder(words[start : start + _BATCH]) for start in starts])
    views = [_reduced(view, 2 * settings.dimensions) for view in (ppmi(counts.counts), encoded)]

    def mixed(share: float) -> Matrix:
        both = np.hstack([np.sqrt(1 - share) * views[0], np.sqrt(share) * views[1]])
        return _reduced(both, settings.dimensions)

    pairs = load_word_pairs("wordsim353")
    scores = {s: word_similarity(counts.with_rows(mixed(s)), pairs) for s in settings.shares}
    share = max(scores, key=lambda share: scores[share] or 0)
    vectors = mixed(share)
    # Only directions matter, so each row can use a byte's whole range.
    vectors = np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    arrays = {k: v for k, v in counts.to_arrays().items() if k in ("words", "forms", "lemmas")}
    record = {
        "settings": asdict(settings) | {"revision": encoder.revision},
        "counts": {"corpus_words": counts.total, "words": len(words)},
        "runs": [{"share": share, "wordsim353": rho} for share, rho in scores.items()],
        "share": share,
    }
    write_model(path, "static", record, arrays | {"vectors": vectors})


def ppmi(counts: Matrix, smoothing: float = 0.75) -> Matrix:
    """max(log p(context | word) / p(context), 0), with p(context) flattened by a power."""
    counts = counts.astype(np.float32)
    contexts = counts.sum(axis=0) ** smoothing
    expected = np.outer(counts.sum(axis=1), contexts / contexts.sum())
    return np.log(np.maximum(counts / np.maximum(expected, 1e-30), 1))
