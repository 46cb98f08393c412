"""A local search for an order of the columns whose trie has a high, or a low, rank.

The *trie* of distinct rows parts them by each column in turn. Its *rank* is the depth of a deepest
complete binary tree within it. That seldom changes, so the walk is guided by the most leaves of
any binary tree of a given depth within it, which is ``2**depth`` just if the rank is reached.
"""

from typing import Any, NamedTuple

import numpy as np

from ...core.run import Run
from ...runtime.bitset import ZERO, bit
from ...runtime.jit import hot
from ...solvers.colouring.kernels import RANDOM, draw

# The fields of ``state``, after those of ``draw``. IDLE counts the steps since the score changed.
SCORE, RANK, STEPS, IDLE, WORK, DELAY = range(RANDOM + 1, RANDOM + 7)
_SLICE = 1 << 22
_LONGEST_DELAY = 1024


class Walk(NamedTuple):
    state: np.ndarray
    planes: np.ndarray  # [row, bit of the code * words + word of columns]
    order: np.ndarray
    rows: np.ndarray  # in the order of the trie's leaves
    forks: np.ndarray  # [leaf]: the place in the order where it parts from the next, or -1
    varying: np.ndarray
    places: np.ndarray  # a stack of nodes, as their places in the order
    leaves: np.ndarray  # [node, 0 or 1, depth]: the most leaves in a child so far, and in another
    history: np.ndarray  # the scores of the last steps


@hot
def _sort(walk: Walk, words: int) -> None:
    """Fill in ``rows`` and ``forks``. The rows up to the next known fork are one subtree."""
    planes, rows, forks, varying = walk.planes, walk.rows, walk.forks, walk.varying
    size, low = len(rows), 0
    for leaf in range(size):
        forks[leaf] = -2
    forks[size - 1] = -1
    while low < size:
        high = low
        while forks[high] == -2:
            high += 1
        if high == low:
            low += 1
            continue
        for word in range(len(varying)):
            first, differ = planes[rows[low], word], ZERO
            for row in rows[low + 1 : high + 1]:
                differ |= planes[row, word] ^ first
            varying[word] = differ
        place, word = max(0, forks[high], forks[low - 1]), -1
        while word < 0:
            column = walk.order[place]
            for at in range(column >> 6, len(varying), words):
                word = at if varying[at] & bit(column) else word
            place += word < 0
        walk.state[WORK] += (high - low) * (len(varying) + 2) + place // 4 + 64
        middle, mask = low, bit(walk.order[place])
        for leaf in range(low, high + 1):
            row = rows[leaf]
            rows[leaf], rows[middle] = rows[middle], row
            middle += (planes[row, word] & mask) != ZERO
        forks[middle - 1] = place


@hot
def _count(walk: Walk) -> np.int64:
    """Put the root's most leaves, by depth, in ``leaves[-1, 0]``. Returns the rank."""
    leaves, places, top = walk.leaves, walk.places, 0
    done, depths = leaves[-1, 0], leaves.shape[2]
    places[0] = -1
    for fork in walk.forks:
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
def _wander(walk: Walk, words: int, sign: int, goal: int, until: int) -> bool:
    """Move one column at a time, until the rank is as far as ``goal``.

    A move stands if it is no worse than the order now or the one DELAY steps ago. A walk that
    is stuck starts again from a random order, with a longer delay.
    """
    state, order = walk.state, walk.order
    while state[WORK] < until:
        state[WORK] += len(order)
        if state[IDLE] > len(order) ** 2 + 4 * state[DELAY]:
            for place in range(len(order)):
                _move(order, place, draw(state, place + 1))
            state[STEPS], state[DELAY] = 0, min(4 * state[DELAY], len(walk.history))
        source, target = draw(state, len(order)), draw(state, draw(state, len(order)) + 1)
        if draw(state, np.int64(2)):
            source, target = target, source
        _move(order, source, target if state[STEPS] else source)
        _sort(walk, words)
        state[RANK] = _count(walk)
        if sign * state[RANK] >= sign * goal:
            return True
        done = walk.leaves[-1, 0]
        score = done[goal] if sign > 0 else -(done[goal + 1] + done[goal + 2] + done[goal + 3])
        if state[STEPS] == 0:
            state[IDLE] = 0
            for past in range(state[DELAY]):
                walk.history[past] = score
        past = state[STEPS] % state[DELAY]
        state[STEPS], state[IDLE] = state[STEPS] + 1, state[IDLE] + 1
        if score < min(state[SCORE], walk.history[past]):
            _move(order, target, source)
        elif score != state[SCORE]:
            state[SCORE], state[IDLE] = score, 0
        walk.history[past] = state[SCORE]
    return False


class OrderWalk:
    """A walk from this order of some columns, which must tell all the rows apart."""

    def __init__(self, codes: np.ndarray, order: list[int], sign: int) -> None:
        (size, width), self.sign = codes.shape, sign
        self.words, bits = (width + 63) // 64, max(1, int(codes.max()).bit_length())
        planes = np.zeros((size, bits, 8 * self.words), np.uint8)
        for plane in range(bits):
            planes[:, plane, : (width + 7) // 8] = np.packbits(codes >> plane & 1, 1, "little")
        packed, nodes = planes.reshape(size, -1).view("<u8"), min(size, len(order)) + 2
        self.walk = Walk(
            np.array([0] * DELAY + [1]),
            packed,
            np.array(order),
            np.arange(size),
            np.empty(size, np.int64),
            np.empty(packed.shape[1], np.uint64),
            np.empty(nodes, np.int64),
            np.zeros((nodes, 2, size.bit_length() + 3), np.int32),
            np.empty(_LONGEST_DELAY, np.int64),
        )
        self._until = 0

    @staticmethod
    def suits(size: int, width: int) -> bool:
        """Whether a step is sure to be short enough for a deadline."""
        return size * min(size, width) * (width // 64 + 3) < 64 * _SLICE

    def reach(self, run: Run[Any], goal: int, work: int) -> tuple[int, list[int]] | None:
        """A rank as far as ``goal`` and its order, if so much more work finds one."""
        state, self._until = self.walk.state, self._until + work
        while state[WORK] < self._until:
            run.tick()
            until = min(self._until, int(state[WORK]) + _SLICE)
            if _wander(self.walk, self.words, self.sign, goal, until):
                state[STEPS], self._until = 0, int(state[WORK])
                return int(state[RANK]), self.walk.order.tolist()
        return None
