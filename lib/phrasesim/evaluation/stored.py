"""A model's scores, for use without the model. The pairs' text is not kept."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.errors import InputError
from phrasesim.files import DATA, atomic
from phrasesim.spaces.modelfile import Record

FORMAT_VERSION = 1
SCORES = DATA / "scores"


def _fingerprint(first: str, second: str) -> str:
    return hashlib.sha256(f"{first}\n{second}".encode()).hexdigest()[:12]


def write_scores(path: Path, record: Record, scored: pd.DataFrame) -> None:
    """Store the `similarity` of each `phrase1` and `phrase2` as JSON, a pair on each line."""
    pairs = map(_fingerprint, scored["phrase1"], scored["phrase2"])
    scores = {pair: float(f"{s:.8g}") for pair, s in zip(pairs, scored["similarity"], strict=True)}
    contents = {"format_version": FORMAT_VERSION, **record, "scores": scores}
    with atomic(path) as scratch:
        scratch.write_bytes(f"{json.dumps(contents, indent=0)}\n".encode())


class StoredScores:
    """A scorer that looks its answers up: a shipped file by its name, or any by its path."""

    def __init__(self, name: str | Path) -> None:
        shipped = SCORES / f"{name}.json"
        self._path = shipped if isinstance(name, str) and shipped.is_file() else Path(name)
        try:
            self.record = json.loads(self._path.read_bytes())
            self._scores, version = self.record.pop("scores"), self.record["format_version"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{name} is not a readable file of stored scores") from error
        if version > FORMAT_VERSION:
            raise InputError(f"{name} has format version {version}: upgrade phrasesim to open it")

    def __call__(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        for pair in zip(first, second, strict=True):
            if _fingerprint(*pair) not in self._scores:
                raise InputError(f"{self._path.name} holds no score for {pair}")
        return np.array([self._scores[pair] for pair in map(_fingerprint, first, second)])
