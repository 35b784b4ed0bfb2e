"""One look for every figure, in colours that are safe for colour-blind readers."""

from collections.abc import Iterable

import matplotlib.pyplot as plt
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

CONDITION_COLORS = {"M": "#009E73", "P": "#0072B2", "A": "#E69F00", "N": "#CC79A7"}
SERIES_COLORS = ("#332288", "#D55E00", "#56B4E9", "#999933", "#882255")
MARKERS = "os^Dv"
INK, FAINT = "#222222", "#B8B8B8"
WIDTH = 7.2


def use_style() -> None:
    sns.set_theme(
        "notebook",
        "ticks",
        list(SERIES_COLORS),
        font="DejaVu Sans",
        font_scale=0.9,
        rc={
            "axes.spines.top": False,
            "axes.spines.right": False,
            "legend.frameon": False,
            "figure.dpi": 130,
        },
    )


def panels(
    rows: int = 1, columns: int = 1, height: float = 3.4, sharex: bool = False, sharey: bool = False
) -> tuple[Figure, list[Axes]]:
    """A figure that is shown only if a cell returns it, and its axes in reading order."""
    figure, axes = plt.subplots(
        rows,
        columns,
        figsize=(WIDTH, height),
        layout="constrained",
        squeeze=False,
        sharex=sharex,
        sharey=sharey,
    )
    plt.close(figure)
    return figure, list(axes.ravel())


def colors_of(conditions: Iterable[str]) -> list[str]:
    return [CONDITION_COLORS.get(condition, FAINT) for condition in conditions]


def legend_above(figure: Figure, axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(
        handles, labels, loc="outside upper center", ncols=min(len(labels), 5), columnspacing=1.2
    )
