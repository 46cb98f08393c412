"""A batch of classes as sets of places in one pool, so that a definition is tabulated once."""

import numpy as np

from ..core.batch import ClassBatch
from ..core.function_class import FunctionClass
from ..core.storage import Dense
from ..runtime.jit import kernel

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
