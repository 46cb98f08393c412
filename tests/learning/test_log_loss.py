"""Shtarkov sums, the log-loss regret, and the protocols from the literature."""

from dataclasses import replace
from fractions import Fraction

import pytest
import sympy

import theorytools as tt
from tests.support.cases import as_class, random_rows, seeds
from tests.support.oracles import protocols as oracle

BOTH = {"lower", "upper"}
SUMS = ["1", "2", "5/2", "26/9", "103/32", "2194/625"]
COINS = tt.FunctionClass([[Fraction(k, 60)] for k in range(61)])


@pytest.mark.parametrize(("n", "total"), list(enumerate(SUMS)))
def test_the_bernoulli_family(n, total, tmp_path):
    assert tt.shtarkov_sum(COINS, n) == Fraction(total)
    tt.save(tt.log_loss_regret.solve(COINS, n, certify=True), tmp_path / "regret.json")
    result = tt.load(tmp_path / "regret.json")
    assert result.value == sympy.log(sympy.Rational(total)) and result.verify() == BOTH
    assert "log_loss_regret" in str(result)


def test_sums_agree_with_every_tree():
    third, half = Fraction(1, 3), Fraction(1, 2)
    for rng in seeds(40):
        labels = rng.choice([[0, third, half, 1], [(1, 0, 0), (third,) * 3, (0, half, half)]])
        rows, points = random_rows(rng, labels, 4, 2)
        rows, rounds = rows or [(labels[0],) * points], rng.randint(0, 3 if labels[0] == 0 else 2)
        order = rng.choice(["adaptive", "announced", rng.choices(range(points), k=rounds)])
        forecasts = [[y if isinstance(y, tuple) else (1 - y, y) for y in row] for row in rows]
        result = tt.shtarkov_sum.solve(as_class(rows, points), rounds, order, certify=True)
        assert result.value == oracle.shtarkov(forecasts, points, rounds, order)
        assert result.verify() == BOTH


def test_forged_sums_fail():
    F = tt.classes.thresholds(3)
    adaptive, announced = (
        tt.shtarkov_sum.solve(F, 2, order, certify=True) for order in ("adaptive", "announced")
    )
    assert (adaptive.value, announced.value) == (4, 3)
    regret = tt.log_loss_regret.solve(F, 2, certify=True)
    for forged in [
        replace(adaptive, arguments=announced.arguments, proof=None),
        replace(announced, arguments=adaptive.arguments),
        replace(adaptive, lower=3, upper=3, witness=None, proof=dict.fromkeys(adaptive.proof, 3)),
        replace(regret, lower=sympy.log(3), upper=sympy.log(3)),
    ]:
        with pytest.raises(tt.CertificateError):
            forged.verify()


def test_the_regret_is_compared_exactly_and_bounded_on_a_timeout():
    assert tt.log_loss_regret.at_least("0.916290731874155", COINS, 2)
    assert not tt.log_loss_regret.at_least("0.916290731874156", COINS, 2)
    hurried = tt.log_loss_regret.solve(COINS, 2, timeout=0)
    assert hurried.lower == 0 and 1.38 < hurried.upper < 1.39 and hurried.verify() == set()
    assert tt.check("log_loss_regret(2) <= log(size)", tt.spaces.classes(2)).status == "holds"


def test_a_label_must_be_a_forecast():
    with pytest.raises(ValueError, match="not a forecast"):
        tt.shtarkov_sum(tt.FunctionClass(["02"]), 1)


def test_set_valued_mistakes_are_the_set_littlestone_dimension():
    for rng in seeds(30):
        rows, points = random_rows(rng, range(4), 9, 3)
        sets = rng.sample(oracle.subsets(range(4), 1) + oracle.subsets(range(4), 2), 5)
        result = tt.set_valued_mistakes.solve(as_class(rows, points), sets, certify=True)
        assert result.value == oracle.set_littlestone(rows, points, sets)
        assert result.verify() == BOTH


def test_transductive_regret_is_a_rademacher_average():
    for rng in seeds(10):
        rows, points = random_rows(rng, (0, 1), 6, 3)
        F = as_class(rows or [(0,) * points], points, (0, 1))
        assert tt.transductive_regret(F, 3) == 3 * tt.rademacher_complexity(F, 3)
