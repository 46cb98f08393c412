"""The most non-empty leaves that a tree of two-way splits of a given depth can make of a set.

    L(S, 0) = 1,   L(S, d) = the maximum over splits of L(one side, d - 1) + L(the other, d - 1).

It is a memoised branch and bound on that recursion, on an explicit stack. It is complete: a split
is skipped only if L(S, d) <= min(|S|, 2^d), or its smaller side's value, shows that it cannot beat
the best so far.

A question has a floor: its answer is exact if it is above the floor, and else only an upper bound.
A set's memo key is the sides that contain it, whose intersection it is, and then its depth. What is
found for a set is stored for its images under the table's symmetries too.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.bitset import ZERO, bit, count_within, popcount
from ...runtime.jit import hot
from ...runtime.memo import recall, remember, remember_images
from ...runtime.status import OPEN

# The fields of ``state``: the top of the stack, the root's answer, the one split that the root may
# use, the best that it has tried, or -1, and the budget that was left with the answer.
LEVEL, ANSWER, ONLY, CHOSEN, UNSPENT = range(5)

# In place of a split for ONLY. With CHOOSE, the root looks for its best split even if its value is
# known. If CHOSEN then stays -1, the most even split is a best one.
ANY, CHOOSE = -1, -2

# The fields of a frame. DEPTH, FLOOR and SIZE are the question, and MOST bounds its answer. BEST is
# the most leaves reached, and CAP the most that a split tried so far could reach. LIVE splits part
# the set, of which TRIED are done. SMALL is the value of the current split's smaller side, or 0
# until it is known.
DEPTH, FLOOR, SIZE, MOST, BEST, CAP, LIVE, TRIED, SMALL = range(9)


class LeafState(NamedTuple):
    state: np.ndarray
    frames: np.ndarray
    masks: np.ndarray  # [level]: the set
    counts: np.ndarray  # [level, split]: the members of the set on the split's side 1
    splits: np.ndarray  # [level]: the smaller side's size, times 2^32, less the split's number
    keys: np.ndarray  # [level]: the set's memo key


def new_leaf_state(depth: int, words: int, width: int) -> LeafState:
    return LeafState(
        np.zeros(5, np.int64),
        np.zeros((depth + 2, 9), np.int64),
        np.empty((depth + 2, words), np.uint64),
        np.empty((depth + 2, width), np.int64),
        np.empty((depth + 2, width), np.int64),
        np.empty((depth + 2, 1 + (2 * width + 63) // 64), np.uint64),
    )


@hot
def _at_most(size: int, depth: int) -> int:
    return min(size, 1 << min(depth, 62))


@hot
def _side(split: int) -> int:
    """The size of the smaller side, from an entry of ``splits``."""
    return (split + (1 << 32) - 1) >> 32


@hot
def _number(split: int) -> int:
    """The split's number, from an entry of ``splits``."""
    return (_side(split) << 32) - split


@hot
def _bring_forward(splits: np.ndarray, place: int, live: int) -> None:
    """Put the most even of the remaining splits at this place."""
    best = place
    for other in range(place + 1, live):
        best = other if splits[other] > splits[best] else best
    splits[place], splits[best] = splits[best], splits[place]


@hot
def _known(memo: np.ndarray, key: np.ndarray) -> int:
    """A stored answer << 1, with a last bit that says "exact", or 0. Shallow ones are not kept."""
    return recall(memo, key) & ((1 << 40) - 1) if key[-1] > 2 else 0  # above these is the depth


@hot
def _settles(known: int, floor: int) -> bool:
    return known != 0 and (known & 1 == 1 or known >> 1 <= floor)


@hot
def _enter(table: np.ndarray, stack: LeafState, memo: np.ndarray, level: int) -> int:
    """The answer to this level's question if it needs no search, and else OPEN."""
    frame, mask, counts = stack.frames[level], stack.masks[level], stack.counts[level]
    depth, floor, size, width = frame[DEPTH], frame[FLOOR], frame[SIZE], len(counts)
    only = stack.state[ONLY] if level == 0 else ANY
    most = _at_most(size, depth)
    # Distinct rows can be split off one a level, so a bound of at most depth + 1 is reached.
    if only < 0 and (most <= depth + 1 or most <= floor):
        return most
    key, splits, live = stack.keys[level], stack.splits[level], 0
    # ``_descend`` has left the set's key, unless more sides contain it. Then no set has that key.
    known = _known(memo, key) if level else 0
    if _settles(known, floor):
        return known >> 1
    count_within(table, width, mask, counts)
    for word in range(len(key)):
        key[word] = ZERO
    key[-1] = depth
    for split in range(width):
        smaller = min(counts[split], size - counts[split])
        if not smaller:
            side = 2 * split + (counts[split] > 0)
            key[side >> 6] |= bit(side)
        elif only < 0 or split == only:
            splits[live] = (smaller << 32) - split
            live += 1
    if only < 0:
        # Every path has room for all the splits, which tell all the rows apart.
        if live <= depth:
            return size
        # On the path that keeps to the larger sides, each split sheds at most its smaller side.
        shed = 1
        for place in range(depth):
            _bring_forward(splits, place, live)
            shed += _at_most(_side(splits[place]), depth - 1 - place)
        most = min(most, shed)
        if most <= depth + 1 or most <= floor:
            return most
        known = _known(memo, key)
        if only == CHOOSE and known & 1:
            frame[FLOOR] = (known >> 1) - 1
        elif _settles(known, floor):
            return known >> 1
        most = known >> 1 if known else most
    frame[MOST], frame[LIVE], frame[TRIED], frame[SMALL] = most, live, 0, 0
    frame[BEST] = frame[CAP] = depth + 1 if only < 0 else 0
    return OPEN


@hot
def _descend(table: np.ndarray, stack: LeafState, level: int, floor: int) -> None:
    """Put the question about the next side of the current split on the next level."""
    frame, width = stack.frames[level], stack.counts.shape[1]
    entry = stack.splits[level, frame[TRIED]]
    split = _number(entry)
    # The smaller side goes first, since its exact value raises the floor of the larger.
    takes_ones = (stack.counts[level, split] == _side(entry)) == (frame[SMALL] == 0)
    flip, size = ZERO if takes_ones else ~ZERO, 0
    for word in range(stack.masks.shape[1]):
        kept = stack.masks[level, word] & (table[word * width + split] ^ flip)
        stack.masks[level + 1, word] = kept
        size += popcount(kept)
    below, key, side = stack.frames[level + 1], stack.keys[level + 1], 2 * split + takes_ones
    for word in range(len(key)):
        key[word] = stack.keys[level, word]
    key[-1] = frame[DEPTH] - 1
    key[side >> 6] |= bit(side)
    below[DEPTH], below[FLOOR], below[SIZE] = frame[DEPTH] - 1, floor, size


@hot
def _resume(
    table: np.ndarray,
    stack: LeafState,
    memo: np.ndarray,
    images: np.ndarray,
    level: int,
    answer: int,
) -> int:
    """Take the last side's answer, if any. Returns this level's, or OPEN after ``_descend``."""
    frame, splits = stack.frames[level], stack.splits[level]
    depth, size, floor = frame[DEPTH], frame[SIZE], max(frame[FLOOR], frame[BEST])
    if answer != OPEN:
        if frame[SMALL]:
            total = frame[SMALL] + answer
        else:
            total = answer + _at_most(size - _side(splits[frame[TRIED]]), depth - 1)
            if total > floor:
                frame[SMALL] = answer
                _descend(table, stack, level, floor - answer)
                return OPEN
        if total > floor:
            frame[BEST] = floor = total
            if not level:
                stack.state[CHOSEN] = _number(splits[frame[TRIED]])
        frame[CAP], frame[SMALL] = max(frame[CAP], total), 0
        frame[TRIED] += 1
    if frame[TRIED] < frame[LIVE] and frame[BEST] < frame[MOST]:
        _bring_forward(splits, frame[TRIED], frame[LIVE])
        smaller = _side(splits[frame[TRIED]])
        larger = _at_most(size - smaller, depth - 1)
        if _at_most(smaller, depth - 1) + larger > floor:
            _descend(table, stack, level, floor - larger)
            return OPEN
        # Less even splits have no larger bound.
        frame[CAP] = max(frame[CAP], _at_most(smaller, depth - 1) + larger)
    answer = min(frame[CAP], frame[MOST])
    if depth > 2 and (level or stack.state[ONLY] < 0):
        key, value = stack.keys[level], depth << 40 | answer << 1 | (answer == frame[BEST])
        remember(memo, key, value)
        # For a shallow set, writing many images would cost more than searching those that are met.
        if len(images) >> min(depth, 62) == 0:
            remember_images(memo, key, value, images, stack.keys[level + 1])
    return answer


@hot
def begin(stack: LeafState, mask: np.ndarray, depth: int, floor: int, only: int) -> None:
    """Ask about a set. ``only`` is ANY, CHOOSE, or a split that parts the set."""
    size = 0
    for word in range(len(mask)):
        stack.masks[0, word] = mask[word]
        size += popcount(mask[word])
    frame = stack.frames[0]
    frame[DEPTH], frame[FLOOR], frame[SIZE] = depth, floor, size
    stack.state[LEVEL], stack.state[ANSWER], stack.state[ONLY] = 0, OPEN, only
    stack.state[CHOSEN] = -1


@hot
def advance(
    table: np.ndarray, stack: LeafState, memo: np.ndarray, images: np.ndarray, budget: int
) -> int:
    """The answer, or OPEN if the budget ran out. ``table`` is laid out for ``count_within``."""
    level, cost = stack.state[LEVEL], stack.counts.shape[1]
    while budget > 0:
        budget -= 16 + cost * (stack.masks.shape[1] + stack.frames[level, DEPTH]) // 4
        answer = _enter(table, stack, memo, level)
        if answer == OPEN:
            answer = _resume(table, stack, memo, images, level, answer)
        while answer != OPEN:
            if not level:
                stack.state[ANSWER], stack.state[UNSPENT] = answer, budget
                return answer
            level -= 1
            answer = _resume(table, stack, memo, images, level, answer)
        level += 1
    stack.state[LEVEL] = level
    return OPEN


class Listing(NamedTuple):
    """A tree of splits that is being listed: a node, then its larger side, then its smaller."""

    state: np.ndarray  # the nodes listed, the sets pending, and whether the last has been asked
    masks: np.ndarray  # [pending set]
    depths: np.ndarray  # [pending set]: the depth that is left for it
    nodes: np.ndarray  # [node]: its split, or -1 for a leaf, and the depth that is left


LISTED, PENDING, ASKED = range(3)


def new_listing(everything: np.ndarray, size: int, depth: int) -> Listing:
    masks = np.empty((depth + 1, len(everything)), np.uint64)
    masks[0], nodes = everything, np.empty((2 * size, 2), np.int64)
    return Listing(np.array([0, 1, 0]), masks, np.full(depth + 1, depth), nodes)


@hot
def _list_node(table: np.ndarray, stack: LeafState, listing: Listing, split: int) -> None:
    """List the set just asked about, with this split, or the most even for -1. Its sides follow."""
    state, counts, size = listing.state, stack.counts[0], stack.frames[0, SIZE]
    top, width = state[PENDING] - 1, len(counts)
    depth = listing.depths[top]
    if depth and size > 1:
        count_within(table, width, stack.masks[0], counts)
        if split < 0:
            split = 0
            for other in range(width):
                if abs(2 * counts[other] - size) < abs(2 * counts[split] - size):
                    split = other
        flip = ZERO if 2 * counts[split] > size else ~ZERO
        for word in range(stack.masks.shape[1]):
            larger = stack.masks[0, word] & (table[word * width + split] ^ flip)
            listing.masks[top, word] ^= larger
            listing.masks[top + 1, word] = larger
        listing.depths[top] = listing.depths[top + 1] = depth - 1
        state[PENDING] += 2
    listing.nodes[state[LISTED], 0], listing.nodes[state[LISTED], 1] = split, depth
    state[LISTED], state[PENDING], state[ASKED] = state[LISTED] + 1, state[PENDING] - 1, False


@hot
def list_tree(
    table: np.ndarray,
    stack: LeafState,
    memo: np.ndarray,
    images: np.ndarray,
    listing: Listing,
    root: int,
    greedy: bool,
    budget: int,
) -> bool:
    """Go on listing a tree with this root, or ANY, and say whether it is complete.

    Each other node has the most even of the best splits, or if ``greedy`` of all splits. So the
    tree does not depend on the memo.
    """
    state = listing.state
    while state[PENDING]:
        top, is_given = state[PENDING] - 1, root != ANY and not state[LISTED]
        if not state[ASKED]:
            depth = 0 if greedy or is_given else listing.depths[top]
            begin(stack, listing.masks[top], depth, np.int64(0), np.int64(CHOOSE))
            state[ASKED] = True
        if advance(table, stack, memo, images, budget) == OPEN:
            return False
        budget = stack.state[UNSPENT]
        _list_node(table, stack, listing, root if is_given else stack.state[CHOSEN])
    return True
