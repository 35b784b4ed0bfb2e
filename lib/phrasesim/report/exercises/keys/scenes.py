"""The keys to the exercises of chapter 11."""

from phrasesim.report.exercises.kinds import Answer

KEYS = {
    "scene-predict": Answer(1.0, "Does “to the right of” undo the swap?", tolerance=1e-06),
    "scene-compute": Answer(
        "dog", "Score the base against both phrases. Which noun's vector is nearer to that of cat?"
    ),
    "scene-criticise": Answer(
        "a", "How many different rankings does the model give over the 30 items?"
    ),
}
