"""Expected figures come from a separate implementation on the same data."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from phrasesim import Composer, PhrasesimWarning, by_distance
from phrasesim.datasets.rankings import load_ratings
from phrasesim.datasets.stimuli import phrase_pairs
from phrasesim.experiments import bilinear, predictions, ranking, transformation
from phrasesim.replication.gershman import further as learners
from phrasesim.report.plots import ranking as plot
from phrasesim.survey import power


def three_decimals(expected):
    return pytest.approx(expected, abs=5e-4)


def test_condition_means(cohorts):
    means = {name: ranking.condition_means(r)["mean_rank"].tolist() for name, r in cohorts.items()}
    assert means["2015"] == three_decimals([1.723, 2.323, 2.632, 3.323])
    assert means["2019"] == three_decimals([1.825, 2.317, 2.849, 3.009])


def test_t_tests(cohorts):
    def p(cohort, by):
        return ranking.pairwise_tests(cohorts[cohort], by).set_index("pair")["p"]

    assert p("2015", "participant")[["M-P", "P-A"]].tolist() == three_decimals([0.060, 0.111])
    assert p("2015", "participant").drop(["M-P", "P-A"]).max() < 0.001
    assert p("2015", "item").max() < 0.05
    assert p("2019", "participant").max() == three_decimals(0.029)


def test_noise_ceiling(cohorts):
    assert ranking.noise_ceiling(cohorts["2019"]).value == pytest.approx(0.96, abs=0.015)


def long_form(rows):
    wide = pd.DataFrame(rows, columns=["participant", "item", *"MPAN"])
    return wide.melt(["participant", "item"], var_name="condition", value_name="rank")


def test_a_ceiling_from_the_trials_that_both_halves_have():
    ann = [("ann", 1, 1, 2, 3, 4), ("ann", 2, 2, 1, 3, 4), ("ann", 3, 2, 1, 3, 4)]
    rankings = long_form([*ann, ("bob", 1, 1, 2, 3, 4), ("bob", 2, 1, 2, 4, 3)])
    r = np.corrcoef([1, 2, 3, 4, 2, 1, 3, 4], [1, 2, 3, 4, 1, 2, 4, 3])[0, 1]
    assert ranking.noise_ceiling(rankings).value == pytest.approx(np.sqrt(2 * r / (1 + r)))


def test_the_ceiling_of_5000_people_fits_in_memory(cohorts):
    copies = [cohorts["2019"].eval(f"participant = participant + {100 * n}") for n in range(100)]
    crowd = pd.concat(copies)
    tracemalloc.start()
    ceiling = ranking.noise_ceiling(crowd)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert ceiling.value > 0.99
    assert peak < 200e6


def test_the_third_group(cohorts):
    means = ranking.mean_ranks(load_ratings())
    assert load_ratings().groupby("condition")["rank"].mean()[[*"MPAN"]].tolist() == (
        three_decimals([1.742, 2.471, 2.657, 2.872])
    )
    fits = predictions.compare({"ratings": means}, cohorts)
    assert fits["r"].tolist() == pytest.approx([0.72, 0.78], abs=0.005)


@pytest.mark.parametrize(
    ("ranks", "bounds"), [([0, 1, 2, 3], (0.80, 0.96)), ([3.5, 3.5, 1.5, 1.5], (-0.86, -0.62))]
)
def test_intervals_redraw_the_people_too(cohorts, ranks, bounds):
    predicted = 0 * ranking.mean_ranks(cohorts["2015"]) + ranks
    fit = predictions.fit_to_people(predicted, cohorts["2015"])
    assert (fit["low"], fit["high"]) == pytest.approx(bounds, abs=0.025)


def test_no_copy_of_an_item_helps_the_baseline_to_predict_it():
    means, times = np.array([[1.0, 2, 3, 4, 5, 9]]), np.array([[2, 2, 1, 1, 0, 0]])
    assert predictions.baseline_refit(2)(means, times)[0, :4].tolist() == [3, 4, 1, 2]


def test_no_item_is_dropped_in_silence(cohorts):
    fewer = cohorts["2019"].query("item != 7")
    with pytest.warns(PhrasesimWarning, match=r"item\(s\) 7$"):
        predictions.fit_to_people(ranking.mean_ranks(fewer), cohorts["2015"])
    with pytest.warns(PhrasesimWarning, match=r"item\(s\) 7$"):
        assert len(transformation.correspondence(cohorts["2015"], fewer).pairs) == 116


def test_a_plot_of_seven_conditions_has_seven_looks():
    means = pd.DataFrame(np.arange(21).reshape(3, 7), columns=[*"MPANXYZ"])
    _, *points = plot.participants(means).axes[0].collections
    assert [each.get_label() for each in points] == [*"MPANXYZ"]
    assert len({tuple(each.get_facecolor()[0]) for each in points}) == 7


@pytest.mark.parametrize("distance", ["euclidean", "cosine", "correlation"])
@pytest.mark.parametrize("name", ["sum", "product"])
def test_order_blind_models_tie_whatever_the_vectors(
    random_space, stimuli, cohorts, name, distance
):
    ranks = predictions.predicted_ranks(
        by_distance(Composer(random_space, name), distance), stimuli
    )
    assert (ranks == [3.5, 3.5, 1.5, 1.5]).all(axis=None)
    fit = predictions.fit_to_people(ranks, cohorts["2015"])
    assert (fit["r"], fit["tied"]) == (three_decimals(-0.792), 30)


@pytest.mark.parametrize("name", ["sum", "product"])
def test_the_leak_and_its_cure(random_space, stimuli, cohorts, name):
    x, y = bilinear.pair_vectors(Composer(random_space, name), stimuli)
    leaky = bilinear.cross_validate(x, y, cohorts["2015"], "pair")
    twins = ranking.mean_ranks(cohorts["2015"])[["P", "M", "N", "A"]]
    assert leaky.to_numpy() == pytest.approx(twins.to_numpy(), abs=1e-8)
    assert predictions.fit_to_people(leaky, cohorts["2015"])["r"] == three_decimals(0.278)
    sound = bilinear.cross_validate(x, y, cohorts["2015"], "item")
    assert sound[["M", "A"]].to_numpy() == pytest.approx(sound[["P", "N"]].to_numpy(), abs=1e-8)


@given(
    seed=st.integers(0, 999),
    dim=st.integers(2, 7),
    twins=st.integers(0, 8),
    leave_out=st.sampled_from(["pair", "item"]),
)
def test_the_closed_form_equals_refitting_each_fold(seed, dim, twins, leave_out):
    rng = np.random.default_rng(seed)
    x, y = np.repeat(rng.normal(size=(5, dim)), 4, axis=0), rng.normal(size=(20, dim))
    for copy, original in rng.integers(20, size=(twins, 2)):
        x[copy], y[copy] = x[original], y[original]
    targets, features = rng.normal(size=20), np.einsum("ij,ik->ijk", x, y).reshape(20, -1)
    size = 1 if leave_out == "pair" else 4
    expected = []
    for start in range(0, 20, size):
        test = np.arange(20) // size == start // size
        expected += list(
            features[test] @ np.linalg.lstsq(features[~test], targets[~test], rcond=1e-9)[0]
        )
    weights = bilinear.held_out_weights(
        bilinear.pair_kernel(x, y), bilinear.folds(targets.reshape(5, 4), leave_out)
    )
    assert weights @ targets == pytest.approx(expected, rel=1e-4, abs=1e-5)


def test_the_null_with_a_pair_left_out_is_minus_a_third(random_space, stimuli, cohorts):
    x, y = bilinear.pair_vectors(Composer(random_space, "sum"), stimuli)
    assert bilinear.permutation_null(x, y, cohorts["2015"], "pair").mean() == pytest.approx(
        -1 / 3, abs=0.02
    )


def test_ridge_and_low_rank_against_explicit_fits():
    rng = np.random.default_rng(0)
    x, y, targets = rng.normal(size=(30, 5)), rng.normal(size=(30, 5)), rng.normal(size=24)
    train, test = np.arange(24), np.arange(24, 30)
    features = np.einsum("ij,ik->ijk", x, y).reshape(30, -1)
    alpha = learners.PENALTIES[5] * (features[train] ** 2).sum(axis=1).mean()
    fit = Ridge(alpha, fit_intercept=False).fit(features[train], targets)
    assert learners.ridge(x, y)(train, targets, test)[5] == pytest.approx(
        fit.predict(features[test])
    )
    u, s, vt = np.linalg.svd(fit.coef_.reshape(5, 5))
    rank_two = features[test] @ ((u[:, :2] * s[:2]) @ vt[:2]).ravel()
    assert learners.low_rank(x, y)(train, targets, test)[
        5 * len(learners.RANKS) + 1
    ] == pytest.approx(rank_two)


@pytest.mark.parametrize("learner", learners.REGRESSIONS.values())
def test_an_items_own_ranks_cannot_reach_its_prediction(random_space, stimuli, cohorts, learner):
    rankings = cohorts["2015"].query("item <= 8")
    learn = learner(
        *bilinear.pair_vectors(Composer(random_space, "syntactic_sum"), stimuli.query("item <= 8"))
    )
    flipped = rankings.assign(
        rank=rankings["rank"].mask(rankings["item"] == 3, 5 - rankings["rank"])
    )
    before, after = (
        (learners.nested_weights(learn, table) @ np.ravel(table)).reshape(table.shape)
        for table in map(ranking.mean_ranks, (rankings, flipped))
    )
    assert before[2].tolist() == after[2].tolist()  # the third item
    assert before[3].tolist() != after[3].tolist()


@pytest.mark.parametrize(
    ("count", "edits", "rs"),
    [
        (transformation.constituent_edits, [0, 1, 2, 3], [0.947, 0.944]),
        (transformation.aligned_edits, [0, 1, 2, 2], [0.866, 0.956]),
    ],
)
def test_edit_counts(stimuli, cohorts, count, edits, rs):
    pairs = phrase_pairs(stimuli)
    table = predictions.by_item(stimuli, count(pairs["base"], pairs["variant"]))
    assert (table == edits).all(axis=None)
    assert predictions.compare({"edits": table}, cohorts)["r"].tolist() == three_decimals(rs)


@pytest.mark.parametrize(
    ("phrase", "where"),
    [
        ("a young woman in front of an old man", "woman in front of man"),
        ("an old man behind a young woman", "woman in front of man"),
        ("a young woman under an old man", "man on woman"),
        ("an old man on a young woman", "man on woman"),
    ],
)
def test_a_fact_is_told_from_the_thing_in_front_or_on_top(phrase, where):
    assert transformation.constituents(phrase) == {where, "young woman", "old man"}


def test_ranks_get_a_diagonal_and_deviations_from_a_mean_get_none(cohorts):
    ranks = ranking.mean_ranks(cohorts["2015"])
    [diagonal] = plot.scatter(ranks, ranks, "x", "y").axes[0].lines
    assert diagonal.get_slope() == 1
    across, upright = plot.scatter(ranks - ranks.mean(), ranks, "x", "y").axes[0].lines
    assert [*across.get_ydata(), *upright.get_xdata()] == [0, 0, 0, 0]


def test_two_cohorts_on_one_task(cohorts):
    both = transformation.correspondence(*cohorts.values())
    assert (both.r.value, both.within.value) == three_decimals((0.891, 0.195))
    twenty = transformation.subsample_correlations(*cohorts.values(), 20)
    assert np.percentile(twenty, [2.5, 50, 97.5]) == pytest.approx([0.76, 0.85, 0.89], abs=0.012)


def test_power_on_simulated_raters_matches_the_textbook():
    """An effect of half a standard deviation needs 34 people for 80% power."""
    gap = np.random.default_rng(0).normal(size=2000)
    gap = (gap - gap.mean()) / gap.std() + 0.5
    simulated = pd.DataFrame(
        {
            "participant": np.tile(range(2000), 2),
            "condition": np.repeat(["M", "P"], 2000),
            "rank": [*0 * gap, *gap],
        }
    )
    assert power.power_curve(simulated, [34])["power"].iloc[0] == pytest.approx(0.8, abs=0.03)
