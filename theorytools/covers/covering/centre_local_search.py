"""A local search with constraint weighting, for l1 or l2 centres on an integer grid.

Row d has ``values[d, t]`` at node ``nodes[d, t]``. A centre serves it if the sum of the p-th powers
of their differences is within a limit. A step takes a row that no centre serves, and moves the
centre that loses the least weight just far enough to serve it. A row gains weight while it is not
served. Costs are exact integers. A failure proves nothing.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.jit import hot
from ...runtime.rng import random_below

_RANDOM = 0  # the only field of ``state``


class CentreState(NamedTuple):
    state: np.ndarray  # the random generator's
    nodes: np.ndarray  # [row, level]
    values: np.ndarray  # [row, level]
    centres: np.ndarray  # [centre, node]
    weights: np.ndarray  # a row of weight 0 need not be served
    served: np.ndarray  # for each centre and row
    servers: np.ndarray  # for each row, how many serve it
    moves: np.ndarray  # for each centre, the values that it would have on the row's path


def node_ranges(nodes: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least and the largest value that a row has at each node."""
    low, high = np.full(nodes.max() + 1, values.max()), np.full(nodes.max() + 1, values.min())
    np.minimum.at(low, nodes, values)
    np.maximum.at(high, nodes, values)
    return low, high


def new_centre_state(nodes: np.ndarray, values: np.ndarray, centres: np.ndarray) -> CentreState:
    """Costs must fit in 62 bits. ``centres`` is changed in place."""
    size, depth = nodes.shape
    weights, servers = np.ones(size, np.int64), np.zeros(size, np.int64)
    served, moves = (np.zeros((len(centres), width), np.int64) for width in (size, depth))
    return CentreState(
        np.zeros(1, np.int64), nodes, values, centres, weights, served, servers, moves
    )


@hot
def _cost(search: CentreState, j: int, d: int, p: int) -> int:
    total = 0
    for t in range(search.nodes.shape[1]):
        gap = abs(search.centres[j, search.nodes[d, t]] - search.values[d, t])
        total += gap if p == 1 else gap * gap
    return total


@hot
def _recount(search: CentreState, j: int, p: int, limit: int) -> None:
    for d in range(len(search.nodes)):
        now = _cost(search, j, d, p) <= limit
        search.servers[d] += now - search.served[j, d]
        search.served[j, d] = now


@hot
def _exchange(search: CentreState, j: int, d: int) -> None:
    """Swap centre j's values on row d's path with ``moves[j]``. Doing it again undoes it."""
    for t in range(search.nodes.shape[1]):
        node = search.nodes[d, t]
        search.centres[j, node], search.moves[j, t] = search.moves[j, t], search.centres[j, node]


@hot
def _approach(search: CentreState, j: int, d: int, p: int, limit: int) -> None:
    """Write a near point that serves row d: in l2 on the line to it, in l1 level by level."""
    depth, cost = search.nodes.shape[1], _cost(search, j, d, p)
    # Half the moves start at the last level, whose node the fewest other rows share.
    excess, first = cost - limit, min(random_below(search.state, _RANDOM, 2 * depth), depth - 1)
    shrink = (limit / cost) ** 0.5 - 1e-12  # a little short, so that rounding stays in the limit
    for k in range(depth):
        t = (first + depth - k) % depth
        gap = search.centres[j, search.nodes[d, t]] - search.values[d, t]
        kept = max(abs(gap) - excess, 0) if p == 1 else np.int64(abs(gap) * shrink)
        excess -= abs(gap) - kept
        search.moves[j, t] = search.values[d, t] + (kept if gap > 0 else -kept)


@hot
def move_centres(search: CentreState, p: int, limit: int, steps: int) -> bool:
    """Take so many steps, or fewer if every row is served, and say whether it is."""
    size, weights = len(search.nodes), search.weights
    for j in range(len(search.centres)):
        _recount(search, j, p, limit)
    for _ in range(steps + 1):
        row, waiting = -1, 0
        for d in range(size):
            if weights[d] and not search.servers[d]:
                weights[d] += 1
                waiting += 1
                if random_below(search.state, _RANDOM, waiting) == 0:
                    row = d
        if row < 0:
            return True
        # Now and then the choice of the centre is blind, which gets the search out of cycles.
        blind = random_below(search.state, _RANDOM, 16 * len(search.centres))
        choice, best = 0, -(1 << 62)
        for j in range(len(search.centres)):
            _approach(search, j, row, p, limit)
            _exchange(search, j, row)
            gain = 0
            for d in range(size):
                # Only a row that no other centre serves can be won or lost.
                if weights[d] and search.servers[d] == search.served[j, d]:
                    gain += weights[d] * ((_cost(search, j, d, p) <= limit) - search.served[j, d])
            _exchange(search, j, row)
            if gain > best and (blind >= len(search.centres) or j == blind):
                choice, best = j, gain
        _exchange(search, choice, row)
        _recount(search, choice, p, limit)
    return False
