"""Distributional Memory: a weight for each word, link and co-word."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from phrasesim.arrays import Matrix, Vector
from phrasesim.errors import InputError
from phrasesim.spaces.modelfile import (
    Arrays,
    pack_counts,
    pack_words,
    read_model,
    unpack_counts,
    unpack_words,
)
from phrasesim.spaces.space import Space
from phrasesim.text.lemmas import Lemmas


def local_mutual_information(
    count: Vector, word_freq: Vector, link_freq: Vector, coword_freq: Vector, total: float
) -> Vector:
    """O log(O / E), where E is the count if word, link and co-word were independent; at least 0."""
    expected = (word_freq / total) * (link_freq / total) * coword_freq
    return np.maximum(count * np.log(count / expected), 0)


def weigh(
    counts: Vector, rows: Vector, contexts: Vector, key_freq: Vector, link_freq: Vector
) -> Vector:
    """The weights of the cells at `rows` and `contexts`."""
    links, cowords = np.divmod(contexts, len(key_freq))
    return local_mutual_information(
        counts, key_freq[rows], link_freq[links], key_freq[cowords], key_freq.sum()
    )


@dataclass(frozen=True, eq=False, repr=False)
class TupleCounts:
    """Counts with a row a word and a column a context, numbered `link * len(keys) + co-word`.

    `fibres` may lack the rows of rarer words. `fixed` has every row, but only the columns
    `contexts`: those with the most distinct words, which `context_sizes` counts.
    """

    keys: list[str]
    links: list[str]
    key_freq: Vector
    link_freq: Vector
    fibres: csr_array
    fixed: Matrix
    contexts: Vector
    context_sizes: Vector
    lookup: list[tuple[str, str]]

    def to_arrays(self) -> Arrays:
        # Gaps between a row's columns are small numbers, which pack far better than the columns.
        gaps = np.diff(self.fibres.indices, prepend=0).astype(np.uint32)
        return {
            "keys": pack_words(self.keys),
            "links": pack_words(self.links),
            "key_freq": self.key_freq,
            "link_freq": self.link_freq,
            "fibre_starts": self.fibres.indptr,
            **pack_counts("fibre_gaps", gaps),
            **pack_counts("fibre_counts", self.fibres.data),
            **pack_counts("fixed", self.fixed),
            "contexts": self.contexts,
            "context_sizes": self.context_sizes,
            "lookup_forms": pack_words([form for form, _ in self.lookup]),
            "lookup_keys": pack_words([key for _, key in self.lookup]),
        }


class DistributionalMemory:
    """The weighted tensor, over its commonest contexts (`space`) or over all of them (`fibres`).

    With `weighted`, the cells of `counts` are weights already. With `ppmi`, a weight is just
    log(O / E), at least 0: the paper says only "mutual information".
    """

    def __init__(self, counts: TupleCounts, weighted: bool = False, ppmi: bool = False) -> None:
        self._counts, self._weighted, self._ppmi = counts, weighted, ppmi
        rows, columns = np.nonzero(counts.fixed)
        fixed = np.zeros(counts.fixed.shape, np.float32)
        fixed[rows, columns] = self._weigh(
            counts.fixed[rows, columns], rows, counts.contexts[columns]
        )
        #: The commonest contexts as dimensions: Blacoe & Lapata, eq. 6 and 7.
        self.space = Space(counts.keys, fixed, "dm", Lemmas(counts.lookup).candidates)

    def _weigh(self, counts: Vector, rows: Vector, contexts: Vector) -> Vector:
        if self._weighted:
            return counts.astype(np.float64)
        weights = weigh(counts, rows, contexts, self._counts.key_freq, self._counts.link_freq)
        return weights / counts if self._ppmi else weights

    def with_ppmi(self) -> "DistributionalMemory":
        if self._weighted:
            raise InputError("PPMI needs counts, and this tensor holds only weights")
        return DistributionalMemory(self._counts, ppmi=True)

    def row(self, word: str, tag: str = "") -> int | None:
        """A word's row, if its whole fibre is stored."""
        row, starts = self.space.row(word, tag), self._counts.fibres.indptr
        return row if row is not None and starts[row + 1] > starts[row] else None

    def commonest_contexts(self) -> pd.DataFrame:
        """The fixed dimensions, and how many distinct words each has: link, coword, words."""
        counts = self._counts
        links, cowords = np.divmod(counts.contexts, len(counts.keys))
        names = {"link": np.take(counts.links, links), "coword": np.take(counts.keys, cowords)}
        return pd.DataFrame(names).assign(words=counts.context_sizes)

    def fibres(self, rows: Sequence[int | None]) -> csr_array:
        """A row for each word, over all the contexts there are. None gives an empty row."""
        stored = sorted({row for row in rows if row is not None})
        table = self._counts.fibres[stored]
        owners = np.repeat(np.array(stored, int), np.diff(table.indptr))
        table.data = self._weigh(table.data, owners, table.indices)
        table.resize(len(stored) + 1, table.shape[1])
        return table[[len(stored) if row is None else stored.index(row) for row in rows]]


def _lookup(arrays: Arrays) -> list[tuple[str, str]]:
    forms, keys = unpack_words(arrays["lookup_forms"]), unpack_words(arrays["lookup_keys"])
    return list(zip(forms, keys, strict=True))


def load_lookup(name: str | Path = "dm") -> list[tuple[str, str]]:
    """Pairs of a word form and a key, commonest first."""
    return _lookup(read_model(name, "dm", ["lookup_forms", "lookup_keys"])[1])


def read_memory(name: str | Path) -> DistributionalMemory:
    _, arrays = read_model(name, "dm")
    keys, links = unpack_words(arrays["keys"]), unpack_words(arrays["links"])
    columns = np.cumsum(unpack_counts("fibre_gaps", arrays), dtype=np.uint32)
    index = np.int32 if max(len(links) * len(keys), len(columns)) < 2**31 else np.int64
    starts = arrays["fibre_starts"].astype(index)
    cells = unpack_counts("fibre_counts", arrays), columns.astype(index), starts
    counts = TupleCounts(
        keys,
        links,
        arrays["key_freq"],
        arrays["link_freq"],
        csr_array(cells, shape=(len(keys), len(links) * len(keys))),
        unpack_counts("fixed", arrays),
        arrays["contexts"],
        arrays["context_sizes"],
        _lookup(arrays),
    )
    return DistributionalMemory(counts)
