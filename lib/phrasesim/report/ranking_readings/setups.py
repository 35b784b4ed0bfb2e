"""The choices that the paper leaves open about its models, and the phrase vectors under each."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from phrasesim.arrays import Matrix, Vector
from phrasesim.datasets.stimuli import paper_stimuli, phrase_pairs
from phrasesim.experiments.predictions import BRACKETINGS, rebracket
from phrasesim.io.models import load_network, load_space
from phrasesim.models import MVRNN, Composer, lineup
from phrasesim.models.composition import COMPOSITIONS, Composition, Leaves
from phrasesim.spaces.sds import Cooccurrences, load_cooccurrences
from phrasesim.spaces.space import Space, unit_length
from phrasesim.text.trees import fold


class Setup(NamedTuple):
    """The defaults are the nearest to the paper's text."""

    vectors: str = "NLM"
    tree: str = "standard"
    rae: str = "unfolding"


RAE_FORMS = {"unfolding": None, "plain": "rae-nlm", "hidden layer": "rae-nlm-hidden"}
SCALES = {"NLM × 0.1": 0.1, "NLM × 3": 3.0}

TREES_AND_RAES = [Setup("NLM", tree, rae) for tree in BRACKETINGS for rae in RAE_FORMS]
RESCALED = [Setup(name, rae="none") for name in SCALES]
NLM_50, SDS_2000 = Setup("NLM, 50-d", rae="none"), Setup("SDS, 2,000-d", rae="none")
SDS_100, DM = Setup("SDS, 100-d", rae="plain"), Setup("DM, 100-d", rae="plain")
CONTROLS = Setup("controls", rae="untrained")
ALL_RANDOM = [Setup(f"random {seed}", rae="untrained") for seed in (1, 2, 3)]


def controls(space: Space) -> dict[str, Composer]:
    """Three models that have learned nothing, for the words of the paper's stimuli."""
    small = space.subset(" ".join(paper_stimuli()["phrase"]).split())
    untrained = lineup.untrained_networks(small)
    return {
        "random_sum": Composer(small.randomized(), "sum"),
        "untrained_rae": untrained["rae"],
        "untrained_mvrnn": untrained["mvrnn"],
    }


def _sharing_constituents(network: MVRNN) -> Composition:
    """The same network for one space, composing only once what several phrases have in common."""
    known: dict[str, tuple[Vector, Matrix]] = {}

    def join(left: str, right: str) -> str:
        name = f"({left} {right})"
        if name not in known:
            known[name] = network.parent(known[left], known[right])
        return name

    def compose(leaves: Leaves) -> Vector:
        for word, vector in zip(leaves.words, unit_length(leaves.vectors), strict=True):
            if word not in known:
                known[word] = vector, network.word_matrix(word)
        return known[fold(leaves.tree, leaves.words.__getitem__, join)][0]

    return compose


def _rows_for(whole: Cooccurrences, words: list[str]) -> Cooccurrences:
    """Spares working out the ratios of the rest of the vocabulary."""
    space = whole.space(1)
    rows = [space.index[key] for key in space.subset(words).keys]
    kept = [whole.words[row] for row in rows]
    return replace(whole, words=kept, counts=whole.counts[rows], word_freq=whole.word_freq[rows])


class PhraseVectors:
    """Call it with a `Setup` for each model's vectors of the 120 bases and of their variants."""

    def __init__(self, space: Space, rae: Composition) -> None:
        stimuli = paper_stimuli()
        self.pairs, self._texts = phrase_pairs(stimuli), pd.Index(stimuli["phrase"].unique())
        self._words = " ".join(self._texts).split()
        self._space, self._rae = space.subset(self._words), rae
        self._six = lineup.six_models(self._space, rae)
        self._counts = _rows_for(load_cooccurrences("sds"), self._words)
        self.models = cache(self._models)
        self._encoded: dict[tuple[str, ...], tuple[Matrix, Matrix]] = {}
        self._leaves: dict[tuple[Space, str], list[Leaves]] = {}

    def _models(self, setup: Setup) -> dict[str, Composer]:
        if setup.vectors == "NLM":
            file = RAE_FORMS[setup.rae]
            rae = load_network(file) if file else self._rae
            return self._six | {"rae": Composer(self._space, rae)}
        if setup == CONTROLS:
            return controls(self._space)
        if setup in RESCALED:
            return lineup.parameter_free(self._space, SCALES[setup.vectors])
        if setup in ALL_RANDOM:
            seed = int(setup.vectors.split()[1])
            noise = self._space.randomized(seed)
            return lineup.parameter_free(noise) | lineup.untrained_networks(noise, seed)
        if setup in (SDS_100, SDS_2000):
            other = self._counts.space(100 if setup == SDS_100 else None)
        else:
            other = load_space("dm" if setup == DM else "nlm-50", words=self._words)
        models = lineup.parameter_free(other)
        if setup.rae != "none":
            models["rae"] = Composer(other, load_network(f"rae-{other.name}"))
        return models

    def __call__(self, setup: Setup) -> dict[str, tuple[Matrix, Matrix]]:
        found = {}
        for name, model in self.models(setup).items():
            tree = "standard" if name in ("sum", "product") else setup.tree
            key = (name, setup.vectors, tree, setup.rae if name == "rae" else "")
            if key not in self._encoded:
                self._encoded[key] = self._encode(model, tree)
            found[name] = self._encoded[key]
        return found

    def missing_words(self, setup: Setup) -> list[str]:
        return sorted(set(self.models(setup)["sum"].missing_words(list(self._texts))))

    def _encode(self, model: Composer, tree: str) -> tuple[Matrix, Matrix]:
        """As `encode_pairs` would, but models of one space share the look-up of the words."""
        if (model.space, tree) not in self._leaves:
            phrases = [rebracket(text, tree) for text in self._texts]
            self._leaves[model.space, tree] = [model.leaves(phrase) for phrase in phrases]
        compose = model.composition
        if isinstance(compose, str):
            compose = COMPOSITIONS[compose]
        elif isinstance(compose, MVRNN):
            compose = _sharing_constituents(compose)
        vectors = np.array([compose(leaves) for leaves in self._leaves[model.space, tree]])
        bases, variants = (self._texts.get_indexer(self.pairs[s]) for s in ("base", "variant"))
        return vectors[bases], vectors[variants]
