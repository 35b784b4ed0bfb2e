"""Turning bytes into text."""

import io
import sys
from types import SimpleNamespace

import pytest

from phrasesim.io.decoding import _chardet, decode, open_text


@pytest.mark.parametrize("opening", ["The cells had 5 µg of TGFβ1 for a day. ", "a 5 μl dose "])
@pytest.mark.parametrize("lines", [1, 20, 200])
def test_utf8_that_also_reads_as_windows_1252_is_utf8(opening, lines, recwarn):
    text = opening + "The dog sat on the mat and slept all day. " * lines
    assert decode(text.encode(), "a file") == text
    assert open_text(io.BufferedReader(io.BytesIO(text.encode())), "a file").read() == text
    assert not recwarn


def test_an_old_chardet_in_memory_is_passed_over(monkeypatch):
    monkeypatch.setitem(sys.modules, "chardet", SimpleNamespace(__version__="5.2.0"))
    _chardet.cache_clear()
    assert decode("Müller".encode(), "a file") == "Müller"
