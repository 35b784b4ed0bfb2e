"""Which benchmarks a run uses: those named, the user's own files, or all that are within reach."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from phrasesim.errors import DataUnavailableError, InputError, MissingExtraError, PhrasesimWarning
from phrasesim.evaluation.design import design_faults
from phrasesim.evaluation.stored import NotStoredError
from phrasesim.evaluation.tasks import (
    DEFAULT_TASKS,
    Benchmark,
    known_tasks,
    paper_cohorts,
    ranking,
    rated,
)
from phrasesim.io.pairs import read_pairs
from phrasesim.io.rankings import CHOOSE_TASK, read_rankings
from phrasesim.io.stimuli import load_stimuli

FileOrTable: TypeAlias = str | Path | pd.DataFrame
Tasks = str | Sequence[str] | Mapping[str, Benchmark] | None


@dataclass(frozen=True, eq=False)
class OwnData:
    """The user's files or tables, and how to read them. `evaluate` describes each."""

    pairs: FileOrTable | None = None
    columns: str | Sequence[str | int] | None = None
    stimuli: FileOrTable | None = None
    rankings: FileOrTable | None = None
    ranking_task: str | None = None
    survey: str | None = None
    skip_invalid: bool = False
    ids: str | None = None

    def __post_init__(self) -> None:
        if self.columns is not None and self.pairs is None and self.rankings is None:
            raise InputError(
                "columns are chosen from your own pairs or rankings, and you gave none"
            )
        if self.rankings is None and (self.ranking_task or self.survey):
            raise InputError("a task or survey is chosen from your own rankings, and you gave none")

    def benchmarks(self) -> dict[str, Benchmark]:
        own: dict[str, Benchmark] = {}
        if self.stimuli is not None or self.rankings is not None:
            own["ranking"] = self._ranking()
        if self.pairs is not None:
            pairs = read_pairs(self.pairs, self.columns)
            own["pairs"] = replace(rated(pairs), unread=pairs.attrs.get("left_out", {}))
        return own

    def _ranking(self) -> Benchmark:
        stimuli = load_stimuli(self.stimuli)
        if self.stimuli is not None:
            for fault in design_faults(stimuli):
                warn(fault)
        if self.rankings is not None:
            people = self._answers(self.rankings, stimuli)
            task = ranking(stimuli, {"own": people})
            return replace(task, unread=people.attrs.get("left_out", {}))
        are_the_papers = _rows(stimuli) == _rows(load_stimuli())
        return ranking(stimuli, paper_cohorts() if are_the_papers else {})

    def _answers(self, source: FileOrTable, stimuli: pd.DataFrame) -> pd.DataFrame:
        try:
            return read_rankings(
                source,
                task=self.ranking_task,
                skip_invalid=self.skip_invalid,
                stimuli=stimuli,
                survey=self.survey,
                columns=self.columns,
                ids=self.ids,
            )
        except InputError as error:
            # Here, --task names a benchmark.
            advice = "--ranking-task (ranking_task= in Python)"
            raise InputError(str(error).replace(CHOOSE_TASK, advice)) from error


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


def select(tasks: Tasks, data: OwnData) -> tuple[dict[str, Benchmark], bool]:
    """The benchmarks, and whether they are only the defaults, which may be left out."""
    own = data.benchmarks()
    optional = tasks is None and not own
    if isinstance(tasks, Mapping):
        names, own = list(tasks), {**tasks, **own}
    elif tasks is None:
        names = list(own or DEFAULT_TASKS)
    else:
        names = [tasks] if isinstance(tasks, str) else list(tasks)
    if not names and not own:
        raise InputError("tasks is empty")

    known = known_tasks()
    for name in names:
        if name == "pairs" and name not in own:
            raise InputError("the task pairs needs a file of your own pairs")
        if name not in known and name not in own:
            raise InputError(f"no task is named {name!r}: choose from {', '.join(known)}, pairs")
    chosen = {}
    for name in dict.fromkeys([*names, *own]):
        with skipping(name, optional):
            chosen[name] = own[name] if name in own else known[name]()
    return chosen, optional


def load_tasks(*names: str) -> dict[str, Benchmark]:
    """Benchmarks for `tasks=`, so that many calls read the data and compute the baselines once."""
    return select(names, OwnData())[0]
