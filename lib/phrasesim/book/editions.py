"""Changes to a notebook on its way to the reader: a notice, no solutions, a cell that installs."""

import copy
import re
from ast import literal_eval

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

SOLUTION_TAG = "solution"

_INSTALL = """\
from importlib.util import find_spec

if not find_spec("phrasesim"):
    %pip install --quiet "phrasesim @ git+{repository}" gensim"""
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


def for_download(notebook: NotebookNode, repository: str) -> NotebookNode:
    """Jupyter cannot glue numbers into prose, so write them in. An address adds an install cell."""
    notebook = copy.deepcopy(notebook)
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    values = {
        scrap["name"]: literal_eval(output.data[scrap["mime_prefix"] + "text/plain"])
        for output in outputs
        if (scrap := output.get("metadata", {}).get("scrapbook"))
    }
    for cell in notebook.cells:
        cell.source = re.sub(r"\{glue:text\}`(\w+)`", lambda m: values.get(m[1], m[0]), cell.source)
    if repository:
        notebook.cells.insert(
            1, new_code_cell(_INSTALL.format(repository=repository), id="install")
        )
    return notebook
