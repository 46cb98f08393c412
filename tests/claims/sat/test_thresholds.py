"""The encoding of the threshold dimension, with a variable for each possible function."""

import theorytools as tt
from tests.support.cases import BINARY, as_class, random_rows, seeds
from tests.support.oracles import neighbours
from theorytools.claims.sat import conditions
from theorytools.encodings.formula import FALSE, TRUE, Formula
from theorytools.encodings.stars import thresholds
from theorytools.encodings.unknown_class import Circuit, UnknownClass


def test_the_encoding_of_a_known_class_gives_the_oracles_value():
    seen = set()
    for rng in seeds(80):
        values = rng.choice(BINARY)
        rows, points = random_rows(rng, values, 24, 5)
        pool = as_class(rows, points, values)
        members = [TRUE if rng.random() < 0.8 else FALSE for _ in pool]
        if kept := [f for f, member in zip(pool, members) if member == TRUE]:
            F = UnknownClass(Circuit(Formula(), list), pool.codes, pool.points, values, members)
            expected = neighbours.threshold(kept, points, [min(values)] * points)
            ladder = thresholds(F)
            for k in ladder.values[1:]:
                assert ladder.at_least(k) == (TRUE if k <= expected else FALSE)
            seen.add(expected)
    assert seen >= {0, 1, 2, 3, 4}


def test_the_largest_class_of_threshold_dimension_two_meets_sauers_bound():
    best = tt.maximize("size", tt.spaces.classes(5), where="threshold <= 2", certify=True)
    assert (best.value, best.verify()) == (1 + 5 + 10, {"lower", "upper"})


def test_a_proof_that_was_made_without_the_encoding_still_verifies(monkeypatch):
    with monkeypatch.context() as patch:
        patch.delitem(conditions._BUILT_IN, "threshold_dimension")
        patch.setattr("theorytools.claims.search.plan._suits_a_table", lambda *_: False)
        verdict = tt.check("vc <= threshold", tt.spaces.classes(3), method="sat", certify=True)
    ((excluded, _),) = verdict.proof.stages
    assert excluded and verdict.verify() == {"exhaustion"}
