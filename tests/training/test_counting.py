import os
from collections import Counter

import numpy as np
import pytest

from phrasesim.errors import InputError
from phrasesim.io.models import load_memory
from phrasesim.spaces.sds import cooccurrence_counts, load_cooccurrences
from phrasesim.text.tokens import split_sentences, tokenize
from phrasesim.text.tuples import extract_tuples, with_inverses
from phrasesim.training import dm, resume, sds
from phrasesim.training.parallel import Workers

SETTINGS = sds.SdsSettings(contexts=8, window=3, benchmarks=())


@pytest.fixture(autouse=True)
def several_jobs(monkeypatch):
    monkeypatch.setattr(sds, "SHARDS_A_JOB", 3)
    monkeypatch.setattr(dm, "SHARDS_A_MERGE", 3)


def count(workspace, lemmas=None, settings=SETTINGS):
    sds.train_sds(workspace, settings, lemmas or {}, workspace.folder / "sds.npz")
    return load_cooccurrences(workspace.folder / "sds.npz")


@pytest.mark.parametrize("lemmas", [{}, {"dog": "cat", "drank": "drink"}])
def test_shards_add_up_to_the_formula_on_the_whole(workspace, text, lemmas):
    space = workspace()
    counted = count(space, lemmas)
    sentences = [[lemmas.get(w, w) for w in tokenize(s)] for s in split_sentences(text)]
    assert len(space.shards) == 10
    assert "the" not in counted.contexts
    assert counted.total == sum(map(len, sentences))
    assert (
        counted.counts == cooccurrence_counts(sentences, counted.words, counted.contexts, 3)
    ).all()


def test_an_interrupted_count_resumes_without_counting_twice(workspace, monkeypatch):
    whole, calls, real = count(workspace("unbroken")), [], sds._count

    def fail_on_the_third(*arguments):
        calls.append(1)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(resume, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(sds, "_count", fail_on_the_third)
    with pytest.raises(KeyboardInterrupt):
        count(workspace())
    with pytest.raises(InputError, match="another window"):
        count(workspace(), settings=sds.SdsSettings(contexts=8, benchmarks=()))
    assert (count(workspace()).counts == whole.counts).all()
    assert len(calls) == 5


def test_checkpoints_of_another_corpus_are_refused(workspace, corpus):
    count(workspace())
    (corpus / "0.txt").write_text("Something else.")
    with pytest.raises(InputError, match="another corpus"):
        count(workspace())


def test_local_workers_give_the_same_counts(workspace):
    assert (count(workspace("two", Workers(2))).counts == count(workspace()).counts).all()


def test_a_cluster_gives_the_same_counts_when_a_worker_dies(workspace, tmp_path, monkeypatch):
    from distributed import LocalCluster

    tombstone = tmp_path / "died"

    def die_once(*arguments):
        if not tombstone.exists():
            tombstone.touch()
            os._exit(1)
        from phrasesim.training.sds import _count

        return _count(*arguments)

    expected = count(workspace()).counts
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        monkeypatch.setattr(sds, "_count", die_once)
        counts = count(workspace("cluster", Workers(scheduler=cluster.scheduler_address))).counts
    assert tombstone.exists()
    assert (counts == expected).all()


def test_distributional_memory_equals_a_plain_count(workspace, parser, text, tmp_path):
    dm.train_dm(workspace(), dm.DmSettings(dim=5), tmp_path / "dm.npz")
    memory = load_memory(tmp_path / "dm.npz")
    tuples = Counter(
        t for p in parser.parse(split_sentences(text)) for t in with_inverses(extract_tuples(p))
    )
    words, links, _ = (Counter(part) for part in zip(*tuples.elements(), strict=True))
    weights = {
        (w, link, v): n * np.log(n * tuples.total() ** 2 / (words[w] * links[link] * words[v]))
        for (w, link, v), n in tuples.items()
    }
    fibres = {
        word: {k[1:]: c for k, c in weights.items() if k[0] == word and c > 0} for word in words
    }

    drink, cat, dog = memory.fibres([memory.row(w) for w in ("drank", "cat", "dog")]).toarray()
    assert sorted(drink[drink > 0]) == pytest.approx(sorted(fibres["drink-v"].values()))
    contexts = memory.commonest_contexts()
    assert contexts["words"][0] == max(
        Counter(c for fibre in fibres.values() for c in fibre).values()
    )
    fixed = [fibres["cat-n"].get((link, v), 0) for link, v, _ in contexts.to_numpy()]
    assert memory.space["cat"] == pytest.approx(fixed)
    shared = [fibres["cat-n"][c] for c in fibres["cat-n"].keys() & fibres["dog-n"].keys()]
    assert sorted(cat[cat * dog > 0]) == pytest.approx(sorted(shared))
