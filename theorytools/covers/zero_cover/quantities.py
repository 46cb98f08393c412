"""The 0-cover number, on a given tree and on the worst tree."""

from dataclasses import replace
from typing import Any

from ...checkers.packing import Sample
from ...checkers.zero_cover import AllTrees, ZeroCover
from ...core.arguments import require_total
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Run
from ...core.tree import EMPTY, Signs, Tree
from ..paths import View, padded
from .worst_tree import tree_search

FIRST_WITNESS = 4096

State = tuple[int, tuple[int, ...]]
"""A subtree's ``id``, and the projections that reach it with one history."""


@quantity(
    claim="zero_cover",
    latex=r"\mathcal{N}_0",
    symmetries=("points", "labels"),
    checker="zero_cover",
    always_finite=True,
)
def zero_cover_number(run: Run[int], F: FunctionClass, on: Tree | Sample | int) -> None:
    """The fewest trees such that each f, on each path, equals one of them (Sridharan, 4.4).

    This is neither the number of distinct trees f(z), nor the most traces on one path. ``on`` is
    a tree, or a depth for the worst tree. The labels need not be numbers. The witness is a
    ``ZeroCover``. On a binary class a long search for the worst tree stops at the sequential
    Sauer-Shelah bound (Rakhlin, Sridharan and Tewari).

    >>> F = tt.classes.thresholds(7)
    >>> zero_cover_number(F, tt.Tree([[3], [1, 5], [0, 2, 4, 6]])), zero_cover_number(F, 2)
    (8, 4)
    """
    require_total(F, "zero_cover_number")
    run.lower = 0
    if isinstance(on, int):
        return _on_worst_tree(run, F, on)
    view = View(F, on)
    run.bound_above(len(view))
    if not run.wants_witness and view.depth == len(view.tree.nodes()):
        return run.exactly(len(view))
    _start_on_one_path(run, view)
    pieces = Pieces(run, view)
    run.exactly(pieces.count, pieces.apart(run) if run.wants_witness else None)
    if run.wants_witness and run.target is None:
        run.witness = replace(run.witness, cover=pieces.cover(run))


def _start_on_one_path(run: Run[int], view: View) -> None:
    """Functions that differ on one path need different trees."""
    path = view.leftmost()
    rows = view.distinct_on(path.columns)[:FIRST_WITNESS].tolist()
    if not run.wants_witness:
        return run.bound_below(len(rows))
    paths = (path.signs,) * len(rows)
    run.bound_below(len(rows), ZeroCover(view.tree, None, view.functions(rows), paths))


def _on_worst_tree(run: Run[int], F: FunctionClass, depth: int) -> None:
    # With a level for each point, or for each function but one, a tree tells all of them apart.
    enough = min(len(F.points), len(F) - 1)
    if depth >= enough and F.points and not run.wants_witness:
        return run.exactly(len(F))
    view = View(F, padded(F.points[:depth], F, depth))
    run.bound_above(len(F) if depth else len(view))
    _start_on_one_path(run, view)
    search = None
    if not run.exact:
        search = tree_search(run, F, min(depth, enough))
        below = Tree.constant(padded((), F, depth - search.depth))
        first = run.lower
        for count, plan in search.improvements():
            # The winner of a contest may come after an equal tree from another thread.
            if run.wants_witness and first < count >= run.lower:
                view = View(F, search.tree(plan, below))
                run.bound_below(count, Pieces(run, view).apart(run))
            else:
                run.bound_below(count)
    if run.wants_witness and run.target is None:
        run.witness = replace(run.witness, cover=Pieces(run, view).cover(run))
    if run.certify:
        trivial = search is None or run.upper == len(F)
        run.proof = AllTrees(run.upper, () if search is None or trivial else search.claims())


class Pieces:
    """The recursion on a given tree: N is the sum, over the root's values, of the larger N below.

    The functions with one value at the root need trees with that root, and such a tree's two
    subtrees can be chosen freely.
    """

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
