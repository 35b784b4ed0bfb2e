"""Tables of rated pairs, as people and public sets write them."""

import csv
import gzip
import io
import tarfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasesim import evaluate
from phrasesim.errors import InputError, PhrasesimWarning
from phrasesim.io.delimited import split_rows
from phrasesim.io.pairs import read_pairs

CASES = Path(__file__).parent / "cases"
PAIRS = [["the tide came in", "the sea rose", 4.5], ["a cat", "a dog", 1], ["rain", "it rains", 5]]


def rows_of(source, columns=None):
    return read_pairs(source, columns)[["phrase1", "phrase2", "score"]].to_numpy().tolist()


@pytest.fixture
def write(tmp_path):
    def write(contents):
        (tmp_path / "pairs").write_bytes(
            contents.encode() if isinstance(contents, str) else contents
        )
        return tmp_path / "pairs"

    return write


def laid_out(header, row):
    lines = [row.format(a=a, b=b, s=s, n=n) for n, (a, b, s) in enumerate(PAIRS, 1)]
    return "\n".join([header, *lines]).lstrip("\n") + "\n"


LAYOUTS = {
    "STS-B": ("", "main-news\tMSRpar\t2012test\t000{n}\t{s}\t{a}\t{b}"),
    "STS-B in GLUE": ("index\tgenre\tsentence1\tsentence2\tscore", "{n}\tnews\t{a}\t{b}\t{s}"),
    "SemEval": ("", "{s}\t{a}\t{b}"),
    "SICK": (
        "pair_ID\tsentence_A\tsentence_B\tentailment_label\trelatedness_score",
        "{n}\t{a}\t{b}\tNEUTRAL\t{s}",
    ),
    "SimLex": ("word1\tword2\tPOS\tSimLex999\tconc(w1)", "{a}\t{b}\tA\t{s}\t2.7"),
    "WordSim": ("Word 1,Word 2,Human (mean),1,2", "{a},{b},{s},9,{n}"),
    "WordSim in gensim": ("# A title, 2002\n# Word 1\tWord 2\tHuman (mean)", "{a}\t{b}\t{s}"),
    "MSRPC": ("\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\r\r", "{s}\t{n}\t7\t{a}\t{b}\r\r"),
    "STS3k": ("", "{a};{b};{s}"),
    "no header, commas": ("", '"{a}",{b},{s}'),
    "other names": ("left,right,how alike", "{a},{b},{s}"),
    "other names, with an ID": ("id,left,right,sd,mean", "{n},{a},{b},0.{n},{s}"),
    "other names, from pandas": (",left,right,mean", "{n},{a},{b},{s}"),
    "a closing delimiter": ("", "{a};{b};{s};"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_public_set_as_it_is_downloaded(write, layout):
    assert rows_of(write(laid_out(*LAYOUTS[layout]))) == PAIRS


def test_words_parted_by_spaces(write):
    assert rows_of(write("sun sunlight 50.0\ncar auto  49\nbake zebra 0\n"))[1] == [
        "car",
        "auto",
        49,
    ]
    ratings = (
        "participant type ver s1lemma1 s1lemma2 s2lemma1 s2lemma2 rating\n"
        "p1 verbobjects 0 bread bake cake eat 3\n" + "p1 adjectivenouns 0 big dog red cat 2\n" * 2
    )
    assert rows_of(write(ratings))[:2] == [["bake bread", "eat cake", 3], ["big dog", "red cat", 2]]


def test_a_set_still_in_its_archive(write, tmp_path):
    text = laid_out(*LAYOUTS["STS-B"])
    with tarfile.open(tmp_path / "sts.tar.gz", "w:gz") as archive:
        for name in ("sts/dev.csv", "sts/test.csv"):
            archive.add(write(text), name)
    assert rows_of(tmp_path / "sts.tar.gz/sts/test.csv") == PAIRS
    with pytest.raises(InputError, match=r"name one of.*sts/dev\.csv"):
        read_pairs(tmp_path / "sts.tar.gz")
    assert rows_of(write(gzip.compress(text.encode()))) == PAIRS


@pytest.mark.parametrize(
    ("name", "scores"),
    [
        ("pairs-no-header.csv", [0.8, 0.2, 1]),
        ("pairs-sick-names.tsv", [4.1, 2, 4.9]),
        ("pairs-extra-columns.tsv", [4, 1, 5]),
        ("open_quote.tsv", [5, 4, 1, 3, 2]),
    ],
)
def test_no_pair_is_lost(name, scores):
    assert read_pairs(CASES / name)["score"].tolist() == scores


@pytest.mark.parametrize("columns", ["x,y,mean", "2,3,5", ("X", 3, "Mean"), [2, 3, 5]])
def test_columns_by_name_or_number(write, columns):
    path = write(laid_out("id,x,y,spread,mean", "{n},{a},{b},0.{n},{s}"))
    with pytest.raises(InputError, match="--columns"):
        read_pairs(path)
    assert rows_of(path, columns) == rows_of(pd.read_csv(path), columns) == PAIRS


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("1,2", "three different"),
        ("0,1,2", "numbers from 1"),
        ("1,1,3", "three different"),
        ("1,2,9", "no column 9"),
        ("phrase1,phrase2,mean", "no column mean"),
        ("1,3,2", "'the sea rose' is not a number"),
    ],
)
def test_wrong_columns(write, columns, cause):
    with pytest.raises(InputError, match=cause):
        read_pairs(write(laid_out("phrase1,phrase2,score", "{a},{b},{s}")), columns)


def test_a_dataframe_without_names():
    assert rows_of(pd.DataFrame(PAIRS)) == PAIRS


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "sentences",
    [
        ['"We will win.', "b", "c", "d", 'They won."', "f"],
        ["a", '"We will win.', "c", 'They won."', "e", "f"],
        ["a", "b", "c", "d", "e", '"Never closed'],
        ['"Hi" he said.', "b", 'A 5" nail', "d", "e", "f"],
    ],
)
def test_a_stray_quotation_mark_is_text(write, delimiter, sentences):
    pairs = [[*sentences[2 * n : 2 * n + 2], n] for n in range(3)]
    lines = [delimiter.join(map(str, row)) for row in [["text1", "text2", "score"], *pairs]]
    assert rows_of(write("\n".join(lines))) == pairs


def test_a_quotation_that_spans_both_sentences(write):
    pairs = rows_of(write('"We won.;We have won.";5\na;b;1\n"c; d";e;2\n'))
    assert pairs == [['"We won.', 'We have won."', 5], ["a", "b", 1], ["c; d", "e", 2]]


@given(
    st.lists(st.lists(st.text('ab ",;\t', min_size=1).map("x{}".format), min_size=3, max_size=3)),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_proper_csv_reads_back_as_written(rows, delimiter, quoting):
    rows = [["a", "b", "c"], ["a note\nin two lines", "e", "f"], *rows]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    assert list(split_rows(text.getvalue(), delimiter)) == rows


def scored(write, *scores):
    return write("text1;text2;score\n" + "".join(f"a;b {n};{s}\n" for n, s in enumerate(scores)))


@pytest.mark.parametrize(
    "scores", [("1,200", "950", "3"), ("1.200", "950", "3"), ("1,200", "3.5", "3")]
)
def test_thousands_or_decimals_is_not_guessed(write, scores):
    with pytest.raises(InputError, match=f"row 2: the score '{scores[0]}' may be"):
        read_pairs(scored(write, *scores))


@pytest.mark.parametrize(
    "scores", [("1,200", "0,950", "3"), ("1,200", "0,95", "3"), ("1.200", "0.950", "3.000")]
)
def test_another_cell_can_settle_it(write, scores):
    assert read_pairs(scored(write, *scores))["score"].tolist() == [1.2, 0.95, 3]


def test_thousands_between_commas():
    with pytest.raises(InputError, match="row 2: the score '1,200'"):
        read_pairs(CASES / "thousands.csv")


@pytest.mark.parametrize("cell", ["1,234.5", "03.Jan", "1_0", "inf", "high"])
def test_what_is_no_number_is_named(write, cell):
    with pytest.raises(InputError, match=f"row 3: the score '{cell}' is not a number"):
        read_pairs(scored(write, 1, cell, 2))


@pytest.mark.parametrize("name", ["macroman.csv", "mixedenc.csv"])
def test_text_that_only_passes_for_windows_1252_is_refused(name):
    with pytest.warns(PhrasesimWarning), pytest.raises(InputError, match="garbled accents"):
        read_pairs(CASES / name)


@pytest.mark.filterwarnings("ignore::phrasesim.PhrasesimWarning")
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_the_listed_encodings(write, encoding):
    text = laid_out("phrase1,phrase2,score\nMüller’s café,“naïve”,2", "{a},{b},{s}")
    assert rows_of(write(text.encode(encoding))) == [["Müller’s café", "“naïve”", 2], *PAIRS]


def test_ratings_of_one_pair_are_redrawn_together():
    pairs = read_pairs(CASES / "per_participant.csv")
    assert pairs.groupby("group").size().tolist() == [20] * 30


@pytest.mark.parametrize("columns", [None, "1,2,3"])
def test_a_first_row_without_a_score_is_no_header(write, columns):
    pairs = read_pairs(write("x;y;NA\n" + laid_out(*LAYOUTS["STS3k"])), columns)
    assert (len(pairs), pairs.attrs["left_out"]) == (3, {"unrated": 1})


def test_words_of_any_script_find_their_vectors():
    lines = (line.split() for line in (CASES / "vec_intl.txt").read_text("utf-8").splitlines())
    vectors = pd.DataFrame({word: map(float, numbers) for word, *numbers in lines})
    units = vectors / (vectors**2).sum() ** 0.5
    scores = evaluate(vectors=CASES / "vec_intl.txt", pairs=CASES / "pairs_intl.csv", per_item=True)
    assert scores["similarity"].tolist() == pytest.approx((units.T @ units["café"]).tolist(), 1e-4)
