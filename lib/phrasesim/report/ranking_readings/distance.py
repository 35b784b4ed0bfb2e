"""The models' ranks by distance under each reading (G3 and G4)."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.experiments import predictions, transformation
from phrasesim.models import lineup
from phrasesim.models.composition import Composition
from phrasesim.models.scorers import SIMILARITIES
from phrasesim.report.ranking_readings import setups
from phrasesim.report.ranking_readings.resamples import Resamples
from phrasesim.report.ranking_readings.setups import PhraseVectors, Setup
from phrasesim.spaces import Space
from phrasesim.stats import midranks

OTHER_SPACES = [setups.NLM_50, setups.SDS_100, setups.DM, setups.SDS_2000]
SETUPS = [*setups.TREES_AND_RAES, *setups.RESCALED, *OTHER_SPACES, setups.CONTROLS]

#: One choice changed at a time: the setup, the distance, and the models that the choice touches.
VARIATIONS = {
    "as above": (Setup(), "euclidean", lineup.SIX),
    "cosine distance": (Setup(), "cosine", lineup.SIX),
    "correlation distance": (Setup(), "correlation", lineup.SIX),
    "tree: preposition left": (Setup(tree="preposition left"), "euclidean", lineup.SIX),
    "tree: chain": (Setup(tree="chain"), "euclidean", lineup.SIX),
    "scale 0.1": (setups.RESCALED[0], "euclidean", lineup.SIX),
    "scale 3": (setups.RESCALED[1], "euclidean", lineup.SIX),
    "50-d embeddings": (setups.NLM_50, "euclidean", lineup.SIX),
    **{setup.vectors: (setup, "euclidean", lineup.SIX) for setup in OTHER_SPACES[1:]},
    "plain RAE": (Setup(rae="plain"), "euclidean", ("rae",)),
    "RAE with a hidden layer": (Setup(rae="hidden layer"), "euclidean", ("rae",)),
    **{
        f"all random, seed {seed}": (setup, "euclidean", lineup.SIX)
        for seed, setup in enumerate(setups.ALL_RANDOM, 1)
    },
}


class Tables(NamedTuple):
    """`readings` has a row for each model under each reading, with the 2015 cohort.

    `headline` has the six models and their controls by Euclidean distance, with all three groups.
    `distances` has them under each distance, and `variations` has one choice changed at a time.
    """

    readings: pd.DataFrame
    headline: pd.DataFrame
    distances: pd.DataFrame
    variations: pd.DataFrame
    missing_in_dm: list[str]


def ranks_of(dissimilarity: Vector) -> Vector:
    return midranks(dissimilarity.reshape(-1, 4)).ravel()


class _Judge:
    """Many models give the very same ranks, which need only be judged once."""

    def __init__(self, groups: Mapping[str, pd.DataFrame]) -> None:
        self._drawn = {name: Resamples.of(rankings) for name, rankings in groups.items()}
        self._fits: dict[tuple[bytes, str], dict] = {}
        self._readings: dict[bytes, dict] = {}

    def fits(self, models: Mapping[str, Vector], groups: Iterable[str], **more: str) -> list[dict]:
        rows = []
        for group, (model, ranks) in product(groups, models.items()):
            key = ranks.tobytes(), group
            if key not in self._fits:
                self._fits[key] = self._drawn[group].fit(ranks)
            rows.append({"model": model, "cohort": group} | self._fits[key] | more)
        return rows

    def readings(self, models: Mapping[str, Vector], setup: Setup, distance: str) -> list[dict]:
        people, rows = self._drawn["2015"], []
        for model, ranks in models.items():
            key = ranks.tobytes()
            if key not in self._readings:
                self._readings[key] = {"r": people.r(ranks).value} | people.weakest_step(ranks)
            named = setup._asdict() | {"distance": distance, "model": model}
            rows.append(named | self._readings[key])
        return rows


def run(
    space: Space, rae: Composition, cohorts: Mapping[str, pd.DataFrame], ratings: pd.DataFrame
) -> Tables:
    groups = {**cohorts, "ratings": ratings}
    vectors, judge, baseline = PhraseVectors(space, rae), _Judge(groups), label_baseline(groups)

    @cache
    def ranks(setup: Setup, distance: str) -> dict[str, Vector]:
        similarity = SIMILARITIES[distance]
        return {model: ranks_of(-similarity(x, y)) for model, (x, y) in vectors(setup).items()}

    def with_controls(distance: str) -> dict[str, Vector]:
        return ranks(Setup(), distance) | ranks(setups.CONTROLS, distance)

    readings, distances, variations = [], [], []
    for setup, distance in product(SETUPS, SIMILARITIES):
        readings += judge.readings(ranks(setup, distance), setup, distance)
    edits = transformation.constituent_edits(vectors.pairs["base"], vectors.pairs["variant"])
    readings += judge.readings({"constituent_edits": edits}, Setup(*["none"] * 3), "none")

    for distance in SIMILARITIES:
        for row in judge.fits(with_controls(distance), cohorts, distance=distance):
            source = "random" if row["model"] == "random_sum" else space.name
            distances.append(row | {"space": source})
    distances += baseline.query("cohort != 'ratings'").to_dict("records")

    for name, (setup, distance, touched) in VARIATIONS.items():
        models = {m: found for m, found in ranks(setup, distance).items() if m in touched}
        variations += judge.fits(models, cohorts, variation=name)

    headline = pd.DataFrame(judge.fits(with_controls("euclidean"), groups))
    return Tables(
        pd.DataFrame(readings),
        pd.concat([headline, baseline], ignore_index=True),
        pd.DataFrame(distances).assign(method="distance"),
        pd.DataFrame(variations),
        vectors.missing_words(setups.DM),
    )


def label_baseline(groups: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The first group's condition means, refitted in its own resamples and fixed for the rest."""
    source = next(iter(groups.values()))
    predicted = predictions.condition_mean_baseline(source)
    refit = predictions.baseline_refit(predicted.shape[1])
    return pd.DataFrame(
        {"model": "condition_means", "cohort": name}
        | predictions.fit_to_people(predicted, rankings, refit if rankings is source else None)
        for name, rankings in groups.items()
    )


def summary(readings: pd.DataFrame) -> pd.DataFrame:
    """For each of the six models: its readings, those with people's order, and the range of r."""
    six = readings[readings["model"].isin(lineup.SIX)].assign(right=lambda t: t["step"] > 0)
    with_prepositions = six[six["vectors"] != setups.DM.vectors].groupby("model", sort=False)
    by_model = six.groupby("model", sort=False)
    in_dm = six[(six["vectors"] == setups.DM.vectors) & (six["distance"] == "euclidean")]
    columns = {
        "readings": by_model.size(),
        "in people's order": by_model["right"].sum(),
        "lowest r": with_prepositions["r"].min(),
        "highest r": with_prepositions["r"].max(),
        "r in DM": in_dm.set_index("model")["r"],
    }
    return pd.DataFrame(columns, list(lineup.SIX)).rename_axis("model").reset_index()
