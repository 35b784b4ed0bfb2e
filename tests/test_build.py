"""The builder, on a book of two small notebooks."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from phrasesim.book.build import build, refresh
from phrasesim.book.execute import BuildError, run_notebook
from phrasesim.errors import InputError

pytestmark = pytest.mark.book

IMPORTS = "import pandas as pd\nfrom phrasesim.experiments import results\n"
SAVE = IMPORTS + "results.save('numbers', pd.DataFrame({'n': [%s]}))"


def write(path, *code, **metadata):
    cells = [
        new_markdown_cell(f"# {path.stem}"),
        *(c if isinstance(c, dict) else new_code_cell(c) for c in code),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel, **metadata}), path)
    return path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def book(root, tmp_path, monkeypatch):
    monkeypatch.setenv("PHRASESIM_OFFLINE", "1")
    source = tmp_path / "a book"
    (source / "chapters").mkdir(parents=True)
    (source / "data" / "results").mkdir(parents=True)
    shutil.copy(root / "_config.yml", source)
    shutil.copy(root / "chapters" / "references.bib", source / "chapters")
    (source / "_toc.yml").write_text(
        "format: jb-book\nroot: chapters/one\nchapters:\n- file: chapters/two\n"
    )
    write(source / "chapters" / "two.ipynb", "1")
    return source


def test_a_student_build_without_data_shows_committed_outputs_under_a_notice(
    book, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("PHRASESIM_CACHE", str(tmp_path / "empty"))
    monkeypatch.delenv("PHRASESIM_MIRROR", raising=False)
    needs_data = new_code_cell(
        "from phrasesim.datasets.benchmarks import *\nload_paraphrases()\n" + SAVE % 1
    )
    needs_data.outputs = [new_output("stream", text="committed output")]
    write(
        book / "chapters" / "one.ipynb",
        needs_data,
        new_code_cell("'secret'", metadata={"tags": ["solution"]}),
    )
    follow = IMPORTS + "print('live', results.load('numbers')['n'][0] * 6)"
    write(book / "chapters" / "two.ipynb", follow, phrasesim={"after": ["one"]})
    (book / "data" / "results" / "numbers.csv").write_text("n\n7\n")
    (tmp_path / "site").mkdir()
    for name in (".buildinfo", "CNAME"):
        (tmp_path / "site" / name).write_text("from before")
    before = contents(book)

    build(tmp_path / "site", student=True, source=book)
    one, two = (
        (tmp_path / "site" / "chapters" / f"{n}.html").read_text(encoding="utf-8")
        for n in ("one", "two")
    )
    assert "committed output" in one
    assert "This chapter was not rerun" in one
    assert "live 42" in two
    assert "were not rerun" in two
    assert "one.ipynb was not rerun" in capsys.readouterr().err
    assert not [
        path
        for path, data in contents(tmp_path / "site").items()
        if b"secret" in data and "_static" not in path.parts
    ]
    assert contents(book) == before
    assert (tmp_path / "site" / "CNAME").read_text() == "from before"


def test_a_sphinx_warning_fails_the_build_and_keeps_the_last_site(book, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (site / ".buildinfo").write_text("the last good site")
    write(book / "chapters" / "one.ipynb", new_markdown_cell("[a broken link](nowhere.md)"))
    with pytest.raises(BuildError):
        build(site, source=book)
    assert list(contents(site).values()) == [b"the last good site"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a book", "site"]


def test_plain_jupyter_book_never_shows_stale_numbers(book, tmp_path):
    def plain_build():
        command = [
            sys.executable,
            "-c",
            "from jupyter_book.cli.main import main; main()",
            "build",
            ".",
        ]
        return subprocess.run(command, cwd=book, capture_output=True).returncode

    write(
        book / "chapters" / "one.ipynb",
        f"print('value', int(open({str(tmp_path / 'n')!r}).read()))",
    )
    for value in ("111", "222"):
        (tmp_path / "n").write_text(value)
        assert plain_build() == 0
        assert f"value {value}" in (book / "_build/html/chapters/one.html").read_text(
            encoding="utf-8"
        )
    (tmp_path / "n").unlink()
    assert plain_build() != 0


def test_a_warning_in_a_notebook_is_a_failure(tmp_path):
    with pytest.raises(BuildError, match="careful"):
        run_notebook(
            write(tmp_path / "n.ipynb", "import warnings; warnings.warn('careful')"), tmp_path
        )


def test_somebodys_own_folder_is_not_replaced(book):
    with pytest.raises(InputError, match="holds no built site"):
        build(book / "chapters", source=book)


def test_refreshing_twice_changes_nothing(book):
    write(book / "chapters" / "one.ipynb", SAVE % 0.25, "print('hello')")
    refresh(["one"], book)
    first = contents(book)
    refresh(["one"], book)
    assert contents(book) == first
    assert first[book / "data" / "results" / "numbers.csv"] == b"n\n0.25\n"
    assert b'"hello\\n"' in first[book / "chapters" / "one.ipynb"]
