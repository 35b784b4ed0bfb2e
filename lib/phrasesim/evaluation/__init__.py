"""Any model through every benchmark."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.datasets.rankings import load_cohort
from phrasesim.errors import (
    DataUnavailableError,
    InputError,
    MissingExtraError,
    PhrasesimWarning,
)
from phrasesim.evaluation import catalog
from phrasesim.evaluation import tasks as benchmarks
from phrasesim.evaluation.intake import Subject
from phrasesim.evaluation.tasks import Benchmark
from phrasesim.experiments.predictions import design_faults
from phrasesim.io.pairs import read_pairs
from phrasesim.io.rankings import read_rankings
from phrasesim.io.stimuli import load_stimuli
from phrasesim.models import Scorer
from phrasesim.stats import midranks
from phrasesim.text.tokens import tokenize

DEFAULT_TASKS = ("ranking", "phrases", "paraphrase", "sts3k")
COLUMNS = ["task", "subset", "metric", "value", "low", "high", "n", "coverage"]
ITEM_COLUMNS = [
    *("task", "subset", "item", "condition", "half"),
    *("phrase1", "phrase2", "human", "similarity"),
]


def evaluate(
    model: Any = None,
    *,
    similarity: Scorer | None = None,
    distance: Scorer | None = None,
    vectors: Any = None,
    compose: Any = None,
    tasks: str | Sequence[str] | None = None,
    pairs: str | Path | pd.DataFrame | None = None,
    stimuli: str | Path | None = None,
    rankings: str | Path | None = None,
    measure: str = "cosine",
    per_item: bool = False,
    batch_size: int = 64,
    progress: bool = False,
) -> pd.DataFrame:
    """Test a model against people's judgements. Give it in exactly one of the first four ways.

    Args:
        model: An encoder: a function from a list of phrases to a row of numbers for each, or an
            object with such an `encode` method. Or a model's name, such as `"scene"`.
        similarity: A function from two lists of phrases to a number for each pair, which is
            higher for the more similar.
        distance: The same, but lower for the more similar.
        vectors: Word vectors: a file, a shipped space's name, a `Space`, or a mapping from words.
        compose: How `vectors` combine: `"sum"` (the default), `"product"`, `"syntactic_sum"`,
            `"syntactic_product"`, or a network.
        tasks: Any of `"ranking"`, `"phrases"`, `"paraphrase"` and `"sts3k"`. By default, your own
            `pairs` and `stimuli` if there are any, and otherwise all that are within reach.
        pairs: A file or table with `phrase1`, `phrase2` and `score`, higher for more similar.
        stimuli: A file of slots or phrases, for the ranking task in place of the paper's.
        rankings: A file or folder of people's rankings, in place of the two cohorts'.
        measure: How an encoder's vectors are compared: `"cosine"`, `"euclidean"` or
            `"correlation"`.
        per_item: Return each pair with its `similarity` instead of the summary.
        batch_size: How many phrases or pairs the model gets at a time.
        progress: Show a progress bar.

    Returns:
        A table of `task`, `subset`, `metric`, `value`, `low`, `high`, `n` and `coverage`.
        Baselines and ceilings are metrics too, such as `rho_baseline`.

    Raises:
        PhrasesimError: If the model gives a wrong shape or a NaN, or a task that you named is
            out of reach. Missing words and constant scores give a `PhrasesimWarning`.
    """
    if sum(way is not None for way in (model, similarity, distance, vectors)) != 1:
        raise InputError("give exactly one of a model, similarity=, distance= and vectors=")
    if compose is not None and vectors is None:
        raise InputError("a composition needs word vectors to compose")
    if batch_size < 1:
        raise InputError("batch_size must be at least 1")
    optional = tasks is None and pairs is None and stimuli is None and rankings is None
    chosen = {}
    for name, load in _loaders(tasks, pairs, stimuli, rankings).items():
        with _skipping(name, optional):
            chosen[name] = load()

    sign = 0
    if vectors is not None:
        words = {word for task in chosen.values() for word in tokenize(" ".join(_phrases(task)))}
        model = catalog.composer(vectors, compose or "sum", words)
    elif isinstance(model, str | Path):
        model, sign = catalog.load_model(str(model))
    elif model is None:
        model, sign = (similarity, 1) if distance is None else (distance, -1)
    subject = Subject(model, sign, measure, batch_size, progress)
    subject.check_direction(_phrases(next(iter(chosen.values()))))

    tables = []
    for name, task in chosen.items():
        with _skipping(name, optional):
            tables.append(_run(subject, name, task, per_item).assign(task=name))
    table = pd.concat(tables, ignore_index=True)
    return table.reindex(columns=ITEM_COLUMNS if per_item else COLUMNS)


def _warn(message: str) -> None:
    warnings.warn(message, PhrasesimWarning, stacklevel=4)


@contextmanager
def _skipping(name: str, optional: bool) -> Iterator[None]:
    try:
        yield
    except (DataUnavailableError, MissingExtraError) as error:
        if not optional or name == "ranking":
            raise
        _warn(f"the task {name} was left out: {error}")


def _loaders(
    tasks: Any, pairs: Any, stimuli: Any, rankings: Any
) -> dict[str, Callable[[], Benchmark]]:
    known: dict[str, Callable[[], Benchmark]] = {
        "ranking": partial(_ranking, stimuli, rankings),
        "phrases": benchmarks.phrases,
        "paraphrase": benchmarks.paraphrase,
        "sts3k": benchmarks.sts3k,
        "pairs": lambda: benchmarks.rated(read_pairs(pairs)),
    }
    names = [tasks] if isinstance(tasks, str) else list(() if tasks is None else tasks)
    names += ["ranking"] * (stimuli is not None or rankings is not None)
    names += ["pairs"] * (pairs is not None)
    if tasks is not None and not names:
        raise InputError("tasks is empty")
    if unknown := set(names) - set(known):
        raise InputError(f"no task is named {min(unknown)!r}: choose from {', '.join(known)}")
    if "pairs" in names and pairs is None:
        raise InputError("the task pairs needs a file of your own pairs")
    return {name: known[name] for name in names or DEFAULT_TASKS}


def _ranking(path: str | Path | None, answers: str | Path | None) -> Benchmark:
    stimuli, paper = load_stimuli(path), load_stimuli()
    if path is not None:
        for fault in design_faults(stimuli):
            _warn(fault)
    if answers is not None:
        cohorts = {"own": read_rankings(answers, stimuli=stimuli)}
    elif set(map(tuple, stimuli.to_numpy())) == set(map(tuple, paper.to_numpy())):
        cohorts = {name: load_cohort(name) for name in ("2015", "2019")}
    else:
        cohorts = {}
    return benchmarks.ranking(stimuli, cohorts)


def _phrases(task: Benchmark, rows: Vector | None = None) -> list[str]:
    numbers = range(len(task.first)) if rows is None else rows
    return list(dict.fromkeys(side[n] for side in (task.first, task.second) for n in numbers))


def _coverage(subject: Subject, phrases: list[str]) -> float:
    return 1 - len(subject.missing(phrases)) / max(len(tokenize(" ".join(phrases))), 1)


def _run(subject: Subject, name: str, task: Benchmark, per_item: bool) -> pd.DataFrame:
    similarity = subject.score(task.first, task.second)
    phrases, subsets = _phrases(task), task.about.groupby("subset").indices
    if missing := Counter(subject.missing(phrases)):
        examples = ", ".join(word for word, _ in missing.most_common(5))
        _warn(f"{name}: the model lacks {len(missing)} distinct word(s), such as {examples}")
    for subset, rows in subsets.items():
        if not np.ptp(midranks(similarity[rows])):
            _warn(f"{name} ({subset}): the scores are constant, so they can correlate with nothing")
            similarity[rows] = similarity[rows[0]]
    if per_item:
        first, second = (list(map(str, side)) for side in (task.first, task.second))
        return task.about.assign(phrase1=first, phrase2=second, similarity=similarity)

    judged = task.judge(similarity)
    table = pd.DataFrame([(s, m, *value, n) for s, m, value, n in judged], columns=COLUMNS[1:-1])
    coverage = {s: _coverage(subject, _phrases(task, rows)) for s, rows in subsets.items()}
    table["coverage"] = table["subset"].map(lambda s: coverage.get(s, coverage.get("all")))
    return table.iloc[np.argsort(pd.factorize(table["subset"])[0], kind="stable")]
