from dataclasses import replace
from itertools import product
from math import inf

import pytest

import theorytools as tt
from tests.support.cases import as_class, random_rows, seeds, symmetric_rows
from tests.support.oracles import teaching as oracle
from theorytools.checkers.compression import NoScheme
from theorytools.core.run import Run
from theorytools.dimensions import symmetry_breaking
from theorytools.dimensions.compression import quantities
from theorytools.dimensions.compression.local_search import local_search
from theorytools.dimensions.compression.samples import RealisableSamples
from theorytools.solvers.turns import first_answer, idle

size = tt.compression_size


@pytest.mark.parametrize(("labelled", "proper"), list(product((True, False), repeat=2)))
def test_it_agrees_with_the_oracle(labelled, proper):
    for rng in seeds(40):
        shape = rng.choice([((0, 1), 7, 3), ((-1, 1), 12, 3), ((0, 1, 2), 5, 2)])
        rows, points = random_rows(rng, *shape)
        F, expected = as_class(rows, points), oracle.compression(rows, points, labelled, proper)
        result = size.solve(F, labelled, proper, certify=True)
        assert result.value == size(F, labelled, proper) == expected
        assert result.verify() == {"lower", "upper"}
        for k in (1, 2, 5):
            assert size.at_least(k, F, labelled, proper) == (expected >= k)


@pytest.mark.parametrize(("labelled", "proper"), list(product((True, False), repeat=2)))
def test_symmetries_broken_from_the_start(labelled, proper, monkeypatch):
    monkeypatch.setattr(symmetry_breaking, "FIRST_WORK", -1000)
    monkeypatch.setattr(RealisableSamples, "too_many", lambda *_: None)
    cited = []
    for rng in seeds(12):
        values, points = rng.choice([((0, 1), 3), ((0, 1, 2), 2)])
        rows = symmetric_rows(rng, values, points, 2)
        result = size.solve(as_class(rows, points), labelled, proper, certify=True)
        assert result.value == oracle.compression(rows, points, labelled, proper)
        assert result.verify() == {"lower", "upper"}
        cited += [result] if result.proof.symmetries else []
    (rows, columns), *others = (result := cited[0]).proof.symmetries
    forged = ((rows, (0,) * len(columns)), *others)
    with pytest.raises(tt.CertificateError, match="symmetry"):
        replace(result, proof=replace(result.proof, symmetries=forged)).verify()


@pytest.mark.parametrize(("labelled", "proper"), list(product((True, False), repeat=2)))
def test_the_local_search_finds_schemes(labelled, proper):
    for rng in seeds(10):
        values, points = ((0, 1, 2), 4) if labelled and rng.random() < 0.5 else ((0, 1), 5)
        rows = rng.sample(list(product(values, repeat=points)), 7)
        F = as_class(rows, points, values)
        least = size(F, labelled, proper)
        with Run(timeout=60) as run:
            samples = RealisableSamples(run, F, labelled, proper)
            rebuilt = first_answer(run, local_search(samples, least))
        assert oracle.is_scheme(rows, points, rebuilt, labelled)
        assert max(map(len, rebuilt)) == least
        assert not proper or set(map(tuple, rebuilt.values())) <= set(rows)


@pytest.mark.parametrize("again", [(("b", "y"), "ay"), (("b", "y", 0), ("a", "y", 0))])
def test_a_key_in_another_order_and_spelling_gets_no_second_function(again):
    F = tt.FunctionClass([list(row) for row in product("ny", repeat=3)], "abc")
    result, key = size.solve(F), (("a", "y"), ("b", "y"))
    others = [pair for pair in result.witness.rebuilt if pair[0] != key]
    rebuilt = (*others, (key, ("y", "y", "n")), (again, ("y", "y", "y")))
    with pytest.raises(tt.CertificateError):
        replace(result, witness=replace(result.witness, rebuilt=rebuilt)).verify()


def test_a_random_class_on_twelve_points():
    result = size.solve(tt.classes.random(16, 12), certify=True)
    assert (result.value, result.verify()) == (2, {"lower", "upper"})


def test_a_size_that_stays_open_does_not_hold_up_the_next(monkeypatch):
    monkeypatch.setattr(quantities, "NEXT_SIZE_AFTER", 0)
    monkeypatch.setattr(quantities, "_by_sat", lambda *_: idle())
    # Counting refutes the size 1, and without SAT nothing refutes 2.
    result = size.solve(tt.classes.warmuth(), labelled=False, timeout=0.5)
    assert (result.lower, result.upper, result.verify()) == (2, 3, {"upper"})


def test_warmuths_class_has_no_unlabelled_scheme_of_its_dimension():
    result = size.solve(tt.classes.warmuth(), labelled=False, certify=True)
    assert result.value == 3
    assert result.proof.refutation
    assert result.verify() == {"lower", "upper"}
    cut = replace(result.proof, samples=result.proof.samples[:5])
    false = replace(result.proof, samples=(*result.proof.samples, tuple(enumerate([0] * 5))))
    for proof in (cut, false, NoScheme(2, (0, 1, 2, 3, 4))):
        with pytest.raises(tt.CertificateError):
            replace(result, proof=proof).verify()


def test_points_alone_cannot_tell_three_labels_apart():
    assert size(tt.classes.all_functions(1, 3), labelled=False) == inf


@pytest.mark.parametrize("labelled", [True, False])
def test_a_scheme_compresses_and_reconstructs(labelled):
    F = tt.FunctionClass(list(2 * tt.classes.intervals(4)), points="abcd")
    scheme = size.solve(F, labelled).witness
    for trace in F.restrict("abd"):
        sample = dict(zip("abd", trace))
        key = scheme.compress(sample)
        assert len(key) <= 2
        assert sample.items() <= dict(zip("abcd", scheme.reconstruct(key))).items()
    with pytest.raises(ValueError, match="realisable"):
        scheme.compress({"a": 7})
    with pytest.raises(ValueError, match="not a key"):
        scheme.reconstruct("abcd")


def test_the_checker_agrees_with_the_oracle_on_changed_schemes():
    verdicts = set()
    for rng in seeds(60):
        rows, labelled = rng.sample(list(product((0, 1), repeat=4)), 6), rng.random() < 0.5
        result = size.solve(as_class(rows, 4), labelled)
        rebuilt = dict(result.witness.rebuilt)
        rebuilt[rng.choice(list(rebuilt))] = tuple(rng.choices((0, 1), k=4))
        changed = replace(result, witness=replace(result.witness, rebuilt=tuple(rebuilt.items())))
        verdicts.add(valid := oracle.is_scheme(rows, 4, rebuilt, labelled))
        if valid:
            assert changed.verify() == {"upper"}
        else:
            with pytest.raises(tt.CertificateError):
                changed.verify()
    assert verdicts == {True, False}


def test_a_timeout_gives_bounds():
    result = size.solve(tt.classes.chen_cheng_tang(), timeout=0.05)
    assert result.lower <= 3 < result.upper <= 6


def test_bad_input():
    with pytest.raises(tt.TooLarge, match="samples on 60 points"):
        size(tt.classes.thresholds(60))
    with pytest.raises(TypeError, match="labelled is 'no'"):
        size(tt.classes.cube(1), labelled="no")
    with pytest.raises(ValueError, match="total"):
        size(tt.FunctionClass(["0*"]))
