"""The simple distributional space: counts of nearby words, as probability ratios."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from phrasesim.arrays import Matrix, Vector
from phrasesim.spaces.modelfile import (
    Arrays,
    pack_counts,
    pack_words,
    read_model,
    unpack_counts,
    unpack_words,
)
from phrasesim.spaces.space import Space

WINDOW = 5


def cooccurrence_counts(
    sentences: Iterable[Sequence[str]],
    words: Sequence[str],
    contexts: Sequence[str],
    window: int = WINDOW,
) -> Matrix:
    """How often each context is within `window` words of each word: Blacoe & Lapata, eq. 2.

    A token is not its own neighbour; see `Cooccurrences.space` for the literal reading.
    """
    pairs = Counter(
        (word, sentence[k])
        for sentence in sentences
        for t, word in enumerate(sentence)
        for k in range(max(t - window, 0), min(t + window + 1, len(sentence)))
        if k != t
    )
    return np.array([[pairs[word, context] for context in contexts] for word in words])


def context_ratios(counts: Matrix, word_freq: Vector, context_freq: Vector, total: int) -> Matrix:
    """p(context | word) / p(context): Blacoe & Lapata, eq. 3."""
    return (counts / word_freq[:, None]) * (total / context_freq)


@dataclass(frozen=True, eq=False, repr=False)
class Cooccurrences:
    """All that eq. 3 needs. Words and contexts are in order of falling frequency."""

    words: list[str]
    contexts: list[str]
    counts: Matrix
    word_freq: Vector
    context_freq: Vector
    total: int
    lemmas: Mapping[str, str] = field(default_factory=dict)

    def space(self, dim: int | None = None, count_self: bool = False) -> Space:
        """The space of the `dim` commonest contexts.

        With `count_self`, a token is in its own window, as eq. 2 literally says.
        """
        counts, contexts = self.counts[:, :dim], self.contexts[:dim]
        if count_self:
            counts = counts.copy()
            rows = {word: row for row, word in enumerate(self.words)}
            for column, context in enumerate(contexts):
                if context in rows:
                    counts[rows[context], column] += self.context_freq[column]
        ratios = np.empty(counts.shape, np.float32)
        for start in range(0, len(counts), 32):  # in blocks that fit the processor's cache
            block = slice(start, start + 32)
            ratios[block] = context_ratios(
                counts[block], self.word_freq[block], self.context_freq[:dim], self.total
            )
        return self.with_rows(ratios)

    def subset(self, words: Iterable[str]) -> "Cooccurrences":
        """Only the rows that `words` may use, which makes `space` quick."""
        wanted = {key for word in words for key in (word, self.lemmas.get(word))}
        rows = [row for row, word in enumerate(self.words) if word in wanted]
        kept = [self.words[row] for row in rows]
        return replace(self, words=kept, counts=self.counts[rows], word_freq=self.word_freq[rows])

    def with_rows(self, vectors: Matrix) -> Space:
        """These words and their lemma look-up, with any vectors."""
        lemmas = self.lemmas
        return Space(self.words, vectors, "sds", lambda word, tag: (lemmas.get(word, word), word))

    def to_arrays(self) -> Arrays:
        return {
            "words": pack_words(self.words),
            "contexts": pack_words(self.contexts),
            **pack_counts("counts", self.counts),
            "word_freq": self.word_freq,
            "context_freq": self.context_freq,
            "total": np.array(self.total),
            "forms": pack_words(list(self.lemmas)),
            "lemmas": pack_words(list(self.lemmas.values())),
        }


def load_cooccurrences(name: str | Path = "sds") -> Cooccurrences:
    _, arrays = read_model(name, "sds")
    return Cooccurrences(
        unpack_words(arrays["words"]),
        unpack_words(arrays["contexts"]),
        unpack_counts("counts", arrays),
        arrays["word_freq"],
        arrays["context_freq"],
        int(arrays["total"]),
        dict(zip(unpack_words(arrays["forms"]), unpack_words(arrays["lemmas"]), strict=True)),
    )
