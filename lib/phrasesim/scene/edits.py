"""The cheapest edits that turn one scene into another."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from phrasesim.arrays import Vector
from phrasesim.datasets.relations import same_relation
from phrasesim.scene.alignment import LinkCosts, align
from phrasesim.scene.graphs import NEGATION, ROLES, Link, Node, SceneGraph


class Edit(NamedTuple):
    """`cosine` is that of the old and the new word, if any. `share` is the part that is charged."""

    kind: str
    before: str
    after: str
    cosine: float = 0.0
    share: float = 1.0


@dataclass(frozen=True)
class Editor:
    """`cosine` says how alike two words are, from 0 to 1, and `cost` what an edit costs."""

    cosine: Callable[[str, str], float]
    cost: Callable[[Edit], float]
    converses: bool = True

    def pairing(self, first: SceneGraph, second: SceneGraph) -> Vector:
        """Each node's partner. A number past a scene's last node means that there is none.

        Every node of the smaller scene has one, so nothing is removed only to be added again.
        """
        if second < first:  # the search is a heuristic, so run it one way to keep it symmetric
            return np.argsort(self.pairing(second, first))
        size = max(len(first.nodes), len(second.nodes), 1)
        nodes = [
            [sum(map(self.cost, self._nodes(first.node(i), second.node(j)))) for j in range(size)]
            for i in range(size)
        ]
        links = self._link_costs(first, second, size), self._link_costs(second, first, size)
        return align(np.array(nodes, float), *links)

    def edits(self, first: SceneGraph, second: SceneGraph, pairing: Vector) -> list[Edit]:
        edits = [
            e for i, j in enumerate(pairing) for e in self._nodes(first.node(i), second.node(j))
        ]
        edits += self._links(first, second, pairing)
        for edit in self._links(second, first, np.argsort(pairing)):
            edit = edit._replace(before=edit.after, after=edit.before)
            if edit in edits:  # each scene has paid half of the same change
                edits[edits.index(edit)] = edit._replace(share=2 * edit.share)
            else:
                edits.append(edit)
        return edits

    def _nodes(self, a: Node, b: Node) -> Iterator[Edit]:
        if bool(a.word) != bool(b.word):
            yield Edit("detail", a.word, b.word)
        elif a[:2] != b[:2]:
            kind = "action" if a.is_action or b.is_action else "entity"
            yield Edit(kind, a.word, b.word, self.cosine(a.word, b.word))
        lost, new = (sorted(set(x.attributes) - set(y.attributes)) for x, y in ((a, b), (b, a)))
        if NEGATION in lost + new:
            said = (f"{NEGATION} " * (NEGATION in n.attributes) + n.word for n in (a, b))
            yield Edit("action", next(said), next(said))
            lost, new = ([word for word in side if word != NEGATION] for side in (lost, new))
        if lost and new:
            cosines = [[self.cosine(x, y) for y in new] for x in lost]
            rows, columns = linear_sum_assignment(cosines, maximize=True)
            for x, y in [(lost[row], new[at]) for row, at in zip(rows, columns, strict=True)]:
                yield Edit("attribute", f"{x} {a.word}", f"{y} {b.word}", self.cosine(x, y))
                lost.remove(x)
                new.remove(y)
        yield from (Edit("detail", f"{word} {a.word}", b.word) for word in lost)
        yield from (Edit("detail", a.word, f"{word} {b.word}") for word in new)

    def _kept(self, node: Node, target: SceneGraph, size: int) -> Vector:
        """How much of `node` each partner would keep. A link between other things is no change."""
        cosines = [self.cosine(node.word, other.word) for other in target.nodes]
        return np.pad(np.array(cosines, float), (0, size - len(cosines)))

    def _links(self, source: SceneGraph, target: SceneGraph, pairing: Vector) -> Iterator[Edit]:
        for link in source.links:
            ends = link.head, link.dependent
            head, dependent = (self._kept(source.nodes[n], target, len(pairing)) for n in ends)
            partners = pairing[list(ends)]
            edit = self._link(source, link, target, *partners)
            if edit and (kept := head[partners[0]] * dependent[partners[1]]):
                yield edit._replace(share=edit.share * float(kept))

    def _link_costs(self, source: SceneGraph, target: SceneGraph, size: int) -> LinkCosts:
        costs = []
        linked = {ends for h, _, d in target.links for ends in ((h, d), (d, h))}
        for link in source.links:
            table = np.full((size, size), self.cost(_lost(source, link)))
            for ends in linked:
                edit = self._link(source, link, target, *ends)
                table[ends] = self.cost(edit) if edit else 0
            kept = (self._kept(source.nodes[n], target, size) for n in (link.head, link.dependent))
            costs.append((link.head, link.dependent, table * np.outer(*kept)))
        return costs

    def _link(
        self, source: SceneGraph, link: Link, target: SceneGraph, head: int, dependent: int
    ) -> Edit | None:
        """What becomes of `link` if its ends go to `head` and `dependent`. Each scene pays half."""
        options = []
        for other in target.links:
            if (turned := other[::2] == (dependent, head)) or other[::2] == (head, dependent):
                if same_relation(link.role, other.role, turned) and (self.converses or not turned):
                    return None
                kind = "role" if link.role in ROLES or other.role in ROLES else "relation"
                # "On" and "under" have close vectors, and yet one is the other turned round.
                reverses = turned or same_relation(link.role, other.role, True)
                cosine = 0.0 if reverses or kind == "role" else self.cosine(link.role, other.role)
                options.append(Edit(kind, source.name(link), target.name(other), cosine, 0.5))
        return min(options, key=self.cost, default=_lost(source, link))


def _lost(graph: SceneGraph, link: Link) -> Edit:
    return Edit("role" if link.role in ROLES else "relation", graph.name(link), "", 0.0, 0.5)
