"""Makes `otter run` and Gradescope mark a notebook as `phrasesim grade` does."""

from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_notebook
from otter.plugins import AbstractOtterPlugin
from otter.test_files import GradingResults

from phrasesim.course.handins import read_hand_in
from phrasesim.course.marking import mark


class FinalFunctions(AbstractOtterPlugin):
    def before_execution(self, submission: NotebookNode) -> NotebookNode:
        """Otter's own kernel has no limit for a cell, so it gets none of them."""
        return new_notebook()

    def after_grading(self, results: GradingResults) -> None:
        path = Path(self.submission_path)
        tests = [file.read_text("utf-8") for file in sorted(path.parent.glob("tests/*.py"))]
        hand_in = read_hand_in(path.name, path.read_bytes())
        marks = mark(hand_in.code, tests, sandbox=[])  # Gradescope has one container a hand-in
        results.results = {test.name: test for test in marks.tests}
        skipped = [f"not run, as no answer needs it: {line}" for _, line in marks.skipped]
        results.set_output("\n".join([hand_in.fault or hand_in.homework, *marks.notes, *skipped]))
