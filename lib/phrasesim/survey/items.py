"""Which of a class's items are the paper's. The phrases decide: anyone can have an item 1."""

from collections.abc import Hashable

import pandas as pd

from phrasesim.datasets.stimuli import paper_stimuli
from phrasesim.text.tokens import tokenize


def _wordings(stimuli: pd.DataFrame) -> dict[Hashable, frozenset]:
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
