"""A table for a paper."""

import re
from collections.abc import Iterable

import pandas as pd

from phrasesim.report.bench import METRICS
from phrasesim.report.labels import label

_ESCAPES = {
    **{ord(char): f"\\{char}" for char in "&%$#_{}"},
    ord("\\"): r"\textbackslash{}",
    ord("~"): r"\textasciitilde{}",
    ord("^"): r"\textasciicircum{}",
    ord("<"): r"\textless{}",
    ord(">"): r"\textgreater{}",
    ord("|"): r"\textbar{}",
    ord("ρ"): r"$\rho$",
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


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _tabular(alignment: str, lines: list[str]) -> list[str]:
    opening = rf"\begin{{tabular}}{{{alignment}}}"
    return [opening, r"\toprule", *lines, r"\bottomrule", r"\end{tabular}"]


def to_latex(table: pd.DataFrame) -> str:
    """A table as `--format latex` prints it, for the booktabs package. Text stays text.

    A table from `compare` gets a row a model and a column a subset.
    """
    if {"task", "subset", "metric", "model", "value", "p", "left_out"} <= set(table):
        return _comparison(table)
    numeric = table.select_dtypes("number").columns
    alignment = "".join("r" if column in numeric else "l" for column in table)
    rows = [table.columns, *table.astype(object).to_numpy()]
    header, *body = (_row(map(_cell, row)) for row in rows)
    return "\n".join([*_tabular(alignment, [header, r"\midrule", *body]), ""])


def _estimate(row: pd.Series) -> str:
    if pd.isna(row["value"]):
        return "--"
    digits = 1 if row["metric"] in ("accuracy", "f1") else 2
    value, low, high = (
        f"${row[key]:z.{digits}f}$" if pd.notna(row[key]) else "--"
        for key in ("value", "low", "high")
    )
    mark = r"\rlap{$^*$}" if row["p"] < 0.05 else ""
    return f"{value} [{low}, {high}]{mark}"


def _column(subset: str, metric: str, rows: pd.DataFrame) -> list[str]:
    """Two headings, each model's score, the pairs used, and each model's coverage."""
    n, left_out = rows.iloc[0][["n", "left_out"]]
    return [
        _cell(label(subset)),
        _cell(METRICS[metric]),
        *rows.apply(_estimate, axis=1),
        f"{n:,} of {n + left_out:,}",
        *(rf"{int(1000 * share) / 10:g}\%" for share in rows["coverage"]),
    ]


def _comparison(table: pd.DataFrame) -> str:
    """In blocks of as many subsets as fit across a page."""
    # A long name wraps, and a path may break after any of its parts.
    names = [re.sub(r"[/:]|\\_", r"\g<0>\\allowbreak{}", _cell(n)) for n in table["model"].unique()]
    lines, width = [], 0
    for task, of_task in table.groupby("task", sort=False):
        columns = [
            _column(str(subset), str(metric), rows)
            for (subset, metric), rows in of_task.groupby(["subset", "metric"], sort=False)
        ]
        stubs = [rf"\emph{{{_cell(label(str(task)))}}}", "", *(rf"\raggedright {n}" for n in names)]
        stubs += ["Pairs used", *(rf"\raggedright Words known, {name}" for name in names)]
        step = 2 if len(columns) == 4 else 3
        width = max(width, min(step, len(columns)))
        for start in range(0, len(columns), step):
            block = zip(stubs, *columns[start : start + step], strict=True)
            subsets, metrics, *body = map(_row, block)
            lines += [r"\midrule", subsets, metrics, r"\midrule", *body[: len(names)]]
            known = body[-len(names) :] if of_task["coverage"].min() < 1 else []
            lines += [r"\addlinespace", body[len(names)], *known]
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}.",
            r"{\footnotesize\setlength{\tabcolsep}{4pt}\noindent",
            *_tabular(f"@{{}}p{{{8 if width == 3 else 12}em}}{'r' * width}", lines[1:]),
            r"\par\smallskip\noindent Brackets hold 95\% bootstrap intervals.",
            rf"$^*$Differs from {names[0]} (paired, $p < .05$ after Holm's correction).\par}}",
            "",
        ]
    )
