import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr, spearmanr

from phrasesim import PhrasesimError, PhrasesimWarning, evaluate
from phrasesim.evaluation.pretrained import PRETRAINED
from phrasesim.evaluation.stored import StoredScores

PAIRS = pd.DataFrame(
    [("a", "a b", 5), ("a", "b", 1), ("a b", "a b c", 4), ("c", "a b c", 2)],
    columns=["phrase1", "phrase2", "score"],
)


def letters(phrases):
    return np.array([[p.count(letter) for letter in "abcdefghilmnorst"] for p in phrases])


def length_gap(first, second):
    return [abs(len(a) - len(b)) for a, b in zip(first, second, strict=True)]


def value(table, subset, metric):
    return table.set_index(["subset", "metric"])["value"][subset, metric]


def test_own_pairs_against_values_worked_on_paper():
    cosines = [1 / 2**0.5, 0, 2 / 6**0.5, 1 / 3**0.5]
    assert list(evaluate(letters, pairs=PAIRS, per_item=True)["similarity"]) == pytest.approx(
        cosines
    )
    table = evaluate(letters, pairs=PAIRS)
    assert " ".join(table) == "task subset metric value low high n coverage"
    assert value(table, "all", "rho") == pytest.approx(1 - 6 * 2 / (4 * 15))


def test_vectors_and_an_encoder_agree():
    vectors = dict(zip("abc", np.eye(3), strict=True))
    pd.testing.assert_frame_equal(
        evaluate(vectors=vectors, pairs=PAIRS), evaluate(letters, pairs=PAIRS)
    )


def test_each_phrase_is_encoded_once_in_batches():
    class Model:
        batches = ()

        def encode(self, phrases):
            self.batches += (phrases,)
            return letters(phrases)

    evaluate(model := Model(), tasks="ranking", batch_size=64)
    assert list(map(len, model.batches)) == [64, 64, 22]
    assert len({phrase for batch in model.batches for phrase in batch}) == 150


def test_ranking_is_pearsons_r_of_midranks_with_mean_ranks(cohorts):
    items = evaluate(distance=length_gap, tasks="ranking", per_item=True)
    ranks = items.groupby("item")["similarity"].rank(ascending=False)
    people = cohorts["2019"].groupby(["item", "condition"])["rank"].mean()
    expected = pearsonr(ranks, items.join(people, on=["item", "condition"])["rank"])[0]
    table = evaluate(distance=length_gap, tasks="ranking")
    assert value(table, "2019", "r") == pytest.approx(expected)


def test_single_precision_noise_does_not_break_the_ties_of_a_bag_of_words(random_space):
    def noisy_sum(phrases):
        return np.array([sum(np.float32(random_space[w]) for w in p.split()) for p in phrases])

    ours, exact = (
        evaluate(noisy_sum, tasks="ranking"),
        evaluate(vectors=random_space, tasks="ranking"),
    )
    pd.testing.assert_frame_equal(ours, exact)


def test_downloaded_tasks_against_scipy(ratings, sts3k, msrpc):
    table = evaluate(distance=length_gap, tasks=["phrases", "sts3k", "paraphrase"])
    for rows, subset, column in (
        (ratings.query("phrase_type == 'v-obj'"), "v-obj", "rating"),
        (sts3k.query("subset == 'adversarial'"), "adversarial", "score"),
    ):
        expected = -spearmanr(length_gap(rows["phrase1"], rows["phrase2"]), rows[column])[0]
        assert value(table, subset, "rho") == pytest.approx(expected)
    assert value(table, "test", "accuracy_baseline") > 100 * msrpc["label"].mean()


def test_no_sentence_is_in_both_halves_of_sts3k(sts3k):
    sentences = sts3k.melt("half", ["phrase1", "phrase2"]).groupby("half")["value"].agg(set)
    assert not sentences["dev"] & sentences["test"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"model": lambda p: np.ones(len(p))}, "one row a phrase"),
        ({"model": lambda p: letters(p)[1:]}, "shape"),
        ({"model": lambda p: letters(p) * np.nan}, "NaN"),
        ({"model": lambda p: [["x"]] * len(p)}, "array of numbers"),
        ({"model": length_gap}, "similarity= or distance="),
        ({"similarity": letters}, "two lists"),
        ({"similarity": lambda a, b: np.array(a) != np.array(b)}, "pass it as distance="),
        ({"distance": lambda a, b: np.array(a) == np.array(b)}, "pass it as similarity="),
        ({"model": letters, "distance": length_gap}, "exactly one"),
        ({"model": letters, "tasks": "glue"}, "no task is named"),
    ],
)
def test_a_faulty_model_is_refused(arguments, cause):
    with pytest.raises(PhrasesimError, match=cause):
        evaluate(**arguments, pairs=PAIRS)


def test_constant_scores_are_reported_and_give_no_correlation():
    with pytest.warns(PhrasesimWarning, match="constant"):
        table = evaluate(lambda phrases: np.ones((len(phrases), 3)), pairs=PAIRS)
    assert np.isnan(value(table, "all", "rho"))


def test_missing_words_are_named_and_counted():
    with pytest.warns(PhrasesimWarning, match="lacks 1 distinct word.*such as c"):
        table = evaluate(vectors={"a": [1, 0], "b": [0, 1]}, pairs=PAIRS)
    assert table["coverage"][0] == 6 / 8


def test_own_stimuli_of_any_shape_with_their_faults(tmp_path):
    (tmp_path / "s.csv").write_text(
        "item,condition,phrase\n1,base,a b\n1,x,b a\n1,y,a c\n2,base,c d\n2,x,d c\n2,y,a c\n"
    )
    with pytest.warns(PhrasesimWarning) as said:
        table = evaluate(letters, stimuli=tmp_path / "s.csv")
    assert dict(zip(table["subset"], table["value"], strict=True)) == {"x": 1, "y": 2}
    assert "duplicates" in str(said[0].message)
    assert "base, x share a bag of words in 2" in str(said[1].message)


@pytest.mark.parametrize("sentence", ["The cat sat on the mat", "Dogs play in parks."])
@pytest.mark.parametrize("model", ["rae", "scene"])
def test_free_sentences_name_the_parse_extra(monkeypatch, model, sentence):
    monkeypatch.setenv("PHRASESIM_PARSER", "no-such-pipeline")
    with pytest.raises(PhrasesimError, match="'parse' extra"):
        evaluate(model, pairs=PAIRS.assign(phrase1=sentence, phrase2="a cat"))


@pytest.mark.parametrize("name", PRETRAINED)
def test_stored_scores_say_where_they_came_from(name):
    stored = StoredScores(name)
    assert stored.record["repository"] == PRETRAINED[name][1]
    assert len(stored.record["revision"]) == 40
    with pytest.raises(PhrasesimError, match="holds no score"):
        stored(["never"], ["scored"])


def test_minilms_stored_scores_are_what_it_computes(minilm):
    live = evaluate(minilm, tasks="ranking", per_item=True)
    stored = StoredScores("minilm")(live["phrase1"], live["phrase2"])
    np.testing.assert_allclose(live["similarity"], stored, atol=1e-5)
