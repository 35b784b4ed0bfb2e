"""The regressions, and the intervals of the paper's Fig. 4, under each reading (G5 to G7)."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import product

import numpy as np
import pandas as pd

from phrasesim.arrays import Matrix
from phrasesim.datasets.stimuli import paper_stimuli, phrase_pairs
from phrasesim.experiments import bilinear, predictions, ranking
from phrasesim.models import Encoder, by_distance
from phrasesim.models.lineup import SIX
from phrasesim.replication.gershman.distance import weakest_step
from phrasesim.replication.gershman.lineups import Lineups, Setup, headline
from phrasesim.report.numbers import with_interval
from phrasesim.stats import midranks, permutation_p, redraw, weighted_spearman

LEAVE_OUT = ("pair", "item")
#: For the check that fits every fold again in each resample.
COSTLY_RESAMPLES = 200


def vectors_of(models: Mapping[str, Encoder]) -> dict[str, tuple[Matrix, Matrix]]:
    stimuli = paper_stimuli()
    return {name: bilinear.pair_vectors(encode, stimuli) for name, encode in models.items()}


def refit_on_drawn_items(kernel: Matrix, means: Matrix, times: Matrix) -> Matrix:
    """Leave a pair out in each resample, and train only on the items that it drew, once each."""
    # A vanishing penalty gives the same fit, and makes it quick where there are twins.
    kernel, guesses = kernel + 1e-9 * np.eye(len(kernel)), means.copy()
    for row, drawn in zip(guesses, times > 0, strict=True):
        held_out = bilinear.folds(row[drawn], "pair")
        row[drawn] = bilinear.held_out_weights(kernel[drawn][:, drawn], held_out) @ row[drawn]
    return guesses


def _intervals(
    encode: Encoder, rankings: pd.DataFrame, both: ranking.Resamples, with_check: bool
) -> Iterator[tuple]:
    """A model's bars in Fig. 4 under each bootstrap: bar, redrawn, correlation, r, low, high."""
    stimuli, score = paper_stimuli(), by_distance(encode, "euclidean")
    pairs, (x, y) = phrase_pairs(stimuli), bilinear.pair_vectors(encode, stimuli)
    held_out = bilinear.cross_validate(x, y, rankings, "pair")
    bars = {
        "ranks": (predictions.predicted_ranks(score, stimuli), None),
        "distances": (predictions.by_item(stimuli, -score(pairs["base"], pairs["variant"])), None),
        "regression": (held_out, bilinear.refit(x, y, rankings, "pair")),
    }
    observed, cells = both.means[-1], np.arange(both.table.size)
    units = {
        "items": replace(both, means=np.broadcast_to(observed, both.means.shape)),
        "people": replace(both, times=np.ones_like(both.times)),
        "people and items": both,
    }
    for bar, (predicted, refit) in bars.items():
        guesses = both.guesses(predicted)
        pearson = partial(ranking.agreement, guesses, observed)
        spearman = partial(weighted_spearman, midranks(guesses), midranks(observed))
        yield bar, "pairs", "Pearson", *redraw(pearson, cells).estimate
        yield bar, "pairs", "Spearman", *redraw(spearman, cells).estimate
        for unit, drawn in units.items():
            yield bar, unit, "Pearson", *drawn.r(predicted, refit).estimate
    if with_check:
        few = ranking.resample(rankings, resamples=COSTLY_RESAMPLES)
        r = few.r(held_out, partial(refit_on_drawn_items, bilinear.pair_kernel(x, y)))
        yield "regression", "training too", "Pearson", *r.estimate


def tables(lineups: Lineups, cohorts: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Each interval refits the regression to the resampled people."""
    stimuli, models, first = paper_stimuli(), headline(lineups), cohorts["2015"]
    drawn = {name: ranking.resample(rankings) for name, rankings in cohorts.items()}

    @cache
    def fitted(encode: Encoder, leave_out: str, cohort: str) -> tuple[dict, dict]:
        arguments = *bilinear.pair_vectors(encode, stimuli), cohorts[cohort], leave_out
        predicted, refit = bilinear.cross_validate(*arguments), bilinear.refit(*arguments)
        people = drawn[cohort]
        step = weakest_step(people, people.guesses(predicted, refit))
        return predictions.describe(predicted, people.r(predicted, refit)), step

    rows = []
    for setup, leave_out in product(lineups, LEAVE_OUT):
        if not setup.vectors.startswith("DM"):  # DM has no vectors for prepositions
            for model, encode in lineups[setup].items():
                fit, step = fitted(encode, leave_out, "2015")
                rows.append(setup._asdict() | {"left_out": leave_out, "model": model} | fit | step)
    readings = pd.DataFrame(rows)

    fits = pd.DataFrame(
        {"model": model, "cohort": cohort, **fitted(encode, leave_out, cohort)[0]}
        | {"method": f"bilinear_{leave_out}", "space": "random" if "random" in model else "nlm"}
        for leave_out, (model, encode), cohort in product(LEAVE_OUT, models.items(), cohorts)
    )
    tests = []
    for leave_out, (model, (x, y)) in product(LEAVE_OUT, vectors_of(models).items()):
        null = bilinear.permutation_null(x, y, first, leave_out)
        r = fitted(models[model], leave_out, "2015")[0]["r"]
        p = permutation_p(r, null) if np.isfinite(r) else np.nan
        tests.append((model, f"bilinear_{leave_out}", r, null.mean(), p))
    ranks = {
        model: predictions.predicted_ranks(by_distance(encode, "euclidean"), stimuli)
        for model, encode in lineups[Setup()].items()
    }
    published = fits.query("model in @ranks and method == 'bilinear_pair'").drop(columns="space")
    by_run = {s.run: lineups[s] for s in lineups if s == Setup(run=s.run)} | {0: models}
    bars, of_encoder = [], {}
    for run, encoders in by_run.items():
        for model, encode in encoders.items():
            if encode not in of_encoder:
                of_encoder[encode] = list(_intervals(encode, first, drawn["2015"], run == 0))
            bars += [(run, model, *bar) for bar in of_encoder[encode]]
    return {
        "ranking_bilinear": fits,
        "ranking_bilinear_readings": readings.drop(columns=[*"MPAN", "tied"]),
        "ranking_permutations": pd.DataFrame(
            tests, columns=["model", "method", "r", "mean_of_null", "p"]
        ),
        "ranking_fig4": pd.concat(
            [predictions.compare(ranks, cohorts).assign(method="distance"), published]
        ),
        "ranking_intervals": pd.DataFrame(
            bars, columns=["run", "model", "bar", "redrawn", "correlation", "r", "low", "high"]
        ),
    }


def spanning_zero(intervals: pd.DataFrame) -> pd.DataFrame:
    """For each bootstrap: how many of the regressions' intervals include 0, and that of Sum."""
    bars = intervals.query("bar == 'regression' and correlation == 'Pearson'")
    bars = bars[bars["model"].isin(SIX)].set_index("redrawn")
    spans = ((bars["low"] <= 0) & (bars["high"] >= 0)).groupby(level=0, sort=False).sum()
    of_sum = with_interval(bars[bars["model"] == "sum"], "r")
    return pd.DataFrame({"include 0": spans, "r, Sum": of_sum}).reset_index(names="resampled")
