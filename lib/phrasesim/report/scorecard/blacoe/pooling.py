"""The claim about dynamic pooling: B12."""

from typing import Any

from phrasesim.datasets import published
from phrasesim.report import results
from phrasesim.report.numbers import written
from phrasesim.report.scorecard.blacoe.evidence import within
from phrasesim.report.scorecard.verdicts import (
    PERCENT_MARGIN,
    Finding,
    Reading,
    all_of,
    decide,
    is_above,
)


def b12() -> Finding:
    """Holds if Socher's design, a 15 × 15 grid with extras, leads the top nodes with extras by
    their paired interval, and both accuracies are within a point of the published ones.
    """
    lifts = results.load("pooling_lifts")
    before, after = published.value("without_pooling"), published.value("with_pooling")

    def test(row: Any) -> Reading:
        parts = (
            is_above(row.gain_low, row.gain_high),
            within(row.without, before, PERCENT_MARGIN),
            within(row.accuracy, after, PERCENT_MARGIN),
        )
        return Reading({"scaling": row.scaling, "split": row.split}, row.accuracy, all_of(parts))

    def lift(row: Any) -> str:
        gain, low, high = (written(x, 1) for x in (row.gain, row.gain_low, row.gain_high))
        return f"{row.without:.1f}% to {row.accuracy:.1f}%, a gain of {gain} [{low},\u00a0{high}]"

    trained = list(lifts.query("vectors == 'trained'").itertuples())
    [control] = lifts.query("vectors == 'random'").itertuples()
    readings = [test(row) for row in trained]
    own = results.load("pooling").set_index("role")["accuracy"]["chosen"]
    return Finding(
        "B12",
        f"Comparing two sentences part by part (dynamic pooling) lifts accuracy from {before}% to "
        f"{after}%.",
        f"{before}% to {after}%, quoted from Socher and colleagues.",
        f"Their 15 × 15 design goes from {lift(trained[0])}. Our own choice of pooling gets "
        f"{own:.1f}%.",
        decide(readings, test(control).holds is True),
        "embeddings and RAE retrained; the system rebuilt from its outline",
        "tab-designs",
        control=f"Random vectors and an untrained network go from {lift(control)}.",
        readings=readings,
        measure="accuracy with pooling (%)",
        threshold=after - PERCENT_MARGIN,
    )
