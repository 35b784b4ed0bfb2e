"""The tables of the chapter on phrases. Those of gaps read what the scorecard's rules read."""

import pandas as pd

from phrasesim.datasets import published
from phrasesim.report.blacoe.variants import (
    NINE,
    OPTIONS,
    RANDOM_VECTORS,
    SPACES,
    crossed,
    variant,
)
from phrasesim.report.grids import by_phrase_type
from phrasesim.report.labels import label
from phrasesim.report.numbers import with_interval, written
from phrasesim.report.scorecard.blacoe.evidence import Evidence
from phrasesim.report.scorecard.blacoe.phrases import TYPES, largest_missed_gap, significant_cells


def leads_of_sds_product() -> pd.DataFrame:
    evidence, leader = Evidence("phrase"), ("sds", "product")
    return pd.DataFrame(
        {"lead over": label(*rival)}
        | {column: f"{evidence.lead(leader, rival, {}, column):z.2f}" for column in TYPES}
        for rival in NINE
        if rival != leader
    )


def within_spaces() -> pd.DataFrame:
    """Each two compositions of one space."""
    evidence = Evidence("phrase")
    return pd.DataFrame(
        {"gap": f"{label(space, a)} less {label(space, b)}"}
        | {c: f"{evidence.lead((space, a), (space, b), {}, c):z.2f}" for c in (*TYPES, "mean")}
        for space in SPACES
        for a, b in (("product", "sum"), ("sum", "rae"), ("product", "rae"))
    )


def significance() -> pd.DataFrame:
    evidence = Evidence("phrase")
    return pd.DataFrame(
        {
            "unit of the test": unit,
            "significant cells": significant_cells(evidence, {"unit": unit}),
            "with random vectors": significant_cells(evidence, RANDOM_VECTORS | {"unit": unit}),
            "largest gap not significant": largest_missed_gap(evidence, {"unit": unit}),
        }
        for unit in ("ratings", "pairs")
    )


def dm_readings(variants: pd.DataFrame, composition: str) -> pd.DataFrame:
    """One composition of DM under each reading of eq. 8 and each weight, then as published."""
    names = {
        variant(("dm", composition), choices): f"{choices['eq. 8']}, {choices['weight']}"
        for choices in crossed("weight", "eq. 8")
    }
    rows = variants.set_index("variant").loc[list(names)]
    grid = by_phrase_type(rows.assign(model=rows.index.map(names)))
    paper = published.table3().query("space == 'dm' and composition == @composition")
    grid.loc[len(grid)] = ["published", *paper["paper"].map("{:.2f}".format)]
    return grid.rename(columns={"model": "contexts of"})


def shared_contexts(bins: pd.DataFrame) -> pd.DataFrame:
    """`by_shared_contexts`, with the headline's means and a column of rho for each reading."""
    headline = bins[bins["reading"] == OPTIONS["eq. 8"][0]]
    table = headline[["shared", "pairs", "rating", "similarity"]].reset_index(drop=True)
    table.columns = ["shared", "pairs", "rating", "cosine"]
    for reading, rows in bins.groupby("reading", sort=False):
        table[f"rho, {reading}"] = with_interval(rows, "rho").to_numpy()
    return table.rename(columns=lambda name: name.replace("rho, ", ""))


def at_100_dimensions(table_100: pd.DataFrame, table3: pd.DataFrame) -> pd.DataFrame:
    trained = table3.query("composition == 'rae'").drop(columns="paper")
    rows = pd.concat([table_100, trained])
    return by_phrase_type(pd.concat([rows[rows["space"] == space] for space in SPACES]))


def effects(table: pd.DataFrame) -> pd.DataFrame:
    names = {
        "fit": "fit: × over + in the SDS, less that in the NLM",
        "text": "ten times the text, for SDS ×",
        "dimensions": "twenty times the dimensions, for SDS ×",
        "fit less text": "fit less text",
        "fit less dimensions": "fit less dimensions",
    }
    rows = table[table["variant"] == "sds.product"].set_index("effect").loc[list(names)]
    changes = with_interval(rows, "value").to_numpy()
    return pd.DataFrame({"effect": list(names.values()), "change in mean ρ": changes})


def prose_means(variants: pd.DataFrame) -> dict[str, str]:
    """The means over the phrase types that the chapter quotes."""
    ours = variants.groupby("variant")["rho"].mean()
    paper = published.table3().query("space == 'dm'").groupby("composition")["paper"].mean()
    means = {
        "sds": ours["sds.product"],
        "forms": ours["sds.product.forms"],
        "itself": ours["sds.product.with itself"],
        "plain": ours["nlm.rae"],
        "unfolding": ours["nlm.rae.unfolding"],
        "hidden": ours["nlm.rae.hidden"],
        "all_four": ours["dm.sum"],
        "each": ours["dm.sum.each phrase"],
        "any": ours["dm.sum.any word"],
        "product": ours["dm.product"],
        "product_any": ours["dm.product.any word"],
        "product_ppmi": ours["dm.product.any word.PPMI"],
        "paper_sum": paper["sum"],
        "paper_product": paper["product"],
    }
    return {f"mean_{name}": written(mean, 2) for name, mean in means.items()}


def prose_of_dm(growth: pd.DataFrame, bins: pd.DataFrame) -> dict[str, object]:
    """The ends of the headline's curve, and the last of the bins of shared contexts."""
    curve = growth.query("composition == 'sum' and reading == 'all four'").sort_values("words")
    richest = bins.drop_duplicates("reading", keep="last").set_index("reading")
    scores = with_interval(richest, "rho")
    values = {
        "rich_pairs": int(richest["pairs"].iloc[0]),
        "rich_all_four": scores["all four"],
        "rich_any": scores["any word"],
    }
    for name, row in (("least", curve.iloc[0]), ("most", curve.iloc[-1])):
        values[f"dm_{name}"] = round(row["words"] / 1e6)
        values[f"shared_{name}"] = round(row["shared"])
        values[f"rho_{name}"] = written(row["rho"], 2)
    return values
