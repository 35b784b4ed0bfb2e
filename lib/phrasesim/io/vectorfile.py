"""Other people's word vectors: word2vec, fastText, GloVe, Turian, SENNA and Socher's `.mat`."""

import csv
import logging
import re
import unicodedata
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, takewhile, zip_longest
from pathlib import Path
from statistics import mode
from typing import IO, Any

import numpy as np

from phrasesim.arrays import Matrix, Vector, as_floats
from phrasesim.errors import InputError, PhrasesimWarning
from phrasesim.io.archives import exists, one_member, peek
from phrasesim.io.decoding import FIRST_BLOCK_BYTES, open_text
from phrasesim.io.originals import is_matlab, is_typedm, matlab_entries, read_typedm
from phrasesim.io.vectorobjects import PICKLE, Entries, entries_of, numpy_entries, read_word_list
from phrasesim.spaces.space import Space
from phrasesim.text.tokens import COMPOUND, words_to_look_up

MAX_LINE_CHARACTERS = 2_000_000

Line = tuple[int, str]

_SAMPLE_LINES = 100
_HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+([1-9]\d{0,11})[ \t]*(?:\r?\n|\r|$)")
_BLANK = re.compile(r"[ \t\n]")
_NUMBER = re.compile(rb"(?i)[-+]?(?:(?:\d++[.,]?\d*+|[.,]\d++)(?:e[-+]?\d+)?|nan|inf(?:inity)?)")
#: A line that ends in ",0.5,2" or ";0,5;2". Decimal commas alone, as in "0,5 0,2", do not match.
_CSV = re.compile(r'([,;]) ?"?-?\d[\deE.,+-]*"?\1 ?"?-?\d[\deE.,+-]*"?[,;\s]*$')
#: Names of columns, as in "word x y" and "V1 V2"; or their numbers, as pandas writes them.
_NAMES = re.compile(
    r"(?i)(\s*(?!nan)[a-z][\w.]*+){2,}+\s*|\s?(word|token|term|index)?\s+(0\s+1|1\s+2)[\d\s]*"
)
_UNDECODED = re.compile("[\udc80-\udcff]")

log = logging.getLogger(__name__)


def needed_words(phrases: Iterable[str]) -> set[str]:
    """Every word that the phrases may look up: "e-mail" whole, and "e" and "mail" failing that."""
    text = unicodedata.normalize("NFC", " ".join(phrases))
    whole = {_key(compound) for compound in COMPOUND.findall(text)}
    return whole | set(words_to_look_up(text, ()).values())


def _key(word: str) -> str:
    if _UNDECODED.search(word):  # in a binary file, or beyond a text file's first block
        word = _bytes(word).decode("cp1252", "replace")
    return unicodedata.normalize("NFC", word).lower().replace("’", "'")


class _Vocabulary:
    """Collects the wanted vectors under lower-case keys. A lower-case entry wins, or the first."""

    def __init__(self, name: str, words: Collection[str] | None) -> None:
        self.name = name
        self._wanted = None if words is None else set(map(_key, words))
        self._entries: dict[str, tuple[str, Vector]] = {}
        self._clashes: set[str] = set()
        self._first_words: list[str] = []

    def wants(self, word: str) -> bool:
        if len(self._first_words) < 3:
            self._first_words += {word} - {*self._first_words}
        return self._wanted is None or _key(word) in self._wanted

    def add(self, word: str, numbers: Any) -> None:
        if not self.wants(word):
            return
        try:
            vector = numbers if getattr(numbers, "dtype", None) == "f4" else as_floats(numbers)
        except (TypeError, ValueError) as error:
            raise InputError(f"{self.name}: the vector of {word!r} is not all numbers") from error
        if not np.isfinite(vector).all():
            raise InputError(f"{self.name}: the vector of {word!r} holds NaN or infinity")
        key = _key(word)
        spelling, earlier = self._entries.setdefault(key, (word, vector))
        if word == key != spelling:
            self._entries[key] = word, vector
        elif word == spelling and earlier is not vector and not np.array_equal(earlier, vector):
            self._clashes.add(key)

    def space(self) -> Space:
        if self._clashes:
            clash = f"{self.name} gives {min(self._clashes)!r} two different vectors"
            if self._wanted is not None:
                raise InputError(f"{clash}: delete one")
            message = f"{clash}; the {len(self._clashes)} such word(s) are left out"
            warnings.warn(message, PhrasesimWarning, stacklevel=4)
        vectors = {key: v for key, (_, v) in self._entries.items() if key not in self._clashes}
        if not self._first_words:
            raise InputError(f"{self.name} holds no vectors that are indexed by words")
        if not vectors:
            raise InputError(
                f"{self.name} holds none of the words that are needed: its own are written like "
                f"{', '.join(map(repr, self._first_words))}, and phrases must spell them alike"
            )
        shapes = sorted({vector.shape for vector in vectors.values()})
        if len(shapes) > 1 or len(shapes[0]) != 1:
            raise InputError(f"{self.name} must give each word one row of numbers, not {shapes}")
        matrix = np.array(list(vectors.values()))
        _refuse_counts(matrix[:_SAMPLE_LINES], self.name)
        return Space(list(vectors), matrix, "vectors")


def _refuse_counts(rows: Matrix, name: str) -> None:
    """A column or two of whole numbers among fractions would outweigh all the others."""
    whole = (rows % 1 == 0).all(axis=0)
    counts = whole & (rows.max(axis=0) >= (10 if len(rows) < 10 else 2))
    if 0 < counts.sum() <= min(2, (~whole).sum()) and (rows[:, ~whole] % 1 != 0).mean() > 0.5:
        raise InputError(
            f"{name} has only whole numbers in dimension {counts.argmax() + 1}, like a count or an "
            "ID: take that column out, or if it belongs, pass Space(words, matrix) in Python"
        )


def read_space(source: Any, words: Collection[str] | None) -> Space:
    """The vectors of `words`, or of all, from a path or from another library's object."""
    name = str(source) if isinstance(source, Path) else f"the {type(source).__name__}"
    vocabulary = _Vocabulary(name, words)
    if not isinstance(source, Path) or source.is_dir():
        _read_entries(entries_of(source, words), vocabulary)
    elif source.suffix in (".npy", ".npz"):
        _read_entries(numpy_entries(source), vocabulary)
    elif source.suffix in (".pt", ".pth", ".pkl", ".pickle"):
        raise InputError(f"{name} {PICKLE}")
    else:
        with one_member(source) as stream:
            if is_typedm(peek(stream)):
                return read_typedm(stream, name).space
            _read_file(stream, source, vocabulary)
    space = vocabulary.space()
    log.info("read %s: vectors of %d dimensions for %d words", name, space.dim, len(space.keys))
    return space


def _read_entries(entries: Entries, vocabulary: _Vocabulary) -> None:
    for word, vector in entries:
        if isinstance(word, str | bytes):  # pandas reads the word "null" as NaN
            vocabulary.add(_text(word) if isinstance(word, bytes) else str(word), vector)


def _read_file(stream: IO[bytes], path: Path, vocabulary: _Vocabulary) -> None:
    """Lines for other words are counted but not parsed, which is where the speed comes from."""
    start = peek(stream, FIRST_BLOCK_BYTES)
    header = _HEADER.match(start)
    if re.match(rb"\x80[\x02-\x05]", start):
        raise InputError(f"{path} {PICKLE}")
    if is_matlab(start):
        _read_entries(matlab_entries(stream, str(path)), vocabulary)
    elif header and _is_binary(start[header.end() :], dim=int(header[2])):
        stream.read(header.end())
        _read_binary(stream, int(header[1]), int(header[2]), vocabulary)
    else:
        text = open_text(stream, str(path), errors="surrogateescape")
        _read_text(_lines(text, path), path, vocabulary)


def _bytes(text: str) -> bytes:
    """Bytes split at ASCII blanks only, so a no-break space stays inside its token."""
    return text.encode("utf-8", "surrogateescape")


def _text(word: bytes) -> str:
    return word.decode("utf-8", "surrogateescape")


def _width(line: bytes) -> int:
    """How many numbers end a line, after at least one field for the word."""
    after_word = line.split()[1:]
    return len(list(takewhile(_NUMBER.fullmatch, reversed(after_word))))


def _is_binary(body: bytes, dim: int) -> bool:
    first_line = b"".join(body.lstrip().splitlines()[:1])
    if _width(first_line) >= dim:
        return False
    first_vector = body.partition(b" ")[2][: 4 * dim]
    return bool(re.search(rb"[\x00-\x08\x0e-\x19\x80-\xff]", first_vector))


def _read_binary(stream: IO[bytes], count: int, dim: int, vocabulary: _Vocabulary) -> None:
    """Each entry is a word, a space, and `dim` numbers of four bytes."""
    held, at, done = b"", 0, 0
    while done < count:
        gap = held.find(b" ", at)
        end = gap + 1 + 4 * dim
        if gap >= 0 and end <= len(held):
            word = _text(held[at:gap].lstrip(b"\r\n"))
            if vocabulary.wants(word):
                vocabulary.add(word, np.frombuffer(held, "<f4", dim, gap + 1).copy())
            at, done = end, done + 1
            continue
        more = stream.read(1 << 20)
        if not more or len(held) - at > MAX_LINE_CHARACTERS:
            raise InputError(f"{vocabulary.name} is damaged or cut off: {done} of {count} words")
        held, at = held[at:] + more, 0
    if (held[at:] + stream.read(16)).strip():
        raise InputError(f"{vocabulary.name} holds more than the {count} words of its header")


def _lines(text: IO[str], path: Path) -> Iterator[Line]:
    """The lines that are not blank, with their numbers."""
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_LINE_CHARACTERS:
            limit = f"the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise InputError(f"{path}, line {number} is longer than {limit}")
        if line.strip(" \t\n\x1a,;"):  # a spreadsheet saves an empty row as ",,,"
            yield number, line


def _read_text(lines: Iterator[Line], path: Path, vocabulary: _Vocabulary) -> None:
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (mark := _CSV.search(sample[-1][1][-100:])):
        lines = (
            (number, " ".join(next(csv.reader([line], delimiter=mark[1]))))
            for number, line in chain(sample, lines)
        )
        sample = list(islice(lines, _SAMPLE_LINES))
    header = _HEADER.fullmatch(_bytes(sample[0][1])) if sample else None
    if sample and _NAMES.fullmatch(sample[0][1]):
        sample, header = sample[1:], None
    sample = sample[1:] if header else sample
    width = mode([_width(_bytes(line)) for _, line in sample] or [0])
    dim = int(header[2]) if header else width
    if not dim:
        raise InputError(f"{path} is not a file of word vectors: no line is a word and numbers")
    if width > dim:
        raise InputError(f"{path} has {width} numbers a word, and its header promises {dim}")
    lines = chain(sample, lines)
    if not header and all(re.match(r"\s*-?\d+\.\d", line) for _, line in sample):
        lines, dim = _with_senna_words(lines, path), dim + 1

    count = 0
    for number, line in lines:
        count += 1
        first_field = _BLANK.split(line.lstrip(" \t"), maxsplit=1)[0]
        if vocabulary.wants(first_field):
            vocabulary.add(*_parse(number, line, dim, path))
    if count:
        _parse(number, line, dim, path)  # a cut-off file shows in its last line
    if header and count != int(header[1]):
        raise InputError(f"{path} has {count} words, and its header promises {int(header[1])}")


def _parse(number: int, line: str, dim: int, path: Path) -> tuple[str, Vector]:
    fields = _bytes(line).rsplit(None, dim)
    blank_token = line[0] == " " and len(fields) == dim
    with suppress(ValueError, IndexError):
        word = b" " if blank_token else fields.pop(0).strip()
        vector = np.array(b" ".join(fields).replace(b",", b".").split(), np.float32).reshape(dim)
        if not (_width(word) and b"." in word.split()[-1]):  # "route 66" is a word
            return _text(word), vector
    raise InputError(f"{path}, line {number}: expected a word and {dim} numbers")


def _with_senna_words(lines: Iterator[Line], path: Path) -> Iterator[Line]:
    places = (path.with_name("words.lst"), path.absolute().parent.parent / "hash" / "words.lst")
    place = next(filter(exists, places), None)
    if place is None:
        raise InputError(f"{path} has numbers but no words: put SENNA's words.lst beside it")
    words = read_word_list(place)
    for word, line in zip_longest(words, lines):
        if word is None or line is None:
            raise InputError(f"{path} needs {len(words)} lines, one for each word of {place}")
        yield line[0], f"{word} {line[1]}"
