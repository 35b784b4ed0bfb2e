"""The few strokes from which every drawing of an idea is made."""

from collections.abc import Sequence
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Rectangle

from phrasesim.arrays import Matrix
from phrasesim.report.plots.style import INK, SERIES_COLORS, panels

Point = tuple[float, float]

ACCENT, WARM = SERIES_COLORS[:2]
PALE, PALE_WARM, MUTED = "#ECEAF6", "#FBE3D2", "#666666"
#: Narrow, so that its words can still be read when a phone shrinks it.
INCHES = 5.6
SMALL = 11


class Sketch:
    """A sheet 100 units wide, with y running down from the top."""

    def __init__(self, height: float) -> None:
        figure, (axes,) = panels()
        self.figure: Figure = figure
        self.axes: Axes = axes
        figure.set_layout_engine("none")
        axes.set_position((0, 0, 1, 1))
        axes.set_xlim(0, 100)
        axes.axis("off")
        axes.set_ylim(height, 0)
        figure.set_size_inches(INCHES, INCHES * height / 100)

    def text(self, at: Point, words: str, size: float = 11.5, **style: Any) -> None:
        style = {"ha": "center", "va": "center", "color": INK} | style
        self.axes.text(*at, words, fontsize=size, **style)

    def remark(self, at: Point, words: str, **style: Any) -> None:
        self.text(at, words, SMALL, **({"color": MUTED} | style))

    def box(
        self, at: Point, words: str, width: float, height: float = 6.5, warm: bool = False
    ) -> None:
        """Words in a rounded box, centred on `at`. What matters most in a drawing is `warm`."""
        corner = at[0] - width / 2 + 1, at[1] - height / 2 + 1
        fill, edge = (PALE_WARM, WARM) if warm else (PALE, ACCENT)
        self.axes.add_patch(
            FancyBboxPatch(corner, width - 2, height - 2, "round,pad=1", fc=fill, ec=edge, zorder=2)
        )
        self.text(at, words)

    def line(self, start: Point, end: Point, color: str = MUTED, **style: Any) -> None:
        self.axes.plot(*zip(start, end, strict=True), color=color, linewidth=1.1, zorder=1, **style)

    def arrow(self, start: Point, end: Point, color: str = MUTED, bend: float = 0.0) -> None:
        self.axes.add_patch(
            FancyArrowPatch(
                start,
                end,
                arrowstyle="-|>",
                connectionstyle=f"arc3,rad={bend}",
                mutation_scale=11,
                color=color,
                linewidth=1.2,
            )
        )

    def grid(self, corner: Point, shades: Matrix | Sequence[Sequence[float]], cell: float) -> None:
        """Cells from the top left `corner`, darker where the shade is nearer to 1."""
        for row, values in enumerate(shades):
            for column, shade in enumerate(values):
                place = corner[0] + column * cell, corner[1] + row * cell
                fill = colormaps["Purples"](0.12 + 0.85 * shade)
                self.axes.add_patch(Rectangle(place, cell, cell, fc=fill, ec="white", zorder=2))

    def vector(self, at: Point, shades: Sequence[float], cell: float = 2.6) -> None:
        self.grid((at[0] - len(shades) * cell / 2, at[1] - cell / 2), [shades], cell)

    def frame(self, corner: Point, width: float, height: float) -> None:
        self.axes.add_patch(Rectangle(corner, width, height, fc="none", ec=WARM, lw=2, zorder=3))
