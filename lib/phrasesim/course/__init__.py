"""Homework, grading and slides."""
