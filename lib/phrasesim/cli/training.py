"""The command for training models."""

import argparse
import os
from pathlib import Path

from phrasesim.cli.common import COUNT, Commands, add_command, whole_number
from phrasesim.errors import require


def _rate(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")
    return float(text)


def _train(args: argparse.Namespace) -> None:
    from phrasesim.training.corpus import Corpus
    from phrasesim.training.parallel import Workers
    from phrasesim.training.workspace import Workspace

    require("numba", "train")
    require("pyarrow", "train")
    from phrasesim.training.recipes import Recipes

    corpus, workers = Corpus(args.corpus, args.encoding), Workers(args.workers, args.scheduler)
    workspace = Workspace(corpus, args.checkpoints or args.out / "checkpoints", workers)
    options = {name: getattr(args, name) for name in _SETTINGS if hasattr(args, name)}
    Recipes(workspace, args.out, options).run(args.step)


#: For each setting: the steps that take it, its help, and how it is parsed.
_SETTINGS: dict[str, tuple[str, str, dict]] = {
    "words": ("sds forms dm nlm all", "how many common words get a vector (30,000)", COUNT),
    "contexts": ("sds forms all", "the SDS's dimensions (2,000)", COUNT),
    "window": ("sds nlm", "words each side for the SDS (5); n-gram length for the NLM (4)", COUNT),
    "forms": ("sds", "count word forms, not lemmas", {"action": "store_true"}),
    "max_words": ("sds dm rae mvrnn", "use a sample of about this many words", COUNT),
    "dim": ("nlm", "dimensions of the embeddings (50)", COUNT),
    "updates": ("nlm grid runs all", "n-grams to train on (1.51e9 at 50-d, else 7.9e8)", COUNT),
    "embedding_rate": ("nlm", "the embeddings' first learning rate (0.3)", {"type": _rate}),
    "network_rate": ("nlm", "the network's first learning rate (0.0002)", {"type": _rate}),
    "space": ("rae", "one space only", {"choices": ("sds", "dm", "nlm")}),
    "vectors": ("rae mvrnn", "compose the word vectors of this file", {"type": Path}),
    "form": ("rae", "one form only", {"choices": ("plain", "unfolding", "hidden")}),
    "steps": ("rae forms mvrnn runs all", "batches of constituents to train on", COUNT),
    "encoder": ("static", "a sentence encoder's name or folder (all-mpnet-base-v2)", {}),
    "seed": (
        "sds dm nlm rae mvrnn grid all",
        "the random seed (0)",
        {**COUNT, "type": lambda text: whole_number(text, 0)},
    ),
}
_STEPS = {
    "sds": "the co-occurrence space",
    "nlm": "the neural language model",
    "dm": "Distributional Memory",
    "rae": "the recursive autoencoders",
    "forms": "the co-occurrence space on word forms, and its autoencoder",
    "mvrnn": "the matrix-vector network",
    "syntax": "trees and tags for MSRPC's sentences",
    "checks": "small spaces on less text, and an SDS on word forms",
    "grid": "short runs of the language model, to compare settings",
    "all": "all of the above",
    "runs": "the language models and networks again, from other seeds",
    "static": "the static model, from the SDS and a pretrained encoder",
    "scene": "the scene model's weights",
    "hybrid": "the hybrid model's weights",
}


def _add_training(train: argparse.ArgumentParser) -> None:
    steps = train.add_subparsers(dest="step", required=True)
    cores = min(os.cpu_count() or 1, 4)
    for name, summary in _STEPS.items():
        step = steps.add_parser(name, help=summary, description=f"Train {summary}.")
        add = step.add_argument
        add("--out", type=Path, required=True, metavar="DIR", help="the folder for the model files")
        add("--corpus", type=Path, metavar="PATH", help="a file or folder of text (the project's)")
        add("--encoding", default="utf-8", help="of a corpus not in UTF-8, UTF-16 or Windows-1252")
        add("--checkpoints", type=Path, metavar="DIR", help="to resume from (OUT/checkpoints)")
        add("--workers", default=cores, help="1 repeats exactly (the cores, up to 4)", **COUNT)
        add("--scheduler", metavar="ADDRESS", help="count and parse on this Dask cluster")
        for setting, (takers, text, how) in _SETTINGS.items():
            if name in takers.split():
                add(f"--{setting.replace('_', '-')}", default=argparse.SUPPRESS, help=text, **how)


def add_commands(commands: Commands) -> None:
    _add_training(add_command(commands, _train, "train a model on a corpus"))
