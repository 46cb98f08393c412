"""Sparse square systems of linear equations, solved exactly by Gaussian elimination.

Each step pivots on a shortest row, in its rarest column, which is Markowitz's rule for keeping
rows short. The basis of a program on a tree is nearly triangular, so it fills in very little.
"""

from collections.abc import Callable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from flint import fmpq

MOST_FILL = 40
"""The updates for each entry of the matrix, on average, past which a dense method is quicker."""


class Pivot(NamedTuple):
    row: int
    column: int
    entries: dict[int, fmpq]  # the row as it then stood
    multiples: dict[int, fmpq]  # how much of it was taken from each later row


def factorise(matrix: Sequence[Mapping[int, int]], tick: Callable[[], None]) -> list[Pivot] | None:
    """The pivots in order, or None if rows fill in. ``ZeroDivisionError`` if it is singular."""
    rows = [{j: fmpq(a) for j, a in row.items() if a} for row in matrix]
    holders: list[set[int]] = [set() for _ in rows]
    for i, row in enumerate(rows):
        for j in row:
            holders[j].add(i)
    queue = [(len(row), i) for i, row in enumerate(rows)]
    heapify(queue)
    # A column with one entry left is eliminated at no cost, however long its row.
    alone = [j for j, held in enumerate(holders) if len(held) == 1]
    pivots: dict[int, Pivot] = {}
    allowance = MOST_FILL * sum(map(len, rows))
    while len(pivots) < len(rows):
        tick()
        if alone:
            if len(holders[j := alone.pop()]) != 1:
                continue
            (i,) = holders[j]
        else:
            length, i = heappop(queue)
            if i in pivots or length != len(rows[i]):
                continue  # the row has changed since it was queued
            if not length:
                raise ZeroDivisionError("the matrix is singular")
            j = min(rows[i], key=lambda column: len(holders[column]))
        row = rows[i]
        for column in row:
            holders[column].remove(i)
        multiples = {k: rows[k][j] / row[j] for k in sorted(holders[j])}
        allowance -= len(multiples) * len(row)
        if allowance < 0:
            return None
        for k, multiple in multiples.items():
            other = rows[k]
            for column, a in row.items():
                if entry := other.get(column, 0) - multiple * a:
                    other[column] = entry
                    holders[column].add(k)
                else:
                    del other[column]
                    holders[column].remove(k)
            heappush(queue, (len(other), k))
        alone += [column for column in row if len(holders[column]) == 1]
        pivots[i] = Pivot(i, j, row, multiples)
    return list(pivots.values())


def solve(pivots: Sequence[Pivot], b: Sequence[int]) -> list[fmpq]:
    """The x with Ax = b."""
    rest, x = list(map(fmpq, b)), [fmpq(0)] * len(b)
    for i, _, _, multiples in pivots:
        for k, multiple in multiples.items():
            rest[k] -= multiple * rest[i]
    for i, j, entries, _ in reversed(pivots):
        x[j] = (rest[i] - sum(a * x[column] for column, a in entries.items())) / entries[j]
    return x


def solve_transposed(pivots: Sequence[Pivot], c: Sequence[int]) -> list[fmpq]:
    """The y with yA = c."""
    rest, y = list(map(fmpq, c)), [fmpq(0)] * len(c)
    for i, j, entries, _ in pivots:
        y[i] = rest[j] / entries[j]
        for column, a in entries.items():
            rest[column] -= a * y[i]
    for i, _, _, multiples in reversed(pivots):
        y[i] -= sum(multiple * y[k] for k, multiple in multiples.items())
    return y
