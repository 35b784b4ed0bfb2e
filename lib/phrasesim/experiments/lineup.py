"""The models that each paper compares, by the names used in the results."""

from collections.abc import Collection, Iterable
from pathlib import Path

from phrasesim.models import MVRNN, RAE, Composer, DynamicDM, Scorer, by_distance, load_network
from phrasesim.models.composition import COMPOSITIONS
from phrasesim.spaces import Space
from phrasesim.spaces.dm import DistributionalMemory


def parameter_free(
    space: Space, rms: float = 1.0, scale_on: Iterable[str] | None = None
) -> dict[str, Composer]:
    """Sum, Product and their syntactic forms. tanh makes scale matter, so `rms` sets it."""
    scaled = space.scaled(rms, scale_on)
    return {name: Composer(scaled, name) for name in COMPOSITIONS}


def six_models(
    space: Space,
    rae: str | Path = "rae-nlm-unfolding",
    mvrnn: str | Path = "mvrnn",
    scale_on: Iterable[str] | None = None,
) -> dict[str, Composer]:
    """Gershman & Tenenbaum's models, with networks trained on the 100-d embeddings."""
    networks = {"rae": load_network(rae), "mvrnn": load_network(mvrnn)}
    trained = {name: Composer(space, network) for name, network in networks.items()}
    return parameter_free(space, scale_on=scale_on) | trained


def untrained_networks(space: Space, seed: int = 0) -> dict[str, Composer]:
    return {
        "rae": Composer(space, RAE.untrained(space.dim, seed)),
        "mvrnn": Composer(space, MVRNN.untrained(list(space.keys), space.dim, seed=seed)),
    }


def three_compositions(
    space: Space, space100: Space, stop_words: Collection[str] = (), rae: str | Path | None = None
) -> dict[str, Composer]:
    """Blacoe & Lapata's +, x and RAE for one space. The RAE takes 100 dimensions and every word."""
    return {
        "sum": Composer(space, "sum", stop_words),
        "product": Composer(space, "product", stop_words),
        "rae": Composer(space100, load_network(rae or f"rae-{space100.name}")),
    }


def dynamic_scorers(memory: DistributionalMemory) -> dict[str, Scorer]:
    """DM's row of Table 3: dynamic dimensions for + and x, the fixed ones for the RAE."""
    rae = by_distance(Composer(memory.space, load_network("rae-dm")))
    return {"sum": DynamicDM(memory, "sum"), "product": DynamicDM(memory, "product"), "rae": rae}
