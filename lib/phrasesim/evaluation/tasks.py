"""The benchmarks, each as pairs to score and the rules that turn the scores into result rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np
import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.datasets import benchmarks
from phrasesim.datasets.rankings import load_cohort
from phrasesim.datasets.sources import rated_benchmarks
from phrasesim.datasets.stimuli import paper_stimuli, phrase_pairs
from phrasesim.evaluation import rated_pairs
from phrasesim.experiments import paraphrase as detection
from phrasesim.experiments import phrase_similarity, predictions
from phrasesim.experiments.classifier import redrawn_share
from phrasesim.experiments.ranking import noise_ceiling
from phrasesim.models.scorers import letter_overlap, word_overlap
from phrasesim.stats import Estimate, Redrawn, redraw

#: subset, metric, estimate, and the number of pairs behind it.
Measurement = tuple[str, str, Estimate, int]
#: The same with its bootstrap replicates, whose draws are the same for every model.
Score = tuple[str, str, Redrawn, int]


@dataclass(frozen=True, eq=False)
class Benchmark:
    """Pairs of phrases, and functions of a model's similarity for each.

    Args:
        about: A row a pair: its `subset`, what people said (`human`), the `group` that the
            bootstrap redraws it with, and whatever else names it.
        judge: Every row of `evaluate`'s summary.
        scores: Those rows that models are compared on.
        predict: What the task makes of each similarity before it is set against people.
        rebuild: The same benchmark, of only the pairs that a mask keeps.
        unread: How many parts of the user's file were left out, by reason.
    """

    first: Sequence[str]
    second: Sequence[str]
    about: pd.DataFrame
    judge: Callable[..., Iterator[Measurement]]
    scores: Callable[[Vector], Iterable[Score]]
    rebuild: Callable[[Vector], "Benchmark"]
    predict: Callable[[Vector], Vector] | None = None
    unread: Mapping[str, int] = field(default_factory=dict)

    def only(self, kept: Vector) -> "Benchmark":
        return self if kept.all() else self.rebuild(kept)

    def phrases(self, rows: Iterable[int] | None = None) -> list[str]:
        """The distinct phrases of all pairs, or of some."""
        rows = list(range(len(self.first)) if rows is None else rows)
        return list(dict.fromkeys(side[row] for side in (self.first, self.second) for row in rows))


def _estimates(scores: Iterable[Score]) -> list[Measurement]:
    return [(subset, metric, score.estimate, n) for subset, metric, score, n in scores]


def _judge(
    yardsticks: Callable[[], Iterable[Measurement]], *scores: Callable[[Vector], Iterable[Score]]
) -> Callable[..., Iterator[Measurement]]:
    """A model's scores, and then the baselines and ceilings, which are worked out only once."""
    fixed = cache(lambda: list(yardsticks()))

    def judge(similarity: Vector) -> Iterator[Measurement]:
        for score in scores:
            yield from _estimates(score(similarity))
        yield from fixed()

    return judge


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

    def yardsticks() -> Iterator[Measurement]:
        for name, people in cohorts.items():
            labels = predictions.condition_mean_baseline(people)
            refit = predictions.baseline_refit(labels.shape[1])
            baseline = predictions.redrawn_r(labels, people, refit)
            yield name, "r_baseline", baseline.estimate, ranked[name]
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
    judge = _judge(yardsticks, correlations, mean_ranks)
    scores = correlations if cohorts else mean_ranks
    first, second = list(pairs["base"]), list(pairs["variant"])
    return Benchmark(first, second, about, judge, scores, rebuild, predict)


def paper_cohorts() -> dict[str, pd.DataFrame]:
    return {name: load_cohort(name) for name in ("2015", "2019")}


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

    def yardsticks() -> Iterator[Measurement]:
        yield from _estimates(scores(letter_overlap(first, second), "rho_baseline"))
        yield from _estimates(correlations("rho_ceiling", phrase_similarity.other_raters(ratings)))

    judge = _judge(yardsticks, scores, over_means)
    return Benchmark(
        first, second, about, judge, scores, lambda kept: phrases(ratings[kept[pair_of_rating]])
    )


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

    def yardsticks() -> list[Measurement]:
        return _estimates(marks(detection.no_vector_baseline(task), "_baseline"))

    def predict(similarity: Vector) -> Vector:
        labels = np.full(len(pairs), np.nan)
        labels[task.rows["test"]] = classify(similarity)
        return labels

    def rebuild(kept: Vector) -> Benchmark:
        return paraphrase(pairs[kept].reset_index(drop=True))

    about = pd.DataFrame({"subset": pairs["split"], "human": pairs["label"], "group": pairs.index})
    judge = _judge(yardsticks, scores)
    return Benchmark(task.first, task.second, about, judge, scores, rebuild, predict)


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

    def yardsticks() -> list[Measurement]:
        return _estimates(
            _rho("rho_baseline", pairs.assign(similarity=word_overlap(first, second)))
        )

    about = pairs.filter(["subset", "half", "score", "group"]).rename(columns={"score": "human"})
    judge = _judge(yardsticks, scores)
    return Benchmark(first, second, about, judge, scores, lambda kept: rated(pairs[kept]))


def sts3k() -> Benchmark:
    return rated(benchmarks.load_sts3k().query("subset != 'unlisted'"))


def _declared(name: str) -> Benchmark:
    return rated(rated_pairs.grouped(benchmarks.load_rated(name)).assign(subset="all"))


#: Those with a statistic of their own. The others are entries of `data/sources.toml`.
BENCHMARKS: dict[str, Callable[[], Benchmark]] = {
    "ranking": lambda: ranking(paper_stimuli(), paper_cohorts()),
    "phrases": lambda: phrases(benchmarks.load_phrase_ratings()),
    "paraphrase": lambda: paraphrase(benchmarks.load_paraphrases()),
    "sts3k": sts3k,
}
DEFAULT_TASKS = ("ranking", "phrases", "paraphrase", "sts3k")


def known_tasks() -> dict[str, Callable[[], Benchmark]]:
    return BENCHMARKS | {name: partial(_declared, name) for name in rated_benchmarks()}
