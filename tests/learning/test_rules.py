import math
from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import mpmath
import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.support.rule_cases import random_case
from theorytools.model.enclosures import enclose

COIN = tt.problems.coin()
HALF = Fraction(1, 2)


def as_mixture(output):
    return {h: p for h, p in output.items() if p} if isinstance(output, dict) else {output: 1}


def minimizers(problem, score):
    return [h for h in problem.comparators if score(h) == min(map(score, problem.comparators))]


def test_erm_and_regularized_erm_minimize_and_break_ties_as_told():
    for rng in seeds(30):
        problem, _, n, _ = random_case(rng)
        sample = tuple(rng.choices(problem.instances, k=rng.randint(0, 4)))
        rows = [{h: rng.randint(0, 2) for h in problem.comparators} for _ in range(n)]

        def loss(h, problem=problem, sample=sample):
            return sum(problem.loss(h, z) for z in sample)

        def r(i, h, rows=rows):
            return rows[min(i, len(rows) - 1)][h]

        best = minimizers(problem, loss)
        order = rng.sample(problem.hypotheses, len(problem.hypotheses))
        assert tt.rules.erm(problem)(sample) == best[0]
        assert tt.rules.erm(problem, "last")(sample) == best[-1]
        assert tt.rules.erm(problem, order)(sample) == next(h for h in order if h in best)
        steps = range(len(sample) + 1)
        best = minimizers(problem, lambda h, steps=steps: loss(h) + sum(r(i, h) for i in steps))
        for regularizer in (rows, r):
            output = tt.rules.regularized_erm(problem, regularizer, "uniform")(sample)
            assert as_mixture(output) == dict.fromkeys(best, Fraction(1, len(best)))
            assert tt.rules.surrogate_erm(problem, problem, regularizer)(sample) == best[0]


def test_a_surrogate_depends_on_what_was_played_and_must_bound_the_regret():
    grid = [Fraction(i, 4) for i in range(5)]
    squared = tt.LearningProblem([[h**2, (h - 1) ** 2] for h in grid], grid)
    tangent = tt.rules.surrogate_erm(
        squared, lambda played, h, z: 2 * (played - z) * h, {h: 2 * (h - HALF) ** 2 for h in grid}
    )
    # This is gradient descent with step 1/4 from 1/2, rounded to the grid.
    assert [tangent(S) for S in [(), (1,), (1, 0), (0, 1)]] == [HALF, grid[3], grid[1], HALF]
    assert not tangent.symmetric
    with pytest.raises(ValueError, match="bounds the regret"):
        tt.rules.surrogate_erm(COIN, lambda played, h, z: 0)((1,))


@pytest.mark.parametrize("function", ["exp", "ln", "sqrt"])
def test_enclosures_hold_the_value(function):
    with mpmath.workdps(200):
        for x in (Fraction(1, 3), 1, 4, Fraction(10**30 + 1, 10**30), Fraction(1001, 7)):
            low, high = (
                mpmath.mpf(e.numerator) / e.denominator for e in enclose(function, x, 40).ends
            )
            value = getattr(mpmath, function)(mpmath.mpf(x.numerator) / x.denominator)
            assert low <= value <= high and high - low <= 1e-35 * max(1, value)


def test_gibbs_and_hedge_enclose_their_weights():
    problem = tt.LearningProblem([[0, 2], [1, 1], [3, 0], [0, 0]], comparators=[0, 1, 2])
    with mpmath.workdps(120):
        for sample in [(0,), (1, 1, 0), (0,) * 500]:
            schedule = [
                3 / mpmath.sqrt(8 * mpmath.ln(3) * max(1, t)) for t in range(len(sample) + 1)
            ]
            rules = [
                (tt.rules.gibbs(problem, "1/2"), 0.5),
                (tt.rules.hedge(problem), 1 / sum(schedule)),
            ]
            for rule, rate in rules:
                weights = [
                    mpmath.exp(-rate * sum(problem.loss(h, z) for z in sample)) for h in range(3)
                ]
                for h, p in rule(sample).items():
                    share = tt.rational(mpmath.nstr(weights[h] / sum(weights), 100))
                    assert share in p
                    assert p.width <= Fraction(2, 10**40)
    assert tt.rules.gibbs(COIN, 0)((1,)) == tt.rules.hedge(COIN)((0, 1)) == {0: HALF, 1: HALF}


def test_random_subsample_averages_over_every_choice_of_positions():
    for rng in seeds(20):
        problem, rule, size, _ = random_case(rng)
        sample = tuple(rng.choices(problem.instances, k=rng.randint(0, 5)))
        for given, taken in ((size, min(size, len(sample))), (None, math.isqrt(len(sample)))):
            expected, choices = Counter(), list(permutations(sample, taken))
            for choice in choices:
                for h, p in as_mixture(rule(choice)).items():
                    expected[h] += Fraction(p, len(choices))
            assert tt.rules.random_subsample(problem, rule, given)(sample) == expected
            assert tt.rules.prefix(rule, given)(sample) == rule(sample[:taken])


def test_claim_9_averaging_never_raises_a_convex_loss():
    grid = [Fraction(i, 6) for i in range(7)]
    problem = tt.LearningProblem([[h**2, (h - 1) ** 2] for h in grid], grid)
    random = tt.rules.random_subsample(problem, tt.rules.erm(problem), 1)
    mean = tt.rules.averaged(problem, random)
    for sample, z in product(product((0, 1), repeat=3), (0, 1)):
        assert mean(sample) == Fraction(sum(sample), 3)
        assert problem.loss(mean(sample), z) <= sum(
            p * problem.loss(h, z) for h, p in random(sample).items()
        )
    with pytest.raises(ValueError, match="no hypothesis"):
        tt.excess_risk(problem, mean, 4)
    vectors = tt.problems.missing_coordinates(2, steps=2)
    halfway = tt.rules.constant(vectors, {(1, 0): HALF, (0, 0): HALF})
    assert tt.rules.averaged(vectors, halfway)(()) == (HALF, 0)


def test_example_2_is_loo_stable_but_not_all_i_loo_stable():
    rule = tt.rules.lone_first()
    for k, n in ((4, 3), (6, 4), (8, 5)):
        problem = tt.problems.avoid(k)
        assert tt.stability(problem, rule, n, "loo", "uniform") <= Fraction(2, n)
        # Leaving out the first instance matters if it is not among the last n - 2.
        assert tt.stability(problem, rule, n, "all-i-loo", "uniform") == Fraction(k - 1, k) ** (
            n - 2
        )
        assert tt.always_aerm_gap(problem, rule, n) == Fraction(1, n)


def test_example_3_is_a_consistent_aerm_that_is_not_loo_stable():
    rule = tt.rules.parity()
    for n in (10, 100, 400):
        assert tt.stability(COIN, rule, n, "loo", "uniform") > Fraction(2, 5)
        assert tt.always_aerm_gap(COIN, rule, n) < math.sqrt(2 * math.log(4) / n)
    for rate in (tt.excess_risk(COIN, rule, 400), tt.stability(COIN, rule, 400, "on-average-loo")):
        assert rate < Fraction(1, 20)


def test_examples_4_and_5_do_not_generalize():
    covering = tt.problems.subsets(12, max_size=2)
    erm = tt.rules.erm(covering)
    assert tt.excess_risk(covering, erm, 2, "uniform") == Fraction(1, 144)
    assert tt.generalization_gap(covering, erm, 2, "uniform") > Fraction(5, 6)
    hitting = tt.problems.subsets(12, max_size=2, inside=1)
    assert tt.excess_risk(hitting, tt.rules.memorize(), 2, "uniform") == Fraction(11, 72)
    assert tt.aerm_gap(hitting, tt.rules.memorize(), 2, "uniform") == Fraction(11, 12)


def test_erm_fails_on_the_convex_problem_and_regularization_mends_it():
    for d, n in ((3, 1), (4, 2), (3, 3)):
        unseen = 1 - (1 - Fraction(1, 2**n)) ** d
        for problem in (
            tt.problems.missing_coordinates(d),
            tt.problems.missing_coordinates(d, "0.01"),
        ):
            excess = tt.excess_risk(problem, tt.rules.erm(problem), n, "uniform")
            assert unseen * Fraction(49, 100) <= excess <= unseen / 2
        strong = tt.problems.missing_coordinates(d, strong_convexity="1/10", steps=2)
        assert tt.excess_risk(strong, tt.rules.erm(strong), n, "uniform") == 0
        assert tt.uniform_convergence(strong, n, True, "uniform") >= unseen / 2 - (1 - unseen) / 2
    assert tt.problems.missing_coordinates(2, 4, 6, 2).loss((0, HALF), (0, 1)) == HALF + 3


def test_a_dominating_hypothesis_is_learned_without_uniform_convergence():
    problem = tt.problems.with_dominating(COIN)
    assert tt.excess_risk(problem, tt.rules.erm(problem), 1) == 0
    assert tt.uniform_convergence(problem, 1) == HALF


def test_bad_arguments():
    for error, complaint, call in [
        (ValueError, "ties is 'random'", lambda: tt.rules.erm(COIN, "random")),
        (ValueError, "every comparator", lambda: tt.rules.erm(COIN, [1])),
        (TypeError, "regularizer is", lambda: tt.rules.regularized_erm(COIN, [1, 2])),
        (ValueError, "no hypothesis 5", lambda: tt.rules.regularized_erm(COIN, {5: 1})),
        (ValueError, "one played", lambda: tt.rules.surrogate_erm(COIN, COIN, ties="uniform")),
        (ValueError, "rate is -1", lambda: tt.rules.gibbs(COIN, -1)),
        (ValueError, "sum to", lambda: tt.rules.constant(COIN, {0: HALF})),
        (ValueError, "orders of", lambda: tt.rules.table(COIN, {(0, 1): 0, (1, 0): 1}, True)),
        (
            ValueError,
            r"sizes \[2\]",
            lambda: tt.stability(COIN, tt.rules.generic(COIN, 2), 2, "loo"),
        ),
        (ValueError, "regularized_erm", lambda: tt.regularizer_range(COIN, len, 0)),
        (tt.TooLarge, "table of losses", lambda: tt.problems.experts(60)),
        (tt.TooLarge, "table of losses", lambda: tt.problems.subsets(100)),
    ]:
        with pytest.raises(error, match=complaint):
            call()


def test_a_table_is_symmetric_only_if_that_is_said_with_true():
    with pytest.raises(TypeError, match="give True or False"):
        tt.rules.table(COIN, {(0, 1): 0}, symmetric="no")
