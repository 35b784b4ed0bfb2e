"""Paired comparisons, and per-item rows from which the summary can be recomputed."""

import io
import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cosine
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import accuracy_score, f1_score

from phrasesim import PhrasesimError, PhrasesimWarning
from phrasesim.datasets import sources
from phrasesim.evaluation import compare, evaluate, load_tasks
from phrasesim.evaluation.stored import StoredScores
from phrasesim.models.scorers import letter_overlap, word_overlap

HEADER = (
    "task,subset,metric,model,value,low,high,difference,difference_low,difference_high,p,"
    "n,coverage,left_out,why"
)


def letters(phrases):
    return np.array([[p.count(letter) for letter in "abcdefghilmnorst"] for p in phrases])


#: Numbered phrases would otherwise be refused as IDs.
BY_PLACE = "1,2,3"


def numbered(truth):
    """Pairs whose phrases are their row numbers, so that a scorer can look anything up."""
    rows = range(len(truth))
    phrases = {"phrase1": [f"a{row}" for row in rows], "phrase2": [f"b{row}" for row in rows]}
    return pd.DataFrame(phrases).assign(score=truth)


def looking_up(values):
    return lambda first, second: values[[int(phrase[1:]) for phrase in first]]


@pytest.fixture
def pairs_file(tmp_path):
    rows = ["cat,kitten,9", "cat,car,2", "dog,puppy,8", "tea,coffee,7", "sun,spoon,1", "man,boy,6"]
    (tmp_path / "pairs.csv").write_text("\n".join(["phrase1,phrase2,score", *rows]))
    return tmp_path / "pairs.csv"


def test_the_interval_of_a_difference_is_paired():
    rng = np.random.default_rng(0)
    truth, shared = rng.normal(size=(2, 150))
    worse, better = truth + shared, truth + 0.9 * shared
    models = {"worse": looking_up(worse), "better": looking_up(better)}
    table = compare(models, pairs=numbered(truth), columns=BY_PLACE)
    assert ",".join(table) == HEADER
    first, second = table.to_dict("records")

    def gap(rows):
        return spearmanr(better[rows], truth[rows])[0] - spearmanr(worse[rows], truth[rows])[0]

    gaps = [gap(rows) for rows in rng.integers(150, size=(300, 150))]
    assert second["difference"] == pytest.approx(gap(np.arange(150)))
    bounds = second["difference_low"], second["difference_high"]
    assert bounds == pytest.approx(np.percentile(gaps, [2.5, 97.5]), abs=0.004)
    assert second["low"] < first["value"], "the two intervals overlap, yet the gain is clear"
    assert second["p"] < 0.001
    assert np.isnan([first["difference"], first["p"]]).all()


def test_equally_good_models_seldom_differ(monkeypatch):
    monkeypatch.setattr("gc.collect", lambda: 0)  # statsmodels calls it, and it is slow
    rng = np.random.default_rng(0)
    p = []
    for truth, one, other in rng.normal(size=(40, 3, 30)):
        models = {"one": looking_up(truth + one), "other": looking_up(truth + other)}
        p.append(compare(models, pairs=numbered(truth), columns=BY_PLACE)["p"][1])
    assert np.mean(np.array(p) < 0.05) <= 0.1
    assert 0.4 < np.mean(p) < 0.65


def test_p_is_corrected_for_the_number_of_differences():
    truth, one, other = np.random.default_rng(1).normal(size=(3, 60))
    models = {"one": looking_up(truth + 2 * one), "other": looking_up(truth + other)}
    alone = compare(models, pairs=numbered(truth), columns=BY_PLACE)["p"][1]
    table = compare(models | {"again": models["one"]}, pairs=numbered(truth), columns=BY_PLACE)
    assert list(table["p"][1:]) == pytest.approx([2 * alone, 1])
    assert list(table.loc[2, "difference":"difference_high"]) == [0, 0, 0]


def test_models_of_every_kind_get_the_scores_that_evaluate_gives(random_space):
    def apart(first, second):
        return -letter_overlap(first, second)

    ways = {
        "encoder": (letters, {"model": letters}),
        "scorer": (word_overlap, {"similarity": word_overlap}),
        "distance": ({"distance": apart}, {"distance": apart}),
        "space": (random_space, {"vectors": random_space}),
        "name": ("stored:bert", {"similarity": StoredScores("bert")}),
        "composed": ("product:nlm-50", {"vectors": "nlm-50", "compose": "product"}),
    }
    tasks = load_tasks("ranking")
    table = compare({name: way[0] for name, way in ways.items()}, tasks=tasks)
    for name, (_, arguments) in ways.items():
        alone = evaluate(**arguments, tasks=tasks).query("metric == 'r'")
        columns = ["value", "low", "high"]
        np.testing.assert_allclose(table[table["model"] == name][columns], alone[columns])
    with pytest.raises(PhrasesimError, match=re.escape("b: this similarity makes")) as refusal:
        compare({"a": letters, "b": apart}, tasks=tasks)
    assert "{'distance': model}" in str(refusal.value)


def test_a_default_task_that_one_model_cannot_do_is_left_out_for_all(monkeypatch, ratings, sts3k):
    monkeypatch.setattr("phrasesim.evaluation.selection.DEFAULT_TASKS", ("ranking", "sts3k"))
    with pytest.warns(PhrasesimWarning, match="sts3k was left out"):
        table = compare(["stored:bert", "stored:judge-SmolLM2-135M-Instruct-same"])
    assert set(table["task"]) == {"ranking"}


@pytest.mark.filterwarnings("ignore:.*lacks")
def test_models_are_compared_on_the_pairs_that_all_can_score():
    rng = np.random.default_rng(0)
    pairs = numbered(rng.normal(size=30))
    vectors = {word: rng.normal(size=4) for word in [*pairs["phrase1"], *pairs["phrase2"]]}
    lacking = {"one": ["a0", "a1"], "other": ["b1", "b2", "b3"]}
    models = {
        name: {w: v for w, v in vectors.items() if w not in lacking[name]} for name in lacking
    }
    table = compare(models, pairs=pairs, columns=BY_PLACE)
    cosines = [1 - cosine(vectors[a], vectors[b]) for a, b, _ in pairs[4:].to_numpy()]
    assert list(table["value"]) == pytest.approx([spearmanr(cosines, pairs["score"][4:])[0]] * 2)
    assert table[["n", "left_out"]].to_numpy().tolist() == [[26, 4], [26, 4]]
    assert list(table["coverage"]) == pytest.approx([58 / 60, 57 / 60])
    assert table["why"][1] == "3 unscored by the model; 1 unscored by another model"
    assert table["difference"][1] == 0


def test_the_command_prints_and_draws(run, pairs_file, tmp_path):
    command = "compare", "nlm-50", "product:nlm-50", "--pairs", pairs_file
    status, out, _ = run(*command, "--format", "csv", "--plot", tmp_path / "new/figure.svg")
    assert (status, out.splitlines()[0].lstrip("\ufeff")) == (0, HEADER)
    assert list(pd.read_csv(io.StringIO(out))["model"]) == ["nlm-50", "product:nlm-50"]
    assert "product:nlm-50" in (tmp_path / "new/figure.svg").read_text()
    assert r"\raggedright nlm-50 & $" in run(*command, "--format", "latex")[1]


def test_models_take_labels_and_other_equals_signs_stay(run, pairs_file, tmp_path):
    words = set(re.findall("[a-z]+", pairs_file.read_text()))
    (tmp_path / "lr=1.txt").write_text("".join(f"{w} 1 {len(w)}\n" for w in words))
    given = ["Ours w/ ×=product:nlm-50", "dilation=4:nlm-50", "dilation=dilation=4:nlm-50"]
    given += [f"product:{tmp_path}/lr=1.txt", f"Mine={tmp_path}/lr=1.txt"]
    status, out, _ = run("compare", *given, "--pairs", pairs_file, "--format", "csv")
    table = pd.read_csv(io.StringIO(out))
    assert status == 0
    assert list(table["model"]) == ["Ours w/ ×", given[1], "dilation", given[3], "Mine"]
    assert table["value"][1] == table["value"][2]


def test_the_figure_fits_a_column_with_real_fonts_and_spares_another_file(tmp_path):
    (tmp_path / "paper.pdf").write_text("my paper")
    draw = partial(compare, ["stored:bert", "stored:minilm"], tasks="ranking")
    with pytest.warns(PhrasesimWarning, match="kept as"):
        draw(plot=tmp_path / "paper.pdf")
    draw(plot=tmp_path / "paper.pdf")
    draw(plot=tmp_path / "figure.svg")
    pdf = (tmp_path / "paper.pdf").read_bytes()
    assert float(re.search(rb"/MediaBox \[ 0 0 (\S+)", pdf)[1]) <= 3.3 * 72
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf
    assert "Human ceiling" in (tmp_path / "figure.svg").read_text()
    assert [file.read_text() for file in tmp_path.glob("*.old*")] == ["my paper"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nlm-50", "two models or more"),
        ("nlm-50 nlm-50", "named twice"),
        ("A=nlm-50 A=sum", "A is named twice"),
        ("nlm-50 A=", "NAME=MODEL"),
        ("nlm-50 nothing", "no model is named 'nothing'"),
        ("nlm-50 sum --task glue", "gs2011, ks2013, sick, stsb"),
        ("nlm-50 sum --prompt scale", "judge:NAME"),
        ("nlm-50 sum --plot figure.docx", ".png, .svg, .pdf"),
        ("nlm-50 sum --pairs input.svg --plot ./input.svg", "would replace the input"),
        ("nlm-50 product:input.svg --plot input.svg", "would replace the input"),
    ],
)
def test_a_mistake_is_one_line(run, pairs_file, monkeypatch, arguments, cause):
    monkeypatch.chdir(pairs_file.parent)
    (pairs_file.parent / "input.svg").write_text(pairs_file.read_text())
    status, _, error = run("compare", "--pairs", pairs_file, *arguments.split())
    [message] = [line for line in error.splitlines() if not line.startswith("read ")]
    assert status == 2
    assert cause in message
    assert (pairs_file.parent / "input.svg").read_text() == pairs_file.read_text()


def test_the_printed_pairs_are_enough_to_recompute_the_summary(ratings, sts3k, msrpc):
    tasks = load_tasks("ranking", "phrases", "paraphrase", "sts3k")
    printed = evaluate(similarity=letter_overlap, tasks=tasks, per_item=True).to_csv()
    items = dict(list(pd.read_csv(io.StringIO(printed), low_memory=False).groupby("task")))

    def rho(rows, human="human"):
        return spearmanr(rows["similarity"], rows[human].astype(float))[0]

    found = {}
    rows = items["ranking"]
    ranks = rows.groupby("item")["similarity"].rank(ascending=False)
    assert list(ranks) == list(rows["predicted"])
    for cohort in ("2015", "2019"):
        found[cohort, "r"] = pearsonr(ranks, rows[f"human_{cohort}"])[0]
    for condition, mean in ranks.groupby(rows["condition"]).mean().items():
        found[condition, "mean_rank"] = mean
    for subset, rows in items["phrases"].groupby("subset"):
        single = rows.assign(ratings=rows["ratings"].str.split()).explode("ratings")
        found[subset, "rho"], found[subset, "rho_items"] = rho(single, "ratings"), rho(rows)
    rows = items["paraphrase"].query("subset == 'test'")
    found["test", "accuracy"] = 100 * accuracy_score(rows["human"], rows["predicted"])
    found["test", "f1"] = 100 * f1_score(rows["human"], rows["predicted"])
    for subset, rows in items["sts3k"].groupby("subset"):
        found[subset, "rho"] = rho(rows)
        found[subset, "rho_test_half"] = rho(rows.query("half == 'test'"))

    summary = evaluate(similarity=letter_overlap, tasks=tasks)
    summary = summary[~summary["metric"].str.contains("baseline|ceiling")]
    assert found == pytest.approx(summary.set_index(["subset", "metric"])["value"].to_dict())


@pytest.mark.parametrize(
    ("name", "pairs", "groups"),
    [("gs2011", 199, 103), ("ks2013", 108, 108), ("sick", 9840, 613), ("stsb", 1140, 941)],
)
def test_a_declared_benchmark_has_every_line_of_its_file(sts3k, name, pairs, groups):
    file = sources.benchmark_files(everything=True)[sources.rated_benchmarks()[name]["file"]]
    lines = [line.split(";") for line in sources.locate(file).read_text("utf-8").splitlines()]
    task = load_tasks(name)[name]
    assert (len(lines), task.about["group"].nunique()) == (pairs, groups)
    assert list(zip(task.first, task.second, task.about["human"], strict=True)) == [
        (first, second, float(score)) for first, second, score in lines
    ]


def test_a_benchmark_is_one_declaration(run, tmp_path, monkeypatch):
    (tmp_path / "new.tsv").write_text("9\tcat\tkitten\n2\tcat\tcar\n8\tdog\tpuppy\n1\tsun\tspoon\n")
    monkeypatch.setenv("PHRASESIM_MIRROR", str(tmp_path))
    entry = {
        "file": "new.tsv",
        "sha256": sources.Source("", "", []).digest(tmp_path / "new.tsv"),
        "urls": [],
        "read": {"sep": "\t", "names": ["score", "phrase1", "phrase2"]},
    }
    monkeypatch.setitem(sources.rated_benchmarks(), "new", entry)
    assert "new" in run("evaluate", "--help")[1]
    status, out, _ = run("evaluate", "--vectors", "nlm-50", "--task", "new", "--format", "csv")
    first = pd.read_csv(io.StringIO(out)).iloc[0]
    assert (status, *first[["task", "subset", "metric", "n"]]) == (0, "new", "all", "rho", 4)
