"""Claims about paraphrase detection: B7 to B11, B15, B17 and B18."""

from collections.abc import Iterator

from phrasesim.datasets import published
from phrasesim.report import results
from phrasesim.report.blacoe.variants import (
    COMPOSITIONS,
    NINE,
    NO_VECTORS,
    SPACES,
    Choices,
    Model,
    zero_note,
)
from phrasesim.report.labels import label
from phrasesim.report.numbers import written
from phrasesim.report.scorecard.blacoe.evidence import (
    ALL_SPACES,
    SUBSTITUTED,
    Evidence,
    above,
    every,
    fits,
    models_of,
    most,
    outcome,
    said,
    table_fit,
    within,
)
from phrasesim.report.scorecard.verdicts import (
    PERCENT_MARGIN,
    REPRODUCED,
    Finding,
    Reading,
    decide,
    verdict,
)

CHOICES = ("split", "weight", "RAE")
SCALED = f"{ALL_SPACES}; our own scaling of the features, and development split"


def _named(evidence: Evidence, model: Model) -> str:
    note = zero_note(evidence.row(model, {})["zero_pairs"])
    return label(*model) + (f" ({note})" if note else "")


def _zero_vectors(evidence: Evidence) -> str:
    """A sentence for each model whose score does not come from its vectors."""
    notes = {model: zero_note(evidence.row(model, {})["zero_pairs"]) for model in NINE}
    return "".join(f" {label(*model)} is the {note}." for model, note in notes.items() if note)


def b7() -> Finding:
    """Reproduced if every figure matches to the published digit."""
    paper = published.value("msrpc")
    ours = results.load("paraphrase_corpus").iloc[0].round(1).to_dict()
    text = (
        "{train:,.0f} training and {test:,.0f} test pairs, of which {train_share}% and "
        "{test_share}% are paraphrases. Always saying so gives {accuracy}% and an F1 of {f1}."
    )
    return Finding(
        "B7",
        "The paraphrase corpus has the stated sizes, shares of paraphrases and majority baseline.",
        text.format(**paper),
        text.format(**ours),
        verdict(ours == paper, REPRODUCED),
        "nothing",
        "tab-msrpc",
        control="None is needed: these are counts of the data.",
    )


def _cells(evidence: Evidence) -> Iterator[Finding]:
    for number, metric in ((4, "accuracy"), (5, "f1")):
        for cell in results.load("paraphrase").to_dict("records"):
            model, paper = (cell["space"], cell["composition"]), cell[f"paper_{metric}"]
            note, control = zero_note(cell["zero_pairs"]), evidence.row(model, NO_VECTORS)[metric]
            yield Finding(
                f"B8.{'.'.join(model)}.{metric}",
                f"Table {number}: {label(*model)}, {label(metric)}" + (note and f" ({note})"),
                f"{paper:.2f}",
                f"{cell[metric]:.2f}",
                verdict(within(cell[metric], paper, PERCENT_MARGIN)),
                SUBSTITUTED[cell["space"]] + "; features scaled",
                "tab-tables45",
                cell[f"{metric}_low"],
                cell[f"{metric}_high"],
                control=f"No vectors get {control:.2f}.",
            )


def b8() -> Iterator[Finding]:
    """A cell agrees if it is within a point of the published score. The tables hold if the cells
    of each are on average, and correlate with the published ones at .5 or more. They are
    inconclusive if no vectors come as near.
    """
    evidence, paper = Evidence("paraphrase"), published.tables45()

    def fit(choices: Choices) -> list[tuple[float, float]]:
        rows = [evidence.row(model, choices) for model in models_of(paper)]
        return [
            table_fit([row[m] for row in rows], paper[f"paper_{m}"]) for m in ("accuracy", "f1")
        ]

    def test(choices: Choices) -> Reading:
        tables = fit(choices)
        holds = all(fits(off, r, PERCENT_MARGIN) for off, r in tables)
        return Reading(choices, max(off for off, _ in tables), holds)

    readings = [test(choices) for choices in evidence.readings(*CHOICES)]
    (accuracy_off, accuracy_r), (f1_off, f1_r) = fit({})
    (blind_accuracy, _), (blind_f1, _) = fit(NO_VECTORS)
    yield Finding(
        "B8",
        "The nine models detect paraphrases as well as Tables 4 and 5 say.",
        f"Accuracies from {paper['paper_accuracy'].min():.1f}% to "
        f"{paper['paper_accuracy'].max():.1f}%.",
        f"Our accuracies are {accuracy_off:.1f} points away on average, and our F1 scores "
        f"{f1_off:.1f}. They correlate with the published ones at {written(accuracy_r, 2)} and "
        f"{written(f1_r, 2)}." + _zero_vectors(evidence),
        decide(readings, within(max(blind_accuracy, blind_f1), 0, PERCENT_MARGIN)),
        SCALED,
        "fig-tables45",
        control=f"No vectors at all are {blind_accuracy:.1f} and {blind_f1:.1f} points away.",
        readings=readings,
        measure="mean distance from the published scores (points)",
        threshold=PERCENT_MARGIN,
    )
    yield from _cells(evidence)


def b9() -> Finding:
    """Holds if for each composition the published space leads the other two in accuracy, by
    paired intervals.
    """
    evidence = Evidence("paraphrase")
    paper = [(space, composition) for composition, space in published.value("best_space").items()]

    def rivals(composition: str) -> list[Model]:
        return [(space, composition) for space in SPACES]

    def test(choices: Choices) -> Reading:
        return every([evidence.ahead(model, rivals(model[1]), choices) for model in paper])

    readings, control = [test(c) for c in evidence.readings(*CHOICES)], test(NO_VECTORS)
    ours = ", ".join(_named(evidence, evidence.best(rivals(c), {})) for c in COMPOSITIONS)
    return Finding(
        "B9",
        "On paraphrases, DM is the best space to add, SDS to multiply, and NLM for the RAE.",
        f"The best are {', '.join(label(*model) for model in paper)}.",
        f"The best are {ours}. The smallest lead of the paper's three is {said(readings[0], 1)} "
        "points." + _zero_vectors(evidence),
        decide(readings, control.holds is True),
        SCALED,
        "tab-paraphrase-leads",
        control=f"With no vectors all nine tie, and the claim {outcome(control)}.",
        readings=readings,
        measure="smallest lead (points)",
        threshold=0,
    )


def b10() -> Finding:
    """Holds if every model's selected features include “other” and none includes “enc”."""
    evidence = Evidence("paraphrase")

    def selected(choices: Choices) -> list[list[str]]:
        return [evidence.row(model, choices)["features"].split("+") for model in NINE]

    def test(choices: Choices) -> Reading:
        alike = sum("other" in names and "enc" not in names for names in selected(choices))
        return Reading(choices, alike, alike == len(NINE))

    readings = [test(choices) for choices in evidence.readings(*CHOICES)]
    other, enc = (sum(name in names for names in selected({})) for name in ("other", "enc"))
    subsets = results.load("paraphrase_search")["features"].drop_duplicates()
    by_luck = (subsets.str.contains("other") & ~subsets.str.contains("enc")).mean()
    return Finding(
        "B10",
        "The feature search always keeps the cosine, lengths and overlap (“other”), and never the "
        "word counts (“enc”).",
        f"That is so for all {len(NINE)} models.",
        f"It keeps “other” for {other} of the {len(NINE)} models, and “enc” for {enc}.",
        decide(readings),
        SCALED,
        "tab-selected",
        control=f"Subsets picked at random would fit it for {by_luck * len(NINE):.1f} models.",
        readings=readings,
        measure="models with “other” and no “enc”",
        threshold=len(NINE),
    )


def b11() -> Finding:
    """Holds if a chi-square test never needs more than the published gap to reach .01. The paper
    does not say which test it used.
    """
    paper, tests = published.value("significant_accuracy_gap"), results.load("chi_square_kinds")
    readings = [Reading({"χ²": t.test}, t.most, bool(t.most <= paper)) for t in tests.itertuples()]
    needs = "; ".join(f"{t.test}, {t.least:.1f} to {t.most:.1f}" for t in tests.itertuples())
    return Finding(
        "B11",
        f"On the paraphrase test set, an accuracy gap of {paper} points is significant at .01.",
        f"{paper} points, by a χ² test of an unstated kind.",
        f"The points needed depend on the kind: {needs}.",
        decide(readings, if_so=REPRODUCED),
        "for McNemar's test, how often our classifiers disagree",
        "tab-chi-square",
        control="None is needed: this is arithmetic on the size of the test set.",
        readings=readings,
        measure="gap needed (points)",
        threshold=paper,
    )


def b15() -> Finding:
    """Holds if the RAE leads + and × in accuracy, by paired intervals, in most of the spaces."""
    evidence, paper = Evidence("paraphrase"), published.tables45()

    def spaces(choices: Choices) -> list[Reading]:
        return [
            evidence.ahead((space, "rae"), [(space, "sum"), (space, "product")], choices)
            for space in SPACES
        ]

    readings = [most(spaces(choices)) for choices in evidence.readings(*CHOICES)]
    control, headline = most(spaces(NO_VECTORS)), spaces({})
    winners = paper.loc[paper.groupby("space")["paper_accuracy"].idxmax(), "composition"]
    return Finding(
        "B15",
        "On paraphrases, the recursive autoencoder does better than adding or multiplying.",
        f"The discussion says so, though in Table 4 it is best in {(winners == 'rae').sum()} of "
        "the three spaces.",
        f"It is best in {sum(space.value > 0 for space in headline)} of the 3 spaces, and "
        f"clearly so in {sum(space.holds is True for space in headline)}."
        + _zero_vectors(evidence),
        decide(readings, control.holds is True),
        SCALED,
        "tab-paraphrase-leads",
        control=f"With no vectors all nine tie, and the claim {outcome(control)}.",
        readings=readings,
        measure="the RAE's median lead (points)",
        threshold=0,
    )


def b17() -> Finding:
    """Holds if the best SDS model trails the best DM model by less than a point of accuracy, by
    their paired interval.
    """
    evidence, paper = Evidence("paraphrase"), published.tables45()

    def best(choices: Choices) -> list[Model]:
        return [evidence.best([(s, c) for c in COMPOSITIONS], choices) for s in ("sds", "dm")]

    def test(choices: Choices) -> Reading:
        sds, dm = best(choices)
        return above(evidence.lead(sds, dm, choices), choices, -PERCENT_MARGIN)

    readings, control = [test(c) for c in evidence.readings("split", "weight")], test(NO_VECTORS)
    top = paper.groupby("space")["paper_accuracy"].max()
    sds, dm = (_named(evidence, model) for model in best({}))
    return Finding(
        "B17",
        "On paraphrases, the simple space is on a par with Distributional Memory.",
        f"Their best models get {top['sds']:.1f}% and {top['dm']:.1f}%.",
        f"{sds} less {dm} is {said(readings[0], 1)} points.",
        decide(readings, control.holds is True),
        SCALED,
        "tab-paraphrase-leads",
        control=f"With no vectors the two tie, and the claim {outcome(control)}.",
        readings=readings,
        measure="best SDS less best DM (points)",
        threshold=-PERCENT_MARGIN,
    )


def b18() -> Finding:
    """Holds if the highest F1 of the nine models is near enough to Socher's. “Comparable” may mean
    within a point, or no further below than the paper's own best was.
    """
    evidence = Evidence("paraphrase")
    socher = published.table6().set_index("model")["f1"]["Socher et al. 2011"]
    own = published.tables45()["paper_f1"].max()
    least = {"the paper's gap": round(own, 1), "one point": round(socher - PERCENT_MARGIN, 1)}

    def best(choices: Choices) -> Model:
        return max(NINE, key=lambda model: evidence.row(model, choices)["f1"])

    def test(choices: Choices, meaning: str) -> Reading:
        f1 = evidence.row(best(choices), choices)["f1"]
        return Reading({**choices, "comparable": meaning}, f1, bool(round(f1, 1) >= least[meaning]))

    readings = [test(c, meaning) for meaning in least for c in evidence.readings(*CHOICES)]
    control = test(NO_VECTORS, "the paper's gap")
    return Finding(
        "B18",
        "The best simple model has an F1 comparable with that of Socher's far richer system.",
        f"{own:.1f} against {socher}: the paper calls a gap of {socher - own:.1f} comparable.",
        f"{_named(evidence, best({}))} gets {readings[0].value:.1f}, which leaves a gap of "
        f"{written(socher - readings[0].value, 1)}.",
        decide(readings, bool(control.holds)),
        SCALED,
        "tab-table6",
        control=f"No vectors get {control.value:.1f}.",
        readings=readings,
        measure="best F1",
    )
