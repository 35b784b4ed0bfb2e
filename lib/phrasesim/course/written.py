"""The written answers, gathered in a sheet in which the instructor types their marks."""

import hashlib
import logging
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd
from nbformat import NotebookNode

from phrasesim.course import PLACEHOLDER
from phrasesim.course.marking import Marks
from phrasesim.errors import InputError
from phrasesim.files import atomic
from phrasesim.io.tables import has_columns, normal_name, read_table, to_numbers, to_spreadsheet_csv

#: A key begins with the version of the sheet's format. Version 1 had no rows for code.
VERSION = "w2-"
MOST_CHARACTERS = 10_000
COLUMNS = ["homework", "question", "student", "answer", "rubric", "possible", "marks", "comment"]

_HEADING = re.compile(r"(?m)^#+ Written question (\w+).*\(([\d.]+) marks?\)")

log = logging.getLogger(__name__)


def cells_of(solutions: Path) -> list[NotebookNode]:
    try:
        return nbformat.read(solutions, 4).cells
    except (OSError, ValueError) as error:
        raise InputError(f"the rubrics are in {solutions}, which cannot be read") from error


def answers_in(text: str, solutions: list[NotebookNode]) -> list[dict[str, Any]]:
    """Whatever a student added between a question's heading and our next one, in any cell."""
    cells = [cell for cell in solutions if cell.cell_type == "markdown"]
    ours = "\n".join(cell.source for cell in cells if "answer" not in cell.metadata.get("tags", []))
    any_heading = "|".join(map(re.escape, re.findall(r"(?m)^#+ ([^(\n]*\w)", ours)))
    supplied = set(map(str.strip, ours.splitlines())) - {""}
    answers = []
    for asked, model in pairwise(cells):
        for question, possible in _HEADING.findall(asked.source):
            heading = rf"^#+ Written question {question}\b[^\n]*"
            found = re.search(rf"(?ms){heading}(.*?)(?=^#+ (?:{any_heading})|\Z)", text)
            lines = found[1].replace(PLACEHOLDER, "").splitlines() if found else []
            theirs = "\n".join(line.strip() for line in lines if line.strip() not in supplied)
            answer = re.sub(r"\n\n+", " ¶ ", theirs.strip()).replace("\n", " ")
            answer = answer if found else "(The question's heading is missing: see the notebook.)"
            rubric = " ".join(model.source.rpartition("**Rubric.**")[2].split())
            row = {"question": question, "answer": answer, "rubric": rubric}
            answers.append(row | {"possible": pd.to_numeric(possible)})
    return answers


class MarkSheet:
    def __init__(self, path: Path) -> None:
        self.path, self.rows = path, pd.DataFrame(columns=[*COLUMNS, "key"])
        self.typed = self.for_code = pd.DataFrame({"marks": [], "comment": [], "code": []})
        if not path.exists():
            return
        is_header = has_columns(["key"], ["possible"], ["marks"])
        table = read_table(path, is_header, "the columns key, possible and marks")
        keys, cells = (pd.Series(table.texts(name), table.cells.index) for name in ("key", "marks"))
        marks, most = to_numbers(cells), to_numbers(pd.Series(table.texts("possible"), keys.index))
        question = pd.Series(table.texts("question"), keys.index).str.lower()
        code = question.where(is_code := question.str.fullmatch(r"q\d+"), "")
        is_answer = (keys != "") | (most.notna() & (question != "")) | is_code  # or else totals
        strange = is_answer & ~keys.str.fullmatch("w[12]-[0-9a-f]{12}")
        table.refuse(strange, lambda row: "the key is missing, changed, or from a newer phrasesim")
        table.refuse(is_code & marks.isna(), lambda row: f"{code[row]} needs a number under marks")
        bad = is_answer & ~is_code & (cells != "") & ~marks.between(0, most)
        table.refuse(bad, lambda row: f"{cells[row]!r} is not a mark from 0 to {most[row]:g}")
        keys = VERSION + keys.str[len(VERSION) :]
        typed = pd.DataFrame({"key": keys, "code": code, "marks": marks})
        typed = typed.assign(comment=table.texts("comment"))[is_answer].drop_duplicates()
        table.refuse(typed.duplicated(["key", "code"]), lambda _: "an earlier row has the same key")
        self.rows, typed = table.as_typed(), typed.set_index("key")
        self.typed, self.for_code = typed[typed["code"] == ""], typed[typed["code"] != ""]

    def marked(self, answers: pd.DataFrame) -> pd.DataFrame:
        """`answers` with what was typed. Any that the sheet lacks are added to it."""
        # A mark belongs to these very words of this sender, however a spreadsheet respells them.
        whose = answers[["sender", "homework", "question", "answer"]].to_numpy().tolist()
        keys = [VERSION + hashlib.sha256(ascii(row).encode()).hexdigest()[:12] for row in whose]
        answers = answers.assign(key=keys, answer=answers["answer"].str[:MOST_CHARACTERS])
        answers = answers.join(self.typed, on="key").sort_values(["homework", "question"])
        answers.loc[answers["marks"].isna() & (answers["answer"] == ""), "marks"] = 0
        if len(new := answers[~answers["key"].isin(self.typed.index)]):
            if self.path.suffix.lower() in (".xlsx", ".ods"):
                raise InputError(
                    f"{len(new)} answers must be added to {self.path}: use a .csv file"
                )
            new = new[[*COLUMNS, "key"]].reindex(columns=list(map(normal_name, self.rows)))
            rows = pd.concat([self.rows, new.set_axis(self.rows.columns, axis=1)])
            with atomic(self.path, made_with=Path.read_bytes) as file:
                file.write_text(to_spreadsheet_csv(rows), "utf-8-sig")
        if unmarked := answers["marks"].isna().sum():
            log.warning("%d answer(s) in %s have no marks yet", unmarked, self.path)
        return answers

    def override(self, answers: pd.DataFrame, marks: list[Marks]) -> None:
        """A copy of a student's row, with a question such as q4, sets their mark for that code."""
        rows = answers.set_index("key")
        for key, (code, mark, comment) in self.for_code[["code", "marks", "comment"]].iterrows():
            if key not in rows.index:
                log.warning("%s: %s under %s fits no hand-in here", self.path, code, key)
                continue
            theirs = marks[rows["row"][key]]
            where = f"{self.path}, {code} of {rows['student'][key]}"
            test = next((test for test in theirs.tests if test.name == code), None)
            if not test or code in theirs.comments:
                raise InputError(f"{where}: {'it has two rows' if test else 'no such question'}")
            if not 0 <= mark <= test.possible:
                raise InputError(f"{where}: {mark:g} is not a mark from 0 to {test.possible:g}")
            theirs.comments[code] = comment
            test.update_score(mark)
