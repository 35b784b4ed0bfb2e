"""The rule that decides each claim of Blacoe & Lapata. The book shows the docstrings."""

from collections.abc import Iterator

import pandas as pd

from phrasesim.datasets import published
from phrasesim.report import results
from phrasesim.report.labels import label
from phrasesim.report.scorecard.verdicts import AGREES, REPRODUCED, Finding, Rule, verdict

CORPUS = "open corpus for the BNC"
SUBSTITUTED = {
    "sds": CORPUS,
    "dm": "40 million words of open corpus for 3 billion; our own links from spaCy's parses",
    "nlm": f"{CORPUS}; our own learning rates",
}
ALL_SPACES = "all three spaces retrained on an open corpus"


def _cell_counts(id: str, claim: str, cells: list[Finding], section: str) -> Iterator[Finding]:
    inside = sum(cell.verdict == AGREES for cell in cells)
    ours = f"{inside} of {len(cells)} published values are inside our intervals"
    yield Finding(
        id, claim, f"{len(cells)} values", ours, verdict(inside == len(cells)), ALL_SPACES, section
    )
    yield from cells


def _winners(table: pd.DataFrame, within: str, score: str) -> pd.DataFrame:
    return table.loc[table.groupby(within, sort=False)[score].idxmax()]


def _names(models: pd.DataFrame) -> str:
    return ", ".join(label(*model) for model in models[["space", "composition"]].to_numpy())


def b1() -> Finding:
    """Agrees if both groups are tighter than 95% of random groups of common words."""
    groups = results.load("nlm_clusters")
    ours = "; ".join(
        f"{g.group}: mean cosine {g.cosine:.2f}, random {g.random:.2f}" for g in groups.itertuples()
    )
    return Finding(
        "B1",
        "Possessives and political words cluster in the NLM",
        "both cluster",
        ours,
        verdict((groups["p"] < 0.05).all()),
        SUBSTITUTED["nlm"],
        "spaces-verdict",
    )


def b2() -> Finding:
    """Agrees if most of our commonest contexts, as many as Table 2 lists, have one of its links."""
    paper = published.table2()
    top = results.load("dm_contexts").head(len(paper))
    alike = int(top["link"].isin(paper["link"]).sum())
    return Finding(
        "B2",
        "The commonest DM contexts are obj and nmod-1",
        f"{len(paper)} of {len(paper)}",
        f"{alike} of {len(top)}",
        verdict(2 * alike > len(top)),
        SUBSTITUTED["dm"],
        "spaces-verdict",
    )


def b3() -> Iterator[Finding]:
    """A cell agrees if the published rho is inside our interval; the table, if every cell does."""
    cells = [
        Finding(
            f"B3.{c['space']}.{c['composition']}.{c['phrase_type']}",
            f"Table 3: {label(c['space'], c['composition'])}, {label(c['phrase_type'])}",
            f"{c['paper']:.2f}",
            f"{c['rho']:.3f}",
            verdict(c["low"] <= c["paper"] <= c["high"]),
            SUBSTITUTED[c["space"]],
            "table3",
            c["low"],
            c["high"],
        )
        for c in results.load("phrase_similarity").to_dict("records")
    ]
    return _cell_counts("B3", "The correlations of Table 3", cells, "table3")


def b4() -> Finding:
    """Agrees if SDS × has our highest rho for every phrase type."""
    best = _winners(results.load("phrase_similarity"), "phrase_type", "rho")
    holds = ((best["space"] == "sds") & (best["composition"] == "product")).all()
    return Finding(
        "B4",
        "The best model in each column of Table 3",
        "SDS × in all three",
        _names(best),
        verdict(holds),
        ALL_SPACES,
        "phrases-verdict",
    )


def b5() -> Finding:
    """Agrees if × is DM's best composition in most columns, and + the NLM's."""
    table = results.load("phrase_similarity")
    wins = {
        (space, composition): (
            _winners(table[table["space"] == space], "phrase_type", "rho")["composition"]
            == composition
        ).sum()
        for space, composition in (("dm", "product"), ("nlm", "sum"))
    }
    ours = "; ".join(f"{label(*model)} is best in {n} of 3" for model, n in wins.items())
    return Finding(
        "B5",
        "× mostly suits DM, and + the NLM",
        "both",
        ours,
        verdict(min(wins.values()) >= 2),
        ALL_SPACES,
        "phrases-verdict",
    )


def b6() -> Finding:
    """Agrees if, over single ratings, every rho and every gap of the published size has p < .01."""
    table, gaps = results.load("phrase_similarity"), results.load("phrase_comparisons")
    size = published.value("significant_rho_gap")
    largest_missed = gaps["gap"].abs()[gaps["p_pooled"] >= 0.01].max()
    significant = int(((table["p"] < 0.01) & (table["rho"] > 0)).sum())
    return Finding(
        "B6",
        "Significance at .01 in Table 3",
        f"all {len(table)} cells, and gaps of {size}",
        f"{significant} of {len(table)} cells; every gap above {largest_missed:.2f}",
        verdict(significant == len(table) and not largest_missed >= size),
        ALL_SPACES,
        "phrases-verdict",
    )


def b7() -> Finding:
    """Reproduced if every figure matches to the published digit."""
    paper = published.value("msrpc")
    ours = results.load("paraphrase_corpus").iloc[0].round(1).to_dict()
    text = "{train:g} and {test:g} pairs; {train_share}% and {test_share}% paraphrases; "
    text += "majority {accuracy} / {f1}"
    return Finding(
        "B7",
        "MSRPC's sizes, class shares and majority baseline",
        text.format(**paper),
        text.format(**ours),
        verdict(ours == paper, REPRODUCED),
        "nothing",
        "paraphrase-verdict",
    )


def b8() -> Iterator[Finding]:
    """A cell agrees if the published score is inside our interval; the tables, if all do."""
    cells = [
        Finding(
            f"B8.{c['space']}.{c['composition']}.{metric}",
            f"Table {number}: {label(c['space'], c['composition'])}, {label(metric)}",
            f"{c[f'paper_{metric}']:.2f}",
            f"{c[metric]:.2f}",
            verdict(c[f"{metric}_low"] <= c[f"paper_{metric}"] <= c[f"{metric}_high"]),
            SUBSTITUTED[c["space"]] + "; features scaled",
            "tables45",
            c[f"{metric}_low"],
            c[f"{metric}_high"],
        )
        for number, metric in ((4, "accuracy"), (5, "f1"))
        for c in results.load("paraphrase").to_dict("records")
    ]
    return _cell_counts("B8", "The scores of Tables 4 and 5", cells, "tables45")


def b9() -> Finding:
    """Agrees if the same space has our highest accuracy for each composition."""
    paper = pd.DataFrame(published.value("best_space").items(), columns=["composition", "space"])
    best = _winners(results.load("paraphrase"), "composition", "accuracy")
    return Finding(
        "B9",
        "The best space for each composition, on paraphrases",
        _names(paper),
        _names(best),
        verdict(len(best.merge(paper)) == len(paper)),
        ALL_SPACES,
        "paraphrase-verdict",
    )


def b10() -> Finding:
    """Agrees if every model's selected features include “other” and none includes “enc”."""
    features = results.load("paraphrase")["features"]
    other, enc = (int(features.str.contains(name).sum()) for name in ("other", "enc"))
    return Finding(
        "B10",
        "How often “other” and “enc” are selected",
        "always, and never",
        f"{other} and {enc} times in {len(features)}",
        verdict(other == len(features) and not enc),
        ALL_SPACES + "; our own development split",
        "paraphrase-verdict",
    )


def b11() -> Finding:
    """Reproduced if a 2×2 chi-square needs no more than the published gap, anywhere in Table 6."""
    paper, needed = (
        published.value("significant_accuracy_gap"),
        results.load("chi_square_gaps")["gap"],
    )
    return Finding(
        "B11",
        "The accuracy gap that is significant at .01",
        str(paper),
        f"{needed.min():.1f} to {needed.max():.1f}",
        verdict(needed.max() <= paper, REPRODUCED),
        "nothing",
        "paraphrase-verdict",
    )


def b12() -> Finding:
    """Agrees if pooling beats the top nodes alone, and its interval holds the published score."""
    table = results.load("pooling").set_index("role")
    without, pooled = table.loc["without"], table.loc["chosen"]
    before, after = published.value("without_pooling"), published.value("with_pooling")
    holds = (
        pooled.accuracy > without.accuracy and pooled.accuracy_low <= after <= pooled.accuracy_high
    )
    return Finding(
        "B12",
        "Dynamic pooling lifts the RAE's accuracy",
        f"{before} to {after}",
        f"{without.accuracy:.1f} to {pooled.accuracy:.1f}",
        verdict(holds),
        "embeddings and RAE retrained; our own mix of poolings, chosen on the development split",
        "pooling-verdict",
        pooled.accuracy_low,
        pooled.accuracy_high,
    )


def b13() -> Finding:
    """Agrees if the best + or × model trails the best RAE in no column of Table 3 and by under a
    point in Table 4, and if the nine models differ by more in mean rho than SDS × gains from ten
    times the text or from twenty times the dimensions.
    """
    table, paraphrase = results.load("phrase_similarity"), results.load("paraphrase")
    shallow_wins = (_winners(table, "phrase_type", "rho")["composition"] != "rae").all()
    accuracy = paraphrase.groupby(paraphrase["composition"] == "rae")["accuracy"].max()
    means = table.groupby(["space", "composition"])["rho"].mean()
    fit, full = means.max() - means.min(), means["sds", "product"]
    sds_product = "space == 'sds' and composition == 'product'"
    by_size = results.load("phrase_corpus_size").query(sds_product).groupby("words")["rho"].mean()
    text = full - by_size.iloc[abs(by_size.index - by_size.index.max() / 10).argmin()]
    dims = full - results.load("phrase_100d").query(sds_product)["rho"].mean()
    ours = (
        f"best accuracy {accuracy[False]:.1f} shallow, {accuracy[True]:.1f} RAE; mean rho moves "
        f"{fit:.2f} with the model, {text:.2f} with the corpus, {dims:.2f} with the dimensions"
    )
    return Finding(
        "B13",
        "Shallow models match deep ones, and fit matters more than size",
        "both",
        ours,
        verdict(shallow_wins and accuracy[True] - accuracy[False] < 1 and fit > max(text, dims)),
        ALL_SPACES,
        "two-papers",
    )


def b14() -> Finding:
    """Agrees if the published setting has the highest WordSim353 score of our short runs."""
    paper, grid = published.value("best_nlm"), results.load("nlm_grid")
    best = grid.loc[grid["wordsim353"].idxmax()]
    text = "{dim:g} dimensions, window {window:g}"
    return Finding(
        "B14",
        "The best setting of the NLM",
        text.format(**paper),
        text.format(**best),
        verdict(best[list(paper)].to_dict() == paper),
        SUBSTITUTED["nlm"] + "; a smaller grid of shorter runs",
        "spaces-verdict",
    )


def b15() -> Finding:
    """Agrees if the RAE has the highest paraphrase accuracy in most of the three spaces."""
    table = results.load("paraphrase")
    wins = [
        int((_winners(table, "space", s)["composition"] == "rae").sum())
        for s in ("paper_accuracy", "accuracy")
    ]
    return Finding(
        "B15",
        "The RAE does better on paraphrase detection",
        f"it does, though in Table 4 it is best in {wins[0]} of 3 spaces",
        f"best in {wins[1]} of 3 spaces",
        verdict(wins[1] >= 2),
        ALL_SPACES,
        "paraphrase-verdict",
    )


RULES: list[Rule] = [b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11, b12, b13, b14, b15]
