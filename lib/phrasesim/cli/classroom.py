"""Commands for running the ranking task on a class."""

import argparse
from pathlib import Path

from phrasesim.cli.common import Commands, add_command, add_format, add_stimuli, log, print_table
from phrasesim.datasets import RANKING_TASKS
from phrasesim.files import check_writable


def _stimuli(args: argparse.Namespace) -> None:
    from phrasesim.io.stimuli import load_stimuli

    print_table(load_stimuli(args.slots), args.format)


def _rankings(args: argparse.Namespace) -> None:
    from phrasesim.experiments.ranking import condition_means, position_responders
    from phrasesim.io.rankings import read_participants, read_rankings

    names = ("task", "survey", "skip_invalid", "stimuli", "columns", "ids")
    options = {name: getattr(args, name) for name in names}
    if args.per_participant:
        print_table(read_participants(*args.paths, **options), args.format)
        return
    rankings = read_rankings(*args.paths, **options)
    for person in position_responders(rankings).to_numpy():
        log.warning(
            "participant %s answered by screen position in %d of %d items, and is kept", *person
        )
    means = condition_means(rankings)
    if left_out := rankings.attrs["left_out"]:
        means["left_out"] = "; ".join(f"{count} {what}" for what, count in left_out.items())
    print_table(means, args.format)


def _survey(args: argparse.Namespace) -> None:
    from phrasesim.io.stimuli import load_stimuli
    from phrasesim.survey import write_survey

    check_writable(args.out, [args.stimuli, args.consent])
    code = write_survey(
        args.out,
        load_stimuli(args.stimuli),
        args.task,
        args.consent,
        ask_id=args.ask_id,
        completion_url=args.completion_url,
        datapipe=args.datapipe,
    )
    log.info("wrote %s, whose answers will name it as survey %s", args.out, code)


def add_commands(commands: Commands) -> None:
    stimuli = add_command(commands, _stimuli, "print the phrases built from slots")
    stimuli.add_argument(
        "slots", nargs="?", type=Path, metavar="SLOTS", help="a table of slots (the paper's)"
    )

    rankings = add_command(commands, _rankings, "print the mean rank of each condition")
    rankings.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="files, folders or zips of rankings"
    )
    rankings.add_argument(
        "--task", choices=RANKING_TASKS, help="the task to read, if the files hold both"
    )
    rankings.add_argument(
        "--survey", metavar="CODE", help="the survey to read if there are several, or all to pool"
    )
    rankings.add_argument(
        "--columns", metavar="ROLE=NAME,...", help="which is participant, item, condition or rank"
    )
    rankings.add_argument(
        "--ids",
        choices=("shared", "per-file"),
        help="whether an ID means one person in all files, or each file has its own people",
    )
    rankings.add_argument(
        "--skip-invalid", action="store_true", help="set faulty trials and files aside, by name"
    )
    rankings.add_argument(
        "--per-participant",
        action="store_true",
        help="print who took part, how much they finished, how long they took, and any flag",
    )

    survey = add_command(commands, _survey, "write the ranking task as one web page")
    survey.add_argument("--out", type=Path, required=True, metavar="FILE")
    survey.add_argument("--task", choices=RANKING_TASKS, default=RANKING_TASKS[0])
    survey.add_argument(
        "--consent", type=Path, metavar="FILE", help="your own consent text, as plain text"
    )
    survey.add_argument(
        "--ask-id",
        action="store_true",
        help="ask for an ID, unless the address gives one as PROLIFIC_PID or id",
    )
    survey.add_argument(
        "--completion-url", metavar="URL", help="where participants go once they have handed in"
    )
    survey.add_argument(
        "--datapipe", metavar="EXPERIMENT", help="send the answers to this DataPipe experiment"
    )

    add_stimuli(rankings)
    add_stimuli(survey)
    add_format(stimuli)
    add_format(rankings)
