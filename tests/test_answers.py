"""Answers by label, and percentages: judged alike in a notebook and on the page."""

import re

import pandas as pd
import pytest

from phrasesim.book import markup
from phrasesim.book.exercises import _form
from phrasesim.report.exercises import key_of
from phrasesim.report.exercises.kinds import Answer

RANKS = Answer({"M": 3.5, "P": 1.5, "A": 1.5, "N": 3.5}, ".")
RIGHT = [
    "3.5, 1.5, 1.5, 3.5",
    "P=1.5, A=1.5, M=3.5, N=3.5",
    "p 1.5 a 1.5 m 3.5 n 3.5",
    "P = A = 1.5; M = N = 7/2",
    "1.5 for P and A, 3.5 for M and N",
    "P, M, N, A: 1.5, 3.5, 3.5, 1.5",
    "{'A': 1.5, 'M': 3.5, 'N': 3.5, 'P': 1.5}",
]
WRONG = [
    "P=3.5, M=1.5, N=1.5, A=3.5",
    "1.5, 1.5, 3.5, 3.5",
    "M=3.5, M=1.5, M=1.5, N=3.5",
    "M P A N",
]


def test_numbers_go_by_their_labels():
    ranks = pd.Series(RANKS.value)
    for answer in (*RIGHT, ranks, ranks.sort_values(), dict(ranks), list(ranks), ranks.to_numpy()):
        assert RANKS.judge(answer) == "Right. The answer is M = 3.5, P = 1.5, A = 1.5, N = 3.5."
    for answer in (*WRONG, ranks.set_axis([*"PMNA"]), ranks[:3], sorted(ranks)):
        with pytest.raises(AssertionError, match="Not yet"):
            RANKS.judge(answer)


@pytest.mark.book
def test_the_page_reads_labels_as_a_notebook_does(browser, root):
    with browser.new_page() as tab:
        tab.set_content(_form("", RANKS))
        tab.add_script_tag(path=root / "chapters/_static/book.js")
        tab.evaluate("dispatchEvent(new Event('DOMContentLoaded'))")
        for typed in (*RIGHT, *WRONG):
            tab.fill("input", typed)
            tab.press("input", "Enter")
            replies = (RANKS.judge(typed),) if typed in RIGHT else ("Not yet", "Give")
            assert tab.inner_text("output").startswith(replies), typed


def test_each_key_takes_the_forms_that_its_question_invites(root):
    """A question that asks for per cent takes a share, and one about the variants takes labels."""
    questions = {
        name: cell.source
        for page in markup.read_pages(root).values()
        for cell in page.cells
        if "exercise" in markup.tags(cell)
        for name in re.findall(f"^{markup.ANCHOR}", cell.source)
    }
    assert len(questions) > 30
    for name, question in questions.items():
        if isinstance(key := key_of(name), Answer) and not isinstance(key.value, str):
            if re.search(r"in %|in per ?cent|what percentage|as a percentage", question, re.I):
                assert key.percent, name
            if isinstance(key.value, list) and len(key.value) == 4:
                assert "M, P, A and N" not in question, name
