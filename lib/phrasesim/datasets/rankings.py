"""People's rankings of the stimuli."""

from pathlib import Path

import pandas as pd

from phrasesim.errors import InputError
from phrasesim.files import DATA

COHORTS = ("2015", "2019")


def cohort_path(cohort: str | int) -> Path:
    if str(cohort) not in COHORTS:
        raise InputError(f"there is no cohort {cohort}: choose from {', '.join(COHORTS)}")
    return DATA / "rankings" / f"similarity-{cohort}.csv"


def load_cohort(cohort: str | int) -> pd.DataFrame:
    """The similarity rankings of 2015 (the paper's Experiment 1) or of 2019."""
    table = pd.read_csv(cohort_path(cohort), dtype={"position": float})
    rankings = table.filter(["participant", "item", "condition", "rank", "position"])
    rankings.attrs["set_aside"] = ()
    return rankings


def load_ratings() -> pd.DataFrame:
    """A third group, who rated one pair at a time from 1 (very similar) to 4: the paper's items.

    The rating is in the column `rank`, so that whatever takes a cohort takes this group too.
    """
    table = pd.read_csv(DATA / "rankings" / "ratings-2019.csv").rename(columns={"rating": "rank"})
    return table.query("item <= 30").drop(columns="list").reset_index(drop=True)
