"""Counts co-occurrences for the simple distributional space (Blacoe & Lapata, eq. 2)."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numba import njit
from tqdm import tqdm

from phrasesim.arrays import Matrix, Vector
from phrasesim.errors import InputError
from phrasesim.spaces.modelfile import Record, pack_counts, unpack_counts, write_model
from phrasesim.spaces.sds import WINDOW, Cooccurrences
from phrasesim.training import vocabulary
from phrasesim.training.encoding import BOUNDARY, encoded_shards, renumber
from phrasesim.training.parallel import Workers
from phrasesim.training.resume import Checkpoint
from phrasesim.training.workspace import Workspace

SHARDS_A_JOB = 84

_OTHER, _END = -1, -2


@dataclass(frozen=True)
class SdsSettings:
    """`words` commonest words get a row, and so does every word of `benchmarks`."""

    contexts: int = 2_000
    words: int = 30_000
    window: int = WINDOW
    max_words: int | None = None
    benchmarks: tuple[str, ...] = vocabulary.ALL_BENCHMARKS


@njit(cache=True)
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


def _count(
    rows: Mapping[str, int], columns: Vector, window: int, shards: list[bytes]
) -> dict[str, Matrix]:
    counts = np.zeros((len(columns), columns.max() + 1), np.uint32)
    for shard in shards:
        _add_counts(counts, renumber(shard, rows, _OTHER), columns, window)
    return pack_counts("counts", counts)


def _merged_counts(
    workspace: Workspace, shards: list[Path], count: partial, checkpoint: Checkpoint
) -> Matrix:
    progress, total = checkpoint.restore() or ({"done": 0}, {})
    todo = shards[progress["done"] :]
    groups = [todo[start : start + SHARDS_A_JOB] for start in range(0, len(todo), SHARDS_A_JOB)]
    # Starting a process and sending the table back would take longer than one job does.
    workers = workspace.workers if len(groups) > 1 or workspace.workers.scheduler else Workers()
    results = workers.map(count, ([p.read_bytes() for p in group] for group in groups))
    with tqdm(None, "counting", len(shards), initial=progress["done"], unit="shard") as bar:
        for group, result in zip(groups, results, strict=True):
            counts = unpack_counts("counts", result)
            total["counts"] = np.add(counts, total.get("counts", 0), out=counts)
            progress["done"] += len(group)
            bar.update(len(group))
            if checkpoint.due():
                checkpoint.save(progress, total)
    return total["counts"]


def count_cooccurrences(
    workspace: Workspace, settings: SdsSettings, lemmas: Mapping[str, str], name: str = "sds"
) -> tuple[Cooccurrences, Record]:
    """Count word forms, or with a look-up from forms to `lemmas`, those."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # too slow for each worker

    shards, freq = encoded_shards(workspace, settings.max_words)
    needed, benchmarks = vocabulary.benchmark_words(settings.benchmarks)
    if lemmas:
        forms, freq = freq, Counter()
        for form, number in forms.items():
            freq[lemmas.get(form, form)] += number
    ranked = vocabulary.by_frequency(freq)
    contexts = [word for word in ranked if word not in ENGLISH_STOP_WORDS][: settings.contexts]
    if not contexts:
        raise InputError("the corpus has only stop words, so there is no context to count")
    needed = {lemmas.get(word, word) for word in needed}
    words = vocabulary.choose(ranked, settings.words, needed | set(contexts))

    row_of = {word: row for row, word in enumerate(words)}
    rows = {form: row_of[lemma] for form, lemma in lemmas.items() if lemma in row_of}
    rows |= {word: row for word, row in row_of.items() if word not in lemmas} | {BOUNDARY: _END}
    columns = np.full(len(words), -1, np.int32)
    columns[[row_of[context] for context in contexts]] = np.arange(len(contexts))

    described = asdict(settings) | {"benchmarks": benchmarks, "lemmas": bool(lemmas)}
    checkpoint = Checkpoint(workspace.step(name, **described, lookup=len(lemmas)))
    count = partial(_count, rows, columns, settings.window)
    counts = _merged_counts(workspace, shards, count, checkpoint)
    checkpoint.discard()

    if not settings.words:  # the contexts needed rows only while they were being counted
        kept = [row for row, word in enumerate(words) if word in needed]
        words, counts = [words[row] for row in kept], counts[kept]
    word_freq, context_freq = (np.array([freq[w] for w in group]) for group in (words, contexts))
    stored = set(words)
    used = {form: lemma for form, lemma in lemmas.items() if lemma in stored}
    sizes = {
        "corpus_words": freq.total(),
        "corpus_types": len(freq),
        "words": len(words),
        "contexts": len(contexts),
        "cooccurrences": int(counts.sum()),
        "benchmark_words_not_in_corpus": len(needed - freq.keys()),
    }
    return (
        Cooccurrences(words, contexts, counts, word_freq, context_freq, freq.total(), used),
        {"corpus": workspace.digests, "settings": described, "counts": sizes},
    )


def train_sds(
    workspace: Workspace, settings: SdsSettings, lemmas: Mapping[str, str], path: Path
) -> None:
    cooccurrences, record = count_cooccurrences(workspace, settings, lemmas, path.stem)
    write_model(path, "sds", record, cooccurrences.to_arrays())
