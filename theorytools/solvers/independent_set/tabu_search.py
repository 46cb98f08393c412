"""Tabu search for large compatible sets. It proves nothing, but gives a search its first bound."""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, fill_first, lowest_bit, popcount
from ...runtime.jit import hot
from .graphs import assign, scrambled

# The fields of ``state``.
LARGEST, _SIZE, _RANDOM, _MOVES = range(4)

# The rows of ``sets``. Row ``_DIGITS + i`` has bit i of each vertex's number of chosen rivals.
FOUND, _CHOSEN, _TABU, _ALL, _FREE, _SWAPS, _DIGITS = range(7)

_TENURE = 8


class Walk(NamedTuple):
    state: np.ndarray
    sets: np.ndarray
    recent: np.ndarray  # the vertices that left last, which may not come back yet


def new_walk(size: int, bound: int) -> Walk:
    """A walk on so many vertices, of which at most ``bound`` are compatible."""
    sets = np.zeros((_DIGITS + bound.bit_length() + 1, (size + 63) // 64), np.uint64)
    return Walk(np.zeros(4, np.int64), sets, np.zeros(_TENURE, np.int64))


@hot
def _toggle(graph: np.ndarray, walk: Walk, v: int) -> None:
    sets = walk.sets
    leaving = ~ZERO if sets[_CHOSEN, v >> 6] & bit(v) else ZERO
    sets[_CHOSEN, v >> 6] ^= bit(v)
    walk.state[_SIZE] += -1 if leaving else 1
    for word in range(graph.shape[1]):
        carry, digit = graph[v, word], _DIGITS
        while carry:
            before = sets[digit, word]
            sets[digit, word] = before ^ carry
            carry &= before ^ leaving
            digit += 1


@hot
def _member(members: np.ndarray, rank: int) -> int:
    word = 0
    while rank >= popcount(members[word]):
        rank -= popcount(members[word])
        word += 1
    rest = members[word]
    for _ in range(rank):
        rest &= rest - ONE
    return (word << 6) + lowest_bit(rest)


@hot
def wander(graph: np.ndarray, walk: Walk, moves: int) -> None:
    """Add a vertex, or else swap one in for its only chosen rival, or now and then force one in."""
    state, sets, words = walk.state, walk.sets, graph.shape[1]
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
        state[_RANDOM] = scrambled(state[_RANDOM])
        draw = state[_RANDOM]
        state[_MOVES] += 1
        if free:
            v = _member(sets[_FREE], draw * free >> 31)
        elif swaps and state[_MOVES] & 63:
            v = _member(sets[_SWAPS], draw * swaps >> 31)
        else:
            v = draw * len(graph) >> 31
        slot = state[_MOVES] % _TENURE
        sets[_TABU, walk.recent[slot] >> 6] &= ~bit(walk.recent[slot])
        for word in range(words):
            while graph[v, word] & sets[_CHOSEN, word]:
                walk.recent[slot] = (word << 6) + lowest_bit(graph[v, word] & sets[_CHOSEN, word])
                _toggle(graph, walk, walk.recent[slot])
        if not free:
            sets[_TABU, walk.recent[slot] >> 6] |= bit(walk.recent[slot])
        _toggle(graph, walk, v)
        if state[_SIZE] > state[LARGEST]:
            state[LARGEST] = state[_SIZE]
            assign(sets[FOUND], sets[_CHOSEN])
