"""The door that every model uses: two lists of phrases in, a similarity for each pair out."""

import inspect
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any

import numpy as np

from phrasesim.arrays import Matrix, Vector, as_floats
from phrasesim.errors import InputError
from phrasesim.spaces.space import cosine
from phrasesim.stats import tie_tolerance
from phrasesim.text.tokens import tokenize

Encoder = Callable[[Sequence[str]], Matrix]
#: A higher score always means more similar.
Scorer = Callable[[Sequence[str], Sequence[str]], Vector]


def pairwise(score: Callable[..., Vector]) -> Callable[..., Any]:
    """Let a scorer of the lists `first` and `second` take single phrases too.

    Two phrases give one number, and a phrase beside a list is compared with each of the list.
    """
    signature = inspect.signature(score)

    @wraps(score)
    def scorer(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs).arguments
        first, second = given["first"], given["second"]
        if isinstance(first, str) and isinstance(second, str):
            return score(**given | {"first": [first], "second": [second]})[0]
        first = [first] * len(second) if isinstance(first, str) else list(first)
        second = [second] * len(first) if isinstance(second, str) else list(second)
        if len(first) != len(second):
            raise InputError(f"{len(first)} phrase(s) cannot be paired with {len(second)}")
        return score(**given | {"first": first, "second": second})

    return scorer


def correlation(x: Matrix, y: Matrix) -> Vector:
    return cosine(x - x.mean(axis=-1, keepdims=True), y - y.mean(axis=-1, keepdims=True))


SIMILARITIES: dict[str, Callable[[Matrix, Matrix], Vector]] = {
    "euclidean": lambda x, y: -np.linalg.norm(x - y, axis=-1),
    "cosine": cosine,
    "correlation": correlation,
}


def encode_pairs(
    encode: Encoder, first: Sequence[str], second: Sequence[str]
) -> tuple[Matrix, Matrix]:
    """The vectors of both sides, in the encoder's precision. Each phrase is encoded once."""
    rows = {phrase: row for row, phrase in enumerate(dict.fromkeys([*first, *second]))}
    output = encode(list(rows))
    try:
        vectors = as_floats(output)
    except (TypeError, ValueError) as error:
        raise InputError(f"the encoder must give a row of numbers a phrase: {error}") from error
    if vectors.ndim != 2 or len(vectors) != len(rows):
        raise InputError(
            f"the encoder gave an array of shape {vectors.shape} for {len(rows)} phrases"
        )
    if not (finite := np.isfinite(vectors).all(axis=1)).all():
        raise InputError(f"the encoder gave NaN or infinity for {list(rows)[finite.argmin()]!r}")
    return vectors[[rows[p] for p in first]], vectors[[rows[p] for p in second]]


def by_distance(encode: Encoder, distance: str = "cosine") -> Scorer:
    """Score a pair by how near its vectors are: `cosine`, `euclidean` or `correlation`."""
    if distance not in SIMILARITIES:
        raise InputError(
            f"no distance is named {distance!r}: choose from {', '.join(SIMILARITIES)}"
        )
    if not isinstance(encode, str):
        encode = getattr(encode, "encode", encode)  # a SentenceTransformer
    if not callable(encode):
        raise InputError(
            f"by_distance takes a function of a list of phrases, not a {type(encode).__name__}: "
            'for word vectors, pass Composer(load_space(name), "sum")'
        )
    return partial(_score, encode, SIMILARITIES[distance])


@pairwise
def _score(
    encode: Encoder,
    similarity: Callable[[Matrix, Matrix], Vector],
    first: Sequence[str],
    second: Sequence[str],
) -> Vector:
    x, y = encode_pairs(encode, first, second)
    # Vectors that differ by rounding alone, as one sum taken in two orders does, are the same.
    gap, size = np.abs(x - y).max(axis=1, initial=0), np.abs(x).max(axis=1, initial=0)
    same = gap <= tie_tolerance(x) * size
    y[same] = x[same]
    scores = similarity(x.astype(np.float64, copy=False), y.astype(np.float64, copy=False))
    # Scores keep the vectors' precision, from which `midranks` knows what counts as a tie.
    return scores.astype(np.result_type(x, np.float32))


def _dice(first: Counter[str], second: Counter[str]) -> float:
    return 2 * (first & second).total() / max(first.total() + second.total(), 1)


@pairwise
def word_overlap(first: Sequence[str], second: Sequence[str]) -> Vector:
    """The share of words that two phrases have in common: a baseline that knows no meanings."""
    bags = ([Counter(tokenize(phrase)) for phrase in side] for side in (first, second))
    return np.array(list(map(_dice, *bags)))


@pairwise
def letter_overlap(first: Sequence[str], second: Sequence[str]) -> Vector:
    """The same for single letters, where the phrases share no words."""
    bags = ([Counter("".join(tokenize(phrase))) for phrase in side] for side in (first, second))
    return np.array(list(map(_dice, *bags)))
