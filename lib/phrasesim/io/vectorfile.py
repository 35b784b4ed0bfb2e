"""Other people's word vectors: word2vec, fastText, GloVe, Turian, SENNA and Socher's `.mat`."""

import io
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice, takewhile
from pathlib import Path
from statistics import mode
from typing import IO

import numpy as np

from phrasesim.arrays import Vector
from phrasesim.errors import InputError, PhrasesimWarning
from phrasesim.io.archives import marked_encoding, opened, peek
from phrasesim.io.matlab import is_matlab, read_matlab
from phrasesim.spaces.space import Space
from phrasesim.text.tokens import COMPOUND, words_to_look_up

_SAMPLE_BYTES, _SAMPLE_LINES = 1 << 16, 100
_HEADER = re.compile(rb"\s*(\d+)[ \t]+([1-9]\d*)[ \t]*(?:\r?\n|\r|$)")
_FIRST_FIELD = re.compile(r"[ \t]*([^ \t\n]*)")
_NUMBER = re.compile(rb"(?i)[-+]?(?:(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)")
_NOTES = re.compile(r"(?i)(readme|licen[cs]e|copying|meta\.json)[^/]*$")


class _Vocabulary:
    """Collects the wanted vectors under lower-case keys, and notes what the reader should know."""

    def __init__(self, name: str, words: Collection[str] | None) -> None:
        self.name = name
        self._wanted = None if words is None else {word.lower() for word in words}
        self._vectors: dict[str, Vector] = {}
        self._spellings: set[str] = set()
        self.oddities: dict[str, Counter[str]] = {}

    def note(self, oddity: str, word: str) -> None:
        self.oddities.setdefault(oddity, Counter())[word] += 1

    def wants(self, word: str) -> bool:
        return self._wanted is None or self._tidy(word).lower() in self._wanted

    def add(self, word: str, vector: Vector) -> None:
        if not self.wants(word):
            return
        word = self._tidy(word)
        if not np.isfinite(vector).all():
            raise InputError(f"{self.name}: the vector of {word!r} holds NaN or infinity")
        if word in self._spellings:
            self.note("have more than one vector, of which the first is used", word)
        elif word == word.lower() or word.lower() not in self._vectors:
            self._vectors[word.lower()] = vector
        self._spellings.add(word)

    def _tidy(self, word: str) -> str:
        if word.isascii():
            return word
        if re.search("[\udc80-\udcff]", word):
            word = _bytes(word).decode("cp1252", "replace")
            self.note("are not UTF-8, and were read as Windows-1252", word)
        return unicodedata.normalize("NFC", word)

    def space(self) -> Space:
        if not self._vectors:
            lack = "no vectors" if self._wanted is None else "none of the words that are needed"
            raise InputError(f"{self.name} holds {lack}")
        for oddity, words in self.oddities.items():
            message = f"{self.name}: {len(words)} word(s), such as {min(words)!r}, {oddity}"
            warnings.warn(message, PhrasesimWarning, stacklevel=4)
        return Space(list(self._vectors), np.array(list(self._vectors.values())), "vectors")


def needed_words(phrases: Iterable[str]) -> set[str]:
    """Every word that the phrases may look up: "e-mail" whole, and "e" and "mail" failing that."""
    text = unicodedata.normalize("NFC", " ".join(phrases)).replace("’", "'")
    whole = {compound.lower() for compound in COMPOUND.findall(text)}
    return whole | set(words_to_look_up(text, ()).values())


@contextmanager
def one_member(path: Path) -> Iterator[IO[bytes]]:
    """The one file in `path`, or the one that it names, as in `glove.zip/glove.50d.txt`."""
    file = next(place for place in (path, *path.parents) if place.exists())
    with opened(file) as members:
        names = [name for name, _ in members]
    fits = [n for n in names if Path(n) == path] or [n for n in names if not _NOTES.search(n)]
    if len(fits) != 1 or path not in (file, Path(fits[0])):
        raise InputError(f"name one of the files in {file}: {', '.join(fits[:10]) or 'none'}")
    with opened(file) as members:
        yield next(stream for name, stream in members if name == fits[0])


def read_vectors(stream: IO[bytes], path: Path, words: Collection[str] | None = None) -> Space:
    """The vectors of `words`, or of all. A lower-case entry wins over other spellings.

    Lines for other words are counted but not parsed, which is where the speed comes from.
    """
    vocabulary, start = _Vocabulary(str(path), words), peek(stream, _SAMPLE_BYTES)
    if is_matlab(start):
        _read_matlab(stream, vocabulary)
    elif (header := _HEADER.match(start)) and _is_binary(start[header.end() :], int(header[2])):
        stream.read(header.end())
        _read_binary(stream, int(header[1]), int(header[2]), vocabulary)
    else:
        text = io.TextIOWrapper(stream, marked_encoding(start) or "utf-8", "surrogateescape")
        try:
            _read_text(text, path, vocabulary)
        except UnicodeError as error:
            raise InputError(f"{path} is damaged or cut off: {error}") from error
    return vocabulary.space()


def _bytes(text: str) -> bytes:
    """Bytes split at ASCII blanks only, so a no-break space stays inside its token."""
    return text.encode("utf-8", "surrogateescape")


def _text(word: bytes) -> str:
    return word.decode("utf-8", "surrogateescape")


def _width(line: bytes) -> int:
    """How many numbers end a line, after at least one field for the word."""
    return len(list(takewhile(_NUMBER.fullmatch, line.split()[:0:-1])))


def _is_binary(body: bytes, dim: int) -> bool:
    if _width(b"".join(body.lstrip().splitlines()[:1])) >= dim:
        return False
    return bool(re.search(rb"[\x00-\x08\x0e-\x19\x80-\xff]", body.partition(b" ")[2][: 4 * dim]))


def _read_binary(stream: IO[bytes], count: int, dim: int, vocabulary: _Vocabulary) -> None:
    held, at = b"", 0
    for number in range(count):
        while (gap := held.find(b" ", at)) < 0 or gap + 1 + 4 * dim > len(held):
            if not (more := stream.read(1 << 20)):
                raise InputError(f"{vocabulary.name} is cut off: {number} of {count} words")
            held, at = held[at:] + more, 0
        if vocabulary.wants(word := _text(held[at:gap].lstrip(b"\r\n"))):
            vocabulary.add(word, np.frombuffer(held, "<f4", dim, gap + 1).copy())
        at = gap + 1 + 4 * dim
    if (held[at:] + stream.read(16)).strip():
        raise InputError(f"{vocabulary.name} holds more than the {count} words of its header")


def _read_text(text: Iterable[str], path: Path, vocabulary: _Vocabulary) -> None:
    lines = ((number, line) for number, line in enumerate(text, 1) if line.strip(" \t\n\x1a"))
    sample = list(islice(lines, _SAMPLE_LINES))
    if header := _HEADER.fullmatch(_bytes(sample[0][1])) if sample else None:
        del sample[0]
    dim = int(header[2]) if header else mode([_width(_bytes(x)) for _, x in sample] or [0])
    if not dim:
        raise InputError(f"{path} is not a file of word vectors: no line is a word and numbers")
    rows: Iterable[tuple[int, str]] = chain(sample, lines)
    if not header and all(re.match(r"\s*-?\d+\.\d", line) for _, line in sample):
        rows, dim = _with_senna_words(rows, path), dim + 1
    count, last = 0, None
    for last in rows:
        count += 1
        if vocabulary.wants(_FIRST_FIELD.match(last[1])[1]):  # type: ignore[index]
            vocabulary.add(*_parse(*last, dim, vocabulary))
    if last:
        _parse(*last, dim, vocabulary)  # a cut-off file shows in its last line
    if header and count != int(header[1]):
        raise InputError(f"{path} has {count} words, and its header promises {int(header[1])}")


def _parse(number: int, line: str, dim: int, vocabulary: _Vocabulary) -> tuple[str, Vector]:
    fields = _bytes(line).rsplit(None, dim)
    blank_token = line[0] == " " and len(fields) == dim
    word = b" " if blank_token else fields.pop(0).strip()
    try:
        vector = np.array(b" ".join(fields).replace(b",", b".").split(), np.float32).reshape(dim)
    except ValueError:
        raise InputError(
            f"{vocabulary.name}, line {number}: expected a word and {dim} numbers"
        ) from None
    if _width(word) and b"." in word.split()[-1]:
        vocabulary.note(f"may really be a word with more than {dim} numbers", _text(word))
    return _text(word), vector


def _with_senna_words(rows: Iterable[tuple[int, str]], path: Path) -> Iterator[tuple[int, str]]:
    places = (path.with_name("words.lst"), path.absolute().parent.parent / "hash" / "words.lst")
    if (place := next((place for place in places if place.is_file()), None)) is None:
        raise InputError(f"{path} has numbers but no words: put SENNA's words.lst beside it")
    listing = place.read_bytes()
    words = listing.decode(marked_encoding(listing) or "utf-8", "surrogateescape").split()
    try:
        for word, (number, line) in zip(words, rows, strict=True):
            yield number, f"{word} {line}"
    except ValueError:
        raise InputError(f"{path} needs {len(words)} lines, one for each word of {place}") from None


def _read_matlab(stream: IO[bytes], vocabulary: _Vocabulary) -> None:
    matrix, words = read_matlab(stream, vocabulary.name, "We", "words")
    if matrix.shape[1] != words.size:
        raise InputError(f"{vocabulary.name} has {words.size} words, but We is {matrix.shape}")
    for word, vector in zip(words.ravel(), matrix.T, strict=True):
        vocabulary.add("".join(np.ravel(word)).rstrip(), vector.astype(np.float32))
