"""Other people's models, from the Hugging Face hub or a folder, behind the `modern` extra."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from phrasesim.arrays import Matrix
from phrasesim.datasets.sources import is_offline
from phrasesim.errors import DataUnavailableError, InputError, require

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"


ModelKind = Literal["encoder", "causal", "encoder-decoder", "cross-encoder"]


def load_pretrained(loader: Any, repository: str, **options: Any) -> Any:
    try:
        return loader(repository, local_files_only=is_offline(), **options)
    except (OSError, ValueError) as error:
        why = str(error).strip().split("\n")[0]
        if Path(repository).is_dir():
            raise InputError(f"the folder {repository} holds no whole model: {why}") from error
        if is_offline():
            why = "it is not a folder or in the cache, and PHRASESIM_OFFLINE forbids a download"
        raise DataUnavailableError(f"cannot get the model {repository}: {why}") from error


def model_kind(repository: str) -> ModelKind:
    """What a transformer was made for, from its configuration alone."""
    library = require("transformers", "modern")
    config = load_pretrained(library.AutoConfig.from_pretrained, repository)
    architecture = "".join(config.architectures or [])
    if architecture.endswith("ForSequenceClassification"):
        return "cross-encoder"
    if config.is_encoder_decoder:
        return "encoder-decoder"
    if architecture.endswith(("ForCausalLM", "LMHeadModel")):
        return "causal"
    return "encoder"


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
        return Path(hub.try_to_load_from_cache(self.repository, "config.json")).parent.name

    @property
    def record(self) -> dict[str, Any]:
        """What a file of stored scores says of the model that made it."""
        versions = {package: version(package) for package in ("torch", "transformers")}
        return {"repository": self.repository, "revision": self.revision, **versions}


class SentenceEncoder(Pretrained):
    """A sentence-transformers model. A plain BERT gets the mean of its last layer's vectors."""

    def __init__(self, repository: str) -> None:
        super().__init__(repository)
        library = require("sentence_transformers", "modern")
        self._model = load_pretrained(library.SentenceTransformer, repository)

    def __call__(self, phrases: Sequence[str]) -> Matrix:
        return self._model.encode(list(phrases), batch_size=128, show_progress_bar=False)
