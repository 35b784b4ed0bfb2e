"""The keys to the exercises of the class chapter."""

from phrasesim.report.exercises.kinds import Answer

KEYS = {
    "class-predict": Answer(80, "Power grows with the root of the number of students."),
    "class-compute": Answer(
        0.35, "Give power_curve the 2015 cohort and the one size 25.", tolerance=0.06
    ),
    "class-criticise": Answer("b", "Would that rule confirm a false hypothesis too?"),
}
