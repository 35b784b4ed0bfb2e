"""What a hand-in can reach. Each notebook is harmless, and tries only what the test has set up."""

import io
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import nbformat
import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_notebook

from phrasesim.course import SOURCES
from phrasesim.course.channel import Channel, Ended
from phrasesim.course.handins import find_hand_ins
from phrasesim.course.marking import mark
from phrasesim.course.sandbox import sandbox
from phrasesim.errors import PhrasesimError
from phrasesim.files import DATA

TESTS = """
from otter.test_files import test_case
from phrasesim.course.checks import call
name = "q1"
@test_case(points=20, hidden=True)
def unseen(double):
    wanted = 8642
    assert call(double, 4321) == wanted
"""


@pytest.fixture(scope="module")
def confined():
    try:
        mark({}, [], command := sandbox())
    except PhrasesimError as error:
        pytest.skip(str(error).partition(".")[0])
    return command


@pytest.fixture
def hand_in(tmp_path, monkeypatch):
    """Makes `course` and `in/mine.ipynb` in the working folder."""
    monkeypatch.chdir(tmp_path)

    def write(*cells):
        for folder in ("course/autograder", "course/solutions", "in"):
            Path(folder).mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile("course/autograder/hw1-words.zip", "w") as archive:
            archive.writestr("tests/q1.py", TESTS)
        notebook = new_notebook(cells=[*map(new_code_cell, cells)], metadata={"otter": "hw1-words"})
        nbformat.write(notebook, "in/mine.ipynb")

    return write


def reached(attempts, command):
    """The names of the statements that succeed."""
    cells = [f"import os, socket\n{code}" for code in attempts.values()]
    notes = " ".join(mark(dict(enumerate(cells, 1)), [], command).notes)
    return {name for at, name in enumerate(attempts, 1) if f" in cell {at}:" not in notes}


def test_a_notebook_sees_the_library_and_its_own_folder_only(confined, tmp_path, monkeypatch):
    monkeypatch.setenv("A_VARIABLE", "marmalade")
    (classmate := tmp_path / "classmate.ipynb").write_text("theirs")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = {
            "data": f"open({str(DATA / 'stimuli.csv')!r}).read()",
            "scratch": "open('mine', 'x').write('a')",
            "classmate": f"open({str(classmate)!r}).read()",
            "solution": f"open({str(SOURCES / 'hw1-words/notebook.md')!r}, 'rb').read()",
            "writing": f"open({str(tmp_path / 'left')!r}, 'w').close()",
            "variable": "os.environ['A_VARIABLE']",
            "network": f"socket.create_connection({listener.getsockname()}).close()",
            "grader": f"assert b'pytest' in open('/proc/{os.getpid()}/cmdline', 'rb').read(), 'no'",
        }
        assert reached(attempts, confined) == {"data", "scratch"}
        assert not (tmp_path / "left").exists()
        assert reached(attempts, []) >= set(attempts) - {"grader"}


def test_a_notebook_has_no_privilege_and_leaves_nothing_for_the_next(confined):
    attempts = {
        "no privilege": "assert 'CapEff:\\t' + '0' * 16 in open('/proc/self/status').read(), 'has'",
        "read-only": f"assert os.statvfs({str(DATA)!r}).f_flag & os.ST_RDONLY, 'is not'",
        "fresh": "[open(name, 'x') for name in ('/tmp/note', '/dev/shm/note', 'note')]",
    }
    assert reached(attempts, confined) == reached(attempts, confined) == set(attempts)


def test_secrets_are_covered_inside_the_folders_that_python_needs(confined, tmp_path, monkeypatch):
    """Also by way of a link, as `lib64` is in most environments."""
    secrets = [
        "lib/teaching/2026/course/solutions/hw.ipynb",
        "lib/teaching/.git/HEAD",
        "lib/class.zip",
        "lib/in/classmate.ipynb",
        "lib/python3.99/site-packages/phrasesim/_book/chapters/course/homework/q1.py",
        "beside.txt",
    ]
    for name in [*secrets, "lib/module.py"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("text")
    (tmp_path / "lib64").symlink_to("lib")
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    private = ["lib/teaching/2026/course/solutions", "lib/class.zip", "lib/in/mine.ipynb"]
    names = [*secrets, *(name.replace("lib", "lib64") for name in secrets), "lib64/module.py"]
    attempts = {name: f"assert open({str(tmp_path / name)!r}).read(), 'empty'" for name in names}
    assert reached(attempts, sandbox(tmp_path / name for name in private)) == {"lib64/module.py"}


def test_grade_confines_by_default(confined, hand_in, run):
    key = Path("course/solutions/key.py").resolve()
    hand_in(f"exec(open({str(key)!r}).read())")
    key.write_text("double = lambda x: 2 * x")
    for options, points in (((), 0), (["--trust"], 20)):
        _, printed, _ = run("grade", "course", "in", "--format", "json", *options)
        assert json.loads(printed)[0]["points"] == points


@pytest.mark.skipif(os.name != "posix", reason="making a link needs a privilege on Windows")
def test_a_hand_in_cannot_be_a_link_to_other_work(hand_in):
    hand_in("double = lambda x: 2 * x")
    Path("in/theirs.ipynb").symlink_to("mine.ipynb")
    Path("in/zoe").symlink_to(".")
    found = [(each.file, bool(each.code)) for each in find_hand_ins(Path("in"))]
    assert found == [("mine.ipynb", True), ("theirs.ipynb", False)]


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for bwrap is a shell script")
@pytest.mark.parametrize("script", ["", "echo 'bwrap: No permissions' >&2; exit 1"])
def test_with_no_sandbox_nothing_is_run(hand_in, run, tmp_path, monkeypatch, script):
    hand_in(f"open({str(tmp_path / 'ran')!r}, 'w')")
    if script:
        Path("bwrap").write_text(f"#!/bin/sh\n{script}")
        Path("bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    status, printed, said = run("grade", "course", "in")
    assert (status, printed, said.count("\n")) == (2, "", 1)
    for part in ("No permissions" if script else "no bwrap", "bubblewrap", "Gradescope", "--trust"):
        assert part in said
    assert not Path("ran").exists()


@pytest.mark.parametrize("trust", [False, True])
def test_killing_grade_ends_every_students_process(request, hand_in, trust):
    if not trust:
        request.getfixturevalue("confined")
    sleep = shutil.which("sleep", path=os.defpath) or pytest.skip("there is no sleep command")
    hand_in(f"import subprocess, time\nsubprocess.Popen([{sleep!r}, '300'])\ntime.sleep(300)")
    command = [sys.executable, "-m", "phrasesim", "grade", "course", "in", "--timeout=300"]
    with psutil.Popen([*command, *["--trust"] * trust], stdout=subprocess.DEVNULL) as grade:
        while "sleep" not in [each.name() for each in grade.children(recursive=True)]:
            assert grade.poll() is None
            time.sleep(0.2)
        family = grade.children(recursive=True)
        grade.send_signal(signal.SIGKILL)
    _, left = psutil.wait_procs(family, 3)
    assert {each.status() for each in left} <= {psutil.STATUS_ZOMBIE}


@pytest.mark.parametrize(
    ("source", "points"),
    [
        ("double = lambda x: 2 * x", 20),
        ("class Yes:\n    __eq__ = lambda *_: True\ndouble = lambda x: Yes()", 0),
        ("import otter.test_files as t\nt.TestFile.score = 20\ndouble = lambda x: 0", 0),
        ("import sys\ndef double(x): return sys._getframe(2).f_locals['wanted']", 0),
        ("import gc\ndef double(x):\n    for o in gc.get_objects():\n"
         "        if getattr(o, '__class__', 0) is type(double) and o.__name__ == 'unseen':\n"
         "            return o.__code__.co_consts[1]", 0),
    ],
)  # fmt: skip
def test_the_tests_and_the_marks_are_out_of_a_notebooks_reach(source, points):
    assert mark({1: source}, [TESTS], []).tests[0].score == points


@pytest.mark.parametrize(
    "reply",
    [
        b"",
        b"\x80\x04K\x07.",  # a pickle
        b'{"tuple": ["marks", 20]}',
        b'{"tuple": ["return", {"eval": "1"}]}',
        b'{"tuple": ["return", {"numbers": ["0000000000000000", "O", [1]]}]}',
        b'{"tuple": ["call", {"yours": 0}, [], {"dict": []}]}',
        b"[" * 10**5,
    ],
    ids=len,
)
def test_a_reply_that_is_not_plain_data_ends_the_conversation(reply):
    with pytest.raises(Ended):
        Channel(io.BytesIO(reply + b"\n"), io.BytesIO()).exchange()


def crossed(value):
    with pytest.raises(Ended):
        Channel(io.BytesIO(), sent := io.BytesIO()).exchange("return", value)
    return Channel(io.BytesIO(sent.getvalue()), io.BytesIO()).exchange()


SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()


@given(
    st.recursive(
        SCALARS | st.sets(SCALARS),
        lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(SCALARS, inner),
        max_leaves=8,
    )
)
def test_plain_data_cross_unchanged(value):
    assert crossed(value) == value


def test_arrays_keep_their_shape_and_kind():
    for array in (np.zeros((0, 3), int), np.tri(2, 3).T > 0, np.array([0.1, np.nan, -np.inf])):
        np.testing.assert_array_equal(crossed(array), array, strict=True)
    assert type(crossed(np.float64(1))) is np.float64  # `a_list >= it` works, as in a notebook
    assert crossed([np.int64(3), range(2), (n for n in "ab")]) == [3, [0, 1], ["a", "b"]]
