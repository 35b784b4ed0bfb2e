"""Which benchmarks a run uses: those named, the user's own files, or all that are within reach."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pandas as pd

from phrasesim.datasets.sources import rated_benchmarks
from phrasesim.errors import DataUnavailableError, InputError, MissingExtraError, PhrasesimWarning
from phrasesim.evaluation.stored import NotStoredError
from phrasesim.evaluation.tasks import Benchmark, load_task, paper_cohorts, ranking, rated
from phrasesim.io.pairs import read_pairs
from phrasesim.io.rankings import CHOOSE_TASK, read_rankings
from phrasesim.io.roles import Choice
from phrasesim.io.stimuli import load_stimuli
from phrasesim.io.tables import Source
from phrasesim.text.tokens import tokenize

DEFAULT_TASKS = ("ranking", "phrases", "paraphrase", "sts3k")

Tasks = str | Sequence[str] | Mapping[str, Benchmark] | None


def own_tasks(
    pairs: Source | None = None,
    stimuli: Source | None = None,
    rankings: Source | None = None,
    columns: Choice = None,
    ranking_task: str | None = None,
    survey: str | None = None,
    skip_invalid: bool = False,
    ids: str | None = None,
) -> dict[str, Benchmark]:
    """The user's files or tables. `evaluate` describes each, and how the rankings are read."""
    if columns is not None and pairs is None and rankings is None:
        raise InputError("columns are chosen from your own pairs or rankings, and you gave none")
    if rankings is None and (ranking_task or survey):
        raise InputError("a task or survey is chosen from your own rankings, and you gave none")
    own: dict[str, Benchmark] = {}
    if stimuli is not None or rankings is not None:
        reading = {"task": ranking_task, "survey": survey, "skip_invalid": skip_invalid, "ids": ids}
        own["ranking"] = _ranking(stimuli, rankings, columns=columns, **reading)
    if pairs is not None:
        table = read_pairs(pairs, columns)
        own["pairs"] = replace(rated(table), unread=table.attrs["left_out"])
    return own


def _ranking(phrases: Source | None, rankings: Source | None, **reading: Any) -> Benchmark:
    stimuli = load_stimuli(phrases)
    if phrases is not None:
        _warn_of_design(stimuli)
    if rankings is None:
        are_the_papers = _rows(stimuli) == _rows(load_stimuli())
        return ranking(stimuli, paper_cohorts() if are_the_papers else {})
    try:
        people = read_rankings(rankings, stimuli=stimuli, **reading)
    except InputError as error:
        advice = "--ranking-task (ranking_task= in Python)"  # here, --task names a benchmark
        raise InputError(str(error).replace(CHOOSE_TASK, advice)) from error
    return replace(ranking(stimuli, {"own": people}), unread=people.attrs["left_out"])


def _warn_of_design(stimuli: pd.DataFrame) -> None:
    """Repeated phrases, and conditions that no model blind to word order can tell apart."""
    words = stimuli["phrase"].map(tokenize)
    texts = words.map(" ".join)
    if (repeated := texts.duplicated(keep=False)).any():
        places = stimuli[texts == texts[repeated].iloc[0]]
        where = " and ".join(f"item {i} ({c})" for i, c in places[["item", "condition"]].to_numpy())
        warn(
            f"{texts.duplicated().sum()} phrase(s) of the stimuli are duplicates, such as "
            f"{places['phrase'].iloc[0]!r} in {where}"
        )
    bags = words.map(lambda phrase: " ".join(sorted(phrase)))
    groups = stimuli.groupby(["item", bags])["condition"].agg(tuple)
    for conditions, items in groups[groups.map(len) > 1].value_counts(sort=False).items():
        warn(
            f"the conditions {', '.join(conditions)} share a bag of words in {items} item(s), "
            "so a model that ignores word order must tie them"
        )


def _rows(stimuli: pd.DataFrame) -> set[tuple]:
    return set(stimuli[["item", "condition", "phrase"]].itertuples(index=False, name=None))


class CoverageError(InputError):
    """A model can score too little of a task."""


def warn(message: str) -> None:
    warnings.warn(message, PhrasesimWarning, stacklevel=4)


@contextmanager
def skipping(name: str, optional: bool) -> Iterator[None]:
    """Leave out, with a warning, a task that nobody asked for and that is out of reach."""
    try:
        yield
    except (DataUnavailableError, MissingExtraError, NotStoredError, CoverageError) as error:
        if not optional or name == "ranking":
            raise
        warn(f"the task {name} was left out: {error}")


def select(tasks: Tasks, own: dict[str, Benchmark]) -> tuple[dict[str, Benchmark], bool]:
    """The benchmarks, and whether they are only the defaults, which may be left out."""
    optional = tasks is None and not own
    if isinstance(tasks, Mapping):
        names, own = list(tasks), {**tasks, **own}
    elif tasks is None:
        names = list(own or DEFAULT_TASKS)
    else:
        names = [tasks] if isinstance(tasks, str) else list(tasks)
    if not names and not own:
        raise InputError("tasks is empty")

    known = [*DEFAULT_TASKS, *rated_benchmarks()]
    for name in names:
        if name == "pairs" and name not in own:
            raise InputError("the task pairs needs a file of your own pairs")
        if name not in known and name not in own:
            raise InputError(f"no task is named {name!r}: choose from {', '.join(known)}, pairs")
    chosen = {}
    for name in dict.fromkeys([*names, *own]):
        with skipping(name, optional):
            chosen[name] = own[name] if name in own else load_task(name)
    return chosen, optional


def load_tasks(*names: str) -> dict[str, Benchmark]:
    """Benchmarks for `tasks=`, so that many calls read the data and compute the baselines once."""
    return select(names, {})[0]
