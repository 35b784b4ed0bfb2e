"""Archives and compressed files: a user's, known by their content, and those of our corpus."""

import bz2
import gzip
import hashlib
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

from phrasesim.datasets.sources import Source, registry
from phrasesim.errors import InputError

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_DECOMPRESSORS: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_BAD_ARCHIVE = (lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile)
DAMAGE = (EOFError, OSError, NotImplementedError, UnicodeError, *_BAD_ARCHIVE)
_NOTES = re.compile(r"(?i)(readme|licen[cs]e|copying|meta\.json)[^/]*$")

Members = Iterator[tuple[str, IO[bytes]]]


@contextmanager
def naming_damage(name: object) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise InputError(f"{name} is damaged or cut off: {error}") from error


@contextmanager
def opened(path: Path) -> Iterator[Members]:
    """The plain files inside any nesting of gzip, bzip2, xz, zip and tar, with their names."""
    with path.open("rb") as stream, naming_damage(path):
        yield unpack(str(path), stream)


@contextmanager
def one_member(path: Path) -> Iterator[IO[bytes]]:
    """The one file in `path`, or the one that it names, as in `glove.zip/glove.50d.txt`."""
    file = _file_on_disk(path)
    names = _names(file)
    data = [name for name in names if not _NOTES.search(name)] or names
    fits = data if path == file else [name for name in names if Path(name) == path]
    if len(fits) != 1:
        raise InputError(f"name one of the files in {file}: {', '.join(names[:10]) or 'none'}")
    with opened(file) as members:
        yield next(stream for name, stream in members if name == fits[0])


def is_member(path: Path) -> bool:
    """Whether `path` leads through a file, which must then be an archive."""
    return any(parent.is_file() for parent in path.parents)


def exists(path: Path) -> bool:
    """Whether there is such a file, on the disk or in an archive."""
    return path in map(Path, _names(_file_on_disk(path))) if is_member(path) else path.is_file()


def is_packed(start: bytes) -> bool:
    is_tar = start[257:263] in (b"ustar\x00", b"ustar ")
    return is_tar or start.startswith((*ZIP, *_DECOMPRESSORS))


def _file_on_disk(path: Path) -> Path:
    return next((parent for parent in path.parents if parent.is_file()), path)


def _names(file: Path) -> list[str]:
    with opened(file) as members:
        return [name for name, _ in members]


def is_hidden(path: PurePath) -> bool:
    litter = ("__MACOSX", "Thumbs.db", "desktop.ini")
    marks = (".", "~$")  # the second is Excel's lock on an open workbook
    return any((part.startswith(marks) and part != "..") or part in litter for part in path.parts)


def peek(stream: IO[bytes], size: int = 512) -> bytes:
    start = stream.read(size)
    stream.seek(0)
    return start


def unpack(name: str, stream: IO[bytes]) -> Members:
    if not is_packed(peek(stream)):
        yield name, stream
        return
    for inner_name, open_inner in contents(name, stream):
        with open_inner() as inner:
            yield from unpack(inner_name, inner)


def contents(name: str, stream: IO[bytes]) -> Iterator[tuple[str, Callable[[], Any]]]:
    """What lies directly inside a packed file, each with a function that opens it."""
    start = peek(stream)
    if start.startswith(ZIP):
        folder = zipfile.ZipFile(stream)
        for entry in sorted(folder.namelist()):
            if not entry.endswith("/") and not is_hidden(PurePath(entry)):
                yield f"{name}/{entry}", partial(_open_entry, folder, entry, f"{name}/{entry}")
    elif magic := next(filter(start.startswith, _DECOMPRESSORS), None):
        yield name, partial(_DECOMPRESSORS[magic], stream)
    else:
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                if member.isfile() and not is_hidden(PurePath(member.name)):
                    yield f"{name}/{member.name}", partial(archive.extractfile, member)


def _open_entry(folder: zipfile.ZipFile, entry: str, name: str) -> IO[bytes]:
    try:
        return folder.open(entry)
    except (RuntimeError, ValueError) as error:
        raise InputError(f"{name} needs a password, or is damaged: unpack it first") from error


@dataclass(frozen=True)
class Archive(Source):
    """A tar archive, of which only the members that match a pattern count."""

    members: str

    def read(self, path: Path) -> Iterator[tuple[str, bytes]]:
        """The matching members, named without the archive's top folder."""
        with tarfile.open(path, "r:*") as archive:
            for member in archive:
                name = member.name.partition("/")[2]
                if re.fullmatch(self.members, name) and (stream := archive.extractfile(member)):
                    yield name, stream.read()

    def digest(self, path: Path) -> str:
        try:
            hashes = {name: hashlib.sha256(data).hexdigest() for name, data in self.read(path)}
        except DAMAGE:
            return "unreadable"
        listing = "".join(f"{hashes[name]}  {name}\n" for name in sorted(hashes))
        return hashlib.sha256(listing.encode()).hexdigest()


def corpus_archives() -> dict[str, Archive]:
    # One file name for the mirror's xz and the download's gzip: tarfile goes by content.
    entries = registry()["corpus"].items()
    return {name: Archive(f"corpus-{name}.tar.xz", **entry) for name, entry in entries}
