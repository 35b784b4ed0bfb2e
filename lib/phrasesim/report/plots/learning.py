"""Figures for networks that are trained on the rankings."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from phrasesim.arrays import Matrix
from phrasesim.report.numbers import written
from phrasesim.report.plots.sketch import ACCENT, WARM, Sketch
from phrasesim.report.plots.style import FAINT, INK, MARKERS, SERIES_COLORS, legend_above, panels


def shared_roles() -> Figure:
    """Two phrases whose prepositions hand out the same two roles, in opposite orders."""
    sketch = Sketch(50)
    for y, words in ((5, ("plate", "on", "pillow")), (45, ("pillow", "under", "plate"))):
        for x, word in zip((27, 50, 73), words, strict=True):
            sketch.box((x, y), word, 18, warm=x == 50)
    for x, shades, color in ((27, [0.9, 0.1, 0.6, 0.2], ACCENT), (73, [0.1, 0.8, 0.3, 1], WARM)):
        sketch.vector((x, 22), shades, 4)
        sketch.arrow((x, 9), (x, 19.5), color)
        sketch.arrow((100 - x, 41), (x, 24.5), color)
    sketch.text((17, 22), "the upper\nthing’s role", ha="right", size=11, color=ACCENT)
    sketch.text((83, 22), "the lower\nthing’s role", ha="left", size=11, color=WARM)
    sketch.remark((50, 22), "to be learned")
    return sketch.figure


def fits(runs: pd.DataFrame) -> Figure:
    """A point for each row's `r_training` and `r_held_out`, marked by its `family`."""
    figure, [axes] = panels(height=4.8)
    families = runs.groupby("family", sort=False)
    for (family, rows), color, marker in zip(families, SERIES_COLORS, MARKERS, strict=False):
        style: dict = {"color": color, "mfc": "none", "mew": 1.8, "ms": 8, "label": family}
        axes.plot(rows["r_training"], rows["r_held_out"], marker, **style)
    axes.axline((0, 0), slope=1, color=INK, linestyle="--", linewidth=1, label="As good on both")
    axes.axhline(0, color=FAINT, linewidth=1, zorder=0)
    axes.set(xlim=(0, 1.04), xlabel="r on the training items", ylabel="r on held-out items")
    legend_above(figure, axes)
    return figure


def roles(tables: Mapping[str, Matrix], places: Sequence[str]) -> Figure:
    """A panel for each preposition, with a row of shaded numbers for the role of each place."""
    figure, axes = panels(1, len(tables), 3.4, sharey=True)
    limit = max(np.abs(table).max() for table in tables.values())
    for panel, (preposition, table) in zip(axes, tables.items(), strict=True):
        panel.pcolormesh(table, cmap="PuOr", vmin=-limit, vmax=limit, edgecolors="white")
        for (row, column), value in np.ndenumerate(table):
            ink = "white" if abs(value) > 0.6 * limit else INK
            panel.text(
                column + 0.5, row + 0.5, written(value, 1), ha="center", va="center", color=ink
            )
        panel.axhline(len(places) / 2, color=INK, linewidth=1)
        panel.set(title=f"“{preposition}”", xticks=[], xlabel="The role’s numbers", frame_on=False)
    axes[0].set_yticks(np.arange(len(places)) + 0.5, places)
    axes[0].invert_yaxis()
    return figure
