"""The sheets of a spreadsheet program's own file."""

import io
import re
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from phrasesim.errors import InputError
from phrasesim.io.archives import DAMAGE, ZIP

# A cell that is formatted but empty is written as <c .../> or <c ...></c>.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>(?!</)')


def is_document(data: bytes) -> bool:
    """Whether this is an office program's file. These are zip archives too."""
    with suppress(*DAMAGE):
        names = zipfile.ZipFile(io.BytesIO(data)).namelist() if data.startswith(ZIP) else []
        return "[Content_Types].xml" in names or "mimetype" in names
    return False


def read_workbook(
    path: Path, data: bytes, max_bytes: int, max_cells: int
) -> list[tuple[bool, str, list[list[Any]]]]:
    """For each sheet: whether it is hidden, its name, and its rows."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > max_bytes:
                raise InputError(f"{path} unpacks to more than {max_bytes // 10**6} MB")
            parts = [name for name in archive.namelist() if "/worksheets/" in name]
            if sum(_span(archive.read(name)) for name in parts) > max_cells:
                raise InputError(
                    f"{path} spans more than the limit of {max_cells:,} cells: "
                    "is there a stray value far below or beside the table?"
                )
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = map(book.get_sheet_by_name, book.sheet_names)
        rows = (sheet.to_python(skip_empty_area=False) for sheet in sheets)
        hidden = (sheet.visible != SheetVisibleEnum.Visible for sheet in book.sheets_metadata)
        return list(zip(hidden, book.sheet_names, rows, strict=True))
    except (CalamineError, RuntimeError, *DAMAGE) as error:
        raise InputError(f"{path} is damaged, or is no workbook: save it as .csv") from error


def _span(sheet: bytes) -> int:
    """The cells in the rectangle that holds a sheet's values, all of which would be allocated."""
    width = height = 0
    for letters, row in (cell.groups() for cell in _FILLED_CELL.finditer(sheet)):
        column = sum(26**at * (letter - ord("@")) for at, letter in enumerate(reversed(letters)))
        width, height = max(width, column), max(height, int(row))
    return width * height
