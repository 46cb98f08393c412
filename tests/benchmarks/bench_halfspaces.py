"""Halfspaces on given points, beside extending labellings point by point with a HiGHS LP each.

The baseline keeps a separator for each labelling, so that only the other label of the next point
needs an LP, and it keeps one model, so that each LP starts from the last basis. It solves only the
labellings that start with 1. It is stopped after ``LPS`` programs, and its time is scaled to the
number that it needs in all, which is the number of such labellings of all the proper prefixes.
"""

from functools import partial
from itertools import islice, product

import highspy
import numpy as np

import theorytools as tt
from tests.benchmarks.harness import Case

LPS = 5000
POINTS = {
    "60 points in R^3": np.random.default_rng(0).normal(size=(60, 3)),
    "the 5-cube": np.array(list(product((0, 1), repeat=5))),
}


def ours(X):
    return len(tt.classes.halfspaces(X))


def programs(X):
    """Yields after each LP of a depth-first search."""
    vectors = np.column_stack((X, np.ones(len(X))))
    n, width = vectors.shape
    lp = highspy.Highs()
    lp.silent()
    lp.setOptionValue("presolve", "off")
    lp.addVars(width, [-np.inf] * width, [np.inf] * width)
    for v in vectors:
        lp.addRow(-np.inf, np.inf, width, range(width), v)

    def label(k, y):
        lp.changeRowBounds(k, *((1, np.inf) if y else (-np.inf, -1)))

    def extend(k, w):
        if k == n:
            return
        product = vectors[k] @ w
        known = abs(product) > 1e-7
        for y in (product <= 0, product > 0):
            label(k, y)
            if known and y == (product > 0):
                yield from extend(k + 1, w)
                continue
            lp.run()
            yield
            if lp.getModelStatus() == highspy.HighsModelStatus.kOptimal:
                yield from extend(k + 1, np.array(lp.getSolution().col_value))
        lp.changeRowBounds(k, -np.inf, np.inf)

    label(0, True)
    return extend(1, np.eye(width)[-1])


def baseline(X):
    return sum(1 for _ in islice(programs(X), LPS))


def cases():
    for name, X in POINTS.items():
        F = tt.classes.halfspaces(X)
        needed = sum(len(F.restrict(F.points[:k])) // 2 for k in range(1, len(X)))
        title = f"{name} (baseline scaled from {LPS} of {needed} LPs)"
        yield Case("halfspaces", title, partial(ours, X), partial(baseline, X), False, needed / LPS)
