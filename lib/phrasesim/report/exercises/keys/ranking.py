"""The keys to the exercises of chapter 1."""

from phrasesim.report.exercises.kinds import Answer

KEYS = {
    "ranking-predict": Answer(3.3, "What do the four ranks of one item add up to?"),
    "ranking-compute": Answer(
        1, "Average over participants within each item, then find the largest M."
    ),
    "ranking-criticise": Answer("b", "How many different people are behind those trials?"),
}
