"""Finite classes of functions on a finite set of points."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

import numpy as np

from . import sources
from .config import require_memory
from .errors import brief
from .function_table import FunctionTable
from .hooks import Displayable, hook
from .labels import (
    SIGNS,
    STAR,
    UNDEFINED,
    Label,
    Point,
    Row,
    distinct_names,
    label_set,
    read_label,
    read_label_among,
    recoding,
)
from .numbers import is_number, rational
from .storage import Dense, Storage, first_rows, scramble
from .tree import Tree

if TYPE_CHECKING:
    import networkx as nx


class FunctionClass(FunctionTable, Displayable):
    """An immutable set of functions: a row per function and a column per point.

    Equal rows merge, keeping the first. Iteration gives row tuples in the input's order.
    Two classes are equal when they have the same points, labels and functions.

    Parameters
    ----------
    rows
        Lists of values, strings with a character per point (``"01*"``), a NumPy array, a SciPy
        sparse matrix, a pandas frame, or a matrix pasted as one string. ``STAR`` in a cell means
        "undefined here". Signs, names and text mean what they do to ``tt.load``.
    points
        A hashable name for each column; ``0..n-1`` by default.
    names
        A name for each row.
    labels
        The label set; the values seen, by default.

    >>> F = FunctionClass([[0, 1], [1, 1], [0, 1]], points="ab")
    >>> list(F), list(F.where({"a": 1}))
    ([(0, 1), (1, 1)], [(1, 1)])
    """

    _realise: Callable[[Row], dict[str, Any]] | None = None

    __array_ufunc__ = None  # so that a NumPy scalar times a class comes to __rmul__

    def __init__(
        self, rows: Any, points: Any = None, names: Any = None, labels: Iterable[Any] | None = None
    ) -> None:
        self._fill(*sources.table(rows, points, names, labels))

    def _fill(
        self, storage: Storage, points: Any, labels: Any, names: Any, distinct: bool = False
    ) -> None:
        if not distinct and len(kept := first_rows(storage)) < storage.shape[0]:
            storage = storage.take_rows(kept)
            names = names and tuple(names[row] for row in kept.tolist())
        storage.codes.flags.writeable = False
        vars(self).update(storage=storage, points=points, labels=labels, names=names)

    @classmethod
    def from_storage(
        cls,
        storage: Storage,
        points: tuple[Point, ...],
        labels: tuple[Label, ...],
        names: tuple[Any, ...] | None = None,
        distinct: bool = False,
    ) -> FunctionClass:
        """The unchecked constructor for code that already holds codes into a sorted label set.

        It takes over ``storage``. ``distinct`` promises that no row repeats.
        """
        made = cls.__new__(cls)
        made._fill(storage, points, labels, names, distinct)
        return made

    @classmethod
    def from_functions(
        cls, functions: Iterable[Any] | Mapping[Any, Any], points: Any, labels: Any = None
    ) -> FunctionClass:
        """The class of these callables, or models with ``predict``, on these points.

        The points may be the rows of an array or a frame, and then repeats merge. A model is given
        them all at once, as they are. The keys of a mapping name the functions.
        """
        names = None
        if isinstance(functions, Mapping):
            names, functions = list(functions), functions.values()
        return cls(*sources.evaluated(functions, points), names, labels)

    @classmethod
    def from_sets(cls, sets: Iterable[Iterable[Point]], points: Any = None) -> FunctionClass:
        """The 0/1 indicators of these sets, on ``points`` or else on their sorted union."""
        return cls.from_storage(*sources.set_system(sets, points))

    @classmethod
    def from_graph(cls, G: nx.Graph, closed: bool = True) -> FunctionClass:
        """The indicators of a networkx graph's neighbourhoods (out-neighbourhoods, if directed)."""
        return cls.from_storage(*sources.graph(G, closed))

    @classmethod
    def from_edges(cls, edges: Any, closed: bool = True) -> FunctionClass:
        """The same for the undirected graph with these pairs of vertices, loops left out."""
        return cls.from_storage(*sources.edge_list(edges, closed))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a FunctionClass is immutable; build a new one")

    def __reduce__(self) -> tuple[Any, ...]:
        parts = self.storage, self.points, self.labels, self.names, True
        return self.from_storage, parts, self._realise and {"_realise": self._realise}

    def with_parameters(self, realise: Callable[[Row], dict[str, Any]] | None) -> FunctionClass:
        """The same class, in which ``parameters(f)`` is ``realise(f)``."""
        made = self.from_storage(self.storage, self.points, self.labels, self.names, True)
        vars(made)["_realise"] = realise
        return made

    # The set of functions.

    def row(self, number: int) -> Row:
        """The function at this position in the order of iteration."""
        return next(iter(self.take([number])))

    @overload
    def __getitem__(self, at: SupportsIndex) -> Row: ...
    @overload
    def __getitem__(self, at: slice) -> FunctionClass: ...
    def __getitem__(self, at: SupportsIndex | slice) -> Row | FunctionClass:
        """The function at a position, or the subclass in a slice."""
        if isinstance(at, slice):
            return self.take(range(len(self))[at])
        if not isinstance(at, int | np.integer):
            raise TypeError(
                f"a class is indexed by a position or a slice, not {brief(at)}; use F.take for "
                "functions, F.restrict for points, or F.to_pandas().loc for names"
            )
        if not -len(self) <= at < len(self):
            raise IndexError(f"there is no function {at} in a class of {len(self)}")
        return self.row(int(at))

    def parameters(self, f: Iterable[Any]) -> dict[str, Any]:
        """Exact parameters that realise the row f, in a class such as ``halfspaces(X)``."""
        if self._realise is None:
            raise ValueError(
                "this class has no parameters; they come with a class of tt.classes that was "
                "built on given points, such as halfspaces(X), and with its subclasses"
            )
        row = tuple(read_label_among(y, self.labels) for y in f) if np.iterable(f) else ()
        if len(row) != len(self.points) or not len(self.where(dict(zip(self.points, row)))):
            raise ValueError(f"{brief(f)} is not a function of this class; give a row, like F[0]")
        return self._realise(row)

    @cached_property
    def _rows(self) -> frozenset[Row]:
        require_memory(8 * len(self) * len(self.points), "listing this class")
        return frozenset(self)

    def __contains__(self, row: Iterable[Any]) -> bool:
        if isinstance(row, Mapping):  # its keys would be taken for the values
            raise TypeError(f"{brief(row)} is a mapping; give a row, with a value per point")
        return tuple(read_label_among(y, self.labels) for y in row) in self._rows

    @cached_property
    def _hash(self) -> int:
        weights = scramble(np.array([hash((point,)) for point in self.points], np.int64))
        rows = int(scramble(self.storage.weighted_sums(weights)).sum())
        return hash((rows, int(weights.sum()), self.labels))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, FunctionClass):
            return NotImplemented
        return self is other or (
            (len(self), self.labels, self._hash) == (len(other), other.labels, other._hash)
            and self._columns.keys() == other._columns.keys()
            and len(self | other) == len(self)
        )

    def __repr__(self) -> str:
        if len(self) * len(self.points) > 2000:
            return f"<FunctionClass of {len(self)} functions on {len(self.points)} points>"
        parts = [repr([list(row) for row in self])]
        if self.points != tuple(range(len(self.points))) or not len(self):
            parts.append(f"points={list(self.points)!r}")
        if self.names is not None:
            parts.append(f"names={list(self.names)!r}")
        has_unused = len(np.setdiff1d(self.codes, [UNDEFINED])) < len(self.labels)
        if has_unused or not SIGNS.keys().isdisjoint(self.labels):
            parts.append(f"labels={list(self.labels)!r}")
        return f"FunctionClass({', '.join(parts)})"

    # Subclasses and restrictions. They keep the label set.

    def take(self, rows: Iterable[int]) -> FunctionClass:
        """The subclass of the functions at these positions."""
        numbers = range(len(self))
        chosen = list(dict.fromkeys(numbers[row] for row in rows))
        names = self.names and tuple(self.names[row] for row in chosen)
        storage = self.storage.take_rows(np.array(chosen, np.intp))
        taken = self.from_storage(storage, self.points, self.labels, names, distinct=True)
        return taken.with_parameters(self._realise) if self._realise else taken

    def _on(self, points: Iterable[Point]) -> Storage:
        return self.storage.take_columns(np.array([self.column(x) for x in points], np.intp))

    def restrict(self, points: Iterable[Point]) -> FunctionClass:
        """The distinct traces on these points, in their order. A repeated point counts once."""
        points = tuple(dict.fromkeys(self.points[self.column(x)] for x in points))
        return self.from_storage(self._on(points), points, self.labels, self.names)

    def where(self, values: Mapping[Point, Any]) -> FunctionClass:
        """The functions with f(x) = y for every ``x: y`` given, on all the points."""
        wanted = [read_label_among(value, self.labels) for value in values.values()]
        traces = self._on(values).dense()
        if not {*self.labels, STAR}.issuperset(wanted):
            return self.take([])
        matches = traces == recoding(wanted, self.labels)[:-1]
        return self.take(np.flatnonzero(matches.all(axis=1)).tolist())

    def rename(
        self, points: Mapping[Point, Point] | Callable[[Any], Point] | Iterable[Point]
    ) -> FunctionClass:
        """The class on renamed points: a list of all, a function, or a mapping of some of them."""
        if isinstance(points, Mapping):
            changed = {self.column(old): new for old, new in points.items()}
            points = [changed.get(column, x) for column, x in enumerate(self.points)]
        elif callable(points):
            points = map(points, self.points)
        renamed = distinct_names(points, len(self.points), "points", "columns")
        made = self.from_storage(self.storage, renamed, self.labels, self.names, distinct=True)
        return made.with_parameters(self._realise)

    def dual(self) -> FunctionClass:
        """Rows and columns swapped. The new points are the names, or else the row numbers."""
        points = tuple(range(len(self))) if self.names is None else self.names
        return self.from_storage(self.storage.transposed(), points, self.labels, self.points)

    def disambiguations(self) -> Iterator[FunctionClass]:
        """Each distinct total class that comes from filling every ``STAR`` with a label."""
        blanks, seen = self.codes == UNDEFINED, set()
        for filling in product(range(len(self.labels)), repeat=int(blanks.sum())):
            codes = self.codes.copy()
            codes[blanks] = filling
            total = self.from_storage(Dense(codes), self.points, self.labels)
            if total not in seen:
                seen.add(total)
                yield total

    # New classes from old.

    def _aligned(self, other: FunctionClass) -> Storage:
        """The table of ``other``, with its columns in the order of this class's points."""
        if other.points == self.points:
            return other.storage
        if other._columns.keys() != self._columns.keys():
            raise ValueError(
                f"the classes have different points, {brief(self.points)} and "
                f"{brief(other.points)}; restrict both to the same ones, or use .product"
            )
        return other._on(self.points)

    def __or__(self, other: FunctionClass) -> FunctionClass:
        if not isinstance(other, FunctionClass):
            return NotImplemented
        labels = label_set(self.labels + other.labels)
        top = self.storage.recoded(recoding(self.labels, labels))
        bottom = self._aligned(other).recoded(recoding(other.labels, labels))
        return self.from_storage(sources.stacked(top, bottom), self.points, labels)

    def product(self, other: FunctionClass) -> FunctionClass:
        """Every f of this class on the points ``(0, x)`` beside every g on the ``(1, x)``."""
        labels = label_set(self.labels + other.labels)
        points = tuple((side, x) for side, F in enumerate((self, other)) for x in F.points)
        require_memory(2 * len(self) * len(other) * len(points), "the product of these classes")
        left, right = (recoding(F.labels, labels)[F.codes] for F in (self, other))
        codes = np.hstack((left.repeat(len(other), axis=0), np.tile(right, (len(self), 1))))
        return self.from_storage(Dense(codes), points, labels, distinct=True)

    def map(self, phi: Callable[[Any], Any] | Mapping[Any, Any]) -> FunctionClass:
        """Every ``phi(f(x))``, for a function or a mapping of the labels. ``STAR`` stays."""
        apply = phi.__getitem__ if isinstance(phi, Mapping) else phi
        images = [read_label(apply(y), f"the image of {brief(y)}") for y in self.labels]
        labels = label_set(images)
        storage = self.storage.recoded(recoding(images, labels))
        return self.from_storage(storage, self.points, labels, self.names)

    def combine(self, op: Callable[[Any, Any], Any], other: FunctionClass) -> FunctionClass:
        """Every pointwise ``op(f, g)``. It is undefined where f or g is."""
        shape = len(self) * len(other), len(self.points)
        pairs = (len(self.labels) + 1) * (len(other.labels) + 1)
        require_memory(4 * shape[0] * shape[1] + 64 * pairs, "combining these classes")
        images = [
            STAR if a is STAR or b is STAR else read_label(op(a, b))
            for a in (*self.labels, STAR)
            for b in (*other.labels, STAR)
        ]
        labels = label_set(images)
        table = recoding(images, labels)[:-1].reshape(len(self.labels) + 1, -1)
        codes = table[self.codes[:, None], self._aligned(other).dense()[None]]
        return self.from_storage(Dense(codes.reshape(shape)), self.points, labels)

    def _numeric(self, operation: str) -> FunctionClass:
        if not self.is_numeric:
            raise TypeError(
                f"{operation} needs numbers, but the labels are {brief(self.labels)}; "
                "give them values with F.map"
            )
        return self

    def __mul__(self, factor: Any) -> FunctionClass:
        exact = rational(factor, "the factor")
        return self._numeric("c * F").map(lambda y: exact * y)

    __rmul__ = __mul__

    def __neg__(self) -> FunctionClass:
        return self * -1

    def __abs__(self) -> FunctionClass:
        return self._numeric("abs(F)").map(abs)

    def __add__(self, h: Any) -> FunctionClass:
        """Every f + h. ``h`` is a number, a row, a mapping, a callable or another class."""
        if is_number(h):
            shift = rational(h, "h")
            return self._numeric("F + h").map(lambda y: y + shift)
        if not isinstance(h, FunctionClass):
            h = FunctionClass([sources.values_on(h, self.points)], self.points)
        return self._numeric("F + h").combine(operator.add, h._numeric("F + h"))

    __radd__ = __add__

    def __sub__(self, h: Any) -> FunctionClass:
        if isinstance(h, FunctionClass):
            raise TypeError(
                "F - G may mean two things; write F + -G for every f - g, or "
                "F.take(i for i, f in enumerate(F) if f not in G) for the functions not in G"
            )
        if is_number(h):
            return self + -rational(h, "h")
        return self + -FunctionClass([sources.values_on(h, self.points)], self.points)

    def __rsub__(self, h: Any) -> FunctionClass:
        return -self + h

    def __truediv__(self, divisor: Any) -> FunctionClass:
        return self * Fraction(1, rational(divisor, "the divisor"))

    def project(self, z: Tree) -> tuple[Tree, ...]:
        """The distinct trees f(z)."""
        traces = self.restrict(node.root for node in z.nodes())
        return tuple(z.map(dict(zip(traces.points, row)).__getitem__) for row in traces)

    def is_isomorphic(
        self, other: FunctionClass, flips: bool = False, *, timeout: float | None = None
    ) -> bool:
        """Whether some renaming of the points turns this class into ``other``.

        With ``flips``, the labels may also be permuted at each point. It raises ``Unfinished`` if
        ``timeout`` seconds pass first.
        """
        return bool(hook("is_isomorphic")(self, other, flips, timeout))
