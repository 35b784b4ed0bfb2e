"""Writes a whole set of files in place of the last one, as `files.atomic` does one file.

The set is a mapping from names such as `student/hw1.ipynb` to contents. A record in the folder
says what was written, which is how the next run tells those files from the user's own.
"""

import hashlib
import json
import logging
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from phrasesim.errors import InputError, OutputError

RECORD_VERSION = 2

log = logging.getLogger(__name__)


def read_folder(folder: Path) -> dict[str, bytes]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def write_folder(
    out: Path, files: Mapping[str, bytes], kind: str, ours: Iterable[str] = (), keep: bool = False
) -> None:
    """Put `files` in `out`, and take out the last set of this `kind`. A failure changes nothing.

    Args:
        ours: The files of a last set that was written with no record.
        keep: Move the last set, and whatever is in the way, to `old1`, `old2` and so on. Otherwise
            the last set is deleted, and a file that the user made or changed stops the writing.
    """
    files = {name: contents for name, contents in files.items() if name != _record_name(kind)}
    last = {*ours, *recorded(out, kind)}
    old = sorted(name for name in {*last, *files} if os.path.lexists(out / name))
    if not keep:
        require_unchanged(out, kind)
        if taken := [name for name in old if name not in last]:
            raise InputError(f"{out / taken[0]} is in the way: move it, or choose another --out")
    new = {_record_name(kind): _record(files), **files}
    try:
        kept = None
        if keep and any(name not in files or _read(out / name) != files[name] for name in old):
            kept = next(path for n in count(1) if not os.path.lexists(path := out / f"old{n}"))
        _swap(out, [*old, _record_name(kind)], new, kept)
    except OSError as error:
        raise OutputError(f"cannot write {out}: {error.strerror or error}") from error
    if kept:
        log.warning("the %d earlier files are kept in %s", len(old), kept)


def _swap(out: Path, old: list[str], new: Mapping[str, bytes], kept: Path | None) -> None:
    """All of `old` leave before any of `new` arrive, so not even a crash mixes the two."""
    out.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".writing-", dir=out))
    aside = kept or scratch / "old"
    moves = [(out / name, aside / name) for name in old if os.path.lexists(out / name)]
    moves += [(scratch / "new" / name, out / name) for name in new]
    try:
        for name, contents in new.items():
            (scratch / "new" / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / "new" / name).write_bytes(contents)
        with ExitStack() as undo:
            for source, target in moves:
                target.parent.mkdir(parents=True, exist_ok=True)
                source.rename(target)
                undo.callback(target.rename, source)
            undo.pop_all()
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        emptied = {folder for move in moves for path in move for folder in path.parents}
        for folder in sorted(emptied - {out, *out.parents}, reverse=True):
            with suppress(OSError):
                folder.rmdir()


def recorded(out: Path, kind: str) -> dict[str, str | None]:
    """The files of the last set that are still there, and the digests that they were given."""
    path = out / _record_name(kind)
    if not path.is_file():
        return {}
    try:
        record = json.loads(path.read_bytes())
        version, files = record["version"], record["files"]
        digests = dict.fromkeys(files) if version == 1 else dict(files)  # 1 had only the names
        inside = [name for name in digests if not Path(name).anchor and ".." not in name.split("/")]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged: choose another --out") from None
    if version not in (1, RECORD_VERSION):
        raise InputError(f"{out} is from a newer phrasesim: upgrade, or choose another --out")
    return {name: digests[name] for name in inside if name != path.name and (out / name).is_file()}


def write_record(out: Path, files: Mapping[str, bytes], kind: str) -> None:
    """Record a set that another program wrote into `out`."""
    (out / _record_name(kind)).write_bytes(_record(files))


def require_unchanged(out: Path, kind: str) -> None:
    for name, digest in recorded(out, kind).items():
        if digest and digest != _digest((out / name).read_bytes()):
            raise InputError(f"{out / name} has been changed: move it, or choose another --out")


def _record_name(kind: str) -> str:
    return f".phrasesim-{kind}.json"


def _record(files: Mapping[str, bytes]) -> bytes:
    digests = {name: _digest(contents) for name, contents in sorted(files.items())}
    return json.dumps({"version": RECORD_VERSION, "files": digests}, indent=0).encode()


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
