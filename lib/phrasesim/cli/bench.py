"""Commands for testing models."""

import argparse
from pathlib import Path
from typing import Any

from phrasesim.cli.common import (
    COUNT,
    Commands,
    add_command,
    add_format,
    add_stimuli,
    log,
    print_table,
)
from phrasesim.datasets import RANKING_TASKS
from phrasesim.datasets.sources import rated_benchmarks
from phrasesim.errors import InputError

_MODEL_HELP = (
    "such as scene, hybrid, static, rae, minilm, an encoder's folder or name on the hub, "
    "judge:NAME, cross-encoder:NAME, stored:minilm, or vectors as product:FILE"
)


def _options(args: argparse.Namespace) -> dict[str, Any]:
    """Each option has the name of an argument in Python."""
    return {name: value for name, value in vars(args).items() if name not in ("run", "format")}


def _evaluate(args: argparse.Namespace) -> None:
    from phrasesim.evaluation import evaluate

    print_table(evaluate(**_options(args), progress=True), args.format)


def _compare(args: argparse.Namespace) -> None:
    from phrasesim.evaluation import compare

    print_table(compare(**_options(args), progress=True), args.format)


def _score(args: argparse.Namespace) -> None:
    from phrasesim.evaluation.storing import file_name, store_scores

    files: dict[str, str] = {}
    for name in args.models:
        if args.prompt and not name.startswith("judge:"):
            raise InputError(f"--prompt is for models of the form judge:NAME, and {name} is none")
        other = files.setdefault(file_name(name, args.prompt), name)
        if other != name:
            raise InputError(f"{other} and {name} would share one file: give each its own --out")
    for name in files.values():
        log.info("wrote %s", store_scores(name, args.out, args.tasks, args.prompt))


def _add_tasks(command: argparse.ArgumentParser, default: str) -> None:
    names = ", ".join(["ranking", "phrases", "paraphrase", "sts3k", *rated_benchmarks()])
    command.add_argument(
        "--task",
        action="append",
        dest="tasks",
        help=f"{names}; may be repeated ({default})",
        metavar="TASK",
    )
    command.add_argument(
        "--prompt", metavar="FILE", help="a judge's question: a file, or (same), similar or scale"
    )


def _add_data(command: argparse.ArgumentParser) -> None:
    _add_tasks(command, "your own files, or else the first four")
    option = command.add_argument
    option("--pairs", type=Path, metavar="FILE", help="your own phrase1, phrase2, score")
    option("--columns", metavar="A,B,SCORE", help="by name or number; or ROLE=NAME, as score=human")
    add_stimuli(command)
    option("--rankings", type=Path, metavar="PATH", help="your own participants' rankings")
    option("--ranking-task", choices=RANKING_TASKS, help="which, if --rankings hold both")
    option("--survey", metavar="CODE", help="which survey's answers, or all")
    option("--skip-invalid", action="store_true", help="set faulty trials of --rankings aside")
    option("--ids", choices=("shared", "per-file"), help="is an ID one person in all files?")
    option("--measure", choices=("cosine", "euclidean", "correlation"), default="cosine")
    option("--batch-size", default=64, help="phrases or pairs at a time (64)", **COUNT)
    add_format(command)


def add_commands(commands: Commands) -> None:
    evaluate = add_command(commands, _evaluate, "test a model against people's judgements")
    model = evaluate.add_mutually_exclusive_group(required=True)
    model.add_argument("--model", metavar="NAME", help=_MODEL_HELP)
    model.add_argument("--vectors", metavar="FILE", help="word vectors, or a shipped space's name")
    evaluate.add_argument(
        "--compose",
        metavar="OP",
        help="(sum), product, their syntactic_ forms, weighted_sum, dilation, tensor, "
        "convolution, or a network",
    )
    evaluate.add_argument("--per-item", action="store_true", help="print each pair instead")
    _add_data(evaluate)

    compare = add_command(commands, _compare, "test models, and their differences from the first")
    compare.add_argument("models", nargs="+", metavar="[NAME=]MODEL", help=_MODEL_HELP)
    compare.add_argument("--plot", type=Path, metavar="FILE", help="a .png, .svg or .pdf figure")
    _add_data(compare)

    score = add_command(
        commands, _score, "store a model's score for each pair, for use without the model"
    )
    score.add_argument("models", nargs="+", metavar="NAME")
    score.add_argument("--out", type=Path, required=True, metavar="DIR")
    _add_tasks(score, "ranking, phrases and sts3k")
