"""Dynamic pooling: Socher's design, six others, and a control with nothing trained."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from phrasesim.arrays import Matrix, Vector
from phrasesim.datasets import published
from phrasesim.experiments import classifier, pooling
from phrasesim.experiments.paraphrase import SentencePairs
from phrasesim.experiments.pooling import BothWays
from phrasesim.models import RAE, Composer
from phrasesim.report.labels import label

FOLDS = 5
SOCHER, UNPOOLED = "15 × 15 grid + extras", "top nodes + extras"
EXTRAS, MIX = "extras alone", "5 × 5 grid + best matches + extras"


def _designs(matrices: list[Matrix], extras: BothWays) -> dict[str, list[BothWays]]:
    best_matches = pooling.best_matches(matrices)
    grids = {size: pooling.pooled(matrices, size) for size in (5, 10, 15)}
    return {
        EXTRAS: [extras],
        UNPOOLED: [pooling.top_nodes(matrices), extras],
        "15 × 15 grid alone": [grids[15]],
        "5 × 5 grid + extras": [grids[5], extras],
        "10 × 10 grid + extras": [grids[10], extras],
        SOCHER: [grids[15], extras],
        "best matches + extras": [best_matches, extras],
        MIX: [grids[5], best_matches, extras],
    }


def lift(vectors: str, scaling: str, truth: Vector, pooled: Vector, without: Vector) -> dict:
    """A row of `pooling_lifts`: what Socher's grid adds to the top nodes."""
    return (
        {"vectors": vectors, "scaling": scaling, "split": "seed 0"}
        | {"without": classifier.accuracy(truth, without)}
        | {"accuracy": classifier.accuracy(truth, pooled)}
        | classifier.gain_over(truth, pooled, without)
    )


def _held_out(parts: list[BothWays], task: SentencePairs) -> dict[str, Vector]:
    """A design's answers for each set of pairs, from classifiers that did not train on them."""
    [c] = pooling.tune({"design": parts}, task)["c"]
    train = task.rows["train"]
    crossed = np.empty(len(train), int)
    for seen, held in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(
        train, task.labels[train]
    ):
        fold = replace(task, rows={"train": train[seen], "test": train[held]})
        crossed[held] = pooling.predict(parts, fold, "train", "test", c)
    tested = pooling.predict(parts, task, "train", "test", c)
    return {
        "test": tested,
        "training, cross-validated": crossed,
        "development": pooling.predict(parts, task, "fit", "dev", c),
        "all": np.concatenate([crossed, tested]),
    }


def _gains(
    vectors: str, scaling: str, task: SentencePairs, pooled: dict, without: dict
) -> Iterator[dict]:
    """Rows of `pooling_gains`, from the `_held_out` answers with and without pooling."""
    train, test, dev = (task.rows[name] for name in ("train", "test", "dev"))
    for pairs, rows in zip(pooled, (test, train, dev, np.concatenate([train, test])), strict=True):
        gain = classifier.gain_over(task.labels[rows], pooled[pairs], without[pairs])
        yield {"vectors": vectors, "scaling": scaling, "pairs": pairs, "n": len(rows)} | gain


def table6(tables: Mapping[str, pd.DataFrame], shown: Mapping[str, str]) -> pd.DataFrame:
    """The quoted rows, our best sentence vectors, and the `shown` designs under their new names."""
    nine = tables["paraphrase"]
    nine = nine.assign(model=list(map(label, nine["space"], nine["composition"])))
    is_best = (nine["f1"] == nine["f1"].max()) | (nine["paper_accuracy"].rank(ascending=False) <= 2)
    ours = [nine[is_best], tables["paraphrase_baselines"].query("model == 'No vectors'")]
    if shown:
        ours.append(tables["pooling"].assign(model=tables["pooling"]["design"].map(shown)))
    rows = pd.concat(ours)[["model", "accuracy", "f1"]].dropna().assign(source="OURS")
    table = pd.concat([published.table6().assign(source="quoted"), rows])
    return table.sort_values("accuracy", kind="stable")


def tables(network: Composer, task: SentencePairs) -> dict[str, pd.DataFrame]:
    """Every gain is over the top nodes with extras, which is the system without pooling."""
    assert isinstance(network.composition, RAE)
    space, truth = pooling.with_unknown_words(network.space, task.first + task.second), task.truth
    matrices = pooling.all_node_distances(space, network.composition, task)
    extras = pooling.extras(task)
    designs = _designs(matrices, extras)
    tuned = pooling.tune(designs, task).set_index("design")
    guesses = {d: pooling.predict(designs[d], task, "train", "test", c) for d, c in tuned.c.items()}
    chosen = tuned["dev_accuracy"].drop([EXTRAS, UNPOOLED]).idxmax()
    scores = pd.DataFrame([classifier.scores(truth, g) for g in guesses.values()], tuned.index)
    without = guesses.pop(UNPOOLED)
    table = tuned.join(scores).join(classifier.gains_over(truth, guesses, without)).reset_index()
    table["role"] = table["design"].map({chosen: "chosen", UNPOOLED: "without"}).fillna("check")

    together = [pooling.pooled(matrices, each=False), extras]
    random = pooling.all_node_distances(space.randomized(), RAE.untrained(space.dim), task)
    pooled, unpooled = _held_out(designs[SOCHER], task), _held_out(designs[UNPOOLED], task)
    contests = {
        ("trained", "each grid"): (pooled, unpooled),
        ("trained", "all grids"): (_held_out(together, task), unpooled),
        ("random", "each grid"): (
            _held_out([pooling.pooled(random, 15), extras], task),
            _held_out([pooling.top_nodes(random), extras], task),
        ),
    }
    lifts = [lift(*key, truth, a["test"], b["test"]) for key, (a, b) in contests.items()]
    gains = [row for key, two in contests.items() for row in _gains(*key, task, *two)]
    return {
        "pooling": table,
        "pooling_lifts": pd.DataFrame(lifts),
        "pooling_gains": pd.DataFrame(gains),
    }
