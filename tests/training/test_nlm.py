from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from phrasesim import load_space
from phrasesim.errors import InputError
from phrasesim.spaces import read_record
from phrasesim.training import nlm, resume
from phrasesim.training.nlm_kernel import descend, draw_ngrams
from phrasesim.training.parallel import Workers

SMALL = nlm.NlmSettings(
    dim=8, updates=200_000, units=16, window=3, embedding_rate=0.05, network_rate=2e-3
)


def loss(ngrams, embeddings, hidden, bias, output):
    def score(rows):
        return np.clip(embeddings[rows].reshape(len(rows), -1) @ hidden + bias, -1, 1) @ output

    return np.maximum(0, 1 - score(ngrams[:, :-1]) + score(np.delete(ngrams, -2, axis=1)))


def test_the_hand_written_gradient_matches_finite_differences():
    rng = np.random.default_rng(1)
    ngrams = rng.integers(7, size=(12, 4)).astype(np.int32)
    start = [rng.normal(0, 0.8, shape).astype(np.float32) for shape in ((7, 3), (9, 5), 5, 5)]
    exact, stepped = [a.astype(float) for a in start], [a.copy() for a in start]
    losses = loss(ngrams, *exact)
    assert 0 < np.count_nonzero(losses) < len(losses)
    assert descend(ngrams, *stepped, np.float32(1), np.float32(1), 16) == pytest.approx(
        losses.sum(), rel=1e-5
    )

    for array, before, after in zip(exact, start, stepped, strict=True):
        for cell in np.ndindex(array.shape):
            array[cell] += 1e-7
            slope = (loss(ngrams, *exact).sum() - losses.sum()) / 1e-7
            array[cell] -= 1e-7
            assert before[cell] - after[cell] == pytest.approx(slope, abs=1e-4)


def test_ngrams_stop_at_sentence_ends_and_the_corrupt_word_is_another():
    text = np.array([0, 0, 0, 5, 6, 0, 7, 8], np.uint16)
    ngrams = draw_ngrams(text, np.array([4, 5, 6, 7]), np.array([5, 1, 7, 9]), 3)
    assert ngrams.tolist() == [[0, 5, 6, 5], [0, 0, 7, 8], [0, 7, 8, 10]]


@pytest.mark.parametrize("threads", [1, 2])
def test_words_that_fit_the_same_places_end_up_near(workspace, tmp_path, threads, monkeypatch):
    """The threads take turns here. On so little text, a race can change the nearest words."""
    monkeypatch.setattr(nlm, "ThreadPoolExecutor", lambda _: ThreadPoolExecutor(1))
    nlm.encode_corpus(workspace())
    nlm.train_nlm(workspace(workers=Workers(threads)), SMALL, tmp_path / "nlm.npz")
    assert set(load_space(tmp_path / "nlm.npz").neighbors("cat", 2).index) == {"dog", "horse"}
    curve = read_record(tmp_path / "nlm.npz")["curve"]
    assert curve[-1]["updates"] == SMALL.updates
    assert curve[-1]["loss"] < curve[0]["loss"]


def test_threads_that_race_learn_as_much_as_one(workspace, tmp_path):
    nlm.encode_corpus(workspace())
    losses = []
    for threads in (1, 2):
        nlm.train_nlm(workspace(workers=Workers(threads)), SMALL, tmp_path / f"{threads}.npz")
        losses.append(read_record(tmp_path / f"{threads}.npz")["curve"][-1]["loss"])
    assert losses[0] < 0.1  # a model that has learned nothing has a loss of 1
    assert losses[1] == pytest.approx(losses[0], abs=0.02)


def test_a_resumed_run_is_the_unbroken_one_byte_for_byte(workspace, tmp_path, monkeypatch):
    nlm.train_nlm(workspace("unbroken"), SMALL, tmp_path / "unbroken.npz")
    starts, real = [], nlm.train_round

    def fail_on_the_third(*arguments):
        starts.append(arguments[3])
        if len(starts) == 3:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(resume, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(nlm, "train_round", fail_on_the_third)
    with pytest.raises(KeyboardInterrupt):
        nlm.train_nlm(workspace(), SMALL, tmp_path / "nlm.npz")
    with pytest.raises(InputError, match="seed"):
        nlm.train_nlm(workspace(), nlm.NlmSettings(seed=1), tmp_path / "nlm.npz")
    nlm.train_nlm(workspace(), SMALL, tmp_path / "nlm.npz")
    assert starts[3] == starts[2] > 0
    assert (tmp_path / "nlm.npz").read_bytes() == (tmp_path / "unbroken.npz").read_bytes()
