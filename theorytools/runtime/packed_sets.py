"""Sets as arrays of words, laid out as in ``bitset``, and tables with one such set in each row."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.run import Run
from .bitset import popcount, transposed
from .jit import hot


def pack(flags: np.ndarray) -> np.ndarray:
    """The last axis of a Boolean array, as words."""
    size = flags.shape[-1]
    packed = np.zeros((*flags.shape[:-1], (size + 63) // 64 * 8), np.uint8)
    packed[..., : (size + 7) // 8] = np.packbits(flags, axis=-1, bitorder="little")
    return packed.view("<u8")


def unpack(words: np.ndarray, size: int) -> np.ndarray:
    """The inverse of ``pack``."""
    return np.unpackbits(words.view(np.uint8), axis=-1, count=size, bitorder="little").view(bool)


def stretches(run: Run[Any], rows: int, width: int, cells: int = 1 << 22) -> Iterator[slice]:
    """Consecutive blocks of the rows of a table, of about so many cells, with a tick for each."""
    step = max(1, cells // max(width, 1))
    for start in range(0, rows, step):
        run.tick()
        yield slice(start, start + step)


def gathered(run: Run[Any], sets: np.ndarray, rows: np.ndarray, bits: np.ndarray) -> np.ndarray:
    """The sets at ``rows``, where the new member i stands for the old member ``bits[i]``."""
    made = np.empty((len(rows), (len(bits) + 63) // 64), np.uint64)
    for block in stretches(run, len(rows), 8 * sets.shape[1] + len(bits) // 8):
        made[block] = transposed(transposed(sets[rows[block]])[bits])[: len(made[block])]
    return made


@hot
def count(members: np.ndarray) -> int:
    """The size of a packed set."""
    total = 0
    for word in range(len(members)):
        total += popcount(members[word])
    return total


@hot
def assign(target: np.ndarray, source: np.ndarray) -> None:
    """Copy ``source`` to the start of ``target``, without the allocation of a slice assignment."""
    for at in range(len(source)):
        target[at] = source[at]
