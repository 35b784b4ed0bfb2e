"""A table for a paper."""

import pandas as pd

_ESCAPES = {
    **{ord(char): f"\\{char}" for char in "&%$#_{}"},
    ord("\\"): r"\textbackslash{}",
    ord("~"): r"\textasciitilde{}",
    ord("^"): r"\textasciicircum{}",
    ord("<"): r"\textless{}",
    ord(">"): r"\textgreater{}",
    ord("|"): r"\textbar{}",
    # After a row's closing backslashes, these would be read as arguments.
    ord("["): "{[}",
    ord("*"): "{*}",
}


def _cell(value: object) -> str:
    if pd.isna(value):
        return "--"
    if isinstance(value, float):
        return f"${value:z.3f}$"
    return " ".join(str(value).split()).translate(_ESCAPES)


def to_latex(table: pd.DataFrame) -> str:
    """A `tabular` for the booktabs package, in which text stays text."""
    numeric = table.select_dtypes("number").columns
    alignment = "".join("r" if column in numeric else "l" for column in table)
    rows = [table.columns, *table.astype(object).to_numpy()]
    header, *body = (" & ".join(map(_cell, row)) + r" \\" for row in rows)
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *body]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])
