"""What models predict for the ranking task (Gershman & Tenenbaum, Fig. 2 and 4)."""

from collections.abc import Mapping
from contextlib import nullcontext
from functools import cache

import numpy as np
import pandas as pd

from phrasesim.arrays import Matrix
from phrasesim.datasets.stimuli import in_order, paper_stimuli, phrase_pairs
from phrasesim.experiments import ranking
from phrasesim.experiments.ranking import Refit
from phrasesim.models import Scorer
from phrasesim.spaces.missing import ignore_missing_words
from phrasesim.stats import Redrawn, midranks


def by_item(stimuli: pd.DataFrame, values: np.ndarray) -> pd.DataFrame:
    """One value for each of `phrase_pairs`, as a row an item and a column a condition."""
    pairs = phrase_pairs(stimuli).assign(value=values)
    table = pairs.pivot(index="item", columns="condition", values="value")
    return table[in_order(table.columns)].rename_axis(columns=None)


@cache
def _paper_phrases() -> frozenset[str]:
    return frozenset(paper_stimuli()["phrase"])


def predicted_ranks(score: Scorer, stimuli: pd.DataFrame) -> pd.DataFrame:
    """Each item's variants ranked by the model, 1 for the most similar; ties share mid-ranks.

    Only stimuli of your own warn of missing words. For the paper's, see `Composer.coverage`.
    """
    pairs = phrase_pairs(stimuli)
    published = _paper_phrases().issuperset(stimuli["phrase"])
    with ignore_missing_words() if published else nullcontext():
        return rank_variants(stimuli, score(list(pairs["base"]), list(pairs["variant"])))


def rank_variants(stimuli: pd.DataFrame, similarity: np.ndarray) -> pd.DataFrame:
    """Mid-ranks within each item, from a similarity for each of `phrase_pairs`."""
    scores = by_item(stimuli, similarity)
    return pd.DataFrame(midranks(-scores.to_numpy()), scores.index, scores.columns)


def redrawn_r(
    predicted: pd.DataFrame, rankings: pd.DataFrame, refit: Refit | None = None
) -> Redrawn:
    """Pearson's r with people's item means, with participants and items redrawn together.

    A model that was fitted to these people needs `refit`. Subtract two for a paired difference.
    """
    people, predicted = ranking.on_shared_items(ranking.mean_ranks(rankings), predicted)
    return ranking.resample(rankings, people).r(predicted, refit)


def describe(predicted: pd.DataFrame, r: Redrawn) -> dict[str, float | str]:
    """The model's condition means, their order, r, and the number of items that have a tie."""
    ranks = np.sort(midranks(predicted.to_numpy()), axis=1)
    tied = int((np.diff(ranks, axis=1) == 0).any(axis=1).sum())
    means = predicted.mean()
    fit = dict(zip(("r", "low", "high"), r.estimate, strict=True))
    return {**means, "order": ranking.order_of(means), **fit, "tied": tied}


def fit_to_people(
    predicted: pd.DataFrame, rankings: pd.DataFrame, refit: Refit | None = None
) -> dict[str, float | str]:
    """`describe` a model by its `redrawn_r`, on the items that people ranked."""
    ranked = predicted[predicted.index.isin(rankings["item"])]
    return describe(ranked, redrawn_r(predicted, rankings, refit))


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
    means = ranking.mean_ranks(rankings)
    return (means.sum() - means) / (len(means) - 1)


def baseline_refit(conditions: int) -> Refit:
    """`condition_mean_baseline` in each resample, where no copy of an item helps to predict it."""

    def refit(means: Matrix, times: Matrix) -> Matrix:
        totals, counts = (a.reshape(len(a), -1, conditions) for a in (means * times, times))
        totals, counts = (a.sum(axis=1, keepdims=True) - a for a in (totals, counts))
        return (totals / np.where(counts > 0, counts, np.nan)).reshape(means.shape)

    return refit


def label_baseline(groups: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """`compare` for the first group's condition means, which are refitted in its own resamples."""
    source = next(iter(groups.values()))
    predicted = condition_mean_baseline(source)
    refit = baseline_refit(predicted.shape[1])
    return pd.DataFrame(
        {"model": "condition_means", "cohort": name}
        | fit_to_people(predicted, rankings, refit if rankings is source else None)
        for name, rankings in groups.items()
    )
