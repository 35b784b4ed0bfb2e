"""Models by name, and the ways in which one may be handed over."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from phrasesim.errors import InputError
from phrasesim.evaluation import compositions
from phrasesim.evaluation.compositions import GRIDS, TensorProduct, load_composition
from phrasesim.evaluation.intake import CheckedModel, Kind, Settings
from phrasesim.evaluation.judge import CrossEncoder, Instructed, Judge
from phrasesim.evaluation.prompt import PROMPTS
from phrasesim.evaluation.stored import StoredScores, shipped_scores
from phrasesim.evaluation.tasks import Benchmark
from phrasesim.evaluation.tuning import CrossValidated
from phrasesim.io.hub import MINILM, MPNET, SentenceEncoder
from phrasesim.io.models import is_foreign, load_space
from phrasesim.io.stimuli import load_stimuli
from phrasesim.io.trained import vectors_for
from phrasesim.io.vectorfile import needed_words
from phrasesim.models import MVRNN, RAE, Composer
from phrasesim.models.lineup import SIX, six_models
from phrasesim.scene.baseline import role_overlap
from phrasesim.scene.hybrid import HybridModel
from phrasesim.scene.model import ABLATIONS, SceneModel
from phrasesim.spaces import Space
from phrasesim.spaces.modelfile import model_path

PRETRAINED: dict[str, tuple[type[SentenceEncoder | CrossEncoder | Instructed], str]] = {
    "minilm": (SentenceEncoder, MINILM),
    "mpnet": (SentenceEncoder, MPNET),
    "bert": (SentenceEncoder, "google-bert/bert-base-uncased"),
    "bart-mnli": (CrossEncoder, "facebook/bart-large-mnli"),
    "flan-t5": (Instructed, "google/flan-t5-base"),
}
NAMES = (*SIX, "static", "scene", "hybrid", "role-overlap", *PRETRAINED)


def find_model(name: str, prompt: Any = None) -> tuple[Any, Kind]:
    """The model that `--model` names, and its kind. `prompt` is for a judge."""
    prefix, _, rest = name.partition(":")
    if prefix in ("judge", "cross-encoder", "stored") and not rest:
        raise InputError(f"write {prefix}:NAME, with the model's name after the colon")
    if prefix == "judge":
        return Judge(rest, prompt or PROMPTS[0]), "similarity"
    if prefix == "cross-encoder":
        return CrossEncoder(rest), "similarity"
    if prefix == "stored":
        if rest not in shipped_scores():
            raise InputError(f"no scores of {rest!r} are stored: try {', '.join(shipped_scores())}")
        return StoredScores(rest), "similarity"
    if name in SIX:
        words = " ".join(load_stimuli()["phrase"]).split()
        return six_models(load_space("nlm-100"), scale_on=words)[name], "encoder"
    if name == "static":
        return Composer(load_space("static"), "sum"), "encoder"
    if name == "scene":
        return SceneModel.load(), "similarity"
    if name == "hybrid":
        return HybridModel.load(), "similarity"
    if name == "role-overlap":
        return role_overlap, "similarity"
    if name.removeprefix("scene-") in ABLATIONS:
        return SceneModel.load().without(name.removeprefix("scene-")), "similarity"
    if name in PRETRAINED:
        loader, repository = PRETRAINED[name]
        return loader(repository), "encoder" if loader is SentenceEncoder else "similarity"
    if name.endswith(".json"):
        return StoredScores(name), "similarity"
    if "/" in name or Path(name).is_dir():
        return SentenceEncoder(name), "encoder"
    raise InputError(
        f"no model is named {name!r}: choose from {', '.join(NAMES)}, or give a sentence "
        "encoder's folder or its name on the Hugging Face hub, judge:NAME, or a file of vectors"
    )


def _vectors_in(name: str) -> tuple[str, str] | None:
    """The vectors and composition of a name such as `product:sds`, `nlm-50` or `glove.txt`."""
    prefix, _, rest = name.partition(":")
    if rest and (compositions.names_a_composition(prefix) or model_path(prefix).is_file()):
        return rest, prefix
    if name in NAMES or name.endswith(".json"):
        return None
    return (name, "sum") if model_path(name).is_file() or is_foreign(name) else None


def _composed(
    vectors: Any, compose: Any, words: set[str], settings: Settings
) -> CheckedModel | CrossValidated:
    # A subset of one of our spaces would lose the lemmas that only a word's tag leads to.
    is_ours = isinstance(vectors, Space) or not is_foreign(vectors)
    load = partial(load_space, vectors, words=None if is_ours else words)
    if compose == "tensor":
        if settings.measure != "cosine":
            raise InputError("tensor products are compared by the cosine only")
        return CheckedModel(TensorProduct(load()), "similarity", settings)
    if isinstance(compose, str) and compose in GRIDS:
        space = load()
        candidates = {name: Composer(space, load_composition(name)) for name in GRIDS[compose]}
        return CrossValidated(candidates, settings)
    composition, space = load_composition(compose), load()
    if isinstance(composition, RAE | MVRNN):
        space = vectors_for(composition.source if compose is composition else compose, space)
    return CheckedModel(Composer(space, composition), "encoder", settings)


@dataclass(frozen=True, eq=False)
class Entry:
    """A model as it was handed over. `evaluate` describes each field."""

    model: Any = None
    similarity: Any = None
    distance: Any = None
    vectors: Any = None
    compose: Any = None
    prompt: Any = None

    def __post_init__(self) -> None:
        ways = self.model, self.similarity, self.distance, self.vectors
        if sum(way is not None for way in ways) != 1:
            raise InputError("give exactly one of a model, similarity=, distance= and vectors=")
        if self.compose is not None and self.vectors is None:
            raise InputError("a composition needs word vectors to compose")
        if self.prompt is not None and not names_a_judge(self.model):
            raise InputError("a prompt needs a model of the form judge:NAME")

    def load(
        self, tasks: Mapping[str, Benchmark], settings: Settings
    ) -> CheckedModel | CrossValidated:
        is_named = isinstance(self.model, str | Path)
        composed = _vectors_in(str(self.model)) if is_named else None
        if self.vectors is not None:
            composed = self.vectors, self.compose or "sum"
        if composed:
            words = needed_words([phrase for task in tasks.values() for phrase in task.phrases()])
            return _composed(*composed, words, settings)
        if is_named:
            return CheckedModel(*find_model(str(self.model), self.prompt), settings)
        if self.model is not None:
            return CheckedModel(self.model, "encoder", settings)

        if self.similarity is not None:
            scorer = CheckedModel(self.similarity, "similarity", settings)
        else:
            scorer = CheckedModel(self.distance, "distance", settings)
        scorer.check_direction(next(iter(tasks.values())).phrases())
        return scorer


def names_a_judge(model: Any) -> bool:
    return isinstance(model, str) and model.startswith("judge:")
