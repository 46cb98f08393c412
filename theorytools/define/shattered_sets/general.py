"""A given number of shattered nodes, where nodes have any number of sides and those may overlap.

As in ``kernels.py``, sets of nodes are listed as rising lists, and the nodes chosen so far cut the
rows into *cells*, one for each choice of sides. A node stays a candidate while each of its sides
meets every cell. A cell that contains another can be dropped: what meets the smaller meets it too.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ZERO
from ...runtime.jit import hot, inlined
from ...runtime.status import NO, OPEN, YES
from ..backtracking import TASK, answering_each, share, takes_task

FULL = -3
"""From ``advance``: the cells do not fit, so the search must start again with more room."""

LEVEL = 1  # the field of ``state`` with the current frame
FIRST, LAST, COUNT, TRIED = range(4)  # a frame's range of cells, and its candidates: all and tried

# These change only the speed. Comparing cells costs more than it saves until there are many.
FEW_CELLS, MOST_COMPARED = 1 << 11, 256


class Nodes(NamedTuple):
    """Node i has the sides ``sides[starts[i]:starts[i + 1]]``, each a row of words.

    If the sides of each node are disjoint, ``parts`` is the fewest that a node has. Else it is 1.
    """

    sides: np.ndarray
    starts: np.ndarray
    parts: int


class NodeWorker(NamedTuple):
    """One thread's search. ``needs``, ``frames`` and ``candidates`` have a row per level."""

    state: np.ndarray
    needs: np.ndarray  # the rows that each side of a candidate must have in each cell
    frames: np.ndarray
    candidates: np.ndarray
    cells: np.ndarray


def new_worker(nodes: Nodes, wanted: int, room: int) -> NodeWorker:
    """A search for ``wanted`` >= 1 nodes, with room for so many cells."""
    # With k more nodes to come after a candidate, each of its sides must yet fall into parts**k.
    needs = [min(nodes.parts**k, 1 << 40) for k in reversed(range(wanted))]
    return NodeWorker(
        np.zeros(2, np.int64),
        np.array(needs, np.int64),
        np.zeros((wanted, 4), np.int64),
        np.empty((wanted, len(nodes.starts) - 1), np.int32),
        np.empty((room, nodes.sides.shape[1]), np.uint64),
    )


@inlined
def _passes(nodes: Nodes, worker: NodeWorker, level: int, node: int) -> bool:
    need = worker.needs[level]
    for cell in range(worker.frames[level, FIRST], worker.frames[level, LAST]):
        for side in range(nodes.starts[node], nodes.starts[node + 1]):
            if not share(worker.cells, cell, nodes.sides, side, need):
                return False
    return True


@hot
def begin(nodes: Nodes, worker: NodeWorker, rows: np.ndarray) -> None:
    """Ask about the class with these rows."""
    worker.state[TASK] = worker.state[LEVEL] = 0
    root = worker.frames[0]
    root[FIRST], root[LAST], root[COUNT], root[TRIED] = 0, 1, 0, 0
    for word in range(len(rows)):
        worker.cells[0, word] = rows[word]
    for node in range(len(nodes.starts) - 1):
        if _passes(nodes, worker, np.int64(0), node):
            worker.candidates[0, root[COUNT]] = node
            root[COUNT] += 1


@inlined
def _within(cells: np.ndarray, small: int, large: int) -> bool:
    outside = ZERO
    for word in range(cells.shape[1]):
        outside |= cells[small, word] & ~cells[large, word]
    return outside == ZERO


@inlined
def _cut(nodes: Nodes, worker: NodeWorker, level: int, node: int) -> int:
    """Write the cells of the next level after this level's. Returns where they end, or FULL."""
    cells, first = worker.cells, worker.frames[level, LAST]
    end, is_crowded = first, nodes.parts == 1 and first - worker.frames[level, FIRST] > FEW_CELLS
    for cell in range(worker.frames[level, FIRST], first):
        for side in range(nodes.starts[node], nodes.starts[node + 1]):
            if end == len(cells):
                return FULL
            for word in range(cells.shape[1]):
                cells[end, word] = cells[cell, word] & nodes.sides[side, word]
            is_new = True
            for other in range(first, min(end, first + MOST_COMPARED) if is_crowded else 0):
                if _within(cells, end, other):
                    for word in range(cells.shape[1]):
                        cells[other, word] = cells[end, word]
                if _within(cells, other, end):
                    is_new = False
                    break
            end += is_new
    return end


@hot
def advance(nodes: Nodes, worker: NodeWorker, next_task: np.ndarray, budget: int) -> int:
    """Search for about ``budget`` word operations. Returns YES, NO, OPEN or FULL.

    After YES, the last candidate that each frame has tried is in the set.
    """
    level, wanted, words = worker.state[LEVEL], len(worker.frames), worker.cells.shape[1]
    while budget > 0:
        frame, missing = worker.frames[level], wanted - level
        if frame[COUNT] - frame[TRIED] < missing:
            if level == 0:
                return NO
            level -= 1
            continue
        node = worker.candidates[level, frame[TRIED]]
        frame[TRIED] += 1
        if level == 0 and not takes_task(worker.state, next_task):
            continue
        if missing == 1:
            return YES
        child = worker.frames[level + 1]
        child[FIRST], child[LAST] = frame[LAST], _cut(nodes, worker, level, node)
        if child[LAST] == FULL:
            return FULL
        count = 0
        for later in range(frame[TRIED], frame[COUNT]):
            if count + frame[COUNT] - later < missing - 1:
                break
            if _passes(nodes, worker, level + 1, worker.candidates[level, later]):
                worker.candidates[level + 1, count] = worker.candidates[level, later]
                count += 1
        child[COUNT], child[TRIED] = count, 0
        budget -= words * (child[LAST] - child[FIRST]) * (frame[COUNT] - frame[TRIED] + 8)
        level += 1
    worker.state[LEVEL] = level
    return OPEN


answer_each = answering_each(begin, advance)
