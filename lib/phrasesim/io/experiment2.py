"""Rankings that were collected by the plan for Experiment 2, in docs/collecting.md."""

from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from phrasesim.datasets.rankings import COHORTS, load_cohort
from phrasesim.datasets.stimuli import paper_stimuli
from phrasesim.errors import InputError
from phrasesim.experiments.ranking import mean_ranks, participant_cube
from phrasesim.io.rankings import read_participants, read_rankings

PLANNED_PEOPLE = 120
EXCLUDING_FLAGS = "unfinished|by position|fast|repeated ID"
TASK = "transformation"


def read_experiment2(path: str | Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Everyone's rankings of the paper's items, and those that are left after the exclusions."""
    how: dict[str, Any] = {"stimuli": paper_stimuli(), "skip_invalid": True}
    roll = read_participants(path, **how)
    for file in roll["file"][roll["task"] == ""]:
        raise InputError(
            f"{file} does not say that it is of the {TASK} task: if it is, add a column named task "
            f"that holds {TASK}"
        )
    roll = roll[roll["task"] == TASK]
    # The plan itself says what becomes of a second run under one ID.
    ids = "per-file" if roll["run"].ne("").all() else None
    everyone = read_rankings(path, task=TASK, ids=ids, **how)
    if everyone.attrs["left_out"].get("faulty files"):
        raise InputError(f"{everyone.attrs['set_aside'][0]}: mend that file, or take it out")
    for name in COHORTS:
        if _copies(everyone, load_cohort(name)):
            raise InputError(
                f"{path} repeats answers from the similarity rankings of {name}, which come with "
                f"phrasesim: Experiment 2 needs new rankings, of the {TASK} task"
            )
    flagged = roll["participant"][roll["flags"].str.contains(EXCLUDING_FLAGS)]
    kept = everyone[~everyone["participant"].astype(str).isin(flagged.astype(str))]
    if kept["participant"].nunique() < 2:
        raise InputError(f"{path}: fewer than two people are left after the plan's exclusions")
    return everyone, kept


def _copies(rankings: pd.DataFrame, cohort: pd.DataFrame) -> bool:
    """Whether the answers are the cohort's, whatever the people, items and conditions are called.

    Real people often keep to one order throughout, so a match counts by how unlikely it is: by
    its bits, given how often that person uses each order.
    """
    like = mean_ranks(rankings)
    ours, theirs = (participant_cube(r, like).reshape(-1, *like.shape) for r in (rankings, cohort))
    new = ours @ 10 ** np.arange(4)  # people by items, with a trial's ranks as one number
    answered = np.isfinite(new).sum(axis=1, keepdims=True)
    bits = np.log2(answered / (new[:, :, None] == new[:, None]).sum(axis=2).clip(1))
    varied = new[bits.sum(axis=1) > 0]
    for places in permutations(10 ** np.arange(4)):
        old = theirs @ places
        same = new[:, None] == old
        is_copy = (same.sum(axis=2) >= 0.9 * answered) & ((same * bits[:, None]).sum(axis=2) > 25)
        twins = (np.sort(varied)[:, None] == np.sort(old)).all(axis=2)  # items in any order
        are_most = min(twins.any(axis=0).sum(), twins.any(axis=1).sum()) > max(len(varied) / 2, 2)
        is_dealt_anew = np.array_equal(np.sort(new, axis=0), np.sort(old, axis=0))
        if is_copy.any() or are_most or is_dealt_anew:
            return True
    return False
