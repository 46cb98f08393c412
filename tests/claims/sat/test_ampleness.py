"""The encoding of ampleness, with a variable for each possible function."""

import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.support.oracles.teaching import is_ample
from theorytools.claims.sat.conditions import Conditions
from theorytools.claims.search.query import read_query
from theorytools.core.run import Run
from theorytools.encodings.invariant_shapes import Move
from theorytools.solvers.sat import Solver


@pytest.mark.parametrize(
    "space",
    [
        tt.spaces.classes(3),
        tt.spaces.classes(4),
        tt.spaces.subclasses(tt.classes.intervals(5)),
        tt.spaces.subclasses(tt.classes.random(12, 4, seed=1)),
    ],
    ids=str,
)
def test_the_formula_is_true_of_just_the_ample_classes(space):
    query = read_query("find", "is_ample", space, None, {})
    (stage,) = query.stages
    pool, seen = stage["F"], set()
    # Under the trivial group, no symmetry is broken.
    conditions = Conditions(Run(), query, stage, [Move(range(len(pool.points)))])
    ample, members = conditions.sought()[0], conditions.unknowns["F"].F.members
    with Solver(conditions.formula) as solver:
        for rng in seeds(150):
            chosen = sorted(rng.sample(range(len(members)), rng.randint(1, len(members))))
            fixed = [x if i in chosen else -x for i, x in enumerate(members)]
            expected = is_ample(list(pool.take(chosen)), len(pool.points))
            assert solver.attempt(Run(), [*fixed, ample]) is expected
            seen.add(expected)
    assert seen == {False, True}


def test_a_claim_about_ample_classes_has_a_proof():
    space = tt.spaces.classes(5)
    verdict = tt.check("size >= 4", space, where="is_ample and ldim >= 2", certify=True)
    assert (verdict.status, verdict.verify()) == ("holds", {"exhaustion"}) and verdict.checked < 3
