"""Figures for the ranking task."""

from collections.abc import Iterable, Mapping
from itertools import cycle
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phrasesim.arrays import Vector
from phrasesim.report.labels import label
from phrasesim.report.plots.style import (
    CONDITION_COLORS,
    FAINT,
    INK,
    MARKERS,
    SERIES_COLORS,
    legend_above,
    panels,
)
from phrasesim.spaces import Space

RANK_AXIS = "Mean rank (1 = most similar)"


def _looks(conditions: Iterable[str]) -> dict[str, tuple[str, str]]:
    """A colour and a marker for each condition, however many there are."""
    spare, markers = cycle(SERIES_COLORS), cycle(MARKERS + "PX*<>h")
    return {code: (CONDITION_COLORS.get(code) or next(spare), next(markers)) for code in conditions}


def _bars(axes: Axes, means: pd.Series, errors: pd.Series, title: str) -> None:
    colors = [CONDITION_COLORS.get(condition, FAINT) for condition in means.index]
    axes.bar(means.index, means, yerr=errors, color=colors, ecolor=INK, capsize=3)
    axes.set(title=title, xlabel="Condition")


def _human_bars(axes: Axes, means: pd.DataFrame, title: str) -> None:
    table = means.set_index("condition")
    _bars(axes, table["mean_rank"], table["sem"], f"{title} (n = {table['participants'].max()})")
    axes.set_ylim(1, len(table))


def _scatter(axes: Axes, pairs: pd.DataFrame, xlabel: str, ylabel: str) -> None:
    for condition, (color, marker) in _looks(pairs["condition"].unique()).items():
        group = pairs[pairs["condition"] == condition]
        axes.scatter(group["first"], group["second"], 18, color, marker=marker, label=condition)
    if pairs["first"].min() < 0:  # deviations from a mean, where a diagonal would pass for a fit
        axes.axhline(0, color=FAINT, linewidth=1, zorder=0)
        axes.axvline(0, color=FAINT, linewidth=1, zorder=0)
    else:
        middle = pairs["first"].mean()
        axes.axline((middle, middle), slope=1, color=FAINT, zorder=0)
    axes.set(xlabel=xlabel, ylabel=ylabel)
    axes.legend(
        loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, handletextpad=0, columnspacing=0.8
    )


def human_means(cohorts: Mapping[str, pd.DataFrame], ylabel: str = RANK_AXIS) -> Figure:
    """Fig. 1, a panel for each table of `condition_means`."""
    figure, axes = panels(1, len(cohorts), sharey=True)
    for panel, (name, means) in zip(axes, cohorts.items(), strict=True):
        _human_bars(panel, means, name)
    axes[0].set_ylabel(ylabel)
    return figure


def participants(means: pd.DataFrame) -> Figure:
    """A column for each participant, sorted by the rank of the first condition."""
    ordered = means.sort_values(means.columns[0], kind="stable")
    figure, (axes,) = panels(height=4)
    positions = np.arange(len(ordered))
    axes.vlines(positions, ordered.min(axis=1), ordered.max(axis=1), FAINT, linewidth=1, zorder=0)
    for condition, (color, marker) in _looks(ordered).items():
        axes.scatter(positions, ordered[condition], 30, color, marker=marker, label=condition)
    named = positions if len(ordered) <= 30 else positions[:0]  # more names would not fit
    axes.set_xticks(named, ordered.index[named], rotation=90 * (len(ordered) >= 20))
    axes.set(xlabel="Participant", ylabel=RANK_AXIS)
    legend_above(figure, axes)
    return figure


def model_means(
    predictions: Mapping[str, pd.DataFrame], people: Mapping[str, pd.DataFrame]
) -> Figure:
    """Fig. 2 and 3: a panel of bars a model, under a line for each table of `condition_means`."""
    columns = min(len(predictions), 3)
    lowest = min(predicted.mean().min() for predicted in predictions.values())
    rows = ceil(len(predictions) / columns)
    figure, axes = panels(rows, columns, 0.5 + 2.4 * rows, sharey=True)
    for panel, (model, predicted) in zip(axes, predictions.items(), strict=False):
        _bars(panel, predicted.mean(), predicted.sem(), label(model))
        for (name, means), style in zip(people.items(), ("o-", "s--", "^:"), strict=False):
            look: dict = {"c": INK, "mfc": INK if style == "o-" else "white", "ms": 5, "lw": 1.2}
            panel.plot("condition", "mean_rank", style, data=means, label=f"People, {name}", **look)
        panel.set_yticks(range(1, predicted.shape[1] + 1))
        panel.set_ylim(0 if lowest < 1 else 0.8, predicted.shape[1] + 0.1)
    for panel in axes[: len(predictions) - columns]:  # those with another below them
        panel.set_xlabel("")
    for panel in axes[len(predictions) :]:
        panel.remove()
    figure.supylabel(RANK_AXIS, fontsize="medium")
    legend_above(figure, axes[0])
    return figure


def word_points(space: Space, words: list[str]) -> Figure:
    """Words on the plane of the first two, so that the angle and distance of those are exact."""
    vectors = np.array([space[word] for word in words])
    plane, corner = np.linalg.qr(vectors[:2].T)
    points = vectors @ plane * np.sign(corner.diagonal())
    figure, (axes,) = panels(height=4.6)
    axes.scatter(*points.T, zorder=3)
    for word, point in zip(words, points, strict=True):
        axes.annotate(word, point, (6, -4), textcoords="offset points")
    x, y = points[:2]
    for tip in x, y:
        axes.annotate("", tip, (0, 0), arrowprops={"arrowstyle": "-|>", "color": INK})
    axes.plot(*points[:2].T, "--", color=SERIES_COLORS[1])
    for name, at in {"x": x / 2, "y": y / 2, "d": (x + y) / 2, "θ": (x + y) / 20}.items():
        axes.annotate(name, at, (4, 4) if name != "y" else (-12, 4), textcoords="offset points")
    axes.set(xlabel=f"Along “{words[0]}”", ylabel="At a right angle to it", aspect="equal")
    axes.set(xlim=(-0.2, 1.3 * x[0]), ylim=(min(points[:, 1]) - 0.3, 1.1 * y[1]))
    return figure


def correlations(fits: pd.DataFrame) -> Figure:
    """Fig. 4: r with its interval, a row a model and a panel a cohort."""
    models, kinds = list(fits["model"].unique()), list(fits["method"].unique())
    cohorts = fits.groupby("cohort", sort=False)
    figure, axes = panels(
        1, len(cohorts), 1.4 + 0.2 * len(models) * max(len(kinds), 1.5), sharey=True, sharex=True
    )
    for panel, (cohort, table) in zip(axes, cohorts, strict=True):
        for number, kind in enumerate(kinds):
            rows = table[table["method"] == kind]
            y = rows["model"].map(models.index) + 0.7 * (number - (len(kinds) - 1) / 2) / len(kinds)
            panel.hlines(y, rows["low"], rows["high"], SERIES_COLORS[number])
            panel.plot(
                rows["r"], y, MARKERS[number], color=SERIES_COLORS[number], ms=5, label=label(kind)
            )
        panel.axvline(0, color=FAINT, zorder=0)
        panel.set(title=f"People, {cohort}", xlabel="r with people", xlim=(-1, 1))
        panel.locator_params(axis="x", nbins=4)
    axes[0].set_yticks(range(len(models)), list(map(label, models)))
    axes[0].invert_yaxis()
    legend_above(figure, axes[0])
    return figure


def scatter(first: pd.DataFrame, second: pd.DataFrame, xlabel: str, ylabel: str) -> Figure:
    """A point for each item and condition of two tables."""
    figure, (axes,) = panels(height=4.4)
    pairs = pd.DataFrame({"first": first.stack(), "second": second.stack()})
    _scatter(axes, pairs.rename_axis(["item", "condition"]).reset_index(), xlabel, ylabel)
    return figure


def correspondence(means: pd.DataFrame, pairs: pd.DataFrame, first: str, second: str) -> Figure:
    """Fig. 5: the second set's means, and the two sets against each other."""
    figure, (left, right) = panels(1, 2, 3.6)
    _human_bars(left, means, second)
    left.set_ylabel("Mean rank")
    _scatter(right, pairs, f"Mean rank, {first}", f"Mean rank, {second}")
    return figure


def distributions(
    samples: Mapping[str, Vector], marks: Mapping[str, float], mark: str, xlabel: str
) -> Figure:
    """A histogram of each sample, with a line at its mark."""
    figure, axes = panels(1, len(samples), 3.3, sharey=True, sharex=True)
    for panel, (name, sample) in zip(axes, samples.items(), strict=True):
        sample = np.round(sample, 9)  # values that differ by rounding alone cannot fill 30 bins
        panel.hist(sample, bins=30, color=FAINT, edgecolor="white", linewidth=0.5)
        panel.axvline(marks[name], color=SERIES_COLORS[1], linewidth=2, label=mark)
        panel.set(title=label(name), xlabel=xlabel)
    axes[0].set_ylabel("Count")
    legend_above(figure, axes[0])
    return figure


def power(curves: Mapping[str, pd.DataFrame]) -> Figure:
    figure, axes = panels(1, len(curves), sharey=True)
    for panel, (name, curve) in zip(axes, curves.items(), strict=True):
        effects = curve.groupby("effect", sort=False)
        for (effect, rows), style in zip(effects, cycle(("-", "--", ":", "-.", (0, (5, 1))))):
            panel.plot(rows["students"], rows["power"], linestyle=style, label=effect)
        panel.axhline(0.8, color=FAINT, zorder=0)
        panel.set(title=f"Drawn from the {name} cohort", xlabel="Students")
    axes[0].set_ylabel("Share of classes that find it")
    legend_above(figure, axes[0])
    return figure
