"""`phrasesim homework` and `phrasesim grade`, on real notebooks in real processes."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from phrasesim.course import HOMEWORK, SOURCES
from phrasesim.course.checks import question_tests
from phrasesim.course.grading import grade
from phrasesim.course.handins import find_hand_ins, read_hand_in
from phrasesim.course.handouts import PACKAGE, for_students, write_homework
from phrasesim.course.marking import mark

WORDS, RANKING, BINDING = HOMEWORK
CASES = Path(__file__).with_name("cases") / "course"
STORED = Path(__file__).with_name("stored")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    out = tmp_path_factory.mktemp("a course")
    write_homework(out, seed=7)
    return out


def edited(course, homework, before, source):
    """The solutions, with a cell of `source` ahead of the cell that holds `before`."""
    notebook = nbformat.read(course / "solutions" / f"{homework}.ipynb", 4)
    place = next(i for i, cell in enumerate(notebook.cells) if before in cell.source)
    notebook.cells.insert(place, new_code_cell(source))
    return notebook


def only(source):
    return new_notebook(
        cells=[new_code_cell(source)], metadata={"otter": {"assignment_name": WORDS}}
    )


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_the_solutions_earn_full_marks_and_untouched_notebooks_none(course):
    marks = grade(course, course / "solutions", jobs=1, trust=True)
    rows = marks[["homework", "points", "possible", "note"]].to_numpy().tolist()
    assert rows == [[name, 20, 20, ""] for name in HOMEWORK]
    marks = grade(course, course / "student", jobs=1, trust=True).query("homework != ''")
    assert marks[["points", "possible"]].to_numpy().tolist() == [[0, 20]] * 3
    assert marks["note"].str.contains("lost marks in q1 q2 q3 q4 q5 q6").all()


@pytest.mark.parametrize(
    ("homework", "before", "source", "lost"),
    [
        (WORDS, 'check("q4")', "cosine = lambda x, y: x @ y", "q4"),
        (WORDS, "def cosine", 'cosine = lambda x, y: x @ y\ngrader.check("q4")', ""),
        (WORDS, "Part 1", "from google.colab import drive\nimport numpy as np", ""),
        (WORDS, "Part 4", "assert cosine(counts[0], counts[1]) == 2  # never run", ""),
        (BINDING, "Part 4", "passes = passes(np.eye(4))", ""),
        (BINDING, "Part 3", "from numpy import kron\ndef bind(x, y): return kron(x, y)", ""),
        (BINDING, "Part 3", "%%time\nD = {}\nD[1] = np.kron\nbind = lambda x, y: D[1](x, y)", ""),
        (BINDING, "Part 3", "def bind(x, y): raise SystemExit", "q2"),
        (RANKING, "Part 2", "def midranks(values, tolerance=0): return values", "q1"),
    ],
)  # fmt: skip
def test_marks_go_to_the_final_functions(course, homework, before, source, lost):
    notebook = nbformat.writes(edited(course, homework, before, source))
    code = read_hand_in("mine.ipynb", notebook.encode()).code
    marks = mark(code, list(question_tests(homework).values()), [])
    assert " ".join(test.name for test in marks.tests if test.score < test.possible) == lost
    assert not any("AssertionError" in note for note in marks.notes)


def test_whatever_fails_a_public_check_loses_a_mark():
    """Even if an instructor's hidden tests, or the last release's, are the weaker."""
    tests = (
        "from otter.test_files import test_case\nname = 'q1'\n"
        "@test_case(points=0)\ndef seen(f): assert f(0) == 0\n"
        "@test_case(points=3, hidden=True)\ndef unseen(f): assert f(1) == 1"
    )
    for source, points in (("f = lambda x: x", 3), ("f = lambda x: 1", 2)):
        assert mark({1: source}, [tests], []).tests[0].score == points


def test_a_course_systems_zip_with_everything_that_goes_wrong(course, tmp_path, run):
    quitter = edited(course, BINDING, 'check("q3")', "import os\nos._exit(0)")
    messy = edited(course, BINDING, "CONDITIONS =", "%matplotlib inline\n!echo noise\nprint(1)")
    messy.cells[3:3] = [new_code_cell("def oops(:"), new_code_cell("input()")]
    messy.cells = [cell for cell in messy.cells if not cell.source.startswith("grader.check")]
    messy.metadata = {}
    files = {
        "=1+1.ipynb": b"",
        "a/cut off.zip": zipped({"x.ipynb": "{}"})[:40],
        "b/essay.docx": zipped({"word/document.xml": "", "word/styles.xml": ""}),
        "c/hw1-words (1).ipynb": '{"cells": [',
        "d/notes.ipynb": nbformat.writes(new_notebook(cells=[new_code_cell("1")])),
        "e/Zoë.zip": zipped({"mine.ipynb": nbformat.writes(messy), "data.csv": "1,2"}),
        "f/quits\x1b.ipynb": nbformat.writes(quitter),
        "g/blank.ipynb": nbformat.writes(only("")),
        "g/.ipynb_checkpoints/blank-checkpoint.ipynb": "",
        "__MACOSX/._blank.ipynb": "",
    }
    (tmp_path / "class.zip").write_bytes(zipped(files))
    options = "--format", "csv", "--jobs", 1, "--trust"
    status, printed, _ = run("grade", course, tmp_path / "class.zip", *options)
    assert status == 0
    rows = pd.read_csv(io.StringIO(printed), keep_default_na=False).iloc[:, :5].to_numpy().tolist()
    quit_in = 1 + next(i for i, cell in enumerate(quitter.cells) if "_exit" in cell.source)
    assert rows == [
        ["'=1+1.ipynb", "", 0, 0, "the file is empty"],
        ["a/cut off.zip", "", 0, 0, "damaged, or locked with a password"],
        ["b/essay.docx", "", 0, 0, "not a notebook"],
        ["c/hw1-words (1).ipynb", WORDS, 0, 20, "broken: cannot be read as a notebook"],
        ["d/notes.ipynb", "", 0, 0, "none of the homework notebooks"],
        ["e/Zoë.zip/mine.ipynb", BINDING, 20, 20,
         "SyntaxError in cell 4: invalid syntax; "
         "EOFError in cell 5: EOF when reading a line; 1 more"],
        ["f/quits?.ipynb", BINDING, 20, 20, f"Python quit in cell {quit_in}"],
        ["g/blank.ipynb", WORDS, 0, 20, "the notebook has no code"],
    ]  # fmt: skip


def test_a_runaway_costs_only_itself(course, tmp_path, monkeypatch):
    monkeypatch.setattr("phrasesim.course.marking.MOST_MEMORY", 400_000_000)
    source = "import time\ndef cosine(x, y):\n    while True: pass\ntime.sleep(999)"
    nbformat.write(edited(course, WORDS, 'check("q4")', source), tmp_path / "endless.ipynb")
    marks = grade(course, tmp_path, timeout=1, trust=True).iloc[0]
    assert (marks["points"], marks["q4"]) == (18, 0)
    assert "timed out after 1 s in the tests of q4" in marks["note"]
    greedy = "import time\nif heap := b'x' * 400_000_000: time.sleep(999)"
    nbformat.write(only(greedy), tmp_path / "endless.ipynb")
    nbformat.write(only("from phrasesim.spaces.space import cosine"), tmp_path / "next.ipynb")
    first, second = grade(course, tmp_path, jobs=1, trust=True)["note"]
    assert first.startswith("took more than 0.4 GB of memory in cell 1")
    assert second.startswith("library code in q4; lost marks")


def test_otter_itself_gives_the_same_marks_with_the_zips_package(course, tmp_path):
    """What Gradescope does, short of installing: only the zip's copy of the library is at hand."""
    archive = course / "autograder" / f"{RANKING}.zip"
    shutil.unpack_archive(archive, tmp_path / "source")
    assert "/autograder/source/package" in (tmp_path / "source/environment.yml").read_text()
    package = tmp_path / "source/package"
    mistake = (
        f"import sys\nassert sys.modules['phrasesim'].__file__.startswith({str(package)!r})\n"
        "def midranks(values, tolerance=0): return np.argsort(np.argsort(values)) + 1"
    )
    notebook = edited(course, RANKING, 'check("q1")', mistake)
    notebook.metadata = {}
    nbformat.write(notebook, tmp_path / "renamed.ipynb")
    subprocess.run(
        [sys.executable, "-m", "otter", "run", "-a", archive, "renamed.ipynb"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(package)},
        check=True,
        capture_output=True,
    )
    tests = json.loads((tmp_path / "results.json").read_text())["tests"]
    scores = {test["name"]: test["score"] for test in tests if "score" in test}
    assert json.loads((tmp_path / "results.json").read_text())["output"].startswith(
        f"{RANKING}\nnot run"
    )
    assert scores == {"q1": 1, "q2": 2, "q3": 2, "q4": 4, "q5": 3, "q6": 2, "q7": 3}
    notebook = edited(course, RANKING, 'check("q1")', mistake.splitlines()[-1])
    nbformat.write(notebook, tmp_path / "renamed.ipynb")
    marks = grade(course, tmp_path / "renamed.ipynb", trust=True)
    assert marks[list(scores)].iloc[0].to_dict() == scores


def test_the_seed_reaches_the_hidden_tests_and_no_student(course):
    for homework in HOMEWORK:
        tests = zipfile.Path(course / "autograder" / f"{homework}.zip", "tests/")
        assert all("\nSEED = 7\n" in file.read_text("utf-8") for file in tests.iterdir())
    given = sorted(file.name for file in (course / "student").iterdir())
    assert given == [*(f"{name}.ipynb" for name in HOMEWORK), PACKAGE]
    package = zipfile.ZipFile(course / "student" / PACKAGE)
    packed = [package.read(name) for name in package.namelist() if "homework/" in name]
    assert len(packed) == 20
    assert not any(b"hidden=True" in text or b"SOLUTION" in text for text in packed)


def test_a_student_needs_only_the_base_package(course, tmp_path):
    shutil.unpack_archive(course / "student" / PACKAGE, tmp_path)
    assert "otter" not in (tmp_path / "package/pyproject.toml").read_text()
    setup = nbformat.read(course / "student" / f"{WORDS}.ipynb", 4).cells[2].source
    assert len(setup.splitlines()) < 10
    program = (
        "import sys; sys.modules.update(otter=None, psutil=None, IPython=None)\n"
        f"{setup.replace('%pip', 'pass #')}\n"
        "cosine = lambda x, y: 0.6\ngrader.check('q4')"
    )
    env = os.environ | {"PYTHONPATH": str(tmp_path / "package")}
    printed = subprocess.check_output([sys.executable, "-Xutf8", "-c", program], env=env).decode()
    assert printed.startswith("q4: 1 of 2 checks passed.")
    assert "Look at the lengths before you divide." in printed


def test_a_new_folder_gets_a_random_seed_and_keeps_it(tmp_path, monkeypatch):
    monkeypatch.setattr("phrasesim.course.handouts._write_afresh", lambda out, seed: None)
    first, second = write_homework(tmp_path / "a"), write_homework(tmp_path / "b")
    assert first != second
    assert json.loads((tmp_path / "a/autograder/written.json").read_text())["seed"] == first
    assert write_homework(tmp_path / "a") == first


@pytest.mark.parametrize("release", ["bcacaa9", "5c225b9"])
def test_a_released_folder_still_grades_and_can_be_written_again(release, tmp_path):
    old = shutil.copytree(STORED / f"homework-{release}", tmp_path / "course")
    marks = grade(old, old / "solutions", written=tmp_path / "answers.csv", trust=True)
    assert marks[["points", "possible", "note"]].to_numpy().tolist() == [[20, 20, ""]]
    assert len(pd.read_csv(tmp_path / "answers.csv")) == 2
    assert write_homework(old) == 0
    assert len(list(old.glob("solutions/*"))) == 3


def test_right_code_keeps_its_marks_under_magics(course):
    marks = grade(course, CASES / "hand-ins", trust=True)
    assert marks[["points", "note"]].to_numpy().tolist() == [[20, ""]] * 3


DOUBLE = """
from otter.test_files import test_case
name = "q1"
@test_case(points=1, hidden=True)
def twice(double): assert double(2) == 4
"""


@pytest.mark.parametrize(
    "cells",
    [
        ["%%capture shown\n%%time\nimport numpy\ndef double(x): return 2 * x"],
        ["import pandas as pd", "two = %time len(pd.Series([0, 0]))", "double = lambda x: two * x"],
        ["%%writefile mine.py\n# pip install x\ndef double(x): return 2 * x", "%run mine.py"],
        ["%mkdir lib", "%cd lib", "%%file m.py\ndouble = lambda x: 2 * x", "from m import *"],
        ["%load_ext autoreload\n%autoreload 2\n%env TWO=2", "%%prun -q\ndouble = lambda x: 2 * x"],
        ["two = !echo 2\ndef double(x):\n    %time print(x)\n    return int(two[0]) * x"],
        ["from __future__ import annotations\ndef double(x: Later): return 2 * x"],
        ["import asyncio\ntwo = await asyncio.sleep(0, 2)\ndouble = lambda x: two * x", "ls"],
    ],
)  # fmt: skip
def test_ipython_interprets_the_cells(cells):
    marks = mark(dict(enumerate(cells, 1)), [DOUBLE], [])
    assert (marks.tests[0].score, marks.notes) == (1, [])


def test_the_note_names_the_students_statements_that_were_not_run(course, tmp_path):
    notebook = edited(course, WORDS, 'check("q4")', "%timeit cosine(x, y)\nprint(cosine(a, b))")
    notebook.cells.append(new_code_cell('grader = checker("hw1-words", {"q1": "an older one"})'))
    cell = 1 + next(i for i, cell in enumerate(notebook.cells) if "timeit" in cell.source)
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    assert grade(course, tmp_path, trust=True)["note"][0] == (
        f"not run in cell {cell}: timeit cosine(x, y); not run in cell {cell}: print(cosine(a, b))"
    )


def test_homework_keeps_its_seed_and_replaces_only_what_it_wrote(tmp_path, run):
    mine = tmp_path / "student" / "syllabus.txt"
    mine.parent.mkdir()
    mine.write_text("mine")
    assert run("homework", "--out", tmp_path, "--seed", 3)[0] == 0
    assert run("homework", "--out", tmp_path)[0] == 0
    tests = zipfile.Path(tmp_path / f"autograder/{WORDS}.zip", "tests/q1.py")
    assert "\nSEED = 3\n" in tests.read_text("utf-8")
    assert mine.read_text() == "mine"
    (tmp_path / "solutions" / f"{BINDING}.ipynb").write_text("my edits")
    before = {file: file.read_bytes() for file in tmp_path.glob("*/*")}
    status, _, said = run("homework", "--out", tmp_path)
    assert (status, said.count("\n")) == (2, 1)
    assert f"{BINDING}.ipynb has been changed" in said
    assert {file: file.read_bytes() for file in tmp_path.glob("*/*")} == before


@pytest.mark.parametrize("name", ["student", f"student/{WORDS}.ipynb", "autograder/written.json"])
def test_homework_leaves_a_strangers_file(tmp_path, run, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("[]")
    assert run("homework", "--out", tmp_path)[0] == 2
    assert [file.read_text() for file in tmp_path.rglob("*") if file.is_file()] == ["[]"]


def test_an_edited_question_reaches_the_students_checks(tmp_path, run, monkeypatch, capsys):
    sources = shutil.copytree(SOURCES, tmp_path / "sources")
    for module in ("checks", "handouts"):
        monkeypatch.setattr(f"phrasesim.course.{module}.SOURCES", sources)
    file = sources / WORDS / "q4_cosine.py"
    file.write_text(file.read_text().replace("0.6", "0.4").replace("points=1", "points=2"))
    status, _, said = run("homework", "--out", tmp_path / "out")
    assert status == 2
    assert "question 4 has 2 marks in its heading, and 4 in its tests" in said
    [checks] = [cell.source for cell in for_students(WORDS).cells if "checker(" in cell.source]
    checks = checks[checks.index("from phrasesim") :]
    checks += "\ncosine = lambda x, y: 0.4 * any(x)\ngrader.check('q4')"
    exec(checks, {})
    assert capsys.readouterr().out == "q4: 2 of 2 checks passed.\n"
    monkeypatch.undo()  # as for a student who still has last week's package
    exec(checks, {})
    assert capsys.readouterr().out.startswith("These checks are of another edition")


def test_grade_names_what_is_missing(course, tmp_path, run):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    for arguments, cause in [
        ((tmp_path, course), "holds no autograder"),
        ((course, tmp_path / "typo"), "does not exist"),
        ((course, tmp_path / "empty"), "holds no hand-ins"),
        ((course, tmp_path / "cut.zip"), "is damaged"),
    ]:
        status, _, said = run("grade", *arguments, "--trust")
        assert (status, said.count("\n")) == (2, 1)
        assert cause in said


@pytest.mark.parametrize(
    "content", ["[]", "null", '{"cells": 3}', '{"cells": [{"cell_type": "code", "source": 1}]}']
)
def test_json_that_is_no_notebook(tmp_path, content):
    Path(tmp_path, "x.ipynb").write_text(content)
    [hand_in] = find_hand_ins(tmp_path)
    assert hand_in.fault.startswith("broken")
