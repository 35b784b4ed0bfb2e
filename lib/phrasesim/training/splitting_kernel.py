"""`SENTENCE_END` and the splitting of ASCII words, as one compiled pass over UTF-8 bytes."""

import sys
from functools import cache

import numpy as np
from numba import njit

from phrasesim.arrays import Vector
from phrasesim.text.tokens import ABBREVIATIONS, CLOSERS

_OTHER, _LETTER, _DIGIT, _BLANK = range(4)
_NEWLINE, _SPACE, _BANG, _STOP, _QUESTION = b"\n !.?"
_CLOSERS = np.array([ord(char) for char in CLOSERS])
#: Each abbreviation or initial as one number, a byte a letter.
_SHORT_FORMS = np.array(
    [
        int.from_bytes(word.encode(), "little")
        for word in (*ABBREVIATIONS, *"ABCDEFGHJKLMNOPQRSTUVWXYZ")
    ]
)
#: ASCII letters in lower case, other ASCII but digits as spaces, and all other bytes as they are.
_LOWER = np.frombuffer(
    bytes(byte if byte > 127 or chr(byte).isalnum() else _SPACE for byte in range(256)).lower(),
    np.uint8,
)


@cache
def _kinds() -> Vector:
    """For each code point, whether a regular expression takes it for a letter, digit or blank."""
    characters = np.arange(sys.maxunicode + 1, dtype=np.uint32).view("U1")
    kinds = np.full(len(characters), _OTHER, np.uint8)
    kinds[np.strings.isalnum(characters) | (characters == "_")] = _LETTER
    kinds[np.strings.isdecimal(characters)] = _DIGIT
    kinds[np.strings.isspace(characters)] = _BLANK
    return kinds


def split_text(text: bytes) -> Vector:
    """The text as chunks between spaces. The chunk of one zero byte parts sentences."""
    # Zeros around the text let the kernel look a few characters each way without checks.
    padded = np.frombuffer(b"\0" * 8 + text + b"\0" * 8, np.uint8)
    return _split(padded, _kinds())


@njit(cache=True, nogil=True)
def _split(text: Vector, kinds: Vector) -> Vector:
    out = np.empty(3 * len(text), np.uint8)
    out[0], out[1] = 0, _SPACE
    size, at = 2, 8
    while at < len(text) - 8:
        byte, end = text[at], 0
        if byte <= _QUESTION and byte != _SPACE:
            end = _sentence_end(text, at, kinds)
        if end:
            out[size], out[size + 1], out[size + 2] = _SPACE, 0, _SPACE
            size, at = size + 3, end
        else:
            out[size] = _LOWER[byte]
            size, at = size + 1, at + 1
    out[size], out[size + 1], out[size + 2] = _SPACE, 0, _SPACE
    return out[: size + 3]


@njit(inline="always")
def _sentence_end(text: Vector, at: int, kinds: Vector) -> int:
    """Where a match of `SENTENCE_END` that begins at `at` stops; 0 if there is none."""
    if text[at] == _NEWLINE:
        at += 1
        while text[at] != _NEWLINE and kinds[_character(text, at)] == _BLANK:
            at = _next(text, at)
        return at + 1 if text[at] == _NEWLINE else 0
    if text[at] != _STOP and text[at] != _QUESTION and text[at] != _BANG:
        return 0
    end = at + 1
    while _is_among(_character(text, end), _CLOSERS):
        end = _next(text, end)
    if kinds[_character(text, end)] != _BLANK:
        return 0
    if text[at] == _STOP:
        return 0 if _ends_abbreviation(text, at, kinds) else end
    if end == at + 1:
        return end
    # After a closing quotation mark, the sentence goes on if the next word is in lower case.
    following = end
    while kinds[_character(text, following)] == _BLANK:
        following = _next(text, following)
    return 0 if following >= len(text) - 8 or 97 <= text[following] <= 122 else end


@njit(inline="always")
def _ends_abbreviation(text: Vector, stop: int, kinds: Vector) -> bool:
    at = _previous(text, stop)
    if kinds[_character(text, at)] == _LETTER and text[at - 1] == _STOP:  # as in "e.g."
        return True
    word = 0
    for _ in range(5):
        character = _character(text, at)
        if kinds[character] == _OTHER or kinds[character] == _BLANK:
            return _is_among(word, _SHORT_FORMS)
        word = word << 8 | min(character, 255)
        at = _previous(text, at)
    return False


@njit(inline="always")
def _is_among(number: int, numbers: Vector) -> bool:
    at = 0
    while at < len(numbers) and numbers[at] != number:
        at += 1
    return at < len(numbers)


@njit(inline="always")
def _character(text: Vector, at: int) -> int:
    """The code point that begins at `at`."""
    code = int(text[at])
    if code < 0x80:
        return code
    end = _next(text, at)
    code &= 0x7F >> (end - at)
    for later in range(at + 1, end):
        code = code << 6 | text[later] & 0x3F
    return code


@njit(inline="always")
def _next(text: Vector, at: int) -> int:
    at += 1
    while text[at] & 0xC0 == 0x80:
        at += 1
    return at


@njit(inline="always")
def _previous(text: Vector, at: int) -> int:
    at -= 1
    while text[at] & 0xC0 == 0x80:
        at -= 1
    return at
