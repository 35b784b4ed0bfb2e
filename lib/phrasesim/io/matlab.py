"""MATLAB files, in which Socher and colleagues published their networks and vectors."""

import zlib
from pathlib import Path
from typing import IO

import numpy as np
from scipy.io.matlab import MatReadError, loadmat

from phrasesim.arrays import Matrix, Vector
from phrasesim.errors import InputError
from phrasesim.io.archives import one_member, peek
from phrasesim.models.networks import RAE


def is_matlab(start: bytes) -> bool:
    return start.startswith((b"MATLAB 5.0 MAT-file", b"MATLAB 7.3 MAT-file"))


def read_matlab(stream: IO[bytes], name: str, *variables: str) -> list[Matrix]:
    try:
        found = loadmat(stream, variable_names=variables)
    except NotImplementedError as error:
        raise InputError(f"{name} is in MATLAB's 7.3 format: save it again with -v7") from error
    except (MatReadError, OSError, ValueError, TypeError, IndexError, zlib.error) as error:
        raise InputError(f"{name} is damaged or cut off: {error}") from error
    if missing := [v for v in variables if v not in found or not found[v].size]:
        raise InputError(f"{name} has nothing in {' or '.join(missing)}")
    return [found[variable] for variable in variables]


def matlab_entries(stream: IO[bytes], name: str) -> list[tuple[str, Vector]]:
    matrix, words = read_matlab(stream, name, "We", "words")
    if matrix.dtype.kind not in "fiu" or matrix.shape[1:] != (words.size,):
        raise InputError(f"{name}: We is not a column of numbers for each of {words.size} words")
    spelt = ("".join(map(str, np.ravel(letters))).rstrip() for letters in words.ravel())
    return list(zip(spelt, matrix.T.astype(np.float32), strict=True))


def read_rae(path: Path) -> RAE:
    with one_member(path) as stream:
        if not is_matlab(peek(stream)):
            raise InputError(f"{path} is neither a phrasesim model file nor a MATLAB file")
        left, right, bias = read_matlab(stream, str(path), "W1", "W2", "b1")
    if any(array.dtype.kind not in "fiu" for array in (left, right, bias)):
        raise InputError(f"{path}: W1, W2 and b1 must hold numbers")
    if not left.shape == right.shape == (bias.size, bias.size):
        raise InputError(f"{path}: W1 and W2 must be square, with a row for each number of b1")
    return RAE([(np.hstack([left, right]), bias.ravel())], unit_inputs=False)
