"""Turns the tagged cells of an exercise into a box, a form that checks answers, and a solution."""

import json
import re
from dataclasses import asdict
from html import escape

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from phrasesim.book import folds, markup
from phrasesim.report.exercises import key_of
from phrasesim.report.exercises.kinds import Answer

_TITLE = re.compile(rf"(?:{markup.ANCHOR}\s*)?\*\*(?P<title>.*?)\*\*[ \n]*", re.DOTALL)
_OPTION = re.compile(r"^- \*\*\((?P<letter>[a-z])\)\*\* (?P<text>.*(?:\n  .*)*)", re.MULTILINE)
_CHECKED = re.compile(r"""page\.check\(\s*["']([\w-]+)["']""")
_BARE_CHECK = re.compile(r"""page\.check\(\s*["'][\w-]+["'],\s*None\s*\)""")

SOLUTION = '<details class="solution"><summary>Solution</summary>', "</details><!-- solution -->"
_FIELD = '<label>Your answer <input name="answer" autocomplete="off" placeholder="{}"></label>'
_CONTROLS = '<p class="controls">{}<button>Check</button><output aria-live="polite"></output></p>'
_RUN_IT = (
    '<p class="controls run-it">To have your function checked on inputs that you have not seen, '
    'write it in <a href="../_sources/{}" download>this chapter’s notebook</a>.</p>'
)


def lay_out(notebook: NotebookNode, name: str) -> None:
    """An exercise is its own cell, and the `answer` and `solution` cells that follow it."""
    groups: list[list[NotebookNode]] = []
    for cell in notebook.cells:
        follows = bool(groups) and "exercise" in markup.tags(groups[-1][0])
        if follows and {"answer", "solution"}.intersection(markup.tags(cell)):
            groups[-1].append(cell)
        else:
            groups.append([cell])
    notebook.cells = []
    for group in groups:
        notebook.cells += _boxed(group, name) if "exercise" in markup.tags(group[0]) else group


def _boxed(cells: list[NotebookNode], page: str) -> list[NotebookNode]:
    question = cells[0].source
    answers = [cell for cell in cells if "answer" in markup.tags(cell)]
    solution = [cell for cell in cells if "solution" in markup.tags(cell)]
    for cell in answers:
        cell.metadata["tags"] = [*markup.tags(cell), "remove-output"]
    for cell in solution:  # the page has one fold for them all
        cell.source = folds.unfolded(cell.source)
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get("folded"):
                output.data.pop("text/html")

    opening = '<div class="exercise">'
    if title := _TITLE.match(question):
        identity = f' id="{title["label"]}"' if title["label"] else ""
        opening = f'<div class="exercise"{identity}>\n<div class="exercise-title">\n\n'
        opening += f"{title['title']}\n\n</div>"
        question = question[title.end() :]

    checked = _CHECKED.search("\n".join(cell.source for cell in answers))
    key = key_of(checked[1]) if checked else None
    if isinstance(key, Answer):
        question = _form(question, key)
        answers = [cell for cell in answers if not _only_checks(cell)]
    elif key:
        answers.append(new_markdown_cell(_RUN_IT.format(page)))

    if solution:
        solution[0].source = solution[0].source.removeprefix("**Solution.**").lstrip()
        solution = [new_markdown_cell(SOLUTION[0]), *solution, new_markdown_cell(SOLUTION[1])]
    head = new_markdown_cell(f"{opening}\n\n{question}")
    return [head, *answers, *solution, new_markdown_cell("</div>")]


def _only_checks(cell: NotebookNode) -> bool:
    """Whether a cell holds nothing that the form does not replace."""
    code = re.sub(r"#.*", "", cell.source).strip()
    return bool(_BARE_CHECK.fullmatch(code))


def _form(question: str, key: Answer) -> str:
    """The script in `book.js` judges the answer by the key that the form carries."""
    radio = r'- <label><input type="radio" name="answer" value="\g<letter>"> '
    radio += r"<span>**(\g<letter>)** \g<text></span></label>"
    question, options = _OPTION.subn(radio, question)
    field = "" if options else _FIELD.format(_placeholder(key))
    carried = asdict(key) | {"stated": key.stated(), "isCount": isinstance(key.value, int)}
    return (
        f'<form class="answer" data-key="{escape(json.dumps(carried))}">\n\n'
        f"{question}\n\n{_CONTROLS.format(field)}\n</form>"
    )


def _placeholder(key: Answer) -> str:
    if isinstance(key.value, str):
        return ""
    if isinstance(key.value, dict):
        return escape(", ".join(f"{label} = …" for label in key.value))
    return "numbers, with commas" if isinstance(key.value, list | tuple) else "a number"
