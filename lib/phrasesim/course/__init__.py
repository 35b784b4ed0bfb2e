"""Homework, grading and slides."""

from pathlib import Path

#: A folder for each homework: `notebook.md`, and a file of otter's tests for each question.
SOURCES = Path(__file__).parent / "homework"
#: Each homework, with the shipped word vectors that it loads.
HOMEWORK = {"hw1-words": "sds", "hw2-ranking": "nlm-100", "hw3-binding": "static"}
