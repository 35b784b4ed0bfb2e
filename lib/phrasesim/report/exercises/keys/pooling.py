"""The keys to the exercises of chapter 8."""

from phrasesim.report.exercises.kinds import Answer

KEYS = {
    "pooling-predict": Answer(
        [9, 13], "A binary tree has one node fewer above its words than it has words."
    ),
    "pooling-compute": Answer(
        [[1, 3], [2, 0]], "Cut the matrix into four blocks of 2 by 2, and take the least of each."
    ),
    "pooling-criticise": Answer("a", "What would the test score then have been used for?"),
}
