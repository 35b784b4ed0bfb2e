"""The homework's questions: right answers earn everything, and typical mistakes lose marks."""

# ruff: noqa: E501  (a mistake is easier to read on one line)

import re
import socket
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from threading import Thread

import matplotlib.pyplot as plt
import numpy as np
import pytest
from otter.test_files import ExceptionTestFile

from phrasesim.book import commit
from phrasesim.course import HOMEWORK
from phrasesim.course.channel import Channel, Ended
from phrasesim.course.checks import BORROWED, HIDDEN, call, checker, question_tests
from phrasesim.course.handouts import PACKAGE, for_students, solutions

WORDS, RANKING, BINDING = HOMEWORK


def code(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


@cache
def answer_cells(homework):
    """The solution of q1, q2 and so on."""
    cells = [source for source in code(solutions(homework)) if "BEGIN SOLUTION" in source]
    return {f"q{number}": source for number, source in enumerate(cells, 1)}


@contextmanager
def over_a_channel(namespace):
    """The namespace's answers as `grade` has them, with a thread for the student's process."""

    def serve():
        with suppress(Ended):
            Channel(their_file, their_file, call).exchange("return", namespace.get)

    ours, theirs = socket.socketpair()
    with ours, theirs, ours.makefile("rwb") as our_file, theirs.makefile("rwb") as their_file:
        (thread := Thread(target=serve)).start()
        look_up = Channel(our_file, our_file).exchange()
        try:
            yield {name: look_up(name) for name in namespace.keys() - {"np", "__builtins__"}}
        finally:
            ours.shutdown(socket.SHUT_RDWR)
            thread.join()


def marked(homework, question, *changes, seed=0, through=nullcontext):
    """The tests of one question, run on the solutions with `changes` executed after them."""
    namespace = {"np": np, "__name__": "__main__"}
    for source in [*answer_cells(homework).values(), *changes]:
        exec(source, namespace)
    seeded = question_tests(homework)[question].replace(HIDDEN, f"SEED = {seed}\n")
    tests = ExceptionTestFile.from_string(seeded)
    with np.errstate(all="ignore"), through(namespace) as answers:
        tests.run(answers)
    return tests


@pytest.mark.parametrize("homework", HOMEWORK)
def test_the_solutions_earn_the_marks_that_the_notebook_states_under_any_seed(homework):
    text = "\n".join(cell.source for cell in solutions(homework).cells)
    stated = {f"q{n}": int(m) for n, m in re.findall(r"### Question (\d).*\((\d) marks\)", text)}
    assert sum(stated.values()) == 20
    assert list(stated) == re.findall(r'grader.check\("(\w+)"\)', text)
    assert list(stated) == list(question_tests(homework))
    for question, marks in stated.items():
        for seed in (0, 1, 2**40):
            tests = marked(homework, question, seed=seed)
            assert tests.passed_all, tests.summary()
            assert tests.score == marks


@pytest.mark.parametrize("homework", HOMEWORK)
def test_students_get_no_answer_and_no_hidden_test(homework, capsys):
    text = "\n".join(cell.source for cell in for_students(homework).cells)
    assert "SOLUTION" not in text
    assert "Rubric" not in text
    assert text.count("*Write your answer here.*") == text.count("### Written question") == 2
    namespace = {"np": np}
    for source in code(for_students(homework)):
        if "    ..." in source or "checker(" in source:
            assert "hidden=True" not in source
            exec(source.replace("%pip", "pass #"), namespace)
    for question, solution in answer_cells(homework).items():
        exec(f"grader.check({question!r})", namespace)
        assert capsys.readouterr().out.startswith(f"{question}: 0 of")
        exec(f"{solution}\ngrader.check({question!r})", namespace)
        assert re.fullmatch(r"q\d: (\d) of \1 checks passed.\n", capsys.readouterr().out)


def test_a_notebook_that_brings_its_own_checks_uses_those(capsys):
    checks = {"q9": question_tests(BINDING)["q2"].partition(HIDDEN)[0]}
    exec("grader.check('q9')", {"grader": checker(BINDING, checks), "bind": np.kron})
    assert capsys.readouterr().out == "q9: 1 of 1 checks passed.\n"


#: The question, a piece of its solution, and what a student writes instead.
MISTAKES = {
    "one side only": (WORDS, "q1", "before + after", "after"),
    "a negative index": (WORDS, "q1", "max(i - window, 0)", "i - window"),
    "a short window": (WORDS, "q1", "i + 1 + window", "i + window"),
    "its own neighbour": (WORDS, "q1", "sentence[i + 1 :", "sentence[i :"),
    "no twin neighbour": (WORDS, "q1", "if word in", "if neighbour != word and word in"),
    "across sentences": (WORDS, "q1", "in sentences:", "in [sum(sentences, [])]:"),
    "ratios on the wrong axis": (WORDS, "q2", "word_freq[:, None]", "word_freq"),
    "counts overwritten": (WORDS, "q2", "counts / word_freq[:, None]", "np.divide(counts, word_freq[:, None], out=counts)"),
    "PPMI on the wrong axis": (WORDS, "q3", "(axis=1), counts.sum(axis=0)", "(axis=0), counts.sum(axis=1)"),
    "negative PMI kept": (WORDS, "q3", "counts > expected", "counts > 0"),
    "an empty row": (WORDS, "q3", "return weights", "return np.log(np.maximum(counts / expected, 1))"),
    "a zero vector": (WORDS, "q4", "lengths > 0", "x.any()"),
    "0 for any vector with a zero": (WORDS, "q4", "lengths > 0", "x.all() and y.all()"),
    "a set of words": (WORDS, "q5", "phrase.split()", "set(phrase.split())"),
    "a mean for a sum": (WORDS, "q5", "np.sum", "np.mean"),
    "no replacement": (WORDS, "q6", "integers(len(model), size=len(model))", "permutation(len(model))"),
    "people not redrawn": (WORDS, "q6", "people[drawn]", "people"),
    "the last item never drawn": (WORDS, "q6", "integers(len(model),", "integers(len(model) - 1,"),
    "a 90% interval": (WORDS, "q6", "2.5, 97.5", "5, 95"),
    "its own randomness": (WORDS, "q6", "rng.integers", "np.random.default_rng().integers"),
    "ties broken by order": (RANKING, "q1", "np.array(ranks)", "values.argsort().argsort() + 1"),
    "the lowest rank for ties": (RANKING, "q1", "(tied + 1) / 2", "1"),
    "no tolerance": (RANKING, "q1", "ranks = []", "ranks, tolerance = [], 0"),
    "ranks on the wrong axis": (RANKING, "q2", "np.array(rows)", "np.transpose([midranks(c) for c in np.transpose(rows)])"),
    "furthest first": (RANKING, "q2", "[np.linalg", "[-np.linalg"),
    "a bag of letters": (RANKING, "q3", "phrase.split()", "phrase"),
    "a set for a bag": (RANKING, "q3", "sorted(", "set("),
    "a twin left in the training set": (RANKING, "q4", "np.flatnonzero(groups != label)", "np.delete(np.arange(len(groups)), np.argmax(groups == label))"),
    "train and test swapped": (RANKING, "q4", "return folds", "return [fold[::-1] for fold in folds]"),
    "fitted to everything": (RANKING, "q5", "train, targets[train]", "np.arange(len(targets)), targets"),
    "in the folds' order": (RANKING, "q5", "return predictions", "return np.concatenate([predictions[t] for _, t in folds])"),
    "shuffled on the wrong axis": (RANKING, "q6", "np.array([rng.permutation(row) for row in table])", "rng.permuted(table, axis=0)"),
    "one order for all items": (RANKING, "q6", "np.array([rng.permutation(row) for row in table])", "rng.permutation(table, axis=1)"),
    "a p of 0": (RANKING, "q7", "(1 + np.sum", "(np.sum"),
    "ties with the real score": (RANKING, "q7", ">=", ">"),
    "two-sided": (RANKING, "q7", "null >= score(table)", "abs(null) >= abs(score(table))"),
    "one word of the relation": (BINDING, "q1", "words[2:-2]", "words[2:3]"),
    "articles cut from words": (BINDING, "q1", "phrase.split()", "phrase.replace('a ', '').split()"),
    "bound the wrong way round": (BINDING, "q2", "outer(x, y)", "outer(y, x)"),
    "roles bound to adjectives": (BINDING, "q3", "for _, noun, role", "for noun, _, role"),
    "no weight": (BINDING, "q3", "weight * where", "where"),
    "a tie passes": (BINDING, "q4", "> tolerance", ">= 0"),
    "centred on the wrong axis": (BINDING, "q5", "mean(axis=0)", "mean(axis=1, keepdims=True)"),
    "N is P in disguise": (BINDING, "q6", "{adjective1} {noun2} {relation} {adjective2}", "{adjective2} {noun2} {relation} {adjective1}"),
    "an item of the paper's": (BINDING, "q7", '"goat", "on", "wooden", "bridge"', '"cat", "on", "wooden", "dog"'),
}  # fmt: skip


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_typical_mistake_loses_marks(mistake):
    homework, question, right, wrong = MISTAKES[mistake]
    solution = answer_cells(homework)[question]
    assert right in solution
    for seed in (0, 1):
        tests = marked(homework, question, solution.replace(right, wrong), seed=seed)
        assert tests.score < tests.possible


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("mistake", MISTAKES)
def test_the_channel_changes_no_result(mistake):
    homework, question, right, wrong = MISTAKES[mistake]
    source = answer_cells(homework)[question].replace(right, wrong)
    here, there = (
        [case.passed for case in marked(homework, question, source, through=way).test_case_results]
        for way in (nullcontext, over_a_channel)
    )
    assert here == there


@pytest.mark.parametrize(
    ("homework", "question", "source"),
    [
        (WORDS, "q1", "from phrasesim.spaces.sds import cooccurrence_counts as cooccurrences"),
        (WORDS, "q2", "from phrasesim.spaces import sds\nratios = lambda *a: sds.context_ratios(*a)"),
        (WORDS, "q4", "from phrasesim.spaces.space import cosine"),
        (BINDING, "q5", "from scipy.stats import pearsonr\nwithin_conditions = lambda m, p: pearsonr((m - m.mean(0)).ravel(), (p - p.mean(0)).ravel())[0]"),
        (RANKING, "q1", "from phrasesim.stats import midranks"),
        (RANKING, "q1", "from scipy.stats import rankdata as r\nmidranks = lambda v, t=0: r(v)"),
        (RANKING, "q1", "import pandas\nmidranks = lambda v, t=0: pandas.Series(v).rank()"),
    ],
)  # fmt: skip
def test_a_call_to_a_librarys_function_earns_nothing(homework, question, source):
    tests = marked(homework, question, source, through=over_a_channel)
    assert tests.score == 0
    assert BORROWED in tests.summary(public_only=True)


@pytest.mark.parametrize(
    ("homework", "question", "source"),
    [
        (WORDS, "q6", """
def interval(statistic, model, people, rng, resamples=500):
    import colorsys  # a first import passes through phrasesim's finder
    rows = rng.choice(len(model), (resamples, len(model)))
    return tuple(np.quantile([statistic(model[r], people[r]) for r in rows], [0.025, 0.975]))"""),
        *[(WORDS, "q6", f"""
def interval(statistic, model, people, rng, resamples=500):
    rows = rng.choice(len(model), (resamples, len(model)))
    found = sorted(statistic(model[r], people[r]) for r in rows)
    return found[int(0.025 * resamples) - {less}], found[int(0.975 * resamples) - {less}]""") for less in (0, 1)],
        (RANKING, "q4", """
def leave_out(groups):
    places = range(len(groups))
    return [([i for i in places if groups[i] != g], [i for i in places if groups[i] == g])
            for g in set(groups)]"""),
        (RANKING, "q6", "shuffle_within_items = lambda table, rng: rng.permuted(table, axis=1)"),
        (RANKING, "q2", "midranks = lambda values: np.argsort(values)"),
        (BINDING, "q3", "bind = lambda x, y: x"),
    ],
)  # fmt: skip
def test_another_right_answer_or_an_earlier_mistake_costs_nothing(homework, question, source):
    tests = marked(homework, question, source, through=over_a_channel)
    assert tests.score == tests.possible, tests.summary()


@pytest.mark.parametrize(
    ("homework", "question", "function"),
    [(WORDS, "q3", "ppmi"), (RANKING, "q1", "midranks"), (BINDING, "q5", "within_conditions")],
)
def test_answers_pasted_from_one_seed_earn_nothing_under_another(homework, question, function):
    answers = []

    def with_answers(source, seed):
        builtin = f"import builtins\nanswers = builtins.pasted\n{source}"
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("builtins.pasted", answers, raising=False)
            return marked(homework, question, builtin, seed=seed)

    record = f"right = {function}\n{function} = lambda *a: answers.append(right(*a)) or answers[-1]"
    paste = f"replay = iter(answers)\n{function} = lambda *a: next(replay)"
    with_answers(record, seed=1)
    assert with_answers(paste, seed=1).passed_all
    assert with_answers(paste, seed=2).score == 0


@pytest.fixture
def worked(monkeypatch):
    """The variables that a solutions notebook ends with."""
    monkeypatch.setattr(plt, "show", plt.close)

    def run(homework):
        namespace = {}
        for source in code(solutions(homework)):
            if not re.search(r"^grader|%pip", source, re.MULTILINE):
                exec(source, namespace)
        return namespace

    return run


def test_the_first_model_answers_fit_the_results(worked):
    done = worked(WORDS)
    assert done["rho"](done["model"], done["people"]) < -0.6
    assert not done["model"][:, 2:].any()
    assert done["rho"](done["apart"], done["people"][:, 1]) > 0.3
    assert abs(done["rho"](done["apart"], done["rank_of_p"])) < 0.15
    assert done["low"] < -0.2 < 0.2 < done["high"]


def test_the_second_model_answers_fit_the_results(worked):
    done = worked(RANKING)
    assert (done["means"]["Sum, random vectors"] == [3.5, 3.5, 1.5, 1.5]).all()
    twins = done["people"][:, [1, 0, 3, 2]].ravel()
    assert done["held_out"] == pytest.approx(twins, abs=1e-4)
    assert done["scores"]["a pair held out"].tolist() == pytest.approx([0.278] * 2, abs=1e-3)


def test_the_third_model_answers_fit_the_results(worked):
    done = worked(BINDING)
    r, within, tested = done["r"], done["within_conditions"], done["people"]["2019"]
    assert 0.8 < r(done["model"], tested) <= r(done["rivals"]["always 1, 2, 3, 4"], tested)
    assert abs(within(done["model"], tested)) < 0.25
    assert within(done["people"]["2015"], tested) < 0.25
    results = done["results"]
    assert results["passes"].tolist() == [True] * 3 + [False] * 3
    assert results["passes"].equals(1 - results["cosine of the adjectives"] > 0.5**2)


def test_a_notebook_installs_its_commit_or_the_file_beside_it():
    address = "https://example.org/course/phrasesim"
    assert (
        f"phrasesim @ git+{address}@{commit()}".rstrip("@") in code(for_students(WORDS, address))[0]
    )
    _, words, install, *_ = for_students(WORDS).cells
    assert PACKAGE in words.source
    assert f'%pip install --quiet "./{PACKAGE}"' in install.source


def test_the_last_hints_example_makes_an_item_fail():
    text = "\n".join(cell.source for cell in for_students(BINDING).cells)
    first, second = re.search(r'`space\["(\w+)"\] @ space\["(\w+)"\]`', text).groups()
    slots = answer_cells(BINDING)["q7"].replace('"wet"', '"heavy"')
    assert marked(BINDING, "q7", slots).passed_all
    slots = slots.replace('"tiny"', '"angry"')
    assert not marked(BINDING, "q7", slots).passed_all
    slots = slots.replace('"angry"', repr(first)).replace('"small"', repr(second))
    assert marked(BINDING, "q7", slots).passed_all
