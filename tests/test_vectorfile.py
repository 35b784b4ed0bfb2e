import bz2
import gzip
import hashlib
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.io import savemat

from phrasesim import Composer, PhrasesimError, PhrasesimWarning, load_network, load_space
from phrasesim.io.decoding import FIRST_BLOCK_BYTES
from phrasesim.io.models import load_memory
from phrasesim.io.trained import vectors_for
from phrasesim.io.vectorfile import MAX_LINE_CHARACTERS
from phrasesim.spaces import Space, read_record
from phrasesim.spaces.modelfile import write_model

CLEAN = "cat 1 2.5 -3\ncafé 0.5 0 1e-2\n2010 4 5 6\n"
VECTORS = {"cat": [1, 2.5, -3], "café": [0.5, 0, 0.01], "2010": [4, 5, 6]}


def as_dict(space):
    return {
        key: pytest.approx(list(row)) for key, row in zip(space.keys, space.matrix, strict=True)
    }


@pytest.fixture
def load(tmp_path):
    def load(contents, **options):
        (tmp_path / "file").write_bytes(
            contents.encode() if isinstance(contents, str) else contents
        )
        return load_space(tmp_path / "file", **options)

    return load


@pytest.mark.parametrize("header", ["", "3 3\n"])
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \t\n\n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(".", ","),
        lambda text: text.replace("é", "e\u0301"),
        lambda text: text.upper().rstrip(),
        lambda text: gzip.compress(text.encode()),
        lambda text: bz2.compress(text.encode()),
    ],
)
def test_however_a_file_was_saved(load, header, save):
    assert as_dict(load(save(header + CLEAN))) == VECTORS
    assert as_dict(load(save(header + CLEAN), words=["Café"])) == {"café": VECTORS["café"]}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text("abcé1-", min_size=1, max_size=5), min_size=1, max_size=9, unique=True),
    st.integers(2, 40),
    st.booleans(),
)
def test_agrees_with_gensim(tmp_path, words, dim, binary):
    ours = KeyedVectors(dim)
    ours.add_vectors(words, np.random.default_rng(dim).normal(size=(len(words), dim)))
    ours.save_word2vec_format(tmp_path / "file", binary=binary)
    theirs = KeyedVectors.load_word2vec_format(tmp_path / "file", binary=binary)
    space = load_space(tmp_path / "file")
    assert space.keys == theirs.index_to_key
    np.testing.assert_array_equal(space.matrix, theirs.vectors)


def test_tokens_with_spaces_do_not_pass_for_their_first_word(load):
    text = "cat food 9 9 9\ncat\u00a0nap 8 8 8\n. . . 7 7 7\nroute 66 6 6 6\n" + CLEAN
    assert as_dict(load(text, words=["cat", "route"])) == {"cat": VECTORS["cat"]}
    assert list(load(text).keys[:4]) == ["cat food", "cat\u00a0nap", ". . .", "route 66"]


def test_lower_case_wins_and_then_the_first_spelling(load):
    assert as_dict(load("Cat 1 1\ncat 2 2\nCAT 3 3\nRome 4 4\nROME 5 5")) == {
        "cat": [2, 2],
        "rome": [4, 4],
    }


@pytest.mark.filterwarnings("ignore:.*not UTF-8")
def test_windows_1252(load):
    assert as_dict(load(CLEAN.encode("cp1252"))) == VECTORS


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("", "not a file of word vectors"),
        ("Dear reader,\nhello\n", "not a file of word vectors"),
        (CLEAN + "dog 1 2", "line 4"),
        ("4 3\n" + CLEAN, "promises 4"),
        (CLEAN.replace("2.5", "nan"), "'cat' holds NaN"),
        (CLEAN.replace("2.5", "x"), "line 1"),
        ("/c/en/cat 1 2 3", "none of the words.*'/c/en/cat'"),
        ("cat 7530 0.1 -0.2\ndog 80 0.3 0.4", "like a count"),
        (CLEAN + "cat 9 9 9", "two different vectors"),
        ("cat 0.5 1 2 3\n" + CLEAN, "line 1"),
        (gzip.compress(CLEAN.encode())[:-12], "cut off"),
        (b"2 2\ncat " + np.float32([1, 2]).tobytes() + b"dog \0\0", "cut off"),
        ("0.1 0.2\n0.3 0.4\n", "words.lst"),
    ],
)
def test_a_bad_file_is_refused(load, contents, cause):
    with pytest.raises(PhrasesimError, match=cause):
        load(contents, words=["cat"])


def test_a_zip_of_several_files_needs_a_choice(tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        archive.writestr("README.txt", "notes")
        archive.writestr("3d.txt", CLEAN)
    assert as_dict(load_space(tmp_path / "glove.zip")) == VECTORS
    with zipfile.ZipFile(tmp_path / "glove.zip", "a") as archive:
        archive.writestr("2d.txt", "cat 1 2")
    with pytest.raises(PhrasesimError, match=r"name one.*2d\.txt"):
        load_space(tmp_path / "glove.zip")
    assert as_dict(load_space(tmp_path / "glove.zip" / "2d.txt")) == {"cat": [1, 2]}


def test_senna(tmp_path, load):
    (tmp_path / "words.lst").write_text("PADDING\ncat\n")
    assert as_dict(load("0.1 0.2\n-0.3 0.4\n")) == {"padding": [0.1, 0.2], "cat": [-0.3, 0.4]}
    with pytest.raises(PhrasesimError, match="needs 2 lines"):
        load("0.1 0.2\n")


def test_sochers_vectors_and_network_compose_as_in_eq_1(tmp_path):
    words = np.array([["big", "dog"]], object)
    savemat(tmp_path / "vars.mat", {"We": [[1.0, 3.0], [2.0, 4.0]], "words": words})
    weights = {"W1": [[0.1, 0], [0, 0]], "W2": [[0, 0], [0.1, 0.1]], "b1": [[0.2], [-0.3]]}
    savemat(tmp_path / "params.mat", weights)
    model = Composer(load_space(tmp_path / "vars.mat"), load_network(tmp_path / "params.mat"))
    assert model(["big dog"])[0] == pytest.approx(np.tanh([0.1 + 0.2, 0.7 - 0.3]))
    with pytest.raises(PhrasesimError, match="nothing in We"):
        load_space(tmp_path / "params.mat")


def test_typedm_keeps_its_own_weights(tmp_path):
    lines = "tea-n\tobj\tpour-v\t7.5\ntea-n\tobj\tdrink-v\t9\nmouse-n\tobj\tdrink-v\t0.5\n"
    (tmp_path / "typedm").write_bytes(gzip.compress(lines.encode()))
    memory = load_memory(tmp_path / "typedm")
    assert memory.commonest_contexts().to_numpy().tolist() == [
        ["obj", "drink-v", 2],
        ["obj", "pour-v", 1],
    ]
    tea, mice = memory.fibres([memory.row("tea"), memory.row("mice")]).toarray()
    assert (tea[mice > 0].tolist(), mice[mice > 0].tolist()) == ([9], [0.5])
    assert list(load_space(tmp_path / "typedm")["tea"]) == [9, 7.5]
    (tmp_path / "typedm").write_text(lines + "cat-n\tobj\n")
    with pytest.raises(PhrasesimError, match="not word, link, word, weight"):
        load_memory(tmp_path / "typedm")


def test_senna_still_in_its_archive():
    archive = Path(__file__).parent / "cases" / "senna-layout.tgz"
    assert len(load_space(archive / "senna/embeddings/embeddings.txt").keys) == 2


@pytest.mark.parametrize(
    ("start", "cause"),
    [(b"", "line 1 is longer than the limit"), (b"2 1\ncat \0\0\0\0", "damaged")],
)
def test_an_endless_line_is_refused_before_its_end(load, start, cause):
    # The archive is cut off too, which a reader that went on to the end would report instead.
    endless = gzip.compress(start + b"a" * 3 * MAX_LINE_CHARACTERS)[:-8]
    with pytest.raises(PhrasesimError, match=cause) as caught:
        load(endless)
    assert caught.value.__cause__ is None


@pytest.mark.parametrize("shift", range(3))
def test_the_first_block_may_end_inside_a_character(load, shift):
    long_word = "x" * shift + "語" * (FIRST_BLOCK_BYTES // 3)
    assert load(f"{CLEAN}{long_word} 1 2 3\n").keys == [*VECTORS, long_word]


def test_windows_1252_beyond_the_first_block(load):
    filler = "".join(f"word{n} 1 2 3\n" for n in range(FIRST_BLOCK_BYTES // 10))
    space = load((filler + CLEAN + "über 1 2 3\nà 1 2 3").encode("cp1252"))
    assert space.keys[-4:] == ["café", "2010", "über", "à"]


def test_a_compound_is_taken_whole_if_it_is_known_and_a_hindi_word_is_never_split(load):
    space = load("e-mail 1 0\nmail 0 1\nl’eau 2 2\nक 9 9\n")
    vectors = Composer(space, "sum")(["E-mail", "air-mail", "l'eau", "l’eau", "किताब"])
    assert vectors.tolist() == [[1, 0], [0, 1], [2, 2], [2, 2], [0, 0]]


def test_a_zip_with_a_password(load, tmp_path):
    with zipfile.ZipFile(tmp_path / "locked.zip", "w") as archive:
        archive.writestr("vectors.txt", CLEAN)
        archive.infolist()[0].flag_bits |= 1
    with pytest.raises(PhrasesimError, match="password"):
        load_space(tmp_path / "locked.zip")


def test_a_matlab_file_cut_anywhere(load, tmp_path):
    savemat(tmp_path / "vars.mat", {"We": [[1.0, 3.0]], "words": np.array([["a", "b"]], object)})
    whole = (tmp_path / "vars.mat").read_bytes()
    for end in range(20, len(whole) - 8, 7):
        with pytest.raises(PhrasesimError, match="file"):
            load(whole[:end])


WORDS, MATRIX = list(VECTORS), np.array(list(VECTORS.values()))


def keyed_vectors():
    vectors = KeyedVectors(3)
    vectors.add_vectors(WORDS, MATRIX)
    return vectors


def pipeline():
    nlp = pytest.importorskip("spacy").blank("en")
    for word, vector in VECTORS.items():
        nlp.vocab.set_vector(word, np.float32(vector))
    return nlp


@pytest.mark.parametrize(
    "make",
    [
        lambda: VECTORS,
        lambda: {word.upper(): np.array(vector) for word, vector in VECTORS.items()},
        lambda: pd.DataFrame(MATRIX, index=WORDS),
        lambda: pd.Series(VECTORS),
        lambda: (WORDS, MATRIX),
        keyed_vectors,
        pipeline,
    ],
)
def test_vectors_that_are_already_in_python(make):
    assert as_dict(load_space(make())) == VECTORS
    assert as_dict(load_space(make(), words=["Café"])) == {"café": VECTORS["café"]}


@pytest.mark.parametrize(
    "options",
    [{}, {"index_label": "word", "sep": "\t"}, {"header": False}, {"sep": ";", "decimal": ","}],
)
def test_a_table_as_pandas_saves_it(load, options):
    table = pd.DataFrame(MATRIX, index=WORDS)
    assert as_dict(load(table.to_csv(**options))) == VECTORS
    assert as_dict(load(table.add_prefix("dim_").to_csv(**options))) == VECTORS


def test_a_spacy_folder(tmp_path):
    pipeline().to_disk(tmp_path)
    assert as_dict(load_space(tmp_path)) == VECTORS


@pytest.mark.parametrize(
    ("name", "listing"),
    [
        ("v.vocab", "cat\ncafé\n2010\n"),
        ("words.txt", "cat\r\ncafé\r\n2010"),
        ("v_vocab.txt", "cat 90\ncafé 8\n2010 7\n"),
        ("vocab.json", '{"2010": 2, "cat": 0, "café": 1}'),
    ],
)
def test_a_numpy_matrix_with_its_words_beside_it(tmp_path, name, listing):
    np.save(tmp_path / "v.npy", MATRIX)
    with pytest.raises(PhrasesimError, match="needs one list of its words"):
        load_space(tmp_path / "v.npy")
    (tmp_path / name).write_bytes(listing.encode())
    assert as_dict(load_space(tmp_path / "v.npy")) == VECTORS
    np.save(tmp_path / "v.npy", MATRIX[:2])
    with pytest.raises(PhrasesimError, match="2 rows for 3 listed words"):
        load_space(tmp_path / "v.npy")


@pytest.mark.parametrize(
    "arrays",
    [{"w": WORDS, "m": MATRIX}, {"m": MATRIX, "w": [w.encode() for w in WORDS]}, VECTORS],
)
def test_an_npz_that_holds_its_words(tmp_path, arrays):
    np.savez(tmp_path / "v.npz", **arrays)
    assert as_dict(load_space(tmp_path / "v.npz")) == VECTORS


@pytest.mark.parametrize("heading", ["term", "index", " word "])
def test_the_heading_over_the_words_is_no_word(tmp_path, heading):
    pd.DataFrame(MATRIX, index=WORDS).to_csv(tmp_path / "v.csv", index_label=heading)
    assert len(load_space(tmp_path / "v.csv").keys) == len(VECTORS)


def test_a_pickle_is_refused_with_the_call_that_exports_it(tmp_path):
    keyed_vectors().save(str(tmp_path / "v.kv"))
    pd.DataFrame(MATRIX, index=WORDS).to_pickle(tmp_path / "v.pkl.gz")
    pd.DataFrame(MATRIX, index=WORDS).to_pickle(tmp_path / "python2.pkl", protocol=0)
    np.save(tmp_path / "v.npy", VECTORS)
    np.savez(tmp_path / "v.npz", words=np.array(WORDS, object), vectors=MATRIX)
    for file in tmp_path.iterdir():
        with pytest.raises(PhrasesimError, match=r"is a pickle.*save_word2vec_format"):
            load_space(file)


@pytest.mark.parametrize(
    ("vectors", "cause"),
    [
        (pd.DataFrame(MATRIX), "indexed by words"),
        (pd.DataFrame(MATRIX, index=WORDS).assign(tag="noun"), "not all numbers"),
        (pd.DataFrame(MATRIX / 7, index=WORDS).assign(count=[90, 8, 7]), "dimension 4"),
        ({"cat": [1, 2], "dog": [1]}, "one row of numbers"),
        ({"cat": 0, "dog": 1}, "one row of numbers"),
        (MATRIX, "not a ndarray"),
    ],
)
def test_an_object_that_is_not_word_vectors_is_refused(vectors, cause):
    with pytest.raises(PhrasesimError, match=cause):
        load_space(vectors)


def test_a_listed_word_may_end_in_a_number(tmp_path):
    np.save(tmp_path / "v.npy", MATRIX)
    (tmp_path / "v.vocab").write_text("cat\nroute 66\nroute\n")
    assert load_space(tmp_path / "v.npy").keys == ["cat", "route 66", "route"]


def test_words_that_are_spelt_another_way_are_shown(load):
    with pytest.raises(PhrasesimError, match=r"none of the words.*'/c/en/red'"):
        load("/c/en/red 0.5 1.5\n", words=["red"])


def test_a_word_with_two_vectors_gets_neither(load):
    assert as_dict(load(CLEAN + CLEAN)) == VECTORS
    with pytest.warns(PhrasesimWarning, match="two different vectors"):
        assert "cat" not in load(CLEAN + "cat 9 9 9\n")


@pytest.mark.parametrize(
    ("network", "name"),
    [("rae-sds-forms", "sds-forms"), ("rae-sds", "sds"), ("rae-dm", "dm"), ("mvrnn", "nlm-100")],
)
def test_a_shipped_network_takes_its_own_vectors_even_rounded(load, network, name):
    space = load_space(name, 100)
    digest = hashlib.sha256(space.matrix.tobytes()).hexdigest()
    assert digest.startswith(read_record(network)["settings"]["space_digest"])
    rows = zip(space.keys[300:100:-1], space.matrix[300:100:-1], strict=True)
    exported = load("".join(f"{w} {' '.join(f'{x:.4f}' for x in v)}\n" for w, v in rows))
    assert vectors_for(network, exported).keys == exported.keys
    for other in (exported.randomized(), Space(exported.keys[::-1], exported.matrix)):
        with pytest.raises(PhrasesimError, match="trained on other word vectors"):
            vectors_for(network, other)


def test_a_network_trained_on_a_file_takes_any_part_of_that_file(load, tmp_path):
    digest = hashlib.sha256(np.float32(MATRIX).tobytes()).hexdigest()[:16]
    settings = {"space": "vectors", "dim": 3, "space_digest": digest}
    write_model(tmp_path / "rae.npz", "rae", {"settings": settings}, {})
    for space in (load(CLEAN), load(CLEAN, words=["cat"]), load_space(VECTORS)):
        assert vectors_for(tmp_path / "rae.npz", space) is space
    with pytest.raises(PhrasesimError, match="trained on other word vectors"):
        vectors_for(tmp_path / "rae.npz", load(CLEAN.replace("2.5", "9.5")))
