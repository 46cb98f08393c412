"""The statements of Sridharan's chapter 3 and of Ross and Bagnell, beyond the library's spaces."""

from fractions import Fraction
from itertools import product

import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.support.oracles.rates import Definitions
from tests.support.rule_cases import VALUES, random_case, random_distribution

COIN = tt.problems.coin()
TILTED = tt.LearningProblem([[-1, 1], [0, -1]])

CONS, ERM, EMP = "excess_risk(n, D)", "aerm_gap(n, D)", "empirical_minimum_gap(n, D)"
GEN, OAG = "generalization_gap(n, D)", "on_average_generalization_gap(n, D)"
STABLE, NOISE = "stability(n, 'average-ro', D)", "loss_bound / sqrt(n)"

# For any rule on a proper problem, under any distribution D.
THESIS = {
    "Claim 3": f"{STABLE} <= stability(n, 'uniform-ro') <= stability(n, 'strongly-uniform-ro')",
    "Theorem 6, consistency": f"{CONS} <= {STABLE} + {ERM}",
    "Theorem 6, generalisation": f"{GEN} <= {STABLE} + 2*{ERM} + 2*{NOISE}",
    "Lemma 13": f"{STABLE} == {OAG}",
    "Lemma 16": f"{GEN} <= {OAG} + 2*{ERM} + 2*{NOISE}",
    "Lemma 17": f"{CONS} <= {OAG} + {ERM}",
    "Lemma 19": f"{GEN} <= {EMP} + {ERM} + {CONS}",
    "Lemma 20": f"{ERM} <= {EMP} + {GEN} + {CONS}",
    "LOO chain": "stability(n, 'uniform') >= stability(n, 'uniform-loo') "
    ">= stability(n, 'all-i-loo', D) >= stability(n, 'loo', D) >= stability(n, 'mean-loo', D) "
    ">= stability(n, 'on-average-loo', D)",
}

LEMMA_18 = (
    "all(empirical_minimum_gap(n) <= 2*minimax_excess_risk(m) + 2*loss_bound/sqrt(n) "
    "+ 2*loss_bound*m^2/n for m in range(2, min(5, floor(n/2)) + 1))"
)

REGRET = "worst_case_regret(P, rule, n, total=True)"
ONLINE = "Sum(stability(i, 'online'), (i, 1, n))"
LAST = "n*always_aerm_gap(n)"
BY_AERM = "Sum(i*always_aerm_gap(i), (i, 1, n - 1))"
BY_STABILITY = (
    "Sum(i*(stability(i + 1, 'uniform-loo') + stability(i, 'strongly-uniform-ro')), (i, 1, n - 1))"
)
ANY_RULE = {
    "Corollary 21": f"{REGRET} <= {ONLINE} + {LAST} + drift(n)",
    "Lemma 24": f"drift(n) <= {BY_AERM}",
    "Theorem 19, part 1": f"{REGRET} <= {ONLINE} + {LAST} + {BY_AERM}",
}
SYMMETRIC_RULE = {
    "Definition 17": "stability(n, 'online') == stability(n, 'uniform-loo')",
    "Lemma 25": f"drift(n) <= {BY_STABILITY}",
    "Theorem 19, part 2": f"{REGRET} <= {ONLINE} + {LAST} + {BY_STABILITY}",
}


def assert_holds(claim, over, **ranges):
    verdict = tt.check(claim, over=over, **ranges)
    assert verdict.status == "holds", str(verdict)


def proper_cases(count, **options):
    for rng in seeds(count):
        problem, rule, n, _ = random_case(rng, values=VALUES[:3], **options)
        yield rng, tt.LearningProblem(problem.losses), rule, n


@pytest.mark.parametrize("name", THESIS)
def test_the_thesis_on_rules(name):
    for rng, problem, rule, n in proper_cases(12, most=4):
        D = dict(enumerate(random_distribution(rng, len(problem.instances))))
        assert_holds(THESIS[name], problem, rule=rule, D=D, n=n)
    # Only on long samples is B / sqrt(n) small enough to say anything.
    rules = [tt.rules.erm(COIN), tt.rules.parity()]
    assert_holds(THESIS[name], COIN, rule=rules, D=tt.spaces.distributions(2), n=100)


def test_lemma_18_under_the_worst_distribution():
    assert_holds(LEMMA_18, [COIN, TILTED], n=[4, 9, 100])


def test_a_best_constant_is_one_call():
    ratio = "stability(n, 'strongly-uniform-ro') / stability(n, 'uniform')"
    rules = tt.spaces.rules(denominator=2)
    assert tt.maximize(ratio, COIN, where="stability(n, 'uniform') > 0", rule=rules, n=1).value == 2


def test_the_space_of_rules_is_complete():
    for space, count in [(tt.spaces.rules(), 2**5), (tt.spaces.rules(False, 2, [2]), 3**4)]:
        tables = {repr(rule.outputs) for rule in space.for_case({"problem": COIN, "n": 2})}
        assert len(tables) == space.count(COIN, 2) == count
    with pytest.raises(ValueError, match="needs sample sizes"):
        tt.check("excess_risk(2) >= 0", COIN, rule=tt.spaces.rules())


def test_a_verdict_about_rules_can_be_saved(tmp_path):
    ranges = {"rule": tt.spaces.rules(denominator=2), "D": tt.spaces.distributions(2), "n": 1}
    tt.save(tt.check(f"{GEN} <= {OAG}", COIN, **ranges), tmp_path / "verdict.json")
    assert tt.load(tmp_path / "verdict.json").verify() == {"example"}


def test_regret_is_the_sum_of_its_three_terms():
    for rng in seeds(20):
        problem, rule, _, definitions = random_case(rng, most=4)
        S = rng.choice(definitions.samples)
        terms = tt.regret_decomposition(problem, rule, S)
        assert terms.drift == definitions.drift(S)
        assert terms.stability + terms.aerm + terms.drift == definitions.regret(S)


@pytest.mark.parametrize("name", [*ANY_RULE, *SYMMETRIC_RULE])
def test_ross_and_bagnell_on_any_rule(name):
    claim, symmetric = (ANY_RULE | SYMMETRIC_RULE)[name], name in SYMMETRIC_RULE
    for _, problem, rule, n in proper_cases(20, most=5):
        if hasattr(rule, "symmetric") or not symmetric:
            assert_holds(claim, problem, rule=rule, n=n)


def regularized_rules(problem):
    for first, second, later in product((0, 1, -2), (0, 2), (0, Fraction(-1, 2))):
        yield tt.rules.regularized_erm(problem, [{0: first}, {0: second}, {0: later}], "uniform")


SKEWED = {0: "1/3", 1: "2/3"}
EVEN_TIES = {"rule": tt.spaces.depending(regularized_rules)}
BEYOND = {
    "leave_one_out_chain": {"over": [COIN, TILTED], "n": [1, 2]},
    "prefix_rule": {"n": [3, 8], "D": SKEWED},
    "subsample_generalizes": {"n": 8, "D": SKEWED},
    "subsample_is_stable_aerm": {"n": 8},
    "rerm_is_always_aerm": EVEN_TIES,
    "rerm_drift": EVEN_TIES,
    "rerm_regret": EVEN_TIES,
    "rerm_regret_sharper": EVEN_TIES,
}


@pytest.mark.parametrize("name", BEYOND)
def test_an_entry_of_the_library_beyond_its_own_space(name):
    verdict = tt.theorems.get(name).check(**BEYOND[name])
    assert verdict.status == "holds", str(verdict)


def test_hedge_as_a_rule_and_as_a_learner_agree():
    problem = tt.problems.experts(2)
    for n, expected in enumerate([0.5, 0.735518, 0.884865, 1.092545], 1):
        for hedge in (tt.rules.hedge(problem), tt.learners.hedge(problem)):
            regret = tt.worst_case_regret(problem, hedge, n, total=True)
            assert float(regret) == pytest.approx(expected, abs=1e-6)


def test_a_rule_that_changes_late_has_drift():
    late = tt.rules.symmetric(lambda sample: int(len(sample) < 2))
    assert Definitions(COIN.losses, late, 2).drift((0, 0)) == tt.worst_drift(COIN, late, 2) == 1


def test_example_6_1():
    claim = "worst_case_regret(P, rule, n) >= 1/2"
    rules = tt.spaces.rules(symmetric=False, sizes=range)
    assert_holds(claim, COIN, rule=rules, n=[1, 2, 3])
    for n in (2, 10, 40):
        assert tt.worst_case_regret(COIN, tt.rules.erm(COIN, "uniform"), n) == Fraction(1, 4)
    # The regulariser floor(sqrt(n)) * abs(p - 1/2) is always least at 0, 1/2 or 1.
    halves = tt.problems.coin(steps=2)

    def increment(i, h):
        return abs(h - Fraction(1, 2)) * (int(i**0.5) - int(max(i - 1, 0) ** 0.5))

    rule = tt.rules.regularized_erm(halves, increment)
    gaps = [abs(tt.worst_case_regret(halves, rule, n) - Fraction(1, 4)) for n in (16, 144)]
    assert gaps[1] < gaps[0] / 2 and gaps[1] < Fraction(1, 20)
    assert tt.stability(halves, rule, 144, "uniform-loo") == Fraction(1, 2)
