"""Eluder dimension, as a game on subclasses.

With a side S for each labelled point, the rows that fit it, a non-empty set of rows V has

    E(V) = max over sides S with 0 < |V & S| < |V| of 1 + E(V & S),  or 0 if there is none.

E is monotone: a sequence for V is one for any superset. The largest side is tried first.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ONE, ZERO, lowest_bit
from ...runtime.jit import hot, kernel
from ...runtime.status import NO, OPEN, YES
from ...solvers.literals import Literals
from ...solvers.subclass_games.loop import resumable, small_class_solver
from ...solvers.subclass_games.search import GameSearch
from ...solvers.subclass_games.stack import DEPTH, MOVE, SIZE, GameStack, column_stack
from ...solvers.subclass_games.steps import enter, leave, mark_failed_sides, next_move, push_side


class EluderState(NamedTuple):
    failures: np.ndarray  # [level]: the children that have answered NO
    basis: np.ndarray  # [vector, word]: scratch for Gaussian elimination over GF(2)
    pivots: np.ndarray  # [vector]: its lowest bit, which no later vector of the basis has


@kernel
def _start(sets: Literals, levels: int) -> tuple[GameStack, EluderState]:
    stack = column_stack(sets, levels)
    basis = np.empty((levels, stack.words), np.uint64)
    return stack, EluderState(np.empty(levels, np.int64), basis, np.empty(levels, np.int64))


@hot
def _extends_basis(state: EluderState, rank: int) -> bool:
    """Reduce ``basis[rank]`` by the vectors before it, and say whether anything is left."""
    vector = state.basis[rank]
    for earlier in range(rank):
        pivot = state.pivots[earlier]
        all_or_none = ZERO - ((vector[pivot >> 6] >> np.uint64(pivot & 63)) & ONE)
        for word in range(pivot >> 6, len(vector)):
            vector[word] ^= state.basis[earlier, word] & all_or_none
    for word in range(len(vector)):
        if vector[word]:
            state.pivots[rank] = 64 * word + lowest_bit(vector[word])
            return True
    return False


@hot
def _rank_exceeds_depth(stack: GameStack, state: EluderState, level: int) -> bool:
    """Whether V and its sides have a rank over GF(2) above the depth.

    They must if V reaches the depth, for the reason given at ``literals.independent``.
    """
    frame, rows, counts = stack.frames[level], stack.positions[level], stack.counts[level]
    for word in range(stack.words):
        state.basis[0, word] = rows[word]
    rank = np.int64(_extends_basis(state, np.int64(0)))
    for point in range(stack.points):
        uncovered = frame[SIZE]
        for side in range(stack.starts[point], stack.starts[point + 1]):
            uncovered -= abs(counts[side])
            # The side that completes a column is the sum of the others and V, so it adds nothing.
            if counts[side] == 0 or uncovered == 0:
                continue
            for word in range(stack.words):
                state.basis[rank, word] = rows[word] & stack.table[word * stack.width + side]
            rank += _extends_basis(state, rank)
            if rank > frame[DEPTH]:
                return True
    return False


@hot
def _eluder_step(
    stack: GameStack, state: EluderState, memo: np.ndarray, level: int, answer: int
) -> int:
    frame, counts, scores = stack.frames[level], stack.counts[level], stack.scores[level]
    depth, is_new = frame[DEPTH], answer == OPEN
    if answer == YES:
        return leave(stack, memo, level, YES)
    if is_new:
        # Each example drops a row, and one is left at the end.
        answer = enter(stack, memo, level, depth + 1)
        if answer != OPEN:
            return answer
        first, last = 0, stack.points
        state.failures[level] = 0
    else:
        first, last = mark_failed_sides(stack, level)
        state.failures[level] += 1
    # A column's score is its largest proper side that has not failed, if that has enough rows.
    size, splitting = frame[SIZE], 0
    for point in range(first, last):
        if is_new or scores[point]:
            largest = 0
            for side in range(stack.starts[point], stack.starts[point + 1]):
                if counts[side] < size:
                    largest = max(largest, counts[side])
            scores[point] = largest if largest >= depth else 0
            splitting += largest > 0
    point = next_move(stack, level, stack.points, np.bool_(False))
    # A column serves once in a sequence, and only if it splits V now.
    if point < 0 or (is_new and splitting < depth):
        return leave(stack, memo, level, NO)
    # The rank costs as much as several children, so it waits for the first of them to fail.
    if state.failures[level] == 1 and not _rank_exceeds_depth(stack, state, level):
        return leave(stack, memo, level, NO)
    side = stack.starts[point]
    while counts[side] != scores[point]:
        side += 1
    frame[MOVE] = point
    return push_side(stack, level, side, depth - 1)


_advance = resumable(_eluder_step)
small_eluder_dimensions = small_class_solver(_start, _advance)


def eluder_game(sets: Literals, longest: int) -> GameSearch:
    """After a YES, ``side`` is the first example of a sequence, and ``successor`` what fits it."""
    return GameSearch(_start, _advance, sets, longest, extra_bytes=sets.size // 8)
