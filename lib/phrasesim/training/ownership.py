"""Tells the files that training wrote from a user's own, which it never removes or replaces."""

import json
import re
from pathlib import Path
from typing import Any

from phrasesim.errors import InputError
from phrasesim.spaces.modelfile import read_record

STAMP = "step.json"

#: Shards, saved progress, the marks of finished models, and a file that is being written.
_CHECKPOINT = re.compile(r"\d{6}|0\.npz|0-[\w-]+|count|sizes|\..+\.\d+\.part")


def _our_json(path: Path, key: str) -> dict[str, Any] | None:
    try:
        contents = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    is_ours = isinstance(contents, dict) and {"format_version", key} <= contents.keys()
    return contents if is_ours else None


def read_stamp(folder: Path) -> dict[str, Any] | None:
    """What the checkpoints in a folder were made from. The stamp proves them ours."""
    return _our_json(folder / STAMP, "corpus")


def checkpoint_files(folder: Path) -> list[Path]:
    """The files whose names a step might use."""
    return [path for path in sorted(folder.glob("*")) if _CHECKPOINT.fullmatch(path.name)]


def is_training_output(path: Path) -> bool:
    """Whether a file is a checkpoint, a model of ours, or the record beside one."""
    if path.name == STAMP or _CHECKPOINT.fullmatch(path.name):
        return read_stamp(path.parent) is not None
    if path.suffix == ".json":
        return _our_json(path, "kind") is not None
    try:
        return path.suffix == ".npz" and "kind" in read_record(path)
    except InputError:
        return False
