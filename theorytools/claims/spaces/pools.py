"""The classes that can be drawn from one pool of functions, and the symmetries among them.

A class is a set of places in the pool, and a symmetry is a permutation of those places. Classes
are listed one from each orbit of a subgroup that is small enough to tabulate. Each orbit of the
whole group is a union of such orbits, so none is missed.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from itertools import chain, combinations, combinations_with_replacement, permutations, product
from typing import Any

import numpy as np

from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.labels import Label, Point
from ...core.run import Run, ticking
from ...core.storage import Dense
from ...solvers.symmetry.orbits import orbit_leaders

MAX_TABLE = 1 << 23
"""Entries in the table of a group, at 2 bytes each. The whole group of 6 binary points fits."""
MAX_PERMUTED_LABELS = 6
"""Every permutation of the labels is listed. With more labels than this, only reversal is used."""
MAX_SWAPPED_POINTS = 24
"""Each pair of points of a given class is tested, by a pass over its table."""
MAX_SWAPS_AT_ONCE = 3
"""Products of four made proofs no shorter."""
COUNTLESS = 1 << 200
"""Stands for any count that is far out of reach, so that no time goes on computing it."""

Relabeling = tuple[int, ...]


@dataclass(frozen=True)
class Pool:
    """The classes of certain sizes within ``source``, or else within all functions on ``points``.

    In the second case the pool is in dictionary order, with ``STAR`` (if ``partial``) first.
    """

    points: tuple[Point, ...]
    labels: tuple[Label, ...]
    partial: bool
    min_size: int
    max_size: int | None
    source: FunctionClass | None = None

    @property
    def letters(self) -> int:
        return len(self.labels) + self.partial

    @property
    def code_range(self) -> range:
        """The codes that a cell can hold. That of ``STAR`` is -1."""
        return range(-1 if self.partial else 0, len(self.labels))

    @property
    def function_count(self) -> int:
        return self.letters ** len(self.points) if self.source is None else len(self.source)

    @property
    def sizes(self) -> range:
        return range(
            self.min_size, min(self.max_size or self.function_count, self.function_count) + 1
        )

    @cached_property
    def digits(self) -> np.ndarray:
        """A row per function of the pool: its codes, plus one if the pool is partial."""
        require_memory(8 * self.function_count * len(self.points), "listing every function")
        return np.arange(self.function_count)[:, None] // self._weights % self.letters

    @property
    def _weights(self) -> np.ndarray:
        return self.letters ** np.arange(len(self.points))[::-1]

    @cached_property
    def codes(self) -> np.ndarray:
        if self.source is not None:
            return self.source.codes
        return (self.digits - self.partial).astype(np.int8)

    def with_codes(self, codes: np.ndarray) -> FunctionClass:
        return FunctionClass.from_storage(Dense(codes), self.points, self.labels, distinct=True)

    def take(self, members: Any) -> FunctionClass:
        """The class of the functions at these places in the pool."""
        if self.source is not None:
            return self.source.take(members)
        return self.with_codes(self.codes[members])

    def has(self, F: FunctionClass) -> bool:
        if (F.points, F.labels) != (self.points, self.labels) or len(F) not in self.sizes:
            return False
        if self.source is not None:
            return len(self.source | F) == len(self.source)
        return self.partial or not F.is_partial

    def count(self, size: int) -> int:
        """The number of classes of one size, or ``COUNTLESS`` if it is more."""
        if min(size, self.function_count - size) >= COUNTLESS.bit_length():
            return COUNTLESS  # n choose k is at least 2^min(k, n - k)
        return min(math.comb(self.function_count, size), COUNTLESS)

    def estimate(self) -> int:
        """The number of classes, or ``COUNTLESS`` if it is more."""
        total = 0
        for size in self.sizes:
            total += self.count(size)
            if total >= COUNTLESS:
                return COUNTLESS
        return total

    def chunks(
        self, run: Run[Any], size: int, symmetries: frozenset[str], rows: int
    ) -> Iterator[np.ndarray]:
        """At least one class of this size from each orbit, as rows of places in the pool."""
        from .orderly_generation import representatives

        rows = max(1, min(rows, (1 << 22) // self.function_count))
        return representatives(run, _group_table(self, self.usable(symmetries)), size, rows)

    def classes(self, size: int) -> Iterator[FunctionClass]:
        for chunk in self.chunks(Run(), size, frozenset(), 256):
            yield from map(self.take, chunk)

    # Symmetries.

    def usable(self, symmetries: frozenset[str]) -> frozenset[str]:
        """Those that take the pool to itself: a flip must take labels to labels."""
        if self.source is not None:
            return frozenset()
        if len(self.labels) <= 2:
            return symmetries - {"labels"} if len(self.labels) == 2 else symmetries & {"points"}
        numeric = all(isinstance(y, int | Fraction) for y in self.labels)
        if numeric and len({a + b for a, b in zip(self.labels, reversed(self.labels))}) == 1:
            return symmetries
        return symmetries - {"flip", "reverse"}

    def relabelings(self, symmetries: frozenset[str]) -> list[Relabeling]:
        """What may be done to the digits at any one point, the identity first."""
        digits = tuple(range(self.partial, self.letters))
        if "labels" in symmetries and len(digits) <= MAX_PERMUTED_LABELS:
            moves = list(permutations(digits))
        else:
            moves = [digits, digits[::-1]] if symmetries & {"flip", "labels"} else [digits]
        return [(0, *move) for move in moves] if self.partial else moves  # STAR stays

    @property
    def reversal(self) -> Relabeling:
        return self.relabelings(frozenset({"flip"}))[1]

    def moved(self, order: Sequence[int], relabelings: Sequence[Relabeling] = ()) -> np.ndarray:
        """Where each function goes when the points are reordered and then relabeled.

        A pool with a ``source`` takes no relabelings, and has -1 for a function that leaves it.
        """
        if self.source is not None:
            assert not relabelings
            places = {row.tobytes(): place for place, row in enumerate(self.codes)}
            return np.array([places.get(row.tobytes(), -1) for row in self.codes[:, list(order)]])
        digits = self.digits[:, list(order)]
        if relabelings:
            digits = np.array(relabelings)[np.arange(len(order)), digits]
        return digits @ self._weights

    def renamings(self, symmetries: frozenset[str]) -> Iterator[np.ndarray]:
        """Where each function of a ``source`` goes, under some permutations of the points.

        They are the products of disjoint swaps that each take it to itself, the shortest first.
        To bound a uniform family these take a quarter of the conflicts of swaps and 3-cycles.
        """
        if self.source is None or "points" not in symmetries:
            return
        for count in range(1, MAX_SWAPS_AT_ONCE + 1):
            for swaps in ticking(combinations(self._swaps, count)):
                if len(set(chain(*swaps))) == 2 * count:
                    yield reduce(np.take, map(self._swaps.__getitem__, swaps))

    @cached_property
    def _swaps(self) -> dict[tuple[int, int], np.ndarray]:
        points, found = range(len(self.points)), {}
        for x, y in ticking(combinations(points[:MAX_SWAPPED_POINTS], 2)):
            first, second = self.codes[:, x], self.codes[:, y]
            if (first != second).any() and (np.sort(first) == np.sort(second)).all():
                order = [{x: y, y: x}.get(point, point) for point in points]
                if (image := self.moved(order)).min() >= 0:
                    found[x, y] = image
        return found

    def subgroup(self, symmetries: frozenset[str]) -> tuple[int, int]:
        """How many points the listing can afford to move, and the order of that subgroup."""
        symmetries = self.usable(symmetries)
        moves, orders = len(self.relabelings(symmetries)), [(0, 1)]
        whole = 2 if moves == 1 and "reverse" in symmetries else 1
        for count in range(len(self.points) + 1):
            order = whole * moves**count * (math.factorial(count) if "points" in symmetries else 1)
            if order * self.function_count > MAX_TABLE:
                break
            orders.append((count, order))
        return orders[-1]

    def lists_each_orbit_once(self, symmetries: frozenset[str]) -> bool:
        """Whether ``subgroup`` is the whole group."""
        usable = self.usable(symmetries)
        if "labels" in usable and len(self.labels) > MAX_PERMUTED_LABELS:
            return False
        return not usable or self.subgroup(symmetries)[0] == len(self.points)

    def orbit_count(self) -> int:
        """Burnside's lemma, over the signed cycle types of point permutations and flips."""
        flips = "flip" in self.usable(frozenset({"flip"}))
        moves = self.relabelings(frozenset({"flip"} if flips else ()))
        total = Fraction(0)
        for cycles in _signed_partitions(len(self.points), len(self.points), len(moves)):
            order: list[int] = []
            relabelings = []
            for length, move in cycles:
                order += [len(order) + (i + 1) % length for i in range(length)]
                relabelings += [moves[move], *[moves[0]] * (length - 1)]
            centralizer = math.prod(
                (length * len(moves)) ** times * math.factorial(times)
                for (length, _), times in Counter(cycles).items()
            )
            total += Fraction(self._fixed_classes(self.moved(order, relabelings)), centralizer)
        return int(total)

    def _fixed_classes(self, image: np.ndarray) -> int:
        """A class is fixed if it is a union of cycles, so count those by their total length."""
        lengths = Counter(Counter(orbit_leaders(len(image), [image]).tolist()).values())
        if self.min_size == 1 and self.sizes.stop > self.function_count:
            return 2 ** lengths.total() - 1
        ways = [1] + [0] * (self.sizes.stop - 1)
        for length in lengths.elements():
            ways[length:] = [a + b for a, b in zip(ways[length:], ways)]
        return sum(ways[self.min_size :])


def same_pool(a: Any, b: Any) -> bool:
    """Whether two pools, or two unknown classes, list the same functions in the same order."""
    return (a.points, a.labels) == (b.points, b.labels) and np.array_equal(a.codes, b.codes)


def _signed_partitions(total: int, longest: int, signs: int) -> Iterator[list[tuple[int, int]]]:
    if total == 0:
        yield []
    elif longest:
        for times in range(total // longest + 1):
            for chosen in combinations_with_replacement(range(signs), times):
                for rest in _signed_partitions(total - times * longest, longest - 1, signs):
                    yield [*((longest, sign) for sign in chosen), *rest]


@lru_cache(2)
def _group_table(pool: Pool, symmetries: frozenset[str]) -> np.ndarray:
    """The image of each function under each member of the subgroup, as a column per member."""
    count, order = pool.subgroup(symmetries)
    if order == 1:
        return np.arange(pool.function_count, dtype=np.uint16)[:, None].copy()
    points, moves = range(len(pool.points)), pool.relabelings(symmetries)
    relabelings = [
        [*chosen, *[moves[0]] * (len(points) - count)] for chosen in product(moves, repeat=count)
    ]
    if len(moves) == 1 and "reverse" in symmetries:
        relabelings.append([pool.reversal] * len(points))
    orders = permutations(range(count)) if "points" in symmetries else [tuple(range(count))]
    relabeled = np.array([pool.moved(points, chosen) for chosen in relabelings], np.uint16)
    reordered = np.array([pool.moved([*head, *points[count:]]) for head in orders])
    return np.ascontiguousarray(relabeled[:, reordered].reshape(order, -1).T)
