"""The claims about paraphrase detection: B7 to B12, B15, B17 and B18."""

import numpy as np

from phrasesim.datasets import published
from phrasesim.replication.blacoe.leads import (
    Lead,
    Scores,
    Tables,
    at_least,
    every,
    most,
    within,
)
from phrasesim.replication.blacoe.variants import ORDER_BLIND, Model
from phrasesim.replication.engine import PERCENT_MARGIN, Choices, Outcome, exactly
from phrasesim.replication.wording import listed
from phrasesim.report.labels import label
from phrasesim.stats import Estimate


def helped_by_vectors(scores: Scores) -> int:
    """How many of the models clearly beat the classifier that has no vectors."""
    rows = map(scores.row, scores.models)
    gains = [Lead.of(row["gain"], row["gain_low"], row["gain_high"]) for row in rows]
    clear = [at_least(count + 1, gains).is_clearly_above for count in range(len(gains))]
    return [*clear, False].index(False)


def _named(scores: Scores, model: Model) -> str:
    """A score that does not come from the model's vectors says so."""
    note = scores.row(model)["note"]
    return label(*model) + (f" ({note})" if isinstance(note, str) and note else "")


def _best(scores: Scores, models: list[Model], metric: str = "accuracy") -> Model:
    return max(models, key=lambda model: scores.row(model)[metric])


def b7(tables: Tables, choices: Choices) -> Outcome:
    ours = tables["paraphrase_corpus"].iloc[0].round(1).to_dict()
    parts = [ours[name] == value for name, value in published.value("msrpc").items()]
    return Outcome(parts, exactly(parts.count(False)), ours | {"same": sum(parts)})


def b8(tables: Tables, choices: Choices) -> Outcome | None:
    scores = Scores(tables, "paraphrase", choices)
    if not scores.models:
        return None
    paper = published.tables45().set_index(["space", "composition"])
    cells: list[dict] = []
    facts: dict[str, object] = {}
    distances = []
    for number, metric in (4, "accuracy"), (5, "f1"):
        for model in scores.models:
            row, value = scores.row(model), paper[f"paper_{metric}"][model]
            distances.append(abs(row[metric] - value))
            cells.append(
                {"id": f"B8.{'.'.join(model)}.{metric}"}
                | {"claim": f"Table {number}: {_named(scores, model)}, {label(metric)}"}
                | {"paper": f"{value:.2f}", "ours": f"{row[metric]:.2f}"}
                | {"same": within(row[metric], value, PERCENT_MARGIN)}
                | {"low": row[f"{metric}_low"], "high": row[f"{metric}_high"]}
            )
        facts[metric] = sum(cell["same"] for cell in cells[-len(scores.models) :])
    moved, helped = tables["paraphrase_thresholds"], helped_by_vectors(scores)
    facts |= {"models": len(scores.models), "helped": helped or "none"}
    facts["moved"] = (moved["accuracy"] - moved["paper_accuracy"]).abs().mean()
    parts, sound = [cell["same"] for cell in cells], exactly(float(np.mean(distances)))
    return Outcome(parts, sound, facts, matched_by_control=not helped, cells=cells)


def b9(tables: Tables, choices: Choices) -> Outcome | None:
    scores, leads, winners = Scores(tables, "paraphrase", choices), [], []
    if not scores.models:
        return None
    for composition, space in published.value("best_space").items():
        rivals = scores.among(None, [composition])
        leads.append(scores.best_over_best([(space, composition)], rivals))
        winners.append(_named(scores, _best(scores, rivals)))
    parts = [lead.value > 0 for lead in leads]
    return every(leads).outcome(parts, winners=listed(winners), won=sum(parts))


def b10(tables: Tables, choices: Choices) -> Outcome | None:
    scores, variants = Scores(tables, "paraphrase", choices), tables["paraphrase_variants"]
    if not (kept := [scores.row(model)["features"].split("+") for model in scores.models]):
        return None
    parts = ["other" in names and "enc" not in names for names in kept]
    shrunk = variants["features"][variants["variant"].str.endswith(".shrunk")]
    facts = {name: sum(name in names for names in kept) or "none" for name in ("other", "enc")}
    facts |= {"models": len(kept), "shrunk": shrunk.str.contains("enc").sum()}
    return Outcome(parts, exactly(parts.count(False)), facts)


def b11(tables: Tables, choices: Choices) -> Outcome:
    paper = published.value("significant_accuracy_gap")
    needed = tables["chi_square_kinds"].set_index("test")["most"]
    facts = {"needs": "; ".join(f"{test}, {gap:.1f}" for test, gap in needed.items())}
    paired = needed["McNemar's"]
    parts = [needed[choices["the χ² test"]] <= paper]
    return Outcome(parts, exactly(paired - paper), facts | {"paired": paired})


def b12(tables: Tables, choices: Choices) -> Outcome:
    is_control = choices.get("vectors") == "random"
    vectors, scaling = ("random", "each grid") if is_control else ("trained", choices["scaling"])
    tested = tables["pooling_lifts"].set_index(["vectors", "scaling"]).loc[vectors, scaling]
    gains = tables["pooling_gains"].query("pairs == 'all'").set_index(["vectors", "scaling"])
    sound = Estimate(*gains.loc[vectors, scaling][["gain", "gain_low", "gain_high"]])
    paper = published.value("with_pooling") - published.value("without_pooling")
    facts = {"without": tested["without"], "with": tested["accuracy"], "tested": tested["gain"]}
    facts |= {"pairs": gains["n"].max(), "untrained": gains["gain"]["random", "each grid"]}
    return Outcome([within(tested["gain"], paper, PERCENT_MARGIN)], sound, facts)


def b15(tables: Tables, choices: Choices) -> Outcome | None:
    scores = Scores(tables, "paraphrase", choices)
    raes = scores.among(None, ["rae"])
    leads = [scores.best_over_best([rae], scores.among(rae[0], ORDER_BLIND)) for rae in raes]
    if not leads:
        return None
    wins = sum(lead.value > 0 for lead in leads)
    return most(leads).outcome([most(leads).value > 0], wins=wins or "none", spaces=len(leads))


def b17(tables: Tables, choices: Choices) -> Outcome | None:
    scores = Scores(tables, "paraphrase", choices)
    if not scores.models:
        return None
    sds, dm = scores.among("sds"), scores.among("dm")
    lead = scores.best_over_best(sds, dm, threshold=-PERCENT_MARGIN)
    helped = helped_by_vectors(scores)
    best = {models[0][0]: _named(scores, _best(scores, models)) for models in (sds, dm)}
    parts = [lead.value >= -PERCENT_MARGIN]
    return lead.outcome(parts, not helped, helped=helped or "none", **best)


def b18(tables: Tables, choices: Choices) -> Outcome | None:
    scores = Scores(tables, "paraphrase", choices)
    if not scores.models:
        return None
    paper = published.tables45()["paper_f1"].max()
    f1s = [[scores.row(m)[c] - paper for c in ("f1", "f1_low", "f1_high")] for m in scores.models]
    lead = at_least(1, [Lead.of(value, low, high, -PERCENT_MARGIN) for value, low, high in f1s])
    baselines = tables["paraphrase_baselines"].set_index("model")["f1"]
    return lead.outcome(
        [lead.value >= -PERCENT_MARGIN],
        not helped_by_vectors(scores),
        best=_named(scores, _best(scores, scores.models, "f1")),
        f1=lead.value + paper,
        paper=paper,
        short=-lead.value,
        socher=published.table6()["f1"].max(),
        blind=baselines["No vectors"],
        always=baselines["Majority class"],
    )
