"""The neighbouring dimensions, against straightforward Python.

The baseline is the checker's memoised recursion on bitsets where it has one, and else the oracle.
"""

from dataclasses import replace
from fractions import Fraction
from functools import cache, partial

import numpy as np

import theorytools as tt
from tests.benchmarks.harness import Case
from tests.support.cases import SHARED, as_class
from tests.support.oracles import neighbours as oracle


@cache
def uniform(functions, points, labels=2):
    return tt.FunctionClass(np.random.default_rng(0).integers(0, labels, (functions, points)))


@cache
def blanked(functions, points, blanks):
    rng = np.random.default_rng(1)
    table = rng.integers(0, 2, functions * points).astype(object)
    table[rng.choice(len(table), blanks, replace=False)] = None
    return as_class(table.reshape(functions, points).tolist(), points)


@cache
def table(name):
    return tt.FunctionClass(np.loadtxt(SHARED / f"data/tables/{name}.txt", dtype=np.int8)[:, 1:])


@cache
def intervals(points):
    return tt.classes.intervals(points)


def by_checker(quantity, F, **arguments):
    result = quantity.solve(F, certify=True, **arguments)
    replace(result, witness=None).verify()
    return result.value


def by_oracle(definition):
    def run(quantity, F, **arguments):
        return definition([tuple(None if y is tt.STAR else y for y in f) for f in F], len(F.points))

    return run


def density_by_cuts(rows, n):
    """Goldberg's minimum cuts, each from the density of the subgraph that the last one gave."""
    import networkx as nx

    present = set(rows)
    pairs = ((f, (*f[:x], 1, *f[x + 1 :])) for f in rows for x in range(n) if not f[x])
    graph = nx.Graph((f, g) for f, g in pairs if g in present)
    inside = set(graph)
    while inside:
        density = Fraction(graph.subgraph(inside).number_of_edges(), len(inside))
        network = graph.to_directed()
        nx.set_edge_attributes(network, density.denominator, "capacity")
        for f, degree in graph.degree:
            network.add_edge("s", f, capacity=degree * density.denominator)
            network.add_edge(f, "t", capacity=2 * density.numerator)
        inside = nx.minimum_cut(network, "s", "t")[1][0] - {"s"}
        if graph.subgraph(inside).number_of_edges() <= density * len(inside):
            return density
    return 0


def fillings(dimension):
    return by_oracle(lambda rows, n: oracle.least_over_fillings(rows, n, dimension))


ROWS = [
    ("multiclass_littlestone_dimension", (uniform, 200, 16, 3), by_checker, {}),
    ("bandit_littlestone_dimension", (uniform, 70, 8, 3), by_checker, {}),
    ("randomized_littlestone_dimension", (uniform, 80, 16), by_checker, {}),
    ("randomized_littlestone_dimension", (intervals, 16), by_checker, {}),
    ("randomized_littlestone_dimension", (uniform, 60, 14), by_checker, {"rounds": 7}),
    ("randomized_littlestone_dimension", (uniform, 12, 9), by_checker, {"mistakes": 2}),
    ("self_directed_complexity", (uniform, 150, 14), by_checker, {}),
    ("self_directed_complexity", (table, "zoo-1"), by_checker, {}),
    (
        "best_order_mistake_bound",
        (uniform, 60, 8),
        by_oracle(lambda *a: min(oracle.order_mistakes(*a))),
        {},
    ),
    (
        "worst_order_mistake_bound",
        (uniform, 40, 8),
        by_oracle(lambda *a: max(oracle.order_mistakes(*a))),
        {},
    ),
    (
        "worst_order_mistake_bound",
        (intervals, 8),
        by_oracle(lambda *a: max(oracle.order_mistakes(*a))),
        {},
    ),
    ("star_number", (uniform, 100, 16), by_checker, {}),
    ("star_number", (table, "zoo-1"), by_checker, {}),
    ("hollow_star_number", (uniform, 120, 16), by_checker, {}),
    ("eluder_dimension", (uniform, 80, 22), by_checker, {}),
    ("eluder_dimension", (table, "zoo-1"), by_checker, {}),
    ("eluder_dimension", (uniform, 30, 12, 4), by_checker, {"scale": 1}),
    ("threshold_dimension", (uniform, 50, 13), by_checker, {}),
    ("dual_vc_dimension", (uniform, 24, 45), by_oracle(oracle.dual_vc), {}),
    ("pseudo_dimension", (uniform, 70, 7, 4), by_oracle(oracle.pseudo), {}),
    ("natarajan_dimension", (uniform, 160, 14, 5), by_oracle(oracle.natarajan), {}),
    ("graph_dimension", (uniform, 70, 10, 3), by_oracle(oracle.graph), {}),
    ("ds_dimension", (uniform, 160, 22, 4), by_checker, {}),
    ("one_inclusion_density", (uniform, 4000, 13), by_oracle(density_by_cuts), {}),
    (
        "one_inclusion_outdegree",
        (uniform, 4000, 13),
        by_oracle(lambda *a: -(-density_by_cuts(*a) // 1)),
        {},
    ),
    ("disambiguated_vc_dimension", (blanked, 14, 6, 14), fillings(oracle.vc), {}),
    (
        "disambiguated_littlestone_dimension",
        (blanked, 12, 5, 13),
        fillings(oracle.multiclass_littlestone),
        {},
    ),
]


def call(function, build, arguments):
    return function(build[0](*build[1:]), **arguments)


def cases():
    for name, build, baseline, arguments in ROWS:
        if build[0] is not table or (SHARED / "data").exists():
            quantity = getattr(tt, name)
            yield Case(
                "neighbours",
                f"{name} of {build[0].__name__}{list(build[1:])} {arguments or ''}".strip(),
                partial(call, quantity, build, arguments),
                partial(call, partial(baseline, quantity), build, arguments),
            )
