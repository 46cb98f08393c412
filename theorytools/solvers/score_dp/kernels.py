"""One step of a race: from every position of a layer, by every move, to the next layer.

A position is a key of packed words. The low bits of its first word hold its place, and each
runner has a field: 0 if it is out, and else 1 more than its distance behind the leader.
Positions move in batches, a column each, so that every inner loop is a vector operation.

The functions here also run uncompiled, on arrays of Python integers, when scores pass 64 bits.
"""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from ...runtime.jit import hot

START, OPTION, FOUND, INDEXED = range(4)
"""The entries of ``progress``: the batch, its next option, and the keys found and hashed."""

_helper = register_jitable(_nrt=False, error_model="numpy")


class Rules(NamedTuple):
    gains: np.ndarray  # [move, runner], less the move's offset; none is above 0
    offsets: np.ndarray
    word: np.ndarray  # where each runner's field is
    shift: np.ndarray
    field_mask: int
    place_mask: int
    out: int  # the score of a runner that is out: so low that any other is sure to beat it
    swaps: np.ndarray  # pairs of twins, which if ordered in turn sort each group


class Step(NamedTuple):
    keys: np.ndarray  # [position, word]
    moves: np.ndarray  # [place, option]
    places: np.ndarray  # [place, option]: the place that follows
    reach: np.ndarray  # [g, f]: the lead with which f puts g out; or one entry for all pairs
    last: bool
    after: np.ndarray  # [position, option], written here
    lift: np.ndarray  # [position, option], written here


class Batch(NamedTuple):
    before: np.ndarray  # [runner, column]
    moved: np.ndarray  # [runner, column]
    fields: np.ndarray  # [runner, column]: the scores that are left after the move
    best: np.ndarray  # [column]
    highest: np.ndarray  # [runner]: its best score in the batch
    live: np.ndarray  # the runners that are in somewhere in the batch
    place: np.ndarray  # [column]
    words: np.ndarray  # [word, column]


@_helper
def _slot(slots: np.ndarray, keys: np.ndarray, number: int) -> int:
    """The slot that holds this key's number plus 1, or the empty one where that belongs."""
    mixed, words = 0, keys.shape[1]
    for w in range(words):
        word = keys[number, w]
        mixed ^= word % 0x7FFFFFFFFFFFFFE7 if word >> 63 else word
        mixed = (mixed * 0x2545F4914F6CDD1D) & 0x7FFFFFFFFFFFFFFF
        mixed ^= mixed >> 31
    slot = (((mixed * 0x2545F4914F6CDD1D) & 0x7FFFFFFFFFFFFFFF) >> 30) & (len(slots) - 1)
    while slots[slot]:
        other, difference = slots[slot] - 1, 0
        for w in range(words):
            difference |= keys[other, w] ^ keys[number, w]
        if not difference:
            break
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@_helper
def _unpack(rules: Rules, keys: np.ndarray, batch: Batch) -> int:
    """Fill in ``place``, ``before``, ``highest`` and ``live``. Returns the number of live ones."""
    size, out, mask = 0, rules.out, rules.field_mask
    for b in range(len(keys)):
        batch.place[b] = keys[b, 0] & rules.place_mask
        for w in range(keys.shape[1]):
            batch.words[w, b] = keys[b, w]
    for f in range(len(rules.word)):
        row, words, shift, top = batch.before[f], batch.words[rules.word[f]], rules.shift[f], out
        for b in range(len(keys)):
            field = (words[b] >> shift) & mask
            score = 1 - field if field else out
            row[b], top = score, max(top, score)
        batch.live[size], batch.highest[f] = f, top
        size += top > out
    return size


@_helper
def _move(rules: Rules, moves: np.ndarray, batch: Batch, live: np.ndarray, width: int) -> None:
    """Fill in ``moved``. ``moves`` has the move from each place."""
    for f in live:
        before, moved, gain = batch.before[f], batch.moved[f], rules.gains[moves[0], f]
        if len(moves) == 1:
            for b in range(width):
                moved[b] = before[b] + gain
        else:
            for b in range(width):
                moved[b] = before[b] + rules.gains[moves[batch.place[b]], f]


@_helper
def _top(scores: np.ndarray, live: np.ndarray, best: np.ndarray, out: int) -> None:
    for b in range(len(best)):
        best[b] = out
    for f in live:
        row = scores[f]
        for b in range(len(best)):
            best[b] = max(best[b], row[b])


@_helper
def _drop_beaten(reach: np.ndarray, batch: Batch, live: np.ndarray, width: int, out: int) -> None:
    """Fill in ``fields``, putting out each runner that another leads by enough."""
    narrow = batch.moved.dtype.type  # keeps the vectors' lanes as narrow as the scores
    for g in live:
        mine, bar, lowest = batch.moved[g], batch.fields[g], narrow(0)
        for b in range(width):
            lowest = min(lowest, narrow(mine[b] if mine[b] > out else 0))
            bar[b] = batch.best[b] - reach[0, 0] if len(reach) == 1 else out
        for f in live[: len(live) if len(reach) > 1 else 0]:
            theirs, lead = batch.moved[f], reach[g, f]
            if f != g and batch.highest[f] - lead >= lowest:
                for b in range(width):
                    bar[b] = max(bar[b], narrow(theirs[b] - lead))
        for b in range(width):
            bar[b] = mine[b] if mine[b] > bar[b] and mine[b] > out else out


@_helper
def _pack(rules: Rules, places: np.ndarray, batch: Batch, live: np.ndarray, width: int) -> None:
    """Fill in ``words``, with twins in order of score. ``places`` has the next from each place."""
    best, out = batch.best, rules.out
    for i in range(len(rules.swaps)):
        # Twins were in order before the move, so those that are live come first.
        if batch.highest[rules.swaps[i, 1]] > out:
            first, second = batch.fields[rules.swaps[i, 0]], batch.fields[rules.swaps[i, 1]]
            for b in range(width):
                first[b], second[b] = max(first[b], second[b]), min(first[b], second[b])
    for b in range(width):
        batch.words[0, b] = int(places[batch.place[b]])
    for w in range(1, len(batch.words)):
        for b in range(width):
            batch.words[w, b] = 0
    for f in live:
        row, words, shift = batch.fields[f], batch.words[rules.word[f]], rules.shift[f]
        for b in range(width):
            words[b] |= (best[b] - row[b] + 1 if row[b] > out else 0) << shift


@hot
def advance(
    rules: Rules,
    step: Step,
    batch: Batch,
    found: np.ndarray,
    slots: np.ndarray,
    progress: np.ndarray,
    budget: int,
) -> None:
    """Go on until the layer is done, the budget is spent or ``found`` has no room for a batch."""
    start, option = int(progress[START]), int(progress[OPTION])
    count, indexed, size = int(progress[FOUND]), int(progress[INDEXED]), 0
    while indexed < count and budget > 0:
        slots[_slot(slots, found, indexed)] = indexed + 1
        indexed, budget = indexed + 1, budget - 64 - found.shape[1]
    while start < len(step.keys) and indexed == count and budget > 0:
        width = min(len(batch.best), len(step.keys) - start)
        if count + width > len(found):
            break
        if option == 0 or size == 0:
            size = _unpack(rules, step.keys[start : start + width], batch)
        live, moves = batch.live[:size], step.moves[:, option]
        _move(rules, moves, batch, live, width)
        _top(batch.moved, live, batch.best[:width], rules.out)
        if not step.last:
            _drop_beaten(step.reach, batch, live, width, rules.out)
            _top(batch.fields, live, batch.best[:width], rules.out)
            _pack(rules, step.places[:, option], batch, live, width)
        for b in range(width):
            number = 0
            if not step.last:
                for w in range(found.shape[1]):
                    found[count, w] = batch.words[w, b]
                slot = _slot(slots, found, count)
                if not slots[slot]:
                    count += 1
                    slots[slot] = count
                number = slots[slot] - 1
            step.after[start + b, option] = number
            step.lift[start + b, option] = batch.best[b] + rules.offsets[moves[batch.place[b]]]
        budget -= (width + 16) * (
            64 + len(rules.word) + size * (size if len(step.reach) > 1 else 8)
        )
        option, indexed = option + 1, count
        if option == step.moves.shape[1]:
            start, option = start + width, 0
    progress[START], progress[OPTION], progress[FOUND], progress[INDEXED] = (
        start,
        option,
        count,
        indexed,
    )
