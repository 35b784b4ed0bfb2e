"""A user's own stimuli, as slots or as finished phrases."""

import re
from pathlib import Path

import pandas as pd

from phrasesim.datasets.relations import CONVERSES
from phrasesim.datasets.stimuli import BASE, SLOTS, from_slots, paper_stimuli
from phrasesim.errors import InputError
from phrasesim.io.tables import Table, has_columns, keywords, normal_name, read_table, to_labels

_SPELLED_OUT = {"M": "meaning", "P": "prep(osition)?s?", "A": "adj(ective)?s?", "N": "nouns?"}
_SLOT_COLUMNS = f"the columns {', '.join(SLOTS)}"
_HAS_SLOTS = has_columns(*([slot] for slot in SLOTS))
_HAS_PHRASES = has_columns(["item"], ["condition"], ["phrase"])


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
    if not path:
        return paper_stimuli()
    table = read_table(
        path,
        lambda row: _HAS_SLOTS(row) or _HAS_PHRASES(row),
        f"{_SLOT_COLUMNS}, or else item, condition, phrase",
    )
    if not _HAS_SLOTS(list(table.cells.columns)):
        return _finished(table)
    return from_slots(_slots(table))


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
