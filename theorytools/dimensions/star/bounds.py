"""How many of a node's candidates can join an irredundant family.

As in searches for a maximum clique, the candidates are coloured greedily so that no two of one
colour can both join. Then the bound falls by one for each of some disjoint *circuits*: sets of
candidates, each alone in its colour, that cannot all join. That is the reasoning of Li and Quan,
"An efficient branch-and-bound algorithm based on MaxSAT for the maximum clique problem".
"""

import numpy as np

from ...runtime.bitset import ZERO, popcount
from ...runtime.jit import hot, inlined
from .state import (
    BEST,
    BY_CONFLICTS,
    DIVE,
    HOLLOW,
    ORDER,
    FamilySearch,
    add_member,
)

MOST_WORK = 1 << 25
"""A node skips a bound that could take more word operations, since it cannot be paused."""


@hot
def _compatible(common: np.ndarray, a: np.ndarray, b: np.ndarray, words: np.ndarray) -> bool:
    """Whether both sets can join the family, each with a private row, and leave a common row."""
    both, first, second = ZERO, ZERO, ZERO
    for word in words:
        x, y = common[word] & a[word], common[word] & b[word]
        both, first, second = both | (x & y), first | (x & ~y), second | (y & ~x)
        if both and first and second:
            return True
    return False


@inlined
def _sort_by_falling(sides: np.ndarray, priority: np.ndarray) -> None:
    """A stable insertion sort."""
    for place in range(1, len(sides)):
        side, to = sides[place], place
        while to and priority[sides[to - 1]] < priority[side]:
            sides[to] = sides[to - 1]
            to -= 1
        sides[to] = side


@hot
def _sort(search: FamilySearch, level: int, words: np.ndarray) -> None:
    """Put last the candidates that are to be tried first."""
    candidates, common = search.candidates[level, : search.remaining[level]], search.common[level]
    priority, conflict = search.scratch[1], len(search.holders) + 1  # it outweighs any size
    for place, side in enumerate(candidates):
        priority[side] = 0
        for word in words:
            priority[side] += popcount(common[word] & search.members[side, word])
        for other in candidates[: place if search.state[ORDER] == BY_CONFLICTS else 0]:
            if not _compatible(common, search.members[side], search.members[other], words):
                priority[side] -= conflict
                priority[other] -= conflict
    _sort_by_falling(candidates, priority)


@hot
def _colour(search: FamilySearch, level: int, words: np.ndarray) -> None:
    """Sort the candidates by colour. No two of one colour are compatible."""
    count, common, waiting = search.remaining[level], search.common[level], search.scratch[1]
    candidates, colours = search.candidates[level], search.colours[level]
    for place in range(count):
        waiting[place] = candidates[place]
    done, colour = 0, 0
    while done < count:
        first, kept, colour = done, 0, colour + 1
        for side in waiting[: count - done]:
            for other in candidates[first:done]:
                if _compatible(common, search.members[side], search.members[other], words):
                    waiting[kept] = side
                    kept += 1
                    break
            else:
                candidates[done], colours[done], search.groups[side] = side, colour, colour
                done += 1


@inlined
def _any_row(rows: np.ndarray, inside: np.ndarray, outside: np.ndarray) -> bool:
    """Whether one of the rows is in the first set and not in the second."""
    for word in range(len(rows)):  # noqa: SIM110 (Numba compiles no generator here)
        if rows[word] & inside[word] & ~outside[word]:
            return True
    return False


@hot
def _obstacle(search: FamilySearch, level: int, top: int, side: int) -> int:
    """Why ``side`` cannot join the family ``chosen[:top]``, whose rows are at ``level + 1``.

    The answer is the place of a member that would have no private row, where ``side`` has the
    place ``top``; or ``top + 1`` if no row would be common; or -1 if it can join.
    """
    common, private, own = search.common[level + 1], search.private[level + 1], search.members[side]
    if not _any_row(common, common, own):
        return top
    for place in range(top):
        if not _any_row(private, own, search.members[search.chosen[place]]):
            return place
    for word in range(len(common)):
        if common[word] & own[word]:
            return -1
    return top + 1


@inlined
def _move_to_circuit(search: FamilySearch, place: int, top: int, side: int) -> int:
    """Take a member from ``chosen[:top]`` for the circuit of ``side``. Returns the new top."""
    chosen = search.chosen
    search.groups[chosen[place]] = search.groups[side] = ~side
    for later in range(place + 1, top):
        chosen[later - 1] = chosen[later]
    return top - 1


@hot
def _remove_circuit(search: FamilySearch, level: int, top: int, side: int, obstacle: int) -> int:
    """Take from ``chosen[level:top]`` some members that keep ``side`` out. Returns the new top.

    ``wanted`` has the rows that could remove the obstacle if only the node's own family were
    there. The later members leave none of them, and a few of those members are enough for that.
    """
    chosen, members, last = search.chosen, search.members, len(search.common) - 1
    wanted, left = search.common[last], search.private[last]
    start = search.private[level] if obstacle < level else search.common[level]
    for word in range(len(wanted)):
        wanted[word] = start[word] & (
            ~members[side, word] if obstacle == top else members[side, word]
        )
        if obstacle < top:
            wanted[word] &= ~members[chosen[obstacle], word]
    if level <= obstacle < top:
        top = _move_to_circuit(search, obstacle, top, side)
    while True:
        some = ZERO
        for word in range(len(wanted)):
            left[word] = wanted[word]
            some |= wanted[word]
        if not some:
            return top
        place = level - 1
        while some:
            place, some = place + 1, ZERO
            for word in range(len(left)):
                left[word] &= members[chosen[place], word]
                some |= left[word]
        for word in range(len(wanted)):
            wanted[word] &= members[chosen[place], word]
        top = _move_to_circuit(search, place, top, side)


@inlined
def _tentative_rows(search: FamilySearch, level: int, top: int) -> None:
    """Put at ``level + 1`` the common and private rows of ``chosen[:top]``."""
    for word in range(search.common.shape[1]):
        search.common[level + 1, word] = search.common[level, word]
        search.private[level + 1, word] = search.private[level, word]
    for side in search.chosen[level:top]:
        add_member(search, level + 1, level + 1, side)


@hot
def _subtract_circuits(search: FamilySearch, level: int) -> None:
    """Lower the colours. ``chosen[level:top]`` are tentative members, which are in no circuit."""
    count, colours, best = search.remaining[level], search.colours[level], search.state[BEST]
    top, circuits, previous = level, 0, 0
    _tentative_rows(search, level, top)
    for place in range(count):
        side, colour = search.candidates[level, place], colours[place]
        alone = colour != previous and (place + 1 == count or colours[place + 1] != colour)
        # Once the bound is too high to prune, it stays so. Only the root's is still of use.
        if alone and (level == 0 or level + previous - circuits <= best):
            obstacle = _obstacle(search, level, top, side)
            if obstacle < 0:
                search.chosen[top], top = side, top + 1
                add_member(search, level + 1, level + 1, side)
            else:
                left = _remove_circuit(search, level, top, side, obstacle)
                # A circuit with no common row may complete a hollow family, of just this size.
                completes = search.state[HOLLOW] and obstacle > top
                circuits += not completes or level + top - left + 1 <= best
                top = left
                _tentative_rows(search, level, top)
        colours[place], previous = colour - circuits, colour


@hot
def order_and_bound(search: FamilySearch, level: int, words: np.ndarray) -> None:
    """Sort the candidates, and fill in their ``colours``. The order does not depend on BEST."""
    count, colours = search.remaining[level], search.colours[level]
    if search.state[ORDER] == DIVE or count * count * len(words) > MOST_WORK:
        for place in range(count):
            colours[place] = search.groups[search.candidates[level, place]] = place + 1
    elif count:
        _sort(search, level, words)
        _colour(search, level, words)
        is_open = level + colours[count - 1] > search.state[BEST]
        if is_open and count * (level + count) * search.common.shape[1] <= MOST_WORK:
            _subtract_circuits(search, level)
