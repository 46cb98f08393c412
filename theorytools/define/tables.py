"""From the nodes that a definition yields to a table of the functions on each side."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from ..checkers.definitions import Condition, Definition, functions_on_side
from ..core.config import require_memory, settings
from ..core.errors import TooLarge, brief
from ..core.function_class import FunctionClass
from ..core.labels import Label, Point, read_label_among
from ..core.numbers import Rational, is_number, rational
from ..core.run import ticking
from ..encodings.bitsets import as_set

# What Python's objects take, roughly: for a side of a node, and for a point of a distinct side.
_SIDE_BYTES, _POINT_BYTES = 100, 300

_FEW_SIDES = 8  # so many are read between two looks at the clock

_PLAIN = frozenset({int, str, Fraction})

_SIDE_FORMS = "a mapping such as {x: y}, a predicate of f, or a pair (side, weight)"


@dataclass(frozen=True)
class Table:
    """A definition on the functions of ``F``: a class, or all the functions of a space.

    With ``owners``, a subclass has node j only if it has the function ``owners[j]``.
    """

    F: FunctionClass
    definition: Definition
    owners: tuple[int, ...] | None = None

    @cached_property
    def members(self) -> tuple[int, ...]:
        """``members[s]`` has bit i if the i-th function is on ``definition.sides[s]``."""
        return tuple(map(functions_on_side(self.F), ticking(self.definition.sides)))

    @property
    def nodes(self) -> tuple[tuple[int, ...], ...]:
        return self.definition.nodes

    @property
    def weights(self) -> tuple[tuple[Rational, ...], ...]:
        return self.definition.weights

    @property
    def is_unweighted(self) -> bool:
        return all(weight == 1 for weights in self.weights for weight in weights)

    @cached_property
    def words(self) -> np.ndarray:
        """``members`` with a row of 64-bit words for each side."""
        return as_words(self.members, len(self.F))

    @cached_property
    def matrix(self) -> np.ndarray:
        """``[side, function]``: whether the function is on the side."""
        require_memory(len(self.members) * len(self.F), "the table of this definition")
        bits = np.unpackbits(self.words.view(np.uint8), 1, len(self.F), bitorder="little")
        return bits.view(np.bool_)

    @property
    def is_splits(self) -> bool:
        """Whether every node has two disjoint sides of weight 1, as ``solvers.splits`` needs."""
        members = self.members
        pairs = all(len(n) == 2 and not members[n[0]] & members[n[1]] for n in self.nodes)
        return pairs and self.is_unweighted


def as_words(sets: Iterable[int], size: int) -> np.ndarray:
    """Subsets of ``size`` rows, with a row of words for each."""
    words = max(1, (size + 63) // 64)
    packed = bytearray().join(members.to_bytes(8 * words, "little") for members in sets)
    return np.frombuffer(packed, np.uint64).reshape(-1, words)


class Function(dict[Point, Label]):
    """A member of a class as a definition sees it: ``f[x]`` is its label at x, or ``STAR``."""

    def __missing__(self, x: Point) -> NoReturn:
        raise ValueError(
            f"{brief(x)} is not a point of this class; use one of {brief(tuple(self))}"
        )

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def _refuse_change(self, *args: Any, **keywords: Any) -> NoReturn:
        """Every predicate is given the same objects, so a change would reach the later sides."""
        raise TypeError("a function of the class cannot be changed; change a copy, g = dict(f)")

    __setitem__ = __delitem__ = __ior__ = _refuse_change
    clear = pop = popitem = setdefault = update = _refuse_change

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, (dict(self),)  # the default would fill an empty one


def functions_of(F: FunctionClass) -> tuple[Function, ...]:
    require_memory(50 * len(F) * (len(F.points) + 5), "listing this class for a definition")
    return tuple(Function(zip(F.points, row)) for row in ticking(F))


def require_sides(count: int, name: str) -> None:
    """For a definition that knows how many sides it will yield: refuse too many at once."""
    require_memory(_SIDE_BYTES * count, f"the table of {name}")


def tabulate(name: str, F: FunctionClass, nodes: Any, most_bytes: int | None = None) -> Table:
    """The table of these nodes. It raises ``TooLarge`` past ``most_bytes`` or the memory cap.

    Each node is read as soon as it is yielded, so a predicate may use the variables of a loop.
    """
    if not isinstance(nodes, Iterable) or isinstance(nodes, Mapping | str):
        raise TypeError(f"{name} returned {brief(nodes)}; yield its nodes, each a list of sides")
    reader = _Reader(F)
    limit = min(settings.memory, most_bytes or settings.memory)
    sides, weights = [], []
    for number, node in enumerate(ticking(nodes)):
        try:
            numbers, node_weights = reader.node(node, limit)
        except (TooLarge, TypeError, ValueError) as error:
            kind = next(k for k in (TooLarge, TypeError, ValueError) if isinstance(error, k))
            raise kind(f"node {number} of {name}, {brief(node)}: {error}") from error
        except Exception as error:  # from a predicate
            error.add_note(f"in node {number} of {name}")
            raise
        sides.append(numbers)
        weights.append(node_weights)
    definition = Definition(tuple(reader.numbers), tuple(sides), tuple(weights))
    return Table(F, definition)


class _Reader:
    """Reads sides, and numbers the distinct ones."""

    def __init__(self, F: FunctionClass) -> None:
        self.F, self.set_bytes = F, len(F) // 4
        self.numbers: dict[Condition, int] = {}
        self.points = dict(zip(F.points, F.points))
        self.seen: dict[Any, frozenset[Label]] = {}
        self.bytes = 0
        self.alone = {y: frozenset([y]) for y in F.labels}
        self.collections = tuple({type(y) for y in F.labels} & {tuple, frozenset})

    @cached_property
    def functions(self) -> tuple[Function, ...]:
        return functions_of(self.F)

    def node(self, node: Any, limit: int) -> tuple[tuple[int, ...], tuple[Rational, ...]]:
        if type(node) is not list or len(node) > _FEW_SIDES:
            if isinstance(node, Mapping | str) or not isinstance(node, Iterable):
                raise TypeError(f"a node is a list of sides, each {_SIDE_FORMS}")
            node = ticking(node)
        numbers, weights = [], []
        for given in node:
            side = given
            weight: Rational = 1
            if isinstance(given, (tuple, list)) and len(given) == 2 and is_number(given[1]):
                side, weight = given[0], rational(given[1], "a weight")
                if weight < 0:
                    raise ValueError(f"a side has the weight {weight}; give 0 or more")
            numbers.append(self.number(side))
            weights.append(weight)
            self.bytes += _SIDE_BYTES
            if self.bytes > limit:
                raise TooLarge(
                    f"the table is past the limit of {limit / 2**20:,.0f} MiB; yield fewer nodes, "
                    "use a smaller class or raise tt.settings.memory"
                )
        if not numbers:
            raise ValueError("it has no sides; give it one, or leave the node out")
        return tuple(numbers), tuple(weights)

    def number(self, side: Any) -> int:
        condition = self._at_one_point(side) or self._condition(side)
        count = len(self.numbers)
        if (number := self.numbers.setdefault(condition, count)) == count:
            points = 1 if isinstance(condition, int) else len(condition)
            self.bytes += self.set_bytes + _POINT_BYTES * points
        return number

    def _at_one_point(self, side: Any) -> Condition | None:
        """Most sides are about one point, with labels that come again and again.

        Only the plainest types are looked up, since a float may equal another number than the one
        that it stands for.
        """
        if type(side) is not dict or len(side) != 1:
            return None
        ((x, given),) = side.items()
        if type(given) in _PLAIN:
            key = given
        elif type(given) is set and _PLAIN.issuperset(map(type, given)):
            key = frozenset(given)
        else:
            return None
        if x not in self.points:
            return None
        if (labels := self.seen.get(key)) is None:
            labels = self.seen[key] = self.labels(given)
        return ((self.points[x], labels),)

    def _condition(self, side: Any) -> Condition:
        if isinstance(side, Mapping):
            allowed = sorted((self.F.column(x), self.labels(y)) for x, y in side.items())
            return tuple((self.F.points[column], labels) for column, labels in allowed)
        if callable(side):
            return self.satisfying(side)
        raise TypeError(f"{brief(side)} is not a side; give {_SIDE_FORMS}")

    def labels(self, given: Any) -> frozenset[Label]:
        """The labels of the class among those given.

        A tuple or a frozenset is one label if the class has labels of that type.
        """
        if type(given) is int:
            return self.alone.get(given, frozenset())
        several = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
        if not several or isinstance(given, self.collections):
            if callable(given) and given not in self.alone:
                raise TypeError(f"{brief(given)} is not a label; make the whole side a predicate")
            given = [given]
        elif isinstance(given, Set) and all(type(y) is int for y in given):
            return frozenset(self.alone.keys() & given)
        return frozenset(self.alone.keys() & {read_label_among(y, self.alone) for y in given})

    def satisfying(self, predicate: Callable[[Function], Any]) -> int:
        answers = []
        for f in ticking(self.functions):
            answer = predicate(f)
            if answer is None or answer not in (False, True):
                raise TypeError(f"a predicate returned {brief(answer)}; return True or False")
            answers.append(bool(answer))
        return as_set(answers)
