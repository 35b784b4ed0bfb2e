"""A word without a vector is never dropped in silence."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from phrasesim.errors import PhrasesimWarning


class MissingWordWarning(PhrasesimWarning):
    """A word was left out because the model has no vector for it."""


def warn_of_missing_words(words: Iterable[str], space: str) -> None:
    if names := [repr(word) for word in dict.fromkeys(words)]:
        listed = ", ".join(names[:20]) + (f" and {len(names) - 20} more" if names[20:] else "")
        message = f"left out, with no vector in {space}: {listed}"
        # Unlike `warn`, this speaks again when a notebook's cell is run again.
        warnings.warn_explicit(message, MissingWordWarning, "phrasesim", 0)


@contextmanager
def ignore_missing_words() -> Iterator[None]:
    """For code that counts missing words itself. Use it in `with`, or as a decorator."""
    with warnings.catch_warnings(action="ignore", category=MissingWordWarning):
        yield
