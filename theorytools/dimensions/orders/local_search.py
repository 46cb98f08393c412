"""An order of the columns whose trie has a high, or a low, rank, by late acceptance hill climbing.

The *trie* of distinct rows splits them by each column in turn. Its *rank*, the depth of a deepest
complete binary tree within it, is the mistake bound for that order. The rank seldom changes, so
the score is the most leaves of any binary tree of a given depth within it, which is ``2**depth``
just if the rank is reached. A move stands if it is no worse than the order now, or than the one a
fixed number of steps ago (Burke and Bykov, "The late acceptance hill-climbing heuristic").

The search can find an order, and never shows that there is none.
"""

from typing import Any, NamedTuple

import numpy as np

from ...core.run import Run
from ...runtime.bitset import ZERO, bit
from ...runtime.jit import hot
from ...runtime.rng import random_below

# The fields of ``state``.
RANDOM = 0  # the generator
SCORE = 1  # that of the order now; higher is better
RANK = 2  # that of the order last tried
STEPS = 3  # since the last restart
IDLE = 4  # the steps since the score changed
WORK = 5  # word operations so far
HISTORY = 6  # how many steps ago the score is that a move may match

_SLICE = 1 << 22
"""The word operations between two looks at the deadline: some milliseconds."""

_LONGEST_HISTORY = 1024
"""The history starts at 1, plain hill climbing, and grows fourfold at each restart up to this.
A longer one escapes more local optima, and takes longer to settle."""

_UNKNOWN = -2  # in ``forks``


class LateAcceptance(NamedTuple):
    state: np.ndarray
    planes: np.ndarray  # [row, bit of the code * words + word of columns]
    order: np.ndarray  # [place]: a column
    rows: np.ndarray  # in the order of the trie's leaves
    forks: np.ndarray  # [leaf]: the place in the order where it splits from the next, or -1
    varying: np.ndarray  # scratch, like a row of ``planes``: the bits that vary in a subtree
    places: np.ndarray  # a stack of nodes, as their places in the order
    leaves: np.ndarray  # [node, 0 or 1, depth]: the most leaves in a child so far, and in another
    history: np.ndarray  # the scores of the last steps


@hot
def _sort(search: LateAcceptance, words: int) -> None:
    """Fill in ``rows`` and ``forks``. The rows up to the next known fork are one subtree."""
    planes, rows, forks, varying = search.planes, search.rows, search.forks, search.varying
    size, low = len(rows), 0
    for leaf in range(size):
        forks[leaf] = _UNKNOWN
    forks[size - 1] = -1
    while low < size:
        high = low
        while forks[high] == _UNKNOWN:
            high += 1
        if high == low:
            low += 1
            continue
        for word in range(len(varying)):
            first, differ = planes[rows[low], word], ZERO
            for row in rows[low + 1 : high + 1]:
                differ |= planes[row, word] ^ first
            varying[word] = differ
        # The first column of the order that varies. Those before a neighbouring fork do not.
        place, word = max(0, forks[high], forks[low - 1]), -1
        while word < 0:
            column = search.order[place]
            for at in range(column >> 6, len(varying), words):
                word = at if varying[at] & bit(column) else word
            place += word < 0
        search.state[WORK] += (high - low) * (len(varying) + 2) + place // 4 + 64
        middle, mask = low, bit(search.order[place])
        for leaf in range(low, high + 1):
            row = rows[leaf]
            rows[leaf], rows[middle] = rows[middle], row
            middle += (planes[row, word] & mask) != ZERO
        forks[middle - 1] = place


@hot
def _count(search: LateAcceptance) -> np.int64:
    """Put the root's most leaves, by depth, in ``leaves[-1, 0]``. Returns the rank."""
    leaves, places, top = search.leaves, search.places, 0
    done, depths = leaves[-1, 0], leaves.shape[2]
    places[0] = -1
    for fork in search.forks:
        for depth in range(depths):
            done[depth] = 1
        while places[top] > fork:
            first, second = leaves[top, 0], leaves[top, 1]
            for depth in range(depths - 1, 0, -1):
                below = depth - 1
                pair = first[below] + max(second[below], done[below])
                done[depth] = max(pair, first[depth], done[depth])
            top -= 1
        if places[top] < fork:
            top += 1
            places[top] = fork
            for depth in range(depths):
                leaves[top, 0, depth] = leaves[top, 1, depth] = 0
        first, second = leaves[top, 0], leaves[top, 1]
        for depth in range(depths):
            second[depth] = max(second[depth], min(first[depth], done[depth]))
            first[depth] = max(first[depth], done[depth])
    rank = 0
    while rank + 1 < depths and done[rank + 1] == 2 << rank:
        rank += 1
    return np.int64(rank)


@hot
def _move(order: np.ndarray, source: int, target: int) -> None:
    step = 1 if target > source else -1
    for place in range(source, target, step):
        order[place], order[place + step] = order[place + step], order[place]


@hot
def _advance(search: LateAcceptance, words: int, sign: int, goal: int, until: int) -> bool:
    """Move one column at a time, until the rank is as far as ``goal``.

    A search that has been idle for about as many steps as there are moves starts again, from a
    random order and with a longer history.
    """
    state, order = search.state, search.order
    while state[WORK] < until:
        state[WORK] += len(order)
        if state[IDLE] > len(order) ** 2 + 4 * state[HISTORY]:
            for place in range(len(order)):
                _move(order, place, random_below(state, RANDOM, place + 1))
            state[STEPS], state[HISTORY] = 0, min(4 * state[HISTORY], len(search.history))
        # One end of a move is drawn towards the front, where a column matters most.
        source = random_below(state, RANDOM, len(order))
        latest = random_below(state, RANDOM, len(order))
        target = random_below(state, RANDOM, latest + 1)
        if random_below(state, RANDOM, np.int64(2)):
            source, target = target, source
        _move(order, source, target if state[STEPS] else source)
        _sort(search, words)
        state[RANK] = _count(search)
        if sign * state[RANK] >= sign * goal:
            return True
        done = search.leaves[-1, 0]
        # To lower the rank, the trees just deeper than the goal should have few leaves.
        score = done[goal] if sign > 0 else -(done[goal + 1] + done[goal + 2] + done[goal + 3])
        if state[STEPS] == 0:
            state[IDLE] = 0
            for past in range(state[HISTORY]):
                search.history[past] = score
        past = state[STEPS] % state[HISTORY]
        state[STEPS] += 1
        state[IDLE] += 1
        if score < min(state[SCORE], search.history[past]):
            _move(order, target, source)
        elif score != state[SCORE]:
            state[SCORE], state[IDLE] = score, 0
        search.history[past] = state[SCORE]
    return False


class OrderLocalSearch:
    """A search from this order of some columns, which must tell all the rows apart.

    It seeks a high rank if ``sign`` is 1, and a low one if it is -1.
    """

    def __init__(self, codes: np.ndarray, order: list[int], sign: int) -> None:
        size, width = codes.shape
        self.sign = sign
        self.words, bits = (width + 63) // 64, max(1, int(codes.max()).bit_length())
        planes = np.zeros((size, bits, 8 * self.words), np.uint8)
        for plane in range(bits):
            planes[:, plane, : (width + 7) // 8] = np.packbits(codes >> plane & 1, 1, "little")
        packed, nodes = planes.reshape(size, -1).view("<u8"), min(size, len(order)) + 2
        state = np.zeros(HISTORY + 1, np.int64)
        state[HISTORY] = 1
        self.search = LateAcceptance(
            state=state,
            planes=packed,
            order=np.array(order),
            rows=np.arange(size),
            forks=np.empty(size, np.int64),
            varying=np.empty(packed.shape[1], np.uint64),
            places=np.empty(nodes, np.int64),
            leaves=np.zeros((nodes, 2, size.bit_length() + 3), np.int32),
            history=np.empty(_LONGEST_HISTORY, np.int64),
        )
        self._until = 0

    @staticmethod
    def suits(size: int, width: int) -> bool:
        """Whether a step is sure to be short enough for a deadline."""
        return size * min(size, width) * (width // 64 + 3) < 64 * _SLICE

    def reach(self, run: Run[Any], goal: int, work: int) -> tuple[int, list[int]] | None:
        """A rank as far as ``goal`` and its order, if so much more work finds one."""
        state = self.search.state
        self._until += work
        while state[WORK] < self._until:
            run.tick()
            until = min(self._until, int(state[WORK]) + _SLICE)
            if _advance(self.search, self.words, self.sign, goal, until):
                state[STEPS], self._until = 0, int(state[WORK])
                return int(state[RANK]), self.search.order.tolist()
        return None
