"""What a search for irredundant families keeps."""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ONE, bit, fill_first, lowest_bit, popcount, words_for
from ...runtime.jit import inlined, kernel
from ...solvers.literals import Literals

# The fields of ``state``.
LEVEL = 0  # the size of the family in hand
ENTERED = 1  # 1 once the candidates at this level are filtered and coloured
BEST = 2  # the size to beat
HOLLOW = 3  # 1 if the family must have no common row, and 0 if it must have one
ORDER = 4  # one of the three below
RANK = 5  # that of the node in hand
FOUND = 6  # the size of this worker's last find
FOUND_AT = 7  # and its rank

# The order in which a node tries its candidates.
DIVE = 0  # the largest sets first, with no bound but their number; it finds large families early
BY_SIZE = 1  # those with the fewest common rows first
BY_CONFLICTS = 2  # those that are compatible with the fewest others first, and ties by size


class FamilySearch(NamedTuple):
    """The sets, then one worker's path from the root, then scratch space."""

    state: np.ndarray
    members: np.ndarray  # [set, word]: its rows
    holders: np.ndarray  # [row, word]: the sets that hold it
    common: np.ndarray  # [level, word]: the rows in every member of the family
    private: np.ndarray  # [level, word]: the rows that just one member lacks
    candidates: np.ndarray  # [level, place]: the sets that may be added, tried from the last
    colours: np.ndarray  # [level, place]: the most that the candidates up to here can add
    groups: np.ndarray  # [set]: at the last node, its colour, or else ~s if in the circuit of set s
    remaining: np.ndarray  # [level]: the number of candidates not yet tried
    chosen: np.ndarray  # [level]: the member that was added there
    best: np.ndarray  # the first state[FOUND] are the last find
    allowed: np.ndarray  # two bitsets of sets; ``_mark_allowed`` leaves its answer in the first
    scratch: np.ndarray  # the non-zero words of ``common``, and a number for each set
    orbits: np.ndarray  # [group, set]: the name of its orbit; no rows if there are no symmetries
    stabilisers: np.ndarray  # [set]: a group that fixes it, or -1; group 0 is the whole
    taken: np.ndarray  # shared: the highest rank that a worker has taken


@inlined
def add_member(search: FamilySearch, level: int, to: int, side: int) -> None:
    """Work out the common and private rows at ``to``: those at ``level``, with one more member."""
    for word in range(search.common.shape[1]):
        common, rows = search.common[level, word], search.members[side, word]
        search.common[to, word] = common & rows
        search.private[to, word] = (search.private[level, word] & rows) | (common & ~rows)


@kernel
def new_search(sets: Literals, hollow: bool, order: int) -> FamilySearch:
    size, width, words = sets.size, len(sets.columns), words_for(sets.size)
    levels = min(len(sets.starts), size) + 2  # no node reaches the last, which is scratch space
    search = FamilySearch(
        state=np.zeros(FOUND_AT + 1, np.int64),
        members=np.empty((width, words), np.uint64),
        holders=np.zeros((size, words_for(width)), np.uint64),
        common=np.zeros((levels, words), np.uint64),
        private=np.zeros((levels, words), np.uint64),
        candidates=np.empty((levels, width), np.int32),
        colours=np.empty((levels, width), np.int32),
        groups=np.zeros(width, np.int32),
        remaining=np.zeros(levels, np.int64),
        chosen=np.zeros(levels, np.int64),
        best=np.zeros(levels, np.int64),
        allowed=np.zeros((2, words_for(width)), np.uint64),
        scratch=np.zeros((2, max(width, words) + 1), np.int64),
        orbits=np.empty((0, width), np.int64),
        stabilisers=np.full(width, -1),
        taken=np.zeros(1, np.uint64),
    )
    search.state[HOLLOW], search.state[ORDER] = hollow, order
    search.remaining[0] = width
    fill_first(search.common[0], size)
    members, holders = search.members, search.holders
    # A counting sort: the smallest sets come first for a dive, and otherwise the largest.
    keys, starts = search.scratch[0], np.zeros(size + 2, np.int64)
    for side in range(width):
        count = 0
        for word in range(words):
            members[side, word] = rows = sets.table[word * width + side]
            count += popcount(rows)
            while rows:
                holders[64 * word + lowest_bit(rows), side >> 6] |= bit(side)
                rows &= rows - ONE
        keys[side] = count if order == DIVE else size - count
        starts[keys[side] + 1] += 1
    for key in range(size):
        starts[key + 1] += starts[key]
    for side in range(width):
        search.candidates[0, starts[keys[side]]] = side
        starts[keys[side]] += 1
    return search
