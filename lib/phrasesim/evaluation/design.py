"""What is wrong with the design of a reader's own stimuli."""

from collections.abc import Iterator

import pandas as pd

from phrasesim.text.tokens import tokenize


def design_faults(stimuli: pd.DataFrame) -> Iterator[str]:
    """Repeated phrases, and conditions that no model blind to word order can tell apart."""
    words = stimuli["phrase"].map(tokenize)
    texts = words.map(" ".join)
    if (repeated := texts.duplicated(keep=False)).any():
        places = stimuli[texts == texts[repeated].iloc[0]]
        where = " and ".join(f"item {i} ({c})" for i, c in places[["item", "condition"]].to_numpy())
        yield (
            f"{texts.duplicated().sum()} phrase(s) of the stimuli are duplicates, such as "
            f"{places['phrase'].iloc[0]!r} in {where}"
        )
    bags = words.map(lambda phrase: " ".join(sorted(phrase)))
    groups = stimuli.groupby(["item", bags])["condition"].agg(tuple)
    for conditions, items in groups[groups.map(len) > 1].value_counts(sort=False).items():
        yield (
            f"the conditions {', '.join(conditions)} share a bag of words in {items} item(s), "
            "so a model that ignores word order must tie them"
        )
