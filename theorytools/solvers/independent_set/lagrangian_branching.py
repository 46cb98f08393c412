"""Branch and bound by prices, for a largest compatible set of options with different owners.

A subproblem is a set of options and a set of required owners, and it is split on an owner:
required, or left out.
"""

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, lowest_bit
from ...runtime.jit import hot
from .branch_and_bound import BEST, BOTTOM, TOP, WORK, Lane
from .graphs import assign
from .lagrangian_bound import (
    COMMON,
    END,
    LISTED,
    OWNERS,
    UNIT,
    WHO,
    Choices,
    Pool,
    fix,
    has,
    narrow,
    pool_parts,
    priced_bound,
    refresh,
    separate,
    sweep,
)

CLOSED, REPEAT = -1, -2
_SWEEPS, _ROUNDS, _FIRST_ROUNDS = 10, 2, 5

_BOUND, _DONE = range(2)  # the fields of ``notes``

_pool = hot(pool_parts)


def new_lane(size: int, levels: int) -> Lane:
    words, width = (size + 63) // 64, 54 * size + 64
    return Lane(
        state=np.zeros(6, np.int64),
        stack=np.empty((levels, 2, words), np.uint64),
        notes=np.zeros((levels, 2), np.int64),
        hints=np.empty((max(1, min(levels, (1 << 21) // width)), width), np.int32),
        found=np.empty(words, np.uint64),
        sets=np.empty((3, words), np.uint64),
        lists=np.zeros((7, size + 1), np.int32),
    )


@hot
def _excluded_by(choices: Choices, alive: np.ndarray, owner: int, common: np.ndarray) -> int:
    """Write the others that conflict with every option of this owner, and count its options."""
    assign(common, alive)
    options = 0
    for v in range(choices.starts[owner], choices.starts[owner + 1]):
        if has(alive, v):
            narrow(choices.graph, common, v)
            options += 1
    return options


@hot
def _propagate(choices: Choices, lane: Lane, alive: np.ndarray, required: np.ndarray) -> bool:
    """Drop what the required owners exclude. False if one of them has no option left."""
    common, lost = lane.sets[COMMON], ONE
    while lost:
        lost = ZERO
        for owner in range(len(choices.starts) - 1):
            if has(required, owner):
                options = _excluded_by(choices, alive, owner, common)
                if not options:
                    return False
                for word in range(len(alive)):
                    lost |= common[word]
                    alive[word] &= ~common[word]
                lane.state[WORK] += options * len(alive)
    return True


@hot
def _list_options(choices: Choices, lane: Lane, alive: np.ndarray, required: np.ndarray) -> int:
    """List the live options by owner. Returns how many live owners are not required."""
    lists, owners, listed, optional = lane.lists, 0, 0, 0
    for at in range(len(alive)):
        rest = alive[at]
        while rest:
            v = (at << 6) + lowest_bit(rest)
            rest &= rest - ONE
            if not owners or lists[WHO, owners - 1] != choices.owner[v]:
                lists[WHO, owners] = choices.owner[v]
                optional += not has(required, choices.owner[v])
                owners += 1
            lists[LISTED, listed] = v
            listed += 1
            lists[END, owners - 1] = listed
    lane.state[OWNERS] = owners
    return optional


@hot
def _branching_owner(choices: Choices, lane: Lane, pool: Pool, sets: np.ndarray) -> int:
    """An optional owner with a large share, which would exclude large shares of others."""
    best, most, common = REPEAT, -1.0, lane.sets[COMMON]
    for number in range(lane.state[OWNERS]):
        owner = np.int64(lane.lists[WHO, number])
        if has(sets[1], owner) or not _excluded_by(choices, sets[0], owner, common):
            continue
        own, others = UNIT >> 6, 1
        for v in range(choices.starts[owner], choices.starts[owner + 1]):
            own += pool.shares[v] * has(sets[0], v)
        for at in range(len(common)):
            rest = common[at]
            while rest:
                others += pool.shares[np.uint64((at << 6) + lowest_bit(rest))]
                rest &= rest - ONE
        lane.state[WORK] += 16 * len(common)
        if float(own) * others * others > most:
            best, most = int(owner), float(own) * others * others
    return best


@hot
def _step(choices: Choices, lane: Lane, top: int, pool: Pool) -> int:
    """One round on a subproblem. Returns the owner to split it on, or CLOSED or REPEAT."""
    state, alive, required = lane.state, lane.stack[top, 0], lane.stack[top, 1]
    if not _propagate(choices, lane, alive, required):
        return CLOSED
    if not _list_options(choices, lane, alive, required):
        # No option that is left blocks a required owner, so any one of each will do.
        pool.cliques[0] = 0
        if state[OWNERS] > state[BEST]:
            state[BEST] = state[OWNERS]
            for word in range(len(alive)):
                lane.found[word] = ZERO
            for number in range(state[OWNERS]):
                v = np.int64(lane.lists[LISTED, lane.lists[END, number] - 1])
                lane.found[v >> 6] |= bit(v)
        return CLOSED
    done, goal = lane.notes[top, _DONE], (state[BEST] + 1) * UNIT
    refresh(choices, lane, pool, alive, done == 0)
    if done:
        separate(choices, lane, pool, alive)
    for _ in range(_SWEEPS):
        if sweep(lane, pool, required) < goal:
            break
    bound = priced_bound(lane, pool, required)
    if bound < goal:
        return CLOSED
    fix(lane, alive, required, bound - goal)
    lane.notes[top, _BOUND] = min(lane.notes[top, _BOUND], bound // UNIT)
    lane.notes[top, _DONE] = done + 1
    return REPEAT if done + 1 < _ROUNDS else _branching_owner(choices, lane, pool, lane.stack[top])


@hot
def start(choices: Choices, lane: Lane) -> None:
    """Give the whole problem even shares, and more rounds than the others get."""
    pool = _pool(lane.hints[0], len(choices.owner))
    pool.cliques[0] = pool.ends[0] = 0
    for v in range(len(choices.owner)):
        owner = choices.owner[v]
        pool.shares[v] = UNIT // (choices.starts[owner + 1] - choices.starts[owner])
        pool.rents[owner] = UNIT
    lane.notes[0, _DONE] = _ROUNDS - _FIRST_ROUNDS


@hot
def advance(choices: Choices, lane: Lane, budget: int) -> int:
    """Returns what the last step did. Its prices stay in the hints of the level that it was on."""
    state, owner, size = lane.state, CLOSED, len(choices.owner)
    state[WORK] = 0
    while state[TOP] > state[BOTTOM] and state[WORK] <= budget:
        top = state[TOP] - 1
        row = lane.hints[top % len(lane.hints)]
        pool = _pool(row, size)
        owner = _step(choices, lane, top, pool)
        state[WORK] += 64 + size
        if owner == CLOSED:
            state[TOP] = top
        elif owner != REPEAT:
            used = len(row) - len(pool.members) + pool.ends[pool.cliques[0]]
            assign(lane.hints[(top + 1) % len(lane.hints)], row[:used])
            lane.notes[top, _DONE] = 0
            assign(lane.notes[top + 1], lane.notes[top])
            assign(lane.stack[top + 1, 0], lane.stack[top, 0])
            assign(lane.stack[top + 1, 1], lane.stack[top, 1])
            lane.stack[top + 1, 1, owner >> 6] |= bit(owner)
            for v in range(choices.starts[owner], choices.starts[owner + 1]):
                lane.stack[top, 0, v >> 6] &= ~bit(v)
            state[TOP] = top + 2
    return owner
