"""A given number of splits whose sides meet in every combination, by backtracking.

The search lists sets of splits as rising lists. The splits chosen so far cut the rows into
*cells*. With k splits still missing, each cell must yet fall into 2**k parts, so a split stays a
candidate only if both of its sides have 2**(k - 1) rows in every cell. With k = 1 that is the
definition, and no shattered set ever fails the test, so the search is sound and complete.

A frame tries its candidates from the last to the first, each with those after it. So by the time
that it descends, it knows which pairs of the later ones pass together, and passes that down:
a pair that fails cannot pass once the cells are cut further.

The n splits lie on a line or on a circle. On a line, only the first set in each orbit of the
table's symmetries need be reached. On a circle, a list of d splits may start at any of them, and
the cycle lemma gives a start from which, for every j, the j-th next one is at most j n / d further
on. (Number their places p(i), with p(i + d) = p(i) + n. Then p(i) - i n / d has period d; start
where it is largest.) So only such lists are tried. They have far fewer prefixes: of all sets of j
splits, about (j / d)**(j - 1). Copies of the first splits follow the last, so a list still rises.
"""

import numpy as np

from ...runtime.bitset import (
    ZERO,
    bit,
    lowest_bit,
)
from ...runtime.jit import hot, kernel
from ...runtime.status import NO, OPEN, YES
from ...solvers.splits import Sides
from ..backtracking import takes_task
from .cells import (
    CELLS,
    CHOSEN,
    END,
    LEVEL,
    MIRRORED,
    SPLITS,
    TAKEN,
    TESTED,
    WAITING,
    WANTED,
    SetWorker,
    cut_cells,
    new_worker,
    reach,
    repack_cells,
    sort_cells,
)
from .pairs import may_have_clique, next_batch, previous
from .subsets import inherit_partners

# These change only the speed.
_ORDERLY_LEVELS = 3  # the test costs a pass over the group, and near the root it cuts the most
_REPACK_SPARE = 12  # repacking costs several children, so it needs so many spare candidates
_LAST_REPACK_SPARE = 32  # likewise where only pairs are left to test


@hot
def _comes_first(chosen: np.ndarray, images: np.ndarray) -> bool:
    """Whether no symmetry takes these rising splits to a set that is earlier as a rising list.

    The first set of an orbit has no prefix that fails this (Read's orderly generation).
    """
    for number in range(len(images)):
        least_new, kept = len(images[number]), ZERO
        for split in chosen:
            moved, new = images[number, split], True
            for at in range(len(chosen)):
                if chosen[at] == moved:
                    new, kept = False, kept | bit(at)
            least_new = min(least_new, moved) if new else least_new
        # The earlier of two sets is the one with the least element that the other lacks.
        lost = lowest_bit(~kept)
        if lost < len(chosen) and least_new < chosen[lost]:
            return False
    return True


@hot
def advance(worker: SetWorker, next_task: np.ndarray, images: np.ndarray, budget: int) -> int:
    """Search for about ``budget`` word operations. Returns YES, NO, or OPEN to be called again.

    After YES the frames hold the splits, and another call goes on to the next set. Workers that
    share ``next_task`` divide the first splits between them. ``images[g, split]`` is where a
    symmetry takes a split; of the sets in an orbit, one is then enough.
    """
    level, wanted, paired = worker.state[LEVEL], worker.state[WANTED], worker.partners.shape[1] > 0
    answer = OPEN
    while budget > 0:
        frame, missing = worker.frames[level], wanted - level - 1
        if missing == 0:  # a candidate at the last level cuts every cell in two
            frame[CHOSEN] = previous(worker.candidates[level], frame[CHOSEN])
            if frame[CHOSEN] >= 0:
                answer = YES
                break
        elif frame[TAKEN] == frame[WAITING]:
            budget -= next_batch(worker, level)
        if frame[TAKEN] == frame[WAITING]:
            if level == 0:
                answer = NO
                break
            level -= 1
            continue
        number = frame[TAKEN]
        split, left = worker.batch[level, 0, number], worker.batch[level, 1, number]
        frame[CHOSEN], frame[TAKEN] = split, number + 1
        if left < missing:
            continue
        for word in range(worker.candidates.shape[1]):
            worker.candidates[level + 1, word] = worker.passed[level, number, word]
        if paired and missing > 1:
            inherit_partners(worker, level)
            if not may_have_clique(worker, level, missing):
                continue
        if level == 0 and not takes_task(worker.state, next_task):
            continue
        if level < _ORDERLY_LEVELS and len(images):
            budget -= 8 * len(images) * (level + 1)
            if not _comes_first(worker.frames[: level + 1, CHOSEN], images):
                continue
        level += 1
        child = worker.frames[level]
        child[END], child[CELLS], child[CHOSEN] = frame[END], 2 * frame[CELLS], worker.state[SPLITS]
        child[TESTED] = reach(worker, worker.frames[0, CHOSEN], level)
        child[WAITING] = child[TAKEN] = 0
        if level == 1 and worker.state[MIRRORED]:
            # The first split's high side has just the opposites of its low side's patterns, so
            # one side shatters the other splits exactly if both do.
            child[CELLS] = 1
        if missing > 1:
            budget -= 16 * cut_cells(worker, level - 1)
            sort_cells(worker, level)
            if left >= missing + (_REPACK_SPARE if missing > 2 else _LAST_REPACK_SPARE):
                repack_cells(worker, level, split)
    worker.state[LEVEL] = level
    return answer


@kernel
def quick_answer(sides: Sides, wanted: int, boundary: int, budget: int) -> int:
    """YES, NO, or OPEN if it takes more than ``budget`` to tell."""
    if sides.size >> wanted == 0 or sides.splits < wanted:
        return NO
    if wanted == 0:
        return YES
    worker = new_worker(sides, wanted, boundary, np.bool_(False), np.int64(1))
    return advance(worker, np.zeros(1, np.int64), np.empty((0, 0), np.int32), budget)
