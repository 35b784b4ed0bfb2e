"""Word vectors that are not lines of text: other libraries' objects, and NumPy's files."""

import json
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from phrasesim.errors import InputError, require
from phrasesim.io.archives import DAMAGE, one_member
from phrasesim.io.decoding import decode
from phrasesim.spaces.space import Space

Entries = Iterable[tuple[Any, Any]]

PICKLE = (
    "is a pickle, which could run code and is never opened. If you trust it, load it in Python "
    "and pass the vectors, or export them: gensim's with vectors.save_word2vec_format('v.txt'), "
    "others with numpy.savez('v.npz', words=list(words), vectors=matrix)"
)


def entries_of(source: Any, words: Collection[str] | None) -> Entries:
    """Each word of an object, or of a spaCy pipeline's folder, with its vector."""
    if isinstance(source, Path):
        source = require("spacy.vocab", "parse").Vocab().from_disk(source / "vocab")
    source = getattr(source, "wv", source)  # a whole gensim model
    if hasattr(source, "key_to_index"):
        unseen = sorted(words or ()) if getattr(source, "bucket", 0) else []  # fastText has any
        return ((word, source[word]) for word in [*source.index_to_key, *unseen])
    if isinstance(source, pd.DataFrame):
        return zip(source.index, source.to_numpy(), strict=True)
    if hasattr(vocab := getattr(source, "vocab", source), "strings"):
        rows, matrix = vocab.vectors.key2row, vocab.vectors.data
        return ((vocab.strings[key], matrix[row]) for key, row in rows.items())
    if hasattr(source, "keys"):
        return ((word, source[word]) for word in source.keys())  # noqa: SIM118
    if isinstance(source, tuple) and len(source) == 2:
        space = Space(*source)
        return zip(space.keys, space.matrix, strict=True)
    raise InputError(
        "word vectors are a file, a Space, a dict, a DataFrame, gensim's KeyedVectors, a spaCy "
        f"pipeline or a pair (words, matrix), and not a {type(source).__name__}"
    )


def numpy_entries(path: Path) -> Entries:
    """A matrix with its words, in the same `.npz` or in a list beside it; or an array a word."""
    try:
        with path.open("rb") as stream:
            held = np.load(stream, allow_pickle=False)
            arrays = {"": held} if isinstance(held, np.ndarray) else dict(held)
    except (ValueError, *DAMAGE) as error:
        fault = PICKLE if "allow_pickle" in str(error) else f"is damaged or cut off: {error}"
        raise InputError(f"{path} {fault}") from error
    matrices = [array for array in arrays.values() if np.ndim(array) == 2]
    lists = [array for array in arrays.values() if np.ndim(array) and array.dtype.kind in "US"]
    if not matrices and not lists and len(arrays) > 1:
        return arrays.items()
    if len(matrices) != 1 or len(lists) > 1:
        raise InputError(f"{path} must hold one matrix, and at most one list of words")
    words = lists[0] if lists else _list_beside(path)
    if len(words) != len(matrices[0]):
        raise InputError(f"{path} has {len(matrices[0]):,} rows for {len(words):,} listed words")
    return zip(words, matrices[0], strict=True)


def _list_beside(path: Path) -> list[str]:
    stem = re.escape(path.stem)
    named = re.compile(rf"({stem}[._-])?(words|vocab\w*)(\.txt|\.lst|\.json)?|{stem}\.txt")
    found = sorted(file for file in path.parent.iterdir() if named.fullmatch(file.name))
    found = [file for file in found if file.name.startswith(path.stem)] or found
    if len(found) != 1:
        raise InputError(
            f"{path} needs one list of its words beside it, as {path.stem}.vocab or words.txt, "
            f"and has {' and '.join(f.name for f in found) or 'none'} (or pass (words, matrix))"
        )
    return read_word_list(found[0])


def read_word_list(path: Path) -> list[str]:
    """A word a line, perhaps with its count after it; or JSON, as a list or as {word: row}."""
    with one_member(path) as stream:
        text = decode(stream.read(), str(path))
    if path.suffix != ".json":
        lines = list(filter(None, (line.strip(" \t") for line in re.split("[\r\n]", text))))
        counted = [match[1] for line in lines if (match := re.fullmatch(r"(.+?)[ \t]+\d+", line))]
        return counted if len(counted) == len(lines) else lines  # "route 66" is a word
    try:
        words = json.loads(text)
        return sorted(words, key=words.__getitem__) if isinstance(words, dict) else list(words)
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is not a list of words: {error}") from error
