"""Branch and bound for a maximum independent set, with the colouring bound.

The candidates are split greedily into cliques, which are the colours of the complement graph. An
independent set has at most one vertex of each colour, so their number is an upper bound. Unit
propagation lowers it further (Li and Quan, "An efficient branch-and-bound algorithm based on MaxSAT
for the maximum clique problem").

A subproblem is a set of candidates and a set of chosen vertices. Each step reduces one by
domination, bounds it, and splits it on a vertex: in, or out. The two cases leave out no set.
"""

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, lowest_bit, popcount
from ...runtime.jit import hot, kernel
from ...runtime.packed_sets import assign, count
from .branch_and_bound import BEST, BOTTOM, TOP, WORK, WorkerState
from .graphs import STEP_WORK, degree, reduce

# The rows of ``sets``:
#   _DIRTY, _COMMON     room for ``reduce``
#   _REST, _CANDIDATES  the vertices with no colour yet, and those that the current colour can take
#   _FREE, _LEFT        the vertices of the colours in no group, and those that propagation has left
_DIRTY, _COMMON, _REST, _CANDIDATES, _LEFT, _FREE = range(6)

# The rows of ``lists``:
#   _ORDER, _START  the vertices, colour by colour, and where each colour starts among them
#   _COLOUR, _CAUSE by vertex: its colour, and the colour whose forced vertex removed it, or -1
#   _SIZE, _COUNT   by colour: its vertices, and how many of them propagation has left
#   _MARK           by colour: its group, or -1
#   _QUEUE, _STACK  the colours with one vertex left, and those whose causes are to be traced
_COLOUR, _SIZE, _COUNT, _QUEUE, _CAUSE, _MARK, _ORDER, _START, _STACK = range(9)


def new_worker(size: int, levels: int) -> WorkerState:
    words = (size + 63) // 64
    return WorkerState(
        state=np.zeros(4, np.int64),
        stack=np.empty((levels, 2, words), np.uint64),
        frames=np.empty((levels, 1), np.int64),
        warm_starts=np.empty((1, 0), np.int32),
        found=np.empty(words, np.uint64),
        sets=np.empty((6, words), np.uint64),
        lists=np.empty((9, size + 1), np.int32),
    )


@hot
def colour(graph: np.ndarray, worker: WorkerState, alive: np.ndarray) -> int:
    """Split the candidates greedily into colours, each a clique. Returns their number."""
    rest, free, words = worker.sets[_REST], worker.sets[_CANDIDATES], len(alive)
    lists, colours, placed = worker.lists, 0, 0
    assign(rest, alive)
    for first in range(words):
        while rest[first]:
            lists[_START, colours] = placed
            for word in range(first, words):
                free[word] = rest[word]
            for at in range(first, words):
                while free[at]:
                    v = (at << 6) + lowest_bit(free[at])
                    free[at] &= ~bit(v)
                    rest[at] &= ~bit(v)
                    for word in range(at, words):
                        free[word] &= graph[v, word]
                    lists[_COLOUR, v], lists[_ORDER, placed] = colours, v
                    placed += 1
            lists[_SIZE, colours] = placed - lists[_START, colours]
            colours += 1
    lists[_START, colours] = placed
    worker.state[WORK] += placed * (words + 4)
    return colours


@hot
def _is_failed_literal(
    graph: np.ndarray, worker: WorkerState, v: int, colours: int, group: int
) -> bool:
    """Whether choosing v, and then each last vertex of a free colour, empties a free colour.

    If so, the colours that this took are marked with ``group``: no independent set has v and a
    vertex of each of them.
    """
    lists, left, free = worker.lists, worker.sets[_LEFT], worker.sets[_FREE]
    words = len(left)
    assign(left, free)
    for c in range(colours):
        lists[_COUNT, c] = lists[_SIZE, c]
    head, tail, u, cause, work = 0, 0, v, -1, colours
    while True:
        for at in range(words):
            lost = graph[u, at] & left[at]
            left[at] ^= lost
            work += 1 + 3 * popcount(lost)
            while lost:
                w = (at << 6) + lowest_bit(lost)
                lost &= lost - ONE
                c = lists[_COLOUR, w]
                lists[_CAUSE, w] = cause
                lists[_COUNT, c] -= 1
                if lists[_COUNT, c] == 1:
                    lists[_QUEUE, tail] = c
                    tail += 1
                elif lists[_COUNT, c] == 0 and w != u:
                    _mark_causes(worker, c, group)
                    worker.state[WORK] += work
                    return True
        if head == tail:
            worker.state[WORK] += work
            return False
        cause = lists[_QUEUE, head]
        head += 1
        for place in range(lists[_START, cause], lists[_START, cause + 1]):
            w = lists[_ORDER, place]
            if left[w >> 6] & bit(w):
                u = w
        lists[_CAUSE, u] = cause


@hot
def _mark_causes(worker: WorkerState, emptied: int, group: int) -> None:
    """Mark the emptied colour, and every colour whose forced vertex helped to empty it."""
    lists, top = worker.lists, 1
    lists[_STACK, 0], lists[_COUNT, emptied] = emptied, -1
    while top:
        top -= 1
        c = lists[_STACK, top]
        lists[_MARK, c] = group
        for place in range(lists[_START, c], lists[_START, c + 1]):
            cause = lists[_CAUSE, lists[_ORDER, place]]
            if cause >= 0 and lists[_COUNT, cause] >= 0:
                lists[_STACK, top], lists[_COUNT, cause] = cause, -1
                top += 1


@hot
def _branching_vertex(
    graph: np.ndarray, worker: WorkerState, alive: np.ndarray, colours: int, room: int
) -> int:
    """A candidate to branch on, or -1 if the candidates can add no more than ``room``.

    Each colour adds at most one vertex. If every vertex of a colour is a failed literal, that
    colour and those that the failures took form a group that cannot all add one. Groups are
    disjoint, so each lowers the bound by 1, and a group for each colour past the first ``room``
    lowers it to ``room``.
    """
    lists, free, started = worker.lists, worker.sets[_FREE], worker.state[WORK]
    if colours <= room:
        return -1
    assign(free, alive)
    for place in range(lists[_START, room], lists[_START, colours]):
        free[lists[_ORDER, place] >> 6] &= ~bit(lists[_ORDER, place])
    for c in range(room):
        lists[_MARK, c] = -1
    for extra in range(colours - 1, room - 1, -1):
        for place in range(lists[_START, extra], lists[_START, extra + 1]):
            spent = worker.state[WORK] - started > STEP_WORK
            if spent or not _is_failed_literal(
                graph, worker, np.int64(lists[_ORDER, place]), room, extra
            ):
                return _highest_degree(graph, worker, alive, room, extra + 1)
        for c in range(room):
            if lists[_MARK, c] == extra:
                for place in range(lists[_START, c], lists[_START, c + 1]):
                    free[lists[_ORDER, place] >> 6] &= ~bit(lists[_ORDER, place])
    return -1


@hot
def _highest_degree(
    graph: np.ndarray, worker: WorkerState, alive: np.ndarray, first: int, end: int
) -> int:
    """The vertex with the most live neighbours, among the colours from ``first`` up to ``end``."""
    best, most = -1, 0
    for place in range(worker.lists[_START, first], worker.lists[_START, end]):
        v = np.int64(worker.lists[_ORDER, place])
        neighbours = degree(graph, v, alive)
        worker.state[WORK] += len(alive)
        if neighbours >= most:
            best, most = int(v), neighbours
    return best


@hot
def advance(graph: np.ndarray, worker: WorkerState, budget: int) -> int:
    """Take steps until the stack is empty or the budget is spent. Returns the last
    vertex, or -1.
    """
    state, v = worker.state, -1
    state[WORK] = 0
    while state[TOP] > state[BOTTOM] and state[WORK] <= budget:
        top = state[TOP] - 1
        alive, chosen = worker.stack[top, 0], worker.stack[top, 1]
        assign(worker.sets[_DIRTY], alive)
        state[WORK] += 32 + reduce(graph, worker.stack[top], worker.sets, worker.lists[_STACK])[1]
        size = count(chosen)
        if size > state[BEST]:
            state[BEST] = size
            assign(worker.found, chosen)
        colours = colour(graph, worker, alive)
        v = _branching_vertex(graph, worker, alive, colours, state[BEST] - size)
        if v < 0:
            state[TOP] = top
            continue
        # Push the case with v, and leave the case without it below. Both inherit the bound.
        for word in range(len(alive)):
            worker.stack[top + 1, 0, word] = alive[word] & ~graph[v, word]
            worker.stack[top + 1, 1, word] = chosen[word]
        worker.stack[top + 1, 1, v >> 6] |= bit(v)
        alive[v >> 6] &= ~bit(v)
        worker.frames[top + 1, 0] = worker.frames[top, 0] = min(
            worker.frames[top, 0], size + colours
        )
        state[TOP] = top + 2
    return v


@kernel
def degeneracy_order(graph: np.ndarray, order: np.ndarray, degrees: np.ndarray) -> None:
    """Sort these vertices so that each has the most neighbours among those up to it."""
    for last in range(len(order) - 1, 0, -1):
        most = last
        for at in range(last):
            if degrees[at] > degrees[most]:
                most = at
        v = order[most]
        order[most], degrees[most], order[last] = order[last], degrees[last], v
        for at in range(last):
            degrees[at] -= (graph[v, order[at] >> 6] & bit(order[at])) != ZERO
