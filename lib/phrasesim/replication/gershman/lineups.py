"""The models under each choice that the paper leaves open, and under each check."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from phrasesim.arrays import Matrix
from phrasesim.datasets.stimuli import paper_stimuli
from phrasesim.errors import InputError
from phrasesim.io.models import load_network
from phrasesim.models import Composer, Encoder, lineup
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


Lineups = Mapping[Setup, Mapping[str, Encoder]]
CONTROLS = Setup("controls", rae="untrained")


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


def _other_spaces(materials: Materials) -> list[tuple[Space, Composer | None]]:
    """Each space, with its autoencoder if it has one. That of the SDS takes fewer dimensions."""
    found = {}
    for role in ("nlm-50", "sds", "dm"):
        found[role, materials.space(role).dim] = materials.space(role), None
        if role != "nlm-50" and (rae := materials.composer(f"rae-{role}")):
            found[role, rae.space.dim] = rae.space, rae  # type: ignore[assignment]
    return list(found.values())


def lineups(materials: Materials) -> Lineups:
    phrases = paper_stimuli()["phrase"]
    words = " ".join(phrases).split()
    for role in ("nlm-100", "nlm-50", "sds", "dm"):
        materials.check_coverage(role, phrases, "Gershman & Tenenbaum's phrases")
    space = materials.space("nlm-100").subset(words)
    if not space.keys:
        raise InputError("nlm-100 has a vector for no word of Gershman & Tenenbaum's phrases")

    raes = {"unfolding": materials.composer("rae-nlm-unfolding")}
    if plain := materials.composer("rae-nlm"):
        raes["plain"] = plain
    if materials.allows("the RAE with a hidden layer", "nlm-100"):
        raes["hidden layer"] = Composer(space, load_network("rae-nlm-hidden"))
    simple, mvrnn = lineup.parameter_free(space), materials.composer("mvrnn")

    def untrained(space: Space, seed: int = 0) -> dict[str, Composer]:
        """An MV-RNN is slow in many dimensions, so it is here only as the trained one's control."""
        networks = lineup.untrained_networks(space, seed)
        return networks if mvrnn else {"rae": networks["rae"]}

    found: dict[Setup, Mapping[str, Composer | None]] = {
        Setup("NLM", tree, form): {**simple, "rae": rae, "mvrnn": mvrnn}
        for tree in BRACKETINGS
        for form, rae in raes.items()
    }
    for scale in (0.1, 3):
        found[Setup(f"NLM × {scale}", rae="none")] = lineup.parameter_free(space, scale)
    for other, rae in _other_spaces(materials):
        if (known := other.subset(words)).keys:
            name = f"{other.name.upper()}, {other.dim:,}-d"
            models = {**lineup.parameter_free(known), "rae": rae}
            found[Setup(name, rae="plain" if rae else "none")] = models
    controls = {f"untrained_{name}": model for name, model in untrained(space).items()}
    found[CONTROLS] = {"random_sum": Composer(space.randomized(), "sum"), **controls}
    for seed in (1, 2, 3):
        noise = space.randomized(seed)
        models = {**lineup.parameter_free(noise), **untrained(noise, seed)}
        found[Setup(f"random {seed}", rae="untrained")] = models

    encoder = cache(_encoder)  # setups that share a model and a tree share its encoder
    return {
        setup: {name: encoder(model, setup.tree) for name, model in models.items() if model}
        for setup, models in found.items()
    }
