import numpy as np
import pandas as pd
import pytest

from phrasesim.datasets.benchmarks import load_rated
from phrasesim.datasets.stimuli import variants
from phrasesim.errors import InputError, PhrasesimError
from phrasesim.evaluation.stored import StoredScores
from phrasesim.scene.context import Context
from phrasesim.scene.hybrid import KINDS, HybridModel, stored_examples
from phrasesim.scene.readings import MOST_WORDS
from phrasesim.spaces.modelfile import read_record, write_model
from phrasesim.text.tokens import tokenize
from phrasesim.training.weights import best_weights, cross_validated, edit_sizes, training_pairs

WORDS = ["red", "old", "cat", "box", "blue", "new", "cup", "pen"]
VECTORS = dict(zip(WORDS, np.eye(len(WORDS) + 1), strict=False))
VECTORS["dog"] = 0.5 * VECTORS["cat"] + np.sqrt(0.75) * np.eye(len(WORDS) + 1)[-1]
WEIGHTS = dict.fromkeys(KINDS, 1.0) | {"gist": 2.0, "direction": 0.3, "attachment": 0.25}
WEIGHTS |= {"detail": 0.1, "preposition": 0.05}


def toy_encoder(texts):
    """The gist is the sum of the words."""
    sums = [sum(VECTORS.get(word, 0) for word in tokenize(text)) for text in texts]
    return [Context(total / np.linalg.norm(total), VECTORS) for total in sums]


@pytest.fixture(scope="module")
def model(parser):
    try:
        return HybridModel.load()
    except PhrasesimError as error:
        pytest.skip(str(error))


@pytest.mark.parametrize(
    ("variant", "cost"),
    [
        ("an old box beneath a red cat", 0),
        ("a red cat under an old box", 0.3),
        ("a red cat in an old box", 0.05),
        ("an old cat on a red box", 2 * 0.25),
        ("a red box on an old cat", 2 * 0.25 + 0.3),
        # The gist's cosine is 3.5 / 4, and the overlap is the mean of 1, 1, 1 and 0.5 ** 4.
        ("a red dog on an old box", 2 * (1 / 8) ** 2 + 0.5**3 * (3 + 0.5**4) / 4),
        ("a cat on an old box", 2 * (1 - np.sqrt(3) / 2) ** 2 + 0.1 * 4 / 3.5),
        # Nothing is shared, so the encoder alone decides.
        ("a blue cup under a new pen", 2),
    ],
)
def test_costs_worked_on_paper(variant, cost):
    toy = HybridModel(toy_encoder, WEIGHTS)
    assert toy("a red cat on an old box", variant) == pytest.approx(np.exp(-cost))


def test_links_settle_which_of_two_cups_is_which():
    toy = HybridModel(toy_encoder, WEIGHTS)
    assert toy("a red cup on a blue cup", "a blue cup under a red cup") == 1
    assert toy("a red cup on a blue cup", "a blue cup on a red cup") < 0.8


@pytest.mark.parametrize(
    ("base", "same", "other"),
    [
        ("The dog bit the man.", "The man was bitten by the dog.", "The man bit the dog."),
        ("The dog bit the man.", "The dog has bitten a man.", "The dog was bitten by the man."),
        (
            "The doctor bought a couch",
            "The physician purchased a sofa",
            "The couch bought a doctor",
        ),
        ("Ann sold a car to Tom.", "Tom bought a car from Ann.", "Ann bought a car from Tom."),
        ("The mayor may sign it.", "The mayor might sign it.", "The mayor must sign it."),
        ("The team won the cup.", "The team has won the cup.", "The team will win the cup."),
        ("The shop is open.", "The store is open.", "The shop will be open."),
        ("She cannot swim well.", "She can't swim well.", "She can swim well."),
    ],
)
def test_rewordings_are_near_and_changes_are_far(model, base, same, other):
    near, far = model(base, [same, other])
    assert near > 0.8
    assert far < 0.7


def test_a_headline_stays_near_its_rewording(model):
    assert model.read(["Boston bombing suspect arrest"])[0].is_doubtful
    headline = "Police arrest suspect in Boston bombing"
    assert model(headline, "Boston bombing suspect arrested by police") > 0.8


@pytest.mark.parametrize(
    ("base", "same", "other"),
    [
        (
            "The boy sang and the girl did not dance.",
            "The girl didn't dance and the boy sang.",
            "The boy did not sing and the girl danced.",
        ),
        ("He didn't say that she left.", "He never said she left.", "He said she didn't leave."),
        ("No dog barks.", "The dog does not bark.", "The dog barks."),
        ("He did not eat or speak.", "He did not speak or eat.", "He did not eat but spoke."),
    ],
)
def test_a_denial_belongs_to_its_verb(model, base, same, other):
    near, far = model(base, [same, other])
    assert near > 0.8
    assert far < 0.7


@pytest.mark.parametrize(
    "pair",
    [
        ("dog bites man", "man bites dog"),
        ("the dog bit the man", "the man bit the dog"),
        ("police arrest man", "man arrests police"),
        ("red roses on a table", "a table on red roses"),
    ],
)
def test_capitals_and_full_stops_change_nothing(model, pair):
    def headline(text):
        return text.title().replace(" The ", " the ").replace(" On A ", " on a ")

    styles = str, str.capitalize, str.upper, str.title, headline
    scores = {model(style(pair[0]) + stop, pair[1]) for style in styles for stop in ("", ".", " !")}
    assert np.ptp(list(scores)) < 1e-5
    assert max(scores) < 0.8


def test_an_explanation_prints_as_a_list_of_edits():
    toy = HybridModel(toy_encoder, WEIGHTS)
    assert str(toy.explain("a red cat on an old box", "a red cat under an old box")) == (
        "First scene:  red cat; old box; on(cat, box)\n"
        "Second scene: red cat; old box; under(cat, box)\n"
        "Costs of the edits:\n"
        "  0.00  gist: the two texts as wholes\n"
        "  0.30  direction: on(cat, box) → under(cat, box)\n"
        "  0.30  in all\n"
        "Similarity: 0.74"
    )


def test_tense_and_a_bare_modal_cost_something(model):
    assert 0.8 < model("The team wins the cup.", "The team won the cup.") < 0.97
    assert model("must sign", "may sign") < 0.7


@pytest.mark.parametrize(
    "slots",
    [
        ("striped", "zebra", "to the left of", "dusty", "piano"),
        ("tiny", "nurse", "behind", "zorpy", "blicket"),
        ("red", "rose", "above", "blue", "tulip"),
    ],
)
def test_new_words_give_peoples_order(model, slots):
    base, *others = variants(*slots).values()
    assert (np.diff(model(base, others)) < 0).all()


def test_any_text_gets_a_symmetric_score(model):
    texts = ["", "...", "a", "not", "will", "Is it?", "x " * 70, "1 + 1 = 2", "который час", "🙂"]
    texts += ["Cafe\u0301\tİzmir\n", "Dogs bark. Cats do not. Why?", "Oil up 3% as talks fail"]
    scores = np.array([model(text, texts) for text in texts])
    assert (np.diag(scores) == 1).all()
    assert ((scores > 0) & (scores <= 1) & (scores == scores.T)).all()
    assert len(model([], [])) == 0


def test_a_long_text_is_left_to_the_encoder_which_reads_to_its_end(model):
    start = "It rained on the hills. " * MOST_WORDS
    [edit] = model.explain(start + "Cats purr. " * 20, start + "Banks fail. " * 20).edits
    assert edit.kind == "gist"
    assert edit.cosine < 0.999


def test_the_gist_is_the_sentence_encoders_vector(model, minilm):
    texts = ["A naïve plan isn't enough.", "Two words."]
    gists = [reading.gist for reading in model.read(texts)]
    np.testing.assert_allclose(gists, minilm(texts), atol=1e-5)


def test_the_stored_examples_are_what_explain_gives(model):
    for example in stored_examples().itertuples():
        table = model.explain(example.first, example.second).table()
        pd.testing.assert_frame_equal(table, example.edits, atol=1e-3)
        assert model(example.first, example.second) == pytest.approx(example.hybrid, abs=2e-3)


@pytest.mark.parametrize("task", ["sts3k", "sick", "stsb", "gs2011", "ks2013"])
def test_stored_scores_are_the_models(model, sts3k, task):
    pairs = sts3k.query("subset != 'unlisted'") if task == "sts3k" else load_rated(task)
    sample = pairs.sample(12, random_state=0)
    sides = list(sample["phrase1"]), list(sample["phrase2"])
    np.testing.assert_allclose(model(*sides), StoredScores("hybrid")(*sides), atol=1e-4)
    cosines = [a.gist @ b.gist for a, b in zip(*map(model.encoder, sides), strict=True)]
    np.testing.assert_allclose(cosines, StoredScores("minilm")(*sides), atol=1e-4)


def test_the_shipped_weights_saw_only_the_training_pairs(sts3k):
    assert read_record("hybrid")["counts"] == training_pairs().groupby("subset").size().to_dict()


def test_a_row_of_sizes_times_the_weights_is_the_cost():
    toy = HybridModel(toy_encoder, WEIGHTS)
    base, *others = variants("red", "cat", "on", "old", "box").values()
    pairs = pd.DataFrame({"phrase1": base, "phrase2": others})
    costs = edit_sizes(toy, pairs) @ [WEIGHTS[kind] for kind in KINDS]
    assert costs == pytest.approx([0, 0.3, 0.5, 0.8])


def test_fitting_finds_simulated_weights_and_nothing_in_noise():
    rng = np.random.default_rng(0)
    sizes, names = rng.exponential(0.3, (600, 3)), [f"text {n}" for n in range(600)]
    pairs = pd.DataFrame({"phrase1": names, "phrase2": names, "score": -sizes @ [2, 1, 0.5]})
    pairs["subset"] = ["2015", "adversarial", "other"] * 200
    weights = best_weights(sizes, pairs)
    assert weights / weights[1] == pytest.approx([2, 1, 0.5], rel=0.1)
    noise = cross_validated(sizes, pairs.assign(score=rng.random(600)))
    assert max(map(abs, noise.values())) < 0.2


def test_a_file_without_the_weights_is_refused(tmp_path):
    write_model(tmp_path / "h.npz", "hybrid", {"weights": {"gist": 1}}, {})
    with pytest.raises(InputError, match="lacks some of the hybrid's weights"):
        HybridModel.load(tmp_path / "h.npz")
