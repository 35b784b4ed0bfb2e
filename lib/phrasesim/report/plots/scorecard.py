"""Specification curves: a claim's sounder estimate under each of its readings."""

from textwrap import fill, shorten

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from phrasesim.report.plots.sketch import MUTED
from phrasesim.report.plots.style import FAINT, INK, WIDTH, LiteralFigure

OUTCOMES = {"holds": ("#00875F", "o"), "unclear": ("#D9A000", "s"), "fails": ("#C2410C", "X")}

# Inches: a claim's heading, its curve, and one line of its choices.
_HEADING, _CURVE, _LINE = 0.75, 0.85, 0.2
_MOST_LINES = 5


def weightiest_choices(readings: pd.DataFrame) -> pd.DataFrame:
    """A column for each of the choices that move the value most, as many as fit under a curve."""
    choices = pd.DataFrame(
        [dict(part.split(": ", 1) for part in text.split("; ")) for text in readings["choices"]],
        index=readings.index,
    )
    moves = {
        name: readings["value"].groupby(choices[name]).transform("mean").var() for name in choices
    }
    varied = [name for name in choices if choices[name].nunique() > 1]
    kept = sorted(varied, key=lambda name: -round(np.nan_to_num(moves[name]), 9))
    while len(kept) > 1 and choices[kept].nunique().sum() > _MOST_LINES:
        kept.pop()
    return choices[kept]


def _options(readings: pd.DataFrame) -> dict[str, pd.Series]:
    """For each line under a curve, which readings take that option."""
    choices = weightiest_choices(readings)
    return {
        f"{name}: {option}": choices[name] == option
        for name in choices
        for option in choices[name].dropna().unique()
    }


def _curve(axes: Axes, readings: pd.DataFrame) -> None:
    """`readings` are in order of their value, and the index is the place along the curve."""
    size = 5.5 if len(readings) < 25 else 3.5
    axes.vlines(readings.index, readings["low"], readings["high"], FAINT, linewidth=1, zorder=1)
    for outcome, rows in readings.groupby("outcome"):
        color, marker = OUTCOMES[str(outcome)]
        axes.plot(rows.index, rows["value"], marker, color=color, ms=size, mew=0, clip_on=False)
    headline = readings[readings["is_headline"]]
    axes.plot(headline.index, headline["value"], "o", mfc="none", mec=INK, ms=11, clip_on=False)
    if np.isfinite(readings["threshold"].iloc[0]):
        axes.axhline(readings["threshold"].iloc[0], color=INK, linestyle=":", linewidth=1)
    axes.yaxis.set_major_locator(MaxNLocator(3))
    axes.margins(y=0.15)
    axes.set(xticks=[], xlim=(-0.7, len(readings) - 0.3))


def _dashboard(axes: Axes, options: dict[str, pd.Series]) -> None:
    for line, (name, taken) in enumerate(options.items()):
        axes.axhline(line, color="#E6E6E6", linewidth=1, zorder=0)
        axes.plot(np.flatnonzero(taken), [line] * taken.sum(), "|", color=INK, ms=7, mew=2)
        place = axes.get_yaxis_transform()
        axes.text(-0.03, line, name, ha="right", va="center", transform=place)
    axes.set_ylim(len(options) - 0.5, -0.5)
    axes.axis("off")


def specification_curves(specifications: pd.DataFrame, claims: pd.DataFrame) -> Figure:
    """A row for each claim: its readings in order of their value, over the choices behind each."""
    rows = []
    for name, readings in specifications.groupby("id", sort=False):
        if len(readings) > 1:
            marked = readings.assign(is_headline=readings.index == readings.index[0])
            ordered = marked.round(6).sort_values("value", kind="stable", ignore_index=True)
            rows.append((name, ordered, _options(ordered)))
    heights = [_HEADING + _CURVE + _LINE * len(options) for _, _, options in rows]
    height = sum(heights) + 0.85
    figure = LiteralFigure(figsize=(WIDTH, height))
    left, top = 0.43, height - 0.6

    def below(top: float, inches: float) -> tuple[float, float, float, float]:
        return left, (top - inches) / height, 0.98 - left, inches / height

    wording = claims.set_index("id")["claim"]
    for (name, readings, options), taken in zip(rows, heights, strict=True):
        claim = fill(shorten(f"{wording[name]} ({name})", 125, placeholder="…"), 66)
        figure.text(0, (top - 0.52) / height, claim)
        top -= _HEADING - 0.1
        curve = figure.add_axes(below(top, _CURVE))
        _curve(curve, readings)
        measure = fill(readings["measure"].iloc[0], 22)
        curve.set_ylabel(measure, rotation=0, ha="right", va="center", color=MUTED)
        dashboard = figure.add_axes(below(top - _CURVE - 0.04, _LINE * len(options)), sharex=curve)
        _dashboard(dashboard, options)
        top -= taken - _HEADING + 0.1
    figure.text((left + 0.98) / 2, 0.02 / height, "Readings, from lowest to highest", ha="center")
    keys = [Line2D([], [], color=c, marker=m, ls="", label=o) for o, (c, m) in OUTCOMES.items()]
    keys.append(Line2D([], [], marker="o", ls="", mfc="none", mec=INK, ms=11, label="our headline"))
    keys.append(Line2D([], [], color=INK, ls=":", lw=1, label="the bar"))
    figure.legend(handles=keys, loc="upper center", ncols=5, columnspacing=0.4, handletextpad=0.2)
    return figure
