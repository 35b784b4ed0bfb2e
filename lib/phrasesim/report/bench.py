"""The tables of `evaluate` and `compare`, laid out for a page."""

from collections.abc import Mapping

import pandas as pd

from phrasesim.datasets import published
from phrasesim.datasets.stimuli import BASE
from phrasesim.errors import InputError
from phrasesim.report.labels import label
from phrasesim.report.numbers import with_interval, written


def beside_yardsticks(scores: pd.DataFrame) -> pd.DataFrame:
    """From `evaluate`: a row a test, with the model's score, the baseline and the ceiling."""
    values = scores.set_index(["task", "subset", "metric"])["value"].to_dict()
    main = scores[scores["metric"].isin(["r", "rho", "accuracy"])]
    rows = []
    for row, score in zip(main.itertuples(), with_interval(main, "value"), strict=True):
        baseline, ceiling = (
            values.get((row.task, row.subset, f"{row.metric}_{role}"), float("nan"))
            for role in ("baseline", "ceiling")
        )
        if row.task == "sts3k":
            ceiling = published.value("sts3k_split_half")
        rows.append((f"{label(str(row.task))}, {label(str(row.subset))}", score, baseline, ceiling))
    return pd.DataFrame(rows, columns=["test", "score", "baseline", "ceiling"])


def by_prompt(table: pd.DataFrame) -> pd.DataFrame:
    """From `compare`, with a `prompt` column: a row a model and prompt, and a column a subset."""
    cells = table.assign(cell=table["value"].map(lambda value: written(value, 2)))
    grid = cells.pivot(index=["model", "prompt"], columns="subset", values="cell")
    order = [
        (model, prompt) for model in table["model"].unique() for prompt in table["prompt"].unique()
    ]
    grid = grid.loc[[row for row in order if row in grid.index], table["subset"].unique()]
    return grid.reset_index().rename(columns={"model": "size"})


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
