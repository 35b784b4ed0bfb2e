"""Puts a new site in an old one's place. Only files that a build wrote are ever removed."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from phrasesim.errors import InputError

#: Lists the files of a build.
MANIFEST = ".phrasesim-site.json"
MANIFEST_VERSION = 1


def files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def write_manifest(site: Path, files: set[str]) -> None:
    manifest = {"version": MANIFEST_VERSION, "files": sorted(files | {MANIFEST})}
    (site / MANIFEST).write_text(json.dumps(manifest, indent=0), encoding="utf-8")


def listed_files(site: Path) -> set[str]:
    """What the site's last build wrote; nothing, if it left no list."""
    path = site / MANIFEST
    if not path.exists():
        return set()
    try:
        manifest = json.loads(path.read_text(encoding="utf-8"))
        version, files = manifest["version"], set(manifest["files"])
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged: choose another --out") from None
    if version != MANIFEST_VERSION:
        raise InputError(f"{site} was built by a newer phrasesim: upgrade, or choose another --out")
    return files


def require_replaceable(out: Path) -> None:
    """Refuse all but an earlier build, and a folder that holds only the likes of .git and CNAME."""
    if not out.exists():
        return
    if out.is_dir():
        is_bare = {entry.name for entry in out.iterdir()} <= {".git", ".nojekyll", "CNAME"}
        if listed_files(out) or is_bare:
            return
    raise InputError(f"{out} is not empty and holds no built site of this book: use another --out")


def replace(out: Path, new: Path) -> None:
    """Move `new` to `out`, with whatever its owner added to `out`. A failure changes nothing."""
    require_replaceable(out)
    if not out.exists():
        new.rename(out)
        return
    added = list(_added(out, new, listed_files(out)))
    for path in added:
        if (new / path).exists():
            raise InputError(f"the site needs the name {out / path}, which is taken: move it away")

    # Not a TemporaryDirectory: if even the undoing fails, the old site must outlive this call.
    holder = Path(tempfile.mkdtemp(prefix=f"{out.name}-previous-", dir=out.parent))
    previous = holder / out.name
    moves = [(out, previous), (new, out), *((previous / path, out / path) for path in added)]
    done = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            done.append((source, target))
    except BaseException as error:
        _undo(done, out, previous)
        holder.rmdir()
        if isinstance(error, OSError):
            raise InputError(f"{out} could not be replaced, and is as it was: {error}") from None
        raise
    shutil.rmtree(holder, ignore_errors=True)


def _undo(done: list[tuple[Path, Path]], out: Path, previous: Path) -> None:
    try:
        for source, target in reversed(done):
            target.rename(source)
    except OSError as error:
        raise InputError(
            f"{out} could not be replaced ({error}); what it held is now there or in {previous}"
        ) from None


def _added(out: Path, new: Path, own: set[str], folder: str = "") -> Iterator[str]:
    """The files, and whole folders, in `out` that no build wrote."""
    for entry in sorted((out / folder).iterdir()):
        name = folder + entry.name
        is_folder = entry.is_dir() and not entry.is_symlink()
        if is_folder and ((new / name).is_dir() or any(f.startswith(f"{name}/") for f in own)):
            yield from _added(out, new, own, f"{name}/")
        elif is_folder or name not in own:
            yield name
