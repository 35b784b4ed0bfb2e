"""Wraps somebody's model so that it is called in batches, once an input, and is checked."""

import inspect
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd
from tqdm import tqdm

from phrasesim.arrays import Matrix, Vector, as_floats
from phrasesim.errors import InputError
from phrasesim.evaluation.compositions import TensorProduct
from phrasesim.evaluation.stored import StoredScores
from phrasesim.io.hub import Pretrained
from phrasesim.models import Composer, by_distance
from phrasesim.models.scorers import SIMILARITIES
from phrasesim.spaces.missing import ignore_missing_words
from phrasesim.stats import midranks
from phrasesim.text.tokens import tokenize

Kind = Literal["encoder", "similarity", "distance"]

_PROBES = 4


@dataclass(frozen=True)
class Settings:
    """How every model of a run is called. `measure` compares an encoder's vectors."""

    measure: str = "cosine"
    batch_size: int = 64
    progress: bool = False

    def __post_init__(self) -> None:
        if self.batch_size < 1:
            raise InputError("batch_size must be at least 1")


class CheckedModel:
    """The model under test, as a scorer for which higher means more similar.

    An encoder goes through `by_distance`, as in the experiments. Scores keep the model's own
    precision, from which `stats.midranks` knows what counts as a tie.
    """

    def __init__(self, model: Any, kind: Kind, settings: Settings) -> None:
        measures = {function: name for name, function in SIMILARITIES.items()}
        if kind == "similarity" and isinstance(model, partial):
            match model.args:
                case encode, function if callable(function) and function in measures:
                    # `by_distance` made it, and only its encoder shows what it cannot score.
                    model, kind = encode, "encoder"
                    settings = replace(settings, measure=measures[function])
        self.model, self.kind, self._settings = model, kind, settings
        self._call = getattr(model, "encode", model) if kind == "encoder" else model
        self._by_distance = by_distance(self._encode, settings.measure)
        self._outputs: dict[Any, Any] = {}
        _check_callable(self._call, kind)

    @ignore_missing_words()  # they are counted, and reported once a task
    def score(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        """A similarity for each pair, or NaN where the model has none to give."""
        pairs = list(zip(first, second, strict=True))
        if self.kind != "encoder":
            scores = _in_own_precision(np.array(self._once_each(self._score_batch, pairs)))
            if not isinstance(self.model, StoredScores) and _has_single_steps(scores):
                scores = scores.astype(np.float32)
            return _negated(scores) if self.kind == "distance" else scores
        scores = self._by_distance(first, second)
        scores[[self._is_blank(a) or self._is_blank(b) for a, b in pairs]] = np.nan
        return scores

    def _is_blank(self, phrase: str) -> bool:
        """A zero vector has no cosine. As a product of known words it still has a distance."""
        if self._outputs[phrase].any():
            return False
        is_a_point = self._settings.measure == "euclidean" and isinstance(self.model, Composer)
        return not (is_a_point and self.model.coverage(phrase))

    def missing(self, phrases: Sequence[str]) -> list[str]:
        """The words that the model says it lacks; else those of the phrases it encoded as zero."""
        if hasattr(self.model, "missing_words"):
            return list(self.model.missing_words(phrases))
        if self.kind != "encoder":
            return []
        return tokenize(" ".join(filter(self._is_blank, phrases)))

    def check_direction(self, phrases: Sequence[str]) -> None:
        """Refuse a scorer that finds each phrase less like itself than like another."""
        if self.kind == "encoder" or isinstance(self.model, StoredScores | Pretrained):
            return
        step = max(len(phrases) // _PROBES, 1)
        probes = list(phrases[::step][:_PROBES])
        with_itself = self.score(probes, probes)
        with_the_next = self.score(probes, probes[1:] + probes[:1])
        if (with_itself < with_the_next).all():
            other = "distance" if self.kind == "similarity" else "similarity"
            raise InputError(
                f"this {self.kind} makes a phrase less like itself than like another phrase: "
                f"pass it as {other}="
            )

    def _encode(self, phrases: Sequence[str]) -> Matrix:
        vectors = self._once_each(self._encode_batch, phrases)
        lengths = {len(vector) for vector in vectors}
        if len(lengths) > 1:
            raise InputError(f"the encoder gave vectors of different lengths: {sorted(lengths)}")
        matrix = np.array(vectors)
        return matrix if isinstance(self.model, Composer) else _in_own_precision(matrix)

    def _encode_batch(self, phrases: list[str]) -> Matrix:
        if not isinstance(self.model, Composer):  # only ours read the tree that a phrase may carry
            phrases = [str(phrase) for phrase in phrases]
        return _checked(self._call(phrases), phrases, self.kind)

    def _score_batch(self, pairs: list[tuple[str, str]]) -> Vector:
        first, second = zip(*pairs, strict=True)
        scores = self._call(list(first), list(second))
        if isinstance(self.model, StoredScores | TensorProduct):  # their NaN is no accident
            return scores
        if isinstance(scores, list) and any(gaps := [score is None for score in scores]):
            numbers = [0 if score is None else score for score in scores]
            return np.where(gaps, np.nan, _checked(numbers, pairs, self.kind))
        return _checked(scores, pairs, self.kind)

    def _once_each(self, compute: Callable[[list], Matrix], inputs: Sequence[Hashable]) -> list:
        new = [x for x in dict.fromkeys(inputs) if x not in self._outputs]
        # Inputs of like length share a batch, so that a transformer pads little.
        new.sort(key=lambda phrase_or_pair: len("".join(phrase_or_pair)))  # type: ignore[arg-type]
        size, quiet = self._settings.batch_size, not self._settings.progress
        batches = [new[start : start + size] for start in range(0, len(new), size)]
        for batch in tqdm(batches, "scoring", unit="batch", delay=3, disable=quiet):
            self._outputs.update(zip(batch, compute(batch), strict=True))
        return [self._outputs[x] for x in inputs]


def takes_lists(function: Callable, count: int) -> bool:
    """Whether `function` can be called with that many arguments."""
    try:
        inspect.signature(function).bind(*[[]] * count)
    except TypeError:
        return False
    except ValueError:  # compiled functions may have no signature
        pass
    return True


def _check_callable(call: Any, kind: Kind) -> None:
    if hasattr(call, "state_dict") and hasattr(call, "config"):
        raise InputError(
            f"a {type(call).__name__} cannot be called on phrases: give its name or folder, as "
            "NAME for an encoder, judge:NAME for a language model, or cross-encoder:NAME"
        )
    if not callable(call) or hasattr(call, "pipe_names"):  # spaCy takes no list of phrases
        raise InputError(
            f"a model must be a function or have an encode method, and {type(call).__name__} is "
            "neither (word vectors go in vectors=)"
        )
    if kind == "encoder" and not takes_lists(call, 1):
        raise InputError(
            "an encoder takes one list of phrases; a scorer of pairs goes in similarity= "
            "or distance=, to say which way it runs"
        )
    if kind != "encoder" and not takes_lists(call, 2):
        raise InputError(
            "a scorer takes two lists of phrases; an encoder goes in as the first argument"
        )


def _in_own_precision(numbers: Matrix) -> Matrix:
    """Single precision that came as Python floats is single again, or its noise would break ties.

    Counts and simple fractions are exact in any precision, and so are no sign of it.
    """
    with np.errstate(over="ignore"):
        single = numbers.astype(np.float32)
    is_single = np.array_equal(single, numbers, equal_nan=True)
    return single if is_single and (numbers % 2**-10 > 0).any() else numbers


def _has_single_steps(scores: Vector) -> bool:
    """Single precision that was then rescaled, as in 5 × cosine, has its noise in equal steps."""
    levels = np.unique(scores[np.isfinite(scores)]).astype(np.float64)
    steps = np.diff(levels) / np.abs(levels).max(initial=0)
    _, times = np.unique(steps[(steps > 1e-8) & (steps < 2.5e-7)].round(13), return_counts=True)
    return bool((times > 2).any() and (levels % 2**-10).any())


def _negated(distances: Vector) -> Vector:
    """1 − cosine is rounded as the cosine was, however small it is, and so has the same ties."""
    cosines = _in_own_precision(1 - distances.astype(np.float64))
    if cosines.dtype == np.float32:
        ties = np.where(np.isnan(cosines), np.nan, midranks(np.nan_to_num(cosines)))
        distances = pd.Series(distances).groupby(ties).transform("min").to_numpy()
    return -distances


def _checked(output: Any, batch: list, kind: Kind) -> Matrix:
    if kind == "encoder":
        who, wanted, dimensions = "encoder", "one row a phrase", 2
    else:
        who, wanted, dimensions = "scorer", "one number a pair", 1
    try:
        array = as_floats(output)
    except (TypeError, ValueError) as error:
        raise InputError(f"the {who} must give an array of numbers, {wanted}: {error}") from error
    if array.ndim != dimensions or len(array) != len(batch) or not array.size:
        raise InputError(
            f"the {who} gave an array of shape {array.shape} for a list of {len(batch)}: "
            f"it must give {wanted}"
        )
    finite = np.isfinite(array).reshape(len(batch), -1).all(axis=1)
    if not finite.all():
        gap = "zeros" if kind == "encoder" else "None"
        raise InputError(
            f"the {who} gave NaN or infinity for {batch[finite.argmin()]!r}: "
            f"if it cannot score that, give {gap}"
        )
    return array
