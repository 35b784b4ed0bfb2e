"""The baseline for models of structure: the same words in the same roles, with nothing fitted."""

from collections.abc import Sequence

import numpy as np

from phrasesim.arrays import Vector
from phrasesim.models.scorers import pairwise
from phrasesim.scene.graphs import SceneGraph, read_graphs


def filled_roles(graph: SceneGraph) -> set[tuple[str, str]]:
    """A scene's verbs, agents and patients, each with its role."""
    filled = {("verb", node.word) for node in graph.nodes if node.is_action}
    for link in graph.links:
        if link.role in ("agent", "patient"):
            filled.add((link.role, graph.nodes[link.dependent].word))
    return filled


@pairwise
def role_overlap(first: Sequence[str], second: Sequence[str]) -> Vector:
    """The share of verbs, agents and patients that two sentences have in common."""
    ours, theirs = (map(filled_roles, read_graphs(side)) for side in (first, second))
    return np.array(
        [2 * len(a & b) / max(len(a) + len(b), 1) for a, b in zip(ours, theirs, strict=True)]
    )
