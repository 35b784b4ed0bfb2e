"""Where the shipped data lie, and how a file is written safely."""

import filecmp
import os
import shutil
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from phrasesim.errors import InputError, OutputError, PhrasesimWarning

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries the book's sources inside the package; a checkout has them at its top.
IS_CHECKOUT = not (_PACKAGE / "_book").is_dir()
BOOK = _PACKAGE.parents[1] if IS_CHECKOUT else _PACKAGE / "_book"
DATA = BOOK / "data"


def with_home(path: str | Path) -> str:
    """`~` expanded. `Path.expanduser` would raise on a file named `~draft.csv`."""
    return os.path.expanduser(path)  # noqa: PTH111


def output_path(path: str | Path) -> Path:
    """Where a file or folder that a user named really lies, after `~` and links."""
    return Path(os.path.realpath(with_home(path)))


@contextmanager
def atomic(path: Path, made_with: Callable[[Path], object] | None = None) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block finishes.

    `made_with` reads a file's kind and settings. An old file for which it fails, or gives another
    answer than for the new one, is kept under another name.
    """
    with _scratch_for(path) as scratch:
        yield scratch
        if (target := output_path(path)).exists():
            shutil.copymode(target, scratch)
            if made_with and not _alike(target, scratch, made_with):
                _keep_beside(target)
        scratch.replace(target)


@contextmanager
def _scratch_for(path: Path) -> Iterator[Path]:
    target = output_path(path)
    scratch = target.with_name(f".{target.name[:50]}.{os.getpid()}.part")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{path} is a folder or a device: name the file to write")
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
    except OSError as error:
        # A failure in another file, or in a download, is not this file's.
        ours = (scratch, target, *target.parents)
        if not error.strerror or Path(error.filename or scratch) not in ours:
            raise
        why = "a file is in its folder's place" if type(error) is FileExistsError else None
        raise OutputError(f"cannot write {path}: {why or error.strerror}") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def check_writable(path: Path, inputs: Iterable[str | Path | None] = ()) -> None:
    """Fail now, and not after the long work that `path` is to hold. It may be none of `inputs`."""
    for source in map(output_path, filter(None, inputs)):
        # A source may lie inside an archive, which is then one of its parents.
        for file in filter(os.path.isfile, (source, *source.parents)):
            if (target := output_path(path)).exists() and target.samefile(file):
                raise InputError(f"{path} would replace the input {file}: name another file")
    with _scratch_for(path) as scratch:
        scratch.touch()


def _keep_beside(path: Path) -> None:
    """Rename a file that is in the way to NAME.old1.SUFFIX, or the next free number."""
    names = (path.with_name(f"{path.stem}.old{number}{path.suffix}") for number in count(1))
    kept = path.rename(next(name for name in names if not os.path.lexists(name)))
    message = f"the {path.name} that was there differs from the new one, and is kept as {kept}"
    warnings.warn(message, PhrasesimWarning, stacklevel=2)


def _alike(old: Path, new: Path, made_with: Callable[[Path], object]) -> bool:
    try:
        return filecmp.cmp(old, new, shallow=False) or made_with(old) == made_with(new)
    except Exception:  # the old file may be anything at all
        return False
