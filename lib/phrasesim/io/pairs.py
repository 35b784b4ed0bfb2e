"""Rated pairs of phrases: a user's own, or a public set as it was downloaded."""

import logging
import re
from collections import Counter

import numpy as np
import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.datasets.benchmarks import sentence_groups
from phrasesim.errors import InputError
from phrasesim.io import roles, tables
from phrasesim.io.doubts import MISSING, are_gaps, are_ids, are_missing, as_phrases
from phrasesim.io.roles import NAMES, NO_SCORE, PAIR, Choice, Chosen
from phrasesim.io.tables import Cells, Sheet, Source, Table, is_number, normal_name, to_numbers

#: Sets that give each word a column: Mitchell & Lapata's of 2010 and 2008, GS2011 and KS2013.
_BY_WORD = [
    dict(zip(PAIR, columns, strict=True))
    for columns in (
        ("s1lemma1+s1lemma2", "s2lemma1+s2lemma2", "rating"),
        ("noun+verb", "landmark", "input"),
        ("subject+verb+object", "subject+landmark+object", "input"),
        ("subject1+verb1+object1", "subject2+verb2+object2", "score"),
    )
]
_DISTANCE = re.compile("dist|dissim|diff|diverg|unrelated|unlike|apart|rank|error|abstand")
_OTHER_ROLES = (*NAMES["participant"], *NAMES["item"], *NAMES["condition"])
_ADVICE = "choose the columns with --columns A,B,SCORE (columns= in Python)"

log = logging.getLogger(__name__)


def read_pairs(source: Source, columns: Choice = None) -> pd.DataFrame:
    """phrase1, phrase2, score, subset (all), and the `group` that the bootstrap redraws whole.

    `columns` gives the two phrases and the score or distance, each by its name or its number
    from 1. `attrs["left_out"]` counts the rows that are `empty` or `unrated`.
    """
    given = roles.chosen_columns(columns)
    kind = next((role for role in ("distance", "score", "number") if role in given), "")
    keys = zip(PAIR, ("phrase1", "phrase2", kind), strict=True)
    chosen = {role: given[key] for role, key in keys if key in given}
    tests = [roles.has_roles(layout | chosen, *PAIR) for layout in ({}, *_BY_WORD)]
    sheets, left_out = tables.open_sheets(source, "pairs"), Counter[str]()
    named = {s.path: s.tables(lambda row: any(test(row) for test in tests)) for s in sheets}

    def find(sheet: Sheet) -> list[Table]:
        return named[sheet.path] if any(named.values()) else sheet.tables_of(_is_data)

    found = tables.find_tables(sheets, find, "two columns of phrases and one of numbers", left_out)
    pairs = pd.concat([_rated(table, chosen, kind, left_out) for table in found], ignore_index=True)
    tops = pairs.groupby("sheet")["score"].agg(lambda s: s.abs().max() if len(s) > 2 else np.nan)
    both = pairs["sheet"][pairs.groupby([*PAIR[:2]])["sheet"].transform("nunique") > 1].unique()
    if len(both) or tops.max() > 1.8 * tops.min():
        raise InputError(
            f"{' and '.join(both if len(both) else tops.index)} rate the same pairs, or use "
            f"different scales: {tables.ONE_SHEET}, or put all that count on one sheet"
        )
    if len(pairs) < 3 or pairs["score"].nunique() == 1:
        raise InputError(f"{found[0].path} needs at least 3 pairs, and scores that vary")
    pairs = pairs[list(PAIR)].assign(subset="all", group=_groups(pairs))
    pairs.attrs["left_out"] = dict(+left_out)
    return pairs


def _is_data(row: Cells) -> bool:
    """Two phrases, with a score or a gap for one."""
    texts = [cell for cell in row if re.search(r"[^\W\d]", cell) and not is_number(cell)]
    scores = [c for c in row if c and (MISSING.fullmatch(c) or c not in texts) and c != "#"]
    return len(row) > 2 and len(texts) >= 2 and (bool(scores) or len(texts) == 2)


def _rated(table: Table, chosen: Chosen, kind: str, left_out: Counter[str]) -> pd.DataFrame:
    """The rows that can be scored. `kind` is what the user said that the numbers are."""
    layout = next((c for c in _BY_WORD if roles.has_roles(c, *PAIR)(table.header)), {})
    taken = roles.take(table, layout | chosen, *PAIR, **_by_content(table, layout | chosen))
    first, second, written = taken.values()
    if kind not in ("score", "distance") and _DISTANCE.search(normal_name(written.name)):
        far, near = (roles.option(role, written) for role in ("distance", "score"))
        raise InputError(
            f"{table.path}: {written.name!r} may be a distance: give {far} if higher means less "
            f"alike, or {near} if it means more alike (columns= in Python)"
        )
    if first.name == _BY_WORD[0]["phrase1"]:  # their verb-object phrases are stored noun first
        turned, swap = np.equal(table.texts("type"), "verbobjects"), {r"(.+) (.+)": r"\2 \1"}
        first, second = (c.mask(turned, c.replace(swap, regex=True)) for c in (first, second))

    is_empty = are_gaps(first) | are_gaps(second) | (first + second).isin(["nullnull", "nonenone"])
    is_unrated = ~is_empty & are_missing(written)
    left_out.update(empty=int(is_empty.sum()), unrated=int(is_unrated.sum()))
    kept = ~is_empty & ~is_unrated
    pairs = as_phrases(pd.DataFrame({"phrase1": first, "phrase2": second})[kept], table.path)
    scores = _scores(table, written[kept])
    for role in pairs:
        if role not in chosen and are_ids(pairs[role]):
            raise InputError(f"{table.path}: column {taken[role].name} looks like IDs: {_ADVICE}")
    log.info("read %s: %s pairs (%s)", table.path, f"{len(pairs):,}", roles.described(taken))
    return pairs.assign(score=-scores if kind == "distance" else scores, sheet=str(table.path))


def _by_content(table: Table, chosen: Chosen) -> Chosen:
    """For roles that no name settles, the only two columns of text or the only one of numbers."""
    unknown = [role for role in PAIR if role not in chosen and table.column(*NAMES[role]) is None]
    texts, numbers = [], []
    for at, (name, cells) in enumerate(table.cells.items() if unknown else (), 1):
        filled = cells[~are_missing(cells)]
        if NO_SCORE.search(name) or normal_name(name) in _OTHER_ROLES:
            continue
        if to_numbers(filled).notna().mean() > 0.5:
            numbers += [str(at)] if name or filled.duplicated().any() else []  # or it counts rows
        elif len(filled) > len(cells) / 2:
            texts.append(str(at))
    if table.header == list("1234567") and numbers[-2:] == ["4", "5"]:  # STS-B
        texts, numbers = texts[-2:], ["5"]
    found = dict(zip(PAIR, texts, strict=False)) if len(texts) == 2 else {}
    found |= {"score": numbers[0]} if len(numbers) == 1 else {}
    if set(unknown) - set(found):
        raise InputError(
            f"{table.path} has {len(texts)} column(s) of text and {len(numbers)} of numbers, "
            f"among {', '.join(table.header)[:120]}: {_ADVICE}"
        )
    return {role: found[role] for role in unknown}


def _scores(table: Table, written: pd.Series) -> pd.Series:
    scores = to_numbers(written)
    table.refuse(~np.isfinite(scores), lambda row: f"the score {written[row]!r} is not a number")
    is_nines = scores.abs().isin([99, 999, 9999])
    is_code = is_nines & (scores.abs() > 9 * scores[~is_nines].abs().max())
    table.refuse(is_code, lambda row: f"if the score {written[row]} marks a gap, empty the cell")
    for mark in ",." if table.origin[0].text else ",":
        for row, cell in written[_may_be_thousands(written, mark)].items():
            raise InputError(
                f"{table.path}, row {row}: the score {cell!r} may be in thousands or in decimals: "
                f"write it as {cell.replace(mark, '')} or {cell.replace(',', '.')}0"
            )
    return scores


def _may_be_thousands(written: pd.Series, mark: str) -> pd.Series:
    """Cells such as 1,200, where no other cell settles the doubt and their order depends on it."""
    marked = written.str.contains(mark, regex=False)
    grouped = written.str.fullmatch(rf"[-+]?[1-9]\d{{0,2}}[{mark}]\d{{3}}")
    # A point is the usual decimal mark, so only hundreds or a decimal comma raise a doubt.
    others = ~marked if mark == "," else written.str.fullmatch(r"[-+]?\d{3}|.*,.*")
    return grouped & bool(grouped[marked].all() and others.any())


def _groups(pairs: pd.DataFrame) -> Vector:
    """Pairs that share a phrase belong together, and so do several ratings of one pair."""
    groups = sentence_groups(pairs)
    if np.bincount(groups).max() <= len(pairs) / 10:
        return groups
    # Shared phrases chain most pairs together, which would leave too few groups to redraw.
    both = zip(pairs["phrase1"].str.lower(), pairs["phrase2"].str.lower(), strict=True)
    return pd.factorize(pd.Series([frozenset(pair) for pair in both]))[0]
