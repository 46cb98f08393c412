"""What a long search remembers of the sets that it has tested, as the Apriori algorithm does.

Every subset of a shattered set passes the test of ``kernels.py``, whose outcome depends only on
the subset. A frame has tested its own chosen splits with each pair of its candidates. When it
chooses one more, the sets that have the new split in place of any earlier one were tested before,
in other frames. So a pair is ruled out if it failed in any of those.

``excluded`` has a row for each set of k splits, for each k from 2 until there are too many. The row
has later splits that are in no solution with that set, and is empty if nothing is known. On a
circle it also has those too far on for a list that starts with the set's first split. A list that
reads the row starts there or earlier, so they are too far on for it as well.

Sets are numbered by the combinatorial number system, from the last split down:
``binomials[k, split]`` is the number of sets of k later splits, and ``binomials[k, -1]`` is the
first row for sets of k.
"""

from math import comb

import numpy as np

from ...core.config import settings
from ...runtime.bitset import ONE, lowest_bit
from ...runtime.jit import inlined
from .cells import CHOSEN, SPLITS, WANTED, SetWorker

MOST_WORDS = 1 << 20  # of ``excluded``, for each thread: 8 MB


def remembering(worker: SetWorker) -> SetWorker:
    """The same search, which from now on remembers as many sizes of set as fit."""
    splits, words = worker.partners.shape[1:]
    most = min(MOST_WORDS, settings.memory >> 8) // words
    binomials = [np.ones(splits + 1, np.int64), np.arange(splits - 1, -2, -1)]
    rows = 0
    # The sets with only one split missing are never read.
    for size in range(2, worker.state[WANTED] - 1):
        if not splits or rows + comb(splits, size) > most:
            break
        sets = np.cumsum(binomials[-1][splits - 1 : 0 : -1])[::-1]  # by Pascal's rule
        binomials.append(np.concatenate((sets, [0, rows])))
        rows += comb(splits, size)
    excluded = np.zeros((rows, words), np.uint64)
    return worker._replace(binomials=np.array(binomials), excluded=excluded)


@inlined
def is_remembered(worker: SetWorker, level: int) -> bool:
    """Whether ``excluded`` has rows for a frame's chosen splits with one of its candidates."""
    return 2 <= level + 1 < len(worker.binomials)


@inlined
def last_row(worker: SetWorker, level: int, left_out: int) -> int:
    """The splits chosen up to this level, less one, and a later split x have this row minus x."""
    size, splits = level + 1, worker.state[SPLITS]
    row = worker.binomials[np.uint64(size), np.uint64(splits)] + splits - 1
    for at in range(level):
        chosen = worker.frames[np.uint64(at + (at >= left_out)), CHOSEN]
        row += worker.binomials[np.uint64(size - at), np.uint64(chosen)]
    return row


@inlined
def inherit_partners(worker: SetWorker, level: int) -> None:
    """Give each candidate of the next frame the partners that are not yet ruled out."""
    candidates, rows = worker.candidates[level + 1], worker.scratch
    old, new = worker.partners[level], worker.partners[level + 1]
    others = level if is_remembered(worker, level) else 0
    for left_out in range(others):
        rows[np.uint64(left_out)] = last_row(worker, level, left_out)
    for word in range(len(candidates)):
        rest = candidates[word]
        while rest:
            split = 64 * word + lowest_bit(rest)
            rest &= rest - ONE
            for at in range(np.uint64(len(candidates))):
                partners = old[np.uint64(split), at]
                for left_out in range(np.uint64(others)):
                    partners &= ~worker.excluded[np.uint64(rows[left_out] - split), at]
                new[np.uint64(split), at] = partners
