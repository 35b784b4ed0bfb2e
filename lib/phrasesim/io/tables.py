"""Reads a user's table, however it was saved, into cells of text that remember their row."""

import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from math import isnan
from pathlib import Path
from typing import IO, Any, TypeAlias

import pandas as pd

from phrasesim.errors import InputError
from phrasesim.files import with_home
from phrasesim.io.archives import is_member, is_packed, one_member
from phrasesim.io.decoding import decode
from phrasesim.io.delimited import DELIMITERS, split_rows
from phrasesim.io.doubts import AmbiguityError
from phrasesim.io.workbooks import is_document, read_workbook

MAX_FILE_BYTES = 200_000_000
MAX_ROWS = 2_000_000
MAX_CELLS = 30_000_000
TITLE_ROWS = 30
ONE_SHEET = "name the one sheet to read, as in book.xlsx/Sheet1"

Source: TypeAlias = str | Path | pd.DataFrame
Cells = list[str]
NumberedRow = tuple[int, Cells]
RowTest = Callable[[Cells], bool]

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))
_MARKED_AS_TEXT = ("'=", "'+", "'-", "'@")


@lru_cache(maxsize=4096)
def normal_name(name: str) -> str:
    """A column or condition name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def has_columns(*columns: Sequence[str]) -> RowTest:
    """A test for a header that has each of `columns` under one of its names."""
    return lambda row: all(set(names) & set(map(normal_name, row)) for names in columns)


@dataclass(frozen=True)
class Table:
    """Text cells under the file's own header. The index is each row's number in the file."""

    path: Path
    cells: pd.DataFrame
    origin: "tuple[Sheet, str]"

    @property
    def header(self) -> Cells:
        return self.cells.columns.tolist()

    def column(self, *names: str) -> pd.Series | None:
        """The column with the first of `names` that the header has, in any spelling."""
        header = [normal_name(name) for name in self.header]
        for name in names:
            if header.count(name) > 1:
                raise InputError(f"{self.path} has two columns named {name!r}")
            if name in header:
                return self.cells.iloc[:, header.index(name)]
        return None

    def as_typed(self) -> pd.DataFrame:
        """The cells with their own spacing and line breaks, for writing the table out again."""
        sheet, delimiter = self.origin
        rows = [map(_as_text, row) for row in sheet.values or split_rows(sheet.text, delimiter)]
        typed = pd.DataFrame([rows[at - sheet.first_number] for at in self.cells.index])
        typed = typed.reindex(columns=range(len(self.header))).fillna("")
        return typed.set_axis(self.cells.index).set_axis(self.header, axis=1)

    def texts(self, *names: str) -> Cells:
        """A column that may be absent, in which case its cells are empty."""
        column = self.column(*names)
        return [""] * len(self.cells) if column is None else column.tolist()

    def refuse(self, bad: pd.Series, why: Callable[[int], str]) -> None:
        for row in bad.index[bad]:
            raise InputError(f"{self.path}, row {row}: {why(row)}")


@dataclass(frozen=True)
class Sheet:
    """A text file, one sheet of a workbook, or a DataFrame, before its header is known."""

    path: Path
    text: str = ""
    values: Sequence[Sequence[Any]] = ()
    first_number: int = 1
    hidden: bool = False

    def tables(self, is_header: RowTest) -> list[Table]:
        """What lies under the first header, and under any other that was pasted in below it."""
        delimiter, _, rows = self._split_at(is_header)
        bodies: dict[tuple[str, ...], list[NumberedRow]] = {}
        names: set[str] = set()
        for number, row in rows:
            if not bodies or (normal_name(row[0]) in names and is_header(row)):
                body = bodies.setdefault(tuple(row), [])
                names.update(normal_name(name) for name in row)
            else:
                body.append((number, row))
        return [self._table(header, body, delimiter) for header, body in bodies.items()]

    def tables_of(self, is_data: RowTest) -> list[Table]:
        """The rows from the first that passes, under the header above it or else under numbers."""
        delimiter, above, rows = self._split_at(is_data)
        if not (body := list(rows)):
            return []
        width = min(len(row) for _, row in body if is_data(row))
        if sum(map(bool, above)) < 3 or len(above) < width - 1:
            above = [str(at + 1) for at in range(width)]
        return [self._table(above, [(n, row) for n, row in body if row != above], delimiter)]

    def rows(self, delimiter: str = "\t") -> Iterator[NumberedRow]:
        rows: Iterable[Sequence[Any]] = self.values or split_rows(self.text, delimiter)
        for number, row in enumerate(rows, self.first_number):
            cells = [_tidy(cell if isinstance(cell, str) else _as_text(cell)) for cell in row]
            if any(cells):
                yield number, cells

    def _split_at(self, is_first: RowTest) -> tuple[str, Cells, Iterator[NumberedRow]]:
        """The delimiter under which an early row passes, the row above, and the rows from there."""
        for delimiter in DELIMITERS if self.text else "\t":
            rows, above = self.rows(delimiter), Cells()
            for number, row in islice(rows, TITLE_ROWS + 1):
                if is_first(row):
                    return delimiter, above, chain([(number, row)], rows)
                above = row
        return "", [], iter(())

    def _table(self, header: Sequence[str], body: list[NumberedRow], delimiter: str) -> Table:
        named = (r[0].isdecimal() and is_number(r[-1]) and len(r) > len(header) for _, r in body)
        if delimiter in "\t " and body and all(named):
            header = ["", *header]  # R writes no heading over its row names
        width = len(header)
        for number, row in body:
            if any(row[width:]) and not (delimiter == "\t" and _ends_in_remarks(row, width)):
                raise InputError(
                    f"{self.path}, row {number}: {len(row)} cells in a table of {width} columns; "
                    "a cell that holds the delimiter needs quotation marks"
                )
        cells = [row[:width] + [""] * (width - len(row)) for _, row in body]
        frame = pd.DataFrame(cells, [number for number, _ in body], list(header), dtype=str)
        return Table(self.path, frame, (self, delimiter))


def _ends_in_remarks(row: Cells, width: int) -> bool:
    """Text after a number, or STS-B's two sources. Other cells may come of a tab in a phrase."""
    is_closed = is_number(row[width - 1]) or sum(map(bool, row[width:])) == 2
    return is_closed and not any(map(is_number, row[width:]))


def read_table(path: Source, is_header: RowTest, expected: str) -> Table:
    """The one table in a file, under the first row that passes as the `expected` header."""
    table, *others = find_tables(open_sheets(path), lambda s: s.tables(is_header), expected)
    for t in others:
        raise InputError(f"{t.path}, row {t.cells.index[0]} begins a second table: {ONE_SHEET}")
    return table


def find_tables(
    sheets: list[Sheet], find: Callable, expected: str, left_out: Counter[str] | None = None
) -> list[Table]:
    """What `find` finds on all the visible sheets, or failing that on the hidden ones."""
    sheets = [s for at, s in enumerate(sheets) if s.values not in (t.values for t in sheets[:at])]
    for hidden in (False, True):
        found = [(sheet, find(sheet)) for sheet in sheets if sheet.hidden == hidden]
        if tables := [table for _, own in found for table in own if len(table.cells)]:
            shapes = {_shape(row) for t in tables for row in t.cells[:TITLE_ROWS].to_numpy()}
            for sheet, own in found:
                _refuse_unread_data(sheet, own, shapes)
            if left_out is not None:
                left_out["hidden sheets"] += 0 if hidden else len(sheets) - len(found)
                left_out["sheets with no table"] += sum(not own for _, own in found)
            return tables
        if any(own for _, own in found):
            raise InputError(f"{sheets[0].path} has a header but no rows")
    beginning = ", ".join(next(sheets[0].rows())[1])[:80]
    raise InputError(f"{sheets[0].path} needs {expected}; it begins {beginning!r}")


def _refuse_unread_data(sheet: Sheet, tables: list[Table], shapes: set[tuple[int, int]]) -> None:
    """Titles and notes may be passed over, but not rows like those that were read."""
    rows = list(islice(sheet.rows(tables[0].origin[1] if tables else "\t"), TITLE_ROWS + 2))
    if tables:
        first = min(tables[0].cells.index, default=0)
        rows = [(number, row) for number, row in rows if number < first][:-1]
    for number, row in rows:
        if _shape(row) in shapes and _shape(row)[0] > 2:
            raise AmbiguityError(
                f"{sheet.path}, row {number} looks like data, but has no known header above it: "
                f"put one there, or {'delete the row' if tables else ONE_SHEET}"
            )


def _shape(row: Iterable[str]) -> tuple[int, int]:
    """How many cells are filled, and how many of them with numbers."""
    return sum(map(bool, row)), sum(map(is_number, row))


def open_sheets(source: Source, name: str = "the DataFrame") -> list[Sheet]:
    """The sheets that are not empty, of which there is at least one."""
    if not isinstance(source, pd.DataFrame):
        return sheets_in(as_path(source), read_bytes(as_path(source)))
    if source.empty:
        raise InputError(f"{name} is empty")
    frame = source.reset_index([key for key in source.index.names if key and key not in source])
    values = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    return [Sheet(Path(name), values=[frame.columns.tolist(), *values], first_number=0)]


def sheets_in(path: Path, data: bytes) -> list[Sheet]:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old or locked Excel file: save it as .xlsx or .csv")
    if is_document(data):
        file, book = _workbook_of(path), read_workbook(path, data, 2 * MAX_FILE_BYTES, MAX_CELLS)
        sheets = [
            Sheet(file / name if len(book) > 1 else path, values=rows, hidden=hidden)
            for hidden, name, rows in sorted(book, key=lambda sheet: sheet[0])
            if path in (file, file / name)
        ]
        if not sheets:
            raise InputError(f"{file} has only the sheets {', '.join(n for _, n, _ in book)}")
    elif re.match(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:', text := decode(data, str(path)).lstrip("\ufeff")):
        sheets = [Sheet(path, values=_json_rows(path, text), first_number=0)]
    else:
        sheets = [Sheet(path, text)]
    for sheet in sheets:
        rows = max(len(sheet.values), sheet.text.count("\n"), sheet.text.count("\r"))
        if rows > MAX_ROWS + TITLE_ROWS:
            raise InputError(f"{sheet.path} has more than the limit of {MAX_ROWS:,} rows")
    if not (sheets := [sheet for sheet in sheets if any(sheet.rows())]):
        raise InputError(f"{path} is empty")
    return sheets


def _workbook_of(path: Path) -> Path:
    """The file, if `path` names a sheet as in book.xlsx/Monday."""
    is_sheet = path.parent.suffix.lower() in (".xlsx", ".xlsm", ".ods") and path.parent.is_file()
    return path.parent if is_sheet else path


def _json_rows(path: Path, text: str) -> list[list]:
    """The keys, and then the values of the object on each line."""
    records = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        try:
            records.append({**json.loads(line.strip() or "{}")})
        except (ValueError, TypeError, RecursionError):
            raise InputError(f"{path}, line {number}: JSON Lines has one object a line") from None
    keys = list(dict.fromkeys(chain(*records)))
    return [keys, *([record.get(key) for key in keys] for record in records)]


def as_path(source: str | Path) -> Path:
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"expected a path or a DataFrame, not {source!r:.60}")
    return Path(with_home(source))


def read_text(path: str | Path) -> str:
    """A text file in any of the encodings that tables may have."""
    data = read_bytes(as_path(path))
    if is_document(data):
        raise InputError(f"{path} is an office program's document: save it as plain text")
    return unicodedata.normalize("NFC", decode(data, str(path)))


def read_bytes(path: Path) -> bytes:
    """A file's contents, or those of the one file that an archive holds or `path` names in it."""
    with open_file(path) as stream:
        data = limited(stream, path)
    if not is_packed(data) or is_document(data):
        return data
    with one_member(path) as stream:
        return limited(stream, path)


def open_file(path: Path) -> AbstractContextManager[IO[bytes]]:
    path = _workbook_of(path)
    try:
        return one_member(path) if is_member(path) else path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def limited(stream: IO[bytes], path: Path) -> bytes:
    data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    return data


def _as_text(value: object) -> str:
    """A spreadsheet holds 7 as 7.0."""
    is_whole = isinstance(value, float) and value.is_integer()
    return "" if value is None else f"{value:.0f}" if is_whole else str(value)


@lru_cache(maxsize=4096)  # most cells are repeats, which then share their memory too
def _tidy(cell: str) -> str:
    cell = " ".join(unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).split())
    return cell[1:] if cell.startswith(_MARKED_AS_TEXT) else cell


def to_number(cell: str) -> float:
    """`1`, `1.0` and `1,0` are all 1; what is no number becomes NaN."""
    text = unicodedata.normalize("NFKC", cell).lstrip("'").replace("\u2212", "-")
    try:
        return float(text.replace(",", ".").replace("_", " "))  # Python would take 1_0 for 10
    except ValueError:
        return float("nan")


def is_number(cell: str) -> bool:
    return not isnan(to_number(cell))


def keyword(cell: str) -> str:
    """A name as typed, less its case, its width and a final full stop."""
    return unicodedata.normalize("NFKC", cell).lower().rstrip(".")


def to_label(cell: str, keep_zeros: bool = False) -> str:
    """An identifier, less what a spreadsheet does to a number.

    >>> [to_label(cell) for cell in ("Ann", "7.0", "007", "7.00E+00", "2.02401E+11")]
    ['ann', '7', '7', '7', '2.02401e+11']
    """
    label = keyword(cell)
    if re.fullmatch(r"\d(\.\d+)?e\+0\d", label) and not is_rounded(label):
        label = str(float(label))
    if whole := re.fullmatch(r"'?([0-9]+)(?:[.,]0{1,2})?", label):
        return whole[1] if keep_zeros else whole[1].lstrip("0") or "0"
    return label


def is_rounded(label: str) -> bool:
    """Whether a long number has lost digits, as in 2.02401E+11. Spreadsheets keep 15 at most."""
    if scientific := re.fullmatch(r"(?i)\d[.,]?(\d*)e\+(\d\d)", label):
        return int(scientific[2]) > max(len(scientific[1]), 4)
    return bool(re.fullmatch(r"\d{15}0+", label))


def map_distinct(cells: pd.Series, convert: Callable[[Any], Any]) -> pd.Series:
    """As `cells.map`, but each distinct value is converted once."""
    return cells.map({cell: convert(cell) for cell in cells.unique()})


def to_numbers(cells: pd.Series) -> pd.Series:
    return map_distinct(cells.astype(str), to_number).astype(float)


def integers_if_all(labels: pd.Series) -> pd.Series:
    return labels.astype(int) if labels.str.fullmatch(r"0|[1-9][0-9]{0,14}").all() else labels


def to_spreadsheet_csv(table: pd.DataFrame) -> str:
    """CSV in which no text can be taken for a formula. `read_table` undoes the marking."""
    marked = table.copy()
    for name in table.select_dtypes(exclude="number"):
        texts = table[name].astype(object).fillna("").astype(str)
        marked[name] = texts.str.replace(r"^(?=[=+\-@])", "'", regex=True)
    return marked.to_csv(index=False, lineterminator="\n")
