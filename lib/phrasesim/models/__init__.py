"""Composition functions, and the scorers that experiments take."""

from phrasesim.models.composer import Composer
from phrasesim.models.networks import MVRNN, RAE
from phrasesim.models.scorers import Encoder, Scorer, by_distance

__all__ = ["MVRNN", "RAE", "Composer", "Encoder", "Scorer", "by_distance"]
