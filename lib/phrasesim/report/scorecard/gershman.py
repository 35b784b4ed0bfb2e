"""The rule that decides each claim of Gershman & Tenenbaum. The book shows the docstrings."""

import numpy as np
import pandas as pd

from phrasesim.datasets import published
from phrasesim.experiments.ranking import order_of
from phrasesim.report import results
from phrasesim.report.scorecard.verdicts import (
    BY_CONSTRUCTION,
    REPRODUCED,
    UNTESTABLE,
    Finding,
    Rule,
    verdict,
)

SIX = ["sum", "syntactic_sum", "product", "syntactic_product", "rae", "mvrnn"]
RETRAINED = "embeddings and networks retrained; trees by rule"
NOTHING = "nothing"


def _of_2015(name: str) -> pd.DataFrame:
    return results.load(name).query("cohort == '2015'")


def _six(name: str) -> pd.DataFrame:
    return _of_2015(name).query("model in @SIX")


def _human_order() -> str:
    return " < ".join(published.value("order"))


def g1() -> Finding:
    """Reproduced if the 2015 means are in the published order."""
    means = _of_2015("human_means").set_index("condition")
    ours = "; ".join(
        f"{c} {m.mean_rank:.2f} [{m.low:.2f}, {m.high:.2f}]" for c, m in means.iterrows()
    )
    holds = order_of(means["mean_rank"]) == _human_order()
    claim = "People rank the four variants in one order"
    return Finding(
        "G1", claim, _human_order(), ours, verdict(holds, REPRODUCED), NOTHING, "ranking-verdict"
    )


def g2() -> Finding:
    """Reproduced if, paired over the 2015 participants, just the published pair misses p < .05."""
    missed = _of_2015("human_tests").query("by == 'participant' and p >= 0.05")
    ours = "all but " + ", ".join(f"{row.pair} (p = {row.p:.3f})" for row in missed.itertuples())
    paper = published.value("not_significant")
    return Finding(
        "G2",
        "Which pairwise t-tests are significant",
        f"all but {', '.join(paper)}",
        ours,
        verdict(list(missed["pair"]) == paper, REPRODUCED),
        "the paper does not name its unit of analysis",
        "ranking-verdict",
    )


def _no_model_orders(id: str, method: str, models: pd.DataFrame, section: str) -> Finding:
    right = models["model"][models["order"] == _human_order()]
    ours = f"{len(right)} of {len(models)} do" + (f" ({', '.join(right)})" if len(right) else "")
    return Finding(
        id,
        f"No model gets the order by {method}",
        "none does",
        ours,
        verdict(right.empty),
        RETRAINED,
        section,
    )


def g3() -> Finding:
    """Agrees if no model's mean ranks by Euclidean distance are in people's order."""
    models = _six("ranking_distance").query("distance == 'euclidean'")
    return _no_model_orders("G3", "vector distance", models, "predictions-verdict")


def g4() -> Finding:
    """Agrees if no model's mean rank for a condition moves by half a rank between distances."""
    by_model = _six("ranking_distance").groupby("model")[list(published.value("order"))]
    shift = (by_model.max() - by_model.min()).to_numpy().max()
    return Finding(
        "G4",
        "Euclidean, cosine and correlation distance agree",
        "they agree",
        f"mean ranks move by at most {shift:.2f}",
        verdict(shift < 0.5),
        RETRAINED,
        "predictions-verdict",
    )


def g5() -> Finding:
    """Agrees if no model's mean predictions, leaving one pair out, are in people's order."""
    models = _six("ranking_bilinear").query("method == 'bilinear_pair'")
    return _no_model_orders("G5", "bilinear regression", models, "bilinear-verdict")


def g6() -> Finding:
    """Agrees if more than half of Fig. 4's intervals include 0."""
    bars = _six("ranking_fig4")
    null = int(((bars["low"] <= 0) & (bars["high"] >= 0)).sum())
    return Finding(
        "G6",
        "Most correlations with people do not differ from 0",
        "most do not",
        f"{null} of {len(bars)} do not",
        verdict(2 * null > len(bars)),
        RETRAINED,
        "bilinear-verdict",
    )


def g7() -> Finding:
    """By construction if Sum and Product show the pattern, with the r of random vectors."""
    fits = _of_2015("ranking_bilinear").query("method == 'bilinear_pair'").set_index("model")
    bags = fits.loc[["sum", "product"]]
    pattern = ((bags["low"] > 0) & (bags["P"] < bags["M"]) & (bags["N"] < bags["A"])).all()
    forced = np.allclose(bags["r"], fits["r"]["random_sum"], atol=1e-5)
    first = bags.iloc[0]
    return Finding(
        "G7",
        "Sum and Product correlate with people, yet swap M with P and A with N",
        "r > 0",
        f"{first['r']:.3f}",
        verdict(pattern, BY_CONSTRUCTION) if forced else verdict(pattern),
        RETRAINED,
        "bilinear-verdict",
        first["low"],
        first["high"],
    )


def g8() -> Finding:
    """Reproduced if counting changed facts in the text gives those counts in every item."""
    paper = pd.Series(published.value("constituents_changed"))
    counts = results.load("edit_counts")[paper.index]
    fit = _of_2015("ranking_edits").set_index("model").loc["constituent_edits"]
    ours = (
        ", ".join(f"{n:g}" for n in counts.mean())
        + f"; r with people {fit.r:.3f} [{fit.low:.3f}, {fit.high:.3f}]"
    )
    return Finding(
        "G8",
        "Constituents changed by M, P, A and N",
        ", ".join(map(str, paper)),
        ours,
        verdict((counts == paper).all(axis=None), REPRODUCED),
        NOTHING,
        "transformation-verdict",
    )


def g9() -> Finding:
    """Untestable while Experiment 2's rankings are not public."""
    same = results.load("correspondence").set_index("measure").loc["raw"]
    ours = (
        f"no data; two cohorts on the same task give {same.r:.3f} [{same.low:.3f}, {same.high:.3f}]"
    )
    return Finding(
        "G9",
        "Transformation ranks resemble similarity ranks",
        f"r = {published.value('transformation_r')}",
        ours,
        UNTESTABLE,
        "missing: the rankings of Experiment 2",
        "transformation-verdict",
    )


RULES: list[Rule] = [g1, g2, g3, g4, g5, g6, g7, g8, g9]
