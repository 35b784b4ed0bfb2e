"""Figures for the scene model, and for any models' scores from `evaluate`."""

from collections.abc import Mapping
from textwrap import fill

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phrasesim.report.labels import label
from phrasesim.report.plots.style import FAINT, INK, MARKERS, SERIES_COLORS, legend_above, panels
from phrasesim.scene.graphs import SceneGraph
from phrasesim.scene.model import Explanation

_CHANGED = SERIES_COLORS[1]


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
        place: dict = {"xycoords": patch, "textcoords": "offset points", "ha": "center", "va": side}
        axes.annotate(link.role, (0.5, y > 0), (0, 2 * outward), color=color, **place)


def explanations(cases: Mapping[str, Explanation]) -> Figure:
    """A row a case: one scene above the other, partners joined, and the edits beside them."""
    figure, axes = panels(len(cases), 2, 1.9 * len(cases))
    for (title, case), picture, listing in zip(cases.items(), axes[::2], axes[1::2], strict=True):
        above = list(map(float, range(len(case.first.nodes))))
        partner = {j: i for i, j in case.partners}
        spare = iter(range(len(above), len(above) + len(case.second.nodes)))
        below = [
            float(partner[j] if j in partner else next(spare))
            for j in range(len(case.second.nodes))
        ]
        same = [(i, j) for i, j in case.partners if case.first.nodes[i] == case.second.nodes[j]]
        for i, _ in case.partners:
            picture.plot([i, i], [0.4, -0.4], ":", color=INK, linewidth=1, zorder=0)
        for side, (graph, x, y) in enumerate(
            ((case.first, above, 0.4), (case.second, below, -0.4))
        ):
            changed = set(range(len(x))) - {pair[side] for pair in same}
            _draw_scene(
                picture,
                graph,
                x,
                y,
                changed,
                {(edit.before, edit.after)[side] for edit in case.edits},
            )
        picture.set(xlim=(-0.5, max(above + below, default=0) + 0.5), ylim=(-1.35, 1.35))
        picture.set_title(title, loc="left", fontweight="bold", fontsize="medium")
        lines = [
            fill(
                f"{cost:.2f}  {kind}{f': {old} → {new}' * bool(old or new)}",
                46,
                subsequent_indent=" " * 9,
            )
            for (kind, old, new, *_), cost in zip(case.edits, case.costs, strict=True)
        ]
        total = f"{sum(case.costs):.2f}  in all" if lines else "No edit is needed."
        listing.text(0, 0.5, "\n".join([*lines, total]), va="center", fontsize="small")
        picture.axis("off")
        listing.axis("off")
    return figure


def scores(table: pd.DataFrame, xlabel: str, marks: Mapping[str, pd.DataFrame]) -> Figure:
    """A row a `model` and a panel a `subset`. Each of `marks` has a value for each subset."""
    subsets = table.groupby("subset", sort=False)
    height = 1.4 + 0.27 * table["model"].nunique()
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
