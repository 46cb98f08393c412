"""The steps that should grow no faster than the data, at the usual size and at ten times it."""

from functools import lru_cache, partial

import numpy as np

import theorytools as tt
from tests.benchmarks.bench_files import folder
from tests.benchmarks.harness import Case
from tests.support.calls import arguments_for
from tests.support.defined import DEFINED


def table(functions, points, labels):
    return tt.FunctionClass, np.random.default_rng(0).integers(0, labels, (functions, points))


def graph(edges):
    return tt.FunctionClass.from_edges, np.random.default_rng(0).integers(0, edges // 5, (edges, 2))


SHAPES = {
    "tall": lambda times: table(10_000 * times, 100, 2),
    "wide": lambda times: table(100, 10_000 * times, 2),
    "valued": lambda times: table(5000 * times, 40, 100),
    "graph": lambda times: graph(50_000 * times),
}


@lru_cache(1)
def inputs(shape, times):
    """How to build it, the class, a result whose witness does not grow, and its file."""
    build, data = SHAPES[shape](times)
    F = build(data)
    if F.is_binary:
        few = F.restrict(sorted(F.points)[:40])
        witness = tt.vc_dimension.solve(few, timeout=1).witness[:3]
        result = tt.Result("vc_dimension", {"F": F}, len(witness), 99, witness, None, "shattering")
    else:
        witness = tuple((x, 50) for x in F.points[:3])
        result = tt.Result("pseudo_dimension", {"F": F}, 3, 99, witness, None, "multiclass")
    tt.save(result, path := folder() / "result.json")
    return partial(build, data), F, result, path


def fresh(F):
    """An equal class that has not yet worked out its hash."""
    function, arguments = F.__reduce__()
    return function(*arguments)


STEPS = {
    "build": lambda build, F, result, path: len(build()),
    "hash": lambda build, F, result, path: hash(fresh(F)) == hash(F),
    "restrict": lambda build, F, result, path: len(F.restrict(F.points[::2])),
    "save": lambda build, F, result, path: tt.save(result, path),
    "load": lambda build, F, result, path: tt.load(path),
    "verify": lambda build, F, result, path: result.verify(),
}


TABULATED = [
    *(q for q in DEFINED if q.checker and q.claim not in ("proper_queries", "staircase_pattern")),
    *(tt.transductive_regret, tt.log_loss_regret, tt.extended_teaching_dimension),
]
"""The two that are left out have tables that grow faster than the class does."""


def step(name, shape, times):
    return STEPS[name](*inputs(shape, times))


def short_question(quantity, shape, times):
    """Whether the value is positive, in one round if it is a game. It needs little but set-up."""
    F = inputs(shape, times)[1]
    rounds = {"rounds": 1} if "rounds" in quantity.parameters else {}
    return quantity.at_least("1/100", **arguments_for(quantity, F, 1) | rounds)


def cases():
    for shape in SHAPES:
        for times in (1, 10):
            for name in STEPS:
                yield Case("growth", f"{name}, {shape} x{times}", partial(step, name, shape, times))
            for quantity in TABULATED if shape in ("tall", "wide") else ():
                call = partial(short_question, quantity, shape, times)
                yield Case("growth", f"{quantity.claim}, {shape} x{times}", call)
