"""The claims about two-word phrases (B3 to B6, and B16), and the paper's thesis (B13)."""

from functools import cache
from statistics import NormalDist, fmean

import numpy as np

from phrasesim.datasets import published
from phrasesim.experiments.phrase_similarity import TAGS
from phrasesim.replication.blacoe.leads import Lead, Scores, Tables, every, most, within
from phrasesim.replication.blacoe.variants import ORDER_BLIND, Model, under
from phrasesim.replication.engine import (
    CORRELATION_MARGIN,
    PERCENT_MARGIN,
    Choices,
    Outcome,
    exactly,
)
from phrasesim.replication.wording import listed
from phrasesim.report.labels import label

TYPES = tuple(TAGS)
#: A 99% interval is this much wider than a 95% one.
_WIDER = NormalDist().inv_cdf(0.995) / NormalDist().inv_cdf(0.975)


@cache
def _published() -> dict[tuple[Model, str], float]:
    rows = published.table3().itertuples()
    return {((row.space, row.composition), row.phrase_type): row.paper for row in rows}


def b3(tables: Tables, choices: Choices) -> Outcome | None:
    scores, paper = Scores(tables, "phrase", choices), _published()
    if not scores.models:
        return None
    cells: list[dict] = []
    by_cell: list[float] = []
    distances, constant = {}, []
    for model in scores.models:
        misses = []
        for column in TYPES:
            row, rho = scores.row(model, column), paper[model, column]
            misses.append(row["rho"] - rho)
            cells.append(
                {"id": f"B3.{'.'.join(model)}.{column}"}
                | {"claim": f"Table 3: {label(*model)}, {label(column)}"}
                | {"paper": f"{rho:.2f}", "ours": f"{row['rho']:.3f}"}
                | {"same": within(row["rho"], rho, CORRELATION_MARGIN)}
                | {"low": row["low"], "high": row["high"]}
            )
        distances[model] = abs(float(np.mean(misses)))
        by_cell += map(abs, misses)
        constant.append(abs(fmean(paper[model, c] for c in TYPES) - fmean(paper.values())))
    parts = [within(distance, 0, CORRELATION_MARGIN) for distance in distances.values()]
    furthest = max(distances, key=lambda model: distances[model])
    facts: dict[str, object] = {"near": sum(cell["same"] for cell in cells), "cells": len(cells)}
    facts |= {"alike": sum(parts), "models": len(parts)}
    facts |= {"by_cell": fmean(by_cell), "constant": fmean(constant)}
    facts |= {"furthest": label(*furthest), "miss": distances[furthest]}
    return Outcome(parts, exactly(float(np.mean([*distances.values()]))), facts, cells=cells)


def b4(tables: Tables, choices: Choices) -> Outcome | None:
    scores = Scores(tables, "phrase", choices)
    if not (leader := scores.among("sds", ["product"])):
        return None
    by_type = [scores.best_over_best(leader, scores.models, column) for column in TYPES]
    wins = [lead.value > 0 for lead in by_type]
    clear = sum(lead.is_clearly_above for lead in by_type)
    on_average = scores.best_over_best(leader, scores.models, "mean")
    return on_average.outcome(wins, wins=sum(wins), clear=clear, rivals=len(scores.models) - 1)


def b5(tables: Tables, choices: Choices) -> Outcome | None:
    scores, leads, wins = Scores(tables, "phrase", choices, ("dm", "nlm")), [], {}
    if not scores.models:
        return None
    for model in ("dm", "product"), ("nlm", "sum"):
        by_type = [scores.best_over_best([model], scores.among(model[0]), c) for c in TYPES]
        leads.append(most(by_type))
        wins[model[0]] = sum(lead.value > 0 for lead in by_type) or "none"
    return every(leads).outcome([lead.value > 0 for lead in leads], False, **wins)


def is_significant(value: float, low: float) -> bool:
    """Above 0 at .01, from the lower end of a 95% interval."""
    return bool(value > _WIDER * (value - low))


def b6(tables: Tables, choices: Choices) -> Outcome | None:
    scores = Scores(tables, "phrase", choices)
    if not (cells := [scores.row(model, column) for model in scores.models for column in TYPES]):
        return None
    parts = [bool(cell["p"] < 0.01 and cell["rho"] > 0) for cell in cells]
    over_pairs = sum(is_significant(cell["rho"], cell["low"]) for cell in cells)
    facts = {"cells": len(cells), "over_ratings": sum(parts), "over_pairs": over_pairs}
    return Outcome(parts, exactly(len(cells) - over_pairs), facts)


def b16(tables: Tables, choices: Choices) -> Outcome | None:
    scores, paper = Scores(tables, "phrase", choices), _published()
    if not (spaces := [space for space, _ in scores.among(None, ["rae"])]):
        return None

    def lead(space: str, column: str) -> Lead:
        return scores.best_over_best(scores.among(space, ORDER_BLIND), [(space, "rae")], column)

    wins = {(space, column): lead(space, column).value > 0 for space in spaces for column in TYPES}
    parts = [
        won
        for (space, column), won in wins.items()
        if max(paper[(space, c), column] for c in ORDER_BLIND) > paper[(space, "rae"), column]
    ]
    leads = {space: lead(space, "mean") for space in spaces}
    said = listed(f"{lead.estimate:z.2f} in {label(space)}" for space, lead in leads.items())
    facts = {"rae_wins": len(wins) - sum(wins.values()), "contests": len(wins), "leads": said}
    facts["ahead"] = listed(label(space) for space, lead in leads.items() if lead.value > 0)
    facts["behind"] = listed(label(space) for space, lead in leads.items() if lead.value <= 0)
    return every(list(leads.values())).outcome(parts, False, **facts)


def b13(tables: Tables, choices: Choices) -> Outcome | None:
    phrases = Scores(tables, "phrase", choices)
    is_control = choices.get("vectors") == "random"
    sentences = Scores(tables, "paraphrase", {"vectors": "none"} if is_control else choices)
    effects = tables["phrase_effects"].set_index(["variant", "effect"]).dropna()
    name = under(("sds", "product"), choices).name
    if not (phrases.models and sentences.models and (name, "fit less dimensions") in effects.index):
        return None

    def keeps_up(scores: Scores, column: str, margin: float) -> Lead:
        shallow, deep = scores.among(None, ORDER_BLIND), scores.among(None, ["rae"])
        return scores.best_over_best(shallow, deep, column, -margin)

    on_phrases = keeps_up(phrases, "mean", CORRELATION_MARGIN)
    on_sentences = keeps_up(sentences, "", PERCENT_MARGIN)
    fits = {effect: Lead.of(*row) for effect, *row in effects.loc[name].itertuples()}
    fit_wins = every([lead for effect, lead in fits.items() if effect.startswith("fit")])
    margin = Lead.of(*np.add(on_phrases.estimate, CORRELATION_MARGIN))
    margin = Lead(margin.estimate, on_phrases.p_above, on_phrases.p_below)
    sizes = effects["value"].groupby("effect").first().filter(["text", "dimensions"])
    parts = [margin.value >= 0, on_sentences.value >= -PERCENT_MARGIN, fit_wins.value > 0]
    return every([margin, fit_wins]).outcome(
        parts,
        phrases=on_phrases.estimate,
        sentences=on_sentences.estimate,
        fit=fits["fit"].estimate,
        beats="beats" if on_phrases.value > 0 else "does not beat",
        **sizes,
    )
