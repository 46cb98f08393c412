"""Each neighbouring dimension against its oracle, and the promises that all quantities make."""

import tracemalloc
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise, product

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import as_class, random_rows, seeds
from tests.support.neighbours import CASES, THREE, TWO, assert_agrees, examples
from tests.support.oracles import neighbours as oracle
from theorytools.core.batch import ClassBatch
from theorytools.solvers.subclass_games import search

each_quantity = pytest.mark.parametrize("name", CASES)


@each_quantity
def test_agrees_with_the_oracle(name):
    for _, rows, n, F in examples(name, 50):
        assert_agrees(getattr(tt, name), CASES[name][0](rows, n), F)


@each_quantity
def test_classes_without_points_or_labels(name):
    empty = 0 if "inclusion" in name else -1
    for F, expected in [(as_class([()], 0), 0), (as_class([], 0), empty)]:
        assert_agrees(getattr(tt, name), -1 if "dual" in name else expected, F)
    assert_agrees(getattr(tt, name), 0, tt.FunctionClass([[1, 1]]))
    assert_agrees(getattr(tt, name), 0 if "dual" in name else empty, as_class([], 2))


@each_quantity
def test_declared_symmetries_hold(name):
    quantity = getattr(tt, name)
    for rng, rows, n, F in examples(name, 15):
        labels, order = F.labels, rng.sample(range(n), n)
        mirror = {y: labels[0] + labels[-1] - y for y in labels}
        if "labels" in quantity.symmetries:
            maps = [dict(zip(labels, rng.sample(labels, len(labels)))) for _ in order]
        else:
            maps = [
                rng.choice([mirror, {}]) if "flip" in quantity.symmetries else mirror for _ in order
            ]
        moved = [[maps[x].get(f[x], f[x]) for x in order] for f in rows]
        image = as_class(moved, n, {*labels, *(y for to in maps for y in to.values())})
        assert quantity(image) == quantity(F)


@each_quantity
def test_evidence_proves_nothing_false_about_another_class(name):
    """The witness and the proof are moved to a class with a few cells or rows changed."""
    quantity, refused = getattr(tt, name), 0
    for rng, rows, n, F in examples(name, 40):
        result = quantity.solve(F, certify=True)
        changed = [f for f in rows if rng.random() < 0.7]
        changed += [tuple(rng.choices(F.labels, k=n)) for _ in range(rng.choice([0, 0, 6]))]
        other = as_class(changed, n, F.labels)
        truth, arguments = quantity(other), {**result.arguments, "F": other}
        for dropped in ("witness", "proof"):
            try:
                sides = replace(result, arguments=arguments, **{dropped: None}).verify()
            except tt.CertificateError:
                refused += 1
                continue
            assert "lower" not in sides or truth >= result.value
            assert "upper" not in sides or truth <= result.value
    assert refused


@pytest.mark.parametrize("name", [name for name in CASES if "batch" in getattr(tt, name).parts])
def test_a_batch_has_the_values_of_its_members(name):
    cube = list(product(TWO, repeat=3))
    classes = [[f for i, f in enumerate(cube) if chosen >> i & 1] for chosen in range(1, 256)]
    starts = np.cumsum([0, *map(len, classes)])
    batch = ClassBatch(np.concatenate(classes).astype(np.int8), starts, TWO)
    values = getattr(tt, name).parts["batch"](batch)
    assert values.tolist() == [CASES[name][0](rows, 3) for rows in classes]


@each_quantity
def test_a_timeout_gives_true_bounds(name):
    rng = np.random.default_rng(0)
    table = rng.integers(0, len(CASES[name][1][-1]), (1500, 90))
    F = tt.FunctionClass(table)
    if "disambiguated" in name:
        F = as_class(np.where(rng.random(table.shape) < 0.5, None, table)[:150, :30].tolist(), 30)
    for timeout in (0, 0.05):
        result = getattr(tt, name).solve(F, timeout=timeout)
        assert result.lower <= result.upper < float("inf")
        if "inclusion" not in name:
            assert result.witness is None or result.verify()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("bandit_littlestone_dimension", lambda *a: oracle.bandit_littlestone(*a, TWO)),
        *((name, CASES[name][0]) for name in CASES if name[:4] in ("rand", "self", "star", "elud")),
    ],
)
def test_more_functions_than_a_word_holds(name, expected):
    for rng, size in zip(seeds(3), (63, 65, 130)):
        rows = rng.sample(list(product(TWO, repeat=6)), 14)
        # Most functions lie in a corner, so that they do not make the value the greatest possible.
        wide = [(*f, 0) for f in rows] + [(0,) * 6 + (y,) for y in range(1, size - 13)]
        if "bandit" in name or "rand" in name:
            wide = rng.sample(list(product(TWO, repeat=8)), size)
        rng.shuffle(wide)
        n = len(wide[0])
        result = getattr(tt, name).solve(as_class(wide, n), certify=True)
        assert result.verify() == {"lower", "upper"}
        if name != "eluder_dimension":
            assert result.value == expected(wide, n)


@pytest.mark.parametrize(
    "name", [n for n in CASES if n[:4] in ("band", "rand", "self", "elud", "thre")]
)
def test_pauses_and_a_full_memo_change_neither_value_nor_witness(name, monkeypatch):
    labels = len(CASES[name][1][-1])
    F = tt.FunctionClass(np.random.default_rng(3).integers(0, labels, (70, 21 - 4 * labels)))
    expected = getattr(tt, name).solve(F)
    monkeypatch.setattr(search, "FIRST_BUDGET", 1)
    tt.settings.memory = 1 << 15
    result = getattr(tt, name).solve(F)
    assert result.value == expected.value
    assert result.witness == expected.witness or (result.witness is None and "bandit" in name)


@pytest.mark.parametrize("name", ["pseudo", "natarajan", "graph", "dual_vc"])
def test_every_witness_is_listed(name):
    quantity = getattr(tt, f"{name}_dimension")
    for _, rows, n, F in examples(quantity.name, 8):
        result, options = quantity.solve(F), list(F)
        taken = [sorted({f[x] for f in rows} - {None}) for x in range(n)]
        if name == "pseudo":
            options = [(x, Fraction(a + b, 2)) for x in range(n) for a, b in pairwise(taken[x])]
        elif name == "natarajan":
            options = [(x, *pair) for x in range(n) for pair in combinations(taken[x], 2)]
        elif name == "graph":
            options = [(x, y) for x in range(n) for y in taken[x]]
        expected = []
        for candidate in combinations(options, result.value) if result.value >= 0 else ():
            with suppress(tt.CertificateError):
                replace(result, witness=candidate).verify()
                expected.append(candidate)
        listed = list(quantity.witnesses(F))
        assert len(listed) == len(expected) and set(listed) == set(expected)


@pytest.mark.parametrize("name", ["star", "eluder", "threshold"])
def test_a_given_centre(name):
    quantity = getattr(tt, "star_number" if name == "star" else f"{name}_dimension")
    for rng in seeds(40):
        labels = rng.choice([TWO, THREE])
        rows, n = random_rows(rng, labels, 14, 5)
        center = tuple(rng.choices(labels, k=n))
        expected = getattr(oracle, name)(rows, n, center)
        assert_agrees(quantity, expected, as_class(rows, n, labels), center=center)


def test_a_sparse_class_has_the_values_of_its_dense_form():
    for rng in seeds(5):
        sets = [rng.sample(range(300), rng.randint(0, 9)) for _ in range(300)]
        sparse = tt.FunctionClass.from_sets(sets, range(300))
        dense = tt.FunctionClass(list(sparse))
        for quantity in (tt.dual_vc_dimension, tt.ds_dimension):
            result = quantity.solve(sparse)
            assert (result.value, result.verify()) == (quantity(dense), {"lower"})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda F: tt.threshold_dimension(F), "use center="),
        (lambda F: tt.dual_vc_dimension(F), "needs two labels"),
        (lambda F: tt.randomized_littlestone_dimension(F), "needs two labels"),
        (lambda F: tt.disambiguated_vc_dimension(F), "needs two labels"),
        (lambda F: tt.star_number(F, [0, 7]), "use the labels"),
        (lambda F: tt.star_number(F, [0]), "one per point"),
        (lambda F: tt.eluder_dimension(F, 1, [0, 0]), "must be a function of F"),
        (lambda F: tt.pseudo_dimension(F.map("abc".__getitem__)), r"F\.map"),
        (lambda F: tt.star_number(tt.FunctionClass(["0*"])), "needs total functions"),
        (lambda F: tt.one_inclusion_density(tt.FunctionClass(["0*"])), "needs total functions"),
        (lambda F: tt.disambiguated_vc_dimension(tt.FunctionClass(["*"])), "labels="),
        (lambda F: tt.randomized_littlestone_dimension(F.map(bool), mistakes=-1), "mistakes is -1"),
    ],
)
def test_bad_input_names_the_remedy(call, message):
    with pytest.raises(ValueError, match=message):
        call(tt.FunctionClass([[0, 1], [2, 0]]))


def test_a_large_sparse_class_is_not_spelled_out():
    F = tt.FunctionClass.from_edges([(i, i + 1) for i in range(3000)])
    tt.settings.memory = 4 << 20  # less than a byte per cell
    result = tt.disambiguated_vc_dimension.solve(F)
    assert result.value == 2 and result.witness.total is F
    tracemalloc.start()
    assert tt.dual_vc_dimension.solve(F).verify() == {"lower"}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * len(F) * len(F.points)
