"""Reads a user's table, however it was saved, into cells of text that remember their row."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import pandas as pd

from phrasesim.errors import InputError
from phrasesim.io.decoding import decode

MAX_FILE_BYTES = 200_000_000
MAX_ROWS = 2_000_000
MAX_CELLS = 30_000_000
MAX_PHRASE_CHARACTERS = 2_000
TITLE_ROWS = 30

Cells = list[str]
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))
_MARKED_AS_TEXT = ("'=", "'+", "'-", "'@")


def normal_name(name: str) -> str:
    """A column or condition name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True)
class Table:
    """Text cells under the file's own header. The index is each row's number in the file."""

    path: Path
    cells: pd.DataFrame

    def column(self, *names: str) -> pd.Series | None:
        """The column with the first of `names` that the header has, in any spelling."""
        header = [normal_name(name) for name in self.cells.columns]
        for name in names:
            if header.count(name) > 1:
                raise InputError(f"{self.path} has two columns named {name!r}")
            if name in header:
                return self.cells.iloc[:, header.index(name)]
        return None

    def filled(self, *names: str) -> pd.Series:
        """A column that must exist and have no empty cell."""
        column = self.column(*names)
        if column is None:
            raise InputError(f"{self.path} has no column {names[0]!r}")
        self.refuse(column == "", lambda row: f"{names[0]} is empty")
        return column

    def phrases(self, *names: str) -> pd.Series:
        column = self.filled(*names)
        limit = f"{names[0]} is longer than the limit of {MAX_PHRASE_CHARACTERS:,} characters"
        self.refuse(column.str.len() > MAX_PHRASE_CHARACTERS, lambda row: limit)
        return column

    def refuse(self, bad: pd.Series, why: Callable[[int], str]) -> None:
        if bad.any():
            row = int(bad.idxmax())
            raise InputError(f"{self.path}, row {row}: {why(row)}")


def to_numbers(cells: pd.Series) -> pd.Series:
    """`1`, `1.0` and `1,0` are all 1; what is no number becomes NaN."""
    codes, distinct = pd.factorize(cells)
    tidy = pd.Series(distinct, dtype=str).str.normalize("NFKC").str.lstrip("'")
    numbers = pd.to_numeric(tidy.str.replace(",", ".").str.replace("\u2212", "-"), errors="coerce")
    return pd.Series(numbers.to_numpy(float)[codes], cells.index)


def keywords(cells: pd.Series) -> pd.Series:
    """Names as typed, less their case, their width and a final full stop."""
    return cells.str.normalize("NFKC").str.lower().str.rstrip(".")


def to_labels(cells: pd.Series) -> pd.Series:
    """Identifiers without case, as integers if all are: a spreadsheet may turn 7 into `7.0`."""
    codes, distinct = pd.factorize(cells)
    labels = keywords(pd.Series(distinct, dtype=str))
    labels = labels.str.replace(r"^\d(\.\d+)?e\+0\d$", lambda m: f"{float(m[0]):.0f}", regex=True)
    labels = labels.str.replace(r"^'?0*(\d+?)(?:[.,]0{1,2})?$", r"\1", regex=True)
    if labels.str.fullmatch(r"\d{1,15}").all():
        labels = labels.astype(int)
    return labels.take(codes).set_axis(cells.index)


def has_columns(*columns: Sequence[str]) -> Callable[[Cells], bool]:
    """A test for a header that has each of `columns` under one of its names."""
    return lambda row: all(set(names) & set(map(normal_name, row)) for names in columns)


def read_table(path: str | Path, is_header: Callable[[Cells], bool], expected: str) -> Table:
    """Read delimited text or an `.xlsx`, from the first row that passes `is_header`.

    The encoding and the delimiter are told from the content. Titles above the header, blank
    rows and repeats of the header are skipped. `expected` describes the header, for the error.
    """
    path = Path(path)
    first_row: Cells = []
    for rows in _readings(path, _read_bytes(path)):
        for number, row in rows:
            if is_header(row):
                return Table(path, _frame(path, row, rows))
            first_row = first_row or row
            if number > TITLE_ROWS:
                break
    if not first_row:
        raise InputError(f"{path} is empty")
    raise InputError(f"{path} needs {expected}; it begins {', '.join(first_row)[:80]!r}")


def read_text(path: str | Path) -> str:
    """A text file in any of the encodings that tables may have."""
    return decode(_read_bytes(Path(path)), str(path))


def _read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _readings(path: Path, data: bytes) -> Iterator[Iterator[tuple[int, Cells]]]:
    """The ways in which the file might be a table: its sheets, or one for each delimiter."""
    if data.startswith(b"PK\x03\x04"):
        yield from _sheets(path, data)
        return
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old or locked Excel file: save it as .xlsx or .csv")
    text = decode(data, str(path))
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS + TITLE_ROWS:
        raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows")
    for delimiter in ",;\t|":
        yield _delimited(path, text, delimiter)


def _tidy(cell: str) -> str:
    if not cell.isascii() or "\x1a" in cell:
        cell = unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
    cell = " ".join(cell.split())
    return cell[1:] if cell.startswith(_MARKED_AS_TEXT) else cell


def _delimited(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, Cells]]:
    lines = io.StringIO(text, newline="")
    # Tab-separated text seldom quotes its cells, and its sentences may open with a quotation mark.
    quoted = delimiter != "\t" or not re.search(r'(?m)(^|\t)"[^"\t\n]*"[^"\t\r\n]', text)
    quote = '"' if quoted else None
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, quotechar=quote)
    number = 0
    try:
        for number, row in enumerate(reader, 1):
            if any(cells := [_tidy(cell) for cell in row]):
                yield number, cells
    except csv.Error as error:
        raise InputError(
            f"{path}, row {number + 1}: a cell is too long; is a quotation mark left open?"
        ) from error


def _sheets(path: Path, data: bytes) -> Iterator[Iterator[tuple[int, Cells]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    def text(cell: object) -> str:
        return _tidy(str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell))

    try:
        _check_workbook_size(path, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            if len(rows) > MAX_ROWS + TITLE_ROWS:
                raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows")
            texts = ([text(cell) for cell in row] for row in rows)
            yield ((number, row) for number, row in enumerate(texts, 1) if any(row))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is damaged, or is a zip archive and no workbook") from error


def _check_workbook_size(path: Path, data: bytes) -> None:
    """A small file can unpack to a large one, or reach to a stray cell in the far corner."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > 2 * MAX_FILE_BYTES:
            raise InputError(f"{path} unpacks to more than {2 * MAX_FILE_BYTES // 10**6} MB")
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
            if corner:
                columns = reduce(lambda number, letter: 26 * number + letter - 64, corner[1], 0)
                if columns * int(corner[2]) > MAX_CELLS:
                    raise InputError(f"{path} spans more than the limit of {MAX_CELLS:,} cells")


def _frame(path: Path, header: Cells, rows: Iterator[tuple[int, Cells]]) -> pd.DataFrame:
    width = len(header)
    numbers, body = [], []
    for number, row in rows:
        if any(row[width:]):
            raise InputError(
                f"{path}, row {number}: {len(row)} cells under a header of {width}; "
                "a cell that holds the delimiter needs quotation marks"
            )
        if row != header:
            numbers.append(number)
            body.append(row[:width] + [""] * (width - len(row)))
    if not body:
        raise InputError(f"{path} has a header but no rows")
    return pd.DataFrame(body, index=numbers, columns=header, dtype=str)


def to_spreadsheet_csv(table: pd.DataFrame) -> str:
    """CSV in which no text can be taken for a formula. `read_table` undoes the marking."""
    texts = table.select_dtypes(exclude="number").columns
    marked = {
        name: table[name]
        .astype(object)
        .fillna("")
        .astype(str)
        .str.replace(r"^(?=[=+\-@])", "'", regex=True)
        for name in texts
    }
    return table.assign(**marked).to_csv(index=False, lineterminator="\n")
