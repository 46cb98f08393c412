"""The Lagrangian upper bound on an independent set of options, and so on a weak packing.

The vertices are options, and the options of each owner form a clique (see ``lagrangian_search``).
Give each clique C of a pool a multiplier y_C >= 0, and define

    profit(v) = 1 - (the sum of y_C over the cliques C that hold v).

An independent set S meets each clique at most once, so

    |S| <= (the sum of all y_C) + (the sum of profit(v) over v in S).

S also has at most one option of each owner. So the last sum is at most the sum, over the owners, of
their best profit, or of 0 if that is larger and the owner is not required. ``lagrangian_bound``
computes this in integers. It is sound for any multipliers, so the way they are found affects only
how tight it is (Fisher, "The Lagrangian relaxation method for solving integer programming
problems"). ``checkers.lagrangian_bound`` checks the same inequality.

Good multipliers come from a few sweeps of an augmented Lagrangian method on the linear relaxation:
maximise the sum of the primal values x_v >= 0, with a sum of at most 1 on each clique. Cliques that
x violates join the pool, as cutting planes.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, highest_bit, lowest_bit
from ...runtime.jit import hot, inlined
from ...runtime.packed_sets import assign
from ...runtime.rng import random_bits
from .branch_and_bound import WORK, WorkerState
from .graphs import STEP_WORK

UNIT = 1 << 14  # the 1 of the fixed-point multipliers, profits and primal values
_MOST_MULTIPLIER = 1 << 24  # multipliers and profits are clipped to this, so 32 bits are enough

# The further fields of a worker's ``state``: the random generator, and the number of live owners.
_RANDOM, OWNERS = 4, 5

# The rows of ``sets``: what an owner excludes, the options whose x is not near 0, and those that
# can extend the clique being grown.
COMMON, _SUPPORT, _CANDIDATES = range(3)

# The rows of ``lists``:
# - LISTED has the live options, owner by owner. Those of LIVE_OWNER[i] end at END[i].
# - _TRIAL is an option's next x before it is clipped at 0: x plus twice its profit, where the
#   owner's multiplier counts against the profit too.
# - _PROFIT is an option's profit, as ``lagrangian_bound`` last computed it.
# - _SEEN has a digest of the last new clique whose least option this is, to skip repeats.
# - _RANKED has the candidates for the clique being grown.
_TRIAL, LISTED, LIVE_OWNER, END, _PROFIT, _SEEN, _RANKED = range(7)


class OptionGraph(NamedTuple):
    """Owner i has the options from ``starts[i]`` up to ``starts[i + 1]``."""

    graph: np.ndarray  # [option]: its closed neighbourhood, packed
    owner: np.ndarray  # [option]
    starts: np.ndarray


class CliquePool(NamedTuple):
    """The parts of a row of ``warm_starts``. Clique i is ``members[ends[i] : ends[i + 1]]``."""

    cliques: np.ndarray  # how many there are
    primal: np.ndarray  # [option]: its value x in the linear relaxation
    owner_multipliers: np.ndarray  # [owner]: for its own clique; used by the sweeps alone
    multipliers: np.ndarray  # [clique]
    ends: np.ndarray
    members: np.ndarray


def pool_parts(row: np.ndarray, size: int) -> CliquePool:
    """Views of a row, for ``size`` options. There is room for twice as many cliques."""
    primal = 1
    owner_multipliers = primal + size
    multipliers = owner_multipliers + size
    ends = multipliers + 2 * size
    members = ends + 2 * size + 1
    return CliquePool(
        row[:primal],
        row[primal:owner_multipliers],
        row[owner_multipliers:multipliers],
        row[multipliers:ends],
        row[ends:members],
        row[members:].view(np.uint32),
    )


@hot
def has(members: np.ndarray, v: int) -> bool:
    return bool(members[v >> 6] & bit(v))


@hot
def narrow(graph: np.ndarray, common: np.ndarray, v: int) -> None:
    """Keep the neighbours of v, other than itself."""
    row = graph[v]
    for word in range(len(common)):
        common[word] &= row[word]
    common[v >> 6] &= ~bit(v)


@hot
def _grow(
    graph: np.ndarray, worker: WorkerState, pool: CliquePool, end: int, limit: int, noise: int
) -> int:
    """Extend the clique that ends at ``end`` from _CANDIDATES, by large x first. Returns its end.

    ``noise`` is a mask for a random factor on each x. After each choice only its neighbours stay
    candidates, so the result is a clique whatever the order.
    """
    candidates, ranked, count, best = worker.sets[_CANDIDATES], worker.lists[_RANKED], ZERO, 0
    draw = random_bits(worker.state, _RANDOM)
    # A rank has 31 bits: a merit, then the option's number inverted.
    bits = highest_bit(np.uint64(len(graph))) + 1
    number = (1 << bits) - 1
    for at in range(len(candidates)):
        rest = candidates[at]
        while rest:
            v = (at << 6) + lowest_bit(rest)
            rest &= rest - ONE
            merit = min(pool.primal[np.uint64(v)], UNIT) * (128 + (v * draw >> 23 & noise))
            ranked[count] = rank = (merit << 8 | number) ^ v
            count, best = count + ONE, max(best, rank)
    while count and end < limit:
        chosen, listed, count, best = best, count, ZERO, 0
        pool.members[end] = ~chosen & number
        row = graph[pool.members[end]]
        for place in range(listed):
            ranked[count] = rank = np.int64(ranked[place])
            v = ~rank & number
            stays = (row[np.uint64(v >> 6)] >> np.uint64(v & 63)) & np.uint64(rank != chosen)
            count, best = count + stays, max(best, int(rank & -np.int64(stays)))
        end += 1
        worker.state[WORK] += 8 + np.int64(listed)
    return end


@hot
def _common_neighbours(
    graph: np.ndarray, worker: WorkerState, alive: np.ndarray, clique: np.ndarray
) -> None:
    """Set _CANDIDATES to the options that would extend a clique."""
    assign(worker.sets[_CANDIDATES], alive)
    for v in clique:
        narrow(graph, worker.sets[_CANDIDATES], np.int64(v))
    worker.state[WORK] += len(clique) * len(alive) >> 2


@hot
def refresh(
    problem: OptionGraph, worker: WorkerState, pool: CliquePool, alive: np.ndarray, extends: bool
) -> None:
    """Keep the live part of each clique whose multiplier is not 0, and set each trial value.

    A subset of a clique is a clique, so a pool from any other subproblem is a valid start. With
    ``extends``, a clique that has shrunk grows again within its old room.
    """
    trial, kept, end, start = worker.lists[_TRIAL], 0, 0, 0
    stop_extending = worker.state[WORK] + STEP_WORK * extends
    for v in worker.lists[LISTED, : worker.lists[END, worker.state[OWNERS] - 1]]:
        trial[v] = 0
    for clique in range(pool.cliques[0]):
        first, multiplier, last = end, pool.multipliers[clique], pool.ends[clique + 1]
        if multiplier:
            for v in pool.members[start:last]:
                pool.members[end] = v
                end += has(alive, np.int64(v))
        shrunk, start = end - first < last - start, last
        if end - first < 2:
            if end > first:
                pool.owner_multipliers[problem.owner[pool.members[first]]] += multiplier
            end = first
            continue
        if shrunk and worker.state[WORK] < stop_extending:
            _common_neighbours(problem.graph, worker, alive, pool.members[first:end])
            end = _grow(problem.graph, worker, pool, end, np.int64(last), np.int64(0))
        for v in pool.members[first:end]:
            trial[v] = min(trial[v] + multiplier, _MOST_MULTIPLIER)
        pool.multipliers[kept], pool.ends[kept + 1] = multiplier, end
        kept += 1
    pool.cliques[0] = kept
    for v in worker.lists[LISTED, : worker.lists[END, worker.state[OWNERS] - 1]]:
        trial[v] = pool.primal[v] + 2 * (UNIT - pool.owner_multipliers[problem.owner[v]] - trial[v])


@hot
def separate(
    problem: OptionGraph, worker: WorkerState, pool: CliquePool, alive: np.ndarray
) -> None:
    """Cutting planes: grow a clique from each option in the support, and keep it if x
    violates it.
    """
    graph, support, seen = problem.graph, worker.sets[_SUPPORT], worker.lists[_SEEN]
    listed = worker.lists[LISTED, : worker.lists[END, worker.state[OWNERS] - 1]]
    assign(support, alive)
    for v in listed:
        seen[v] = 0
        if pool.primal[v] < UNIT >> 6:
            support[v >> 6] &= ~bit(np.int64(v))
    limit, stop = len(pool.members), worker.state[WORK] + STEP_WORK
    offset = random_bits(worker.state, _RANDOM)
    for place in range(len(listed)):
        cliques, v = pool.cliques[0], listed[(place + offset) % len(listed)]
        first = np.int64(pool.ends[cliques])
        if first == limit or cliques == len(pool.multipliers) or worker.state[WORK] > stop:
            return
        if not has(support, np.int64(v)):
            continue
        pool.members[first] = v
        _common_neighbours(graph, worker, support, pool.members[first : first + 1])
        end = _grow(graph, worker, pool, first + 1, limit, np.int64(255))
        load, digest, least = 0, 0, np.int64(v)
        for u in pool.members[first:end]:
            load += pool.primal[u]
            digest += int((np.int64(u) + 1) * (np.int64(u) + 77) & 0x3FFF)
            least = min(least, np.int64(u))
        # A violation of under 1/16 may be the noise of unfinished sweeps.
        if load > UNIT + (UNIT >> 4) and seen[least] != digest:
            seen[least] = digest
            _common_neighbours(graph, worker, alive, pool.members[first:end])
            pool.ends[cliques + 1] = _grow(graph, worker, pool, end, limit, np.int64(0))
            pool.multipliers[cliques] = 0
            pool.cliques[0] += 1


@inlined
def _update_multiplier(
    trial: np.ndarray,
    members: np.ndarray,
    ends: tuple[np.uint64, np.uint64],
    multiplier: int,
    least: int,
) -> int:
    """A damped Newton step towards the multiplier at which the clique's x sums to 1.

    The result is at least ``least``. The float only chooses the step, and decides no bound.
    """
    load, active = -UNIT, 1
    for at in range(ends[0], ends[1]):
        load += max(trial[members[at]], 0)
        active += trial[members[at]] > 0
    change = max(int(np.float32(load) / np.float32(2 * active)), least - multiplier)
    if change:
        for at in range(ends[0], ends[1]):
            trial[members[at]] -= 2 * change
    return multiplier + change


@hot
def sweep(worker: WorkerState, pool: CliquePool, required: np.ndarray) -> int:
    """Update every multiplier, and then x. Returns an estimate of the bound, which proves
    nothing.
    """
    lists, trial, bound, start = worker.lists, worker.lists[_TRIAL], 0, ZERO
    listed = lists[LISTED].view(np.uint32)
    for clique in range(pool.cliques[0]):
        ends = np.uint64(pool.ends[clique]), np.uint64(pool.ends[clique + 1])
        pool.multipliers[clique] = _update_multiplier(
            trial, pool.members, ends, pool.multipliers[clique], np.int64(0)
        )
        bound += pool.multipliers[clique]
    for number in range(worker.state[OWNERS]):
        owner, ends = np.int64(lists[LIVE_OWNER, number]), (start, np.uint64(lists[END, number]))
        least = -_MOST_MULTIPLIER if has(required, owner) else 0
        pool.owner_multipliers[owner] = _update_multiplier(
            trial, listed, ends, pool.owner_multipliers[owner], least
        )
        best = -4 * _MOST_MULTIPLIER
        for at in range(ends[0], ends[1]):
            v = listed[at]
            net = trial[v] - pool.primal[v]
            best = max(best, net)
            pool.primal[v] = max(trial[v], 0)
            trial[v] = pool.primal[v] + net
        bound += max((best >> 1) + pool.owner_multipliers[owner], least)
        start = ends[1]
    worker.state[WORK] += 2 * (pool.ends[pool.cliques[0]] + np.int64(start)) + 8 * pool.cliques[0]
    return bound


@hot
def lagrangian_bound(worker: WorkerState, pool: CliquePool, required: np.ndarray) -> int:
    """The upper bound of this module's opening, in UNITs. Each option's profit goes in _PROFIT.

    It uses only the cliques and their multipliers, which it first clips to be at least 0. The sum
    has 64 bits. A profit too low for 32 bits is raised, which only weakens the bound.
    """
    lists, profit, bound, start = worker.lists, worker.lists[_PROFIT], 0, 0
    for v in lists[LISTED, : lists[END, worker.state[OWNERS] - 1]]:
        profit[v] = UNIT
    for clique in range(pool.cliques[0]):
        multiplier = pool.multipliers[clique] = min(
            max(pool.multipliers[clique], 0), _MOST_MULTIPLIER
        )
        bound += multiplier
        for v in pool.members[pool.ends[clique] : pool.ends[clique + 1]]:
            profit[v] = max(profit[v] - multiplier, -_MOST_MULTIPLIER)
    for number in range(worker.state[OWNERS]):
        bound += _best_profit(worker, required, number, start)
        start = int(np.int64(lists[END, number]))
    return bound


@hot
def _best_profit(worker: WorkerState, required: np.ndarray, number: int, start: int) -> int:
    """What the live owner with this number adds to the bound. An optional one may add 0."""
    gain = -_MOST_MULTIPLIER if has(required, np.int64(worker.lists[LIVE_OWNER, number])) else 0
    for v in worker.lists[LISTED, start : worker.lists[END, number]]:
        gain = max(gain, worker.lists[_PROFIT, v])
    return gain


@hot
def fix_by_reduced_profit(
    worker: WorkerState, alive: np.ndarray, required: np.ndarray, slack: int
) -> None:
    """Variable fixing, where ``slack`` is the bound less the size that is sought.

    Taking an option lowers the bound by what its profit lacks of its owner's best, and leaving an
    owner out lowers it by that best. If the loss is over the slack, no set of the size sought does
    so: the option is dropped, or the owner becomes required.
    """
    lists, start = worker.lists, np.int64(0)
    for number in range(worker.state[OWNERS]):
        gain, owner = (
            _best_profit(worker, required, number, start),
            np.int64(lists[LIVE_OWNER, number]),
        )
        for v in lists[LISTED, start : lists[END, number]]:
            if gain - lists[_PROFIT, v] > slack:
                alive[v >> 6] &= ~bit(np.int64(v))
        if gain > slack:
            required[owner >> 6] |= bit(owner)
        start = np.int64(lists[END, number])
