"""The best or the worst order of the points, by branch and bound on its first points.

An order splits the class into a trie, whose rank is its mistake bound. A prefix splits it into
*cells*. Each cell has a bound that no order of it can beat: self-directed complexity from below,
or Littlestone dimension from above. Rank is monotone in the ranks of the subtrees, so the trie of
the prefix, with those bounds at its cells, bounds every order that begins with it.

Two more rules lose no order's trie. A point that splits no cell can be put last, since it will
never split one. Of points that split the cells alike, one is enough, since the others then split
nothing.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ...checkers.recursion import rank
from ...core.run import Run
from ...solvers.literals import Literals, as_integers

Branchings = list[tuple[int, list[int]]]
"""Sets of functions, each with its parts, and each after the set that it is a part of."""


class Prefix(NamedTuple):
    """The first points of an order, and the tree into which they split the class."""

    mistakes: int  # with each cell at its bound, so that no order that begins this way does better
    columns: tuple[int, ...]
    cells: list[int]  # the leaves that have two functions or more
    branchings: Branchings


class PrefixSearch:
    """A depth-first search for an order with many mistakes if ``sign`` is 1, or few if -1.

    ``bound(cell)`` is the bound for a set of rows. ``splits`` counts the work done.
    """

    def __init__(self, run: Run[int], sets: Literals, bound: Callable[[int], int], sign: int):
        self.run, self.bound, self.sign = run, bound, sign
        sides, starts = as_integers(sets), sets.starts.tolist()
        self.columns = [sides[first:last] for first, last in pairwise(starts)]
        self.everything, self.splits = (1 << sets.size) - 1, 0

    def prefixes(self, goal: int) -> Iterator[Prefix]:
        """Those that may lead to an order as extreme as ``goal``. One without cells is such."""
        pending = [iter([Prefix(self.bound(self.everything), (), [self.everything], [])])]
        while pending:
            prefix = next(pending[-1], None)
            if prefix is None:
                pending.pop()
            else:
                yield prefix
                pending.append(self._longer(prefix, goal))

    def as_given(self) -> Prefix:
        """The order in which the points are listed."""
        cells, branchings = [self.everything], []
        for column in range(len(self.columns)):
            split = self._split(cells, column)
            branchings += split
            cells = _open_cells(cells, split)
        return Prefix(self._mistakes(branchings, {}), (), cells, branchings)

    def _split(self, cells: list[int], column: int) -> Branchings:
        """The cells that this column splits, with their parts."""
        self.run.tick()
        sides = self.columns[column]
        self.splits += len(cells) + 4 if sides else 0
        return [
            (cell, parts)
            for cell in cells
            if len(parts := [cell & side for side in sides if cell & side]) > 1
        ]

    def _mistakes(self, branchings: Branchings, known: dict[int, int]) -> int:
        for node, children in reversed(branchings):
            known[node] = rank([known[c] if c in known else self.bound(c) for c in children])
        return known.get(self.everything, 0)

    def _longer(self, prefix: Prefix, goal: int) -> Iterator[Prefix]:
        """The prefixes with one more point that may meet the goal, the most promising first."""
        bound, options, seen = self.bound, [], {frozenset[int]()}
        for column in range(len(self.columns)):
            split = self._split(prefix.cells, column)
            effect = frozenset(part for _, parts in split for part in parts)
            if effect in seen:
                continue
            seen.add(effect)
            known = {cell: rank([bound(part) for part in parts]) for cell, parts in split}
            # How far the cells move from their bounds. If none does, the prefix keeps its own.
            lost = sum(abs((1 << value) - (1 << bound(cell))) for cell, value in known.items())
            mistakes = self._mistakes(prefix.branchings, known) if lost else prefix.mistakes
            if self.sign * mistakes >= self.sign * goal:
                options.append((-self.sign * mistakes, lost, -len(split), column, split))
        for score, _, _, column, split in sorted(options):
            cells, columns = _open_cells(prefix.cells, split), (*prefix.columns, column)
            yield Prefix(abs(score), columns, cells, prefix.branchings + split)


def _open_cells(cells: list[int], split: Branchings) -> list[int]:
    """The cells after these splits that still have two rows or more."""
    below = dict(split)
    return [part for cell in cells for part in below.get(cell, [cell]) if part & (part - 1)]
