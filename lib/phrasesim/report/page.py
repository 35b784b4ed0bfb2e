"""What a notebook needs in order to read as a page: the style, numbers for prose, and tables."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from numbers import Real

import numpy as np
import pandas as pd
from IPython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from phrasesim.errors import InputError
from phrasesim.report import tables
from phrasesim.report.exercises import check, yours_or_ours  # noqa: F401
from phrasesim.report.numbers import in_prose, p_value, with_interval  # noqa: F401
from phrasesim.report.plots import rendering
from phrasesim.report.plots.style import use_style
from phrasesim.report.tables import by_cohort, by_phrase_type, by_subset, grid  # noqa: F401


def setup() -> None:
    """Call once, at the top of a notebook."""
    if shell := get_ipython():
        shell.run_line_magic("matplotlib", "inline")
        rendering.install(shell)
        warnings.formatwarning = _one_line
    use_style()
    np.set_printoptions(precision=3, suppress=True, legacy="1.25")


def _one_line(message: Warning | str, category: type[Warning], *_: object, **__: object) -> str:
    """A cell's temporary file and line number would tell a reader nothing."""
    return f"{category.__name__}: {message}\n"


def note(**values: object) -> None:
    """Offer values to the prose, as `<span data-value="name">`. Floats get three decimals."""
    texts = {name: in_prose(value) for name, value in values.items()}
    listing = "\n".join(f"{name} = {text}" for name, text in texts.items())
    if get_ipython():
        shown = {"text/html": "<!-- numbers for the text -->", "text/plain": listing}
        display(shown, raw=True, metadata={"phrasesim": {"values": texts}})


def embed(html: str, plain: str) -> None:
    """Display HTML, or `plain` wherever HTML cannot be shown."""
    if get_ipython():
        display({"text/html": html, "text/plain": plain}, raw=True)
    else:
        print(plain)


def show(
    table: pd.DataFrame,
    digits: int = 3,
    index: str | None = None,
    *,
    caption: str = "",
    name: str = "",
    key: tables.Columns = (),
    best: tables.Best = (),
    among: Sequence[bool] | None = None,
) -> None:
    """Display a table for reading. The index is left out, unless `index` gives it a heading.

    A table with a `caption` is numbered, and links find it by its `name`. The `key` columns go
    first. `best` names the columns whose highest value is marked, or maps columns to "max" or
    "min"; `among` says which rows compete, so that a ceiling need not.
    """
    if index:
        table = table.rename_axis(index).reset_index()
    cells = tables.cells_of(tables.key_first(table, key), digits)
    marked = tables.best_cells(cells, best, among)
    embed(tables.to_html(cells, marked, caption, name), tables.to_text(cells, caption))


def switch(
    draw: Callable[..., Figure],
    controls: Mapping[str, Iterable[object]],
    default: Sequence[object] | None = None,
) -> Figure:
    """The figure for the `default` options, or the first. The site lets a reader choose others.

    `draw` takes one option of each control. A control whose options are numbers is a slider.
    """
    options = {name: list(choices) for name, choices in controls.items()}
    settings = list(product(*options.values()))
    chosen = settings[0] if default is None else tuple(default)
    if chosen not in settings:
        raise InputError(f"the default {chosen} must have one option of each control: {options}")
    shown = draw(*chosen)
    if rendering.is_for_site():
        figures = (shown if setting == chosen else draw(*setting) for setting in settings)
        facts = {
            "controls": [_control(*c, d) for c, d in zip(options.items(), chosen, strict=True)],
            "drawings": [(rendering.as_svg(f), rendering.titles(f)) for f in figures],
        }
        display({"text/html": ""}, raw=True, metadata={"phrasesim": {"switch": facts}})
    return shown


def _control(name: str, options: list[object], default: object) -> dict[str, object]:
    texts = [f"{o:z.4g}".replace("-", "−") if isinstance(o, float) else str(o) for o in options]
    slides = all(isinstance(o, Real) and not isinstance(o, bool) for o in options)
    return {"name": name, "options": texts, "default": options.index(default), "slides": slides}


def show_claims(*claims: str) -> None:
    """A card for each of these claims, with its two answers and why."""
    from phrasesim.report import cards

    embed(*cards.of_claims(claims))


def show_scorecard(rows: pd.DataFrame) -> None:
    """Cards for rows of the scorecard, each with a link to its evidence."""
    from phrasesim.report import cards

    embed(cards.to_html(rows, linked=True), cards.to_text(rows))
