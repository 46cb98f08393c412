"""Branch and bound for a maximum independent set of options, with the Lagrangian bound.

A subproblem is a set of live options and a set of required owners. It stands for the independent
sets of live options that beat the best so far and have an option of each required owner. A step
propagates the required owners, bounds the subproblem by ``lagrangian_bound``, fixes variables, and
splits it on an owner: required, or left out. The two cases leave out no set, and once every live
owner is required, propagation alone solves the subproblem.
"""

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, lowest_bit
from ...runtime.jit import hot
from ...runtime.packed_sets import assign
from .branch_and_bound import BEST, BOTTOM, TOP, WORK, WorkerState
from .lagrangian_bound import (
    COMMON,
    END,
    LISTED,
    LIVE_OWNER,
    OWNERS,
    UNIT,
    CliquePool,
    OptionGraph,
    fix_by_reduced_profit,
    has,
    lagrangian_bound,
    narrow,
    pool_parts,
    refresh,
    separate,
    sweep,
)

# What a step does, if it names no owner to split on: it closes the subproblem, or leaves it on top.
CLOSED, REPEAT = -1, -2

# The sweeps in a round, the rounds before a split, and the rounds at the root, which has no warm
# start. More of them tighten the bound at a higher cost per subproblem; any number is sound.
_SWEEPS, _ROUNDS, _FIRST_ROUNDS = 10, 2, 5

_BOUND, _DONE = range(2)  # the fields of ``frames``: the upper bound, and the rounds done

_pool = hot(pool_parts)


def new_worker(size: int, levels: int) -> WorkerState:
    # A pool has 6 entries per option for its numbers, and 48 for the members of its cliques. Deep
    # stacks share rows, so that the pools take about 8 MB unless one alone is larger.
    words, width = (size + 63) // 64, 54 * size + 64
    return WorkerState(
        state=np.zeros(6, np.int64),
        stack=np.empty((levels, 2, words), np.uint64),
        frames=np.zeros((levels, 2), np.int64),
        warm_starts=np.empty((max(1, min(levels, (1 << 21) // width)), width), np.int32),
        found=np.empty(words, np.uint64),
        sets=np.empty((3, words), np.uint64),
        lists=np.zeros((7, size + 1), np.int32),
    )


@hot
def _excluded_by(problem: OptionGraph, alive: np.ndarray, owner: int, common: np.ndarray) -> int:
    """Write the others that conflict with every option of this owner, and count its options."""
    assign(common, alive)
    options = 0
    for v in range(problem.starts[owner], problem.starts[owner + 1]):
        if has(alive, v):
            narrow(problem.graph, common, v)
            options += 1
    return options


@hot
def _propagate(
    problem: OptionGraph, worker: WorkerState, alive: np.ndarray, required: np.ndarray
) -> bool:
    """Drop each option that conflicts with all those of a required owner, until none does.

    False if a required owner has no option left.
    """
    common, lost = worker.sets[COMMON], ONE
    while lost:
        lost = ZERO
        for owner in range(len(problem.starts) - 1):
            if has(required, owner):
                options = _excluded_by(problem, alive, owner, common)
                if not options:
                    return False
                for word in range(len(alive)):
                    lost |= common[word]
                    alive[word] &= ~common[word]
                worker.state[WORK] += options * len(alive)
    return True


@hot
def _list_options(
    problem: OptionGraph, worker: WorkerState, alive: np.ndarray, required: np.ndarray
) -> int:
    """List the live options by owner. Returns how many live owners are not required."""
    lists, owners, listed, optional = worker.lists, 0, 0, 0
    for at in range(len(alive)):
        rest = alive[at]
        while rest:
            v = (at << 6) + lowest_bit(rest)
            rest &= rest - ONE
            if not owners or lists[LIVE_OWNER, owners - 1] != problem.owner[v]:
                lists[LIVE_OWNER, owners] = problem.owner[v]
                optional += not has(required, problem.owner[v])
                owners += 1
            lists[LISTED, listed] = v
            listed += 1
            lists[END, owners - 1] = listed
    worker.state[OWNERS] = owners
    return optional


@hot
def _branching_owner(
    problem: OptionGraph, worker: WorkerState, pool: CliquePool, sets: np.ndarray
) -> int:
    """An optional owner with a large x, which if required would exclude much of the others' x.

    It is REPEAT if variable fixing has left no optional owner.
    """
    best, most, common = REPEAT, -1.0, worker.sets[COMMON]
    for number in range(worker.state[OWNERS]):
        owner = np.int64(worker.lists[LIVE_OWNER, number])
        if has(sets[1], owner) or not _excluded_by(problem, sets[0], owner, common):
            continue
        own, others = UNIT >> 6, 1
        for v in range(problem.starts[owner], problem.starts[owner + 1]):
            own += pool.primal[v] * has(sets[0], v)
        for at in range(len(common)):
            rest = common[at]
            while rest:
                others += pool.primal[np.uint64((at << 6) + lowest_bit(rest))]
                rest &= rest - ONE
        worker.state[WORK] += 16 * len(common)
        if float(own) * others * others > most:
            best, most = int(owner), float(own) * others * others
    return best


@hot
def _step(problem: OptionGraph, worker: WorkerState, top: int, pool: CliquePool) -> int:
    """One round on a subproblem. Returns the owner to split it on, or CLOSED or REPEAT."""
    state, alive, required = worker.state, worker.stack[top, 0], worker.stack[top, 1]
    if not _propagate(problem, worker, alive, required):
        return CLOSED
    if not _list_options(problem, worker, alive, required):
        # No option that is left blocks a required owner, so any one of each will do.
        pool.cliques[0] = 0
        if state[OWNERS] > state[BEST]:
            state[BEST] = state[OWNERS]
            for word in range(len(alive)):
                worker.found[word] = ZERO
            for number in range(state[OWNERS]):
                v = np.int64(worker.lists[LISTED, worker.lists[END, number] - 1])
                worker.found[v >> 6] |= bit(v)
        return CLOSED
    done, goal = worker.frames[top, _DONE], (state[BEST] + 1) * UNIT
    refresh(problem, worker, pool, alive, done == 0)
    if done:
        separate(problem, worker, pool, alive)
    for _ in range(_SWEEPS):
        if sweep(worker, pool, required) < goal:
            break
    bound = lagrangian_bound(worker, pool, required)
    if bound < goal:
        return CLOSED
    fix_by_reduced_profit(worker, alive, required, bound - goal)
    worker.frames[top, _BOUND] = min(worker.frames[top, _BOUND], bound // UNIT)
    worker.frames[top, _DONE] = done + 1
    return (
        REPEAT if done + 1 < _ROUNDS else _branching_owner(problem, worker, pool, worker.stack[top])
    )


@hot
def start(problem: OptionGraph, worker: WorkerState) -> None:
    """Spread each owner's x evenly over its options, and give the root its extra rounds."""
    pool = _pool(worker.warm_starts[0], len(problem.owner))
    pool.cliques[0] = pool.ends[0] = 0
    for v in range(len(problem.owner)):
        owner = problem.owner[v]
        pool.primal[v] = UNIT // (problem.starts[owner + 1] - problem.starts[owner])
        pool.owner_multipliers[owner] = UNIT
    worker.frames[0, _DONE] = _ROUNDS - _FIRST_ROUNDS


@hot
def advance(problem: OptionGraph, worker: WorkerState, budget: int) -> int:
    """Take steps until the stack is empty or the budget is spent. Returns what the last did.

    That step's multipliers stay in the warm start of its level, where a proof can read them.
    """
    state, owner, size = worker.state, CLOSED, len(problem.owner)
    state[WORK] = 0
    while state[TOP] > state[BOTTOM] and state[WORK] <= budget:
        top = state[TOP] - 1
        row = worker.warm_starts[top % len(worker.warm_starts)]
        pool = _pool(row, size)
        owner = _step(problem, worker, top, pool)
        state[WORK] += 64 + size
        if owner == CLOSED:
            state[TOP] = top
        elif owner != REPEAT:
            # Push the case that requires the owner, and leave the case without it below.
            used = len(row) - len(pool.members) + pool.ends[pool.cliques[0]]
            assign(worker.warm_starts[(top + 1) % len(worker.warm_starts)], row[:used])
            worker.frames[top, _DONE] = 0
            assign(worker.frames[top + 1], worker.frames[top])
            assign(worker.stack[top + 1, 0], worker.stack[top, 0])
            assign(worker.stack[top + 1, 1], worker.stack[top, 1])
            worker.stack[top + 1, 1, owner >> 6] |= bit(owner)
            for v in range(problem.starts[owner], problem.starts[owner + 1]):
                worker.stack[top, 0, v >> 6] &= ~bit(v)
            state[TOP] = top + 2
    return owner
