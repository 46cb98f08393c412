from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import theorytools as tt
from tests.support.batches import all_classes, as_batch
from tests.support.cases import (
    BINARY,
    MANY,
    as_class,
    assert_agrees,
    random_rows,
    seeds,
    shared,
    symmetric_rows,
)
from tests.support.oracles import teaching as oracle
from theorytools.checkers.teaching import Clashes, HardToTeach
from theorytools.dimensions import symmetry_breaking
from theorytools.dimensions.teaching import no_clash
from theorytools.solvers.turns import idle

td, td_min = tt.teaching_dimension, tt.best_case_teaching_dimension
rtd, nctd = tt.recursive_teaching_dimension, tt.no_clash_teaching_dimension
ORACLES = {td: oracle.teaching, td_min: oracle.best_case, rtd: oracle.recursive}
each = pytest.mark.parametrize("quantity", ORACLES, ids=repr)
each_of_four = pytest.mark.parametrize("quantity", [*ORACLES, nctd], ids=repr)


@each
def test_it_agrees_with_the_oracle(quantity):
    for rng in seeds(100):
        rows, points = random_rows(rng, rng.choice(BINARY + MANY), 24, 7)
        assert_agrees(quantity, ORACLES[quantity](rows), as_class(rows, points))


@each
@pytest.mark.parametrize("size", [63, 64, 65, 129])
def test_sizes_around_a_word_of_points(quantity, size):
    for rng in seeds(1):
        rows = rng.sample(list(product((0, 1), repeat=8)), min(size, 70))
        # Repeated and constant columns change nothing.
        columns = [*range(8), *rng.choices(range(9), k=size - 8)]
        rng.shuffle(columns)
        wide = [[(*row, 0)[x] for x in columns] for row in rows]
        assert_agrees(quantity, ORACLES[quantity](rows), as_class(wide, size))


@each
def test_deeper_searches_agree_with_the_checkers_own(quantity):
    for rng in seeds(4):
        F = tt.classes.random(rng.randint(60, 130), 16, rng.choice([0.2, 0.5]), rng.randrange(999))
        assert_agrees(quantity, quantity(F), F)


def test_one_function_and_all_its_smallest_sets():
    for rng in seeds(60):
        rows, points = random_rows(rng, rng.choice(BINARY + MANY), 20, 6)
        if rows:
            F, f = as_class(rows, points), rng.choice(rows)
            size = oracle.teaching_size(rows, f)
            assert_agrees(td, size, F, f)
            assert td(F, dict(enumerate(f))) == size
            listed = sorted(teacher.lessons[0][1] for teacher in td.witnesses(F, f))
            sets = oracle.subsets(range(points), size)
            assert listed == [S for S in sets if oracle.teaches(rows, f, S)]
            assert [S for S in sets if tt.is_teaching_set(F, f, S)] == listed


def test_no_clash_agrees_with_the_oracle():
    for rng in seeds(80):
        rows, points = random_rows(rng, rng.choice(BINARY + MANY), 8, 4)
        assert_agrees(nctd, oracle.no_clash(rows), as_class(rows, points))


def test_no_clash_by_backtracking_and_by_sat_agree():
    proofs = set()
    for rng in seeds(30):
        values, points, sizes = rng.choice([(2, 5, (8, 10)), (2, 5, (21, 24)), (3, 3, (7, 20))])
        rows = rng.sample(list(product(range(values), repeat=points)), rng.randint(*sizes))
        result = nctd.solve(F := as_class(rows, points), certify=True)
        assert result.value == nctd(F)
        assert result.verify() == {"lower", "upper"}
        proofs.add(result.proof.refutation is None)
    assert proofs == {True, False}


def test_tabu_search_finds_teachers_that_meet_the_count():
    for F, value in ((tt.classes.cube(8), 4), (tt.classes.random(100, 20), 2)):
        result = nctd.solve(F, certify=True)
        assert (result.value, result.verify()) == (value, {"lower", "upper"})


def test_no_clash_with_symmetries_broken_from_the_start(monkeypatch):
    monkeypatch.setattr(symmetry_breaking, "FIRST_WORK", -1000)
    monkeypatch.setattr(no_clash, "tabu_search", lambda *_: idle())
    monkeypatch.setattr(no_clash, "backtracking", lambda *_: idle())
    cited = []
    for rng in seeds(80):
        values, points = rng.choice([((0, 1), 4), ((0, 1), 5), ((0, 1, 2), 3)])
        rows = symmetric_rows(rng, values, points, rng.randint(2, 4))
        result = nctd.solve(F := as_class(rows, points), certify=True)
        assert result.value == (oracle.no_clash(rows) if len(rows) <= 8 else nctd(F))
        assert result.verify() == {"lower", "upper"}
        cited += [result] if result.proof.symmetries else []
    (rows, columns), *others = (result := cited[0]).proof.symmetries
    for forged in (
        (tuple(sorted(rows)), columns[1:] + columns[:1]),
        (rows, (0,) * len(columns)),
        (rows[1:], columns),
    ):
        with pytest.raises(tt.CertificateError, match="symmetry"):
            replace(result, proof=replace(result.proof, symmetries=(forged, *others))).verify()


def test_no_clash_by_backtracking_in_turns(monkeypatch):
    for search in ("tabu_search", "_by_sat"):
        monkeypatch.setattr(no_clash, search, lambda *_: idle())
    for rng in seeds(80):
        rows, points = random_rows(rng, rng.choice(BINARY + MANY), 8, 4)
        result = nctd.solve(as_class(rows, points))
        assert result.value == oracle.no_clash(rows)
        assert "upper" in result.verify()
    # It takes many turns to refute the size 1 here.
    assert nctd.at_least(2, tt.classes.random(20, 24))


def test_the_direct_encoding_proves_only_two():
    result = nctd.solve(tt.classes.random(14, 10), certify=True)
    assert (result.value, result.proof.direct, result.verify()) == (2, True, {"lower", "upper"})
    forged = replace(result, lower=3, upper=3, witness=None, proof=replace(result.proof, size=3))
    with pytest.raises(tt.CertificateError, match="one point each"):
        forged.verify()


def test_a_dense_subclass_bounds_no_clash_teaching():
    cube = [(*row, *[0] * 40) for row in tt.classes.cube(7)]
    far = [(*[0] * 7, *row) for row in tt.classes.random(60, 40)]
    result = nctd.solve(tt.FunctionClass(cube + far), certify=True)
    assert (result.value, result.verify()) == (4, {"lower", "upper"})
    assert set(result.proof.subclass) == set(cube)
    for subclass in (cube[:64], cube * 2, [(1, *row[1:]) for row in far]):
        with pytest.raises(tt.CertificateError):
            replace(result, proof=replace(result.proof, subclass=tuple(subclass))).verify()


@each_of_four
def test_batches_agree_with_single_calls(quantity):
    many = [sorted(set(random_rows(rng, (0, 1, 2), 20, 1)[0])) for rng in seeds(5)]
    pairs = [rng.sample(list(product(range(3), repeat=3)), 9) for rng in seeds(20)]
    for classes, n, labels in ((all_classes(3), 3, 2), (many, 1, 3), (pairs, 3, 3)):
        expected = [quantity.solve(as_class(rows, n)).value for rows in classes]
        batch = as_batch(classes, n, tuple(range(labels)))
        assert quantity.parts["batch"](batch).tolist() == expected
    assert quantity.parts["batch"](as_batch([[(-1,), (0,)]], 1)) is None


@pytest.mark.parametrize("quantity", [*ORACLES, nctd, tt.compression_size], ids=repr)
def test_renaming_points_and_labels_changes_nothing(quantity):
    for rng in seeds(15):
        rows, points = random_rows(rng, (0, 1, 2), 12, 4)
        moves = [(x, rng.sample(range(3), 3)) for x in rng.sample(range(points), points)]
        moved = [[renamed[row[x]] for x, renamed in moves] for row in rows]
        assert quantity(as_class(rows, points)) == quantity(as_class(moved, points))


@each_of_four
def test_no_points_and_one_function(quantity):
    assert_agrees(quantity, 0, tt.FunctionClass([[]]))
    assert_agrees(quantity, 0, tt.FunctionClass([["red", "blue"]]))


def test_checkers_agree_with_the_oracle_on_changed_teachers():
    tests = {
        td: lambda rows, lessons: all(oracle.teaches(rows, *lesson) for lesson in lessons),
        rtd: lambda rows, lessons: all(
            oracle.teaches([g for g, _ in lessons[i:]], *lesson) for i, lesson in enumerate(lessons)
        ),
        nctd: lambda rows, lessons: (
            not any(oracle.clash(*a, *b) for i, a in enumerate(lessons) for b in lessons[:i])
        ),
    }
    verdicts = set()
    for rng, (quantity, valid) in product(seeds(40), tests.items()):
        rows = rng.sample(list(product((0, 1), repeat=5)), 9)
        result = quantity.solve(as_class(rows, 5))
        lessons, place = list(result.witness.lessons), rng.randrange(9)
        lessons[place] = lessons[place][0], tuple(rng.sample(range(5), result.value))
        changed = replace(result, witness=tt.Teacher(tuple(lessons)))
        verdicts.add((quantity, valid(rows, lessons)))
        if valid(rows, lessons):
            assert changed.verify() == {"upper"}
        else:
            with pytest.raises(tt.CertificateError):
                changed.verify()
    assert len(verdicts) == 6


@each_of_four
def test_incomplete_teachers_and_inflated_proofs_are_refused(quantity):
    F = tt.classes.warmuth()
    result = quantity.solve(F, certify=True)
    lessons, more = result.witness.lessons, result.value + 1
    for wrong in (
        lessons[1:],
        (*lessons[1:], ((0,) * 5, (0, 1))),
        (*lessons[2:], *lessons[:1] * 2),
    ):
        with pytest.raises(tt.CertificateError):
            replace(result, witness=tt.Teacher(wrong)).verify()
    pairs = tuple((f, g) for f in range(10) for g in range(f))
    clashes = [Clashes(more), Clashes(more, pairs, "0"), Clashes(more, ((0, 0),), "0")]
    for proof in clashes if quantity is nctd else [HardToTeach(more, r) for r in (tuple(F), ())]:
        with pytest.raises(tt.CertificateError):
            replace(result, lower=more, upper=more, witness=None, proof=proof).verify()


@each_of_four
def test_a_timeout_gives_true_bounds(quantity):
    F = tt.classes.random(3000, 90)
    result = quantity.solve(F, timeout=0.3)
    assert 1 <= result.lower < result.upper <= 90
    assert result.verify() == (set() if result.witness is None else {"upper"})
    with pytest.raises(tt.Unfinished):
        quantity(F, timeout=0)


@pytest.mark.parametrize(
    ("name", "values"),
    [("zoo-1", (6, 1, 3)), ("vote", (11, 2, 3)), ("anneal", (8, 1, 4)), ("tic-tac-toe", (5, 4, 4))],
)
def test_real_tables(name, values):
    F = tt.FunctionClass(np.loadtxt(shared(f"data/tables/{name}.txt"), dtype=int)[:, 1:])
    results = [quantity.solve(F, certify=len(F) < 600) for quantity in ORACLES]
    assert tuple(result.value for result in results) == values
    assert all(len(result.verify()) == 1 + (len(F) < 600) for result in results)


@each_of_four
def test_partial_classes_are_refused(quantity):
    with pytest.raises(ValueError, match=f"{quantity.name} needs total"):
        quantity(tt.FunctionClass(["0*", "11"]))


def test_bad_functions():
    F = tt.classes.thresholds(2)
    with pytest.raises(ValueError, match=r"\(1, 0\), which is not in the class"):
        td(F, (1, 0))
    with pytest.raises(TypeError, match="give a row"):
        td(F, 1)
    with pytest.raises(ValueError, match="give function="):
        list(td.witnesses(F))
