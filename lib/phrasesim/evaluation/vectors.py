"""Word vectors and a composition function, however the user gives them."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from phrasesim.errors import InputError
from phrasesim.evaluation.compositions import GRIDS, WITH_A_PARAMETER, TensorProduct, convolve
from phrasesim.evaluation.intake import CheckedModel, Settings
from phrasesim.evaluation.tuning import CrossValidated
from phrasesim.io.models import is_foreign, load_network, load_space
from phrasesim.io.trained import vectors_for
from phrasesim.models import MVRNN, RAE, Composer
from phrasesim.models.composition import COMPOSITIONS
from phrasesim.spaces import Space
from phrasesim.spaces.modelfile import model_path


def composition_names() -> list[str]:
    return [*COMPOSITIONS, *GRIDS, "tensor", "convolution"]


def names_a_composition(text: str) -> bool:
    return text in composition_names() or text.partition("=")[0] in WITH_A_PARAMETER


def load_composition(compose: Any) -> Any:
    """What `Composer` takes, from a name such as `dilation=4`, or a network's name or file."""
    if not isinstance(compose, str | Path) or compose in COMPOSITIONS:
        return compose
    if compose == "convolution":
        return convolve
    name, _, parameter = str(compose).partition("=")
    if name in WITH_A_PARAMETER:
        try:
            value = float(parameter)
        except ValueError:
            value = np.nan
        if not np.isfinite(value):
            raise InputError(f"{compose} needs a number, as in {name}=0.5")
        return WITH_A_PARAMETER[name](value)
    if not model_path(compose).is_file():
        raise InputError(
            f"no composition is named {str(compose)!r}: choose from "
            f"{', '.join(composition_names())}, or give a network's name or file"
        )
    return load_network(compose)


def compose_vectors(
    vectors: Any, compose: Any, words: Collection[str], settings: Settings
) -> CheckedModel | CrossValidated:
    if compose == "tensor":
        if settings.measure != "cosine":
            raise InputError("tensor products are compared by the cosine only")
        return CheckedModel(TensorProduct(_space(vectors, words)), "similarity", settings)
    if isinstance(compose, str) and compose in GRIDS:
        space = _space(vectors, words)
        candidates = {name: Composer(space, load_composition(name)) for name in GRIDS[compose]}
        return CrossValidated(candidates, settings)
    composition, space = load_composition(compose), _space(vectors, words)
    if isinstance(composition, RAE | MVRNN):
        space = vectors_for(composition.source if compose is composition else compose, space)
    return CheckedModel(Composer(space, composition), "encoder", settings)


def _space(vectors: Any, words: Collection[str]) -> Space:
    # A subset of one of our spaces would lose the lemmas that only a word's tag leads to.
    is_ours = isinstance(vectors, Space) or not is_foreign(vectors)
    return load_space(vectors, words=None if is_ours else words)
