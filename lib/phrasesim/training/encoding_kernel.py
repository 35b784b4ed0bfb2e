"""Numbers the space-separated chunks of a text with a hash table, compiled by numba."""

import numpy as np
from numba import njit

from phrasesim.arrays import Vector

_SPACE = 32
_ENTRY = np.dtype([("key", np.uint64), ("length", np.int32), ("number", np.int32)], align=True)


@njit(cache=True, nogil=True)
def number_chunks(text: Vector) -> tuple[Vector, Vector]:
    """Each chunk's number in order of first appearance, and the distinct chunks, space-separated.

    `text` is bytes that end with a space. This is `str.split` and a dictionary, without an
    object for each token.
    """
    most = len(text) // 2 + 1
    numbers, starts = np.empty(most, np.int32), np.zeros(most + 1, np.int32)
    distinct = np.empty(len(text), np.uint8)
    table = np.zeros(1 << 16, _ENTRY)
    chunks = known = start = 0
    key = np.uint64(0)
    for end, byte in enumerate(text):
        if byte != _SPACE:
            # Up to eight bytes, the key is the chunk itself, and nothing needs comparing.
            key = (key << np.uint64(8) | key >> np.uint64(56)) ^ np.uint64(byte)
            continue
        if end > start:
            size, slot = end - start, _slot(key, len(table))
            while table[slot].length:
                entry = table[slot]
                is_like = entry.key == key and entry.length == size
                if is_like and (
                    size <= 8 or _same(distinct, starts[entry.number], text, start, size)
                ):
                    break
                slot = (slot + 1) & (len(table) - 1)
            entry = table[slot]
            if not entry.length:
                entry.key, entry.length, entry.number = key, size, known
                starts[known + 1] = starts[known] + size + 1
                for k in range(size + 1):
                    distinct[starts[known] + k] = text[start + k]
                known += 1
            numbers[chunks] = entry.number
            chunks += 1
            if 2 * known > len(table):
                table = _enlarged(table)
        start, key = end + 1, np.uint64(0)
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


@njit(inline="always")
def _slot(key: np.uint64, slots: int) -> int:
    mixed = (key ^ key >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(mixed >> np.uint64(36))) & (slots - 1)


@njit
def _same(first: Vector, first_start: int, second: Vector, second_start: int, size: int) -> bool:
    same = 0
    for k in range(size):
        same += first[first_start + k] == second[second_start + k]
    return same == size


@njit
def _enlarged(table: Vector) -> Vector:
    larger = np.zeros(4 * len(table), _ENTRY)
    for entry in table:
        if entry.length:
            slot = _slot(entry.key, len(larger))
            while larger[slot].length:
                slot = (slot + 1) & (len(larger) - 1)
            larger[slot] = entry
    return larger
