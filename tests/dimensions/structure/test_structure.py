from dataclasses import replace
from itertools import product

import pytest

import theorytools as tt
from tests.support.batches import all_classes, as_batch
from tests.support.cases import as_class, random_rows, seeds
from tests.support.oracles import teaching as oracle
from theorytools.checkers.structure import AllCases, Cubes, Extension, NoExtension
from theorytools.dimensions.structure import intersection_closure

NAMES = ["is_ample", "is_maximum", "is_maximal", "is_intersection_closed"]
RING = ["000", "100", "110", "111", "011", "001"]


def small_classes():
    yield from ((rows, n) for n in range(4) for rows in all_classes(n))
    for rng in seeds(60):
        yield rng.sample(list(product((0, 1), repeat=4)), rng.randint(4, 15)), 4


def sweep(rng, points, size):
    """A random class grown along the edges of the cube, which is often ample."""
    rows = [(0,) * points]
    while len(rows) < size:
        f, x = rng.choice(rows), rng.randrange(points)
        rows = list(dict.fromkeys([*rows, (*f[:x], 1 - f[x], *f[x + 1 :])]))
    return rows


@pytest.mark.parametrize("name", NAMES)
def test_predicates_agree_with_the_oracle(name):
    quantity, seen = getattr(tt, name), set()
    grown = [(sweep(rng, 5, rng.randint(3, 16)), 5) for rng in seeds(20)]
    for rows, n in [*small_classes(), *grown]:
        F, expected = as_class(rows, n, (0, 1)), getattr(oracle, name)(rows, n)
        result = quantity.solve(F, certify=True)
        assert quantity(F) is expected
        assert result.value is expected
        assert result.verify() == {"lower", "upper"}
        seen.add(expected)
    assert seen == {True, False}


@pytest.mark.parametrize("name", NAMES)
def test_batches_agree_with_single_calls(name):
    quantity = getattr(tt, name)
    grown = [sweep(rng, 6, rng.randint(1, 64)) for rng in seeds(30)]
    six = [*grown, list(tt.classes.intervals(6)), list(tt.classes.cube(6))]
    for classes, n in ((all_classes(0), 0), (all_classes(3), 3), (six, 6)):
        expected = [quantity(as_class(rows, n, (0, 1))) for rows in classes]
        assert quantity.parts["batch"](as_batch(classes, n)).tolist() == expected
    assert quantity.parts["batch"](as_batch([[(0,) * 7]], 7)) is None


def test_a_maximal_class_that_is_not_maximum():
    classes = all_classes(4)
    batch = as_batch(classes, 4)
    between = tt.is_maximal.parts["batch"](batch) > tt.is_maximum.parts["batch"](batch)
    rows = min((rows for rows, kept in zip(classes, between) if kept), key=len)
    assert len(rows) == 10
    assert oracle.is_maximal(rows, 4)
    result = tt.is_maximal.solve(as_class(rows, 4), certify=True)
    assert result.value
    assert result.verify() == {"lower", "upper"}
    (x, y), *rest = result.proof.gaps[0]
    for gaps in (result.proof.gaps[1:2], (((x, 1 - y), *rest), *result.proof.gaps[1:])):
        with pytest.raises(tt.CertificateError):
            replace(result, proof=replace(result.proof, gaps=gaps)).verify()


def test_maximality_of_classes_that_grow_until_they_are_maximal():
    for rng in seeds(3):
        rows, result = rng.sample(list(product((0, 1), repeat=6)), 16), None
        while result is None or not result.value:
            result = tt.is_maximal.solve(as_class(rows, 6), certify=True)
            assert result.verify() == {"lower", "upper"}
            assert result.value == tt.is_maximal.parts["batch"](as_batch([rows], 6))[0]
            rows += [] if result.value else [result.witness.function]
        assert oracle.is_maximal(rows, 6)


def test_lists_agree_with_the_oracle():
    for rows, n in small_classes():
        F = as_class(rows, n, (0, 1))
        assert tt.shattered_sets(F) == oracle.shattered(rows, n)
        assert tt.strongly_shattered_sets(F) == oracle.strongly_shattered(rows, n)
        assert set(tt.corners(F)) == oracle.corners(rows, n)


def test_shifting():
    for rng in seeds(60):
        rows, n = random_rows(rng, (0, 1), 30, 9)
        F, order, expected = as_class(rows, n, (0, 1)), rng.choices(range(n), k=3), set(rows)
        for x in order:
            expected = oracle.shift(expected, x)
        assert set(tt.shift(F, order)) == expected
        down = set(tt.shift(F))
        assert len(down) == len(F)
        assert all(oracle.shift(down, x) == down for x in range(n))


def test_corner_peeling_agrees_with_the_oracle():
    seen = set()
    for rows, n in small_classes():
        if len(rows) <= 9:
            result = tt.has_corner_peeling.solve(as_class(rows, n, (0, 1)), certify=True)
            assert result.value is oracle.has_corner_peeling(rows, n)
            assert result.verify() == {"lower", "upper"}
            seen.add(result.value)
    assert seen == {True, False}


def test_larger_classes():
    for F in (tt.classes.intervals(70), tt.classes.small_sets(9, 3), tt.classes.cube(7)):
        for quantity in (*(getattr(tt, name) for name in NAMES), tt.has_corner_peeling):
            if len(F) < 200 or quantity not in (tt.is_maximal, tt.has_corner_peeling):
                assert quantity(F)
    assert not tt.is_intersection_closed(tt.classes.interval_unions(7, 2))
    assert tt.is_intersection_closed(tt.classes.boxes(4))


@pytest.mark.parametrize("few", [0, 2, 1000])
def test_either_test_of_closure_agrees_with_the_definition(few, monkeypatch):
    monkeypatch.setattr(intersection_closure, "FEW", few)
    answers = set()
    for rng in seeds(40):
        n, sets = rng.choice([3, 7, 9, 70]), set()
        for _ in range(rng.randint(1, 9)):
            new = rng.getrandbits(n) | rng.getrandbits(n)
            sets |= {new, *(new & old for old in sets)}
        kept = rng.sample(sorted(sets), len(sets) - rng.randrange(2))
        rows = [tuple(f >> x & 1 for x in range(n)) for f in kept]
        result = tt.is_intersection_closed.solve(as_class(rows, n, (0, 1)), certify=True)
        assert result.value == all(f & g in kept for f in kept for g in kept) and result.verify()
        answers.add(result.value)
    assert answers == {False, True}


def test_witnesses_speak_of_the_users_points_and_labels():
    F = tt.FunctionClass([[-1, -1, -1], [1, 1, -1]], points="abc")
    assert tt.is_ample.solve(F).witness in {("a",), ("b",)}
    assert tt.is_maximal.solve(F).witness.function not in F
    assert list(tt.shift(F, "a")) == [(-1, -1, -1), (-1, 1, -1)]


@pytest.mark.parametrize(
    ("quantity", "rows", "evidence"),
    [
        ("is_ample", ["00", "11"], {"witness": Cubes((((), 0), ((0,), 0)))}),
        ("is_ample", ["00", "11"], {"witness": Cubes((((), 0), ((), 1)))}),
        ("is_ample", ["00", "01"], {"witness": (1,)}),
        ("is_ample", ["00", "01"], {"witness": (0,)}),
        ("is_maximum", ["00", "01", "11"], {"witness": (0,)}),
        ("is_maximum", ["00", "01"], {"witness": Cubes((((), 0), ((1,), 0)))}),
        ("is_maximal", ["00", "01", "11"], {"witness": Extension((0,), (1, 0))}),
        ("is_maximal", ["00", "01", "11"], {"witness": Extension((0,), (1, 1))}),
        ("is_maximal", ["00", "01"], {"witness": None, "proof": NoExtension(1, (), "0")}),
        ("is_intersection_closed", ["00", "01"], {"witness": ((0, 0), (0, 1))}),
        ("is_intersection_closed", ["10", "01"], {"witness": None, "proof": AllCases()}),
        ("has_corner_peeling", RING, {"witness": tuple(tt.FunctionClass(RING))}),
        ("has_corner_peeling", RING[1:], {"witness": None, "proof": AllCases()}),
    ],
)
def test_evidence_for_the_wrong_answer_is_refused(quantity, rows, evidence):
    rows = [[int(cell) for cell in row] for row in rows]
    result = getattr(tt, quantity).solve(tt.FunctionClass(rows))
    wrong = replace(result, lower=not result.value, upper=not result.value, **evidence)
    with pytest.raises(tt.CertificateError):
        wrong.verify()


@pytest.mark.parametrize("name", [*NAMES[:3], "has_corner_peeling"])
def test_no_time_gives_no_answer(name):
    result = getattr(tt, name).solve(tt.classes.intervals(30), timeout=0)
    assert (result.lower, result.upper, result.verify()) == (False, True, set())


@pytest.mark.parametrize("name", [*NAMES, "corners", "shift", "strongly_shattered_sets"])
def test_bad_input(name):
    with pytest.raises(ValueError, match=f"{name} needs two labels"):
        getattr(tt, name)(tt.classes.hexagon())
    with pytest.raises(ValueError, match=f"{name} needs total"):
        getattr(tt, name)(tt.FunctionClass(["0*", "11"]))
    with pytest.raises(TypeError, match="not a class"):
        getattr(tt, name)([[0, 1]])
