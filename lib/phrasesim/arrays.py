"""Names for arrays, so that a signature reads like its formula."""

from typing import Any

from numpy.typing import NDArray

Vector = NDArray[Any]
Matrix = NDArray[Any]
