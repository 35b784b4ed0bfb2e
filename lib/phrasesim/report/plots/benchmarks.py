"""Figures for the spaces, phrase similarity and paraphrase detection."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phrasesim.arrays import Matrix
from phrasesim.report.blacoe.variants import marked, zero_note
from phrasesim.report.labels import label
from phrasesim.report.plots.style import FAINT, INK, MARKERS, SERIES_COLORS, legend_above, panels


def _beside_published(
    axes: Axes, table: pd.DataFrame, ours: str, low: str, high: str, paper: str
) -> None:
    y = np.arange(len(table))
    axes.hlines(y, table[low], table[high], SERIES_COLORS[0])
    axes.plot(table[ours], y, "o", color=SERIES_COLORS[0], label="Ours")
    axes.plot(table[paper], y, "D", color=SERIES_COLORS[1], mfc="none", mew=1.5, label="Published")
    models = table.reindex(columns=["space", "composition", "zero_pairs"], fill_value=0)
    names = [marked((space, composition), zeros) for space, composition, zeros in models.to_numpy()]
    axes.set_yticks(y, names)
    axes.set_ylim(len(table) - 0.5, -0.5)


def table3(table: pd.DataFrame, ceiling: pd.DataFrame) -> Figure:
    figure, axes = panels(1, 3, 4.4, sharey=True, sharex=True)
    for panel, (phrase_type, column) in zip(axes, table.groupby("phrase_type"), strict=True):
        _beside_published(panel, column, "rho", "low", "high", "paper")
        best = ceiling.set_index("phrase_type")["rho"][phrase_type]
        panel.axvline(best, color=INK, linestyle=":", label="Human ceiling")
        panel.axvline(0, color=FAINT, zorder=0)
        panel.set(title=label(str(phrase_type)), xlabel="Spearman's ρ")
    legend_above(figure, axes[0])
    return figure


def tables45(table: pd.DataFrame, baselines: pd.DataFrame) -> Figure:
    figure, axes = panels(1, 2, 4.6, sharey=True)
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
        panel.set_xlabel(f"{label(metric)} (%)")
    notes = [f"† {note}" for note in table["zero_pairs"].map(zero_note) if note]
    figure.supxlabel("; ".join(notes), x=0.01, ha="left")
    legend_above(figure, axes[0])
    return figure


def corpus_size(table: pd.DataFrame) -> Figure:
    figure, axes = panels(1, 3, 3.6, sharey=True)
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
        panel.set(title=label(str(phrase_type)), xscale="log")
        panel.set_xticks([1, 10, 100], ["1", "10", "100"])
        panel.minorticks_off()
    figure.supxlabel("Corpus (million words)")
    axes[0].set_ylabel("Spearman's ρ")
    legend_above(figure, axes[0])
    return figure


def dm_growth(table: pd.DataFrame, paper: pd.DataFrame) -> Figure:
    """Mean rho against the size of DM's corpus, for each reading of eq. 8; `paper` is Table 3."""
    figure, axes = panels(1, 2, 4.2, sharey=True)
    published = paper.query("space == 'dm'").groupby("composition")["paper"].mean()
    sizes = np.unique(table["words"]) / 1e6
    for panel, composition in zip(axes, ("sum", "product"), strict=True):
        curves = table[table["composition"] == composition].groupby("reading", sort=False)
        for number, (reading, curve) in enumerate(curves):
            x, color = curve["words"] / 1e6, SERIES_COLORS[number]
            panel.fill_between(x, curve["low"], curve["high"], color=color, alpha=0.12, linewidth=0)
            # Under x two readings coincide, so the later is dashed and its markers are smaller.
            style = MARKERS[number] + ("-", "-", "--")[number]
            panel.plot(x, curve["rho"], style, color=color, ms=9 - number, label=label(reading))
        panel.axhline(published[composition], color=INK, linestyle=":", label="Published")
        panel.axhline(0, color=FAINT, zorder=0)
        panel.set(title=label("dm", composition), xscale="log")
        panel.set_xticks(sizes, [f"{size:.0f}" for size in sizes])
        panel.minorticks_off()
    axes[0].set_ylabel("Mean ρ of the three types")
    figure.supxlabel("Corpus (million words)")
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


def pooling(
    distances: Matrix, pooled: Matrix, first: Sequence[str], second: Sequence[str]
) -> Figure:
    """A matrix of node distances, and what pooling makes of it."""
    figure, (left, right) = panels(1, 2, 4.6)
    for panel, matrix in ((left, distances), (right, pooled)):
        cells = panel.pcolormesh(matrix, cmap="cividis", vmin=0, vmax=distances.max())
        panel.set(aspect="equal", ylim=(len(matrix), 0))
    rows, columns = ([*words, *"·" * (len(words) - 1)] for words in (first, second))
    left.set_yticks(np.arange(len(rows)) + 0.5, rows)
    left.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=90)
    left.set(title="All nodes (· is a phrase)", xlabel="Second sentence", ylabel="First sentence")
    for axis, size in zip((right.yaxis, right.xaxis), pooled.shape, strict=True):
        axis.set_ticks(np.arange(size) + 0.5, [str(number + 1) for number in range(size)])
    right.set(title="Min-pooled", xlabel="Column of the grid", ylabel="Row of the grid")
    figure.colorbar(cells, ax=[left, right], label="Distance", location="bottom", shrink=0.5)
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
