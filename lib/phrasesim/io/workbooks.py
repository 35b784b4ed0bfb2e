"""The sheets of a spreadsheet program's own file."""

import io
import re
import zipfile
from pathlib import Path
from typing import Any

from phrasesim.errors import InputError
from phrasesim.io.archives import DAMAGE, is_zip, open_entry

# A cell that is formatted but empty is written as <c .../> or <c ...></c>.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>(?!</)')


def is_document(data: bytes) -> bool:
    """Whether this is an office program's file. These are zip archives too."""
    if not is_zip(data):
        return False
    try:
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except DAMAGE:
        return False
    return "[Content_Types].xml" in names or "mimetype" in names


def read_workbook(
    path: Path, data: bytes, max_bytes: int, max_cells: int
) -> dict[str, list[list[Any]]]:
    """The rows of each sheet, under its name."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > max_bytes:
                raise InputError(f"{path} unpacks to more than {max_bytes // 10**6} MB")
            parts = [name for name in archive.namelist() if "/worksheets/" in name]
            sheets = (open_entry(archive, name, str(path)).read() for name in parts)
            if sum(map(_span, sheets)) > max_cells:
                raise InputError(
                    f"{path} spans more than the limit of {max_cells:,} cells: "
                    "is there a stray value far below or beside the table?"
                )
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except (CalamineError, *DAMAGE) as error:
        raise InputError(f"{path} is damaged, or is no workbook: save it as .csv") from error


def _span(sheet: bytes) -> int:
    """The cells in the rectangle that holds a sheet's values, all of which would be allocated."""
    last_column, last_row = b"", 0
    for cell in _FILLED_CELL.finditer(sheet):
        last_column = max(last_column, cell[1].rjust(3))
        last_row = max(last_row, int(cell[2]))
    columns = 0
    for letter in last_column.strip():
        columns = 26 * columns + letter - ord("A") + 1
    return columns * last_row
