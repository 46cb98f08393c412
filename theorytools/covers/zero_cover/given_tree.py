"""The 0-cover number on a given tree, by a recursion on the values at its root.

    N(S, z) = the sum, over the values y at the root, of max(N(S_y, left), N(S_y, right)),

where S_y has the functions of S with the value y there, and N is 1 below a leaf. The functions of
S_y need covering trees with the root y, which serve no others. Such a tree's two subtrees can be
chosen freely, so the larger of the two covers below is both needed and enough.
"""

from typing import Any

from ...checkers.zero_cover import ZeroCover
from ...core.config import require_memory
from ...core.run import Run
from ...core.tree import EMPTY, Signs, Tree
from ..paths import View

State = tuple[int, tuple[int, ...]]
"""A subtree's ``id``, and the projections that reach it with one history."""


class ZeroCoverRecursion:
    """``count`` is the 0-cover number. ``counts`` has N for each state of several projections."""

    def __init__(self, run: Run[Any], view: View) -> None:
        self.view, self.start = view, (id(view.tree), tuple(range(len(view))))
        self.columns = view.codes.T
        self._work = self._size = 0
        self.levels = self._levels(run, smallest=2)
        self.counts: dict[State, int] = {}
        for level in reversed(self.levels):
            for state, (node, pieces) in level.items():
                self._spend(run, len(state[1]), 0)
                self.counts[state] = sum(
                    max(self._count(node.left, piece), self._count(node.right, piece))
                    for piece in pieces.values()
                )
        self.count = self._count(view.tree, self.start[1])

    def _count(self, node: Tree, rows: tuple[int, ...]) -> int:
        return self.counts.get((id(node), rows), min(1, len(rows)))

    def _spend(self, run: Run[Any], work: int, size: int) -> None:
        """Count work and bytes, and now and then check the deadline and the memory cap."""
        self._work, self._size = self._work + 16 + work, self._size + size
        if self._work > 1 << 14:
            self._work = 0
            run.tick()
            require_memory(self._size, "the 0-cover on this tree")

    def _levels(
        self, run: Run[Any], smallest: int
    ) -> list[dict[State, tuple[Tree, dict[int, tuple[int, ...]]]]]:
        """For each state of at least ``smallest`` projections, its node and its pieces by code."""
        levels, codes = [], {}
        reached = {self.start: self.view.tree} if len(self.view) >= smallest else {}
        for _ in range(self.view.depth):
            level, below = {}, {}
            for state, node in reached.items():
                if (column := self.view.column[node.root]) not in codes:
                    codes[column] = self.columns[column].tolist()
                    self._spend(run, len(self.view), 8 * len(self.view))
                groups: dict[int, list[int]] = {}
                for row in state[1]:
                    groups.setdefault(codes[column][row], []).append(row)
                self._spend(run, len(state[1]), 600 + 8 * len(state[1]))
                pieces = {code: tuple(groups[code]) for code in sorted(groups)}
                level[state] = node, pieces
                for piece in pieces.values():
                    if len(piece) >= smallest:
                        below[id(node.left), piece] = node.left
                        below[id(node.right), piece] = node.right
            levels.append(level)
            reached = below
        return levels

    def apart(self, run: Run[Any]) -> ZeroCover:
        """The witness, but for its cover. Each piece goes to the side where it needs more trees."""
        view, rows, paths = self.view, [], []
        require_memory(8 * self.count * view.depth, "the paths of this witness")
        pending: list[tuple[State, Signs]] = [(self.start, ())] if len(view) else []
        while pending:
            state, signs = pending.pop()
            self._spend(run, len(state[1]) + view.depth, 0)
            if state not in self.counts:
                rows.append(state[1][0])
                paths.append(signs + (-1,) * (view.depth - len(signs)))
                continue
            node, pieces = self.levels[len(signs)][state]
            for piece in reversed(pieces.values()):
                right = self._count(node.right, piece) > self._count(node.left, piece)
                child = node.right if right else node.left
                pending.append(((id(child), piece), (*signs, 1 if right else -1)))
        return ZeroCover(view.tree, None, view.functions(rows), tuple(paths))

    def cover(self, run: Run[Any]) -> tuple[Tree, ...]:
        """A least cover. The smaller of the two covers below a node repeats its trees."""
        labels = self.view.F.labels
        covers: dict[State, list[Tree]] = {}
        for level in reversed(self._levels(run, smallest=1)):
            below, covers = covers, {}
            for state, (node, pieces) in level.items():
                covers[state] = made = []
                for code, piece in pieces.items():
                    lefts, rights = (
                        below.get((id(child), piece), [EMPTY]) for child in (node.left, node.right)
                    )
                    for i in range(max(len(lefts), len(rights))):
                        self._spend(run, 0, 100)
                        pair = lefts[i % len(lefts)], rights[i % len(rights)]
                        made.append(Tree.join(labels[code], *pair))
        return tuple(covers.get(self.start, [EMPTY] * len(self.view)))
