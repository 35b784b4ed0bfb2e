"""The audit of Gershman & Tenenbaum: each rule can pass and fail, and all of it uses the core."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from phrasesim import Composer, by_distance, load_network, load_space
from phrasesim.datasets.rankings import cohort_path, load_ratings
from phrasesim.errors import InputError
from phrasesim.experiments import bilinear, predictions, ranking
from phrasesim.io.experiment2 import PLANNED_PEOPLE
from phrasesim.replication import claims
from phrasesim.replication.gershman import MEASURES, distance, further, people, regression
from phrasesim.replication.gershman.lineups import Setup, lineups
from phrasesim.replication.materials import Materials
from phrasesim.report import results
from phrasesim.text.phrases import Phrase
from phrasesim.text.trees import left_branching

STEP = ["step", "step_low", "step_high", "holm_low", "holm_high"]


class Shipped(dict):
    """The shipped tables, of which a test may change its own copies."""

    def __missing__(self, name):
        return self.setdefault(name, results.shipped(name))

    def plant(self, name, where, **values):
        for column, value in values.items():
            self[name].loc[self[name].eval(where), column] = value


class Unnamed(Materials):
    def describe(self, roles):
        return ""  # spares loading the models


def row_of(id, tables):
    return claims.judge({id: MEASURES[id]}, [tables], Unnamed())[0].iloc[0]


def answers(id, tables):
    return tuple(row_of(id, tables)[["result", "evidence"]])


@pytest.fixture
def tables():
    return Shipped()


@pytest.fixture(scope="module")
def drawn(cohorts):
    return ranking.resample(cohorts["2015"])


@pytest.fixture(scope="module")
def shipped_lineups():
    return lineups(Materials())


def test_the_papers_own_findings_earn_the_same_result(tables):
    tables.plant("human_test_readings", "people == 'real'", p=0.01)
    tables.plant("human_test_readings", "pair == 'M-P'", p=0.2)
    for name in ("ranking_readings", "ranking_bilinear_readings"):
        tables.plant(name, "r == r", step=-0.5, shift=0.0)
    tables.plant("ranking_intervals", "r == r", low=-0.2, high=0.2)
    bags = "model in ['sum', 'product'] and bar == 'regression'"
    tables.plant("ranking_intervals", bags, low=0.1, high=0.4)
    assert {answers(id, tables)[0] for id in list(MEASURES)[:-1]} == {"same"}


def test_raters_who_know_nothing_have_no_order(tables, cohorts):
    noise = {name: people.shuffled(rankings, seed=1) for name, rankings in cohorts.items()}
    trials = noise["2015"].groupby(["participant", "item"])["rank"]
    assert (trials.nunique() == 4).all()
    tables["human_means"] = ranking.condition_means(noise["2015"]).assign(cohort="2015")
    tables["human_steps"] = people.steps(noise, load_ratings())
    tables["human_test_readings"] = people.t_tests(noise["2015"])
    for id in ("G1", "G2"):
        result, evidence = answers(id, tables)
        assert result != "same"
        assert evidence != "supported"


@pytest.mark.parametrize(
    ("id", "name"), [("G3", "ranking_readings"), ("G5", "ranking_bilinear_readings")]
)
@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ((0.5, 0.2, 0.8, 0.1, 0.9), ("different", "against")),
        ((0.5, 0.02, 0.8, -0.1, 0.9), ("different", "too noisy")),  # lost to Holm's correction
        ((-0.1, -0.4, 0.2, -0.5, 0.3), ("same", "too noisy")),
        ((-0.5, -0.8, -0.2, -0.9, -0.1), ("same", "supported")),
    ],
)
def test_one_model_with_the_order_is_enough_to_refute(tables, id, name, step, expected):
    tables.plant(name, "model == model", **dict.fromkeys(STEP, -1.0))
    tables.plant(name, "model == 'mvrnn'", **dict(zip(STEP, step, strict=True)))
    assert answers(id, tables) == expected


def test_the_weakest_step_of_a_model_that_is_right_and_of_one_that_is_reversed(drawn):
    for ranks, step in (([1, 2, 3, 4], 1), ([4, 3, 1, 2], -2), ([1, 1, 3, 4], 0)):
        found = distance.weakest_step(drawn, np.tile(ranks, 30))
        assert found == dict.fromkeys(STEP, step)


@pytest.mark.parametrize(
    ("shift", "expected"),
    [
        ((0.01, -0.02, 0.04), ("same", "supported")),
        ((-0.01, -0.07, 0.04), ("same", "too noisy")),
        ((-0.3, -0.4, -0.2), ("different", "against")),
    ],
)
def test_a_distance_that_matters_is_noticed(tables, shift, expected):
    columns = ["shift", "shift_low", "shift_high"]
    tables.plant("ranking_readings", "model == model", **dict.fromkeys(columns, 0.0))
    where = "model == 'product' and distance == 'cosine'"
    tables.plant("ranking_readings", where, **dict(zip(columns, shift, strict=True)))
    assert answers("G4", tables) == expected


def test_intervals_that_all_exclude_zero(tables):
    tables.plant("ranking_intervals", "r == r", low=0.1, high=0.4)
    assert answers("G6", tables) == ("different", "against")


def test_sum_earns_credit_only_beyond_random_vectors(tables):
    tables.plant("ranking_bilinear", "r == r", r=0.5, low=0.3, high=0.7)
    assert answers("G7", tables) == ("same", "uninformative")
    tables.plant("ranking_bilinear", "model == 'random_sum'", r=0.0, low=-0.2, high=0.2)
    assert answers("G7", tables) == ("same", "supported")
    tables.plant("ranking_bilinear", "model == 'product'", M=0.0)
    assert answers("G7", tables)[0] == "partly"


def test_other_counts_of_edits(tables):
    tables.plant("edit_counts", "item == 7", M=1, P=2, A=3)
    assert answers("G8", tables) == ("different", "against")


def simulated(cohort, size, noise=0.3):
    """Simulated raters, who rank by a cohort's item means plus noise."""
    rng, means = np.random.default_rng(0), ranking.mean_ranks(cohort).stack().rename("rank")
    rows = pd.concat(dict.fromkeys(range(1, size + 1), means), names=["participant"])
    rows = (rows + rng.normal(0, noise, len(rows))).rename_axis(
        ["participant", "item", "condition"]
    )
    ranks = rows.groupby(["participant", "item"]).rank().astype(int).reset_index()
    return ranks.assign(task="transformation", time_ms=9000)


def judged(rankings, path, cohorts):
    rankings.to_csv(path := path / "simulated.csv", index=False)
    return row_of("G9", people.experiment2(Materials({"experiment2": path}), cohorts))


def test_experiment_2_is_untested_without_rankings(cohorts):
    row = row_of("G9", people.experiment2(Materials(), cohorts))
    assert (row["result"], row["evidence"]) == ("untested", "untested")
    assert row["ours"] == "We have no rankings from the second task."


def test_experiment_2_with_as_many_people_as_planned(cohorts, tmp_path, root):
    row = judged(simulated(cohorts["2015"], PLANNED_PEOPLE), tmp_path, cohorts)
    assert (row["result"], row["evidence"]) == ("same", "supported")
    assert "fewer people" not in row["ours"]
    plan = (root / "docs/collecting.md").read_text("utf-8")
    assert f'plan_size">{PLANNED_PEOPLE}<' in plan


def test_experiment_2_leaves_out_whom_the_plan_does(cohorts, tmp_path):
    rankings = simulated(cohorts["2015"], 12).query("participant != 1 or item < 20")
    rankings.loc[rankings["participant"] == 2, "time_ms"] = 900
    rankings["position"] = people.shuffled(rankings)["rank"].astype(int)
    rankings["position"] = rankings["position"].mask(rankings["participant"] == 3, rankings["rank"])
    row = judged(rankings, tmp_path, cohorts)
    assert row["ours"].startswith("After the exclusions, 9 of 12 people remain (fewer people")


def test_experiment_2_can_fail(cohorts, tmp_path):
    rankings = simulated(cohorts["2015"], 12)
    backwards = judged(rankings.assign(rank=5 - rankings["rank"]), tmp_path, cohorts)
    assert (backwards["result"], backwards["evidence"]) == ("different", "against")
    noise = judged(people.shuffled(rankings).astype({"rank": int}), tmp_path, cohorts)
    assert noise["result"] == "different"
    assert noise["evidence"] != "supported"


@pytest.mark.parametrize(
    ("change", "message"),
    [({"task": "similarity"}, "transformation task"), ({"time_ms": 500}, "fewer than two")],
)
def test_experiment_2_refuses_what_cannot_test_it(cohorts, tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        judged(simulated(cohorts["2015"], 3).assign(**change), tmp_path, cohorts)


def test_a_shipped_cohort_cannot_stand_in_for_experiment_2(cohorts, tmp_path):
    with pytest.raises(InputError, match="does not say that it is of the transformation task"):
        Materials({"experiment2": cohort_path("2019")})
    with pytest.raises(InputError, match="2019"):
        judged(cohorts["2019"].assign(task="transformation"), tmp_path, cohorts)


@pytest.mark.parametrize(
    ("module", "name", "tables"),
    [
        (predictions, "predicted_ranks", partial(distance.tables, ratings=load_ratings())),
        (bilinear, "cross_validate", regression.tables),
        (bilinear, "held_out_weights", regression.tables),
    ],
)
def test_nothing_comes_out_without_the_core(
    monkeypatch, shipped_lineups, cohorts, module, name, tables
):
    def broken(*_, **__):
        raise RuntimeError(name)

    monkeypatch.setattr(module, name, broken)
    with pytest.raises(RuntimeError, match=name):
        tables(shipped_lineups, cohorts)


def test_a_setups_encoder_is_the_plain_model_under_its_tree(shipped_lineups, stimuli):
    plain = Composer(load_space("nlm-100"), load_network("rae-nlm"))

    def as_chains(phrases):
        return plain([Phrase(p, left_branching(0, len(p.split()))) for p in phrases])

    expected = predictions.predicted_ranks(by_distance(as_chains), stimuli)
    found = {
        tree: predictions.predicted_ranks(
            by_distance(shipped_lineups[Setup(tree=tree, rae="plain")]["rae"]), stimuli
        )
        for tree in ("standard", "chain")
    }
    assert found["chain"].equals(expected)
    assert not found["standard"].equals(expected)


def test_each_further_run_has_networks_of_its_own_on_its_own_embeddings(shipped_lineups, stimuli):
    phrases = list(stimuli["phrase"][:5])
    for model, distinct in {"sum": 3, "rae": 5, "mvrnn": 5}.items():
        vectors = [shipped_lineups[Setup(run=run)][model](phrases) for run in range(5)]
        assert len({matrix.tobytes() for matrix in vectors}) == distinct
    plain = Composer(load_space("runs/nlm-100-1"), load_network("runs/mvrnn-4"))
    assert shipped_lineups[Setup(run=4)]["mvrnn"](phrases) == pytest.approx(plain(phrases))


@pytest.mark.parametrize(
    ("model", "bounds"),
    [("edits", (0.80, 0.96)), ("sum", (-0.86, -0.62)), ("twins", (0.08, 0.45))],
)
def test_intervals_over_people_match_a_separate_implementation(drawn, model, bounds):
    guesses = {
        "edits": pd.DataFrame([[0, 1, 2, 3]] * 30),
        "sum": pd.DataFrame([[3.5, 3.5, 1.5, 1.5]] * 30),
        "twins": drawn.table[[*"PMNA"]],
    }
    people_alone = replace(drawn, times=np.ones_like(drawn.times))
    assert people_alone.r(guesses[model]).estimate[1:] == pytest.approx(bounds, abs=0.02)


@pytest.mark.parametrize("composition", ["sum", "syntactic_sum"])
def test_no_copy_of_a_pair_is_trained_on(drawn, random_space, stimuli, composition):
    vectors = bilinear.pair_vectors(Composer(random_space, composition), stimuli)
    kernel, means, times = bilinear.pair_kernel(*vectors), drawn.means[0], drawn.times[0]
    with_copies, pair = np.repeat(np.arange(120), times), times.argmax()
    assert times[pair] > 1
    train = with_copies[with_copies != pair]
    fit = np.linalg.lstsq(kernel[np.ix_(train, train)], means[train], rcond=1e-12)[0]
    guesses = regression.refit_on_drawn_items(kernel, means[None], times[None])
    assert guesses[0, pair] == pytest.approx(kernel[pair, train] @ fit, abs=1e-4)


@pytest.mark.parametrize("learner", further.REGRESSIONS.values())
def test_the_weights_of_a_nested_regression_give_its_predictions(
    random_space, stimuli, cohorts, learner
):
    rankings, encode = cohorts["2015"].query("item <= 8"), Composer(random_space, "syntactic_sum")
    learn = learner(*bilinear.pair_vectors(encode, stimuli.query("item <= 8")))
    table = ranking.mean_ranks(rankings)
    targets, plain = np.ravel(table), np.empty(table.size)
    for train, test, setting in further.tuned_folds(learn, table):
        mean = targets[train].mean()
        plain[test] = mean + learn(train, targets[train] - mean, test)[setting]
    assert further.nested_weights(learn, table) @ targets == pytest.approx(plain, abs=1e-6)


def test_pooling_keeps_people_apart(cohorts):
    assert ranking.pooled(cohorts)["participant"].nunique() == 75
