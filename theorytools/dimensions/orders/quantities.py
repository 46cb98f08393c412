"""Mistake bounds when the learner chooses the order of the points, or knows it."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...checkers.recursion import rank
from ...core.arguments import require_total
from ...core.config import require_memory, settings
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Run
from ...define.trees.search import SplitSearch
from ...solvers.literals import Literals, as_integers, literals, without_repeats
from ..labelled_points import (
    ANY_LABELS,
    attach_recomputation,
)
from ..multiclass.quantities import label_pairs
from .local_search import OrderWalk
from .self_directed_game import self_directed_game

_PATIENCE = 1 << 11  # the cuts of cells that the exact search tries between two walks
_WALK_PER_CUT = 1 << 9  # about as long as a cut takes

Branchings = list[tuple[int, list[int]]]
"""Sets of functions, each with its parts, and each after the set that it is a part of."""


@quantity(
    claim="best_order",
    latex=r"M_{\mathrm{best}}",
    symmetries=ANY_LABELS,
    checker="mistakes",
    always_finite=True,
)
def best_order_mistake_bound(run: Run[int], F: FunctionClass) -> None:
    """The least mistake bound of a learner that fixes the order of all points beforehand.

    It is from Ben-David, Kushilevitz and Mansour, "Online learning versus offline learning". The
    search prunes with their theorem that it is at least ``self_directed_complexity``. The empty
    class has -1. The witness is the order.

    >>> best_order_mistake_bound(tt.classes.thresholds(5))
    1
    """
    require_total(F, "best_order_mistake_bound")
    _extreme_order(run, F, -1)


@quantity(
    claim="worst_order",
    latex=r"M_{\mathrm{worst}}",
    symmetries=ANY_LABELS,
    checker="mistakes",
    always_finite=True,
)
def worst_order_mistake_bound(run: Run[int], F: FunctionClass) -> None:
    """The least mistake bound of a learner that is shown the order first, on the worst order.

    It is from Ben-David, Kushilevitz and Mansour, "Online learning versus offline learning", and
    is also called the transductive mistake bound. The search prunes with their theorem that it is
    at most Littlestone dimension. The empty class has -1. The witness is the order.

    >>> worst_order_mistake_bound(tt.classes.thresholds(5))
    2
    """
    require_total(F, "worst_order_mistake_bound")
    _extreme_order(run, F, +1)


def _extreme_order(run: Run[int], F: FunctionClass, sign: int) -> None:
    """Report the greatest of ``sign`` times the mistakes."""
    if not len(F):
        run.exactly(-1, F.points)
        return attach_recomputation(run)
    run.bound_below(int(len(F) > 1))
    run.bound_above(len(F).bit_length() - 1)
    sets = without_repeats(run, literals(F.codes, len(F.labels)))
    # It limits the mistakes for any subclass.
    search = SplitSearch(label_pairs(run, F)[1]) if sign > 0 else self_directed_game(sets)
    attained, limited = (run.bound_below, run.bound_above)[::sign]

    subclass = 200 + len(F) // 8  # bytes
    require_memory(2 * len(F) * subclass, "the tree into which an order parts this class")

    @lru_cache(settings.memory // 8 // subclass)
    def limit(alive: int) -> int:
        size = alive.bit_count()
        depth = int(size > 1)
        while size >> (depth + 1) and search.reaches(run, depth + 1, alive):
            depth += 1
        return depth

    def report(mistakes: int, first: Iterable[int]) -> None:
        columns = dict.fromkeys([*first, *range(len(F.points))])
        attained(mistakes, tuple(F.points[column] for column in columns))

    @cache
    def walker() -> OrderWalk:
        return OrderWalk(F.codes, np.unique(sets.columns).tolist(), sign)

    def walk(cuts: int) -> None:
        while not run.exact and OrderWalk.suits(len(F), len(F.points)):
            goal = run.lower + 1 if sign > 0 else run.upper - 1
            if (found := walker().reach(run, goal, cuts * _WALK_PER_CUT)) is None:
                break
            report(*found)

    def meet(goal: int) -> None:
        """The exact search and the walk take turns, in amounts that no clock has a say in."""
        for prefix in orders.prefixes(goal):
            if not prefix.cells:
                return report(prefix.mistakes, prefix.columns)
            if orders.cuts > _PATIENCE:
                walk(orders.cuts)
                orders.cuts = 0
                if run.exact:
                    return
        limited(goal - sign)

    orders = _Orders(run, sets, limit, sign)
    report(orders.as_given().mistakes, ())
    while sign < 0 and not run.exact and search.reaches(run, run.lower + 1, search.everything):
        run.bound_below(run.lower + 1)
    if not run.exact:
        limited(limit(search.everything))
    # First a greedy order, which meets a goal that any does. Then the limit, which prunes most.
    goal, orders.cuts = 0 if sign > 0 else len(F), 0
    while not run.exact:
        meet(goal)
        goal = run.upper if sign > 0 else run.lower
    attach_recomputation(run)


class _Prefix(NamedTuple):
    """The first points of an order, and the tree into which they part the class."""

    mistakes: int  # with each cell at its limit, so that no order that begins this way does better
    columns: tuple[int, ...]
    cells: list[int]  # the leaves that have two functions or more
    branchings: Branchings


class _Orders:
    """A depth-first search for an order. It puts off the points that part no cell."""

    def __init__(self, run: Run[int], sets: Literals, limit: Callable[[int], int], sign: int):
        self.run, self.limit, self.sign = run, limit, sign
        sides, starts = as_integers(sets), sets.starts.tolist()
        self.columns = [sides[first:last] for first, last in pairwise(starts)]
        self.everything, self.cuts = (1 << sets.size) - 1, 0

    def prefixes(self, goal: int) -> Iterator[_Prefix]:
        """Those that may lead to an order as extreme as ``goal``. One without cells is such."""
        pending = [iter([_Prefix(self.limit(self.everything), (), [self.everything], [])])]
        while pending:
            prefix = next(pending[-1], None)
            if prefix is None:
                pending.pop()
            else:
                yield prefix
                pending.append(self._longer(prefix, goal))

    def as_given(self) -> _Prefix:
        """The order in which the points are listed."""
        cells, branchings = [self.everything], []
        for column in range(len(self.columns)):
            branchings += (parted := self._parted(cells, column))
            cells = _open_cells(cells, parted)
        return _Prefix(self._mistakes(branchings, {}), (), cells, branchings)

    def _parted(self, cells: list[int], column: int) -> Branchings:
        self.run.tick()
        sides = self.columns[column]
        self.cuts += len(cells) + 4 if sides else 0
        return [
            (cell, parts)
            for cell in cells
            if len(parts := [cell & side for side in sides if cell & side]) > 1
        ]

    def _mistakes(self, branchings: Branchings, known: dict[int, int]) -> int:
        for node, children in reversed(branchings):
            known[node] = rank([known[c] if c in known else self.limit(c) for c in children])
        return known.get(self.everything, 0)

    def _longer(self, prefix: _Prefix, goal: int) -> Iterator[_Prefix]:
        """The prefixes with one more point that may meet the goal, the most promising first."""
        limit, options, seen = self.limit, [], {frozenset[int]()}
        for column in range(len(self.columns)):
            parted = self._parted(prefix.cells, column)
            if (effect := frozenset(part for _, parts in parted for part in parts)) in seen:
                continue
            seen.add(effect)
            known = {cell: rank([limit(part) for part in parts]) for cell, parts in parted}
            lost = sum(abs((1 << value) - (1 << limit(cell))) for cell, value in known.items())
            mistakes = self._mistakes(prefix.branchings, known) if lost else prefix.mistakes
            if self.sign * mistakes >= self.sign * goal:
                options.append((-self.sign * mistakes, lost, -len(parted), column, parted))
        for score, _, _, column, parted in sorted(options):
            cells, columns = _open_cells(prefix.cells, parted), (*prefix.columns, column)
            yield _Prefix(abs(score), columns, cells, prefix.branchings + parted)


def _open_cells(cells: list[int], parted: Branchings) -> list[int]:
    below = dict(parted)
    return [part for cell in cells for part in below.get(cell, [cell]) if part & (part - 1)]
