"""Two papers on how word meanings combine, rebuilt.

The names in `__all__` are public and stable. The modules behind them may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from phrasesim.datasets.rankings import load_cohort, read_rankings
    from phrasesim.datasets.stimuli import load_stimuli
    from phrasesim.errors import PhrasesimError, PhrasesimWarning
    from phrasesim.evaluation import evaluate
    from phrasesim.models import Composer, SceneModel, by_distance, load_network
    from phrasesim.spaces import Space, load_space

__all__ = [
    "Composer",
    "PhrasesimError",
    "PhrasesimWarning",
    "SceneModel",
    "Space",
    "by_distance",
    "evaluate",
    "load_cohort",
    "load_network",
    "load_space",
    "load_stimuli",
    "read_rankings",
]

_HOMES = ("errors", "datasets.stimuli", "datasets.rankings", "spaces", "models", "evaluation")


def __getattr__(name: str) -> Any:
    # Lazy, so that `--help` and each training worker start without pandas and SciPy.
    if name in __all__:
        modules = (import_module(f"phrasesim.{home}") for home in _HOMES)
        return next(getattr(module, name) for module in modules if hasattr(module, name))
    raise AttributeError(f"module 'phrasesim' has no attribute {name!r}")
