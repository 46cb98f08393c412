"""Largest irredundant families of sets.

A family is *irredundant* if leaving out any one set makes the intersection larger. Its *trunk* is
that intersection, and a member's *tooth* is the rows that only this member lacks. The search is
branch and bound, with a greedy colouring of the sets that cannot be in a family together.

Lanes all walk the top two levels, and the first to come to a node below them takes it. Each node
has the *rank* of its place on those levels. Of the largest families the one of least rank is kept,
which is the one that a single lane would find.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...core.config import require_memory
from ...core.run import Run
from ...runtime.bitset import ONE, ZERO, bit, fill_first, lowest_bit, popcount, words_for
from ...runtime.jit import hot, kernel
from ...runtime.parallel import work_together
from ...runtime.simd import exchange
from ...solvers.literals import Literals, pack_literals

# The fields of ``state``. HOLLOW asks for an empty trunk, in place of one that is not empty.
# BEST is the size to beat. The lane's own last find has the size FOUND and the rank FOUND_AT.
LEVEL, ENTERED, BEST, HOLLOW, COLOURS, RANK, FOUND, FOUND_AT = range(8)

FIRST_BUDGET = QUICK_BUDGET = 1 << 18
_MOST_COLOURING = 1 << 25  # word operations at one node, so that the deadline is kept


class Stack(NamedTuple):
    """The sets by set and by row, then arrays with a row per level, then scratch space."""

    state: np.ndarray
    members: np.ndarray
    holders: np.ndarray
    trunks: np.ndarray
    teeth: np.ndarray  # the union of the teeth
    candidates: np.ndarray
    colours: np.ndarray  # no family among the candidates up to this one is larger
    left: np.ndarray
    chosen: np.ndarray
    best: np.ndarray
    allowed: np.ndarray
    spare: np.ndarray
    taken: np.ndarray  # shared: the highest rank that a lane has taken


@kernel
def new_stack(sets: Literals, hollow: bool, colours: bool) -> Stack:
    """Without ``colours`` the largest sets are tried first, which finds large families early."""
    size, width, words = sets.size, len(sets.columns), words_for(sets.size)
    levels = min(len(sets.starts), size) + 2
    members, holders = (
        np.empty((width, words), np.uint64),
        np.zeros((size, words_for(width)), np.uint64),
    )
    spare, candidates = (
        np.zeros((2, max(width, words) + 1), np.int64),
        np.empty((levels, width), np.int32),
    )
    keys = spare[0]
    for side in range(width):
        for word in range(words):
            members[side, word] = rows = sets.table[word * width + side]
            keys[side] += popcount(rows) if colours else -popcount(rows)
            while rows:
                holders[64 * word + lowest_bit(rows), side >> 6] |= bit(side)
                rows &= rows - ONE
        place = side
        while place and keys[candidates[0, place - 1]] < keys[side]:
            candidates[0, place] = candidates[0, place - 1]
            place -= 1
        candidates[0, place] = side
    state, left = np.zeros(8, np.int64), np.zeros(levels, np.int64)
    state[HOLLOW], state[COLOURS], left[0] = hollow, colours, width
    trunks, teeth = np.zeros((levels, words), np.uint64), np.zeros((levels, words), np.uint64)
    fill_first(trunks[0], size)
    chosen, best = np.zeros(levels, np.int64), np.zeros(levels, np.int64)
    allowed, tints = np.zeros((2, words_for(width)), np.uint64), np.empty((levels, width), np.int32)
    return Stack(
        state,
        members,
        holders,
        trunks,
        teeth,
        candidates,
        tints,
        left,
        chosen,
        best,
        allowed,
        spare,
        np.zeros(1, np.uint64),
    )


@hot
def _allow(stack: Stack, level: int) -> None:
    """Mark the candidates that leave each member some of its tooth."""
    allowed, meeting, teeth = stack.allowed[0], stack.allowed[1], stack.teeth[level]
    for word in range(len(allowed)):
        allowed[word] = ZERO
    for side in stack.candidates[level, : stack.left[level]]:
        allowed[side >> 6] |= bit(side)
    for member in stack.chosen[:level]:
        for word in range(len(allowed)):
            meeting[word] = ZERO
        missing = ONE
        for at in range(len(teeth)):
            rows = teeth[at] & ~stack.members[member, at]
            while rows and missing:
                holders, missing = stack.holders[64 * at + lowest_bit(rows)], ZERO
                rows &= rows - ONE
                for word in range(len(allowed)):
                    meeting[word] |= holders[word]
                    missing |= allowed[word] & ~meeting[word]
        for word in range(len(allowed)):
            allowed[word] &= meeting[word]


@hot
def _together(trunk: np.ndarray, a: np.ndarray, b: np.ndarray, words: np.ndarray) -> bool:
    """Whether both sets can join the family and leave it a trunk."""
    both, first, second = ZERO, ZERO, ZERO
    for word in words:
        x, y = trunk[word] & a[word], trunk[word] & b[word]
        both, first, second = both | (x & y), first | (x & ~y), second | (y & ~x)
        if both and first and second:
            return True
    return False


@hot
def _colour(stack: Stack, level: int, words: np.ndarray) -> None:
    """Sort the candidates by colour. No two of one colour go together."""
    count, trunk = stack.left[level], stack.trunks[level]
    candidates, colours, waiting = stack.candidates[level], stack.colours[level], stack.spare[1]
    for place in range(count):
        waiting[place], colours[place] = candidates[place], place + 1
    if not stack.state[COLOURS] or count * count * len(words) > _MOST_COLOURING:
        return
    done, colour = 0, 0
    while done < count:
        first, kept, colour = done, 0, colour + 1
        for side in waiting[: count - done]:
            for other in candidates[first:done]:
                if _together(trunk, stack.members[side], stack.members[other], words):
                    waiting[kept] = side
                    kept += 1
                    break
            else:
                candidates[done], colours[done] = side, colour
                done += 1


@hot
def _enter(stack: Stack, level: int) -> None:
    """Keep the candidates that can join the family, and note one that makes a new best."""
    _allow(stack, level)
    trunk, candidates, hollow = stack.trunks[level], stack.candidates[level], stack.state[HOLLOW]
    words, used, size = stack.spare[0], 0, 0
    for word in range(len(trunk)):
        words[used] = word
        used, size = used + (trunk[word] != ZERO), size + popcount(trunk[word])
    kept = 0
    for side in candidates[: stack.left[level]]:
        if stack.allowed[0, side >> 6] & bit(side):
            inside, outside = ZERO, ZERO
            for word in words[:used]:
                inside |= trunk[word] & stack.members[side, word]
                outside |= trunk[word] & ~stack.members[side, word]
            if inside and outside:
                candidates[kept] = side
                kept += 1
            if outside and (inside == ZERO) == hollow and level >= stack.state[BEST]:
                for member in range(level):
                    stack.best[member] = stack.chosen[member]
                stack.best[level], stack.state[BEST] = side, level + 1
                stack.state[FOUND], stack.state[FOUND_AT] = level + 1, stack.state[RANK]
    # Each new member takes its tooth from the trunk.
    hopeless = kept == 0 or level + min(kept, size - 1 + hollow) <= stack.state[BEST]
    stack.left[level] = 0 if hopeless else kept
    _colour(stack, level, words[:used])
    if hollow and not hopeless:
        _aim(stack, level, words[:used])


@hot
def _aim(stack: Stack, level: int, words: np.ndarray) -> None:
    """Some new member of a hollow family lacks the row that fewest candidates lack: try those."""
    count, candidates, colours = stack.left[level], stack.candidates[level], stack.colours[level]
    offered, most, aim = stack.allowed[0], -1, 0
    for word in range(len(offered)):
        offered[word] = ZERO
    for side in candidates[:count]:
        offered[side >> 6] |= bit(side)
    for at in words:
        rows = stack.trunks[level, at]
        while rows:
            row, holding = 64 * at + lowest_bit(rows), 0
            rows &= rows - ONE
            for word in range(len(offered)):
                holding += popcount(offered[word] & stack.holders[row, word])
            if holding > most:
                most, aim = holding, row
    # The last two members may have one colour, since they leave no trunk.
    bound, first, last = max(colours[count - 1], 2), 0, most
    for place in range(count):
        stack.spare[1, place] = candidates[place]
    for side in stack.spare[1, :count]:
        if stack.holders[aim, side >> 6] & bit(side):
            candidates[first], colours[first], first = side, -level, first + 1
        else:
            candidates[last], colours[last], last = side, bound, last + 1


@hot
def _take(stack: Stack, level: int, place: int) -> bool:
    """Move on to this child of a node on the top two levels. Says if it is this lane's."""
    step = stack.candidates.shape[1] + 1
    rank = (step - (stack.left[0] if level else place)) * step + (step - 1 - place) * level
    stack.state[RANK] = rank
    while level:
        seen = stack.taken[0]
        if seen >= np.uint64(rank):
            break
        if exchange(stack.taken, seen, np.uint64(rank)):
            return True
    return level == 0


@hot
def advance(stack: Stack, ceiling: int, budget: int) -> bool:
    """Search for about ``budget`` word operations. Says if the best family is now a largest."""
    state = stack.state
    while budget > 0 and state[BEST] < ceiling:
        level = state[LEVEL]
        if not state[ENTERED]:
            state[ENTERED], count = 1, stack.left[level]
            budget -= (
                50 + (count * (1 + count * state[COLOURS]) + 8 * level) * stack.trunks.shape[1]
            )
            _enter(stack, level)
        place = stack.left[level] - 1
        if place < 0 or level + stack.colours[level, place] <= state[BEST]:
            if level == 0:
                return True
            state[LEVEL] -= 1
            continue
        side = stack.chosen[level] = stack.candidates[level, place]
        stack.left[level] = stack.left[level + 1] = place
        if level < 2 and not _take(stack, level, place):
            budget -= 10
            continue
        for earlier in range(place):
            stack.candidates[level + 1, earlier] = stack.candidates[level, earlier]
        for word in range(stack.trunks.shape[1]):
            trunk, rows = stack.trunks[level, word], stack.members[side, word]
            stack.trunks[level + 1, word] = trunk & rows
            stack.teeth[level + 1, word] = (stack.teeth[level, word] & rows) | (trunk & ~rows)
        state[LEVEL], state[ENTERED] = level + 1, 0
    return state[BEST] >= ceiling


def largest_irredundant(
    run: Run[Any], sets: Literals, hollow: bool, describe: Callable[[list[int]], Any]
) -> None:
    """Report the size of a largest family. ``run`` must have whole bounds on both sides."""
    width, levels = len(sets.columns), min(len(sets.starts), sets.size) + 2
    need = 8 * levels * (width + sets.size // 32 + 4) + width * sets.size // 4
    require_memory(need, f"searching {width} labelled points of {sets.size} rows")
    record = run.lower, 1  # the size of the family that is kept, and minus its rank

    def settled(lanes: list[Stack], done: list[bool]) -> bool:
        nonlocal record
        for lane in lanes:
            size, rank = int(lane.state[FOUND]), int(lane.state[FOUND_AT])
            if size and (size, -rank) > record:
                record = size, -rank
                run.bound_below(size, describe(lane.best[:size].tolist()))
        for lane in lanes:
            lane.state[BEST] = max(lane.state[BEST], record[0] - (lane.state[RANK] < -record[1]))
        busy = [lane for lane, over in zip(lanes, done) if not over]
        if all(lane.state[LEVEL] for lane in busy):
            run.bound_above(max([record[0], *(int(s.colours[0, s.left[0]]) for s in busy)]))
        return not busy or (run.exact and not run.wants_witness)

    def new_lane(colours: bool) -> Stack:
        stack = new_stack(sets, hollow, colours)
        stack.state[BEST] = record[0] - (record[1] < 0)
        return stack

    def step(lane: Stack, budget: int) -> bool:
        return bool(advance(lane, run.upper, budget))

    # The first pass is a dive of fixed length, so that the witness is the same on any machine.
    dive = new_lane(False)
    for _ in range(4 + levels * width * len(sets.table) // FIRST_BUDGET):
        if run.exact or settled([dive], [step(dive, FIRST_BUDGET)]):
            return
        run.tick()
    if not run.exact:
        record = run.lower, 1
        first = new_lane(True)

        def join(_: int) -> Stack:
            return new_lane(True)._replace(taken=first.taken)

        work_together(run, FIRST_BUDGET, first, join, step, settled)


@kernel
def quick_sizes(
    hollow: bool, codes: np.ndarray, starts: np.ndarray, top: int, wanted: np.ndarray
) -> np.ndarray:
    """For each stretch of rows, the largest family of its literals, or -2 if that is hard."""
    sizes = np.empty(len(starts) - 1, np.int64)
    for number in range(len(sizes)):
        rows = codes[starts[number] : starts[number + 1]]
        stack = new_stack(pack_literals(rows, top, wanted, np.bool_(False)), hollow, np.bool_(True))
        done = advance(stack, len(rows), np.int64(QUICK_BUDGET))
        sizes[number] = (stack.state[BEST] if len(rows) else -1) if done else -2
    return sizes
