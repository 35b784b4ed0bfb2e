"""Other people's models, from the Hugging Face hub or a folder, behind the `modern` extra."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from phrasesim.arrays import Matrix, as_floats
from phrasesim.datasets.sources import is_offline
from phrasesim.errors import DataUnavailableError, InputError, require

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"

ModelKind = Literal["encoder", "causal", "encoder-decoder", "cross-encoder"]


def load_pretrained(loader: Any, repository: str, **options: Any) -> Any:
    try:
        return loader(repository, local_files_only=is_offline(), trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        if "trust_remote_code" in str(error):
            raise InputError(
                f"{repository} needs its own code, which phrasesim does not run: "
                "load it yourself, and pass a function to evaluate in Python"
            ) from error
        why = str(error).strip().split("\n")[0]
        if Path(repository).is_dir():
            raise InputError(f"the folder {repository} holds no whole model: {why}") from error
        if is_offline():
            why = "it is not a folder or in the cache, and PHRASESIM_OFFLINE forbids a download"
        raise DataUnavailableError(f"cannot get the model {repository}: {why}") from error


def model_kind(repository: str) -> ModelKind:
    """What a transformer was made for, from its configuration alone."""
    folder = Path(repository)
    if folder.is_dir() and not (folder / "config.json").is_file():
        raise InputError(f"the folder {repository} holds no model: it has no config.json")
    library = require("transformers", "modern")
    config = load_pretrained(library.AutoConfig.from_pretrained, repository)
    architecture = (config.architectures or [""])[0]
    if architecture.endswith("ForSequenceClassification"):
        return "cross-encoder"
    if config.is_encoder_decoder:
        return "encoder-decoder"
    if saved_as := getattr(library, architecture, None):
        return "causal" if saved_as.can_generate() else "encoder"
    is_masked = type(config) in library.MODEL_FOR_MASKED_LM_MAPPING  # BERT has a causal form too
    is_causal = type(config) in library.MODEL_FOR_CAUSAL_LM_MAPPING and not is_masked
    return "causal" if is_causal else "encoder"


def _saved_file(repository: str, name: str) -> str:
    """The text of one of a model's files, or nothing if it has no such file."""
    find = require("transformers.utils", "modern").cached_file
    try:
        return Path(load_pretrained(find, repository, filename=name)).read_text("utf-8")
    except (InputError, DataUnavailableError):
        return ""


def _encoder_class(repository: str) -> str:
    """`SentenceTransformer` would average any model's last layer, and say nothing."""
    modules = _saved_file(repository, "modules.json")
    if re.search("(?i)splade|sparse_?encoder", modules or Path(repository).name):
        return "SparseEncoder"
    if re.search("(?i)pylate|multi_?vector", modules):
        raise InputError(f"{repository} gives a vector a token: pass its scores as similarity=")
    try:
        kind = model_kind(repository)
    except (InputError, DataUnavailableError):
        if not modules:  # a model of modules need not be a transformer
            raise
        kind = "encoder"
    if kind == "cross-encoder":
        raise InputError(f"{repository} is a cross-encoder: use cross-encoder:{repository}")
    if kind != "encoder" and not modules:
        raise InputError(f"{repository} writes text, and is no encoder: use judge:{repository}")
    return "SentenceTransformer"


@dataclass
class Pretrained:
    """A model by its name on the hub, or by its folder."""

    repository: str

    @property
    def revision(self) -> str:
        """The commit of the weights that were loaded; empty for a folder."""
        if Path(self.repository).is_dir():
            return ""
        hub = require("huggingface_hub", "modern")
        config = hub.try_to_load_from_cache(self.repository, "config.json")
        return Path(config).parent.name if isinstance(config, str) else ""

    @property
    def record(self) -> dict[str, Any]:
        """What a file of stored scores says of the model that made it."""
        versions = {package: version(package) for package in ("torch", "transformers")}
        return {"repository": self.repository, "revision": self.revision, **versions}


class SentenceEncoder(Pretrained):
    """A dense or sparse sentence-transformers model. Plain BERT gets its last layer's mean."""

    def __init__(self, repository: str) -> None:
        super().__init__(repository)
        name = _encoder_class(repository)
        library = require("sentence_transformers", "modern")
        self._model = load_pretrained(getattr(library, name), repository)

    def __call__(self, phrases: Sequence[str]) -> Matrix:
        rows = self._model.encode(list(phrases), batch_size=128, show_progress_bar=False)
        return as_floats(rows)
