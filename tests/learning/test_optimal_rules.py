from dataclasses import replace
from fractions import Fraction

import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.support.oracles.optimal import minimax_excess_risk
from tests.support.oracles.rates import Definitions
from tests.support.rule_cases import VALUES, random_case, random_distribution

BOTH = {"lower", "upper"}
COIN = tt.problems.coin()


def objective(definitions):
    return definitions.always_aerm_gap() + definitions.stability("strongly-uniform-ro")


def test_the_generic_objective_on_the_coin():
    expected = [Fraction(x) for x in ("1/2", "1/2", "3/8", "1/3", "5/16", "5/18")]
    for n, value in enumerate(expected, 1):
        result = tt.generic_objective.solve(COIN, n)
        assert result.value == value
        assert result.verify() == BOTH
        rule = tt.rules.generic(COIN, n)
        stable = tt.stability(COIN, rule, n, "strongly-uniform-ro")
        assert tt.always_aerm_gap(COIN, rule, n) + stable == value


def test_the_generic_rule_attains_its_objective_and_beats_other_rules():
    for rng in seeds(15):
        problem, _, n, other = random_case(rng, most=2)
        result = tt.generic_objective.solve(problem, n)
        own = Definitions(problem.losses, result.witness.rule, n, problem.comparators)
        assert objective(own) == result.value <= objective(other)
        assert result.verify() == BOTH


def test_minimax_excess_risk_is_the_value_over_all_rules():
    for rng in seeds(15):
        problem, rule, n, _ = random_case(rng, most=2, values=VALUES[:3])
        n -= rng.random() < 0.2
        family = [random_distribution(rng, len(problem.instances)) for _ in range(4)]
        limited = tt.minimax_excess_risk.solve(problem, n, family)
        literal = Definitions(problem.losses, None, n, problem.comparators)
        assert limited.value == pytest.approx(minimax_excess_risk(literal, family), abs=1e-7)
        full = tt.minimax_excess_risk.solve(problem, n, tolerance="1/1000", certify=True)
        assert limited.value <= full.upper and full.lower <= tt.excess_risk(problem, rule, n).upper
        assert limited.verify() == full.verify() == BOTH


def test_on_the_coin_a_fair_majority_vote_is_minimax():
    for n in range(7):
        best, vote = (
            tt.minimax_excess_risk(COIN, n),
            tt.excess_risk(COIN, tt.rules.erm(COIN, "uniform"), n),
        )
        assert best.lower <= vote.upper and vote.lower <= best.upper
        assert best.width <= Fraction(1, 10**6)


def test_sample_complexity():
    erm = tt.rules.erm(COIN)
    for epsilon, rule, family, expected in [
        ("1/2", None, None, 0),
        ("1/8", None, None, 1),
        ("1/8", erm, None, 1),
        ("0.124", None, None, 3),
        ("0.08", erm, None, 5),
        ("1/10", None, [[1, 0], [0, 1]], 1),
        ("1/9", erm, [["1/3", "2/3"], [1, 0]], 1),
    ]:
        result = tt.sample_complexity.solve(COIN, epsilon, rule, family, certify=True)
        assert result.value == expected
        assert result.verify() == BOTH
    assert tt.sample_complexity.at_least(30, COIN, "1/4", tt.rules.constant(COIN, 0))
    assert not tt.sample_complexity.solve(
        COIN, "1/4", tt.rules.constant(COIN, 0), timeout=0.05
    ).exact
    with pytest.raises(ValueError, match="epsilon is 0"):
        tt.sample_complexity(COIN, 0)
    with pytest.raises(ValueError, match="family is"):
        tt.sample_complexity(COIN, 1, family=[])


def test_an_excess_risk_too_near_epsilon_is_undecided():
    blurred = tt.rules.constant(COIN, {0: "1/2", 1: tt.Interval("0.49", "0.51")})
    with pytest.raises(tt.Undecided, match="too near"):
        tt.sample_complexity(COIN, "1/2", blurred)


def test_changed_evidence_is_refused():
    generic = tt.generic_objective.solve(COIN, 3)
    minimax = tt.minimax_excess_risk.solve(COIN, 1, certify=True)
    limited = tt.minimax_excess_risk.solve(COIN, 1, [[1, 0], [0, 1]])
    size = tt.sample_complexity.solve(COIN, "1/10", certify=True)
    doubled = tuple((2 * weight, *rest) for weight, *rest in generic.witness.changes)
    for result, change in [
        (generic, {"rule": tt.rules.erm(COIN)}),
        (generic, {"changes": ()}),
        (generic, {"changes": doubled}),
        (generic, {"gaps": ((1, (0, 0)),)}),
        (minimax, {"rule": tt.rules.constant(COIN, 0)}),
        (minimax, {"prior": ((1, {0: 1}),)}),
        (minimax, {"prior": tuple((2 * w, p) for w, p in minimax.witness.prior)}),
        (limited, {"prior": ((1, {0: "1/2", 1: "1/2"}),)}),
        (size, {"priors": size.witness.priors[:-1]}),
        (size, {"priors": size.witness.priors[::-1]}),
        (size, {"rule": tt.rules.constant(COIN, 0)}),
    ]:
        with pytest.raises(tt.CertificateError):
            replace(result, witness=replace(result.witness, **change)).verify()


def test_enclosures_around_no_distribution_are_not_a_rule():
    P = tt.LearningProblem([[1], [0]])
    result = tt.minimax_excess_risk.solve(P, 0, family=["uniform"])
    impossible = tt.rules.constant(P, 0)
    impossible = replace(impossible, output={0: tt.Interval(-1, 0), 1: tt.Interval(2, 2)})
    forged = replace(result, witness=replace(result.witness, rule=impossible), upper=-1)
    with pytest.raises(tt.CertificateError, match="sum to"):
        forged.verify()


def test_losses_may_be_too_large_for_a_float():
    c = 10**400
    huge, plain = (tt.LearningProblem([[0, loss], [loss, 0]]) for loss in (c, 1))
    found = tt.minimax_excess_risk.solve(huge, 1, tolerance=c // 1000)
    known = tt.minimax_excess_risk.solve(plain, 1)
    assert found.exact and found.lower <= c * known.upper and c * known.lower <= found.upper
