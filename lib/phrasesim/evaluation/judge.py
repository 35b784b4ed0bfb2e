"""Transformers that read both phrases at once: a language model as a judge, and a classifier."""

import copy
import inspect
import warnings
from collections import defaultdict
from collections.abc import Sequence
from os.path import commonprefix
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import logsumexp, softmax

from phrasesim.arrays import Matrix, Vector
from phrasesim.errors import InputError, PhrasesimWarning, require
from phrasesim.evaluation.prompt import PROMPTS, Prompt, load_prompt
from phrasesim.io.hub import Pretrained, load_pretrained, model_kind
from phrasesim.models.scorers import pairwise

QUESTION = "Sentence 1: {}\nSentence 2: {}\nDo these two sentences mean the same thing? Yes or no?"
#: Each row of a batch holds its own copy of the cached opening.
_ROWS = 32
_SELDOM = 0.1


class Judge(Pretrained):
    """Scores pairs with a causal or encoder-decoder language model, which generates nothing.

    With two answers the score is the log-odds of the second, and with more it is the expected
    place on the scale, from 1. Each pair is asked in both orders and gets the mean.
    """

    def __init__(self, repository: str, prompt: str | Path | Prompt = PROMPTS[0]) -> None:
        super().__init__(repository)
        self.prompt = prompt if isinstance(prompt, Prompt) else load_prompt(prompt)
        kind = model_kind(repository)
        if kind not in ("causal", "encoder-decoder"):
            use = f"cross-encoder:{repository}" if kind == "cross-encoder" else repository
            raise InputError(f"{repository} writes no text, so it cannot be a judge: use {use}")
        library = require("transformers", "modern")
        self._torch = require("torch", "modern")
        self._causal = kind == "causal"
        self._tokenizer = load_pretrained(library.AutoTokenizer.from_pretrained, repository)
        # Many tokenisers spell " 7" as a space and then the digit.
        self._space = (self._tokenizer.encode(" 7", add_special_tokens=False) or [0])[0]
        self._answers = [self._spellings(answer) for answer in self.prompt.answers]
        config = load_pretrained(library.AutoConfig.from_pretrained, repository)
        auto = library.AutoModelForCausalLM if self._causal else library.AutoModelForSeq2SeqLM
        if self._causal and type(config) not in library.MODEL_FOR_CAUSAL_LM_MAPPING:
            auto = library.AutoModelForImageTextToText
        self._model = load_pretrained(auto.from_pretrained, repository, dtype="float32")
        # transformers 5 renamed this argument, and takes an unknown name without complaint.
        arguments = inspect.signature(self._model.forward).parameters
        self._cache_name = "cache" if "cache" in arguments else "past_key_values"
        self._last_two = {"logits_to_keep": 2} if "logits_to_keep" in arguments else {}
        self._openings: dict[tuple[int, ...], Any] = {}
        self._on_answers: list[float] = []

    @pairwise
    def __call__(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        both_orders = self._ask([*first, *second], [*second, *first])
        return both_orders.reshape(2, -1).mean(axis=0).astype(np.float32)

    def _ask(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        log_p = self.answer_log_probabilities(list(map(self.tokens, first, second)))
        on_answers = np.exp(log_p).sum(axis=1)
        if not self._on_answers and on_answers.mean() < _SELDOM:
            warnings.warn(
                f"{self.repository} would begin only {on_answers.mean():.0%} of its replies with "
                f"one of {', '.join(self.prompt.answers)}, so its scores may mean little",
                PhrasesimWarning,
                stacklevel=4,
            )
        self._on_answers += on_answers.tolist()
        if len(self._answers) == 2:
            return log_p[:, 1] - log_p[:, 0]
        return softmax(log_p, axis=1) @ np.arange(1, len(self._answers) + 1)

    @property
    def record(self) -> dict[str, Any]:
        """`answer_probability` is the mean chance that a reply began with an allowed answer."""
        return super().record | {
            "prompt": self.prompt.name,
            "prompt_text": self.prompt.text,
            "answers": list(self.prompt.answers),
            "answer_probability": round(float(np.mean(self._on_answers)), 4),
            "parameters": self._model.num_parameters(),
        }

    def tokens(self, first: str, second: str) -> list[int]:
        """The question as the model reads it: in its chat template, if it has one."""
        question = self.prompt.fill(str(first), str(second))
        if self._tokenizer.chat_template:
            turns = [{"role": "user", "content": question}]
            chat = self._tokenizer.apply_chat_template(
                turns, add_generation_prompt=True, tokenize=False, enable_thinking=False
            )
            return self._tokenizer.encode(chat, add_special_tokens=False)
        if not self._causal:
            return self._tokenizer.encode(question)
        # Where the space before an answer is a token of its own, the question supplies it.
        *before, _ = self._tokenizer.encode(f" {self.prompt.answers[0]}", add_special_tokens=False)
        space = [token for token in before[-1:] if not self._tokenizer.decode([token]).strip()]
        return self._tokenizer.encode(f"{question}\nAnswer:") + space

    def answer_log_probabilities(self, questions: list[list[int]]) -> Matrix:
        """A row a question, a column an answer. Questions of one length share a batch, unpadded."""
        by_length = defaultdict(list)
        for row, question in enumerate(questions):
            by_length[len(question)].append(row)
        limit = getattr(self._model.config.get_text_config(), "max_position_embeddings", np.inf)
        if max(by_length) >= limit:
            raise InputError(
                f"a question has {max(by_length)} tokens, and {self.repository} reads {limit}"
            )
        read = self._continue if self._causal else self._reply
        log_p = np.empty((len(questions), len(self._answers)))
        for rows in by_length.values():
            for start in range(0, len(rows), _ROWS):
                batch = rows[start : start + _ROWS]
                with self._torch.inference_mode():
                    logits = read([questions[row] for row in batch])
                at_once, next_one = logits.log_softmax(-1).numpy().swapaxes(0, 1)
                if not self._tokenizer.decode([self._space]).strip():
                    at_once = np.logaddexp(at_once, at_once[:, [self._space]] + next_one)
                for column, spellings in enumerate(self._answers):
                    log_p[batch, column] = logsumexp(at_once[:, spellings], axis=1)
        return log_p

    def _continue(self, questions: list[list[int]]) -> Any:
        """The logits of a reply's first token, and of its second if the first is a space."""
        blank, other = self.tokens("", ""), self.tokens("a", "a")
        opening = tuple(commonprefix([blank[:-1], other, *questions]))  # noqa: RUF071
        if opening and opening not in self._openings:
            self._openings[opening] = self._cached(opening)
        tokens = self._torch.tensor([[*question, self._space] for question in questions])
        options = dict(self._last_two)
        if self._openings.get(opening) is not None:
            options[self._cache_name] = cache = copy.deepcopy(self._openings[opening])
            cache.batch_repeat_interleave(len(questions))
            tokens = tokens[:, len(opening) :]
        return self._model(tokens, **options).logits[:, -2:]

    def _cached(self, opening: tuple[int, ...]) -> Any:
        """The wording before the first phrase is the same for all pairs, so it is read once.

        A model with recurrent layers gets None, since their states cannot be shared by a batch.
        """
        read = self._model(self._torch.tensor([opening]), use_cache=True, **self._last_two)
        cache, kinds = read.get(self._cache_name), require("transformers.cache_utils", "modern")
        plain = kinds.DynamicLayer, kinds.DynamicSlidingWindowLayer
        is_plain = type(cache) is kinds.DynamicCache and all(type(x) in plain for x in cache.layers)
        return cache if is_plain else None

    def _reply(self, questions: list[list[int]]) -> Any:
        """As `_continue`. Given labels, a model puts its own starting token before them."""
        labels = self._torch.full((len(questions), 2), self._space)
        return self._model(self._torch.tensor(questions), labels=labels).logits

    def _spellings(self, answer: str) -> list[int]:
        """The single tokens that spell `answer`, with or without a capital or a space before."""
        vocabulary = self._tokenizer.get_vocab()
        found = set()
        for form in (answer, answer.title(), f" {answer}", f" {answer.title()}"):
            encoded = self._tokenizer.encode(form, add_special_tokens=False)
            if len(encoded) == 1:
                found.add(encoded[0])
            if form in vocabulary:
                found.add(vocabulary[form])
        found.discard(self._tokenizer.unk_token_id)
        if not found:
            raise InputError(f"the answer {answer!r} is not one token for {self.repository}")
        return sorted(found)


class Instructed(Judge):
    """The log-odds of "yes" against "no", when a model is asked `QUESTION` in one order only."""

    def __init__(self, repository: str) -> None:
        super().__init__(repository, Prompt(QUESTION.format("{first}", "{second}")))

    @pairwise
    def __call__(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        return self._ask(first, second).astype(np.float32)


class CrossEncoder(Pretrained):
    """A classifier of pairs: its one output, or else the log-odds of its label "entailment"."""

    def __init__(self, repository: str) -> None:
        super().__init__(repository)
        if model_kind(repository) != "cross-encoder":
            raise InputError(f"{repository} is no classifier of pairs: leave out cross-encoder:")
        library = require("transformers", "modern")
        self._tokenizer = load_pretrained(library.AutoTokenizer.from_pretrained, repository)
        load = library.AutoModelForSequenceClassification.from_pretrained
        self._model = load_pretrained(load, repository, dtype="float32")
        self._labels = {name.lower(): at for at, name in self._model.config.id2label.items()}
        if len(self._labels) > 1 and "entailment" not in self._labels:
            raise InputError(
                f"none of the labels of {repository} is a similarity ({', '.join(self._labels)}): "
                "write a function of two lists of phrases, and pass it as similarity="
            )

    @pairwise
    def __call__(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        batch = self._tokenizer(first, second, padding=True, truncation=True, return_tensors="pt")
        with require("torch", "modern").inference_mode():
            logits = self._model(**batch).logits.numpy()
        if len(self._labels) == 1:
            return logits[:, 0]
        at = self._labels["entailment"]
        return logits[:, at] - np.logaddexp.reduce(np.delete(logits, at, axis=1), axis=1)
