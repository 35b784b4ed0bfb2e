"""Folds a notebook's solutions and hidden code away, for JupyterLab, Colab and GitHub.

Prose goes inside `<details>`. JupyterLab and Colab show only the first line of folded code, so a
solution's code gets one that gives nothing away. The kernel knows that line, and folds the output.
"""

from nbformat import NotebookNode

from phrasesim.report import SOLUTION_LINE

_HIDDEN = {"hide-input", "remove-input", "remove-cell", "solution"}
_OPENING, _CLOSING = "<details><summary>Show the solution</summary>\n\n", "\n\n</details>"


def unfolded(source: str) -> str:
    if source.startswith(_OPENING):
        return source.removeprefix(_OPENING).replace(_CLOSING, "", 1)
    return source.replace(SOLUTION_LINE, "")


def fold(notebook: NotebookNode) -> None:
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        cell.metadata.pop("jupyter", None)
        cell.metadata.pop("cellView", None)
        cell.source = unfolded(cell.source)
        if "solution" in tags and cell.cell_type == "markdown":
            cell.source = _OPENING + cell.source + _CLOSING
        elif _HIDDEN.intersection(tags):
            cell.metadata["jupyter"] = {"source_hidden": True}
            if "solution" in tags:
                cell.source = SOLUTION_LINE + cell.source
                cell.metadata["cellView"] = "form"
