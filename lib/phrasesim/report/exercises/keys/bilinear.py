"""The keys to the exercises of chapter 3."""

from phrasesim.report.exercises.kinds import Answer

KEYS = {
    "bilinear-predict": Answer(
        [2.6, 1.2, 3.4, 2.8], "Which training pair has the same features as the one left out?"
    ),
    "bilinear-compute": Answer(60, "Identical rows add nothing to a matrix's rank."),
    "bilinear-criticise": Answer("c", "What is the cheapest way to a high r on these stimuli?"),
}
