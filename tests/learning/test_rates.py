import math
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy

import theorytools as tt
from tests.support.cases import seeds
from tests.support.oracles.rates import Definitions
from tests.support.rule_cases import VALUES, every_rate, random_case, random_distribution
from theorytools.checkers import rates as checker
from theorytools.solvers.polynomial_max import bernstein, suprema

BOTH = {"lower", "upper"}
WORST_CASE = ("uniform-ro", "strongly-uniform-ro", "uniform", "uniform-loo", "online")
COIN = tt.problems.coin()
ERM = tt.rules.erm(COIN)
CYCLE = tt.LearningProblem([[0, 1, 2], [2, 0, 1], [1, 2, 0]])


@pytest.fixture(params=[0, 10**6], ids=["multisets", "sequences"])
def either_enumeration(request, monkeypatch):
    monkeypatch.setattr(checker, "SEQUENCES", request.param)


def test_rates_under_a_distribution_follow_their_definitions(either_enumeration):
    for rng in seeds(25):
        problem, *_ = case = random_case(rng)
        D = random_distribution(rng, len(problem.instances))
        for rate, arguments, oracle in every_rate(*case):
            result = rate.solve(*arguments, D)
            assert result.value == oracle(D)
            assert type(result.value) is Fraction
            assert result.verify() == BOTH


def test_worst_case_rates_follow_their_definitions(either_enumeration):
    for rng in seeds(30):
        problem, rule, n, definitions = random_case(rng)
        expected = [
            (tt.stability, [notion], definitions.stability(notion)) for notion in WORST_CASE
        ]
        expected += [
            (tt.always_aerm_gap, [], definitions.always_aerm_gap()),
            (tt.worst_drift, [], max(map(definitions.drift, definitions.samples))),
        ]
        for rate, more, value in expected:
            result = rate.solve(problem, rule, n, *more)
            assert result.value == value
            assert result.verify() == BOTH


@pytest.mark.parametrize("engine", ["default", "64-bit", "exact"])
def test_suprema_are_attained_proved_and_never_exceeded(engine, monkeypatch):
    if engine != "default":
        monkeypatch.setattr(suprema, "ROOT_DEGREE", 0)
        monkeypatch.setattr(bernstein, "EXACT_WORK", 0 if engine == "64-bit" else 10**9)
    for rng in seeds(8):
        rng.seed(f"{engine}{rng.random()}")
        problem, *_ = case = random_case(rng, most=2, values=VALUES[:3])
        for rate, arguments, oracle in every_rate(*case):
            result = rate.solve(*arguments, tolerance="1/200", certify=True)
            assert result.value.width <= Fraction(1, 200)
            assert result.lower <= oracle(result.witness) <= result.upper
            assert oracle(random_distribution(rng, len(problem.instances))) <= result.upper
            assert result.verify() == BOTH


def test_root_isolation_and_subdivision_agree(monkeypatch):
    for rng in seeds(10):
        for rate, arguments, _ in every_rate(*random_case(rng, [2], most=5)):
            monkeypatch.setattr(suprema, "ROOT_DEGREE", 5)
            by_roots = rate(*arguments)
            monkeypatch.setattr(suprema, "ROOT_DEGREE", 0)
            by_cuts = rate(*arguments)
            assert by_roots.lower <= by_cuts.upper and by_cuts.lower <= by_roots.upper
            assert max(by_roots.width, by_cuts.width) <= Fraction(1, 10**12)


def test_a_supremum_survives_having_no_room_to_keep_coefficients(monkeypatch):
    expected = tt.generalization_gap(CYCLE, tt.rules.erm(CYCLE), 3)
    monkeypatch.setattr(bernstein, "_bytes", lambda cell: tt.settings.memory * bool(cell.layers))
    assert tt.generalization_gap(CYCLE, tt.rules.erm(CYCLE), 3).ends == expected.ends


def test_formulas_give_the_rational_values():
    p, q = sympy.symbols("p q")
    families = {2: [[1 - p, p], [p / 2, 1 - p / 2], [p**2, 1 - p**2]]}
    families[3] = [[p, q, 1 - p - q], [p, "1/4", sympy.Rational(3, 4) - p]]
    for rng in seeds(10):
        problem, *_ = case = random_case(rng, (2, 3), most=2, values=VALUES[:3])
        shares = rng.choice(families[len(problem.instances)])
        for rate, arguments, oracle in every_rate(*case):
            formula = rate(*arguments, shares)
            for top in (0, rng.randint(1, 8), 9):
                at = {p: sympy.Rational(top, 12), q: sympy.Rational(rng.randint(0, 3), 12)}
                D = [tt.rational(sympy.S(share).subs(at)) for share in shares]
                assert tt.rational(formula.subs(at)) == oracle(D)


def test_a_formula_in_one_symbol_is_piecewise_polynomial():
    p = sympy.Symbol("p")
    formula = tt.excess_risk(COIN, ERM, 1, {0: 1 - p, 1: p})
    (left, condition), (right, _) = formula.args
    assert condition == (p <= sympy.Rational(1, 2))
    assert sympy.expand(left - p * (1 - 2 * p)) == sympy.expand(right - (1 - p) * (2 * p - 1)) == 0
    assert tt.excess_risk.solve(COIN, ERM, 1, [1 - p, p]).verify() == set()


def test_output_distribution():
    for rng in seeds(15):
        problem, rule, n, definitions = random_case(rng)
        D = random_distribution(rng, len(problem.instances))
        for h, chance in tt.output_distribution(problem, rule, n, D).items():
            indicator = [[int(g == h)] * len(D) for g in problem.hypotheses]
            share = Definitions(indicator, rule, n).loss
            assert chance == definitions.E(D, lambda S, share=share: share(S, 0))
    p = sympy.Symbol("p")
    assert tt.output_distribution(COIN, ERM, 2, [1 - p, p])[1] == p**2
    chance = tt.output_distribution(COIN, tt.rules.gibbs(COIN, 1), 1, [0, 1])[1]
    assert float(chance) == pytest.approx(1 / (1 + math.exp(-1)))
    with pytest.raises(TimeoutError):
        tt.output_distribution(COIN, ERM, 2, "uniform", timeout=0)


def test_example_1_is_all_i_loo_stable_but_not_uniform_loo_stable():
    assert [tt.stability(COIN, ERM, n, "uniform-loo") for n in (1, 2, 3, 4, 5, 6, 99)] == [1] * 7
    rates = [tt.stability(COIN, ERM, n, "all-i-loo") for n in range(1, 7)]
    assert rates == [Fraction(x) for x in ("1", "1/4", "8/27", "3/16", "648/3125", "5/32")]
    assert tt.stability(COIN, ERM, 200, "all-i-loo") == Fraction(math.comb(200, 100), 2**201)


def test_the_worst_excess_risk_at_three_is_irrational():
    for tolerance in (None, Fraction(1, 10**60)):
        result = tt.excess_risk.solve(COIN, ERM, 3, tolerance=tolerance, certify=True)
        assert result.value.width <= (tolerance or Fraction(1, 10**12))
        low, high = ((8 * end + Fraction(9, 2)) / 3 for end in result.value.ends)
        assert low > 0 and low**2 < 3 < high**2
        assert result.verify() == BOTH


def test_a_rational_supremum_on_three_instances_is_one_point():
    result = tt.generalization_gap.solve(CYCLE, tt.rules.erm(CYCLE), 4, certify=True)
    assert result.value.ends == (Fraction(4, 9), Fraction(4, 9))
    assert result.witness == dict.fromkeys(range(3), Fraction(1, 3))
    assert result.verify() == BOTH


def test_interval_probabilities_give_enclosures(either_enumeration):
    def wide(sample):
        share = Fraction(1 + sum(sample), 2 + 2 * len(sample))
        return {0: tt.Interval(share - step, share + 2 * step), 1: tt.Interval.of(1 - share) + blur}

    def inside(sample):
        share = Fraction(1 + sum(sample), 2 + 2 * len(sample)) + step * (-1) ** sum(sample)
        return {0: share, 1: 1 - share}

    step, D = Fraction(1, 1000), [Fraction(1, 3), Fraction(2, 3)]
    blur, rule = tt.Interval(-step, step), tt.rules.symmetric(wide)
    definitions = Definitions(COIN.losses, inside, 3)
    for rate, arguments, oracle in list(every_rate(COIN, rule, 3, definitions))[:9]:
        given, worst = rate.solve(*arguments, D), rate.solve(*arguments, certify=True)
        assert oracle(D) in given.value and given.value.width < 10 * step
        assert oracle(worst.witness) in worst.value
        assert given.verify() == worst.verify() == BOTH
    for notion in WORST_CASE:
        result = tt.stability.solve(COIN, rule, 3, notion)
        assert definitions.stability(notion) in result.value
        assert result.verify() == BOTH
    drift = tt.worst_drift.solve(COIN, rule, 3)
    assert max(map(definitions.drift, definitions.samples)) in drift.value
    assert drift.verify() == BOTH
    with pytest.raises(ValueError, match="no place in a formula"):
        tt.excess_risk(COIN, rule, 1, [1 - sympy.Symbol("p"), sympy.Symbol("p")])


def test_witnesses_speak_in_labels():
    problem = tt.LearningProblem([[0, 1], [1, 0]], "ab", ["tails", None])
    rule = tt.rules.erm(problem)
    assert tt.excess_risk.solve(problem, rule, 1).witness.keys() == {"tails", None}
    for notion in WORST_CASE:
        result = tt.stability.solve(problem, rule, 3, notion)
        assert set(result.witness.sample) <= {"tails", None}
        assert result.verify() == BOTH


def test_changed_evidence_is_refused():
    worst = tt.stability.solve(COIN, ERM, 3, "uniform-loo")
    supremum = tt.generalization_gap.solve(
        CYCLE, tt.rules.erm(CYCLE), 2, None, "1/100", certify=True
    )
    given = tt.aerm_gap.solve(COIN, lambda sample: 0, 2, "uniform")
    (cuts,) = supremum.proof
    for changed in [
        replace(worst, witness=replace(worst.witness, sample=(0, 0, 0), instance=0)),
        replace(worst, witness=replace(worst.witness, sample=(0, 1))),
        replace(worst, witness=replace(worst.witness, position=-1)),
        replace(worst, witness=replace(worst.witness, instance=1 - worst.witness.instance)),
        replace(worst, witness=None, lower=0, upper=0),
        replace(supremum, witness={0: 1}),
        replace(supremum, witness={0: 1, 1: 1}),
        replace(supremum, proof=((None,),)),
        replace(supremum, proof=(cuts[:-1],)),
        replace(supremum, proof=((*cuts, None),)),
        replace(supremum, proof=(((0, 0, "1/2"), *cuts[1:]),)),
        replace(supremum, proof=(((0, 1, 1), *cuts[1:]),)),
        replace(supremum, proof=()),
        replace(given, lower=0, upper=0),
    ]:
        with pytest.raises(tt.CertificateError):
            changed.verify()
    assert replace(supremum, proof=None).verify() == {"lower"}


def test_a_false_declaration_of_symmetry_is_found():
    first = tt.rules.symmetric(lambda sample: sample[0])
    assert not tt.is_symmetric(COIN, first, 2)
    assert tt.is_symmetric(COIN, lambda sample: sum(sample) % 2, 4)
    with pytest.raises(tt.CertificateError):
        tt.excess_risk.solve(COIN, first, 2, ["1/3", "2/3"]).verify()


def test_the_rule_is_called_once_per_distinct_sample():
    calls = Counter()

    def rule(sample):
        calls[sample] += 1
        return sum(sample) % 3

    tt.stability(CYCLE, rule, 4, "loo", tolerance="1/10")
    assert calls == Counter([*product(range(3), repeat=4), *product(range(3), repeat=3)])
    calls.clear()
    tt.stability(CYCLE, tt.rules.symmetric(rule), 100, "uniform-ro")
    assert Counter(calls.values()) == {1: math.comb(102, 2)}
    calls.clear()
    tt.excess_risk(CYCLE, rule, 40, {2: 1})
    assert calls == {(2,) * 40: 1}


def test_hopeless_sizes_are_refused_before_any_call():
    ten = tt.LearningProblem([range(10)])
    with pytest.raises(tt.TooLarge, match=r"1,000,000,000,000 ordered samples.*rules\.symmetric"):
        tt.stability(ten, pytest.fail, 12, "loo")
    with pytest.raises(tt.TooLarge, match=r"10\^1000000000 ordered"):
        tt.excess_risk(ten, pytest.fail, 10**9)
    for problem, n in ((ten, 100), (COIN, 10**7)):
        with pytest.raises(tt.TooLarge, match="multisets"):
            tt.worst_drift(problem, tt.rules.symmetric(pytest.fail), n)
    with pytest.raises(tt.TooLarge, match="variables"):
        tt.rules.generic(ten, 6)


@pytest.mark.parametrize(
    ("output", "complaint"),
    [
        (lambda: 7, "no hypothesis 7"),
        (lambda: [0], r"no hypothesis \[0\]"),
        (lambda: {0: "1/2", 1: "1/3"}, "sum to 5/6"),
        (lambda: {0: 2, 1: -1}, "0 or more"),
        (lambda: {0: math.nan, 1: 1}, "finite"),
        (lambda: {0: tt.Interval(0, "1/4"), 1: "1/2"}, "sum to"),
        (lambda: 1 // 0, "ZeroDivisionError"),
    ],
)
def test_a_faulty_rule_is_shown_its_sample(output, complaint):
    with pytest.raises(ValueError, match=rf"sample \(1, 0\).*{complaint}"):
        tt.excess_risk(COIN, lambda sample: output() if sample == (1, 0) else 0, 2)


def test_distributions_in_any_form():
    forms = [{1: "2/3", 0: "1/3"}, [1 / 3, 2 / 3], np.array([1, 2]) / 3]
    assert {tt.excess_risk(COIN, ERM, 1, D) for D in forms} == {Fraction(1, 9)}
    assert tt.excess_risk(COIN, ERM, 0, {1: 1}) == 1


def test_bad_arguments():
    p = sympy.Symbol("p")
    for error, complaint, call in [
        (ValueError, "notion is 'lou'", lambda: tt.stability(COIN, ERM, 2, "lou")),
        (ValueError, "n is 0", lambda: tt.stability(COIN, ERM, 0, "loo")),
        (ValueError, "tolerance is 0", lambda: tt.excess_risk(COIN, ERM, 2, tolerance=0)),
        (TypeError, "rule is 3", lambda: tt.excess_risk(COIN, 3, 2)),
        (ValueError, "no instance 2", lambda: tt.excess_risk(COIN, ERM, 2, {2: 1})),
        (ValueError, "lists 1", lambda: tt.stability(COIN, ERM, 2, "online", [1])),
        (ValueError, r"sum to 2\*p", lambda: tt.excess_risk(COIN, ERM, 2, [p, p])),
        (
            ValueError,
            "no value of p",
            lambda: tt.uniform_convergence(CYCLE, 1, True, [p, -p - 1, 2]),
        ),
        (TypeError, "distribution is 'flat'", lambda: tt.excess_risk(COIN, ERM, 2, "flat")),
        (TypeError, "one_sided", lambda: tt.uniform_convergence(COIN, 2, {0: 1})),
    ]:
        with pytest.raises(error, match=complaint):
            call()


def test_timeouts_and_questions():
    assert not tt.excess_risk.solve(COIN, ERM, 3, timeout=0).exact
    assert tt.stability.solve(COIN, ERM, 3, "online", timeout=0).verify() == set()
    rule = tt.rules.erm(CYCLE)
    assert tt.excess_risk.at_least("0.22", CYCLE, rule, 2)
    assert not tt.excess_risk.at_least("0.23", CYCLE, rule, 2)
    assert tt.stability.at_least("8/27", COIN, ERM, 3, "loo")


def test_results_about_built_in_rules_can_be_saved(tmp_path):
    inner = tt.rules.regularized_erm(COIN, {0: "1/2"}, "uniform")
    for rule in (tt.rules.random_subsample(COIN, tt.rules.prefix(inner)), tt.rules.hedge(COIN)):
        for result in (
            tt.excess_risk.solve(COIN, rule, 4, tolerance="1e-4", certify=True),
            tt.stability.solve(COIN, rule, 3, "uniform-ro"),
            tt.aerm_gap.solve(COIN, rule, 3, {0: "1/3", 1: "2/3"}),
            tt.aerm_gap.solve(COIN, rule, 3, [0.25, 0.75]),
            tt.minimax_excess_risk.solve(COIN, 2, certify=True),
            tt.generic_objective.solve(COIN, 2),
        ):
            tt.save(result, tmp_path / "result.json")
            assert tt.load(tmp_path / "result.json").verify() == BOTH
