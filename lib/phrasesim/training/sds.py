"""Counts co-occurrences for the simple distributional space (Blacoe & Lapata, eq. 2)."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numba import njit
from tqdm import tqdm

from phrasesim.arrays import Matrix, Vector
from phrasesim.errors import InputError
from phrasesim.spaces.modelfile import write_model
from phrasesim.spaces.sds import WINDOW, Cooccurrences
from phrasesim.training import vocabulary
from phrasesim.training.encoding import EncodedCorpus, encode_corpus
from phrasesim.training.parallel import Workers
from phrasesim.training.resume import Checkpoint
from phrasesim.training.workspace import Workspace

SHARDS_A_JOB = 128

_OTHER, _END = -1, -2


@dataclass(frozen=True)
class SdsSettings:
    """`words` commonest words get a row, and so does every word of `benchmarks`."""

    contexts: int = 2_000
    words: int = 30_000
    window: int = WINDOW
    max_words: int | None = None
    benchmarks: tuple[str, ...] = vocabulary.ALL_BENCHMARKS


@njit(cache=True, nogil=True)
def _add_counts(counts: Matrix, rows: Vector, columns: Vector, window: int) -> None:
    """`rows` is the text as rows of `counts`; `columns` has each row's column, or -1."""
    positions, contexts = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64)
    start = 0
    for end in range(len(rows)):
        if rows[end] != _END:
            continue
        found = 0
        for t in range(start, end):
            if rows[t] >= 0 and columns[rows[t]] >= 0:
                positions[found], contexts[found] = t, columns[rows[t]]
                found += 1
        first = 0
        for t in range(start, end):
            while first < found and positions[first] < t - window:
                first += 1
            if rows[t] >= 0:
                for k in range(first, found):
                    if positions[k] > t + window:
                        break
                    counts[rows[t], contexts[k]] += positions[k] != t
        start = end + 1


def _count(columns: Vector, window: int, texts: list[Vector]) -> Matrix:
    counts = np.zeros((len(columns), columns.max() + 1), np.uint32)
    for text in texts:
        _add_counts(counts, text, columns, window)
    return counts


def _merged_counts(
    workers: Workers, corpus: EncodedCorpus, rows: Vector, count: partial, checkpoint: Checkpoint
) -> Matrix:
    """`rows` has the row of each of the corpus's words."""
    progress, total = checkpoint.restore() or ({"done": 0}, {})
    todo = range(progress["done"], len(corpus.shards))
    # A job makes a whole table, so jobs are few; and the workers get equally many.
    rounds = math.ceil(len(todo) / SHARDS_A_JOB / workers.count)
    size = math.ceil(len(todo) / (rounds * workers.count)) if todo else 1
    groups = [todo[start : start + size] for start in range(0, len(todo), size)]
    jobs = ([corpus.text(shard, rows) for shard in group] for group in groups)
    with tqdm(None, "counting", len(corpus.shards), initial=progress["done"], unit="shard") as bar:
        for group, counts in zip(groups, workers.map(count, jobs, threads=True), strict=True):
            if total:
                total["counts"] += counts
            else:
                total["counts"] = np.require(counts, requirements="W")
            progress["done"] += len(group)
            bar.update(len(group))
            if checkpoint.due():
                checkpoint.save(progress, total)
    return total["counts"]


def _frequencies(corpus: EncodedCorpus, lemmas: Mapping[str, str]) -> tuple[pd.Series, Vector]:
    """The frequency of each lemma, and the place in that table of each of the corpus's words."""
    places, names = pd.factorize(np.array([lemmas.get(w, w) for w in corpus.words], object))
    freq = np.bincount(places, corpus.freq).astype(np.int64)
    return pd.Series(freq, pd.Index(names, object)), places


def _ranked(freq: pd.Series, commonest: int, needed: set[str]) -> list[str]:
    """The commonest and the needed words in order of frequency, without sorting all the others."""
    least = max(freq.nlargest(commonest).min(), 1)
    return vocabulary.by_frequency(freq[(freq >= least) | freq.index.isin(needed)].to_dict())


def train_sds(
    workspace: Workspace, settings: SdsSettings, lemmas: Mapping[str, str], path: Path
) -> None:
    """Count word forms, or with a look-up from forms to `lemmas`, those."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # slow to import

    corpus = encode_corpus(workspace, settings.max_words)
    freq, places = _frequencies(corpus, lemmas)
    needed, benchmarks = vocabulary.benchmark_words(settings.benchmarks)
    needed = {lemmas.get(word, word) for word in needed}
    ranked = _ranked(freq, max(settings.words, settings.contexts + len(ENGLISH_STOP_WORDS)), needed)
    contexts = [word for word in ranked if word not in ENGLISH_STOP_WORDS][: settings.contexts]
    if not contexts:
        raise InputError("the corpus has only stop words, so there is no context to count")
    words = vocabulary.choose(ranked, settings.words, needed | set(contexts))

    row_of = {word: row for row, word in enumerate(words)}
    rows = np.full(len(freq), _OTHER, np.int32)
    rows[freq.index.get_indexer(words)] = np.arange(len(words))
    rows[0] = _END
    columns = np.full(len(words), -1, np.int32)
    columns[[row_of[context] for context in contexts]] = np.arange(len(contexts))

    described = asdict(settings) | {"benchmarks": benchmarks, "lemmas": bool(lemmas)}
    checkpoint = Checkpoint(workspace.step(path.stem, **described, lookup=len(lemmas)))
    count = partial(_count, columns, settings.window)
    counts = _merged_counts(workspace.workers, corpus, rows[places], count, checkpoint)
    checkpoint.discard()

    if not settings.words:  # the contexts needed rows only while they were being counted
        kept = [row for row, word in enumerate(words) if word in needed]
        words, counts = [words[row] for row in kept], counts[kept]
    word_freq, context_freq = freq[words].to_numpy(), freq[contexts].to_numpy()
    stored = set(words)
    used = {form: lemma for form, lemma in lemmas.items() if lemma in stored}
    sizes = {
        "corpus_words": int(freq.sum()),
        "corpus_types": len(freq) - 1,
        "words": len(words),
        "contexts": len(contexts),
        "cooccurrences": int(counts.sum()),
        "benchmark_words_not_in_corpus": len(needed - set(ranked)),
    }
    table = Cooccurrences(words, contexts, counts, word_freq, context_freq, int(freq.sum()), used)
    record = {"corpus": workspace.digests, "settings": described, "counts": sizes}
    write_model(path, "sds", record, table.to_arrays())
