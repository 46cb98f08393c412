"""The nine quantities on kinds of class that the shared workloads do not have.

They are geometric, sparse, skewed, clustered, tall, wide and many-valued. Our time includes
building the class from the table.
"""

from functools import cache, partial
from itertools import product

import numpy as np

from tests.benchmarks.bench_workloads import our_call
from tests.benchmarks.harness import Case

# isort: split
import baseline
from tables import bernoulli, distinct, interval_unions, random_tree, uniform

TRIES = 30000


def cube(n):
    return np.array(list(product((0, 1), repeat=n)))


def conjunctions(n):
    terms = np.array(list(product((0, 1, 2), repeat=n)))[:, None]
    return distinct(((terms == cube(n)) | (terms == 2)).all(axis=2))


def halfspaces(points, dimension, seed):
    normal = np.random.RandomState(seed).randn
    return distinct(normal(TRIES, dimension) @ normal(dimension, points) + normal(TRIES, 1) > 0)


def discs(points, seed):
    draw = np.random.RandomState(seed).rand
    return distinct(((draw(TRIES, 1, 2) - draw(points, 2)) ** 2).sum(axis=2) < draw(TRIES, 1) ** 2)


def rectangles(points, seed):
    draw = np.random.RandomState(seed).rand
    x, corners = draw(points, 2), np.sort(draw(TRIES, 2, 2), axis=1)
    return distinct(((corners[:, :1] < x) & (x < corners[:, 1:])).all(axis=2))


def two_intervals(points):
    return distinct([[*a, *b] for a, b in product(interval_unions(points, 1), repeat=2)])


def neighbourhoods(vertices, degree, seed):
    edges = np.random.RandomState(seed).rand(vertices, vertices) < degree / vertices / 2
    return distinct(edges | edges.T | np.eye(vertices, dtype=bool))


def skewed(functions, points, seed):
    draw = np.random.RandomState(seed).rand
    return distinct(draw(functions, points) < draw(points) ** 2)


def clusters(functions, points, seed):
    random = np.random.RandomState(seed)
    centres = (random.rand(8, points) < 0.5)[random.randint(0, 8, functions)]
    return distinct(centres ^ (random.rand(functions, points) < 0.05))


def repeated_points(functions, points, copies, seed):
    return np.repeat(bernoulli(functions, points, 0.3, seed), copies, axis=1)


def linear(dimension, weights):
    return distinct(np.array(list(product(range(weights), repeat=dimension))) @ cube(dimension).T)


def walks(functions, points, seed):
    return distinct(np.random.RandomState(seed).randint(-1, 2, (functions, points)).cumsum(axis=1))


# For each quantity: the table and its arguments, then the depth of a tree if any, and the rest.
ROWS = {
    "littlestone_dimension": [
        (halfspaces, (48, 3, 21)),
        (discs, (62, 22)),
        (rectangles, (56, 23)),
        (skewed, (24000, 60, 24)),
        (clusters, (1400, 60, 25)),
        (two_intervals, (17,)),
        (repeated_points, (11000, 40, 3, 26)),
        (bernoulli, (250000, 30, 0.1, 27)),
    ],
    "sequential_fat_shattering_dimension": [
        (linear, (4, 7), 3),
        (linear, (3, 12), 3),
        (walks, (2200, 14, 21), 2),
        (uniform, (900, 60, 5, 22), 4),
    ],
    "vc_dimension": [
        (halfspaces, (42, 3, 21)),
        (halfspaces, (23, 5, 22)),
        (discs, (80, 23)),
        (rectangles, (62, 24)),
        (neighbourhoods, (2500, 14, 25)),
        (two_intervals, (19,)),
        (clusters, (1400, 64, 26)),
        (bernoulli, (220, 2400, 0.05, 27)),
    ],
    "zero_cover_number": [
        (conjunctions, (4,), 7),
        (discs, (15, 21), 7),
        (skewed, (200, 20, 22), 7),
        (clusters, (150, 20, 23), 6),
    ],
    "weak_packing_number": [
        (walks, (100, 20, 21), (5,), 2),
        (uniform, (60, 20, 200, 22), (4,), 70),
        (discs, (9, 23), (5,), 0),
        (conjunctions, (4,), (6,), 0),
        (skewed, (70, 30, 24), (6,), 0),
        (uniform, (42, 40, 7, 25), (7,), 4),
    ],
    "strong_packing_number": [
        (walks, (170, 20, 21), (5,), 2),
        (uniform, (130, 20, 200, 22), (4,), 70),
        (skewed, (170, 30, 23), (6,), 0),
        (linear, (3, 5), (4,), 1),
    ],
    "sequential_covering_number": [
        (walks, (20, 20, 21), (4,), 1),
        (walks, (56, 20, 22), (5,), 2),
        (clusters, (24, 30, 23), (4,), 0),
    ],
    "sequential_rademacher": [
        (conjunctions, (2,), 16),
        (walks, (5, 4, 21), 16),
        (bernoulli, (90, 6, 0.5, 22), 8),
        (uniform, (3, 4, 5, 23), 30),
    ],
    "minimax_regret": [
        (bernoulli, (3, 8, 0.5, 21), 18),
        (uniform, (2, 3, 9, 22), 50),
        (uniform, (12, 6, 3, 23), 7),
    ],
}


def arguments_of(make, sizes, *rest):
    table = make(*sizes)
    return table, *(random_tree(table.shape[1], *x, 21) if type(x) is tuple else x for x in rest)


def ours(quantity, arguments):
    function, *given = our_call(quantity, *arguments())
    return function(*given)


def theirs(quantity, arguments):
    return getattr(baseline, quantity)(*arguments())


def cases():
    for quantity, rows in ROWS.items():
        for make, sizes, *rest in rows:
            call = quantity, cache(partial(arguments_of, make, sizes, *rest))
            name = " ".join(map(str, (make.__name__, sizes, *rest)))
            yield Case(quantity, name, partial(ours, *call), partial(theirs, *call))
