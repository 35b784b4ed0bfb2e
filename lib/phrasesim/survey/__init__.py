"""The ranking task as one web page that needs no server and no network."""

import hashlib
import json
import re
from importlib.resources import files
from pathlib import Path
from string import Template

import pandas as pd

from phrasesim.datasets.rankings import load_cohort
from phrasesim.datasets.stimuli import CONDITIONS, in_order, phrase_pairs
from phrasesim.errors import InputError
from phrasesim.experiments.predictions import predicted_ranks
from phrasesim.experiments.ranking import mean_ranks
from phrasesim.files import atomic
from phrasesim.io.layouts import SURVEY_FORMAT_VERSION
from phrasesim.io.models import load_space
from phrasesim.io.tables import read_text
from phrasesim.models import Composer, by_distance

WORDING = {
    "similarity": {
        "title": "How similar are these phrases?",
        "instructions": "Each screen shows a phrase and some others. Rank the others by how close "
        "they are to it in meaning.",
        "question": "Choose the phrases in order, starting with the one closest in meaning.",
        "first": "most similar",
    },
    "transformation": {
        "title": "Which scene comes next?",
        "instructions": "Each screen describes a scene and some others. Picture the first scene, "
        "and rank the others by how likely each is to follow it.",
        "question": "Choose the scenes in order, starting with the one most likely to come next.",
        "first": "most likely",
    },
}


def write_survey(path: Path, stimuli: pd.DataFrame, task: str, consent: Path | None = None) -> None:
    """`consent` is a file of plain text whose paragraphs replace the standard ones."""
    text = read_text(consent) if consent else _part("consent.txt")
    paragraphs = [" ".join(p.split()) for p in re.split(r"\n\s*\n", "\n".join(text.splitlines()))]
    if not any(paragraphs):
        raise InputError(f"{consent} is empty")
    items = [
        {
            "item": str(item),
            "base": pairs["base"].iloc[0],
            "variants": pairs[["condition", "variant"]].to_numpy().tolist(),
        }
        for item, pairs in phrase_pairs(stimuli).groupby("item", sort=False)
    ]
    study = {
        "version": SURVEY_FORMAT_VERSION,
        # Two surveys in one browser must not resume each other.
        "key": hashlib.sha256(json.dumps([task, items]).encode()).hexdigest()[:16],
        "task": task,
        **WORDING[task],
        "consent": [paragraph for paragraph in paragraphs if paragraph],
        "items": items,
        **_comparisons(stimuli),
    }
    # With no "<" in it, the data cannot close its script element.
    data = json.dumps(study).replace("<", r"\u003c")
    page = Template(_part("page.html")).substitute(
        style=_part("page.css"), script=_part("page.js"), study=data
    )
    if path.is_dir():
        raise InputError(f"{path} is a folder: name the file to write")
    with atomic(path) as scratch:
        scratch.write_bytes(page.encode())


def _part(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _comparisons(stimuli: pd.DataFrame) -> dict[str, list]:
    """The mean ranks that a participant sees beside their own at the end."""
    conditions = in_order(phrase_pairs(stimuli)["condition"])
    others = {}
    if conditions == list(CONDITIONS):
        others["People in 2015, rating similarity"] = mean_ranks(load_cohort("2015")).mean()
    model = by_distance(Composer(load_space("nlm-50"), "sum"))
    others["A model that adds word vectors"] = predicted_ranks(model, stimuli).mean()
    return {
        "conditions": [[code, CONDITIONS.get(code, code)] for code in conditions],
        "others": [[name, means[conditions].round(2).tolist()] for name, means in others.items()],
    }
