"""A user's own stimuli keep their numbers, their case and their names."""

from pathlib import Path

import pandas as pd
import pytest

from phrasesim import load_stimuli
from phrasesim.datasets.stimuli import variants
from phrasesim.errors import InputError
from phrasesim.io.slots import condition_code

CASES = Path(__file__).parent / "cases"
SLOTS = {
    "adjective1": "red",
    "noun1": "cup",
    "preposition": "on",
    "adjective2": "old",
    "noun2": "box",
}


def phrases(source, condition="base"):
    stimuli = load_stimuli(source)
    return stimuli[stimuli["condition"] == condition].set_index("item")["phrase"].to_dict()


def built(condition="base", **slots):
    return phrases(pd.DataFrame([SLOTS | slots]), condition)[1]


def test_items_keep_the_files_numbers():
    assert phrases(CASES / "slots_item.csv") == {
        2: "a red apple on a green table",
        1: "a young woman behind an old man",
    }
    with pytest.raises(InputError, match="row 2: item 4 is there twice"):
        load_stimuli(pd.DataFrame([SLOTS | {"item": 4}] * 2))


def test_case_is_kept_and_initials_need_their_article():
    with pytest.raises(InputError, match='row 2: type "a MRI" or "an MRI"'):
        load_stimuli(CASES / "slots_proper.csv")
    slots = pd.read_csv(CASES / "slots_proper.csv").replace("MRI", "an MRI")
    assert list(phrases(slots).values()) == [
        "a French Jeep on an MRI table",
        "an unimportant man behind an 8-year-old boy",
    ]


@pytest.mark.parametrize(
    "words", ["an Italian", "a Ukrainian", "a European", "an 18-year-old", "a 1-litre", "an X-ray"]
)
def test_articles(words):
    assert built(adjective1=words.split()[1]) == f"{words} cup on an old box"


def test_a_typed_article_moves_with_its_adjective_and_yields_to_a_bare_noun():
    assert built(adjective1="A NASA") == "a NASA cup on an old box"
    assert built("A", adjective1="a NASA") == "an old cup on a NASA box"
    assert built("A", adjective1="a NASA", bare="box") == "an old cup on NASA box"


def test_slots_that_are_all_capitals_have_no_case_to_keep():
    assert (
        built(**{slot: word.upper() for slot, word in SLOTS.items()}) == "a red cup on an old box"
    )


@pytest.mark.parametrize("bare", ["ice cream, Rice", "rice;ice cream", "rice and ice cream"])
def test_two_bare_nouns(bare):
    assert built(noun1="ice cream", noun2="rice", bare=bare) == "red ice cream on old rice"
    assert phrases(CASES / "slots_bare.csv") == {1: "white snow on green grass"}


def test_own_condition_names_stay_as_typed():
    conditions = load_stimuli(CASES / "stimuli-meaning-changed.csv")["condition"]
    assert conditions.tolist() == ["base", "meaning changed", "meaning preserved", "unrelated"]
    own = pd.DataFrame({"item": 1, "condition": ["Base", "Noun", "Verb"], "phrase": list("abc")})
    assert load_stimuli(own)["condition"].tolist() == ["base", "Noun", "Verb"]


@pytest.mark.parametrize("name", ["meaning changed", "noun preserved", "same preposition"])
def test_the_opposite_of_a_papers_condition_is_not_taken_for_it(name):
    assert condition_code(name) == name


def test_loaded_stimuli_load_again_unchanged(stimuli):
    pd.testing.assert_frame_equal(load_stimuli(stimuli), stimuli)


def test_a_preposition_with_no_known_converse():
    with pytest.raises(InputError, match="no converse of 'betwixt'"):
        variants("red", "cup", "betwixt", "blue", "box")
