"""Gershman & Tenenbaum's phrases: a base and four rearrangements, built by rule from slots."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from phrasesim.datasets.tables import (
    Table,
    has_columns,
    keywords,
    normal_name,
    read_table,
    to_labels,
)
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

_SPELLED_OUT = {"M": "meaning", "P": "prep(osition)?s?", "A": "adj(ective)?s?", "N": "nouns?"}
_SLOT_COLUMNS = f"the columns {', '.join(SLOTS)}"
_HAS_SLOTS = has_columns(*([slot] for slot in SLOTS))
_HAS_PHRASES = has_columns(["item"], ["condition"], ["phrase"])

_PAIRS = (
    ("on", "under"),
    ("in front of", "behind"),
    ("above", "below"),
    ("left of", "right of"),
    ("to the left of", "to the right of"),
    ("before", "after"),
)
CONVERSES = {
    **dict(_PAIRS),
    **{second: first for first, second in _PAIRS},
    **dict.fromkeys(("over", "on top of"), "under"),
    **dict.fromkeys(("beneath", "underneath"), "on"),
}

_VOWEL_SOUND = re.compile(
    r"(?!one\b|once|eu|ewe|u[bfkrst][aeiou]|uni[cfoqtv])[aeiou]|h(our|onest|onou?r|eir)"
)


def noun_phrase(adjective: str, noun: str, bare: bool = False) -> str:
    """The noun decides whether there is an article, and the adjective which one."""
    article = "an" if _VOWEL_SOUND.match(adjective) else "a"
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
    converse = converse or CONVERSES[preposition]

    def thing(adjective: str, noun: str) -> str:
        return noun_phrase(adjective, noun, f" {noun} " in f" {bare} ")

    first, second = thing(adjective1, noun1), thing(adjective2, noun2)
    return {
        BASE: f"{first} {preposition} {second}",
        "M": f"{second} {converse} {first}",
        "P": f"{first} {converse} {second}",
        "A": f"{thing(adjective2, noun1)} {preposition} {thing(adjective1, noun2)}",
        "N": f"{thing(adjective1, noun2)} {preposition} {thing(adjective2, noun1)}",
    }


def condition_code(name: str) -> str:
    """`M` for "m" or "Meaning preserved", and so on; any other name in lower case."""
    for code, word in _SPELLED_OUT.items():
        letter, spelled = (
            code.lower(),
            rf"(same)?{word}(chang|swap|switch|preserv)?(e|ed|ped|ing|ation)?",
        )
        if re.fullmatch(
            rf"(rank)?({letter}|{letter}?{spelled}{letter}?)(rank)?", normal_name(name)
        ):
            return code
    return name.casefold()


def load_stimuli(path: str | Path | None = None) -> pd.DataFrame:
    """A table of `item`, `condition` and `phrase`: the paper's 150 phrases, or your own.

    Args:
        path: A file of slots, or one that has these three columns.
    """
    table = read_table(
        path or DATA / "stimuli.csv",
        lambda row: _HAS_SLOTS(row) or _HAS_PHRASES(row),
        f"{_SLOT_COLUMNS}, or else item, condition, phrase",
    )
    if not _HAS_SLOTS(list(table.cells.columns)):
        return _finished(table)
    rows = [
        (item, condition, phrase)
        for item, slots in _slots(table).to_dict("index").items()
        for condition, phrase in variants(**slots).items()
    ]
    return pd.DataFrame(rows, columns=["item", "condition", "phrase"])


def phrase_pairs(stimuli: pd.DataFrame) -> pd.DataFrame:
    """Each variant beside its base, item by item: item, condition, base, variant."""
    is_base = stimuli["condition"] == BASE
    bases = stimuli[is_base][["item", "phrase"]].rename(columns={"phrase": "base"})
    pairs = bases.merge(stimuli[~is_base].rename(columns={"phrase": "variant"}), on="item")
    return pairs[["item", "condition", "base", "variant"]]


def in_order(conditions: Iterable[str]) -> list[str]:
    """The distinct conditions: the paper's in its order, then any others alphabetically."""
    found = set(conditions)
    return [code for code in CONDITIONS if code in found] + sorted(found - set(CONDITIONS))


def _slots(table: Table) -> pd.DataFrame:
    slots = pd.DataFrame({slot: keywords(table.phrases(slot)) for slot in SLOTS})
    for name in ("converse", "bare"):
        column = table.column(name)
        slots[name] = "" if column is None else keywords(column)
    usual = slots["preposition"].map(CONVERSES)
    slots["converse"] = slots["converse"].where(slots["converse"] != "", usual)
    table.refuse(
        slots["converse"].isna(),
        lambda row: (
            f"no converse of {slots['preposition'][row]!r} is known: "
            "give one in a column named converse"
        ),
    )
    strays = slots.apply(
        lambda s: set(s.bare.split()) - set(f"{s.noun1} {s.noun2}".split()), axis=1
    )
    table.refuse(
        strays.astype(bool), lambda row: f"bare names {min(strays[row])!r}, no noun of that row"
    )
    return slots.set_axis(pd.RangeIndex(1, len(slots) + 1, name="item"))


def _finished(table: Table) -> pd.DataFrame:
    stimuli = pd.DataFrame(
        {
            "item": to_labels(table.filled("item")),
            "condition": table.filled("condition").map(condition_code),
            "phrase": table.phrases("phrase"),
        }
    )
    table.refuse(
        stimuli.duplicated(["item", "condition"]),
        lambda row: "item {item} has condition {condition} twice".format(**stimuli.loc[row]),
    )
    wanted = {BASE, *stimuli["condition"]}
    if len(wanted) < 3:
        raise InputError(f"{table.path} needs at least two conditions besides {BASE}")
    for item, conditions in stimuli.groupby("item")["condition"]:
        if missing := wanted - set(conditions):
            raise InputError(
                f"{table.path}: item {item} has no phrase for condition {min(missing)}"
            )
    return stimuli.reset_index(drop=True)
