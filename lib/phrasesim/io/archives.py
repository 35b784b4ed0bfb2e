"""Opens files that may be compressed or archived, going by their content."""

import bz2
import codecs
import gzip
import lzma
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
_DAMAGE = (EOFError, OSError, lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile)

Members = Iterator[tuple[str, IO[bytes]]]


@contextmanager
def opened(path: Path) -> Iterator[Members]:
    """The plain files inside any nesting of gzip, bzip2, xz, zip and tar, with their names."""
    with path.open("rb") as stream:
        try:
            yield _unpack(str(path), stream)
        except _DAMAGE as error:
            raise InputError(f"{path} is damaged or cut off: {error}") from error


def is_hidden(path: PurePath) -> bool:
    litter = ("__MACOSX", "Thumbs.db", "desktop.ini")
    return any((part[0] == "." and part != "..") or part in litter for part in path.parts)


def peek(stream: IO[bytes], size: int = 512) -> bytes:
    start = stream.read(size)
    stream.seek(0)
    return start


def marked_encoding(start: bytes) -> str | None:
    """The encoding that a byte-order mark announces."""
    if start.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else None


def _unpack(name: str, stream: IO[bytes]) -> Members:
    start = peek(stream)
    for magic, decompress in _DECOMPRESSORS.items():
        if start.startswith(magic):
            with decompress(stream) as inner:
                yield from _unpack(name, inner)
            return
    if start.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(stream) as folder:
            for entry in sorted(folder.namelist()):
                if not entry.endswith("/") and not is_hidden(PurePath(entry)):
                    with folder.open(entry) as inner:
                        yield from _unpack(f"{name}/{entry}", inner)
    elif start[257:263] in (b"ustar\x00", b"ustar "):
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                wanted = member.isfile() and not is_hidden(PurePath(member.name))
                if wanted and (content := archive.extractfile(member)):
                    yield from _unpack(f"{name}/{member.name}", content)
    else:
        yield name, stream
