"""Many cases of a sweep as arrays, so that a quantity is found for all of them in one call.

The claim is evaluated on a stand-in for the whole batch. When it asks for a quantity, the batch is
partitioned by that value and each part goes on by itself. So the evaluator runs once for each
combination of values that occurs, and not once for each class.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np

from ...core.batch import ClassBatch
from ...core.run import Run
from ..language.evaluation import Opaque, Question, Scope, StandIn
from ..language.parameters import ignores_point_names
from ..spaces.pools import Pool, same_pool
from .query import Stage

BATCH_CASES = 1 << 14
"""The claim is evaluated a few times for each batch, and this many cases outweigh that cost."""
FEW_VALUES = 16
"""For values within such a range, a pass for each is quicker than sorting them."""

Places = list[np.ndarray]
"""For each name, a row per case with the places of its class's functions in the pool."""


def blocks(
    run: Run[Any], stage: Stage, sizes: tuple[int, ...], members: np.ndarray
) -> Iterator[Block]:
    """Each of the leader's members with all classes of the other names, in dictionary order."""

    def extended(earlier: Iterator[Places], name: tuple[Pool, int]) -> Iterator[Places]:
        pool, size = name
        step = max(1, BATCH_CASES // pool.count(size))
        for places in earlier:
            for start in range(0, len(places[0]), step):
                some = [rows[start : start + step] for rows in places]
                for new in pool.chunks(run, size, frozenset(), BATCH_CASES):
                    repeated = (rows.repeat(len(new), axis=0) for rows in some)
                    yield [*repeated, np.tile(new, (len(some[0]), 1))]

    others = list(zip(stage.values(), sizes))[1:]
    return (Block(run, stage, places) for places in reduce(extended, others, iter([[members]])))


class Block:
    """Cases that are numbered from 0, with a stand-in for each name that ranges over a space."""

    def __init__(self, run: Run[Any], stage: Stage, places: Places) -> None:
        self.length = len(places[0])
        self.stand_ins = {name: _Classes(run, stage[name], p) for name, p in zip(stage, places)}
        self._cases: dict[int, Scope] = {}

    def case(self, number: int) -> Scope:
        if number not in self._cases:
            named = self.stand_ins.items()
            self._cases[number] = {name: F.pool.take(F.places[number]) for name, F in named}
        return self._cases[number]


class _Classes(StandIn):
    """A class for each case. In a union, ``kept`` leaves out the places that come twice."""

    def __init__(
        self, run: Run[Any], pool: Pool, places: np.ndarray, kept: np.ndarray | None = None
    ) -> None:
        super().__init__()
        self.run, self.pool, self.places, self.kept = run, pool, places, kept
        self.answers = {("points", ()): len(pool.points), ("labels", ()): len(pool.labels)}
        if kept is None:
            self.answers["size", ()] = places.shape[1]
        self._unions: dict[StandIn, StandIn] = {}
        self._columns: dict[Question, _Column] = {}

    def union(self, other: StandIn) -> StandIn:
        assert isinstance(other, _Classes)
        if other not in self._unions:
            if not same_pool(self.pool, other.pool):
                raise Opaque
            places = np.sort(np.hstack((self.places, other.places)))
            kept = np.diff(places, prepend=-1) > 0
            self._unions[other] = _Classes(self.run, self.pool, places, kept)
        return self._unions[other]

    def parted(
        self, question: Question, numbers: np.ndarray
    ) -> tuple[list[tuple[Any, np.ndarray]], np.ndarray]:
        """These cases by their answer, and those that have to be evaluated one by one.

        A quantity is computed only for the cases that the claim asks about.
        """
        if question not in self._columns:
            self._columns[question] = _Column(len(self.places))
        column, budgets = self._columns[question], self.run.budgets(1 << 11)
        missing = numbers[column.states[numbers] == _MISSING]
        while len(missing):
            count = next(budgets)
            some, missing = missing[:count], missing[count:]
            found = self._computed(question, some)
            if found is None or not np.can_cast(found.dtype, np.int64):
                return [], numbers
            column.values[some], column.sort = found, bool if found.dtype == bool else int
            masked = np.ma.getmaskarray(found) if type(found) is not np.ndarray else False
            column.states[some] = np.where(masked, _HARD, _KNOWN)
        hard = column.states[numbers] == _HARD
        known = numbers[~hard]
        values = column.values[known]
        parts = [(column.sort(value), known[values == value]) for value in _possible(values)]
        return [part for part in parts if len(part[1])], numbers[hard]

    def _computed(self, question: Question, numbers: np.ndarray) -> np.ndarray | None:
        (q, arguments), pool = question, self.pool
        places = self.places.take(numbers, axis=0)
        if self.kept is None:
            starts = np.arange(len(places) + 1, dtype=np.int64) * places.shape[1]
        else:
            kept = self.kept.take(numbers, axis=0)
            places, starts = places[kept], np.append(0, kept.sum(axis=1, dtype=np.int64).cumsum())
        if isinstance(q, str):
            return np.diff(starts)
        in_order = pool.points == tuple(range(len(pool.points)))  # as those of a batch are
        if not (in_order or ignores_point_names(q, dict(arguments))):
            return None
        batch = ClassBatch(pool.codes.take(places.ravel(), axis=0), starts, pool.labels)
        return q.parts["batch"](batch, **dict(arguments))


_MISSING, _KNOWN, _HARD = range(3)


class _Column:
    """The answers to one question, each an ``int`` or else each a ``bool``."""

    def __init__(self, length: int) -> None:
        self.states, self.values = np.zeros(length, np.int8), np.empty(length, np.int64)
        self.sort: type = int


def _possible(values: np.ndarray) -> Any:
    """A rising list that has every one of the values, and few others."""
    low, high = (int(values.min()), int(values.max())) if len(values) else (0, -1)
    return range(low, high + 1) if high - low < FEW_VALUES else np.unique(values).tolist()
