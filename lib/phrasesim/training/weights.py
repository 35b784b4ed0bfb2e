"""Fits the scene model and the hybrid to the 2015 cohort and to STS3k's development half."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.stats import rankdata
from sklearn.model_selection import GroupKFold

from phrasesim.arrays import Matrix, Vector
from phrasesim.datasets.benchmarks import load_sts3k, sentence_groups
from phrasesim.datasets.rankings import load_cohort
from phrasesim.datasets.stimuli import phrase_pairs
from phrasesim.io.hub import MINILM
from phrasesim.io.stimuli import load_stimuli
from phrasesim.scene import hybrid
from phrasesim.scene.context import ContextEncoder
from phrasesim.scene.graphs import SceneGraph, read_graphs
from phrasesim.scene.hybrid import HybridModel
from phrasesim.scene.model import KINDS, UNFITTED, SceneModel, edit_size
from phrasesim.spaces import Space
from phrasesim.spaces.modelfile import Record, write_model
from phrasesim.stats import pearson, spearman
from phrasesim.text.parser import load_parser, pipeline_name

ROUNDS = 4
FOLDS = 5
#: No kind of edit is free in the hybrid, however seldom the training pairs show it.
LEAST_WEIGHT = 0.05
#: The hybrid's file keeps their edits, for a page that has neither the parser nor the encoder.
EXAMPLES = (
    ("The doctor bought a couch.", "The physician purchased a sofa."),
    ("The dog bit the man.", "The man was bitten by the dog."),
    ("The dog bit the man.", "The man bit the dog."),
    ("The dog bit the man.", "The dog did not bite the man."),
    ("The mayor must sign the bill.", "The mayor may sign the bill."),
    ("The team won the cup.", "The team will win the cup."),
    ("The guard followed the thief.", "The guard hardly followed the thief."),
    ("The guard followed the thief.", "The guard was in pursuit of the burglar."),
    ("The boy sang and the girl did not dance.", "The boy did not sing and the girl danced."),
    ("All the students passed.", "Some of the students passed."),
    ("The price rose.", "The price fell."),
    ("She has two children.", "She has three children."),
)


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


def edit_sizes(model: HybridModel, pairs: pd.DataFrame) -> Matrix:
    """A row a pair and a column a kind of edit. A pair's cost is its row times the weights."""
    sizes = np.zeros((len(pairs), len(hybrid.KINDS)))
    sides = model.read(list(pairs["phrase1"])), model.read(list(pairs["phrase2"]))
    for row, readings in enumerate(zip(*sides, strict=True)):
        for edit in model.compare(*readings).edits:
            sizes[row, hybrid.KINDS.index(edit.kind)] += hybrid.edit_size(edit)
    return sizes


def best_weights(sizes: Matrix, pairs: pd.DataFrame) -> Vector:
    """The weights that maximise the mean of four correlations with the ranks of people's scores.

    The fourth is over all of STS3k's pairs, and keeps its two subsets on one scale.
    """
    subset, people = pairs["subset"].to_numpy(), pairs["score"].to_numpy()
    masks = [subset == "2015", subset == "adversarial", subset == "other", subset != "2015"]
    parts = [(sizes[mask], rankdata(people[mask])) for mask in masks]

    def loss(weights: Vector) -> float:
        return -float(np.mean([pearson(np.exp(-rows @ weights), ranks) for rows, ranks in parts]))

    start = np.full(sizes.shape[1], 0.5)
    return minimize(loss, start, bounds=[(LEAST_WEIGHT, 10)] * len(start), tol=1e-10).x


def cross_validated(sizes: Matrix, pairs: pd.DataFrame) -> dict[str, float]:
    """Spearman's rho on each subset, when pairs that share a sentence are left out together."""
    costs = np.zeros(len(pairs))
    for train, test in GroupKFold(FOLDS).split(sizes, groups=sentence_groups(pairs)):
        costs[test] = sizes[test] @ best_weights(sizes[train], pairs.iloc[train])
    people, subsets = pairs["score"].to_numpy(), pairs.groupby("subset").indices
    return {
        str(name): round(float(spearman(-costs[rows], people[rows])), 3)
        for name, rows in subsets.items()
    }


def _examples(model: HybridModel) -> list[Record]:
    scene_model = SceneModel.load()
    return [
        {
            "first": first,
            "second": second,
            "scene": round(float(scene_model(first, second)), 3),
            "edits": model.explain(first, second).table().round(3).to_dict("records"),
        }
        for first, second in EXAMPLES
    ]


def fit_hybrid(path: Path) -> None:
    pairs = training_pairs()
    unfitted = HybridModel(ContextEncoder(MINILM), dict.fromkeys(hybrid.KINDS, 1.0))
    sizes = edit_sizes(unfitted, pairs)
    weights = dict(zip(hybrid.KINDS, best_weights(sizes, pairs).round(3).tolist(), strict=True))
    made_by = unfitted.record
    record = {
        "settings": {"encoder": MINILM} | {key: made_by[key] for key in ("revision", "parser")},
        "counts": pairs.groupby("subset").size().to_dict(),
        "weights": weights,
        "cross_validated_rho": cross_validated(sizes, pairs),
        "examples": _examples(HybridModel(unfitted.encoder, weights)),
    }
    write_model(path, "hybrid", record, {})
