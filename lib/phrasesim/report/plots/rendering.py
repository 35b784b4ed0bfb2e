"""How a notebook shows figures, as PNG and for the site as SVG too, and what a solution prints."""

import base64
import io
import os
from contextlib import ExitStack, redirect_stdout
from html import escape
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure

from phrasesim.report import SITE_VARIABLE, SOLUTION_LINE

#: Pixels to an inch of figure: in a notebook's file, in a slide's, and on the screen.
NOTEBOOK_DPI, SLIDE_DPI, SHOWN_DPI = 150, 270, 100
_after_cell = ExitStack()


def install(shell: Any) -> None:
    shell.display_formatter.formatters["image/png"].pop(Figure, None)
    shell.display_formatter.mimebundle_formatter.for_type(Figure, images)
    shell.events.register("pre_run_cell", _fold_solution)
    shell.events.register("post_run_cell", lambda _: _after_cell.close())


def _fold_solution(cell: Any) -> None:
    """Jupyter opens the output of any cell that it runs, so "Run all" would give the answers."""
    if cell.raw_cell.startswith(SOLUTION_LINE):
        printed = _after_cell.enter_context(redirect_stdout(io.StringIO()))
        _after_cell.callback(lambda: _show_folded(printed.getvalue()))


def _show_folded(text: str) -> None:
    html = f"<details><summary>Show what it prints</summary><pre>{escape(text)}</pre></details>"
    if text:
        display({"text/html": html, "text/plain": text}, raw=True, metadata={"folded": True})


def is_for_site() -> bool:
    return bool(os.environ.get(SITE_VARIABLE))


def as_svg(figure: Figure, box: Any = None) -> str:
    svg = io.StringIO()
    figure.savefig(svg, format="svg", bbox_inches=box, metadata={"Date": None})
    return svg.getvalue()


def titles(figure: Figure) -> list[str]:
    """What a figure says in words, for a screen reader."""
    parts: list[Any] = [figure, *figure.axes]
    texts = [text.get_text() for part in parts for text in part.texts]
    return texts + [axes.get_title(side) for axes in figure.axes for side in ("left", "center")]


def images(figure: Figure) -> tuple[dict[str, str], dict[str, Any]]:
    """Jupyter's data and metadata for a figure. It is laid out once, for both formats."""
    figure.draw_without_rendering()
    box = figure.get_tightbbox().padded(0.08)
    engine = figure.get_layout_engine()
    figure.set_layout_engine(None)
    try:
        png = io.BytesIO()
        dpi = SLIDE_DPI if is_for_site() else NOTEBOOK_DPI
        figure.savefig(png, format="png", dpi=dpi, bbox_inches=box)
        data = {"image/png": base64.b64encode(png.getvalue()).decode()}
        if is_for_site():
            data["image/svg+xml"] = as_svg(figure, box)
    finally:
        figure.set_layout_engine(engine)
    return data, {"image/png": {"width": round(box.width * SHOWN_DPI)}}
