"""Mistake bounds when all the points come in an order that the learner knows."""

from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np

from ...core.arguments import require_total
from ...core.config import require_memory, settings
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Run
from ...define.trees.search import SplitSearch
from ...solvers.literals import literals, without_repeats
from ..labelled_points import (
    ANY_LABELS,
    attach_recomputation,
)
from ..multiclass.quantities import label_pairs
from .local_search import OrderLocalSearch
from .prefix_search import PrefixSearch
from .self_directed_game import self_directed_game

_SPLITS_PER_TURN = 1 << 11
"""The cells that the exact search tries to split before the local search gets a turn."""

_WORK_PER_SPLIT = 1 << 9
"""The word operations of the local search that take about as long as one such try."""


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
    # Its value bounds the mistakes on any order, for any subclass.
    search = SplitSearch(label_pairs(run, F)[1]) if sign > 0 else self_directed_game(sets)
    if sign > 0:
        attain, rule_out = run.bound_below, run.bound_above
    else:
        attain, rule_out = run.bound_above, run.bound_below

    subclass = 200 + len(F) // 8  # bytes
    require_memory(2 * len(F) * subclass, "the tree into which an order splits this class")

    @lru_cache(settings.memory // 8 // subclass)
    def bound(alive: int) -> int:
        size = alive.bit_count()
        depth = int(size > 1)
        while size >> (depth + 1) and search.reaches(run, depth + 1, alive):
            depth += 1
        return depth

    def report(mistakes: int, first: Iterable[int]) -> None:
        columns = dict.fromkeys([*first, *range(len(F.points))])
        attain(mistakes, tuple(F.points[column] for column in columns))

    @cache
    def local_search() -> OrderLocalSearch:
        return OrderLocalSearch(F.codes, np.unique(sets.columns).tolist(), sign)

    def search_locally(splits: int) -> None:
        while not run.exact and OrderLocalSearch.suits(len(F), len(F.points)):
            goal = run.lower + 1 if sign > 0 else run.upper - 1
            if (found := local_search().reach(run, goal, splits * _WORK_PER_SPLIT)) is None:
                break
            report(*found)

    def seek(goal: int) -> None:
        """Find an order as extreme as the goal, or rule it out.

        The exact and the local search take turns by work and not by time, so the witness repeats.
        """
        for prefix in orders.prefixes(goal):
            if not prefix.cells:
                return report(prefix.mistakes, prefix.columns)
            if orders.splits > _SPLITS_PER_TURN:
                search_locally(orders.splits)
                orders.splits = 0
                if run.exact:
                    return
        rule_out(goal - sign)

    orders = PrefixSearch(run, sets, bound, sign)
    report(orders.as_given().mistakes, ())
    while sign < 0 and not run.exact and search.reaches(run, run.lower + 1, search.everything):
        run.bound_below(run.lower + 1)
    if not run.exact:
        rule_out(bound(search.everything))
    # First a greedy order, which meets a goal that any does. Then the bound, which prunes most.
    goal, orders.splits = 0 if sign > 0 else len(F), 0
    while not run.exact:
        seek(goal)
        goal = run.upper if sign > 0 else run.lower
    attach_recomputation(run)
