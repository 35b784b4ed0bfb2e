"""Figures for the scene model, and for any models' scores from `evaluate`."""

from collections.abc import Mapping
from itertools import count
from textwrap import fill

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phrasesim.report.labels import label
from phrasesim.report.plots.style import FAINT, INK, MARKERS, SERIES_COLORS, legend_above, panels
from phrasesim.scene.graphs import SceneGraph
from phrasesim.scene.model import Explanation

_CHANGED = SERIES_COLORS[1]
# A name stands to the left of its point, unless a neighbour or the axis is there.
_NAME_PLACES = {"mpnet": ((6, -15), "center"), "bart-mnli": ((8, 0), "left")}


def _draw_scene(
    axes: Axes, graph: SceneGraph, x: list[float], y: float, changed: set[int], edited: set[str]
) -> None:
    boxes = [
        axes.text(
            x[number],
            y,
            " ".join([*node.attributes, node.word]),
            ha="center",
            va="center",
            bbox={
                "boxstyle": "square,pad=0.35" if node.is_action else "round,pad=0.35",
                "fc": "#FBE3D2" if number in changed else "white",
                "ec": _CHANGED if number in changed else INK,
            },
        )
        for number, node in enumerate(graph.nodes)
    ]
    outward = 1 if y > 0 else -1
    for link in graph.links:
        start, end = x[link.head], x[link.dependent]
        color = _CHANGED if graph.name(link) in edited else INK
        bend = -0.3 * outward * (1 if end > start else -1)
        arrow: dict = {"arrowstyle": "-|>", "color": color, "connectionstyle": f"arc3,rad={bend}"}
        arrow |= {"patchA": boxes[link.head], "patchB": boxes[link.dependent]}
        patch = axes.annotate("", (end, y), (start, y), arrowprops=arrow)
        side = "bottom" if y > 0 else "top"
        # Midway between the nodes, since a wide box would push an arrow's own middle aside.
        middle, place = ((start + end) / 2, y > 0), ("data", patch)
        style: dict = {"textcoords": "offset points", "ha": "center", "va": side, "color": color}
        axes.annotate(link.role, middle, (0, 2 * outward), place, **style)


def _draw_alignment(axes: Axes, case: Explanation) -> None:
    """One scene above the other, with each node of the lower one under its partner."""
    above = [float(number) for number in range(len(case.first.nodes))]
    partner, spare = {j: i for i, j in case.partners}, count(len(above))
    below = [
        float(partner[j] if j in partner else next(spare)) for j in range(len(case.second.nodes))
    ]
    changed_above, changed_below = set(range(len(above))), set(range(len(below)))
    for i, j in case.partners:
        axes.plot([i, i], [0.4, -0.4], ":", color=INK, linewidth=1, zorder=0)
        if case.first.nodes[i] == case.second.nodes[j]:
            changed_above.remove(i)
            changed_below.remove(j)
    _draw_scene(axes, case.first, above, 0.4, changed_above, {e.before for e in case.edits})
    _draw_scene(axes, case.second, below, -0.4, changed_below, {e.after for e in case.edits})
    axes.set(xlim=(-0.5, max(above + below, default=0) + 0.5), ylim=(-1.45, 1.45))


def explanations(cases: Mapping[str, Explanation]) -> Figure:
    """A row a case: one scene above the other, partners joined, and the edits beside them."""
    figure, axes = panels(len(cases), 2, 2.1 * len(cases))
    # Nothing here has ticks, so fixed margins do, and take a third of the time to draw.
    figure.set_layout_engine(None)
    figure.subplots_adjust(0.01, 0, 0.99, 1 - 0.15 / len(cases), wspace=0.03, hspace=0.2)
    for (title, case), picture, listing in zip(cases.items(), axes[::2], axes[1::2], strict=True):
        _draw_alignment(picture, case)
        picture.set_title(title, loc="left", fontweight="bold", fontsize="medium")
        lines = [fill(line, 33, subsequent_indent=" " * 9) for line in case.listing()]
        listing.text(0, 0.5, "\n".join(lines), va="center")
        picture.axis("off")
        listing.axis("off")
    return figure


def scores(table: pd.DataFrame, xlabel: str, marks: Mapping[str, pd.DataFrame]) -> Figure:
    """A row a `model` and a panel a `subset`. Each of `marks` has a value for each subset."""
    subsets = table.groupby("subset", sort=False)
    height = 1.5 + 0.32 * table["model"].nunique()
    figure, axes = panels(1, len(subsets), height, sharex=True, sharey=True)
    for panel, (subset, rows) in zip(axes, subsets, strict=True):
        names = rows["model"].map(label)
        panel.hlines(names, rows["low"], rows["high"], SERIES_COLORS[0])
        panel.plot(rows["value"], names, "o", color=SERIES_COLORS[0], ms=5)
        for (name, mark), style in zip(marks.items(), (":", "--"), strict=False):
            value = mark.set_index("subset")["value"][subset]
            panel.axvline(value, color=INK, linestyle=style, linewidth=1, label=name)
        panel.axvline(0, color=FAINT, zorder=0)
        panel.set(title=label(str(subset)), xlabel=xlabel)
    axes[0].invert_yaxis()
    legend_above(figure, axes[0])
    return figure


def strategies(people: pd.DataFrame) -> Figure:
    """Each person's mean ranks of `M` and `P`, marked by `strategy`, with a panel a `cohort`."""
    cohorts, kinds = people.groupby("cohort"), sorted(people["strategy"].unique())
    figure, axes = panels(1, len(cohorts), 3.5, sharex=True, sharey=True)
    for panel, (cohort, rows) in zip(axes, cohorts, strict=True):
        for kind, color, marker in zip(kinds, SERIES_COLORS[2::-1], MARKERS, strict=False):
            group = rows[rows["strategy"] == kind]
            panel.scatter(group["M"], group["P"], 26, color, marker=marker, label=label(kind))
        panel.set(title=f"People, {cohort}", xlabel="Mean rank of M")
    axes[0].set_ylabel("Mean rank of P")
    legend_above(figure, axes[0])
    return figure


def two_kinds(scores: pd.DataFrame, peers: pd.DataFrame, reliability: float) -> Figure:
    """Each model by its score on ordinary and on adversarial pairs.

    `scores` has `model`, `subset` and `value`. `peers`, which others scored, has `model`, `other`
    and `adversarial`.
    """
    figure, [axes] = panels(height=6.6)
    ours = scores.pivot(index="model", columns="subset", values="value").reset_index()
    for table, name, face in ((ours, "Scored here", None), (peers, "Scored by others", "white")):
        x, y = table["other"], table["adversarial"]
        axes.plot(x, y, "o", color=SERIES_COLORS[0], mfc=face, ms=8, label=name)
        for model, across, up in zip(table["model"], x, y, strict=True):
            offset, side = _NAME_PLACES.get(model, ((-8, 4 if face else 0), "right"))
            weight = "bold" if model == "hybrid" else "normal"
            style: dict = {"textcoords": "offset points", "ha": side, "va": "center"}
            axes.annotate(label(model), (across, up), offset, fontweight=weight, **style)
    corner = [-1, reliability, reliability]
    axes.plot(corner, corner[::-1], "--", color=_CHANGED, lw=1.2, label="Raters’ reliability")
    axes.axhline(0, color=FAINT, linewidth=1, zorder=0)
    axes.set(xlim=(0.2, 1.02), ylim=(min(ours["adversarial"].min(), 0) - 0.07, 1))
    axes.set(xlabel="ρ on ordinary pairs", ylabel="ρ on adversarial pairs")
    legend_above(figure, axes)
    return figure
