"""Simulated annealing for a binary class that shatters a tree and has no forbidden trace.

A trace is the set of patterns that a class has on a set of points. The state is a class with no
forbidden trace, and a tree without its last three levels. Each function reaches one *end* of that
tree. The *lack* of an end is the fewest leaves that the best subtree there leaves without a
function, and the cost is the sum of the lacks. So at cost 0 the class shatters a tree.

One move adds a function that differs from a member at one point, and drops the few members that
it conflicts with. Another gives a subtree new points. The search shows nothing if it fails.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, highest_bit, lowest_bit, popcount
from ...runtime.jit import hot, inlined
from ...runtime.rng import random_below, random_bits
from ...runtime.status import OPEN, YES

SIZE, LACKING, RANDOM = range(3)  # the fields of ``state``

END_DEPTH = 3
"""The depth of the subtree at an end, as ``_lack`` is written."""

# These only steer. A move that raises the cost by c is accepted with probability 2**-c.
LACK_COST = 10
DROP_COST = 3
"""For each leaf that lacks a function, and for each function by which the class shrinks."""
MAX_DROPPED = 3
STEPS_PER_TREE_MOVE = 60
FOCUS = 5
"""A function for an end that lacks none is tried only once in so many times."""
FUNCTIONS_PER_SPARE = 10
"""The class may have a tenth more functions than the tree has leaves. With more room it fills up
with functions that are of no use to the tree, and that conflict with those that would be."""


class Traces(NamedTuple):
    """The sets of points with forbidden traces. A trace is a word, with a bit for each pattern."""

    place: np.ndarray  # [point, set]: the point's bit in a pattern on the set, or 0
    through: np.ndarray  # [point, i]: the sets that have the point
    spans: np.ndarray  # [set, 2]: the start and the end of its part of ``forbidden``
    forbidden: np.ndarray


class Annealing(NamedTuple):
    """The root is node 1, and the children of node v are 2v and 2v + 1."""

    state: np.ndarray
    functions: np.ndarray  # [row]: bit x is its value at point x
    patterns: np.ndarray  # [row, set]
    counts: np.ndarray  # [set, pattern]: how many functions have it
    trace: np.ndarray  # [set]
    dropped: np.ndarray  # the rows that the move under trial drops
    points: np.ndarray  # [node], above the ends
    reaches: np.ndarray  # [row]: its end
    lack: np.ndarray  # [node], for the ends
    new_points: np.ndarray  # these three are the same, for the move under trial
    new_reaches: np.ndarray
    new_lack: np.ndarray
    columns: np.ndarray  # [point]: which of the functions at one end have 1 there
    balance: np.ndarray  # [node, point]: the node's functions with 1 there, less those with 0


def traces_on(width: int, forbidden: Mapping[int, Sequence[int]]) -> Traces:
    """``forbidden[k]`` has the traces that no k points may include, for some k up to 6."""
    sets = [chosen for k in forbidden for chosen in combinations(range(width), k)]
    place = np.zeros((width, len(sets)), np.uint8)
    for number, chosen in enumerate(sets):
        for position, x in enumerate(chosen):
            place[x, number] = 1 << position
    listed: list[int] = []
    span = {}
    for k, traces in forbidden.items():
        span[k] = len(listed), len(listed) + len(traces)
        listed += traces
    through = np.array([np.flatnonzero(row) for row in place])
    spans = np.array([span[len(chosen)] for chosen in sets])
    return Traces(place, through, spans, np.array(listed, np.uint64))


def new_annealing(traces: Traces, depth: int, seed: int) -> Annealing:
    """It starts from the zero function, and from a tree that has point i all along level i."""
    (width, sets), leaves = traces.place.shape, 1 << depth
    ends, rows = leaves >> END_DEPTH, leaves + leaves // FUNCTIONS_PER_SPARE + 1
    counts = np.zeros((sets, 2 * int(traces.place.max())), np.int16)
    counts[:, 0] = 1
    lack = np.full(2 * ends, 1 << END_DEPTH)
    lack[ends] -= 1
    return Annealing(
        state=np.array([1, leaves - 1, seed]),
        functions=np.zeros(rows, np.int64),
        patterns=np.zeros((rows, sets), np.uint8),
        counts=counts,
        trace=np.ones(sets, np.uint64),
        dropped=np.zeros(MAX_DROPPED, np.int64),
        points=np.array([(node >> 1).bit_length() for node in range(ends)]),
        reaches=np.full(rows, ends),
        lack=lack,
        new_points=np.zeros(ends, np.int64),
        new_reaches=np.zeros(rows, np.int64),
        new_lack=np.zeros(2 * ends, np.int64),
        columns=np.zeros(width, np.uint64),
        balance=np.zeros((ends, width), np.int64),
    )


def leaves_of(search: Annealing) -> list[list[int]]:
    """After YES, the values of one function for each leaf of a shattered tree."""
    size, points = search.state[SIZE], range(len(search.columns))

    def leaves(functions: list[int], depth: int) -> list[int]:
        if depth == 0:
            return functions[:1]
        for x in points if len(functions) >= 1 << depth else ():
            sides = ([f for f in functions if f >> x & 1 == y] for y in (0, 1))
            found = [f for side in sides for f in leaves(side, depth - 1)]
            if len(found) == 1 << depth:
                return found
        return []

    functions, reaches = search.functions[:size], search.reaches[:size]
    ends = (functions[reaches == end].tolist() for end in np.unique(reaches))
    return [[f >> x & 1 for x in points] for end in ends for f in leaves(end, END_DEPTH)]


@inlined
def _lack_at_depth_2(columns: np.ndarray, members: np.uint64) -> int:
    """Three different functions always fill three leaves. Four need a split into pairs."""
    count = popcount(members)
    if count < 4:
        return 4 - count
    for x in range(len(columns)):
        if 2 <= popcount(members & columns[x]) <= count - 2:
            return 0
    return 1


@hot
def _lack(search: Annealing, end: int, rows: int) -> int:
    """The lack of an end by ``new_reaches``, which has so many rows. At most 64 of them count."""
    columns, members, count = search.columns, ZERO, 0
    for x in range(len(columns)):
        columns[x] = 0
    for row in range(rows):
        if search.new_reaches[row] == end and count < 64:
            f = search.functions[row]
            for x in range(len(columns)):
                columns[x] |= np.uint64(f >> x & 1) << np.uint64(count)
            members |= bit(count)
            count += 1
    least = 8
    for x in range(len(columns)):
        ones = popcount(columns[x])
        if max(0, 4 - ones) + max(0, 4 - (count - ones)) < least:
            zeros = members ^ columns[x]
            lack = _lack_at_depth_2(columns, columns[x]) + _lack_at_depth_2(columns, zeros)
            least = min(least, lack)
    return least


@inlined
def _set_lack(search: Annealing, end: int) -> None:
    search.state[LACKING] += search.new_lack[end] - search.lack[end]
    search.lack[end] = search.new_lack[end]


@inlined
def _count(search: Annealing, row: int, change: int) -> None:
    """Count a row's patterns in, or with the change -1 out."""
    for s in range(len(search.trace)):
        pattern = search.patterns[row, s]
        before = search.counts[s, pattern]
        search.counts[s, pattern] = before + change
        if before == 0 or before + change == 0:
            search.trace[s] ^= bit(np.int64(pattern))


@inlined
def _rarest(search: Annealing, s: int, patterns: np.uint64, drops: int) -> tuple[int, int]:
    """Of these patterns on set s, one that the fewest rows have after the drops, and how many."""
    rarest, fewest, ties = 0, len(search.functions), 0
    while patterns:
        pattern = lowest_bit(patterns)
        patterns &= patterns - ONE
        count = int(search.counts[s, pattern])
        for i in range(drops):
            count -= search.patterns[search.dropped[i], s] == pattern
        if count < fewest:
            rarest, fewest, ties = pattern, count, 1
        elif count == fewest:
            ties += 1
            if random_below(search.state, RANDOM, ties) == 0:
                rarest = pattern
    return rarest, fewest


@inlined
def _is_dropped(search: Annealing, row: int, drops: int) -> bool:
    found = False
    for i in range(drops):
        found |= search.dropped[i] == row
    return found


@inlined
def _conflicts(traces: Traces, search: Annealing, parent: int, x: int, most: int) -> int:
    """Choose rows to drop, so that the parent with point x flipped makes no forbidden trace.

    Returns how many there are, or -1 if it would take more than ``most``.
    """
    drops = 0
    for s in traces.through[x]:
        new = bit(np.int64(search.patterns[parent, s] ^ traces.place[x, s]))
        if search.trace[s] & new:
            continue
        absent = ~(search.trace[s] | new)
        for i in range(traces.spans[s, 0], traces.spans[s, 1]):
            if traces.forbidden[i] & absent:
                continue
            pattern, count = _rarest(search, s, traces.forbidden[i] & ~new, drops)
            if drops + count > most:
                return -1
            for row in range(search.state[SIZE] if count else 0):
                if search.patterns[row, s] == pattern and not _is_dropped(search, row, drops):
                    search.dropped[drops] = row
                    drops += 1
    return drops


@inlined
def _drop(search: Annealing, drops: int) -> None:
    """Take the dropped rows out of the table. The last row fills each gap."""
    for i in range(drops):
        row, last = search.dropped[i], search.state[SIZE] - 1
        _count(search, row, -1)
        search.functions[row], search.reaches[row] = search.functions[last], search.reaches[last]
        for s in range(len(search.trace)):
            search.patterns[row, s] = search.patterns[last, s]
        for later in range(i + 1, drops):
            if search.dropped[later] == last:
                search.dropped[later] = row
        search.state[SIZE] = last


@inlined
def _move_class(traces: Traces, search: Annealing, allowed: int) -> None:
    """Try to add a neighbour of some member, if that raises the cost by at most ``allowed``."""
    state, new = search.state, search.state[SIZE]
    parent, x = random_below(state, RANDOM, new), random_below(state, RANDOM, len(traces.place))
    f, end = search.functions[parent] ^ (1 << x), 1
    while end < len(search.points):
        end = 2 * end + (f >> search.points[end] & 1)
    if not search.lack[end] and random_below(state, RANDOM, FOCUS):
        return
    is_member = False
    for row in range(new):
        is_member |= search.functions[row] == f
    if is_member:
        return
    gain = LACK_COST if search.lack[end] else 0
    affordable = 1 + (allowed + gain) // DROP_COST
    drops = _conflicts(traces, search, parent, x, min(MAX_DROPPED, affordable))
    if drops < 0:
        return
    if drops == 0 and new + 1 == len(search.functions):
        search.dropped[0], drops = random_below(state, RANDOM, new), 1

    search.functions[new], search.reaches[new] = f, end
    for row in range(new + 1):
        search.new_reaches[row] = search.reaches[row]
    for i in range(drops):
        search.new_reaches[search.dropped[i]] = 0
    rise, changed = DROP_COST * (drops - 1), bit(end)  # there are at most 64 ends
    for i in range(drops):
        changed |= bit(search.reaches[search.dropped[i]])
    ends = range(len(search.points), len(search.lack))
    for end in ends:
        search.new_lack[end] = search.lack[end]
        if changed & bit(end):
            search.new_lack[end] = _lack(search, end, new + 1)
            rise += LACK_COST * (search.new_lack[end] - search.lack[end])
    if rise > allowed:
        return
    for end in ends:
        _set_lack(search, end)
    for s in range(len(search.trace)):
        search.patterns[new, s] = search.patterns[parent, s] ^ traces.place[x, s]
    _count(search, new, 1)
    state[SIZE] += 1
    _drop(search, drops)


@inlined
def _even_split(search: Annealing, node: int, noise: int, barred: int) -> int:
    """A point that splits the node's functions evenly, give or take ``noise`` / 16 functions."""
    best, least = 0, 1 << 62
    for x in range(search.balance.shape[1]):
        uneven = 16 * abs(search.balance[node, x]) + random_below(search.state, RANDOM, noise)
        if uneven < least and x != barred:
            best, least = x, uneven
    return best


@inlined
def _move_tree(search: Annealing, allowed: int) -> None:
    """Try another point at some node, with the nodes below it chosen greedily, level by level."""
    state, ends = search.state, len(search.points)
    height = 1 + random_below(state, RANDOM, highest_bit(np.uint64(ends)))
    top = (ends + random_below(state, RANDOM, ends)) >> height
    at, inside = search.new_reaches, 0  # ``at`` is 0 for the rows outside the subtree
    for row in range(state[SIZE]):
        at[row] = top if search.reaches[row] >> height == top else 0
        inside += at[row] > 0
    for level in range(height):
        for node in range(top << level, (top + 1) << level):
            for x in range(search.balance.shape[1]):
                search.balance[node, x] = 0
        for row in range(state[SIZE]):
            node, f = at[row], search.functions[row]
            for x in range(search.balance.shape[1] if node else 0):
                search.balance[node, x] += 2 * (f >> x & 1) - 1
        # The top may split unevenly, since the class can follow. Below it noise only breaks ties.
        noise, barred = (24, -1) if level else (48 + 2 * inside, search.points[top])
        for node in range(top << level, (top + 1) << level):
            search.new_points[node] = _even_split(search, node, noise, barred)
        for row in range(state[SIZE]):
            if at[row]:
                at[row] = 2 * at[row] + (search.functions[row] >> search.new_points[at[row]] & 1)

    rise = 0
    for end in range(top << height, (top + 1) << height):
        search.new_lack[end] = _lack(search, end, state[SIZE])
        rise += search.new_lack[end] - search.lack[end]
    if LACK_COST * rise > allowed:
        return
    for level in range(height):
        for node in range(top << level, (top + 1) << level):
            search.points[node] = search.new_points[node]
    for end in range(top << height, (top + 1) << height):
        _set_lack(search, end)
    for row in range(state[SIZE]):
        if at[row]:
            search.reaches[row] = at[row]


@hot
def advance(traces: Traces, search: Annealing, steps: int) -> int:
    """Take so many steps, or stop with YES once no leaf lacks a function."""
    for _ in range(steps):
        allowed = lowest_bit(np.uint64(random_bits(search.state, RANDOM)))
        if random_below(search.state, RANDOM, STEPS_PER_TREE_MOVE):
            _move_class(traces, search, allowed)
        else:
            _move_tree(search, allowed)
        if search.state[LACKING] == 0:
            return YES
    return OPEN
