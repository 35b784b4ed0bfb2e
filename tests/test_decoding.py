"""Turning bytes into text."""

import io
import sys
from types import SimpleNamespace

import pytest

from phrasesim import PhrasesimError, PhrasesimWarning
from phrasesim.io.decoding import _chardet, decode, open_text


@pytest.mark.parametrize("opening", ["The cells had 5 µg of TGFβ1 for a day. ", "a 5 μl dose "])
@pytest.mark.parametrize("lines", [1, 20, 200])
def test_utf8_that_also_reads_as_windows_1252_is_utf8(opening, lines, recwarn):
    text = opening + "The dog sat on the mat and slept all day. " * lines
    assert decode(text.encode(), "a file") == text
    assert open_text(io.BufferedReader(io.BytesIO(text.encode())), "a file").read() == text
    assert not recwarn


@pytest.mark.filterwarnings("ignore:.*was read as")
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("старый человек,пожилая женщина", "cp1251"),
        ("stary człowiek,czerwone jabłko", "cp1250"),
        ("γέρος άνθρωπος,ηλικιωμένη γυναίκα", "cp1253"),
        ("老人,年老的女人", "gbk"),
    ],
)
def test_another_windows_encoding_does_not_pass_for_the_western(text, encoding):
    with pytest.raises(PhrasesimError, match="UTF-8"):
        decode(f"{text},5\n".encode(encoding) * 4, "a file")


def test_western_words_of_many_accents_are_read():
    text = "a créée,hääyö,þýðú,¿qué?,3 m³,coração\n" * 4
    with pytest.warns(PhrasesimWarning, match="Windows-1252"):
        assert decode(text.encode("cp1252"), "a file") == text


def test_an_old_chardet_in_memory_is_passed_over(monkeypatch):
    monkeypatch.setitem(sys.modules, "chardet", SimpleNamespace(__version__="5.2.0"))
    _chardet.cache_clear()
    assert decode("Müller".encode(), "a file") == "Müller"
