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
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from playwright.sync_api import expect

from phrasesim.book import commit
from phrasesim.book.build import build
from phrasesim.book.execute import BuildError, run_notebook, run_notebooks
from phrasesim.book.refresh import refresh
from phrasesim.errors import InputError

pytestmark = pytest.mark.book

IMPORTS = "import pandas as pd\nfrom phrasesim.report import results\n"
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
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)
    (source / "chapters").mkdir(parents=True)
    (source / "data" / "results").mkdir(parents=True)
    shutil.copy(root / "_config.yml", source)
    shutil.copy(root / "chapters" / "references.bib", source / "chapters")
    shutil.copytree(root / "chapters/_static", source / "chapters/_static")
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
    saved = new_output("display_data", metadata={"phrasesim": {"saved": ["numbers"]}})
    needs_data.outputs = [new_output("stream", text="committed output"), saved]
    write(
        book / "chapters" / "one.ipynb",
        needs_data,
        new_code_cell("'secret'", metadata={"tags": ["solution"]}),
    )
    follow = IMPORTS + "print('live', results.load('numbers')['n'][0] * 6)"
    write(book / "chapters" / "two.ipynb", follow, phrasesim={"after": ["one"]})
    (book / "data" / "results" / "numbers.csv").write_text("n\n7\n")
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "CNAME").write_text("from before")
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
    with_one_chapter(book)
    site = tmp_path / "site"
    site.mkdir()
    (site / "CNAME").write_text("the last good site")
    write(book / "chapters" / "one.ipynb", new_markdown_cell("[a broken link](nowhere.md)"))
    with pytest.raises(BuildError):
        build(site, source=book)
    assert list(contents(site).values()) == [b"the last good site"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a book", "site"]


def with_one_chapter(book):
    """Quicker, since a lone notebook needs no process to fork kernels from."""
    (book / "chapters/two.ipynb").unlink()
    (book / "_toc.yml").write_text("format: jb-book\nroot: chapters/one\n")


def test_plain_jupyter_book_never_shows_stale_numbers(book, tmp_path):
    with_one_chapter(book)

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


def test_a_warning_is_a_failure_unless_it_is_ours_or_in_a_cell_to_play_in(tmp_path):
    ours = "import warnings, phrasesim; warnings.warn('no vector', phrasesim.PhrasesimWarning)"
    play = new_code_cell("warnings.warn('in play')", metadata={"tags": ["play"]})
    with pytest.raises(BuildError, match="careful"):
        run_notebook(write(tmp_path / "n.ipynb", ours, play, "warnings.warn('careful')"), tmp_path)


def test_a_kernel_that_dies_fails_the_run(book, tmp_path):
    write(book / "chapters" / "one.ipynb", "import os; os._exit(1)")
    with pytest.raises(BuildError, match=r"one\.ipynb failed: its kernel died"):
        run_notebooks(sorted(book.glob("chapters/*.ipynb")), tmp_path / "results", tmp_path)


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


def tagged(cell, tag):
    cell.metadata["tags"] = [tag]
    return cell


PLOT = """\
from phrasesim.report import page
from phrasesim.report.plots.style import panels
page.setup()
figure, [axes] = panels()
figure"""


def test_a_fork_builds_a_plain_chapter_with_fresh_numbers_and_working_buttons(
    book, root, tmp_path, monkeypatch
):
    monkeypatch.setenv("GITHUB_REPOSITORY", "Who/what")
    monkeypatch.delenv("GITHUB_REF_TYPE", raising=False)
    (book / "docs").mkdir()
    shutil.copy(root / "docs/glossary.md", book / "docs")
    shutil.copy(root / "chapters/references.md", book / "chapters")
    with (book / "_toc.yml").open("a") as toc:
        toc.write("- file: docs/glossary\n- file: chapters/references\n")
    (book / "chapters" / "helper.py").write_text("FACTOR = 6")
    (book / "chapters" / "beside.txt").write_text("7")
    prose = (
        'It is <span data-value="two:n">0</span>, in [Figure](#fig-a), by [RAEs]'
        "(../docs/glossary.md#rae) and [Plate (1995)](references.md#plate1995)."
    )
    write(book / "chapters" / "one.ipynb", new_markdown_cell(prose))
    question = '<a id="q"></a>**Exercise. Choose**\n\n- **(a)** This.\n- **(b)** That.'
    write(
        book / "chapters" / "two.ipynb",
        new_code_cell(PLOT, metadata={"alt": "Empty axes"}),
        new_markdown_cell('<a id="fig-a"></a>**Figure.** Nothing.'),
        "import helper\npage.note(n=helper.FACTOR * int(open('beside.txt').read()))",
        tagged(new_markdown_cell(question), "exercise"),
        tagged(new_code_cell('page.check("predictions-reviewer", None)'), "answer"),
        tagged(new_markdown_cell("**Solution.** This."), "solution"),
        tagged(new_code_cell("print('Because', 6 * 7)"), "solution"),
    )
    site = tmp_path / "site"
    build(site, source=book)

    one, two = ((site / f"chapters/{n}.html").read_text(encoding="utf-8") for n in ("one", "two"))
    assert 'data-value="two:n">42<' in one
    assert 'href="two.html#fig-a">Figure T.1<' in one
    assert 'glossary.html#rae"' in one
    assert 'references.html#plate1995"' in one
    assert 'Get the code: <a href="https://github.com/Who/what"' in one
    assert '<img src="../figures/fig-a.svg" alt="Empty axes"' in two
    assert "<path" in (site / "figures/fig-a.svg").read_text(encoding="utf-8")
    assert Image.open(site / "figures/fig-a.png").width > 1600
    assert two.count('type="radio"') == 2
    assert two.count("<details") == 1
    assert "Because 42" in two
    assert "@title" not in two
    assert "mybinder.org/v2/gh/Who/what/main?urlpath=lab/tree/chapters/two.ipynb" in two
    assert "google.com/github/Who/what/blob/gh-pages/_sources/chapters/two.ipynb" in two

    offered = site / "_sources/chapters/one.ipynb"
    _, install, text = nbformat.read(offered, 4).cells
    assert len(commit()) == 40
    assert f'git+https://github.com/Who/what@{commit()}"' in install.source
    assert ">42<" in text.source
    assert "(https://who.github.io/what/docs/glossary.html#rae)" in text.source
    assert run_notebook(offered, tmp_path).notebook.cells[1].outputs == []


def test_a_stored_build_runs_nothing_says_so_and_needs_no_git(book, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert commit() == ""
    crash = new_code_cell("1 / 0", outputs=[new_output("stream", text="committed output")])
    write(book / "chapters" / "one.ipynb", crash, new_markdown_cell("[two](two.ipynb)"))
    (book / "data" / "results" / "numbers.csv").write_text("n\n7\n")
    site = tmp_path / "site"
    with pytest.raises(InputError, match="--address takes"):
        build(site, source=book, stored=True, address="example.org")
    build(site, source=book, stored=True, address="https://example.org/book/")
    one, two = ((site / f"chapters/{n}.html").read_text(encoding="utf-8") for n in ("one", "two"))
    assert "committed output" in one
    assert all("No notebook was run for this site" in page for page in (one, two))
    assert "no notebook is run" in capsys.readouterr().err
    assert (site / "results/numbers.csv").read_text() == "n\n7\n"
    offered = (site / "_sources/chapters/one.ipynb").read_text("utf-8")
    assert "(https://example.org/book/chapters/two.html)" in offered


SWITCH = """\
from phrasesim.report import page
from phrasesim.report.plots.style import panels
page.setup()
def draw(unit, cut):
    figure, [axes] = panels(height=2)
    axes.set_title("A panel")
    figure.supxlabel(f"{unit} at {cut}")
    return figure
page.switch(draw, {"left out": ["pair", "item"], "cut": [-0.5, 0.0, 0.5]}, ["pair", 0.0])"""


def test_a_reader_switches_a_figure_by_touch_or_keyboard_and_prints_the_default(
    book, tmp_path, browser
):
    with_one_chapter(book)
    caption = new_markdown_cell('<a id="fig-a"></a>**Figure.** Nothing.')
    write(book / "chapters/one.ipynb", new_code_cell(SWITCH, metadata={"alt": "Axes"}), caption)
    site = tmp_path / "site"
    build(site, source=book)
    [output] = nbformat.read(site / "_sources/chapters/one.ipynb", 4).cells[1].outputs
    assert "image/png" in output.data

    def shows(title):
        """Matplotlib leaves each text in a comment beside its outlines."""
        drawing = site / "chapters" / image.get_attribute("src")
        return f"<!-- {title} -->" in drawing.read_text("utf-8")

    with browser.new_page(viewport={"width": 390, "height": 800}, has_touch=True) as page:
        page.goto((site / "chapters/one.html").as_uri())
        image, slider = page.locator("#fig-a img:visible"), page.get_by_role("slider", name="cut")
        assert shows("pair at 0.0")
        page.get_by_role("radio", name="item").tap()
        assert shows("item at 0.0")
        slider.press("ArrowLeft")
        assert shows("item at -0.5")
        expect(slider).to_have_attribute("aria-valuetext", "−0.5")
        expect(page.locator("#fig-a [role=status]")).to_have_text("item at -0.5")
        slider.tap(position={"x": slider.bounding_box()["width"] - 4, "y": 18})
        page.get_by_role("radio", name="item").press("ArrowLeft")
        assert shows("pair at 0.5")
        page.wait_for_function("[...document.images].every(image => image.naturalWidth)")

        page.emulate_media(media="print")
        assert shows("pair at 0.0")
        expect(slider).to_be_hidden()
        page.emulate_media(media="screen")
        page.get_by_role("button", name="Back to the caption").tap()
        assert shows("pair at 0.0")


def test_a_refreshed_solution_is_folded_and_stays_so_when_it_is_run(book, tmp_path):
    prose = tagged(new_markdown_cell("**Solution.** It is 42."), "solution")
    code = tagged(new_code_cell("print('<', 6 * 7)"), "solution")
    setup = "from phrasesim.report import page\npage.setup()"
    path = write(book / "chapters/one.ipynb", setup, prose, code, "print('after')")
    refresh(["one"], book)
    first = path.read_bytes()
    refresh(["one"], book, run=False)
    assert path.read_bytes() == first
    *_, prose, code, after = nbformat.read(path, 4).cells
    assert prose.source.startswith("<details><summary>Show the solution</summary>")
    assert code.metadata.jupyter.source_hidden
    assert code.source == "# @title The solution's code\nprint('<', 6 * 7)"
    [output] = code.outputs
    assert output.data["text/html"].endswith("</summary><pre>&lt; 42\n</pre></details>")
    assert after.outputs[0].text == "after\n"


def test_the_workflow_puts_only_todays_notebooks_on_the_branch_for_colab(root, tmp_path):
    steps = yaml.safe_load((root / ".github/workflows/pages.yml").read_text())["jobs"]["publish"]
    push = steps["steps"][-1]["run"]
    script = f"""
        git init -q --bare origin && git clone -q origin clone && cd clone
        export GITHUB_ACTOR=who GITHUB_SHA=1
        echo _build > .gitignore && git add .gitignore
        mkdir -p _build/html/_sources/chapters
        touch _build/html/index.html _build/html/_sources/chapters/{{a.md,old.ipynb,new.ipynb}}
        {push}
        rm _build/html/_sources/chapters/old.ipynb
        {push}
        git -C ../origin ls-tree -r --name-only gh-pages
    """
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == ["_sources/chapters/new.ipynb"], done.stderr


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
