import bz2
import gzip
import io
import json
import lzma
import random
import tarfile
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phrasesim.datasets.sources import locate
from phrasesim.errors import DataUnavailableError, InputError
from phrasesim.io.archives import corpus_archives
from phrasesim.text.tokens import split_sentences, tokenize
from phrasesim.training import corpus as corpora
from phrasesim.training.corpus import Corpus
from phrasesim.training.encoding import BOUNDARY, encode

TEXT = "The café was\n  open. Mr. Ash came\nin.\n\nHe sat down.\n"
SENTENCES = [["the", "café", "was", "open"], ["mr", "ash", "came", "in"], ["he", "sat", "down"]]


def sentences(path, **options):
    passages = Corpus(path, **options).passages()
    return [tokenize(sentence) for passage in passages for sentence in split_sentences(passage)]


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a/text.gz", gzip.compress(data))
        archive.writestr("__MACOSX/a/._text", b"\0\0")
    return buffer.getvalue()


def tarred(data):
    buffer, info = io.BytesIO(), tarfile.TarInfo("./text.txt")
    info.size = len(data)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


@pytest.mark.parametrize(
    "pack", [bytes, gzip.compress, bz2.compress, lzma.compress, zipped, tarred]
)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n")]
)
def test_any_packing_gives_the_same_sentences(tmp_path, pack, encoding, newline):
    (tmp_path / "corpus").write_bytes(pack(TEXT.replace("\n", newline).encode(encoding)))
    assert sentences(tmp_path / "corpus") == SENTENCES


def test_blocks_are_cut_between_sentences(tmp_path, monkeypatch):
    monkeypatch.setattr(corpora, "BLOCK_CHARACTERS", 41)
    (tmp_path / "long.txt").write_text(TEXT * 20, encoding="utf-8")
    assert sentences(tmp_path) == SENTENCES * 20


@pytest.mark.parametrize(
    "text",
    [
        '<doc id="1" title="Cats">\nCats\n\nCats purr.\nA list\n</doc>\n',
        "cats\ncats purr\na list\n",
    ],
)
def test_a_line_end_ends_a_sentence_in_wiki_or_unpunctuated_text(tmp_path, text):
    (tmp_path / "text").write_text(text)
    assert sentences(tmp_path) == [["cats"], ["cats", "purr"], ["a", "list"]]


def test_a_named_encoding(tmp_path):
    (tmp_path / "old.txt").write_bytes(TEXT.encode("cp1252"))
    assert sentences(tmp_path, encoding="cp1252") == SENTENCES


@pytest.mark.parametrize(
    "tagged",
    [
        "The <I>caf&eacute;</I> was<br>open. Mr. Ash came in.<P>He sat down.",
        '<p class="a b">The café was open.</p><p>Mr.&nbsp;Ash came in</p><li>He sat down',
        "<a href=/x?a=1>The</a> caf<b>&#233;</b> was<br />\nopen. Mr. Ash came in. He sat down",
        "The café<!-- a\n\nnote --> was open. <script>var a;</script>Mr. Ash came in. He sat down.",
        'The café was open<td nowrap>Mr. Ash <input type="x"> came <ref>in</ref>. He sat down.',
        "The café was \\emph{open}. Mr. [[Ash]] came in. He sat down.",
    ],
)
def test_prose_with_tags_is_read_without_them(tmp_path, tagged):
    (tmp_path / "text").write_text(tagged, "utf-8")
    assert sentences(tmp_path) == SENTENCES


def test_what_only_looks_like_a_tag_stays(tmp_path):
    text = '[1] "Yes": the <unk> of AT&T; a <b and c> d'
    (tmp_path / "text").write_text(text)
    assert list(Corpus(tmp_path).passages()) == [text]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps([{"text": TEXT}] * 9, indent=1), "markup or JSON"),
        (json.dumps([TEXT] * 9), "markup or JSON"),
        (f"\\section{{One}} {TEXT}\n" * 9, "markup or JSON"),
        ("\\documentclass{article}\n" + TEXT * 90, "markup or JSON"),
        ("1\tThe\tthe\tDET\t_\t2\n" * 9, "markup or JSON"),
        ("the/DT dog/NN " * 9, "end in tags, as 'the/DT' does"),
    ],
    ids=["json", "list", "latex", "article", "conll", "tagged"],
)
def test_markup_is_no_corpus(tmp_path, text, cause):
    (tmp_path / "text").write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause):
        sentences(tmp_path)


def test_the_slate_articles_that_have_tags_are_read_without_them(tmp_path):
    archive = corpus_archives()["oanc-slate"]
    try:
        tagged = [data for _, data in archive.read(locate(archive)) if b"</" in data]
    except DataUnavailableError as error:
        pytest.skip(str(error).partition(";")[0])
    for number, data in enumerate(tagged):
        (tmp_path / f"{number}.txt").write_bytes(data)
    text = " ".join(Corpus(tmp_path).passages())
    assert "</" not in text
    assert len(text.split()) > 0.95 * len(b" ".join(tagged).split()) > 0


def encoded_sentences(text):
    words, ids = encode(text)
    return [
        part.split() for part in " ".join(words[n] for n in ids).split(BOUNDARY) if part.strip()
    ]


PIECES = [
    *"aIZ9 .?!\n\t\"')]_é—’”…½ßİΣ٣𝐀\x1c\x85\r\v\u00a0\u0301\u2003",
    *("Mr", "Prof", "vol", "e.g", "word", ". ", "? ", "\n\n", " \n"),
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_the_fast_encoder_is_the_tokeniser(text):
    assert encoded_sentences(text) == [tokenize(sentence) for sentence in split_sentences(text)]


def test_the_fast_encoder_is_the_tokeniser_on_a_long_jumble():
    text = "".join(random.Random(0).choices(PIECES, k=200_000))
    assert encoded_sentences(text) == [tokenize(sentence) for sentence in split_sentences(text)]


def test_the_encoder_numbers_more_words_than_two_bytes_can():
    words = [f"w{n}" for n in range(70_000)] * 2
    assert encoded_sentences(" ".join(words)) == [words]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"Too few words.", "too small"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"Plain words. " * 6000 + TEXT.encode("cp1252"), "--encoding"),
        (gzip.compress(TEXT.encode() * 20)[:-20], "cut off"),
    ],
    ids=["empty", "tiny", "binary", "encoding", "cut"],
)
def test_a_bad_corpus_gets_a_message_and_the_mended_one_trains(
    tmp_path, run, text, content, message
):
    command = (
        "train",
        "sds",
        "--corpus",
        tmp_path / "text",
        "--out",
        tmp_path / "out",
        "--workers",
        1,
    )
    (tmp_path / "text").write_bytes(content)
    status, _, error = run(*command)
    assert status == 2
    assert message in error.splitlines()[-1]
    assert not (tmp_path / "out" / "sds.npz").exists()
    (tmp_path / "text").write_text(text)
    assert run(*command)[0] == 0


@pytest.mark.parametrize("prolog", ["", '<?xml version="1.0"?>\n'])
def test_the_bncs_xml_gives_its_sentences_and_not_its_header(tmp_path, prolog):
    xml = """<bncDoc xml:id="A00"><teiHeader><title>A title</title></teiHeader><wtext><p>
        <s n="1"><w c5="AT0" hw="the">The </w><w>caf&#233; </w><mw><w>at </w><w>last</w></mw></s>
        <s n="2"><w>He </w><w>did</w><w>n't </w><hi><w>sit</w></hi><c c5="PUN">.</c></s>
        </p></wtext></bncDoc>"""
    (tmp_path / "A00.xml").write_text(prolog + xml)
    assert sentences(tmp_path) == [["the", "café", "at", "last"], ["he", "didn", "t", "sit"]]
    (tmp_path / "A00.xml").write_text(xml[:-20])
    with pytest.raises(ValueError, match="cut off"):
        sentences(tmp_path)
