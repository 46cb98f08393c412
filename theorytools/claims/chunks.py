"""Cutting a search into chunks, and judging every case in one.

The cuts depend on the inquiry alone, so a verdict is the same wherever its chunks were judged.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice, product
from typing import Any

import numpy as np

from ..core.batch import ClassBatch
from ..core.run import Run, Stop
from .inquiry import Inquiry, Stage, read_subject
from .meaning import UNSETTLED, Opaque, Question, Scope, Split, StandIn, needs_the_class
from .spaces import sketch
from .tally import Judge, Outcome, Tally, is_below

BATCH_CASES = 1 << 13
PLAIN_CASES = 1 << 7


@dataclass(frozen=True)
class Chunk:
    """Values of the leader: a list of them, or rows of places in the pool of its layer.

    Each other name in ``stage`` ranges over its layer's classes of the size in ``sizes``.
    ``least`` has slacks that earlier chunks reached, which save work and change no verdict.
    """

    members: Any
    stage: Stage = field(default_factory=dict)
    sizes: tuple[int, ...] = ()
    least: dict[int, Any] = field(default_factory=dict)


def is_batched(inquiry: Inquiry) -> bool:
    """Whether every quantity can be had for many classes in one call."""
    if len(inquiry.layered) != 1 or inquiry.dependent:
        return False
    quantities = [node for node in inquiry.nodes if node.form == "quantity"]
    return not any(map(needs_the_class, inquiry.nodes)) and all(
        "batch" in node.value.parts and node.keywords[0][1].form == "name" for node in quantities
    )


def chunks(run: Run[Any], inquiry: Inquiry, stages: list[Stage]) -> Iterator[Chunk]:
    """Smallest first: by points, and then by the total number of functions."""
    if inquiry.leader is None:
        yield Chunk([None])
    elif not inquiry.layered:
        members = iter(inquiry.stream or inquiry.ranges[inquiry.leader])
        # Given classes may be of any difficulty, so the first chunks are short.
        length, most = 1, max(1, PLAIN_CASES // max(1, inquiry.cases_each({})))
        while listed := list(islice(members, min(length, most))):
            for member in listed:
                read_subject(member, inquiry.kinds[inquiry.leader])
            yield Chunk(listed)
            length += 1
    for stage in stages:
        plain = max(1, PLAIN_CASES // max(1, inquiry.cases_each(stage)))
        rows = BATCH_CASES if is_batched(inquiry) else plain
        leading = stage[inquiry.layered[0]]
        for sizes in _by_total([layer.sizes for layer in stage.values()]):
            for members in leading.chunks(run, sizes[0], inquiry.symmetries, rows):
                yield Chunk(members, stage, sizes)


def _by_total(ranges: list[range]) -> Iterator[tuple[int, ...]]:
    *others, last = ranges
    for total in range(sum(r[0] for r in ranges), sum(r[-1] for r in ranges) + 1):
        for sizes in product(*(range(r.start, min(r.stop, total)) for r in others)):
            if total - sum(sizes) in last:
                yield (*sizes, total - sum(sizes))


def judge_chunk(run: Run[Any], inquiry: Inquiry, chunk: Chunk) -> Tally:
    """A search for one hit gets that of the chunk's first member that has any."""
    work = _Work(run, inquiry, chunk)
    try:
        if is_batched(inquiry) and work.can_batch:
            work.in_groups()
        else:
            work.one_by_one()
    except Stop:
        work.tally.complete = False
    return work.tally


class _Work:
    def __init__(self, run: Run[Any], inquiry: Inquiry, chunk: Chunk) -> None:
        self.run, self.inquiry, self.chunk = run, inquiry, chunk
        self.judge, self.tally = Judge(inquiry), Tally()
        self.layer = next(iter(chunk.stage.values()), None)
        self.member = cache(self._member)
        self.columns: dict[Question, tuple[np.ndarray, Any]] = {}

    def _member(self, number: int) -> Scope:
        member = self.chunk.members[number]
        if self.inquiry.leader is None:
            return {}
        return {self.inquiry.leader: member if self.layer is None else self.layer.take(member)}

    def least(self) -> dict[int, Any]:
        before, here = self.chunk.least, self.tally.least
        return before | {k: x for k, x in here.items() if k not in before or is_below(x, before[k])}

    def outcome(self, scope: Scope) -> Outcome:
        self.run.tick()
        try:
            return self.judge.outcome(scope, self.least())
        except Exception as error:
            if scope:
                error.add_note(
                    "in the case " + "; ".join(f"{k} = {sketch(v)}" for k, v in scope.items())
                )
            raise

    def one_by_one(self) -> None:
        others = list(zip(self.chunk.stage.items(), self.chunk.sizes))[1:]
        overrides = {name: partial(layer.classes, size) for (name, layer), size in others}
        for number in range(len(self.chunk.members)):
            self.run.tick()
            for scope in self.inquiry.scopes(self.member(number), overrides):
                self.tally.record(self.outcome(scope), scope)
                if self.tally.hits and self.inquiry.goal != "find_all":
                    return

    @property
    def can_batch(self) -> bool:
        layer = self.layer
        if layer is None or layer.points != tuple(range(len(layer.points))):
            return False
        return bool(layer.codes.dtype == np.int8)

    def answers(self, question: Question, numbers: np.ndarray) -> np.ndarray | None:
        """A quantity of some members. It is computed only for those that the claim asks about."""
        q, arguments = question
        assert self.layer is not None and not isinstance(q, str)
        known, values = self.columns.get(question) or (
            np.zeros(len(self.chunk.members), bool),
            None,
        )
        missing, budgets = numbers[~known[numbers]], self.run.budgets(1 << 9)
        while len(missing):
            some, missing = np.split(missing, [next(budgets)])
            members = self.chunk.members[some]
            starts = np.arange(len(members) + 1, dtype=np.int64) * members.shape[1]
            codes = self.layer.codes.take(members.ravel(), axis=0)
            found = q.parts["batch"](
                ClassBatch(codes, starts, self.layer.labels), **dict(arguments)
            )
            if found is None or not np.can_cast(found.dtype, np.int64):
                return None
            found = found if found.dtype == bool else found.astype(np.int64)
            values = np.zeros(len(known), found.dtype) if values is None else values
            values[some], known[some] = found, True
            self.columns[question] = known, values
        return None if values is None else values[numbers]

    def in_groups(self) -> None:
        """Judge once for all the classes that give the same answers to the claim's questions."""
        assert self.layer is not None
        shape = {"size": self.chunk.sizes[0], "points": len(self.layer.points)}
        shape["labels"] = len(self.layer.labels)
        answers: dict[Question, Any] = {(name, ()): value for name, value in shape.items()}
        numbers, stand_in = np.arange(len(self.chunk.members)), StandIn()
        for scope in self.inquiry.scopes({str(self.inquiry.leader): stand_in}):
            groups = list(self._groups(scope, stand_in, answers, numbers))
            if self.inquiry.goal == "find_all":
                hits = ((g, outcome) for g, outcome in groups if outcome.kind == "hit")
                singles = [(one, outcome) for g, outcome in hits for one in g.reshape(-1, 1)]
                groups = singles + [pair for pair in groups if pair[1].kind != "hit"]
            for group, outcome in sorted(groups, key=lambda pair: pair[0][0]):
                self.tally.record(outcome, {**scope, **self.member(int(group[0]))}, len(group))
                if outcome.kind == "hit" and self.inquiry.goal != "find_all":
                    numbers = numbers[: group[0]]
                    del self.tally.hits[:-1]
                    break
            if not len(numbers):
                return

    def _groups(
        self, scope: Scope, stand_in: StandIn, answers: dict[Question, Any], numbers: np.ndarray
    ) -> Iterator[tuple[np.ndarray, Outcome]]:
        self.run.tick()
        stand_in.answers, values = answers, None
        try:
            outcome = self.judge.outcome(scope, {})
        except Split as split:
            question = split.question
            with suppress(TypeError, ValueError, *UNSETTLED):
                values = self.answers(question, numbers)
        except (Opaque, TypeError, ValueError):
            pass  # a real error comes back below, with its class
        else:
            yield numbers, outcome
            return
        if values is None:
            for i, number in enumerate(numbers.tolist()):
                yield numbers[i : i + 1], self.outcome({**scope, **self.member(number)})
            return
        for value in np.unique(values).tolist():
            yield from self._groups(
                scope, stand_in, answers | {question: value}, numbers[values == value]
            )
