"""A user's definition for each search behind ``tt.define``, for the tests of every quantity."""

from itertools import combinations, pairwise
from operator import ne

import theorytools as tt


def two_labels(points, labels):
    for x in points:
        for a, b in combinations(labels, 2):
            yield [{x: a}, {x: b}]


def overlapping(points, labels):
    for x in points:
        yield [{x: set(labels) - {y}} for y in labels] or [{}]
    for x, z in pairwise(points):
        yield [lambda f, x=x, z=z: f[x] == f[z], {x: set(labels[:1])}, {z: set(labels[1:])}]


def weighted(points, labels):
    for x in points:
        yield [({x: y}, 1 + i % 3) for i, y in enumerate(labels)] or [{}]


def proper(points, labels, functions):
    for h in functions:
        yield [{x: h[x] for x in points}] + [{x: set(labels) - {h[x]}} for x in points]


def staircase(d):
    return ([int(j < i) for j in range(d)] for i in range(d + 1))


DEFINED = [
    tt.define.tree(claim="two_sided_tree")(two_labels),
    tt.define.tree(claim="weighted_tree")(weighted),
    tt.define.queries(claim="weighted_queries")(weighted),
    tt.define.queries(claim="proper_queries")(proper),
    tt.define.shattering(claim="two_sided_sets")(two_labels),
    tt.define.shattering(claim="overlapping_sets")(overlapping),
    tt.define.pattern(claim="staircase_pattern", flips=True)(staircase),
    tt.define.protocol("bandit_protocol", loss=ne, feedback=ne),
    tt.define.formula("flipped_threshold", "max(threshold(flip(F, S)) for S in subsets)"),
]
