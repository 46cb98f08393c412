"""What a claim can range over: classes, subclasses, trees, samples and learning problems."""

from __future__ import annotations

import inspect
import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any, ClassVar

import numpy as np

from ...core.arguments import read_class, read_flag
from ...core.config import require_memory
from ...core.errors import TooLarge, brief
from ...core.function_class import FunctionClass
from ...core.labels import STAR, Label, Point, distinct_names, label_set
from ...core.numbers import rational, whole_number
from ...core.problem import LearningProblem
from ...core.quantities import SYMMETRIES
from ...core.records import Record
from ...core.tree import Tree
from ..wording import from_to, set_text, size_text, sketch, span
from .pools import Pool
from .tree_orbits import automorphisms, least_sequences

MAX_POINTS = 1000
"""A space lists its numbers of points, and no search gets near this many."""
MAX_VALUES = 127
"""A pool holds its codes as int8."""
MAX_COUNTED_POOL = 1 << 16
"""Counting orbits follows every function under a member of each conjugacy class."""


class Space(Record):
    """A finite range that can describe itself. ``kind`` says what its members are."""

    kind: ClassVar[str] = "class"

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError

    def count(self) -> int:
        """The number of members."""
        raise NotImplementedError

    def admits(self, value: Any, case: Mapping[str, Any]) -> bool:
        """Whether a search may give this as its example, beside the rest of the case."""
        raise NotImplementedError


class StagedSpace(Space):
    """A space of classes that a search can list by orbits, or encode for a SAT solver."""

    def pools(self) -> list[Pool]:
        raise NotImplementedError

    def __iter__(self) -> Iterator[FunctionClass]:
        for pool in self.pools():
            for size in pool.sizes:
                yield from (
                    pool.take(list(c)) for c in combinations(range(pool.function_count), size)
                )

    def admits(self, value: Any, case: Mapping[str, Any]) -> bool:
        return isinstance(value, FunctionClass) and any(pool.has(value) for pool in self.pools())

    def count(self, up_to_symmetry: bool = False) -> int:
        """The number of classes, or of their orbits under point permutations and label flips."""
        total, up_to_symmetry = 0, read_flag(up_to_symmetry, "up_to_symmetry")
        for pool in self.pools():
            functions, sizes = pool.function_count, pool.sizes
            if functions > MAX_COUNTED_POOL and (up_to_symmetry or sizes.stop > 1000):
                raise TooLarge(
                    f"counting classes out of 2^{functions.bit_length() - 1} or more functions is "
                    f"too long a sum, and the limit is {MAX_COUNTED_POOL:,}; use fewer points"
                )
            if up_to_symmetry and pool.source is not None:
                raise ValueError("subclasses are not listed up to symmetry; call count()")
            if up_to_symmetry:
                total += pool.orbit_count()
            elif sizes.stop > functions:
                total += 2**functions - sum(
                    math.comb(functions, k) for k in range(min(sizes.start, functions + 1))
                )
            else:
                total += sum(math.comb(functions, size) for size in sizes)
        return total


@dataclass(frozen=True)
class ClassSpace(StagedSpace):
    points: tuple[int, ...]
    values: tuple[Label, ...]
    min_size: int
    max_size: int | None

    def __post_init__(self) -> None:
        _size_limits(None, self.min_size, self.max_size)  # a saved space may hold anything

    def pools(self) -> list[Pool]:
        shared = label_set(self.values), STAR in self.values, self.min_size, self.max_size
        return [Pool(tuple(range(n)), *shared) for n in self.points]

    def __str__(self) -> str:
        sizes, points = size_text(self.min_size, self.max_size), span(self.points, "point")
        return f"all non-empty classes{sizes} on {points} with values in {set_text(self.values)}"


@dataclass(frozen=True)
class AllClasses(ClassSpace):
    """Every finite class. Its pools are only the first, so covering them settles nothing."""

    points: ClassVar[tuple[int, ...]] = tuple(range(1, MAX_POINTS + 1))  # type: ignore[misc]

    def count(self, up_to_symmetry: bool = False) -> int:
        raise ValueError("there are infinitely many classes; give points= or max_points=")

    def __str__(self) -> str:
        sizes = size_text(self.min_size, self.max_size)
        return f"all finite non-empty classes{sizes} with values in {set_text(self.values)}"


@dataclass(frozen=True)
class SubclassSpace(StagedSpace):
    F: FunctionClass
    min_size: int
    max_size: int | None

    def __post_init__(self) -> None:
        _size_limits(None, self.min_size, self.max_size)  # a saved space may hold anything

    def pools(self) -> list[Pool]:
        F = self.F
        return [Pool(F.points, F.labels, F.is_partial, self.min_size, self.max_size, F)]

    def __str__(self) -> str:
        return (
            f"all non-empty subclasses{size_text(self.min_size, self.max_size)} of {sketch(self.F)}"
        )


@dataclass(frozen=True)
class RandomSpace(Space):
    number: int
    within: ClassSpace
    seed: int

    def __iter__(self) -> Iterator[FunctionClass]:
        rng = random.Random(self.seed)
        pools = [pool for pool in self.within.pools() if pool.sizes]
        return (random_class(rng, rng.choice(pools)) for _ in range(self.number))

    def count(self) -> int:
        return self.number

    def admits(self, value: Any, case: Mapping[str, Any]) -> bool:
        return self.within.admits(value, case)  # a draw is shrunk

    def __str__(self) -> str:
        return f"{self.number:,} random draws (seed {self.seed}) from {self.within}"


def random_class(rng: random.Random, pool: Pool) -> FunctionClass:
    """A uniform size, of at most 64 unless the pool says otherwise; then a uniform class."""
    sizes = pool.sizes
    most = sizes[-1] if pool.max_size else max(sizes[0], min(sizes[-1], 64))
    size = rng.randint(sizes[0], most)
    require_memory(64 * size * len(pool.points), "a random class of this size")
    if pool.function_count <= max(1 << 12, 4 * size) or pool.source is not None:
        return pool.take(sorted(rng.sample(range(pool.function_count), size)))
    rows: set[tuple[int, ...]] = set()
    while len(rows) < size:
        rows.add(tuple(rng.choices(pool.code_range, k=len(pool.points))))
    return pool.with_codes(np.array(sorted(rows), np.int8))


@dataclass(frozen=True)
class TreeSpace(Space):
    kind = "tree"
    depths: tuple[int, ...]
    points: tuple[Point, ...] | None
    as_samples: bool

    @property
    def symmetries(self) -> frozenset[str]:
        return frozenset(SYMMETRIES) - (set() if self.points is None else {"points"})

    def _points(self, case: Mapping[str, Any]) -> tuple[Point, ...]:
        if self.points is not None:
            return self.points
        for value in case.values():
            if isinstance(value, FunctionClass | LearningProblem):
                return value.points if isinstance(value, FunctionClass) else value.instances
        raise ValueError("there is no class here to take the points from; give points=")

    def for_case(
        self, case: Mapping[str, Any], symmetries: frozenset[str] = frozenset()
    ) -> Iterator[Any]:
        """With ``symmetries``, one or more from each orbit of those that fix the case's class.

        The case must then have just one class, and nothing else that names its points.
        """
        points, group = self._points(case), set()
        F = next((value for value in case.values() if isinstance(value, FunctionClass)), None)
        if "points" in symmetries and self.points is None and F is not None:
            pool = Pool(F.points, F.labels, F.is_partial, 1, None)
            # A step costs far less than a case, so this takes a small part of the time.
            group = automorphisms(F, "flip" in pool.usable(symmetries), 4 * self.count(len(points)))
        for depth in self.depths:
            length = depth if self.as_samples else (1 << depth) - 1
            for numbers in least_sequences(len(points), length, list(group)):
                nodes = tuple(points[number] for number in numbers)
                levels = (nodes[(1 << t) - 1 : (2 << t) - 1] for t in range(depth))
                yield nodes if self.as_samples else Tree(levels)

    def __iter__(self) -> Iterator[Any]:
        return self.for_case({})

    def admits(self, value: Any, case: Mapping[str, Any]) -> bool:
        if not isinstance(value, tuple if self.as_samples else Tree):
            return False
        depth, used = (value.depth, value.image) if isinstance(value, Tree) else (len(value), value)
        return depth in self.depths and set(used) <= set(self._points(case))

    def count(self, points: int | None = None) -> int:
        """The number of members, for a class with so many points."""
        choices = len(self._points({})) if points is None or self.points is not None else points
        return sum(choices ** (d if self.as_samples else (1 << d) - 1) for d in self.depths)

    def __str__(self) -> str:
        depths = from_to(self.depths[0], self.depths[-1])
        what = "samples of size" if self.as_samples else "trees of depth"
        points = "the points" if self.points is None else set_text(self.points)
        return f"all {what} {depths} on {points}"


@dataclass(frozen=True)
class ProblemSpace(Space):
    kind = "problem"
    hypotheses: tuple[int, ...]
    instances: tuple[int, ...]
    losses: tuple[Any, ...]

    def __iter__(self) -> Iterator[LearningProblem]:
        for width, height in product(self.instances, self.hypotheses):
            for cells in product(self.losses, repeat=width * height):
                yield LearningProblem([cells[i : i + width] for i in range(0, len(cells), width)])

    def count(self) -> int:
        return sum(len(self.losses) ** (a * b) for a in self.hypotheses for b in self.instances)

    def admits(self, value: Any, case: Mapping[str, Any]) -> bool:
        return (
            isinstance(value, LearningProblem)
            and value == LearningProblem(value.losses)
            and len(value.hypotheses) in self.hypotheses
            and len(value.instances) in self.instances
            and {loss for row in value.losses for loss in row} <= set(self.losses)
        )

    def __str__(self) -> str:
        shape = f"{span(self.hypotheses, 'hypothesis')} and {span(self.instances, 'instance')}"
        return f"all problems of {shape} with losses in {set_text(self.losses)}"


@dataclass(frozen=True)
class Depending:
    function: Callable[..., Iterable[Any]]
    description: str
    kind: str

    def for_case(self, case: Mapping[str, Any]) -> Iterable[Any]:
        wanted = inspect.signature(self.function).parameters
        if missing := [n for n, p in wanted.items() if n not in case and p.default is p.empty]:
            raise ValueError(f"a range depends on {missing[0]}; use one of {', '.join(case)}")
        return self.function(**{name: case[name] for name in wanted if name in case})

    def __str__(self) -> str:
        return self.description


def _counts(name: str, exactly: Any, at_most: Any, limit: int, least: int = 1) -> tuple[int, ...]:
    if (exactly is None) == (at_most is None):
        raise ValueError(f"give one of {name}= and max_{name}=")
    if exactly is None:
        first, last = 1, whole_number(at_most, f"max_{name}", 1)
    else:
        first = last = whole_number(exactly, name, least)
    if last > limit:
        raise TooLarge(f"{name} goes up to {last:,}, and the limit is {limit:,}; use less")
    return tuple(range(first, last + 1))


def _size_limits(size: Any, min_size: Any, max_size: Any) -> tuple[int, int | None]:
    if size is not None:
        if (min_size, max_size) != (1, None):
            raise ValueError("give size=, or min_size= and max_size=, but not both")
        min_size = max_size = whole_number(size, "size", 1)
    least = whole_number(min_size, "min_size", 1)
    return least, None if max_size is None else whole_number(max_size, "max_size", least)


def classes(
    points: int | None = None,
    values: Iterable[Any] = (0, 1),
    max_size: int | None = None,
    *,
    max_points: int | None = None,
    min_size: int = 1,
    size: int | None = None,
) -> ClassSpace:
    """Every non-empty class on exactly ``points`` points, or on 1 to ``max_points``.

    With neither, it is every finite class, for ``check``, ``find``, ``maximize`` and ``minimize``.
    Each has all of ``values`` as its labels. With ``STAR`` among them, classes may be partial.

    >>> tt.spaces.classes(4).count(), tt.spaces.classes(4).count(up_to_symmetry=True)
    (65535, 401)
    """
    if not isinstance(values, Iterable):
        raise TypeError(f"values is {brief(values)}; list them, as in (0, 1, 2)")
    given = [STAR if isinstance(value, str) and value == "*" else value for value in values]
    labels = label_set(given)
    if not 1 <= len(labels) <= MAX_VALUES:
        raise ValueError(f"values is {brief(given)}; give from 1 to {MAX_VALUES} labels")
    if STAR in given:
        labels = (*labels, STAR)
    if points is None and max_points is None:
        return AllClasses(labels, *_size_limits(size, min_size, max_size))  # type: ignore[call-arg,arg-type]
    counts = _counts("points", points, max_points, MAX_POINTS)
    return ClassSpace(counts, labels, *_size_limits(size, min_size, max_size))


def subclasses(
    F: FunctionClass, max_size: int | None = None, *, min_size: int = 1, size: int | None = None
) -> SubclassSpace:
    """Every non-empty subclass of F."""
    return SubclassSpace(read_class(F), *_size_limits(size, min_size, max_size))


def random_classes(count: int = 1000, *, seed: int = 0, **shape: Any) -> RandomSpace:
    """``count`` draws from ``classes(**shape)``: a number of points, a size, and then a class.

    Each choice is uniform. Without a ``max_size`` the size is at most 64.
    """
    within = classes(**shape)
    if isinstance(within, AllClasses):
        raise ValueError("give one of points= and max_points=")
    if not within.pools()[-1].sizes:
        raise ValueError(f"there is nothing among {within}; allow more points or fewer functions")
    return RandomSpace(whole_number(count, "count"), within, whole_number(seed, "seed"))


def trees(
    depth: int | None = None, *, max_depth: int | None = None, points: Any = None
) -> TreeSpace:
    """Every tree of this depth on the points of the class at hand, or else on ``points``."""
    names = None if points is None else distinct_names(points, None, "points", "")
    return TreeSpace(_counts("depth", depth, max_depth, 12, 0), names, False)


def samples(
    size: int | None = None, *, max_size: int | None = None, points: Any = None
) -> TreeSpace:
    """Every sequence of so many points of the class at hand, or else of ``points``."""
    names = None if points is None else distinct_names(points, None, "points", "")
    return TreeSpace(_counts("size", size, max_size, MAX_POINTS, 0), names, True)


def problems(
    hypotheses: int | None = None,
    instances: int | None = None,
    losses: Iterable[Any] = (0, 1),
    *,
    max_hypotheses: int | None = None,
    max_instances: int | None = None,
) -> ProblemSpace:
    """Every table of losses of this shape: fewest instances first, then fewest hypotheses.

    Rows may repeat and their order counts, as it does for a rule that breaks ties.
    """
    values = tuple(sorted({rational(loss, "a loss") for loss in losses}))
    if not values:
        raise ValueError("losses is empty; give at least one number")
    heights = _counts("hypotheses", hypotheses, max_hypotheses, 100)
    return ProblemSpace(heights, _counts("instances", instances, max_instances, 100), values)


def depending(
    function: Callable[..., Iterable[Any]],
    description: str = "a range that depends on the case",
    kind: str = "object",
) -> Depending:
    """A range that ``function`` computes from other names in the claim, which it takes by name.

    Give ``kind="class"`` or ``"problem"`` if a quantity is to take its members as its subject.

    >>> F, k = tt.classes.cube(3), tt.spaces.depending(lambda F: range(len(F)))
    >>> tt.check("k < size", over=F, k=k).checked
    8
    """
    if kind not in ("object", "class", "problem"):
        raise ValueError(f'kind is {brief(kind)}; give "object", "class" or "problem"')
    return Depending(function, description, kind)
