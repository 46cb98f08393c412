"""An expression in many cases at once, so that each quantity in it is computed in batches.

A quantifier over subsets or subclasses multiplies the cases, evaluates its body on all of them,
and reduces. Arithmetic is that of the language, done once for each distinct tuple of operands.
Nothing here reports an error or an undefined case: it gives up, and the ``Evaluator`` finds it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import Any

import numpy as np

from ...core.errors import TooLarge, Undecided
from ...core.function_class import FunctionClass
from ...core.quantities import Quantity
from ...core.run import CURRENT, Run
from . import reals
from .class_arrays import Classes, Subsets, Unbatched
from .parameters import ignores_point_names
from .syntax import ALWAYS, Node
from .vocabulary import CONNECTIVES, MAKERS, MAX_STEPS, SOURCES, WORDS, number

# These change only the speed. A quantifier takes few members at first, in case one settles it.
FIRST_MEMBERS, MOST_ROWS, MOST_REMEMBERED = 64, 1 << 16, 1 << 16
SMALL = 1 << 31
"""Whole numbers below this are held as int64, where a sum of ``MAX_STEPS`` of them still fits."""

GIVING_UP = (Unbatched, ArithmeticError, TypeError, ValueError, Undecided, TooLarge)

_SOURCES = ("points", "subsets", "subclasses", "labels", "range", "between")
_LEFT_OUT = {"dual", "product", "|", "value at", "loss_class", "supervised", *MAKERS}
_FOLDS: dict[str, tuple[Any, Callable[[Any, Any], Any], Any]] = {
    "sum": (np.add, reals.add, 0),
    "max": (np.maximum, reals.larger, -math.inf),
    "min": (np.minimum, reals.smaller, math.inf),
}


def can_vectorise(node: Node) -> bool:
    """Whether its form allows it. Its values may yet make ``Vectorised.values`` give up."""
    for part in node.walk():
        if part.form == "predicate" or part.function in _LEFT_OUT:
            return False
        if part.form == "over" and part.args[0].value not in _SOURCES:
            return False
        if part.form == "operator" and not (part.value.builtin and part.value.name == "flip"):
            return False
    return True


def as_array(values: Sequence[Any]) -> np.ndarray:
    """Truth values, small whole numbers, or else objects."""
    if all(type(value) is bool for value in values):
        return np.array(values, bool)
    if all(type(value) is int and abs(value) < SMALL for value in values):
        return np.array(values, np.int64)
    return np.fromiter(values, object, len(values))


class Cases:
    """The value of each name in ``count`` cases: an array, ``Classes`` or ``Subsets``.

    A name that it does not hold is looked up in ``parent``, in the case that ``owners`` gives.
    """

    def __init__(
        self, count: int, held: dict[str, Any], parent: Cases | None = None, owners: Any = None
    ) -> None:
        self.count, self.held, self.parent, self.owners = count, held, parent, owners

    def __getitem__(self, name: str) -> Any:
        if name not in self.held:
            assert self.parent is not None
            self.held[name] = self.parent[name].take(self.owners)
        return self.held[name]

    def take(self, owners: np.ndarray, held: dict[str, Any] | None = None) -> Cases:
        return Cases(len(owners), held or {}, self, owners)


class Vectorised:
    """``compute(q, arguments)`` gives a quantity of one class, where a batch will not do."""

    def __init__(self, compute: Callable[[Quantity[Any], dict[str, Any]], Any]) -> None:
        self.compute, self.run = compute, CURRENT.get() or Run()
        self._memo: dict[Any, Any] = {}

    def in_one_case(self, node: Node, scope: Mapping[str, Any]) -> Any:
        numbering: dict[Any, int] = {}
        held = {
            name: Classes.of_one(value, numbering)
            if isinstance(value, FunctionClass)
            else as_array([reals.inward(value)])
            for name, value in scope.items()
        }
        return self.numbers(node, Cases(1, held)).tolist()[0]

    def numbers(self, node: Node, cases: Cases) -> np.ndarray:
        return _require(self.values(node, cases), np.ndarray)

    def _truths(self, node: Node, cases: Cases) -> np.ndarray:
        if (truths := self.numbers(node, cases)).dtype != bool:
            raise Unbatched
        return truths

    def values(self, node: Node, cases: Cases) -> Any:
        name = node.value
        if node.form == "constant":
            return as_array([name]).repeat(cases.count)
        if node.form == "name":
            return cases[name]
        if node.form == "quantity":
            return self._quantity(node, cases)
        if node.form == "over":
            return self._quantified(node, cases)
        if node.function in CONNECTIVES:
            return self._connective(node, cases)
        operands = [self.values(part, cases) for part in node.args]
        if all(isinstance(operand, np.ndarray) for operand in operands) and node.form == "call":
            return _each(WORDS[name].compute, operands, cases.count)
        first, *rest = operands
        if name in ("size", "points", "labels") and isinstance(first, Classes):
            return first.counts(name)
        if name == "size" and isinstance(first, Subsets) and not first.single:
            return np.full(cases.count, first.members.shape[1], np.int64)
        if node.keywords or not (name in ("restrict", "without", "where") or node.form != "call"):
            raise Unbatched
        F = _require(first, Classes)
        S = rest[0] if isinstance(rest[0], Subsets) else F.subsets_named(_shared(rest[0]))
        if name == "where":
            return F.where(S, _shared(rest[1]))
        return {"restrict": F.restrict, "without": F.without}.get(name, F.flip)(S)

    def _connective(self, node: Node, cases: Cases) -> np.ndarray:
        """A later operand is evaluated only in the cases that reach it."""
        first = self._truths(node.args[0], cases)
        if node.value == "not":
            return ~first
        if node.value == "if":
            branches = np.flatnonzero(first), np.flatnonzero(~first)
            return _merged(
                cases.count,
                [
                    (some, self.numbers(part, cases.take(some)))
                    for some, part in zip(branches, node.args[1:])
                    if len(some)
                ],
            )
        truths, deciding = first.copy(), node.value in ("or", "any")
        for part in node.args[1:]:
            if len(undecided := np.flatnonzero(truths != deciding)):
                truths[undecided] = self._truths(part, cases.take(undecided))
        return truths

    def _quantity(self, node: Node, cases: Cases) -> np.ndarray:
        q, ((subject, part), *others) = node.value, node.keywords
        F = _require(self.values(part, cases), Classes)
        arguments = {name: _shared(self.values(other, cases)) for name, other in others}
        arguments = {name: reals.outward(value, True) for name, value in arguments.items()}
        if not (ignores_point_names(q, arguments) or F.has_points_in_order()):
            raise Unbatched
        if any(isinstance(value, reals.Interval) for value in arguments.values()):
            raise Unbatched
        parts, left = [], np.ones(cases.count, bool)
        waiting = np.flatnonzero(F.counts("size") * F.counts("points") * ("batch" in q.parts))
        budgets = self.run.budgets(FIRST_MEMBERS)
        while len(waiting):
            some, waiting = np.split(waiting, [next(budgets)])
            batch = (F if len(some) == cases.count else F.take(some)).batch
            if (found := q.parts["batch"](batch, **arguments)) is not None:
                known = ~np.ma.getmaskarray(found)
                parts.append((some[known], _narrowed(np.ma.getdata(found)[known])))
                left[some[known]] = False
        if len(rest := np.flatnonzero(left)):
            singly = [self._of_one(q, subject, F, i, arguments) for i in rest.tolist()]
            parts.append((rest, as_array(singly)))
        return _merged(cases.count, parts)

    def _of_one(
        self, q: Quantity[Any], subject: str, F: Classes, case: int, arguments: dict[str, Any]
    ) -> Any:
        """Restrictions and subclasses of different classes are often the same."""
        codes = F.batch.codes[F.batch.starts[case] : F.batch.starts[case + 1]]
        key = q, codes.shape, codes.tobytes(), F.batch.labels, *arguments.items()
        if key not in self._memo:
            self.run.tick()
            if len(self._memo) >= MOST_REMEMBERED:
                self._memo.clear()
            self._memo[key] = self.compute(q, {subject: F.batch.member(case), **arguments})
        return self._memo[key]

    def _quantified(self, node: Node, cases: Cases) -> np.ndarray:
        (quantifier, variable), (source, condition, body) = node.value, node.args
        is_open, fold = np.ones(cases.count, bool), _Fold(quantifier, cases.count)
        for owners, members in self._members(source, cases, is_open):
            self.run.tick()
            inner = cases.take(owners, {variable: members})
            if condition is not ALWAYS:
                kept = np.flatnonzero(self._truths(condition, inner))
                owners, inner = owners[kept], inner.take(kept)
            if len(owners) and quantifier in _FOLDS:
                fold.add(owners, self.numbers(body, inner))
            elif len(owners):
                is_open[owners[self._truths(body, inner) == (quantifier == "any")]] = False
        return fold.values() if quantifier in _FOLDS else is_open == (quantifier == "all")

    def _members(
        self, source: Node, cases: Cases, is_open: np.ndarray
    ) -> Iterator[tuple[np.ndarray, Any]]:
        """Members of the source, each with its case. ``is_open`` may fall between the yields."""
        operands = [self.values(part, cases) for part in source.args]
        if source.value in ("points", "subsets", "subclasses"):
            yield from _parts(source.value, _require(operands[0], Classes), is_open)
            return
        if source.value == "labels":
            listed = _require(operands[0], Classes).batch.labels
        else:
            listed = SOURCES[source.value].compute(*map(_shared, operands))
        for member in listed:
            if not len(owners := np.flatnonzero(is_open)):
                return
            yield owners, as_array([member]).repeat(len(owners))


def _parts(source: str, F: Classes, is_open: np.ndarray) -> Iterator[tuple[np.ndarray, Any]]:
    """The points, subsets or subclasses of each class."""
    sizes, width = F.counts("size"), F.names.shape[1]
    choices: list[Iterator[Any]]
    if source == "subclasses":
        total = 1 << int(sizes.max())
        choices = [iter(range(1, total))]
    else:
        total = width if source == "points" else 1 << width
        lengths = [1] if source == "points" else range(width + 1)
        choices = [combinations(range(width), length) for length in lengths]
    if total > MAX_STEPS:
        raise Unbatched
    step = FIRST_MEMBERS
    for alike in choices:
        while len(cases := np.flatnonzero(is_open)):
            step = max(1, min(2 * step, MOST_ROWS // (int(sizes[cases].sum()) + len(cases))))
            if not len(chosen := np.array(list(islice(alike, step)), np.int64)):
                break
            owners, which = cases.repeat(len(chosen)), np.tile(np.arange(len(chosen)), len(cases))
            if source == "subclasses":
                fits = chosen[which] >> sizes[owners] == 0
                if not fits.any():
                    return
                yield owners[fits], F.take(owners[fits]).subclasses(chosen[which[fits]])
            else:
                yield owners, Subsets(F.names[owners[:, None], chosen[which]], source == "points")


class _Fold:
    """A running sum, maximum or minimum for each case. Whole terms are folded by NumPy."""

    def __init__(self, quantifier: str, count: int) -> None:
        self.quantifier, self.count = quantifier, count
        start = {"sum": 0, "max": -SMALL, "min": SMALL}.get(quantifier, 0)
        self.whole = np.full(count, start, np.int64)
        self.others: dict[int, Any] = {}

    def add(self, owners: np.ndarray, terms: np.ndarray) -> None:
        ufunc, exact, start = _FOLDS[self.quantifier]
        if terms.dtype == np.int64 or (terms.dtype == bool and self.quantifier == "sum"):
            ufunc.at(self.whole, owners, terms.astype(np.int64, copy=False))
            return
        for owner, term in zip(owners.tolist(), terms.tolist()):
            self.others[owner] = exact(self.others.get(owner, start), number(term))

    def values(self) -> np.ndarray:
        if not self.others and np.abs(self.whole).max() < SMALL:
            return self.whole
        _, exact, start = _FOLDS[self.quantifier]
        found = self.whole.tolist()
        if self.quantifier != "sum":  # no term is as large as SMALL, so there was none
            found = [start if abs(value) == SMALL else value for value in found]
        for owner, value in self.others.items():
            found[owner] = exact(found[owner], value)
        return as_array(found)


def _require(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise Unbatched
    return value


def _narrowed(found: np.ndarray) -> np.ndarray:
    """What a "batch" part returned, in the form that ``as_array`` gives."""
    if not np.can_cast(found.dtype, np.int64):
        raise Unbatched
    if found.dtype == bool:
        return found
    is_small = found.min(initial=0) > -SMALL and found.max(initial=0) < SMALL
    return found.astype(np.int64, copy=False) if is_small else as_array(found.tolist())


def _distinct(values: np.ndarray) -> tuple[list[Any], np.ndarray]:
    """The distinct values, and the position of each entry among them."""
    if values.dtype != object:
        distinct, positions = np.unique(values, return_inverse=True)
        return distinct.tolist(), positions
    seen: dict[tuple[type, Any], int] = {}
    positions = np.array([seen.setdefault((type(v), v), len(seen)) for v in values.tolist()])
    return [value for _, value in seen], positions


def _shared(values: Any) -> Any:
    """The value of an argument, which must be the same in all cases."""
    distinct, _ = _distinct(_require(values, np.ndarray))
    if len(distinct) != 1:
        raise Unbatched
    return distinct[0]


def _each(compute: Callable[..., Any], operands: list[np.ndarray], count: int) -> np.ndarray:
    tuples: list[tuple[Any, ...]] = [()]
    positions = np.zeros(count, np.int64)
    for distinct, places in map(_distinct, operands):
        pairs, positions = np.unique(positions * len(distinct) + places, return_inverse=True)
        split = (divmod(pair, len(distinct)) for pair in pairs.tolist())
        tuples = [(*tuples[earlier], distinct[last]) for earlier, last in split]
    return as_array([compute(*given) for given in tuples])[positions]


def _merged(count: int, parts: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """One array from the values of disjoint sets of cases."""
    types = {values.dtype for cases, values in parts if len(cases)}
    merged = np.empty(count, types.pop() if len(types) == 1 else object)
    for cases, values in parts:
        merged[cases] = values
    return merged
