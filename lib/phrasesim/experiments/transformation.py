"""Similarity as edits to a scene (Gershman & Tenenbaum, Experiment 2 and Fig. 5)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import pearsonr

from phrasesim.arrays import Matrix, Vector
from phrasesim.datasets.relations import CONVERSES, SPATIAL, same_relation
from phrasesim.errors import InputError
from phrasesim.experiments import ranking
from phrasesim.models.scorers import pairwise
from phrasesim.stats import RESAMPLES, Estimate, redraw
from phrasesim.text.spatial import SpatialPhrase, Thing, read_spatial


def scene_of(phrase: str) -> SpatialPhrase:
    if (scene := read_spatial(phrase)) is None:
        raise InputError(f"{phrase!r} is not one thing in a spatial relation to another")
    return scene


def _reworded(scene: SpatialPhrase, relation: str) -> SpatialPhrase:
    """The same scene told with `relation`, if it can be."""
    ways = []
    if same_relation(relation, scene.relation, turned=False):
        ways.append(SpatialPhrase(scene.figure, relation, scene.ground))
    if same_relation(relation, scene.relation, turned=True):
        ways.append(SpatialPhrase(scene.ground, relation, scene.figure))
    return min(ways, key=lambda way: way.figure.noun, default=scene)


def constituents(phrase: str, relation: str = "") -> set[str]:
    """The facts of a scene: who is where, and what each is like.

    A relation and its converse say the same, so the facts use `relation` where they can, and
    otherwise always the same one of the two: "on" for "under", and "in front of" for "behind".
    """
    scene = scene_of(phrase)
    both = scene.relation, CONVERSES.get(scene.relation, scene.relation)
    usual = min(both, key=lambda way: (SPATIAL.get(way) in ("under", "behind"), way))
    scene = _reworded(scene, relation or usual)
    facts = {f"{scene.figure.noun} {scene.relation} {scene.ground.noun}"}
    for thing in (scene.figure, scene.ground):
        facts |= {f"{attribute} {thing.noun}" for attribute in thing.attributes}
    return facts


@pairwise
def constituent_edits(first: Sequence[str], second: Sequence[str]) -> Vector:
    """The paper's count: facts of the base that the variant lacks. An entity is its noun."""

    def lost(base: str, variant: str) -> int:
        relation = scene_of(base).relation
        return len(constituents(base, relation) - constituents(variant, relation))

    return np.array([lost(a, b) for a, b in zip(first, second, strict=True)])


@pairwise
def aligned_edits(first: Sequence[str], second: Sequence[str]) -> Vector:
    """The fewest changes of a noun, an attribute or the relation, however the entities pair up."""

    def changes(a: Thing, b: Thing) -> int:
        return (a.noun != b.noun) + (a.attributes != b.attributes)

    def cheapest(a: SpatialPhrase, b: SpatialPhrase) -> int:
        straight = changes(a.figure, b.figure) + changes(a.ground, b.ground)
        straight += not same_relation(a.relation, b.relation, turned=False)
        turned = changes(a.figure, b.ground) + changes(a.ground, b.figure)
        turned += not same_relation(a.relation, b.relation, turned=True)
        return min(straight, turned)

    return np.array(
        [cheapest(scene_of(a), scene_of(b)) for a, b in zip(first, second, strict=True)]
    )


@dataclass(frozen=True)
class Correspondence:
    """The analysis of Fig. 5. `within` is r once each condition's mean is taken out."""

    means: pd.DataFrame
    pairs: pd.DataFrame
    r: Estimate
    p: float
    within: Estimate


def correspondence(first: pd.DataFrame, second: pd.DataFrame) -> Correspondence:
    """Set two sets of rankings against each other, phrase by phrase, on the items they share.

    The intervals redraw the items, and each set's participants apart from the other's.
    """
    x, y = ranking.on_shared_items(ranking.mean_ranks(first), ranking.mean_ranks(second))
    if len(x) < 3 or x.shape[1] < 2:
        raise InputError(
            "the two sets of rankings must share at least three items and two conditions"
        )
    cubes = [ranking.participant_cube(rankings, x) for rankings in (first, second)]
    units = [np.repeat(np.arange(len(x)), x.shape[1]), *(np.arange(len(cube)) for cube in cubes)]

    def centred(means: Matrix, times: Matrix) -> Matrix:
        tables = np.ma.masked_invalid(means).reshape(-1, *x.shape)
        centres = np.ma.average(tables, axis=1, weights=times.reshape(tables.shape), keepdims=True)
        return (tables - centres).filled(np.nan).reshape(means.shape)

    def r(times: Matrix, *people: Matrix, within: bool = False) -> Vector:
        a, b = map(ranking.group_means, cubes, people)
        if within:
            a, b = centred(a, times), centred(b, times)
        return ranking.agreement(a, b, times)

    pairs = pd.DataFrame({"first": x.stack(), "second": y.stack()}).dropna()
    return Correspondence(
        means=ranking.condition_means(second),
        pairs=pairs.rename_axis(["item", "condition"]).reset_index(),
        r=redraw(r, *units).estimate,
        p=float(pearsonr(pairs["first"], pairs["second"]).pvalue),
        within=redraw(partial(r, within=True), *units).estimate,
    )


def subsample_correlations(
    first: pd.DataFrame, second: pd.DataFrame, size: int, seed: int = 0
) -> Vector:
    """r between `first` and each of many groups of `size` people drawn from `second`."""
    reference, _ = ranking.on_shared_items(ranking.mean_ranks(first), ranking.mean_ranks(second))
    cube = ranking.participant_cube(second, reference)
    if not 1 <= size <= len(cube):
        raise InputError(f"a group of {size} cannot be drawn from {len(cube)} participants")
    chosen = np.tile(np.arange(len(cube)) < size, (RESAMPLES, 1))
    groups = np.random.default_rng(seed).permuted(chosen, axis=1)
    return ranking.agreement(reference.to_numpy().ravel(), ranking.group_means(cube, groups))
