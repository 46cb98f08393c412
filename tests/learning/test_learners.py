import math
import pickle
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize

import theorytools as tt
from tests.support.cases import MANY, random_rows, seeds

learners = tt.learners
COIN, THREE = tt.problems.coin(), tt.problems.experts(3)
GRID = [Fraction(k, 4) for k in range(-4, 5)]


def random_class(rng, values, functions, points):
    rows, points = random_rows(rng, values, functions, points)
    return tt.FunctionClass(rows or [values[:1] * points], labels=values)


def test_soa_is_optimal_and_halving_is_logarithmic():
    for rng in seeds(120):
        F = random_class(rng, (0, 1), 16, 4)
        best, halving = tt.mistake_bound(F, learners.soa(F)), tt.mistake_bound(F, learners.halving)
        assert tt.littlestone_dimension(F) == best <= halving <= math.log2(len(F))
        G = random_class(rng, MANY[0], 10, 3)
        assert tt.mistake_bound(G, "soa") == tt.multiclass_littlestone_dimension(G)


def test_ties_go_to_the_larger_label():
    F = tt.FunctionClass([["a"], ["b"]])
    for make in (learners.soa, learners.halving):
        assert tt.play(make(F), [(0, "a"), (0, "b"), (0, "a")]).predictions == ("b", "a", "a")


def test_fat_soa_meets_its_bound():
    for rng in seeds(40):
        F, scale = random_class(rng, GRID, 12, 3), rng.choice(["1/4", "1/3", "1/2", 1])
        fat = tt.sequential_fat_shattering_dimension(F, scale)
        assert tt.mistake_bound(F, "fat_soa", scale=scale) <= fat


def test_some_expert_tracks_each_function():
    for rng in seeds(6):
        binary, real = random_class(rng, (0, 1), 6, 3), random_class(rng, GRID[::2], 4, 2)
        for F, scale, experts in (
            (binary, 0, learners.soa_experts(binary, 3)),
            (real, Fraction(1, 2), learners.fat_soa_experts(real, "1/2", 3)),
        ):
            for xs in product(F.points, repeat=3):
                plays = {tt.play(e, [(x, 0) for x in xs]).predictions for e in experts}
                for f in F:
                    assert any(all(abs(a - f[x]) <= scale for a, x in zip(p, xs)) for p in plays)
        ldim = tt.littlestone_dimension(binary)
        assert len(learners.soa_experts(binary, 5)) == sum(math.comb(5, i) for i in range(ldim + 1))


def theorem_33(experts, m):
    factor = 3 + (math.log(m) + 1 + 2 * math.log(2)) / (2 * math.sqrt(m))
    return math.sqrt(2 * math.log(experts) / m) * factor


def test_hedge_has_the_published_worst_regrets():
    for m, known in enumerate([0.5, 0.735518, 0.884865, 1.092545], 1):
        result = tt.worst_case_regret.solve(tt.problems.experts(2), "hedge", m, True, certify=True)
        assert float(result.value) == pytest.approx(known, abs=1e-6)
        assert result.verify() == {"lower", "upper"}
    assert tt.minimax_regret(THREE, 6) < tt.worst_case_regret(THREE, "hedge", 6) < theorem_33(3, 6)


def test_hedge_at_a_fixed_rate_has_the_textbook_bound():
    regret = tt.worst_case_regret(THREE, learners.hedge(THREE, rate=1), 8, total=True)
    assert regret < math.log(3) + 8 / 8


def test_weighted_majority_is_exact_on_whole_losses():
    half = tt.LearningProblem([[0], ["1/2"]])
    assert tt.play(learners.randomized_weighted_majority(COIN), [0] * 3).losses[2] == Fraction(1, 5)
    enclosed = tt.play(learners.randomized_weighted_majority(half, "1/4"), [0, 0]).predictions[1]
    assert Fraction(1, 3) in enclosed[1]


def test_pools_of_experts_have_small_regret():
    F = tt.classes.thresholds(2)
    regret = tt.worst_case_supervised_regret(F, "agnostic_soa", 4, "zero-one")
    assert (
        tt.minimax_supervised_regret(F, 4) < regret < tt.worst_case_supervised_regret(F, "soa", 4)
    )
    G = tt.FunctionClass([[-1], [0], [1]])
    regret = tt.worst_case_supervised_regret(
        G, learners.agnostic_fat_soa(G, "1/2", 3), 3, total=True
    )
    fat = tt.sequential_fat_shattering_dimension(G, "1/2")
    assert regret < 3 / 2 + math.sqrt(3 * fat * math.log(12))


def test_hedge_on_a_cover_pays_its_scale():
    P = tt.problems.coin(steps=8)
    learner = learners.cover_hedge(P, "1/8", rate=1)
    assert learner.experts == (Fraction(1, 8), Fraction(1, 2), Fraction(7, 8))
    small = tt.LearningProblem([P.losses[P.row(h)] for h in learner.experts])
    inside = tt.worst_case_regret(small, learners.hedge(small, rate=1), 4)
    assert inside < tt.worst_case_regret(P, learner, 4) < inside + "0.126"


def test_ross_and_bagnells_example():
    """Their Example 6.1: no tie-breaking and no bounded regulariser makes the regret vanish."""
    halves = tt.problems.coin(steps=2)
    middle = learners.follow_the_leader(halves, [Fraction(1, 2), 0, 1])
    regularised = learners.follow_the_regularized_leader(halves, {0: "3/4", 1: "3/4"})
    for m in (2, 10, 40):
        assert tt.worst_case_regret(COIN, "follow_the_leader", m) == Fraction(1, 2)
        assert tt.play(middle, [0, 1] * (m // 2)).regret == Fraction(m, 4)
        assert tt.worst_case_regret(halves, middle, m) == Fraction(1, 4)
    assert abs(tt.worst_case_regret(halves, regularised, 100) - Fraction(1, 4)) <= Fraction(1, 100)


def test_the_regularised_leader_plays_regularised_erm():
    def regularizer(i, h):
        return Fraction(h, i + 2)

    rule = tt.rules.regularized_erm(THREE, regularizer, "last")
    leader = learners.follow_the_regularized_leader(THREE, regularizer, "last")
    for rng in seeds(10):
        sequence = rng.choices(THREE.instances, k=8)
        assert tt.play(leader, sequence) == tt.play(learners.from_rule(THREE, rule), sequence)
        assert tt.regret_decomposition(THREE, "follow_the_leader", sequence).drift <= 0


def test_online_to_batch_has_no_more_risk_than_the_regret():
    learner = learners.randomized_weighted_majority(COIN)
    for n in (1, 2, 4):
        risk = tt.excess_risk(
            COIN, learners.online_to_batch(COIN, learner), n, {0: "1/5", 1: "4/5"}
        )
        assert 0 < risk <= tt.worst_case_regret(COIN, learner, n)


@pytest.mark.parametrize("p", [Fraction(3, 2), 2, 3])
def test_a_step_of_mirror_descent_is_the_proximal_point(p):
    def mirror(w):
        q = float(p)
        return np.linalg.norm(w, q) ** 2 / (2 * (q - 1)) if p <= 2 else (abs(w) ** q).sum() / q

    def gradient(w):
        q = float(p)
        return w ** (q - 1) * (np.linalg.norm(w, q) ** (2 - q) / (q - 1) if p <= 2 else 1)

    sequence = [THREE.instances[k] for k in (1, 1, 3, 1, 6, 4)]
    plays = tt.play(learners.mirror_descent(THREE, "1/2", p), sequence).predictions
    points = [np.array([float(play.get(h, 0)) for h in THREE.hypotheses]) for play in plays]
    assert points[0] == pytest.approx([1 / 3] * 3)
    for w, after, z in zip(points, points[1:], sequence):
        slope = np.array([THREE.loss(h, z) for h in THREE.hypotheses]) / 2 - gradient(w)
        simplex = {
            "bounds": [(0, 1)] * 3,
            "constraints": {"type": "eq", "fun": lambda v: v.sum() - 1},
        }
        best = minimize(lambda v, s=slope: mirror(v) + s @ v, w, tol=1e-13, **simplex).x
        assert after == pytest.approx(best, abs=1e-4)


def test_gradient_descent_has_the_textbook_bound():
    """Half the squared radius over the step, plus half the step times the squared gradients."""
    step, rounds = Fraction(1, 4), 6
    regret = tt.worst_case_regret(THREE, learners.gradient_descent(THREE, step), rounds, True)
    assert regret <= Fraction(2, 3) / (2 * step) + step * rounds * Fraction(2, 3) / 2
    near = tt.worst_case_regret(COIN, learners.mirror_descent(COIN, step, "2.001"), 3)
    exact = tt.worst_case_regret(COIN, learners.mirror_descent(COIN, step), 3)
    assert near.width < 1e-30 and 0 < abs(near - exact) < 1e-3


def test_learners_can_be_pickled_and_saved(tmp_path):
    F = tt.classes.thresholds(3)
    for learner in (learners.soa(F), learners.fat_soa(F, "1/2"), learners.agnostic_soa(F, 2)):
        result = tt.worst_case_supervised_regret.solve(F, learner, 2, certify=True)
        tt.save(result, tmp_path / "result.json")
        assert tt.load(tmp_path / "result.json").verify() == {"lower", "upper"}
        assert pickle.loads(pickle.dumps(learner)) == learner


def test_bad_arguments():
    F = tt.classes.thresholds(3)
    for call, complaint in (
        (lambda: learners.fat_soa(F, 0), "scale is 0"),
        (lambda: learners.hedge(COIN, -1), "rate is -1"),
        (lambda: learners.randomized_weighted_majority(COIN, 2), "beta is 2"),
        (lambda: learners.mirror_descent(COIN, 1, "newton"), "mirror is 'newton'"),
        (lambda: learners.weighted_experts(F, []), "experts is empty"),
    ):
        with pytest.raises(ValueError, match=complaint):
            call()
    with pytest.raises(tt.TooLarge, match="experts"):
        learners.soa_experts(F, 10**6)
