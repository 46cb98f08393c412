"""A memo table that threads share, that grows to the memory cap and then evicts.

A table is a uint64 array with a row per slot: a tag, a value, then the key. The tag is a hash
that only rules slots out; a key is always compared in full. Values are positive int64s, and of
the entries that compete for a slot the one with the least value is evicted.

A thread locks a slot by exchanging its tag, and never waits for a lock. So an entry may be lost
or missed, which costs a search again, but no thread reads one key with another's value.
"""

import numpy as np

from ..core.config import settings
from ..core.run import CURRENT
from .bitset import ONE, ZERO, bit, lowest_bit
from .hashing import digest, home_slot
from .jit import hot, kernel
from .simd import exchange

_LOCKED = np.uint64(2)  # tags are odd, and 0 marks an empty slot
_PROBES = 4  # a key may sit in so many slots from its home on


@hot
def recall(table: np.ndarray, key: np.ndarray) -> int:
    """The value stored for this key, or 0."""
    tag = digest(key)
    home = home_slot(tag, len(table) - _PROBES + 1)
    for number in range(home, home + _PROBES):
        slot = table[number]
        if slot[0] == tag and exchange(slot, tag, _LOCKED):
            value = np.int64(slot[1])
            for word in range(len(key)):
                if slot[2 + word] != key[word]:
                    value = np.int64(0)
            exchange(slot, _LOCKED, tag)
            if value:
                return value  # type: ignore[return-value]
    return 0


@hot
def remember(table: np.ndarray, key: np.ndarray, value: int) -> None:
    """Store a value. It is dropped if another thread holds the slot."""
    tag = digest(key)
    home = chosen = home_slot(tag, len(table) - _PROBES + 1)
    for number in range(home, home + _PROBES):
        if table[number, 0] == tag or table[number, 0] == ZERO:
            chosen = np.int64(number)
            break
        if table[number, 1] < table[chosen, 1]:
            chosen = np.int64(number)
    slot = table[chosen]
    seen = slot[0]
    if seen != _LOCKED and exchange(slot, seen, _LOCKED):
        slot[1] = value
        for word in range(len(key)):
            slot[2 + word] = key[word]
        exchange(slot, _LOCKED, tag)


@hot
def remember_images(
    table: np.ndarray, key: np.ndarray, value: int, images: np.ndarray, moved: np.ndarray
) -> None:
    """Store a value for a key's image under each row of ``images``, a permutation of its bits.

    Words of the key past those bits are kept. ``moved`` is room for one key.
    """
    words = (images.shape[1] + 63) >> 6
    for number in range(len(images)):
        for word in range(len(key)):
            moved[word] = ZERO if word < words else key[word]
        for word in range(words):
            rest = key[word]
            while rest:
                image = np.int64(images[number, 64 * word + lowest_bit(rest)])
                moved[image >> 6] |= bit(image)
                rest &= rest - ONE
        remember(table, moved, value)


@kernel
def new_table(slots: int, key_words: int) -> np.ndarray:
    return np.zeros((max(slots, _PROBES), 2 + key_words), np.uint64)


@hot
def _copy_entries(old: np.ndarray, new: np.ndarray) -> None:
    for number in range(len(old)):
        if old[number, 0]:
            remember(new, old[number, 2:], np.int64(old[number, 1]))


def grown(table: np.ndarray) -> np.ndarray:
    """The table, or a larger one with its entries if it is filling. Call it between slices."""
    # Hashes spread evenly, so the first slots tell the load. With so few probes, entries are
    # evicted well before the table is full: it grows at a third, and faster if it is far past it.
    sample = table[:512, 0]
    load = np.count_nonzero(sample) / len(sample)
    # The old table and the new one are held at once, and the search has arrays of its own.
    most = min(settings.memory // 2 // table[0].nbytes, 1 << 31)
    if load < 0.35 or 2 * len(table) > most:
        return table
    larger = np.zeros((min(len(table) * (8 if load > 0.7 else 3), most), table.shape[1]), np.uint64)
    run, step = CURRENT.get(), 1 + (1 << 20) // table.shape[1]
    for start in range(0, len(table), step):
        _copy_entries(table[start : start + step], larger)
        if run is not None:
            run.tick()
    return larger
