"""Word vectors and their formulas, in plain NumPy."""

from phrasesim.spaces.modelfile import read_record
from phrasesim.spaces.space import Space, cosine

__all__ = ["Space", "cosine", "read_record"]
