"""Stores the scores of a model that needs torch or the parser, for builds that have neither."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from phrasesim.errors import InputError
from phrasesim.evaluation.catalog import Entry, names_a_judge
from phrasesim.evaluation.intake import CheckedModel, Settings
from phrasesim.evaluation.prompt import PROMPTS
from phrasesim.evaluation.selection import load_tasks
from phrasesim.evaluation.stored import StoredScores, write_scores
from phrasesim.scene.baseline import role_overlap
from phrasesim.scene.model import SceneModel
from phrasesim.text.parser import load_parser, pipeline_name

#: MSRPC would take four times as long as these together, and FLAN-T5 was trained on it.
STORED_TASKS = ("ranking", "phrases", "sts3k")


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
    """Write the model's score for each pair of `tasks` into `folder`, and return the file."""
    path = Path(folder) / file_name(name, prompt)
    if path.exists():
        try:
            StoredScores(path)
        except InputError as error:
            raise InputError(f"{path} is no file of stored scores, so it is kept") from error
    entry, chosen = Entry(name, prompt=prompt), load_tasks(*(tasks or STORED_TASKS))
    tested = entry.load(chosen, Settings(progress=True))
    if not isinstance(tested, CheckedModel):
        raise InputError(f"{name} chooses its parameter anew for each task: fix it, as in NAME=0.5")
    path.parent.mkdir(parents=True, exist_ok=True)  # fail now, and not after the scoring

    first = [phrase for task in chosen.values() for phrase in task.first]
    second = [phrase for task in chosen.values() for phrase in task.second]
    similarity = tested.score(first, second)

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
    record["precision"] = similarity.dtype.name
    scored = pd.DataFrame({"phrase1": first, "phrase2": second, "similarity": similarity})
    write_scores(path, record, scored)
    return path
