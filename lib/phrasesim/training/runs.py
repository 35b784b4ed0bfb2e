"""Cuts a model down to what the ranking and phrase tasks need, so that further runs can ship."""

from pathlib import Path

from phrasesim.spaces.modelfile import (
    pack_words,
    read_model,
    read_record,
    unpack_words,
    write_model,
)
from phrasesim.training import vocabulary

#: The arrays that have a row for each word.
_BY_WORD = ("vectors", "left", "right", "diagonal")


def cut_down(whole: Path, path: Path) -> None:
    """Keep the rows of the two tasks' words, and leave out a network's decoder."""
    kind = read_record(whole)["kind"]
    record, stored = read_model(whole, kind)
    arrays = {name: array for name, array in stored.items() if not name.startswith("decoder")}
    if "words" in arrays:
        needed = set(vocabulary.benchmark_words(["ranking", "phrases"])[0])
        words = unpack_words(arrays["words"])
        rows = [row for row, word in enumerate(words) if word in needed]
        arrays |= {name: arrays[name][rows] for name in _BY_WORD if name in arrays}
        arrays["words"] = pack_words([words[row] for row in rows])
    write_model(path, kind, record, arrays)
