"""Commands for testing models."""

import argparse
from pathlib import Path

from phrasesim.cli.common import (
    COUNT,
    Commands,
    add_command,
    add_format,
    add_stimuli,
    log,
    print_table,
)


def _evaluate(args: argparse.Namespace) -> None:
    from phrasesim.evaluation import evaluate

    names = "vectors", "compose", "tasks", "pairs", "stimuli", "rankings", "measure", "per_item"
    options = {name: getattr(args, name) for name in (*names, "batch_size")}
    print_table(evaluate(args.model, **options, progress=True), args.format)


def _score(args: argparse.Namespace) -> None:
    from phrasesim.evaluation.storing import store_scores

    for name in args.models:
        log.info("wrote %s", store_scores(name, args.out))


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
    option("--batch-size", default=64, help="phrases or pairs at a time (64)", **COUNT)


def add_commands(commands: Commands) -> None:
    evaluate = add_command(commands, _evaluate, "test a model against people's judgements")
    _add_evaluation(evaluate)

    score = add_command(
        commands, _score, "store a model's score for each pair, for use without the model"
    )
    score.add_argument("models", nargs="+", metavar="NAME")
    score.add_argument("--out", type=Path, required=True, metavar="DIR")

    add_stimuli(evaluate)
    add_format(evaluate)
