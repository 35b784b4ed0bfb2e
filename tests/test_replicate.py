"""`phrasesim replicate`: the audit on the shipped materials, and on other people's."""

import io
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import phrasesim
from phrasesim.errors import PhrasesimWarning
from phrasesim.replication import rerun
from phrasesim.replication.materials import NETWORKS, SPACES, Materials
from phrasesim.report import results
from phrasesim.spaces.modelfile import model_path

ANSWERS = ["result", "evidence", "ours"]
BOOK = results.shipped("scorecard").set_index("id")


def write_vectors(path, words, dim):
    rows = np.random.default_rng(0).normal(size=(len(words), dim))
    pd.DataFrame(rows, words).to_csv(path, sep=" ", header=False)
    return path


def as_frame(name):
    space = phrasesim.load_space(name)
    return pd.DataFrame(space.matrix, space.keys)


def test_with_no_materials_of_ones_own_it_gives_the_books_answers_and_tables(run, tmp_path):
    shipped = {path: path.read_bytes() for path in results.COMMITTED.iterdir()}
    status, printed, said = run(
        "replicate", "--paper", "gershman", "--out", tmp_path, "--format", "csv"
    )
    table = pd.read_csv(io.StringIO(printed)).set_index("id")
    assert status == 0
    assert "auditing gershman" in said
    assert list(table.index) == [f"G{n}" for n in range(1, 10)]
    assert table[ANSWERS].equals(BOOK.loc[table.index, ANSWERS])
    assert not table["changed"].any()
    for name in ("ranking_models", "human_steps"):
        written, committed = (pd.read_csv(f / f"{name}.csv") for f in (tmp_path, results.COMMITTED))
        pd.testing.assert_frame_equal(written, committed, atol=1e-3, rtol=1e-3)
    assert shipped == {path: path.read_bytes() for path in results.COMMITTED.iterdir()}


@pytest.mark.parametrize("role", [*SPACES, *NETWORKS])
def test_a_copy_of_a_shipped_file_is_judged_as_that_file(role, tmp_path):
    copy = shutil.copy(model_path(Materials().source(role)), tmp_path / "mine.npz")
    assert Materials({role: copy}).use == {}


@pytest.mark.parametrize("role", ["nlm-50", "nlm-100"])
def test_shipped_embeddings_exported_to_text_are_judged_as_shipped(role, tmp_path):
    path = tmp_path / "mine.txt"
    as_frame(role)[::-1].to_csv(path, sep=" ", header=False, float_format="%.4f", quoting=3)
    assert Materials({role: path}).use == {}
    assert list(Materials({role: as_frame(role) + 0.1}).use) == [role]


@pytest.mark.parametrize("role", ["sds", "dm"])
def test_shipped_counts_exported_as_plain_vectors_are_judged_as_shipped(role):
    space = Materials().space(role)
    assert Materials({role: pd.DataFrame(space.matrix, space.keys)}).use == {}


@pytest.mark.book
def test_vectors_with_the_shipped_cosines_change_no_answer(ratings, msrpc, stimuli):
    """Doubled, they are no copy. They lack counts and tuples, and so some claims lack cells."""
    spaces = {role: Materials().space(role) for role in ("sds", "dm")}
    use = {role: pd.DataFrame(2 * space.matrix, space.keys) for role, space in spaces.items()}
    with pytest.warns(PhrasesimWarning):
        table = phrasesim.replicate(use, "blacoe").set_index("id")
    assert not table["changed"].any()
    assert set(table["result"][["B2", "B3", "B4", "B5", "B13", "B16"]]) == {"untested"}
    tested = table[table["result"] != "untested"]
    assert {"B1", "B7", "B12", "B14"} <= set(tested.index)
    assert tested[ANSWERS[:2]].equals(BOOK.loc[tested.index, ANSWERS[:2]])


def test_other_vectors_never_meet_a_shipped_network_and_its_claims_are_untested(
    tmp_path, random_space
):
    words = [word for word in random_space.keys if word != "pillow"]
    mine = write_vectors(tmp_path / "mine.txt", words, 7)
    with pytest.warns(PhrasesimWarning) as warned:
        table = phrasesim.replicate({"nlm-100": mine}, "gershman", tmp_path / "out")
    table, notes = table.set_index("id"), (tmp_path / "out" / "notes.txt").read_text("utf-8")
    assert {*notes.splitlines()} <= {str(warning.message) for warning in warned}
    assert "pillow" in notes
    for id in ("G3", "G4", "G5", "G6"):
        assert table["result"][id] == table["evidence"][id] == "untested"
        assert "--train" in table["ours"][id]
    assert table.loc["G7", ANSWERS[:2]].tolist() == ["same", "uninformative"]
    assert f"mine.txt, {len(words)} words in 7 dimensions" in table["materials"]["G3"]
    models = set(pd.read_csv(tmp_path / "out" / "ranking_distance.csv")["model"])
    assert "sum" in models
    assert not models & {"rae", "mvrnn"}


def test_vectors_with_too_few_of_a_tasks_words_test_nothing(run, tmp_path, random_space):
    mine = write_vectors(tmp_path / "few.txt", random_space.keys[::5], 7)
    status, printed, _ = run("replicate", "--paper", "gershman", f"--use=nlm-100={mine}")
    changed, same, untested, materials = printed.split("\n\n")
    assert (status, changed) == (0, "Answers that changed: none")
    assert [line[:2] for line in untested.splitlines() if line[0] == "G"] == [
        f"G{number}" for number in (3, 4, 5, 6, 7, 9)
    ]
    assert "a test needs 95%" in untested
    assert "G1  same, supported" in same
    assert printed.count("few.txt") == materials.count("few.txt") == 1


def test_train_makes_the_networks_that_the_vectors_lack_once(
    run, tmp_path, monkeypatch, random_space, parser, stimuli
):
    from phrasesim.training.recipes import Recipes

    monkeypatch.setenv("PHRASESIM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(Recipes, "_settings", lambda _, settings: replace(settings, steps=3))
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("".join(f"She saw {phrase}.\n" for phrase in stimuli["phrase"]) * 4)
    mine = write_vectors(tmp_path / "mine.txt", [*random_space.keys, "she", "saw"], 6)
    command = "replicate", "--paper=gershman", f"--use=nlm-100={mine}", "--train"
    status, printed, said = run(*command, "--corpus", corpus, "--format", "csv")
    table = pd.read_csv(io.StringIO(printed)).set_index("id")
    assert status == 0
    assert said.index("will take about") < said.index("wrote")
    assert table.index[table["result"] == "untested"].tolist() == ["G9"]

    monkeypatch.setattr(Recipes, "network", lambda *_: pytest.fail("it was trained again"))
    monkeypatch.setattr(rerun, "replicate_on", lambda materials, *_: table)
    assert run(*command, "--corpus", corpus, "--format", "csv")[0] == 0


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (["glove=two.txt"], "no role is named 'glove'"),
        (["sds"], "is not NAME=PATH"),
        (["sds=absent.txt"], "absent.txt is neither a file"),
        (["dm=junk.txt"], "junk.txt"),
        (["experiment2=junk.txt"], "junk.txt"),
        (["rae-nlm=two.txt"], "two.txt is neither"),
        (["mvrnn=rae-nlm"], "not the kind of network that mvrnn takes"),
        (["nlm-100=two.txt", "rae-nlm=rae-nlm"], "takes 100-d word vectors, not 2-d"),
        (["sds=two.txt", "sds=junk.txt"], "two files for one name"),
    ],
)
def test_a_wrong_name_or_file_is_refused_in_one_line_before_any_work(
    run, tmp_path, monkeypatch, use, cause
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rerun, "audit", lambda *_: pytest.fail("the audit began"))
    write_vectors(tmp_path / "two.txt", ["cat", "dog", "mat"], 2)
    (tmp_path / "junk.txt").write_text("Dear colleague, the files will follow.\n")
    status, printed, said = run("replicate", *(f"--use={u}" for u in use), "--out", "out")
    [error] = [line for line in said.splitlines() if "error:" in line]
    assert (status, printed) == (2, "")
    assert cause in error
    assert "Traceback" not in said
    assert not (tmp_path / "out").exists()


def test_the_shipped_results_cannot_be_overwritten(run):
    status, _, said = run("replicate", "--out", results.COMMITTED)
    assert status == 2
    assert "holds the shipped results" in said


def test_a_second_run_replaces_the_whole_set_of_files_and_keeps_the_first(tmp_path, monkeypatch):
    (tmp_path / "mine.csv").write_text("kept")
    for ours in ("first", "second"):
        found = {"claims_gershman": results.shipped("claims_gershman").assign(ours=ours)}
        found[f"{ours}_only"] = pd.DataFrame({"x": [1]})
        monkeypatch.setattr(rerun, "audit", lambda *_, found=found: dict(found))
        phrasesim.replicate(paper="gershman", out=tmp_path)
    now = {path.stem for path in tmp_path.glob("*.csv")}
    assert now == {"scorecard", "second_only", "mine"}
    assert {*pd.read_csv(tmp_path / "scorecard.csv")["ours"]} == {"second"}
    assert {*pd.read_csv(tmp_path / "old1" / "scorecard.csv")["ours"]} == {"first"}
    assert (tmp_path / "old1" / "first_only.csv").exists()
