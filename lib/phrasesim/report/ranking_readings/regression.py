"""The regressions, and the intervals of the paper's Fig. 4, under each reading (G5 to G7)."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from phrasesim.arrays import Matrix
from phrasesim.experiments import bilinear
from phrasesim.models import lineup
from phrasesim.models.composition import Composition
from phrasesim.report.numbers import with_interval
from phrasesim.report.ranking_readings import setups
from phrasesim.report.ranking_readings.distance import ranks_of
from phrasesim.report.ranking_readings.resamples import Resamples
from phrasesim.report.ranking_readings.setups import PhraseVectors, Setup
from phrasesim.spaces.space import Space, unit_length
from phrasesim.stats import interval, midranks, permutation_p, weighted_spearman

LEAVE_OUT = ("pair", "item")
OTHER_SPACES = {
    setups.NLM_50: "NLM, 50-d",
    setups.SDS_100: "SDS, 100-d",
    setups.SDS_2000: "SDS, 2000-d",
}
#: One choice changed at a time. DM is left out, since it has no vectors for prepositions.
SETUPS = [
    Setup(),
    *(Setup(tree=tree) for tree in ("preposition left", "chain")),
    *(Setup(rae=rae) for rae in ("plain", "hidden layer")),
    *OTHER_SPACES,
    setups.CONTROLS,
]
#: For the two readings that cost a sort or a matrix inverse in each resample.
COSTLY_RESAMPLES = 400


class Tables(NamedTuple):
    """What `run` finds. Only `fits` and `fig4` have the 2019 cohort too.

    `vectors` has the `pair_vectors` of the six models and of their controls.
    """

    vectors: dict[str, tuple[Matrix, Matrix]]
    fits: pd.DataFrame
    fig4: pd.DataFrame
    ratings: pd.DataFrame
    permutations: pd.DataFrame
    spaces: pd.DataFrame
    readings: pd.DataFrame
    intervals: pd.DataFrame


def refit_on_drawn_items(kernel: Matrix, drawn: Resamples) -> Matrix:
    """Leave a pair out in each resample, training only on the items that it drew.

    An item drawn twice is in the fit once, since a copy would give away the pair left out.
    """
    # A vanishing penalty gives the minimum-norm fit, also where twins make the kernel singular.
    kernel = kernel + 1e-10 * np.eye(len(kernel))
    guesses = drawn.means.copy()
    for row, times in zip(guesses, drawn.times, strict=True):
        kept = np.flatnonzero(times)
        inverse = np.linalg.inv(kernel[kept][:, kept])
        row[kept] -= inverse @ row[kept] / inverse.diagonal()
    return guesses


def _intervals(vectors: Mapping[str, tuple[Matrix, Matrix]], both: Resamples) -> pd.DataFrame:
    """Each bar of Fig. 4 under each bootstrap: model, bar, redrawn, correlation, r, low, high."""
    pairs, few = both.of_pairs_alone(), both.fewer(COSTLY_RESAMPLES)
    units = {
        "pairs": pairs,
        "items": both.of_items_alone(),
        "people": both.of_people_alone(),
        "people and items": both,
    }
    rows = []
    for model, (x, y) in vectors.items():
        kernel, distances = _kernel(x, y), np.linalg.norm(x - y, axis=1)
        weights = bilinear.held_out_weights(kernel, bilinear.folds(both.table, "pair"))
        bars = {"ranks": ranks_of(distances), "distances": distances}
        for unit, drawn in units.items():
            for bar, guesses in (bars | {"regression": drawn.means @ weights.T}).items():
                rows.append((model, bar, unit, "Pearson", *drawn.r(guesses).estimate))
        if model in lineup.SIX:
            r = few.r(refit_on_drawn_items(kernel, few))
            rows.append((model, "regression", "training too", "Pearson", *r.estimate))
            times, people = pairs.fewer(COSTLY_RESAMPLES).times, midranks(both.means[-1])
            for bar, guesses in (bars | {"regression": weights @ both.means[-1]}).items():
                rho = weighted_spearman(midranks(guesses), people, times)
                rows.append((model, bar, "pairs", "Spearman", *interval(rho[-1], rho[:-1])))
    columns = ["model", "bar", "redrawn", "correlation", "r", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def _kernel(x: Matrix, y: Matrix) -> Matrix:
    return bilinear.pair_kernel(unit_length(x), unit_length(y))


def run(
    space: Space, rae: Composition, cohorts: Mapping[str, pd.DataFrame], ratings: pd.DataFrame
) -> Tables:
    """Every interval refits the regression to the redrawn people. Nothing is fitted to ratings."""
    vectors = PhraseVectors(space, rae)
    drawn = {name: Resamples.of(rankings) for name, rankings in cohorts.items()}
    first, raters = drawn["2015"], Resamples.of(ratings)
    headline = vectors(Setup()) | vectors(setups.CONTROLS)
    known: dict[tuple[bytes, str], tuple[Matrix, dict]] = {}

    def solved(x: Matrix, y: Matrix, leave_out: str) -> tuple[Matrix, dict]:
        """A model's `held_out_weights`, and its weakest step. Many setups share a model."""
        if (y.tobytes(), leave_out) not in known:
            held_out = bilinear.folds(first.table, leave_out)
            weights = bilinear.held_out_weights(_kernel(x, y), held_out)
            guesses = first.means @ weights.T
            known[y.tobytes(), leave_out] = (
                weights,
                first.fit(guesses) | first.weakest_step(guesses),
            )
        return known[y.tobytes(), leave_out]

    readings = pd.DataFrame(
        setup._asdict() | {"left_out": leave_out, "model": model} | solved(x, y, leave_out)[1]
        for setup in SETUPS
        for model, (x, y) in vectors(setup).items()
        for leave_out in LEAVE_OUT
    )

    fits, tests, rated = [], [], []
    for leave_out in LEAVE_OUT:
        method = f"bilinear_{leave_out}"
        for model, (x, y) in headline.items():
            weights, found = solved(x, y, leave_out)
            source = "random" if model == "random_sum" else space.name
            for cohort, people in drawn.items():
                fit = people.fit(people.means @ weights.T)
                fits.append({"model": model, "cohort": cohort, **fit, "method": method})
                fits[-1]["space"] = source
            if model in lineup.SIX:
                null = bilinear.shuffled_correlations(weights, first.table.to_numpy())
                p = permutation_p(found["r"], null)
                tests.append((model, method, found["r"], null.mean(), p))
            if leave_out == "item":
                fit = raters.fit(weights @ first.means[-1])
                rated.append({"model": model, "cohort": "ratings", **fit})

    by_distance = [
        {"model": model, "cohort": cohort}
        | people.fit(ranks_of(np.linalg.norm(x - y, axis=1)))
        | {"method": "distance"}
        for cohort, people in drawn.items()
        for model, (x, y) in vectors(Setup()).items()
    ]
    table = pd.DataFrame(fits)
    published = table[table["model"].isin(lineup.SIX) & (table["method"] == "bilinear_pair")]
    return Tables(
        vectors={m: (unit_length(x), unit_length(y)) for m, (x, y) in headline.items()},
        fits=table,
        fig4=pd.concat([pd.DataFrame(by_distance), published.drop(columns="space")]),
        ratings=pd.DataFrame(rated),
        permutations=pd.DataFrame(tests, columns=["model", "method", "r", "mean_of_null", "p"]),
        spaces=_in_other_spaces(readings),
        readings=readings.drop(columns=[*first.table, "tied"]),
        intervals=_intervals(headline, first),
    )


def _in_other_spaces(readings: pd.DataFrame) -> pd.DataFrame:
    names = readings["vectors"].map({setup.vectors: name for setup, name in OTHER_SPACES.items()})
    table = readings.assign(setting=names + ", " + readings["left_out"] + " left out")
    columns = ["setting", "model", *"MPAN", "order", "r", "low", "high", "tied"]
    return table.dropna(subset="setting")[columns]


def orders(found: Tables) -> pd.DataFrame:
    """A row for each headline model and control, for a page."""
    setup = pd.MultiIndex.from_frame(found.readings[list(Setup._fields)])
    headline = found.readings[setup.isin([Setup(), setups.CONTROLS])].set_index("model")
    by_pair, by_item = (headline[headline["left_out"] == unit] for unit in LEAVE_OUT)
    columns = {
        "pair left out": by_pair["order"],
        "item left out": by_item["order"],
        "weakest step": with_interval(by_item, "step", "step_low", "step_high"),
        "r, ratings": with_interval(found.ratings.set_index("model"), "r"),
    }
    return pd.DataFrame(columns).reset_index()


def spanning_zero(intervals: pd.DataFrame) -> pd.DataFrame:
    """A row for each thing that a bootstrap of the regression may redraw, for a page."""
    bars = intervals.query("bar == 'regression' and correlation == 'Pearson'")
    bars = bars[bars["model"].isin(lineup.SIX)].set_index("redrawn")
    columns = {
        "include 0": ((bars["low"] <= 0) & (bars["high"] >= 0)).groupby(level=0, sort=False).sum(),
        "r, Sum": with_interval(bars[bars["model"] == "sum"], "r"),
    }
    return pd.DataFrame(columns).reset_index()
