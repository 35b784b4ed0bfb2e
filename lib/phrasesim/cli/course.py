"""Commands for setting and grading the homework."""

import argparse
from functools import partial
from pathlib import Path

from phrasesim.cli.common import (
    COUNT,
    Commands,
    add_command,
    add_format,
    log,
    print_table,
    whole_number,
)
from phrasesim.errors import require


def _homework(args: argparse.Namespace) -> None:
    require("otter", "course")
    from phrasesim.course.handouts import repository, write_homework

    write_homework(args.out, args.seed)
    log.info("wrote %s: give students its folder 'student' and no other", args.out)
    if not repository():
        log.info("the notebooks have no cell for Colab: set repository.url in _config.yml for one")


def _grade(args: argparse.Namespace) -> None:
    require("otter", "course")
    require("psutil", "course")
    from phrasesim.course.grading import grade

    print_table(grade(args.homework, args.submissions, args.timeout, args.jobs), args.format)


def add_commands(commands: Commands) -> None:
    homework = add_command(
        commands, _homework, "write the homework notebooks, their solutions and autograders"
    )
    homework.add_argument("--out", type=Path, required=True, metavar="DIR")
    homework.add_argument(
        "--seed",
        type=partial(whole_number, least=0),
        default=0,
        metavar="N",
        help="chooses the inputs of the hidden tests (0)",
    )

    grade = add_command(
        commands, _grade, "run students' notebooks on this machine, and print their marks"
    )
    grade.add_argument("homework", type=Path, metavar="DIR", help="what 'homework' wrote")
    grade.add_argument(
        "submissions", type=Path, metavar="SUBMISSIONS", help="a folder, a zip or one notebook"
    )
    grade.add_argument("--timeout", default=60, help="seconds for each notebook (60)", **COUNT)
    grade.add_argument("--jobs", help="notebooks at a time (one a core, up to 4)", **COUNT)
    add_format(grade)
