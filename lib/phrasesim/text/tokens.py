"""The one tokeniser, for training and evaluation alike."""

import re
import unicodedata
from collections.abc import Container
from functools import lru_cache

WORD = re.compile(r"[^\W_]+")

# Hindi and Thai write vowels as combining marks, which `WORD` does not count as letters.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
_PART = re.compile(rf"[^\W_](?:[^\W_]|[{_MARKS}\u200c\u200d])*")
COMPOUND = re.compile(rf"{_PART.pattern}(?:[-'’._]{_PART.pattern})*")

_ABBREVIATIONS = (
    "Mr Ms Dr St Mt Jr Sr Co No Lt vs al cf pp",
    "Mrs Inc Ltd Gen Col Rev Sen Rep Gov Fig vol",
    "Prof Capt Corp",
)
# A look-behind has a fixed width, hence one for each length of abbreviation.
_NO_ABBREVIATION = "".join(rf"(?<!\b(?:{'|'.join(row.split())})\.)" for row in _ABBREVIATIONS)
_CLOSERS = r"[\"'\u2019\u201d)\]_]"
SENTENCE_END = re.compile(
    r"[.?!\n](?:"
    rf"(?<=\.)(?<!\b[A-HJ-Z]\.)(?<!\.[^\W\d]\.){_NO_ABBREVIATION}{_CLOSERS}*(?=\s)"
    r"|(?<=[?!])(?=\s)"
    rf"|(?<=[?!]){_CLOSERS}+(?=\s+[^\sa-z])"
    r"|(?<=\n)[^\S\n]*\n"
    r")"
)


def tokenize(text: str) -> list[str]:
    """Lower-cased runs of letters and digits.

    Punctuation only separates, so raw text and text that another tool has already split give
    the same words.

    >>> tokenize("PCCW's 4.5%") == tokenize("PCCW 's 4.5 %") == ["pccw", "s", "4", "5"]
    True
    """
    return [word.lower() for word in WORD.findall(unicodedata.normalize("NFC", text))]


def words_to_look_up(text: str, vocabulary: Container[str]) -> dict[int, str]:
    """Each word under the place of its first token. A compound that is known stays whole.

    >>> words_to_look_up("E-mail an ex-wife", {"e-mail"})
    {0: 'e-mail', 2: 'an', 3: 'ex', 4: 'wife'}
    """
    words: dict[int, str] = {}
    for compound, parts in _compounds(text):
        words |= {min(parts): compound} if compound and compound in vocabulary else parts
    return words


@lru_cache(maxsize=20_000)  # every model of an experiment reads the same sentences
def _compounds(text: str) -> list[tuple[str, dict[int, str]]]:
    """Each compound with its parts by place. Plain words come in runs, with no compound."""
    found: list[tuple[str, dict[int, str]]] = []
    place = 0
    for compound in COMPOUND.findall(unicodedata.normalize("NFC", text).replace("’", "'")):
        parts = [compound] if compound.isalnum() else _PART.findall(compound)
        if len(parts) > 1 or not found or found[-1][0]:
            found.append((compound.lower() if len(parts) > 1 else "", {}))
        for part in parts:
            found[-1][1][place] = part.lower()
            place += 1 if part.isalnum() else len(WORD.findall(part))
    return found


def word_set(*lines: str) -> frozenset[str]:
    return frozenset(" ".join(lines).split())


def split_sentences(text: str) -> list[str]:
    """Split at final punctuation and at blank lines. A line end alone is a space.

    >>> split_sentences('Mr. Ash came\\nhome. "Who?" she asked.')
    ['Mr. Ash came home.', '"Who?" she asked.']
    """
    ends = [match.end() for match in SENTENCE_END.finditer(text)]
    pieces = (text[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True))
    return [" ".join(piece.split()) for piece in pieces if WORD.search(piece)]
