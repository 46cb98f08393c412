"""Free l1 and l2 covers, by local search, that serve many trees at once.

Take a tree, and give each node of its last level but one a leaf for every point. Centres that serve
more of those leaves cover more of the trees with the same upper levels, so one step of CEGAR rules
out more candidates. The arithmetic is exact, and a failure here proves nothing.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from ...core.numbers import lowest
from ...core.roots import Scale
from ...core.run import Run
from ...core.tree import Tree
from ..paths import View, distance_limit
from .centre_local_search import CentreState, move_centres, new_centre_state

# Centres are multiples of 1/GRID of the values' unit. It has the mean of up to six values.
GRID = 120

# The most requirements. Each step of the local search goes through all of them for each centre.
MOST_ROWS = 1500

# The steps allowed for covering the tree itself, and then for each further leaf.
STEPS_FOR_TREE, STEPS_FOR_LEAF = 1500, 150


def suits(view: View, depth: int, p: int | float) -> bool:
    """Whether the tree with all leaves is small, and its costs fit in a word."""
    small = depth >= 2 and view.codes.size << (depth - 2) <= MOST_ROWS
    return p != math.inf and small and max(map(abs, view.labels.tolist())) < 1 << 20


class AllLeavesTree:
    """The upper nodes are numbered level by level, and the leaves follow, parent by parent."""

    def __init__(self, run: Run[Any], view: View, depth: int, scale: Scale, p: int) -> None:
        self.run, self.view, self.depth, self.p = run, view, depth, p
        self.unit, self.values = GRID * view.denominator, GRID * view.values.astype(np.int64).T
        self.limit = min(distance_limit(scale * self.unit, p, depth), 1 << 62)
        self.upper, width = (1 << (depth - 1)) - 1, len(view.points)
        self.paths = np.array(
            [
                [(1 << t) - 1 + (parent >> (depth - 2 - t)) for t in range(depth - 1)]
                + [self.upper + parent * width + column]
                for parent in range(1 << (depth - 2))
                for column in range(width)
            ]
        )

    def _nodes(self, z: Tree) -> list[int]:
        """The node here for each node of z, level by level."""
        column, width = self.view.column, len(self.view.points)
        leaves = (k // 2 * width + column[x] for k, x in enumerate(z.levels[-1]))
        return [*range(self.upper), *(self.upper + leaf for leaf in leaves)]

    def _search(self, z: Tree, size: int) -> CentreState:
        """A search in which only the paths of z have weight."""
        upper = [self.view.column[x] for level in z.levels[:-1] for x in level]
        columns = np.array([*upper, *list(range(len(self.values))) * (1 << (self.depth - 2))])
        values = self.values[columns[self.paths]].transpose(0, 2, 1).reshape(-1, self.depth)
        middles = (self.values.min(axis=1) + self.values.max(axis=1))[columns] // 2
        nodes = self.paths.repeat(len(self.view), axis=0)
        search = new_centre_state(nodes, np.ascontiguousarray(values), np.tile(middles, (size, 1)))
        search.weights[:] = np.isin(nodes[:, -1], self._nodes(z))
        return search

    def _trees(self, z: Tree, centres: np.ndarray) -> list[Tree]:
        rows = centres[:, self._nodes(z)].tolist()
        rows = [[lowest(Fraction(y, self.unit)) for y in row] for row in rows]
        return [Tree(row[(1 << t) - 1 : (2 << t) - 1] for t in range(self.depth)) for row in rows]

    def cover(self, z: Tree, size: int, known: list[Tree] | None = None) -> list[Tree] | None:
        """A cover of z of this size, if one is found soon. The search starts from ``known``."""
        search = self._search(z, size)
        for centre, v in zip(search.centres, known or ()):
            centre[self._nodes(z)] = [round(y * self.unit) for level in v.levels for y in level]
        if not move_centres(search, self.p, self.limit, STEPS_FOR_TREE):
            return known
        for weights in search.weights.reshape(len(self.paths), -1):
            self.run.tick()
            if not weights[0]:
                before = search.centres.copy()
                np.minimum(search.weights, 1, out=search.weights)
                weights[:] = 1
                if not move_centres(search, self.p, self.limit, STEPS_FOR_LEAF):
                    search.centres[:], weights[:] = before, 0
        return self._trees(z, search.centres)
