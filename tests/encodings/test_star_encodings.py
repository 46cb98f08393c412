from itertools import product

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.support.oracles import neighbours as oracle
from theorytools.core.run import Run
from theorytools.encodings.formula import Formula
from theorytools.encodings.unknown_class import Circuit, UnknownClass
from theorytools.solvers.sat import Solver


@pytest.mark.parametrize(
    ("quantity", "definition", "codes", "n"),
    [
        (tt.star_number, oracle.star, (0, 1), 4),
        (tt.star_number, oracle.star, (0, 1, 2), 3),
        (tt.dual_vc_dimension, oracle.dual_vc, (0,), 2),
        (tt.dual_vc_dimension, oracle.dual_vc, (0, 1), 5),
        (tt.dual_vc_dimension, oracle.dual_vc, (-1, 0, 1), 4),
    ],
)
def test_each_literal_is_forced_to_the_truth(quantity, definition, codes, n):
    pool, formula = list(product(codes, repeat=n)), Formula()
    members, labels = formula.block("member", pool), tuple(y for y in codes if y >= 0)
    circuit = Circuit(formula, lambda: None)
    F = UnknownClass(circuit, np.array(pool), tuple(range(n)), labels, members.values())
    ladder = quantity.parts["encoding"](F)
    literals = {k: ladder.at_least(k) for k in ladder.values[1:]}
    with Solver(formula) as solver:
        for rng in seeds(30):
            rows = rng.sample(pool, rng.randint(1, min(len(pool), 9)))
            value = definition([tuple(None if y < 0 else y for y in f) for f in rows], n)
            fixed = [x if f in rows else -x for f, x in members.items()]
            assert value in ladder.values
            for k, literal in literals.items():
                true = literal if value >= k else -literal
                assert solver.attempt(Run(), [*fixed, true])
                assert not solver.attempt(Run(), [*fixed, -true])


def test_synthesis_reaches_past_enumeration():
    space = tt.spaces.classes(points=8)
    F = tt.find("vc == 1 and dual_vc == 3", over=space, method="sat").example
    assert (oracle.vc(list(F), 8), oracle.dual_vc(list(F), 8), len(F)) == (1, 3, 3)
