"""What holds of every quantity of a class, tested through its declaration."""

from fractions import Fraction

import pytest

import theorytools as tt
from tests.support.calls import arguments_for, built_in
from tests.support.cases import as_class, random_rows, seeds

OF_A_CLASS = [q for q in built_in() if "F" in q.parameters and "learner" not in q.parameters]
each_quantity = pytest.mark.parametrize("quantity", OF_A_CLASS, ids=lambda q: q.claim)


OF_CHANCES = {tt.shtarkov_sum, tt.log_loss_regret}
BINARY_ONLY = {
    tt.apple_tasting_mistakes,
    *(tt.vc_dimension, tt.dual_vc_dimension, tt.disambiguated_vc_dimension),
    *(tt.littlestone_dimension, tt.randomized_littlestone_dimension),
    *(tt.disambiguated_littlestone_dimension, tt.threshold_dimension, tt.has_corner_peeling),
    *(tt.is_ample, tt.is_maximum, tt.is_maximal, tt.is_intersection_closed),
}


def small_classes(quantity, count):
    """Rows, points and labels: two labels, or three unless the quantity is for binary classes."""
    choices = [(0, 1)] if quantity in BINARY_ONLY | OF_CHANCES else [(0, 1), (0, 1, 2)]
    for rng in seeds(count):
        labels = rng.choice(choices)
        rows, points = random_rows(rng, labels, 7, 3)
        yield rng, rows or [(0,) * points], points, labels


def value(quantity, rows, points, labels, scale=1):
    F = as_class(rows, points, labels)
    if quantity is tt.dudley_bound:
        F = F * Fraction(1, 2)
    found = quantity(**arguments_for(quantity, F, 2, scale=scale))
    return round(float(found), 4) if isinstance(found, tt.Interval) else found


@each_quantity
def test_declared_symmetries_hold(quantity):
    for rng, rows, points, labels in small_classes(quantity, 10):
        expected = value(quantity, rows, points, labels)
        order, x = rng.sample(range(points), points), rng.randrange(points)
        renaming = rng.sample(labels, len(labels))
        moves = {
            "points": [tuple(f[i] for i in order) for f in rows],
            "reverse": [tuple(labels[-1] - y for y in f) for f in rows],
            "flip": [(*f[:x], labels[-1] - f[x], *f[x + 1 :]) for f in rows],
            "labels": [(*f[:x], renaming[f[x]], *f[x + 1 :]) for f in rows],
        }
        shuffled = rng.sample(rows + rows[:2], len(rows + rows[:2]))
        for moved in [shuffled, *(moves[name] for name in quantity.symmetries)]:
            assert value(quantity, moved, points, labels) == expected, (rows, moved)


@pytest.mark.parametrize(
    "quantity",
    [
        q
        for q in OF_A_CLASS
        if "scale" in q.parameters and q.parameters["scale"].default is not None
    ],
    ids=lambda q: q.claim,
)
def test_values_and_scale_may_be_scaled_together(quantity):
    for rng, rows, points, labels in small_classes(quantity, 10):
        c, scale = rng.choice([10**30, Fraction(1, 7)]), rng.choice([Fraction(1, 2), 1])
        scaled = [tuple(c * y for y in f) for f in rows], points, [c * y for y in labels]
        assert value(quantity, *scaled, c * scale) == value(quantity, rows, points, labels, scale)


@each_quantity
def test_the_forms_of_a_call_agree(quantity):
    for _, rows, points, labels in small_classes(quantity, 6):
        F = as_class(rows, points, labels) * Fraction(1, 2)
        arguments = arguments_for(quantity, F, 2, scale=Fraction(1, 3))
        result = quantity.solve(**arguments, certify=True)
        assert result.exact and result.verify() == quantity.certifies(**arguments)
        if result.tolerance is None and quantity is not tt.log_loss_regret:  # k must be rational
            assert quantity(**arguments) == result.value
            assert quantity.at_least(result.value, **arguments)
            assert not quantity.at_least(result.value + Fraction(1, 1000), **arguments)
        hurried = quantity.solve(**arguments, timeout=0)
        assert hurried.lower <= result.upper and result.lower <= hurried.upper
        hurried.verify()


@pytest.mark.parametrize("quantity", [q for q in OF_A_CLASS if q in BINARY_ONLY], ids=str)
def test_a_quantity_for_binary_classes_refuses_three_labels(quantity):
    with pytest.raises(ValueError, match="two labels"):
        value(quantity, [(0,), (1,), (2,)], 1, (0, 1, 2))


@pytest.mark.parametrize("quantity", built_in(), ids=lambda q: q.claim)
def test_exactly_the_declared_sides_are_certified(quantity):
    sequential = quantity.claim.startswith(("seq", "zero", "weak", "strong", "dudley"))
    given = [tt.Tree.constant([0, 0]) if sequential else (0, 0)]
    for _, rows, points, _ in small_classes(tt.vc_dimension, 3):
        F = as_class(rows, points, (0, 1)) * Fraction(1, 2)
        for on in [None, *given] if "on" in quantity.parameters else [None]:
            arguments = arguments_for(quantity, F, 2, on, scale=Fraction(1, 3))
            result = quantity.solve(**arguments, certify=True)
            assert result.verify() == quantity.certifies(**arguments)
            assert not quantity.always_finite or abs(result.upper) < float("inf")
