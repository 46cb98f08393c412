"""Largest irredundant families of sets, by branch and bound.

A family is *irredundant* if leaving out any one set makes the intersection larger: each member
has a *private* row, which it alone lacks. A star is such a family of the sets {f : f(x) = y} that
has a *common* row, and a hollow star is one that has none.

A proper subfamily of either is irredundant and has a common row. So a depth-first search that adds
candidates in a fixed order, and extends only such families, finds them all. ``bounds`` says how
much a node can gain.

On the top two levels it uses symmetries, by orbital branching (Ostrowski, Linderoth, Rossi and
Smriglio). Once a child is done, no larger family has the node's members and that set. Nor has any,
then, an image of the set under a symmetry that fixes the members. So its whole orbit is dropped.

All workers go through the top two levels, and the first to come to a node below them takes it.
Each node has the *rank* of its place on those levels. Of the largest families the one of least
rank is kept, which is the one that a single worker would find.
"""

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, lowest_bit, popcount
from ...runtime.jit import hot, kernel
from ...runtime.simd import exchange
from ...solvers.literals import pack_literals
from .bounds import order_and_bound
from .state import (
    BEST,
    BY_SIZE,
    DIVE,
    ENTERED,
    FOUND,
    FOUND_AT,
    HOLLOW,
    LEVEL,
    ORDER,
    RANK,
    FamilySearch,
    add_member,
    new_search,
)

QUICK_BUDGET = 1 << 18
"""Word operations, well under a millisecond: for all of a small class."""


@hot
def _mark_allowed(search: FamilySearch, level: int) -> None:
    """Mark the candidates that leave each member a private row."""
    allowed, meeting, private = search.allowed[0], search.allowed[1], search.private[level]
    for word in range(len(allowed)):
        allowed[word] = ZERO
    for side in search.candidates[level, : search.remaining[level]]:
        allowed[side >> 6] |= bit(side)
    for member in search.chosen[:level]:
        for word in range(len(allowed)):
            meeting[word] = ZERO
        missing = ONE
        for at in range(len(private)):
            rows = private[at] & ~search.members[member, at]
            while rows and missing:
                holders, missing = search.holders[64 * at + lowest_bit(rows)], ZERO
                rows &= rows - ONE
                for word in range(len(allowed)):
                    meeting[word] |= holders[word]
                    missing |= allowed[word] & ~meeting[word]
        for word in range(len(allowed)):
            allowed[word] &= meeting[word]


@hot
def _enter(search: FamilySearch, level: int) -> None:
    """Keep the candidates that can join the family, and note one that makes a new best."""
    _mark_allowed(search, level)
    common, candidates, hollow = (
        search.common[level],
        search.candidates[level],
        search.state[HOLLOW],
    )
    words, used, size = search.scratch[0], 0, 0
    for word in range(len(common)):
        words[used] = word
        used += common[word] != ZERO
        size += popcount(common[word])
    kept = 0
    for side in candidates[: search.remaining[level]]:
        if search.allowed[0, side >> 6] & bit(side):
            inside, outside = ZERO, ZERO
            for word in words[:used]:
                inside |= common[word] & search.members[side, word]
                outside |= common[word] & ~search.members[side, word]
            # A new member needs a private row. Only the last of a hollow family leaves no row.
            if inside and outside:
                candidates[kept] = side
                kept += 1
            if outside and (inside == ZERO) == hollow and level >= search.state[BEST]:
                for member in range(level):
                    search.best[member] = search.chosen[member]
                search.best[level], search.state[BEST] = side, level + 1
                search.state[FOUND], search.state[FOUND_AT] = level + 1, search.state[RANK]
    # Each new member's private row is a common row now, and a star must keep one more.
    hopeless = kept == 0 or level + min(kept, size - 1 + hollow) <= search.state[BEST]
    search.remaining[level] = 0 if hopeless else kept
    order_and_bound(search, level, words[:used])
    if hollow and not hopeless:
        _branch_on_row(search, level, words[:used])


@hot
def _branch_on_row(search: FamilySearch, level: int, words: np.ndarray) -> None:
    """Branch only on the candidates that lack one common row, that which the fewest lack.

    A hollow family must lose that row. The other candidates go first in the list, so that the
    children still have them, with a bound that stops this node before it tries them.
    """
    count, candidates, colours = (
        search.remaining[level],
        search.candidates[level],
        search.colours[level],
    )
    offered, most, rarest = search.allowed[0], -1, 0
    for word in range(len(offered)):
        offered[word] = ZERO
    for side in candidates[:count]:
        offered[side >> 6] |= bit(side)
    for at in words:
        rows = search.common[level, at]
        while rows:
            row, holding = 64 * at + lowest_bit(rows), 0
            rows &= rows - ONE
            for word in range(len(offered)):
                holding += popcount(offered[word] & search.holders[row, word])
            if holding > most:
                most, rarest = holding, row
    # The last two members may have one colour, since they leave no common row.
    bound, first, last = max(colours[count - 1], 2), 0, most
    for place in range(count):
        search.scratch[1, place] = candidates[place]
    for side in search.scratch[1, :count]:
        if search.holders[rarest, side >> 6] & bit(side):
            candidates[first], colours[first] = side, -level
            first += 1
        else:
            candidates[last], colours[last] = side, bound
            last += 1


@hot
def _take(search: FamilySearch, level: int, place: int) -> bool:
    """Move on to this child of a node on the top two levels. Says if it is this worker's."""
    # The rank has a digit for each of the two levels. Places fall as the search goes on.
    base = search.candidates.shape[1] + 1
    rank = (base - search.remaining[0]) * base
    if level:
        rank += base - 1 - place
    search.state[RANK] = rank
    while level:
        seen = search.taken[0]
        if seen >= np.uint64(rank):
            break
        if exchange(search.taken, seen, np.uint64(rank)):
            return True
    return level == 0


@hot
def _drop_orbit(search: FamilySearch, level: int, place: int) -> None:
    """Drop the earlier candidates in the orbit of this one, which moves down to follow the rest."""
    group = search.stabilisers[search.chosen[0]] if level else 0
    if 0 <= group < len(search.orbits):
        candidates, colours, kept = search.candidates[level], search.colours[level], 0
        orbits, side = search.orbits[group], candidates[place]
        for earlier in range(place + 1):
            if earlier == place or orbits[candidates[earlier]] != orbits[side]:
                candidates[kept], colours[kept] = candidates[earlier], colours[earlier]
                kept += 1
        search.remaining[level] = kept - 1


@hot
def advance(search: FamilySearch, ceiling: int, budget: int) -> bool:
    """Search for about ``budget`` word operations. Says if the best family is now a largest."""
    state = search.state
    while budget > 0 and state[BEST] < ceiling:
        level = state[LEVEL]
        if not state[ENTERED]:
            state[ENTERED] = 1
            count = search.remaining[level]
            pairs = count * count * (state[ORDER] != DIVE)
            budget -= 50 + (count + pairs + 8 * level) * search.common.shape[1]
            _enter(search, level)
        place = search.remaining[level] - 1
        if place < 0 or level + search.colours[level, place] <= state[BEST]:
            if level == 0:
                return True
            state[LEVEL] -= 1
            continue
        side = search.chosen[level] = search.candidates[level, place]
        search.remaining[level] = search.remaining[level + 1] = place
        for earlier in range(place):
            search.candidates[level + 1, earlier] = search.candidates[level, earlier]
        if level < 2:
            _drop_orbit(search, level, place)
            if not _take(search, level, place):
                budget -= 10 + place
                continue
        add_member(search, level, level + 1, side)
        state[LEVEL], state[ENTERED] = level + 1, 0
    return state[BEST] >= ceiling


@kernel
def enter_node(search: FamilySearch, family: np.ndarray, offered: np.ndarray) -> None:
    """Filter, sort and bound the candidates of any one star, for a proof."""
    for level, side in enumerate(family):
        search.chosen[level] = side
        add_member(search, level, level + 1, side)
    for place, side in enumerate(offered):
        search.candidates[len(family), place] = side
    search.remaining[len(family)] = len(offered)
    _enter(search, len(family))


@kernel
def quick_sizes(
    hollow: bool, codes: np.ndarray, starts: np.ndarray, top: int, wanted: np.ndarray
) -> np.ndarray:
    """For each stretch of rows, the largest family of its literals, or -2 if that is hard."""
    sizes = np.empty(len(starts) - 1, np.int64)
    for number in range(len(sizes)):
        rows = codes[starts[number] : starts[number + 1]]
        search = new_search(
            pack_literals(rows, top, wanted, np.bool_(False)), hollow, np.int64(BY_SIZE)
        )
        done = advance(search, len(rows), np.int64(QUICK_BUDGET))
        sizes[number] = (search.state[BEST] if len(rows) else -1) if done else -2
    return sizes
