"""The checkpoint of a run of gradient descent."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from phrasesim.spaces.modelfile import Arrays, Record, read_model, write_model
from phrasesim.training.ownership import STAMP

SECONDS_BETWEEN_SAVES = 60.0


@dataclass
class Checkpoint:
    """Parameters and progress, saved whole once a minute."""

    folder: Path
    _saved_at: float = field(default_factory=time.monotonic)

    @property
    def _path(self) -> Path:
        return self.folder / "0.npz"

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
