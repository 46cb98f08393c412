"""Tabu search for large independent sets. It proves nothing, but gives lower bounds early.

A step adds a vertex with no chosen neighbour if there is one, and else swaps in a vertex for its
only chosen neighbour, which is then tabu for a few steps. Now and then a random vertex is forced
in. The chosen set is independent after every step.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, fill_first, lowest_bit, popcount
from ...runtime.jit import hot
from ...runtime.packed_sets import assign
from ...runtime.rng import random_bits

# The fields of ``state``: the sizes of the best set and of the current one, the random generator,
# and the number of steps taken.
LARGEST, _SIZE, _RANDOM, _MOVES = range(4)

# The rows of ``sets``: the best set, the current one, the tabu vertices, all vertices, those that
# can be added, and those that can be added or swapped in. Row ``_DIGITS + i`` has bit i of each
# vertex's number of chosen neighbours, so that 64 counters change at once.
FOUND, _CHOSEN, _TABU, _ALL, _FREE, _SWAPS, _DIGITS = range(7)

# The steps for which a vertex stays tabu. It affects only how soon large sets are found.
_TENURE = 8


class TabuState(NamedTuple):
    state: np.ndarray
    sets: np.ndarray
    recent: np.ndarray  # the vertices that left last, which may not come back yet


def new_tabu_state(size: int, bound: int) -> TabuState:
    """A search on so many vertices, whose independent sets have at most ``bound``."""
    sets = np.zeros((_DIGITS + bound.bit_length() + 1, (size + 63) // 64), np.uint64)
    return TabuState(np.zeros(4, np.int64), sets, np.zeros(_TENURE, np.int64))


@hot
def _toggle(graph: np.ndarray, tabu: TabuState, v: int) -> None:
    """Put v in or take it out, and add or subtract 1 at its neighbours' counters by
    ripple carry.
    """
    sets = tabu.sets
    leaving = ~ZERO if sets[_CHOSEN, v >> 6] & bit(v) else ZERO
    sets[_CHOSEN, v >> 6] ^= bit(v)
    tabu.state[_SIZE] += -1 if leaving else 1
    for word in range(graph.shape[1]):
        carry, digit = graph[v, word], _DIGITS
        while carry:
            before = sets[digit, word]
            sets[digit, word] = before ^ carry
            carry &= before ^ leaving
            digit += 1


@hot
def _member(members: np.ndarray, rank: int) -> int:
    """The member of a packed set that has ``rank`` members before it."""
    word = 0
    while rank >= popcount(members[word]):
        rank -= popcount(members[word])
        word += 1
    rest = members[word]
    for _ in range(rank):
        rest &= rest - ONE
    return (word << 6) + lowest_bit(rest)


@hot
def take_steps(graph: np.ndarray, tabu: TabuState, moves: int) -> None:
    """Go on for so many steps. The best set so far is in row FOUND."""
    state, sets, words = tabu.state, tabu.sets, graph.shape[1]
    fill_first(sets[_ALL], len(graph))
    for _ in range(moves):
        free, swaps = 0, 0
        for word in range(words):
            allowed = sets[_ALL, word] & ~sets[_CHOSEN, word] & ~sets[_TABU, word]
            for digit in range(_DIGITS + 1, len(sets)):
                allowed &= ~sets[digit, word]
            sets[_FREE, word] = allowed & ~sets[_DIGITS, word]
            sets[_SWAPS, word] = allowed
            free += popcount(sets[_FREE, word])
            swaps += popcount(allowed)
        draw = random_bits(state, _RANDOM)  # times n, shifted down by 31, it is uniform below n
        state[_MOVES] += 1
        if free:
            v = _member(sets[_FREE], draw * free >> 31)
        elif swaps and state[_MOVES] & 63:
            v = _member(sets[_SWAPS], draw * swaps >> 31)
        else:
            v = draw * len(graph) >> 31
        slot = state[_MOVES] % _TENURE
        sets[_TABU, tabu.recent[slot] >> 6] &= ~bit(tabu.recent[slot])
        for word in range(words):
            while graph[v, word] & sets[_CHOSEN, word]:
                tabu.recent[slot] = (word << 6) + lowest_bit(graph[v, word] & sets[_CHOSEN, word])
                _toggle(graph, tabu, tabu.recent[slot])
        if not free:
            sets[_TABU, tabu.recent[slot] >> 6] |= bit(tabu.recent[slot])
        _toggle(graph, tabu, v)
        if state[_SIZE] > state[LARGEST]:
            state[LARGEST] = state[_SIZE]
            assign(sets[FOUND], sets[_CHOSEN])
