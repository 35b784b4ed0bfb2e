"""A class's files of rankings, as they come, and the roll call of who took part."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

import pandas as pd

from phrasesim.datasets.stimuli import BASE, in_order
from phrasesim.errors import InputError
from phrasesim.experiments.ranking import position_responders
from phrasesim.io.doubts import AmbiguityError, are_missing
from phrasesim.io.faults import find_faults, name_people, usual_conditions, without_copies
from phrasesim.io.layouts import as_rows, read_layout
from phrasesim.io.roles import Choice, chosen_columns
from phrasesim.io.slots import condition_code, condition_names
from phrasesim.io.stimuli import load_stimuli
from phrasesim.io.submissions import submissions
from phrasesim.io.tables import MAX_ROWS, Source, integers_if_all, to_label

FAST_MS_AN_ITEM = 3000  # less than it takes to read five phrases
CHOOSE_TASK = "--task (task= in Python)"
_CHOOSE_SURVEY = "--survey CODE, or pool them with --survey all (survey= in Python)"

log = logging.getLogger(__name__)


def read_rankings(
    *paths: Source,
    task: str | None = None,
    skip_invalid: bool = False,
    stimuli: Source | None = None,
    survey: str | None = None,
    columns: Choice = None,
    ids: str | None = None,
) -> pd.DataFrame:
    """People's rankings, as `participant`, `item`, `condition` and `rank`.

    The columns `task`, `position`, `base` and `phrase` follow where the files record them.
    `attrs["left_out"]` counts whatever was not used, by the reason.

    Args:
        paths: Files, folders, a course system's zip, or DataFrames.
        task: The task to read, if the files hold both.
        skip_invalid: Set a faulty trial or an unreadable file aside instead of stopping.
            `attrs["set_aside"]` then has a message for each.
        stimuli: What was ranked, if not the paper's phrases: a file or a DataFrame. It names a
            wide table's conditions and a Qualtrics export's items, and every trial must fit it.
        survey: The code of the survey to read, if there are several; or `"all"` to pool them.
        columns: The column for a role, where two would fit, as in `"participant=student"`.
        ids: `"shared"` if an ID means the same person in every file, or `"per-file"` if each file,
            sheet or run has its own people. It is needed only where that makes a difference.
    """
    reading = _Reading(skip_invalid, stimuli, ids)
    rows = reading.rows(paths, task, survey, columns)
    for name, flag in (("task", CHOOSE_TASK), ("survey", None if survey else _CHOOSE_SURVEY)):
        if flag and len(examples := rows.groupby(name, sort=False)["file"].first()) > 1:
            found = (f"{kind or f'no stated {name}'} ({file})" for kind, file in examples.items())
            raise InputError(f"the rankings mix {' and '.join(found)}: choose a {name} with {flag}")
    people, clash = reading.checked(rows)
    if clash:
        raise InputError(clash)
    if (valid := people[people["fault"] == ""]).empty:
        raise InputError(f"no trial is valid; the first fault is {people['fault'].iloc[0]}")
    rankings = _tidy(valid, reading.stimuli)
    reading.left_out["copied ranks"] = len(rows) - (len(people) - len(valid)) - len(rankings)
    rankings.attrs = {"set_aside": tuple(reading.set_aside), "left_out": dict(+reading.left_out)}
    _log_reading(valid)
    return rankings


def read_participants(*paths: Source, **options: Any) -> pd.DataFrame:
    """A row a person: participant, run, survey, task, items, of, minutes, flags and file.

    The options are those of `read_rankings`. Nothing is pooled here, so the files may be of
    several tasks and surveys, and people who may share an ID are flagged.
    """
    wanted = [options.pop(name, None) for name in ("task", "survey", "columns")]
    reading = _Reading(**options)
    studies = reading.rows(paths, *wanted).groupby(["task", "survey"])
    everyone = [reading.checked(study)[0] for _, study in studies]
    _log_reading(pd.concat(everyone))
    table = pd.concat(map(_roll_call, everyone), ignore_index=True)
    table["participant"] = integers_if_all(table["participant"])
    table = table.sort_values(["task", "survey", "participant"], ignore_index=True)
    table.attrs["set_aside"] = tuple(reading.set_aside)
    return table


class _Reading:
    """The two steps of reading rankings, with a count of all that they leave out."""

    def __init__(self, skip_invalid: bool = False, stimuli: Any = None, ids: str | None = None):
        if ids not in (None, "shared", "per-file"):
            raise InputError(f'ids is "shared" or "per-file", and not {ids!r}')
        is_loaded = list(getattr(stimuli, "columns", ())) == ["item", "condition", "phrase"]
        self.stimuli = stimuli if is_loaded or stimuli is None else load_stimuli(stimuli)
        self.skip_invalid, self.ids = skip_invalid, ids
        self.left_out, self.set_aside = Counter[str](), list[str]()

    def rows(
        self, sources: Sequence[Source], task: str | None, survey: str | None, columns: Choice
    ) -> pd.DataFrame:
        """A row for each rank. Files that state no task are taken to be of the one asked for."""
        stimuli = load_stimuli() if self.stimuli is None else self.stimuli
        chosen, parts, size = chosen_columns(columns), [], 0
        unread, others = list[str](), list[str]()
        for submission, is_due in submissions(sources):
            try:
                if isinstance(submission, InputError):
                    raise submission
                parts.append(read_layout(submission, stimuli, chosen, self.left_out))
                size += len(parts[-1])
            except AmbiguityError:
                raise
            except InputError as error:
                (unread if is_due else others).append(str(error))
            if size > MAX_ROWS:
                raise InputError(f"there are more ranks than the limit of {MAX_ROWS:,}")
        if not parts:
            raise InputError([*unread, *others, "found no file of rankings"][0])
        self._stop_or_set_aside(unread, "file")
        self.left_out["other files"] = len(others)
        for reason in others:
            log.info("left out: %s", reason.partition(" needs ")[0])

        rows = as_rows(parts)
        is_answered = rows["trial"].isin(rows["trial"][~are_missing(rows["written"])])
        rows = self._only(rows, is_answered, "unanswered trials")
        if task := to_label(task or ""):
            is_wanted = rows["task"].isin([task, ""])
            rows = self._only(rows, is_wanted, f"trials not of the {task} task").assign(task=task)
        if survey is not None and to_label(survey) != "all":
            is_wanted = rows["survey"] == to_label(survey)
            rows = self._only(rows, is_wanted, f"trials not of the survey {survey}")
        return rows

    def checked(self, rows: pd.DataFrame) -> tuple[pd.DataFrame, str]:
        """Each answer once, with its trial's `fault`, if any; and any doubt about who is who."""
        rows = without_copies(rows)
        if self.stimuli is None:
            usual = usual_conditions(rows)
            typed = [name for name in rows["condition"].unique() if condition_code(name) in usual]
            conditions = condition_names([*typed, *in_order(usual)])
        else:
            conditions = {condition_code(c): c for c in set(self.stimuli["condition"]) - {BASE}}
        conditions = {code: conditions[code] for code in in_order(conditions)}
        rows = rows.assign(condition=rows["code"].map(conditions).fillna(rows["condition"]))

        faults = find_faults(rows, conditions, self.stimuli)
        self._stop_or_set_aside(list(faults.values()), "trial")
        return name_people(rows.assign(fault=[faults.get(t, "") for t in rows["trial"]]), self.ids)

    def _only(self, rows: pd.DataFrame, is_wanted: pd.Series, others: str) -> pd.DataFrame:
        if not is_wanted.any():
            raise InputError(f"there are only {others}, as in {rows['file'].iloc[0]}")
        self.left_out[others] += rows["trial"][~is_wanted].nunique()
        return rows[is_wanted]

    def _stop_or_set_aside(self, faults: list[str], unit: str) -> None:
        if faults and not self.skip_invalid:
            more = f" (one of {len(faults)} faulty {unit}s)" if len(faults) > 1 else ""
            advice = f"--skip-invalid (skip_invalid=True in Python) sets such {unit}s aside"
            raise InputError(f"{faults[0]}{more}; {advice}")
        if faults:
            listed = faults if unit == "file" else faults[:20]
            log.warning("set aside %d faulty %s(s):\n  %s", len(faults), unit, "\n  ".join(listed))
        self.left_out[f"faulty {unit}s"] += len(faults)
        self.set_aside += faults


def _log_reading(rows: pd.DataFrame) -> None:
    files = rows["file"].unique()
    where = " and ".join(files) if len(files) < 4 else f"{files[0]} and {len(files) - 1} others"
    counts, columns = rows[["participant", "item"]].nunique(), "; ".join(rows["columns"].unique())
    log.info("read %s: %d participant(s), %d item(s) (%s)", where, *counts, columns)


def _tidy(rows: pd.DataFrame, stimuli: pd.DataFrame | None) -> pd.DataFrame:
    rows = rows.drop_duplicates(["participant", "item", "code"]).astype({"rank": int})
    items = {} if stimuli is None else {to_label(str(item)): item for item in stimuli["item"]}
    order = {name: at for at, name in enumerate(in_order(rows["condition"].unique()))}
    rows["item"] = rows["item"].map(items) if items else integers_if_all(rows["item"])
    rows["participant"] = integers_if_all(rows["participant"])
    rows["order"] = rows["condition"].map(order)
    optional = rows[["task", "position", "base", "phrase"]]
    recorded = [name for name, cells in optional.items() if (cells.notna() & cells.ne("")).any()]
    columns = ["participant", "item", "condition", "rank", *recorded]
    return rows.sort_values(["participant", "item", "order"], ignore_index=True)[columns]


def _roll_call(rows: pd.DataFrame) -> pd.DataFrame:
    valid = rows[rows["fault"] == ""].drop_duplicates(["participant", "item", "code"])
    trials = valid.drop_duplicates(["participant", "item"]).groupby("participant")
    faulty = rows[rows["fault"] != ""].groupby("participant")["trial"].nunique()
    hasty = trials["time_ms"].median() < FAST_MS_AN_ITEM
    by_position = set() if valid.empty else set(position_responders(valid)["participant"])

    people = rows.groupby("participant").first()
    people["of"] = people["items"].fillna(valid["item"].nunique()).astype(int)
    people["items"] = trials.size().reindex(people.index, fill_value=0)
    seconds = (trials["time_ms"].sum(min_count=1) / 1000).reindex(people.index)
    people["minutes"] = seconds.fillna(people["duration"]) / 60

    def flags(name: str) -> str:
        raised = {
            "unfinished": people["items"][name] < people["of"][name],
            "by position": name in by_position,
            "fast": hasty.get(name, False),
            "repeated ID": people["shared_id"][name],
            f"{faulty.get(name)} trial(s) set aside": name in faulty,
        }
        return "; ".join(flag for flag, is_raised in raised.items() if is_raised)

    columns = ["run", "survey", "task", "items", "of", "minutes", "flags", "file"]
    return people.assign(flags=people.index.map(flags))[columns].reset_index()
