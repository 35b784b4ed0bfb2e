"""The interactive figure: any item's ranking by a model, beside people's. It needs no kernel."""

import json
from collections.abc import Mapping
from importlib.resources import files

import pandas as pd

from phrasesim.datasets.stimuli import CONDITIONS
from phrasesim.report.labels import label
from phrasesim.report.plots.style import CONDITION_COLORS


def explorer(
    stimuli: pd.DataFrame, people: Mapping[str, pd.DataFrame], models: Mapping[str, pd.DataFrame]
) -> str:
    """A fragment of HTML. Each table of ranks has a row an item and a column a condition."""
    phrases = stimuli.pivot(index="item", columns="condition", values="phrase")

    def rows(ranks: pd.DataFrame) -> list[dict]:
        return ranks.loc[phrases.index].round(2).to_dict("records")

    data = {
        "conditions": [[code, name, CONDITION_COLORS[code]] for code, name in CONDITIONS.items()],
        "items": phrases.to_dict("records"),
        "people": {f"People, {name}": rows(ranks) for name, ranks in people.items()},
        "models": {label(name): rows(ranks) for name, ranks in models.items()},
    }
    template = files("phrasesim.report.plots").joinpath("explorer.html").read_text(encoding="utf-8")
    return template.replace("DATA", json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"))
