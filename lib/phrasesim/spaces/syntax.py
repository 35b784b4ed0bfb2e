"""Stored trees and tags for sentences that may not be shipped: found by hash, without words."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from phrasesim.spaces.modelfile import Record, pack_words, read_model, unpack_words, write_model
from phrasesim.text.phrases import Phrase
from phrasesim.text.tokens import tokenize
from phrasesim.text.trees import from_shape, to_shape


def _fingerprint(sentence: str) -> str:
    return hashlib.sha256(" ".join(tokenize(sentence)).encode()).hexdigest()[:16]


def write_syntax(path: Path, record: Record, parsed: Mapping[str, Phrase]) -> None:
    lines = {
        _fingerprint(sentence): f"{to_shape(phrase.tree)} {' '.join(phrase.tags)}"
        for sentence, phrase in parsed.items()
        if phrase.tree is not None
    }
    arrays = {"hashes": pack_words(list(lines)), "lines": pack_words(list(lines.values()))}
    write_model(path, "syntax", record | {"counts": {"sentences": len(lines)}}, arrays)


def with_syntax(sentences: Iterable[str]) -> list[str]:
    """The sentences, each carrying its stored tree and tags if it has any."""
    _, arrays = read_model("msrpc-syntax", "syntax")
    lines = dict(zip(unpack_words(arrays["hashes"]), unpack_words(arrays["lines"]), strict=True))

    def attach(sentence: str) -> str:
        shape, *tags = lines.get(_fingerprint(sentence), "").split(" ")
        return Phrase(sentence, from_shape(shape), tags) if shape else sentence

    return [attach(sentence) for sentence in sentences]
