"""The models that Gershman & Tenenbaum compare, by the names used in the results."""

from collections.abc import Iterable

from phrasesim.models.composer import Composer
from phrasesim.models.networks import read_network
from phrasesim.spaces import Space

PARAMETER_FREE = ("sum", "syntactic_sum", "product", "syntactic_product")
SIX = (*PARAMETER_FREE, "rae", "mvrnn")


def parameter_free(
    space: Space, rms: float = 1.0, scale_on: Iterable[str] | None = None
) -> dict[str, Composer]:
    """Sum, Product and their syntactic forms. tanh makes scale matter, so `rms` sets it."""
    scaled = space.scaled(rms, scale_on)
    return {name: Composer(scaled, name) for name in PARAMETER_FREE}


def six_models(space: Space, scale_on: Iterable[str] | None = None) -> dict[str, Composer]:
    """All six. The two networks are ours, which were trained on the 100-d NLM."""
    return parameter_free(space, scale_on=scale_on) | {
        "rae": Composer(space, read_network("rae-nlm-unfolding")),
        "mvrnn": Composer(space, read_network("mvrnn")),
    }
