"""What notebooks call: tables, cards, figures and the checking of answers."""

import io
import re

import numpy as np
import pandas as pd
import pytest

from phrasesim.errors import InputError
from phrasesim.report import cards, page
from phrasesim.report.exercises import key_of
from phrasesim.report.exercises.kinds import Answer, Function, same
from phrasesim.report.plots.style import panels

#: The answers that downloaded notebooks of the first release give.
RELEASED = {
    "ranking": (3.3, 1, "b"),
    "predictions": ([3.5, 3.5, 1.5, 1.5], "M", "a"),
    "bilinear": ([2.6, 1.2, 3.4, 2.8], 60, "c"),
    "transformation": (2, 0.91, "b"),
    "spaces": (1.0, 0.693, "a"),
    "phrases": (0.0, 0.0, "b"),
    "paraphrase": (80.0, 4, "c"),
    "pooling": ([9, 13], [[1, 3], [2, 0]], "a"),
    "class": (80, 0.35, "b"),
    "own": (2, 150, "b"),
    "today": ("M", 30, "c"),
    "scene": (1.0, "dog", "a"),
}


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(page, "embed", lambda html, plain: outputs.append(html))
    return outputs


@pytest.mark.parametrize("chapter", RELEASED)
def test_released_keys_keep_their_answers(chapter, capsys):
    for kind, answer in zip(("predict", "compute", "criticise"), RELEASED[chapter], strict=True):
        page.check(f"{chapter}-{kind}", answer)
    assert capsys.readouterr().out.count("Right. The answer is") == 3


@pytest.mark.parametrize("answer", ["a", "A", "(a)", " a) ", "(A)."])
def test_a_choice_may_be_written_in_any_way_and_is_stated(answer, capsys):
    page.check("predictions-criticise", answer)
    assert capsys.readouterr().out == "Right. The answer is (a).\n"


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        ("predictions-criticise", "b"),
        ("predictions-criticise", "ab"),
        ("ranking-predict", 3.31),
        ("ranking-predict", float("nan")),
        ("ranking-predict", [3.3, 3.3]),
        ("ranking-predict", "three"),
        ("predictions-predict", [1.5, 1.5, 3.5, 3.5]),
        ("predictions-predict", 3.5),
        ("pooling-compute", [[1, 3], [2]]),
    ],
)
def test_a_wrong_answer_is_refused_with_the_hint(exercise, answer):
    with pytest.raises(AssertionError, match=re.escape(key_of(exercise).hint)):
        page.check(exercise, answer)


def test_no_answer_is_no_error_but_an_unknown_exercise_is(capsys):
    page.check("ranking-predict", None)
    assert capsys.readouterr().out == "No answer yet.\n"
    with pytest.raises(InputError, match="no exercise named 'nothing-here'"):
        page.check("nothing-here", 1)


def test_a_function_is_tried_on_inputs_of_its_own():
    key = Function(np.sort, lambda rng: [(rng.random(5),) for _ in range(9)], "Smallest first.")
    assert "all 9 unseen inputs" in key.judge(sorted)
    assert key.judge(lambda values: None) == "No answer yet."

    def spoils_its_input(values):
        values[:] = 0
        return values

    for wrong in (spoils_its_input, lambda values: sorted(values)[::-1], lambda values: [0.5] * 5):
        with pytest.raises(AssertionError, match=r"Smallest first\.\nGiven array"):
            key.judge(wrong)
    with pytest.raises(AssertionError, match="the function itself"):
        key.judge("m")


def test_results_are_compared_by_value_whatever_holds_them():
    assert same(pd.Series({"b": 2.0, "a": 1.0}), {"a": 1, "b": 2}, 0)
    assert same((np.array([1, 2]), "x"), [[1, 2], "x"], 0)
    assert not same({"a": 1}, {"a": 1, "b": 2}, 0)
    assert not same(np.array(["a", "b"]), "a", 0)
    assert Answer(0.5, "").judge(0.504).endswith("is 0.5.")


def test_a_table_has_its_key_first_and_its_best_marked(shown):
    table = pd.DataFrame(
        {
            "r": ["−0.79 [−0.83, −0.76]", "−0.33 [−0.42, −0.23]", "0.95 [0.93, 0.97]"],
            "error": [0.2, np.nan, 0.1],
            "model": ["sum", "rae", "ceiling"],
        }
    )
    best = {"r": "max", "error": "min"}
    page.show(table, caption="a < b", name="t", key="model", best=best, among=[True, True, False])
    assert '<caption><a id="t"></a><b>Table.</b> a &lt; b</caption>' in shown[0]
    assert re.findall(r"<th .*?>(.*?)</th>", shown[0]) == ["Model", "r", "Error"]
    assert re.findall(r'"best">(.*?)<', shown[0]) == ["0.200", "−0.33 [−0.42, −0.23]"]
    with pytest.raises(InputError, match="no column 'rho'"):
        page.show(table, best="rho")


def test_a_table_shows_what_was_typed(shown):
    page.show(pd.DataFrame({"participant": [20240123], "note": ["<b>$5 or $6</b>"]}))
    assert "<td>20240123</td><td>&lt;b&gt;$5 or $6&lt;/b&gt;</td>" in shown[0]
    assert "mathjax_ignore" in shown[0]


def test_a_figure_shows_dollars_as_typed():
    figure, [axes] = panels()
    axes.bar([r"$5^^ or $6"], [1])  # as mathematics, this would not even parse
    axes.set_title("Paid $5 vs $10")
    svg = io.StringIO()
    figure.savefig(svg, format="svg")
    assert "DejaVuSans-Oblique" not in svg.getvalue()
    assert not axes.title.get_parse_math()


def test_a_card_gives_the_verdict_control_and_readings_and_folds_its_cells():
    claim = {"id": "B3", "claim": "Products win", "paper": "0.48", "ours": "0.41"}
    claim |= {"verdict": "by construction", "substituted": "corpus", "section": "tab-three"}
    claim |= {"low": 0.3, "high": 0.512, "control": "0.02", "readings": 8, "readings_held": 6}
    html = cards.to_html(pd.DataFrame([claim, claim | {"id": "B3.1"}]), linked=True)
    assert html.count('class="claim by-construction"') == 1
    for text in ("≡", "0.41 [0.30,\u00a00.51]", "0.02", "holds under 6 of 8", 'href="#tab-three"'):
        assert text in html.partition("<details>")[0]
    assert html.count("<details>") == 2
