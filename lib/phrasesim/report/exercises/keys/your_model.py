"""The keys to the exercises of chapter 9."""

from phrasesim.report.exercises.kinds import Answer

KEYS = {
    "own-predict": Answer(2, "Which variants have exactly the words of the base?"),
    "own-compute": Answer(150, "The base of an item is in four pairs. How often is it encoded?"),
    "own-criticise": Answer("b", "What would the best of 40 useless variants score?"),
}
