"""Loaders that take a shipped model's name, a file of ours, or somebody else's file."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from phrasesim.errors import InputError
from phrasesim.files import with_home
from phrasesim.models.networks import MVRNN, RAE, read_network
from phrasesim.spaces.dm import DistributionalMemory, read_memory
from phrasesim.spaces.modelfile import model_path, read_model, read_record, unpack_words
from phrasesim.spaces.sds import load_cooccurrences
from phrasesim.spaces.space import Space, unit_length


def load_space(name: Any, dim: int | None = None, words: Collection[str] | None = None) -> Space:
    """Load word vectors.

    Args:
        name: A shipped space (`sds-forms`, `sds`, `dm`, `nlm-50`, `nlm-100`, `static`), a file
            from `phrasesim train`, anyone's file of vectors, or a spaCy pipeline's folder. Or a
            dict, gensim's `KeyedVectors`, a DataFrame indexed by word, a spaCy pipeline, or a
            pair `(words, matrix)`.
        dim: For the SDS, keep only this many of the commonest contexts. Any other space must
            have this many dimensions.
        words: Keep only the vectors that these words use, which spares time and memory.
    """
    if isinstance(name, Space):
        space = name
    elif is_foreign(name):
        from phrasesim.io.vectorfile import read_space

        source = _path(name) if isinstance(name, str | Path) else name
        space = replace(read_space(source, words), source=source)
    else:
        space = replace(_our_space(_path(name), dim), source=name)
    if dim not in (None, space.dim) and space.name != "sds":
        raise InputError(f"the vectors have {space.dim} dimensions, not {dim}")
    return space if words is None else space.subset(word.lower() for word in words)


def load_memory(name: str | Path = "dm") -> DistributionalMemory:
    """The shipped Distributional Memory, a file from `phrasesim train dm`, or TypeDM's tuples."""
    if is_foreign(name):
        from phrasesim.io.originals import load_typedm

        return load_typedm(_path(name))
    return read_memory(_path(name))


def load_network(name: str | Path) -> RAE | MVRNN:
    """Load a trained composition function, for `Composer`.

    Args:
        name: `rae-sds-forms`, `rae-sds`, `rae-dm`, `rae-nlm`, `rae-nlm-unfolding`,
            `rae-nlm-hidden` or `mvrnn`; a file from `phrasesim train`; or Socher's `params.mat`.
    """
    if is_foreign(name):
        from phrasesim.io.originals import read_rae

        return read_rae(_path(name))
    return read_network(_path(name))


def is_foreign(name: Any) -> bool:
    """Whether `name` is an object, somebody else's file, or a file inside somebody's archive."""
    if not isinstance(name, str | Path):
        return True
    path = _path(name)
    if not path.is_file():
        return (path / "vocab/vectors").is_file() or any(up.is_file() for up in path.parents)
    with path.open("rb") as stream:
        return b"record.npy" not in stream.read(64)


def _path(name: str | Path) -> Path:
    return Path(with_home(model_path(name)))


def _our_space(path: Path, dim: int | None) -> Space:
    match read_record(path)["kind"]:
        case "sds":
            return load_cooccurrences(path).space(dim)
        case "dm":
            return read_memory(path).space
        case "static":
            _, arrays = read_model(path, "static")
            words, forms, lemmas = (unpack_words(arrays[k]) for k in ("words", "forms", "lemmas"))
            lemma = dict(zip(forms, lemmas, strict=True))
            vectors = unit_length(arrays["vectors"].astype(np.float32))
            return Space(words, vectors, "static", lambda word, tag: (lemma.get(word, word), word))
        case "nlm":
            _, arrays = read_model(path, "nlm")
            return Space(unpack_words(arrays["words"]), arrays["vectors"].astype(np.float32), "nlm")
        case kind:
            raise InputError(f"{path} holds a model of kind {kind!r}, not word vectors")
