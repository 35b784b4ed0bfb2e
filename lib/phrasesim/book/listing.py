"""The page that lists every results file, under the chapter that saves it."""

import csv
import re
from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode

from phrasesim.book.execute import saved_tables

PAGE = "docs/results.md"


def describe(pages: Mapping[str, NotebookNode], results: Path) -> str:
    """A table for each chapter, as Markdown."""
    saved_by = {table: name for name, page in pages.items() for table in saved_tables(page)}
    rows: dict[str, list[str]] = {}
    for file in sorted(results.glob("*.csv")):
        with file.open(encoding="utf-8", newline="") as lines:
            columns, *records = csv.reader(lines)
        link = f"[{file.name}](../data/results/{file.name})"
        row = f"| {link} | {len(records)} | {', '.join(f'`{c}`' for c in columns)} |"
        rows.setdefault(saved_by.get(file.stem, ""), []).append(row)

    lines_of_page = []
    for name in sorted(rows):
        title = re.search(r"(?m)^# (.*)", pages[name].cells[0].source) if name else None
        heading = f"[{title[1]}](../{name})" if title else "Other files"
        lines_of_page += ["", f"## {heading}", "", "| File | Rows | Columns |", "|---|--:|---|"]
        lines_of_page += rows[name]
    return "\n".join([*lines_of_page, ""])
