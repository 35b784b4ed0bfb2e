"""Pairs the nodes of two graphs so that changing one graph into the other costs least."""

from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment

from phrasesim.arrays import Matrix, Vector

#: For each link of one graph: its two nodes, and its cost for each pair that they might map to.
LinkCosts = list[tuple[int, int, Matrix]]

_ALL_SWAPS_UP_TO = 60


def align(nodes: Matrix, forward: LinkCosts, backward: LinkCosts) -> Vector:
    """For each row of the square table `nodes`, its column.

    The exact problem is NP-hard. This starts from two assignments, one blind to the links and
    one hopeful about them, and swaps two partners at a time for as long as that pays.
    """
    size = len(nodes)

    def costs(pairings: Matrix) -> Vector:
        total = nodes[np.arange(size), pairings].sum(axis=1)
        for links, partner in ((forward, pairings), (backward, np.argsort(pairings, axis=1))):
            for head, dependent, table in links:
                total += table[partner[:, head], partner[:, dependent]]
        return total

    hopeful = nodes.copy()
    for links, view in ((forward, hopeful), (backward, hopeful.T)):
        for head, dependent, table in links:
            apart = table + np.diag(np.full(size, table.max()))
            view[head] += apart.min(axis=1)
            view[dependent] += apart.min(axis=0)
    starts = np.unique([linear_sum_assignment(table)[1] for table in (nodes, hopeful)], axis=0)

    swaps = np.tile(np.arange(size), (1, 1))
    if 1 < size <= _ALL_SWAPS_UP_TO:
        first, second = np.array([(0, 0), *combinations(range(size), 2)]).T
        swaps = np.tile(np.arange(size), (len(first), 1))
        swaps[np.arange(len(first)), first], swaps[np.arange(len(first)), second] = second, first
    for pairing in starts:
        while best := np.round(costs(pairing[swaps]), 9).argmin():
            pairing[:] = pairing[swaps[best]]
    return starts[np.round(costs(starts), 9).argmin()]
