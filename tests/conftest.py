import os
import re
import shutil
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import settings

from phrasesim import Space, load_cohort, load_space, load_stimuli
from phrasesim.cli import main
from phrasesim.datasets import benchmarks
from phrasesim.errors import DataUnavailableError, PhrasesimError
from phrasesim.evaluation.catalog import PRETRAINED, SentenceEncoder
from phrasesim.text.parser import load_parser, pipeline_name

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

#: The extra that brings each optional package.
EXTRAS = {
    **dict.fromkeys(("numba", "jax", "optax"), "train"),
    **dict.fromkeys(("torch", "transformers", "sentence_transformers"), "modern"),
    "spacy": "parse",
    "distributed": "cluster",
    "otter": "course",
    "gensim": "gensim",
}


def _mind_skips(report, path):
    """A test that lacks an extra skips and names it, unless nothing may skip."""
    lacking = re.search(r"No module named '(\w+)", report.longreprtext) if report.failed else None
    if lacking and lacking[1] in EXTRAS and not find_spec(lacking[1]):
        report.outcome = "skipped"
        report.longrepr = str(path), 0, f"the {EXTRAS[lacking[1]]} extra is not installed"
    if report.skipped and os.environ.get("PHRASESIM_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"nothing may skip here: {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _mind_skips((yield), collector.path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _mind_skips((yield), item.path)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker builds the book and runs all that needs it. That takes longest, so it starts."""
    for item in items:
        if "site" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.xdist_group("site"))
    items.sort(key=lambda item: "site" not in getattr(item, "fixturenames", ()))


def _or_skip(load):
    try:
        return load()
    except DataUnavailableError as error:
        pytest.skip(str(error).partition(";")[0])


@pytest.fixture(scope="session")
def ratings():
    return _or_skip(benchmarks.load_phrase_ratings)


@pytest.fixture(scope="session")
def msrpc():
    return _or_skip(benchmarks.load_paraphrases)


@pytest.fixture(scope="session")
def sts3k():
    return _or_skip(benchmarks.load_sts3k)


@pytest.fixture(scope="session")
def parser():
    try:
        return load_parser(pipeline_name())
    except PhrasesimError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def stimuli():
    return load_stimuli()


@pytest.fixture(scope="session")
def cohorts():
    return {name: load_cohort(name) for name in ("2015", "2019")}


@pytest.fixture(scope="session")
def random_space(stimuli):
    words = sorted(set(" ".join(stimuli["phrase"]).split()))
    return Space(words, np.random.default_rng(0).normal(size=(len(words), 30)))


@pytest.fixture(scope="session")
def sds():
    return load_space("sds")


@pytest.fixture
def run(capsys):
    """Run the command line: (exit status, standard output, standard error)."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        printed, said = capsys.readouterr()
        lacking = re.search(r"error: (\w+) is not installed; it comes with", said)
        if lacking and not find_spec(lacking[1]):
            pytest.skip(said.strip())
        return status, printed, said

    return run


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("PHRASESIM_BROWSER") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("no Chromium on PATH or in PHRASESIM_BROWSER")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def loaded_modules(tmp_path_factory):
    """Variables that make each chapter's kernel list what it loads, in a folder that they name."""
    return {
        "PYTHONSTARTUP": str(Path(__file__).with_name("record_modules.py")),
        "LOADED_MODULES": str(tmp_path_factory.mktemp("loaded")),
    }


@pytest.fixture(scope="session")
def site(tmp_path_factory, loaded_modules):
    """The whole book, built here unless PHRASESIM_SITE names a fresh build."""
    from phrasesim.book.build import build

    if built := os.environ.get("PHRASESIM_SITE"):
        return Path(built).resolve()
    out = tmp_path_factory.mktemp("book") / "html"
    with patch.dict(os.environ, loaded_modules):
        build(out)
    return out


@pytest.fixture(scope="session")
def minilm():
    try:
        return SentenceEncoder(PRETRAINED["minilm"][1])
    except PhrasesimError as error:
        pytest.skip(str(error))
