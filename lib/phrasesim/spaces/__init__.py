"""Word vectors, their files, and their formulas in plain NumPy."""

from pathlib import Path

import numpy as np

from phrasesim.errors import InputError
from phrasesim.spaces.modelfile import read_model, read_record, unpack_words
from phrasesim.spaces.space import Space, cosine

__all__ = ["Space", "cosine", "load_space", "read_record"]


def load_space(name: str | Path, dim: int | None = None) -> Space:
    """A shipped space (`sds`, `dm`, `nlm-50`, `nlm-100`), or a file from `phrasesim train`.

    For the SDS, `dim` keeps only that many of the commonest contexts.
    """
    from phrasesim.spaces.dm import load_memory
    from phrasesim.spaces.sds import load_cooccurrences

    match read_record(name)["kind"]:
        case "sds":
            return load_cooccurrences(name).space(dim)
        case "dm":
            space = load_memory(name).space
        case "nlm":
            _, arrays = read_model(name, "nlm")
            space = Space(
                unpack_words(arrays["words"]), arrays["vectors"].astype(np.float32), "nlm"
            )
        case kind:
            raise InputError(f"{name} holds a model of kind {kind!r}, not word vectors")
    if dim not in (None, space.dim):
        raise InputError(f"{name} has {space.dim} dimensions, not {dim}")
    return space
