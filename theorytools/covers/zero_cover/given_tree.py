"""The 0-cover number on a given tree, by a recursion on the values at its root.

    N(S, z) = the sum, over the values y at the root, of max(N(S_y, left), N(S_y, right)),

where S_y has the functions of S with the value y there, and N is 1 below a leaf. The functions of
S_y need covering trees with the root y, which serve no others. Such a tree's two subtrees can be
chosen freely, so the larger of the two covers below is both needed and enough.
"""

from typing import Any

from ...checkers.zero_cover import ZeroCover
from ...core.config import require_memory
from ...core.labels import Point
from ...core.run import Run
from ...core.tree import EMPTY, Signs, Tree
from ..paths import View

Level = list[tuple[Tree, set[int]]]
"""The distinct subtrees of one depth, each with the groups that reach it."""

_LEAF = [EMPTY]  # the cover of any group below a leaf


class ZeroCoverRecursion:
    """``count`` is the 0-cover number.

    A *group* is the projections with one history. It reaches many nodes, so it is known by its
    place in ``groups``, and is cut once at each column. Group 0 has all the projections.
    ``counts[id(node)]`` has N for each group of several projections that reaches the node.
    """

    def __init__(self, run: Run[Any], view: View) -> None:
        self.view, self.groups = view, [tuple(range(len(view)))]
        self._numbers = {self.groups[0]: 0}
        self._codes: dict[int, list[int]] = {}
        self._cuts: dict[Point, dict[int, list[tuple[int, int]]]] = {x: {} for x in view.points}
        self._work = self._size = 0
        self.counts: dict[int, dict[int, int]] = {id(EMPTY): {}}
        for level in reversed(self._levels(run, smallest=2)):
            for node, groups in level:
                left, right = (self.counts.get(id(child), {}) for child in (node.left, node.right))
                cuts, counts = self._cuts[node.root], self.counts.setdefault(id(node), {})
                for group in groups:
                    count = 0
                    for _, piece in cuts[group]:
                        lefts, rights = left.get(piece, 1), right.get(piece, 1)
                        count += lefts if lefts > rights else rights
                    counts[group] = count
                self._spend(run, sum(counts.values()), 0)
        self.count = self._count(view.tree, 0) if len(view) else 0

    def _count(self, node: Tree, group: int) -> int:
        return self.counts.get(id(node), {}).get(group, 1)

    def _spend(self, run: Run[Any], work: int, size: int) -> None:
        """Count work and bytes, and now and then check the deadline and the memory cap."""
        self._work, self._size = self._work + 16 + work, self._size + size
        if self._work > 1 << 14:
            self._work = 0
            run.tick()
            require_memory(self._size, "the 0-cover on this tree")

    def _cut(self, run: Run[Any], point: Point, group: int) -> list[tuple[int, int]]:
        """Each code that a group has at a point, with the piece that has it."""
        if (column := self.view.column[point]) not in self._codes:
            self._codes[column] = self.view.codes[:, column].tolist()
            self._spend(run, len(self.view), 8 * len(self.view))
        codes, rows, cut = self._codes[column], self.groups[group], []
        self._spend(run, len(rows), 500 + 8 * len(rows))
        if len(rows) == 1:
            return [(codes[rows[0]], group)]
        by_code: dict[int, list[int]] = {}
        for row in rows:
            by_code.setdefault(codes[row], []).append(row)
        for code in sorted(by_code):
            piece = tuple(by_code[code])
            number = self._numbers.setdefault(piece, len(self.groups))
            if number == len(self.groups):
                self.groups.append(piece)
            cut.append((code, number))
        return cut

    def _levels(self, run: Run[Any], smallest: int) -> list[Level]:
        """Where the groups of at least ``smallest`` projections go. Each is cut at its node."""
        levels, rows = [], self.groups
        level: Level = [(self.view.tree, {0})] if len(self.view) >= smallest else []
        for _ in range(self.view.depth):
            below: dict[int, tuple[Tree, set[int]]] = {}
            for node, groups in level:
                cuts = self._cuts[node.root]
                for group in groups.difference(cuts):
                    cuts[group] = self._cut(run, node.root, group)
                pieces = {p for g in groups for _, p in cuts[g] if len(rows[p]) >= smallest}
                self._spend(run, len(groups) + len(pieces), 600 + 200 * len(pieces))
                for child in (node.left, node.right) if pieces else ():
                    below.setdefault(id(child), (child, set()))[1].update(pieces)
            levels.append(level)
            level = list(below.values())
        return levels

    def apart(self, run: Run[Any]) -> ZeroCover:
        """The witness, but for its cover. Each piece goes to the side where it needs more trees."""
        view, rows, paths = self.view, [], []
        require_memory(8 * self.count * view.depth, "the paths of this witness")
        pending: list[tuple[Tree, int, Signs]] = [(view.tree, 0, ())] if len(view) else []
        while pending:
            node, group, signs = pending.pop()
            self._spend(run, view.depth, 0)
            if len(self.groups[group]) == 1 or not node.depth:
                rows.append(self.groups[group][0])
                paths.append(signs + (-1,) * node.depth)
                continue
            for _, piece in reversed(self._cuts[node.root][group]):
                right = self._count(node.right, piece) > self._count(node.left, piece)
                child = node.right if right else node.left
                pending.append((child, piece, (*signs, 1 if right else -1)))
        return ZeroCover(view.tree, None, view.functions(rows), tuple(paths))

    def cover(self, run: Run[Any]) -> tuple[Tree, ...]:
        """A least cover. The smaller of the two covers below a node repeats its trees."""
        if not len(self.view) or not self.view.depth:
            return (EMPTY,) * len(self.view)
        labels, join = self.view.F.labels, Tree.join
        covers: dict[int, dict[int, list[Tree]]] = {}
        for level in reversed(self._levels(run, smallest=1)):
            below, covers = covers, {}
            for node, groups in level:
                cuts, here = self._cuts[node.root], covers.setdefault(id(node), {})
                left, right = (below.get(id(child), {}) for child in (node.left, node.right))
                for group in groups:
                    here[group] = made = []
                    for code, piece in cuts[group]:
                        lefts, rights = left.get(piece, _LEAF), right.get(piece, _LEAF)
                        for i in range(max(len(lefts), len(rights))):
                            pair = lefts[i % len(lefts)], rights[i % len(rights)]
                            made.append(join(labels[code], *pair))
                            if i & 1023 == 1023:
                                run.tick()
                        self._spend(run, 16 * i, 100 + 100 * i)
        return tuple(covers[id(self.view.tree)][0])
