"""Counts word-link-word tuples for Distributional Memory (Blacoe & Lapata, eq. 5)."""

import io
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array, csr_array
from tqdm import tqdm

from phrasesim.arrays import Matrix, Vector
from phrasesim.errors import InputError
from phrasesim.spaces.dm import TupleCounts, weigh
from phrasesim.spaces.modelfile import pack_words, unpack_words, write_model
from phrasesim.text.lemmas import FUNCTION_WORD, Lemmas
from phrasesim.text.parser import load_parser, pipeline_name
from phrasesim.text.tuples import INVERSE, extract_tuples, key
from phrasesim.training import vocabulary
from phrasesim.training.encoding import encode_corpus
from phrasesim.training.parsing import from_parses, read_parses
from phrasesim.training.workspace import Workspace, blaming

SHARDS_A_MERGE = 32


@dataclass(frozen=True)
class DmSettings:
    """The words of `benchmarks` keep their whole fibres, and so do the commonest others until
    there are `fibre_cells` cells. With `dim` 0, only words that have a fibre can be looked up.
    """

    words: int = 30_000
    links: int = 60
    dim: int = 100
    fibre_cells: int = 11_000_000
    max_words: int | None = None
    left_out: tuple[str, ...] = ("be-v", "have-v")
    benchmarks: tuple[str, ...] = vocabulary.SHORT_BENCHMARKS


def _extract(shard: bytes) -> bytes:
    """A shard's tuples as numbers into its own list of names, and its forms with their keys."""
    names: dict[str, int] = defaultdict(count().__next__)
    tuples: list[int] = []
    forms: Counter[tuple[str, str | None]] = Counter()
    for parse in read_parses(shard):
        tuples.extend(names[name] for found in extract_tuples(parse) for name in found)
        forms.update((token.form.lower(), key(token)) for token in parse if token.form.isalnum())
    buffer = io.BytesIO()
    np.savez(
        buffer,
        names=pack_words(list(names)),
        tuples=np.array(tuples, np.int32).reshape(-1, 3),
        forms=pack_words([f"{form} {key or f'{form}-{FUNCTION_WORD}'}" for form, key in forms]),
        form_freq=np.array(list(forms.values()), np.int32),
    )
    return buffer.getvalue()


def _frequencies(shards: list[Path]) -> tuple[Counter[str], Counter[str]]:
    """Of each "form key", and of each link."""
    forms: Counter[str] = Counter()
    links: Counter[str] = Counter()
    for shard in shards:
        with blaming(shard), np.load(io.BytesIO(shard.read_bytes())) as arrays:
            pairs = zip(unpack_words(arrays["forms"]), arrays["form_freq"].tolist(), strict=True)
            forms.update(dict(pairs))
            names = unpack_words(arrays["names"])
            used, times = np.unique(arrays["tuples"][:, 1], return_counts=True)
            links.update({names[link]: int(n) for link, n in zip(used, times, strict=True)})
    return forms, links


def _numbered(shard: Path, keys: dict[str, int], links: dict[str, int]) -> Matrix:
    with blaming(shard), np.load(io.BytesIO(shard.read_bytes())) as arrays:
        names = unpack_words(arrays["names"])
        numbers = np.array([keys.get(name, links.get(name, -1)) for name in names], np.int32)
        tuples = numbers[arrays["tuples"]]
    return tuples[(tuples >= 0).all(axis=1)]


def _tensor(shards: list[Path], keys: list[str], links: list[str]) -> csr_array:
    """Counts of words by contexts. The inverse of link `l` has the number `l + len(links)`."""
    key_numbers, link_numbers = ({n: i for i, n in enumerate(names)} for names in (keys, links))
    shape = len(keys), 2 * len(links) * len(keys)
    tensor = csr_array(shape, dtype=np.uint32)
    for start in tqdm(range(0, len(shards), SHARDS_A_MERGE), "merging"):
        group = shards[start : start + SHARDS_A_MERGE]
        word, link, coword = np.vstack([_numbered(s, key_numbers, link_numbers) for s in group]).T
        rows, inverse = np.concatenate([word, coword]), link + len(links)
        columns = np.concatenate([link * len(keys) + coword, inverse * len(keys) + word])
        tensor += coo_array((np.ones(len(rows), np.uint32), (rows, columns)), shape).tocsr()
    return tensor


def _drop_weightless(tensor: csr_array, key_freq: Vector, link_freq: Vector) -> None:
    for row in range(tensor.shape[0]):
        cells = slice(tensor.indptr[row], tensor.indptr[row + 1])
        counts, contexts = tensor.data[cells], tensor.indices[cells]
        counts *= weigh(counts, np.array(row), contexts, key_freq, link_freq) > 0
    tensor.eliminate_zeros()


def _within_budget(tensor: csr_array, first: Vector, cells: int) -> csr_array:
    """Keep the rows marked `first`, and then the commonest for as long as the budget lasts."""
    sizes = np.diff(tensor.indptr)
    kept = first | (np.cumsum(sizes * ~first) <= cells - sizes[first].sum())
    mask = np.repeat(kept, sizes)
    starts = np.concatenate([[0], np.cumsum(sizes * kept)])
    return csr_array((tensor.data[mask], tensor.indices[mask], starts), tensor.shape)


def train_dm(workspace: Workspace, settings: DmSettings, path: Path) -> None:
    corpus = encode_corpus(workspace, settings.max_words)
    shards = from_parses(workspace, "tuples", _extract, len(corpus.shards))
    parser = load_parser(pipeline_name()).version

    form_freq, link_freq_by_name = _frequencies(shards)
    pairs = [(p.partition(" ")[0], p.partition(" ")[2]) for p in vocabulary.by_frequency(form_freq)]
    freq: Counter[str] = Counter()
    for form, name in pairs:
        if not name.endswith(FUNCTION_WORD) and name not in settings.left_out:
            freq[name] += form_freq[f"{form} {name}"]
    candidates = Lemmas(pairs).candidates

    def keys_of(benchmarks: tuple[str, ...]) -> tuple[set[str], list[str]]:
        words, reached = vocabulary.benchmark_words(benchmarks)
        tagged = (candidates(word, tag) for word in words for tag in ("NN", "VB", "JJ"))
        return {next((name for name in names if name in freq), "") for names in tagged}, reached

    needed, benchmarks = keys_of(vocabulary.ALL_BENCHMARKS)
    keys = vocabulary.choose(vocabulary.by_frequency(freq), settings.words, needed)
    links = vocabulary.by_frequency(link_freq_by_name)[: settings.links]
    if not links or not (tensor := _tensor(shards, keys, links)).nnz:
        raise InputError("the parser linked no nouns, verbs or adjectives: is the corpus English?")

    key_freq = tensor.sum(axis=1, dtype=np.int64)
    link_freq = tensor.sum(axis=0, dtype=np.int64).reshape(-1, len(keys)).sum(axis=1)
    _drop_weightless(tensor, key_freq, link_freq)
    sizes = np.bincount(tensor.indices, minlength=tensor.shape[1])
    contexts = np.argsort(-sizes, kind="stable")[: settings.dim]
    first, _ = keys_of(settings.benchmarks)
    is_first = np.array([name in first for name in keys])
    fibres = _within_budget(tensor, is_first, settings.fibre_cells)

    known = {*(keys if settings.dim else first), *settings.left_out}
    forms = {form for form, name in pairs if name in known}
    lookup = [(f, k) for f, k in pairs if k in known or (f in forms and k.endswith(FUNCTION_WORD))]
    fixed = tensor[:, contexts].toarray()
    links += [link + INVERSE for link in links]
    counts = TupleCounts(
        keys, links, key_freq, link_freq, fibres, fixed, contexts, sizes[contexts], lookup
    )
    record = {
        "corpus": workspace.digests,
        "settings": asdict(settings) | {"parser": parser, "benchmarks": benchmarks},
        "counts": {
            "corpus_words": int(corpus.freq.sum()),
            "tuples": int(key_freq.sum()),
            "weighted_cells": int(tensor.nnz),
            "words": len(keys),
            "whole_fibres": int(np.count_nonzero(np.diff(fibres.indptr))),
        },
    }
    write_model(path, "dm", record, counts.to_arrays())
