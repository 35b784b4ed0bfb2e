"""The keys to the exercises of chapter 6."""

from phrasesim.report.exercises.kinds import Answer

KEYS = {
    "phrases-predict": Answer(0.0, "A product is 0 wherever either vector is."),
    "phrases-compute": Answer(
        0.0, "Does multiplication care which word comes first?", tolerance=1e-06
    ),
    "phrases-criticise": Answer("b", "How many different pairs are behind those ratings?"),
}
