import numpy as np
import pytest

from phrasesim import load_space
from phrasesim.spaces import cosine
from phrasesim.spaces.sds import Cooccurrences
from phrasesim.training.static import StaticSettings, ppmi, train_static


def test_ppmi_worked_on_paper():
    expected = np.log([[1.5, 1], [1, 1.5]])
    assert ppmi(np.array([[3, 1], [1, 3]])) == pytest.approx(expected)


@pytest.mark.parametrize(("share", "nearest"), [(0.0, "spoon"), (1.0, "kitten")])
def test_each_view_decides_when_it_has_the_whole_share(minilm, tmp_path, share, nearest):
    words = ["cat", "kitten", "spoon", "river", "tax"]
    counts = np.array([[9, 0, 0], [0, 9, 0], [9, 1, 0], [0, 1, 9], [0, 0, 9]])
    table = Cooccurrences(words, list("xyz"), counts, np.ones(5), np.ones(3), 5, {"cats": "cat"})
    train_static(table, StaticSettings(minilm.repository, 3, (share,)), tmp_path / "s.npz")
    space = load_space(tmp_path / "s.npz")
    assert max(words[1:], key=lambda word: cosine(space["cats"], space[word])) == nearest
