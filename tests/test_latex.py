import numpy as np
import pandas as pd

from phrasesim.report.latex import to_latex


def test_numbers_are_set_as_mathematics_and_text_stays_text():
    table = pd.DataFrame({"my_model": [r"\input{x} 5% & $", "[1]"], "r": [-0.5, np.nan], "n": 3})
    assert to_latex(table).splitlines() == [
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"my\_model & r & n \\",
        r"\midrule",
        r"\textbackslash{}input\{x\} 5\% \& \$ & $-0.500$ & 3 \\",
        r"{[}1] & -- & 3 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def compared(names, tasks):
    """Made-up rows of `compare`, with the widest cells. Only the second model differs clearly."""
    return pd.DataFrame(
        {"task": task, "subset": subset, "metric": "rho", "model": name, "p": p}
        | {"value": -0.456, "low": -0.8, "high": -0.111}
        | {"n": 530, "left_out": 1504, "coverage": 0.9999 if name == names[0] else 1.0}
        for task, subsets in tasks.items()
        for subset in subsets
        for name, p in zip(names, (np.nan, 0.04, 0.06), strict=True)
    )


def test_a_comparison_has_a_row_a_model_and_marks_clear_differences():
    table = compared(["A", "B & C", "D"], {"phrases": ["adj-n", "n-n"]})
    lines, cell = to_latex(table).splitlines(), "$-0.46$ [$-0.80$, $-0.11$]"
    assert "booktabs" in lines[0]
    assert r"\emph{Phrases} & Adj-N & N-N \\" in lines
    assert r"Pairs used & 530 of 2,034 & 530 of 2,034 \\" in lines
    assert r"\raggedright Words known, A & 99.9\% & 99.9\% \\" in lines
    assert [line for line in lines if cell in line] == [
        rf"\raggedright A & {cell} & {cell} \\",
        rf"\raggedright B \& C & {cell}\rlap{{$^*$}} & {cell}\rlap{{$^*$}} \\",
        rf"\raggedright D & {cell} & {cell} \\",
    ]


def test_no_more_than_three_subsets_stand_side_by_side():
    """A fourth would run off the page of an article."""
    latex = to_latex(compared("ABC", {"pairs": "abcdefg", "sts3k": "abcd"}))
    rows = [line for line in latex.splitlines() if line.startswith(r"\raggedright A")]
    assert [row.count("&") for row in rows] == [3, 3, 1, 2, 2]
