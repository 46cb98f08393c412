"""Calls that are not quantities, on inputs far too hard for them. Each takes a ``timeout``."""

from functools import cache, partial
from itertools import combinations
from operator import ne

import numpy as np

import theorytools as tt

MISTAKES = tt.define.protocol("counted_mistakes", loss=ne)
WEIGHTS = "log(sum(exp(-l / 4) for l in L)) * 4 + (n - t) / 32"


@cache
def drawn(rows, columns, below):
    return np.random.default_rng(0).integers(0, below, (rows, columns)).tolist()


@cache
def dense_graph(vertices):
    adjacent = drawn(vertices, vertices, 10)
    return [(u, v) for u, v in combinations(range(vertices), 2) if adjacent[u][v]]


def solvers(size):
    rows, tools = drawn(size, size, 1000), tt.solvers
    constraints = [(row, "<=", 1000) for row in rows]
    points = drawn(20 * size, size // 10, 1000)
    return {
        "matrix game": partial(tools.matrix_game, rows),
        "linear program": partial(tools.linear_program, maximize=rows[0], subject_to=constraints),
        "separation": partial(tools.separable, points[::2], points[1::2]),
        "clique": partial(tools.maximum_clique, dense_graph(size)),
        "sparse clique": partial(tools.maximum_clique, drawn(200 * size, 2, 50 * size)),
        "hitting set": partial(tools.minimum_hitting_set, drawn(50 * size, 5, size)),
    }


def inequalities(size):
    xs = [f"x{i}" for i in range(size)]
    total, signs = " + ".join(xs), [f"{x} >= 0" for x in xs]
    means = f"({total})^{size} >= c * {' * '.join(xs)}"
    return {
        "proof of AM-GM": partial(tt.prove, means.replace("c", f"{size}^{size}"), signs),
        "proof with a high degree": partial(tt.prove, f"(x + y + z + 1)^{20 * size} >= x * y - 9"),
        "proof with a long sum": partial(tt.prove, f"Sum(x^i / i, (i, 1, {size}^5)) >= -9 - x^2"),
        "best constant of AM-GM": partial(tt.best_constant, means, "c", signs),
    }


def potentials(size):
    F = tt.FunctionClass(drawn(10 * size, size, 2))
    check = partial(tt.check_potential, rounds=size)
    return {
        "potential for experts": partial(check, WEIGHTS, tt.problems.experts(size // 40 + 5)),
        "potential for a class": partial(check, "log2(size)", F, protocol=MISTAKES),
        "potential that is hard": partial(check, "ldim", F, protocol=MISTAKES),
        "agnostic potential": partial(check, WEIGHTS, F, protocol=MISTAKES, realizable=False),
    }


def claims(points):
    space, table = tt.spaces.classes(points), partial(tt.check, method="table")
    everything = tt.spaces.classes()
    return {
        "SAT on a table": partial(table, "rtd <= 2 * vc", space),
        "SAT on a table with a proof": partial(table, "vc <= ldim", space, certify=True),
        "SAT for a deep tree": partial(
            tt.find, f"ldim >= {points // 2} and threshold <= 3", space, method="table"
        ),
        "every class": partial(tt.check, f"ldim <= {points}", everything, where="threshold <= 3"),
        "optimum of every class": partial(
            tt.maximize, "size", everything, where=f"star <= {points} and td <= 3"
        ),
        "conjectures": partial(
            tt.conjecture, ["vc", "ldim", "rtd", "nctd"], tt.spaces.classes(points // 2)
        ),
        "conjectures on a class": partial(
            tt.conjecture,
            ["vc", "ldim", "nctd"],
            [tt.FunctionClass(drawn(points**2, 10 * points, 2))],
        ),
        "place in the atlas": partial(tt.conjecture, f"nctd + growth({points})"),
        "guess of hard values": partial(tt.guess, "nctd", tt.classes.cube, range(1, points)),
        "guess from many values": partial(
            tt.guess, "size % 7 + size^3 % 11", tt.classes.thresholds, range(1, 10 * points)
        ),
    }


SEARCHES = {solvers: (200, 1000), inequalities: (6, 30), potentials: (20, 200), claims: (12, 60)}
"""Each family of calls, with a size that is hard and one that is huge."""
