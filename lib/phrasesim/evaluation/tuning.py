"""A parameter chosen by cross-validation: no pair's own rating has a say in its score."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.errors import InputError
from phrasesim.evaluation.intake import CheckedModel, Settings
from phrasesim.evaluation.tasks import Benchmark
from phrasesim.models import Composer
from phrasesim.stats import midranks, spearman

FOLDS = 5


def folds(about: pd.DataFrame) -> Iterator[tuple[Vector, Vector]]:
    """Masks of the pairs that choose the parameter, and of those that are then scored with it.

    A task's own split comes first: MSRPC's training part, or STS3k's halves. Otherwise each
    subset's groups are dealt into `FOLDS` folds.
    """
    if set(about["subset"]) == {"train", "test"}:
        yield (about["subset"] == "train").to_numpy(), np.ones(len(about), bool)
        return
    for subset in about["subset"].unique():
        inside = (about["subset"] == subset).to_numpy()
        if "half" in about:
            fold = about["half"].to_numpy()
        else:
            groups = np.random.default_rng(0).permutation(about["group"][inside].unique())
            fold = pd.Index(groups).get_indexer(about["group"]) % FOLDS
        for held_out in np.unique(fold[inside]):
            yield inside & (fold != held_out), inside & (fold == held_out)


@dataclass(frozen=True, eq=False)
class CrossValidated:
    """One encoder under each value of its parameter."""

    candidates: Mapping[str, Composer]
    settings: Settings

    def score(self, task: Benchmark) -> tuple[Vector, Vector]:
        """Each pair's similarity, and the name of the candidate that gave it."""
        names, human = np.array(list(self.candidates)), task.about["human"].to_numpy(float)
        if np.isnan(human).all():
            raise InputError(
                f"without people's answers no parameter can be chosen: fix one, as in {names[0]}"
            )
        similarities = np.array(
            [
                CheckedModel(encoder, "encoder", self.settings).score(task.first, task.second)
                for encoder in self.candidates.values()
            ]
        )
        usable = np.isfinite(human) & np.isfinite(similarities).all(axis=0)
        guesses = similarities
        if "condition" in task.about and task.predict:  # people gave ranks within an item
            guesses = np.array([task.predict(row) for row in np.nan_to_num(similarities)])

        chosen = np.zeros(len(human), int)
        for choosing, scored in folds(task.about):
            choosing = choosing & usable
            if choosing.any():
                rho = spearman(midranks(guesses[:, choosing]), human[choosing])
                chosen[scored] = np.nan_to_num(rho, nan=-1).argmax()
        return similarities[chosen, np.arange(len(human))], names[chosen]

    def missing(self, phrases: Sequence[str]) -> list[str]:
        return next(iter(self.candidates.values())).missing_words(phrases)
