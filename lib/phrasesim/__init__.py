"""Two papers on how word meanings combine, rebuilt. docs/api.md says what stays compatible."""

# ruff: noqa: F401
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from phrasesim.datasets.rankings import load_cohort
    from phrasesim.errors import PhrasesimError, PhrasesimWarning
    from phrasesim.evaluation import compare, evaluate
    from phrasesim.io.models import load_memory, load_network, load_space
    from phrasesim.io.rankings import read_rankings
    from phrasesim.io.stimuli import load_stimuli
    from phrasesim.models import Composer, by_distance
    from phrasesim.replication.rerun import replicate
    from phrasesim.report.latex import to_latex
    from phrasesim.scene.hybrid import HybridModel
    from phrasesim.scene.model import SceneModel
    from phrasesim.spaces import Space

_HOMES = {
    "Composer": "models",
    "HybridModel": "scene.hybrid",
    "PhrasesimError": "errors",
    "PhrasesimWarning": "errors",
    "SceneModel": "scene.model",
    "Space": "spaces",
    "by_distance": "models",
    "compare": "evaluation",
    "evaluate": "evaluation",
    "load_cohort": "datasets.rankings",
    "load_memory": "io.models",
    "load_network": "io.models",
    "load_space": "io.models",
    "load_stimuli": "io.stimuli",
    "read_rankings": "io.rankings",
    "replicate": "replication.rerun",
    "to_latex": "report.latex",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    # Lazy, so that `--help` and each training worker start without pandas and SciPy.
    if name in _HOMES:
        return getattr(import_module(f"phrasesim.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'phrasesim' has no attribute {name!r}")
