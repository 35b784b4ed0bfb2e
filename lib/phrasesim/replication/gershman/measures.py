"""What each claim measures in the tables. The wording and the rules are in data/claims.toml."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from phrasesim.datasets import published
from phrasesim.experiments.ranking import order_of
from phrasesim.io.experiment2 import PLANNED_PEOPLE
from phrasesim.models.lineup import SIX
from phrasesim.replication.engine import CORRELATION_MARGIN, Choices, Measure, Outcome, exactly
from phrasesim.replication.wording import listed
from phrasesim.report.numbers import p_value, written
from phrasesim.stats import Estimate

Tables = Mapping[str, pd.DataFrame]

_IN_WORDS = {
    "M": "the rewording",
    "P": "the changed preposition",
    "A": "the swapped adjectives",
    "N": "the swapped nouns",
}


def _rows(table: pd.DataFrame, **values: str) -> pd.DataFrame:
    return table[
        np.all([table[name].to_numpy() == value for name, value in values.items()], axis=0)
    ]


def _models_under(table: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    """The rows of one reading. The networks take vectors of unit length at every scale."""
    if choices.get("models") == "controls":
        return _rows(table, vectors="controls")
    rows = _rows(table, vectors="NLM", tree=choices["the tree"], rae=choices["the RAE"])
    if (scale := choices["the scale"]) == "1" or rows.empty:
        return rows
    rescaled = _rows(table, vectors=f"NLM × {scale}", tree=choices["the tree"])
    return (
        pd.concat([rescaled, rows[rows["model"].isin(["rae", "mvrnn"])]])
        if len(rescaled)
        else rescaled
    )


def _no_model_in_order(as_published: pd.DataFrame, sounder: pd.DataFrame) -> Outcome | None:
    if as_published.empty:
        return None
    # The deciding model is one that is clearly in order, or else the hardest to rule out.
    deciding = "step_low" if (sounder["step_low"] > 0).any() else "step_high"
    best = sounder.sort_values(deciding)[["step", "step_low", "step_high"]].iloc[-1]
    facts = {
        "models": len(sounder),
        "in_order": (as_published["step"] > 0).sum() or "none",
        "sounder": (sounder["step"] > 0).sum() or "none",
        "lowest": written(as_published["r"].min(), 2),
        "highest": written(as_published["r"].max(), 2),
    }
    clear = sounder["holm_low"].max() > 0 or sounder["holm_high"].max() < 0
    return Outcome([facts["in_order"] == "none"], Estimate(*best), facts, clear)


def g1(tables: Tables, choices: Choices) -> Outcome:
    means = _rows(tables["human_means"], cohort="2015").set_index("condition")["mean_rank"]
    steps = _rows(tables["human_steps"], people=choices.get("people", "both"))
    facts = {"order": order_of(means), "means": listed(f"{mean:.2f}" for mean in means)}
    facts |= _rows(tables["human_orders"], cohort="2015").iloc[0].to_dict()
    weakest = Estimate(*steps[["difference", "low", "high"]].min())
    return Outcome(list(np.diff(means[list(published.value("order"))]) > 0), weakest, facts)


def g2(tables: Tables, choices: Choices) -> Outcome:
    reading = {"unit": choices["the unit"], "test": choices["the test"]}
    tests = _rows(tables["human_test_readings"], people=choices.get("people", "real"), **reading)
    missed = tests[~(tests["p"] < 0.05)]
    parts = tests["pair"].isin(missed["pair"]) == tests["pair"].isin(
        published.value("not_significant")
    )
    named = (f"{row.pair.replace('-', '–')} (p = {p_value(row.p)})" for row in missed.itertuples())
    facts = {"missed": listed(named), "significant": len(tests) - len(missed)}
    others = [pair for pair in missed["pair"] if pair not in published.value("not_significant")]
    facts["others"] = (
        "; ".join(f"{_IN_WORDS[a]} and {_IN_WORDS[b]}" for a, _, b in others) or "no others"
    )
    return Outcome(list(parts), exactly(parts.sum()), facts)


def g3(tables: Tables, choices: Choices) -> Outcome | None:
    rows = _rows(_models_under(tables["ranking_readings"], choices), distance="euclidean")
    return _no_model_in_order(rows, rows)


def g4(tables: Tables, choices: Choices) -> Outcome | None:
    rows = _models_under(tables["ranking_readings"], choices).dropna(subset="shift")
    if rows.empty:
        return None
    low, high, largest = rows["shift_low"], rows["shift_high"], rows["shift"].abs().max()
    size = Estimate(largest, max(low.max(), -high.min(), 0), max(high.max(), -low.min()))
    return Outcome([largest <= CORRELATION_MARGIN], size)


def g5(tables: Tables, choices: Choices) -> Outcome | None:
    rows = _models_under(tables["ranking_bilinear_readings"], choices)
    return _no_model_in_order(_rows(rows, left_out="pair"), _rows(rows, left_out="item"))


def _bars(tables: Tables, choices: Choices, redrawn: str | None = None) -> pd.DataFrame:
    """The bars of Fig. 4 for the paper's models, or for the controls."""
    bars = _rows(
        tables["ranking_intervals"],
        redrawn=redrawn or choices["what is resampled"],
        correlation="Pearson" if redrawn else choices["the correlation"],
    )
    return bars[bars["model"].isin(SIX) != (choices.get("models") == "controls")]


def g6(tables: Tables, choices: Choices) -> Outcome | None:
    def span_zero(bars: pd.DataFrame) -> pd.Series:
        counted = bars[bars["bar"].isin(choices["the bars counted"].split())].dropna()
        return (counted["low"] <= 0) & (counted["high"] >= 0)

    if (spans := span_zero(_bars(tables, choices))).empty:
        return None
    wide = span_zero(_bars(tables, choices, "people and items")).sum()
    facts = {"spanning": spans.sum(), "bars": len(spans), "wide": wide}
    return Outcome([spans.mean() > 0.5], exactly(spans.mean()), facts)


def g7(tables: Tables, choices: Choices) -> Outcome | None:
    fits, unleaked = (
        _rows(tables["ranking_bilinear"], cohort="2015", method=f"bilinear_{left_out}")
        for left_out in ("pair", "item")
    )
    bags = ["random_sum"] if choices.get("models") == "controls" else ["sum", "product"]
    bars = _rows(_bars(tables, choices), bar="regression").query("model in @bags")
    if bars.empty:
        return None
    ours, control = fits[fits["model"].isin(bags)], _rows(fits, model="random_sum")["r"].item()
    swapped = (ours["M"] - ours["P"] > 1e-6) & (ours["A"] - ours["N"] > 1e-6)
    r = Estimate(*ours[["r", "low", "high"]].min())
    facts = {"swapping": swapped.sum(), "positive": (bars["low"] > 0).sum()}
    facts["no_leak"] = listed(written(_rows(unleaked, model=bag)["r"].item(), 2) for bag in bags)
    return Outcome(
        [swapped.all(), (bars["low"] > 0).all()],
        r,
        facts | {"r": written(r.value, 2), "random": written(control, 2)},
        matched_by_control=control >= r.value - CORRELATION_MARGIN,
    )


def g8(tables: Tables, choices: Choices) -> Outcome:
    paper = pd.Series(published.value("constituents_changed"))
    matches = tables["edit_counts"][paper.index] == paper
    r = _rows(tables["edit_fits"], cohort="2015").set_index("model")["r"]
    facts = {"matching": matches.all(axis=1).sum(), "items": len(matches), **r}
    return Outcome(list(matches.all()), exactly(facts["matching"]), facts)


def g9(tables: Tables, choices: Choices) -> Outcome | None:
    if "experiment2_fits" not in tables:
        return None

    def planned_tests(people: str) -> Outcome:
        fits = _rows(tables["experiment2_fits"], people=people).set_index("cohort")
        tests = _rows(tables["experiment2_tests"], people=people).set_index("pair")
        fit, steps = fits.loc["2015"], tests.loc[["M-P", "P-A", "A-N"]]
        weakest = Estimate(*steps[["difference", "low", "high"]].min())
        close = fit["r"] >= published.value("transformation_r") - CORRELATION_MARGIN
        facts = {
            "people": fit["participants"],
            "items": fit["items"],
            "r": Estimate(*fit[["r", "low", "high"]]),
            "within": written(fit["within"], 2),
            "r_2019": written(fits["r"]["2019"], 2),
            "steps": (steps["low"] > 0).sum(),
        }
        # A step in the wrong direction is the worst of three, so it must survive Holm's correction.
        clear = weakest.low > 0 or (steps["p"][steps["difference"] < 0] < 0.05 / len(steps)).any()
        return Outcome([close], weakest, facts, clear)

    outcome, everyone = planned_tests(choices.get("people", "kept")), planned_tests("everyone")
    is_few = tables["experiment2_fits"]["participants"].min() < PLANNED_PEOPLE
    few = f" (fewer people than the {PLANNED_PEOPLE} planned)" if is_few else ""
    return replace(outcome, facts={**outcome.facts, "everyone": everyone.facts, "few": few})


MEASURES: dict[str, Measure] = {
    measure.__name__.upper(): measure for measure in (g1, g2, g3, g4, g5, g6, g7, g8, g9)
}
