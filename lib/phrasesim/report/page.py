"""What a notebook needs in order to read as a page: the style, numbers for prose, and tables."""

import re
import tomllib
from importlib.util import find_spec

import numpy as np
import pandas as pd
from IPython import get_ipython
from IPython.display import display

from phrasesim.files import DATA
from phrasesim.report import scorecard
from phrasesim.report.labels import label
from phrasesim.report.plots.style import use_style


def setup() -> None:
    if shell := get_ipython():
        shell.run_line_magic("matplotlib", "inline")
        shell.run_line_magic(
            "config", "InlineBackend.print_figure_kwargs = {'bbox_inches': 'tight'}"
        )
    use_style()
    np.set_printoptions(precision=3, suppress=True, legacy="1.25")


def note(**values: object) -> None:
    """Offer values to the prose, as {glue:text}`name`. Floats get three decimals."""
    if not find_spec("myst_nb"):  # a notebook that runs outside the book has no prose to fill
        return
    from myst_nb import glue

    for name, value in values.items():
        glue(name, _text(value, 3), display=False)


def _text(value: object, digits: int) -> str:
    if isinstance(value, float | np.floating):
        return "–" if np.isnan(value) else f"{value:z.{digits}f}".replace("-", "−")
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        return f"{value:,}" if abs(int(value)) >= 10_000 else str(value)
    return format(value)


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def with_interval(
    table: pd.DataFrame, value: str, low: str = "low", high: str = "high", digits: int = 2
) -> pd.Series:
    """A column of text such as "0.41 [0.30, 0.52]"."""
    cells = table[[value, low, high]].map(_text, digits=digits)
    return cells[value] + " [" + cells[low] + ",\u00a0" + cells[high] + "]"


def by_cohort(fits: pd.DataFrame, *columns: str, digits: int = 2) -> pd.DataFrame:
    """A row a model: `columns` as for the first cohort, then r and its interval for each cohort."""
    table = fits.drop_duplicates("model")[["model", *columns]]
    for cohort, rows in fits.groupby("cohort", sort=False):
        table[f"r, {cohort}"] = with_interval(rows, "r", digits=digits).to_numpy()
    return table


def by_phrase_type(table: pd.DataFrame) -> pd.DataFrame:
    """The layout of Table 3. A row is named by its `model`, or else its space and composition."""
    table = table.reset_index(drop=True)
    named = table.reindex(columns=["model", "space", "composition", "paper"])
    models = [label(s, c) if pd.isna(m) else m for m, s, c, _ in named.to_numpy()]
    paper = named["paper"].map(lambda rho: "" if pd.isna(rho) else f" ({rho:.2f})")
    cells = table.assign(model=models, cell=with_interval(table, "rho") + paper)
    grid = cells.pivot(index="model", columns="phrase_type", values="cell")
    return grid.loc[list(dict.fromkeys(models))].reset_index()


def by_subset(scores: pd.DataFrame, digits: int = 2) -> pd.DataFrame:
    """Rows of `evaluate` that have a `model` column, as a row a model and a column a subset."""
    cells = scores.assign(cell=with_interval(scores, "value", digits=digits))
    grid = cells.pivot(index="model", columns="subset", values="cell")
    return grid.loc[scores["model"].unique(), scores["subset"].unique()].reset_index()


def embed(html: str, plain: str) -> None:
    """Display HTML, or `plain` wherever HTML cannot be shown."""
    display({"text/html": html, "text/plain": plain}, raw=True)


def show(table: pd.DataFrame, digits: int = 3, index: str | None = None) -> None:
    """Display a table for reading. The index is left out, unless `index` gives it a heading."""
    table = table.rename_axis(index).reset_index() if index else table.copy()
    for column in table:
        if column in ("model", "space", "composition", "method", "phrase_type", "benchmark"):
            table[column] = table[column].map(label)
        elif column == "p" or str(column).startswith("p_"):
            table[column] = table[column].map(p_value)
    _show_cells(table.astype(object).map(_text, digits=digits), "results")


def _show_cells(cells: pd.DataFrame, classes: str) -> None:
    cells.columns = [
        name if re.match(r"(p|r|t|df)\b", str(name)) else label(str(name)) for name in cells
    ]
    html = cells.to_html(index=False, border=0, justify="left", classes=classes)
    embed(html, cells.to_string(index=False))


def show_verdicts(*claims: str) -> None:
    """The scorecard's rows for some claims, without the single cells of tables."""
    rows = scorecard.judge(*claims).query("id in @claims")
    _show_cells(_scorecard_cells(rows).map(_text, digits=3), "results verdicts")


def _scorecard_cells(rows: pd.DataFrame) -> pd.DataFrame:
    ours = [
        text if np.isnan(low) else f"{text} [{_text(low, n)},\u00a0{_text(high, n)}]"
        for text, low, high in rows[["ours", "low", "high"]].to_numpy()
        for n in [len(text.rpartition(".")[2])]
    ]
    columns = {
        "id": "ID",
        "claim": "claim",
        "paper": "published",
        "ours": "ours",
        "verdict": "verdict",
        "substituted": "substituted",
    }
    return rows.assign(ours=ours)[list(columns)].rename(columns=columns)


def show_scorecard(rows: pd.DataFrame) -> None:
    """Like `show_verdicts`, with each ID a link that the build resolves and checks."""
    cells = _scorecard_cells(rows).map(lambda text: text.replace("[", r"\[").replace("|", r"\|"))
    cells["ID"] = "[" + cells["ID"] + "](#" + rows["section"] + ")"
    cells["verdict"] = "**" + cells["verdict"] + "**"
    lines = [list(map(label, cells)), ["---"] * cells.shape[1], *cells.to_numpy()]
    display({"text/markdown": "\n".join(f"| {' | '.join(line)} |" for line in lines)}, raw=True)


def check(exercise: str, answer: object) -> None:
    """Say that an exercise's answer is right, or raise an AssertionError with a hint."""
    key = tomllib.loads((DATA / "exercises.toml").read_text(encoding="utf-8"))[exercise]
    if answer is None:
        print("No answer yet.")
    elif _is_right(answer, key["answer"], key.get("tolerance", 0.005)):
        print("Right.")
    else:
        raise AssertionError(f"Not yet. {key['hint']}")


def _is_right(answer: object, expected: object, tolerance: float) -> bool:
    if isinstance(expected, str):
        return "".join(str(answer).casefold().split()) == "".join(expected.casefold().split())
    given, wanted = np.asarray(answer), np.asarray(expected, dtype=float)
    numeric = given.dtype.kind in "biuf" and given.shape == wanted.shape
    return numeric and np.allclose(given, wanted, rtol=0, atol=tolerance)
