"""The two kinds of key: a value to match, and a function to agree with on unseen inputs."""

import copy
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import cycle, groupby
from typing import Any

import numpy as np

_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBER = r"(?<![\w.])(-?\d*\.?\d+(?:e-?\d+)?)(?:\s*(?:/|out of|of)\s*(\d*\.?\d+))?\s*(%)?"


def plain(text: object) -> str:
    """An answer without its case, spaces, brackets or quotation marks: " (A). " is "a"."""
    return "".join(str(text).casefold().split()).strip("()[].'\"“”‘’")  # noqa: RUF001


def same(given: Any, expected: Any, tolerance: float) -> bool:
    """Numbers, or arrays of them, may differ by `tolerance`. Anything else must be equal."""
    if isinstance(expected, str | set | frozenset) or expected is None:
        return isinstance(given, str | set | frozenset | None) and given == expected
    if isinstance(expected, Mapping):
        if not hasattr(given, "keys") or set(given.keys()) != set(expected):
            return False
        return all(same(given[name], expected[name], tolerance) for name in expected)
    if isinstance(expected, list | tuple):
        if isinstance(given, str | set | Mapping) or not np.iterable(given):
            return False
        parts = list(given.to_numpy() if hasattr(given, "to_numpy") else given)
        pairs = zip(parts, expected, strict=False)
        return len(parts) == len(expected) and all(same(*pair, tolerance) for pair in pairs)
    try:
        ours, theirs = np.asarray(expected), np.asarray(given)
    except ValueError:  # rows of unequal length
        return False
    if ours.dtype.kind not in "biuf":
        return np.array_equal(theirs, ours)
    is_alike = theirs.dtype.kind in "biuf" and theirs.shape == ours.shape
    return is_alike and np.allclose(theirs, ours, rtol=0, atol=tolerance, equal_nan=True)


def numbers_in(text: str, how_many: int, labels: list[str]) -> list[re.Match[str]]:
    """Each number that was typed. Those that have `labels` are put in the labels' order."""
    text = re.sub("[−–]", "-", text.lower())
    if plain(text) in _WORDS.split():
        text = str(_WORDS.split().index(plain(text)))
    if how_many == 1:
        has_thousands = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+", text.strip())
        text = text.replace(",", "" if has_thousands else ".")
    pattern = "|".join([_NUMBER, *(rf"\b{re.escape(label)}\b" for label in labels)])
    found = re.finditer(pattern, re.sub(r"(?<=\d)x", " ", text))
    runs = [list(run) for _, run in groupby(found, lambda part: part[0] in labels)]
    named: dict[str, re.Match[str]] = {}
    for pair in zip(runs[::2], runs[1::2], strict=False):  # "P = A = 1.5", or "1.5 for P and A"
        names, numbers = pair if pair[0][0][0] in labels else pair[::-1]
        named |= dict(zip((name[0] for name in names), cycle(numbers)))
    in_order = [named[label] for label in labels if label in named]
    return in_order if named else [part for run in runs for part in run if part[1]]


@dataclass(frozen=True)
class Answer:
    """A letter, a word, a number, or numbers in a list or by label. `book.js` has the same rules.

    A whole number may be given as "30 of 30". A `percent` may be given as a share, such as 2/3.
    """

    value: Any
    hint: str
    tolerance: float = 0.005
    percent: bool = False

    def stated(self) -> str:
        text = f"({self.value})" if self.value in ("a", "b", "c", "d", "e") else str(self.value)
        if isinstance(self.value, dict):
            text = ", ".join(f"{label} = {number}" for label, number in self.value.items())
        return f"The answer is {text}{'%' * self.percent}."

    def judge(self, answer: object) -> str:
        labels = list(self.value) if isinstance(self.value, dict) else []
        value = [self.value[label] for label in labels] or self.value
        if isinstance(value, str):
            is_right = plain(answer) == plain(value)
        elif isinstance(answer, str) or self.percent:
            wanted = np.ravel(value).tolist()
            given = numbers_in(str(answer), len(wanted), [label.lower() for label in labels])
            is_right = len(given) == len(wanted) and all(map(self._can_mean, given, wanted))
        else:
            is_right = same(
                answer, self.value if hasattr(answer, "keys") else value, self.tolerance
            )
        if not is_right:
            raise AssertionError(f"Not yet. {self.hint}")
        return f"Right. {self.stated()}"

    def _can_mean(self, number: re.Match[str], wanted: float) -> bool:
        above, below, sign = float(number[1]), float(number[2] or 1), number[3]
        meanings = [above / below] if below else []
        if sign:
            meanings.append(above / 100)
        elif self.percent and below:
            meanings.append(100 * above / below)
        if isinstance(self.value, int) and above <= below:
            meanings.append(above)
        return any(abs(meaning - wanted) <= self.tolerance for meaning in meanings)


@dataclass(frozen=True)
class Function:
    """The student's function must return what `reference` does.

    `cases` takes a random generator, and yields a tuple of arguments for each trial.
    """

    reference: Callable[..., Any]
    cases: Callable[[np.random.Generator], Iterable[tuple[Any, ...]]]
    hint: str
    tolerance: float = 1e-6

    def judge(self, answer: object) -> str:
        if not callable(answer):
            raise AssertionError("Not yet. Give the function itself, by its name, as the answer.")
        cases = list(self.cases(np.random.default_rng(0)))
        # Copies, because a student's function may change what it is given.
        returned = [answer(*copy.deepcopy(arguments)) for arguments in cases]
        if all(given is None for given in returned):
            return "No answer yet."
        for arguments, given in zip(cases, returned, strict=True):
            expected = self.reference(*copy.deepcopy(arguments))
            if not same(given, expected, self.tolerance):
                given_what = ", ".join(f"{argument!r:.300}" for argument in arguments)
                outcome = f"it returned {given!r:.300}\nand not {expected!r:.300}"
                raise AssertionError(f"Not yet. {self.hint}\nGiven {given_what}\n{outcome}")
        return f"Right. The function gave the expected result for all {len(cases)} unseen inputs."
