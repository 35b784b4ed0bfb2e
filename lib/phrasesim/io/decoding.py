"""Turns bytes into text, for every reader. chardet tells the encoding."""

import io
import re
import sys
import warnings
from functools import cache
from importlib import import_module, metadata
from types import ModuleType
from typing import IO

from phrasesim.errors import InputError, PhrasesimWarning
from phrasesim.io.archives import naming_damage, peek

#: Offered every encoding that it knows, the library misreads short texts such as "Müller".
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
FIRST_BLOCK_BYTES = 1 << 16

#: What Windows-1252 makes of Mac Roman, UTF-8, Polish, and scripts other than the Latin.
_GARBLED = re.compile("[a-z][ŽŸŠ‡\u02c6]|[a-z]Ã[^\0-\x7f]|â€|[a-z][³¹¿][a-z]|[À-ÿ][¡-ÿ]{4}")


@cache
def _chardet() -> ModuleType:
    """Colab starts with an old chardet loaded, which stays in memory when pip upgrades it."""
    if import_module("chardet").__version__ != metadata.version("chardet"):
        for name in [name for name in sys.modules if name.partition(".")[0] == "chardet"]:
            del sys.modules[name]
    return import_module("chardet")


def encoding_of(source: bytes | IO[bytes]) -> str | None:
    """The codec for all these bytes, or for a stream by its first block; None if it is not text.

    >>> encoding_of("a café".encode()), encoding_of("a café".encode("utf-16")), encoding_of(b"\\0")
    ('utf-8', 'utf-16', None)
    """
    size = len(source) + 1 if isinstance(source, bytes) else FIRST_BLOCK_BYTES
    data = source if isinstance(source, bytes) else peek(source, size + 1)
    encoding = _chardet().detect(
        data.removesuffix(b"\x1a"),  # DOS ends a file with this
        include_encodings=ENCODINGS,
        max_bytes=size,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
    return "utf-8" if encoding == "ascii" else encoding


def decode(data: bytes, name: str) -> str:
    """The text of a whole file."""
    with naming_damage(name):
        text = data.decode(encoding := _announced(encoding_of(data), name))
    if "\0" in text:
        raise InputError(f"{name} is not text, or is damaged: it holds a null character")
    if encoding == "cp1252" and (garbled := _GARBLED.search(text)):
        raise InputError(f"{name} has garbled accents, as in {garbled[0]!r}: save it as UTF-8")
    return text


def open_text(stream: IO[bytes], name: str, errors: str = "strict") -> IO[str]:
    """The same for a stream that is too long to hold."""
    return io.TextIOWrapper(stream, _announced(encoding_of(stream), name), errors)


def _announced(encoding: str | None, name: str) -> str:
    if encoding is None:
        raise InputError(f"{name} is not UTF-8, UTF-16 or Windows-1252 text")
    if encoding == "cp1252":
        message = f"{name} is not UTF-8, and was read as Windows-1252"
        warnings.warn(message, PhrasesimWarning, stacklevel=3)
    return encoding
