"""Checkpoints, and how to tell them from a user's own files, which training never removes."""

import json
import re
import time
from pathlib import Path
from typing import Any

from phrasesim.errors import InputError
from phrasesim.spaces.modelfile import Arrays, Record, read_model, read_record, write_model

SECONDS_BETWEEN_SAVES = 60.0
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


class Checkpoint:
    """Parameters and progress, saved whole once a minute."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._path = folder, folder / "0.npz"
        self._saved_at = time.monotonic()

    def restore(self) -> tuple[Record, Arrays] | None:
        return read_model(self._path, "checkpoint") if self._path.exists() else None

    def due(self) -> bool:
        return time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES

    def save(self, progress: Record, arrays: Arrays) -> None:
        write_model(self._path, "checkpoint", progress, arrays)
        self._saved_at = time.monotonic()

    def discard(self) -> None:
        """Remove the checkpoint and its stamp. Anything else in the folder is somebody's own."""
        self._path.unlink(missing_ok=True)
        (self.folder / STAMP).unlink(missing_ok=True)
        if not any(self.folder.iterdir()):
            self.folder.rmdir()
