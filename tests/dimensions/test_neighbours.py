"""Each neighbouring dimension against its oracle, and the promises that all quantities make."""

import tracemalloc
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise, product

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import MANY, as_class, random_rows, seeds
from tests.support.oracles import neighbours as oracle
from theorytools.core.batch import ClassBatch
from theorytools.core.run import Run
from theorytools.dimensions.orders import quantities
from theorytools.dimensions.orders.local_search import OrderLocalSearch
from theorytools.solvers.subclass_games import search

TWO, THREE = (0, 1), (0, 1, 2)

# name: (oracle, label sets, whether it takes partial classes, most functions, most points)
CASES = {
    "multiclass_littlestone_dimension": (oracle.multiclass_littlestone, [TWO, *MANY], True, 24, 5),
    "bandit_littlestone_dimension": (
        lambda rows, n: oracle.bandit_littlestone(rows, n, THREE),
        [TWO, THREE],
        True,
        16,
        4,
    ),
    "randomized_littlestone_dimension": (oracle.randomized_littlestone, [TWO], True, 24, 6),
    "self_directed_complexity": (oracle.self_directed, [TWO, THREE], False, 40, 5),
    "best_order_mistake_bound": (
        lambda *a: min(oracle.order_mistakes(*a)),
        [TWO, THREE],
        False,
        24,
        5,
    ),
    "worst_order_mistake_bound": (
        lambda *a: max(oracle.order_mistakes(*a)),
        [TWO, THREE],
        False,
        20,
        5,
    ),
    "star_number": (oracle.star, [TWO, THREE], False, 14, 7),
    "hollow_star_number": (lambda *a: oracle.hollow_star(*a, TWO), [TWO], False, 16, 5),
    "eluder_dimension": (oracle.eluder, [TWO, THREE], False, 9, 5),
    "threshold_dimension": (
        lambda rows, n: oracle.threshold(rows, n, (0,) * n),
        [TWO],
        False,
        20,
        5,
    ),
    "dual_vc_dimension": (oracle.dual_vc, [TWO], True, 10, 14),
    "pseudo_dimension": (oracle.pseudo, [TWO, *MANY], True, 20, 4),
    "natarajan_dimension": (oracle.natarajan, [TWO, *MANY], True, 30, 4),
    "graph_dimension": (oracle.graph, [TWO, *MANY], True, 20, 4),
    "ds_dimension": (oracle.ds, [TWO, THREE, *MANY], True, 30, 4),
    "one_inclusion_density": (oracle.density, [TWO, THREE], False, 10, 4),
    "one_inclusion_outdegree": (oracle.outdegree, [TWO, THREE], False, 8, 4),
    "disambiguated_vc_dimension": (
        lambda *a: oracle.least_over_fillings(*a, oracle.vc),
        [TWO],
        True,
        6,
        4,
    ),
    "disambiguated_littlestone_dimension": (
        lambda *a: oracle.least_over_fillings(*a, oracle.multiclass_littlestone),
        [TWO],
        True,
        6,
        4,
    ),
}
each_quantity = pytest.mark.parametrize("name", CASES)


def examples(name, count):
    _, label_sets, partial, functions, points = CASES[name]
    for rng in seeds(count):
        labels = rng.choice(label_sets)
        blanks = partial and rng.random() < (0.9 if "disambiguated" in name else 0.3)
        rows, n = random_rows(rng, labels, functions, points, blanks)
        yield rng, rows, n, as_class(rows, n, labels)


def assert_agrees(quantity, expected, F, **arguments):
    assert quantity(F, **arguments) == expected
    result = quantity.solve(F, certify=True, **arguments)
    assert result.value == expected
    assert result.verify() == {"lower", "upper"}
    assert quantity.at_least(expected, F, timeout=60, **arguments)
    assert not quantity.at_least(expected + Fraction(1, 2**70), F, timeout=60, **arguments)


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


@pytest.mark.parametrize(("name", "sign"), [("best", -1), ("worst", 1)])
def test_local_search_finds_the_extreme_orders_and_none_beyond(name, sign, monkeypatch):
    monkeypatch.setattr(quantities, "_SPLITS_PER_TURN", 1)
    quantity = getattr(tt, f"{name}_order_mistake_bound")
    for rng in seeds(20):
        rows, n = random_rows(rng, rng.choice([TWO, THREE, MANY[1]]), 30, 5)
        F = as_class(rows, n)
        if len(F) > 1:
            expected = CASES[quantity.name][0](list(F), n)
            assert_agrees(quantity, expected, F)
            # The constant columns put the others in a second word.
            local = OrderLocalSearch(
                np.pad(F.codes, ((0, 0), (62, 0))), list(range(62, 62 + n)), sign
            )
            assert local.reach(Run(), expected + sign, 10**5) is None
            mistakes, order = local.reach(Run(), expected, 10**8)
            found = replace(quantity.solve(F), witness=tuple(x - 62 for x in order))
            assert mistakes == expected and found.verify()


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


def test_a_centre_in_any_form():
    F = tt.FunctionClass(["000", "100", "010", "001"], points="abc")
    forms = ["000", 0, [0, 0, 0], dict.fromkeys("abc", 0), lambda x: 0]
    assert [tt.star_number(F, center) for center in forms] == [3] * 5
    assert tt.star_number(F, "100") == 2


def test_a_sparse_class_has_the_values_of_its_dense_form():
    for rng in seeds(5):
        sets = [rng.sample(range(300), rng.randint(0, 9)) for _ in range(300)]
        sparse = tt.FunctionClass.from_sets(sets, range(300))
        dense = tt.FunctionClass(list(sparse))
        for quantity in (tt.dual_vc_dimension, tt.ds_dimension):
            result = quantity.solve(sparse)
            assert (result.value, result.verify()) == (quantity(dense), {"lower"})


def test_hollow_stars_with_three_labels():
    for rng in seeds(25):
        rows, n = random_rows(rng, THREE, 14, 4)
        expected = oracle.hollow_star(rows, n, THREE)
        assert_agrees(tt.hollow_star_number, expected, as_class(rows, n, THREE))


def test_eluder_dimension_at_a_scale():
    for rng in seeds(40):
        rows, n = random_rows(rng, rng.choice(MANY), 6, 4)
        scale = rng.choice([0, Fraction(1, 2), 1, 2])
        center = rng.choice(rows) if rows and rng.random() < 0.5 else None
        F, expected = as_class(rows, n), oracle.eluder_at_scale(rows, n, scale, center)
        assert_agrees(tt.eluder_dimension, expected, F, scale=scale, center=center)
        huge = 3**50
        moved = center and [huge * y for y in center]
        assert tt.eluder_dimension(huge * F, huge * scale, moved) == expected


def test_the_profile_of_eluder_dimension():
    for rng in seeds(8):
        rows, n = random_rows(rng, (0, 1, 3, 4), 5, 4)
        for step in tt.eluder_dimension.profile(as_class(rows, n)).steps:
            scale = step.start if step.includes_start else step.start + Fraction(1, 10)
            assert step.lower == step.upper == oracle.eluder_at_scale(rows, n, scale)


def test_the_eluder_dimension_of_russo_and_van_roy():
    for rng in seeds(15):
        rows, n = random_rows(rng, (0, 1, 2, 4), 4, 4)
        F, expected = as_class(rows, n), oracle.eluder_at_scale(rows, n, 1, pairs=True)
        assert tt.eluder_dimension(F + -F, 1, center=0) == expected


def test_a_horizon_and_a_budget_give_the_value_of_the_game():
    for rng in seeds(60):
        rows, n = random_rows(rng, TWO, 6, 4, partial=rng.random() < 0.2)
        rounds, mistakes = rng.randint(0, 6), rng.randint(0, 2)
        expected = oracle.expected_mistakes(rows, n, rounds, mistakes)
        F = as_class(rows, n, TWO)
        assert_agrees(
            tt.randomized_littlestone_dimension, expected, F, rounds=rounds, mistakes=mistakes
        )


def test_a_budget_without_a_horizon_is_the_limit_of_long_games():
    for rng in seeds(12):
        rows, n = random_rows(rng, TWO, 4, 3)
        F, mistakes = as_class(rows, n, TWO), rng.randint(1, 2)
        result = tt.randomized_littlestone_dimension.solve(F, mistakes=mistakes, certify=True)
        assert result.verify() == {"lower", "upper"}
        # Sixty rounds need more bits than the kernel keeps.
        long = tt.randomized_littlestone_dimension(F, 60, mistakes)
        assert long == oracle.expected_mistakes(rows, n, 60, mistakes)
        assert 0 <= result.value - long < Fraction(1, 10**9)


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


def test_a_tall_class_takes_no_quadratic_memory():
    F = tt.classes.all_functions(2, 110)
    tt.self_directed_complexity.solve(tt.classes.cube(2)).verify()  # load the kernels
    tt.settings.memory = 8 << 20
    tracemalloc.start()
    assert tt.self_directed_complexity.solve(F).verify() == {"upper"}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < tt.settings.memory
    with pytest.raises(tt.TooLarge, match="an order splits"):
        tt.best_order_mistake_bound(F)
