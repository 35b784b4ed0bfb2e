"""The models that Blacoe & Lapata used, as published: TypeDM, and Socher's MATLAB files."""

import csv
import re
import unicodedata
from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
from scipy.io.matlab import MatReadError, loadmat
from scipy.sparse import coo_array

from phrasesim.arrays import Matrix, Vector
from phrasesim.errors import InputError
from phrasesim.io.archives import DAMAGE, one_member, peek
from phrasesim.io.decoding import encoding_of, open_text
from phrasesim.models.networks import RAE
from phrasesim.spaces.dm import DistributionalMemory, TupleCounts, load_lookup

DIM = 100
_LINE = re.compile(r"\s*\S+-[nvj][ \t]+\S+[ \t]+\S+-[nvj][ \t]+\S+[ \t]*(?:[\r\n]|$)")


def is_typedm(start: bytes) -> bool:
    return bool(_LINE.match(start.decode(encoding_of(start) or "ascii", "ignore")))


def load_typedm(path: Path) -> DistributionalMemory:
    with one_member(path) as stream:
        if not is_typedm(peek(stream)):
            raise InputError(f"{path} does not start with a line of word, link, word, weight")
        return read_typedm(stream, str(path))


def read_typedm(stream: IO[bytes], name: str) -> DistributionalMemory:
    """The tuples as they are: the file has its own weights and inverse links."""
    keys: dict[str, int] = defaultdict(count().__next__)
    links: dict[str, int] = defaultdict(count().__next__)
    columns: list[list[np.ndarray]] = [[], [], [], []]
    text = open_text(stream, name, errors="replace")
    try:
        for chunk in pd.read_csv(
            text,
            sep=r"\s+",
            header=None,
            dtype={0: "category", 1: "category", 2: "category", 3: np.float32},
            na_filter=False,
            quoting=csv.QUOTE_NONE,
            chunksize=1_000_000,
        ):
            for at, numbers in enumerate((keys, links, keys)):
                columns[at].append(chunk[at].map(numbers.__getitem__).to_numpy(np.int32))
            columns[3].append(chunk[3].to_numpy())
    except ValueError as error:
        raise InputError(f"{name}: a line is not word, link, word, weight ({error})") from None
    word, link, coword, weight = map(np.concatenate, columns)
    if not np.isfinite(weight).all():
        raise InputError(f"{name} holds a weight that is NaN or infinite")
    words = [unicodedata.normalize("NFC", key) for key in keys]
    return _memory(words, list(links), word, link, coword, weight)


def _memory(
    keys: list[str], links: list[str], word: Vector, link: Vector, coword: Vector, weight: Vector
) -> DistributionalMemory:
    """Commonest word first, with the `DIM` contexts that the most words have."""
    order = np.argsort(-np.bincount(word, minlength=len(keys)), kind="stable")
    place = np.argsort(order).astype(np.int32)
    cells = place[word], link.astype(np.int64) * len(keys) + place[coword]
    fibres = coo_array((weight, cells), (len(keys), len(links) * len(keys))).tocsr()
    contexts, sizes = np.unique(fibres.indices, return_counts=True)
    top = np.argsort(-sizes, kind="stable")[:DIM]
    # Indexing the columns would allocate a number for each of TypeDM's 780 million contexts.
    kept = np.flatnonzero(np.isin(fibres.indices, contexts[top], kind="sort"))
    fixed = np.zeros((len(keys), len(top)), np.float32)
    rows = np.searchsorted(fibres.indptr, kept, "right") - 1
    fixed[rows, pd.Index(contexts[top]).get_indexer(fibres.indices[kept])] = fibres.data[kept]
    names, none = np.array(keys)[order].tolist(), np.zeros(0)
    tuples = TupleCounts(
        names, links, none, none, fibres, fixed, contexts[top], sizes[top], load_lookup()
    )
    return DistributionalMemory(tuples, weighted=True)


def is_matlab(start: bytes) -> bool:
    return start.startswith((b"MATLAB 5.0 MAT-file", b"MATLAB 7.3 MAT-file"))


def read_matlab(stream: IO[bytes], name: str, *variables: str) -> list[Matrix]:
    try:
        found = loadmat(stream, variable_names=variables)
    except NotImplementedError as error:
        raise InputError(f"{name} is in MATLAB's 7.3 format: save it again with -v7") from error
    except (MatReadError, ValueError, TypeError, IndexError, *DAMAGE) as error:
        raise InputError(f"{name} is damaged or cut off: {error}") from error
    if missing := [v for v in variables if v not in found or not found[v].size]:
        raise InputError(f"{name} has nothing in {' or '.join(missing)}")
    return [found[variable] for variable in variables]


def matlab_entries(stream: IO[bytes], name: str) -> list[tuple[str, Vector]]:
    matrix, words = read_matlab(stream, name, "We", "words")
    if matrix.dtype.kind not in "fiu" or matrix.shape[1:] != (words.size,):
        raise InputError(f"{name}: We is not a column of numbers for each of {words.size} words")
    spelt = ("".join(map(str, np.ravel(letters))).rstrip() for letters in words.ravel())
    return list(zip(spelt, matrix.T.astype(np.float32), strict=True))


def read_rae(path: Path) -> RAE:
    with one_member(path) as stream:
        if not is_matlab(peek(stream)):
            raise InputError(f"{path} is neither a phrasesim model file nor a MATLAB file")
        left, right, bias = read_matlab(stream, str(path), "W1", "W2", "b1")
    if any(array.dtype.kind not in "fiu" for array in (left, right, bias)):
        raise InputError(f"{path}: W1, W2 and b1 must hold numbers")
    if not left.shape == right.shape == (bias.size, bias.size):
        raise InputError(f"{path}: W1 and W2 must be square, with a row for each number of b1")
    return RAE([(np.hstack([left, right]), bias.ravel())], unit_inputs=False)
