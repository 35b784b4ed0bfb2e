"""The models that each paper compares, by the names used in the results."""

from collections.abc import Collection, Iterable

from phrasesim.models.composer import Composer
from phrasesim.models.composition import Composition
from phrasesim.models.networks import MVRNN, RAE, read_network
from phrasesim.models.scorers import DynamicDM, Scorer, by_distance
from phrasesim.spaces import Space
from phrasesim.spaces.dm import DistributionalMemory

PARAMETER_FREE = ("sum", "syntactic_sum", "product", "syntactic_product")
SIX = (*PARAMETER_FREE, "rae", "mvrnn")


def parameter_free(
    space: Space, rms: float = 1.0, scale_on: Iterable[str] | None = None
) -> dict[str, Composer]:
    """Sum, Product and their syntactic forms. tanh makes scale matter, so `rms` sets it."""
    scaled = space.scaled(rms, scale_on)
    return {name: Composer(scaled, name) for name in PARAMETER_FREE}


def six_models(
    space: Space,
    rae: Composition | None = None,
    mvrnn: Composition | None = None,
    scale_on: Iterable[str] | None = None,
) -> dict[str, Composer]:
    """Gershman & Tenenbaum's models. By default the networks are ours, for the 100-d NLM."""
    return parameter_free(space, scale_on=scale_on) | {
        "rae": Composer(space, rae or read_network("rae-nlm-unfolding")),
        "mvrnn": Composer(space, mvrnn or read_network("mvrnn")),
    }


def untrained_networks(space: Space, seed: int = 0) -> dict[str, Composer]:
    return {
        "rae": Composer(space, RAE.untrained(space.dim, seed)),
        "mvrnn": Composer(space, MVRNN.untrained(list(space.keys), space.dim, seed=seed)),
    }


def three_compositions(
    space: Space, space100: Space, stop_words: Collection[str] = (), rae: Composition | None = None
) -> dict[str, Composer]:
    """Blacoe & Lapata's +, x and RAE for one space. The RAE takes 100 dimensions and every word."""
    return {
        "sum": Composer(space, "sum", stop_words),
        "product": Composer(space, "product", stop_words),
        "rae": Composer(space100, rae or read_network(f"rae-{space100.name}")),
    }


def dynamic_scorers(memory: DistributionalMemory) -> dict[str, Scorer]:
    """DM's row of Table 3: dynamic dimensions for + and x, the fixed ones for the RAE."""
    rae = by_distance(Composer(memory.space, read_network("rae-dm")))
    return {"sum": DynamicDM(memory, "sum"), "product": DynamicDM(memory, "product"), "rae": rae}
