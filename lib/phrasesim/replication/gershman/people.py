"""The tables that need no word vectors: people's order, the counts of edits, and Experiment 2."""

from collections.abc import Mapping
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy.stats import ttest_ind, ttest_rel

from phrasesim.datasets import published
from phrasesim.datasets.stimuli import paper_stimuli, phrase_pairs
from phrasesim.experiments import predictions, ranking, transformation
from phrasesim.replication.materials import Materials

Cohorts = Mapping[str, pd.DataFrame]

#: The paper says only "pairwise t-tests".
UNITS = {"people": ["participant"], "items": ["item"], "trials": ["participant", "item"]}
TESTS = {"paired": ttest_rel, "unpaired": ttest_ind}


def shuffled(rankings: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Simulated raters who know nothing: each trial's ranks in a random order."""
    noise = rankings.assign(rank=np.random.default_rng(seed).random(len(rankings)))
    return noise.assign(rank=noise.groupby(["participant", "item"])["rank"].rank())


def steps(cohorts: Cohorts, ratings: pd.DataFrame) -> pd.DataFrame:
    """Each step between neighbouring conditions, for each group of people."""
    both = ranking.pooled(cohorts)
    attentive = both[~both["participant"].isin(ranking.position_responders(both)["participant"])]
    more = {"both": both, "both, attentive": attentive, "ratings": ratings}
    rows = [
        (name, step, *difference.estimate)
        for name, rankings in {**cohorts, **more, "shuffled": shuffled(both)}.items()
        for step, difference in ranking.resample(rankings).steps().items()
    ]
    return pd.DataFrame(rows, columns=["people", "step", "difference", "low", "high"])


def t_tests(rankings: pd.DataFrame) -> pd.DataFrame:
    """Every way to run the six t-tests."""
    groups, rows = {"real": rankings, "shuffled": shuffled(rankings)}, []
    for people, unit in product(groups, UNITS):
        means = ranking.mean_ranks(groups[people], UNITS[unit])
        for test, (a, b) in product(TESTS, combinations(means, 2)):
            rows.append((people, unit, test, f"{a}-{b}", TESTS[test](means[a], means[b]).pvalue))
    return pd.DataFrame(rows, columns=["people", "unit", "test", "pair", "p"])


def own_orders(cohorts: Cohorts) -> pd.DataFrame:
    """How many people have the order of the mean themselves: cohort, participants, in_order."""
    rows = []
    for name, rankings in cohorts.items():
        orders = ranking.mean_ranks(rankings, "participant").apply(ranking.order_of, axis=1)
        rows.append((name, len(orders), (orders == " < ".join(published.value("order"))).sum()))
    return pd.DataFrame(rows, columns=["cohort", "participants", "in_order"])


def tables(cohorts: Cohorts, ratings: pd.DataFrame) -> dict[str, pd.DataFrame]:
    stimuli, groups = paper_stimuli(), {**cohorts, "ratings": ratings}
    pairs = phrase_pairs(stimuli)
    counts = {
        count.__name__: count(pairs["base"], pairs["variant"])
        for count in (transformation.constituent_edits, transformation.aligned_edits)
    }
    ranks = {name: predictions.rank_variants(stimuli, -edits) for name, edits in counts.items()}
    fits = predictions.compare(ranks, groups)
    means = {name: ranking.condition_intervals(rankings) for name, rankings in cohorts.items()}
    return {
        "human_means": pd.concat(means, names=["cohort"]).reset_index(0),
        "human_orders": own_orders(cohorts),
        "human_test_readings": t_tests(cohorts["2015"]),
        "human_steps": steps(cohorts, ratings),
        "edit_counts": predictions.by_item(stimuli, counts["constituent_edits"]).reset_index(),
        "edit_fits": pd.concat([fits, predictions.label_baseline(groups)]),
    }


def experiment2(materials: Materials, cohorts: Cohorts) -> dict[str, pd.DataFrame]:
    """The plan's two tests and what it reports beside them, if there are rankings to test."""
    if (given := materials.experiment2()) is None:
        return {}
    everyone, kept = given
    fits, tests = [], []
    for name, rankings in {"kept": kept, "everyone": everyone, "shuffled": shuffled(kept)}.items():
        tests.append(ranking.pairwise_tests(rankings).assign(people=name))
        for cohort, similarity in cohorts.items():
            fit = transformation.correspondence(similarity, rankings)
            size = rankings["participant"].nunique(), fit.pairs["item"].nunique()
            fits.append((name, cohort, *size, *fit.r, *fit.within))
    columns = ["people", "cohort", "participants", "items", "r", "low", "high"]
    return {
        "experiment2_tests": pd.concat(tests),
        "experiment2_fits": pd.DataFrame(
            fits, columns=[*columns, "within", "within_low", "within_high"]
        ),
    }
