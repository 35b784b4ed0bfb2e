"""The builder, on a book of two small notebooks."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import nbformat
import psutil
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


def test_the_repositorys_address_turns_on_the_buttons_and_the_install_cell(book, tmp_path):
    config = book / "_config.yml"
    config.write_text(config.read_text().replace('url: ""', "url: https://github.com/who/what"))
    write(book / "chapters" / "one.ipynb", "1")
    build(tmp_path / "site", source=book)
    page = (tmp_path / "site/chapters/two.html").read_text(encoding="utf-8")
    assert "mybinder.org/v2/gh/who/what/main?urlpath=lab/tree/chapters/two.ipynb" in page
    assert "google.com/github/who/what/blob/gh-pages/_sources/chapters/two.ipynb" in page
    offered = tmp_path / "site/_sources/chapters/two.ipynb"
    assert "git+https://github.com/who/what" in nbformat.read(offered, 4).cells[1].source
    assert run_notebook(offered, tmp_path).notebook.cells[1].outputs == []


def test_lab_serves_copies_and_keeps_a_readers_changes(tmp_path):
    (tmp_path / "01-ranking.ipynb").write_text("my notes")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "phrasesim", "lab", "--out", tmp_path, "--", "--no-browser"]
    command += ["--allow-root", "--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=t"]
    address, listing = f"http://127.0.0.1:{port}/api/contents?token=t", b""
    server = psutil.Popen(command)
    try:
        for _ in range(300):
            with suppress(OSError):
                listing = build_opener(ProxyHandler({})).open(address, timeout=20).read()
                break
            time.sleep(0.2)
    finally:
        for process in (*server.children(recursive=True), server):
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        server.wait(20)
    assert b"11-scenes.ipynb" in listing
    assert (tmp_path / "01-ranking.ipynb").read_text() == "my notes"
