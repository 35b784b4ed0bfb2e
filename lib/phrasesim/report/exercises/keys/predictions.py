"""The keys to the exercises of chapter 2."""

from phrasesim.report.exercises.kinds import Answer

KEYS = {
    "predictions-predict": Answer([3.5, 3.5, 1.5, 1.5], "Does an average depend on word order?"),
    "predictions-compute": Answer("M", "Which variant leaves the fewest words where they were?"),
    "predictions-criticise": Answer("a", "Which control changes only the word vectors?"),
}
