"""Calls that are not quantities, on inputs far too hard for them. Each takes a ``timeout``."""

from contextlib import suppress
from functools import cache, partial
from itertools import combinations
from operator import ne

import numpy as np

import theorytools as tt
from theorytools.core.run import Stop
from theorytools.core.watchdog import before_deadline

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


def within(call, *arguments, timeout):
    """A call with no timeout of its own, under that of a claim or a quantity that makes it."""
    with suppress(Stop):
        return before_deadline(tt.Run("within", timeout), partial(call, *arguments))


def classes_on_points(size):
    made, X = tt.classes, drawn(size, 4, 10**6)
    return {
        "halfspaces": partial(within, made.halfspaces, X),
        "balls": partial(within, made.balls, [x[:3] for x in X]),
        "polynomial thresholds": partial(
            within, made.polynomial_thresholds, [x[:2] for x in X[: size // 2]], 2
        ),
        "boxes": partial(within, made.boxes, [x[:3] for x in X]),
        "decision trees": partial(within, made.decision_trees, X[: size // 2], 3),
        "intervals": partial(within, made.intervals, range(10 * size)),
    }


@cache
def exported(quantity, rows, columns, *arguments):
    F = tt.FunctionClass(drawn(rows, columns, 2))
    return quantity.solve(F, *arguments, certify=True, timeout=2)


def to_lean(size):
    def export(*call):
        return exported(*call).lean()

    sample = tt.Tree.constant(range(size // 5))
    return {
        "Lean for a tree": partial(within, export, tt.littlestone_dimension, 10 * size, size),
        "Lean for queries": partial(
            within, export, tt.membership_query_complexity, 10 * size, size
        ),
        "Lean for a cover": partial(
            within, export, tt.sequential_covering_number, size, size, sample, "1/5", 1, True
        ),
        "Lean for a packing": partial(
            within, export, tt.weak_packing_number, 2 * size, size, sample, "1/4", 1
        ),
    }


SEARCHES = {
    classes_on_points: (50, 1000),
    to_lean: (30, 60),
    solvers: (200, 1000),
    inequalities: (6, 30),
    potentials: (20, 200),
    claims: (12, 60),
}
"""Each family of calls, with a size that is hard and one that is huge."""
