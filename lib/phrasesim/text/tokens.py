"""The one tokeniser, for training and evaluation alike."""

import re
import unicodedata

WORD = re.compile(r"[^\W_]+")

_ABBREVIATIONS = (
    "Mr Ms Dr St Mt Jr Sr Co No Lt vs al cf pp",
    "Mrs Inc Ltd Gen Col Rev Sen Rep Gov Fig vol",
    "Prof Capt Corp",
)
# A look-behind has a fixed width, hence one for each length of abbreviation.
_NO_ABBREVIATION = "".join(rf"(?<!\b(?:{'|'.join(row.split())})\.)" for row in _ABBREVIATIONS)
_CLOSERS = "[\"'\u2019\u201d)\\]_]"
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
