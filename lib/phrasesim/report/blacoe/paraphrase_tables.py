"""The tables of the chapters on paraphrases and on pooling."""

import warnings

import pandas as pd
from statsmodels.stats.multitest import multipletests

from phrasesim.datasets import published
from phrasesim.errors import InputError, MissingExtraError, PhrasesimWarning
from phrasesim.experiments import pooling
from phrasesim.experiments.paraphrase import SentencePairs
from phrasesim.models import RAE
from phrasesim.report import results
from phrasesim.report.blacoe.variants import (
    COMPOSITIONS,
    NINE,
    OPTIONS,
    SPACES,
    Model,
    marked,
    zero_note,
)
from phrasesim.report.labels import label
from phrasesim.report.numbers import with_interval, written
from phrasesim.report.scorecard.blacoe.evidence import Evidence
from phrasesim.report.scorecard.verdicts import PERCENT_MARGIN
from phrasesim.spaces import Space
from phrasesim.text.phrases import Phrase, tree_of
from phrasesim.text.tokens import tokenize
from phrasesim.text.trees import leaves, right_branching, subtrees


def names(table: pd.DataFrame) -> list[str]:
    """The label of each row of `tables45`, with its dagger."""
    return [marked((row.space, row.composition), row.zero_pairs) for row in table.itertuples()]


def daggers(table: pd.DataFrame) -> str:
    """What the daggers of `names` mean, to end a caption."""
    notes = table["zero_pairs"].map(zero_note)
    return "".join(f" † The {note}." for note in notes if note)


def splits(task: SentencePairs) -> pd.DataFrame:
    return pd.DataFrame(
        {"split": name, "pairs": len(rows), "% paraphrases": 100 * task.labels[rows].mean()}
        for name, rows in task.rows.items()
    )


def search(searches: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """A row a subset of the features, and a column a model."""
    columns = searches.groupby(["space", "composition"], sort=False)
    grid = {
        name: rows.set_index("features")["dev_accuracy"]
        for name, (_, rows) in zip(names(table), columns, strict=True)
    }
    return pd.DataFrame(grid).reset_index()


def scores(table: pd.DataFrame) -> pd.DataFrame:
    cells = {
        "model": names(table),
        "accuracy": with_interval(table, "accuracy", "accuracy_low", "accuracy_high", 1),
        "published": table["paper_accuracy"],
        "f1": with_interval(table, "f1", "f1_low", "f1_high", 1),
        "published F1": table["paper_f1"],
    }
    return pd.DataFrame(cells)


def gains(table: pd.DataFrame) -> pd.DataFrame:
    cells = {
        "model": names(table),
        "gain in points": with_interval(table, "gain", "gain_low", "gain_high", 1),
        "p_mcnemar": table["p_mcnemar"],
        "p_holm": multipletests(table["p_mcnemar"], method="holm")[1],
    }
    return pd.DataFrame(cells)


def selected(table: pd.DataFrame) -> pd.DataFrame:
    """The features that the search keeps on each development split, and in the paper."""
    evidence, cells = Evidence("paraphrase"), {"model": names(table)}
    for split in OPTIONS["split"]:
        cells[split] = [evidence.row(model, {"split": split})["features"] for model in NINE]
    return pd.DataFrame(cells | {"published": table["paper_features"]})


def leads() -> pd.DataFrame:
    """The gaps in accuracy on which the paper's orderings rest, for each development split."""
    evidence = Evidence("paraphrase")

    def named(model: Model) -> str:
        return marked(model, evidence.row(model, {})["zero_pairs"])

    def row(a: Model, b: Model) -> dict[str, str]:
        gaps = {s: f"{evidence.lead(a, b, {'split': s}):z.1f}" for s in OPTIONS["split"]}
        return {"gap": f"{named(a)} less {named(b)}"} | gaps

    rows = []
    for composition, best in published.value("best_space").items():
        rows += [row((best, composition), (s, composition)) for s in SPACES if s != best]
    for space in SPACES:
        rows += [row((space, "rae"), (space, c)) for c in COMPOSITIONS if c != "rae"]
    return pd.DataFrame([*rows, row(("sds", "product"), ("dm", "sum"))])


def health(table: pd.DataFrame, pairs: int) -> pd.DataFrame:
    cells = {
        "model": [label(row.space, row.composition) for row in table.itertuples()],
        "% of words with a vector": 100 * table["coverage"],
        "% of pairs with a zero vector": 100 * table["zero_pairs"] / pairs,
    }
    return pd.DataFrame(cells)


def prose(table: pd.DataFrame, baselines: pd.DataFrame, pairs: int) -> dict[str, object]:
    """The numbers of `tables45` that the chapter quotes."""
    blind = baselines.set_index("model")["accuracy"]["No vectors"]
    ours, paper, best = table["accuracy"], table["paper_accuracy"], table["gain"].argmax()
    zeros = 100 * table.query("composition == 'product'").set_index("space")["zero_pairs"] / pairs
    decimals = {
        "no_vectors": blind,
        "ours_lowest": ours.min(),
        "ours_highest": ours.max(),
        "best_gain": table["gain"].iloc[best],
        "sds_zero": zeros["sds"],
        "dm_zero": zeros["dm"],
    }
    counts = {
        "ours_near": (abs(ours - paper) <= PERCENT_MARGIN).sum(),
        "blind_near": (abs(blind - paper) <= PERCENT_MARGIN).sum(),
        "paper_below": (blind - paper > PERCENT_MARGIN).sum(),
        "significant_gains": (gains(table)["p_holm"] < 0.05).sum(),
    }
    numbers = {name: written(value, 1) for name, value in decimals.items()}
    return {"best_model": names(table)[best], **numbers, **counts}


def designs(table: pd.DataFrame) -> pd.DataFrame:
    cells = {
        "design": table["design"],
        "development": table["dev_accuracy"],
        "test": with_interval(table, "accuracy", "accuracy_low", "accuracy_high", 1),
        "gain over extras": with_interval(table, "gain", "gain_low", "gain_high", 1),
        "p_mcnemar": table["p_mcnemar"],
    }
    return pd.DataFrame(cells)


def training(table: pd.DataFrame) -> pd.DataFrame:
    cells = {
        "design": table["design"],
        "nothing trained": table["accuracy"],
        "training adds": with_interval(table, "gain", "gain_low", "gain_high", 1),
        "p_mcnemar": table["p_mcnemar"],
    }
    return pd.DataFrame(cells)


def table6(pooled: pd.DataFrame, shown: dict[str, str]) -> pd.DataFrame:
    """The quoted rows, the paraphrase chapter's, and the `shown` designs under their new names."""
    nine = results.load("paraphrase")
    is_best = nine["f1"] == nine["f1"].max()
    papers_two = nine["paper_accuracy"].rank(ascending=False) <= 2
    ours = [
        nine.assign(model=names(nine))[papers_two | is_best],
        results.load("paraphrase_baselines").query("model == 'No vectors'"),
        pooled.assign(model=pooled["design"].map(shown)).dropna(subset="model"),
    ]
    rows = pd.concat(ours)[["model", "accuracy", "f1"]].assign(source="OURS")
    table = pd.concat([published.table6().assign(source="quoted"), rows])
    return table.sort_values("accuracy", kind="stable")


def _with_tree(text: str) -> Phrase:
    try:
        return Phrase(text, tree_of(text))
    except MissingExtraError:
        message = f"no parser is installed, so the tree of {text!r} just branches to the right"
        warnings.warn(message, PhrasesimWarning, stacklevel=1)
        return Phrase(text, right_branching(0, len(tokenize(text))))


def _node_names(phrase: Phrase) -> list[str]:
    words = tokenize(phrase)
    nodes = [] if phrase.tree is None else subtrees(phrase.tree)
    return words + [" ".join(words[leaf] for leaf in leaves(node)) for node in nodes]


def nearest_parts(space: Space, rae: RAE, first: str, second: str) -> pd.DataFrame:
    """Each word and phrase of `first`, with its nearest in `second` and their distance."""
    words = tokenize(first), tokenize(second)
    if not all(words):
        raise InputError("each sentence needs at least one word")
    if unknown := sorted({word for side in words for word in side if word not in space}):
        message = f"given a random vector, having none in {space.name}: {', '.join(unknown)}"
        warnings.warn(message, PhrasesimWarning, stacklevel=1)
    a, b = _with_tree(first), _with_tree(second)
    distances = pooling.node_distances(pooling.with_unknown_words(space, [a, b]), rae, a, b)
    partners = _node_names(b)
    cells = {
        "part": _node_names(a),
        "nearest part": [partners[column] for column in distances.argmin(axis=1)],
        "distance": distances.min(axis=1),
    }
    return pd.DataFrame(cells)
