"""Defined quantities beside the built-ins, and beside the same definitions in plain Python.

The plain baselines backtrack on Python sets of rows, and stop at the first size that fails.
"""

from functools import partial
from itertools import combinations, product

import numpy as np

import theorytools as tt
from tests.benchmarks.harness import Case


def defined_vc(points, labels):
    for x in points:
        yield [{x: 0}, {x: 1}]


def defined_natarajan(points, labels):
    for x in points:
        for a, b in combinations(labels, 2):
            yield [{x: a}, {x: b}]


def three_labels(points, labels):
    for x in points:
        for ys in combinations(labels, 3):
            yield [{x: y} for y in ys]


def avoiding_each_label(points, labels):
    for x in points:
        yield [{x: set(labels) - {y}} for y in labels]


def defined_star(d):
    return [[int(j == i) for j in range(d)] for i in range(d + 1)]


def defined_threshold(d):
    return [[int(j < i) for j in range(d)] for i in range(d + 1)]


def defined_cube(d):
    return product((0, 1), repeat=d)


def plain_shattering(nodes_of, F):
    def members(side):
        ((x, ys),) = side.items()
        return {i for i, f in enumerate(F) if f[x] in (ys if isinstance(ys, set) else {ys})}

    nodes = [list(map(members, node)) for node in nodes_of(F.points, F.labels)]

    def most(cells, first):
        cuts = (
            (i, [cell & side for cell in cells for side in nodes[i]])
            for i in range(first, len(nodes))
            if not any(cell.isdisjoint(side) for cell in cells for side in nodes[i])
        )
        return max((1 + most(parts, i + 1) for i, parts in cuts), default=0)

    return most([set(range(len(F)))], 0)


def plain_pattern(rows_of, F):
    having = {(x, y): {i for i, f in enumerate(F) if f[x] == y} for x in F.points for y in F.labels}

    def occurs(rows, chosen, cells):
        if (j := len(chosen)) == len(rows[0]):
            return True
        for x in set(F.points) - chosen:
            if not any(cell.isdisjoint(having[x, row[j]]) for cell, row in zip(cells, rows)):
                parts = [cell & having[x, row[j]] for cell, row in zip(cells, rows)]
                if occurs(rows, chosen | {x}, parts):
                    return True
        return False

    for d in range(1, len(F.points) + 1):
        rows = list(rows_of(d))
        if not occurs(rows, set(), [set(range(len(F)))] * len(rows)):
            return d - 1
    return len(F.points)


def graph(vertices, edges):
    return tt.FunctionClass.from_edges(np.random.default_rng(0).integers(vertices, size=(edges, 2)))


def sweep(name):
    return tt.check(f"2^{name} <= size", tt.spaces.classes(5), method="sweep").checked


def cases():
    random, valued = tt.classes.random, tt.classes.random_valued
    vc, natarajan = map(tt.define.shattering, (defined_vc, defined_natarajan))
    for q, built_in, name, make in (
        (vc, tt.vc_dimension, "random 1024 x 32", partial(random, 1024, 32)),
        (vc, tt.vc_dimension, "random 200 x 100", partial(random, 200, 100)),
        (vc, tt.vc_dimension, "intervals(300)", partial(tt.classes.intervals, 300)),
        (vc, tt.vc_dimension, "graph, 4000 vertices", partial(graph, 4000, 40000)),
        (natarajan, tt.natarajan_dimension, "random 1000 x 24", partial(valued, 1000, 24, 3)),
    ):
        F = make()
        yield Case(
            "defined, beside built-in", f"{q.name}, {name}", partial(q, F), partial(built_in, F)
        )
    yield Case(
        "defined, beside built-in",
        "defined_vc, sweep of 5 points",
        partial(sweep, "defined_vc"),
        partial(sweep, "vc"),
    )
    for define, plain, function, F in (
        (tt.define.shattering, plain_shattering, three_labels, valued(600, 17, 3)),
        (tt.define.shattering, plain_shattering, avoiding_each_label, valued(60, 16, 2)),
        (tt.define.pattern, plain_pattern, defined_threshold, random(40, 14)),
        (tt.define.pattern, plain_pattern, defined_star, random(100, 12)),
        (tt.define.pattern, plain_pattern, defined_cube, random(100, 12)),
    ):
        name = f"{function.__name__}, random {len(F)} x {len(F.points)}"
        yield Case(
            "defined, beside plain Python",
            name,
            partial(define(function), F),
            partial(plain, function, F),
        )
