"""Wraps somebody's model so that it is called in batches, once an input, and is checked."""

import inspect
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from tqdm import tqdm

from phrasesim.arrays import Matrix, Vector
from phrasesim.errors import InputError
from phrasesim.evaluation.stored import StoredScores
from phrasesim.models import Composer, by_distance
from phrasesim.stats import FLOAT32_TOLERANCE, TIE_TOLERANCE
from phrasesim.text.tokens import tokenize

_PROBES = 4


class Subject:
    """The model under test. `sign` is 0 for an encoder, 1 for a similarity, -1 for a distance."""

    def __init__(
        self, model: Any, sign: int, measure: str, batch_size: int, progress: bool
    ) -> None:
        self.model, self.sign = model, sign
        self.tolerance = TIE_TOLERANCE
        self._call = model if sign else getattr(model, "encode", model)
        self._score = self._judge if sign else by_distance(self._encode, measure)
        self._batch_size, self._progress = batch_size, progress
        self._known: dict[Any, Any] = {}
        _check_signature(self._call, sign)

    def score(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        """A similarity for each pair, whichever kind of model this is."""
        return self._score(first, second)

    def missing(self, phrases: Sequence[str]) -> list[str]:
        """The words that the model says it lacks; else those of the phrases it encodes as zero."""
        if hasattr(self.model, "missing_words"):
            return list(self.model.missing_words(phrases))
        blank = [] if self.sign else [p for p in phrases if not self._known[p].any()]
        return [word for phrase in blank for word in tokenize(phrase)]

    def check_direction(self, phrases: Sequence[str]) -> None:
        """Refuse a scorer that finds each phrase less like itself than like another."""
        if not self.sign or isinstance(self.model, StoredScores):
            return
        probes = list(phrases[:: max(len(phrases) // _PROBES, 1)][:_PROBES])
        if (self.score(probes, probes) < self.score(probes, probes[1:] + probes[:1])).all():
            given, other = ("similarity", "distance")[:: self.sign]
            raise InputError(
                f"this {given} makes a phrase less like itself than like another phrase: "
                f"pass it as {other}="
            )

    def _encode(self, phrases: Sequence[str]) -> Matrix:
        def encode(batch: list[str]) -> Matrix:
            # Only our own models read the tree that a phrase may carry.
            ours = isinstance(self.model, Composer)
            return self._checked(self._call(batch if ours else list(map(str, batch))), batch, 2)

        vectors = self._once(encode, phrases, len)
        if len(widths := {len(vector) for vector in vectors}) > 1:
            raise InputError(f"the encoder gave vectors of different lengths: {sorted(widths)}")
        return np.array(vectors)

    def _judge(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        def judge(batch: list[tuple[str, str]]) -> Vector:
            return self._checked(self._call(*map(list, zip(*batch, strict=True))), batch, 1)

        pairs = list(zip(first, second, strict=True))
        return self.sign * np.array(self._once(judge, pairs, lambda p: len("".join(p))))

    def _once(self, compute: Callable, inputs: Sequence[Hashable], size: Callable) -> list:
        # Inputs of like length share a batch, so that a transformer pads little.
        new = sorted((x for x in dict.fromkeys(inputs) if x not in self._known), key=size)
        starts = range(0, len(new), self._batch_size)
        for start in tqdm(starts, "scoring", unit="batch", delay=3, disable=not self._progress):
            batch = new[start : start + self._batch_size]
            self._known.update(zip(batch, compute(batch), strict=True))
        return [self._known[x] for x in inputs]

    def _checked(self, output: Any, batch: list, ndim: int) -> Matrix:
        who, row = ("scorer", "one number a pair") if self.sign else ("encoder", "one row a phrase")
        if hasattr(output, "detach"):
            output = output.detach().cpu().float()
        try:
            array = np.asarray(output.toarray() if hasattr(output, "toarray") else output)
            if array.dtype in (np.float16, np.float32):
                self.tolerance = FLOAT32_TOLERANCE
            array = array.astype(
                np.float32 if array.dtype in (np.float16, np.float32) else float,
                casting="same_kind",
            )
            finite = np.isfinite(array)
        except (TypeError, ValueError) as error:
            raise InputError(f"the {who} must give an array of numbers, {row}: {error}") from error
        if array.ndim != ndim or len(array) != len(batch) or not array.size:
            raise InputError(
                f"the {who} gave an array of shape {array.shape} for a list of {len(batch)}: "
                f"it must give {row}"
            )
        if not (good := finite.reshape(len(batch), -1).all(axis=1)).all():
            raise InputError(f"the {who} gave NaN or infinity for {batch[good.argmin()]!r}")
        return array


def _check_signature(call: Any, sign: int) -> None:
    if not callable(call):
        raise InputError(
            f"a model must be a function or have an encode method, and {type(call).__name__} is "
            "neither (word vectors go in vectors=)"
        )
    try:
        signature = inspect.signature(call)
    except ValueError:  # compiled functions may have none
        return
    try:
        signature.bind(*[[]] * (2 if sign else 1))
    except TypeError:
        raise InputError(
            "a scorer takes two lists of phrases; an encoder goes in as the first argument"
            if sign
            else "an encoder takes one list of phrases; a scorer of pairs goes in similarity= "
            "or distance=, to say which way it runs"
        ) from None
