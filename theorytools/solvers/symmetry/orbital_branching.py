"""The top levels of a search for a set of items, with symmetric cases left out.

This is orbital branching (Ostrowski, Linderoth, Rossi and Smriglio). A case has some items taken
and some banned, and a group that keeps both. A set that meets an orbit has an image that holds any
one item of it. So the case splits in two: that item is taken, or the whole orbit is banned.
``checkers.symmetry.orbital_cases`` follows the same steps.
"""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any, NamedTuple

import numpy as np

from ...core.run import Run
from ...encodings.branching_proofs import OrbitalStep
from .groups import Group

LEAST_ORBIT = 3  # on smaller orbits, a search's own choice of item gains more than symmetry does
MOST_CASES, MOST_FLAGS = 4096, 1 << 23  # a case has a flag for each item

# The stabilisers are found in advance, so their cost is bounded: each is charged the graph's edges.
MOST_GROUPS, MOST_EDGES = 256, 1 << 22


class Case(NamedTuple):
    taken: list[int]
    banned: np.ndarray  # a flag for each item


def orbital_branching(
    run: Run[Any], group: Group, items: int, priority: Callable[[Case], np.ndarray]
) -> tuple[list[Case], tuple[OrbitalStep, ...]]:
    """Cases that hold an image of every set of items, and the steps that prove it.

    The items are the first vertices of the group's graph. ``priority`` gives each a number, which
    orders the orbits of one size; an item with a negative one is not branched on.
    """
    cases, steps = [Case([], np.zeros(items, bool))], []
    pending = [(-group.order, 0, group)]  # the case with the most symmetry is split first
    most = min(MOST_CASES, MOST_FLAGS // max(items, 1))
    for _ in range(min(MOST_GROUPS, 1 + MOST_EDGES // (1 + group.edges))):
        if not pending or len(cases) >= most:
            break
        _, number, above = heappop(pending)
        taken, banned = cases[number]
        group = above.stabiliser(run, taken) if taken else above
        orbits, rank = group.orbits[:items], np.where(banned, -1, priority(cases[number]))
        rank[taken] = -1
        sizes = np.bincount(orbits[rank >= 0], minlength=items)
        firsts = np.flatnonzero(sizes >= LEAST_ORBIT)
        firsts = firsts[np.lexsort((-rank[firsts], -sizes[firsts]))][: most - len(cases)].tolist()
        for item in firsts:
            if (order := group.order // int(sizes[item])) >= LEAST_ORBIT:
                heappush(pending, (-order, len(cases), group))
            cases.append(Case([*taken, item], banned))
            banned = banned | (orbits == item)
        if firsts:
            cases[number] = Case(taken, banned)
            steps.append((number, group.permutations(items), tuple(firsts)))
    return cases, tuple(steps)
