"""The ranking task as one web page that needs no server of its own."""

import hashlib
import json
import re
import zlib
from importlib.resources import files
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

import pandas as pd

from phrasesim.datasets.rankings import load_cohort
from phrasesim.datasets.stimuli import CONDITIONS, in_order, paper_stimuli, phrase_pairs
from phrasesim.errors import InputError
from phrasesim.experiments.predictions import predicted_ranks
from phrasesim.experiments.ranking import mean_ranks
from phrasesim.files import atomic
from phrasesim.io.layouts import SURVEY_FORMAT_VERSION
from phrasesim.io.models import load_space
from phrasesim.io.pastes import PASTE_VERSION, survey_items
from phrasesim.models import Composer, by_distance
from phrasesim.survey.consent import consent_text, read_paragraphs
from phrasesim.survey.group import paper_items
from phrasesim.text.tokens import tokenize

DATAPIPE = "https://pipe.jspsych.org/api/data/"

_CODE = re.compile(rb'"survey": "(s[0-9a-f]{12})", "version1Keys"')
_SCRIPTS = ("run.js", "storage.js", "answers.js", "page.js")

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


def write_survey(
    path: Path,
    stimuli: pd.DataFrame,
    task: str,
    consent: Path | None = None,
    *,
    ask_id: bool = False,
    completion_url: str | None = None,
    datapipe: str | None = None,
) -> str:
    """Write the page, and return the code by which its files name this survey.

    Args:
        consent: A file of plain text whose paragraphs replace the standard ones.
        ask_id: Ask for an ID, unless the address has one.
        completion_url: Where a participant goes after handing in.
        datapipe: The ID of the DataPipe experiment to which the answers are sent.
    """
    if datapipe is not None and not re.fullmatch(r"[A-Za-z0-9_-]+", datapipe):
        raise InputError(f"{datapipe!r} is no DataPipe experiment ID: copy it from the dashboard")
    host = None if completion_url is None else _host(completion_url)

    items = survey_items(stimuli)
    own = read_paragraphs(consent) if consent else None
    anonymous, identified = (
        consent_text(own, len(items), with_id=with_id, sends=bool(datapipe), return_host=host)
        for with_id in (ask_id, True)
    )
    # Files and unfinished runs are known by this code, so the standard consent must keep its words.
    code = "s" + _digest([task, items, anonymous])[:12]
    design = json.dumps([code, task, None if items == survey_items(paper_stimuli()) else items])
    study = {
        "paste": {"version": PASTE_VERSION, "design": zlib.compress(design.encode()).hex()},
        "version": SURVEY_FORMAT_VERSION,
        "survey": code,
        "version1Keys": _version1_keys(task, stimuli),
        "task": task,
        **WORDING[task],
        "consent": anonymous,
        "consentWithId": identified,
        "standard": not (own or ask_id or host or datapipe),
        "askId": ask_id,
        "completionUrl": completion_url,
        "datapipe": datapipe and {"address": DATAPIPE, "experiment": datapipe},
        "items": items,
        **_comparisons(stimuli),
    }
    page = Template(_part("page.html")).substitute(
        connect=DATAPIPE if datapipe else "'none'",
        style=_part("page.css"),
        script="\n".join(map(_part, _SCRIPTS)),
        # With no "<" in it, the data cannot close its script element.
        study=json.dumps(study).replace("<", r"\u003c"),
    )
    with atomic(path, made_with=lambda file: _CODE.findall(file.read_bytes())) as scratch:
        scratch.write_bytes(page.encode())
    return code


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"\s", url):
        raise InputError(f"the completion URL {url!r} is no whole address starting with https://")
    return parts.hostname


def _version1_keys(task: str, stimuli: pd.DataFrame) -> list[str]:
    """Where version 1 kept a run in the browser. It read slots and conditions in lower case."""
    lowered = [name if name in CONDITIONS else name.casefold() for name in stimuli["condition"]]
    readings = (
        stimuli,
        stimuli.assign(condition=lowered),
        stimuli.assign(phrase=stimuli["phrase"].str.casefold()),
    )
    return sorted({_digest([task, survey_items(reading)])[:16] for reading in readings})


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _part(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _comparisons(stimuli: pd.DataFrame) -> dict[str, list]:
    """The mean ranks that a participant sees beside their own, once they have handed in."""
    conditions = in_order(phrase_pairs(stimuli)["condition"])
    others = {}
    matched = paper_items(stimuli)
    if len(matched) == stimuli["item"].nunique():
        people = mean_ranks(load_cohort("2015")).loc[list(matched.values())]
        others["People in 2015, ranking similarity"] = people.mean()
    model = Composer(load_space("nlm-50"), "sum")
    if not model.missing_words(list(stimuli["phrase"])):
        ranks = predicted_ranks(by_distance(model), stimuli)
        others["A model that adds word vectors"] = ranks.mean()
    names = CONDITIONS if _has_papers_design(stimuli) else {}
    return {
        "conditions": [[code, names.get(code, code)] for code in conditions],
        "others": [[name, means[conditions].round(2).tolist()] for name, means in others.items()],
    }


def _has_papers_design(stimuli: pd.DataFrame) -> bool:
    """Anyone can call a condition A or N. The paper's only rearrange the words of the base."""
    pairs = phrase_pairs(stimuli)
    swaps = pairs[pairs["condition"].isin(["A", "N"])][["base", "variant"]]
    bags = swaps.map(lambda phrase: sorted(set(tokenize(phrase)) - {"a", "an"}))
    rearranged = len(swaps) > 0 and bags["base"].tolist() == bags["variant"].tolist()
    return rearranged and set(pairs["condition"]) <= set(CONDITIONS)
