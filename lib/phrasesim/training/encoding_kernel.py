"""Numbers the space-separated chunks of a text with a hash table, compiled by numba."""

import numpy as np
from numba import njit

from phrasesim.arrays import Vector

_SPACE = 32


@njit(cache=True, nogil=True)
def number_chunks(text: Vector) -> tuple[Vector, Vector]:
    """Each chunk's number in order of first appearance, and the distinct chunks, space-separated.

    `text` is bytes that end with a space. This is `str.split` and a dictionary, without an
    object for each token.
    """
    most = len(text) // 2 + 1
    numbers, starts = np.empty(most, np.int32), np.zeros(most + 1, np.int32)
    hashes, distinct = np.empty(most, np.int64), np.empty(len(text), np.uint8)
    table = np.full(1 << 17, -1, np.int32)
    chunks = known = start = code = 0
    for end in range(len(text)):
        if text[end] != _SPACE:
            code = (code + text[end] + 1) * 0x9E3779B1 & 0xFFFFFFFF
            continue
        if end > start:
            size, slot = end - start, (code >> 8) & (len(table) - 1)
            while table[slot] >= 0:
                at, k = starts[table[slot]], 0
                # The space after a stored chunk ends the comparison, at the latest.
                while k < size and distinct[at + k] == text[start + k]:
                    k += 1
                if k == size and distinct[at + k] == _SPACE:
                    break
                slot = (slot + 1) & (len(table) - 1)
            numbers[chunks] = known if table[slot] < 0 else table[slot]
            chunks += 1
            if table[slot] < 0:
                table[slot] = known
                hashes[known], starts[known + 1] = code, starts[known] + size + 1
                for k in range(size + 1):
                    distinct[starts[known] + k] = text[start + k]
                known += 1
                if 2 * known > len(table):
                    table = _rehash(hashes[:known], 4 * len(table))
        start, code = end + 1, 0
    return numbers[:chunks], distinct[: starts[known]]


@njit(cache=True, nogil=True)
def expand_chunks(chunks: Vector, sizes: Vector, words: Vector) -> Vector:
    """Each of `chunks` replaced by its words. `words` lists them all, `sizes[c]` for chunk c."""
    ends = np.cumsum(sizes)
    total = 0
    for chunk in chunks:
        total += sizes[chunk]
    expanded, done = np.empty(total, np.int32), 0
    for chunk in chunks:
        for at in range(ends[chunk] - sizes[chunk], ends[chunk]):
            expanded[done] = words[at]
            done += 1
    return expanded


@njit
def _rehash(hashes: Vector, size: int) -> Vector:
    table = np.full(size, -1, np.int32)
    for number, code in enumerate(hashes):
        slot = (code >> 8) & (size - 1)
        while table[slot] >= 0:
            slot = (slot + 1) & (size - 1)
        table[slot] = number
    return table
