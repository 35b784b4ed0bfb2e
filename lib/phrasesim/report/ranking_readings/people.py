"""People's order, and the t-tests of it, under each reading (G1 and G2)."""

from collections.abc import Mapping
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
from scipy.stats import ttest_ind, ttest_rel

from phrasesim.experiments import ranking
from phrasesim.report.numbers import p_value
from phrasesim.report.ranking_readings import grid
from phrasesim.report.ranking_readings.resamples import Resamples

#: The paper says only "pairwise t-tests".
UNITS = {"people": ["participant"], "items": ["item"], "trials": ["participant", "item"]}
TESTS = {"paired": ttest_rel, "unpaired": ttest_ind}


def pooled(cohorts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The cohorts as one, with their participants numbered afresh."""
    both = pd.concat(cohorts, names=["cohort"]).reset_index(0).reset_index(drop=True)
    return both.assign(participant=both.groupby(["cohort", "participant"]).ngroup())


def shuffled(rankings: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Simulated raters who know nothing: each trial's ranks in a random order."""
    noise = rankings.assign(rank=np.random.default_rng(seed).random(len(rankings)))
    return noise.assign(rank=noise.groupby(["participant", "item"])["rank"].rank())


def steps(cohorts: Mapping[str, pd.DataFrame], ratings: pd.DataFrame) -> pd.DataFrame:
    """Each step between neighbouring conditions: people, step, difference, low, high."""
    both = pooled(cohorts)
    careless = ranking.position_responders(both)["participant"]
    groups = {
        **cohorts,
        "both": both,
        "both, attentive": both[~both["participant"].isin(careless)],
        "ratings": ratings,
        "shuffled": shuffled(both),
    }
    rows = []
    for name, rankings in groups.items():
        drawn = Resamples.of(rankings)
        for pair, step in zip(pairwise(drawn.table), drawn.steps(drawn.means), strict=True):
            rows.append((name, "-".join(pair), *step))
    return pd.DataFrame(rows, columns=["people", "step", "difference", "low", "high"])


def t_tests(rankings: pd.DataFrame) -> pd.DataFrame:
    """Every way to run the six t-tests: people, unit, test, pair, p."""
    conditions = ranking.mean_ranks(rankings).columns
    first, second = map(list, zip(*combinations(conditions, 2), strict=True))
    rows = []
    for people, answers in (("real", rankings), ("shuffled", shuffled(rankings))):
        for unit, keys in UNITS.items():
            means = answers.groupby([*keys, "condition"])["rank"].mean().unstack()
            for name, test in TESTS.items():
                found = test(means[first].to_numpy(), means[second].to_numpy()).pvalue
                for a, b, p in zip(first, second, found, strict=True):
                    rows.append((people, unit, name, f"{a}-{b}", p))
    return pd.DataFrame(rows, columns=["people", "unit", "test", "pair", "p"])


def paired_tests(cohorts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """`ranking.pairwise_tests` for each cohort, by participant and by item."""
    return pd.concat(
        ranking.pairwise_tests(rankings, by).assign(cohort=name, by=by)
        for name, rankings in cohorts.items()
        for by in ("participant", "item")
    )


def p_grid(tests: pd.DataFrame) -> pd.DataFrame:
    """The real people's rows of `t_tests`, with a column for each pair of conditions."""
    real = tests[tests["people"] == "real"]
    cells = real.assign(test=real["test"] + ", over " + real["unit"], p=real["p"].map(p_value))
    return grid(cells, "test", "pair", "p")
