"""A page for each student, with the points for each question and what went wrong."""

import hashlib
import re
from pathlib import Path

import jinja2
import pandas as pd
from markupsafe import escape

from phrasesim.course.marking import Marks
from phrasesim.files import atomic


def write_pages(table: pd.DataFrame, marks: list[Marks], answers: pd.DataFrame, out: Path) -> None:
    """A page that someone has edited is kept beside the new one. Ours for the same files go."""
    source = Path(__file__).with_suffix(".html").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True)
    rows = table[table["latest"]]
    students = rows["signed"].str[-60:].map(lambda name: "-".join(re.findall(r"\w+", name)))
    names = (students + "-" + rows["homework"]).str.strip("-")
    namesakes = names.str.casefold().duplicated(keep=False)
    files = {(row.homework, str(escape(row.file))) for row in table.itertuples()}
    for old in filter(_is_unedited, list(out.glob("*.html"))):
        about = set(re.findall(r"(?s)<title>(.*?): .*?<code>(.*?)<", old.read_text("utf-8")))
        # A page that names no homework was about a wrong file, which a new hand-in supersedes.
        if about & files or old.stem in set(students):
            old.unlink()
    for name, (number, row) in zip(names, rows.iterrows(), strict=True):
        if namesakes[number]:
            name += "-" + hashlib.sha256(row["sender"].encode()).hexdigest()[:6]
        theirs = answers[answers["row"] == number].to_dict("records")
        text = template.render(row=row.to_dict(), marks=marks[number], answers=theirs)
        page = text.encode(errors="replace")
        with atomic(out / f"{name}.html", made_with=_is_unedited) as file:
            file.write_bytes(page + _seal(page))


def _seal(page: bytes) -> bytes:
    return f"<!-- {hashlib.sha256(page).hexdigest()} -->".encode()


def _is_unedited(file: Path) -> bool:
    content = file.read_bytes()
    return content.endswith(_seal(content[: -len(_seal(b""))]))
