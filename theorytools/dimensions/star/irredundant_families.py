"""Largest irredundant families of sets, by branch and bound with a colouring bound.

A family is *irredundant* if leaving out any one set makes the intersection larger: each member
has a *private* row, which it alone lacks. A star is such a family of the sets {f : f(x) = y} that
has a *common* row, and a hollow star is one that has none.

A proper subfamily of either is irredundant and has a common row. So a depth-first search that adds
candidates in a fixed order, and extends only such families, finds them all. As in searches for a
maximum clique, it colours the candidates greedily so that no two of one colour can both be
added, and the number of colours bounds what a node can gain.

All workers go through the top two levels, and the first to come to a node below them takes it.
Each node has the *rank* of its place on those levels. Of the largest families the one of least
rank is kept, which is the one that a single worker would find.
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

# The fields of ``state``.
LEVEL = 0  # the size of the family in hand
ENTERED = 1  # 1 once the candidates at this level are filtered and coloured
BEST = 2  # the size to beat
HOLLOW = 3  # 1 if the family must have no common row, and 0 if it must have one
COLOURS = 4  # 1 if the colouring bound is used
RANK = 5  # that of the node in hand
FOUND = 6  # the size of this worker's last find
FOUND_AT = 7  # and its rank

FIRST_BUDGET = QUICK_BUDGET = 1 << 18
"""Word operations, well under a millisecond: for a first slice, and for all of a small class."""

_MOST_COLOURING = 1 << 25
"""A node is not coloured if that could take more word operations, since it cannot be paused."""


class FamilySearch(NamedTuple):
    """The sets, then one worker's path from the root, then scratch space."""

    state: np.ndarray
    members: np.ndarray  # [set, word]: its rows
    holders: np.ndarray  # [row, word]: the sets that hold it
    common: np.ndarray  # [level, word]: the rows in every member of the family
    private: np.ndarray  # [level, word]: the rows that just one member lacks
    candidates: np.ndarray  # [level, place]: the sets that may be added, tried from the last
    colours: np.ndarray  # [level, place]: the most that the candidates up to here can add
    remaining: np.ndarray  # [level]: the number of candidates not yet tried
    chosen: np.ndarray  # [level]: the member that was added there
    best: np.ndarray  # the first state[FOUND] are the last find
    allowed: np.ndarray  # two bitsets of sets; ``_mark_allowed`` leaves its answer in the first
    scratch: np.ndarray  # the non-zero words of ``common``, and a list of sets
    taken: np.ndarray  # shared: the highest rank that a worker has taken


@kernel
def new_search(sets: Literals, hollow: bool, colours: bool) -> FamilySearch:
    """Without ``colours`` the largest sets are tried first, which finds large families early."""
    size, width, words = sets.size, len(sets.columns), words_for(sets.size)
    levels = min(len(sets.starts), size) + 2
    search = FamilySearch(
        state=np.zeros(FOUND_AT + 1, np.int64),
        members=np.empty((width, words), np.uint64),
        holders=np.zeros((size, words_for(width)), np.uint64),
        common=np.zeros((levels, words), np.uint64),
        private=np.zeros((levels, words), np.uint64),
        candidates=np.empty((levels, width), np.int32),
        colours=np.empty((levels, width), np.int32),
        remaining=np.zeros(levels, np.int64),
        chosen=np.zeros(levels, np.int64),
        best=np.zeros(levels, np.int64),
        allowed=np.zeros((2, words_for(width)), np.uint64),
        scratch=np.zeros((2, max(width, words) + 1), np.int64),
        taken=np.zeros(1, np.uint64),
    )
    search.state[HOLLOW], search.state[COLOURS] = hollow, colours
    search.remaining[0] = width
    fill_first(search.common[0], size)
    members, holders = search.members, search.holders
    order, priority = search.candidates[0], search.scratch[0]
    for side in range(width):
        for word in range(words):
            members[side, word] = rows = sets.table[word * width + side]
            priority[side] += popcount(rows) if colours else -popcount(rows)
            while rows:
                holders[64 * word + lowest_bit(rows), side >> 6] |= bit(side)
                rows &= rows - ONE
        place = side  # an insertion sort, by falling priority
        while place and priority[order[place - 1]] < priority[side]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = side
    return search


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
def _compatible(common: np.ndarray, a: np.ndarray, b: np.ndarray, words: np.ndarray) -> bool:
    """Whether both sets can join the family, each with a private row, and leave a common row."""
    both, first, second = ZERO, ZERO, ZERO
    for word in words:
        x, y = common[word] & a[word], common[word] & b[word]
        both, first, second = both | (x & y), first | (x & ~y), second | (y & ~x)
        if both and first and second:
            return True
    return False


@hot
def _colour(search: FamilySearch, level: int, words: np.ndarray) -> None:
    """Sort the candidates by colour. No two of one colour are compatible."""
    count, common = search.remaining[level], search.common[level]
    candidates, colours, waiting = (
        search.candidates[level],
        search.colours[level],
        search.scratch[1],
    )
    for place in range(count):
        waiting[place], colours[place] = candidates[place], place + 1
    if not search.state[COLOURS] or count * count * len(words) > _MOST_COLOURING:
        return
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
                candidates[done], colours[done] = side, colour
                done += 1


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
    _colour(search, level, words[:used])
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
def advance(search: FamilySearch, ceiling: int, budget: int) -> bool:
    """Search for about ``budget`` word operations. Says if the best family is now a largest."""
    state = search.state
    while budget > 0 and state[BEST] < ceiling:
        level = state[LEVEL]
        if not state[ENTERED]:
            state[ENTERED] = 1
            count = search.remaining[level]
            budget -= (
                50 + (count * (1 + count * state[COLOURS]) + 8 * level) * search.common.shape[1]
            )
            _enter(search, level)
        place = search.remaining[level] - 1
        if place < 0 or level + search.colours[level, place] <= state[BEST]:
            if level == 0:
                return True
            state[LEVEL] -= 1
            continue
        side = search.chosen[level] = search.candidates[level, place]
        search.remaining[level] = search.remaining[level + 1] = place
        if level < 2 and not _take(search, level, place):
            budget -= 10
            continue
        for earlier in range(place):
            search.candidates[level + 1, earlier] = search.candidates[level, earlier]
        for word in range(search.common.shape[1]):
            common, rows = search.common[level, word], search.members[side, word]
            search.common[level + 1, word] = common & rows
            search.private[level + 1, word] = (search.private[level, word] & rows) | (
                common & ~rows
            )
        state[LEVEL], state[ENTERED] = level + 1, 0
    return state[BEST] >= ceiling


def largest_irredundant(
    run: Run[Any], sets: Literals, hollow: bool, describe: Callable[[list[int]], Any]
) -> None:
    """Report the size of a largest family. ``run`` must have whole bounds on both sides."""
    width, levels = len(sets.columns), min(len(sets.starts), sets.size) + 2
    need = 8 * levels * (width + sets.size // 32 + 4) + width * sets.size // 4
    require_memory(need, f"searching {width} labelled points of {sets.size} rows")
    best_size, best_rank = run.lower, -1  # the family that is kept; -1 is before every node

    def size_to_beat(rank: int) -> int:
        """A node before that of the family which is kept needs only to equal it."""
        return int(best_size - (rank < best_rank))

    def settled(workers: list[FamilySearch], done: list[bool]) -> bool:
        nonlocal best_size, best_rank
        for worker in workers:
            size, rank = int(worker.state[FOUND]), int(worker.state[FOUND_AT])
            if size and size > size_to_beat(rank):
                best_size, best_rank = size, rank
                run.bound_below(size, describe(worker.best[:size].tolist()))
        for worker in workers:
            worker.state[BEST] = max(worker.state[BEST], size_to_beat(worker.state[RANK]))
        busy = [worker for worker, over in zip(workers, done) if not over]
        if all(worker.state[LEVEL] for worker in busy):
            # All that is left lies under the root's candidates up to those now being searched.
            bounds = [int(worker.colours[0, worker.remaining[0]]) for worker in busy]
            run.bound_above(max([best_size, *bounds]))
        return not busy or (run.exact and not run.wants_witness)

    def new_worker(colours: bool) -> FamilySearch:
        worker: FamilySearch = new_search(sets, hollow, colours)
        worker.state[BEST] = size_to_beat(0)
        return worker

    def step(worker: FamilySearch, budget: int) -> bool:
        return bool(advance(worker, run.upper, budget))

    # The first pass is a dive of fixed length, so that the witness is the same on any machine.
    dive = new_worker(False)
    for _ in range(4 + levels * width * len(sets.table) // FIRST_BUDGET):
        if run.exact or settled([dive], [step(dive, FIRST_BUDGET)]):
            return
        run.tick()
    if not run.exact:
        best_size, best_rank = run.lower, -1
        first = new_worker(True)

        def join(_: int) -> FamilySearch:
            return new_worker(True)._replace(taken=first.taken)

        work_together(run, FIRST_BUDGET, first, join, step, settled)


@kernel
def quick_sizes(
    hollow: bool, codes: np.ndarray, starts: np.ndarray, top: int, wanted: np.ndarray
) -> np.ndarray:
    """For each stretch of rows, the largest family of its literals, or -2 if that is hard."""
    sizes = np.empty(len(starts) - 1, np.int64)
    for number in range(len(sizes)):
        rows = codes[starts[number] : starts[number + 1]]
        search = new_search(
            pack_literals(rows, top, wanted, np.bool_(False)), hollow, np.bool_(True)
        )
        done = advance(search, len(rows), np.int64(QUICK_BUDGET))
        sizes[number] = (search.state[BEST] if len(rows) else -1) if done else -2
    return sizes
