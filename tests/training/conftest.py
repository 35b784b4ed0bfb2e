import numpy as np
import pytest

from phrasesim.training import workspace as workspaces
from phrasesim.training.corpus import Corpus
from phrasesim.training.parallel import Workers


@pytest.fixture(scope="session")
def text():
    """Sentences in which animals do one thing and drinks another."""
    pick = np.random.default_rng(0).choice
    animals, drinks = ["cat", "dog", "horse"], ["milk", "water", "tea"]
    return "\n\n".join(
        f"The {pick(['old', 'young'])} {pick(animals)} "
        f"drank the {pick(['cold', 'warm'])} {pick(drinks)}. "
        f"A farmer poured {pick(drinks)} and fed a {pick(animals)}."
        for _ in range(150)
    )


@pytest.fixture
def corpus(text, tmp_path):
    """The text as a folder of ten files."""
    (tmp_path / "corpus").mkdir()
    paragraphs = text.split("\n\n")
    for number in range(10):
        (tmp_path / "corpus" / f"{number}.txt").write_text("\n\n".join(paragraphs[number::10]))
    return tmp_path / "corpus"


@pytest.fixture
def workspace(corpus, tmp_path, monkeypatch):
    """Makes workspaces in which each file of the corpus is a shard."""
    monkeypatch.setattr(workspaces, "SHARD_CHARACTERS", 100)

    def make(name="checkpoints", workers=None):
        return workspaces.Workspace(Corpus(corpus), tmp_path / name, workers or Workers())

    return make
