"""Stores the scores of a model that needs torch or the parser, for builds that have neither."""

import re
import shlex
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock

from phrasesim.errors import InputError, PhrasesimError
from phrasesim.evaluation.catalog import Entry, names_a_judge
from phrasesim.evaluation.intake import CheckedModel, Settings
from phrasesim.evaluation.prompt import PROMPTS
from phrasesim.evaluation.selection import load_tasks
from phrasesim.evaluation.stored import StoredScores, write_scores
from phrasesim.evaluation.tasks import Benchmark
from phrasesim.files import check_writable, output_path
from phrasesim.models import Scorer
from phrasesim.scene.baseline import role_overlap
from phrasesim.scene.model import SceneModel
from phrasesim.text.parser import load_parser, pipeline_name

#: MSRPC would take four times as long as these together, and FLAN-T5 was trained on it.
STORED_TASKS = ("ranking", "phrases", "sts3k")
_PROBES = 20


def file_name(model: str, prompt: str | Path | None = None) -> str:
    """
    >>> file_name("minilm"), file_name("judge:org/Model", "my/wording.txt"), file_name("sum:sds")
    ('minilm.json', 'judge-Model-wording.json', 'sum-sds.json')
    """
    parts = [Path(part).name for part in model.split(":")]
    if names_a_judge(model):
        parts.append(Path(prompt or PROMPTS[0]).stem)
    return "-".join(filter(None, parts)) + ".json"


def store_scores(
    name: str, folder: Path, tasks: Sequence[str] | None = None, prompt: str | Path | None = None
) -> Path:
    """Write the model's score for each pair of `tasks` into `folder`, and return the file.

    If the file is there and this very model made it, it keeps its other tasks. Any other file of
    that name is kept beside the new one. A second run for one file waits for the first.
    """
    path = output_path(folder) / file_name(name, prompt)
    check_writable(path)
    with FileLock(path.with_name(f".{path.name}.lock")):
        _store(name, path, tasks, prompt)
    return path


def _store(name: str, path: Path, tasks: Sequence[str] | None, prompt: str | Path | None) -> None:
    chosen = load_tasks(*(tasks or STORED_TASKS))
    earlier, earlier_tasks = _earlier(path, name)
    tested = Entry(name, prompt=prompt).load(earlier_tasks | chosen, Settings(progress=True))
    if not isinstance(tested, CheckedModel):
        raise InputError(f"{name} chooses its parameter anew for each task: fix it, as in NAME=0.5")

    scored = _scored(tested.score, chosen)
    is_same = earlier is not None and _is_same_model(earlier, tested, earlier_tasks, chosen)
    others = {task: pairs for task, pairs in earlier_tasks.items() if task not in chosen}
    if earlier and is_same and others:
        scored = pd.concat([_scored(earlier, others), scored]).astype(scored.dtypes)
        tasks = [*others, *chosen]

    command = ["phrasesim", "score", name]
    if prompt:
        command += ["--prompt", str(prompt)]
    for task in tasks or ():
        command += ["--task", task]
    record = {"model": name, "command": f"{shlex.join(command)} --out DIR"}
    if isinstance(tested.model, SceneModel) or tested.model is role_overlap:
        record["parser"] = load_parser(pipeline_name()).version
    else:
        record = getattr(tested.model, "record", {}) | record
    record["precision"] = scored["similarity"].dtype.name
    write_scores(path, record, scored, keep_old=not is_same)


def _scored(scorer: Scorer, tasks: Mapping[str, Benchmark]) -> pd.DataFrame:
    first = [phrase for task in tasks.values() for phrase in task.first]
    second = [phrase for task in tasks.values() for phrase in task.second]
    return pd.DataFrame({"phrase1": first, "phrase2": second, "similarity": scorer(first, second)})


def _earlier(path: Path, name: str) -> tuple[StoredScores | None, dict[str, Benchmark]]:
    """The scores that a model of this name left in `path`, if any, and their tasks."""
    with suppress(PhrasesimError):
        stored = StoredScores(path)
        names = re.findall(r"--task (\S+)", str(stored.record.get("command")))
        tasks = load_tasks(*(names or STORED_TASKS))
        if stored.record.get("model") == name and len(_scored(stored, tasks)):
            return stored, tasks
    return None, {}


def _is_same_model(
    stored: StoredScores, tested: CheckedModel, tasks: Mapping[str, Benchmark], done: Container[str]
) -> bool:
    """Weights or a prompt may have changed under one name, so score some of the old pairs again."""
    for name, task in tasks.items():
        step = 1 if name in done else max(len(task.first) // _PROBES, 1)
        sides = list(task.first)[::step], list(task.second)[::step]
        if not np.allclose(tested.score(*sides), stored(*sides), 1e-4, 1e-4, equal_nan=True):
            return False
    return True
