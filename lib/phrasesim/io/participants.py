"""The roll call: who took part, how much they finished, how long they took, and any flag."""

import pandas as pd

from phrasesim.experiments.ranking import position_responders
from phrasesim.io.rankings import Reading, log_reading
from phrasesim.io.roles import Choice
from phrasesim.io.tables import Source, integers_if_all

#: Less than it takes to read five phrases.
FAST_MS_AN_ITEM = 3000


def read_participants(
    *paths: Source,
    task: str | None = None,
    skip_invalid: bool = False,
    stimuli: Source | None = None,
    survey: str | None = None,
    columns: Choice = None,
    ids: str | None = None,
) -> pd.DataFrame:
    """A row a person: participant, run, survey, task, items, of, minutes, flags and file.

    The arguments are those of `read_rankings`. Nothing is pooled here, so the files may be of
    several tasks and surveys, and people who may share an ID are flagged.
    """
    reading = Reading(skip_invalid, stimuli, ids)
    studies = reading.rows(paths, task, survey, columns).groupby(["task", "survey"])
    everyone = [reading.checked(study)[0] for _, study in studies]
    log_reading(pd.concat(everyone))
    table = pd.concat(map(_people, everyone), ignore_index=True)
    table["participant"] = integers_if_all(table["participant"])
    table = table.sort_values(["task", "survey", "participant"], ignore_index=True)
    table.attrs["set_aside"] = tuple(reading.set_aside)
    return table


def _people(rows: pd.DataFrame) -> pd.DataFrame:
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

    people["flags"] = [flags(name) for name in people.index]
    columns = ["run", "survey", "task", "items", "of", "minutes", "flags", "file"]
    return people[columns].reset_index()
