"""Any space that `phrasesim train` wrote."""

from pathlib import Path

import numpy as np

from phrasesim.errors import InputError
from phrasesim.spaces.dm import read_memory
from phrasesim.spaces.modelfile import read_model, read_record, unpack_words
from phrasesim.spaces.sds import load_cooccurrences
from phrasesim.spaces.space import Space, unit_length


def read_space(name: str | Path, dim: int | None = None) -> Space:
    match read_record(name)["kind"]:
        case "sds":
            return load_cooccurrences(name).space(dim)
        case "dm":
            return read_memory(name).space
        case "static":
            return load_static(name)
        case "nlm":
            _, arrays = read_model(name, "nlm")
            return Space(unpack_words(arrays["words"]), arrays["vectors"].astype(np.float32), "nlm")
        case kind:
            raise InputError(f"{name} holds a model of kind {kind!r}, not word vectors")


def load_static(name: str | Path = "static") -> Space:
    """One dense vector a lemma, from co-occurrence and a pretrained encoder."""
    _, arrays = read_model(name, "static")
    lemmas = dict(zip(unpack_words(arrays["forms"]), unpack_words(arrays["lemmas"]), strict=True))
    vectors = unit_length(arrays["vectors"].astype(np.float32))
    words = unpack_words(arrays["words"])
    return Space(words, vectors, "static", lambda word, tag: (lemmas.get(word, word), word))
