import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasesim import Space, load_space
from phrasesim.errors import InputError
from phrasesim.evaluation.stored import StoredScores
from phrasesim.spaces import modelfile
from phrasesim.spaces.dm import local_mutual_information
from phrasesim.spaces.sds import Cooccurrences, context_ratios, cooccurrence_counts


def test_equations_2_and_3_on_paper():
    sentences = [["cat", "sat", "mat", "cat"], ["dog", "sat"], ["mat"]]
    counts = cooccurrence_counts(sentences, ["cat", "dog"], ["sat", "mat", "cat"], window=2)
    assert counts.tolist() == [[2, 2, 0], [1, 0, 0]]
    ratios = context_ratios(counts, np.array([2, 1]), np.array([2, 2, 2]), total=7)
    assert ratios.tolist() == [[3.5, 3.5, 0], [3.5, 0, 0]]
    assert context_ratios(np.array([[6]]), np.array([4]), np.array([5]), 100)[0, 0] == 30


def test_the_literal_window_counts_the_word_itself():
    counts = Cooccurrences(
        ["a", "b"], ["b"], np.array([[1], [0]]), np.array([1, 2]), np.array([2]), 4
    )
    assert counts.space().matrix.tolist() == [[2], [0]]
    assert counts.space(count_self=True).matrix.tolist() == [[2], [2]]


def test_local_mutual_information_by_hand():
    weights = local_mutual_information(np.array([4, 1]), 20, 50, 20, total=100)
    assert weights == pytest.approx([4 * np.log(4 / 2), 0])


def test_neighbours():
    space = Space(["a", "b", "c"], np.array([[1.0, 0], [0, 1], [3, 4]]))
    assert space.neighbors("a").to_dict() == pytest.approx({"c": 0.6, "b": 0})


@given(st.lists(st.sampled_from([0, 1, 254, 255, 256, 2**32 - 1])))
def test_packing_loses_no_count(counts):
    packed = modelfile.pack_counts("n", np.array(counts, np.uint32))
    assert modelfile.unpack_counts("n", packed).tolist() == counts


def test_damaged_foreign_pickled_and_newer_files_are_refused(tmp_path):
    path = tmp_path / "model.npz"
    modelfile.write_model(path, "nlm", {"format_version": 99}, {})
    with pytest.raises(InputError, match="format version 99"):
        load_space(path)
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(InputError, match="damaged"):
        load_space(path)
    np.savez(path, record=np.array([{"kind": "nlm"}], dtype=object))
    with pytest.raises(InputError, match="not a phrasesim model"):
        load_space(path)
    with pytest.raises(InputError, match="neither a file nor a shipped model"):
        load_space("glove")


def test_files_of_format_version_1_still_open(root):
    space = load_space(root / "tests/stored/model-v1.npz")
    assert (space.keys, space.matrix.tolist()) == (["cat", "café"], [[1, 2], [3, 4]])
    assert StoredScores(root / "tests/stored/scores-v1.json")(["a cat"], ["a café"]) == 0.25
