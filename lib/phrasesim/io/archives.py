"""Opens files that may be compressed or archived, going by their content."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, Any

from phrasesim.errors import InputError

_DECOMPRESSORS: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
DAMAGE = (
    EOFError,
    OSError,
    NotImplementedError,
    UnicodeError,
    lzma.LZMAError,
    zlib.error,
    tarfile.TarError,
    zipfile.BadZipFile,
)
_NOTES = re.compile(r"(?i)(readme|licen[cs]e|copying|meta\.json)[^/]*$")

Members = Iterator[tuple[str, IO[bytes]]]


@contextmanager
def opened(path: Path) -> Iterator[Members]:
    """The plain files inside any nesting of gzip, bzip2, xz, zip and tar, with their names."""
    with path.open("rb") as stream:
        try:
            yield _unpack(str(path), stream)
        except DAMAGE as error:
            raise InputError(f"{path} is damaged or cut off: {error}") from error


@contextmanager
def one_member(path: Path) -> Iterator[IO[bytes]]:
    """The one file in `path`, or the one that it names, as in `glove.zip/glove.50d.txt`."""
    file = _file_on_disk(path)
    names = _names(file)
    if path == file:
        fits = [name for name in names if not _NOTES.search(name)] or names
    else:
        fits = [name for name in names if Path(name) == path]
    if len(fits) != 1:
        raise InputError(f"name one of the files in {file}: {', '.join(names[:10]) or 'none'}")
    with opened(file) as members:
        yield next(stream for name, stream in members if name == fits[0])


def is_member(path: Path) -> bool:
    """Whether `path` leads through a file, which must then be an archive."""
    return any(parent.is_file() for parent in path.parents)


def exists(path: Path) -> bool:
    """Whether there is such a file, on the disk or in an archive."""
    if is_member(path):
        return path in map(Path, _names(_file_on_disk(path)))
    return path.is_file()


def is_packed(start: bytes) -> bool:
    return start.startswith(tuple(_DECOMPRESSORS)) or is_zip(start) or _is_tar(start)


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _is_tar(start: bytes) -> bool:
    return start[257:263] in (b"ustar\x00", b"ustar ")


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


def _unpack(name: str, stream: IO[bytes]) -> Members:
    start = peek(stream)
    for magic, decompress in _DECOMPRESSORS.items():
        if start.startswith(magic):
            with decompress(stream) as inner:
                yield from _unpack(name, inner)
            return
    if is_zip(start):
        with zipfile.ZipFile(stream) as folder:
            for entry in zip_entries(folder):
                with open_entry(folder, entry, f"{name}/{entry}") as inner:
                    yield from _unpack(f"{name}/{entry}", inner)
    elif _is_tar(start):
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                content = archive.extractfile(member) if member.isfile() else None
                if content and not is_hidden(PurePath(member.name)):
                    yield from _unpack(f"{name}/{member.name}", content)
    else:
        yield name, stream


def zip_entries(folder: zipfile.ZipFile) -> list[str]:
    files = (entry for entry in folder.namelist() if not entry.endswith("/"))
    return sorted(entry for entry in files if not is_hidden(PurePath(entry)))


def open_entry(folder: zipfile.ZipFile, entry: str, name: str) -> IO[bytes]:
    try:
        return folder.open(entry)
    except RuntimeError as error:
        raise InputError(
            f"{name} needs a password, or is compressed in a rare way: unpack it first"
        ) from error
    except ValueError as error:
        raise InputError(f"{name} is damaged or cut off: {error}") from error
