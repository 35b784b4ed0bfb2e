"""The keys to the exercises of chapter 10."""

from phrasesim.report.exercises.kinds import Answer

KEYS = {
    "today-predict": Answer("M", "Which variant moves the most words?"),
    "today-compute": Answer(30, "Compare the columns M and N of ranks['minilm']."),
    "today-criticise": Answer("c", "Which of these could the stored scores not tell you?"),
}
