"""Composition functions, and the scorers that experiments take."""

from phrasesim.models.composer import Composer
from phrasesim.models.networks import MVRNN, RAE, load_network
from phrasesim.models.scene import SceneModel
from phrasesim.models.scorers import DynamicDM, Encoder, Scorer, by_distance

__all__ = [
    "MVRNN",
    "RAE",
    "Composer",
    "DynamicDM",
    "Encoder",
    "SceneModel",
    "Scorer",
    "by_distance",
    "load_network",
]
