"""The models under each choice that the paper leaves open, and under each check."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from phrasesim.arrays import Matrix
from phrasesim.datasets.stimuli import paper_stimuli
from phrasesim.models import MVRNN, RAE, Composer, Encoder, lineup
from phrasesim.replication.materials import Materials
from phrasesim.spaces import Space
from phrasesim.spaces.missing import ignore_missing_words
from phrasesim.text.phrases import Phrase
from phrasesim.text.spatial import read_spatial
from phrasesim.text.tokens import tokenize
from phrasesim.text.trees import left_branching

BRACKETINGS = ("standard", "preposition left", "chain")


class Setup(NamedTuple):
    """The defaults are the headline."""

    vectors: str = "NLM"
    tree: str = "standard"
    rae: str = "unfolding"
    run: int = 0


Lineups = Mapping[Setup, Mapping[str, Encoder]]
Models = Mapping[str, Composer | None]
CONTROLS = Setup("controls", rae="untrained")
#: The hidden layer is a check, and the other two forms are readings.
RAES = {"unfolding": "rae-nlm-unfolding", "plain": "rae-nlm", "hidden layer": "rae-nlm-hidden"}
SCALES = (1, 0.1, 3)


def headline(lineups: Lineups) -> dict[str, Encoder]:
    """The paper's models, and then the controls that have learned nothing."""
    return {**lineups[Setup()], **lineups[CONTROLS]}


def rebracket(phrase: str, bracketing: str) -> str:
    """A scene phrase under another tree: the preposition joined leftward, or a plain chain."""
    if bracketing == "standard" or (scene := read_spatial(phrase)) is None:
        return phrase
    chain = left_branching(0, len(tokenize(phrase)))
    return Phrase(phrase, chain if bracketing == "chain" else scene.tree(attach_left=True))


def _encoder(model: Composer, tree: str) -> Encoder:
    """The model under one bracketing. It composes a phrase once, however many tables need it."""

    @cache
    def encode(*phrases: str) -> Matrix:
        with ignore_missing_words():  # the materials have a note on them
            return model([rebracket(phrase, tree) for phrase in phrases])

    def in_any_order(phrases: Sequence[str]) -> Matrix:
        distinct, rows = np.unique(phrases, return_inverse=True)
        return encode(*distinct.tolist())[rows]

    return in_any_order


def _other_spaces(
    materials: Materials, phrases: Sequence[str]
) -> list[tuple[Space, Composer | None]]:
    """Each space, with its autoencoder if it has one. That of the SDS takes fewer dimensions."""
    found = {}
    for role in ("nlm-50", "sds", "dm"):
        if materials.shortfall("ranking", phrases, role):
            continue
        found[role, materials.space(role).dim] = materials.space(role), None
        if role != "nlm-50" and (rae := materials.composer(f"rae-{role}")):
            found[role, rae.space.dim] = rae.space, rae  # type: ignore[assignment]
    return list(found.values())


def _readings(run: Materials, simple: Mapping[float, Models]) -> dict[Setup, Models]:
    """One run's models under each reading. `simple` has those with no weights, by their scale."""
    raes = {form: run.composer(role) for form, role in RAES.items()}
    mvrnn = run.composer("mvrnn")
    found: dict[Setup, Models] = {
        Setup("NLM", tree, form, run.run): {**simple[1], "rae": rae, "mvrnn": mvrnn}
        for tree in BRACKETINGS
        for form, rae in raes.items()
        if form == "unfolding" or (rae and (form == "plain" or run.run == 0))
    }
    return found | {Setup(f"NLM × {s}", rae="none", run=run.run): simple[s] for s in SCALES[1:]}


def _checks(materials: Materials, space: Space, phrases: Sequence[str]) -> dict[Setup, Models]:
    """The other spaces, and the controls."""
    found: dict[Setup, Models] = {}
    for other, rae in _other_spaces(materials, phrases):
        name = f"{other.name.upper()}, {other.dim:,}-d"
        models = {**lineup.parameter_free(other.subset(" ".join(phrases))), "rae": rae}
        found[Setup(name, rae="plain" if rae else "none")] = models
    controls = {
        "random_sum": Composer(space.randomized(), "sum"),
        "untrained_rae": Composer(space, RAE.untrained(space.dim)),
    }
    # An MV-RNN is slow in many dimensions, so it is here only as the trained one's control.
    if materials.composer("mvrnn"):
        controls["untrained_mvrnn"] = Composer(space, MVRNN.untrained(list(space.keys), space.dim))
    return found | {CONTROLS: controls}


def lineups(materials: Materials) -> Lineups:
    """The readings in every training run, and the checks in the first."""
    phrases = list(paper_stimuli()["phrase"])

    @cache  # runs that have the same embeddings share these models, and all their scores
    def parameter_free(embeddings: Space) -> dict[float, Models]:
        few = embeddings.subset(" ".join(phrases))
        return {scale: lineup.parameter_free(few, scale) for scale in SCALES}

    found: dict[Setup, Models] = {}
    for run in [materials, *materials.further_runs("nlm-100")]:
        found |= _readings(run, parameter_free(run.space("nlm-100")))
    found |= _checks(materials, materials.space("nlm-100").subset(" ".join(phrases)), phrases)

    encoder = cache(_encoder)  # setups that share a model and a tree share its encoder
    return {
        setup: {
            name: encoder(model, "standard" if name in ("sum", "product") else setup.tree)
            for name, model in models.items()
            if model
        }
        for setup, models in found.items()
    }
