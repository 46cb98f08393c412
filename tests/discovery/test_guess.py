import json
import math
import random
from fractions import Fraction

import pytest
import sympy

import theorytools as tt
from theorytools.cli import main

n = sympy.Symbol("n")


def of_sequence(term, numbers):
    return tt.guess(lambda n: term(n), None, numbers)


def value(formula, k):
    return formula.subs(n, k).doit()


def recurrence(first, weights):
    def term(k):
        values = list(first)
        while len(values) <= k:
            values.append(sum(w * v for w, v in zip(weights, values[-len(weights) :])))
        return values[k]

    return term


@pytest.mark.parametrize(
    ("expression", "family", "last", "truth"),
    [
        ("size", tt.classes.intervals, 8, lambda k: k * (k + 1) // 2 + 1),
        (tt.vc_dimension, tt.classes.intervals, 8, lambda k: min(k, 2)),
        ("ldim", tt.classes.thresholds, 40, lambda k: (k + 1).bit_length() - 1),
        ("size", "small_sets(n, 3)", 10, lambda k: sum(math.comb(k, i) for i in range(4))),
        ("size", "small_sets(2*n, n)", 7, lambda k: (4**k + math.comb(2 * k, k)) // 2),
        ("randomized_ldim", tt.classes.singletons, 9, lambda k: 1 - Fraction(2, 2**k)),
    ],
)
def test_a_guess_is_right_far_beyond_its_data(expression, family, last, truth):
    formula = tt.guess(expression, family, range(1, last + 1)).formula
    for k in (1, 2, 62, 63, 64):
        assert value(formula, k) == truth(k)


@pytest.mark.parametrize(
    ("kind", "term"),
    [
        ("polynomial", lambda k: 0),
        ("polynomial", lambda k: Fraction(k**4, 3) - 7 * k),
        ("rational function", lambda k: Fraction(k * k + 1, 2 * k + 3)),
        ("floor of a polynomial", lambda k: k * k // 4),
        ("floor of a polynomial", lambda k: (2 * k + 1) // 3),
        ("linear recurrence", lambda k: k * 2**k + (-1) ** k),
        ("linear recurrence", recurrence([2, 1], [1, 1])),
        ("linear recurrence", recurrence([0, 1, 5], [1, -2, 3])),
        ("binomial sum", lambda k: sum(math.comb(k, i) for i in range(k // 2 + 1))),
        ("hypergeometric term", lambda k: math.comb(2 * k, k) // (k + 1)),
        ("rounded logarithm or root", lambda k: (math.factorial(k) - 1).bit_length()),
        ("rounded logarithm or root", lambda k: math.isqrt(k)),
    ],
)
def test_each_kind(kind, term):
    found = of_sequence(term, range(2, 20))
    assert found.kind == kind
    assert [value(found.formula, k) for k in range(2, 30)] == list(map(term, range(2, 30)))


def test_a_logarithm():
    found = tt.guess("log2(size)", tt.classes.thresholds, range(1, 9))
    assert str(found.formula) == "log2(n + 1)"


def test_minus_infinity_is_not_guessed_as_the_logarithm_of_zero():
    found = tt.guess("max(x for x in points if x < 0)", tt.classes.thresholds, range(1, 9))
    assert set(found.values.values()) == {-math.inf} and found.formula is None


def test_a_formula_must_predict_every_later_value():
    for wrong in range(9, 13):
        assert (
            of_sequence(lambda k, wrong=wrong: k * k + (k == wrong), range(1, 13)).formula is None
        )
    assert of_sequence(lambda k: min(k, 10), range(1, 13)).formula is None
    # Moser's circle: 1, 2, 4, 8, 16, 31, 57.
    assert not of_sequence(lambda k: 1 + math.comb(k, 2) + math.comb(k, 4), range(1, 8))


def test_nothing_for_chance():
    for seed in range(4):
        for q in ("vc", "ldim", "td"):
            family = lambda k, seed=seed: tt.classes.random(k, k, seed=100 * seed + k)  # noqa: E731
            assert tt.guess(q, family, range(3, 15)).formula is None
    rng = random.Random(0)
    for _ in range(40):
        values = [rng.randrange(3) for _ in range(12)]
        assert not of_sequence(values.__getitem__, range(12)), values


def test_it_prints_as_a_guess():
    found = tt.guess("size", tt.classes.thresholds, range(1, 10))
    assert (found.fitted, found.predicted) == ((1, 2, 3, 4, 5, 6), (7, 8, 9))
    assert str(found).startswith("Guess: size = n + 1") and "not proved" in str(found)
    assert "needs at least 4 values" in str(tt.guess("size", tt.classes.cube, [1, 2, 3]))


def test_a_timeout_leaves_no_guess():
    found = tt.guess("vc", tt.classes.cube, range(1, 9), timeout=0)
    assert (found.formula, found.finished, found.values) == (None, False, {})


@pytest.mark.parametrize(
    ("family", "numbers", "message"),
    [
        (tt.classes.cube(2), range(9), "give a function of n"),
        (tt.classes.cube, 9, "give whole numbers"),
        (lambda k: [[k]], range(9), "must give a class"),
    ],
)
def test_bad_input(family, numbers, message):
    with pytest.raises(TypeError, match=message):
        tt.guess("vc", family, numbers)


def test_the_command(capsys):
    assert main(["guess", "ldim", "thresholds", "--to", "40", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["formula"] == "floor(log2(n + 1))"
    assert main(["guess", "td", "random(12, n, seed=n)", "--from", "5"]) == 1
    assert main(["guess", "vc", "cube", "--timeout", "0"]) == 3
    assert main(["guess", "vc", "cube", "--from", "5", "--to", "2"]) == 2
