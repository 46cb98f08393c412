"""Potentials, against backward induction on whole histories."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest

import theorytools as tt
from tests.support.cases import ROUNDS, seeds
from tests.support.oracles import games as oracle
from theorytools.cli import main

WEIGHTS = "log(sum(exp(-eta * l) for l in L)) / eta + c * eta * (n - t)"
MISTAKES = tt.define.protocol("counted_mistakes", loss=lambda a, y: a != y)


def value_to_go(losses, rounds, randomized):
    """The least admissible potential."""

    @cache
    def value(t, L):
        if t == rounds:
            return -min(L)
        later = [value(t + 1, tuple(map(sum, zip(L, column)))) for column in zip(*losses)]
        cost = [[loss + v for loss, v in zip(row, later)] for row in losses]
        return oracle.game_value(cost) if randomized else min(map(max, cost))

    return value


@pytest.mark.parametrize("randomized", [True, False])
def test_the_value_to_go_is_admissible_and_nothing_below_it_is(randomized):
    for rng in seeds(8):
        losses = [[rng.randint(0, 3) for _ in "xyz"] for _ in range(rng.randint(1, 3))]
        P, rounds = tt.LearningProblem(losses), rng.randint(0, 3)
        value = value_to_go(losses, rounds, randomized)
        check = tt.check_potential(value, P, rounds, randomized=randomized)
        start = value(0, (0,) * len(losses))
        assert check.status == "holds" and check.bound == check.minimax.value == start
        assert tt.worst_case_regret(P, check.learner, rounds, total=True) == start
        assert check.verify() == {"exhaustion"}

        played = rng.choices(range(3), k=rng.randint(0, rounds))
        dent = len(played), tuple(sum(row[z] for z in played) for row in losses)

        def dented(t, L, value=value, dent=dent):
            return value(t, L) - Fraction((t, L) == dent, 10**30)

        failed = tt.check_potential(dented, P, rounds, randomized=randomized)
        assert failed.status == "refuted" and failed.verify() == {"example"}
        assert failed.violation.state == {"t": dent[0], "L": dent[1]}
        assert (failed.violation.left, failed.violation.right) == (value(*dent), dented(*dent))


def test_exponential_weights_on_three_experts():
    P, n = tt.problems.experts(3), min(10, 5 * ROUNDS)
    check = tt.check_potential(WEIGHTS, P, n, eta="sqrt(8 * log(3) / n)", c="1/8")
    assert check.status == "holds" and float(check.bound) == pytest.approx(
        math.sqrt(n / 2 * math.log(3))
    )
    assert check.minimax.value <= tt.worst_case_regret(P, check.learner, n, True) <= check.bound
    failed = tt.check_potential(WEIGHTS, P, n, eta="sqrt(8 * log(3) / n)", c="1/10")
    assert failed.status == "refuted" and failed.violation.left > failed.violation.right


def test_a_tie_is_decided_for_exact_values_and_not_for_floats():
    F = tt.classes.cube(2) | tt.FunctionClass([], 2, labels=[0, 1])
    options = {"protocol": MISTAKES, "randomized": False}
    assert tt.check_potential("log2(3 * size)", F, 3, **options).status == "holds"
    rounded = tt.check_potential(lambda F: math.log2(3 * len(F)), F, 3, **options)
    assert rounded.status == "unknown" and "could not be decided" in str(rounded)


def test_the_induced_learner_of_a_hidden_feedback_keeps_to_the_bound():
    bandit = tt.define.protocol("hit", loss=lambda a, y: a != y, feedback=lambda a, y: a == y)
    F = tt.FunctionClass(["00", "01", "10", "22"])
    check = tt.check_potential("bandit_ldim", F, 3, protocol=bandit, randomized=False)
    assert check.bound == tt.bandit_littlestone_dimension(F)
    for rng in seeds(30):
        f, points = rng.choice(list(F)), rng.choices(range(2), k=3)
        assert sum(r.loss for r in check.learner.play((x, f[x]) for x in points)) <= check.bound
    with pytest.raises(ValueError, match="hides the outcome"):
        tt.check_potential("0", F, 1, protocol=bandit, realizable=False)


def test_the_agnostic_game_on_a_class():
    F = tt.classes.thresholds(2)
    check = tt.check_potential(WEIGHTS, F, 3, protocol=MISTAKES, realizable=False, eta=1, c="1/8")
    assert check.minimax.value == MISTAKES(F, 3, randomized=True, realizable=False) <= check.bound
    assert check.verify() == {"exhaustion"}
    doubled = tt.define.protocol("doubled_mistakes", loss=lambda a, y: 2 * (a != y))
    other = doubled.solve(F, 3, randomized=True, realizable=False, certify=True)
    with pytest.raises(tt.CertificateError, match="another game"):
        replace(check, minimax=other).verify()


def test_a_saved_check_verifies_and_an_edited_one_does_not(tmp_path):
    P, path = tt.problems.experts(2), tmp_path / "check.json"
    check, failed = (tt.check_potential(WEIGHTS, P, 3, eta=1, c=c) for c in ("1/8", "1/20"))
    tt.save([check, failed], path)
    assert main(["verify", str(path)]) == 0
    for forged in (
        replace(check, bound=0),
        replace(check, parameters=failed.parameters),
        replace(check, rounds=4),
        replace(check, randomized=False),
        replace(check, game=tt.problems.experts(3)),
        replace(check, parameters={**check.parameters, "n": 3}),
        replace(check, minimax=tt.minimax_regret.solve(P, 1, total=True)),
        replace(check, minimax=replace(check.minimax, lower=0, upper=0)),
        replace(check, minimax=replace(check.minimax, lower=0, upper=0, checker=None)),
        replace(failed, status="holds"),
        replace(failed, parameters=check.parameters),
        replace(failed, violation=replace(failed.violation, left=100)),
    ):
        with pytest.raises(tt.CertificateError):
            forged.verify()


def test_bad_input_and_a_timeout():
    P = tt.problems.experts(2)
    assert tt.check_potential(WEIGHTS, P, 10**4, eta=1, c=1, timeout=0.05).status == "unknown"
    with pytest.raises(ValueError, match="finite number"):
        tt.check_potential("inf", P, 1)
    with pytest.raises(ValueError, match="needs a protocol"):
        tt.check_potential("0", tt.classes.cube(1), 1)


def test_text_may_take_the_extremes_of_the_losses_and_the_length_of_the_class():
    experts = tt.problems.experts(2)
    assert tt.check_potential("n - t - min(L)", experts, 3).bound == 3
    assert tt.check_potential("n - t - max(L)", experts, 3).status == "refuted"
    assert tt.check_potential("n - t + max(L) - sum(L)", experts, 3).bound == 3
    mistakes = tt.define.protocol("mistakes", loss=lambda a, y: a != y)
    F = tt.classes.thresholds(7)
    assert tt.check_potential("log2(len(F))", F, 3, protocol=mistakes).bound == 3


def test_a_protocol_whose_points_are_not_adaptive_is_refused():
    # The adaptive game has the value 1 here, and the announced one 3/4.
    listed = tt.define.protocol("listed", loss=lambda a, y: a != y, realizable=False, order=[0, 1])
    for protocol in (tt.transductive_regret, listed):
        with pytest.raises(ValueError, match="checked against adaptive points"):
            tt.check_potential("n - t - min(L)", tt.classes.thresholds(3), 2, protocol=protocol)


def test_a_value_that_cannot_be_decided_is_not_blamed_on_memory():
    one = "floor(log(1 + exp(1)) - log(1 + exp(-1)))"
    check = tt.check_potential(f"{one} * (n - t) - min(L)", tt.problems.coin(), 2)
    assert check.status == "unknown" and "could not be decided" in str(check)
