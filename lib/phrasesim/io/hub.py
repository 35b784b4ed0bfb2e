"""Other people's models, from the Hugging Face hub or a folder, behind the `modern` extra."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from phrasesim.arrays import Matrix
from phrasesim.datasets.sources import is_offline
from phrasesim.errors import DataUnavailableError, require

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"


def load_pretrained(loader: Any, repository: str) -> Any:
    try:
        return loader(repository, local_files_only=is_offline())
    except OSError as error:
        why = "PHRASESIM_OFFLINE forbids a download" if is_offline() else str(error).split("\n")[0]
        raise DataUnavailableError(f"cannot get the model {repository}: {why}") from error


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


class SentenceEncoder(Pretrained):
    """A sentence-transformers model. A plain BERT gets the mean of its last layer's vectors."""

    def __init__(self, repository: str) -> None:
        super().__init__(repository)
        library = require("sentence_transformers", "modern")
        self._model = load_pretrained(library.SentenceTransformer, repository)

    def __call__(self, phrases: Sequence[str]) -> Matrix:
        return self._model.encode(list(phrases), batch_size=128, show_progress_bar=False)
