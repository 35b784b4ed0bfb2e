"""Pretrained transformers from the Hugging Face hub, behind the `modern` extra."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from phrasesim.arrays import Vector
from phrasesim.errors import InputError, require
from phrasesim.io.hub import MINILM, MPNET, Pretrained, SentenceEncoder, load_pretrained, model_kind
from phrasesim.models.scorers import pairwise

QUESTION = "Sentence 1: {}\nSentence 2: {}\nDo these two sentences mean the same thing? Yes or no?"


class _PairReader(Pretrained):
    """A model that reads both phrases at once."""

    architecture: str

    def __init__(self, repository: str) -> None:
        super().__init__(repository)
        library = require("transformers", "modern")
        self._tokenizer = load_pretrained(library.AutoTokenizer.from_pretrained, repository)
        self._model = load_pretrained(
            getattr(library, self.architecture).from_pretrained, repository, dtype="float32"
        )

    def _logits(self, *texts: Sequence[str], **inputs: Any) -> Any:
        batch = self._tokenizer(
            *map(list, texts), padding=True, truncation=True, return_tensors="pt"
        )
        with require("torch", "modern").inference_mode():
            return self._model(**batch, **inputs).logits


class Entailment(_PairReader):
    """The log-odds that the first phrase entails the second."""

    architecture = "AutoModelForSequenceClassification"

    @pairwise
    def __call__(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        logits = self._logits(first, second).numpy()
        labels = {name.lower(): at for at, name in self._model.config.id2label.items()}
        others = np.delete(logits, labels["entailment"], axis=1)
        return logits[:, labels["entailment"]] - np.logaddexp.reduce(others, axis=1)


class CrossEncoder(Entailment):
    """A classifier of pairs: its one output, or else the log-odds of its label "entailment"."""

    def __init__(self, repository: str) -> None:
        if model_kind(repository) != "cross-encoder":
            raise InputError(f"{repository} is no classifier of pairs: leave out cross-encoder:")
        super().__init__(repository)
        labels = [name.lower() for name in self._model.config.id2label.values()]
        if len(labels) > 1 and "entailment" not in labels:
            raise InputError(
                f"none of the labels of {repository} is a similarity ({', '.join(labels)}): "
                "write a function of two lists of phrases, and pass it as similarity="
            )

    @pairwise
    def __call__(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        if self._model.config.num_labels == 1:
            return self._logits(first, second).numpy()[:, 0]
        return super().__call__(first, second)


class Instructed(_PairReader):
    """The log-odds of "yes" against "no", when an encoder-decoder is asked `QUESTION`."""

    architecture = "AutoModelForSeq2SeqLM"

    @pairwise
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
    "minilm": (SentenceEncoder, MINILM),
    "mpnet": (SentenceEncoder, MPNET),
    "bert": (SentenceEncoder, "google-bert/bert-base-uncased"),
    "bart-mnli": (Entailment, "facebook/bart-large-mnli"),
    "flan-t5": (Instructed, "google/flan-t5-base"),
}
