"""Text shards as arrays of word numbers, and the word frequencies that come with them."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasesim.arrays import Vector
from phrasesim.spaces.modelfile import pack_words
from phrasesim.text.tokens import SENTENCE_END, tokenize
from phrasesim.training.vocabulary import by_frequency
from phrasesim.training.workspace import Workspace, blaming

BOUNDARY = "\0"

#: For `bytes.translate`: ASCII letters go to lower case, and ASCII punctuation to spaces.
_PLAIN = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) == BOUNDARY else ord(" ")
    for byte in range(256)
).lower()


def encode(text: str) -> tuple[list[str], Vector]:
    """The distinct words of `text`, and the text as their numbers; 0 parts sentences.

    The result is that of `tokenize` on each of `split_sentences`, several times faster: Arrow
    splits and numbers the text, and `tokenize` sees only the distinct chunks that are not ASCII.
    """
    marked = f"{BOUNDARY} {SENTENCE_END.sub(f' {BOUNDARY} ', text)} {BOUNDARY}"
    chunks = _numbered([marked.encode().translate(_PLAIN)])
    is_unusual = pc.invert(pc.string_is_ascii(chunks.dictionary))
    unusual = _as_list(chunks.dictionary.filter(is_unusual))
    spelt = pa.array([" ".join(tokenize(chunk)) for chunk in unusual], pa.large_string())
    spellings = pc.replace_with_mask(chunks.dictionary, is_unusual, spelt)

    # A chunk may be one word, several ("it’s") or none ("…").
    parts = pc.ascii_split_whitespace(pc.if_else(pc.equal(spellings, ""), None, spellings))
    words = parts.flatten().dictionary_encode()
    numbers_of_chunk = pa.ListArray.from_arrays(parts.offsets, words.indices)
    return _as_list(words.dictionary), numbers_of_chunk.take(chunks.indices).flatten().to_numpy()


def _numbered(texts: list[bytes]) -> pa.DictionaryArray:
    """What stands between the blanks of `texts`, numbered in order of first appearance."""
    split = pc.ascii_split_whitespace(pa.array(texts, pa.large_string()))
    return split.flatten().dictionary_encode()


def _as_list(words: pa.Array) -> list[str]:
    return words.to_numpy(zero_copy_only=False).tolist()  # many times faster than `to_pylist`


def _encode_shard(shard: bytes) -> bytes:
    words, ids = encode(shard.decode())
    buffer = io.BytesIO()
    np.savez(
        buffer,
        words=pack_words(words),
        ids=ids.astype(np.min_scalar_type(len(words))),
        freq=np.bincount(ids).astype(np.uint32),
    )
    return buffer.getvalue()


@dataclass(frozen=True, eq=False, repr=False)
class EncodedCorpus:
    """Each shard numbers its own words. `places` says where those are in `words`, shard by shard.

    The first of `words` is `BOUNDARY`, whose `freq` is 0.
    """

    shards: list[Path]
    words: list[str]
    freq: Vector
    places: list[Vector]

    def ranked(self) -> list[str]:
        return by_frequency(dict(zip(self.words[1:], self.freq[1:].tolist(), strict=True)))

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
            listings.append(arrays["words"].tobytes())
            freqs.append(arrays["freq"])
        shards.append(path)
        total += int(freqs[-1][1:].sum())
        if max_words and total >= max_words:
            break
    numbered = _numbered(listings)
    places, words = numbered.indices.to_numpy(), _as_list(numbered.dictionary)
    freq = np.bincount(places, np.concatenate(freqs)).astype(np.int64)
    freq[0] = 0
    return EncodedCorpus(shards, words, freq, np.split(places, np.cumsum([len(f) for f in freqs])))
