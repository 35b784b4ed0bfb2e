"""The keys to the exercises of chapter 5."""

from phrasesim.report.exercises.kinds import Answer

KEYS = {
    "spaces-predict": Answer(1.0, "Which of the four quantities in eq. 3 double?"),
    "spaces-compute": Answer(
        0.693, "Find the expected count first, and use the natural logarithm."
    ),
    "spaces-criticise": Answer("a", "Which benchmark had a say in the settings?"),
}
