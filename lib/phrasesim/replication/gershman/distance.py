"""The models' ranks by distance, under each reading and check (G3 and G4)."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from phrasesim.arrays import Matrix
from phrasesim.datasets.stimuli import paper_stimuli
from phrasesim.experiments import predictions, ranking, transformation
from phrasesim.models import Encoder, by_distance, lineup
from phrasesim.models.scorers import SIMILARITIES
from phrasesim.replication.gershman.lineups import Lineups, Setup, headline
from phrasesim.stats import Redrawn


def weakest_step(people: ranking.Resamples, guesses: Matrix) -> dict[str, float]:
    """The conditions are in order if `step` is above 0, and clearly so if `step_low` is.

    Holm's bounds allow for picking the best of six models, or the worst of three steps.
    """
    steps = list(people.steps(guesses).values())
    tails = [2.5, 97.5, 2.5 / len(lineup.SIX), 100 - 2.5 / len(steps)]
    bounds = [(step.value, *np.nanpercentile(step.replicates, tails)) for step in steps]
    names = ("step", "step_low", "step_high", "holm_low", "holm_high")
    return dict(zip(names, np.min(bounds, axis=0).round(6), strict=True))  # a tie is exactly 0


def tables(
    lineups: Lineups, cohorts: Mapping[str, pd.DataFrame], ratings: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    stimuli, groups = paper_stimuli(), {**cohorts, "ratings": ratings}
    drawn = {name: ranking.resample(rankings) for name, rankings in groups.items()}
    people = drawn["2015"]

    @cache
    def ranks(encode: Encoder, distance: str) -> pd.DataFrame:
        return predictions.predicted_ranks(by_distance(encode, distance), stimuli)

    @cache
    def r(encode: Encoder, distance: str, group: str) -> Redrawn:
        return drawn[group].r(ranks(encode, distance))

    def fits(models: Mapping[str, Encoder], distance: str, names: Iterable[str]) -> pd.DataFrame:
        return pd.DataFrame(
            {"model": model, "cohort": group}
            | predictions.describe(ranks(encode, distance), r(encode, distance, group))
            for group, (model, encode) in product(names, models.items())
        )

    @cache
    def reading(encode: Encoder, distance: str) -> dict[str, float]:
        """`shift` is the paired change in r from that by Euclidean distance."""
        fit = r(encode, distance, "2015")
        shift = (fit - r(encode, "euclidean", "2015")).estimate
        step = weakest_step(people, people.guesses(ranks(encode, distance)))
        names = ("shift", "shift_low", "shift_high")
        return {"r": fit.value} | step | dict(zip(names, shift, strict=True))

    readings = [
        setup._asdict() | {"distance": distance, "model": model} | reading(encode, distance)
        for setup, distance in product(lineups, SIMILARITIES)
        for model, encode in lineups[setup].items()
    ]
    # A control that ought to get the order shows that a model could.
    edits = predictions.predicted_ranks(lambda *p: -transformation.constituent_edits(*p), stimuli)
    row = Setup("none", "none", "none")._asdict() | {"distance": "none"}
    step = weakest_step(people, people.guesses(edits))
    readings.append(row | {"model": "constituent_edits", "r": people.r(edits).value} | step)

    models, baseline = headline(lineups), predictions.label_baseline(groups)
    measured = pd.concat(fits(models, d, cohorts).assign(distance=d) for d in SIMILARITIES)
    measured["space"] = np.where(measured["model"] == "random_sum", "random", "nlm")
    rated = baseline["cohort"] == "ratings"
    return {
        "ranking_readings": pd.DataFrame(readings),
        "ranking_distance": pd.concat([measured, baseline[~rated]]).assign(method="distance"),
        "ratings_distance": pd.concat([fits(models, "euclidean", ["ratings"]), baseline[rated]]),
    }


def summary(readings: pd.DataFrame) -> pd.DataFrame:
    """For each model: its fits, those with people's order, and the range of r outside DM."""
    six = readings[readings["model"].isin(lineup.SIX)]
    in_dm = six["vectors"].str.startswith("DM")
    columns = {
        "fits": six.groupby("model").size(),
        "in people's order": (six["step"] > 0).groupby(six["model"]).sum(),
        "lowest r": six[~in_dm].groupby("model")["r"].min(),
        "highest r": six[~in_dm].groupby("model")["r"].max(),
        "r in DM": six[in_dm & (six["distance"] == "euclidean")].set_index("model")["r"],
    }
    return pd.DataFrame(columns, six["model"].unique()).reset_index(names="model")
