"""Similarity as the cost of editing a scene: the model that Gershman & Tenenbaum call for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from phrasesim.arrays import Vector
from phrasesim.errors import InputError
from phrasesim.io.models import load_space
from phrasesim.models.scorers import pairwise
from phrasesim.scene.edits import Edit, Editor
from phrasesim.scene.graphs import SceneGraph, read_graphs
from phrasesim.spaces import Space
from phrasesim.spaces.missing import warn_of_missing_words
from phrasesim.spaces.modelfile import read_model
from phrasesim.spaces.space import unit_length
from phrasesim.text.tokens import tokenize

KINDS = ("entity", "action", "attribute", "relation", "role", "detail", "topic")
UNFITTED = dict.fromkeys(KINDS, 1.0) | {"floor": 0.0}
ABLATIONS = {
    "no-roles": {"role": 0.0, "relation": 0.0},
    "no-converses": {},
    "no-topic": {"topic": 0.0},
    "ungraded": {"floor": 1.0},
    "unfitted": UNFITTED,
}
# Related words, whose cosines are often only 0.5, should cost little more than synonyms.
_POWER = 4
# One edit matters less in a long sentence. The stimuli have four content words, and pay in full.
_USUAL_WORDS, _DILUTION = 4, 0.75
#: Aligning tries every node against every other. This many take about a second.
MOST_NODES = 200


class Explanation(NamedTuple):
    """`partners` pairs node numbers of the two scenes, and `costs` has one number an edit."""

    first: SceneGraph
    second: SceneGraph
    partners: list[tuple[int, int]]
    edits: list[Edit]
    costs: list[float]

    def table(self) -> pd.DataFrame:
        """kind, before, after, cosine, share, cost."""
        return pd.DataFrame(self.edits, columns=Edit._fields).assign(cost=self.costs)

    def listing(self) -> list[str]:
        """A line for each edit, with its cost, and one for their sum."""
        lines = []
        for edit, cost in zip(self.edits, self.costs, strict=True):
            change = f"{edit.before or 'nothing'} → {edit.after or 'nothing'}"
            what = change if edit.before or edit.after else "the two texts as wholes"
            lines.append(f"{cost:.2f}  {edit.kind}: {what}")
        return [*lines, f"{sum(self.costs):.2f}  in all" if lines else "No edit is needed."]

    def __str__(self) -> str:
        scenes = f"First scene:  {self.first}", f"Second scene: {self.second}"
        edits = [f"  {line}" for line in self.listing()]
        similarity = f"Similarity: {np.exp(-sum(self.costs)):.2f}"
        return "\n".join([*scenes, "Costs of the edits:", *edits, similarity])


def edit_size(cosine: Vector | float, floor: float) -> Vector | float:
    """From `floor`, for words with the same vector, to 1 for unrelated ones."""
    return floor + (1 - floor) * (1 - cosine) ** _POWER


@dataclass(frozen=True, eq=False)
class SceneModel:
    """A scorer of pairs: exp(-cost) of the cheapest edits between the two phrases' scenes."""

    space: Space
    weights: Mapping[str, float]
    converses: bool = True

    @classmethod
    def load(cls, name: str | Path = "scene") -> Self:
        """The shipped weights, or those of a file from `phrasesim train scene`."""
        return cls(load_space("static"), read_model(name, "scene")[0]["weights"])

    @pairwise
    def __call__(self, first: Sequence[str], second: Sequence[str]) -> Vector:
        graphs = self._read([*first, *second])
        pairs = zip(graphs[: len(first)], graphs[len(first) :], strict=True)
        costs = [sum(self.compare(a, b).costs) for a, b in pairs]
        return np.exp([-round(cost, 9) for cost in costs])  # so that equal costs tie

    def explain(self, first: str, second: str) -> Explanation:
        """The two scenes and the edits behind a score. Its `table()` lists the edits."""
        return self.compare(*self._read([first, second]))

    def compare(self, first: SceneGraph, second: SceneGraph) -> Explanation:
        for graph in first, second:
            if (size := len(graph.nodes)) > MOST_NODES:
                raise InputError(
                    f"the scene model aligns at most {MOST_NODES} entities and actions, and the "
                    f"text about {' '.join(graph.words[:5])!r} has {size}: "
                    "split it, or use the hybrid"
                )
        pairing = self._editor.pairing(first, second)
        mean_words = max(len(first.words) + len(second.words), 1) / 2
        dilution = (mean_words / _USUAL_WORDS) ** -_DILUTION
        edits = self._editor.edits(first, second, pairing)
        edits = [edit._replace(share=edit.share * dilution) for edit in edits]
        topics = [" ".join(sorted(graph.words)) for graph in (first, second)]
        drift = 1 - self._editor.cosine(*topics)
        if drift > 0:
            edits.append(Edit("topic", "", "", share=drift**_POWER))
        partners = enumerate(pairing[: len(first.nodes)].tolist())
        paired = [(i, j) for i, j in partners if j < len(second.nodes)]
        return Explanation(first, second, paired, edits, list(map(self._cost, edits)))

    def without(self, ablation: str) -> Self:
        """The model less one of its parts, with no weight fitted again."""
        if ablation not in ABLATIONS:
            raise InputError(f"{ablation!r} is not one of the ablations: {', '.join(ABLATIONS)}")
        weights = {**self.weights, **ABLATIONS[ablation]}
        return replace(self, weights=weights, converses=ablation != "no-converses")

    def missing_words(self, phrases: Sequence[str]) -> list[str]:
        return [word for phrase in phrases for word in tokenize(phrase) if word not in self.space]

    def _read(self, texts: Sequence[str]) -> list[SceneGraph]:
        graphs = read_graphs(texts, self.converses)
        missing = self.missing_words([word for graph in graphs for word in graph.words])
        warn_of_missing_words(missing, f"{self.space.name} (so matched by spelling alone)")
        return graphs

    def _cost(self, edit: Edit) -> float:
        size = edit_size(edit.cosine, self.weights["floor"])
        return self.weights[edit.kind] * edit.share * float(size)

    @cached_property
    def _editor(self) -> Editor:
        @lru_cache(20_000)
        def direction(text: str) -> Vector:
            known = [self.space[word] for word in tokenize(text) if word in self.space]
            return unit_length(sum(known, np.zeros(self.space.dim)))

        @lru_cache(200_000)
        def cosine(first: str, second: str) -> float:
            """A word without a vector is like nothing but itself."""
            if first == second:
                return 1.0
            return min(max(float(direction(first) @ direction(second)), 0.0), 1.0)

        return Editor(cosine, self._cost, self.converses)
