"""The counts behind Distributional Memory, and how a model file holds them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from phrasesim.arrays import Matrix, Vector
from phrasesim.spaces.modelfile import (
    Arrays,
    pack_counts,
    pack_words,
    read_model,
    unpack_counts,
    unpack_words,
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


def _lookup(arrays: Arrays) -> list[tuple[str, str]]:
    forms, keys = unpack_words(arrays["lookup_forms"]), unpack_words(arrays["lookup_keys"])
    return list(zip(forms, keys, strict=True))


def load_lookup(name: str | Path = "dm") -> list[tuple[str, str]]:
    """Pairs of a word form and a key, commonest first."""
    return _lookup(read_model(name, "dm", ["lookup_forms", "lookup_keys"])[1])


def read_counts(name: str | Path) -> TupleCounts:
    _, arrays = read_model(name, "dm")
    keys, links = unpack_words(arrays["keys"]), unpack_words(arrays["links"])
    columns = np.cumsum(unpack_counts("fibre_gaps", arrays), dtype=np.uint32)
    index = np.int32 if max(len(links) * len(keys), len(columns)) < 2**31 else np.int64
    starts = arrays["fibre_starts"].astype(index)
    cells = unpack_counts("fibre_counts", arrays), columns.astype(index), starts
    return TupleCounts(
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
