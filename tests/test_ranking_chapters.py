"""Chapters 1 to 4, as a student changes them."""

import shutil

import autograd.numpy as np
import nbformat
import pytest

from phrasesim.book import markup
from phrasesim.book.execute import run_notebook
from phrasesim.report import page


@pytest.fixture
def printed_with(root, tmp_path):
    """What a chapter prints once some of its code has been replaced."""

    def run(chapter, changes):
        notebook = nbformat.read(root / "chapters" / f"{chapter}.ipynb", 4)
        for old, new in changes.items():
            [cell] = [cell for cell in notebook.cells if old in cell.source]
            cell.source = cell.source.replace(old, new)
        nbformat.write(notebook, tmp_path / "mine.ipynb")
        results = shutil.copytree(root / "data/results", tmp_path / "results")
        outputs = markup.outputs(run_notebook(tmp_path / "mine.ipynb", results).notebook)
        return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)

    return run


STUB = "return None  # replace this line"


@pytest.mark.book
def test_chapter_2_trains_with_the_students_loss_and_scores_no_sum_without_prepositions(
    printed_with,
):
    printed = printed_with(
        "02-predictions",
        {
            STUB: "return 100 * np.mean(np.square(rebuilt - real))",
            'space = load_space("nlm-100")': 'space = load_space("dm")',
        },
    )
    assert "Using your function" in printed
    assert int(printed.partition("after training, ")[2].partition("%")[0]) > 70
    assert "left untested" in printed
    table = printed.partition("Each model's order")[2]
    assert "MV-RNN" in table
    assert "Syntactic" not in table


@pytest.mark.book
def test_chapter_3_says_when_it_cannot_use_a_space(printed_with):
    changes = {'space = load_space("nlm-100")': 'space = load_space("dm")'}
    assert "dm lacks the prepositions" in printed_with("03-bilinear", changes)


def test_a_loss_must_have_the_right_values_and_slopes(capsys):
    def right(real, rebuilt):
        return np.mean(np.linalg.norm(real - rebuilt, axis=2) ** 2)

    page.check("predictions-loss", right)
    assert capsys.readouterr().out.startswith("Right")
    with pytest.raises(AssertionError, match="Add the squares"):
        page.check("predictions-loss", lambda real, rebuilt: np.mean((real - rebuilt) ** 2))
    with pytest.raises(AssertionError, match="autograd cannot follow"):
        page.check("predictions-loss", lambda real, rebuilt: float(right(real, rebuilt)))


def test_the_labels_of_the_last_words_ranks_count():
    page.check("predictions-last-word", "P=1.5, A=1.5, M=3.5, N=3.5")
    with pytest.raises(AssertionError):
        page.check("predictions-last-word", "P=3.5, M=1.5, A=1.5, N=3.5")
