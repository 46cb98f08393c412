"""Null-window alpha-beta search for trees and queries, as a game on subclasses.

The *score* of a set V of rows is its value for a tree, and minus its value for queries, whose
weights are negated. Call a side S *proper* if V & S is neither empty nor V. Then for both

    score(V) = max over usable nodes of min over their proper sides S of weight + score(V & S),

except that one row scores 0, and a tree may stop, with 0. A node of a tree is usable if no side is
empty: a side that has all of V has a positive weight, so the node can be repeated below it. A query
is usable if no side has all of V, since the adversary would answer with that side.

Asked about a target, a position answers with a bound: a lower one if that reaches the target, and
else an upper one (Fishburn's fail-soft search). The value of a subclass is never more than that of
the class, so what is learnt of one side passes to the sides that lie within it or contain it.
"""

from typing import Any, NamedTuple

import numpy as np

from ...runtime.bitset import ONE, ZERO, bit, count_within, lowest_bit
from ...runtime.jit import hot, inlined, kernel
from ...runtime.memo import recall, remember
from ...runtime.packed_sets import count
from ...runtime.status import OPEN
from ...solvers.subclass_games.loop import QUICK_BUDGET, begin, resumable
from ...solvers.subclass_games.stack import COUNTED, DEPTH, MOVE, SIDE, SIZE, GameStack
from ...solvers.subclass_games.steps import next_move, push_side

TREE, QUERIES = 1, -1

HUGE = 1 << 60
"""Above every total weight. An answer is a bound plus this, so that it is never ``OPEN``."""

# The fields of ``known``: what is proved of the position at a level.
LOW = 0
HIGH = 1
RULED_OUT = 2  # an upper bound for the nodes that cannot reach the target

ORDER_UNIT = 1 << 16
"""In the order of moves, this much stands for twice the rows, or for the heaviest weight."""


class Rules(NamedTuple):
    """An *edge* is a side of a node. Those of node i start at ``stack.starts[i]``."""

    sign: int  # TREE or QUERIES
    lightest: int  # the weight that is nearest to 0
    sides: np.ndarray  # [edge]
    weights: np.ndarray  # [edge]
    weight_order: np.ndarray  # [edge]: the weight's part in the order of moves
    size_order: np.ndarray  # [number of rows]: its part in that order
    floors: np.ndarray  # [number of rows]: every such set scores at least this
    ceilings: np.ndarray  # [number of rows]: and at most this
    known: np.ndarray  # [level, field]
    lower: np.ndarray  # [level, side]: the position's rows on that side score at least this
    upper: np.ndarray  # [level, side]: and at most this


@kernel
def ceilings_by_size(sign: int, size: int, kinds: np.ndarray) -> np.ndarray:
    """Each kind of node is (m, k, weight): it has k sides, and none weighs more.

    In a tree no row is on more than m sides, so some side has at most m/k of the rows. In a query
    some side has at least 1/k of them.
    """
    ceilings = np.zeros(size + 1, np.int64)
    for rows in range(2, size + 1):
        best = 0 if sign == TREE else -HUGE
        for m, k, weight in kinds:
            left = m * rows // k if sign == TREE else (rows + k - 1) // k
            if left:
                best = max(best, weight + ceilings[left])
        ceilings[rows] = best
    return ceilings


@inlined
def _recalled(stack: GameStack, memo: np.ndarray, level: int, field: int) -> int:
    """The size of the memo's bound, or -1. The key's last word says which bound is meant."""
    key = stack.positions[level]
    key[stack.words] = field
    found = recall(memo, key)
    key[stack.words] = 0
    return found - 1


@hot
def _leave(stack: GameStack, memo: np.ndarray, level: int, bound: int) -> int:
    """Store a bound, by its size, so that the memo evicts the cheap ones first."""
    key = stack.positions[level]
    key[stack.words] = LOW if bound >= stack.frames[level, DEPTH] else HIGH
    remember(memo, key, abs(bound) + 1)
    key[stack.words] = 0
    return bound + HUGE


@inlined
def _enter(stack: GameStack, rules: Rules, memo: np.ndarray, level: int) -> int:
    """Answer from the size or the memo, or else count the sides. The root must find its move."""
    frame, known, rows = stack.frames[level], rules.known[level], stack.positions[level]
    size, target = count(rows[: stack.words]), frame[DEPTH]
    frame[SIZE], frame[COUNTED] = size, 0
    known[LOW], known[HIGH] = rules.floors[size], rules.ceilings[size]
    found = _recalled(stack, memo, level, np.int64(HIGH))
    if found >= 0:
        known[HIGH] = min(known[HIGH], rules.sign * found)
    if known[HIGH] < target:
        return known[HIGH] + HUGE
    found = _recalled(stack, memo, level, np.int64(LOW))
    if found >= 0:
        known[LOW] = max(known[LOW], rules.sign * found)
    if level and known[LOW] >= target:
        return known[LOW] + HUGE
    counts, lower, upper = stack.counts[level], rules.lower[level], rules.upper[level]
    count_within(stack.table, stack.width, rows[: stack.words], counts)
    for side in range(stack.width):
        there = np.uint32(counts[side])
        lower[side], upper[side] = rules.floors[there], rules.ceilings[there]
    frame[COUNTED], known[RULED_OUT] = 1, 0 if rules.sign == TREE else -HUGE
    return OPEN


@hot
def _rate(stack: GameStack, rules: Rules, level: int, first: int, last: int, is_new: bool) -> None:
    """Give these nodes their places in the order of moves, or 0 if they cannot reach the target."""
    counts, upper, scores = stack.counts[level], rules.upper[level], stack.scores[level]
    size, target = stack.frames[level, SIZE], stack.frames[level, DEPTH]
    unusable, ignored = (0, size) if rules.sign == TREE else (size, 0)
    ruled_out = rules.known[level, RULED_OUT]
    for node in range(np.uint64(first), np.uint64(last)):
        if not (is_new or scores[node]):
            continue
        most, order = HUGE, HUGE
        for edge in range(np.uint64(stack.starts[node]), np.uint64(stack.starts[node + ONE])):
            side = np.uint64(rules.sides[edge])
            there = counts[side]
            if there == unusable:
                most = -HUGE
                break
            if there != ignored:
                most = min(most, rules.weights[edge] + upper[side])
                order = min(order, rules.weight_order[edge] + rules.size_order[np.uint32(there)])
        if most < target:
            scores[node], ruled_out = 0, max(ruled_out, most)
        else:
            scores[node] = order + 64 * ORDER_UNIT
    rules.known[level, RULED_OUT] = ruled_out


@hot
def _bound_by_progress(stack: GameStack, rules: Rules, level: int) -> int:
    """An upper bound on the score from how much the nodes can still do."""
    counts, size = stack.counts[level], stack.frames[level, SIZE]
    total, most_dropped = 0, 1
    for node in range(stack.points):
        proper, heaviest, smallest, largest = 0, 0, size, 0
        for edge in range(np.uint64(stack.starts[node]), np.uint64(stack.starts[node + 1])):
            there = counts[np.uint64(rules.sides[edge])]
            proper, heaviest = proper + (there < size), max(heaviest, rules.weights[edge])
            smallest, largest = min(smallest, there), max(largest, there)
        most_dropped = max(most_dropped, size - largest)
        # Each use of a node in a tree makes one more side full, and no row is on all its sides.
        if smallest:
            total = min(total + heaviest * min(proper - 1, size), HUGE)
    if rules.sign == TREE:
        return total
    # Each query has an answer that drops no more rows than that, here and in any subclass.
    return rules.lightest * ((size - 2) // most_dropped + 1)


@inlined
def _learn(stack: GameStack, rules: Rules, level: int, bound: int) -> None:
    """Pass the last child's bound to its side, and to each side that it implies it of."""
    child, counts, in_child = stack.frames[level + 1], stack.counts[level], stack.counts[level + 1]
    lower, upper, failed = rules.lower[level], rules.upper[level], bound < child[DEPTH]
    if failed:
        upper[stack.frames[level, SIDE]] = bound
    else:
        lower[stack.frames[level, SIDE]] = bound
    if child[COUNTED]:
        # A subclass scores no more in a tree, and no less in queries.
        within, size = failed == (rules.sign == TREE), child[SIZE]
        for side in range(stack.width):
            if in_child[side] == (counts[side] if within else size):
                if failed:
                    upper[side] = min(upper[side], bound)
                else:
                    lower[side] = max(lower[side], bound)


@inlined
def _play(stack: GameStack, rules: Rules, memo: np.ndarray, level: int) -> int:
    """Search the likeliest side of the move to fail, or answer if all are known to succeed."""
    frame, counts, lower = stack.frames[level], stack.counts[level], rules.lower[level]
    least, chosen, lowest_order = HUGE, -1, HUGE
    for edge in range(stack.starts[frame[MOVE]], stack.starts[frame[MOVE] + 1]):
        side = rules.sides[edge]
        if 0 < counts[side] < frame[SIZE]:
            reached = rules.weights[edge] + lower[side]
            order = rules.weight_order[edge] + rules.size_order[counts[side]]
            least = min(least, reached)
            if reached < frame[DEPTH] and order < lowest_order:
                chosen, lowest_order = edge, order
    if chosen < 0:
        return _leave(stack, memo, level, max(least, rules.known[level, LOW]))
    return push_side(stack, level, rules.sides[chosen], frame[DEPTH] - rules.weights[chosen])


@hot
def _weighted_step(
    stack: GameStack, rules: Rules, memo: np.ndarray, level: int, answer: int
) -> int:
    frame, scores, is_new = stack.frames[level], stack.scores[level], answer == OPEN
    first, no = np.int64(0), np.bool_(False)  # a literal would compile a function a second time
    if is_new:
        answer = _enter(stack, rules, memo, level)
        if answer != OPEN:
            return answer
        _rate(stack, rules, level, first, stack.points, is_new)
    else:
        if rules.sign == QUERIES and answer - HUGE < frame[DEPTH]:
            return _leave(stack, memo, level, answer - HUGE)  # a subclass alone costs too much
        _learn(stack, rules, level, answer - HUGE)
        _rate(stack, rules, level, frame[MOVE], frame[MOVE] + 1, no)
        if scores[frame[MOVE]]:
            return _play(stack, rules, memo, level)
    move = next_move(stack, level, stack.points, no)
    if move >= 0 and is_new:
        most = _bound_by_progress(stack, rules, level)
        if most < frame[DEPTH]:
            return _leave(stack, memo, level, most)
    elif move >= 0:
        _rate(stack, rules, level, move, move + 1, no)
        if not scores[move]:  # what was learnt has ruled it out, and likely others too
            _rate(stack, rules, level, first, stack.points, no)
            move = next_move(stack, level, stack.points, no)
    if move < 0:
        return _leave(stack, memo, level, rules.known[level, RULED_OUT])
    frame[MOVE] = move
    return _play(stack, rules, memo, level)


advance = resumable(_weighted_step)


@hot
def next_target(low: int, high: int) -> int:
    """A little above the lower bound, since a success costs less than a failure."""
    return low + max(1, (high - low) >> 3)


@hot
def score_each(
    stack: GameStack,
    rules: Rules,
    memo: np.ndarray,
    places: np.ndarray,
    starts: np.ndarray,
    scores: np.ndarray,
) -> None:
    """The score of each of many sets of rows, or HUGE where that is hard. They share the memo."""
    rows = stack.positions[0]
    budget: Any = np.int64(QUICK_BUDGET)  # a literal would compile ``advance`` a second time
    for number in range(len(scores)):
        for word in range(len(rows)):
            rows[word] = ZERO
        for at in range(starts[number], starts[number + 1]):
            rows[places[at] >> 6] |= bit(places[at])
        size = starts[number + 1] - starts[number]
        low, high = rules.floors[size], rules.ceilings[size]
        while low < high:
            target = next_target(low, high)
            begin(stack, target)
            answer = advance(stack, rules, memo, budget)
            if answer == OPEN:
                low = HUGE
            elif answer - HUGE >= target:
                low = answer - HUGE
            else:
                high = answer - HUGE
        scores[number] = low


@hot
def score_each_with_own_moves(
    stack: GameStack,
    rules: Rules,
    memo: np.ndarray,
    places: np.ndarray,
    starts: np.ndarray,
    scores: np.ndarray,
    is_owner: np.ndarray,
    sides: np.ndarray,
) -> None:
    """The same, where a set has a move only if ``is_owner[move, row]`` for one of its rows.

    Any other move gets side 0 on its first edge. ``sides`` is a copy of ``rules.sides``.
    """
    for number in range(len(scores)):
        for move in range(stack.points):
            is_owned, edge = False, stack.starts[move]
            for at in range(starts[number], starts[number + 1]):
                is_owned |= is_owner[move, places[at]]
            rules.sides[edge] = sides[edge] if is_owned else 0
        for slot in range(len(memo)):  # what was proved with other moves does not hold
            memo[slot, 0] = ZERO
        score_each(stack, rules, memo, places, starts[number:], scores[number : number + 1])


@hot
def inseparable_from(row: int, words: np.ndarray, starts: np.ndarray, sides: np.ndarray) -> int:
    """An earlier row that shares a side of every node with this one, or -1."""
    for word in range((row + 63) >> 6):
        others = ~ZERO if word < row >> 6 else bit(row) - ONE
        for node in range(len(starts) - 1):
            beside = ZERO
            for edge in range(starts[node], starts[node + 1]):
                if words[sides[edge], row >> 6] & bit(row):
                    beside |= words[sides[edge], word]
            others &= beside
            if not others:
                break
        if others:
            return 64 * word + lowest_bit(others)
    return -1


@kernel
def star_around(row: int, words: np.ndarray, starts: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """Other rows, of which no node drops two if it is answered with the first side of this row.

    They are, for each node, the first row that it alone drops. A bit past the last row may be set,
    but only if there is a single node.
    """
    answers = np.empty(len(starts) - 1, np.int64)
    for node in range(len(answers)):
        edge = starts[node]
        while not words[sides[edge], row >> 6] & bit(row):
            edge += 1
        answers[node] = sides[edge]
    star, is_served = np.zeros(words.shape[1], np.uint64), np.zeros(len(answers), np.bool_)
    for word in range(len(star)):
        once = twice = ZERO
        for side in answers:
            once, twice = once | ~words[side, word], twice | (once & ~words[side, word])
        for node in range(len(answers)):
            alone = ~twice & ~words[answers[node], word]
            if alone and not is_served[node]:
                star[word] |= bit(lowest_bit(alone))
                is_served[node] = True
    return star
