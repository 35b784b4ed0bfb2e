"""The real book: built once, and compared with what is committed."""

import os
import re
import shutil
import tomllib
from collections import Counter
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import nbformat
import pandas as pd
import pytest

from phrasesim.book import markup, refresh
from phrasesim.book.editions import NOT_RUN, without_solutions
from phrasesim.book.execute import run_notebook, run_notebooks
from phrasesim.replication.gershman.people import shuffled
from phrasesim.report.exercises import key_of
from phrasesim.report.exercises.kinds import Function

CHAPTERS = sorted((Path(__file__).parents[1] / "chapters").glob("*.ipynb"))
LESSONS = [path for path in CHAPTERS if path.stem[0].isdigit() or path.stem == "your-class"]
OF_THE_PAPERS = LESSONS[:8]
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
#: Printed numbers may differ by one in their last digit, and stored ones by this much.
TOLERANCE = {"rtol": 1e-3, "atol": 1e-3}


def read(path):
    return nbformat.read(path, 4)


def printed(notebook):
    texts = []
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        data = output.get("data", {"text/plain": output.get("text")})
        texts += [
            text for kind, text in data.items() if kind.endswith(("text/plain", "text/markdown"))
        ]
    return "\n".join(texts).replace("−", "-")


def differences(committed, fresh):
    if NUMBER.sub("#", committed).split() != NUMBER.sub("#", fresh).split():
        return ["the words differ"]
    pairs = zip(NUMBER.findall(committed), NUMBER.findall(fresh), strict=True)
    slack = {True: lambda text: 1.01 * 10 ** -len(text.partition(".")[2]), False: lambda text: 0}
    return [(a, b) for a, b in pairs if abs(float(a) - float(b)) > slack["." in a](a)]


def test_the_comparison_allows_rounding_and_nothing_more():
    assert not differences("r = 0.278 of 30", "r =  0.279 of 30")
    for fresh in ("r = 0.280 of 30", "r = -0.278 of 30", "r = 0.278 of 31", "p = 0.278 of 30"):
        assert differences("r = 0.278 of 30", fresh)


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_chapter_has_exercises_a_cell_to_play_in_and_described_figures(path):
    notebook = read(path)
    tagged = Counter(tag for cell in notebook.cells for tag in markup.tags(cell))
    assert tagged["exercise"] == printed(notebook).count("Right.") >= 3
    assert tagged["play"] == 1
    assert "Right." not in printed(without_solutions(notebook))
    answers = [cell.source for cell in notebook.cells if "answer" in markup.tags(cell)]
    keys = [key_of(name) for name in re.findall(r'page.check\(\s*"([\w-]+)"', "".join(answers))]
    assert any(isinstance(key, Function) for key in keys)
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    for cell, following in pairwise(notebook.cells):
        if any("image/png" in output.get("data", {}) for output in cell.get("outputs", [])):
            assert cell.metadata["alt"]
            assert re.match(rf"{markup.ANCHOR}\*\*Figure ", following.source)


@pytest.mark.parametrize("path", LESSONS[:11], ids=lambda path: path.stem)
def test_a_chapter_has_at_most_five_tables_and_says_what_to_take_away(path):
    notebook = read(path)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    html = "".join(o.get("data", {}).get("text/html", "") for o in markup.outputs(notebook))
    typed = re.findall(r"(?m)^\|[-:| ]+\|$", prose)
    assert html.count("<table") + len(typed) <= 5
    assert re.search(r"(?m)^## What to take away$", prose)


@pytest.mark.book
def test_chapters_1_to_8_load_a_thin_library_and_nothing_of_the_audit(
    site, root, loaded_modules, tmp_path
):
    """A chapter that cannot reach its data counts as far as it got."""
    folder, results = Path(loaded_modules["LOADED_MODULES"]), root / "data/results"
    if not any(folder.iterdir()):  # the site was built elsewhere
        shutil.copytree(results, tmp_path, dirs_exist_ok=True)
        with patch.dict(os.environ, loaded_modules):
            run_notebooks(OF_THE_PAPERS, tmp_path, results)
    records = [(folder / path.stem).read_text("utf-8").splitlines() for path in OF_THE_PAPERS]
    assert all(len(files) > 10 for files in records)
    lines = Counter(
        {
            file.rpartition("phrasesim")[2]: len(Path(file).read_bytes().splitlines())
            for files in records
            for file in files
        }
    )
    print(lines.total(), "lines:", lines.most_common())
    assert not [file for file in lines if "replication" in file]
    assert lines.total() <= 5500


def test_every_results_file_is_described_and_saved_by_one_notebook(root):
    files = {path.stem for path in root.glob("data/results/*.csv")}
    assert set(tomllib.loads((root / "data/results.toml").read_text("utf-8"))) == files
    assert Counter(n for path in CHAPTERS for n in markup.saved_tables(read(path))) == Counter(
        files
    )


def test_the_readme_has_the_notebooks_numbers_and_picture(root):
    pages = markup.read_pages(root)
    index = markup.Index(pages)
    files = refresh.readme_files(root, index, pages)
    assert set(files) == {refresh.README, refresh.PICTURE}
    assert files[refresh.README].count(b"data-value") > 5
    assert not index.faults
    for name, contents in files.items():
        assert (root / name).read_bytes() == contents, "run: phrasesim refresh --text"


@pytest.mark.book
@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_committed_numbers_are_those_of_a_fresh_run(site, root, path):
    fresh = read(site / "_sources" / "chapters" / path.name)
    if NOT_RUN in fresh.cells[0].source:
        pytest.skip(f"the data of {path.name} are out of reach")
    assert not differences(printed(read(path)), printed(fresh)), "run: phrasesim refresh"
    for name in markup.saved_tables(fresh):
        tables = [
            pd.read_csv(folder / "results" / f"{name}.csv") for folder in (root / "data", site)
        ]
        pd.testing.assert_frame_equal(*tables, **TOLERANCE)


@pytest.mark.book
def test_the_site_offers_its_results(site, root):
    columns = {
        "ranking_models": "model space distance method cohort M P A N r low high",
        "phrase_similarity": "space composition dim phrase_type rho low high rho_items paper",
        "paraphrase": "space composition features accuracy f1 paper_accuracy paper_f1",
        "scorecard": "id claim paper ours result evidence substituted control readings "
        "readings_held",
        "specifications": "id choices value holds",
        "training_runs": "model run task subset value",
    }
    for name, wanted in columns.items():
        assert set(wanted.split()) <= set(pd.read_csv(site / "results" / f"{name}.csv"))
    assert {p.name for p in (site / "results").iterdir()} == {
        p.name for p in (root / "data/results").iterdir()
    }


@pytest.fixture
def shipped(root, tmp_path):
    """The results that an installed package has, in a folder that a notebook may write to."""
    return shutil.copytree(root / "data/results", tmp_path / "results")


@pytest.mark.book
def test_a_downloaded_notebook_runs_alone_and_has_its_numbers_in_its_prose(site, shipped):
    path = site / "_sources" / "chapters" / "01-ranking.ipynb"
    assert "{glue" not in path.read_text(encoding="utf-8")
    assert "%pip" not in path.read_text(encoding="utf-8")
    assert not differences(printed(read(path)), printed(run_notebook(path, shipped).notebook))


@pytest.mark.book
@pytest.mark.parametrize("name", ["02-predictions", "03-bilinear"])
def test_a_chapter_survives_a_space_of_another_size_that_lacks_words(
    root, name, random_space, shipped, tmp_path
):
    vectors = pd.DataFrame(random_space.matrix, random_space.keys).drop(["pillow", "woman", "red"])
    vectors.to_csv(tmp_path / "mine.txt", sep=" ", header=False)
    notebook = read(root / "chapters" / f"{name}.ipynb")
    [cell] = [cell for cell in notebook.cells if "or a file of your own" in cell.source]
    cell.source = cell.source.replace(
        'space = load_space("nlm-100")', 'space = load_space("mine.txt")'
    )
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    run = run_notebook(tmp_path / "mine.ipynb", shipped)
    assert "pillow" in str(list(markup.outputs(run.notebook)))


@pytest.mark.book
def test_chapter_4_takes_rankings_of_experiment_2(root, cohorts, shipped, tmp_path):
    simulated = shuffled(cohorts["2015"]).astype({"rank": int}).assign(task="transformation")
    simulated.to_csv(tmp_path / "second.csv", index=False)
    notebook = read(root / "chapters/04-transformation.ipynb")
    [cell] = [cell for cell in notebook.cells if "EXPERIMENT2 = None" in cell.source]
    cell.source = cell.source.replace("EXPERIMENT2 = None", 'EXPERIMENT2 = "second.csv"')
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    run = run_notebook(tmp_path / "mine.ipynb", shipped)
    assert "fewer people than the 120 planned" in str(list(markup.outputs(run.notebook)))
