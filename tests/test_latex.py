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
