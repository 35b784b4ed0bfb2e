"""What a sentence encoder makes of a text, and of each word in it."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phrasesim.arrays import Matrix, Vector
from phrasesim.errors import require
from phrasesim.io.hub import Pretrained, load_pretrained
from phrasesim.spaces.space import unit_length
from phrasesim.text.tokens import WORD

_BATCH = 32
# As many word pieces as MiniLM reads at once. A longer text is read in several windows.
_WINDOW = 256


class Context(NamedTuple):
    """Vectors of unit length: `gist` for the whole text, and one for each lower-cased word."""

    gist: Vector
    words: dict[str, Vector]


class ContextEncoder(Pretrained):
    """One pass of a transformer gives both: a vector is the mean of its word pieces' vectors."""

    def __init__(self, repository: str) -> None:
        super().__init__(repository)
        library = require("transformers", "modern")
        self._tokenizer = load_pretrained(library.AutoTokenizer.from_pretrained, repository)
        self._model = load_pretrained(library.AutoModel.from_pretrained, repository)

    def __call__(self, texts: Sequence[str]) -> list[Context]:
        texts = [unicodedata.normalize("NFC", text) for text in texts]
        if not texts:
            return []
        windows = self._tokenizer(
            texts,
            truncation=True,
            max_length=_WINDOW,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        spans = defaultdict(list)
        vectors: dict[int, list[Matrix]] = defaultdict(list)
        for window, encoded in enumerate(self._encode(windows["input_ids"])):
            number = windows["overflow_to_sample_mapping"][window]
            spans[number].extend(windows["offset_mapping"][window])
            vectors[number].extend(encoded)
        return [_context(text, spans[n], np.array(vectors[n])) for n, text in enumerate(texts)]

    def _encode(self, windows: list[list[int]]) -> list[Matrix]:
        """A vector for each piece. Windows of like length share a batch, so that it pads little."""
        order = sorted(range(len(windows)), key=lambda window: len(windows[window]))
        encoded = {}
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            ids = {"input_ids": [windows[window] for window in batch]}
            with require("torch", "modern").inference_mode():
                output = self._model(**self._tokenizer.pad(ids, return_tensors="pt"))
            for window, padded in zip(batch, output.last_hidden_state.numpy(), strict=True):
                encoded[window] = padded[: len(windows[window])]
        return [encoded[window] for window in range(len(windows))]


def _context(text: str, spans: list[tuple[int, int]], vectors: Matrix) -> Context:
    """`spans` holds the first character of each word piece, and the one after its last."""
    word_at = {}
    for word in WORD.finditer(text):
        word_at.update(dict.fromkeys(range(*word.span()), word.group().lower()))
    pieces = defaultdict(list)
    for (start, end), vector in zip(spans, vectors, strict=True):
        if end > start and start in word_at:
            pieces[word_at[start]].append(vector)
    words = {word: unit_length(np.sum(own, axis=0)) for word, own in pieces.items()}
    return Context(unit_length(vectors.sum(axis=0, dtype=float)), words)
