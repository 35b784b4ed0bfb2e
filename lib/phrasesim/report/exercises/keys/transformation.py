"""The keys to the exercises of chapter 4."""

from phrasesim.report.exercises.kinds import Answer

KEYS = {
    "transformation-predict": Answer(2, "Who is in front of whom in the second scene?"),
    "transformation-compute": Answer(
        0.91, "Give all 30 items the same four numbers.", tolerance=0.006
    ),
    "transformation-criticise": Answer(
        "b", "Where does the theory predict something that the four condition means do not?"
    ),
}
