"""The keys to the exercises of chapter 7."""

from phrasesim.report.exercises.kinds import Answer

KEYS = {
    "paraphrase-predict": Answer(80.0, "Recall is 1. What is precision?", tolerance=0.05),
    "paraphrase-compute": Answer(4, "Take the lesser count of each word, and add them up."),
    "paraphrase-criticise": Answer("c", "What does the classifier score with no vectors?"),
}
