"""A model's scores, for use without the model. The pairs' text is not kept."""

import hashlib
import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.errors import InputError
from phrasesim.files import DATA, atomic
from phrasesim.models.scorers import pairwise
from phrasesim.spaces.modelfile import Record

#: Version 2 has null for a pair that the model cannot score.
FORMAT_VERSION = 2
SCORES = DATA / "scores"


def _fingerprint(first: str, second: str) -> str:
    return hashlib.sha256(f"{first}\n{second}".encode()).hexdigest()[:12]


def write_scores(path: Path, record: Record, scored: pd.DataFrame, keep_old: bool) -> None:
    """Store the `similarity` of each `phrase1` and `phrase2` as JSON, a pair on each line."""
    pairs = map(_fingerprint, scored["phrase1"], scored["phrase2"])
    values = (None if np.isnan(s) else float(f"{s:.8g}") for s in scored["similarity"])
    scores = dict(zip(pairs, values, strict=True))
    contents = {"format_version": FORMAT_VERSION, **record, "scores": scores}
    with atomic(path, Path.read_bytes if keep_old else None) as scratch:
        scratch.write_bytes(f"{json.dumps(contents, indent=0)}\n".encode())


def shipped_scores() -> list[str]:
    return sorted(path.stem for path in SCORES.glob("*.json"))


class NotStoredError(InputError):
    """A file of scores lacks a pair."""


class StoredScores:
    """A scorer that looks its answers up: a shipped file by its name, or any by its path."""

    def __init__(self, name: str | Path) -> None:
        shipped = SCORES / f"{name}.json"
        self._path = shipped if isinstance(name, str) and shipped.is_file() else Path(name)
        try:
            self.record = json.loads(self._path.read_bytes())
            version = self.record["format_version"]
            is_newer = version > FORMAT_VERSION
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise InputError(f"{name} is not a readable file of stored scores") from error
        if is_newer:
            raise InputError(f"{name} has format version {version}: upgrade phrasesim to open it")
        self._scores = self.record.pop("scores", None)
        if not isinstance(self._scores, dict) or not all(map(_is_score, self._scores.values())):
            raise InputError(f"{name} is damaged: its scores are not a number for each pair")

    @pairwise
    def __call__(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        scores = []
        for pair in zip(map(str, first), map(str, second), strict=True):
            if (key := _fingerprint(*pair)) not in self._scores:
                raise NotStoredError(
                    f"{self._path.name} holds no score for {pair}: it has only the pairs of the "
                    "tasks that `phrasesim score` was given"
                )
            scores.append(self._scores[key])
        # What counts as a tie depends on the precision that the model had.
        return np.array(scores, "float32" if self.record.get("precision") == "float32" else float)


def stored_judges(prompt: str) -> dict[str, StoredScores]:
    """The shipped judges that were asked `prompt`, smallest first, by size: `135M`, `1.7B`."""
    judges = [StoredScores(path) for path in SCORES.glob(f"judge-*-{prompt}.json")]
    judges.sort(key=lambda judge: judge.record["parameters"])
    return {_size(judge.record["parameters"]): judge for judge in judges}


def _size(weights: int) -> str:
    return f"{weights / 1e9:.1f}B" if weights >= 1e9 else f"{5 * round(weights / 5e6)}M"


def _is_score(value: object) -> bool:
    return value is None or (isinstance(value, int | float) and abs(value) <= sys.float_info.max)
