"""Commands for building and rerunning the book."""

import argparse
from pathlib import Path

from phrasesim.cli.common import Commands, add_command, log
from phrasesim.errors import PhrasesimError, require


def _build(args: argparse.Namespace) -> None:
    require("jupyter_book", "book")
    from phrasesim.book.build import build

    build(args.out, args.student, stored=args.stored, address=args.address)
    log.info("the site is at %s", args.out / "index.html")


def _refresh(args: argparse.Namespace) -> None:
    require("jupyter_book", "book")
    from phrasesim.book.refresh import refresh

    paths = refresh(args.chapters, run=not args.text)
    log.info("refreshed %s", ", ".join(path.name for path in paths) or "nothing")


def _lab(args: argparse.Namespace) -> None:
    require("jupyterlab", "lab")
    from phrasesim.book.lab import open_lab

    if status := open_lab(args.out, args.options, args.student):
        raise PhrasesimError(f"JupyterLab ended with status {status}")


def _fetch(args: argparse.Namespace) -> None:
    from phrasesim.datasets.sources import benchmark_files, fetch
    from phrasesim.io.archives import corpus_archives

    for source in [
        *benchmark_files(everything=args.benchmarks).values(),
        *(corpus_archives().values() if args.corpus else ()),
    ]:
        print(fetch(source))


def add_commands(commands: Commands) -> None:
    build = add_command(commands, _build, "run every notebook and build the site")
    build.add_argument(
        "--out", type=Path, default=Path("_build/html"), metavar="DIR", help="(_build/html)"
    )
    build.add_argument("--student", action="store_true", help="leave the solutions out")
    build.add_argument("--stored", action="store_true", help="run nothing: show committed outputs")
    build.add_argument("--address", default="", metavar="URL", help="where the site will be served")

    refresh = add_command(
        commands, _refresh, "rerun notebooks, and store their outputs and results in the checkout"
    )
    refresh.add_argument(
        "chapters", nargs="*", metavar="CHAPTER", help="part of a notebook's name (all)"
    )
    refresh.add_argument(
        "--text", action="store_true", help="run nothing: only rewrite the numbers in the text"
    )

    lab = add_command(commands, _lab, "open the chapters in JupyterLab")
    lab.add_argument("--out", type=Path, metavar="DIR", help="work on copies in this folder")
    lab.add_argument("--student", action="store_true", help="work on copies with no solutions")
    lab.add_argument("options", nargs="*", metavar="OPTION", help="for JupyterLab, after --")

    fetch = add_command(commands, _fetch, "download what the chapters need, for use offline")
    fetch.add_argument("--benchmarks", action="store_true", help="those no chapter needs, too")
    fetch.add_argument("--corpus", action="store_true", help="the training corpus too")
