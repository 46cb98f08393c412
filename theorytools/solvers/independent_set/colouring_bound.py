"""Branch and bound by colouring for a largest compatible set: a maximum clique of the complement.

A subproblem is a set of candidates and a set of chosen vertices. Each step reduces one, bounds
it, and splits it on a vertex: in, or out.
"""

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, lowest_bit, popcount
from ...runtime.jit import hot, kernel
from .branch_and_bound import BEST, BOTTOM, TOP, WORK, Lane
from .graphs import STEP_WORK, assign, count, degree, reduce

# The rows of ``sets``, and of ``lists``.
_DIRTY, _COMMON, _REST, _OPEN, _LEFT, _FREE = range(6)
_COLOUR, _SIZE, _COUNT, _QUEUE, _CAUSE, _MARK, _ORDER, _START, _STACK = range(9)


def new_lane(size: int, levels: int) -> Lane:
    words = (size + 63) // 64
    return Lane(
        state=np.zeros(4, np.int64),
        stack=np.empty((levels, 2, words), np.uint64),
        notes=np.empty((levels, 1), np.int64),
        hints=np.empty((1, 0), np.int32),
        found=np.empty(words, np.uint64),
        sets=np.empty((6, words), np.uint64),
        lists=np.empty((9, size + 1), np.int32),
    )


@hot
def colour(graph: np.ndarray, lane: Lane, alive: np.ndarray) -> int:
    """Split the candidates greedily into colours, within each of which all pairs conflict."""
    rest, free, words = lane.sets[_REST], lane.sets[_OPEN], len(alive)
    lists, colours, placed = lane.lists, 0, 0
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
    lane.state[WORK] += placed * (words + 4)
    return colours


@hot
def _fails(graph: np.ndarray, lane: Lane, v: int, colours: int, group: int) -> bool:
    """Whether choosing v, and then each last vertex of a free colour, empties a free colour.

    If so, the colours that this took are marked with ``group``.
    """
    lists, left, free = lane.lists, lane.sets[_LEFT], lane.sets[_FREE]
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
                    _mark_causes(lane, c, group)
                    lane.state[WORK] += work
                    return True
        if head == tail:
            lane.state[WORK] += work
            return False
        cause = lists[_QUEUE, head]
        head += 1
        for place in range(lists[_START, cause], lists[_START, cause + 1]):
            w = lists[_ORDER, place]
            if left[w >> 6] & bit(w):
                u = w
        lists[_CAUSE, u] = cause


@hot
def _mark_causes(lane: Lane, emptied: int, group: int) -> None:
    lists, top = lane.lists, 1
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
def _surplus(graph: np.ndarray, lane: Lane, alive: np.ndarray, colours: int, room: int) -> int:
    """A candidate to branch on, or -1 if the candidates can add no more than ``room``.

    Each colour adds at most one. Each colour past the first ``room`` must join a group of its own
    whose colours cannot all add one (Li and Quan's reasoning by unit propagation).
    """
    lists, free, started = lane.lists, lane.sets[_FREE], lane.state[WORK]
    if colours <= room:
        return -1
    assign(free, alive)
    for place in range(lists[_START, room], lists[_START, colours]):
        free[lists[_ORDER, place] >> 6] &= ~bit(lists[_ORDER, place])
    for c in range(room):
        lists[_MARK, c] = -1
    for extra in range(colours - 1, room - 1, -1):
        for place in range(lists[_START, extra], lists[_START, extra + 1]):
            spent = lane.state[WORK] - started > STEP_WORK
            if spent or not _fails(graph, lane, np.int64(lists[_ORDER, place]), room, extra):
                return _busiest(graph, lane, alive, room, extra + 1)
        for c in range(room):
            if lists[_MARK, c] == extra:
                for place in range(lists[_START, c], lists[_START, c + 1]):
                    free[lists[_ORDER, place] >> 6] &= ~bit(lists[_ORDER, place])
    return -1


@hot
def _busiest(graph: np.ndarray, lane: Lane, alive: np.ndarray, first: int, end: int) -> int:
    """The vertex with the most conflicts, among those of these colours."""
    best, most = -1, 0
    for place in range(lane.lists[_START, first], lane.lists[_START, end]):
        v = np.int64(lane.lists[_ORDER, place])
        rivals = degree(graph, v, alive)
        lane.state[WORK] += len(alive)
        if rivals >= most:
            best, most = int(v), rivals
    return best


@hot
def advance(graph: np.ndarray, lane: Lane, budget: int) -> int:
    state, v = lane.state, -1
    state[WORK] = 0
    while state[TOP] > state[BOTTOM] and state[WORK] <= budget:
        top = state[TOP] - 1
        alive, chosen = lane.stack[top, 0], lane.stack[top, 1]
        assign(lane.sets[_DIRTY], alive)
        state[WORK] += 32 + reduce(graph, lane.stack[top], lane.sets, lane.lists[_STACK])[1]
        size = count(chosen)
        if size > state[BEST]:
            state[BEST] = size
            assign(lane.found, chosen)
        colours = colour(graph, lane, alive)
        v = _surplus(graph, lane, alive, colours, state[BEST] - size)
        if v < 0:
            state[TOP] = top
            continue
        for word in range(len(alive)):
            lane.stack[top + 1, 0, word] = alive[word] & ~graph[v, word]
            lane.stack[top + 1, 1, word] = chosen[word]
        lane.stack[top + 1, 1, v >> 6] |= bit(v)
        alive[v >> 6] &= ~bit(v)
        lane.notes[top + 1, 0] = lane.notes[top, 0] = min(lane.notes[top, 0], size + colours)
        state[TOP] = top + 2
    return v


@kernel
def degeneracy_order(graph: np.ndarray, order: np.ndarray, degrees: np.ndarray) -> None:
    """Sort these vertices so that each has the most conflicts among those up to it."""
    for last in range(len(order) - 1, 0, -1):
        most = last
        for at in range(last):
            if degrees[at] > degrees[most]:
                most = at
        v = order[most]
        order[most], degrees[most], order[last] = order[last], degrees[last], v
        for at in range(last):
            degrees[at] -= (graph[v, order[at] >> 6] & bit(order[at])) != ZERO
