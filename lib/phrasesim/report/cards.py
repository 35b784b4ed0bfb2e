"""The scorecard's rows as cards: a claim, its verdict, and the evidence."""

from html import escape
from typing import Any

import pandas as pd

from phrasesim.report.numbers import written
from phrasesim.report.scorecard import verdicts

#: A symbol for each verdict, so that none is told by its colour alone.
SYMBOLS = {
    verdicts.REPRODUCED: "✔",
    verdicts.AGREES: "✓",
    verdicts.INCONCLUSIVE: "?",
    verdicts.DIFFERS: "✗",
    verdicts.BY_CONSTRUCTION: "≡",
    verdicts.UNTESTABLE: "–",
}

# What a table saved by an older notebook may lack.
_DEFAULTS = {"control": "", "substituted": "", "readings": 0, "readings_held": 0, "central": True}


def _rows(table: pd.DataFrame) -> list[Any]:
    missing = {column: value for column, value in _DEFAULTS.items() if column not in table}
    return list(table.assign(**missing).fillna(_DEFAULTS).itertuples())


def _ours(row: Any) -> str:
    """Our result, with its interval to as many decimals."""
    if pd.isna(row.low):
        return str(row.ours)
    decimals = str(row.ours).partition(".")[2]
    digits = len(decimals) if decimals.isdigit() else 2
    return f"{row.ours} [{written(row.low, digits)},\u00a0{written(row.high, digits)}]"


def _evidence(row: Any) -> dict[str, str]:
    facts = {"The paper": str(row.paper), "Here": _ours(row)}
    if row.control:
        facts["Control"] = row.control
    if row.readings > 1:
        facts["Readings"] = f"holds under {row.readings_held:.0f} of {row.readings:.0f} readings"
    return facts


def _badge(verdict: str) -> str:
    return (
        f'<b class="verdict {verdict.replace(" ", "-")}">'
        f'<span aria-hidden="true">{SYMBOLS[verdict]}</span> {verdict}</b>'
    )


def _link(row: Any, text: str) -> str:
    """The build, and `refresh`, add the chapter that holds the label."""
    return f'<a class="evidence" href="#{escape(row.section)}">{escape(text)}</a>'


def _folded(summary: str, html: str) -> str:
    return f"<details><summary>{summary}</summary>{html}</details>"


def _cell_table(cells: list[Any]) -> str:
    headings = "".join(f"<th>{name}</th>" for name in ("Cell", "The paper", "Here", "Verdict"))
    lines = [f'<table class="dataframe results"><thead><tr>{headings}</tr></thead><tbody>']
    for cell in cells:
        texts = (
            _link(cell, cell.claim),
            escape(str(cell.paper)),
            escape(_ours(cell)),
            _badge(cell.verdict),
        )
        lines.append("<tr>" + "".join(f"<td>{text}</td>" for text in texts) + "</tr>")
    return "\n".join([*lines, "</tbody></table>"])


def _card(row: Any, cells: list[Any], linked: bool) -> str:
    facts = "".join(
        f"<li><i>{name}:</i> <span>{escape(fact)}</span></li>"
        for name, fact in _evidence(row).items()
    )
    anchor = f'<a id="claim-{escape(row.id.lower())}"></a>' if linked else ""
    details = [f"<ul>{facts}</ul>"]
    if row.substituted:
        details.append(_folded("What was substituted", f"<p>{escape(row.substituted)}</p>"))
    if cells:
        details.append(_folded(f"The {len(cells)} single cells", _cell_table(cells)))
    if linked and not row.central:
        details = [_folded("The paper’s result and ours", "\n".join(details))]
    parts = [
        f'<div class="claim {row.verdict.replace(" ", "-")}">{anchor}',
        f'<p class="claim-head">{_badge(row.verdict)} <small>{escape(row.id)}</small></p>',
        f'<p class="claim-text"><b>{escape(row.claim)}</b></p>',
    ]
    if linked:
        parts.append(f"<p>{_link(row, 'See the evidence')}</p>")
    return "\n".join([*parts, *details, "</div>"])


def to_html(table: pd.DataFrame, linked: bool) -> str:
    """A card for each claim. A single cell, such as B3.1, folds away inside its claim, B3.

    `linked` cards are the scorecard's, where only the central claims start unfolded.
    """
    rows = _rows(table)
    claims = [row for row in rows if "." not in row.id]
    cells: dict[str, list[Any]] = {}
    for row in rows:
        if "." in row.id:
            cells.setdefault(row.id.partition(".")[0], []).append(row)
    parts = [_card(claim, cells.pop(claim.id, []), linked) for claim in claims]
    for rest in cells.values():
        parts.append(_folded(f"The {len(rest)} single cells", _cell_table(rest)))
    return "\n".join(['<div class="claims tex2jax_ignore mathjax_ignore">', *parts, "</div>"])


def to_text(table: pd.DataFrame) -> str:
    lines = []
    for row in _rows(table):
        lines.append(f"{row.id} {row.verdict}: {row.claim}")
        lines += [f"    {name}: {fact}" for name, fact in _evidence(row).items()]
    return "\n".join(lines)
