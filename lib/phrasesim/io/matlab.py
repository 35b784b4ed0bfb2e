"""MATLAB files, in which Socher and colleagues published their networks and vectors."""

import zlib
from typing import IO

from scipy.io.matlab import MatReadError, loadmat

from phrasesim.arrays import Matrix
from phrasesim.errors import InputError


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
