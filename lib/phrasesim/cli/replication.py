"""The command that reruns the audit on other materials."""

import argparse
import os
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING

from phrasesim.cli.common import Commands, add_command, add_format, log, print_table
from phrasesim.errors import InputError, require

if TYPE_CHECKING:
    import pandas as pd

    from phrasesim.replication.materials import Materials

#: Rough minutes on two cores: to prepare the corpus, and to train each network in 100 dimensions.
_MINUTES = {"corpus": 4, "rae": 1, "mvrnn": 5}
#: The networks that only the other paper has.
_NOT_NEEDED = {"gershman": ("rae-sds", "rae-dm"), "blacoe": ("mvrnn",)}


def _role_and_path(text: str) -> tuple[str, str]:
    role, _, path = text.partition("=")
    if not (role and path):
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=PATH, as in nlm-50=vectors.txt")
    return role, path


def _train_networks(materials: "Materials", args: argparse.Namespace) -> dict[str, Path]:
    """The files of the networks that the user's vectors lack. They are kept for the next run."""
    import hashlib

    from phrasesim.datasets.sources import cache_folder
    from phrasesim.replication.materials import NETWORKS
    from phrasesim.text.parser import load_parser, pipeline_name

    roles = [role for role in NETWORKS if role not in _NOT_NEEDED.get(args.paper, ())]
    if not (roles := list(filter(materials.is_left_out, roles))):
        log.info("these materials need no network to be trained")
        return {}
    spaces = {role: materials.narrow(NETWORKS[role]) for role in roles}
    minutes = sum(_MINUTES[r.partition("-")[0]] * (s.dim / 100) ** 2 for r, s in spaces.items())
    log.info(
        "training %s will take about %d minutes. It needs the train and parse extras, spaCy's "
        "en_core_web_sm, and %s",
        ", ".join(roles),
        _MINUTES["corpus"] + minutes,
        args.corpus or "the project's corpus, a large download with 1 GB of checkpoints",
    )
    for module in ("numba", "pyarrow", "jax", "optax"):
        require(module, "train")
    load_parser(pipeline_name())

    from phrasesim.training.corpus import Corpus
    from phrasesim.training.parallel import Workers
    from phrasesim.training.recipes import Recipes
    from phrasesim.training.workspace import Workspace

    def digest(contents: bytes) -> str:
        return hashlib.sha256(contents).hexdigest()[:12]

    corpus, files = Corpus(args.corpus), {}
    folder = cache_folder() / "networks" / digest(repr(corpus.digests()).encode())
    workspace = Workspace(corpus, folder / "checkpoints", Workers(min(os.cpu_count() or 1, 4)))
    for role, space in spaces.items():
        name = f"{role}-{digest(space.matrix.tobytes() + repr(space.keys).encode())}"
        files[role] = folder / f"{name}.npz"
        if not files[role].exists():
            Recipes(workspace, folder, {}).network(name, space)
        log.info("%s is %s", role, files[role])
    return files


def _print(table: "pd.DataFrame", materials: "Materials") -> None:
    is_untested = table["result"] == "untested"
    groups = {
        "Answers that changed": table[table["changed"]],
        "Answers that are as shipped": table[~table["changed"] & ~is_untested],
        "Claims that are untested": table[is_untested],
    }
    for heading, rows in groups.items():
        print(f"{heading}: {len(rows) or 'none'}")
        for row in rows.itertuples():
            was = f" (shipped: {row.shipped_result}, {row.shipped_evidence})" * row.changed
            answers = "untested" if row.result == "untested" else f"{row.result}, {row.evidence}"
            print(f"{row.id:4}{answers}{was}")
            is_new = row.ours != row.shipped_ours and row.result != "untested"
            for line in [row.ours, *[f"Shipped: {row.shipped_ours}"] * is_new]:
                print(fill(line, 100, initial_indent=" " * 4, subsequent_indent=" " * 6))
        print()
    own = materials.describe(materials.use)
    print(fill(f"Materials: {own} The rest are ours." if own else "Materials: all ours.", 100))


def _replicate(args: argparse.Namespace) -> None:
    from phrasesim.replication.materials import Materials
    from phrasesim.replication.rerun import check_first, replicate_on

    if len(dict(args.use)) < len(args.use):
        raise InputError("--use gives two files for one name")
    if args.corpus and not args.train:
        raise InputError("--corpus is the text for --train, so give that too")
    materials = Materials(dict(args.use))
    if args.train:
        check_first(args.paper, args.out)
        materials = Materials(dict(args.use) | _train_networks(materials, args))
    table = replicate_on(materials, args.paper, args.out)
    if args.format == "table":
        _print(table, materials)
    else:
        print_table(table, args.format)


def add_commands(commands: Commands) -> None:
    command = add_command(commands, _replicate, "judge the papers' claims on your own materials")
    command.add_argument("--paper", choices=("gershman", "blacoe"), help="one paper only")
    command.add_argument(
        "--use",
        type=_role_and_path,
        action="append",
        default=[],
        metavar="NAME=PATH",
        help="your file for a role: sds, dm, nlm-50, nlm-100, rae-sds, rae-dm, rae-nlm, "
        "rae-nlm-unfolding, rae-nlm-hidden, mvrnn or experiment2",
    )
    command.add_argument(
        "--train", action="store_true", help="first train the networks that your vectors need"
    )
    command.add_argument(
        "--corpus", type=Path, metavar="PATH", help="the text to train on (the project's corpus)"
    )
    command.add_argument("--out", type=Path, metavar="DIR", help="write the results files here")
    add_format(command)
