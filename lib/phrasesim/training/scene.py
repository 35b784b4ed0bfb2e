"""Fits the scene model's weights to the 2015 cohort and to STS3k's development half."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from phrasesim.arrays import Vector
from phrasesim.datasets.benchmarks import load_sts3k
from phrasesim.datasets.rankings import load_cohort
from phrasesim.datasets.stimuli import phrase_pairs
from phrasesim.io.stimuli import load_stimuli
from phrasesim.scene.graphs import SceneGraph, read_graphs
from phrasesim.scene.model import KINDS, UNFITTED, SceneModel, edit_size
from phrasesim.spaces import Space
from phrasesim.spaces.modelfile import write_model
from phrasesim.stats import pearson
from phrasesim.text.parser import load_parser, pipeline_name

ROUNDS = 4


def training_pairs() -> pd.DataFrame:
    """phrase1, phrase2, score and subset, for all that the model may be fitted on."""
    ranks = load_cohort("2015").groupby(["item", "condition"])["rank"].mean()
    ranked = phrase_pairs(load_stimuli()).join(-ranks.rename("score"), on=["item", "condition"])
    ranked = ranked.rename(columns={"base": "phrase1", "variant": "phrase2"}).assign(subset="2015")
    rated = load_sts3k().query("half == 'dev' and subset != 'unlisted'")
    return pd.concat([ranked, rated], join="inner", ignore_index=True)


def _edits(model: SceneModel, scenes: list[tuple[SceneGraph, SceneGraph]]) -> tuple[Vector, ...]:
    """For each edit: the number of its pair and of its kind, its cosine and its share."""
    edits = [
        (number, KINDS.index(edit.kind), edit.cosine, edit.share)
        for number, pair in enumerate(scenes)
        for edit in model.compare(*pair).edits
    ]
    return tuple(map(np.array, zip(*edits, strict=True)))


def fit_weights(space: Space, pairs: pd.DataFrame) -> tuple[dict[str, float], dict[str, float]]:
    """The weights that maximise the subsets' mean Pearson's r, and those correlations.

    The best alignments depend on the weights, so aligning and fitting take turns.
    """
    sides = (read_graphs(list(pairs[side])) for side in ("phrase1", "phrase2"))
    scenes, subsets = list(zip(*sides, strict=True)), pairs.groupby("subset").indices
    model, people = SceneModel(space, UNFITTED), pairs["score"].to_numpy()

    def fits(values: Vector, pair: Vector, kind: Vector, cosine: Vector, share: Vector) -> Vector:
        costs = values[kind] * share * edit_size(cosine, values[-1])
        similarity = np.exp(-np.bincount(pair, costs, len(people)))
        return np.array([pearson(similarity[rows], people[rows]) for rows in subsets.values()])

    values = np.array(list(UNFITTED.values()))
    for _ in range(ROUNDS):
        edits = _edits(model, scenes)
        bounds = [(0, 10)] * len(KINDS) + [(0, 1)]
        values = minimize(lambda *given: -fits(*given).mean(), values, edits, bounds=bounds).x
        model = replace(model, weights=dict(zip(UNFITTED, values.round(3).tolist(), strict=True)))
    reached = fits(values, *_edits(model, scenes)).round(3).tolist()
    return dict(model.weights), dict(zip(map(str, subsets), reached, strict=True))


def fit_scene(space: Space, path: Path) -> None:
    pairs = training_pairs()
    weights, fits = fit_weights(space, pairs)
    record = {
        "settings": {"parser": load_parser(pipeline_name()).version},
        "counts": pairs.groupby("subset").size().to_dict(),
        "weights": weights,
        "training_r": fits,
    }
    write_model(path, "scene", record, {})
