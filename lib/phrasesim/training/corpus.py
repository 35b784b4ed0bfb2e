"""Streams a corpus as passages in which only a blank line or punctuation ends a sentence."""

import codecs
import hashlib
import io
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from phrasesim.datasets.sources import locate
from phrasesim.errors import InputError
from phrasesim.io.archives import corpus_archives, is_hidden, opened, peek
from phrasesim.io.decoding import FIRST_BLOCK_BYTES, encoding_of, open_text
from phrasesim.text.tokens import SENTENCE_END
from phrasesim.training.markup import require_prose, without_tags
from phrasesim.training.resume import is_training_output

BLOCK_CHARACTERS = 1 << 20

_BNC_ROOT = re.compile(r"(?:\s*<[?!][^>]*>)*\s*<bncDoc\b")
_MARKED = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_WIKI_MARKUP = re.compile(r"<(?:doc id=[^\n]*|/doc)>")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    """The project's five archives, or any file or folder of text or BNC XML, compressed or not."""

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
                    yield from _passages(name, io.TextIOWrapper(io.BytesIO(data), "utf-8"))
            return
        try:
            codecs.lookup(self.encoding)
        except LookupError:
            raise InputError(f"there is no encoding named {self.encoding!r}") from None
        tagged = set()
        for file in _files(self.path):
            with opened(file) as members:
                for name, member in members:
                    for passage in _own_passages(name, member, self.encoding):
                        if (prose := without_tags(passage)) != passage:
                            tagged.add(name)
                        yield prose
        if tagged:
            log.info("read %d file(s) without their tags, such as %s", len(tagged), min(tagged))


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"the corpus {path} does not exist")
    if path.is_file():
        return [path]
    # The models and their checkpoints may lie inside the corpus's own folder.
    files = (file for file in path.rglob("*") if file.is_file() and not is_training_output(file))
    return sorted(file for file in files if not is_hidden(file.relative_to(path)))


def _bnc_sentences(name: str, stream: IO[bytes]) -> Iterator[str]:
    """The text of each `<s>`, which leaves out the header and the tags."""
    try:
        for _, element in ElementTree.iterparse(stream):
            if element.tag == "s":
                yield " ".join("".join(element.itertext()).split())
                element.clear()
    except ElementTree.ParseError as error:
        raise InputError(f"{name} is damaged or cut off: {error}") from error


def _own_passages(name: str, stream: IO[bytes], encoding: str) -> Iterator[str]:
    """Those of a user's file. A named encoding yields only to a byte-order mark."""
    block = peek(stream, FIRST_BLOCK_BYTES)
    is_named = codecs.lookup(encoding).name != "utf-8" and not block.startswith(_MARKED)
    if not is_named:
        encoding = encoding_of(stream) or ""
    start = block.decode(encoding or "ascii", "ignore")
    if _BNC_ROOT.match(start):
        return _bnc_sentences(name, stream)
    require_prose(start, name)
    if not encoding:
        raise InputError(f"{name} is binary, or text whose encoding needs naming with --encoding")
    return _passages(
        name, io.TextIOWrapper(stream, encoding) if is_named else open_text(stream, name)
    )


def _blocks(name: str, text: IO[str]) -> Iterator[str]:
    try:
        while block := text.read(BLOCK_CHARACTERS):
            if "\0" in block:
                raise InputError(f"{name} is binary, not text")
            yield block
    except UnicodeError as error:
        raise InputError(
            f"{name} is not in the encoding that it seemed to be: "
            "name the right one, as in --encoding cp1252"
        ) from error


def _passages(name: str, stream: IO[str]) -> Iterator[str]:
    rest, line_ends_sentence = "", None
    for block in _blocks(name, stream):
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
    return sample.startswith("<doc id=") or sum(map(sample.count, ".?!")) < len(sample) / 1000


def _last_break(text: str) -> int:
    """Where to cut so as to split no paragraph, failing that no sentence, failing that no word."""
    if (paragraph := text.rfind("\n\n")) > 0:
        return paragraph
    sentence = max((match.end() for match in SENTENCE_END.finditer(text)), default=0)
    return sentence or text.rfind(" ") + 1 or len(text)
