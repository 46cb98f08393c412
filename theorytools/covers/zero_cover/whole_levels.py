"""The recursion of ``given_tree`` on arrays, for a tree that is small enough to list in full.

It takes a whole level at a time, and gives the same witness. The pieces of a level are numbered in
order of group and then of code. Below, piece p is group 2p on the left and 2p + 1 on the right.
"""

from typing import Any, NamedTuple

import numpy as np

from ...checkers.zero_cover import ZeroCover
from ...core.config import settings
from ...core.run import Run
from ...core.tree import Tree, listed_tree
from ..paths import View
from .given_tree import ZeroCoverRecursion

# These count projections times paths times labels. With fewer, NumPy's calls cost more than they
# save. With the most, a step that nothing can interrupt takes some 20 ms.
FEWEST_CELLS, MOST_CELLS = 1 << 10, 1 << 21


class _Level(NamedTuple):
    pieces: np.ndarray  # [node, projection]: its piece
    groups: np.ndarray  # [piece]: the group that it was cut from
    codes: np.ndarray  # [piece]: its code at the node


class LevelRecursion:
    """``count`` is the 0-cover number, and ``counts[t]`` has N for each group of level t."""

    def __init__(self, run: Run[Any], view: View) -> None:
        self.view = view
        self.levels: list[_Level] = []
        labels, by_column = len(view.F.labels), np.ascontiguousarray(view.codes.T)
        keys, groups = np.zeros((1, len(view)), np.intp), 1
        for t, points in enumerate(view.tree.levels):
            run.tick()
            if t:
                keys = (2 * labels * self.levels[-1].pieces).repeat(2, axis=0)
                keys[1::2] += labels
            keys += by_column[[view.column[x] for x in points]]  # labels * group + code
            present = np.zeros(groups * labels, bool)
            present[keys] = True
            found, number = np.flatnonzero(present), np.empty(len(present), np.intp)
            number[found] = np.arange(len(found))
            self.levels.append(_Level(number[keys], found // labels, found % labels))
            groups = 2 * len(found)
        self.counts = [np.ones(groups, np.intp)]
        for level in reversed(self.levels):
            larger = np.maximum(self.counts[0][::2], self.counts[0][1::2])
            self.counts.insert(0, np.bincount(level.groups, larger).astype(np.intp))
        self.count = int(self.counts[0][0])

    def apart(self, run: Run[Any]) -> ZeroCover:
        """The witness, but for its cover. Each piece goes to the side where it needs more trees."""
        rows, nodes, turns = np.arange(len(self.view)), np.zeros(len(self.view), np.intp), []
        for level, below in zip(self.levels, self.counts[1:]):
            pieces = level.pieces[nodes, rows]
            turns.append(below[2 * pieces + 1] > below[2 * pieces])
            nodes = 2 * nodes + turns[-1]
        firsts = np.unique(pieces, return_index=True)[1]
        paths = tuple(map(tuple, np.where(turns, 1, -1).T[firsts].tolist()))
        return ZeroCover(self.view.tree, None, self.view.functions(firsts.tolist()), paths)

    def cover(self, run: Run[Any]) -> tuple[Tree, ...]:
        """A least cover. The smaller of the two covers below a node repeats its trees."""
        # The subtrees that cover the groups of a level are numbered in order of piece.
        subtrees, codes = np.arange(self.count)[:, None], []  # [tree of the cover, node]
        for t, (level, below) in enumerate(zip(self.levels, self.counts[1:]), 1):
            run.tick()
            sizes = np.maximum(below[::2], below[1::2])
            codes.append(level.codes.astype(self.view.codes.dtype).repeat(sizes)[subtrees])
            if t < len(self.levels):
                place = np.arange(sizes.sum()) - (sizes.cumsum() - sizes).repeat(sizes)
                starts, lengths = (
                    x.reshape(-1, 2).repeat(sizes, axis=0) for x in (below.cumsum() - below, below)
                )
                children = starts + place[:, None] % lengths
                subtrees = children.take(subtrees, axis=0).reshape(self.count, -1)
        return tuple(listed_tree(row, self.view.F.labels.__getitem__) for row in np.hstack(codes))


Recursion = LevelRecursion | ZeroCoverRecursion


def recursion_for(run: Run[Any], view: View) -> Recursion:
    """The quicker of the two. Only the other gains by equal subtrees."""
    cells = len(view) * len(view.F.labels) << view.depth
    fits = FEWEST_CELLS <= cells <= min(MOST_CELLS, settings.memory // 64)
    if fits and view.depth and 8 * len(view.tree.nodes()) >= 1 << view.depth:
        return LevelRecursion(run, view)
    return ZeroCoverRecursion(run, view)
