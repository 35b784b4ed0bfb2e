"""What notebooks call: tables, cards, figures and the checking of answers."""

import io
import re
from itertools import zip_longest

import numpy as np
import pandas as pd
import pytest

from phrasesim.book.exercises import _form
from phrasesim.errors import InputError
from phrasesim.report import cards, page
from phrasesim.report.exercises import key_of
from phrasesim.report.exercises.kinds import Answer, Function, same
from phrasesim.report.plots.style import panels

#: A key, answers that it must take, and answers that it must refuse.
TYPED = {
    "count": (
        Answer(30, "."),
        ["30", "30/30", "30 of 30", "all 30", "30 out of 30 items", "30.0", "60/2"],
        ["29/30", "1", "3", "300", "30/2", "0.3", "30, 31", "-30", "many", "30/0"],
    ),
    "small count": (
        Answer(2, "."),
        ["two", "Two.", "2 of 4"],
        ["three", "two thirds", "12", "1/2"],
    ),
    "shape": (
        Answer([9, 13], "."),
        ["9x13", "9 × 13", "9 by 13", "(9, 13)", "9 X 13"],
        ["13x9", "913", "9", "9x13x1"],
    ),
    "percentage": (
        Answer(66.7, ".", 0.4, percent=True),
        ["2/3", "66.7", "67%", "0.667", "66,7", "F1 = 66.7 %"],
        ["1/3", "0.667%", "6.67", "3/2"],
    ),
    "share": (Answer(0.35, "."), ["35%", ".35", "7/20", "0,35"], ["35", "−0.35", "3.5"]),
    "negative": (Answer(-1.0, "."), ["−1", "-1.0", "r = –1"], ["1", "one", "-0.01"]),
    "large": (Answer(10_000, "."), ["10,000", "1e4"], ["10", "10.000"]),
    "ranks": (Answer([3.5, 1.5], "."), ["3.5,1.5", "M = 7/2; P = 3/2"], ["1.5, 3.5"]),
    "word": (Answer("dog", "."), ["Dog", "“dog”"], ["cat", "dogma"]),
}


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(page, "embed", lambda html, plain: outputs.append(html))
    return outputs


@pytest.mark.parametrize("answer", ["b", "B", "(b)", " b) ", "(B)."])
def test_a_choice_may_be_written_in_any_way_and_is_stated(answer, capsys):
    page.check("predictions-reviewer", answer)
    assert capsys.readouterr().out == "Right. The answer is (b).\n"


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        ("predictions-reviewer", "a"),
        ("predictions-reviewer", "ab"),
        ("ranking-missing-mean", 3.61),
        ("ranking-missing-mean", float("nan")),
        ("ranking-missing-mean", [3.6, 3.6]),
        ("ranking-missing-mean", "three"),
        ("predictions-last-word", [1.5, 1.5, 3.5, 3.5]),
        ("predictions-last-word", 3.5),
        ("pooling-compute", [[1, 3], [2]]),
    ],
)
def test_a_wrong_answer_is_refused_with_the_hint(exercise, answer):
    with pytest.raises(AssertionError, match=re.escape(key_of(exercise).hint)):
        page.check(exercise, answer)


@pytest.mark.parametrize(("key", "right", "wrong"), TYPED.values(), ids=TYPED)
def test_an_answer_may_be_typed_as_people_write_it(key, right, wrong):
    for typed in right:
        assert key.judge(typed).startswith("Right"), typed
    for typed in wrong:
        with pytest.raises(AssertionError, match="Not yet"):
            key.judge(typed)


@pytest.mark.book
def test_the_page_judges_typed_answers_as_a_notebook_does(browser, root):
    tab = browser.new_page()
    tab.set_content("".join(_form("", key) for key, _, _ in TYPED.values()))
    tab.add_script_tag(path=root / "chapters/_static/book.js")
    tab.evaluate("dispatchEvent(new Event('DOMContentLoaded'))")
    submit = """(form, typed) => {
        form.elements.answer.value = typed; form.requestSubmit();
        return form.querySelector("output").textContent }"""
    for form, (key, right, wrong) in zip(tab.locator("form").all(), TYPED.values(), strict=True):
        for typed in right:
            assert form.evaluate(submit, typed) == key.judge(typed), typed
        for typed in wrong:
            assert form.evaluate(submit, typed).startswith(("Not yet", "Give")), typed
    tab.close()


def test_a_percentage_may_be_given_as_a_share():
    assert TYPED["percentage"][0].judge(2 / 3) == "Right. The answer is 66.7%."


def test_outside_a_build_a_switch_draws_its_default_alone():
    assert page.switch(lambda *setting: setting, {"a": "xy", "b": [1, 2]}) == ("x", 1)
    drawn = []
    page.switch(lambda *setting: drawn.append(setting), {"a": "xy", "b": [1, 2]}, ["y", 2])
    assert drawn == [("y", 2)]
    with pytest.raises(InputError, match="one option of each control"):
        page.switch(print, {"a": "xy"}, ["z"])


def test_no_answer_is_no_error_but_an_unknown_exercise_is(capsys):
    page.check("ranking-missing-mean", None)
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


def test_a_later_cell_gets_the_students_function_only_if_it_is_right(capsys):
    def right(first, second):
        return sum(a != b for a, b in zip_longest(first.split(), second.split()))

    assert page.yours_or_ours("predictions-positions", right) is right
    assert capsys.readouterr().out.startswith("Using your function")
    for unfinished in (lambda a, b: None, lambda a, b: 0, lambda a, b: 1 / 0, lambda: 1, None):
        ours = page.yours_or_ours("predictions-positions", unfinished)
        assert ours("a red cat", "a cat") == 2
        assert capsys.readouterr().out.startswith("Using the book's function")
    with pytest.raises(InputError, match="does not ask for a function"):
        page.yours_or_ours("predictions-identity", right)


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


def test_a_card_gives_both_answers_and_folds_the_papers_result_and_the_control():
    claim = {"id": "B3", "claim": "Products win", "paper": "0.48", "ours": "0.41", "why": "a < b"}
    claim |= {"result": "same if", "evidence": "uninformative", "control": "0.02"}
    claim |= {"substituted": "corpus", "section": "tab-three"}
    html = cards.to_html(pd.DataFrame([claim, claim | {"id": "B3.1"}]), linked=True)
    assert html.count('class="claim"') == 1
    in_view, _, folded = html.partition("<details>")
    for text in ("answer same-if", "answer uninformative", "≡", "a &lt; b", 'href="#tab-three"'):
        assert text in in_view
    assert all(text in folded for text in ("0.48", "0.41", "0.02", "corpus"))


def test_the_style_sheet_knows_every_answer(root):
    rules = re.findall(r"span\.answer[^ ].*?\{", (root / "chapters/_static/book.css").read_text())
    known = set(re.findall(r"\.([a-z-]+)", " ".join(rules)))
    assert {answer.replace(" ", "-") for answer in cards.SYMBOLS} <= known
