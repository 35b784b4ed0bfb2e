"""The benchmarks, each as pairs to score and the rules that turn the scores into result rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.datasets import benchmarks
from phrasesim.datasets.rankings import COHORTS, load_cohort
from phrasesim.datasets.stimuli import paper_stimuli, phrase_pairs
from phrasesim.evaluation import rated_pairs
from phrasesim.experiments import paraphrase as detection
from phrasesim.experiments import phrase_similarity, predictions
from phrasesim.experiments.classifier import redrawn_share
from phrasesim.experiments.ranking import noise_ceiling
from phrasesim.models.scorers import letter_overlap, word_overlap
from phrasesim.stats import Estimate, Redrawn, redraw

#: subset, metric, the value under draws that are the same for every model, and the pairs' number.
Score = tuple[str, str, Redrawn, int]
Yardstick = tuple[str, str, Redrawn | Estimate, int]


@dataclass(frozen=True, eq=False)
class Benchmark:
    """Pairs of phrases, and functions of a model's similarity for each.

    Args:
        about: A row a pair: its `subset`, what people said (`human`), the `group` that the
            bootstrap redraws it with, and whatever else names it.
        scores: What models are compared on. `evaluate` adds the `further` ones.
        yardsticks: The baselines and ceilings.
        rebuild: The same benchmark, of only the pairs that a mask keeps.
        predict: What the task makes of each similarity before it is set against people.
        unread: How many parts of the user's file were left out, by reason.
    """

    first: Sequence[str]
    second: Sequence[str]
    about: pd.DataFrame
    scores: Callable[[Vector], Iterable[Score]]
    yardsticks: Callable[[], Iterable[Yardstick]]
    rebuild: Callable[[Vector], "Benchmark"]
    predict: Callable[[Vector], Vector] | None = None
    further: Callable[[Vector], Iterable[Score]] = lambda similarity: ()
    unread: Mapping[str, int] = field(default_factory=dict)

    @cached_property
    def measured_yardsticks(self) -> list[Yardstick]:
        return list(self.yardsticks())

    def only(self, kept: Vector) -> "Benchmark":
        return self if kept.all() else self.rebuild(kept)

    def phrases(self, rows: Iterable[int] | None = None) -> list[str]:
        """The distinct phrases of all pairs, or of some."""
        rows = list(range(len(self.first)) if rows is None else rows)
        return list(dict.fromkeys(side[row] for side in (self.first, self.second) for row in rows))


def ranking(stimuli: pd.DataFrame, cohorts: dict[str, pd.DataFrame]) -> Benchmark:
    """Gershman & Tenenbaum's task. Participants and items are redrawn together."""
    pairs = phrase_pairs(stimuli)
    cells = pd.MultiIndex.from_frame(pairs[["item", "condition"]])

    def mean_rank(rankings: pd.DataFrame) -> Vector:
        return rankings.groupby(["item", "condition"])["rank"].mean().reindex(cells).to_numpy()

    ranked = {name: int(np.isfinite(mean_rank(people)).sum()) for name, people in cohorts.items()}

    def correlations(similarity: Vector) -> Iterator[Score]:
        ranks = predictions.rank_variants(stimuli, similarity)
        for name, people in cohorts.items():
            of_their_items = ranks[ranks.index.isin(people["item"])]
            yield name, "r", predictions.redrawn_r(of_their_items, people), ranked[name]

    def mean_ranks(similarity: Vector) -> Iterator[Score]:
        for condition, ranks in predictions.rank_variants(stimuli, similarity).items():
            mean = redraw(partial(np.inner, ranks / len(ranks)), np.arange(len(ranks)))
            yield str(condition), "mean_rank", mean, len(ranks)

    def yardsticks() -> Iterator[Yardstick]:
        for name, people in cohorts.items():
            labels = predictions.condition_mean_baseline(people)
            refit = predictions.baseline_refit(labels.shape[1])
            baseline = predictions.redrawn_r(labels, people, refit)
            yield name, "r_baseline", baseline, ranked[name]
            if people["participant"].nunique() > 1:
                yield name, "r_ceiling", noise_ceiling(people), ranked[name]

    def predict(similarity: Vector) -> Vector:
        return predictions.rank_variants(stimuli, similarity).stack().reindex(cells).to_numpy()

    def rebuild(kept: Vector) -> Benchmark:
        items = pairs["item"][kept]
        answers = {name: people[people["item"].isin(items)] for name, people in cohorts.items()}
        return ranking(stimuli[stimuli["item"].isin(items)], answers)

    about = pairs[["item", "condition"]].assign(subset="all", group=pairs["item"], human=np.nan)
    if cohorts:
        about["human"] = mean_rank(pd.concat(cohorts.values()))
    for name, people in cohorts.items():
        about[f"human_{name}"] = mean_rank(people)
    scores, further = (correlations, mean_ranks) if cohorts else (mean_ranks, correlations)
    first, second = list(pairs["base"]), list(pairs["variant"])
    return Benchmark(first, second, about, scores, yardsticks, rebuild, predict, further)


def paper_cohorts() -> dict[str, pd.DataFrame]:
    return {name: load_cohort(name) for name in COHORTS}


def phrases(ratings: pd.DataFrame) -> Benchmark:
    """Mitchell & Lapata's. `rho` is over single ratings, and `rho_items` over the pairs' means."""
    first, second = phrase_similarity.tagged_pairs(ratings)
    by_pair = ratings.groupby(phrase_similarity.PAIR, sort=False)
    pair_of_rating = by_pair.ngroup().to_numpy()
    pairs = by_pair["rating"].agg(list).reset_index()
    about = pd.DataFrame(
        {
            "subset": pairs["phrase_type"],
            "human": pairs["rating"].map(np.mean),
            "group": pairs.index,
            "ratings": [" ".join(map(str, given)) for given in pairs["rating"]],
        }
    )

    def correlations(metric: str, scored: pd.DataFrame) -> Iterator[Score]:
        for kind, rows in scored.groupby("phrase_type"):
            count = int((about["subset"] == kind).sum())
            yield str(kind), metric, phrase_similarity.redrawn_rho(rows), count

    def scores(similarity: Vector, metric: str = "rho") -> Iterator[Score]:
        return correlations(metric, ratings.assign(similarity=similarity[pair_of_rating]))

    def over_means(similarity: Vector) -> Iterator[Score]:
        return _rho("rho_items", about.assign(score=about["human"], similarity=similarity))

    def yardsticks() -> Iterator[Yardstick]:
        yield from scores(letter_overlap(first, second), "rho_baseline")
        yield from correlations("rho_ceiling", phrase_similarity.other_raters(ratings))

    def rebuild(kept: Vector) -> Benchmark:
        return phrases(ratings[kept[pair_of_rating]])

    return Benchmark(first, second, about, scores, yardsticks, rebuild, further=over_means)


def paraphrase(pairs: pd.DataFrame) -> Benchmark:
    """MSRPC. A classifier gets the similarity beside the sentences' lengths and shared words."""
    task = detection.prepare(pairs)

    def classify(similarity: Vector) -> Vector:
        features = {"other": np.column_stack([similarity, task.surface])}
        return detection.predict_test(features, "other", task)

    def marks(guess: Vector, suffix: str = "") -> Iterator[Score]:
        truth = task.truth
        yield "test", f"accuracy{suffix}", redrawn_share(truth == guess), len(guess)
        yield "test", f"f1{suffix}", redrawn_share(2 * truth * guess, truth + guess), len(guess)

    def scores(similarity: Vector) -> Iterator[Score]:
        return marks(classify(similarity))

    def yardsticks() -> Iterator[Score]:
        return marks(detection.no_vector_baseline(task), "_baseline")

    def predict(similarity: Vector) -> Vector:
        labels = np.full(len(pairs), np.nan)
        labels[task.rows["test"]] = classify(similarity)
        return labels

    def rebuild(kept: Vector) -> Benchmark:
        return paraphrase(pairs[kept].reset_index(drop=True))

    about = pd.DataFrame({"subset": pairs["split"], "human": pairs["label"], "group": pairs.index})
    return Benchmark(task.first, task.second, about, scores, yardsticks, rebuild, predict)


def _rho(metric: str, scored: pd.DataFrame) -> Iterator[Score]:
    for subset, rows in scored.groupby("subset"):
        yield str(subset), metric, rated_pairs.redrawn_rho(rows), len(rows)


def rated(pairs: pd.DataFrame) -> Benchmark:
    """Any pairs with a `score`, a `subset` and a `group`; STS3k's also have a `half`."""
    pairs = pairs.reset_index(drop=True)
    first, second = list(pairs["phrase1"]), list(pairs["phrase2"])

    def scores(similarity: Vector) -> Iterator[Score]:
        scored = pairs.assign(similarity=similarity)
        yield from _rho("rho", scored)
        if "half" in pairs:
            yield from _rho("rho_test_half", scored[scored["half"] == "test"])

    def yardsticks() -> Iterator[Score]:
        return _rho("rho_baseline", pairs.assign(similarity=word_overlap(first, second)))

    about = pairs.filter(["subset", "half", "score", "group"]).rename(columns={"score": "human"})
    return Benchmark(first, second, about, scores, yardsticks, lambda kept: rated(pairs[kept]))


def load_task(name: str) -> Benchmark:
    """A benchmark with a statistic of its own, or one that `data/sources.toml` declares."""
    if name == "ranking":
        return ranking(paper_stimuli(), paper_cohorts())
    if name == "phrases":
        return phrases(benchmarks.load_phrase_ratings())
    if name == "paraphrase":
        return paraphrase(benchmarks.load_paraphrases())
    if name == "sts3k":
        return rated(benchmarks.load_sts3k().query("subset != 'unlisted'"))
    return rated(rated_pairs.grouped(benchmarks.load_rated(name)).assign(subset="all"))
