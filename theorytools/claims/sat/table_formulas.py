"""The formulas for the classes of one box, with the table as the unknown.

A saved proof names an attempt by its place in ``attempts``, and is checked against its formula. So
any change to that list, to the clauses or to their order invalidates saved proofs.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...encodings.unknown_class import Circuit
from ...encodings.unknown_table import Lemmas, Placement, UnknownTable
from ..spaces.pools import Pool
from .boxes import OPEN, Bound, Box, Boxes
from .comparisons import ignores_copies, is_monotone, witness_size
from .conditions import WatchedFormula

MAX_ROWS = 512
"""Every condition on a set of points takes a clause per row, and some take one per pair of rows."""
ROOM_IN_HOPE = 5
"""A solver finds a model sooner if it has all of the clauses from the start."""
MAX_SPARE_WIDTH = 16
"""Up to here a table with a point for each slot is tried, though the classes have fewer points."""


class Attempt(NamedTuple):
    """A table of some height and width, whose class is to lie in a box.

    Attributes
    ----------
    refutes
        If it has no model, the box that it was made for has no class.
    whole
        Moreover its models are all the classes of that box, up to renaming. Only then may one
        that is no example be excluded, since a model of a smaller table stands for larger classes.
    spare
        If a point may be repeated, how many columns the first witness may take for itself.
    hopeful
        It is tuned to find a model, and has a limited effort. Its rows and columns are not sorted,
        since that helps to refute a formula but hides most of its models.
    """

    box: Box
    height: int
    width: int
    refutes: bool = True
    whole: bool = False
    spare: int = 0
    hopeful: bool = False


def _of_width(boxes: Boxes, width: int) -> Pool:
    return replace(boxes.pool, points=tuple(range(width)), min_size=1)


def _least_rows(boxes: Boxes, bound: Bound) -> int:
    return boxes.encoding_for(bound, boxes.pool).least_rows(bound.low) if bound.low else 1


def _lower_bounds(boxes: Boxes, box: Box) -> list[Bound]:
    """The one that takes the most functions comes first, but ``size`` comes last."""
    lower = [bound for bound in box if bound.low and bound != OPEN]
    return sorted(lower, key=lambda bound: (not bound.quantity, -_least_rows(boxes, bound)))


def least_rows(boxes: Boxes, box: Box) -> int:
    return max((_least_rows(boxes, bound) for bound in box if bound != OPEN), default=1)


def attempts(boxes: Boxes, box: Box, most: int) -> list[Attempt]:
    """The tables to try in turn, for classes of at most so many functions. None means no class."""
    width = len(boxes.pool.points)
    most = int(min([most, *(bound.high - 1 for bound in box if bound.quantity == 0)]))
    if (height := least_rows(boxes, box)) > most:
        return []
    known = tuple(bound for bound in box if bound != OPEN)
    # First only the largest witness, under the upper bounds that its part of the class inherits.
    first = _lower_bounds(boxes, box)[:1]
    relaxed = tuple(
        bound if bound in first else bound._replace(low=0)
        for bound in known
        if is_monotone(boxes.questions[bound.quantity])
    )
    tables = [*(_cut_down(boxes, relaxed, most) if first else ())]
    tables += _cut_down(boxes, box, most) if box == known else ()
    while height < min(most, MAX_ROWS):
        tables.append(Attempt(known, height, width, refutes=False))
        height *= 2
    tables.append(Attempt(known, most, width, whole=True))
    return list(dict.fromkeys(tables))


def _cut_down(boxes: Boxes, box: Box, most: int) -> Iterator[Attempt]:
    """Tables with room for only the witnesses of the lower bounds.

    If all the quantities are monotone, that part of a class in the box is in the box too. If they
    also ignore the names of points and copies of them, the part may repeat its points at will.
    """
    questions, width = [boxes.questions[bound.quantity] for bound in box], len(boxes.pool.points)
    declared = [witness_size(boxes.questions[b.quantity], b.low) for b in _lower_bounds(boxes, box)]
    sizes = [size for size in declared if size is not None]
    if len(sizes) < len(declared) or not all(map(is_monotone, questions)):
        return
    functions, points = (max(1, sum(size[i] for size in sizes)) for i in (0, 1))
    height = min(most, max(functions, least_rows(boxes, box)))
    copying = "points" in boxes.query.symmetries and all(map(ignores_copies, questions))
    copying = copying and points <= max(width, MAX_SPARE_WIDTH)
    copying = copying and all(boxes.encoding(q, _of_width(boxes, points)) for q in questions)
    if copying:
        yield Attempt(box, height, points, spare=sizes[0][1] if sizes else 0)
    if not copying or points > width:
        yield Attempt(box, height, width, hopeful=True)
        yield Attempt(box, height, width)


class TableFormula:
    """The formula of one attempt. ``lemmas`` has the clauses of its bounds that are yet to join."""

    def __init__(self, boxes: Boxes, attempt: Attempt) -> None:
        pool = _of_width(boxes, attempt.width)
        self.formula = WatchedFormula(boxes.run)
        gates = Circuit(self.formula, self.formula.tick)
        shape = attempt.height, attempt.width, len(pool.labels), pool.letters
        table = self.table = UnknownTable.blank(gates, *shape)
        if boxes.tree is not None:
            table.on_tree(boxes.tree.depth)
        if attempt.hopeful:
            table.room = ROOM_IN_HOPE
        renaming, lower = "points" in boxes.query.symmetries, _lower_bounds(boxes, attempt.box)

        placement = Placement()
        found: list[Lemmas | None] = []
        for bound in lower:
            encoding, first = boxes.encoding_for(bound, pool), bound is lower[0]
            if first:
                placement = encoding.placement(bound.low, renaming, attempt.spare > 0)
                if len(placement.columns) > attempt.spare > 0:
                    placement = encoding.placement(bound.low, renaming, False)
            found.append(encoding.at_least(table, bound.low, placement if first else Placement()))
        for bound in attempt.box:
            encoding = boxes.encoding_for(bound, pool)
            most = math.inf if encoding.most is None else encoding.most
            high = bound.high
            if high < math.inf and high <= most and encoding.least_rows(int(high)) <= shape[0]:
                found.append(encoding.below(table, int(high)))
        self.lemmas = [lemmas for lemmas in found if lemmas is not None]

        free: Sequence[int] = table.columns[len(placement.columns) :]
        if not attempt.hopeful:
            table.sort(table.rows[placement.rows :], free if renaming and placement.movable else ())
