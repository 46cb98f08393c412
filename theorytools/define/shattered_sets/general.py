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
# A frame may have millions of cells, so making its child can stop and go on. These are the next
# cell to cut and the next candidate to test. TO_TEST is 0 unless a child is being made.
TO_CUT, TO_TEST = 4, 5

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
        np.zeros((wanted, 6), np.int64),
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
    root[FIRST], root[LAST], root[COUNT], root[TRIED], root[TO_TEST] = 0, 1, 0, 0, 0
    for word in range(len(rows)):
        worker.cells[0, word] = rows[word]
    for node in range(len(nodes.starts) - 1):
        if _passes(nodes, worker, np.int64(0), node):
            worker.candidates[0, root[COUNT]] = node
            root[COUNT] += 1


@inlined
def _within(cells: np.ndarray, small: int, large: int) -> bool:
    word, words = 0, cells.shape[1]
    while word < words and cells[small, word] & ~cells[large, word] == ZERO:
        word += 1
    return word == words


@inlined
def _cut(nodes: Nodes, worker: NodeWorker, level: int, node: int, budget: int) -> int:
    """Cut more of a frame's cells by a node, into its child's. Returns the work done, or FULL."""
    cells, frame, child = worker.cells, worker.frames[level], worker.frames[level + 1]
    is_crowded = nodes.parts == 1 and frame[LAST] - frame[FIRST] > FEW_CELLS
    first, end, compared = child[FIRST], child[LAST], MOST_COMPARED if is_crowded else 0
    cost = (nodes.starts[node + 1] - nodes.starts[node]) * cells.shape[1] * (1 + compared)
    start, stop = frame[TO_CUT], min(frame[LAST], frame[TO_CUT] + 1 + budget // cost)
    for cell in range(start, stop):
        for side in range(nodes.starts[node], nodes.starts[node + 1]):
            if end == len(cells):
                return FULL
            for word in range(cells.shape[1]):
                cells[end, word] = cells[cell, word] & nodes.sides[side, word]
            is_new = True
            for other in range(first, min(end, first + compared)):
                if _within(cells, end, other):
                    for word in range(cells.shape[1]):
                        cells[other, word] = cells[end, word]
                if _within(cells, other, end):
                    is_new = False
                    break
            end += is_new
    frame[TO_CUT], child[LAST] = stop, end
    return (stop - start) * cost


@hot
def advance(nodes: Nodes, worker: NodeWorker, next_task: np.ndarray, budget: int) -> int:
    """Search for about ``budget`` word operations. Returns YES, NO, OPEN or FULL.

    After YES, the last candidate that each frame has tried is in the set.
    """
    level, wanted, words = worker.state[LEVEL], len(worker.frames), worker.cells.shape[1]
    while budget > 0:
        frame, missing = worker.frames[level], wanted - level
        if not frame[TO_TEST]:
            if frame[COUNT] - frame[TRIED] < missing:
                if level == 0:
                    return NO
                level -= 1
                continue
            frame[TRIED] += 1
            if level == 0 and not takes_task(worker.state, next_task):
                continue
            if missing == 1:
                return YES
            frame[TO_CUT], frame[TO_TEST] = frame[FIRST], frame[TRIED]
            child = worker.frames[level + 1]
            child[FIRST] = child[LAST] = frame[LAST]
            child[COUNT] = child[TRIED] = child[TO_TEST] = 0
        work = _cut(nodes, worker, level, worker.candidates[level, frame[TRIED] - 1], budget)
        if work == FULL:
            return FULL
        budget -= work  # nothing is left unless every cell has been cut
        child = worker.frames[level + 1]
        later, count, cost = frame[TO_TEST], child[COUNT], words * (child[LAST] - child[FIRST])
        while budget > 0:
            if later == frame[COUNT] or count + frame[COUNT] - later < missing - 1:
                level, later = level + 1, 0
                break
            if _passes(nodes, worker, level + 1, worker.candidates[level, later]):
                worker.candidates[level + 1, count] = worker.candidates[level, later]
                count += 1
            later, budget = later + 1, budget - cost
        frame[TO_TEST], child[COUNT] = later, count
    worker.state[LEVEL] = level
    return OPEN


answer_each = answering_each(begin, advance)
