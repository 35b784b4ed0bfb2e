"""Names for arrays, so that a signature reads like its formula, and one way to get an array."""

from collections.abc import Iterator, ValuesView
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[Any]
Matrix = NDArray[Any]


def as_floats(numbers: Any) -> Matrix:
    """A tensor, a sparse matrix, a table or rows as an array. Single precision stays single."""
    if hasattr(numbers, "detach"):
        numbers = numbers.detach().cpu().to_dense()
        numbers = numbers if numbers.element_size() == 8 else numbers.float()
    if hasattr(numbers, "toarray"):
        numbers = numbers.toarray()
    if isinstance(numbers, Iterator | ValuesView) or getattr(numbers, "ndim", 0) == 1:
        numbers = list(numbers)  # also a column whose cells are vectors
    if isinstance(numbers, list) and numbers and hasattr(numbers[0], "detach"):
        numbers = [as_floats(row) for row in numbers]
    array = np.asarray(numbers)
    precision = np.float32 if array.dtype in (np.float16, np.float32) else np.float64
    return array.astype(precision, casting="same_kind", copy=False)
