"""Threshold dimension, as a game that builds a half graph between rows and sides.

Each column has one side: the rows that agree with the centre there. Dimension k asks for rows
f_0, ..., f_k and sides S_1, ..., S_k such that f_i is in S_j just if i < j. They are picked in the
order f_0, S_1, f_1, ..., f_k, and a position is the rows R and the sides C that may still be
picked. The depth d is the number of picks left, so it starts at 2k + 1, and depth 0 is reached.

    (R, C) reaches an odd d  if, for some f in R, (R, {S in C : f in S}) reaches d - 1;
    (R, C) reaches an even d if, for some S in C, (R - S, C) reaches d - 1.

Nothing is picked twice, since the next pick drops it. The game is monotone in both R and C. The
pick that keeps the most is tried first.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ZERO, bit, count_within, fill_first, words_for
from ...runtime.jit import hot, kernel
from ...runtime.packed_sets import count
from ...runtime.status import NO, OPEN, YES
from ...solvers.literals import Literals
from ...solvers.subclass_games.loop import resumable, small_class_solver
from ...solvers.subclass_games.search import GameSearch
from ...solvers.subclass_games.stack import DEPTH, MOVE, GameStack, new_stack
from ...solvers.subclass_games.steps import known_answer, leave, next_move


class ThresholdState(NamedTuple):
    """A position is the words of R, then those of C, then the parity of the depth."""

    rows: int
    rows_outside: np.ndarray  # [word * width + side]: what a pick of that side keeps
    sides_holding: np.ndarray  # [word * rows + row]: what a pick of that row keeps
    histogram: np.ndarray  # [n]: scratch, the picks that keep n
    in_child: np.ndarray  # [pick]: scratch, what it keeps of the child that failed


@kernel
def _start(sets: Literals, levels: int) -> tuple[GameStack, ThresholdState]:
    rows, width, row_words = sets.size, len(sets.columns), words_for(sets.size)
    outside = np.zeros(row_words * width, np.uint64)
    holding = np.zeros(words_for(width) * rows, np.uint64)
    for row in range(rows):
        for side in range(width):
            if sets.table[(row >> 6) * width + side] & bit(row):
                holding[(side >> 6) * rows + row] |= bit(side)
            else:
                outside[(row >> 6) * width + side] |= bit(row)
    picks = max(rows, width)
    stack = new_stack(sets, levels, row_words + words_for(width), picks)
    fill_first(stack.positions[0, row_words:], width)
    histogram, in_child = np.empty(picks + 1, np.int32), np.empty(picks, np.int32)
    return stack, ThresholdState(rows, outside, holding, histogram, in_child)


@hot
def _threshold_step(
    stack: GameStack, state: ThresholdState, memo: np.ndarray, level: int, answer: int
) -> int:
    frame, counts, scores = stack.frames[level], stack.counts[level], stack.scores[level]
    position, child = stack.positions[level], stack.positions[level + 1]
    depth, row_words = frame[DEPTH], words_for(state.rows)
    if depth == 0:
        return YES
    if answer == YES:
        return leave(stack, memo, level, YES)
    # A pick is one of ``choices``, and cuts down the other kind, in the words from first to last.
    if depth & 1:
        choices, picks, keeps = position[:row_words], state.rows, state.sides_holding
        first, last = row_words, stack.words
    else:
        choices, picks, keeps = position[row_words : stack.words], stack.width, state.rows_outside
        first, last = 0, row_words
    others = depth >> 1  # the picks of the other kind that are still to come
    if answer == OPEN:
        if count(choices) < depth - others or count(position[first:last]) < others:
            return NO
        if level and depth == 1:
            return YES
        position[stack.words] = depth & 1
        answer = known_answer(stack, memo, level)
        if answer != OPEN:
            return answer
        count_within(keeps, picks, position[first:last], counts)
        for kept in range(others + 1):
            state.histogram[kept] = 0
        for pick in range(picks):
            present = choices[pick >> 6] & bit(pick) != ZERO
            scores[pick] = counts[pick] + 1 if present and counts[pick] >= others else 0
            state.histogram[min(counts[pick], others)] += present
        # Each pick keeps all later picks of the other kind. So one pick of this kind keeps at
        # least ``others``, two keep at least ``others - 1``, and so on.
        enough = 0
        for kept in range(others, 0, -1):
            enough += state.histogram[kept]
            if enough <= others - kept:
                return leave(stack, memo, level, NO)
    else:
        # By monotonicity, a pick that keeps only part of what the failed one kept fails too.
        count_within(keeps, picks, child[first:last], state.in_child)
        for pick in range(picks):
            scores[pick] = 0 if state.in_child[pick] == counts[pick] else scores[pick]
    frame[MOVE] = pick = next_move(stack, level, picks, np.bool_(False))
    if pick < 0:
        return leave(stack, memo, level, NO)
    for word in range(stack.words):
        child[word] = position[word]
    for word in range(last - first):
        child[first + word] &= keeps[word * picks + pick]
    stack.frames[level + 1, DEPTH] = depth - 1
    return OPEN


_advance = resumable(_threshold_step)
small_threshold_dimensions = small_class_solver(_start, _advance, first_depth=1, depth_step=2)


def threshold_game(sets: Literals, longest: int) -> GameSearch:
    """After a YES, ``move`` is the row or side to pick, and ``successor`` what it leaves."""
    # A level has a count and a score for each row, too.
    extra_bytes = 8 * max(0, sets.size - len(sets.columns))
    return GameSearch(_start, _advance, sets, 2 * longest + 2, extra_bytes)
