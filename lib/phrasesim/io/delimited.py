"""Splits text into rows and cells, as the `csv` module does but for stray quotation marks."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from statistics import mode

#: In the order in which they are tried. The later ones are common inside cells too.
DELIMITERS = "\t;|, "


def split_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    """The STS sets quote nothing, so a mark that breaks CSV or would swallow cells is text.

    >>> list(split_rows('a;b\\n"x;y";1\\n"Go;2\\nnow," I said;3', ";"))
    [['a', 'b'], ['x;y', '1'], ['"Go', '2'], ['now," I said', '3']]
    """
    lines = io.StringIO(text, newline=None).readlines()
    plain = (line for line in lines[:1000] if '"' not in line and delimiter in line)
    at, width = 0, mode([line.count(delimiter) + 1 for line in plain] or [0])
    # Spaces are kept, for a gradebook that is written out again, unless they would hide a quote.
    skip = delimiter == " " or bool(re.search(rf'(?m)(^|{re.escape(delimiter)}) +"', text))
    while at < len(lines):
        rest = (lines[n] for n in range(at, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=skip, strict=True)
        row, used = lines[at].rstrip("\n").split(delimiter), 1
        with suppress(csv.Error):
            record = next(reader)
            if not _swallows(record, lines[at : at + reader.line_num], delimiter, width):
                row, used = record, reader.line_num
        yield row
        at += used


def _swallows(record: list[str], lines: list[str], delimiter: str, width: int) -> bool:
    """Whether a quotation runs from one sentence of a pair to the next, or over scored rows."""
    if len(lines) == 1:
        return delimiter in "\t;|" and len(record) < width == lines[0].count(delimiter) + 1
    rows = [line.split(delimiter) for line in lines if line.strip()]
    score = r"\s*-?\d[\d.,]*\s*" + (r"|\s*" if delimiter == "\t" else "")  # SemEval's may be blank
    is_scored = (any(re.fullmatch(score, cell) for cell in row) for row in rows)
    return min(map(len, rows)) >= max(width, 3) and all(is_scored)
