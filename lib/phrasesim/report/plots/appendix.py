"""Figures for the checks of Blacoe & Lapata's models, which no lesson draws."""

from collections.abc import Mapping
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from phrasesim.report.labels import label
from phrasesim.report.plots.style import FAINT, INK, MARKERS, SERIES_COLORS, legend_above, panels


def corpus_size(table: pd.DataFrame) -> Figure:
    figure, axes = panels(1, 3, 3.6, sharey=True)
    for panel, (phrase_type, column) in zip(axes, table.groupby("phrase_type"), strict=True):
        for number, (composition, curve) in enumerate(column.groupby("composition")):
            x, color = curve["words"] / 1e6, SERIES_COLORS[number]
            panel.fill_between(x, curve["low"], curve["high"], color=color, alpha=0.12, linewidth=0)
            name = label("sds", str(composition))
            panel.plot(x, curve["rho"], f"{MARKERS[number]}-", color=color, label=name)
        panel.set(title=label(str(phrase_type)), xscale="log")
        panel.set_xticks([1, 10, 100], ["1", "10", "100"])
        panel.minorticks_off()
    figure.supxlabel("Corpus (million words)")
    axes[0].set_ylabel("Spearman's ρ")
    legend_above(figure, axes[0])
    return figure


def dm_growth(table: pd.DataFrame, paper: pd.DataFrame) -> Figure:
    """Mean rho against the size of DM's corpus, for each reading of eq. 8; `paper` is Table 3."""
    compositions = table["composition"].unique()
    figure, axes = panels(1, len(compositions), 4.2, sharey=True)
    published = paper.query("space == 'dm'").groupby("composition")["paper"].mean()
    sizes = np.unique(table["words"]) / 1e6
    for panel, composition in zip(axes, compositions, strict=True):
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
    measures = {"loss": "Hinge loss", "wordsim353": "WordSim353 (ρ)"}
    for panel, (column, name) in zip(axes, measures.items(), strict=True):
        for (model, curve), style in zip(curves.items(), ("-", "--"), strict=False):
            panel.plot(curve["updates"] / 1e6, curve[column], style, label=model)
        panel.set(xlabel="Updates (millions)", ylabel=name)
    legend_above(figure, axes[0])
    return figure


def solver_runs(runs: pd.DataFrame, paper: pd.DataFrame, ours: pd.DataFrame) -> Figure:
    """Accuracy against the share of pairs called paraphrases, for three sets of classifiers."""
    figure, [axes] = panels(height=3.8)
    axes.plot(runs["share"], runs["accuracy"], "o", color=SERIES_COLORS[0], label="Default solver")
    axes.plot(ours["share"], ours["accuracy"], "s", color=SERIES_COLORS[1], label="Our nine")
    axes.plot(paper["share"], paper["paper_accuracy"], "x", color=INK, label="Published")
    axes.set(xlabel="Pairs called paraphrases (%)", ylabel="Accuracy (%)")
    legend_above(figure, axes)
    return figure


def specification_curves(specifications: pd.DataFrame, deciding: Mapping[str, str]) -> Figure:
    """For each claim, its readings in order of their value, marked by its `deciding` choice."""
    figure, axes = panels(len(deciding), 1, 2.7 * len(deciding))
    for panel, (claim, choice) in zip(axes, deciding.items(), strict=True):
        readings = specifications[specifications["id"] == claim]
        place = readings["value"].round(6).rank(method="first")
        options = readings["choices"].str.extract(f"{choice}: ([^;]*)")[0]
        panel.vlines(place, readings["low"], readings["high"], FAINT)
        for number, (option, rows) in enumerate(readings.groupby(options, sort=False)):
            panel.plot(place[rows.index], rows["value"], MARKERS[number], label=option)
        headline = readings.iloc[0]
        panel.plot(place.iloc[0], headline["value"], "o", mfc="none", mec=INK, ms=14)
        panel.axhline(headline["threshold"], color=INK, linestyle=":")
        panel.set(title=f"{claim}, by the reading of {choice}", xticks=[])
        panel.set_ylabel(fill(headline["measure"], 24))
        panel.legend(loc="center left", bbox_to_anchor=(1, 0.5), handletextpad=0)
    axes[-1].set_xlabel("Readings, from lowest to highest")
    return figure


def two_tasks(phrases: pd.DataFrame, ranking: pd.DataFrame) -> Figure:
    """The same compositions on both papers' tasks. Each table has a model, value, low and high."""
    figure, axes = panels(1, 2, 3.0, sharex=True)
    titles = "Different words:\ntwo-word phrases", "The same words,\nrearranged"
    for panel, table, title, measure in zip(axes, (phrases, ranking), titles, "ρr", strict=True):
        colors = [SERIES_COLORS[0] if value > 0 else SERIES_COLORS[1] for value in table["value"]]
        panel.barh(table["model"], table["value"], color=colors, alpha=0.65)
        panel.hlines(table["model"], table["low"], table["high"], INK)
        panel.axvline(0, color=INK, linewidth=1)
        panel.set(title=title, xlabel=f"{measure} with people", xlim=(-1, 1))
        panel.invert_yaxis()
    return figure
