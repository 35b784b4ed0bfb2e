import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasesim import Composer, PhrasesimWarning, Space, by_distance
from phrasesim.errors import InputError
from phrasesim.models import MVRNN, RAE
from phrasesim.models.composition import stable_product
from phrasesim.spaces.missing import ignore_missing_words
from phrasesim.spaces.space import unit_length
from phrasesim.text.phrases import Phrase

PHRASE = "a young woman in front of an old man"
TOY = Space(["x", "y", "z"], np.array([[1.0, 2.0], [3.0, -1.0], [0.5, 0.5]]))


def test_each_composition_by_hand():
    x, y, z = TOY.matrix
    expected = {
        "sum": [4.5, 1.5],
        "product": [1.5, -1.0],
        "syntactic_sum": np.tanh(x + np.tanh(y + z)),
        "syntactic_product": np.tanh(x * np.tanh(y * z)),
    }
    for name, vector in expected.items():
        assert Composer(TOY, name)([Phrase("x y z", (0, (1, 2)))])[0] == pytest.approx(vector)


def test_adding_up_a_tree_without_tanh_is_sum(random_space):
    linear = Composer(random_space, lambda x, y: x + y)
    assert linear([PHRASE]) == pytest.approx(Composer(random_space, "sum")([PHRASE]))


def test_an_rae_of_identities_is_syntactic_sum(random_space):
    space = Space(random_space.keys, unit_length(random_space.matrix))
    rae = RAE([(np.hstack([np.eye(30), np.eye(30)]), np.zeros(30))])
    assert Composer(space, rae)([PHRASE]) == pytest.approx(
        Composer(space, "syntactic_sum")([PHRASE])
    )


def test_an_mvrnn_of_identities_is_an_rae_without_bias(random_space):
    mvrnn = MVRNN.untrained([], 30)
    rae = RAE([(mvrnn.vector_weights, np.zeros(30))])
    assert Composer(random_space, mvrnn)([PHRASE]) == pytest.approx(
        Composer(random_space, rae)([PHRASE])
    )


def test_in_an_mvrnn_each_matrix_acts_on_the_other_word():
    one = np.zeros((0, 1))
    network = MVRNN(np.array([[0.1, 0.01]]), np.array([[2.0, 3.0]]), [], one, one, one)
    p, P = network.parent(
        (np.array([1.0]), np.array([[5.0]])), (np.array([2.0]), np.array([[7.0]]))
    )
    assert p[0] == pytest.approx(np.tanh(0.1 * 7 * 1 + 0.01 * 5 * 2))
    assert P[0, 0] == 2 * 5 + 3 * 7


@given(words=st.permutations(PHRASE.split()), name=st.sampled_from(["sum", "product"]))
def test_equal_bags_give_bitwise_equal_vectors(random_space, words, name):
    first, second = Composer(random_space, name)([PHRASE, " ".join(words)])
    assert first.tolist() == second.tolist()


@given(scale=st.floats(1e-6, 1e6), name=st.sampled_from(["sum", "product"]))
def test_scale_leaves_cosines_alone(random_space, scale, name):
    pair = [PHRASE], ["a red apple on green paper"]
    scaled = by_distance(Composer(random_space.scaled(scale), name))(*pair)
    assert scaled == pytest.approx(by_distance(Composer(random_space, name))(*pair))


def test_the_stable_product_is_the_naive_one_on_short_input():
    vectors = np.random.default_rng(0).normal(size=(9, 20)).round(1)
    assert stable_product(vectors) == pytest.approx(vectors.prod(axis=0), rel=1e-14, abs=0)


@pytest.mark.parametrize("scale", [1e-9, 1e9])
@pytest.mark.parametrize("words", [200, 2000])
def test_a_long_product_keeps_its_direction(scale, words):
    vectors = np.full((words, 3), scale)
    vectors[0] *= [3, -4, 0]
    assert unit_length(stable_product(vectors)) == pytest.approx([0.6, -0.8, 0])


def test_missing_words_are_pruned_and_counted():
    composer = Composer(TOY, "syntactic_sum", stop_words={"z"})
    phrase = Phrase("x unknown z y", ((0, 1), (2, 3)))
    with pytest.warns(PhrasesimWarning, match="space: 'unknown'$"):
        assert composer([phrase])[0] == pytest.approx(np.tanh([4, 1]))
    assert composer.coverage([phrase]) == pytest.approx(2 / 3)
    with ignore_missing_words():
        assert by_distance(composer)(["unknown"], ["x"]).tolist() == [0]


@pytest.mark.parametrize(
    ("distance", "expected"), [("euclidean", -(8**0.5)), ("cosine", 10 / 14), ("correlation", -1)]
)
def test_distances_by_hand(distance, expected):
    space = Space(["up", "down"], np.array([[1.0, 2, 3], [3, 2, 1]]))
    assert by_distance(Composer(space, "sum"), distance)(["up"], ["down"])[0] == pytest.approx(
        expected
    )


def test_each_distinct_phrase_is_encoded_once():
    seen = []
    by_distance(lambda phrases: seen.extend(phrases) or np.ones((len(phrases), 2)))(
        ["a", "a"], ["b", "a"]
    )
    assert seen == ["a", "b"]


@pytest.mark.parametrize(
    ("output", "message"), [(np.ones(2), "shape"), (np.array([[1], [np.nan]]), "NaN.*'b'")]
)
def test_a_faulty_encoder_is_reported(output, message):
    with pytest.raises(InputError, match=message):
        by_distance(lambda phrases: output)(["a"], ["b"])
