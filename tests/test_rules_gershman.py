"""Made-up results turn each verdict on Gershman & Tenenbaum. Nothing here is a finding."""

import pytest

from phrasesim.report import results
from phrasesim.report.scorecard import gershman

RIGHT = "M < P < A < N"


@pytest.fixture(autouse=True)
def nothing_saved(monkeypatch):
    monkeypatch.setattr(results, "_saved", {})
    monkeypatch.delenv(results.FOLDER_VARIABLE, raising=False)


def plant(name, where=None, **values):
    """Overwrite columns of a table, in all its rows or in those that a query picks."""
    table = results.load(name)
    rows = table.index if where is None else table.query(where).index
    assert len(rows)
    for column, value in values.items():
        made_up = table.assign(**{column: value})[column]
        table[column] = made_up.where(table.index.isin(rows), table[column])
    results.save(name, table)


def test_g1_needs_the_means_the_intervals_and_a_control_that_fails():
    plant("human_steps", low=0.1, high=0.5)
    assert gershman.g1().verdict == "inconclusive"
    plant("human_steps", "people == 'shuffled'", low=-0.1)
    assert gershman.g1().verdict == "reproduced"
    plant("human_steps", "people == 'both' and step == 'A-N'", low=-0.005)
    assert gershman.g1().verdict == "inconclusive"
    plant("human_steps", low=-0.5, high=-0.1)
    plant("human_means", mean_rank=lambda table: 5 - table["mean_rank"])
    assert gershman.g1().verdict == "differs"


def test_g2_needs_just_the_published_pair_to_miss():
    plant("human_test_readings", "people == 'real'", p=0.01)
    assert gershman.g2().verdict == "differs"
    plant("human_test_readings", "pair == 'M-P' and unit == 'items'", p=0.06)
    assert gershman.g2().verdict == "inconclusive"
    plant("human_test_readings", "pair == 'M-P'", p=0.06)
    assert gershman.g2().verdict == "reproduced"


@pytest.mark.parametrize(
    ("rule", "name"),
    [(gershman.g3, "ranking_readings"), (gershman.g5, "ranking_bilinear_readings")],
)
def test_one_model_in_order_overturns_g3_and_g5(rule, name):
    plant(name, "model != 'constituent_edits'", step=-0.5, step_low=-0.9, step_high=-0.1)
    assert rule().verdict == "agrees"
    plant(name, "model == 'sum'", step=0.005, step_low=-0.2, step_high=0.2)
    assert {reading.holds for reading in rule().readings} == {None}
    plant(name, "model == 'sum' and tree == 'chain'", step=0.2, step_low=0.1, step_high=0.3)
    assert rule().verdict == "inconclusive"
    plant(name, "model == 'sum'", step=0.2, step_low=0.1, step_high=0.3)
    assert rule().verdict == "differs"


def test_g3_gets_no_credit_for_a_test_that_nothing_can_pass():
    plant("ranking_readings", step=-0.5, step_low=-0.9, step_high=-0.1)
    assert gershman.g3().verdict == "inconclusive"


def test_g3_heeds_a_table_that_a_released_notebook_saved():
    plant("ranking_distance", "model == 'rae'", order=RIGHT)
    assert gershman.g3().verdict == "inconclusive"


def test_g4_needs_agreement_that_the_controls_lack():
    plant("ranking_readings", r=0.0)
    assert gershman.g4().verdict == "inconclusive"
    plant("ranking_readings", "model == 'untrained_rae' and distance == 'cosine'", r=0.06)
    assert gershman.g4().verdict == "agrees"
    plant("ranking_readings", "model == 'product' and distance == 'cosine'", r=0.06)
    assert gershman.g4().verdict == "differs"


def test_g5_reports_an_item_left_out():
    plant("ranking_bilinear", order="N < A < P < M")
    plant("ranking_bilinear", "method == 'bilinear_item' and model == 'mvrnn'", order=RIGHT)
    assert "item left out, it comes from 1 (MV-RNN)" in gershman.g5().ours


def test_g6_counts_the_intervals_that_include_zero():
    plant("ranking_intervals", low=0.1, high=0.5)
    assert gershman.g6().verdict == "differs"
    plant("ranking_intervals", f"model in {gershman.SIX}", low=-0.1)
    assert gershman.g6().verdict == "agrees"
    plant("ranking_intervals", low=-0.1)
    assert gershman.g6().verdict == "inconclusive"


def test_g7_is_by_construction_only_if_random_vectors_do_the_same():
    plant("ranking_intervals", low=0.1, high=0.5)
    assert gershman.g7().verdict == "by construction"
    plant("ranking_bilinear", "model == 'random_sum'", r=0.0)
    assert gershman.g7().verdict == "agrees"
    plant("ranking_bilinear", "model == 'product'", M=0.0)
    assert gershman.g7().verdict == "differs"


def test_g8_is_a_definition_that_the_count_must_meet():
    assert gershman.g8().verdict == "by construction"
    plant("edit_counts", "item == 12", N=2)
    assert gershman.g8().verdict == "differs"


def test_no_result_on_the_similarity_task_can_settle_g9():
    plant("correspondence", r=0.123)
    assert gershman.g9().verdict == "untestable"
    assert "r = 0.12" in gershman.g9().control
