"""A Sphinx extension that makes the slides with sphinx-revealjs, once the chapters have run.

The decks in `chapters/course/slides/` are Markdown. Jinja fills in what the build computed.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from html import escape
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2
import pandas as pd
import segno
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util import logging

from phrasesim.book import STUDENT_VARIABLE, markup
from phrasesim.book.extension import PAGES_EVENT
from phrasesim.book.launch import site_address
from phrasesim.book.pages import on_site
from phrasesim.errors import PhrasesimError
from phrasesim.report import cards

_LICENCE = "_static/revealjs/LICENSE"
_VERDICT = (
    '<p class="key">The published claim, which we tested:</p>{}<p>{}</p><p class="key">'
    "Result: did we get what was published? Evidence: does it pass stricter tests?</p>"
)

log = logging.getLogger(__name__)


class SlideError(PhrasesimError):
    """A deck asks for something that the book does not have."""


class Book:
    """What a deck can take from a build, whose figures and results are already in `site`."""

    def __init__(
        self, index: markup.Index, pages: Mapping[str, NotebookNode], site: Path, address: str = ""
    ) -> None:
        self.index, self.site, self.address = index, site, address
        self.alts = {
            anchor["label"]: cell.metadata["alt"]
            for page in pages.values()
            for cell, caption in pairwise(page.cells)
            if "alt" in cell.metadata
            for anchor in re.finditer(markup.ANCHOR, caption.source.partition("**")[0])
        }

    def figure(self, name: str, key: str = "") -> str:
        """A chapter's figure. `key` explains its names, so that the slide stands alone."""
        file = self.site / "figures" / f"{name}.png"
        if name not in self.alts or not file.exists():
            raise SlideError(f"no chapter has the figure {name}")
        label = self.index.labels[name]
        return (
            f'<figure><img src="../figures/{name}.svg" alt="{escape(self.alts[name])}">'
            f'<figcaption>{escape(key)} <a href="../{on_site(label.page)}#{name}">{label.title}</a>'
            "</figcaption></figure>"
        )

    def value(self, name: str) -> str:
        """What a chapter passed to `page.note`, such as "02-predictions:r_sum"."""
        chapter, _, key = name.partition(":")
        if key not in self.index.values.get(chapter, {}):
            raise SlideError(f"no page.note gives the value {name}")
        return self.index.values[chapter][key]

    def verdict(self, claim: str) -> str:
        file = self.site / "results" / "scorecard.csv"
        if file.exists():
            for row in pd.read_csv(file, keep_default_na=False).itertuples():
                if row.id == claim:
                    return _VERDICT.format(cards.brief(row), escape(str(row.why)))
        raise SlideError(f"the scorecard has no claim {claim}")

    def survey(self, task: str, who: str = "") -> str:
        """A survey's address in large type, with a QR code if the site's address is known."""
        page, code = f"survey/{task}.html", ""
        url = f"{self.address}/{page}" if self.address else page
        if self.address:
            image = segno.make(url).svg_data_uri(scale=8, light="white")
            code = f'<img class="code" src="{image}" alt="A QR code for {escape(url)}">'
        here = "" if self.address else f' data-here="{task}"'
        link = f'<a href="../{page}"{here}>{escape(url.removeprefix("https://"))}</a>'
        return f'<div class="survey">{code}<div><b>{escape(who)}</b>{link}</div></div>'


def _ask(how: str = "For the room") -> str:
    """Marks a slide as a question."""
    return f'<p class="ask">{escape(how)}</p>'


def write_slides(sources: Path, book: Book, notes: bool = True) -> None:
    """Write a page for each deck to the site's `slides/`."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(sources), undefined=jinja2.StrictUndefined
    )
    offered = {name: getattr(book, name) for name in ("figure", "value", "verdict", "survey")}
    offered["ask"] = _ask
    with TemporaryDirectory() as scratch:
        filled, built = Path(scratch, "filled"), Path(scratch, "built")
        filled.mkdir()
        for name in ("conf.py", "slides.css", "slides.js"):
            shutil.copyfile(sources / name, filled / name)
        decks = sorted(sources.glob("*.md"))
        for deck in decks:
            try:
                text = templates.from_string(deck.read_text("utf-8")).render(offered)
            except (SlideError, jinja2.TemplateError) as error:
                raise SlideError(f"slides/{deck.name}: {error}") from None
            (filled / deck.name).write_text(text, "utf-8")
        command = [sys.executable, "-m", "sphinx", "-qW", "-b", "revealjs", str(filled), str(built)]
        command += ["-D", f"revealjs_notes_from_comments={notes:d}"]
        run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        if run.returncode:
            raise SlideError(f"slides: {run.stderr.strip()}")
        _publish([f"{deck.stem}.html" for deck in decks], built, book.site / "slides")


def _publish(pages: list[str], built: Path, out: Path) -> None:
    """The pages and the files that they load, without reveal.js's megabytes of themes."""
    html = "".join((built / page).read_text("utf-8") for page in pages)
    for name in {*pages, *re.findall(r'(?:src|href)="(_static/[^"?]+)', html), _LICENCE}:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(built / name, out / name)


def _make(app: Sphinx, index: markup.Index, pages: Mapping[str, NotebookNode]) -> None:
    sources = Path(app.srcdir) / "chapters" / "course" / "slides"
    if sources.is_dir():
        book = Book(index, pages, Path(app.outdir), site_address(app.config))
        try:
            write_slides(sources, book, notes=not os.environ.get(STUDENT_VARIABLE))
        except SlideError as error:
            log.warning("%s", error)


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("phrasesim.book.extension")
    app.connect(PAGES_EVENT, _make)
    return {"parallel_read_safe": True}
