"""Splits text into rows and cells. A quotation mark may wrap a cell, or belong to a sentence."""

import csv
import io
import re
from collections.abc import Iterator
from statistics import mode

#: In the order in which they are tried. The later ones are common inside cells too.
DELIMITERS = "\t;|, "


def split_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    """CSV's rules hold, except on a line where they would swallow other cells or rows.

    >>> list(split_rows('a;b\\n"x;y";1\\n"Go;2\\nnow," I said;3', ";"))
    [['a', 'b'], ['x;y', '1'], ['"Go', '2'], ['now," I said', '3']]
    """
    lines = io.StringIO(text, newline=None).read().removesuffix("\n").split("\n")
    if delimiter == " ":
        yield from (line.split() for line in lines)
        return
    width = _usual_width(lines[:1000], delimiter)
    at = 0
    while at < len(lines):
        row, used = lines[at].split(delimiter), 1
        if '"' in lines[at]:
            quoted, spanned = _quoted_row(lines, at, delimiter)
            if quoted and not _marks_are_text(quoted, spanned, delimiter, width or len(quoted)):
                row, used = quoted, len(spanned)
        yield row
        at += used


def _usual_width(lines: list[str], delimiter: str) -> int | None:
    """The number of cells, by the lines that leave no doubt."""
    plain = [line for line in lines if delimiter in line and '"' not in line]
    return mode(line.count(delimiter) + 1 for line in plain) if plain else None


def _quoted_row(lines: list[str], start: int, delimiter: str) -> tuple[list[str], list[str]]:
    """The row that begins at `start` by CSV's rules, and the lines that it takes up."""
    following = (lines[at] + "\n" for at in range(start, len(lines)))
    reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True)
    try:
        row = next(reader)
    except csv.Error:  # the mark was still open after 128 kB
        return [], []
    return row, lines[start : start + reader.line_num]


def _marks_are_text(row: list[str], lines: list[str], delimiter: str, width: int) -> bool:
    between = re.escape(delimiter)
    cell = rf'(?: *+"(?:[^"]|"")*+" *+|(?! *")[^{between}\n]*+)'
    well_formed = re.fullmatch(rf"{cell}(?:{between}{cell})*+", "\n".join(lines))
    widths = [line.count(delimiter) + 1 for line in lines if line.strip()]
    if len(lines) > 1:
        each_line_is_a_row = min(widths) >= max(width, 2)
        return each_line_is_a_row or not well_formed
    if not well_formed:
        return widths[0] == width or len(row) != width
    # One sentence opens a quotation and the next closes it. Between commas, that is plain CSV.
    return delimiter != "," and len(row) < width == widths[0]
