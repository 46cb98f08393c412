"""Longest sequences of columns in which each column exhausts the allowance of some row.

Every row starts with the same allowance and pays its cost in each column chosen. A column may come
next if some row that has not overspent pays more than a whole allowance there. What the rows have
left depends only on the set of columns chosen, so each set is visited once. Amounts are whole
numbers of any size, held as limbs of 62 bits.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...core.config import require_memory, settings
from ...runtime.bitset import bit
from ...runtime.jit import hot
from ...runtime.memo import grown, new_table, recall, remember

DONE, IMPROVED, OPEN = range(3)
LEVEL, ENTERED, BEST = range(3)
_LIMB = 62
_BUDGET = 1 << 20


class Stack(NamedTuple):
    """The costs by column, row and limb, the key of the columns chosen, then a row per level."""

    state: np.ndarray
    costs: np.ndarray
    exhausts: np.ndarray
    key: np.ndarray
    rows: np.ndarray  # those that have not overspent
    alive: np.ndarray
    amounts: np.ndarray
    candidates: np.ndarray
    counts: np.ndarray
    tried: np.ndarray
    chosen: np.ndarray


@hot
def _enter(stack: Stack, level: int) -> None:
    """Keep the candidates that exhaust some row, those that exhaust the fewest first."""
    candidates, kept, weights = stack.candidates[level], 0, stack.candidates[level + 1]
    for column in candidates[: stack.counts[level]]:
        weight, exhausts = 0, stack.exhausts[column]
        for row in stack.rows[level, : stack.alive[level]]:
            weight += exhausts[row]
        if weight:
            place, kept = kept, kept + 1
            while place and weights[place - 1] > weight:
                candidates[place], weights[place] = candidates[place - 1], weights[place - 1]
                place -= 1
            candidates[place], weights[place] = column, weight
    stack.counts[level], stack.tried[level] = kept, 0


@hot
def _pay(stack: Stack, level: int, column: int) -> None:
    kept = 0
    for place in range(stack.alive[level]):
        row, borrow = stack.rows[level, place], 0
        for limb in range(stack.costs.shape[2]):
            rest = stack.amounts[level, place, limb] - stack.costs[column, row, limb] - borrow
            borrow = 1 if rest < 0 else 0
            stack.amounts[level + 1, kept, limb] = rest + (borrow << _LIMB)
        stack.rows[level + 1, kept] = row
        kept += 1 - borrow
    stack.alive[level + 1], stack.counts[level + 1] = kept, stack.counts[level]
    for place in range(stack.counts[level]):
        stack.candidates[level + 1, place] = stack.candidates[level, place]


@hot
def _advance(stack: Stack, memo: np.ndarray, budget: int) -> int:
    state = stack.state
    while budget > 0:
        level, budget = state[LEVEL], budget - 50
        if not state[ENTERED]:
            state[ENTERED] = 1
            budget -= stack.alive[level] * (stack.counts[level] + stack.costs.shape[2])
            _enter(stack, level)
            if level > state[BEST]:
                state[BEST] = level
                return IMPROVED
        # Each later column is a candidate now, and uses up a row of its own.
        hopeless = level + min(stack.counts[level], stack.alive[level]) <= state[BEST]
        if hopeless or stack.tried[level] == stack.counts[level]:
            if level == 0:
                return DONE
            remember(memo, stack.key, np.int64(len(stack.chosen) - level))
            column, state[LEVEL] = stack.chosen[level - 1], level - 1
            stack.key[column >> 6] ^= bit(column)
            continue
        column = stack.chosen[level] = stack.candidates[level, stack.tried[level]]
        stack.tried[level] += 1
        stack.key[column >> 6] ^= bit(column)
        if recall(memo, stack.key):
            stack.key[column >> 6] ^= bit(column)
        else:
            _pay(stack, level, column)
            state[LEVEL], state[ENTERED] = level + 1, 0
    return OPEN


def longer_sequences(
    costs: np.ndarray, allowance: int, floor: Callable[[], int]
) -> Iterator[list[int] | None]:
    """Longer sequences than ``floor()``, and None for a pause. ``costs`` has a row per row."""
    size, points = costs.shape
    levels, shifts = min(size, points) + 2, range(0, (allowance + 1).bit_length(), _LIMB)
    require_memory(8 * (len(shifts) + 2) * (size + levels) * (points + levels), "this search")
    capped = np.minimum(costs.T, allowance + 1)
    limbs = np.empty((points, size, len(shifts)), np.int64)
    amounts = np.empty((levels, size, len(shifts)), np.int64)
    for limb, shift in enumerate(shifts):
        limbs[:, :, limb] = (capped >> shift) & ((1 << _LIMB) - 1)
        amounts[0, :, limb] = (allowance >> shift) & ((1 << _LIMB) - 1)
    rows, candidates = np.empty((levels, size), np.int64), np.empty((levels, points), np.int64)
    rows[0], candidates[0] = np.arange(size), np.arange(points)
    alive, counts, tried, chosen = (np.full(levels, first) for first in (size, points, 0, 0))
    state, key = np.array([0, 0, floor()]), np.zeros((points + 63) // 64, np.uint64)
    exhausts = np.ascontiguousarray(capped > allowance, np.uint8)
    stack = Stack(
        state, limbs, exhausts, key, rows, alive, amounts, candidates, counts, tried, chosen
    )
    memo = new_table(256, len(key))
    while (answer := _advance(stack, memo, _BUDGET)) != DONE:
        yield chosen[: state[BEST]].tolist() if answer == IMPROVED else None
        state[BEST] = max(state[BEST], floor())
        # Each thread may have a table, and one can grow eightfold.
        if settings.threads == 1 or 16 * settings.threads * memo.nbytes <= settings.memory:
            memo = grown(memo)
