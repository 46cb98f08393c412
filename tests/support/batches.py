"""Small classes as lists of rows, and as a batch."""

from itertools import chain, product

import numpy as np

from tests.support.oracles.teaching import subsets
from theorytools.core.batch import ClassBatch


def all_classes(points):
    return [list(rows) for rows in subsets(product((0, 1), repeat=points))]


def as_batch(classes, points, labels=(0, 1)):
    starts = np.cumsum([0, *map(len, classes)])
    codes = np.array(list(chain(*classes)), np.int8).reshape(starts[-1], points)
    return ClassBatch(codes, starts, labels)
