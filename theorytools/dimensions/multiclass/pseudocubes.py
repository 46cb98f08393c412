"""Largest sets of columns on which some rows form a pseudo-cube.

Rows form a *pseudo-cube* on a set of columns if for each row and each of the columns, another row
differs from it in just that column. The union of all pseudo-cubes is the *core*, and is found by
peeling. Leaving out a column keeps a pseudo-cube one, so cores shrink as columns are added.

For the same reason, a depth-first search that extends only the sets with a non-empty core finds
them all, and need look only at the rows of that core. A *line* is the rows that agree in all the
chosen columns but one. Peeling drops, again and again, each row whose line has just one trace.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ...runtime.jit import kernel
from ...runtime.parallel import Task, no_task
from ..one_inclusion.hyperedges import refine, sort_by_code

_SLICE = 1 << 19
"""The cells that are peeled between two pauses: some milliseconds."""


@kernel
def _core(ids: np.ndarray, codes: np.ndarray, top: int, refined: np.ndarray) -> np.ndarray:
    """The rows of the core once a column with these codes is added, and their new ``ids``.

    ``ids[i]`` groups the rows that agree but for the i-th column, and the last those that agree.
    """
    depth, size = ids.shape
    order, seen = sort_by_code(codes, top, np.empty(size, np.int64)), np.empty(size, np.int64)
    count = len(order)
    for row in range(size):
        refined[depth - 1, row] = ids[depth - 1, row]
    traces, before = refined[depth], -1
    refine(ids[depth - 1], order[:count], codes, traces, seen)
    while count != before:
        first_pass, before = before < 0, count
        for direction in range(depth - 1, -1, -1):
            lines = refined[direction]
            if first_pass and direction < depth - 1:
                refine(ids[direction], order[:count], codes, lines, seen)
            # ``seen`` takes some trace of each line, and then -1 if the line has another.
            for row in order[:count]:
                seen[lines[row]] = traces[row]
            for row in order[:count]:
                if seen[lines[row]] != traces[row]:
                    seen[lines[row]] = -1
            kept = 0
            for row in order[:count]:
                order[kept] = row
                kept += seen[lines[row]] < 0
            count = kept
    return order[:count]


@kernel
def _core_sizes(ids: np.ndarray, columns: np.ndarray, top: int) -> np.ndarray:
    """The size of the core with each of these columns added."""
    refined = np.empty((len(ids) + 1, ids.shape[1]), np.int64)
    sizes = np.empty(len(columns), np.int64)
    for number in range(len(columns)):
        sizes[number] = len(_core(ids, columns[number], top, refined))
    return sizes


@kernel
def _renumbered(refined: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The ids of the kept rows, renamed to places among those rows."""
    ids, names = np.empty((len(refined), len(kept)), np.int64), np.empty(refined.shape[1], np.int64)
    for direction in range(len(refined)):
        for place in range(len(kept)):
            names[refined[direction, kept[place]]] = place
        for place in range(len(kept)):
            ids[direction, place] = names[refined[direction, kept[place]]]
    return ids


class _CoreNode(NamedTuple):
    """Some columns with their core, and the columns that may be added with their codes there."""

    chosen: list[int]
    rows: np.ndarray  # the core
    ids: np.ndarray  # [chosen column, place in the core]: its line; last, its trace
    candidates: np.ndarray
    table: np.ndarray  # [candidate, place in the core]: the code


Found = Iterator[tuple[int, tuple[list[int], list[int]]] | None]


def _child(node: _CoreNode, usable: np.ndarray, top: int, floor: Callable[[], int]) -> Found:
    """Search the sets with the first of these candidates, and any of the others."""
    refined, later = np.empty((len(node.ids) + 1, len(node.rows)), np.int64), usable[1:]
    kept = _core(node.ids, node.table[usable[0]], top, refined)
    chosen, rows = [*node.chosen, int(node.candidates[usable[0]])], node.rows[kept]
    if len(chosen) > floor():
        yield len(chosen), (chosen, sorted(rows.tolist()))
    if len(later):
        ids, table = _renumbered(refined, kept), node.table[later].take(kept, 1)
        below = _CoreNode(chosen, rows, ids, node.candidates[later], table)
        for options in _options(below, top, floor):
            if options is None:
                yield None
            else:
                yield from _child(below, options, top, floor)


def _options(node: _CoreNode, top: int, floor: Callable[[], int]) -> Iterator[np.ndarray | None]:
    """The candidates that are left before each child, largest core first, and None for a pause."""
    step, parts = _SLICE // node.ids.size + 1, []
    for start in range(0, len(node.table), step):
        parts.append(_core_sizes(node.ids, node.table[start : start + step], top))
        yield None
    sizes = np.concatenate(parts)
    order = np.argsort(-sizes, kind="stable")
    for place in range(len(order)):
        # A pseudo-cube on d columns has 2**d rows or more.
        best = floor()
        usable = order[place : np.count_nonzero(sizes >= 2 << best)]
        if not len(usable) or len(node.chosen) + len(usable) <= best:
            return
        yield usable


def pseudocube_tasks(codes: np.ndarray, top: int) -> Iterator[Task]:
    """Tasks that find ``(columns, rows)`` of pseudo-cubes, with the number of columns as size."""
    size, points = codes.shape
    if size and points:
        table = np.array(codes.T, np.int32, order="C")
        root = _CoreNode(
            [], np.arange(size), np.zeros((1, size), np.int64), np.arange(points), table
        )
        for options in _options(root, top, lambda: 0):
            yield no_task if options is None else partial(_child, root, options, top)
