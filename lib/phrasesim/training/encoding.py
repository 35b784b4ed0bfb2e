"""Text shards as arrays of word numbers, and the word frequencies that come with them."""

import io
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from phrasesim.arrays import Vector
from phrasesim.spaces.modelfile import pack_words, unpack_words
from phrasesim.text.tokens import tokenize
from phrasesim.training.encoding_kernel import expand_chunks, number_chunks
from phrasesim.training.splitting_kernel import split_text
from phrasesim.training.workspace import Workspace, blaming

BOUNDARY = "\0"


def _number(chunks: bytes | Vector) -> tuple[Vector, list[str]]:
    numbers, distinct = number_chunks(np.frombuffer(bytearray(chunks), np.uint8))
    return numbers, distinct.tobytes().decode().split(" ")[:-1]


def encode(text: str) -> tuple[list[str], Vector]:
    """The distinct words of `text`, and the text as their numbers; 0 parts sentences.

    The result is that of `tokenize` on each of `split_sentences`, many times faster: ASCII is
    lower-cased and split in one pass over the bytes, and `tokenize` sees only the distinct
    chunks that hold anything else.
    """
    return _encode(text.encode())


def _encode(text: bytes) -> tuple[list[str], Vector]:
    numbers, chunks = _number(split_text(text))
    sizes = np.ones(len(chunks), np.int32)
    for at in [at for at, chunk in enumerate(chunks) if not chunk.isascii()]:
        words = tokenize(chunks[at])
        chunks[at], sizes[at] = " ".join(words), len(words)
    word_numbers, words = _number(f"{' '.join(chunks)} ".encode())
    return words, expand_chunks(numbers, sizes, word_numbers)


def _encode_shard(shard: bytes) -> bytes:
    words, ids = _encode(shard)
    buffer = io.BytesIO()
    np.savez(
        buffer,
        words=pack_words(words),
        ids=ids.astype(np.min_scalar_type(len(words))),
        freq=np.bincount(ids).astype(np.uint32),
    )
    return buffer.getvalue()


def renumber(shard: bytes, numbers: Mapping[str, int], default: int) -> Vector:
    """An encoded shard in a vocabulary's own numbers, with `default` for the other words."""
    with np.load(io.BytesIO(shard)) as arrays:
        words, ids = unpack_words(arrays["words"]), arrays["ids"]
    return np.array([numbers.get(word, default) for word in words], np.int32)[ids]


@dataclass(frozen=True, eq=False, repr=False)
class EncodedCorpus:
    """Each shard numbers its own words. `places` says where those are in `words`, shard by shard.

    The first of `words` is `BOUNDARY`, whose `freq` is 0.
    """

    shards: list[Path]
    words: list[str]
    freq: Vector
    places: list[Vector]

    def text(self, shard: int, numbers: Vector) -> Vector:
        """A shard's text, with each word replaced by its entry in `numbers`."""
        with blaming(self.shards[shard]), np.load(self.shards[shard]) as arrays:
            return numbers[self.places[shard]][arrays["ids"]]


def encode_corpus(workspace: Workspace, max_words: int | None = None) -> EncodedCorpus:
    """The shards that first reach `max_words`, or all of them."""
    paths = workspace.derive(
        workspace.step("tokens"), _encode_shard, workspace.shards, threads=True
    )
    shards, listings, freqs, total = [], [], [], 0
    for path in paths:
        with blaming(path), path.open("rb") as stream, np.load(stream) as arrays:
            listings.append(arrays["words"].tobytes().replace(b"\n", b" ") + b" ")
            freqs.append(arrays["freq"])
        shards.append(path)
        total += int(freqs[-1][1:].sum())
        if max_words and total >= max_words:
            break
    places, words = _number(b"".join(listings))
    freq = np.bincount(places, np.concatenate(freqs)).astype(np.int64)
    freq[0] = 0
    return EncodedCorpus(shards, words, freq, np.split(places, np.cumsum([len(f) for f in freqs])))


def encoded_shards(
    workspace: Workspace, max_words: int | None = None
) -> tuple[list[Path], Counter[str]]:
    """The files of `encode_corpus`, and their word frequencies."""
    corpus = encode_corpus(workspace, max_words)
    freq = dict(zip(corpus.words[1:], corpus.freq[1:].tolist(), strict=True))
    return corpus.shards, Counter(freq)
