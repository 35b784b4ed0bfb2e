import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from scipy.sparse import csr_array
from scipy.stats import chisquare, spearmanr
from sklearn.decomposition import PCA

from phrasesim import load_memory, load_space
from phrasesim.datasets import published
from phrasesim.errors import InputError
from phrasesim.experiments import phrase_similarity, pooling
from phrasesim.models import RAE
from phrasesim.replication.blacoe.paraphrases import chi_square_kinds
from phrasesim.report.plots import benchmarks as plot
from phrasesim.spaces.dm import DistributionalMemory, TupleCounts
from phrasesim.spaces.space import cosine, unit_length
from phrasesim.stats import redraw


def small_memory(weighted):
    """Four nouns over one link, so that a context is a co-word."""
    cells = np.array([[3, 1, 2, 0], [1, 0, 2, 0], [0, 2, 1, 2], [0, 0, 1, 2]])
    keys, first_two = ["a-n", "b-n", "c-n", "d-n"], np.arange(2)
    freq, fibres = np.array([1, 1, 1, 97]), csr_array(cells)
    counts = TupleCounts(
        keys, ["of"], freq, np.array([100]), fibres, cells[:, :2], first_two, [], []
    )
    return DistributionalMemory(counts, weighted)


def one_pair(first, second):
    return pd.DataFrame([{"phrase_type": "n-n", "phrase1": first, "phrase2": second, "rating": 1}])


def test_three_readings_of_equation_8_by_hand():
    scored = phrase_similarity.score_dynamic(small_memory(True), one_pair("a b", "c d"))
    # The sums are (4, 1, 4, 0) and (0, 2, 2, 4), and the products (3, 0, 4, 0) and (0, 0, 1, 4).
    assert {key: table["similarity"][0] for key, table in scored.items()} == pytest.approx(
        {
            ("sum", "all four"): 1,
            ("sum", "each phrase"): 8 / np.sqrt(32 * 20),
            ("sum", "any word"): 10 / np.sqrt(33 * 24),
            ("product", "all four"): 1,
            ("product", "each phrase"): 4 / np.sqrt(25 * 17),
            ("product", "any word"): 4 / np.sqrt(25 * 17),
        }
    )
    assert scored["sum", "all four"]["shared"][0] == 1


def test_a_word_that_dm_lacks_has_no_contexts():
    scored = phrase_similarity.score_dynamic(small_memory(True), one_pair("a zork", "a grue"))
    assert scored["sum", "all four"]["similarity"][0] == 0
    assert scored["sum", "any word"]["similarity"][0] == pytest.approx(1)


def test_ppmi_is_lmi_without_the_count():
    memory = small_memory(False)  # E is 100 * .01 * 1 * .01 for the first cell, and O is 3
    assert memory.space["a"][0] == pytest.approx(3 * np.log(300))
    assert memory.with_ppmi().space["a"][0] == pytest.approx(np.log(300))
    assert memory.with_ppmi().fibres([0])[0, 0] == pytest.approx(np.log(300))
    with pytest.raises(InputError, match="PPMI needs counts"):
        small_memory(True).with_ppmi()


def test_the_headline_reading_keeps_the_contexts_of_all_four_words(ratings):
    memory, some = load_memory("checks/dm-40m"), ratings.iloc[::397]
    scored = phrase_similarity.score_dynamic(memory, some)
    for number, pair in enumerate(some.itertuples()):
        words, tags = f"{pair.phrase1} {pair.phrase2}".split(), phrase_similarity.TAGS
        fibres = memory.fibres(list(map(memory.row, words, tags[pair.phrase_type] * 2)))
        vectors = fibres[:, np.unique(fibres.indices)].toarray()
        a, b, c, d = vectors[:, vectors.all(axis=0)]
        found = [scored[name, "all four"]["similarity"][number] for name in ("sum", "product")]
        assert found == pytest.approx([cosine(a + b, c + d), cosine(a * b, c * d)])


def test_dm_at_40_million_words_matches_a_separate_implementation(ratings):
    scored = phrase_similarity.score_dynamic(load_memory("checks/dm-40m"), ratings)
    expected = {
        ("sum", "all four"): [-0.04, 0.08, 0.03],
        ("sum", "each phrase"): [0.09, 0.27, 0.17],
        ("sum", "any word"): [0.43, 0.33, 0.26],
        ("product", "any word"): [0.09, 0.19, 0.19],
    }
    for key, rhos in expected.items():
        assert phrase_similarity.correlations(scored[key])["rho"].round(2).tolist() == rhos


@pytest.fixture(scope="module")
def three_models():
    """Thirty pairs of each type with four raters; a good model, its copy, and noise."""
    rng = np.random.default_rng(0)
    pair, truth = np.repeat(np.arange(90), 4), rng.normal(size=90)
    ratings = pd.DataFrame(
        {
            "phrase_type": np.array(list(phrase_similarity.TAGS))[pair // 30],
            "phrase1": [f"w{n:02} a" for n in pair],
            "phrase2": "b c",
            "rating": np.clip(np.round(4 + 2 * truth[pair] + rng.normal(size=360)), 1, 7),
        }
    )
    models = {"good": truth.round(1), "copy": 2 * truth.round(1), "noise": rng.normal(size=90)}
    return {("m", name): ratings.assign(similarity=x[pair]) for name, x in models.items()}


def test_paired_comparisons_redraw_the_same_pairs_for_both(three_models):
    table = phrase_similarity.paired_comparisons(three_models, with_mean=True)
    gaps = table.set_index(["phrase_type", "first", "second"])
    assert len(table) == 4 * 3
    assert gaps.loc["n-n", "m.good", "m.copy"].tolist() == [0, 0, 0, 1]

    good, noise = (three_models["m", n].query("phrase_type == 'n-n'") for n in ("good", "noise"))

    def gap(times):
        drawn = [np.repeat(np.arange(len(good)), row) for row in times]
        x, z, y = good["similarity"].values, noise["similarity"].values, good["rating"].values
        return np.array([spearmanr(x[i], y[i])[0] - spearmanr(z[i], y[i])[0] for i in drawn])

    expected = redraw(gap, good["phrase1"].to_numpy(), resamples=phrase_similarity.RESAMPLES)
    row = gaps.loc["n-n", "m.good", "m.noise"]
    assert row[["gap", "low", "high"]].tolist() == pytest.approx(list(expected.estimate))
    assert row["p_pooled"] < 0.001

    of_pair = table.query("first == 'm.good' and second == 'm.noise'")
    assert of_pair["gap"].iloc[3] == pytest.approx(of_pair["gap"].iloc[:3].mean())
    widths = of_pair["high"] - of_pair["low"]
    assert widths.iloc[3] < widths.iloc[:3].min()
    assert len(phrase_similarity.paired_comparisons(three_models)) == 3 * 3


def test_p_over_single_ratings_is_scipys(three_models):
    noise = three_models["m", "noise"].query("phrase_type == 'n-n'")
    ours = phrase_similarity.correlations(noise).iloc[0]
    assert [ours["rho"], ours["p"]] == pytest.approx(
        spearmanr(noise["similarity"], noise["rating"])
    )


def test_each_kind_of_chi_square_is_just_significant():
    guesses = [np.zeros(1725), np.arange(1725) < 400]
    gaps = chi_square_kinds(guesses).set_index("test")["most"] * 17.25
    right, more = 66.5 * 17.25, gaps["goodness of fit"]
    fit = chisquare([right + more, 1725 - right - more], [right, 1725 - right])
    split = chisquare([200 + gaps["McNemar's"] / 2, 200 - gaps["McNemar's"] / 2])
    assert [fit.pvalue, split.pvalue] == pytest.approx([0.01, 0.01])


def test_grids_scaled_together_keep_how_close_their_matches_are():
    near = np.array([[0.0, 1], [1, 0]])
    each, _ = pooling.pooled([near, near + 2], 2)
    together, _ = pooling.pooled([near, near + 2], 2, each=False)
    assert each[0].tolist() == each[1].tolist()
    assert together[0].max() < together[1].min()


def test_the_pooling_figure_names_the_nodes_that_it_draws():
    first, second = "a small dog on a brown chair", "a brown chair under a little dog"
    space = load_space("nlm-100", words=f"{first} {second}".split())
    distances = pooling.node_distances(space, RAE.untrained(), first, second)
    axes = plot.pooling(distances, distances, first.split(), second.split()).axes[0]
    rows, columns = ([t.get_text() for t in a.get_ticklabels()] for a in (axes.yaxis, axes.xaxis))
    assert {"brown chair", "a brown chair", "on … chair"} < set(rows)
    assert np.array_equal(distances < 1e-9, np.array(rows)[:, None] == np.array(columns))


def test_each_training_run_is_drawn_by_its_own_model_and_phrase_type():
    table = published.table3().assign(rho=0.3, low=0.2, high=0.4)
    runs = pd.DataFrame(
        [("dm.rae", "n-n", 0.11), ("nlm.rae", "n-n", 0.22), ("nlm.rae.hidden", "n-n", 0.33)],
        columns=["model", "subset", "value"],
    )
    figure = plot.table3(table, table.drop_duplicates("phrase_type"), runs=runs)
    names = [label.get_text() for label in figure.axes[0].get_yticklabels()]
    dots = [axes.lines[-1].get_xydata() for axes in figure.axes]
    drawn = [[(x, names[round(y)]) for x, y in points] for points in dots]
    assert drawn == [[], [(0.11, "DM RAE"), (0.22, "NLM RAE")], []]


def test_no_two_labels_of_the_word_map_overlap():
    nlm = load_space("nlm-50")
    groups = {name: published.value(name) for name in ("possessives", "political")}
    named = [word for words in groups.values() for word in words]
    words = sorted({*nlm.keys[:500], *named})
    x, y = PCA(2, svd_solver="full").fit_transform(unit_length(np.array([nlm[w] for w in words]))).T
    figure = plot.word_map(pd.DataFrame({"word": words, "x": x, "y": y}), groups)
    FigureCanvasAgg(figure).draw()
    boxes = [Text.get_window_extent(text) for text in figure.axes[0].texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(named)
