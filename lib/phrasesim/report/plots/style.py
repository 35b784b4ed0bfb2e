"""One look for every figure, in colours that are safe for colour-blind readers."""

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

CONDITION_COLORS = {"M": "#009E73", "P": "#0072B2", "A": "#E69F00", "N": "#CC79A7"}
SERIES_COLORS = ("#332288", "#D55E00", "#56B4E9", "#999933", "#882255")
MARKERS = "os^Dv"
INK, FAINT = "#222222", "#B8B8B8"
WIDTH = 6.0

# A phone shows a figure at about 0.9 px a point, so nothing is set much under 12.
_STYLE = {
    "font.family": "DejaVu Sans",
    "font.size": 12,
    "axes.titlesize": 13,
    "axes.labelsize": 12.5,
    "figure.labelsize": 12.5,
    "legend.fontsize": 12,
    "legend.frameon": False,
    "legend.handlelength": 1.5,
    "legend.handletextpad": 0.5,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": "#666666",
    "axes.linewidth": 0.9,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=SERIES_COLORS),
    "xtick.color": "#666666",
    "ytick.color": "#666666",
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "grid.color": "#E2E2E2",
    "lines.linewidth": 1.8,
    "lines.solid_capstyle": "round",
    "patch.edgecolor": "white",
    "patch.force_edgecolor": True,
    "figure.dpi": 130,
    "svg.hashsalt": "phrasesim",
}


def use_style() -> None:
    plt.style.use(_STYLE)


class LiteralFigure(Figure):
    """Shows "Paid $5 vs $10" as typed. Only text with a backslash is taken for mathematics."""

    def draw(self, renderer: RendererBase) -> None:
        for axes in self.axes:
            # Asking for the tick labels makes them.
            axes.get_xticklabels()
            axes.get_yticklabels()
        for text in self.findobj(Text):
            if "$" in text.get_text() and "\\" not in text.get_text():
                text.set_parse_math(False)
        super().draw(renderer)


def panels(
    rows: int = 1, columns: int = 1, height: float = 3.4, sharex: bool = False, sharey: bool = False
) -> tuple[Figure, list[Axes]]:
    """A figure that is shown only if a cell returns it, and its axes in reading order."""
    figure, axes = plt.subplots(
        rows,
        columns,
        FigureClass=LiteralFigure,
        figsize=(WIDTH, height),
        layout="constrained",
        squeeze=False,
        sharex=sharex,
        sharey=sharey,
    )
    plt.close(figure)
    return figure, list(axes.ravel())


def legend_above(figure: Figure, axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    # About 56 letters fit across a figure, and a key takes the room of six.
    longest = max((len(label) for label in labels), default=0)
    fits_one_row = sum(len(label) + 6 for label in labels) <= 56
    columns = len(labels) if fits_one_row else 56 // (longest + 6)
    figure.legend(
        handles, labels, loc="outside upper center", ncols=max(columns, 1), columnspacing=1.2
    )
