"""Text shards as arrays of word numbers, and the word frequencies that come with them."""

import io
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain, count
from pathlib import Path

import numpy as np

from phrasesim.arrays import Vector
from phrasesim.text.tokens import SENTENCE_END, tokenize
from phrasesim.training.encoding_kernel import number_chunks
from phrasesim.training.workspace import Workspace

BOUNDARY = "\0"

_SPLIT = bytes(
    ord(char.lower()) if char.isalnum() or char == BOUNDARY else 32 for char in map(chr, range(128))
) + bytes(range(128, 256))


def encode(text: str) -> tuple[list[str], Vector]:
    """The distinct words of `text`, and the text as their numbers; 0 parts sentences.

    The result is that of `tokenize` on each of `split_sentences`, many times faster: ASCII is
    lower-cased and split in one pass over the bytes, and `tokenize` sees only the distinct
    chunks that hold anything else.
    """
    marked = f"{BOUNDARY} {SENTENCE_END.sub(f' {BOUNDARY} ', text)} {BOUNDARY} "
    chunks, joined = number_chunks(np.frombuffer(marked.encode().translate(_SPLIT), np.uint8))

    distinct = joined.tobytes().decode().split(" ")[:-1]
    expansions = [(chunk,) if chunk.isascii() else tokenize(chunk) for chunk in distinct]
    numbers: dict[str, int] = defaultdict(count().__next__)
    flat = np.fromiter(map(numbers.__getitem__, chain.from_iterable(expansions)), np.int32)
    sizes = np.fromiter(map(len, expansions), np.int32, len(expansions))
    repeats = sizes[chunks]
    shift = np.repeat(np.cumsum(sizes)[chunks] - np.cumsum(repeats), repeats)
    return list(numbers), flat[shift + np.arange(len(shift))]


def _encode_shard(shard: bytes) -> bytes:
    words, ids = encode(shard.decode())
    buffer = io.BytesIO()
    np.savez(
        buffer,
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        ids=ids.astype(np.min_scalar_type(len(words))),
        freq=np.bincount(ids).astype(np.uint32),
    )
    return buffer.getvalue()


def _open(shard: bytes, array: str) -> tuple[list[str], Vector]:
    with np.load(io.BytesIO(shard)) as arrays:
        return arrays["words"].tobytes().decode().split("\n"), arrays[array]


def renumber(shard: bytes, numbers: Mapping[str, int], default: int) -> Vector:
    """An encoded shard in a vocabulary's own numbers, with `default` for the other words."""
    words, ids = _open(shard, "ids")
    return np.array([numbers.get(word, default) for word in words], np.int32)[ids]


def encoded_shards(
    workspace: Workspace, max_words: int | None = None
) -> tuple[list[Path], Counter[str]]:
    """The shards that first reach `max_words` (or all of them), and their word frequencies."""
    paths = workspace.derive(workspace.step("tokens"), _encode_shard, workspace.shards)
    freq: dict[str, int] = defaultdict(int)
    used, total = [], 0
    for path in paths:
        words, counts = _open(path.read_bytes(), "freq")
        for word, number in zip(words[1:], counts[1:].tolist(), strict=True):
            freq[word] += number
        used.append(path)
        total += int(counts[1:].sum())
        if max_words and total >= max_words:
            break
    return used, Counter(freq)
