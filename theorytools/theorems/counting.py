"""Bounds on covers and weak packings by counting, for the counterexamples to Lemma 29.

Those are too large for the general searches. Each bound here is computed from Sridharan's
Definitions 26 and 27, and is valid for any class and tree. The groups and the levels that it is
given only decide how good it is. A set of functions is a bitset over their places in the class.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, product
from operator import and_

import numpy as np

from ..core.function_class import FunctionClass
from ..core.numbers import Rational
from ..core.run import ticking
from ..core.tree import Tree

Path = tuple[Hashable, ...]
Values = tuple[Rational, ...]
Box = tuple[tuple[Rational, Rational], ...]


def paths(z: Tree) -> list[Path]:
    """The distinct sequences of points along the paths of a tree."""
    below: dict[Tree, list[Path]] = {Tree([]): [()]}
    for node in z.nodes():
        endings = dict.fromkeys(below[node.left] + below[node.right])
        below[node] = [(node.root, *ending) for ending in endings]
    return below[z]


def values_on(F: FunctionClass, path: Path) -> list[Values]:
    """The values of each function along a path."""
    columns = [F.column(x) for x in path]
    return [tuple(f[column] for column in columns) for f in F]


class WeakPackings:
    """The weak packings of a class on a tree, for p = 1 or in the sup norm."""

    def __init__(self, F: FunctionClass, z: Tree, scale: Rational, p: float) -> None:
        if p not in (1, math.inf):
            raise ValueError(f"p is {p}; give 1 or math.inf")
        limit = scale * z.depth if p == 1 else scale  # the scale is for the mean over a path
        # close[f] has, for each path, the other functions that are within the scale of f on it.
        self.close: list[list[int]] = [[] for _ in F]
        for path in paths(z):
            table = np.array(values_on(F, path), dtype=object)
            for f, row in enumerate(ticking(table)):
                gaps = abs(table - row)
                distances = gaps.sum(axis=1) if p == 1 else gaps.max(axis=1)
                near = np.flatnonzero(distances <= limit).tolist()
                self.close[f].append(_bitset(g for g in near if g != f))

    def is_packing(self, functions: Sequence[int]) -> bool:
        """Whether each of these has a path on which it is far from all the others."""
        members = _bitset(functions)
        return all(any(not near & members for near in self.close[f]) for f in functions)

    def largest(self, group: Sequence[int]) -> list[tuple[int, ...]]:
        """All the largest packings among these functions.

        A subset of a packing is a packing, so each arises by adding its members in order.
        """
        found: list[tuple[int, ...]] = [()]
        while True:
            extended = (
                (*old, f) for old in ticking(found) for f in group if not old or f > old[-1]
            )
            larger = list(filter(self.is_packing, extended))
            if not larger:
                return found
            found = larger

    def upper_bound(self, group_size: int) -> int:
        """A bound on every packing, from its parts in each run of ``group_size`` functions."""
        functions = range(len(self.close))
        groups = [functions[start : start + group_size] for start in functions[::group_size]]
        largest = [self.largest(group) for group in groups]
        total = sum(len(packings[0]) for packings in largest)
        # Two pairs of groups with the same pattern of closeness have the same packings.
        pairs = combinations(range(len(groups)), 2)
        distinct = {self._pattern([*groups[i], *groups[j]]): (i, j) for i, j in ticking(pairs)}
        if any(self._can_unite(largest[i], largest[j]) for i, j in distinct.values()):
            return total
        # No packing has a largest part in two groups, so all groups but one fall short by 1.
        return total - (len(groups) - 1)

    def _pattern(self, functions: Sequence[int]) -> tuple[int, ...]:
        rows = (near for f in functions for near in self.close[f])
        return tuple(near >> g & 1 for near in rows for g in functions)

    def _can_unite(self, first: list[tuple[int, ...]], second: list[tuple[int, ...]]) -> bool:
        """Whether some packing of the first list and some of the second make one together."""
        others = [(b, _bitset(b), self._excluded(b)) for b in second]
        for a in ticking(first):
            members, excluded = _bitset(a), self._excluded(a)
            for b, its_members, its_excluded in others:
                if excluded & its_members or its_excluded & members:
                    continue
                if self.is_packing(a + b):
                    return True
        return False

    def _excluded(self, packing: Sequence[int]) -> int:
        """The functions that are close to some member on every path where it is alone."""
        members, excluded = _bitset(packing), 0
        for f in packing:
            excluded |= reduce(and_, (near for near in self.close[f] if not near & members))
        return excluded


def _bitset(functions: Iterable[int]) -> int:
    return sum(1 << f for f in functions)


def cover_lower_bound(
    F: FunctionClass, z: Tree, scale: Rational, shared: int, is_chosen: Callable[[Values], bool]
) -> int:
    """A lower bound on the size N of a cover with free centres in the sup norm, by double counting.

    It looks at the paths whose first ``shared - 1`` signs are -1. They have the same first
    ``shared`` nodes, so a centre has the same values there on them all. On each, it looks at the
    functions whose values pass ``is_chosen``, of which no centre may be near three.

    On a path, N plus the number of centres that are near two chosen functions is at least the
    number chosen. If a centre can be near two on at most r paths, then summing over the paths
    gives (paths + r) N >= the total number chosen.
    """
    node, start = z, []
    for _ in range(shared - 1):
        start.append(node.root)
        node = node.left
    total = 0
    pair_boxes: list[set[Box]] = []  # on each path, where a centre starts if it is near a pair
    for rest in ticking(paths(node)):
        chosen = filter(is_chosen, values_on(F, (*start, *rest)))
        balls = [tuple((y - scale, y + scale) for y in values) for values in chosen]
        pairs = [pair for pair in combinations(balls, 2) if _meet(pair)]
        if any(sum(_meet((*pair, ball)) for ball in balls) > 2 for pair in pairs):
            raise ValueError("a centre can be near three chosen functions; choose fewer")
        total += len(balls)
        pair_boxes.append({_intersection(pair)[:shared] for pair in pairs})
    most = 0
    while any(
        _meet(boxes) for some in combinations(pair_boxes, most + 1) for boxes in product(*some)
    ):
        most += 1
    return math.ceil(Fraction(total, len(pair_boxes) + most))


def _intersection(boxes: Iterable[Box]) -> Box:
    return tuple(
        (max(low for low, _ in sides), min(high for _, high in sides)) for sides in zip(*boxes)
    )


def _meet(boxes: Iterable[Box]) -> bool:
    return all(low <= high for low, high in _intersection(boxes))
