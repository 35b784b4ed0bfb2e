"""Pairs the nodes of two graphs so that changing one graph into the other costs least."""

from functools import cache, partial
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment

from phrasesim.arrays import Matrix, Vector

#: For each link of one graph: its two nodes, and its cost for each pair that they might map to.
LinkCosts = list[tuple[int, int, Matrix]]

# Beyond this many nodes, trying every swap takes too long, and the better start is kept.
_ALL_SWAPS_UP_TO = 60


def align(nodes: Matrix, forward: LinkCosts, backward: LinkCosts) -> Vector:
    """For each row of the square table `nodes`, its column.

    The exact problem is NP-hard. This starts from two assignments, one blind to the links and
    one hopeful about them, and swaps two partners at a time for as long as that pays.
    """
    costs = partial(_costs, nodes, forward, backward)
    hopeful = nodes + _best_cases(forward, len(nodes)) + _best_cases(backward, len(nodes)).T
    starts = np.unique([linear_sum_assignment(table)[1] for table in (nodes, hopeful)], axis=0)

    results = []
    for pairing in starts:
        while True:
            neighbours = pairing[_swaps(len(nodes))]
            best = costs(neighbours).argmin()
            if best == 0:  # the first neighbour is the pairing itself
                break
            pairing = neighbours[best]
        results.append(pairing)
    return results[costs(np.array(results)).argmin()]


def _costs(nodes: Matrix, forward: LinkCosts, backward: LinkCosts, pairings: Matrix) -> Vector:
    """The cost of each row of `pairings`, rounded so that equal costs tie."""
    total = nodes[np.arange(len(nodes)), pairings].sum(axis=1)
    for head, dependent, table in forward:
        total += table[pairings[:, head], pairings[:, dependent]]
    inverses = np.argsort(pairings, axis=1)
    for head, dependent, table in backward:
        total += table[inverses[:, head], inverses[:, dependent]]
    return np.round(total, 9)


def _best_cases(links: LinkCosts, size: int) -> Matrix:
    """For each node and partner, what its links cost if their other ends go where suits them."""
    least = np.zeros((size, size))
    for head, dependent, table in links:
        # The two ends of a link cannot have the same partner.
        apart = table + table.max() * np.eye(size)
        least[head] += apart.min(axis=1)
        least[dependent] += apart.min(axis=0)
    return least


@cache
def _swaps(size: int) -> Matrix:
    """Orders of `size` things: first as they are, then with each two exchanged."""
    orders = [list(range(size))]
    if size <= _ALL_SWAPS_UP_TO:
        for first, second in combinations(range(size), 2):
            order = list(range(size))
            order[first], order[second] = second, first
            orders.append(order)
    return np.array(orders)
