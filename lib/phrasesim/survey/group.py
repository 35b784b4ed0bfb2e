"""A class's rankings, with the part of them that can be set beside the paper's."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from phrasesim.datasets.rankings import COHORTS, cohort_path, load_cohort
from phrasesim.datasets.stimuli import BASE, paper_stimuli
from phrasesim.io.rankings import read_participants, read_rankings
from phrasesim.io.stimuli import load_stimuli
from phrasesim.text.spatial import read_spatial
from phrasesim.text.tokens import tokenize

#: A correlation over items means nothing with fewer.
_FEWEST_ITEMS = 3


@dataclass(frozen=True, eq=False)
class Group:
    """What `read_class` finds.

    Attributes:
        rankings: Every valid trial.
        roll: A row a person, as from `read_participants`.
        beside: The rankings of "Class", "2015" and "2019" on the items that they share, under
            the paper's numbers. Empty if there are too few.
        scenes: The stimuli of the items that have the paper's form, which every model can read.
            Empty if there are too few.
        notes: What was set aside or must be left out, and why.
    """

    rankings: pd.DataFrame
    roll: pd.DataFrame
    beside: dict[str, pd.DataFrame]
    scenes: pd.DataFrame
    notes: list[str]

    def __repr__(self) -> str:
        people, items = (self.rankings[column].nunique() for column in ("participant", "item"))
        return "\n".join([f"{people} participant(s) ranked {items} item(s).", *self.notes])


def read_class(
    path: str | Path,
    task: str | None = None,
    survey: str | None = None,
    stimuli: str | Path | None = None,
    columns: str | None = None,
    ids: str | None = None,
) -> Group:
    """Read a file, folder or zip, setting aside whatever is faulty.

    The survey's files record their phrases. For any others, `stimuli` is the file of the phrases
    that were ranked, or "paper". An item's number alone never makes it one of the paper's.
    The other arguments are those of `read_rankings`.
    """
    if stimuli == "paper" or (stimuli is None and Path(path) in map(cohort_path, COHORTS)):
        stated = paper_stimuli()
    else:
        stated = load_stimuli(stimuli) if stimuli else None
    how: dict[str, Any] = {"task": task, "survey": survey, "columns": columns, "ids": ids}
    rankings = read_rankings(path, stimuli=stated, skip_invalid=True, **how)
    roll = read_participants(path, stimuli=stated, skip_invalid=True, **how)

    items = rankings["item"].nunique()
    phrases = _recorded_phrases(rankings) if stated is None else stated
    phrases = phrases[phrases["item"].isin(rankings["item"])]
    numbers = paper_items(phrases)
    scenes = phrases.groupby("item").filter(lambda item: all(map(read_spatial, item["phrase"])))
    readable = scenes["item"].nunique()

    notes = [f"Set aside: {fault}" for fault in rankings.attrs["set_aside"]]
    notes += [f"Left out: {count} {what}." for what, count in rankings.attrs["left_out"].items()]
    if unknown := items - phrases["item"].nunique():
        notes.append(
            f"The files do not say which phrases were ranked in {unknown} item(s). Give stimuli="
            '"paper" if they were the paper\'s, or else the file of your own.'
        )
    notes.append(_share(len(numbers), items, "are the paper's", "The comparisons with its cohorts"))
    notes.append(_share(readable, items, "have the paper's form", "The models"))
    return Group(
        rankings,
        roll,
        _beside_cohorts(rankings, numbers) if len(numbers) >= _FEWEST_ITEMS else {},
        scenes if readable >= _FEWEST_ITEMS else scenes[:0],
        [note for note in notes if note],
    )


def _recorded_phrases(rankings: pd.DataFrame) -> pd.DataFrame:
    recorded = rankings.reindex(columns=["item", "condition", "base", "phrase"]).dropna()
    variants = recorded[recorded["phrase"] != ""].drop_duplicates(["item", "condition"])
    bases = variants.drop_duplicates("item")
    bases = bases.assign(condition=BASE, phrase=bases["base"])
    return pd.concat([bases, variants], ignore_index=True).drop(columns="base")


def _beside_cohorts(rankings: pd.DataFrame, numbers: dict) -> dict[str, pd.DataFrame]:
    shared = rankings[rankings["item"].isin(numbers)]
    groups = {"Class": shared.assign(item=shared["item"].map(numbers))}
    for name in COHORTS:
        cohort = load_cohort(name)
        groups[name] = cohort[cohort["item"].isin(numbers.values())]
    return groups


def _share(count: int, items: int, quality: str, analysis: str) -> str:
    if count < _FEWEST_ITEMS:
        return f"{analysis} are left out: they need {_FEWEST_ITEMS} items that {quality}."
    return f"{analysis} use the {count} of {items} items that {quality}." if count < items else ""


def _wordings(stimuli: pd.DataFrame) -> dict:
    """Each item's conditions with their words, apart from case and punctuation."""
    words = stimuli.assign(words=[tuple(tokenize(phrase)) for phrase in stimuli["phrase"]])
    return {
        item: frozenset(zip(rows["condition"], rows["words"], strict=True))
        for item, rows in words.groupby("item", sort=False)
    }


def paper_items(stimuli: pd.DataFrame) -> dict:
    """The paper's number for each item that has the same base and the same four variants."""
    numbers = {wording: item for item, wording in _wordings(paper_stimuli()).items()}
    matched = {}
    for item, wording in _wordings(stimuli).items():
        if wording in numbers:
            matched[item] = numbers.pop(wording)
    return matched
