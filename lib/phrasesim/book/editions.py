"""Changes to a notebook on its way to the reader: a notice, no solutions, other links."""

import copy
import re
from collections.abc import Callable

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from phrasesim.book import install_cell, markup

SOLUTION_TAG = "solution"

_RERUN = (
    "To rerun it, run `phrasesim fetch` with a network connection, or set `PHRASESIM_MIRROR` to a "
    "folder that holds the files, and build again."
)
NOT_RUN = (
    "> **This chapter was not rerun.** Its data were out of reach when the site was built, so it "
    f"shows its committed outputs, and each figure has one setting. {_RERUN}"
)
PARTLY_RUN = (
    "> **Some of these results were not rerun.** A chapter that this page draws on could not reach "
    f"its data, and its committed results stand in. {_RERUN}"
)
STORED = (
    "> **No notebook was run for this site.** It was built with `--stored`, so its results are the "
    "committed ones, and each figure has one setting."
)


def with_notice(notebook: NotebookNode, notice: str) -> NotebookNode:
    """The notebook with `notice` under its title."""
    notebook = copy.deepcopy(notebook)
    first = notebook.cells[0]
    end_of_title = first.source.find("\n", first.source.find("# "))
    cut = len(first.source) if end_of_title < 0 else end_of_title
    first.source = f"{first.source[:cut]}\n\n{notice}\n\n{first.source[cut:]}"
    return notebook


def without_solutions(notebook: NotebookNode) -> NotebookNode:
    notebook = copy.deepcopy(notebook)
    notebook.cells = [c for c in notebook.cells if SOLUTION_TAG not in markup.tags(c)]
    return notebook


def for_download(notebook: NotebookNode, repository: str) -> NotebookNode:
    """With PNG figures alone. An address adds a cell that installs."""
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [o for o in cell.outputs if "switch" not in markup.told(o)]
    for output in markup.outputs(notebook):
        if "image/png" in output.get("data", {}):
            output.data.pop("image/svg+xml", None)
    if repository:
        notebook.cells.insert(1, new_code_cell(install_cell(repository), id="install"))
    return notebook


def redirect_links(name: str, page: NotebookNode, address: Callable[[str], str]) -> None:
    """Point a page's links to other files at `address` of each, counted from the book's top."""

    def redirected(path: str) -> str:
        is_own = not path or markup.is_external(path)
        return path if is_own else address(markup.resolve(path, name))

    def link(match: markup.Match) -> str:
        anchor = f"#{match['label']}" if match["label"] else ""
        return f"[{match['text']}]({redirected(match['path'])}{anchor})"

    def html(text: str) -> str:
        return re.sub(r'(?<=<a class="evidence" href=")[^"#]+', lambda m: redirected(m[0]), text)

    markup.rewrite(page, lambda text: markup.substitute(markup.LINK, link, text), html)
