"""One subset from each orbit of a permutation group, by orderly generation (Read; Faradzev).

A subset is kept if, as a rising list, it comes first in its orbit. Dropping the last element of
such a list leaves another, so a depth-first search that extends only those lists finds them all.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...core.config import require_memory
from ...core.run import Run
from ...runtime.jit import hot

BLOCK = 256
"""Group members per pass: enough to vectorise, and few enough to reject most subsets early."""
TOP = np.uint32(1 << 31)


class _Backtracking(NamedTuple):
    """``images[x, g]`` is where g takes x, and the first g is the identity.

    ``heads[d, g]`` has the elements below 32 in the image of ``chosen[:d]``, with 0 as the highest
    bit, so a larger head means an earlier list. ``place`` is the depth and the next candidate.
    """

    images: np.ndarray
    bits: np.ndarray
    heads: np.ndarray
    chosen: np.ndarray
    scratch: np.ndarray
    place: np.ndarray


@hot
def _image_is_earlier(state: _Backtracking, length: int, g: int) -> bool:
    image = state.scratch
    for i in range(length):
        x, j = state.images[state.chosen[i], g], i
        while j and image[j - 1] > x:
            image[j] = image[j - 1]
            j -= 1
        image[j] = x
    for i in range(length):
        if image[i] != state.chosen[i]:
            return bool(image[i] < state.chosen[i])
    return False


@hot
def _comes_first(state: _Backtracking, depth: int) -> bool:
    """Whether ``chosen[:depth + 1]`` comes first in its orbit. If so, its heads are filled in."""
    last = state.chosen[depth]
    before, added, after = state.heads[depth], state.bits[last], state.heads[depth + 1]
    own = np.uint32(before[0] | added[0])
    for start in range(0, len(before), BLOCK):
        old, new, both = before[start : start + BLOCK], added[start:], after[start:]
        largest = np.uint32(0)
        for g in range(len(old)):
            head = np.uint32(old[g] | new[g])
            both[g] = head
            largest = max(largest, head)
        if largest > own:
            return False
    # With every element below 32, an equal head is an equal subset.
    if last >= 32:
        for g in range(1, len(after)):
            if after[g] == own and _image_is_earlier(state, depth + 1, g):
                return False
    return True


@hot
def _advance(state: _Backtracking, found: np.ndarray, count: int, budget: int) -> int:
    """Write subsets from row ``count`` on. Returns the new count; depth -1 marks the end."""
    size, elements = len(state.chosen), len(state.images)
    depth, candidate = state.place[0], state.place[1]
    while depth >= 0 and count < len(found) and budget > 0:
        budget -= 1
        if candidate > elements - size + depth:
            depth -= 1
            candidate = state.chosen[max(depth, 0)] + 1
            continue
        state.chosen[depth] = candidate
        candidate += 1
        if _comes_first(state, depth):
            if depth + 1 < size:
                depth += 1
            else:
                for i in range(size):
                    found[count, i] = state.chosen[i]
                count += 1
    state.place[0], state.place[1] = depth, candidate
    return count


def representatives(
    run: Run[Any], images: np.ndarray, size: int, rows: int
) -> Iterator[np.ndarray]:
    """A subset of this size from each orbit, as rising rows, in arrays of ``rows`` rows.

    ``images`` is uint16, with a column for every member of the group and the identity first.
    """
    elements, order = images.shape
    if 2 * size > elements:
        # Complements have the same orbits, and the search for them is shallower.
        for missing in representatives(run, images, elements - size, rows):
            present = np.ones((len(missing), elements), bool)
            present[np.arange(len(missing))[:, None], missing] = False
            yield (np.flatnonzero(present) % elements).astype(np.int32).reshape(-1, size)
        return
    if size == 0:
        yield np.zeros((1, 0), np.int32)
        return
    require_memory(4 * order * (elements + size), "listing one class from each orbit")
    heads, chosen = np.zeros((size + 1, order), np.uint32), np.zeros(size, np.int32)
    state = _Backtracking(
        images, TOP >> images, heads, chosen, chosen.copy(), np.zeros(2, np.int64)
    )
    budgets = run.budgets(max(1, (1 << 20) // order))
    while state.place[0] >= 0:
        found, count = np.empty((rows, size), np.int32), 0
        while count < rows and state.place[0] >= 0:
            count = _advance(state, found, count, min(next(budgets), (1 << 28) // (order + 64)))
        if count:
            yield found[:count]
