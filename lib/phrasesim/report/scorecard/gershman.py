"""The rule that decides each claim of Gershman & Tenenbaum. The book shows the docstrings."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from phrasesim.datasets import published
from phrasesim.experiments.ranking import order_of
from phrasesim.report import results
from phrasesim.report.labels import label
from phrasesim.report.numbers import written
from phrasesim.report.scorecard.verdicts import (
    BY_CONSTRUCTION,
    CORRELATION_MARGIN,
    REPRODUCED,
    UNTESTABLE,
    Finding,
    Reading,
    Rule,
    all_of,
    decide,
    is_above,
    verdict,
)

SIX = ["sum", "syntactic_sum", "product", "syntactic_product", "rae", "mvrnn"]
RETRAINED = "The word vectors and the networks are retrained, and the trees are made by rule."
NOTHING = "nothing"

_SETUP = ["vectors", "tree", "rae"]
_CHOICE_NAMES = {"rae": "RAE", "left_out": "left out"}
_WEAKEST_STEP = "Best model's weakest step along M, P, A, N (ranks)"


def _of_2015(name: str) -> pd.DataFrame:
    return results.load(name).query("cohort == '2015'")


def _six(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["model"].isin(SIX)]


def _controls(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["model"].isin(["random_sum", "untrained_rae", "untrained_mvrnn"])]


def _human_order() -> str:
    return " < ".join(published.value("order"))


def _in_order(fits: pd.DataFrame) -> list[str]:
    """The models whose four means are in people's order."""
    return list(fits["model"][fits["order"] == _human_order()])


def _some(models: list[str]) -> str:
    return str(len(models) or "none")


def _under(table: pd.DataFrame, columns: list[str]) -> Iterator[tuple[dict, pd.DataFrame]]:
    """Each set of choices in `columns`, with its rows."""
    names = [_CHOICE_NAMES.get(column, column) for column in columns]
    for choices, rows in table.groupby(columns, sort=False):
        yield dict(zip(names, choices, strict=True)), rows


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])).replace("-", "–")


def g1() -> Finding:
    """Reproduced if the paper's own data give its order of means, and if, with the 2019 cohort
    added, each of the three steps has a paired interval above 0.
    """
    means = _of_2015("human_means").set_index("condition")["mean_rank"]
    steps = results.load("human_steps")

    def by_interval(people: str) -> Reading:
        value, low, high = steps[steps["people"] == people][["difference", "low", "high"]].min()
        choices = {"people": people, "judged by": "intervals"}
        return Reading(choices, value, is_above(low, high), low, high)

    smallest = float(np.diff(means[list(published.value("order"))]).min())
    as_published = Reading({"people": "2015", "judged by": "means"}, smallest, smallest > 0)
    readings = [as_published, by_interval("both"), by_interval("both, attentive")]
    control = by_interval("shuffled")
    ours = f"{order_of(means)}, with mean ranks of {_listed([f'{m:.2f}' for m in means])}."
    if unclear := list(steps.query("people == '2015' and low <= 0")["step"]):
        ours += f" The paper's people alone leave {_listed(unclear)} inside the noise."
    return Finding(
        "G1",
        "People find a rewording most like the original, then a changed preposition, then swapped "
        "adjectives, and swapped nouns least.",
        f"The order is {_human_order()}.",
        ours,
        decide(readings, bool(control.holds), REPRODUCED),
        NOTHING,
        "fig-human-means",
        control=f"With the ranks shuffled, the weakest step is {written(control.value, 2)} "
        f"[{written(control.low, 2)}, {written(control.high, 2)}].",
        central=True,
        readings=readings,
        measure="Weakest step along M, P, A, N (ranks)",
        threshold=0,
    )


def g2() -> Finding:
    """Reproduced if just the published pair misses p < .05, however the t-tests are run."""
    paper, tests = published.value("not_significant"), results.load("human_test_readings")

    def as_published(rows: pd.DataFrame) -> int:
        return int(((rows["p"] >= 0.05) == rows["pair"].isin(paper)).sum())

    readings = [
        Reading(choices, as_published(rows), as_published(rows) == len(rows))
        for choices, rows in _under(tests.query("people == 'real'"), ["unit", "test"])
    ]
    control = tests.query("people == 'shuffled' and unit == 'people' and test == 'paired'")
    missed = _of_2015("human_tests").query("by == 'participant' and p >= 0.05")
    exceptions = _listed([f"{row.pair} (p = {row.p:.3f})" for row in missed.itertuples()])
    return Finding(
        "G2",
        "People's ranks differ reliably between every two kinds of variant, except between the "
        "rewording and the changed preposition.",
        f"All six t-tests are significant but {_listed(paper)}.",
        f"Paired over people, all are significant{f' but {exceptions}' if exceptions else ''}.",
        decide(readings, as_published(control) == len(control), REPRODUCED),
        "The paper does not say what its tests were over, or whether they were paired.",
        "tab-t-tests",
        control=f"With the ranks shuffled, {(control['p'] < 0.05).sum()} are significant.",
        readings=readings,
        measure="Tests that come out as published, of 6",
        threshold=5.5,
    )


def _nobody_has_the_order(table: pd.DataFrame, columns: list[str]) -> list[Reading]:
    """True if no model's means are in order. One that is refutes it only beyond the noise."""
    readings = []
    for choices, rows in _under(_six(table), columns):
        step, low, high = rows[["step", "step_low", "step_high"]].max()
        in_doubt = step > 0 >= low
        readings.append(Reading(choices, step, None if in_doubt else bool(step <= 0), low, high))
    return readings


def g3() -> Finding:
    """Agrees if no model's mean ranks are in people's order under any reading. A control that
    knows nothing is bound to fail too, so the control here is one that should pass: the count
    of changed facts must get the order.
    """
    table = results.load("ranking_readings")
    readings = _nobody_has_the_order(table, [*_SETUP, "distance"])
    fits = _of_2015("ranking_distance").query("distance == 'euclidean'")
    models, controls = _six(fits), _controls(fits)
    if _in_order(models) and readings[0].holds:
        readings[0] = replace(readings[0], holds=None)
    passable = (table.query("model == 'constituent_edits'")["step_low"] > 0).all()
    return Finding(
        "G3",
        "By the distance between phrase vectors, no model ranks the variants as people do.",
        "None of the six does.",
        f"The order comes from {_some(_in_order(models))} of them. Their correlations with people "
        f"run from {written(models['r'].min(), 2)} to {written(models['r'].max(), 2)}.",
        decide(readings, control_holds=not passable),
        RETRAINED,
        "fig-distance",
        control=f"It comes from {_some(_in_order(controls))} of {len(controls)} models that have "
        f"learned nothing. A count of changed facts {'gets' if passable else 'misses'} it.",
        central=True,
        readings=readings,
        measure=_WEAKEST_STEP,
        threshold=0,
    )


def g4() -> Finding:
    """Agrees if no model's r with people moves by more than .05 between the three distances."""

    def shift(rows: pd.DataFrame) -> float:
        r = rows.groupby("model")["r"]
        return float((r.max() - r.min()).max())

    table = results.load("ranking_readings")
    readings = [
        Reading(choices, shift(rows), shift(rows) <= CORRELATION_MARGIN)
        for choices, rows in _under(_six(table), _SETUP)
    ]
    control = shift(_controls(table))
    return Finding(
        "G4",
        "It hardly matters whether distance is Euclidean, cosine or correlation.",
        "The results cannot be told apart.",
        f"No model's r with people moves by more than {readings[0].value:.3f}.",
        decide(readings, control <= CORRELATION_MARGIN),
        RETRAINED,
        "tab-distances",
        control=f"For models that have learned nothing, r moves by at most {control:.3f}.",
        readings=readings,
        measure="Largest change in r between distances",
        threshold=CORRELATION_MARGIN,
    )


def g5() -> Finding:
    """Agrees if no model's mean predictions are in people's order, whether a pair or an item is
    left out. A model that has the order refutes a reading only if its paired intervals lie above
    0, and otherwise leaves it open.
    """
    table, fits = results.load("ranking_bilinear_readings"), _of_2015("ranking_bilinear")
    readings = _nobody_has_the_order(table, [*_SETUP, "left_out"])
    by_pair, by_item = (fits[fits["method"] == f"bilinear_{unit}"] for unit in ("pair", "item"))
    right = _in_order(_six(by_item))
    named = f" ({', '.join(map(label, right))})" if right else ""
    headline = _six(table).query("vectors == 'NLM' and tree == 'standard' and rae == 'unfolding'")
    clear = (headline.query("left_out == 'item'")["step_low"] > 0).sum()
    return Finding(
        "G5",
        "Even a regression that is trained on people's ranks gets no model to their order.",
        "With one pair left out, none of the six does.",
        f"With a pair left out, the order comes from {_some(_in_order(_six(by_pair)))}. With a "
        f"whole item left out, it comes from {_some(right)}{named}, {clear or 'none'} of them "
        "beyond the noise.",
        decide(readings),
        RETRAINED,
        "tab-orders",
        control="Among models that have learned nothing, it comes from "
        f"{_some(_in_order(_controls(by_pair)))} with a pair left out, and from "
        f"{_some(_in_order(_controls(by_item)))} with an item.",
        central=True,
        readings=readings,
        measure=_WEAKEST_STEP,
        threshold=0,
    )


def _spanning_zero(bars: pd.DataFrame) -> pd.Series:
    return (bars["low"] <= 0) & (bars["high"] >= 0)


def _fig4(bars: pd.DataFrame) -> Iterator[tuple[dict, pd.DataFrame]]:
    """The bars of Fig. 4 under each reading."""
    for choices, rows in _under(bars, ["redrawn", "correlation"]):
        if choices["redrawn"] == "training too":  # nothing is trained for a distance
            unfitted = bars.query("redrawn == 'people and items' and bar != 'regression'")
            rows = pd.concat([rows, unfitted])
        for other in ("ranks", "distances"):
            shown = rows[rows["bar"].isin([other, "regression"])]
            yield choices | {"bars": f"{other} and regression"}, shown
        yield choices | {"bars": "regression alone"}, rows[rows["bar"] == "regression"]


def g6() -> Finding:
    """Agrees if more than half of the intervals in the paper's Fig. 4 include 0."""
    bars = results.load("ranking_intervals")
    readings = []
    for choices, rows in _fig4(_six(bars)):
        share = float(_spanning_zero(rows).mean())
        readings.append(Reading(choices, share, share > 0.5))
    narrow, control = (_spanning_zero(next(_fig4(of(bars)))[1]) for of in (_six, _controls))
    wide = _spanning_zero(_six(_of_2015("ranking_fig4")))
    return Finding(
        "G6",
        "Most of the models' correlations with people cannot be told from 0.",
        "Most cannot.",
        f"{narrow.sum()} of {len(narrow)} cannot if the pairs of phrases are redrawn, and "
        f"{wide.sum()} of {len(wide)} if people and items are.",
        decide(readings, control.mean() > 0.5),
        RETRAINED,
        "fig-correlations",
        control=f"For models that have learned nothing, {control.sum()} of {len(control)} cannot "
        "if the pairs are redrawn.",
        readings=readings,
        measure="Share of intervals that include 0",
        threshold=0.5,
    )


def g7() -> Finding:
    """By construction if Sum and Product show the pattern with a pair left out, and random
    vectors give the very same r.
    """
    fits = _of_2015("ranking_bilinear").query("method == 'bilinear_pair'").set_index("model")
    bags = fits.loc[["sum", "product"]]
    swapped = bool(((bags["P"] < bags["M"]) & (bags["N"] < bags["A"])).all())
    bars = results.load("ranking_intervals").query("bar == 'regression' and model in @bags.index")
    readings = []
    for choices, rows in _under(bars, ["redrawn", "correlation"]):
        r, low, high = rows[["r", "low", "high"]].min()
        readings.append(Reading(choices, r, all_of([swapped, is_above(low, high)]), low, high))
    first, control = bags.iloc[0], fits["r"]["random_sum"]
    forced = readings[0].holds and np.allclose(bags["r"], control, atol=1e-5)
    return Finding(
        "G7",
        "Under the regression, Sum and Product correlate with people, yet swap M with P and A "
        "with N.",
        "Both swap them, and r is significantly above 0.",
        f"{'Both' if swapped else 'Not both'} swap them, and r is {written(first['r'], 2)}",
        BY_CONSTRUCTION if forced else decide(readings),
        f"{RETRAINED} That the published result comes from the same leak is our inference from "
        "its pattern: we have not seen the authors' code.",
        "fig-leak",
        first["low"],
        first["high"],
        control=f"Sum on random vectors gets r = {written(control, 2)}.",
        readings=readings,
        measure="Correlation with people",
        threshold=0,
    )


def g8() -> Finding:
    """By construction if counting changed facts in the text gives those counts in every item:
    they follow from how the variants are defined.
    """
    paper = pd.Series(published.value("constituents_changed"))
    counts = results.load("edit_counts")[paper.index]
    matching = int((counts == paper).all(axis=1).sum())
    r = _of_2015("edit_fits").set_index("model")["r"]
    return Finding(
        "G8",
        "The four variants change none, one, two and three of a scene's three facts.",
        f"M, P, A and N change {_listed([str(count) for count in paper])}.",
        f"They do in {matching} of {len(counts)} items. The count correlates with people at "
        f"r = {written(r['constituent_edits'], 2)}.",
        verdict(matching == len(counts), BY_CONSTRUCTION),
        NOTHING,
        "tab-edit-counts",
        control=f"The condition means, which read no word, get {written(r['condition_means'], 2)}.",
    )


def g9() -> Finding:
    """Untestable while Experiment 2's rankings are not public."""
    r = results.load("correspondence").set_index("measure")["r"]
    return Finding(
        "G9",
        "Ranking scenes by how likely each is to follow the base gives much the same order as "
        "ranking phrases by similarity.",
        f"The two tasks correlate at r = {published.value('transformation_r')}.",
        "We have no rankings from the second task.",
        UNTESTABLE,
        "Missing: the rankings of Experiment 2.",
        "fig-yardstick",
        control=f"Two cohorts on the same task give r = {written(r['raw'], 2)}, and "
        f"{written(r['within'], 2)} once the condition means are taken out.",
        central=True,
    )


RULES: list[Rule] = [g1, g2, g3, g4, g5, g6, g7, g8, g9]
