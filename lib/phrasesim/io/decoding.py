"""Turns bytes into text, for every reader. charset-normalizer tells the encoding."""

import io
import warnings
from collections.abc import Sequence
from typing import IO

from charset_normalizer import from_bytes

from phrasesim.errors import InputError, PhrasesimWarning
from phrasesim.io.archives import peek

#: Offered every encoding that it knows, the library misreads short texts such as "Müller".
ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252")
FIRST_BLOCK_BYTES = 1 << 16

_GUESSES = {"cp1252": "Windows-1252", "utf_16_le": "UTF-16", "utf_16_be": "UTF-16"}


def encoding_of(data: bytes, among: Sequence[str] = ENCODINGS) -> str | None:
    """The codec that reads `data` and drops its byte-order mark; None if it is not text.

    >>> encoding_of("a café".encode()), encoding_of("a café".encode("utf-16")), encoding_of(b"\\0")
    ('utf_8_sig', 'utf_16', None)
    """
    matches = from_bytes(data, cp_isolation=list(among))
    # They come best first. But text is hardly ever valid UTF-8 by chance, so that match wins.
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        return None
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def decode(data: bytes, name: str) -> str:
    """The text of a whole file. An encoding that had to be guessed is named in a warning."""
    return data.decode(_announced(encoding_of(data), name))


def open_text(stream: IO[bytes], name: str, errors: str = "strict") -> IO[str]:
    """The same for a stream that is too long to hold. Its first block decides."""
    return io.TextIOWrapper(stream, _announced(encoding_of(first_block(stream)), name), errors)


def first_block(stream: IO[bytes]) -> bytes:
    """The start of a stream, cut so as not to end inside a character."""
    block = peek(stream, FIRST_BLOCK_BYTES)
    end = len(block)
    if end == FIRST_BLOCK_BYTES:
        while end and block[end - 1] > 127:
            end -= 4
    return block[:end]


def _announced(encoding: str | None, name: str) -> str:
    if encoding is None:
        raise InputError(f"{name} is not UTF-8, UTF-16 or Windows-1252 text")
    if encoding in _GUESSES:
        warnings.warn(
            f"{name} is not UTF-8, and was read as {_GUESSES[encoding]}: "
            "if its accents look wrong, save it as UTF-8",
            PhrasesimWarning,
            stacklevel=3,
        )
    return encoding
