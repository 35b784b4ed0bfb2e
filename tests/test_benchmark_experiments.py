from dataclasses import replace

import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import binomtest, chi2_contingency, spearmanr
from sklearn.metrics import confusion_matrix

from phrasesim import Composer, Space
from phrasesim.experiments import classifier, paraphrase, phrase_similarity, pooling, word_spaces
from phrasesim.models import RAE
from phrasesim.replication.blacoe.paraphrases import chi_square_gap


@pytest.fixture(scope="module")
def toy():
    """Pairs of scenes that count as paraphrases when they share their first half."""
    rng = np.random.default_rng(0)
    words = [f"w{n}" for n in range(30)]
    rows = []
    for number in range(200):
        a, b, c, d, e, f = rng.choice(words, 6, replace=False)
        label = number % 3 > 0
        rows.append(
            (
                "train" if number < 150 else "test",
                int(label),
                f"{a} {b} on {c}",
                f"{a} {b} on {d}" if label else f"{d} {e} on {f}",
            )
        )
    pairs = pd.DataFrame(rows, columns=["split", "label", "sentence1", "sentence2"])
    return paraphrase.prepare(pairs), Space([*words, "on"], rng.normal(size=(31, 8)))


def test_human_ceiling(ratings):
    ceiling = phrase_similarity.correlations(phrase_similarity.other_raters(ratings))
    assert ceiling["rho"].tolist() == pytest.approx([0.657, 0.637, 0.633], abs=5e-4)


def test_rho_is_over_single_ratings_but_its_interval_over_pairs():
    rng = np.random.default_rng(0)
    once = pd.DataFrame(
        {"phrase_type": "n-n", "phrase1": [f"a{n} b" for n in range(40)] * 2, "phrase2": "c d"}
    )
    once = once.assign(rating=rng.integers(1, 8, 80), similarity=np.tile(rng.random(40), 2))
    single, tenfold = (
        phrase_similarity.correlations(pd.concat([once] * n, ignore_index=True)).iloc[0]
        for n in (1, 10)
    )
    assert single["rho"] == pytest.approx(spearmanr(once["similarity"], once["rating"])[0])
    means = once.groupby("phrase1")[["similarity", "rating"]].mean()
    assert single["rho_items"] == pytest.approx(spearmanr(means)[0])
    assert tenfold[["low", "high"]].tolist() == pytest.approx(single[["low", "high"]].tolist())


def test_williams_test_rejects_a_true_null_one_time_in_twenty():
    rng = np.random.default_rng(0)
    samples = rng.multivariate_normal(
        [0] * 3, [[1, 0.4, 0.4], [0.4, 1, 0.6], [0.4, 0.6, 1]], (2000, 50)
    )
    ps = [
        phrase_similarity.williams_p(*np.corrcoef(s.T)[np.triu_indices(3, 1)], 50) for s in samples
    ]
    assert np.mean(np.array(ps) < 0.05) == pytest.approx(0.05, abs=0.012)


def test_baselines_on_msrpc(msrpc):
    task = paraphrase.prepare(msrpc)
    majority = classifier.scores(task.truth, np.ones_like(task.truth))
    assert (majority["accuracy"], majority["f1"]) == pytest.approx((66.49, 79.87), abs=0.005)
    assert classifier.accuracy(task.truth, paraphrase.no_vector_baseline(task)) == pytest.approx(
        73.16, abs=0.3
    )


def test_overlap_is_a_multiset_intersection():
    pairs = pd.DataFrame(
        {"split": "train", "label": [0, 1] * 5, "sentence1": "a a a b c", "sentence2": "A, a b b"}
    )
    assert paraphrase.prepare(pairs).surface[0].tolist() == [5, 4, 3]


def test_the_splits_are_disjoint_and_stratified(toy):
    task, _ = toy
    assert sorted([*task.rows["fit"], *task.rows["dev"]]) == list(range(150))
    assert task.labels[task.rows["dev"]].tolist().count(1) == 20


def test_test_pairs_reach_neither_the_search_nor_the_scaler(toy):
    task, space = toy
    blocks = paraphrase.pair_features(Composer(space, "sum"), task)
    search = paraphrase.search_features(blocks, task)
    guesses = paraphrase.predict_test(blocks, "con+sub+enc+other", task)
    assert (len(search), search["other"], classifier.accuracy(task.truth, guesses)) == (
        15,
        100,
        100,
    )

    flipped = replace(task, labels=np.where(np.arange(200) >= 150, 1 - task.labels, task.labels))
    wild = {name: block.copy() for name, block in blocks.items()}
    for name in ("con", "sub", "other"):
        wild[name][-1] = 1e6
    assert paraphrase.search_features(wild, flipped).equals(search)
    assert (paraphrase.predict_test(wild, "con+sub+enc+other", flipped)[:-1] == guesses[:-1]).all()


def test_mcnemar_counts_only_disagreements():
    truth = np.ones(100, int)
    model, baseline = (
        np.repeat([1, 1, 0, 0], [70, 12, 3, 15]),
        np.repeat([1, 0, 1, 0], [70, 12, 3, 15]),
    )
    gain = classifier.gain_over(truth, model, baseline)
    assert (gain["gain"], gain["p_mcnemar"]) == pytest.approx((9, binomtest(3, 15).pvalue))


def test_the_chi_square_gap_is_just_significant():
    right = np.array([70, 70 + chi_square_gap(70, 1725)]) * 17.25
    assert chi2_contingency([right, 1725 - right], correction=False).pvalue == pytest.approx(0.01)


def test_pooling_stretches_a_small_matrix():
    assert pooling.min_pool(np.array([[1, 2]]), 4).tolist() == [[1, 1, 2, 2]] * 4


def test_pooling_finds_shared_phrases_and_unknown_words_match_themselves(toy):
    task, space = toy
    space, rae = pooling.with_unknown_words(space, ["zork grue"]), RAE.untrained(8)
    distances = pooling.node_distances(space, rae, "zork w1 on w2", "grue on zork w1")
    assert np.argwhere(distances < 1e-12).tolist() == [[0, 2], [1, 3], [2, 1], [4, 4]]
    matrices = [
        pooling.node_distances(space, rae, *pair)
        for pair in zip(task.first, task.second, strict=True)
    ]
    for features in (pooling.pooled(matrices), pooling.best_matches(matrices)):
        assert (
            classifier.accuracy(task.truth, pooling.predict([features], task, "train", "test", 0.1))
            == 100
        )


def test_cohesion_by_hand():
    space = Space(list("abcd"), np.array([[1.0, 0], [3, 4], [0, 1], [-1, 0]]))
    assert word_spaces.cohesion(space, "abc", among=4)["cosine"] == pytest.approx(
        (0.6 + 0 + 0.8) / 3
    )


def test_the_classifier_finds_the_exact_boundary():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(500, 30)) * np.geomspace(1, 0.01, 30)
    labels = (x[:, 0] + rng.normal(size=500) > 0).astype(int)

    # The squared hinge loss is ridge regression on the pairs inside the margin.
    design, signs, w = np.column_stack([x, np.ones(500)]), 2 * labels - 1, np.zeros(31)
    for _ in range(20):
        inside = signs * (design @ w) < 1
        rows = design[inside]
        w = np.linalg.solve(rows.T @ rows + np.eye(31) / 2, rows.T @ signs[inside])

    # Double precision places the boundary to about 1e-7, and the default tolerance to 1e-4.
    sides = np.resize([1, -1], 500)
    near = x + np.outer(1e-6 * sides - design @ w, w[:-1]) / (w[:-1] @ w[:-1])
    predicted = classifier.fit_predict(
        [np.vstack([x, near])], labels, np.arange(500), np.arange(500, 1000)
    )
    assert np.array_equal(predicted, sides > 0)


def test_an_accuracy_and_an_f1_give_back_their_confusion_matrix():
    rng = np.random.default_rng(0)
    truth = np.repeat([1, 0], [1147, 578])
    for share in (0.6, 0.8, 0.97):
        guess = (rng.random(1725) - 0.1 * truth < share - 0.07).astype(int)
        printed = (round(float(f(truth, guess)), 2) for f in (classifier.accuracy, classifier.f1))
        implied = classifier.implied_confusion(truth, *printed)
        (tn, fp), (fn, tp) = confusion_matrix(truth, guess)
        assert implied == (tp, fp, fn, tn)
        assert implied.share == pytest.approx(100 * guess.mean())


def test_the_threshold_curve_by_hand():
    truth, scores = np.array([1, 0, 1, 0]), np.array([0.9, 0.5, 0.1, -2])
    curve = classifier.threshold_curve(truth, scores, [25, 50, 75, 100])
    assert curve["accuracy"].tolist() == [75, 50, 75, 50]
    assert curve["f1"].tolist() == pytest.approx([200 / 3, 50, 80, 200 / 3])


def test_holm_multiplies_the_smallest_p_by_the_number_of_models():
    truth, baseline = np.ones(20, int), np.zeros(20, int)
    guesses = {wins: (np.arange(20) < wins).astype(int) for wins in (3, 8)}
    table = classifier.gains_over(truth, guesses, baseline)
    assert table["p_holm"].tolist() == pytest.approx([2 / 2**3, 2 * 2 / 2**8])


def test_only_other_is_scaled_unless_shrinking_is_asked_for(toy):
    task, space = toy
    blocks, train = paraphrase.pair_features(Composer(space, "sum"), task), task.rows["train"]
    published = paraphrase.scaled(blocks, blocks, train)
    assert all(published[name] is blocks[name] for name in ("con", "sub", "enc"))
    assert published["other"][train, 0].std() == pytest.approx(1)
    shrunk = paraphrase.scaled(blocks, blocks, train, shrink=True)
    assert shrunk["con"][train].var(axis=0).sum() == pytest.approx(0.01, rel=1e-3)


def test_chapter_5s_language_model_sorts_the_nouns_for_every_seed_that_it_names(root):
    cells = nbformat.read(root / "chapters/05-spaces.ipynb", 4).cells
    code = [c.source for c in cells if "language = [" in c.source or "def train_nlm" in c.source]
    names = {"np": np}
    exec("\n".join(code), names)
    nouns = [*names["animals"], *names["people"], *names["drinks"]]
    rows, kind = list(map(names["vocabulary"].index, nouns)), np.arange(9) // 3

    def is_sorted(vectors):
        distances, same = cdist(vectors[rows], vectors[rows]), kind[:, None] == kind
        return distances[same].max() < distances[~same].min()

    for seed in range(20):
        before, after, losses = names["train_nlm"](seed)
        assert (is_sorted(before), is_sorted(after)) == (False, True), seed
        assert np.mean(losses[-100:]) == pytest.approx(3 / 13, abs=0.03)
