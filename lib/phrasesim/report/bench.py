"""The tables of `evaluate` and `compare`, laid out for a page."""

from collections.abc import Mapping

import pandas as pd

from phrasesim.datasets import published
from phrasesim.datasets.stimuli import BASE
from phrasesim.errors import InputError
from phrasesim.report.labels import label
from phrasesim.report.numbers import with_interval, written

METRICS = {
    "r": "r",
    "rho": "ρ",
    "rho_test_half": "ρ, test half",
    "accuracy": "accuracy, %",
    "f1": "F1, %",
    "mean_rank": "mean rank",
}


def ceilings(scores: pd.DataFrame) -> dict[tuple[str, str], float]:
    """From `evaluate`: how well people agree with each other, for each task and subset."""
    measured = scores[scores["metric"].str.endswith("_ceiling")]
    quoted = scores[scores["task"] == "sts3k"].assign(value=published.value("sts3k_split_half"))
    return pd.concat([measured, quoted]).set_index(["task", "subset"])["value"].to_dict()


def beside_yardsticks(scores: pd.DataFrame) -> pd.DataFrame:
    """From `evaluate`: a row a test, with the model's score, the baseline and the ceiling."""
    values = scores.set_index(["task", "subset", "metric"])["value"].to_dict()
    main = scores[scores["metric"].isin(["r", "rho", "accuracy"])]
    rows = []
    for row, score in zip(main.itertuples(), with_interval(main, "value"), strict=True):
        task, subset = str(row.task), str(row.subset)
        baseline = values.get((task, subset, f"{row.metric}_baseline"))
        ceiling = ceilings(scores).get((task, subset))
        rows.append((f"{label(task)}, {label(subset)}", score, baseline, ceiling))
    return pd.DataFrame(rows, columns=["test", "score", "baseline", "ceiling"])


def size_and_wording(judged: pd.DataFrame) -> dict[str, object]:
    """What the text says of the judges.

    A gain is the largest model's over the smallest, under one prompt. A spread is between the
    best and the worst prompt, for one model on one test.
    """
    sizes = list(judged["model"].unique())
    gains = judged.drop_duplicates(["prompt", "subset"], keep="last")
    clear = gains[gains["p"] < 0.05]
    by_test = judged.groupby(["task", "model", "subset"])["value"]
    spreads = by_test.max() - by_test.min()
    facts: dict[str, object] = {
        "sizes": f"{', '.join(sizes[:-1])} and {sizes[-1]}",
        "judges": judged.groupby(["model", "prompt"]).ngroups,
        "gains": len(gains),
        "rises": int((clear["difference"] > 0).sum()),
        "falls": int((clear["difference"] < 0).sum()),
        "mean_spread": written(spreads.mean(), 2),
        "widest_spread": written(spreads.max(), 2),
    }
    for task, rows in gains.groupby("task"):
        facts[f"gain_{task}"] = written(rows["difference"].mean(), 2)
        facts[f"widest_spread_{task}"] = written(spreads[task].max(), 2)
        facts[f"best_{task}"] = written(judged[judged["task"] == task]["value"].max(), 2)
    return facts


def one_item(
    item: int | str, stimuli: pd.DataFrame, ranks: Mapping[str, pd.DataFrame]
) -> tuple[str, pd.DataFrame]:
    """An item's phrases as text, and each model's ranks for it. Give its number or its words."""
    bases = stimuli[stimuli["condition"] == BASE]
    wanted = " ".join(str(item).lower().split())
    has_the_words = (" " + bases["phrase"] + " ").str.contains(f" {wanted} ", regex=False)
    found = bases[has_the_words | (bases["item"].astype(str) == wanted)]
    if found.empty:
        raise InputError(
            f"no item is numbered or worded {item!r}: only the stored phrases have scores, "
            f"so give a number from 1 to {len(bases)}, or a word of a base phrase"
        )
    number = found["item"].iloc[0]
    phrases = stimuli[stimuli["item"] == number]
    text = "\n".join(phrases["condition"].str.rjust(4) + "  " + phrases["phrase"])
    table = pd.DataFrame({name: of_model.loc[number] for name, of_model in ranks.items()}).T
    return f"Item {number}\n{text}", table.rename_axis("model").reset_index()
