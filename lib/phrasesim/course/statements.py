"""Chooses which of a notebook's statements are run when it is marked.

Marks go to the final functions. So a demonstration, which tries them out, plots, or loads the
course's data, is left out, unless an answer depends on it. So is whatever installs or measures.
"""

import ast
import re
import symtable
from collections.abc import Iterator
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

_WRAPPER = re.compile(r"get_ipython\(\)\.run_\w+_magic\('(time|capture)', ")
_IDLE_MAGIC = re.compile(
    r"get_ipython\(\)\.(run_\w+_magic\('(timeit|matplotlib|pinfo2?|debug)'"
    r"|(?!run_cell_magic\('(write)?file').*(pip3?|conda|mamba|apt)\b.*install)"
)
_SHOWS_RESULTS = re.compile(r"(import|from) (phrasesim|matplotlib|pandas|seaborn)\b[^*]*")


class Statement(NamedTuple):
    """A top-level statement of a cell, with the global names that it uses, binds or may alter."""

    cell: int
    source: str
    first_line: str
    uses: set[str]
    binds: set[str]
    alters: set[str]


def plan(cells: dict[int, str], answers: set[str]) -> tuple[list, list]:
    """The statements to run, and the first lines of the others, each with its cell."""
    statements: list[Statement] = []
    for cell, source in cells.items():
        try:
            statements += list(_statements_in(cell, source))
        except Exception:  # IPython will say what is wrong with it, or else make sense of it
            statements.append(Statement(cell, source, source[:60], set(), set(), set()))
    chosen = _worth_running(statements, answers)
    run = [(s.cell, s.source) for place, s in enumerate(statements) if place in chosen]
    return run, [(s.cell, s.first_line) for at, s in enumerate(statements) if at not in chosen]


def _statements_in(cell: int, source: str) -> Iterator[Statement]:
    python = TransformerManager().transform_cell(source)
    for node in ast.parse(python).body:
        code, line = ast.unparse(node), python.split("\n")[node.lineno - 1].strip()
        texts = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
        if _WRAPPER.match(code):
            yield from _statements_in(cell, str(texts[-1]))
            continue
        symbols = list(_globals(symtable.symtable(code, "", "exec")))
        uses = {symbol.get_name() for symbol in symbols}
        binds = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
        if "get_ipython" in uses:  # a magic's code is in its strings
            uses |= set(re.findall(r"\w+", words := " ".join(map(str, texts))))
            line = words if line.startswith("get_ipython") else line
        yield Statement(cell, code, line, uses, binds, uses & set(_may_alter(node)))


def _globals(scope: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from (symbol for symbol in scope.get_symbols() if symbol.is_global())
    for inner in scope.get_children():
        yield from _globals(inner)


def _may_alter(node: ast.stmt) -> Iterator[str]:
    """The names in `x[0] = ...`, and in an expression that stands alone, such as `x.append(y)`."""
    for part in ast.walk(node):
        if isinstance(part, ast.Expr) or isinstance(getattr(part, "ctx", None), ast.Store):
            yield from (name.id for name in ast.walk(part) if isinstance(name, ast.Name))


def _worth_running(statements: list[Statement], answers: set[str]) -> set[int]:
    """The places of all but the demonstrations that the names in `answers` do not need."""
    demonstrated, variables, chosen, wanted = {*answers, "get_ipython"}, set(), set(), set(answers)
    for place, statement in enumerate(statements):
        if "get_ipython" in statement.uses and not _IDLE_MAGIC.search(statement.source):
            chosen.add(place)
            wanted |= statement.uses  # there is no telling what it binds
        elif statement.uses & demonstrated or _SHOWS_RESULTS.fullmatch(statement.source):
            demonstrated |= statement.binds
        else:
            chosen.add(place)
        is_answer = statement.source.startswith("def ") and statement.binds <= answers
        if not (is_answer or statement.source.startswith(("import ", "from "))):
            variables |= statement.binds
    needed: set[str] = set()
    while wanted != needed:
        needed = set(wanted)
        for place, statement in enumerate(statements):
            if (statement.binds | (statement.alters & variables)) & needed:
                chosen.add(place)
                wanted |= statement.uses
    return chosen
