import subprocess
import sys

import pytest

import phrasesim


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "COMMAND"),
        ("rankings nowhere.csv", "nowhere.csv"),
        ("stimuli --format yaml", "yaml"),
        ("train nlm --out x --dim 0", "--dim"),
        ("train nlm --out x --updates inf", "--updates"),
        ("train sds --out x --corpus nowhere", "nowhere does not exist"),
        ("evaluate --model nobody --task ranking", "no model is named 'nobody'"),
        ("evaluate --vectors nowhere.txt --task ranking", "nowhere.txt"),
        ("evaluate --vectors nlm-50 --compose mean --task ranking", "'mean'"),
        ("evaluate --model sum --task pairs", "your own pairs"),
        ("survey --out .", "is a folder"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(run, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    status, printed, error = run(*arguments.split())
    assert (status, printed, error.count("\n")) == (2, "", 1)
    assert cause in error


def test_the_public_names_load_no_heavy_tool():
    code = "import sys; from phrasesim import *; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"sphinx", "numba", "spacy", "jax", "torch", "gensim"} & set(loaded.stdout.split())
    assert all(getattr(phrasesim, name).__doc__ for name in phrasesim.__all__)
