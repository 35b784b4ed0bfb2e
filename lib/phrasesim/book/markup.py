"""The plain Markdown of a chapter: its numbers, labels and links, and how they are kept fresh.

A page here is a notebook, and a Markdown file is a notebook of one cell. Pages are named by their
paths in the book, such as "chapters/01-ranking.ipynb".
"""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path, PurePosixPath

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from phrasesim.book import folds

Match = re.Match[str]

CHANGELOG = "CHANGELOG.md"
ANCHOR = r'<a id="(?P<label>[\w-]+)"></a>'
VALUE = r'<span data-value="(?P<name>[^"]+)">(?P<text>.*?)</span>'
LINK = (
    r"(?<!!)\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
    r"\((?P<path>[^()#\s]*)(?:#(?P<label>[^()\s]+))?\)"
)
EQUATION = rf"(?:{ANCHOR}\s*)?^\$\$\n(?P<formula>(?s:.*?))(?:\s*\\tag\{{(?P<tag>[^}}]*)\}})?\n\$\$$"
CAPTION = (
    rf"(?:{ANCHOR}\s*)?(?P<bold>\*\*|<b>)"
    r"(?P<kind>Figure|Table|Exercise)(?: (?P<number>\w+\.\d+))?\."
)
EVIDENCE = r'<a class="evidence" href="[^"#]*#(?P<label>[^"]+)">'

_APPENDICES = {"audit-gershman": "A", "audit-blacoe": "B", "further": "C"}
_CODE = r"(?P<code>^(?P<fence>`{3,})(?s:.*?)^(?P=fence)$|`[^`\n]+`)"
_NUMBERED_LINK = re.compile(r"(Figure|Table|Equation|Exercise)( \w+\.\d+)?")


def substitute(pattern: str, change: Callable[[Match], str], text: str) -> str:
    """Like `re.sub`, but examples in backticks stay as they are."""

    def outside_code(match: Match) -> str:
        return match[0] if match["code"] else change(match)

    return re.sub(f"{_CODE}|{pattern}", outside_code, text, flags=re.MULTILINE)


def as_page(markdown: str) -> NotebookNode:
    return new_notebook(cells=[new_markdown_cell(markdown)])


def read_pages(source: Path) -> dict[str, NotebookNode]:
    pages = {}
    for path in sorted(
        [*source.glob("chapters/*"), *source.glob("docs/*"), *source.glob(CHANGELOG)]
    ):
        name = path.relative_to(source).as_posix()
        if path.suffix == ".ipynb":
            pages[name] = nbformat.read(path, 4)
        elif path.suffix == ".md":
            pages[name] = as_page(path.read_text(encoding="utf-8"))
    return pages


def serialize(name: str, page: NotebookNode) -> str:
    """A page as it is committed."""
    if name.endswith(".md"):
        return page.cells[0].source
    folds.fold(page)
    return f"{nbformat.writes(page)}\n"


def outputs(page: NotebookNode) -> Iterator[NotebookNode]:
    for cell in page.cells:
        yield from cell.get("outputs", [])


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def rewrite(
    page: NotebookNode, prose: Callable[[str], str], html: Callable[[str], str] = str
) -> None:
    """Change a page's Markdown and its HTML outputs in place, in reading order."""
    for cell in page.cells:
        if cell.cell_type == "markdown":
            cell.source = prose(cell.source)
        for output in cell.get("outputs", []):
            if "text/html" in output.get("data", {}):
                output.data["text/html"] = html(output.data["text/html"])


def told(output: NotebookNode) -> dict:
    """What an output that shows nothing has to tell the build."""
    return output.get("metadata", {}).get("phrasesim", {})


def noted_values(page: NotebookNode) -> dict[str, str]:
    """What a notebook passed to `page.note`."""
    return {k: v for output in outputs(page) for k, v in told(output).get("values", {}).items()}


def saved_tables(notebook: NotebookNode) -> list[str]:
    """The names that a notebook passed to `results.save` when it ran."""
    names = [name for output in outputs(notebook) for name in told(output).get("saved", [])]
    return list(dict.fromkeys(names))


def drawing_on(names: set[str], pages: Mapping[str, NotebookNode]) -> set[str]:
    """These pages, and all that use their results, numbers or figures, at first or second hand."""
    marks = []
    for name in names:
        prose = "".join(cell.source for cell in pages[name].cells)
        marks.append(f'data-value="{PurePosixPath(name).stem}:')
        marks += [f"](../figures/{label}.svg)" for label in re.findall(ANCHOR, prose)]
    found = set(names)
    for name, page in pages.items():
        awaited = page.metadata.get("phrasesim", {}).get("after", [])
        prose = re.sub(_CODE, "", "\n".join(cell.source for cell in page.cells), flags=re.M)
        if any(f"chapters/{stem}.ipynb" in names for stem in awaited) or any(
            m in prose for m in marks
        ):
            found.add(name)
    return found if found == names else drawing_on(found, pages)


def relative(target: str, page: str) -> str:
    """How `page` links to `target`; to itself, with nothing."""
    return "" if target == page else posixpath.relpath(target, posixpath.dirname(page))


def resolve(path: str, page: str) -> str:
    """The opposite of `relative`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), path)) if path else page


def is_external(path: str) -> bool:
    return ":" in path


@dataclass(frozen=True)
class Label:
    """Where a label stands, and the title of what it marks, such as "Table 2.1", if it has one."""

    page: str
    title: str = ""


class Index:
    """The values and labels of a whole book. Making one numbers the pages in place."""

    def __init__(self, pages: Mapping[str, NotebookNode]) -> None:
        self.values = {PurePosixPath(name).stem: noted_values(pages[name]) for name in pages}
        self.labels: dict[str, Label] = {}
        #: Each is a page, and a line about what is wrong in it.
        self.faults: list[tuple[str, str]] = []
        for name, page in pages.items():
            self._number(name, page)

    def _number(self, name: str, page: NotebookNode) -> None:
        """Chapter 2 has Table 2.1; a page with no number, such as the scorecard, has Table S.1."""
        stem = PurePosixPath(name).stem
        digits = re.match(r"\d+", stem)
        chapter = str(int(digits[0])) if digits else _APPENDICES.get(stem, stem[0].upper())
        counts: Counter[str] = Counter()
        titles = {}

        def next_number(kind: str, label: str | None) -> str:
            counts[kind] += 1
            number = f"{chapter}.{counts[kind]}"
            titles[label] = f"{kind} {number}"
            return number

        def caption(match: Match) -> str:
            before = match.string[match.start() : match.end("kind")]
            return f"{before} {next_number(match['kind'], match['label'])}."

        def equation(match: Match) -> str:
            before = match.string[match.start() : match.end("formula")]
            return f"{before} \\tag{{{next_number('Equation', match['label'])}}}\n$$"

        def anchor(match: Match) -> str:
            label = match["label"]
            if label in self.labels:
                self.faults.append((name, f"{self.labels[label].page} has the label {label} too"))
            self.labels[label] = Label(name, titles.get(label, ""))
            return match[0]

        def number(text: str) -> str:
            text = substitute(CAPTION, caption, text)
            text = substitute(EQUATION, equation, text)
            return substitute(ANCHOR, anchor, text)

        rewrite(page, number, number)

    def fill(self, name: str, page: NotebookNode) -> None:
        """Write today's values into a page, and today's addresses and numbers into its links."""
        stem = PurePosixPath(name).stem

        def value(match: Match) -> str:
            notebook, _, key = match["name"].rpartition(":")
            text = self.values.get(notebook or stem, {}).get(key)
            if text is None:
                self.faults.append((name, f"no page.note gives the value {match['name']}"))
                return match[0]
            return f'<span data-value="{match["name"]}">{escape(text, quote=False)}</span>'

        def link(match: Match) -> str:
            label = self.label_of(match)
            if label is None:
                return match[0]
            is_numbered = label.title and _NUMBERED_LINK.fullmatch(match["text"])
            text = label.title if is_numbered else match["text"]
            return f"[{text}]({relative(label.page, name)}#{match['label']})"

        def evidence(match: Match) -> str:
            label = self.labels.get(match["label"])
            if label is None:
                self.faults.append((name, f"no figure or table is named {match['label']}"))
                return match[0]
            return f'<a class="evidence" href="{relative(label.page, name)}#{match["label"]}">'

        def prose(text: str) -> str:
            return substitute(LINK, link, substitute(VALUE, value, text))

        rewrite(page, prose, lambda html: re.sub(EVIDENCE, evidence, html))

    def label_of(self, link: Match) -> Label | None:
        """The label that a link points to. A term is a heading of the glossary, and no label."""
        if is_external(link["path"]) or link["path"].endswith("glossary.md"):
            return None
        label = self.labels.get(link["label"])
        if label and link["path"].endswith(".md") and not label.page.endswith(".md"):
            return None  # a heading in a Markdown page that happens to have a label's name
        return label
