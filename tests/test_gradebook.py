"""From a course system's files to feedback and a gradebook. Students and exports are invented."""

import csv
import json
import shutil
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from phrasesim.course import HOMEWORK, PLACEHOLDER
from phrasesim.course.handouts import for_students, solutions
from phrasesim.course.systems import Roster, senders_of
from phrasesim.course.written import MarkSheet, answers_in

WORDS = next(iter(HOMEWORK))
CASES = Path(__file__).with_name("cases") / "course"
STORED = Path(__file__).with_name("stored")
TESTS = '''
from otter.test_files import test_case
name = "q1"
@test_case(points=20, hidden=True)
def small_numbers(double):
    """Twice the number."""
    assert double(2) == 4
'''
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Homework 1 (8),Homework 10 (9),Final Score
    Points Possible,,,,,5.00,26.00,5.00,(read only)
"Doe, Zoë",41,0071,zdoe,A,-1.00,,,80
"Roe, Sam",42,0072,sroe,A,EX,3.00,,70
"Poe, Al",43,0073,apoe,A,4.00,,,60
"""


@pytest.fixture
def grade(run, tmp_path, monkeypatch):
    """Grades {file: (factor, written answer)} on a homework whose one question is to double."""
    monkeypatch.chdir(tmp_path)
    for folder in ("solutions", "autograder"):
        (tmp_path / folder).mkdir()
    nbformat.write(solutions(WORDS), f"solutions/{WORDS}.ipynb")
    with zipfile.ZipFile(f"autograder/{WORDS}.zip", "w") as archive:
        archive.writestr("tests/q1.py", TESTS)

    def grade(files, *options):
        with zipfile.ZipFile("class.zip", "w") as archive:
            for name, content in files.items():
                if isinstance(content, str):
                    archive.writestr(name, content)
                    continue
                factor, answer = content
                cells = [new_code_cell(f"double = lambda x: {factor} * x")]
                cells += [new_markdown_cell(f"### Written question {q}\n{answer}") for q in "AB"]
                notebook = new_notebook(cells=cells, metadata={"otter": {"name": WORDS}})
                archive.writestr(name, nbformat.writes(notebook))
        status, printed, said = run("grade", ".", "class.zip", "--format=json", "--trust", *options)
        return pd.DataFrame(json.loads(printed)) if status == 0 else None, said

    return grade


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def type_in(path, **columns):
    pd.read_csv(path).assign(**columns).to_csv(path, index=False, sep=";")


@pytest.mark.parametrize(
    ("file", "name", "late"),
    [
        ("submissions/doezoe_41_9001_hw1-words-2.ipynb", "doezoe", False),
        ("o'roe-sam_LATE_42_9002_work.zip/hw1.ipynb", "o'roe-sam", True),
        ("Zoë van Doe_310_assignsubmission_file_/hw1.ipynb", "Zoë van Doe", None),
        ("Zoë Doe_310_assignsubmission_file_hw1.ipynb", "Zoë Doe", None),
        ("Homework 1_z_doe_attempt_2026-03-01-14-22-10_hw1_final.ipynb", "z_doe", None),
        ("download_2026_0301_x/sam.ipynb", "download_2026_0301_x/sam", None),
    ],
)
def test_whose_a_file_is(file, name, late):
    [sender] = senders_of([file])
    assert (sender.name, sender.late) == (name, late)


@pytest.mark.parametrize(
    "files",
    [
        ["ann/hw_1_2026_final.ipynb", "bob/hw_1_2026_final.ipynb"],
        ["hw_1_0301_ann.ipynb", "hw_1_0302_bob.ipynb"],
        ["ann/words_1_20260301_final.ipynb", "bob/words_1_20260301_final.ipynb"],
        ["words_1_2025_ann.ipynb", "words_1_2026_bob.ipynb"],
    ],
)
def test_names_that_students_made_up_do_not_make_them_one(files):
    first, second = senders_of(files)
    assert first.key != second.key


BLACKBOARD = "Last Name,Username,Week_1 [Total Pts: 20 Score] |1\nLi,li,\nLi,a_li,\nA,007,\nB,8,\n"
MOODLE = """\
Identifier,Full name,Group,Grade
Participant 11,Kim Ash,Owls,
Participant 12,李伟,Owls,
Participant 13,José Cedar,Wrens,
"""
AT = "attempt_2026-03-01-14-22-10"


@pytest.mark.parametrize(
    ("roster", "file", "students"),
    [
        (BLACKBOARD, f"Week_1_a_li_{AT}_x.ipynb", ["a_li"]),
        (BLACKBOARD, f"Week_1_li_{AT}_x.ipynb", ["li"]),
        (BLACKBOARD, f"Week_1_b_li_{AT}_x.ipynb", []),
        (BLACKBOARD, f"HW_1_b_li_{AT}_x.ipynb", []),
        (BLACKBOARD, f"Words_a_li_{AT}_li_{AT}.ipynb", ["a_li"]),
        (BLACKBOARD, f"Words_7_{AT}_x.ipynb", []),
        (BLACKBOARD, f"Words_008_{AT}_x.ipynb", ["8"]),
        (MOODLE, "Owls_13_assignsubmission_file/x.ipynb", ["Kim Ash", "李伟"]),
        (MOODLE, "Larks_13_assignsubmission_file/x.ipynb", []),
        (MOODLE, "第一组_12_assignsubmission_file/x.ipynb", []),
        (MOODLE, "Owls-Kim Ash_11_assignsubmission_file/x.ipynb", ["Kim Ash"]),
        (MOODLE, "Jos├⌐ Cedar_13_assignsubmission_file/x.ipynb", ["José Cedar"]),
        (CANVAS, "roesam_42_9001_x.zip/Doe_41_assignsubmission_file/x.ipynb", ["Roe, Sam"]),
        (CANVAS, "words_41_9001_x.ipynb", []),
        (CANVAS, "41.ipynb", []),
        (CANVAS, "zdoe/sroe.ipynb", []),
        (CANVAS, "ZDoe.zip/hw_1_2026_final.ipynb", ["Doe, Zoë"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_file_matches_exactly_or_matches_nobody(tmp_path, roster, file, students):
    (tmp_path / "roster.csv").write_text(roster, "utf-8")
    listed = Roster(tmp_path / "roster.csv")
    [sender] = senders_of([file], listed)
    assert listed.names[listed.rows_of(sender)].tolist() == students


@pytest.mark.parametrize(
    ("files", "roster", "flags", "column", "wanted"),
    [
        ("blackboard/in", "blackboard/roster-dropped.xls", "", 6, ["2", "", "2"]),
        ("blackboard/in", "blackboard/roster.xls", "", 6, ["2", "19.00", "", "2"]),
        ("moodle-groups", "moodle-groups.csv", "", 5, ["20", "20", "", ""]),
        ("canvas/in", "canvas/roster.csv", "", 4, "is out of 26.00, but these marks are out of 20"),
        ("canvas/in", "canvas/roster.csv", "--rescale", 4, ["26.00", "24.00", "EX"]),
        ("canvas/in", "canvas/roster.csv", "--rescale --replace", 4, ["26.00", "2.6", "2.6"]),
        ("moodle/in", "moodle/roster.csv", "", 4, "or pass --rescale"),
        ("moodle/in", "moodle/roster.csv", "--rescale", 4, ["10", "85.00", "0", ""]),
        ("canvas-files", "canvas-last-first.csv", "", 6, ["20.00", "20", ""]),
        ("canvas-files", "canvas-group-totals.csv", "", 5, ["20.00", "20", ""]),
    ],
)
def test_an_export_is_filled_in_or_refused(run, tmp_path, files, roster, flags, column, wanted):
    options = "--roster", CASES / roster, "--gradebook", tmp_path / "up.csv", *flags.split()
    status, printed, said = run(
        "grade", STORED / "homework-5c225b9", CASES / files, "--trust", *options
    )
    if isinstance(wanted, str):
        assert (status, printed, said.count("\n"), list(tmp_path.iterdir())) == (2, "", 1, [])
        assert wanted in said
    else:
        assert [row[column] for row in rows_of(tmp_path / "up.csv")[1:]] == wanted


def test_a_total_is_never_written_to(tmp_path):
    (tmp_path / "r.csv").write_text(
        "Student,ID,Homework 1 Current Score,HW1 Punkte\nPoints Possible,,,(read only)\nA,1,,\n"
    )
    assert Roster(tmp_path / "r.csv").column_of(WORDS, 20) == (WORDS, 20)


def test_a_script_is_not_taken_for_nothing_and_an_extra_file_gets_no_page(grade, tmp_path):
    (tmp_path / "r.csv").write_text(CANVAS.replace("26.00", "20"), "utf-8")
    files = {"doezoe_41_9001_a.ipynb": (2, ""), "doezoe_41_9002_a.py": "", "poeal_43_9003_a.py": ""}
    _, said = grade(files, "--roster=r.csv", "--gradebook=up.csv", "--feedback=pages")
    assert "nothing was handed in by: Roe, Sam\n" in said
    assert "not this homework's notebook, so not filled in: Poe, Al\n" in said
    assert len(list(tmp_path.glob("pages/*"))) == 2
    assert (tmp_path / "up.csv").read_bytes().startswith(b"\xef\xbb\xbfStudent,ID,")
    page = (tmp_path / "pages/poeal.html").read_text("utf-8")
    assert "not a notebook" in page
    assert "0 of 0" not in page
    grade({"poeal_43_9004_a.ipynb": (2, "")}, "--feedback=pages")
    pages = sorted(path.stem for path in tmp_path.glob("pages/*"))
    assert pages == [f"doezoe-{WORDS}", f"poeal-{WORDS}"]


def test_a_mark_for_code_is_overridden_everywhere_and_a_blank_answer_gets_0(grade, tmp_path):
    (tmp_path / "r.csv").write_text(CANVAS, "utf-8")
    files, options = {"doezoe_41_9001_a.ipynb": (3, "")}, ["--written=w.csv", "--feedback=pages"]
    assert grade(files, *options)[0]["total"].tolist() == [0]
    [page] = tmp_path.glob("pages/*")
    page.rename(page.with_name(f"Doe-Zoë-{WORDS}.html"))  # as earlier releases named it
    sheet = pd.read_csv("w.csv")
    extra = sheet[:1].assign(question="Q1", marks=12.5, comment="Nearly.")
    pd.concat([sheet, extra]).to_csv("w.csv", index=False)
    table, _ = grade(files, *options, "--roster=r.csv", "--gradebook=up.csv")
    assert table[["q1", "points", "total"]].to_numpy().tolist() == [[12.5] * 3]
    assert table["note"][0].endswith("the sheet sets q1")
    assert rows_of(tmp_path / "up.csv")[2][6] == "12.5"
    assert list(tmp_path.glob("pages/*")) == [page]
    for part in ("12.5 of 26", "12.5 of 20", "Nearly."):
        assert part in page.read_text("utf-8")
    for change, cause in (
        ({"marks": 21}, "from 0 to 20"),
        ({"question": "q2"}, "no such question"),
    ):
        pd.concat([sheet, extra.assign(**change)]).to_csv("w.csv", index=False)
        assert cause in grade(files, *options)[1]


def test_a_sheet_of_version_1_keeps_its_marks(run, tmp_path):
    for pattern in ("canvas/in/doe*", "blackboard/in/*a_li*", "moodle/in/Li*"):
        shutil.copy(next(CASES.glob(pattern)), tmp_path)
    shutil.copy(next(CASES.glob("canvas/in/roe*")), tmp_path / "sam.ipynb")
    sheet = Path(shutil.copy(STORED / "answers-v1.csv", tmp_path / ".answers.csv"))
    options = "--written", sheet, "--trust", "--format=json"
    _, printed, _ = run("grade", STORED / "homework-5c225b9", tmp_path, *options)
    assert [row["written"] for row in json.loads(printed)] == [1, 2, 3, 4]
    assert sheet.read_bytes() == (STORED / "answers-v1.csv").read_bytes()


def test_a_row_of_totals_is_no_answer(tmp_path):
    (tmp_path / "w.csv").write_text(
        "homework,question,possible,marks,key\nhw1-words,A,3,2,w2-0123456789ab\nTotal,,3,2,\n"
    )
    assert MarkSheet(tmp_path / "w.csv").typed["marks"].tolist() == [2]


def test_canvas_from_hand_ins_to_gradebook(grade, tmp_path):
    (tmp_path / "roster.csv").write_text(CANVAS, "utf-8")
    files = {
        "doezoe_41_9999_hw1.ipynb": (2, "first try"),
        "doezoe_LATE_41_10000_hw1-1.ipynb": (3, '=1+1, "<script>"\n\nMore.'),
        "sroe.ipynb": (2, "by email"),
        "stranger_99_9003_hw1.ipynb": (2, ""),
    }
    options = ["--roster=roster.csv", "--gradebook=up.csv", "--written=w.csv", "--feedback=pages"]
    table, said = grade(files, *options)
    assert table[["student", "late", "latest", "q1"]].to_numpy().tolist() == [
        ["Doe, Zoë", False, False, 20],
        ["Doe, Zoë", True, True, 0],
        ["Roe, Sam", None, True, 20],
        ["stranger", False, True, 20],
    ]
    assert "nothing was handed in by: Poe, Al\n" in said
    assert "match nobody on the roster: stranger_99_9003_hw1.ipynb\n" in said
    assert rows_of(tmp_path / "up.csv") == rows_of(tmp_path / "roster.csv")  # nothing is marked yet
    sheet = pd.read_csv(tmp_path / "w.csv")
    assert "".join(sheet["question"]) == "AAABBB"
    assert sheet["answer"][0] == """'=1+1, "<script>" ¶ More."""
    assert sheet["rubric"][0].startswith("1: reads the negative")

    type_in(tmp_path / "w.csv", marks=["2,5", 3, 0, 1, 2, 0], comment="a < b")
    typed = (tmp_path / "w.csv").read_bytes()
    table, said = grade(files, *options, "--replace")
    assert (tmp_path / "w.csv").read_bytes() == typed
    assert table["total"][1:].tolist() == [3.5, 25, 20]
    wanted = rows_of(tmp_path / "roster.csv")
    wanted[2][6], wanted[3][6] = "3.5", "25"
    assert rows_of(tmp_path / "up.csv") == wanted
    assert "a different mark was replaced: Roe, Sam (had 3.00, now 25)\n" in said
    assert "out of" not in said
    assert len(list(tmp_path.glob("pages/*"))) == 3
    page = (tmp_path / f"pages/doezoe-{WORDS}.html").read_text("utf-8")
    for part in ("3.5 of 26", "Twice the number.", "&lt;script&gt;", "a &lt; b", "handed in late"):
        assert part in page
    assert "<script>" not in page


def test_moodle(grade, tmp_path):
    (tmp_path / "roster.csv").write_text(
        "Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade),Feedback comments\n"
        'Participant 310,Zoë Doe,Submitted for grading - 2 hours late,,100.00,-,"Two\nlines"\n'
        "Participant 311,Zoë Doe,Submitted for grading,,100.00,-,\n",
        "utf-8-sig",
    )
    files = {
        "Zoë Doe_310_assignsubmission_file/blank.ipynb": (0, ""),
        "Zoë Doe_310_assignsubmission_file/a.ipynb": (2, ""),
        "Zoë Doe_311_assignsubmission_file/a.ipynb": (3, ""),
    }
    options = ["--roster", "roster.csv", "--gradebook", "roster.csv", "--feedback", "pages"]
    table, _ = grade(files, *options, "--rescale")
    assert table["late"].tolist() == [True, True, False]
    wanted = rows_of(tmp_path / "roster.old1.csv")
    wanted[1][3], wanted[2][3] = "100", "0"
    assert rows_of(tmp_path / "roster.csv") == wanted
    assert len(list(tmp_path.glob("pages/*"))) == 2


def test_blackboard(grade, tmp_path):
    roster = "Last Name\tFirst Name\tUsername\nDoe\tZoë\tz_doe\nDoe\tJo\tdoe\n"
    (tmp_path / "gc.xls").write_text(roster, "utf-16")
    files = {
        "HW_1_z_doe_attempt_2026-03-02-09-00-00_a.ipynb": (2, ""),
        "HW_1_z_doe_attempt_2026-03-02-09-00-00.txt": (0, ""),
        "HW_1_z_doe_attempt_2026-03-01-23-59-59_b.ipynb": (3, ""),
    }
    table, said = grade(files, "--roster", "gc.xls", "--gradebook", "up.csv")
    assert table[["student", "latest"]].to_numpy().tolist() == [["z_doe", False], ["z_doe", True]]
    filled = [row[2:] for row in rows_of(tmp_path / "up.csv")]
    assert filled == [["Username", WORDS], ["z_doe", "20"], ["doe", ""]]
    assert "nothing was handed in by: doe\n" in said


def test_new_answers_join_the_sheet_and_nothing_typed_is_lost(grade, tmp_path):
    options = "--written", "w.csv", "--feedback", "pages"
    grade({"al.ipynb": (2, "one"), "sam.ipynb": (2, "two")}, *options)
    type_in(tmp_path / "w.csv", marks=[1, 2, 3, 0], mine="ask  them\nwhy")
    typed = (tmp_path / "w.csv").read_bytes()
    (tmp_path / f"pages/al-{WORDS}.html").write_text("my edits")
    table, _ = grade({"al.ipynb": (2, "one"), "sam.ipynb": (2, "rewritten")}, *options)
    assert table["written"].fillna(-1).tolist() == [4, -1]
    sheet = pd.read_csv(tmp_path / "w.csv")
    assert sheet["marks"].fillna(-1).tolist() == [1, 2, 3, 0, -1, -1]
    assert sheet["mine"][:4].eq("ask  them\nwhy").all()
    assert (tmp_path / "w.old1.csv").read_bytes() == typed
    assert [file.read_text() for file in tmp_path.glob("pages/*.old*")] == ["my edits"]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"marks": [1, 4]}, "row 3: '4' is not a mark from 0 to 3"),
        ({"marks": ["2/3", 1]}, "row 2: '2/3' is not a mark"),
        ({"key": "w3-0123456789ab"}, "newer phrasesim"),
        ({"key": "w1-0123456789ab", "marks": [1, 2]}, "the same key"),
    ],
)
def test_a_mistake_in_the_sheet_is_named(grade, tmp_path, columns, cause):
    grade({"al.ipynb": (2, "one")}, "--written", "w.csv")
    type_in(tmp_path / "w.csv", **columns)
    table, said = grade({"al.ipynb": (2, "one")}, "--written", "w.csv")
    assert (table, said.count("\n")) == (None, 1)
    assert cause in said


@pytest.mark.parametrize(
    ("roster", "cause"),
    [
        ("name,mark\nAl,3\n", "needs the header of Canvas's"),
        ('Identifier,Grade,Scale\nParticipant 1,,"Fail\nPass"\n', "is out of Fail Pass, but"),
        (CANVAS.replace("42,", "41,"), "the ID 41 is listed twice"),
        (CANVAS.replace("Quiz", "HW1 draft"), "both 'HW1 draft (7)' and 'Homework 1 (8)' fit"),
        (CANVAS.replace("41,", "44,").replace("26.00", "20"), "no notebook is by anyone in"),
    ],
)
def test_a_roster_that_cannot_be_filled_in(grade, tmp_path, roster, cause):
    (tmp_path / "r.csv").write_text(roster, "utf-8")
    files = {"doezoe_41_9999_hw1.ipynb": (2, "")}
    table, said = grade(files, "--roster", "r.csv", "--gradebook", "up.csv")
    assert table is None
    assert cause in said
    assert not (tmp_path / "up.csv").exists()


@pytest.mark.parametrize("homework", HOMEWORK)
def test_an_answer_is_what_the_student_added(homework):
    key = solutions(homework).cells
    text = "\n\n".join(cell.source for cell in for_students(homework).cells)
    assert [found["answer"] for found in answers_in(text, key)] == ["", ""]
    text = text.replace(PLACEHOLDER, "# My heading\n\nA line\nand more.", 1)
    text = text.replace(PLACEHOLDER, f"{PLACEHOLDER} Beside it.")
    answers = [found["answer"] for found in answers_in(text, key)]
    assert answers == ["# My heading ¶ A line and more.", "Beside it."]
