"""What the playground's page holds: its words, their vectors, a network, and people's ranks."""

import base64
import tomllib
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from phrasesim.arrays import Matrix
from phrasesim.datasets.rankings import COHORTS, load_cohort
from phrasesim.datasets.relations import CONVERSES
from phrasesim.datasets.stimuli import (
    BASE,
    CONDITIONS,
    noun_phrase,
    paper_stimuli,
)
from phrasesim.experiments.ranking import mean_ranks
from phrasesim.files import DATA as DATA_FOLDER
from phrasesim.io.models import load_space
from phrasesim.models.networks import RAE, read_network
from phrasesim.report.plots.style import CONDITION_COLORS
from phrasesim.spaces.dm import load_lookup
from phrasesim.spaces.modelfile import read_model, unpack_words
from phrasesim.stats import TIE_TOLERANCE

#: As many as keep the script under 1 MB, with no rounding of their vectors.
#: The page loads the rest when a reader types one of them.
FIRST_WORDS = 2800
#: A word is of a kind, such as a noun, if that accounts for this share of its uses.
LEAST_SHARE = 0.05

SPACE = load_space("nlm-100")
PAPER_WORDS = " ".join(paper_stimuli()["phrase"]).split()
EVERYDAY = {
    kind: words.split()
    for kind, words in tomllib.loads(
        Path(__file__).with_name("everyday.toml").read_text("utf-8")
    ).items()
}


def _readings() -> dict[str, list[str]]:
    """Each form's usual readings in the parsed corpus: "flies" is fly-v or fly-n."""
    _, arrays = read_model("dm", "dm", ["keys", "key_freq"])
    uses = dict(
        zip(
            unpack_words(arrays["keys"]),
            arrays["key_freq"].tolist(),
            strict=True,
        )
    )
    readings = defaultdict(list)
    for form, key in load_lookup():
        if form in SPACE and form.isalpha():
            readings[form].append(key)
    usual = {}
    for form, keys in readings.items():
        least = LEAST_SHARE * sum(uses.get(key, 0) for key in keys)
        if keys[0] in uses:
            usual[form] = [
                k for k in keys if k == keys[0] or uses.get(k, 0) >= least
            ]
    return usual


def _kinds(readings: dict[str, list[str]]) -> dict[str, str]:
    """Which of noun (n), adjective (j) and verb (v) each word can be."""
    kinds = defaultdict(set)
    for word, keys in readings.items():
        if word not in ENGLISH_STOP_WORDS:
            kinds[word] = {key[-1] for key in keys}
        if "v" in kinds[word] and word.endswith(("ing", "ed", "en")):
            kinds[word].add("j")  # a sleeping cat, a frozen lake
    slots = pd.read_csv(DATA_FOLDER / "stimuli.csv")
    for kind, words in (
        (
            "j",
            [
                *EVERYDAY["adjectives"],
                *slots["adjective1"],
                *slots["adjective2"],
            ],
        ),
        ("n", [*EVERYDAY["things"], *EVERYDAY["others"]]),
        ("n", [*slots["noun1"], *slots["noun2"]]),
        ("v", EVERYDAY["verbs"]),
    ):
        for word in words:
            kinds[word].add(kind)
    return {word: "".join(sorted(kinds[word])) for word in SPACE.keys}


def _vocabularies() -> list[dict]:
    """The words that the page starts with, and all the others that have a vector."""
    readings = _readings()
    kinds = _kinds(readings)
    # The corpus has "carrots" often enough for a vector, but not "carrot".
    plurals = {
        keys[0][:-2]: word
        for word, keys in readings.items()
        if keys[0][-1] == "n"
        and word.endswith("s")
        and keys[0][:-2] not in SPACE
    }
    kinds |= dict.fromkeys(plurals, "n")
    needed = [*PAPER_WORDS, "the", *" ".join(CONVERSES).split()]
    needed += [w for words in EVERYDAY.values() for w in words if w in kinds]
    always_scored = set(needed)
    common = [w for w in kinds if kinds[w].strip("v") and not w.endswith("s")]
    first = list(dict.fromkeys(needed + common))[:FIRST_WORDS]
    rest = sorted(filter(str.isalpha, kinds.keys() - set(first)))

    def described(words: list[str]) -> dict:
        scored = [w for w in words if kinds[w].strip("v") or w in always_scored]
        vectors = np.array([SPACE[plurals.get(word, word)] for word in scored])
        by_kind = defaultdict(list)
        for word in words:
            by_kind[kinds[word]].append(word)
        return {
            "words": " ".join(scored),
            # The model file holds this precision, so nothing is lost.
            "vectors": _packed(vectors, "<f2"),
            "kinds": {kind: " ".join(by_kind[kind]) for kind in by_kind},
            "takeAn": [
                w for w in scored if noun_phrase(w, "").startswith("an ")
            ],
            "plurals": {w: plurals[w] for w in scored if w in plurals},
        }

    return [described(first), described(rest)]


def _weights() -> dict:
    rae = read_network("rae-nlm-unfolding")
    assert isinstance(rae, RAE)
    [(weights, bias)] = rae.layers
    squares = SPACE.subset(PAPER_WORDS).matrix.astype(np.float64) ** 2
    return {
        "adjectives": EVERYDAY["adjectives"],
        "things": EVERYDAY["things"],
        "dim": SPACE.dim,
        "raeWeights": _packed(weights, "<f4"),
        "raeBias": _packed(bias, "<f4"),
        "scale": squares.mean() ** -0.5,
        "tieTolerance": TIE_TOLERANCE,
    }


def _task() -> dict:
    cohorts = [load_cohort(name) for name in COHORTS]
    people = mean_ranks(pd.concat(cohorts))[list(CONDITIONS)]
    bases = paper_stimuli().set_index("condition").loc[BASE]
    return {
        "conditions": [
            [code, name, CONDITION_COLORS[code]]
            for code, name in CONDITIONS.items()
        ],
        "converses": CONVERSES,
        "items": bases["phrase"].tolist(),
        "people": people.to_numpy().tolist(),
        "average": people.mean().tolist(),
        "participants": sum(
            cohort["participant"].nunique() for cohort in cohorts
        ),
    }


def _packed(numbers: Matrix, dtype: str) -> str:
    return base64.b64encode(numbers.astype(dtype).tobytes()).decode()


FIRST, MORE_WORDS = _vocabularies()
DATA = _weights() | _task() | {"vocabulary": FIRST}
