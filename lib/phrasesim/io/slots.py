"""A user's own stimuli, as slots or as finished phrases."""

import logging
import re
from collections.abc import Iterable

import pandas as pd

from phrasesim.datasets.relations import CONVERSES
from phrasesim.datasets.stimuli import BASE, CONDITIONS, SLOTS, from_slots
from phrasesim.errors import InputError
from phrasesim.io import tables
from phrasesim.io.doubts import MISSING, are_gaps, are_ids, as_phrases
from phrasesim.io.tables import ONE_SHEET, Source, Table, has_columns, keyword, normal_name

GIVE_STIMULI = "give your own with --stimuli (stimuli= in Python)"

_CHANGED = "(changed?|swap(ped)?|switch(ed)?)?"
_SPELLED_OUT = {
    "M": "(same)?meaning(preserv(e|ed|ing|ation))?",
    "P": f"prep(osition)?s?{_CHANGED}",
    "A": f"adj(ective)?s?{_CHANGED}",
    "N": f"nouns?{_CHANGED}",
}
#: N+ and N- are a user's own conditions, whereas "(N)" and "noun-change" are the paper's.
_SIGN = re.compile(r"[+±*\u2032'’~^#!?<>¬↑↓]|^[-–−]|[-–−]\)?$")
_ITEM = ("item", "itemid", "itemnumber", "itemno")
_has_slots = has_columns(*([slot] for slot in SLOTS))
_has_phrases = has_columns(_ITEM, ["condition"], ["phrase"])

_DETERMINER = re.compile(r"(?i)(the|th(is|at|ese|ose)|my|y?our|his|her|their|some|every)( |$)")
#: Numbers and letters that are read aloud: their spelling does not settle "a" or "an".
_READ_ALOUD = re.compile(r"\d|[A-Z]{2}|[A-Za-z](?![A-Za-z'’])")
_ALOUD_VOWEL = re.compile(r"(?i)8|1[18](?!\d)|[aefhilmnorsx]")

log = logging.getLogger(__name__)


def condition_code(name: str) -> str:
    """`M` for "m" or "Meaning preserved", and so on; any other name in lower case."""
    for code, spelled in _SPELLED_OUT.items():
        either = f"(?i)(rank)?({code}|{code}?{spelled}{code}?)(rank)?"
        if re.fullmatch(either, normal_name(name)) and not _SIGN.search(name):
            return code
    return keyword(name)


def condition_names(typed: Iterable[str]) -> dict[str, str]:
    """What to call each code: the paper's letter in the paper's design, and else as first typed.

    >>> condition_names(["Nouns", "m"]), condition_names(["Nouns", "Verbs"])
    ({'N': 'N', 'M': 'M'}, {'N': 'Nouns', 'verbs': 'Verbs'})
    """
    names: dict[str, str] = {}
    for name in typed:
        code = condition_code(name)
        names.setdefault(code, BASE if code == BASE else name)
    return {code: code for code in names} if set(names) <= {BASE, *CONDITIONS} else names


def read_stimuli(path: Source) -> pd.DataFrame:
    found = tables.find_tables(
        tables.open_sheets(path, "stimuli"),
        lambda sheet: sheet.tables(lambda row: _has_slots(row) or _has_phrases(row)),
        f"the columns {', '.join(SLOTS)}, or else item, condition, phrase",
    )
    parts = [from_slots(_slots(t)) if _has_slots(t.header) else _finished(t) for t in found]
    stimuli, where = pd.concat(parts, ignore_index=True), " and ".join(str(t.path) for t in found)
    if stimuli.duplicated(["item", "condition"]).any():
        raise InputError(f"{where} have the same item numbers: number them apart, or {ONE_SHEET}")
    wanted = {BASE, *stimuli["condition"]}
    if len(wanted) < 3:
        raise InputError(f"{where} needs at least two conditions besides {BASE}")
    for item, conditions in stimuli.groupby("item")["condition"]:
        if missing := wanted - set(conditions):
            raise InputError(f"{where}: item {item} has no phrase for condition {min(missing)}")
    taken = ", ".join(SLOTS) if _has_slots(found[0].header) else "item, condition, phrase"
    log.info("read %s: %d item(s) (%s)", where, stimuli["item"].nunique(), taken)
    return stimuli


def _filled(table: Table, *names: str) -> pd.Series:
    cells = pd.Series(table.texts(*names), table.cells.index, name=names[0])
    table.refuse(cells == "", lambda row: f"{names[0]} is empty")
    table.refuse(are_gaps(cells), lambda row: f"the {names[0]} {cells[row]!r} marks a gap")
    return cells


def _items(table: Table) -> pd.Series:
    return tables.integers_if_all(_filled(table, *_ITEM).map(tables.to_label))


def _slots(table: Table) -> pd.DataFrame:
    slots = pd.DataFrame({slot: _filled(table, slot).str.rstrip(".") for slot in SLOTS})
    slots = as_phrases(slots, table.path)
    if "".join(slots.to_numpy().ravel()).isupper():  # typed with the caps lock on
        slots = slots.map(keyword)
    rows = slots.assign(converse=table.texts("converse"), bare=table.texts("bare")).iterrows()
    slots = pd.DataFrame([_completed(dict(row), f"{table.path}, row {at}") for at, row in rows])
    if table.column(*_ITEM) is None:
        return slots.set_axis(range(1, len(slots) + 1))
    items = _items(table)
    table.refuse(items.duplicated(), lambda row: f"item {items[row]} is there twice")
    return slots.set_axis(items)


def _completed(row: dict, where: str) -> dict:
    """With the converse, the articles, and the bare nouns, however their list was punctuated."""
    on, converse = keyword(row["preposition"]), keyword(row["converse"])
    if MISSING.fullmatch(converse) and not (converse := CONVERSES.get(on, "")):
        raise InputError(f"{where}: no converse of {on!r} is known: give a column named converse")
    rest, bare = row["bare"], []
    for noun in sorted({row["noun1"], row["noun2"]}, key=len, reverse=True):
        rest, found = re.subn(rf"(?i)(?<!\w){re.escape(noun)}(?!\w)", " ", rest)
        bare += [noun] if found else []
    if stray := re.search(r"(?i)\b(?!and\b)\w+", rest):
        raise InputError(f"{where}: bare names {stray[0]!r}, no noun of that row")
    for adjective, noun in (("adjective1", row["noun1"]), ("adjective2", row["noun2"])):
        row[adjective] = _with_article(row[adjective], noun, noun in bare, where)
    return row | {"preposition": on, "converse": converse, "bare": ",".join(bare)}


def _with_article(adjective: str, noun: str, is_bare: bool, where: str) -> str:
    if not is_bare and (_DETERMINER.match(adjective) or re.match(r"(an?|[Tt]he) ", noun)):
        raise InputError(
            f'{where}: "a" would be put before "{adjective} {noun}": take the determiner out, '
            "list the noun in a column named bare, or give finished phrases"
        )
    if re.match(r"(?i)an? ", adjective):
        return adjective[0].lower() + adjective[1:]
    if not _READ_ALOUD.match(adjective) or not adjective.isascii():
        return adjective
    if re.match("[FHLMNRSUX][A-Z]", adjective):  # a NASA flag, but an NHS flag
        raise InputError(f'{where}: type "a {adjective}" or "an {adjective}", as it is spoken')
    return f"{'an' if _ALOUD_VOWEL.match(adjective) else 'a'} {adjective}"


def _finished(table: Table) -> pd.DataFrame:
    typed = pd.Series(table.texts("condition"), table.cells.index)
    table.refuse(typed == "", lambda row: "the condition is empty")
    stimuli = pd.DataFrame({"item": _items(table)})
    stimuli["condition"] = typed.map(condition_code).map(condition_names(typed))
    stimuli["phrase"] = as_phrases(_filled(table, "phrase").to_frame(), table.path)["phrase"]
    again = stimuli.duplicated(["item", "condition"])
    table.refuse(again, lambda row: "item {} has condition {} twice".format(*stimuli.loc[row]))
    if are_ids(stimuli["phrase"]):
        raise InputError(f"{table.path}: the column phrase holds IDs: put the phrases there")
    return stimuli
