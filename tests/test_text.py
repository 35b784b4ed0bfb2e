import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasesim.text.conllu import Token, read_conllu, toy_corpus, write_conllu
from phrasesim.text.lemmas import Lemmas
from phrasesim.text.phrases import from_parse, tags_of, tree_of
from phrasesim.text.spatial import read_spatial
from phrasesim.text.tokens import split_sentences, tokenize
from phrasesim.text.trees import bracket, from_shape, leaves, prune, to_shape
from phrasesim.text.tuples import extract_tuples


def bracketed(parse):
    phrase = from_parse(parse)
    return bracket(phrase.tree, phrase.split())


def test_tokens_are_lower_cased_letters_and_digits():
    assert tokenize("Don't—stop, _Zoë_: 3.5%!") == ["don", "t", "stop", "zoë", "3", "5"]
    assert tokenize(unicodedata.normalize("NFD", "Zoë")) == ["zoë"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("One here. Two here! Three?", 3),
        ("Dr. J. Watson paid 3.50 in the U.S. today.", 1),
        ("a line that\n   wraps. And ends.", 2),
        ("A heading\n  \nA paragraph", 2),
        ('"Go!" she said. "Now!" He went.', 3),
    ],
)
def test_sentences(text, count):
    assert len(split_sentences(text)) == count


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        (
            "a young woman in front of an old man",
            "((a (young woman)) ((in (front of)) (an (old man))))",
        ),
        ("green paper under a red apple", "((green paper) (under (a (red apple))))"),
        ("pour tea", "(pour tea)"),
    ],
)
def test_trees_by_rule(phrase, expected):
    assert bracket(tree_of(phrase), phrase.split()) == expected


def test_scene_tags_and_limits():
    assert tags_of("a tissue box on paper") == ["DT", "JJ", "NN", "IN", "NN"]
    assert read_spatial("the cat that I saw sat on the mat") is None


def test_a_head_takes_its_right_dependents_first():
    assert bracketed(toy_corpus()[0]) == "((the (hungry cat)) (chased (a mouse)))"


def test_a_token_boundary_inside_a_word_does_not_split_it():
    parse = [
        Token("Do", "do", "VB", 2, "aux", False),
        Token("n't", "not", "RB", 2, "neg"),
        Token("go", "go", "VB", -1, "ROOT"),
    ]
    assert bracketed(parse) == "(don (t go))"


@st.composite
def dependency_forests(draw):
    """Any heads without a cycle, so arcs may cross and there may be several roots."""
    order = draw(st.permutations(range(draw(st.integers(1, 12)))))
    heads = {token: draw(st.sampled_from([-1, *order[:at]])) for at, token in enumerate(order)}
    return [Token(f"w{n}", "w", "NN", heads[n], "dep") for n in range(len(order))]


@given(dependency_forests())
def test_binarising_keeps_every_word_in_order(parse):
    tree = from_parse(parse).tree
    assert leaves(tree) == list(range(len(parse)))
    assert from_shape(to_shape(tree)) == tree
    assert list(read_conllu(write_conllu([parse]))) == [parse]


def test_pruning_lifts_the_sibling():
    assert prune(((0, 1), (2, 3)), {0: 0, 2: 1, 3: 2}) == (0, (1, 2))


def test_a_preposition_is_a_link():
    assert set(extract_tuples(toy_corpus()[5])) == {
        ("farmer-n", "sbj_tr", "pour-v"),
        ("water-n", "obj", "pour-v"),
        ("bowl-n", "into", "pour-v"),
    }


def test_a_tag_picks_the_lemma():
    lemmas = Lemmas([("saw", "see-v"), ("saw", "saw-n"), ("on", "on-x")])
    assert [next(lemmas.candidates("saw", tag)) for tag in ("", "NN", "VBD")] == [
        "see-v",
        "saw-n",
        "see-v",
    ]
    assert list(lemmas.candidates("on")) == []
    assert lemmas.commonest() == {"saw": "see"}


def test_the_real_parser_gives_a_passive_the_tuples_of_its_active(parser):
    active, passive = parser.parse(
        ["The dogs chased two mice.", "Two mice were chased by the dogs."]
    )
    expected = {("dog-n", "sbj_tr", "chase-v"), ("mouse-n", "obj", "chase-v")}
    assert set(extract_tuples(active)) == set(extract_tuples(passive)) == expected


def test_the_tuned_parser_agrees_with_the_stock_pipeline(parser):
    import spacy

    from phrasesim.text.parser import pipeline_name

    sentence = "The older children were eating apples that had fallen from the trees."
    stock = spacy.load(pipeline_name())(sentence)
    [ours] = parser.parse([sentence])
    assert [(t.tag, t.dep, t.lemma) for t in ours] == [
        (t.tag_, t.dep_, t.lemma_.lower()) for t in stock
    ]
