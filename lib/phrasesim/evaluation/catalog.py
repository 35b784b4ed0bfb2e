"""Models and word vectors by name."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from phrasesim.errors import InputError
from phrasesim.evaluation.pretrained import PRETRAINED, SentenceEncoder
from phrasesim.evaluation.stored import StoredScores
from phrasesim.io.models import load_network, load_space
from phrasesim.io.stimuli import load_stimuli
from phrasesim.models import Composer
from phrasesim.models.composition import COMPOSITIONS
from phrasesim.models.lineup import SIX, six_models
from phrasesim.scene.model import ABLATIONS, SceneModel
from phrasesim.spaces import Space
from phrasesim.spaces.modelfile import model_path

PAPER_MODELS = SIX
NAMES = (*PAPER_MODELS, "static", "scene", *PRETRAINED)


def load_model(name: str) -> tuple[Any, int]:
    """The model, and 0 if it is an encoder or 1 if it scores similarity."""
    if name in PAPER_MODELS:
        words = " ".join(load_stimuli()["phrase"]).split()
        return six_models(load_space("nlm-100"), scale_on=words)[name], 0
    if name == "static":
        return Composer(load_space("static"), "sum"), 0
    if name == "scene":
        return SceneModel.load(), 1
    if name.removeprefix("scene-") in ABLATIONS:
        return SceneModel.load().without(name.removeprefix("scene-")), 1
    if name in PRETRAINED:
        kind, repository = PRETRAINED[name]
        return kind(repository), int(kind is not SentenceEncoder)
    if name.endswith(".json"):
        return StoredScores(name), 1
    if "/" in name or Path(name).is_dir():
        return SentenceEncoder(name), 0
    raise InputError(
        f"no model is named {name!r}: choose from {', '.join(NAMES)}, "
        "or give a sentence encoder's folder or its name on the Hugging Face hub"
    )


def composer(vectors: Any, compose: Any, words: Collection[str]) -> Composer:
    """An encoder from a file, a `Space` or a mapping, with vectors for `words` at least."""
    if isinstance(compose, str | Path) and compose not in COMPOSITIONS:
        if not model_path(compose).is_file():
            raise InputError(
                f"no composition is named {str(compose)!r}: choose from "
                f"{', '.join(COMPOSITIONS)}, or give a network's name or file"
            )
        compose = load_network(compose)
    if isinstance(vectors, str | Path):
        vectors = load_space(vectors, words=words)
    elif not isinstance(vectors, Space):
        vectors = _from_mapping(vectors, words)
    return Composer(vectors, compose)


def _from_mapping(vectors: Any, words: Collection[str]) -> Space:
    if not hasattr(vectors, "keys") and not hasattr(vectors, "key_to_index"):
        raise InputError("vectors must be a file, a Space, or a mapping from words to vectors")
    spellings = {word: (word, word.title(), word.upper()) for word in sorted(words)}
    found = {w: next((s for s in forms if s in vectors), None) for w, forms in spellings.items()}
    rows = {word: np.asarray(vectors[key]) for word, key in found.items() if key is not None}
    if not rows:
        raise InputError("the vectors have none of the words that the tasks use")
    if len(shapes := {row.shape for row in rows.values()}) > 1:
        raise InputError(f"the word vectors differ in shape: {sorted(shapes)}")
    return Space(list(rows), np.array(list(rows.values())), "vectors")
