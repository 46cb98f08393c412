"""A batch of classes as sets of places in one pool, so that a definition is tabulated once."""

from collections.abc import Callable

import numpy as np

from ..core.batch import ClassBatch
from ..core.function_class import FunctionClass
from ..core.storage import Dense
from ..runtime.jit import kernel
from ..runtime.status import HARD
from .tables import Table

MOST_LISTED = 1 << 16
"""With up to so many possible rows, an array with a slot for each finds the distinct ones."""


def pool_of(batch: ClassBatch) -> tuple[FunctionClass, np.ndarray]:
    """The class of the rows that occur in a batch, and the place in it of each row."""
    codes, letters = batch.frozen_codes, len(batch.labels) + 1
    if letters ** codes.shape[1] <= MOST_LISTED:
        places = np.empty(len(codes), np.int64)
        rows = codes[_first_rows(codes, letters, places)]
    else:
        rows, places = np.unique(codes, axis=0, return_inverse=True)
    points = tuple(range(codes.shape[1]))
    pool = FunctionClass.from_storage(Dense(rows), points, batch.labels, distinct=True)
    return pool, places.ravel()


def masked(values: np.ndarray) -> np.ndarray:
    """Without those that are ``HARD``, which a sweep then finds one by one."""
    return np.ma.masked_equal(values, HARD) if values.min(initial=0) == HARD else values


def split_values(
    quick: Callable[..., np.ndarray], table: Table, places: np.ndarray, starts: np.ndarray
) -> np.ndarray:
    """What ``quick_sizes`` or ``quick_depths`` gives each class, for a table of splits."""
    low, high = table.matrix[np.array(table.nodes, np.intp).reshape(-1, 2).T].view(np.int8)
    codes = np.ascontiguousarray((low + 2 * high - 1).T)  # by function and node: the side, or -1
    # As in ``Sides.halves``: no entry is -1, and no two functions have the same row.
    halves = codes.min(initial=0) >= 0 and len({row.tobytes() for row in codes}) == len(codes)
    rows = codes.take(places, axis=0)
    rows.flags.writeable = False  # as a class's codes are, so that the kernel is the same
    return masked(quick(rows, starts, np.array([1, 2]), bool(halves)))


@kernel
def _first_rows(codes: np.ndarray, letters: int, places: np.ndarray) -> np.ndarray:
    """Where each distinct row first occurs. It fills in ``places``."""
    place_of = np.full(letters ** codes.shape[1], -1)
    first, count = np.empty(len(place_of), np.int64), 0
    for row in range(len(codes)):
        number = 0
        for column in range(codes.shape[1]):
            number = number * letters + codes[row, column] + 1
        if place_of[number] < 0:
            place_of[number], first[count] = count, row
            count += 1
        places[row] = place_of[number]
    return first[:count]
