"""Classes with the values of some quantities on them, and the larger classes that are tried."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from itertools import count
from typing import Any

import numpy as np

from ..atlas import census
from ..claims.language import reals
from ..claims.language.binding import read_statement
from ..claims.language.evaluation import UNSETTLED, Evaluator, numbers_on_batch
from ..claims.language.syntax import Node
from ..claims.language.vectorised import GIVING_UP, can_vectorise
from ..claims.language.vocabulary import number
from ..claims.search import known_examples
from ..claims.search.plan import Options, plan
from ..claims.search.query import Query, smallness
from ..claims.search.sweeps import sweep
from ..claims.search.totals import RunningTotals
from ..claims.spaces.kinds import random_classes
from ..claims.spaces.pools import Pool
from ..core.batch import ClassBatch
from ..core.function_class import FunctionClass
from ..core.interval import Interval
from ..core.labels import STAR, Label, label_set
from ..core.run import Run, Stop
from .linear import Inequality

QUICK = 0.03
PATIENT = 0.5
"""Seconds for one quantity on one larger class, at first and on a second pass, so that a hard one
does not take the turn of the rest."""
MOST_POINTS, PRODUCT_POINTS = 64, 12
"""Of a member of the catalogue, and of a product or a union."""
RANDOM_POINTS, RANDOM_CLASSES = (5, 6, 7, 8), 50
"""So many random classes are drawn on each of these numbers of points."""

CHUNK = 256
"""So many small classes make one batch."""

VIOLATED, TIGHT, SLACK, UNKNOWN = 1, 0, -1, 2
SMALL = 1 << 24
"""A sum of products of numbers below this fits in 64 bits."""


@dataclass
class Sample:
    """``columns[i][k]`` is quantity i on class k, as a value of the claim language, or None."""

    classes: list[FunctionClass]
    columns: list[list[Any]]

    @cached_property
    def _arrays(self) -> list[tuple[np.ndarray, np.ndarray, list[Any]]]:
        """For each column: a code for each row, where it is known, and the value of each code."""
        arrays = []
        for column in self.columns:
            codes: dict[Any, int] = {}
            coded = np.array([codes.setdefault(_key(x), len(codes)) for x in column], np.int64)
            known = np.array([x is not None for x in column], bool)
            arrays.append((coded, known, list(map(_from_key, codes))))
        return arrays

    @cached_property
    def _integers(self) -> list[np.ndarray | None]:
        """Each column that has only small integers, with 0 where it is not known."""
        return [
            np.array([x or 0 for x in values], np.int64)[coded]
            if all(x is None or (isinstance(x, int) and abs(x) < SMALL) for x in values)
            else None
            for coded, _, values in self._arrays
        ]

    def outcomes(self, inequality: Inequality) -> np.ndarray:
        """``VIOLATED``, ``TIGHT``, ``SLACK`` or ``UNKNOWN``, for each class."""
        arrays = [self._arrays[i] for i in inequality.columns]
        columns: list[Any] = [self._integers[i] for i in inequality.columns]
        *factors, bound = inequality.numbers
        small = all(abs(c) < SMALL for c in inequality.numbers)
        if small and all(column is not None for column in columns):
            signs = np.sign(sum(map(operator.mul, factors, columns)) - bound)
            return np.where(reduce(operator.and_, (a[1] for a in arrays)), signs, UNKNOWN)
        groups = np.zeros(len(self.classes), np.int64)
        for coded, _, values in arrays:
            _, first, groups = np.unique(groups * len(values) + coded, True, True)
        used = inequality.columns
        rows = ({i: self.columns[i][k] for i in used} for k in first.tolist())
        return np.array([outcome(inequality, row) for row in rows], np.int64)[groups]


def _key(value: Any) -> Any:
    """An ``Interval`` refuses to say whether it equals another, so it goes by its ends."""
    return value.ends if isinstance(value, Interval) else value


def _from_key(key: Any) -> Any:
    return Interval(*key) if isinstance(key, tuple) else key


def outcome(inequality: Inequality, values: Any) -> int:
    """How the inequality fares on these values, which are indexed by quantity."""
    terms = tuple((c, _key(values[i])) for i, c in inequality.terms)
    return UNKNOWN if any(x is None for _, x in terms) else _outcome(terms, inequality.bound)


@lru_cache(1 << 16)
def _outcome(terms: tuple[tuple[Any, Any], ...], bound: Any) -> int:
    """Nothing is subtracted, since a value may be infinite."""
    left, right = 0, bound
    with suppress(*UNSETTLED):
        for c, key in terms:
            term = reals.multiply(abs(c), _from_key(key))
            left, right = (
                (reals.add(left, term), right) if c > 0 else (left, reals.add(right, term))
            )
        if reals.compare(operator.gt, left, right):
            return VIOLATED
        return SLACK if reals.compare(operator.lt, left, right) else TIGHT
    return UNKNOWN


def is_rational(value: Any) -> bool:
    return isinstance(value, int | Fraction)


def survey(run: Run[Any], query: Query, width: int) -> tuple[Sample, bool]:
    """The first class with each vector of values, and whether every class had its vector found."""
    query, totals, complete = replace(query, goal="survey"), RunningTotals(), False
    list(plan(query, Options(run.remaining(), "sweep")))  # it refuses what cannot be listed
    with suppress(Stop), closing(sweep(run, query, query.stages, totals)) as chunks:
        for _ in chunks:
            pass
        complete = not totals.troubles
    columns = [[_from_key(vector[i]) for vector in totals.firsts] for i in range(width)]
    return Sample([scope["F"] for scope in totals.firsts.values()], columns), complete


def value_in_time(node: Node, F: FunctionClass, seconds: float | None) -> Any:
    """None if the quantity is undefined on F or refuses it. Raises ``Stop`` if it is too slow."""
    with Run[Any]("conjecture", seconds), suppress(*UNSETTLED, ValueError):
        return number(Evaluator().value(node, {"F": F}))
    return None


def batch_column(node: Node, listed: Sequence[FunctionClass]) -> list[Any] | None:
    """An expression on binary classes with the same points 0, 1, ..., or None if no batch will."""
    if can_vectorise(node):
        starts = np.cumsum([0, *map(len, listed)], dtype=np.int64)
        batch = ClassBatch(np.concatenate([F.codes for F in listed]), starts, (0, 1))
        with suppress(*GIVING_UP, *UNSETTLED):
            return list(map(number, numbers_on_batch(node, batch).tolist()))
    return None


def in_order(run: Run[Any], symmetries: frozenset[str]) -> Iterator[list[FunctionClass]]:
    """A binary class from each orbit, least first. Those in one list have one shape."""
    for points in count(1):
        pool = Pool(tuple(range(points)), (0, 1), False, 1, None)
        for size in pool.sizes:
            for chunk in pool.chunks(run, size, symmetries, CHUNK):
                if len(chunk):
                    yield list(map(pool.take, chunk))


def stored_column(text: str) -> list[Any] | None:
    """An expression on each class of the census, if it is made of the census's columns alone."""
    try:
        names = census.names_in(text)
        node = read_statement(text, dict.fromkeys(names, "value"), {}).node
        rows = list(zip(*map(census.stored, names)))
    except ValueError:
        return None
    values: dict[tuple[Any, ...], Any] = {}
    for row in set(rows):
        with suppress(*UNSETTLED):
            if None not in row:
                values[row] = Evaluator().value(node, dict(zip(names, row)))
    return [values.get(row) for row in rows] or None


def relabelled(classes: Iterable[FunctionClass], values: Sequence[Label]) -> list[FunctionClass]:
    """Those that have few enough labels, with these in the place of their own."""
    labels = label_set(values)
    return [
        F
        if (F.points, F.labels) == (points := tuple(range(len(F.points))), labels)
        else Pool(points, labels, STAR in values, 1, None).with_codes(F.codes)
        for F in classes
        if F.codes.size and len(F.labels) <= len(labels) and (STAR in values or not F.is_partial)
    ]


def catalogue(values: Sequence[Label]) -> list[FunctionClass]:
    """Members of ``tt.classes`` and their duals, smallest first."""
    shape = MOST_POINTS, len(label_set(values))
    return _ordered([*known_examples.catalogue(*shape), *known_examples.duals(*shape)], values)


def composite_and_random(values: Sequence[Label]) -> list[FunctionClass]:
    """Products and unions of members of the catalogue, and seeded random classes."""
    listed = list(known_examples.products_and_unions(PRODUCT_POINTS, len(label_set(values))))
    for points in RANDOM_POINTS:
        listed += random_classes(RANDOM_CLASSES, points=points, values=values, max_size=32)
    return _ordered(listed, values)


def _ordered(listed: list[FunctionClass], values: Sequence[Label]) -> list[FunctionClass]:
    fitting = (F for F in listed if max(F.codes.shape) <= known_examples.MAX_FUNCTIONS)
    distinct = dict.fromkeys(relabelled(fitting, values))
    return sorted(distinct, key=lambda F: (F.codes.size, smallness(F)))
