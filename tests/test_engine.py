"""The engine's two answers, on claims whose readings are made up so that the answer is known."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasesim.replication import engine, wording
from phrasesim.replication.engine import Outcome
from phrasesim.stats import Estimate

ABOVE, AROUND, BELOW = Estimate(2, 1, 3), Estimate(1, -1, 3), Estimate(-2, -3, -1)
CLAIM = {"holds": "above", "threshold": 0, "why": "It is {sound.value}."}
WINDOWS = {"window": {"a": "it is narrow", "b": "it is wide", "c": "there is none"}}
TWO_CHOICES = {
    "seed": {"0": "the seed is 0", "1": "the seed is 1"},
    "unit": {"people": "people are counted", "items": "items are counted"},
}


def judged(*runs, controls=(), **claim):
    """A claim and its readings. Each run has an outcome for the options a, b, c … in turn."""
    options = dict(zip("abcdef", runs[0], strict=False))
    claim = CLAIM | {"choices": {"window": options}} | claim
    if controls:
        claim["control"] = {"vectors": "random"}

    def measure(outcomes, choices):
        return (controls if "vectors" in choices else outcomes)["abcdef".index(choices["window"])]

    return claim, engine.readings_of(claim, measure, runs)


def result(*runs, controls=()):
    runs = [[Outcome(parts, AROUND) for parts in run] for run in [controls, *runs]]
    return engine.result_of(judged(*runs[1:], controls=runs[0])[1])


def evidence(*runs, controls=(), **claim):
    runs = [[Outcome([True], estimate) for estimate in run] for run in [controls, *runs]]
    return engine.evidence_of(*judged(*runs[1:], controls=runs[0], **claim))[0]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([[1, 1], [0, 0]], ("same", {})),
        ([[1, 0], [0, 0], [1, 1]], ("same if", {"window": "c"})),
        ([[1, 0], [0, 1]], ("partly", {})),
        ([[1, 0, 0], [1, 1, 0]], ("different", {})),
        ([[0]], ("different", {})),
    ],
)
def test_the_result(parts, expected):
    assert result(parts) == expected


def test_a_reading_under_which_the_control_passes_earns_no_same_if():
    assert result([[0], [1]], controls=[[0], [0]])[0] == "same if"
    assert result([[0], [1]], controls=[[0], [1]])[0] == "different"


def test_a_reading_that_changes_two_choices_earns_no_same_if():
    def measure(tables, choices):
        return Outcome([choices == {"seed": "1", "unit": "items"}], AROUND)

    readings = engine.readings_of(CLAIM | {"choices": TWO_CHOICES}, measure, [None])
    assert engine.result_of(readings) == ("different", {})


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ([[1], [1], [0]], "same"),
        ([[0], [1], [1]], "same"),
        ([[1], [0], [0]], "different"),
        ([[1], [0]], "different"),
        ([[1, 1], [1, 0], [1, 0]], "partly"),
    ],
)
def test_a_part_holds_if_it_does_so_in_most_training_runs(runs, expected):
    assert result(*([parts] for parts in runs))[0] == expected


@pytest.mark.parametrize(
    ("estimates", "expected"),
    [
        ([ABOVE, AROUND], "supported"),
        ([AROUND, ABOVE], "too noisy"),
        ([BELOW, AROUND], "too noisy"),
        ([BELOW, BELOW], "against"),
        ([ABOVE, BELOW], "depends"),
        ([AROUND, ABOVE, BELOW], "depends"),
        ([engine.exactly(0)], "too noisy"),
    ],
)
def test_the_evidence(estimates, expected):
    assert evidence(estimates) == expected


@given(st.lists(st.sampled_from([ABOVE, AROUND, BELOW]), min_size=1, max_size=5))
def test_an_answer_is_clear_only_if_it_is_so_in_every_training_run(runs):
    expected = {(ABOVE,): "supported", (BELOW,): "against"}.get(tuple(set(runs)), "too noisy")
    assert evidence(*([estimate] for estimate in runs)) == expected


def test_a_claim_may_hold_below_its_threshold():
    assert evidence([ABOVE], holds="below", threshold=5) == "supported"
    assert evidence([ABOVE], holds="below", threshold=0.5) == "against"


def test_a_control_takes_credit_only_from_a_claim_that_credits_the_vectors():
    assert evidence([ABOVE], controls=[ABOVE], credits_vectors=True) == "uninformative"
    assert evidence([ABOVE], controls=[AROUND], credits_vectors=True) == "supported"
    assert evidence([ABOVE], controls=[ABOVE]) == "supported"
    assert evidence([ABOVE], by_definition=True) == "uninformative"


def test_a_lead_that_holm_removes_is_not_clear():
    found = judged([Outcome([True], ABOVE, survives_holm=False)])
    assert engine.answers(*found) == ("same", "too noisy")


def test_a_claim_without_its_headline_in_any_run_is_untested():
    whole = [Outcome([True], ABOVE)] * 2
    for runs in ([[None, whole[0]]], [whole, [None, whole[0]]]):
        assert engine.answers(*judged(*runs)) == ("untested", "untested")


@given(st.lists(st.sampled_from([ABOVE, AROUND, BELOW]), min_size=1, max_size=6))
def test_nothing_is_supported_that_clearly_fails_somewhere(estimates):
    supported = estimates[0] == ABOVE and BELOW not in estimates
    assert (evidence(estimates) == "supported") == supported


def test_the_card_names_the_choice_that_matters_in_plain_words():
    claim = CLAIM | {"choices": TWO_CHOICES}

    def measure(tables, choices):
        return Outcome([True], ABOVE if choices["unit"] == "people" else BELOW)

    assert wording.why(claim, engine.readings_of(claim, measure, [None])) == (
        "It is 2. The claim holds if people are counted, but not if items are counted."
    )


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ([[ABOVE, ABOVE, ABOVE]], "It is 2."),
        ([[ABOVE, ABOVE, AROUND]], "It is 2. That is no longer clear if there is none."),
        (
            [[BELOW, AROUND, AROUND]],
            "It is −2. The claim fails, but that is no longer clear if it is wide.",
        ),
        ([[AROUND] * 3], "It is 1. The data are too few to settle the claim."),
        (
            [[ABOVE] * 3, [AROUND] * 3],
            "It is 2. The answer is clear in only 1 of the 2 training runs.",
        ),
    ],
)
def test_the_card_says_what_its_answer_turns_on(runs, expected):
    runs = [[Outcome([True], estimate) for estimate in run] for run in runs]
    assert wording.why(*judged(*runs, choices=WINDOWS)) == expected
