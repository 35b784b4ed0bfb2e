"""Rated pairs of phrases: a user's own, or a public set as it was downloaded."""

import logging
import re
from collections.abc import Sequence
from math import isfinite

import numpy as np
import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.datasets.benchmarks import sentence_groups
from phrasesim.errors import InputError
from phrasesim.io.tables import (
    Cells,
    Sheet,
    Source,
    Table,
    has_columns,
    no_header,
    normal_name,
    only_table,
    open_sheets,
    to_number,
    to_numbers,
    warn_of_unread,
)

FEWEST_PAIRS = 3

Column = str | int

_STEMS = ("phrase", "sentence", "text", "word", "sent", "term", "question", "s", "w")
_FIRST = (*(stem + end for stem in _STEMS for end in "1a"), "1string")
_SECOND = (*(stem + end for stem in _STEMS for end in "2b"), "2string")
_SCORE = (
    *("score", "similarity", "rating", "similarityscore", "relatednessscore", "relatedness"),
    *("sim", "simlex999", "humanmean", "goldscore", "gold", "quality", "isduplicate", "label"),
)
_is_known = has_columns(_FIRST, _SECOND, _SCORE)
_is_mitchell_lapata = has_columns(
    ["type"], ["s1lemma1"], ["s1lemma2"], ["s2lemma1"], ["s2lemma2"], ["rating"]
)

#: Where the phrases and the score are in a file with no header, by which of its columns hold
#: text (t) and which numbers (n). The long ones are STS-B's: genre, file, year, ID, score, pair.
_HEADLESS = {"ttn": (1, 2, 3), "ntt": (2, 3, 1), "tttnntt": (6, 7, 5), "ttnnntt": (6, 7, 5)}
_MISSING = re.compile(r"(?i)#?n/?a|nan|inf|null|#[\w/]+[!?]")
_ADVICE = "--columns A,B,SCORE (columns= in Python)"

log = logging.getLogger(__name__)


def read_pairs(source: Source, columns: str | Sequence[Column] | None = None) -> pd.DataFrame:
    """phrase1, phrase2, score, subset (all), and the `group` that the bootstrap redraws whole.

    `columns` gives the two phrases and the score, each by its name or its number from 1.
    """
    wanted = None if columns is None else _three_columns(columns)
    sheets = open_sheets(source, "pairs")
    sheet, table = _find(sheets, wanted)
    warn_of_unread(sheets, [sheet])

    scores = _scores(table, separators=",." if sheet.text else ",")
    if len(scores) < FEWEST_PAIRS or scores.nunique() == 1:
        raise InputError(f"{table.path} needs at least {FEWEST_PAIRS} pairs, and scores that vary")
    phrases = {name: table.phrases(name) for name in ("phrase1", "phrase2")}
    pairs = pd.DataFrame(phrases | {"score": scores, "subset": "all"}).reset_index(drop=True)
    return pairs.assign(group=_groups(pairs))


def _three_columns(columns: str | Sequence[Column]) -> list[Column]:
    given = columns.split(",") if isinstance(columns, str) else columns
    names = [str(column).strip() for column in given]
    wanted: list[Column] = [int(name) if name.isdecimal() else name for name in names]
    if len(wanted) != 3 or len(set(wanted)) != 3 or not all(wanted):
        raise InputError(
            f"{_ADVICE} takes three different names, or numbers from 1, not {','.join(names)}"
        )
    return wanted


def _find(sheets: list[Sheet], wanted: list[Column] | None) -> tuple[Sheet, Table]:
    """The first sheet that holds pairs, and those as the columns phrase1, phrase2 and score."""
    if wanted:
        for sheet in sheets:
            if table := _as_told(sheet, wanted):
                return sheet, table
        first, second, score = wanted
        raise no_header(
            sheets, f"phrases in the columns {first} and {second}, and numbers in {score}"
        )
    for read in (_by_header, _by_shape):
        for sheet in sheets:
            if table := read(sheet):
                return sheet, table
    raise no_header(sheets, f"the columns phrase1, phrase2, score, or else {_ADVICE}")


def _as_told(sheet: Sheet, wanted: list[Column]) -> Table | None:
    names = [[normal_name(column)] for column in wanted if isinstance(column, str)]
    numbers = [column for column in wanted if isinstance(column, int)]
    if tables := sheet.tables(has_columns(*names) if names else _is_known):
        return _pick(only_table(tables), wanted)
    if names:
        return None
    table = _headless(sheet, width=max(numbers), score_at=numbers[2])
    if table is None:
        return None
    if table.cells.index[0] > 1:
        log.info(
            "%s: the pairs begin at row %d, the first with a score",
            table.path,
            table.cells.index[0],
        )
    return _pick(table, wanted)


def _by_header(sheet: Sheet) -> Table | None:
    tables = sheet.tables(lambda row: _is_known(row) or _is_mitchell_lapata(row))
    if not tables:
        return None
    table = only_table(tables)
    if _is_known(table.header):
        return _named(table, [table.column(*names) for names in (_FIRST, _SECOND, _SCORE)])
    # Their verb-object phrases are stored noun first.
    turned = table.filled("type") == "verbobjects"
    phrases = []
    for side in ("s1", "s2"):
        left, right = table.filled(f"{side}lemma1"), table.filled(f"{side}lemma2")
        phrases.append((left + " " + right).mask(turned, right + " " + left))
    return _named(table, [*phrases, table.column("rating")])


def _by_shape(sheet: Sheet) -> Table | None:
    table = _headless(sheet, width=3)
    if table is None:
        return None
    filled = [name for name in table.header if table.cells[name].ne("").mean() > 0.5]
    shape = "".join("n" if _mostly_numbers(table.cells[name]) else "t" for name in filled)
    if shape not in _HEADLESS:
        return None
    wanted = [int(filled[place - 1]) for place in _HEADLESS[shape]]
    log.warning(
        "%s has no header that is known: from row %d on, it was read as by --columns %d,%d,%d",
        *(table.path, table.cells.index[0], *wanted),
    )
    return _pick(table, wanted)


def _headless(sheet: Sheet, width: int, score_at: int | None = None) -> Table | None:
    """The data begin at the first row that is wide enough and has a score."""

    def is_data(row: Cells) -> bool:
        scores = row if score_at is None else row[score_at - 1 : score_at]
        return len(row) >= width and any(map(_is_score, scores))

    if sheet.first_number == 0:  # a DataFrame's names are no data, even if they are 0, 1, 2
        sheet = Sheet(sheet.path, values=sheet.values[1:])
    return sheet.headless(is_data)


def _is_score(cell: str) -> bool:
    """A missing score counts, or else a first row that has one would pass for a header."""
    return isfinite(to_number(cell)) or bool(_MISSING.fullmatch(cell))


def _mostly_numbers(cells: pd.Series) -> bool:
    return bool(to_numbers(cells).notna().mean() > 0.5)


def _pick(table: Table, wanted: Sequence[Column]) -> Table:
    columns = []
    for column in wanted:
        if isinstance(column, str):
            columns.append(table.column(normal_name(column)))
        elif column <= len(table.header):
            columns.append(table.cells.iloc[:, column - 1])
        else:
            raise InputError(
                f"{table.path} has {len(table.header)} columns, and no column {column}"
            )
    return _named(table, columns)


def _named(table: Table, columns: Sequence[pd.Series | None]) -> Table:
    names = ("phrase1", "phrase2", "score")
    return Table(table.path, pd.DataFrame(dict(zip(names, columns, strict=True))))


def _scores(table: Table, separators: str) -> pd.Series:
    written = table.filled("score")
    scores = to_numbers(written)
    table.refuse(~np.isfinite(scores), lambda row: f"the score {written[row]!r} is not a number")
    for separator in separators:
        table.refuse(
            _may_be_thousands(written, separator),
            lambda row: (
                f"the score {written[row]!r} may be in thousands or in decimals: write it as "
                f"{re.sub('[,.]', '', written[row])} or {written[row].replace(',', '.')}0"
            ),
        )
    return scores


def _may_be_thousands(written: pd.Series, separator: str) -> pd.Series:
    """Cells such as 1,200, where no other cell settles the doubt and their order depends on it."""
    separated = written.str.contains(separator, regex=False)
    grouped = written.str.fullmatch(rf"[-+]?[1-9]\d{{0,2}}[{separator}]\d{{3}}")
    # A point is the usual decimal mark, so only hundreds beside it raise a doubt.
    others = ~separated if separator == "," else written.str.fullmatch(r"[-+]?\d{3}")
    return grouped & bool(grouped[separated].all() and others.any())


def _groups(pairs: pd.DataFrame) -> Vector:
    """Pairs that share a phrase belong together, and so do several ratings of one pair."""
    groups = sentence_groups(pairs)
    if np.bincount(groups).max() <= len(pairs) / 10:
        return groups
    # Shared phrases chain most pairs together, which would leave too few groups to redraw.
    both = zip(pairs["phrase1"].str.lower(), pairs["phrase2"].str.lower(), strict=True)
    return pd.factorize(pd.Series([frozenset(pair) for pair in both]))[0]
