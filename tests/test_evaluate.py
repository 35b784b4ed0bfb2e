import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr, spearmanr

from phrasesim import (
    Composer,
    PhrasesimError,
    PhrasesimWarning,
    by_distance,
    evaluate,
    load_network,
    load_space,
)
from phrasesim.evaluation import load_tasks
from phrasesim.evaluation.catalog import PRETRAINED
from phrasesim.evaluation.stored import StoredScores, write_scores
from phrasesim.evaluation.storing import store_scores
from phrasesim.stats import midranks

PAIRS = pd.DataFrame(
    [("a", "a b", 5), ("a", "b", 1), ("a b", "a b c", 4), ("c", "a b c", 2)],
    columns=["phrase1", "phrase2", "score"],
)


def letters(phrases):
    return np.array([[p.count(letter) for letter in "abcdefghilmnorst"] for p in phrases])


def length_gap(first, second):
    return [abs(len(a) - len(b)) for a, b in zip(first, second, strict=True)]


def value(table, subset, metric):
    return table.set_index(["subset", "metric"])["value"][subset, metric]


def test_own_pairs_against_values_worked_on_paper():
    cosines = [1 / 2**0.5, 0, 2 / 6**0.5, 1 / 3**0.5]
    assert list(evaluate(letters, pairs=PAIRS, per_item=True)["similarity"]) == pytest.approx(
        cosines
    )
    table = evaluate(letters, pairs=PAIRS)
    assert " ".join(table) == "task subset metric value low high n coverage left_out why"
    assert value(table, "all", "rho") == pytest.approx(1 - 6 * 2 / (4 * 15))


def test_vectors_and_an_encoder_agree():
    vectors = dict(zip("abc", np.eye(3), strict=True))
    pd.testing.assert_frame_equal(
        evaluate(vectors=vectors, pairs=PAIRS), evaluate(letters, pairs=PAIRS)
    )


def test_each_phrase_is_encoded_once_in_batches():
    class Model:
        batches = ()

        def encode(self, phrases):
            self.batches += (phrases,)
            return letters(phrases)

    evaluate(model := Model(), tasks="ranking", batch_size=64)
    assert list(map(len, model.batches)) == [64, 64, 22]
    assert len({phrase for batch in model.batches for phrase in batch}) == 150


def test_ranking_is_pearsons_r_of_midranks_with_mean_ranks(cohorts):
    items = evaluate(distance=length_gap, tasks="ranking", per_item=True)
    ranks = items.groupby("item")["similarity"].rank(ascending=False)
    people = cohorts["2019"].groupby(["item", "condition"])["rank"].mean()
    expected = pearsonr(ranks, items.join(people, on=["item", "condition"])["rank"])[0]
    table = evaluate(distance=length_gap, tasks="ranking")
    assert value(table, "2019", "r") == pytest.approx(expected)


def test_single_precision_noise_does_not_break_the_ties_of_a_bag_of_words(random_space):
    def noisy_sum(phrases):
        return np.array([sum(np.float32(random_space[w]) for w in p.split()) for p in phrases])

    def cosines(first, second):
        x, y = noisy_sum(first), noisy_sum(second)
        return ((x * y).sum(1) / np.linalg.norm(x, axis=1) / np.linalg.norm(y, axis=1)).tolist()

    tasks = load_tasks("ranking")
    exact = evaluate(vectors=random_space, tasks=tasks)
    for model in (
        {"model": noisy_sum},
        {"model": lambda phrases: noisy_sum(phrases).tolist()},
        {"similarity": cosines},
        {"similarity": lambda first, second: [5 * c for c in cosines(first, second)]},
        {"similarity": lambda first, second: [(1 + c) / 2 for c in cosines(first, second)]},
        {"distance": lambda first, second: [1 - c for c in cosines(first, second)]},
    ):
        pd.testing.assert_frame_equal(evaluate(**model, tasks=tasks), exact)


def test_close_double_precision_scores_keep_their_order():
    def barely_apart(first, second):
        return 1 + 1e-7 * np.sqrt(length_gap(first, second))

    close, apart = (evaluate(distance=d, tasks="ranking") for d in (barely_apart, length_gap))
    pd.testing.assert_frame_equal(close, apart)


def test_a_spacy_pipeline_as_an_encoder_is_sent_to_vectors():
    with pytest.raises(PhrasesimError, match="go in vectors="):
        evaluate(pytest.importorskip("spacy").blank("en"), pairs=PAIRS)


def test_downloaded_tasks_against_scipy(ratings, sts3k, msrpc):
    table = evaluate(distance=length_gap, tasks=["phrases", "sts3k", "paraphrase"])
    for rows, subset, column in (
        (ratings.query("phrase_type == 'v-obj'"), "v-obj", "rating"),
        (sts3k.query("subset == 'adversarial'"), "adversarial", "score"),
    ):
        expected = -spearmanr(length_gap(rows["phrase1"], rows["phrase2"]), rows[column])[0]
        assert value(table, subset, "rho") == pytest.approx(expected)
    assert value(table, "test", "accuracy_baseline") > 100 * msrpc["label"].mean()


def test_no_sentence_is_in_both_halves_of_sts3k(sts3k):
    sentences = sts3k.melt("half", ["phrase1", "phrase2"]).groupby("half")["value"].agg(set)
    assert not sentences["dev"] & sentences["test"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"model": lambda p: np.ones(len(p))}, "one row a phrase"),
        ({"model": lambda p: letters(p)[1:]}, "shape"),
        ({"model": lambda p: letters(p) * np.nan}, "NaN"),
        ({"model": lambda p: [["x"]] * len(p)}, "array of numbers"),
        ({"model": length_gap}, "similarity= or distance="),
        ({"similarity": letters}, "two lists"),
        ({"similarity": lambda a, b: np.array(a) != np.array(b)}, "pass it as distance="),
        ({"distance": lambda a, b: np.array(a) == np.array(b)}, "pass it as similarity="),
        ({"model": letters, "distance": length_gap}, "exactly one"),
        ({"model": letters, "tasks": "glue"}, "no task is named"),
    ],
)
def test_a_faulty_model_is_refused(arguments, cause):
    with pytest.raises(PhrasesimError, match=cause):
        evaluate(**arguments, pairs=PAIRS)


def test_constant_scores_are_reported_and_give_no_correlation():
    with pytest.warns(PhrasesimWarning, match="constant"):
        table = evaluate(lambda phrases: np.ones((len(phrases), 3)), pairs=PAIRS)
    assert np.isnan(value(table, "all", "rho"))


def test_missing_words_are_named_and_counted():
    with pytest.warns(PhrasesimWarning, match="lacks 1 distinct word.*such as c"):
        table = evaluate(vectors={"a": [1, 0], "b": [0, 1]}, pairs=PAIRS)
    assert table["coverage"][0] == 6 / 8


ABC = dict(zip("abc", np.eye(3), strict=True))
UNKNOWN = pd.DataFrame([("x", "a", 9), ("y z", "w", 9), ("?!", "b", 9)], columns=PAIRS.columns)


def cosines_or_none(first, second):
    sides = zip(letters(first).astype("f4"), letters(second).astype("f4"), strict=True)
    return [
        float(x @ y / np.linalg.norm(x) / np.linalg.norm(y)) if x.any() and y.any() else None
        for x, y in sides
    ]


@pytest.mark.filterwarnings("ignore:.*lacks")
@pytest.mark.parametrize(
    "model",
    [
        {"vectors": ABC},
        {"vectors": ABC, "measure": "euclidean"},
        {"vectors": ABC, "compose": "weighted_sum=0.5"},
        {"model": letters},
        {"model": lambda phrases: pd.Series(list(letters(phrases)))},
        {"similarity": by_distance(Composer(load_space(ABC), "sum"))},
        {"similarity": cosines_or_none},
        {"distance": lambda *sides: [c if c is None else 1 - c for c in cosines_or_none(*sides)]},
    ],
)
def test_pairs_that_cannot_be_scored_are_left_out_and_counted(model):
    table, clean = (evaluate(**model, pairs=p) for p in (pd.concat([UNKNOWN, PAIRS]), PAIRS))
    assert list(table["value"]) == pytest.approx(list(clean["value"])), "the baseline's too"
    assert table.loc[0, ["n", "left_out", "why"]].tolist() == [4, 3, "3 unscored by the model"]
    items = evaluate(**model, pairs=pd.concat([UNKNOWN, PAIRS]), per_item=True)
    assert items["similarity"].isna().tolist() == [True] * 3 + [False] * 4


@pytest.mark.filterwarnings("ignore:.*lacks")
def test_each_task_leaves_out_what_cannot_be_scored(ratings, msrpc, cohorts):
    tasks = load_tasks("ranking", "phrases", "paraphrase")
    blank = {task.second[row] for task in tasks.values() for row in (0, -1)}

    def encode(phrases):
        return letters(phrases) * np.array([[phrase not in blank] for phrase in phrases])

    table = evaluate(encode, tasks=tasks)
    items = evaluate(encode, tasks=tasks, per_item=True).dropna(subset="similarity")
    ranks = items.query("task == 'ranking'")
    assert set(ranks["item"]) == set(range(2, 30))
    assert value(table, "2019", "r") == pytest.approx(ranks["predicted"].corr(ranks["human_2019"]))
    assert table["why"][0] == "2 unscored by the model; 6 in incomplete items"
    for subset, rows in items.query("task == 'phrases'").groupby("subset"):
        single = rows.assign(ratings=rows["ratings"].str.split()).explode("ratings")
        expected = spearmanr(single["similarity"].round(9), single["ratings"].astype(float))[0]
        assert value(table, subset, "rho") == pytest.approx(expected)
    test = items.query("subset == 'test'")
    assert len(test) < 1725
    right = 100 * (test["predicted"] == test["human"]).mean()
    assert value(table, "test", "accuracy") == pytest.approx(right)
    sizes = table.groupby("subset")[["n", "left_out"]].first().sum(axis=1)
    assert sizes[["2015", "adj-n", "v-obj", "test"]].tolist() == [120, 108, 108, 1725]


@pytest.mark.filterwarnings("ignore:.*lacks")
def test_too_little_coverage_is_refused(random_space):
    with pytest.raises(PhrasesimError, match="only 2 of 5 pairs"):
        evaluate(vectors=ABC, pairs=pd.concat([UNKNOWN, PAIRS[:2]]))
    with pytest.raises(PhrasesimError, match="at least 50%"):
        evaluate(vectors=random_space.subset("a an the in on of front behind"), tasks="ranking")


def test_stored_scores_remember_what_could_not_be_scored(tmp_path):
    pairs = pd.concat([UNKNOWN[:1], PAIRS])
    write_scores(tmp_path / "s.json", {}, pairs.assign(similarity=[np.nan, 5, 1, 4, 2]), False)
    table = evaluate(str(tmp_path / "s.json"), pairs=pairs)
    assert table.loc[0, ["value", "n", "left_out"]].tolist() == pytest.approx([1, 4, 1])


def test_rows_that_the_file_lacks_are_counted(tmp_path):
    (tmp_path / "p.csv").write_text(PAIRS.to_csv(index=False) + "a,c,\n")
    table = evaluate(letters, pairs=tmp_path / "p.csv")
    assert table.loc[0, ["n", "left_out", "why"]].tolist() == [4, 1, "1 unrated"]


def test_a_network_is_refused_with_other_vectors():
    space = load_space("nlm-100")
    for network in ("rae-nlm", load_network("rae-nlm")):
        with pytest.raises(PhrasesimError, match="trained on other word vectors"):
            evaluate(vectors=space.randomized(), compose=network, tasks="ranking")
    copy = dict(zip(space.keys, space.matrix.round(5), strict=True))
    own, copied = (evaluate(vectors=v, compose="rae-nlm", tasks="ranking") for v in (space, copy))
    assert copied["value"][0] == pytest.approx(own["value"][0])


def test_a_function_of_two_vectors_composes():
    pairs = PAIRS.assign(phrase1=["a b", "b a", "a c", "c a"], phrase2="a")
    items = evaluate(vectors=ABC, compose=lambda u, v: u + 2 * v, pairs=pairs, per_item=True)
    assert list(items["similarity"]) == pytest.approx(np.array([1, 2, 1, 2]) / 5**0.5)


def test_own_stimuli_of_any_shape_with_their_faults(tmp_path):
    (tmp_path / "s.csv").write_text(
        "item,condition,phrase\n1,base,a b\n1,x,b a\n1,y,a c\n2,base,c d\n2,x,d c\n2,y,a c\n"
    )
    with pytest.warns(PhrasesimWarning) as said:
        table = evaluate(letters, stimuli=tmp_path / "s.csv")
    assert dict(zip(table["subset"], table["value"], strict=True)) == {"x": 1, "y": 2}
    assert "duplicates" in str(said[0].message)
    assert "base, x share a bag of words in 2" in str(said[1].message)


@pytest.mark.parametrize("sentence", ["The cat sat on the mat", "Dogs play in parks."])
@pytest.mark.parametrize("model", ["rae", "scene"])
def test_free_sentences_name_the_parse_extra(monkeypatch, model, sentence):
    monkeypatch.setenv("PHRASESIM_PARSER", "no-such-pipeline")
    with pytest.raises(PhrasesimError, match="'parse' extra"):
        evaluate(model, pairs=PAIRS.assign(phrase1=sentence, phrase2="a cat"))


@pytest.mark.parametrize("name", PRETRAINED)
def test_stored_scores_say_where_they_came_from(name):
    stored = StoredScores(name)
    assert stored.record["repository"] == PRETRAINED[name][1]
    assert len(stored.record["revision"]) == 40
    with pytest.raises(PhrasesimError, match="holds no score"):
        stored(["never"], ["scored"])


def test_minilms_stored_scores_are_what_it_computes(minilm):
    live = evaluate(minilm, tasks="ranking", per_item=True)
    stored = StoredScores("minilm")(live["phrase1"], live["phrase2"])
    np.testing.assert_allclose(live["similarity"], stored, atol=1e-5)


def test_score_stores_what_evaluate_computes(run, tmp_path, sts3k):
    tasks = "--task", "ranking", "--task", "gs2011"
    assert run("score", "nlm-50", *tasks, "--out", tmp_path)[0] == 0
    file = tmp_path / "nlm-50.json"
    assert (
        StoredScores(file).record["command"]
        == f"phrasesim score nlm-50 {' '.join(tasks)} --out DIR"
    )
    live, stored = (
        pd.read_csv(io.StringIO(run("evaluate", "--model", model, *tasks, "--format", "csv")[1]))
        for model in ("nlm-50", file)
    )
    pd.testing.assert_frame_equal(*(t.drop(columns="coverage") for t in (live, stored)), atol=1e-4)
    status, _, error = run("evaluate", "--model", file, "--task", "ks2013")
    assert (status, error.count("\n")) == (2, 1)
    assert "holds no score" in error


def test_a_second_score_adds_to_the_first_unless_the_model_has_changed(run, tmp_path, ratings):
    tasks, vectors = load_tasks("ranking", "phrases"), tmp_path / "v.txt"
    words = {word for task in tasks.values() for word in " ".join(task.phrases()).split()}

    def score(task, seed):
        rng = np.random.default_rng(seed)
        vectors.write_text("".join(f"{w} {rng.normal()} {rng.normal()}\n" for w in sorted(words)))
        status, _, said = run("score", vectors, "--task", task, "--out", tmp_path / "out")
        assert status == 0
        return said, sorted(file.name for file in (tmp_path / "out").glob("*.json"))

    score("ranking", 0)
    assert score("phrases", 0)[1] == score("ranking", 0)[1] == ["v.txt.json"]
    both = (tmp_path / "out/v.txt.json").read_bytes()
    stored = evaluate(str(tmp_path / "out/v.txt.json"), tasks=tasks, per_item=True)
    live = evaluate(vectors=vectors, tasks=tasks, per_item=True)
    np.testing.assert_allclose(stored["similarity"], live["similarity"], atol=1e-6)

    said, files = score("ranking", 1)
    assert files == ["v.txt.json", "v.txt.old1.json"]
    assert "v.txt.old1.json" in said
    assert (tmp_path / "out/v.txt.old1.json").read_bytes() == both
    assert "v.txt.old2.json" in score("phrases", 2)[1], "though no pair is in both runs"


def test_two_score_runs_at_once_keep_both_tasks(tmp_path, ratings):
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(store_scores, "nlm-50", tmp_path, [t]) for t in ("ranking", "phrases")]
    [file] = {run.result() for run in runs}
    assert list(tmp_path.glob("*.json")) == [file]
    for task in load_tasks("ranking", "phrases").values():
        assert np.isfinite(StoredScores(file)(task.first, task.second)).all()


def test_score_keeps_a_file_of_another_kind(run, tmp_path):
    (tmp_path / "sum.json").write_text('{"my": "notes"}')
    assert run("score", "sum", "--task", "ranking", "--out", tmp_path)[0] == 0
    assert (tmp_path / "sum.old1.json").read_text() == '{"my": "notes"}'


def test_rho_is_scipys_on_the_scores_however_they_are_spread(sts3k):
    model = {"vectors": "sds", "compose": "product", "measure": "euclidean", "tasks": "sts3k"}
    with pytest.warns(PhrasesimWarning, match="lacks"):
        table, items = evaluate(**model), evaluate(**model, per_item=True)
    for subset, rows in items.dropna(subset="similarity").groupby("subset"):
        expected = spearmanr(rows["similarity"], rows["human"])[0]
        assert value(table, subset, "rho") == pytest.approx(expected, abs=1e-3)


def test_close_single_precision_scores_keep_their_order():
    names = [str(number) for number in range(3000)]
    close = np.linspace(0.9995, 0.9999, 3000, dtype=np.float32)
    pairs = pd.DataFrame({"phrase1": names, "phrase2": [f"{n}b" for n in names], "score": close})
    table = evaluate(
        similarity=lambda first, _: close[[int(a.strip("b")) for a in first]],
        pairs=pairs,
        columns="1,2,3",
    )
    assert value(table, "all", "rho") > 0.9999


def test_stored_single_precision_scores_keep_their_ties(tmp_path):
    scored = PAIRS[:2].assign(similarity=np.float32([0.9999999, 1]))
    write_scores(tmp_path / "s.json", {"precision": "float32"}, scored, keep_old=False)
    scores = StoredScores(tmp_path / "s.json")(scored["phrase1"], scored["phrase2"])
    assert midranks(scores).tolist() == [1.5, 1.5]


@pytest.mark.parametrize(
    "text",
    [
        '{"format_version": "1", "scores": {}}',
        '{"format_version": 1, "scores": {"4766fd4e9032": "0.25"}}',
        '{"format_version": 1, "scores": {"4766fd4e9032": NaN}}',
        '{"format_version": 1, "scores": [0.25]}',
        '{"format_version": 1, "scores": {"47',
        '{"format_version": 1}',
        "[1]",
        "",
    ],
)
def test_damaged_stored_scores_are_one_line(run, tmp_path, text):
    (tmp_path / "s.json").write_text(text)
    status, _, error = run("evaluate", "--model", tmp_path / "s.json", "--task", "ranking")
    assert (status, error.count("\n")) == (2, 1)
    assert "s.json" in error


@pytest.fixture
def answers(cohorts):
    return cohorts["2015"].query("participant <= 3 and item <= 4").reset_index(drop=True)


def test_stimuli_and_rankings_may_be_tables(answers, stimuli, tmp_path):
    answers.to_csv(tmp_path / "a.csv", index=False)
    with pytest.warns(PhrasesimWarning, match="share a bag"):
        table = evaluate(letters, stimuli=stimuli, rankings=answers)
    pd.testing.assert_frame_equal(table, evaluate(letters, rankings=tmp_path / "a.csv"))
    assert table["n"][0] == 16


def test_advice_about_rankings_can_be_followed(answers, run, tmp_path):
    expected = evaluate("sum", rankings=answers)
    unknown_item = answers[:4].assign(item=101)
    other_task = answers.assign(rank=5 - answers["rank"], task="transformation")
    for extra, flags, keywords, cause in (
        (unknown_item, ["--skip-invalid"], {"skip_invalid": True}, "item 101"),
        (other_task, ["--ranking-task", "similarity"], {"ranking_task": "similarity"}, "task"),
    ):
        pd.concat([answers.assign(task="similarity"), extra]).fillna("similarity").to_csv(
            tmp_path / "a.csv", index=False
        )
        command = "evaluate", "--model", "sum", "--rankings", tmp_path / "a.csv"
        status, _, error = run(*command)
        assert (status, error.count("\n")) == (2, 1)
        assert all(part in error for part in (cause, flags[0], f"{min(keywords)}="))
        assert run(*command, *flags)[0] == 0
        table = evaluate("sum", rankings=tmp_path / "a.csv", **keywords)
        pd.testing.assert_frame_equal(table.drop(columns="why"), expected.drop(columns="why"))
        assert table["why"][0], "what was set aside is counted"


def test_columns_pick_the_pairs_from_any_table(run, tmp_path):
    PAIRS.set_axis(["x", "y", "z"], axis=1).assign(n=4)[["n", "z", "x", "y"]].to_csv(
        tmp_path / "p.csv", index=False
    )
    for columns in ("x,y,z", [3, 4, 2]):
        table = evaluate(letters, pairs=tmp_path / "p.csv", columns=columns)
        pd.testing.assert_frame_equal(table, evaluate(letters, pairs=PAIRS))
    options = "--pairs", tmp_path / "p.csv", "--columns", "3,4,2"
    assert run("evaluate", "--vectors", "nlm-50", *options)[0] == 0
