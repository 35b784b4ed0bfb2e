"""What a student types gives an answer, a warning or a clear error, and never a silent mistake."""

import operator
import warnings

import numpy as np
import pytest

from phrasesim import Composer, PhrasesimWarning, Space, by_distance
from phrasesim.errors import InputError
from phrasesim.experiments import predictions, transformation
from phrasesim.models import RAE
from phrasesim.models.scorers import letter_overlap, word_overlap
from phrasesim.spaces.missing import ignore_missing_words
from phrasesim.text.conllu import Token
from phrasesim.text.phrases import Phrase, bracketed, from_parse
from phrasesim.text.trees import bracket, leaves, left_branching, right_branching

pytestmark = pytest.mark.filterwarnings("error")

ROYAL = Space(
    ["king", "man", "woman", "queen"], np.array([[1.0, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1]])
)


def test_each_missing_word_is_named_once_and_at_every_call():
    score = by_distance(Composer(ROYAL, "sum", stop_words={"a"}))
    with warnings.catch_warnings(record=True, action="default") as said:
        for _ in range(2):
            score("a furious king", "a furious tiger")
        score("a king", "a queen")
    assert [str(w.message).partition(": ")[2] for w in said] == ["'furious', 'tiger'"] * 2
    assert issubclass(said[0].category, PhrasesimWarning)


def test_a_phrase_with_no_word_at_all_is_named():
    with pytest.warns(PhrasesimWarning, match="'👑'"):
        Composer(ROYAL, "sum")(["👑"])


def test_being_quiet_ends_and_hides_no_other_warning():
    @ignore_missing_words()
    def experiment():
        Composer(ROYAL, "sum")(["tiger"])
        warnings.warn("something else", PhrasesimWarning, stacklevel=1)

    with pytest.warns(PhrasesimWarning) as said:
        experiment()
    assert [str(w.message) for w in said] == ["something else"]
    with pytest.warns(PhrasesimWarning, match="tiger"):
        Composer(ROYAL, "sum")(["tiger"])


def test_only_stimuli_of_ones_own_warn(stimuli, random_space):
    score = by_distance(Composer(random_space.subset(set(random_space.keys) - {"a"}), "sum"))
    predictions.predicted_ranks(score, stimuli)
    own = stimuli.assign(phrase=stimuli["phrase"].str.replace("dog", "tiger"))
    with pytest.warns(PhrasesimWarning, match="tiger"):
        predictions.predicted_ranks(score, own)


@pytest.mark.parametrize(
    "name", ["distance", "words", "letters", "constituent_edits", "aligned_edits"]
)
def test_two_phrases_give_one_score(random_space, name):
    scorers = {
        "distance": by_distance(Composer(random_space, "syntactic_sum")),
        "words": word_overlap,
        "letters": letter_overlap,
    }
    score = scorers.get(name) or getattr(transformation, name)
    a, b = "a cat on a chair", "a chair on a dog"
    expected = score([a, a], [b, a]).tolist()
    assert np.ndim(score(a, b)) == 0
    assert score(a, b) == score(first=a, second=b) == expected[0]
    assert score(a, [b, a]).tolist() == expected
    with pytest.raises(InputError, match="cannot be paired"):
        score([a], [b, a])


def test_capitals_unknown_words_and_analogies():
    assert ROYAL["King"].tolist() == [1, 1, 0]
    assert ROYAL.neighbors("KING", 1).to_dict() == pytest.approx({"man": 0.5**0.5})
    with pytest.warns(PhrasesimWarning, match="covid"):
        assert ROYAL.neighbors("covid").empty
    with pytest.raises(KeyError, match="covid"):
        ROYAL["covid"]
    analogy = ROYAL["king"] - ROYAL["man"] + ROYAL["woman"]
    assert ROYAL.neighbors(analogy, 1).to_dict() == pytest.approx({"queen": 1})
    with pytest.raises(InputError, match="one vector of 3"):
        ROYAL.neighbors(["king", "man"])


def test_a_function_of_two_vectors_climbs_the_tree():
    phrase = Phrase("king man woman", (0, (1, 2)))
    assert Composer(ROYAL, lambda u, v: u + 2 * v)([phrase]).tolist() == [[1, 3, 4]]
    for add in (np.add, operator.add):
        assert Composer(ROYAL, add)([phrase]).tolist() == [[1, 2, 1]]
    with pytest.raises(InputError, match="must give 3 numbers"):
        Composer(ROYAL, lambda u, v: u @ v)(["king man"])


def test_brackets_round_words_with_punctuation():
    assert bracket(((0, 1), 2), ["Dog's", "ball!"]) == "((dog s) ball)"
    assert bracketed("A cat, on a mat!") == "((a cat) (on (a mat)))"
    assert bracketed("?!") == ""


@pytest.mark.parametrize("branching", [left_branching, right_branching])
def test_a_tree_deeper_than_the_stack(branching):
    tree = branching(0, 1500)
    assert leaves(tree) == list(range(1500))
    [vector] = Composer(ROYAL, RAE.untrained(3))([Phrase("king " * 1500, tree)])
    assert np.isfinite(vector).all()


def test_a_parse_with_a_thousand_dependents():
    parse = [Token("a", "a", "DT", 999 if n < 999 else -1, "det") for n in range(1000)]
    assert leaves(from_parse(parse).tree) == list(range(1000))
