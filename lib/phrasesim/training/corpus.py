"""Streams a corpus as passages in which only a blank line or punctuation ends a sentence."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from phrasesim.datasets.sources import corpus_archives, locate
from phrasesim.errors import InputError
from phrasesim.text.tokens import SENTENCE_END

BLOCK_CHARACTERS = 1 << 20

_DECOMPRESSORS: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_DAMAGE = (EOFError, OSError, lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile)
_WIKI_MARKUP = re.compile(r"<(?:doc id=[^\n]*|/doc)>")


@dataclass(frozen=True)
class Corpus:
    """The project's five archives, or any file or folder of plain or compressed text."""

    path: Path | None = None
    encoding: str = "utf-8"

    def digests(self) -> dict[str, str]:
        """What identifies the corpus, in checkpoints and in a model's record."""
        if self.path is None:
            return {name: archive.sha256 for name, archive in corpus_archives().items()}
        listing = hashlib.sha256()
        for file in _files(self.path):
            with file.open("rb") as stream:
                listing.update(hashlib.file_digest(stream, "sha256").digest())
        return {"own": listing.hexdigest()}

    def passages(self) -> Iterator[str]:
        if self.path is None:
            for archive in corpus_archives().values():
                for name, data in archive.read(locate(archive)):
                    yield from _passages(name, io.BytesIO(data), "utf-8")
            return
        try:
            codecs.lookup(self.encoding)
        except LookupError:
            raise InputError(f"there is no encoding named {self.encoding!r}") from None
        for file in _files(self.path):
            try:
                with file.open("rb") as stream:
                    for name, member in _unpack(str(file), stream):
                        yield from _passages(name, member, self.encoding)
            except _DAMAGE as error:
                raise InputError(f"{file} is damaged or cut off: {error}") from error


def _is_hidden(path: PurePath) -> bool:
    litter = ("__MACOSX", "Thumbs.db", "desktop.ini")
    return any((part[0] == "." and part != "..") or part in litter for part in path.parts)


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"the corpus {path} does not exist")
    if path.is_file():
        return [path]
    files = (file for file in path.rglob("*") if file.is_file())
    return sorted(file for file in files if not _is_hidden(file.relative_to(path)))


def _peek(stream: IO[bytes]) -> bytes:
    start = stream.read(512)
    stream.seek(0)
    return start


def _unpack(name: str, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """The plain files inside any nesting of gzip, bzip2, xz, zip and tar, told by content."""
    start = _peek(stream)
    for magic, decompress in _DECOMPRESSORS.items():
        if start.startswith(magic):
            with decompress(stream) as inner:
                yield from _unpack(name, inner)
            return
    if start.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(stream) as folder:
            for entry in sorted(folder.namelist()):
                if not entry.endswith("/") and not _is_hidden(PurePath(entry)):
                    with folder.open(entry) as inner:
                        yield from _unpack(f"{name}:{entry}", inner)
    elif start[257:263] in (b"ustar\x00", b"ustar "):
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                wanted = member.isfile() and not _is_hidden(PurePath(member.name))
                if wanted and (content := archive.extractfile(member)):
                    yield from _unpack(f"{name}:{member.name}", content)
    else:
        yield name, stream


def _blocks(name: str, stream: IO[bytes], encoding: str) -> Iterator[str]:
    start = _peek(stream)
    if start.startswith(codecs.BOM_UTF8):
        encoding = "utf-8-sig"
    elif start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    binary = InputError(f"{name} is binary, not text (if it is UTF-16, say so with --encoding)")
    text = io.TextIOWrapper(stream, encoding)
    try:
        while block := text.read(BLOCK_CHARACTERS):
            if "\0" in block:
                raise binary
            yield block
    except UnicodeError as error:
        if b"\0" in start:
            raise binary from error
        raise InputError(
            f"{name} is not {encoding} text: name its encoding, as in --encoding cp1252"
        ) from error


def _passages(name: str, stream: IO[bytes], encoding: str) -> Iterator[str]:
    rest, line_ends_sentence = "", None
    for block in _blocks(name, stream, encoding):
        if line_ends_sentence is None:
            line_ends_sentence = _line_ends_sentence(block)
        text = rest + (block.replace("\n", "\n\n") if line_ends_sentence else block)
        cut = _last_break(text) if len(block) == BLOCK_CHARACTERS else len(text)
        yield _WIKI_MARKUP.sub("", text[:cut])
        rest = text[cut:]
    if rest:
        yield _WIKI_MARKUP.sub("", rest)


def _line_ends_sentence(sample: str) -> bool:
    """True of WikiExtractor's output, and of text with under one full stop in 1,000 characters."""
    return sample.startswith("<doc id=") or 1000 * sum(map(sample.count, ".?!")) < len(sample)


def _last_break(text: str) -> int:
    """Where to cut so as to split no paragraph, failing that no sentence, failing that no word."""
    if (paragraph := text.rfind("\n\n")) > 0:
        return paragraph
    sentence = max((match.end() for match in SENTENCE_END.finditer(text)), default=0)
    return sentence or text.rfind(" ") + 1 or len(text)
