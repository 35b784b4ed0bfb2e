"""Turns a page's plain Markdown into the forms that Sphinx and the site's style sheet know."""

import copy
import re
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode

from phrasesim.book import exercises, figures, markup, references
from phrasesim.book.markup import Index, Match

#: Folders that the build makes, where Sphinx would find no source for a link.
MADE_BY_THE_BUILD = ("results", "figures", "survey", "slides")

_SECTION_LABEL = rf"^{markup.ANCHOR}\n+(?=#)"
_QUESTION = re.compile(r"\A(?P<title>(?:.*\n)*?# .*\n+)(?P<question>\*[^*].*\*)$", re.MULTILINE)
_GOALS = r"^\*\*You will learn(?:.+\n?)+"
_TABLE_CAPTION = rf"^(?:{markup.ANCHOR}\s*)?(?P<caption>\*\*Table \w+\.\d+\.(?:.+\n)+)\n(?=\|)"


def on_site(path: str) -> str:
    """Where the site has a file of the book, both counted from the top."""
    return re.sub(r"\.(ipynb|md)$", ".html", re.sub(r"^data/results/", "results/", path))


class Converter:
    """Converts the pages of one book, and adds what is wrong in them to its index's faults."""

    def __init__(self, index: Index, site: Path) -> None:
        self.index, self.site = index, site

    def convert(self, name: str, page: NotebookNode) -> NotebookNode:
        page = copy.deepcopy(page)
        figures.export(page, self.site / "figures")
        exercises.lay_out(page, name)
        page.cells = [cell for cell in page.cells if "remove-cell" not in markup.tags(cell)]
        for cell in page.cells:
            if cell.cell_type == "code":
                cell.outputs = [o for o in cell.outputs if not markup.told(o)]
        if name.endswith(".ipynb"):
            page.cells[0].source = _QUESTION.sub(_question, page.cells[0].source)
        markup.rewrite(page, lambda text: self._prose(name, text), _evidence_on_site)
        return page

    def _prose(self, name: str, text: str) -> str:
        text = markup.substitute(figures.BORROWED, lambda match: self._figure(name, match), text)
        text = markup.substitute(markup.LINK, lambda match: self._link(name, match), text)
        text = markup.substitute(_SECTION_LABEL, lambda match: f"({match['label']})=\n", text)
        text = markup.substitute(markup.EQUATION, _equation, text)
        text = markup.substitute(_TABLE_CAPTION, _table_caption, text)
        text = markup.substitute(references.ABSTRACT, lambda m: _wrapped("abstract", m[0]), text)
        return markup.substitute(_GOALS, lambda match: _wrapped("goals", match[0]), text)

    def _figure(self, name: str, match: Match) -> str:
        if match["file"] not in self.index.labels:
            self.index.faults.append((name, f"no chapter has the figure {match['file']}"))
        return figures.as_html(match["file"], match["label"], match["alt"], match["caption"])

    def _link(self, name: str, link: Match) -> str:
        if markup.is_external(link["path"]):
            return link[0]
        text, anchor = link["text"], link["label"]
        target = markup.resolve(link["path"], name)
        is_made = PurePosixPath(on_site(target)).parts[0] in MADE_BY_THE_BUILD
        if not is_made and not self.index.label_of(link):
            return link[0]
        if target.endswith(".csv") and not (self.site / on_site(target)).exists():
            self.index.faults.append((name, f"no chapter saves {link['path']}"))
        address = markup.relative(on_site(target), on_site(name)) + (f"#{anchor}" if anchor else "")
        return f'<a class="reference internal" href="{address}">{text}</a>'


def _wrapped(kind: str, markdown: str, label: str | None = None) -> str:
    identity = f' id="{label}"' if label else ""
    return f'<div class="{kind}"{identity}>\n\n{markdown.strip()}\n\n</div>\n\n'


def _question(match: Match) -> str:
    return match["title"] + _wrapped("question", match["question"])


def _table_caption(match: Match) -> str:
    return _wrapped("table-caption", match["caption"], match["label"])


def _equation(match: Match) -> str:
    """The number stands outside the formula, so that it stays in view if the formula scrolls."""
    number = f'<span class="equation-number">({match["tag"]})</span>'
    return _wrapped("equation", f"$$\n{match['formula']}\n$$\n\n{number}", match["label"])


def _evidence_on_site(html: str) -> str:
    return re.sub(r'(<a class="evidence" href="[^"#]*)\.(?:ipynb|md)#', r"\1.html#", html)
