"""The audit of Blacoe & Lapata 2012: claims B1 to B18."""

import logging

import pandas as pd

from phrasesim.datasets.benchmarks import load_paraphrases, load_phrase_ratings
from phrasesim.experiments import paraphrase
from phrasesim.replication.blacoe import (
    designs,
    paraphrase_claims,
    paraphrases,
    phrase_claims,
    phrase_runs,
    spaces,
)
from phrasesim.replication.blacoe.phrases import words_of
from phrasesim.replication.engine import Measure
from phrasesim.replication.materials import SPACES, Materials

log = logging.getLogger(__name__)

MEASURES: dict[str, Measure] = {
    "B1": spaces.b1,
    "B2": spaces.b2,
    "B3": phrase_claims.b3,
    "B4": phrase_claims.b4,
    "B5": phrase_claims.b5,
    "B6": phrase_claims.b6,
    "B7": paraphrase_claims.b7,
    "B8": paraphrase_claims.b8,
    "B9": paraphrase_claims.b9,
    "B10": paraphrase_claims.b10,
    "B11": paraphrase_claims.b11,
    "B12": paraphrase_claims.b12,
    "B13": phrase_claims.b13,
    "B14": spaces.b14,
    "B15": paraphrase_claims.b15,
    "B16": phrase_claims.b16,
    "B17": paraphrase_claims.b17,
    "B18": paraphrase_claims.b18,
}


def _paraphrase_tables(materials: Materials) -> dict[str, pd.DataFrame]:
    task, shown = paraphrase.prepare(load_paraphrases()), {}
    found = {"paraphrase_corpus": paraphrases.corpus(task)}
    sentences, unfolding = task.first + task.second, materials.composer("rae-nlm-unfolding")
    if is_covered := materials.covers("paraphrase", sentences, *SPACES):
        found |= paraphrases.tables(materials, task)
    if materials.covers("pooling", sentences, "nlm-100") and unfolding:
        log.info("dynamic pooling")
        found |= designs.tables(unfolding, task)
        chosen = found["pooling"].set_index("role")["design"]["chosen"]
        shown = {chosen: "Dynamic pooling", designs.SOCHER: "Dynamic pooling, 15 × 15"}
    return found | {"table6": designs.table6(found, shown)} if is_covered else found


def runs(materials: Materials) -> list[dict[str, pd.DataFrame]]:
    """The tables of each training run. Only those of the phrase task differ between runs."""
    log.info("word spaces")
    found, ratings = spaces.tables(materials), load_phrase_ratings()
    log.info("phrases")
    is_covered = materials.covers("phrases", words_of(ratings), *SPACES)
    first, *further = phrase_runs.runs(materials, ratings) if is_covered else [{}]
    found |= {**first, **_paraphrase_tables(materials)}
    return [found, *({**found, **changed} for changed in further)]
