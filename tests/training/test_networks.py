import hashlib
from pathlib import Path

import jax.numpy as jnp
import numpy as np
import pytest

from phrasesim import Composer, Space, load_network, load_space
from phrasesim.models.networks import MVRNN, MVRNN_ARRAYS, RAE, random_layers
from phrasesim.spaces import read_record
from phrasesim.spaces.space import unit_length
from phrasesim.text.phrases import Phrase
from phrasesim.text.trees import to_shape
from phrasesim.training import forest, networks, objectives, recipes, resume

SPACE = Space(list("abcde"), unit_length(np.random.default_rng(0).normal(size=(5, 4))))
PHRASE = Phrase("a unknown b c d e", (((0, 1), 2), ((3, 4), 5)))
LINE = f"{to_shape(PHRASE.tree)}\t{PHRASE}\t{' '.join(['NN'] * 6)}"


@pytest.fixture
def padded():
    """The phrase as the second tree of a forest, padded to eight words."""
    trees = forest.Forest.grow(["ww+\te d\tNN NN", LINE], SPACE)
    batch = trees.batch(np.array([len(trees.sizes) - 1]), 8)
    return forest.Batch(*(jnp.asarray(array[0]) for array in batch))


def test_the_autoencoders_objectives_by_hand(padded):
    rng = np.random.default_rng(0)
    parameters = {"encoder": random_layers([8, 6, 4], rng), "decoder": random_layers([4, 8], rng)}
    rae = RAE(parameters["encoder"])
    [[*words, ab, _, cde, root]] = Composer(SPACE, rae).nodes([PHRASE])

    def decode(parent):
        return np.tanh(parameters["decoder"][0][0] @ parent).reshape(2, 4)

    table = jnp.asarray(SPACE.matrix)
    assert objectives.plain(parameters, table, padded)[0] == pytest.approx(
        ((decode(root) - [ab, cde]) ** 2).sum() / 2, rel=1e-5
    )
    left, right = decode(root)
    unfolded = np.vstack([decode(left), decode(decode(right)[0]), decode(right)[1]])
    assert objectives.unfolding(parameters, table, padded)[0] == pytest.approx(
        ((unfolded - words) ** 2).sum() / 2, rel=1e-5
    )


def test_the_mvrnn_in_jax_is_the_one_in_numpy(padded):
    rng = np.random.default_rng(0)
    shapes = dict(zip(MVRNN_ARRAYS, [(4, 8), (4, 8), (3, 4, 2), (3, 2, 4), (3, 4)], strict=True))
    arrays = {name: rng.normal(0, 0.5, shape) for name, shape in shapes.items()}
    words, children, _ = padded
    slots = objectives.mvrnn_slots(
        {k: jnp.asarray(a) for k, a in arrays.items()},
        jnp.asarray(SPACE.matrix)[words],
        words,
        children,
    )
    expected = Composer(SPACE, MVRNN(words=list("abc"), **arrays))([PHRASE])[0]
    assert np.asarray(slots[8 + 3]) == pytest.approx(expected, abs=1e-5)


def test_training_learns_and_resumes_exactly(workspace, tmp_path, monkeypatch):
    trees = forest.Forest.grow(["ww+\ta b\tNN NN", "ww+\tc d\tNN NN"], SPACE)
    monkeypatch.setattr(networks, "forests", lambda *_: (trees, trees))
    settings = networks.NetworkSettings(steps=60, batch=4, rate=0.05)
    networks.train_rae(workspace("unbroken"), SPACE, "plain", settings, tmp_path / "unbroken.npz")
    assert read_record(tmp_path / "unbroken.npz")["held_out"]["trained"]["relative"] < 0.05

    real = resume.Checkpoint.save

    def save_and_stop(self, progress, arrays):
        real(self, progress, arrays)
        if progress["done"] == 30:
            raise KeyboardInterrupt

    monkeypatch.setattr(resume, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(resume.Checkpoint, "save", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        networks.train_rae(workspace(), SPACE, "plain", settings, tmp_path / "rae.npz")
    networks.train_rae(workspace(), SPACE, "plain", settings, tmp_path / "rae.npz")
    assert (tmp_path / "rae.npz").read_bytes() == (tmp_path / "unbroken.npz").read_bytes()


def test_train_all_makes_the_papers_models_and_skips_them_the_second_time(
    corpus, parser, msrpc, root, tmp_path, run, monkeypatch
):
    monkeypatch.setattr(forest, "load_paraphrases", lambda: msrpc.head(3))
    monkeypatch.setattr(networks, "HELD_OUT_BATCHES", 2)
    # One width of batch means one compilation for each network.
    real = networks.Sampler.__init__
    monkeypatch.setattr(
        networks.Sampler,
        "__init__",
        lambda self, trees, s: real(self, trees, networks.replace(s, longest=2)),
    )
    out = tmp_path / "out"
    command = (
        "train",
        "all",
        "--corpus",
        corpus,
        "--out",
        out,
        "--updates",
        "1e4",
        "--steps",
        20,
        "--workers",
        1,
    )
    assert run(*command)[0] == 0

    def models(folder):
        return {
            path.relative_to(folder)
            for path in folder.rglob("*.json")
            if not {"checkpoints", "runs"} & set(path.relative_to(folder).parts)
        }

    apart = {Path("static.json"), Path("scene.json"), Path("hybrid.json")}
    assert models(out) == models(root / "data" / "models") - apart
    for name in ("rae-nlm-unfolding", "mvrnn"):
        errors = read_record(out / f"{name}.npz")["held_out"]
        assert errors["trained"]["error"] < errors["untrained"]["error"]
        model = Composer(load_space(out / "nlm-100.npz"), load_network(out / f"{name}.npz"))
        assert not np.allclose(*model(["old cat", "cat old"]))
    assert "wrote" not in run(*command)[2]


def test_a_network_trains_on_anyones_vectors(corpus, parser, tmp_path, run, monkeypatch):
    monkeypatch.setattr(networks, "HELD_OUT_BATCHES", 1)
    words = load_space("nlm-50").keys[:3000]
    rows = np.random.default_rng(0).normal(size=(len(words), 7))
    vectors = tmp_path / "mine.txt"
    lines = (" ".join([word, *map(str, row)]) for word, row in zip(words, rows, strict=True))
    vectors.write_text("\n".join(lines), "utf-8")
    command = ["train", "rae", "--corpus", corpus, "--out", tmp_path / "out", "--vectors", vectors]

    assert "--vectors needs --space" in run(*command)[2]
    assert run(*command, "--space", "sds", "--steps", 1, "--workers", 1)[0] == 0
    model = Composer(load_space(vectors), load_network(tmp_path / "out" / "rae-sds.npz"))
    assert model(["old man"]).shape == (1, 7)


def test_further_runs_differ_and_are_cut_down_without_loss(
    corpus, parser, ratings, tmp_path, run, monkeypatch
):
    monkeypatch.setattr(networks, "HELD_OUT_BATCHES", 1)
    monkeypatch.setattr(
        networks.Sampler, "draw", lambda self, *_: self._forest.batch(self._roots[2][:2], 2)
    )
    monkeypatch.setattr(recipes, "NETWORKS", {"mvrnn": "nlm-100"})
    monkeypatch.setattr(recipes, "RUNS", 4)
    out = tmp_path / "out"
    command = "train", "runs", "--corpus", corpus, "--out", out, "--updates", 100, "--steps", 1
    assert run(*command, "--workers", 1)[0] == 0
    made = "mvrnn-1 mvrnn-2 mvrnn-3 nlm-100-1 nlm-100-2 nlm-50-1 nlm-50-2"
    assert sorted(path.stem for path in (out / "runs").glob("*.npz")) == made.split()

    def vector(folder, seed):
        space = load_space(folder / f"nlm-100-{seed}.npz")
        return Composer(space, load_network(folder / f"mvrnn-{seed}.npz"))(["young old"])

    assert np.array_equal(vector(out / "runs", 1), vector(out / "whole/runs", 1))
    assert not np.allclose(vector(out / "runs", 1), vector(out / "runs", 2))
    assert "poured" in load_space(out / "whole/runs/nlm-50-1.npz")
    assert "poured" not in load_space(out / "runs/nlm-50-1.npz")

    # The language model has three runs, so the fourth network is back on the shipped one.
    spaces = out / "whole/runs/nlm-100-1.npz", out / "whole/runs/nlm-100-2.npz", "nlm-100"
    for seed, space in enumerate(spaces, 1):
        settings = read_record(out / f"runs/mvrnn-{seed}.npz")["settings"]
        digest = hashlib.sha256(load_space(space).matrix.tobytes()).hexdigest()
        assert (settings["seed"], settings["space_digest"]) == (seed, digest[:16])
    assert "wrote" not in run(*command, "--workers", 1)[2]


@pytest.mark.parametrize("step", ["runs", "checks"])
def test_a_model_of_benchmark_words_alone_needs_the_benchmarks(
    step, corpus, tmp_path, run, monkeypatch
):
    monkeypatch.delenv("PHRASESIM_MIRROR", raising=False)
    monkeypatch.setenv("PHRASESIM_OFFLINE", "1")
    monkeypatch.setenv("PHRASESIM_CACHE", str(tmp_path / "empty"))
    status, _, said = run("train", step, "--corpus", corpus, "--out", tmp_path / "out")
    assert (status, "`phrasesim fetch`" in said) == (2, True)
    assert not (tmp_path / "out").exists()
