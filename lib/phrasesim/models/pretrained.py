"""Pretrained transformers from the Hugging Face hub, behind the `modern` extra."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from phrasesim.arrays import Matrix, Vector
from phrasesim.datasets.sources import is_offline
from phrasesim.errors import DataUnavailableError, require

QUESTION = "Sentence 1: {}\nSentence 2: {}\nDo these two sentences mean the same thing? Yes or no?"


def _load(loader: Any, repository: str) -> Any:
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
        self._model = _load(library.SentenceTransformer, repository)

    def __call__(self, phrases: Sequence[str]) -> Matrix:
        return self._model.encode(list(phrases), batch_size=128, show_progress_bar=False)


class _Judge(Pretrained):
    """A model that reads both phrases at once."""

    architecture: str

    def __init__(self, repository: str) -> None:
        super().__init__(repository)
        library = require("transformers", "modern")
        self._tokenizer = _load(library.AutoTokenizer.from_pretrained, repository)
        self._model = _load(getattr(library, self.architecture).from_pretrained, repository)

    def _logits(self, *texts: Sequence[str], **inputs: Any) -> Any:
        batch = self._tokenizer(
            *map(list, texts), padding=True, truncation=True, return_tensors="pt"
        )
        with require("torch", "modern").inference_mode():
            return self._model(**batch, **inputs).logits


class Entailment(_Judge):
    """The log-odds that the first phrase entails the second."""

    architecture = "AutoModelForSequenceClassification"

    def __call__(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        logits = self._logits(first, second).numpy()
        labels = {name.lower(): at for name, at in self._model.config.label2id.items()}
        others = np.delete(logits, labels["entailment"], axis=1)
        return logits[:, labels["entailment"]] - np.logaddexp.reduce(others, axis=1)


class Instructed(_Judge):
    """The log-odds of "yes" against "no", when an encoder-decoder is asked `QUESTION`."""

    architecture = "AutoModelForSeq2SeqLM"

    def __call__(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        start = require("torch", "modern").full(
            (len(first), 1), self._model.config.decoder_start_token_id
        )
        prompts = list(map(QUESTION.format, first, second))
        logits = self._logits(prompts, decoder_input_ids=start)[:, 0].numpy()
        yes, no = (
            np.logaddexp.reduce(logits[:, self._first_tokens(answer, answer.title())], axis=1)
            for answer in ("yes", "no")
        )
        return yes - no

    def _first_tokens(self, *words: str) -> list[int]:
        return [self._tokenizer.encode(word, add_special_tokens=False)[0] for word in words]


PRETRAINED: dict[str, tuple[type[SentenceEncoder | Entailment | Instructed], str]] = {
    "minilm": (SentenceEncoder, "sentence-transformers/all-MiniLM-L6-v2"),
    "mpnet": (SentenceEncoder, "sentence-transformers/all-mpnet-base-v2"),
    "bert": (SentenceEncoder, "google-bert/bert-base-uncased"),
    "bart-mnli": (Entailment, "facebook/bart-large-mnli"),
    "flan-t5": (Instructed, "google/flan-t5-base"),
}
