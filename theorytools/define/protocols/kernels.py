"""The game against a deterministic learner, by alpha-beta search with a null window.

A position gives each function that fits the feedback its worst total so far, w(f). With t rounds
left its value is

    D(t, w) = max over points x, min over actions a, max over signals s of D(t - 1, w + gain),

and D(0, w) = max w. Since D(t, w + c) = D(t, w) + c, a frame holds w less its maximum. The search
asks whether D reaches a *need*. It fails softly: the answer is a lower bound if it is the need or
more, and else an upper bound. The memo keeps both kinds.

Without a horizon, a signal that changes nothing is of no use to the adversary, and an action that
lets it raise all totals alike is of no use to the learner. Every other round drops a function or
raises a total towards the need, so the search ends.
"""

from typing import Any, NamedTuple

import numpy as np

from ...runtime.jit import hot, inlined, kernel
from ...runtime.memo import new_table, recall, remember
from ...runtime.status import HARD, NO, OPEN, YES

HUGE = 1 << 61
"""Beyond every total. Its negative is the gain of a label that does not fit a signal."""

NO_HORIZON = -1
DEEPER = -11
"""From ``advance``: the stack is full. Copy it into a larger one, and call again."""

QUICK_BUDGET = 1 << 22

# The fields of a frame.
LEFT, SIZE, NEED = range(3)  # the rounds left, the functions in play, and the question
POINT, ACTION, OFFSET = range(3, 6)  # the move being tried, and the maximum that the child shed
BEST = 6  # the greatest upper bound of a point that has failed
LEAST = 7  # the least lower bound of an action, at this point, that the adversary has beaten
WORST = 8  # the greatest upper bound of a signal, for this action, that has failed
FIELDS = 9

# The fields of the cursor.
LEVEL, RETURNING, VALUE = range(3)
NEEDS_POINT = 3  # 1 if the root must be searched even though the memo has its answer
ANNOUNCING = 4  # 1 to go on to the next sequence whenever the root fails

NEXT_POINT, NEXT_ACTION, NEXT_SIGNAL = range(3)
TRIED = -np.inf


class Rules(NamedTuple):
    gain: np.ndarray  # [action, label, signal]
    span: np.ndarray  # [action, label]: the range of the signals that fit
    costly_rounds: np.ndarray  # [number of functions]
    least: int
    most: int
    bits: int  # of a key, for each function
    adaptive: bool
    announced: bool
    skips: bool


class Stack(NamedTuple):
    """The first six have a row for each level. A priority only orders moves."""

    frames: np.ndarray
    functions: np.ndarray
    totals: np.ndarray
    point_priority: np.ndarray
    action_priority: np.ndarray
    signal_priority: np.ndarray
    cursor: np.ndarray
    order: np.ndarray  # [rounds left]: the column that is shown, unless the points are adaptive
    key: np.ndarray
    labels: np.ndarray  # two rows, by label: the number of functions, and their greatest total
    signals: np.ndarray  # the same, by signal


@kernel
def new_stack(rules: Rules, levels: int, size: int, columns: int, rounds: int) -> Stack:
    actions, labels, signals = rules.gain.shape
    return Stack(
        np.zeros((levels, FIELDS), np.int64),
        np.empty((levels, size), np.int32),
        np.empty((levels, size), np.int64),
        np.empty((levels, columns)),
        np.empty((levels, actions)),
        np.empty((levels, signals)),
        np.zeros(5, np.int64),
        np.zeros(1 if rules.adaptive else rounds + 1, np.int64),
        np.zeros(2 + size // (64 // rules.bits), np.uint64),
        np.empty((2, labels), np.int64),
        np.empty((2, signals), np.int64),
    )


@hot
def begin(stack: Stack, totals: np.ndarray, left: int, need: int) -> int:
    """Ask about these totals, where -HUGE is out of play. Returns the maximum, which is shed."""
    size, top = 0, -HUGE
    for total in totals:
        top = max(top, total)
    for f in range(len(totals)):
        if totals[f] > -HUGE:
            stack.functions[0, size], stack.totals[0, size] = f, totals[f] - top
            size += 1
    frame = stack.frames[0]
    frame[LEFT], frame[SIZE], frame[NEED], frame[POINT] = left, size, need - top, -1
    stack.cursor[LEVEL] = stack.cursor[RETURNING] = 0
    return top


@inlined
def _ceiling(rules: Rules, left: int, size: int) -> int:
    costly: int = rules.costly_rounds[size] * max(rules.most, 0)
    return costly if left == NO_HORIZON else min(costly, left * rules.most)


@inlined
def _fewer(left: int) -> int:
    return left if left == NO_HORIZON else left - 1


@hot
def _write_key(codes: np.ndarray, rules: Rules, stack: Stack, level: int) -> None:
    """The stage, then a field for each function. The lowest bit is left for the kind of bound."""
    key, left, per_word = stack.key, stack.frames[level, LEFT], 64 // rules.bits
    for word in range(len(key)):
        key[word] = 0
    stage = left + 1
    if rules.announced:
        stage = 1  # then the columns to come, as digits
        for t in range(1, left + 1):
            stage = stage * max(len(codes), 2) + stack.order[t]
    key[0] = 2 * stage
    word, first = 1, 0
    for i in range(stack.frames[level, SIZE]):
        f = stack.functions[level, i]
        while f >= first + per_word:
            word, first = word + 1, first + per_word
        key[word] |= np.uint64(1 - stack.totals[level, i]) << np.uint64((f - first) * rules.bits)


@hot
def _count_labels(column: np.ndarray, stack: Stack, level: int) -> None:
    counts, tops = stack.labels[0], stack.labels[1]
    for label in range(len(counts)):
        counts[label], tops[label] = 0, -HUGE
    functions, totals = stack.functions[level], stack.totals[level]
    for i in range(stack.frames[level, SIZE]):
        label = column[functions[i]]
        if label >= 0:
            counts[label] += 1
            tops[label] = max(tops[label], totals[i])


@hot
def _count_signals(rules: Rules, stack: Stack, action: int) -> bool:
    """From the counts of the labels. Returns whether the action may raise some total."""
    counts, tops, costly = stack.signals[0], stack.signals[1], False
    for signal in range(len(counts)):
        counts[signal], tops[signal] = 0, -HUGE
    for label in range(stack.labels.shape[1]):
        if stack.labels[0, label]:
            for signal in range(rules.span[action, label, 0], rules.span[action, label, 1]):
                gain = rules.gain[action, label, signal]
                if gain > -HUGE:
                    counts[signal] += stack.labels[0, label]
                    tops[signal] = max(tops[signal], stack.labels[1, label] + gain)
                    costly |= gain > 0
    return costly


@inlined
def _promise(rules: Rules, stack: Stack, signal: int) -> float:
    """How good a signal looks to the adversary: first by the greatest total, then by size."""
    count, top = stack.signals[0, signal], stack.signals[1, signal]
    return top / max(rules.most, 1) * stack.functions.shape[1] + count if count else TRIED


@hot
def _rank_actions(column: np.ndarray, rules: Rules, stack: Stack, level: int) -> int:
    """Put the learner's likeliest first. Returns a bound on the point's value, or -HUGE to skip."""
    _count_labels(column, stack, level)
    left, bound = _fewer(stack.frames[level, LEFT]), HUGE
    for action in range(len(rules.gain)):
        if not _count_signals(rules, stack, action) and rules.skips:
            return -HUGE
        promise, worst = TRIED, -HUGE
        for signal in range(stack.signals.shape[1]):
            count = stack.signals[0, signal]
            if count:
                promise = max(promise, _promise(rules, stack, signal))
                worst = max(worst, stack.signals[1, signal] + _ceiling(rules, left, count))
        stack.action_priority[level, action] = -promise
        bound = min(bound, worst)
    return bound


@hot
def _rank_points(codes: np.ndarray, rules: Rules, stack: Stack, level: int) -> None:
    frame = stack.frames[level]
    frame[BEST] = 0 if rules.skips else -HUGE
    for point in range(len(codes)):
        priority = TRIED
        if rules.adaptive or point == stack.order[frame[LEFT]]:
            bound = _rank_actions(codes[point], rules, stack, level)
            if bound < frame[NEED]:
                frame[BEST] = max(frame[BEST], bound)
            else:
                priority = np.inf
                for likeliest in stack.action_priority[level]:
                    priority = min(priority, -likeliest)
        stack.point_priority[level, point] = priority


@hot
def _take(priorities: np.ndarray) -> int:
    """The first untried move of the highest priority, or -1."""
    chosen, highest = -1, TRIED
    for move in range(len(priorities)):
        if priorities[move] > highest:
            chosen, highest = move, priorities[move]
    if chosen >= 0:
        priorities[chosen] = TRIED
    return chosen


@hot
def _push(column: np.ndarray, rules: Rules, stack: Stack, level: int, signal: int) -> bool:
    """Write the child. Returns whether it is its parent, with all totals raised alike."""
    frame, child = stack.frames[level], stack.frames[level + 1]
    gains, totals = rules.gain[frame[ACTION]], stack.totals[level + 1]
    size, top, lowest, highest = 0, -HUGE, HUGE, -HUGE
    for i in range(frame[SIZE]):
        f = stack.functions[level, i]
        if column[f] >= 0 and gains[column[f], signal] > -HUGE:
            gain = gains[column[f], signal]
            stack.functions[level + 1, size], totals[size] = f, stack.totals[level, i] + gain
            top, lowest, highest = max(top, totals[size]), min(lowest, gain), max(highest, gain)
            size += 1
    left, kept = _fewer(frame[LEFT]), 0
    # A function that cannot reach the need has no say in whether the adversary does, so the child
    # leaves it out. The most that it can end with goes into this action's upper bound instead.
    reach = HUGE if left == NO_HORIZON else left * rules.most
    for i in range(size):
        if totals[i] == top or totals[i] + reach >= frame[NEED]:
            stack.functions[level + 1, kept] = stack.functions[level + 1, i]
            totals[kept] = totals[i] - top
            kept += 1
        else:
            frame[WORST] = max(frame[WORST], totals[i] + reach)
    frame[OFFSET] = top
    child[LEFT], child[SIZE], child[NEED] = left, kept, frame[NEED] - top
    return bool(size == frame[SIZE] and lowest == highest)


@hot
def _known(codes: np.ndarray, rules: Rules, stack: Stack, memo: np.ndarray, level: int) -> bool:
    """Whether a new frame is settled without a search. Its answer is then in the cursor."""
    frame, cursor = stack.frames[level], stack.cursor
    lower = max(frame[LEFT], 0) * rules.least
    upper = _ceiling(rules, frame[LEFT], frame[SIZE])
    need, may_recall = frame[NEED], level > 0 or cursor[NEEDS_POINT] == 0
    if may_recall and lower < need and upper >= need:
        _write_key(codes, rules, stack, level)
        stored = recall(memo, stack.key)
        if stored:
            upper = min(upper, stored - HUGE)
        stack.key[0] += np.uint64(1)
        stored = recall(memo, stack.key)
        if stored:
            lower = max(lower, stored - HUGE)
    cursor[VALUE] = lower if lower >= need else upper
    return bool(lower >= need or upper < need)


@hot
def _step(codes: np.ndarray, rules: Rules, stack: Stack, memo: np.ndarray, level: int) -> bool:
    """Either settle the frame and put its answer in the cursor, or write a child."""
    frame, cursor = stack.frames[level], stack.cursor
    value = cursor[VALUE] + frame[OFFSET]  # the child's answer, if one is returning
    if not cursor[RETURNING]:
        if _known(codes, rules, stack, memo, level):
            return True
        _rank_points(codes, rules, stack, level)
        task = NEXT_POINT
    elif value >= frame[NEED]:
        frame[LEAST], task = min(frame[LEAST], value), NEXT_ACTION
    else:
        frame[WORST], task = max(frame[WORST], value), NEXT_SIGNAL
    while True:
        if task == NEXT_POINT:
            frame[POINT], frame[LEAST] = _take(stack.point_priority[level]), HUGE
            if frame[POINT] < 0:
                cursor[VALUE] = frame[BEST]
                break
            _rank_actions(codes[frame[POINT]], rules, stack, level)
        if task != NEXT_SIGNAL:
            frame[ACTION], frame[WORST] = _take(stack.action_priority[level]), -HUGE
            if frame[ACTION] < 0:
                cursor[VALUE] = frame[LEAST]
                break
            if task == NEXT_ACTION:  # a child has overwritten the counts
                _count_labels(codes[frame[POINT]], stack, level)
            _count_signals(rules, stack, frame[ACTION])
            for signal in range(stack.signals.shape[1]):
                stack.signal_priority[level, signal] = _promise(rules, stack, signal)
        signal = _take(stack.signal_priority[level])
        if signal < 0:
            frame[BEST], task = max(frame[BEST], frame[WORST]), NEXT_POINT
        elif _push(codes[frame[POINT]], rules, stack, level, signal) and frame[LEFT] == NO_HORIZON:
            task = NEXT_ACTION if frame[OFFSET] else NEXT_SIGNAL
        else:
            return False
    _write_key(codes, rules, stack, level)
    stack.key[0] += np.uint64(cursor[VALUE] >= frame[NEED])
    remember(memo, stack.key, cursor[VALUE] + HUGE)
    return True


@hot
def _announce_next(codes: np.ndarray, stack: Stack) -> bool:
    """Put the next sequence at the root, with its targets. False after the last."""
    order, t = stack.order, len(stack.order) - 1
    while t and order[t] == len(codes) - 1:
        order[t] = 0
        t -= 1
    order[t] += 1
    size = 0
    for f in range(codes.shape[1]):
        playable = True
        for column in order[1:]:
            playable &= codes[column, f] >= 0
        if playable:
            stack.functions[0, size], stack.totals[0, size] = f, 0
            size += 1
    stack.frames[0, SIZE] = size
    return t > 0


@hot
def advance(codes: np.ndarray, rules: Rules, stack: Stack, memo: np.ndarray, budget: int) -> int:
    """YES or NO, with the bound in the cursor; OPEN; or DEEPER."""
    cursor = stack.cursor
    per_point = rules.gain.shape[0] * (rules.gain.shape[1] + rules.gain.shape[2])
    while budget > 0:
        level = cursor[LEVEL]
        if level + 1 == len(stack.frames):
            return DEEPER
        size = stack.frames[level, SIZE]
        budget -= 20 + (size + per_point) * (len(codes) if rules.adaptive else 1)
        cursor[RETURNING] = not size or _step(codes, rules, stack, memo, level)
        if not cursor[RETURNING]:
            cursor[LEVEL] += 1
        elif level:
            cursor[LEVEL] -= 1
        elif size and cursor[VALUE] >= stack.frames[0, NEED]:
            return YES
        elif not cursor[ANNOUNCING]:
            return NO
        elif _announce_next(codes, stack):
            cursor[RETURNING] = 0
        else:
            cursor[VALUE] = stack.frames[0, NEED] - 1
            return NO
    return OPEN


@kernel
def small_values(codes: np.ndarray, starts: np.ndarray, rules: Rules, rounds: int) -> np.ndarray:
    """Two rows: the value of each small class with adaptive points, and HARD if it is unknown."""
    found = np.zeros((2, len(starts) - 1), np.int64)
    size = np.max(starts[1:] - starts[:-1])
    stack = new_stack(rules, 64, size, codes.shape[1], rounds)
    memo, zeros = new_table(8 * size, len(stack.key)), np.zeros(size, np.int64)
    budget: Any = np.int64(QUICK_BUDGET)  # a literal would compile ``advance`` a second time
    for number in range(len(starts) - 1):
        columns = np.ascontiguousarray(codes[starts[number] : starts[number + 1]].T)
        if not columns.size:
            continue
        memo[:, 0] = 0
        value, answer = max(rounds, 0) * rules.least, YES
        while answer == YES:
            begin(stack, zeros[: columns.shape[1]], rounds, value + 1)
            answer = advance(columns, rules, stack, memo, budget)
            if answer == YES:
                value = stack.cursor[VALUE]
        found[0, number], found[1, number] = value, 0 if answer == NO else HARD
    return found
