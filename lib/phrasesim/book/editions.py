"""Changes to a notebook on its way to the page: a notice at the top, solutions left out."""

import copy

from nbformat import NotebookNode

SOLUTION_TAG = "solution"

_NOTICE = """\
:::{{admonition}} {title}
:class: warning
{text} To rerun it, run `phrasesim fetch` with a network connection, or set `PHRASESIM_MIRROR` to a
folder that holds the files, and build again.
:::"""
NOT_RUN = _NOTICE.format(
    title="This chapter was not rerun",
    text="Its data were out of reach when the site was built, so it shows its committed outputs.",
)
PARTLY_RUN = _NOTICE.format(
    title="Some of these results were not rerun",
    text="A chapter that this page draws on could not reach its data, "
    "and its committed results stand in.",
)


def with_notice(notebook: NotebookNode, notice: str) -> NotebookNode:
    """The notebook with `notice` under its title."""
    notebook = copy.deepcopy(notebook)
    first = notebook.cells[0]
    end_of_title = first.source.find("\n", first.source.find("# "))
    cut = len(first.source) if end_of_title < 0 else end_of_title
    first.source = f"{first.source[:cut]}\n\n{notice}\n{first.source[cut:]}"
    return notebook


def without_solutions(notebook: NotebookNode) -> NotebookNode:
    notebook = copy.deepcopy(notebook)
    notebook.cells = [c for c in notebook.cells if SOLUTION_TAG not in c.metadata.get("tags", [])]
    return notebook
