"""Cutting a search into chunks, and evaluating every case in one.

The cuts depend on the query alone, so a verdict is the same wherever its chunks were evaluated.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, product
from math import prod
from typing import Any

import numpy as np

from ...core.errors import Unfinished
from ...core.run import Run, Stop
from ..language.evaluation import (
    COUNTS_OF_A_CLASS,
    UNSETTLED,
    Opaque,
    Scope,
    Split,
    names_its_class,
    needs_the_class,
)
from ..language.syntax import Node
from ..spaces.pools import Pool
from ..wording import sketch
from .batches import BATCH_CASES, Block, blocks
from .cases import CaseEvaluator, Outcome, is_below
from .query import Query, Stage, read_subject
from .totals import RunningTotals

PLAIN_CASES = 1 << 7
"""Cases in a chunk that is not batched: enough to outweigh the cost of sending it to a worker."""


@dataclass(frozen=True)
class Chunk:
    """Values of the leader: a list of them, or rows of places in its pool.

    Each other name in ``stage`` ranges over its pool's classes of the size in ``sizes``.
    ``least`` has slacks that earlier chunks reached, which save work and change no verdict.
    """

    members: Any
    stage: Stage = field(default_factory=dict)
    sizes: tuple[int, ...] = ()
    least: dict[int, Any] = field(default_factory=dict)


def is_batched(query: Query) -> bool:
    """Whether every quantity can be had for many classes in one call."""
    return (
        bool(query.staged)
        and not query.dependent
        and all(_has_batches(node, query) for node in query.nodes)
    )


def _has_batches(node: Node, query: Query) -> bool:
    if node.form == "quantity":
        return "batch" in node.value.parts and names_its_class(node)
    if node.function == "|":
        spaces = [query.ranges.get(part.value) for part in node.walk() if part.form == "name"]
        pools = {getattr(space, "F", getattr(space, "values", None)) for space in spaces}
        return len(pools) == 1 and None not in pools
    varying = any(part.form == "name" and part.value in query.staged for part in node.args)
    return not needs_the_class(node) and (not varying or node.function in COUNTS_OF_A_CLASS)


def chunks(run: Run[Any], query: Query, stages: list[Stage]) -> Iterator[Chunk]:
    """Smallest first: by points, and then by the total number of functions."""
    if query.leader is None:
        yield Chunk([None])
    elif not query.staged:
        members = iter(query.stream or query.ranges[query.leader])
        # Given classes may be of any difficulty, so the first chunks are short.
        length, most = 1, max(1, PLAIN_CASES // max(1, query.cases_each({})))
        while listed := _next_members(run, members, min(length, most)):
            for member in listed:
                read_subject(member, query.kinds[query.leader])
            yield Chunk(listed)
            length += 1
    for stage in filter(None, stages):
        leading, *others = stage.values()
        rows = max(1, PLAIN_CASES // max(1, query.cases_each(stage)))
        batched = is_batched(query)
        for sizes in _by_total([pool.sizes for pool in stage.values()]):
            if batched:
                rows = max(1, BATCH_CASES // prod(map(Pool.count, others, sizes[1:])))
            for members in leading.chunks(run, sizes[0], query.symmetries, rows):
                yield Chunk(members, stage, sizes)


def _next_members(run: Run[Any], members: Iterator[Any], count: int) -> list[Any]:
    """A user's generator may call a quantity, which is cut short when the search's time is up."""
    try:
        return list(islice(members, count))
    except Unfinished:
        run.tick()
        raise


def _by_total(ranges: list[range]) -> Iterator[tuple[int, ...]]:
    """Every choice of a number from each range, by rising sum."""
    *others, last = ranges
    for total in range(sum(r[0] for r in ranges), sum(r[-1] for r in ranges) + 1):
        for sizes in product(*(range(r.start, min(r.stop, total)) for r in others)):
            if total - sum(sizes) in last:
                yield (*sizes, total - sum(sizes))


def evaluate_chunk(run: Run[Any], query: Query, chunk: Chunk) -> RunningTotals:
    """A search for one hit gets that of the chunk's first member that has any."""
    evaluation = _ChunkEvaluation(run, query, chunk)
    try:
        if is_batched(query) and all(x.codes.dtype == np.int8 for x in chunk.stage.values()):
            evaluation.in_groups()
        else:
            evaluation.one_by_one()
    except Stop:
        evaluation.totals.complete = False
    return evaluation.totals


class _ChunkEvaluation:
    def __init__(self, run: Run[Any], query: Query, chunk: Chunk) -> None:
        self.run, self.query, self.chunk = run, query, chunk
        self.evaluator, self.totals = CaseEvaluator(query), RunningTotals()

    def least(self) -> dict[int, Any]:
        before, here = self.chunk.least, self.totals.least
        return before | {k: x for k, x in here.items() if k not in before or is_below(x, before[k])}

    def outcome(self, scope: Scope) -> Outcome:
        self.run.tick()
        try:
            return self.evaluator.outcome(scope, self.least())
        except Exception as error:
            if scope:
                error.add_note(
                    "in the case " + "; ".join(f"{k} = {sketch(v)}" for k, v in scope.items())
                )
            raise

    def one_by_one(self) -> None:
        others = list(zip(self.chunk.stage.items(), self.chunk.sizes))[1:]
        overrides = {name: partial(pool.classes, size) for (name, pool), size in others}
        leader, stage = self.query.leader, self.chunk.stage
        for member in self.chunk.members:
            self.run.tick()
            fixed = {leader: stage[leader].take(member) if stage else member} if leader else {}
            for scope in self.query.scopes(fixed, overrides):
                self.totals.record(self.outcome(scope), scope)
                if self.totals.hits and self.query.goal != "find_all":
                    return

    def in_groups(self) -> None:
        """Evaluate once for all the cases that give the same answers to the claim's questions."""
        chunk = self.chunk
        for block in blocks(self.run, chunk.stage, chunk.sizes, chunk.members):
            self._evaluate_block(block)
            if self.totals.hits and self.query.goal != "find_all":
                return

    def _evaluate_block(self, block: Block) -> None:
        numbers = np.arange(block.length)
        for scope in self.query.scopes(block.stand_ins):
            groups = list(self._groups(block, scope, numbers))
            if self.query.goal == "find_all":
                hits = ((g, outcome) for g, outcome in groups if outcome.kind == "hit")
                singles = [(one, outcome) for g, outcome in hits for one in g.reshape(-1, 1)]
                groups = singles + [pair for pair in groups if pair[1].kind != "hit"]
            for group, outcome in sorted(groups, key=lambda pair: pair[0][0]):
                self.totals.record(outcome, {**scope, **block.case(int(group[0]))}, len(group))
                if outcome.kind == "hit" and self.query.goal != "find_all":
                    # Other values of the parameters need only be tried on earlier classes.
                    numbers = numbers[: group[0]]
                    del self.totals.hits[:-1]
                    break
            if not len(numbers):
                return

    def _groups(
        self, block: Block, scope: Scope, numbers: np.ndarray
    ) -> Iterator[tuple[np.ndarray, Outcome]]:
        """These cases in groups with one outcome, split by each value that the claim asks for."""
        self.run.tick()
        parts, hard = [], numbers
        try:
            outcome = self.evaluator.outcome(scope, {})
        except Split as split:
            classes, question = split.stand_in, split.question
            with suppress(TypeError, ValueError, *UNSETTLED):
                parts, hard = classes.parted(question, numbers)
        except (Opaque, TypeError, ValueError):
            pass  # a real error comes back below, with its class
        else:
            yield numbers, outcome
            return
        for value, alike in parts:
            classes.answers[question] = value
            yield from self._groups(block, scope, alike)
            del classes.answers[question]
        for i, number in enumerate(hard.tolist()):
            yield hard[i : i + 1], self.outcome({**scope, **block.case(number)})
