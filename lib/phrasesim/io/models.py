"""Loaders that take a shipped model's name, a file of ours, or somebody else's file."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from phrasesim.errors import InputError
from phrasesim.io.archives import is_member, one_member, peek
from phrasesim.io.decoding import first_block
from phrasesim.io.matlab import is_matlab, read_matlab
from phrasesim.io.spaces import read_space
from phrasesim.io.typedm import is_typedm, read_typedm
from phrasesim.io.vectorfile import read_vectors
from phrasesim.models.networks import MVRNN, RAE, read_network
from phrasesim.spaces.dm import DistributionalMemory, read_memory
from phrasesim.spaces.modelfile import model_path
from phrasesim.spaces.space import Space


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
    space = _read_foreign(Path(name), words) if is_foreign(name) else read_space(name, dim)
    if dim not in (None, space.dim) and space.name != "sds":
        raise InputError(f"{name} has {space.dim} dimensions, not {dim}")
    return space if words is None else space.subset(word.lower() for word in words)


def load_memory(name: str | Path = "dm") -> DistributionalMemory:
    """The shipped Distributional Memory, a file from `phrasesim train dm`, or TypeDM's tuples."""
    if not is_foreign(name):
        return read_memory(name)
    with one_member(Path(name)) as stream:
        if not is_typedm(first_block(stream)):
            raise InputError(f"{name} does not start with a line of word, link, word, weight")
        return read_typedm(stream, str(name))


def _read_foreign(path: Path, words: Collection[str] | None) -> Space:
    with one_member(path) as stream:
        if is_typedm(first_block(stream)):
            return read_typedm(stream, str(path)).space
        return read_vectors(stream, path, words)


def is_foreign(name: str | Path) -> bool:
    """Whether `name` is somebody else's file, or a file inside somebody's archive."""
    path = model_path(name)
    if not path.is_file():
        return is_member(path)
    with path.open("rb") as stream:
        return b"record.npy" not in stream.read(64) and path.suffix != ".npz"


def _socher_rae(path: Path) -> RAE:
    with one_member(path) as stream:
        if not is_matlab(peek(stream)):
            raise InputError(f"{path} is neither a phrasesim model file nor a MATLAB file")
        left, right, bias = read_matlab(stream, str(path), "W1", "W2", "b1")
    if any(array.dtype.kind not in "fiu" for array in (left, right, bias)):
        raise InputError(f"{path}: W1, W2 and b1 must hold numbers")
    if not left.shape == right.shape == (bias.size, bias.size):
        raise InputError(f"{path}: W1 and W2 must be square, with a row for each number of b1")
    return RAE([(np.hstack([left, right]), bias.ravel())], unit_inputs=False)


def load_network(name: str | Path) -> RAE | MVRNN:
    """Load a trained composition function, for `Composer`.

    Args:
        name: `rae-sds`, `rae-dm`, `rae-nlm`, `rae-nlm-unfolding`, `rae-nlm-hidden` or `mvrnn`; a
            file from `phrasesim train`; or Socher's `params.mat`.
    """
    if is_foreign(name):
        return _socher_rae(Path(name))
    return read_network(name)
