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
from phrasesim.course import SECONDS
from phrasesim.errors import require


def _homework(args: argparse.Namespace) -> None:
    require("otter", "course")
    from phrasesim.course.handouts import write_homework

    seed = write_homework(args.out, args.seed)
    log.info("wrote %s with seed %d: give students its folder 'student' only", args.out, seed)


def _grade(args: argparse.Namespace) -> None:
    require("otter", "course")
    from phrasesim.course.grading import grade

    names = "feedback", "written", "roster", "gradebook", "trust", "replace", "rescale"
    options = {name: getattr(args, name) for name in names}
    marks = grade(args.homework, args.submissions, args.timeout, args.jobs, **options)
    print_table(marks.astype(object).fillna("") if args.format == "table" else marks, args.format)


def add_commands(commands: Commands) -> None:
    homework = add_command(
        commands, _homework, "write the homework notebooks, their solutions and autograders"
    )
    homework.add_argument("--out", type=Path, required=True, metavar="DIR")
    homework.add_argument(
        "--seed",
        type=partial(whole_number, least=0),
        metavar="N",
        help="chooses the inputs of the hidden tests (as before in DIR, or else at random)",
    )

    grade = add_command(
        commands, _grade, "run students' notebooks in a sandbox, and print their marks"
    )
    grade.add_argument("homework", type=Path, metavar="DIR", help="what 'homework' wrote")
    grade.add_argument(
        "submissions", type=Path, metavar="SUBMISSIONS", help="a folder, a zip or one notebook"
    )
    for flag, kind, purpose in (
        ("--feedback", "DIR", "write a page for each student"),
        ("--written", "FILE", "gather written answers in a sheet, and add the marks typed there"),
        ("--roster", "FILE", "the grades that Canvas, Moodle or Blackboard exported"),
        ("--gradebook", "FILE", "write the roster with the marks filled in"),
    ):
        grade.add_argument(flag, type=Path, metavar=kind, help=purpose)
    for flag, purpose in (
        ("--replace", "let the gradebook overwrite a cell that is filled"),
        ("--rescale", "scale the marks to the maximum of the gradebook's column"),
        ("--trust", "run the notebooks with no sandbox, and so with all your rights"),
    ):
        grade.add_argument(flag, action="store_true", help=purpose)
    limit = f"seconds of processor time for each question ({SECONDS})"
    grade.add_argument("--timeout", default=SECONDS, help=limit, **COUNT)
    grade.add_argument("--jobs", help="notebooks at a time (one a core, up to 4)", **COUNT)
    add_format(grade)
