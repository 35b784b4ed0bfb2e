"""Any space that `phrasesim train` wrote."""

from pathlib import Path

import numpy as np

from phrasesim.errors import InputError
from phrasesim.spaces.dm import read_memory
from phrasesim.spaces.modelfile import read_model, read_record, unpack_words
from phrasesim.spaces.sds import load_cooccurrences
from phrasesim.spaces.space import Space
from phrasesim.spaces.static import load_static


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
