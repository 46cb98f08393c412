from itertools import product

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.support.oracles import teaching as oracle
from theorytools.core.run import Run
from theorytools.encodings.formula import Formula
from theorytools.encodings.teaching import best_case, recursive, worst_case
from theorytools.encodings.unknown_class import Circuit, UnknownClass
from theorytools.solvers.sat import Solver

ORACLES = {worst_case: oracle.teaching, best_case: oracle.best_case, recursive: oracle.recursive}


@pytest.mark.parametrize("encoding", ORACLES)
@pytest.mark.parametrize(
    ("labels", "points", "cyclic"), [(2, 4, False), (3, 2, False), (2, 5, True)]
)
def test_the_literals_follow_the_oracle(encoding, labels, points, cyclic):
    pool, formula = list(product(range(labels), repeat=points)), Formula()
    leaders = [min(f[i:] + f[:i] for i in range(points)) if cyclic else f for f in pool]
    block = formula.block("member", sorted(set(leaders)))
    names = tuple(range(points)), tuple(range(labels))
    gates = Circuit(formula, lambda: None)
    ladder = encoding(UnknownClass(gates, np.array(pool), *names, [block[f] for f in leaders]))
    literals = {k: ladder.at_least(k) for k in ladder.values[1:]}
    with Solver(formula) as solver:
        for rng in seeds(25):
            chosen = rng.sample(sorted(block), rng.randint(1, len(block)))
            value = ORACLES[encoding]([f for f, leader in zip(pool, leaders) if leader in chosen])
            fixed = [x if f in chosen else -x for f, x in block.items()]
            right = [x if value >= k else -x for k, x in literals.items()]
            assert solver.attempt(Run(), fixed + right)
            for wrong in right[value if encoding is recursive else 0 :]:
                assert not solver.attempt(Run(), [*fixed, -wrong])


@pytest.mark.parametrize("method", ["sweep", "sat"])
def test_warmuths_class_is_the_smallest_with_rtd_above_vc(method):
    assert tt.find("rtd > vc", over=tt.spaces.classes(4), method=method).status == "none"
    found = tt.find("rtd > vc", over=tt.spaces.classes(max_points=5), method=method)
    assert found.minimality == "proved"
    assert found.example.is_isomorphic(tt.classes.warmuth(), flips=True)


def test_a_bound_on_rtd_from_above_is_still_decided_by_sat():
    space = tt.spaces.classes(3)
    assert tt.find("rtd < 2 and size > 4", over=space, method="sat").status == "none"
    assert len(tt.find("rtd < 2 and size > 3", over=space, method="sat").example) == 4


def test_a_search_among_cyclic_classes():
    found = tt.find("vc == 2 and rtd >= 3", over=tt.spaces.classes(5), symmetry="cyclic")
    rows = list(found.example)
    assert (oracle.vc(rows, 5), oracle.recursive(rows)) == (2, 3)
