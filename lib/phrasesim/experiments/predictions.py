"""What models predict for the ranking task (Gershman & Tenenbaum, Fig. 2 and 4)."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from phrasesim.datasets.stimuli import in_order, phrase_pairs
from phrasesim.errors import InputError
from phrasesim.experiments.ranking import mean_ranks, order_of
from phrasesim.models import Scorer
from phrasesim.stats import bootstrap, midranks, pearson
from phrasesim.text.phrases import Phrase
from phrasesim.text.spatial import read_spatial
from phrasesim.text.tokens import tokenize
from phrasesim.text.trees import left_branching

BRACKETINGS = ("standard", "preposition left", "chain")


def by_item(stimuli: pd.DataFrame, values: np.ndarray) -> pd.DataFrame:
    """One value for each of `phrase_pairs`, as a row an item and a column a condition."""
    table = (
        phrase_pairs(stimuli)
        .assign(value=values)
        .pivot(index="item", columns="condition", values="value")
    )
    return table[in_order(table.columns)].rename_axis(columns=None)


def rebracket(phrase: str, bracketing: str) -> str:
    """A scene phrase under another tree: the preposition joined leftward, or a plain chain."""
    if bracketing not in BRACKETINGS:
        raise InputError(f"no bracketing is named {bracketing!r}: choose from {BRACKETINGS}")
    if bracketing == "standard" or (scene := read_spatial(phrase)) is None:
        return phrase
    chain = left_branching(0, len(tokenize(phrase)))
    return Phrase(phrase, chain if bracketing == "chain" else scene.tree(attach_left=True))


def predicted_ranks(
    score: Scorer, stimuli: pd.DataFrame, bracketing: str = "standard"
) -> pd.DataFrame:
    """Each item's variants ranked by the model, 1 for the most similar; ties share mid-ranks."""
    pairs = phrase_pairs(stimuli)
    bases, variants = (
        [rebracket(p, bracketing) for p in pairs[side]] for side in ("base", "variant")
    )
    return rank_variants(stimuli, score(bases, variants))


def rank_variants(stimuli: pd.DataFrame, similarity: np.ndarray) -> pd.DataFrame:
    """Mid-ranks within each item, from a similarity for each of `phrase_pairs`."""
    scores = by_item(stimuli, similarity)
    return pd.DataFrame(midranks(-scores.to_numpy()), scores.index, scores.columns)


def fit_to_people(predicted: pd.DataFrame, rankings: pd.DataFrame) -> dict[str, float | str]:
    """The model's condition means and their order, and Pearson's r with people's item means.

    The interval is a bootstrap over items. `tied` counts the items that have a tie.
    """
    people, predicted = mean_ranks(rankings).align(predicted, join="inner")
    r, low, high = bootstrap(pearson, predicted.to_numpy(), people.to_numpy())
    ranks = np.sort(midranks(predicted.to_numpy()), axis=1)
    tied = int((np.diff(ranks, axis=1) == 0).any(axis=1).sum())
    means = predicted.mean()
    return {**means, "order": order_of(means), "r": r, "low": low, "high": high, "tied": tied}


def compare(
    predictions: Mapping[str, pd.DataFrame], cohorts: Mapping[str, pd.DataFrame]
) -> pd.DataFrame:
    """`fit_to_people` for each model and cohort."""
    return pd.DataFrame(
        {"model": model, "cohort": cohort, **fit_to_people(predicted, rankings)}
        for cohort, rankings in cohorts.items()
        for model, predicted in predictions.items()
    )


def condition_mean_baseline(rankings: pd.DataFrame) -> pd.DataFrame:
    """For each item, the mean ranks of the other items: it knows the labels and reads no word."""
    means = mean_ranks(rankings)
    return (means.sum() - means) / (len(means) - 1)


def design_faults(stimuli: pd.DataFrame) -> Iterator[str]:
    """Repeated phrases, and conditions that no model blind to word order can tell apart."""
    words = stimuli["phrase"].map(tokenize)
    texts = words.map(" ".join)
    if (repeated := texts.duplicated(keep=False)).any():
        places = stimuli[texts == texts[repeated].iloc[0]]
        where = " and ".join(f"item {i} ({c})" for i, c in places[["item", "condition"]].to_numpy())
        yield (
            f"{texts.duplicated().sum()} phrase(s) of the stimuli are duplicates, such as "
            f"{places['phrase'].iloc[0]!r} in {where}"
        )
    bags = words.map(lambda phrase: " ".join(sorted(phrase)))
    groups = stimuli.groupby(["item", bags])["condition"].agg(tuple)
    for conditions, items in groups[groups.map(len) > 1].value_counts(sort=False).items():
        yield (
            f"the conditions {', '.join(conditions)} share a bag of words in {items} item(s), "
            "so a model that ignores word order must tie them"
        )
