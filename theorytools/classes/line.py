"""Classes on the points ``0..n-1``."""

from typing import Any

import numpy as np

from ..core.config import require_memory
from ..core.function_class import FunctionClass
from ..core.numbers import is_number, whole_number
from ..core.tree import Tree
from .axis_parallel import boxes_on, on_a_line, thresholds_on
from .tables import FORBIDDEN, from_codes, indicators, power, require_table, words


def thresholds(n: Any) -> FunctionClass:
    """The n + 1 indicators of ``x >= t`` on n points, from t = n (all 0) to t = 0 (all 1).

    In place of n, give numbers to have them as the points. ``F.parameters(f)`` then has ``t``.

    >>> list(thresholds(2)), list(thresholds([5, -1]))
    ([(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 0), (1, 1)])
    """
    if not is_number(n):
        return thresholds_on(on_a_line(n, "thresholds"))
    n = whole_number(n, "n")
    require_table(n + 1, n, f"thresholds({n})")
    return from_codes(np.arange(n) >= np.arange(n, -1, -1)[:, None])


def intervals(n: Any) -> FunctionClass:
    """The indicators of all runs of consecutive points out of n, with the empty run.

    In place of n, give numbers to have them as the points. ``F.parameters(f)`` then has ``lower``
    and ``upper``.

    >>> len(intervals(5)), len(intervals([0.5, 3, 0.5]))
    (16, 4)
    """
    if not is_number(n):
        return boxes_on(on_a_line(n, "intervals"), "intervals")
    return interval_unions(n, 1)


def interval_unions(n: int, k: int) -> FunctionClass:
    """The indicators of all unions of at most k intervals on n points, with the empty set.

    >>> (1, 0, 1, 1) in interval_unions(4, 2), (1, 0, 1, 1) in interval_unions(4, 1)
    (True, False)
    """
    n, k = whole_number(n, "n"), whole_number(k, "k")
    name = f"interval_unions({n}, {k})"
    # The state counts the changes of value so far, so its parity is the last value.
    return words(n, 2 * min(k, n) + 1, 1, lambda changes, y: changes + (changes + y) % 2, name)


def singletons(n: int) -> FunctionClass:
    """The n indicators of one point out of n. The empty set is not among them.

    >>> list(singletons(2))
    [(1, 0), (0, 1)]
    """
    n = whole_number(n, "n")
    return indicators(0, n, f"singletons({n})")


def small_sets(n: int, k: int) -> FunctionClass:
    """The indicators of all sets of at most k points out of n, with the empty set.

    >>> len(small_sets(5, 2))
    16
    """
    n, k = whole_number(n, "n"), whole_number(k, "k")
    # The state counts the ones so far.
    return words(n, min(k, n) + 1, 1, np.add, f"small_sets({n}, {k})")


def _any_letter(state: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The automaton that stays in state 0, and so reads every word."""
    return np.zeros_like(state + y)


def cube(n: int) -> FunctionClass:
    """All 2^n functions from n points to 0 and 1.

    >>> list(cube(2))
    [(0, 0), (0, 1), (1, 0), (1, 1)]
    """
    n = whole_number(n, "n")
    return words(n, 1, 1, _any_letter, f"cube({n})")


def all_functions(n: int, k: int) -> FunctionClass:
    """All k^n functions from n points to the k labels ``0..k-1``.

    >>> len(all_functions(2, 3))
    9
    """
    n, k = whole_number(n, "n"), whole_number(k, "k", 1)
    return words(n, 1, k - 1, _any_letter, f"all_functions({n}, {k})")


def monotone(n: int, top: int) -> FunctionClass:
    """All non-decreasing functions from n points to ``0..top``.

    >>> list(monotone(2, 1)) == list(thresholds(2))
    True
    """
    n, top = whole_number(n, "n"), whole_number(top, "top")
    name = f"monotone({n}, {top})"
    # The state is the last value.
    return words(n, top + 1, top, lambda last, y: np.where(y >= last, y, FORBIDDEN), name)


def lipschitz(n: int, top: int, constant: int = 1) -> FunctionClass:
    """All f from n points to ``0..top`` with ``|f(x + 1) - f(x)| <= constant``.

    >>> len(lipschitz(2, 2))
    7
    """
    n, top = whole_number(n, "n"), whole_number(top, "top")
    constant = min(whole_number(constant, "constant"), top)

    def step(state: np.ndarray, y: np.ndarray) -> np.ndarray:
        # State 0 is the start, and state y + 1 follows the value y.
        return np.where((state == 0) | (abs(y + 1 - state) <= constant), y + 1, FORBIDDEN)

    return words(n, top + 2, top, step, f"lipschitz({n}, {top})")


def leaf_class(n: int) -> FunctionClass:
    """The indicators of the 2^(n-1) leaves of ``leaf_tree(n)``, on its 2^n - 1 nodes.

    On that tree it has 2^(n-1) projections, yet for n >= 2 its 0-cover number is 2 (Sridharan,
    "Learning from an Optimization Viewpoint", after Definition 26).

    >>> list(leaf_class(2))
    [(0, 1, 0), (0, 0, 1)]
    """
    n = whole_number(n, "n", 1)
    return indicators(power(2, n - 1) - 1, power(2, n) - 1, f"leaf_class({n})")


def leaf_tree(n: int) -> Tree:
    """The tree of depth n whose nodes are the points ``0..2^n - 2``, level by level.

    >>> leaf_tree(3)
    Tree([[0], [1, 2], [3, 4, 5, 6]])
    """
    n = whole_number(n, "n", 1)
    require_memory(400 * power(2, n), f"leaf_tree({n})")
    return Tree(range((1 << t) - 1, (2 << t) - 1) for t in range(n))
