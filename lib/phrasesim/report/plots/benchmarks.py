"""Figures for the spaces, phrase similarity and paraphrase detection."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phrasesim.arrays import Matrix
from phrasesim.report.labels import label
from phrasesim.report.plots.style import FAINT, INK, MARKERS, SERIES_COLORS, legend_above, panels


def _beside_published(
    axes: Axes, table: pd.DataFrame, ours: str, low: str, high: str, paper: str
) -> None:
    y = np.arange(len(table))
    axes.hlines(y, table[low], table[high], SERIES_COLORS[0])
    axes.plot(table[ours], y, "o", color=SERIES_COLORS[0], label="Ours, with 95% interval")
    axes.plot(table[paper], y, "D", color=SERIES_COLORS[1], mfc="none", mew=1.5, label="Published")
    axes.set_yticks(y, [label(*model) for model in table[["space", "composition"]].to_numpy()])
    axes.set_ylim(len(table) - 0.5, -0.5)


def table3(table: pd.DataFrame, ceiling: pd.DataFrame) -> Figure:
    figure, axes = panels(1, 3, 3.8, sharey=True, sharex=True)
    for panel, (phrase_type, column) in zip(axes, table.groupby("phrase_type"), strict=True):
        _beside_published(panel, column, "rho", "low", "high", "paper")
        best = ceiling.set_index("phrase_type")["rho"][phrase_type]
        panel.axvline(best, color=INK, linestyle=":", label="Human ceiling")
        panel.axvline(0, color=FAINT, zorder=0)
        panel.set(title=label(str(phrase_type)), xlabel="Spearman's ρ")
    legend_above(figure, axes[0])
    return figure


def tables45(table: pd.DataFrame, baselines: pd.DataFrame) -> Figure:
    figure, axes = panels(1, 2, 3.9, sharey=True)
    for panel, metric in zip(axes, ("accuracy", "f1"), strict=True):
        _beside_published(
            panel, table, metric, f"{metric}_low", f"{metric}_high", f"paper_{metric}"
        )
        for baseline, style in zip(baselines.to_dict("records"), ":-", strict=False):
            panel.axvline(
                baseline[metric],
                color=INK,
                linestyle=style,
                linewidth=1,
                zorder=0,
                label=baseline["model"],
            )
        panel.set_xlabel(f"{label(metric)} on the test pairs (%)")
    legend_above(figure, axes[0])
    return figure


def corpus_size(table: pd.DataFrame) -> Figure:
    figure, axes = panels(1, 3, 3.1, sharey=True)
    for panel, (phrase_type, column) in zip(axes, table.groupby("phrase_type"), strict=True):
        for number, (composition, curve) in enumerate(column.groupby("composition")):
            x, color = curve["words"] / 1e6, SERIES_COLORS[number]
            panel.fill_between(x, curve["low"], curve["high"], color=color, alpha=0.12, linewidth=0)
            panel.plot(
                x,
                curve["rho"],
                f"{MARKERS[number]}-",
                color=color,
                label=label("sds", str(composition)),
            )
        panel.set(title=label(str(phrase_type)), xscale="log", xlabel="Corpus (million words)")
        panel.set_xticks([1, 10, 100], ["1", "10", "100"])
    axes[0].set_ylabel("Spearman's ρ")
    legend_above(figure, axes[0])
    return figure


def learning_curves(curves: Mapping[str, pd.DataFrame]) -> Figure:
    figure, axes = panels(1, 2, 3.1)
    for panel, (column, name) in zip(
        axes, {"loss": "Hinge loss", "wordsim353": "WordSim353 (ρ)"}.items(), strict=True
    ):
        for (model, curve), style in zip(curves.items(), ("-", "--"), strict=False):
            panel.plot(curve["updates"] / 1e6, curve[column], style, label=model)
        panel.set(xlabel="Updates (millions)", ylabel=name)
    legend_above(figure, axes[0])
    return figure


def word_map(points: pd.DataFrame, groups: Mapping[str, Sequence[str]]) -> Figure:
    """Blacoe & Lapata's Fig. 1: every word as a dot, and below it a close-up of each group."""
    figure, axes = panels(2, len(groups), 6.0)
    for number, (name, words) in enumerate(groups.items()):
        whole, close = axes[number], axes[number + len(groups)]
        members = points[points["word"].isin(words)]
        for panel in (whole, close):
            panel.scatter(points["x"], points["y"], 7, FAINT, linewidths=0)
            panel.scatter(members["x"], members["y"], 24, SERIES_COLORS[number])
            panel.set(xlabel="First component", ylabel="Second component")
        for rank, (word, x, y) in enumerate(
            members.sort_values("y")[["word", "x", "y"]].to_numpy()
        ):
            side = (-1) ** rank
            close.annotate(
                word,
                (x, y),
                (5 * side, 0),
                textcoords="offset points",
                va="center",
                ha="left" if side > 0 else "right",
            )
        reach = members[["x", "y"]].agg(np.ptp)
        close.set_xlim(members["x"].min() - 0.6 * reach["x"], members["x"].max() + 0.6 * reach["x"])
        close.set_ylim(
            members["y"].min() - 0.15 * reach["y"], members["y"].max() + 0.15 * reach["y"]
        )
        close.set_title("Close-up")
        whole.set_title(label(name))
    return figure


def pooling(
    distances: Matrix, pooled: Matrix, first: Sequence[str], second: Sequence[str]
) -> Figure:
    """A matrix of node distances, and what pooling makes of it."""
    figure, (left, right) = panels(1, 2, 3.9)
    scale = {"cmap": "mako", "vmin": 0, "vmax": distances.max(), "square": True}
    rows, columns = ([*words, *"·" * (len(words) - 1)] for words in (first, second))
    sns.heatmap(distances, ax=left, cbar=False, xticklabels=columns, yticklabels=rows, **scale)
    sns.heatmap(pooled, ax=right, cbar_kws={"label": "Distance", "shrink": 0.7}, **scale)
    left.set(title="All nodes (· is a phrase)", xlabel="Second sentence", ylabel="First sentence")
    right.set(title="Min-pooled", xlabel="Column of the grid", ylabel="Row of the grid")
    return figure


def two_tasks(phrases: pd.DataFrame, ranking: pd.DataFrame) -> Figure:
    """The same compositions on both papers' tasks. Each table has a model, value, low and high."""
    figure, axes = panels(1, 2, 3.0, sharex=True)
    titles = (
        "Different words:\nsimilarity of two-word phrases",
        "The same words, rearranged:\nranking of scenes",
    )
    for panel, table, title, measure in zip(
        axes, (phrases, ranking), titles, ("ρ", "r"), strict=True
    ):
        colors = [SERIES_COLORS[0] if value > 0 else SERIES_COLORS[1] for value in table["value"]]
        panel.barh(table["model"], table["value"], color=colors, alpha=0.65)
        panel.hlines(table["model"], table["low"], table["high"], INK)
        panel.axvline(0, color=INK, linewidth=1)
        panel.set(title=title, xlabel=f"Correlation with people ({measure})", xlim=(-1, 1))
        panel.invert_yaxis()
    return figure
