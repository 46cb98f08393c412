"""The Lagrangian search for set covers, with and without symmetry, and its proofs."""

from dataclasses import replace
from itertools import combinations, count, product

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.checkers.set_cover import NoSetCover, require_no_set_cover
from theorytools.core.run import Stop
from theorytools.covers.covering import proper, set_cover
from theorytools.covers.covering.set_cover import SetCoverSearch, SetSystem
from theorytools.covers.covering.set_cover_kernels import UNIT
from theorytools.runtime.status import NO, OPEN, YES


def cyclic_system(rng):
    """The rotations of a few requirements, on one or two cycles of sets, in a random order."""
    cycles, length = rng.choice([(1, 11), (1, 15), (2, 5), (2, 7), (3, 4), (13, 1)])
    sets = list(product(range(cycles), range(length)))
    rng.shuffle(sets)
    firsts = [rng.sample(sets, rng.randint(2, 4)) for _ in range(rng.randint(1, 2 + 16 // length))]
    return np.array(
        [[(c, (x + t) % length) in row for c, x in sets] for row in firsts for t in range(length)]
    )


def test_searches_agree_with_brute_force_and_are_proved(monkeypatch):
    monkeypatch.setattr(set_cover, "WORK_BEFORE_SYMMETRY", 0)
    orbital = 0
    for rng in seeds(60):
        monkeypatch.setattr(set_cover, "WORK_PER_MEMBER", rng.choice([0, 0, 200, 1 << 40]))
        table = cyclic_system(rng)
        columns = [set(np.flatnonzero(column).tolist()) for column in table.T]
        sizes = ({len(set().union(*some)) for some in combinations(columns, k)} for k in count())
        least = next(k for k, covered in enumerate(sizes) if len(table) in covered)
        system = SetSystem(tt.Run(), table)
        for size in (least - 1, least):
            search = SetCoverSearch(system, size)
            while (answer := search.advance(rng.choice([0, 5000]))) == OPEN:
                pass
            assert answer == (YES if size == least else NO)
        assert len(search.cover) == least and table[:, search.cover].any(axis=1).all()
        prover = rng.choice([system, SetSystem(tt.Run(), table)])
        proof = NoSetCover((), least - 1, UNIT, *prover.refutation(least - 1))
        sets = [sum(1 << d for d in column) for column in columns]
        require_no_set_cover(proof, sets, len(table))
        with pytest.raises(tt.CertificateError):
            require_no_set_cover(replace(proof, size=least), sets, len(table))
        orbital += bool(proof.orbital)
    assert orbital >= 5


@pytest.mark.parametrize(("length", "radius", "size"), [(5, 1, 7), (6, 1, 12), (7, 2, 7)])
def test_binary_covering_codes(length, radius, size):
    result = tt.covering_number.solve(
        tt.classes.cube(length), range(length), f"{radius}/{length}", 1, proper=True, certify=True
    )
    assert (result.value, result.verify()) == (size, {"lower", "upper"})


@pytest.mark.parametrize(
    ("complaint", "orbital", "steps"),
    [
        ("open", (), ((((0, 1), (1, 1), (2, 1)), None),)),
        ("whole number", (), ((((0, -1),), None),)),
        ("nothing left", (), (((), 0), (((0, 9),), None))),
        ("keep the requirements", ((0, ((1, 2, 0),), (1,)),), ()),
    ],
)
def test_forged_proofs_are_refused(complaint, orbital, steps):
    with pytest.raises(tt.CertificateError, match=complaint):  # the first set is a cover
        require_no_set_cover(NoSetCover((), 1, 1, orbital, steps), [0b111, 0b001, 0b010], 3)


def test_the_counting_bound_is_proved_at_a_timeout(monkeypatch):
    def stop(*_):
        raise Stop

    monkeypatch.setattr(proper.ProperSearch, "settle", stop)
    result = tt.covering_number.solve(tt.classes.cube(8), range(8), "1/8", 1, True, certify=True)
    assert result.lower == 29 < result.upper  # 256 functions, in balls of 9
    assert result.verify() == {"lower", "upper"}
    with pytest.raises(tt.CertificateError):
        replace(result, lower=30).verify()


@pytest.mark.parametrize("p", [1, 2, 3, float("inf")])
def test_proper_covers_are_checked_with_labels_beyond_64_bits(p):
    large = 10**30
    F = tt.FunctionClass([[large * y, 0] for y in range(5)] + [["1/3", 0]])
    result = tt.covering_number.solve(F, [0, 0], large, p, proper=True, certify=True)
    assert (result.value, result.verify()) == (2, {"lower", "upper"})
    with pytest.raises(tt.CertificateError):
        replace(result, arguments={**result.arguments, "scale": 2 * large}, witness=None).verify()
    on_no_points = tt.covering_number.solve(F, [], large, p, proper=True, certify=True)
    assert (on_no_points.value, on_no_points.verify()) == (1, {"lower", "upper"})
