"""Defined trees and queries, against the built-ins and against ``tt.recursion``."""

from functools import cache, partial
from itertools import combinations

import theorytools as tt
from tests.benchmarks import bench_shapes
from tests.benchmarks.bench_neighbours import intervals, uniform
from tests.benchmarks.harness import Case


@tt.define.tree
def defined_ldim(points, labels):
    for x in points:
        yield [{x: 0}, {x: 1}]


@tt.define.tree
def defined_fat(points, labels, scale):
    for x in points:
        for s in labels:
            yield [{x: {y for y in labels if y <= s}}, {x: {y for y in labels if y >= s + scale}}]


@tt.define.tree
def defined_bandit(points, labels):
    for x in points:
        yield [{x: set(labels) - {y}} for y in labels]


@tt.recursion
def recursive_list(V, value):
    ranked = (sorted(map(value, parts)) for parts in V.splits() if len(parts) > 2)
    return max((1 + below[-3] for below in ranked), default=0)


@tt.recursion
def recursive_scaled(V, value):
    best = 0
    for x in V.points:
        sides = [(y, W) for y in V.labels if len(W := V.where(x, y))]
        for (a, A), (b, B) in combinations(sides, 2):
            best = max(best, b - a + min(value(A), value(B)))
    return best


@tt.recursion
def recursive_bandit(V, value):
    return max((1 + min(value(V - W) for W in parts) for parts in V.splits()), default=0)


@tt.recursion
def recursive_membership(V, value):
    return min((1 + max(map(value, parts)) for parts in V.splits()), default=0)


def recursive_proper(F):
    @tt.recursion
    def cost(V, value):
        if len(V) == 1:
            return 0
        wrong = {(x, y): V - V.where(x, y) for x in V.points for y in V.labels}
        answers = ([W for pair in zip(V.points, h) if len(W := wrong[pair])] for h in F)
        return min(1 + max(map(value, sides)) for sides in answers if V not in sides)

    return cost(F)


@cache
def shape(name, *arguments):
    return tt.FunctionClass(getattr(bench_shapes, name)(*arguments))


def built_in_fat(F):
    return tt.sequential_fat_shattering_dimension(F, 3)


def sweep(name):
    return tt.check(f"{name} <= points", tt.spaces.classes(5), method="sweep").status


BUILT_IN = [
    (defined_ldim, tt.littlestone_dimension, (shape, "interval_unions", 28, 2)),
    (defined_ldim, tt.littlestone_dimension, (shape, "bernoulli", 60000, 70, 0.2, 11)),
    (defined_ldim, tt.littlestone_dimension, (shape, "neighbourhoods", 4000, 20, 1)),
    (partial(defined_fat, scale=3), built_in_fat, (shape, "linear", 4, 7)),
]

RECURSIVE = [
    (partial(tt.list_littlestone_dimension, k=2), recursive_list, (uniform, 300, 15, 4)),
    (tt.scaled_littlestone_dimension, recursive_scaled, (uniform, 250, 14, 4)),
    (defined_bandit, recursive_bandit, (uniform, 70, 8, 3)),
    (tt.membership_query_complexity, recursive_membership, (uniform, 100, 18)),
    (tt.membership_query_complexity, recursive_membership, (intervals, 16)),
    (tt.proper_equivalence_query_complexity, recursive_proper, (uniform, 60, 13)),
]


def rows(family, table):
    for ours, baseline, (make, *sizes) in table:
        name = f"{getattr(ours, 'func', ours).name} of {make.__name__}{tuple(sizes)}"
        calls = (lambda q=q, make=make, sizes=sizes: q(make(*sizes)) for q in (ours, baseline))
        yield Case(family, name, *calls)


def cases():
    yield from rows("defined, against the built-in", BUILT_IN)
    swept = partial(sweep, "defined_ldim"), partial(sweep, "ldim")
    yield Case("defined, against the built-in", "ldim of all classes on 5 points", *swept)
    yield from rows("defined, against tt.recursion", RECURSIVE)
