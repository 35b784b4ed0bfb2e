"""The tables of the chapter on word spaces."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from phrasesim.datasets import published
from phrasesim.report.numbers import with_interval
from phrasesim.spaces import Space, read_record
from phrasesim.spaces.space import unit_length
from phrasesim.text.tokens import tokenize

NETWORKS = {
    "RAE on SDS": "rae-sds",
    "RAE on DM": "rae-dm",
    "RAE on NLM": "rae-nlm",
    "RAE on NLM, unfolding": "rae-nlm-unfolding",
    "RAE on NLM, extra hidden layer": "rae-nlm-hidden",
    "MV-RNN on NLM": "mvrnn",
}


def _nearest(space: Space, word: str, count: int) -> str:
    if word not in space:
        return "(no vector)"
    if not space[word].any():
        return "(zero vector)"
    return ", ".join(space.neighbors(word, count).index)


def neighbours(spaces: Mapping[str, Space], text: str, count: int = 3) -> pd.DataFrame:
    """A row for each word of `text`, and a column a space. A gap says why it is one."""
    rows = [
        [word, *(_nearest(space, word, count) for space in spaces.values())]
        for word in dict.fromkeys(tokenize(text))
    ]
    return pd.DataFrame(rows, columns=["nearest to", *spaces])


def word_similarity(scores: pd.DataFrame) -> pd.DataFrame:
    """A row a space, with a column a benchmark and the least share of their pairs that it has."""
    cells = scores.assign(cell=with_interval(scores, "rho"))
    grid = cells.pivot(index="space", columns="benchmark", values="cell")
    grid = grid.loc[scores["space"].unique(), scores["benchmark"].unique()]
    grid["pairs covered"] = scores.groupby("space")["coverage"].min().map("{:.0%}".format)
    return grid.reset_index()


def table2(commonest: pd.DataFrame) -> pd.DataFrame:
    paper, columns = published.table2(), {}
    for name, table in (("ours", commonest.head(len(paper))), ("published", paper)):
        columns[name] = table["link"] + " " + table["coword"]
        columns[f"words, {name}"] = table["words"].map("{:,}".format)
    return pd.DataFrame(columns)


def nlm_search() -> pd.DataFrame:
    runs = pd.DataFrame(read_record("checks/nlm-grid")["runs"])
    return runs[["dim", "window", "updates", "loss", "wordsim353"]]


def learning_curves() -> dict[str, pd.DataFrame]:
    return {f"{dim}-d": pd.DataFrame(read_record(f"nlm-{dim}")["curve"]) for dim in (50, 100)}


def reconstruction() -> pd.DataFrame:
    """Each network's held-out error, untrained and trained, relative to guessing zero."""
    return pd.DataFrame(
        {"network": name}
        | {stage: errors["relative"] for stage, errors in read_record(file)["held_out"].items()}
        for name, file in NETWORKS.items()
    )


def filled_dimensions(dm: Space) -> pd.DataFrame:
    """For nouns, verbs and adjectives: how many of DM's fixed dimensions are not zero."""
    kinds = {"n": "nouns", "v": "verbs", "j": "adjectives"}
    filled = pd.Series((dm.matrix > 0).sum(axis=1), [kinds[key[-1]] for key in dm.keys])
    summary = {
        "median of non-zero dimensions": filled.groupby(level=0).median(),
        "% zero vectors": 100 * (filled == 0).groupby(level=0).mean(),
    }
    return pd.DataFrame(summary).rename_axis("kind of word").reset_index()


def projection(space: Space, words: Sequence[str]) -> pd.DataFrame:
    """word, x, y: the first two principal components of the words' directions.

    A linear map, unlike t-SNE, gives the same picture on every machine.
    """
    from sklearn.decomposition import PCA

    points = PCA(2, svd_solver="full").fit_transform(
        unit_length(np.array([space[w] for w in words]))
    )
    return pd.DataFrame({"word": words, "x": points[:, 0], "y": points[:, 1]})
