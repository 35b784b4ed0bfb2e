"""Gershman & Tenenbaum's phrases: a base and four rearrangements, built by rule from slots."""

import re
from collections.abc import Iterable

import pandas as pd

from phrasesim.datasets.relations import CONVERSES
from phrasesim.errors import InputError
from phrasesim.files import DATA

BASE = "base"
CONDITIONS = {
    "M": "meaning preserved",
    "P": "preposition changed",
    "A": "adjectives swapped",
    "N": "nouns swapped",
}
SLOTS = ("adjective1", "noun1", "preposition", "adjective2", "noun2")

_VOWEL_SOUND = re.compile(
    r"(?i)(?!one\b|once|eu|ewe|ukr|u[bfkrst][aeiou]|uni[cfoqtv])[aeiouàâäéèêíîóôöúü]|h(our|onest|onou?r|eir)"
)


def noun_phrase(adjective: str, noun: str, bare: bool = False) -> str:
    """The noun decides whether there is an article, and the adjective which one, as in "an MRI"."""
    article = "an" if _VOWEL_SOUND.match(adjective) else "a"
    if adjective.startswith(("a ", "an ")):
        article, adjective = adjective.split(" ", 1)
    return f"{adjective} {noun}" if bare else f"{article} {adjective} {noun}"


def variants(
    adjective1: str,
    noun1: str,
    preposition: str,
    adjective2: str,
    noun2: str,
    converse: str = "",
    bare: str = "",
) -> dict[str, str]:
    """The base phrase and its four variants. `bare` lists the nouns that take no article."""
    if not converse and preposition not in CONVERSES:
        raise InputError(f"no converse of {preposition!r} is known: give one as converse=")
    converse = converse or CONVERSES[preposition]

    def thing(adjective: str, noun: str) -> str:
        return noun_phrase(adjective, noun, f" {noun} " in f" {bare} ".replace(",", " "))

    first, second = thing(adjective1, noun1), thing(adjective2, noun2)
    return {
        BASE: f"{first} {preposition} {second}",
        "M": f"{second} {converse} {first}",
        "P": f"{first} {converse} {second}",
        "A": f"{thing(adjective2, noun1)} {preposition} {thing(adjective1, noun2)}",
        "N": f"{thing(adjective1, noun2)} {preposition} {thing(adjective2, noun1)}",
    }


def from_slots(slots: pd.DataFrame) -> pd.DataFrame:
    """item, condition, phrase. `slots` has a row an item, with the arguments of `variants`."""
    rows = [
        (item, condition, phrase)
        for item, words in slots.to_dict("index").items()
        for condition, phrase in variants(**words).items()
    ]
    return pd.DataFrame(rows, columns=["item", "condition", "phrase"])


def paper_stimuli() -> pd.DataFrame:
    """The 150 phrases that come from the paper's Table 1."""
    slots = pd.read_csv(DATA / "stimuli.csv", keep_default_na=False)
    return from_slots(slots.set_axis(slots.index + 1))


def phrase_pairs(stimuli: pd.DataFrame) -> pd.DataFrame:
    """Each variant beside its base, item by item: item, condition, base, variant."""
    rows = list(zip(*(stimuli[c].tolist() for c in ("item", "condition", "phrase")), strict=True))
    bases = {item: phrase for item, condition, phrase in rows if condition == BASE}
    pairs = [(i, code, bases[i], text) for i, code, text in rows if code != BASE and i in bases]
    place = {item: number for number, item in enumerate(bases)}
    pairs.sort(key=lambda pair: place[pair[0]])
    return pd.DataFrame(pairs, columns=["item", "condition", "base", "variant"])


def in_order(conditions: Iterable[str]) -> list[str]:
    """The distinct conditions: the paper's in its order, then any others alphabetically."""
    found = set(conditions)
    return [code for code in CONDITIONS if code in found] + sorted(found - set(CONDITIONS))
