from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasesim import SceneModel, Space
from phrasesim.datasets.relations import CONVERSES
from phrasesim.datasets.stimuli import variants
from phrasesim.errors import InputError
from phrasesim.evaluation.stored import StoredScores
from phrasesim.experiments import predictions
from phrasesim.scene import strategies
from phrasesim.scene.alignment import align
from phrasesim.scene.baseline import role_overlap
from phrasesim.scene.graphs import Node, SceneGraph, read_graphs
from phrasesim.scene.model import ABLATIONS, MOST_NODES
from phrasesim.spaces.missing import MissingWordWarning
from phrasesim.text.conllu import examples
from phrasesim.training.weights import fit_weights, training_pairs

pytestmark = pytest.mark.filterwarnings("ignore:left out, with no vector")

WEIGHTS = {"entity": 1, "action": 1, "attribute": 0.5, "relation": 0.3, "role": 0.7}
WEIGHTS |= {"detail": 0.1, "topic": 0, "floor": 0.2}
TOY = SceneModel(Space(["cat", "dog"], np.array([[1, 0], [0.6, 0.8]])), WEIGHTS)

ADJECTIVES = st.sampled_from(["red", "striped", "tiny", "wooden", "sleeping", "broken", "zorpy"])
NOUNS = st.sampled_from(["rose", "saw", "painting", "bed", "pants", "nurse", "can", "blicket"])
SLOTS = st.tuples(ADJECTIVES, NOUNS, st.sampled_from(sorted(CONVERSES)), ADJECTIVES, NOUNS).filter(
    lambda slots: len(set(slots)) == 5
)


@pytest.fixture(scope="module")
def model():
    return SceneModel.load()


@pytest.mark.parametrize(
    ("variant", "cost"),
    [
        ("an old box beneath a red cat", 0),
        ("a red cat under an old box", 0.3),
        ("an old cat on a red box", 2 * 0.5),
        ("a red dog on an old box", 0.2 + 0.8 * 0.4**4),
        ("a red box on an old cat", 2 * 0.5 + 0.3),
        ("a cat on an old box", 0.1 * (3.5 / 4) ** -0.75),
    ],
)
def test_costs_worked_on_paper(variant, cost):
    assert TOY(["a red cat on an old box"], [variant])[0] == pytest.approx(np.exp(-cost))


@given(SLOTS)
def test_any_words_give_peoples_order_without_a_parser(model, slots):
    base, *others = variants(*slots).values()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PHRASESIM_PARSER", "no-such-pipeline")
        scores = model([base] * 4, others)
    assert scores[0] == 1
    assert (np.diff(scores) < 0).all()
    assert list(model(others, [base] * 4)) == list(scores)


@pytest.mark.parametrize("relation", ["beside", "next to", "near", "across from"])
def test_a_symmetric_relation_is_its_own_converse(relation):
    assert TOY([f"A cat {relation} a box."], [f"the box {relation} the cat"]) == 1


@pytest.mark.parametrize(
    ("base", "same", "other"),
    [
        ("The boy kicked the ball.", "The ball was kicked by the boy.", "The ball kicked the boy."),
        ("She gave Tom a pen.", "She gave a pen to Tom.", "Tom gave a pen to Ann."),
        ("Ann sold a car to Tom.", "Tom bought a car from Ann.", "Ann bought a car from Tom."),
        ("The cup is on the book.", "a book under a cup", "The book is on the cup."),
        ("Tom is taller than Ann.", "Ann is shorter than Tom.", "Ann is taller than Tom."),
        ("Cats and dogs like meat.", "Dogs and cats like meat.", "Cats and dogs do not like meat."),
        ("The doctor met the pilot.", "The pilot met the doctor.", "The pilot met the king."),
    ],
)
def test_free_sentences(model, parser, base, same, other):
    scores = model([base, base], [same, other])
    assert scores[0] > 0.95
    assert scores[1] < 0.7


def test_a_sentence_is_read_into_roles(parser):
    [graph] = read_graphs(["The old dog was chased by two cats."])
    assert str(graph) == "old dog; chase; two cat; patient(chase, dog); agent(chase, cat)"


def test_role_overlap_counts_verbs_agents_and_patients(parser):
    others = [
        "The ball was kicked by a boy.",
        "The girl kicked the ball.",
        "The ball kicked the boy.",
    ]
    assert role_overlap("The boy kicked the ball.", others) == pytest.approx([1, 2 / 3, 1 / 3])


def test_the_example_parses_are_the_parsers(parser):
    assert list(parser.parse(examples())) == list(examples().values())


def test_odd_text_gets_a_score(model, parser):
    texts = ["", "...", "a", "by", "Is it?", "x " * 300, "1 + 1 = 2", "который час"]
    scores = model(texts * len(texts), np.repeat(texts, len(texts)).tolist()).reshape(
        len(texts), -1
    )
    assert (np.diag(scores) == 1).all()
    assert ((scores >= 0) & (scores == scores.T)).all()


def test_two_strings_give_one_score():
    assert np.ndim(TOY("a cat on a dog", "a dog on a cat")) == 0


def test_a_word_without_a_vector_is_named(model):
    with pytest.warns(MissingWordWarning, match="'blicket'"):
        model("a cat on a mat", "a blicket on a mat")


def test_a_scene_too_large_to_align_is_refused():
    crowd = SceneGraph((Node("cat"),) * (MOST_NODES + 1))
    with pytest.raises(InputError, match=f"at most {MOST_NODES}"):
        TOY.compare(SceneGraph(()), crowd)


@given(st.integers(0, 1000))
def test_the_search_is_exact_for_two_nodes_and_never_worse_than_ignoring_links(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(2, 6)
    nodes, table = rng.random((2, size, size))

    def cost(pairing):
        return nodes[range(size), pairing].sum() + table[pairing[0], pairing[1]]

    every = list(permutations(range(size)))
    blind = min(every, key=lambda pairing: nodes[range(size), pairing].sum())
    found = cost(align(nodes, [(0, 1, table)], []))
    assert found <= (min(map(cost, every)) if size == 2 else cost(blind)) + 1e-9


def test_it_follows_the_2019_cohort_and_needs_its_converses(model, stimuli, cohorts):
    def fit(scorer):
        return predictions.fit_to_people(
            predictions.predicted_ranks(scorer, stimuli), cohorts["2019"]
        )

    assert fit(model)["r"] >= 0.90
    assert fit(model.without("no-converses"))["M"] > 1


@pytest.mark.parametrize("ablation", ["", *ABLATIONS])
def test_stored_scores_are_the_models(model, parser, sts3k, ablation):
    sample = sts3k.query("subset != 'unlisted'").sample(60, random_state=0)
    sides = list(sample["phrase1"]), list(sample["phrase2"])
    live = model.without(ablation) if ablation else model
    stored = StoredScores(f"scene-{ablation}".rstrip("-"))
    np.testing.assert_allclose(live(*sides), stored(*sides), rtol=1e-5)


def test_the_fit_sees_no_test_sentence(sts3k):
    seen, test = training_pairs(), sts3k.query("half == 'test'")
    assert set(seen["subset"]) == {"2015", "adversarial", "other"}
    assert not {*seen["phrase1"], *seen["phrase2"]} & {*test["phrase1"], *test["phrase2"]}


def test_fitting_recovers_simulated_similarities(stimuli, random_space):
    first, second = list(stimuli["phrase"][:60]), list(stimuli["phrase"][1:61])
    simulated = SceneModel(random_space, WEIGHTS)(first, second)
    pairs = pd.DataFrame({"phrase1": first, "phrase2": second, "score": simulated, "subset": "s"})
    assert fit_weights(random_space, pairs)[1]["s"] > 0.995


def test_the_surface_strategy_counts_slots():
    base, *others = variants("red", "cat", "on", "old", "box").values()
    assert list(strategies.slots_kept([base] * 4, others)) == [0, 4, 3, 3]


def test_a_mixture_recovers_simulated_people():
    rng, orders = np.random.default_rng(0), np.array(list(permutations([1, 2, 3, 4])))
    truths = {"scene": [1, 2, 3, 4], "surface": [4, 1, 2.5, 2.5]}
    rows = []
    for person, name in enumerate(["scene"] * 30 + ["surface"] * 10):
        odds = np.exp(-0.4 * ((orders - truths[name]) ** 2).sum(axis=1))
        for item, ranks in enumerate(rng.choice(orders, 20, p=odds / odds.sum())):
            rows += [(person, item, *cell) for cell in zip("MPAN", ranks, strict=True)]
    simulated = pd.DataFrame(rows, columns=["participant", "item", "condition", "rank"])
    known = {n: pd.DataFrame([ranks] * 20, columns=list("MPAN")) for n, ranks in truths.items()}
    mixture = strategies.fit_mixture(known, simulated)
    assert mixture.shares == pytest.approx([0.75, 0.25], abs=0.01)
    assert mixture.care == pytest.approx([0.4, 0.4], abs=0.06)
    guess = strategies.fit_mixture({"g": strategies.guessing(known["scene"])}, simulated)
    assert guess.log_likelihood(simulated) == pytest.approx(-np.log(24))
