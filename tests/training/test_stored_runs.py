"""A training run that an earlier release began can be finished."""

import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize(("step", "model"), [("sds --forms", "sds"), ("dm", "dm")])
def test_a_run_that_the_release_began_ends_as_an_unbroken_one(
    step, model, run, tmp_path, parser, ratings
):
    from phrasesim.spaces.modelfile import read_model, read_record

    shutil.copytree(STORED / "run-v1", tmp_path / "resumed")
    command = "train", *step.split(), "--workers", 1, "--corpus", tmp_path / "resumed/corpus.txt"
    made = []
    for out in (tmp_path / "resumed", tmp_path / "unbroken"):
        status, _, said = run(*command, "--out", out)
        assert status == 0, said
        assert ("reading" in said) == (out.name == "unbroken")
        file = out / f"{model}.npz"
        arrays = read_model(file, read_record(file)["kind"])[1]
        made.append({name: array.tolist() for name, array in arrays.items()})
    assert made[0] == made[1]


def test_a_language_model_that_the_release_began_goes_on_from_its_weights(
    run, tmp_path, ratings, monkeypatch
):
    """Gradient descent rounds differently on each processor, so no unbroken run is its twin."""
    from phrasesim.spaces.modelfile import read_model, read_record
    from phrasesim.training import nlm

    state, stored = read_model(STORED / "run-v1/checkpoints/nlm-4/0.npz", "checkpoint")
    train_round, starts = nlm.train_round, []

    def watched(text, parameters, settings, done, threads):
        starts.append((done, {name: array.tolist() for name, array in parameters.items()}))
        return train_round(text, parameters, settings, done, threads)

    monkeypatch.setattr(nlm, "train_round", watched)
    out = shutil.copytree(STORED / "run-v1", tmp_path / "resumed")
    options = "--dim", 4, "--updates", "1e5", "--workers", 1, "--corpus", out / "corpus.txt"
    status, _, said = run("train", "nlm", *options, "--out", out)
    assert status == 0, said
    assert starts[0] == (state["done"], {name: array.tolist() for name, array in stored.items()})
    first, last = read_record(out / "nlm-4.npz")["curve"]
    assert [first] == state["curve"]
    assert last["updates"] == 100_000
    assert last["loss"] < first["loss"]
