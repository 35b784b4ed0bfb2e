"""A set of files replaces the last one whole, and never costs the user a file."""

import json
from pathlib import Path

import pytest

from phrasesim.errors import InputError, OutputError
from phrasesim.folders import read_folder, write_folder

FIRST = {"a.csv": b"1", "same.csv": b"0", "gone/b.csv": b"1"}
SECOND = {"a.csv": b"2", "same.csv": b"0", "fresh/c.csv": b"2"}
MINE = {".git/HEAD": b"mine", "notes.csv": b"mine"}


def contents(folder):
    return {name: data for name, data in read_folder(folder).items() if ".phrasesim-" not in name}


def add(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def under(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


@pytest.fixture
def out(tmp_path):
    write_folder(tmp_path / "out", FIRST, "test")
    add(tmp_path / "out", MINE)
    return tmp_path / "out"


def test_the_last_set_goes_and_the_users_files_stay(out):
    write_folder(out, SECOND, "test")
    assert contents(out) == SECOND | MINE
    assert not (out / "gone").exists()


def test_a_set_of_another_kind_stays(out):
    write_folder(out, {"other.html": b"3"}, "other")
    assert contents(out) == FIRST | MINE | {"other.html": b"3"}


@pytest.mark.parametrize("name", ["a.csv", "gone/b.csv", "fresh/c.csv"])
def test_a_changed_file_or_one_in_the_way_is_refused_or_kept(out, name):
    add(out, {name: b"mine"})
    before = read_folder(out)
    with pytest.raises(InputError, match=Path(name).name):
        write_folder(out, SECOND, "test")
    assert read_folder(out) == before
    write_folder(out, SECOND, "test", keep=True)
    assert contents(out) == SECOND | MINE | under("old1", FIRST | {name: b"mine"})


def test_a_set_is_kept_only_if_it_differs(out):
    for files in (FIRST, SECOND, SECOND, FIRST):
        write_folder(out, files, "test", keep=True)
    assert contents(out) == FIRST | MINE | under("old1", FIRST) | under("old2", SECOND)


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize("failing", range(len(FIRST) + len(SECOND) + 2))
def test_a_failure_at_any_step_changes_nothing(out, monkeypatch, failing, keep):
    before, rename, calls = (read_folder(out), sorted(out.rglob("*"))), Path.rename, []

    def fail_once(source, target):
        calls.append(source)
        if len(calls) == failing + 1:
            raise PermissionError(13, "it is open")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", fail_once)
    with pytest.raises(OutputError, match="it is open"):
        write_folder(out, SECOND, "test", keep=keep)
    assert (read_folder(out), sorted(out.rglob("*"))) == before


def test_a_record_of_names_alone_is_read_and_reaches_nothing_outside(tmp_path):
    names = [*FIRST, ".phrasesim-site.json", "../outside", str(tmp_path / "outside")]
    record = json.dumps({"version": 1, "files": names}).encode()
    add(tmp_path, {"outside": b"mine"} | under("out", FIRST | {".phrasesim-site.json": record}))
    write_folder(tmp_path / "out", SECOND, "site")
    assert contents(tmp_path) == {"outside": b"mine"} | under("out", SECOND)


def test_a_set_with_no_record_is_named_by_the_caller(tmp_path):
    add(tmp_path, FIRST | MINE)
    write_folder(tmp_path, SECOND, "test", ours=[*FIRST, "never-written.csv"])
    assert contents(tmp_path) == SECOND | MINE


@pytest.mark.parametrize("record", [b"", b"[]", b'{"version": 3, "files": {}}'])
def test_a_damaged_or_newer_record_is_refused(out, record):
    add(out, {".phrasesim-test.json": record})
    with pytest.raises(InputError, match=r"damaged|newer"):
        write_folder(out, SECOND, "test")
    assert contents(out) == FIRST | MINE
