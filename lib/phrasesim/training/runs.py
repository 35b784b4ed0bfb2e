"""Cuts a model down to what the ranking and phrase tasks need, so that further runs can ship."""

from pathlib import Path

from phrasesim.spaces import modelfile
from phrasesim.training import vocabulary

TASKS = ("ranking", "phrases")
#: The arrays that have a row for each word.
_BY_WORD = ("vectors", "left", "right", "diagonal")


def cut_down(whole: Path, path: Path) -> None:
    """Keep the rows of the two tasks' words, and leave out a network's decoder."""
    kind = modelfile.read_record(whole)["kind"]
    record, stored = modelfile.read_model(whole, kind)
    arrays = {name: array for name, array in stored.items() if not name.startswith("decoder")}
    if "words" in arrays:
        needed = set(vocabulary.benchmark_words(TASKS)[0])
        words = modelfile.unpack_words(arrays["words"])
        rows = [row for row, word in enumerate(words) if word in needed]
        arrays |= {name: arrays[name][rows] for name in _BY_WORD if name in arrays}
        arrays["words"] = modelfile.pack_words([words[row] for row in rows])
    modelfile.write_model(path, kind, record, arrays)
    modelfile.write_record_beside(path)
