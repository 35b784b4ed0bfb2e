"""The benchmarks, each as pairs to score and a rule that turns the scores into result rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.datasets import benchmarks
from phrasesim.datasets.stimuli import phrase_pairs
from phrasesim.evaluation import rated_pairs
from phrasesim.experiments import classifier, phrase_similarity, predictions
from phrasesim.experiments import paraphrase as detection
from phrasesim.experiments.ranking import mean_ranks, noise_ceiling
from phrasesim.models.scorers import letter_overlap, word_overlap
from phrasesim.stats import Estimate, bootstrap, mean_interval, pearson

#: subset, metric, estimate, and the number of pairs behind it.
Measurement = tuple[str, str, Estimate, int]


@dataclass(frozen=True, eq=False)
class Benchmark:
    """`about` has a row a pair: its subset, what people said, and whatever else names it.

    `judge` takes the similarities.
    """

    first: Sequence[str]
    second: Sequence[str]
    about: pd.DataFrame
    judge: Callable[..., Iterator[Measurement]]


def ranking(stimuli: pd.DataFrame, cohorts: dict[str, pd.DataFrame]) -> Benchmark:
    pairs = phrase_pairs(stimuli)

    def judge(similarity: Vector, tolerance: float | None = None) -> Iterator[Measurement]:
        ranks = predictions.rank_variants(stimuli, similarity)
        for name, rankings in cohorts.items():
            people, ours = mean_ranks(rankings).align(ranks, join="inner")
            labels = predictions.condition_mean_baseline(rankings).reindex_like(people)
            for metric, table in (("r", ours), ("r_baseline", labels)):
                r = bootstrap(pearson, table.to_numpy(), people.to_numpy())
                yield name, metric, r, people.size
            if rankings["participant"].nunique() > 1:
                yield name, "r_ceiling", noise_ceiling(rankings), people.size
        for condition, column in ranks.items():
            yield str(condition), "mean_rank", mean_interval(column.to_numpy()), len(column)

    about = pairs[["item", "condition"]].assign(subset="all", human=np.nan)
    if cohorts:
        people = pd.concat(cohorts.values()).groupby(["item", "condition"])["rank"].mean()
        about["human"] = about.join(people, on=["item", "condition"])["rank"]
    return Benchmark(list(pairs["base"]), list(pairs["variant"]), about, judge)


def phrases() -> Benchmark:
    ratings = benchmarks.load_phrase_ratings()
    first, second = phrase_similarity.tagged_pairs(ratings)
    pairs = ratings.groupby(phrase_similarity.PAIR, sort=False)["rating"].mean().reset_index()

    def judge(similarity: Vector, tolerance: float | None = None) -> Iterator[Measurement]:
        def scored(values: Vector) -> pd.DataFrame:
            return ratings.merge(pairs[phrase_similarity.PAIR].assign(similarity=values))

        tables = {
            "rho": scored(similarity),
            "rho_baseline": scored(letter_overlap(first, second)),
            "rho_ceiling": phrase_similarity.other_raters(ratings),
        }
        for metric, table in tables.items():
            for row in phrase_similarity.correlations(table).to_dict("records"):
                rho = Estimate(row["rho"], row["low"], row["high"])
                count = (pairs["phrase_type"] == row["phrase_type"]).sum()
                yield row["phrase_type"], metric, rho, count

    about = pd.DataFrame({"subset": pairs["phrase_type"], "human": pairs["rating"]})
    return Benchmark(first, second, about, judge)


def paraphrase() -> Benchmark:
    pairs = benchmarks.load_paraphrases()
    task = detection.prepare(pairs)

    def judge(similarity: Vector, tolerance: float | None = None) -> Iterator[Measurement]:
        other = np.column_stack([similarity, task.surface])
        guesses = {
            "": detection.predict_test({"other": other}, "other", task),
            "_baseline": detection.no_vector_baseline(task),
        }
        for suffix, guess in guesses.items():
            for metric in (classifier.accuracy, classifier.f1):
                score = bootstrap(metric, task.truth, guess)
                yield "test", metric.__name__ + suffix, score, len(guess)

    about = pd.DataFrame({"subset": pairs["split"], "human": pairs["label"]})
    return Benchmark(task.first, task.second, about, judge)


def sts3k() -> Benchmark:
    return rated(benchmarks.load_sts3k().query("subset != 'unlisted'"))


def rated(pairs: pd.DataFrame) -> Benchmark:
    """Any pairs with a `score`, a `subset` and a `group`; STS3k's also have a `half`."""
    first, second = list(pairs["phrase1"]), list(pairs["phrase2"])

    def judge(similarity: Vector, tolerance: float | None = None) -> Iterator[Measurement]:
        scored = pairs.assign(similarity=similarity)
        tables = {
            "rho": scored,
            "rho_baseline": pairs.assign(similarity=word_overlap(first, second)),
        }
        if "half" in pairs:
            tables["rho_test_half"] = scored[scored["half"] == "test"]
        for metric, table in tables.items():
            for subset, rows in table.groupby("subset"):
                yield str(subset), metric, rated_pairs.correlation(rows), len(rows)

    about = pairs.filter(["subset", "half", "score"]).rename(columns={"score": "human"})
    return Benchmark(first, second, about.reset_index(drop=True), judge)
