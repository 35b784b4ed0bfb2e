"""Which words get a vector: the commonest, and those that the benchmarks need."""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial

import pandas as pd

from phrasesim.datasets import benchmarks
from phrasesim.errors import DataUnavailableError
from phrasesim.io.stimuli import load_stimuli
from phrasesim.text.tokens import tokenize

log = logging.getLogger(__name__)

_BENCHMARKS: dict[str, tuple[Callable[[], pd.DataFrame], list[str]]] = {
    "ranking": (load_stimuli, ["phrase"]),
    "phrases": (benchmarks.load_phrase_ratings, ["phrase1", "phrase2"]),
    "wordsim353": (partial(benchmarks.load_word_pairs, "wordsim353"), ["word1", "word2"]),
    "simlex999": (partial(benchmarks.load_word_pairs, "simlex999"), ["word1", "word2"]),
    "paraphrase": (benchmarks.load_paraphrases, ["sentence1", "sentence2"]),
    "sts3k": (benchmarks.load_sts3k, ["phrase1", "phrase2"]),
}
ALL_BENCHMARKS = tuple(_BENCHMARKS)
SHORT_BENCHMARKS = ALL_BENCHMARKS[:4]


def benchmark_words(names: Iterable[str]) -> tuple[set[str], list[str]]:
    """The words of those benchmarks that are within reach, and their names."""
    words: set[str] = set()
    reached = []
    for name in names:
        load, columns = _BENCHMARKS[name]
        try:
            words.update(tokenize(" ".join(set(load()[columns].to_numpy().ravel()))))
            reached.append(name)
        except DataUnavailableError as error:
            log.warning("rare words of the %s benchmark will have no vectors: %s", name, error)
    return words, reached


def require(names: Iterable[str]) -> None:
    """For a model that holds only these benchmarks' words, and so is useless without them."""
    for name in names:
        _BENCHMARKS[name][0]()


def by_frequency(freq: Mapping[str, int]) -> list[str]:
    """Commonest first; ties go alphabetically, so the order of the shards cannot matter."""
    return sorted(sorted(freq), key=freq.__getitem__, reverse=True)


def choose(ranked: list[str], commonest: int, needed: Collection[str]) -> list[str]:
    return ranked[:commonest] + [word for word in ranked[commonest:] if word in needed]
