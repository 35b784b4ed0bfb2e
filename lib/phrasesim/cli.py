"""The `phrasesim` command: parses arguments and prints. Each command imports what it needs."""

import argparse
import io
import logging
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from phrasesim.errors import PhrasesimError, PhrasesimWarning, require

if TYPE_CHECKING:
    import pandas as pd

TASKS = ("similarity", "transformation")

log = logging.getLogger("phrasesim")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}\n")


def _whole_number(text: str, least: int = 1) -> int:
    """Also in the form 1.51e9."""
    try:
        number = float(text)
    except ValueError:
        number = -1.0
    if not (number >= least and number.is_integer()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least {least}")
    return int(number)


def _rate(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")
    return float(text)


def _print_table(table: "pd.DataFrame", form: str) -> None:
    from phrasesim.datasets.tables import to_spreadsheet_csv

    if form == "csv":
        sys.stdout.write(to_spreadsheet_csv(table))
    elif form == "json":
        print(table.to_json(orient="records", force_ascii=False))
    else:
        print(table.to_string(index=False, float_format="{:.3f}".format))


def _build(args: argparse.Namespace) -> None:
    require("jupyter_book", "book")
    from phrasesim.book.build import build

    build(args.out, args.student)
    log.info("the site is at %s", args.out / "index.html")


def _refresh(args: argparse.Namespace) -> None:
    require("jupyter_book", "book")
    from phrasesim.book.build import refresh

    log.info("refreshed %s", ", ".join(path.name for path in refresh(args.chapters)))


def _lab(args: argparse.Namespace) -> None:
    require("jupyterlab", "lab")
    from phrasesim.book.lab import open_lab

    if status := open_lab(args.out, args.options):
        raise PhrasesimError(f"JupyterLab ended with status {status}")


def _fetch(args: argparse.Namespace) -> None:
    from phrasesim.datasets.sources import benchmark_files, corpus_archives, fetch

    for source in [
        *benchmark_files().values(),
        *(corpus_archives().values() if args.corpus else ()),
    ]:
        print(fetch(source))


def _stimuli(args: argparse.Namespace) -> None:
    from phrasesim.datasets.stimuli import load_stimuli

    _print_table(load_stimuli(args.slots), args.format)


def _rankings(args: argparse.Namespace) -> None:
    from phrasesim.datasets.rankings import read_rankings
    from phrasesim.datasets.stimuli import load_stimuli
    from phrasesim.experiments.ranking import condition_means, position_responders

    stimuli = load_stimuli(args.stimuli) if args.stimuli else None
    rankings = read_rankings(
        *args.paths, task=args.task, skip_invalid=args.skip_invalid, stimuli=stimuli
    )
    for person in position_responders(rankings).to_numpy():
        log.warning(
            "participant %s answered by screen position in %d of %d items, and is kept", *person
        )
    _print_table(condition_means(rankings), args.format)


def _evaluate(args: argparse.Namespace) -> None:
    from phrasesim.evaluation import evaluate

    names = "vectors", "compose", "tasks", "pairs", "stimuli", "rankings", "measure", "per_item"
    options = {name: getattr(args, name) for name in (*names, "batch_size")}
    _print_table(evaluate(args.model, **options, progress=True), args.format)


def _score(args: argparse.Namespace) -> None:
    from phrasesim.evaluation.storing import store_scores

    for name in args.models:
        log.info("wrote %s", store_scores(name, args.out))


def _survey(args: argparse.Namespace) -> None:
    from phrasesim.datasets.stimuli import load_stimuli
    from phrasesim.survey import write_survey

    write_survey(args.out, load_stimuli(args.stimuli), args.task, args.consent)
    log.info("wrote %s", args.out)


def _train(args: argparse.Namespace) -> None:
    from phrasesim.training.corpus import Corpus
    from phrasesim.training.parallel import Workers
    from phrasesim.training.workspace import Workspace

    require("numba", "train")
    from phrasesim.training.recipes import Recipes

    corpus, workers = Corpus(args.corpus, args.encoding), Workers(args.workers, args.scheduler)
    workspace = Workspace(corpus, args.checkpoints or args.out / "checkpoints", workers)
    options = {name: getattr(args, name) for name in _SETTINGS if hasattr(args, name)}
    Recipes(workspace, args.out, options).run(args.step)


_COUNT: dict[str, Any] = {"type": _whole_number, "metavar": "N"}
#: For each setting: the steps that take it, its help, and how it is parsed.
_SETTINGS: dict[str, tuple[str, str, dict]] = {
    "words": ("sds dm nlm all", "how many of the commonest words get a vector (30,000)", _COUNT),
    "contexts": ("sds all", "the SDS's dimensions (2,000)", _COUNT),
    "window": ("sds nlm", "words each side for the SDS (5); n-gram length for the NLM (4)", _COUNT),
    "forms": ("sds", "count word forms, not lemmas", {"action": "store_true"}),
    "max_words": ("sds dm rae mvrnn", "use a sample of about this many words", _COUNT),
    "dim": ("nlm", "dimensions of the embeddings (50)", _COUNT),
    "updates": (
        "nlm grid all",
        "n-grams to train on (the paper's 1.51e9 at 50-d, else 7.9e8)",
        _COUNT,
    ),
    "embedding_rate": ("nlm", "the embeddings' first learning rate (0.3)", {"type": _rate}),
    "network_rate": ("nlm", "the network's first learning rate (0.0002)", {"type": _rate}),
    "space": ("rae", "one space only", {"choices": ("sds", "dm", "nlm")}),
    "form": ("rae", "one form only", {"choices": ("plain", "unfolding", "hidden")}),
    "steps": ("rae mvrnn all", "batches of constituents to train on", _COUNT),
    "encoder": ("static", "a sentence encoder's name or folder (all-mpnet-base-v2)", {}),
    "seed": (
        "sds dm nlm rae mvrnn grid all",
        "the random seed (0)",
        {**_COUNT, "type": lambda text: _whole_number(text, 0)},
    ),
}
_STEPS = {
    "sds": "the co-occurrence space",
    "nlm": "the neural language model",
    "dm": "Distributional Memory",
    "rae": "the recursive autoencoders",
    "mvrnn": "the matrix-vector network",
    "syntax": "trees and tags for MSRPC's sentences",
    "checks": "small SDSs on less text and on word forms",
    "grid": "short runs of the language model, to compare settings",
    "all": "all of the above",
    "static": "the static model, from the SDS and a pretrained encoder",
    "scene": "the scene model's weights",
}


def _add_training(train: argparse.ArgumentParser) -> None:
    steps = train.add_subparsers(dest="step", required=True)
    for name, summary in _STEPS.items():
        step = steps.add_parser(name, help=summary, description=f"Train {summary}.")
        step.add_argument(
            "--out", type=Path, required=True, metavar="DIR", help="the folder for the model files"
        )
        step.add_argument(
            "--corpus",
            type=Path,
            metavar="PATH",
            help="a file or folder of text (the project's corpus)",
        )
        step.add_argument(
            "--encoding", default="utf-8", help="of a corpus without a byte-order mark (utf-8)"
        )
        step.add_argument(
            "--checkpoints", type=Path, metavar="DIR", help="where to resume from (OUT/checkpoints)"
        )
        step.add_argument(
            "--workers",
            default=min(os.cpu_count() or 1, 4),
            help="1 repeats exactly (the cores, up to 4)",
            **_COUNT,
        )
        step.add_argument(
            "--scheduler", metavar="ADDRESS", help="count and parse on this Dask cluster"
        )
        for setting, (takers, text, how) in _SETTINGS.items():
            if name in takers.split():
                step.add_argument(
                    f"--{setting.replace('_', '-')}", default=argparse.SUPPRESS, help=text, **how
                )


def _add_evaluation(evaluate: argparse.ArgumentParser) -> None:
    model = evaluate.add_mutually_exclusive_group(required=True)
    model.add_argument(
        "--model", metavar="NAME", help="such as scene, static, rae, minilm, or a name on the hub"
    )
    model.add_argument("--vectors", metavar="FILE", help="word vectors, or a shipped space's name")
    option = evaluate.add_argument
    option("--compose", metavar="OP", help="(sum), product, their syntactic_ forms, or a network")
    option(
        "--task",
        action="append",
        dest="tasks",
        choices=("ranking", "phrases", "paraphrase", "sts3k", "pairs"),
        help="may be repeated (your own files, or else all)",
    )
    option("--pairs", type=Path, metavar="FILE", help="your own phrase1, phrase2, score")
    option("--rankings", type=Path, metavar="PATH", help="your own participants' rankings")
    option("--measure", choices=("cosine", "euclidean", "correlation"), default="cosine")
    option("--per-item", action="store_true", help="print each pair's similarity instead")
    option("--batch-size", default=64, help="phrases or pairs at a time (64)", **_COUNT)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="phrasesim", description="Two papers on how word meanings combine, rebuilt."
    )
    parser.add_argument("--version", action="version", version=version("phrasesim"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[argparse.Namespace], None], summary: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(run.__name__.lstrip("_"), help=summary, description=summary)
        sub.set_defaults(run=run)
        return sub

    build = command(_build, "run every notebook and build the site")
    build.add_argument(
        "--out", type=Path, default=Path("_build/html"), metavar="DIR", help="(_build/html)"
    )
    build.add_argument("--student", action="store_true", help="leave the solutions out")

    refresh = command(
        _refresh, "rerun notebooks, and store their outputs and results in the checkout"
    )
    refresh.add_argument(
        "chapters", nargs="*", metavar="CHAPTER", help="part of a notebook's name (all)"
    )

    lab = command(_lab, "open the chapters in JupyterLab")
    lab.add_argument("--out", type=Path, metavar="DIR", help="work on copies in this folder")
    lab.add_argument("options", nargs="*", metavar="OPTION", help="for JupyterLab, after --")

    fetch = command(_fetch, "download what the chapters need, for use offline")
    fetch.add_argument("--corpus", action="store_true", help="the training corpus too")

    stimuli = command(_stimuli, "print the phrases built from slots")
    stimuli.add_argument(
        "slots", nargs="?", type=Path, metavar="SLOTS", help="a table of slots (the paper's)"
    )

    rankings = command(_rankings, "print the mean rank of each condition")
    rankings.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="files or folders of rankings"
    )
    rankings.add_argument("--task", choices=TASKS, help="the task to read, if the files hold both")
    rankings.add_argument(
        "--skip-invalid", action="store_true", help="set faulty trials aside and count them"
    )

    evaluate = command(_evaluate, "test a model against people's judgements")
    _add_evaluation(evaluate)

    score = command(_score, "store a model's score for each pair, for use without the model")
    score.add_argument("models", nargs="+", metavar="NAME")
    score.add_argument("--out", type=Path, required=True, metavar="DIR")

    survey = command(_survey, "write the ranking task as one web page")
    survey.add_argument("--out", type=Path, required=True, metavar="FILE")
    survey.add_argument("--task", choices=TASKS, default=TASKS[0])
    survey.add_argument(
        "--consent", type=Path, metavar="FILE", help="your own consent text, as plain text"
    )

    for sub in (rankings, evaluate, survey):
        sub.add_argument(
            "--stimuli", type=Path, metavar="FILE", help="your own slots or phrases (the paper's)"
        )
    for sub in (stimuli, rankings, evaluate):
        sub.add_argument("--format", choices=("table", "csv", "json"), default="table")
    _add_training(command(_train, "train a model on a corpus"))
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    handler = logging.StreamHandler()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", PhrasesimWarning)
            warnings.showwarning = lambda message, *_, **__: log.warning("warning: %s", message)
            args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (PhrasesimError, OSError) as error:
        print(f"phrasesim: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("phrasesim: interrupted", file=sys.stderr)
        return 130
    finally:
        log.removeHandler(handler)
    return 0
