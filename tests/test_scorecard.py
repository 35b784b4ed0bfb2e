"""How verdicts are reached and tabled. Each paper's rules have a file of their own."""

import pytest

from phrasesim.report import results, scorecard
from phrasesim.report.scorecard.verdicts import MEANINGS, Reading, all_of, decide, is_above


@pytest.fixture(scope="module")
def card():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(results, "_saved", {})
        patch.delenv(results.FOLDER_VARIABLE, raising=False)
        return scorecard.judge()


def test_a_row_for_every_claim_and_cell(card):
    assert len(card) == card["id"].nunique() == 9 + 18 + 27 + 18
    assert set(card["verdict"]) <= set(MEANINGS)
    assert card["verdict"].tolist() == results.load("scorecard")["verdict"].tolist()


def test_every_claim_says_what_a_control_gets_and_few_are_central(card):
    claims = card[~card["id"].str.contains(".", regex=False)]
    assert claims["control"].ne("").all()
    assert claims.groupby(claims["id"].str[0])["central"].sum().between(2, 5).all()


def test_the_scorecard_counts_the_rows_of_the_specifications(card):
    rows = results.load("specifications")
    assert not rows.duplicated(["id", "choices"]).any()
    counted = rows.groupby("id")["holds"].agg(["size", "sum"])
    listed = card.query("readings > 0").set_index("id").loc[counted.index]
    assert counted.to_numpy().tolist() == listed[["readings", "readings_held"]].to_numpy().tolist()
    assert len(counted) == (card["readings"] > 0).sum()


@pytest.mark.parametrize(
    ("outcomes", "control", "expected"),
    [
        ([True, True], False, "agrees"),
        ([True, True], True, "inconclusive"),
        ([True, False], False, "inconclusive"),
        ([True, None], False, "inconclusive"),
        ([False, None], False, "inconclusive"),
        ([False, False], False, "differs"),
        ([], False, "inconclusive"),
    ],
)
def test_a_claim_must_hold_under_every_reading_and_not_for_the_control(outcomes, control, expected):
    assert decide([Reading({}, 0.0, holds) for holds in outcomes], control) == expected


def test_a_lead_inside_the_noise_settles_nothing():
    assert [is_above(0.1, 0.2), is_above(-0.1, 0.2), is_above(-0.2, -0.1)] == [True, None, False]
    assert [all_of([True]), all_of([True, None]), all_of([None, False])] == [True, None, False]
