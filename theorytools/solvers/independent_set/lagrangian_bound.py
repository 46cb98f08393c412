"""The bound on a set of options that comes from putting prices on cliques of them.

Put any price, 0 or more, on each of some cliques of conflicting options, and call 1 less the prices
of its cliques an option's profit. A compatible set has at most one option of each clique and owner,
so its size is at most the sum of the prices and of each owner's best profit.

Good prices come from a few sweeps of an augmented Lagrangian method on the linear relaxation,
which also gives each option a share; cliques whose shares sum to over 1 join the pool. All of
it is in fixed point, so the bound is exact however far the method is from converging.
"""

from typing import Any, NamedTuple

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, highest_bit, lowest_bit
from ...runtime.jit import hot, inlined
from .branch_and_bound import WORK, Lane
from .graphs import STEP_WORK, assign, scrambled

UNIT = 1 << 14
_DEAREST = 1 << 24  # no sum of prices on one option passes this, so that 32 bits are enough

_RANDOM, OWNERS = 4, 5  # the lane's own fields of ``state``
COMMON, _SUPPORT, _OPEN = range(3)  # the rows of ``sets``

# The rows of ``lists``. The live options are listed in LISTED, and those of the i-th live owner,
# who is WHO[i], end at END[i]. _PULL is an option's share plus twice its net profit.
_PULL, LISTED, WHO, END, _PROFIT, _SEEN, _RANKED = range(7)


class Choices(NamedTuple):
    """Owner i has the options from ``starts[i]`` up to ``starts[i + 1]``."""

    graph: np.ndarray
    owner: np.ndarray
    starts: np.ndarray


class Pool(NamedTuple):
    """The parts of a row of ``hints``. Clique i is ``members[ends[i] : ends[i + 1]]``."""

    cliques: np.ndarray  # how many there are
    shares: np.ndarray
    rents: np.ndarray  # the price of each owner's own clique
    prices: np.ndarray
    ends: np.ndarray
    members: np.ndarray


def pool_parts(row: np.ndarray, size: int) -> Pool:
    shares, rents, prices, ends, members = 1, 1 + size, 1 + 2 * size, 1 + 4 * size, 2 + 6 * size
    return Pool(
        row[:shares],
        row[shares:rents],
        row[rents:prices],
        row[prices:ends],
        row[ends:members],
        row[members:].view(np.uint32),
    )


@hot
def has(members: np.ndarray, v: int) -> bool:
    return bool(members[v >> 6] & bit(v))


@hot
def narrow(graph: np.ndarray, common: np.ndarray, v: int) -> None:
    """Keep the rivals of v, other than itself."""
    row = graph[v]
    for word in range(len(common)):
        common[word] &= row[word]
    common[v >> 6] &= ~bit(v)


@hot
def _grow(graph: np.ndarray, lane: Lane, pool: Pool, end: int, limit: int, noise: int) -> int:
    """Extend the clique that ends at ``end`` from the set _OPEN, by large shares first."""
    candidates, ranked, count, best = lane.sets[_OPEN], lane.lists[_RANKED], ZERO, 0
    draw = lane.state[_RANDOM] = scrambled(lane.state[_RANDOM])
    # A rank has 31 bits: a merit, then the option's number inverted.
    bits = highest_bit(np.uint64(len(graph))) + 1
    number = (1 << bits) - 1
    for at in range(len(candidates)):
        rest = candidates[at]
        while rest:
            v = (at << 6) + lowest_bit(rest)
            rest &= rest - ONE
            merit = min(pool.shares[np.uint64(v)], UNIT) * (128 + (v * draw >> 23 & noise))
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
        lane.state[WORK] += 8 + np.int64(listed)
    return end


@hot
def _rivals(graph: np.ndarray, lane: Lane, alive: np.ndarray, clique: np.ndarray) -> None:
    """Set _OPEN to the options that would extend a clique."""
    assign(lane.sets[_OPEN], alive)
    for v in clique:
        narrow(graph, lane.sets[_OPEN], np.int64(v))
    lane.state[WORK] += len(clique) * len(alive) >> 2


@hot
def refresh(choices: Choices, lane: Lane, pool: Pool, alive: np.ndarray, extends: bool) -> None:
    """Keep the live part of each clique that has a price, and set each option's pull."""
    pull, kept, end, start = lane.lists[_PULL], 0, 0, 0
    stop_extending = lane.state[WORK] + STEP_WORK * extends
    for v in lane.lists[LISTED, : lane.lists[END, lane.state[OWNERS] - 1]]:
        pull[v] = 0
    for clique in range(pool.cliques[0]):
        first, price, last = end, pool.prices[clique], pool.ends[clique + 1]
        if price:
            for v in pool.members[start:last]:
                pool.members[end] = v
                end += has(alive, np.int64(v))
        shrunk, start = end - first < last - start, last
        if end - first < 2:
            if end > first:
                pool.rents[choices.owner[pool.members[first]]] += price
            end = first
            continue
        if shrunk and lane.state[WORK] < stop_extending:
            _rivals(choices.graph, lane, alive, pool.members[first:end])
            end = _grow(choices.graph, lane, pool, end, np.int64(last), np.int64(0))
        for v in pool.members[first:end]:
            pull[v] = min(pull[v] + price, _DEAREST)
        pool.prices[kept], pool.ends[kept + 1] = price, end
        kept += 1
    pool.cliques[0] = kept
    for v in lane.lists[LISTED, : lane.lists[END, lane.state[OWNERS] - 1]]:
        pull[v] = pool.shares[v] + 2 * (UNIT - pool.rents[choices.owner[v]] - pull[v])


@hot
def separate(choices: Choices, lane: Lane, pool: Pool, alive: np.ndarray) -> None:
    """From each option with a share, grow a clique, and keep it if it is new and overfull."""
    graph, support, seen = choices.graph, lane.sets[_SUPPORT], lane.lists[_SEEN]
    listed = lane.lists[LISTED, : lane.lists[END, lane.state[OWNERS] - 1]]
    assign(support, alive)
    for v in listed:
        seen[v] = 0
        if pool.shares[v] < UNIT >> 6:
            support[v >> 6] &= ~bit(np.int64(v))
    limit, stop = len(pool.members), lane.state[WORK] + STEP_WORK
    offset = lane.state[_RANDOM] >> 8
    for place in range(len(listed)):
        cliques, v = pool.cliques[0], listed[(place + offset) % len(listed)]
        first = np.int64(pool.ends[cliques])
        if first == limit or cliques == len(pool.prices) or lane.state[WORK] > stop:
            return
        if not has(support, np.int64(v)):
            continue
        pool.members[first] = v
        _rivals(graph, lane, support, pool.members[first : first + 1])
        end = _grow(graph, lane, pool, first + 1, limit, np.int64(255))
        load, digest, least = 0, 0, np.int64(v)
        for u in pool.members[first:end]:
            load += pool.shares[u]
            digest += int((np.int64(u) + 1) * (np.int64(u) + 77) & 0x3FFF)
            least = min(least, np.int64(u))
        if load > UNIT + (UNIT >> 4) and seen[least] != digest:
            seen[least] = digest
            _rivals(graph, lane, alive, pool.members[first:end])
            pool.ends[cliques + 1] = _grow(graph, lane, pool, end, limit, np.int64(0))
            pool.prices[cliques] = 0
            pool.cliques[0] += 1


@inlined
def _reprice(pull: np.ndarray, members: np.ndarray, ends: Any, price: int, least: int) -> int:
    """A damped Newton step towards the price at which the clique's shares sum to 1."""
    load, active = -UNIT, 1
    for at in range(ends[0], ends[1]):
        load += max(pull[members[at]], 0)
        active += pull[members[at]] > 0
    change = max(int(np.float32(load) / np.float32(2 * active)), least - price)
    if change:
        for at in range(ends[0], ends[1]):
            pull[members[at]] -= 2 * change
    return price + change


@hot
def sweep(lane: Lane, pool: Pool, required: np.ndarray) -> int:
    """Reprice every clique and owner, and move the shares. Returns an estimate of the bound."""
    lists, pull, bound, start = lane.lists, lane.lists[_PULL], 0, ZERO
    listed = lists[LISTED].view(np.uint32)
    for clique in range(pool.cliques[0]):
        ends = np.uint64(pool.ends[clique]), np.uint64(pool.ends[clique + 1])
        pool.prices[clique] = _reprice(pull, pool.members, ends, pool.prices[clique], np.int64(0))
        bound += pool.prices[clique]
    for number in range(lane.state[OWNERS]):
        owner, ends = np.int64(lists[WHO, number]), (start, np.uint64(lists[END, number]))
        least = -_DEAREST if has(required, owner) else 0
        pool.rents[owner] = _reprice(pull, listed, ends, pool.rents[owner], least)
        best = -4 * _DEAREST
        for at in range(ends[0], ends[1]):
            v = listed[at]
            net = pull[v] - pool.shares[v]
            best = max(best, net)
            pool.shares[v] = max(pull[v], 0)
            pull[v] = pool.shares[v] + net
        bound += max((best >> 1) + pool.rents[owner], least)
        start = ends[1]
    lane.state[WORK] += 2 * (pool.ends[pool.cliques[0]] + np.int64(start)) + 8 * pool.cliques[0]
    return bound


@hot
def priced_bound(lane: Lane, pool: Pool, required: np.ndarray) -> int:
    """The bound from the prices alone, in 64 bits. Each option's profit goes in _PROFIT.

    A profit too low for 32 bits is raised, which only weakens the bound.
    """
    lists, profit, bound, start = lane.lists, lane.lists[_PROFIT], 0, 0
    for v in lists[LISTED, : lists[END, lane.state[OWNERS] - 1]]:
        profit[v] = UNIT
    for clique in range(pool.cliques[0]):
        price = pool.prices[clique] = min(max(pool.prices[clique], 0), _DEAREST)
        bound += price
        for v in pool.members[pool.ends[clique] : pool.ends[clique + 1]]:
            profit[v] = max(profit[v] - price, -_DEAREST)
    for number in range(lane.state[OWNERS]):
        bound += _gain(lane, required, number, start)
        start = int(np.int64(lists[END, number]))
    return bound


@hot
def _gain(lane: Lane, required: np.ndarray, number: int, start: int) -> int:
    """What the live owner with this number adds to the bound."""
    gain = -_DEAREST if has(required, np.int64(lane.lists[WHO, number])) else 0
    for v in lane.lists[LISTED, start : lane.lists[END, number]]:
        gain = max(gain, lane.lists[_PROFIT, v])
    return gain


@hot
def fix(lane: Lane, alive: np.ndarray, required: np.ndarray, slack: int) -> None:
    """Drop each option, and require each owner, whose opposite would cost more than the slack."""
    lists, start = lane.lists, np.int64(0)
    for number in range(lane.state[OWNERS]):
        gain, owner = _gain(lane, required, number, start), np.int64(lists[WHO, number])
        for v in lists[LISTED, start : lists[END, number]]:
            if gain - lists[_PROFIT, v] > slack:
                alive[v >> 6] &= ~bit(np.int64(v))
        if gain > slack:
            required[owner >> 6] |= bit(owner)
        start = np.int64(lists[END, number])
