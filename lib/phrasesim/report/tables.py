"""A table as a reader sees it: a row a model, a caption, and the best values marked."""

import re
from collections.abc import Mapping, Sequence
from html import escape

import pandas as pd

from phrasesim.errors import InputError
from phrasesim.report.labels import label
from phrasesim.report.numbers import p_value, with_interval, written

Columns = str | Sequence[str]
Best = Columns | Mapping[str, str]

_NAME_COLUMNS = ("model", "space", "composition", "method", "phrase_type", "benchmark")
_STATISTIC = re.compile(r"(p|r|t|df)\b")
_LEADING_NUMBER = r"^([-−+]?\d[\d,]*\.?\d*)"
_NUMBERS_ONLY = re.compile(r"[-−–+<>±%\d\s.,()\[\]]*")


def grid(
    table: pd.DataFrame, rows: str | list[str], columns: str, cells: pd.Series
) -> pd.DataFrame:
    """One of `cells` for each row of a tidy table, laid out in the table's own order."""
    wide = table.assign(cell=cells).pivot_table("cell", rows, columns, "first", sort=False)
    return wide.reset_index()


def by_cohort(fits: pd.DataFrame, *columns: str, digits: int = 2) -> pd.DataFrame:
    """A row a model: `columns` as for the first cohort, then r and its interval for each cohort."""
    table = fits.drop_duplicates("model")[["model", *columns]]
    for cohort, rows in fits.groupby("cohort", sort=False):
        table[f"r, {cohort}"] = with_interval(rows, "r", digits=digits).to_numpy()
    return table


def by_phrase_type(table: pd.DataFrame) -> pd.DataFrame:
    """The layout of Table 3. A row is named by its `model`, or else its space and composition."""
    table = table.reset_index(drop=True)
    rows = table.reindex(columns=["model", "space", "composition", "paper"])
    models, cells = [], []
    for row, ours in zip(rows.itertuples(), with_interval(table, "rho"), strict=True):
        models.append(label(row.space, row.composition) if pd.isna(row.model) else row.model)
        cells.append(ours if pd.isna(row.paper) else f"{ours} ({written(row.paper, 2)})")
    return grid(table.assign(model=models), "model", "phrase_type", pd.Series(cells))


def by_subset(scores: pd.DataFrame) -> pd.DataFrame:
    """Rows of `evaluate` that have a `model` column, as a row a model and a column a subset."""
    return grid(scores, "model", "subset", with_interval(scores, "value"))


def _columns(table: pd.DataFrame, names: Best) -> list[str]:
    columns = [names] if isinstance(names, str) else list(names)
    if lacking := [column for column in columns if column not in table]:
        raise InputError(f"the table has no column {lacking[0]!r}: it has {list(table)}")
    return columns


def key_first(table: pd.DataFrame, key: Columns) -> pd.DataFrame:
    keys = _columns(table, key)
    return table[keys + [column for column in table if column not in keys]]


def cells_of(table: pd.DataFrame, digits: int) -> pd.DataFrame:
    """Every value as text."""
    cells = table.astype(object).map(written, digits=digits).reset_index(drop=True)
    for column in table:
        if column in _NAME_COLUMNS:
            cells[column] = cells[column].map(label)
        elif column == "p" or str(column).startswith("p_"):
            cells[column] = [p if isinstance(p, str) else p_value(p) for p in table[column]]
    return cells


def heading(column: object) -> str:
    """A statistic keeps its small letter."""
    return str(column) if _STATISTIC.match(str(column)) else label(str(column))


def best_cells(cells: pd.DataFrame, best: Best, among: Sequence[bool] | None) -> pd.DataFrame:
    """True where a cell begins with its column's best number. What prints alike is tied."""
    marked = pd.DataFrame(False, index=cells.index, columns=cells.columns)
    for column in _columns(cells, best):
        direction = best[column] if isinstance(best, Mapping) else "max"
        if direction not in ("max", "min"):
            raise InputError(f"the best of {column!r} is its 'max' or its 'min', not {direction!r}")
        text = cells[column].str.extract(_LEADING_NUMBER, expand=False)
        values = pd.to_numeric(text.str.replace("−", "-").str.replace(",", ""))
        if among is not None:
            values = values.where(list(among))
        marked[column] = values == values.agg(direction)
    return marked


def to_text(cells: pd.DataFrame, caption: str) -> str:
    return f"{caption}\n{cells.rename(columns=heading).to_string(index=False)}".removeprefix("\n")


def to_html(cells: pd.DataFrame, marked: pd.DataFrame, caption: str, name: str) -> str:
    """The table's number is left out: only the whole notebook can tell it."""
    are_numbers = [all(map(_NUMBERS_ONLY.fullmatch, column)) for _, column in cells.items()]
    kinds = ["", *(' class="number"' if is_number else "" for is_number in are_numbers[1:])]
    lines = ['<table class="dataframe results tex2jax_ignore mathjax_ignore">']
    if caption:
        anchor = f'<a id="{escape(name)}"></a>' if name else ""
        lines.append(f"<caption>{anchor}<b>Table.</b> {escape(caption)}</caption>")
    headings = zip(map(escape, map(heading, cells)), kinds, strict=True)
    head = "".join(f'<th scope="col"{kind}>{text}</th>' for text, kind in headings)
    lines.append(f"<thead><tr>{head}</tr></thead><tbody>")
    texts = cells.map(escape)
    for row in texts.mask(marked, '<strong class="best">' + texts + "</strong>").to_numpy():
        parts = (f"<td{kind}>{text}</td>" for text, kind in zip(row, kinds, strict=True))
        lines.append(f"<tr>{''.join(parts)}</tr>")
    return "\n".join([*lines, "</tbody></table>"])
