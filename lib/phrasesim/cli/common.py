"""What the commands share: their arguments' types, and the printing of tables."""

import argparse
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Commands = argparse._SubParsersAction

log = logging.getLogger("phrasesim")


def whole_number(text: str, least: int = 1) -> int:
    """Also in the form 1.51e9."""
    try:
        number = float(text)
    except ValueError:
        number = -1.0
    if not (number >= least and number.is_integer()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least {least}")
    return int(number)


COUNT: dict[str, Any] = {"type": whole_number, "metavar": "N"}


def add_command(
    commands: Commands, run: Callable[[argparse.Namespace], None], summary: str
) -> argparse.ArgumentParser:
    """A command named after the function that runs it."""
    command = commands.add_parser(run.__name__.lstrip("_"), help=summary, description=summary)
    command.set_defaults(run=run)
    return command


def add_stimuli(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--stimuli", type=Path, metavar="FILE", help="your own slots or phrases (the paper's)"
    )


def add_format(command: argparse.ArgumentParser) -> None:
    command.add_argument("--format", choices=("table", "csv", "json", "latex"), default="table")


def print_table(table: "pd.DataFrame", form: str) -> None:
    from phrasesim.io.tables import to_spreadsheet_csv
    from phrasesim.report.latex import to_latex

    if form == "csv":
        sys.stdout.write(to_spreadsheet_csv(table))
    elif form == "json":
        print(table.to_json(orient="records", force_ascii=False))
    elif form == "latex":
        sys.stdout.write(to_latex(table))
    else:
        print(table.to_string(index=False, float_format="{:.3f}".format))
