"""Figures for the spaces, phrase similarity and paraphrase detection."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phrasesim.arrays import Matrix
from phrasesim.datasets import published
from phrasesim.report.labels import label
from phrasesim.report.plots.style import FAINT, INK, MARKERS, SERIES_COLORS, legend_above, panels
from phrasesim.text.phrases import tree_of
from phrasesim.text.trees import fold


def _beside_published(
    axes: Axes, table: pd.DataFrame, ours: str, low: str, high: str, paper: str
) -> None:
    y = np.arange(len(table))
    axes.hlines(y, table[low], table[high], SERIES_COLORS[0])
    axes.plot(table[ours], y, "o", color=SERIES_COLORS[0], label="Ours")
    axes.plot(table[paper], y, "D", color=SERIES_COLORS[1], mfc="none", mew=1.5, label="Published")
    axes.set_yticks(y, list(map(label, table["space"], table["composition"])))
    axes.set_ylim(len(table) - 0.5, -0.5)


def table3(
    table: pd.DataFrame,
    ceiling: pd.DataFrame,
    rotated: pd.DataFrame | None = None,
    runs: pd.DataFrame | None = None,
) -> Figure:
    """Our rho beside the published one, with a dot under its model for each of the training `runs`.

    `rotated` has a column a phrase type, with the ends of a band to draw behind NLM x.
    """
    columns = table.groupby("phrase_type")
    figure, axes = panels(1, len(columns), 4.8, sharey=True, sharex=True)
    for panel, (phrase_type, column) in zip(axes, columns, strict=True):
        _beside_published(panel, column, "rho", "low", "high", "paper")
        best = ceiling.set_index("phrase_type")["rho"][phrase_type]
        panel.axvline(best, color=INK, linestyle=":", label="Human ceiling")
        panel.axvline(0, color=FAINT, zorder=0)
        rows = (column["space"] + "." + column["composition"]).tolist()
        if rotated is not None:
            band: dict = {"color": SERIES_COLORS[2], "lw": 15, "alpha": 0.5, "zorder": 1}
            panel.hlines(
                rows.index("nlm.product"), *rotated[phrase_type], label="Rotations", **band
            )
        if runs is not None:
            dots = runs[(runs["subset"] == phrase_type) & runs["model"].isin(rows)]
            below = [rows.index(model) + 0.33 for model in dots["model"]]
            panel.plot(dots["value"], below, ".", color=INK, ms=5, label="Training runs")
        panel.set(title=label(str(phrase_type)), xlabel="Spearman's ρ", xlim=(-0.2, 0.7))
    legend_above(figure, axes[0])
    return figure


def tables45(
    table: pd.DataFrame, baselines: pd.DataFrame, metrics: Sequence[str] = ("accuracy", "f1")
) -> Figure:
    figure, axes = panels(1, len(metrics), 4.6, sharey=True)
    for panel, metric in zip(axes, metrics, strict=True):
        _beside_published(
            panel, table, metric, f"{metric}_low", f"{metric}_high", f"paper_{metric}"
        )
        for baseline, style in zip(baselines.to_dict("records"), ":-", strict=False):
            panel.axvline(
                baseline[metric], c=INK, ls=style, lw=1, label=baseline["model"], zorder=0
            )
        panel.set_xlabel(f"{label(metric)} (%)")
    sizes = published.value("msrpc")
    is_empty = table["zero_pairs"] > (sizes["train"] + sizes["test"]) / 2
    if is_empty.any():
        names = [name.get_text() for name in axes[0].get_yticklabels()]
        axes[0].set_yticklabels(np.where(is_empty, np.char.add(names, " †"), names))
        figure.supxlabel("† a zero vector in most pairs", x=0.01, ha="left")
    legend_above(figure, axes[0])
    return figure


def threshold(curve: pd.DataFrame, cells: pd.DataFrame, at: float | None = None) -> Figure:
    """Accuracy against the share of pairs called paraphrases, with a line at the share `at`.

    `curve` is one classifier's, as its threshold moves. `cells` are the published models.
    """
    figure, [axes] = panels(height=4.8)
    ours, theirs = SERIES_COLORS[:2]
    axes.plot(curve["share"], curve["accuracy"], color=ours, label="No vectors")
    diamonds: dict = {"color": theirs, "mfc": "none", "mew": 1.5, "label": "Published"}
    axes.plot(cells["share"], cells["paper_accuracy"], "D", **diamonds)
    axes.set(xlabel="Pairs called paraphrases (%)", ylabel="Accuracy (%)")
    legend_above(figure, axes)
    if at is None:
        return figure
    height = np.interp(at, curve["share"], curve["accuracy"])
    axes.axvline(at, ymin=0.2, color=FAINT, zorder=0)
    axes.plot(at, height, "o", color=ours, ms=9)
    for cell in cells.itertuples():
        if abs(cell.share - at) < 0.1:
            axes.plot(cell.share, cell.paper_accuracy, "D", color=theirs, ms=9)
            name = f"{label(cell.space, cell.composition)}, published: {cell.paper_accuracy:.1f}%"
            axes.text(0.03, 0.05, name, color=theirs, transform=axes.transAxes)
    reading = f"No vectors, calling {at:.0f}% paraphrases: {height:.1f}%"
    axes.text(0.03, 0.14, reading, color=ours, transform=axes.transAxes)
    return figure


def word_map(points: pd.DataFrame, groups: Mapping[str, Sequence[str]]) -> Figure:
    """Blacoe & Lapata's Fig. 1: every word as a dot, and the groups' words named in the margins.

    Labels are spaced evenly down a margin, so they cannot collide however close their dots are.
    """
    figure, [axes] = panels(height=5.0)
    axes.scatter(points["x"], points["y"], 9, FAINT, linewidths=0)
    members = []
    for number, (name, words) in enumerate(groups.items()):
        group, color = points[points["word"].isin(words)], SERIES_COLORS[number]
        axes.scatter(group["x"], group["y"], 36, color, marker=MARKERS[number], label=label(name))
        members.append(group.assign(color=color, centre=group["x"].mean()))
    named = pd.concat(members).sort_values("y")
    middle = np.mean([group["x"].mean() for group in members])
    for is_right, side in named.groupby(named["centre"] > middle):
        heights = np.linspace(0, 1, len(side) + 2)[1:-1]
        for word, height in zip(side.itertuples(), heights, strict=True):
            axes.annotate(
                word.word,
                (word.x, word.y),
                (0.81 if is_right else 0.19, height),
                textcoords="axes fraction",
                color=word.color,
                va="center",
                ha="left" if is_right else "right",
                arrowprops={
                    "arrowstyle": "-",
                    "color": word.color,
                    "linewidth": 0.6,
                    "relpos": (0 if is_right else 1, 0.5),
                },
            )
    axes.margins(x=0.35)
    axes.set(xlabel="First component", ylabel="Second component")
    legend_above(figure, axes)
    return figure


def _node_names(words: Sequence[str]) -> list[str]:
    """The words, and then the phrases in the order of an RAE's nodes. Long ones are cut short."""
    names = list(words)

    def join(left: list[str], right: list[str]) -> list[str]:
        part = left + right
        names.append(" ".join(part) if len(part) <= 3 else f"{part[0]} … {part[-1]}")
        return part

    fold(tree_of(" ".join(words)) or 0, lambda place: [words[place]], join)
    return names


def pooling(
    distances: Matrix, pooled: Matrix, first: Sequence[str], second: Sequence[str]
) -> Figure:
    """The distances between the nodes above two lists of words, and what pooling makes of them."""
    figure, (left, right) = panels(1, 2, 5.4)
    left.get_gridspec().set_width_ratios([5, 2])  # type: ignore[union-attr]
    for panel, matrix in ((left, distances), (right, pooled)):
        cells = panel.pcolormesh(matrix, cmap="cividis", vmin=0, vmax=distances.max())
        panel.set(aspect="equal", ylim=(len(matrix), 0))
    rows, columns = _node_names(first), _node_names(second)
    left.set_yticks(np.arange(len(rows)) + 0.5, rows)
    left.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=90)
    left.set(title="All nodes", xlabel="Second sentence", ylabel="First sentence")
    for axis, size in zip((right.yaxis, right.xaxis), pooled.shape, strict=True):
        axis.set_ticks(np.arange(size) + 0.5, [str(number + 1) for number in range(size)])
    right.set(title="Pooled", xlabel="Column", ylabel="Row")
    figure.colorbar(cells, ax=[left, right], label="Distance", location="bottom", shrink=0.5)
    return figure
