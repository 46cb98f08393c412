"""Cutting a search into chunks, and judging every case in one.

The cuts depend on the inquiry alone, so a verdict is the same wherever its chunks were judged.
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
from ..spaces.pools import Layer
from ..wording import sketch
from .batches import BATCH_CASES, Block, blocks
from .question import Inquiry, Stage, read_subject
from .tally import Judge, Outcome, Tally, is_below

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
    return (
        bool(inquiry.layered)
        and not inquiry.dependent
        and all(_has_batches(node, inquiry) for node in inquiry.nodes)
    )


def _has_batches(node: Node, inquiry: Inquiry) -> bool:
    if node.form == "quantity":
        return "batch" in node.value.parts and names_its_class(node)
    if node.function == "|":
        spaces = [inquiry.ranges.get(part.value) for part in node.walk() if part.form == "name"]
        pools = {getattr(space, "F", getattr(space, "values", None)) for space in spaces}
        return len(pools) == 1 and None not in pools
    varying = any(part.form == "name" and part.value in inquiry.layered for part in node.args)
    return not needs_the_class(node) and (not varying or node.function in COUNTS_OF_A_CLASS)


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
        leading, *others = stage.values()
        rows, batched = (
            max(1, PLAIN_CASES // max(1, inquiry.cases_each(stage))),
            is_batched(inquiry),
        )
        for sizes in _by_total([layer.sizes for layer in stage.values()]):
            if batched:
                rows = max(1, BATCH_CASES // prod(map(Layer.count, others, sizes[1:])))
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
        if is_batched(inquiry) and all(x.codes.dtype == np.int8 for x in chunk.stage.values()):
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
        leader, stage = self.inquiry.leader, self.chunk.stage
        for member in self.chunk.members:
            self.run.tick()
            fixed = {leader: stage[leader].take(member) if stage else member} if leader else {}
            for scope in self.inquiry.scopes(fixed, overrides):
                self.tally.record(self.outcome(scope), scope)
                if self.tally.hits and self.inquiry.goal != "find_all":
                    return

    def in_groups(self) -> None:
        """Judge once for all the cases that give the same answers to the claim's questions."""
        chunk = self.chunk
        for block in blocks(self.run, chunk.stage, chunk.sizes, chunk.members):
            self._judge_block(block)
            if self.tally.hits and self.inquiry.goal != "find_all":
                return

    def _judge_block(self, block: Block) -> None:
        numbers = np.arange(block.length)
        for scope in self.inquiry.scopes(block.stand_ins):
            groups = list(self._groups(block, scope, numbers))
            if self.inquiry.goal == "find_all":
                hits = ((g, outcome) for g, outcome in groups if outcome.kind == "hit")
                singles = [(one, outcome) for g, outcome in hits for one in g.reshape(-1, 1)]
                groups = singles + [pair for pair in groups if pair[1].kind != "hit"]
            for group, outcome in sorted(groups, key=lambda pair: pair[0][0]):
                self.tally.record(outcome, {**scope, **block.case(int(group[0]))}, len(group))
                if outcome.kind == "hit" and self.inquiry.goal != "find_all":
                    numbers = numbers[: group[0]]
                    del self.tally.hits[:-1]
                    break
            if not len(numbers):
                return

    def _groups(
        self, block: Block, scope: Scope, numbers: np.ndarray
    ) -> Iterator[tuple[np.ndarray, Outcome]]:
        self.run.tick()
        parts, hard = [], numbers
        try:
            outcome = self.judge.outcome(scope, {})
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
