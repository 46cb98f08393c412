"""One round of the dynamic program in ``layers``: every position of a layer, by every move.

A position is a key of packed words. The low bits of its first word hold its place, and each expert
has a field: 0 if it is dropped, and else 1 more than its distance behind the leader. Positions move
in batches, a column each, so that every inner loop is a vector operation. The results are hashed
and compared in full, so each position of the next layer is listed once.

The functions here also run uncompiled, on arrays of Python integers, when scores pass 64 bits.
"""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from ...runtime.jit import hot
from ...runtime.numba_internals import NO_REFERENCE_COUNTS

START, OPTION, FOUND, INDEXED = range(4)
"""The entries of ``progress``: the batch, its next option, and the keys found and hashed."""

_helper = register_jitable(error_model="numpy", **NO_REFERENCE_COUNTS)


class Encoding(NamedTuple):
    """The gains of a game, and how its positions are packed."""

    gains: np.ndarray  # [move, expert], less the move's offset; none is above 0
    offsets: np.ndarray  # [move]: the largest gain of any expert
    word: np.ndarray  # [expert]: the word of a key that has its field
    shift: np.ndarray  # [expert]: the field's lowest bit
    field_mask: int
    place_mask: int
    dropped: int  # the score of a dropped expert: so low that any other is sure to beat it
    swaps: np.ndarray  # pairs of twins, which if ordered in turn sort each group


class Transition(NamedTuple):
    """One round: the layer before it, its moves, and the links to the next layer."""

    keys: np.ndarray  # [position, word]
    moves: np.ndarray  # [place, option]
    places: np.ndarray  # [place, option]: the place that follows
    margin: np.ndarray  # [g, f]: the lead with which f dominates g; or one entry for all pairs
    last: bool  # after the last round only the top score matters, so no positions are made
    after: np.ndarray  # [position, option], written here
    top_gain: np.ndarray  # [position, option], written here


class Batch(NamedTuple):
    """Room to move some positions at once, each in its own column."""

    before: np.ndarray  # [expert, column]: the scores before the move
    moved: np.ndarray  # [expert, column]: the scores after it
    fields: np.ndarray  # [expert, column]: the same, with dominated experts dropped
    best: np.ndarray  # [column]: the top score
    highest: np.ndarray  # [expert]: its best score in the batch
    live: np.ndarray  # the experts that are kept somewhere in the batch
    place: np.ndarray  # [column]
    words: np.ndarray  # [word, column]: the keys


@_helper
def _slot(slots: np.ndarray, keys: np.ndarray, number: int) -> int:
    """The slot that holds this key's number plus 1, or the empty one where that belongs.

    It is not ``runtime.hashing.slot_of``, which takes only 64-bit words: a key here may hold Python
    integers of any size. Words are hashed in halves, so that no result reaches 2**63: LLVM leaves
    signed overflow undefined, and Python's integers do not wrap around.
    """
    mixed, words = 0, keys.shape[1]
    for w in range(words):
        word = keys[number, w]
        word = word % 0x7FFFFFFFFFFFFFE7 if word >> 63 else word
        mixed = (mixed ^ (word & 0xFFFFFFFF)) * 0x2545F491 + (word >> 32) * 0x4F6CDD1D
        mixed = (mixed ^ (mixed >> 29)) & 0xFFFFFFFF
    mixed *= 0x4F6CDD1D
    slot = (mixed ^ (mixed >> 29)) & (len(slots) - 1)
    while slots[slot]:
        other, difference = slots[slot] - 1, 0
        for w in range(words):
            difference |= keys[other, w] ^ keys[number, w]
        if not difference:
            break
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@_helper
def _unpack(encoding: Encoding, keys: np.ndarray, batch: Batch) -> int:
    """Fill in ``place``, ``before``, ``highest`` and ``live``. Returns the number of live ones."""
    size, dropped, mask = 0, encoding.dropped, encoding.field_mask
    for b in range(len(keys)):
        batch.place[b] = keys[b, 0] & encoding.place_mask
        for w in range(keys.shape[1]):
            batch.words[w, b] = keys[b, w]
    for f in range(len(encoding.word)):
        row, words, shift, top = (
            batch.before[f],
            batch.words[encoding.word[f]],
            encoding.shift[f],
            dropped,
        )
        for b in range(len(keys)):
            field = (words[b] >> shift) & mask
            score = 1 - field if field else dropped
            row[b], top = score, max(top, score)
        batch.live[size], batch.highest[f] = f, top
        size += top > dropped
    return size


@_helper
def _move(
    encoding: Encoding, moves: np.ndarray, batch: Batch, live: np.ndarray, width: int
) -> None:
    """Fill in ``moved``. ``moves`` has the move from each place."""
    for f in live:
        before, moved, gain = batch.before[f], batch.moved[f], encoding.gains[moves[0], f]
        if len(moves) == 1:
            for b in range(width):
                moved[b] = before[b] + gain
        else:
            for b in range(width):
                moved[b] = before[b] + encoding.gains[moves[batch.place[b]], f]


@_helper
def _top(scores: np.ndarray, live: np.ndarray, best: np.ndarray, dropped: int) -> None:
    """Write each column's top score in ``best``."""
    for b in range(len(best)):
        best[b] = dropped
    for f in live:
        row = scores[f]
        for b in range(len(best)):
            best[b] = max(best[b], row[b])


@_helper
def _drop_dominated(
    margin: np.ndarray, batch: Batch, live: np.ndarray, width: int, dropped: int
) -> None:
    """Fill in ``fields``, dropping each expert g that some f leads by ``margin[g, f]``.

    Then f ends no lower than g whatever follows, so g never decides the maximum.
    """
    narrow = batch.moved.dtype.type  # keeps the vectors' lanes as narrow as the scores
    for g in live:
        mine, bar, lowest = batch.moved[g], batch.fields[g], narrow(0)
        for b in range(width):
            lowest = min(lowest, narrow(mine[b] if mine[b] > dropped else 0))
            bar[b] = batch.best[b] - margin[0, 0] if len(margin) == 1 else dropped
        for f in live[: len(live) if len(margin) > 1 else 0]:
            theirs, lead = batch.moved[f], margin[g, f]
            # Skip an f that leads g by too little in every column.
            if f != g and batch.highest[f] - lead >= lowest:
                for b in range(width):
                    bar[b] = max(bar[b], narrow(theirs[b] - lead))
        for b in range(width):
            bar[b] = mine[b] if mine[b] > bar[b] and mine[b] > dropped else dropped


@_helper
def _pack(
    encoding: Encoding, places: np.ndarray, batch: Batch, live: np.ndarray, width: int
) -> None:
    """Fill in ``words``, with twins in order of score. ``places`` has the next from each place."""
    best, dropped = batch.best, encoding.dropped
    for i in range(len(encoding.swaps)):
        # Twins were in order before the move, so those that are live come first.
        if batch.highest[encoding.swaps[i, 1]] > dropped:
            first, second = batch.fields[encoding.swaps[i, 0]], batch.fields[encoding.swaps[i, 1]]
            for b in range(width):
                first[b], second[b] = max(first[b], second[b]), min(first[b], second[b])
    for b in range(width):
        batch.words[0, b] = int(places[batch.place[b]])
    for w in range(1, len(batch.words)):
        for b in range(width):
            batch.words[w, b] = 0
    for f in live:
        row, words, shift = batch.fields[f], batch.words[encoding.word[f]], encoding.shift[f]
        for b in range(width):
            words[b] |= (best[b] - row[b] + 1 if row[b] > dropped else 0) << shift


@hot
def advance(
    encoding: Encoding,
    transition: Transition,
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
    while start < len(transition.keys) and indexed == count and budget > 0:
        width = min(len(batch.best), len(transition.keys) - start)
        if count + width > len(found):
            break
        if option == 0 or size == 0:
            size = _unpack(encoding, transition.keys[start : start + width], batch)
        live, moves = batch.live[:size], transition.moves[:, option]
        _move(encoding, moves, batch, live, width)
        _top(batch.moved, live, batch.best[:width], encoding.dropped)
        if not transition.last:
            _drop_dominated(transition.margin, batch, live, width, encoding.dropped)
            _top(batch.fields, live, batch.best[:width], encoding.dropped)
            _pack(encoding, transition.places[:, option], batch, live, width)
        for b in range(width):
            number = 0
            if not transition.last:
                for w in range(found.shape[1]):
                    found[count, w] = batch.words[w, b]
                slot = _slot(slots, found, count)
                if not slots[slot]:
                    count += 1
                    slots[slot] = count
                number = slots[slot] - 1
            transition.after[start + b, option] = number
            transition.top_gain[start + b, option] = (
                batch.best[b] + encoding.offsets[moves[batch.place[b]]]
            )
        budget -= (width + 16) * (
            64 + len(encoding.word) + size * (size if len(transition.margin) > 1 else 8)
        )
        option, indexed = option + 1, count
        if option == transition.moves.shape[1]:
            start, option = start + width, 0
    progress[START], progress[OPTION] = start, option
    progress[FOUND], progress[INDEXED] = count, indexed
