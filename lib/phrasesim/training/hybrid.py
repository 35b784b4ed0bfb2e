"""Fits the hybrid's weights to the 2015 cohort and to STS3k's development half."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.stats import rankdata
from sklearn.model_selection import GroupKFold

from phrasesim.arrays import Matrix, Vector
from phrasesim.datasets.benchmarks import sentence_groups
from phrasesim.io.hub import MINILM
from phrasesim.scene.context import ContextEncoder
from phrasesim.scene.hybrid import KINDS, HybridModel, edit_size
from phrasesim.scene.model import SceneModel
from phrasesim.spaces.modelfile import Record, write_model
from phrasesim.stats import pearson, spearman
from phrasesim.training.scene import training_pairs

FOLDS = 5
#: No kind of edit is free, however seldom the training pairs show it.
LEAST_WEIGHT = 0.05
#: The model file keeps their edits, for a page that has neither the parser nor the encoder.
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


def edit_sizes(model: HybridModel, pairs: pd.DataFrame) -> Matrix:
    """A row a pair and a column a kind of edit. A pair's cost is its row times the weights."""
    sizes = np.zeros((len(pairs), len(KINDS)))
    sides = model.read(list(pairs["phrase1"])), model.read(list(pairs["phrase2"]))
    for row, readings in enumerate(zip(*sides, strict=True)):
        for edit in model.compare(*readings).edits:
            sizes[row, KINDS.index(edit.kind)] += edit_size(edit)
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
    unfitted = HybridModel(ContextEncoder(MINILM), dict.fromkeys(KINDS, 1.0))
    sizes = edit_sizes(unfitted, pairs)
    weights = dict(zip(KINDS, best_weights(sizes, pairs).round(3).tolist(), strict=True))
    made_by = unfitted.record
    record = {
        "settings": {"encoder": MINILM} | {key: made_by[key] for key in ("revision", "parser")},
        "counts": pairs.groupby("subset").size().to_dict(),
        "weights": weights,
        "cross_validated_rho": cross_validated(sizes, pairs),
        "examples": _examples(HybridModel(unfitted.encoder, weights)),
    }
    write_model(path, "hybrid", record, {})
