"""Signs that data are not what they were taken for."""

import re
from collections.abc import Iterable
from itertools import islice

import pandas as pd

from phrasesim.errors import InputError

MAX_PHRASE_CHARACTERS = 2_000

#: What R, pandas, a spreadsheet or a person puts for a value that is missing. Na and Nan are names.
MISSING = re.compile(r"(?i)(?!(?-i:Nan?)$)(#?n[/.]?a\.?|nan|null|none|<na>|[-–—?.]*|#[\w/]+[!?])")

#: As in car-n, car_NOUN, car/NN and car.n.01.
_TAG = re.compile(
    r"(?<=\w)[-_/|.#:](?:[nvjars]|[A-Z]{1,5}\$?|noun|verb|adj|adv|nn|vb|jj)(?:[.#]\d+)?(?!\S)"
)


class AmbiguityError(InputError):
    """A sound file has two readings. The user must choose, so it is never set aside as faulty."""


def are_missing(cells: pd.Series) -> pd.Series:
    return cells.isin(list(filter(MISSING.fullmatch, cells.unique())))


def are_ids(cells: pd.Series) -> bool:
    return bool(cells.str.fullmatch(r"[A-Za-z\d_.:/#-]*\d[A-Za-z\d_.:/#-]*").mean() > 0.9)


def are_gaps(phrases: pd.Series) -> pd.Series:
    return are_missing(phrases) & ~phrases.isin(["null", "none"])


def as_phrases(phrases: pd.DataFrame, source: object) -> pd.DataFrame:
    """Where nearly all the phrases have tags, those are no words, and are taken off."""
    for row in phrases.index[phrases.map(len).max(axis=1) > MAX_PHRASE_CHARACTERS]:
        limit = f"the limit of {MAX_PHRASE_CHARACTERS:,} characters"
        raise InputError(f"{source}, row {row}: a phrase is longer than {limit}")
    bare = phrases.map(lambda phrase: _TAG.sub("", phrase))
    are_tagged = tagged_word(phrases.stack(), 0.3) and (bare != phrases).to_numpy().mean() > 0.8
    return bare if are_tagged else phrases


def tagged_word(texts: Iterable[str], share: float = 0.8) -> str | None:
    """An example, if more than that share of the words end in a tag."""
    words = [word for text in islice(texts, 5000) for word in text.split() if word[0].isalpha()]
    tagged = [word for word in words if _TAG.search(word)]
    return tagged[0] if len(tagged) > share * len(words) else None
