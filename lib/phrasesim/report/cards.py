"""The scorecard's rows as cards: a claim, its two answers, and why."""

from collections.abc import Sequence
from html import escape
from typing import Any

import pandas as pd

from phrasesim.report import results

#: A symbol for each answer, so that none is told by its colour alone.
SYMBOLS = {
    **dict.fromkeys(("same", "supported"), "✓"),
    **dict.fromkeys(("same if", "partly", "depends"), "◐"),
    **dict.fromkeys(("different", "against"), "✗"),
    "too noisy": "?",
    "uninformative": "≡",
    "untested": "–",
}
DETAILS = {
    "The paper": "paper",
    "Here": "ours",
    "Control": "control",
    "Training": "training",
    "Materials": "substituted",
}


def of_claims(claims: Sequence[str]) -> tuple[str, str]:
    """These claims' cards, as HTML and as text, from the audits' results."""
    papers = dict.fromkeys(results.PAPERS[claim[0]] for claim in claims)
    table = pd.concat(results.load(f"claims_{paper}") for paper in papers)
    rows = table.set_index("id").loc[list(claims)].reset_index()
    return to_html(rows), to_text(rows)


def _rows(table: pd.DataFrame) -> list[Any]:
    """Single cells, such as B3.1, are shown in tables and have no card."""
    return [row for row in table.astype(object).fillna("").itertuples() if "." not in row.id]


def _answer(question: str, answer: str) -> str:
    symbol = f'<span aria-hidden="true">{SYMBOLS.get(answer, "")}</span>'
    kind, answer = escape(answer.replace(" ", "-")), escape(answer)
    return f'<span class="answer {kind}">{question}: {symbol} <b>{answer}</b></span>'


def brief(row: Any) -> str:
    """Only the claim and its answers, which is as much as a slide can hold."""
    answers = f"{_answer('Result', row.result)} {_answer('Evidence', row.evidence)}"
    return f'<div class="claim"><p>{escape(row.claim)}</p><p>{answers}</p></div>'


def _card(row: Any, anchored: bool) -> str:
    details = "".join(
        f"<li><i>{name}:</i> {escape(text)}</li>"
        for name, column in DETAILS.items()
        if (text := str(getattr(row, column, ""))) not in ("", "nothing")
    )
    anchor = f'<a id="claim-{escape(row.id.lower())}"></a>' if anchored else ""
    # The build, and `refresh`, add the page that holds the label.
    link = f'<a class="evidence" href="#{escape(row.section)}">See the evidence</a>.'
    return (
        f'<div class="claim">{anchor}\n'
        f'<p class="claim-text"><b>{escape(row.claim)}</b> <small>({escape(row.id)})</small></p>\n'
        f'<p class="claim-head">{_answer("Result", row.result)} '
        f"{_answer('Evidence', row.evidence)}</p>\n<p>{escape(row.why)} {link}</p>\n"
        f"<details><summary>The paper’s result and ours</summary><ul>{details}</ul></details></div>"
    )


def to_html(table: pd.DataFrame, linked: bool = False) -> str:
    """Links to a claim, such as #claim-g1, lead to its `linked` card, so it has only one."""
    cards = [_card(row, linked) for row in _rows(table)]
    return "\n".join(['<div class="claims tex2jax_ignore mathjax_ignore">', *cards, "</div>"])


def to_text(table: pd.DataFrame) -> str:
    return "\n".join(
        f"{row.claim} ({row.id})\n    Result: {row.result}. Evidence: {row.evidence}. {row.why}"
        for row in _rows(table)
    )
