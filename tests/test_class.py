"""Planning a class's size, and setting its rankings beside the paper's."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from phrasesim.datasets.stimuli import phrase_pairs
from phrasesim.errors import InputError
from phrasesim.experiments.ranking import mean_ranks
from phrasesim.survey import power
from phrasesim.survey.group import read_class


@pytest.fixture
def handed_in(cohorts, tmp_path):
    """Writes what three people of 2015 answered as if it were a survey's file of `stimuli`."""

    def handed_in(stimuli, record=True):
        pairs = phrase_pairs(stimuli).rename(columns={"variant": "phrase"})
        table = cohorts["2015"].query("participant <= 3").merge(pairs)
        table = table if record else table.drop(columns=["base", "phrase"])
        survey = {"format_version": 2, "survey": "s0123456789ab"} if record else {}
        table.assign(**survey).to_csv(tmp_path / "class.csv", index=False)
        return tmp_path / "class.csv"

    return handed_in


def test_items_are_matched_by_phrase_and_not_by_number(handed_in, stimuli, cohorts):
    own = stimuli.query("item in (2, 7, 8, 9)").copy()
    own.loc[own["item"] == 9, "phrase"] = own["phrase"].str.capitalize() + "."
    own.loc[(own["item"] == 2) & (own["condition"] == "N"), "phrase"] = "something else"
    own["item"] = own["item"].map({9: 1, 2: 2, 8: 3, 7: 4})
    group = read_class(handed_in(own))
    assert all(set(rankings["item"]) == {7, 8, 9} for rankings in group.beside.values())
    given = mean_ranks(cohorts["2015"].query("participant <= 3"))
    assert mean_ranks(group.beside["Class"]).loc[9].tolist() == given.loc[1].tolist()
    assert set(group.scenes["item"]) == {1, 3, 4}
    assert "use the 3 of 4 items that are the paper's" in repr(group)


def test_own_phrases_meet_the_models_but_not_the_cohorts(handed_in, stimuli):
    own = stimuli.query("item <= 5")
    group = read_class(handed_in(own.assign(phrase=own["phrase"] + "kin")))
    assert group.beside == {}
    assert group.scenes["item"].nunique() == 5
    assert "cohorts are left out" in repr(group)


def test_files_without_phrases_are_not_taken_for_the_papers(handed_in, stimuli):
    path = handed_in(stimuli, record=False)
    group = read_class(path)
    assert (group.beside, group.scenes.empty) == ({}, True)
    assert 'stimuli="paper"' in repr(group)
    assert read_class(path, stimuli="paper").beside["Class"]["item"].nunique() == 30


def test_the_chapter_prints_no_correlation_for_other_phrases(handed_in, stimuli, root, capsys):
    own = stimuli.query("item <= 5")
    path = handed_in(own.assign(phrase=[f"sentence {n}" for n in range(len(own))]))
    cells = json.loads((root / "chapters/your-class.ipynb").read_text("utf-8"))["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    imports = [line for line in code.splitlines() if line.startswith(("import ", "from "))]
    analysis = code[code.index("ours = read_class(") : code.index("page.check(")]
    exec("\n".join([*imports, analysis]), {"PATH": path})
    printed = capsys.readouterr().out
    assert "Paired t-tests" in printed
    assert printed.count("Left out:") == 3
    assert "r = " not in printed


def two_kinds_of_people():
    """One person ranks M, P, A, N in both items, and the other the opposite way."""
    rows = [
        (person, item, condition, rank)
        for person, order in enumerate(("MPAN", "NAPM"))
        for item in (1, 2)
        for rank, condition in enumerate(order, 1)
    ]
    return pd.DataFrame(rows, columns=["participant", "item", "condition", "rank"])


def test_power_is_what_the_binomial_gives():
    # With gaps of 1 and -1, nine of ten give t = 4 and eight give t = 1.96, short of 2.26.
    people = two_kinds_of_people()
    significant, majority = binom.sf(8, 10, 0.5), binom.sf(5, 10, 0.5)
    curve = power.power_curve(people, [10]).set_index("effect")["power"]
    assert curve["M < P"] == pytest.approx(significant, abs=0.006)
    assert curve["order of means"] == pytest.approx(majority, abs=0.03)
    plan = power.plan_curve(people, people.query("participant == 0"), [10], least_r=0.8)
    assert plan["power"].tolist() == [curve["M < P"], curve["order of means"], curve["M < P"]]


@pytest.mark.parametrize("size", [1, 0, -5, 12.5, "ten"])
def test_an_impossible_class_is_named(size):
    with pytest.raises(InputError, match=repr(size)):
        power.power_curve(two_kinds_of_people(), [size])


def test_a_class_whose_means_tie_has_not_found_the_order(cohorts):
    totals = cohorts["2015"].pivot_table("rank", "participant", "condition", "sum", observed=True)
    steps = np.diff(totals[list("MPAN")].to_numpy(int), axis=1)
    classes = np.random.default_rng(0).multinomial(5, np.full(25, 1 / 25), 2000)
    assert (classes @ steps == 0).any()
    curve = power.power_curve(cohorts["2015"], [5]).set_index("effect")
    assert curve["power"]["order of means"] == (classes @ steps > 0).all(axis=1).mean()
