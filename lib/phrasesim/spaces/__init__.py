"""Word vectors, their files, and their formulas in plain NumPy."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from phrasesim.datasets.archives import peek
from phrasesim.errors import InputError
from phrasesim.spaces.dm import DistributionalMemory, read_memory
from phrasesim.spaces.modelfile import is_foreign, read_model, read_record, unpack_words
from phrasesim.spaces.sds import load_cooccurrences
from phrasesim.spaces.space import Space, cosine
from phrasesim.spaces.static import load_static
from phrasesim.spaces.typedm import is_typedm, read_typedm
from phrasesim.spaces.vectorfile import one_member, read_vectors

__all__ = ["Space", "cosine", "load_memory", "load_space", "read_record"]


def load_space(
    name: str | Path, dim: int | None = None, words: Collection[str] | None = None
) -> Space:
    """Load word vectors.

    Args:
        name: A shipped space (`sds`, `dm`, `nlm-50`, `nlm-100`, `static`), a file from
            `phrasesim train`, or anyone's file of vectors, whose format is told from its content.
        dim: For the SDS, keep only this many of the commonest contexts. Any other space must
            have this many dimensions.
        words: Keep only the vectors that these words use, which spares time and memory.
    """
    space = _read_foreign(Path(name), words) if is_foreign(name) else _read_ours(name, dim)
    if dim not in (None, space.dim) and space.name != "sds":
        raise InputError(f"{name} has {space.dim} dimensions, not {dim}")
    return space if words is None else space.subset(word.lower() for word in words)


def load_memory(name: str | Path = "dm") -> DistributionalMemory:
    """The shipped Distributional Memory, a file from `phrasesim train dm`, or TypeDM's tuples."""
    if not is_foreign(name):
        return read_memory(name)
    with one_member(Path(name)) as stream:
        if not is_typedm(peek(stream)):
            raise InputError(f"{name} does not start with a line of word, link, word, weight")
        return read_typedm(stream, str(name))


def _read_foreign(path: Path, words: Collection[str] | None) -> Space:
    with one_member(path) as stream:
        if is_typedm(peek(stream)):
            return read_typedm(stream, str(path)).space
        return read_vectors(stream, path, words)


def _read_ours(name: str | Path, dim: int | None) -> Space:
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
