"""Claims about the similarity of two-word phrases: B3 to B6, and B16."""

from collections.abc import Iterator
from itertools import combinations
from statistics import NormalDist

from phrasesim.datasets import published
from phrasesim.report import results
from phrasesim.report.blacoe.variants import COMPOSITIONS, NINE, RANDOM_VECTORS, SPACES, Choices
from phrasesim.report.labels import label
from phrasesim.report.numbers import written
from phrasesim.report.scorecard.blacoe.evidence import (
    ALL_SPACES,
    SUBSTITUTED,
    Evidence,
    above,
    every,
    fits,
    most,
    outcome,
    said,
    table_fit,
    within,
)
from phrasesim.report.scorecard.verdicts import (
    CORRELATION_MARGIN,
    Finding,
    Reading,
    decide,
    verdict,
)

CHOICES = ("words", "eq. 2", "eq. 8", "weight", "RAE")
TYPES = ("adj-n", "n-n", "v-obj")


def _cells() -> Iterator[Finding]:
    for cell in results.load("phrase_similarity").itertuples():
        yield Finding(
            f"B3.{cell.space}.{cell.composition}.{cell.phrase_type}",
            f"Table 3: {label(cell.space, cell.composition)}, {label(cell.phrase_type)}",
            f"{cell.paper:.2f}",
            f"{cell.rho:.3f}",
            verdict(within(cell.rho, cell.paper, CORRELATION_MARGIN)),
            SUBSTITUTED[cell.space],
            "tab-table3",
            cell.low,
            cell.high,
        )


def b3() -> Iterator[Finding]:
    """A cell agrees if it is within .05 of the published ρ. The table holds if its cells are on
    average, and correlate with the published ones at .5 or more. It is inconclusive if one
    constant comes as near.
    """
    evidence, paper = Evidence("phrase"), published.table3()

    def fit(choices: Choices) -> tuple[float, float]:
        ours = [
            evidence.row((cell.space, cell.composition), choices, cell.phrase_type)["rho"]
            for cell in paper.itertuples()
        ]
        return table_fit(ours, paper["paper"])

    found = [(choices, *fit(choices)) for choices in evidence.readings(*CHOICES)]
    readings = [Reading(c, off, fits(off, r, CORRELATION_MARGIN)) for c, off, r in found]
    _, off, r = found[0]
    constant = paper["paper"].median()
    constant_off = (paper["paper"] - constant).abs().mean()
    yield Finding(
        "B3",
        "The nine models follow people's ratings of phrases as closely as Table 3 says.",
        f"{len(paper)} values, from {paper['paper'].min():.2f} to {paper['paper'].max():.2f}.",
        f"Ours are {off:.2f} away on average, and correlate with them at {written(r, 2)}. Under "
        f"the nearest reading they are {min(reading.value for reading in readings):.2f} away.",
        decide(readings, within(constant_off, 0, CORRELATION_MARGIN)),
        ALL_SPACES,
        "fig-table3",
        control=f"Writing {constant:.2f} in every cell is {constant_off:.2f} away, and random "
        f"vectors are {fit(RANDOM_VECTORS)[0]:.2f} away.",
        readings=readings,
        measure="mean distance from the published ρ",
        threshold=CORRELATION_MARGIN,
    )
    yield from _cells()


def b4() -> Finding:
    """Holds if SDS × leads each other model on each phrase type, by their paired interval."""
    evidence = Evidence("phrase")

    def columns(choices: Choices) -> list[Reading]:
        return [evidence.ahead(("sds", "product"), NINE, choices, column) for column in TYPES]

    readings = [every(columns(choices)) for choices in evidence.readings(*CHOICES)]
    headline, control = columns({}), every(columns(RANDOM_VECTORS))
    return Finding(
        "B4",
        "The simplest space, multiplied (SDS ×), is the best model for every type of phrase.",
        "It comes first for all three types.",
        f"It comes first for {sum(column.value > 0 for column in headline)} of the 3 types, and "
        f"clearly so for {sum(column.holds is True for column in headline)}. Its smallest lead "
        f"is {said(readings[0])}.",
        decide(readings, control.holds is True),
        ALL_SPACES,
        "tab-leads",
        control=f"With random vectors its smallest lead is {said(control)}.",
        central=True,
        readings=readings,
        measure="smallest lead of SDS × (ρ)",
        threshold=0,
    )


def b5() -> Finding:
    """Holds if × leads DM's other compositions on most phrase types, by paired intervals, and +
    leads the NLM's.
    """
    evidence = Evidence("phrase")

    def columns(space: str, composition: str, choices: Choices) -> list[Reading]:
        rivals = [(space, other) for other in COMPOSITIONS]
        return [evidence.ahead((space, composition), rivals, choices, column) for column in TYPES]

    def test(choices: Choices) -> Reading:
        return every(
            [most(columns("dm", "product", choices)), most(columns("nlm", "sum", choices))]
        )

    def wins(choices: Choices) -> str:
        dm, nlm = (
            sum(column.value > 0 for column in columns(*model, choices))
            for model in (("dm", "product"), ("nlm", "sum"))
        )
        return f"× is DM's best for {dm} of the 3 types, and + the NLM's for {nlm}."

    readings = [test(choices) for choices in evidence.readings("eq. 8", "weight", "RAE")]
    return Finding(
        "B5",
        "Multiplication mostly suits Distributional Memory, and addition the neural language "
        "model.",
        "Each is its space's best composition for most types of phrase.",
        wins({}),
        decide(readings, test(RANDOM_VECTORS).holds is True),
        ALL_SPACES,
        "tab-within-spaces",
        control=f"With random vectors, {wins(RANDOM_VECTORS)}",
        readings=readings,
        measure="the weaker one's median lead (ρ)",
        threshold=0,
    )


def _p_over_pairs(value: float, low: float, high: float) -> float:
    """From the width of a 95% bootstrap interval, as if its replicates were normal."""
    normal = NormalDist()
    error = (high - low) / (2 * normal.inv_cdf(0.975))
    return 2 * normal.cdf(-abs(value) / error) if error > 0 else float(value == 0)


def significant_cells(evidence: Evidence, choices: Choices) -> int:
    """How many correlations are above 0 at .01, with single ratings or pairs as the `unit`."""
    count = 0
    for model in NINE:
        for column in TYPES:
            cell = evidence.row(model, choices, column)
            over_pairs = _p_over_pairs(cell["rho"], cell["low"], cell["high"])
            p = over_pairs if choices["unit"] == "pairs" else cell["p"]
            count += p < 0.01 and cell["rho"] > 0
    return count


def largest_missed_gap(evidence: Evidence, choices: Choices) -> float:
    """The largest gap between two models that is not significant at .01."""
    missed = [0.0]
    for a, b in combinations(NINE, 2):
        for column in TYPES:
            row = evidence.gap(a, b, choices, column)
            over_pairs = _p_over_pairs(row["gap"], row["low"], row["high"])
            p = over_pairs if choices["unit"] == "pairs" else row["p_pooled"]
            if not p < 0.01:
                missed.append(abs(row["gap"]))
    return max(missed)


def b6() -> Finding:
    """Holds if every ρ, and every gap of the published size, has p < .01. The unit of the tests
    is the single rating, as the paper's must have been, or the pair of phrases.
    """
    evidence, size = Evidence("phrase"), published.value("significant_rho_gap")
    cells = len(NINE) * len(TYPES)

    def test(choices: Choices) -> Reading:
        count = significant_cells(evidence, choices)
        holds = count == cells and largest_missed_gap(evidence, choices) < size
        return Reading(choices, count, holds)

    readings = [
        test(choices | {"unit": unit})
        for unit in ("ratings", "pairs")
        for choices in evidence.readings(*CHOICES)
    ]
    control = test(RANDOM_VECTORS | {"unit": "ratings"})
    return Finding(
        "B6",
        f"Every correlation in Table 3 is significant, and so is any gap of {size} between two.",
        f"All {cells} are significant at .01.",
        f"{readings[0].value:.0f} are if each rating counts as independent, and "
        f"{significant_cells(evidence, {'unit': 'pairs'})} if each pair of phrases does.",
        decide(readings, bool(control.holds)),
        ALL_SPACES,
        "tab-significance",
        control=f"Random vectors get {control.value:.0f} by the first test.",
        readings=readings,
        measure="significant correlations",
        threshold=cells,
    )


def b16() -> Finding:
    """Holds if in each space the better of + and × leads the RAE, by the paired interval of their
    mean ρ over the phrase types.
    """
    evidence = Evidence("phrase")

    def test(choices: Choices) -> Reading:
        leads = []
        for space in SPACES:
            blind = evidence.best([(space, "sum"), (space, "product")], choices, "mean")
            leads.append(above(evidence.lead(blind, (space, "rae"), choices, "mean"), choices))
        return every(leads)

    def rae_wins(choices: Choices) -> int:
        return sum(
            evidence.best([(space, c) for c in COMPOSITIONS], choices, column)[1] == "rae"
            for space in SPACES
            for column in TYPES
        )

    paper = published.table3()
    winners = paper.loc[paper.groupby(["space", "phrase_type"])["paper"].idxmax(), "composition"]
    readings, control = [test(c) for c in evidence.readings(*CHOICES)], test(RANDOM_VECTORS)
    return Finding(
        "B16",
        "On phrases, adding or multiplying, which ignore word order, beat the recursive "
        "autoencoder.",
        f"The RAE wins {(winners == 'rae').sum()} of the {len(winners)} contests, one for each "
        "space and type of phrase.",
        f"It wins {rae_wins({})}; or {rae_wins({'eq. 8': 'any word'})}, if DM has the contexts "
        "of any word.",
        decide(readings, control.holds is True),
        ALL_SPACES,
        "tab-within-spaces",
        control=f"With random vectors it wins {rae_wins(RANDOM_VECTORS)}, and the claim "
        f"{outcome(control)}.",
        central=True,
        readings=readings,
        measure="smallest lead over the RAE (mean ρ)",
        threshold=0,
    )
