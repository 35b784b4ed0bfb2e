"""Mitchell & Lapata's (2010) other composition functions, for `Composer` and `--compose`.

They join two vectors. A longer phrase is joined from the right, as (a (b c)), with no parser.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from phrasesim.arrays import Vector
from phrasesim.errors import InputError
from phrasesim.io.models import load_network
from phrasesim.io.tables import to_number
from phrasesim.models import Composer
from phrasesim.models.composition import COMPOSITIONS, Leaves
from phrasesim.spaces.modelfile import model_path
from phrasesim.spaces.space import Space, cosine, unit_length


def weighted_sum(u: Vector, v: Vector, alpha: float) -> Vector:
    """p = alpha u + (1 − alpha) v."""
    return alpha * u + (1 - alpha) * v


def dilation(u: Vector, v: Vector, stretch: float) -> Vector:
    """p = (u·u)v + (λ − 1)(u·v)u: the part of v along u becomes λ = `stretch` times as long.

    It is scaled to unit length, which changes no cosine, so that no long phrase overflows.
    """
    return unit_length((u @ u) * v + (stretch - 1) * (u @ v) * u)


def reverse_dilation(u: Vector, v: Vector, stretch: float) -> Vector:
    """The second word stretches the first."""
    return dilation(v, u, stretch)


def convolution(u: Vector, v: Vector) -> Vector:
    """Circular convolution: p[i] is the sum over j of u[j] v[i − j], which wraps around."""
    return np.fft.irfft(np.fft.rfft(u) * np.fft.rfft(v), len(u))


def from_the_right(join: Callable[..., Vector], parameter: float, leaves: Leaves) -> Vector:
    phrase = leaves.vectors[-1]
    for word in leaves.vectors[-2::-1]:
        phrase = join(word, phrase, parameter)
    return phrase


def convolve(leaves: Leaves) -> Vector:
    """Convolution ignores order. Each step is scaled to unit length, so that none overflows."""
    phrase, *others = unit_length(leaves.bag)
    for word in others:
        phrase = unit_length(convolution(phrase, word))
    return phrase


@dataclass(frozen=True, eq=False)
class TensorProduct:
    """A scorer: the cosine of u ⊗ v with x ⊗ y, which is cos(u, x) cos(v, y).

    The products, with millions of numbers each, are never formed. Phrases with different numbers
    of words lie in different spaces, and get NaN.
    """

    space: Space

    def __call__(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        words = Composer(self.space, "sum")
        scores = np.full(len(first), np.nan)
        for row, pair in enumerate(zip(first, second, strict=True)):
            these, those = (words.leaves(phrase).vectors for phrase in pair)
            if len(these) == len(those) > 0:
                scores[row] = cosine(these, those).prod()
        return scores

    def missing_words(self, phrases: Sequence[str]) -> list[str]:
        return Composer(self.space, "sum").missing_words(phrases)


WITH_A_PARAMETER = {join.__name__: join for join in (weighted_sum, dilation, reverse_dilation)}
_WEIGHTS = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9, 0, 1)
_STRETCHES = (2, 4, 8, 16, 32)

#: What cross-validation chooses from. A tie goes to the earlier.
GRIDS = {
    "weighted_sum": [f"weighted_sum={alpha}" for alpha in _WEIGHTS],
    "dilation": [f"{way}={by}" for by in _STRETCHES for way in ("dilation", "reverse_dilation")],
}
NAMES = (*COMPOSITIONS, *GRIDS, "tensor", "convolution")


def names_a_composition(text: str) -> bool:
    return text in NAMES or text.partition("=")[0] in WITH_A_PARAMETER


def load_composition(compose: Any) -> Any:
    """What `Composer` takes, from a name such as `dilation=4`, or a network's name or file."""
    if not isinstance(compose, str | Path) or compose in COMPOSITIONS:
        return compose
    if compose == "convolution":
        return convolve
    name, _, parameter = str(compose).partition("=")
    if name in WITH_A_PARAMETER:
        if not np.isfinite(value := to_number(parameter)):
            raise InputError(f"{compose} needs a number, as in {name}=0.5")
        return partial(from_the_right, WITH_A_PARAMETER[name], value)
    if not model_path(compose).is_file():
        raise InputError(
            f"no composition is named {str(compose)!r}: choose from {', '.join(NAMES)}, "
            "or give a network's name or file"
        )
    return load_network(compose)
