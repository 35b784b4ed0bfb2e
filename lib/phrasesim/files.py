"""Where the shipped data lie, and how a file is written safely."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries the book's sources inside the package; a checkout has them at its top.
IS_CHECKOUT = not (_PACKAGE / "_book").is_dir()
BOOK = _PACKAGE.parents[1] if IS_CHECKOUT else _PACKAGE / "_book"
DATA = BOOK / "data"


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
