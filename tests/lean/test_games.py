"""Rademacher complexities and minimax regret in Lean."""

from fractions import Fraction

import theorytools as tt
from tests.lean.support import assert_proved, needs_lean
from tests.support.cases import as_class, random_levels, random_rows, seeds
from tests.support.oracles import games

pytestmark = needs_lean

VALUES = [-1, 0, Fraction(1, 2), 2]


def results():
    for rng in seeds(3):
        rows, points = random_rows(rng, VALUES, 3, 3)
        F = as_class([*rows, rng.choices(VALUES, k=points)], points)
        n, total = rng.randint(1, 3), rng.random() < 0.5
        tree, sample = tt.Tree(random_levels(rng, points, n)), rng.choices(range(points), k=n)
        for on in (n, rng.choice([tree, sample])):
            yield tt.sequential_rademacher_complexity.solve(F, on, total, certify=True)
        yield tt.rademacher_complexity.solve(F, rng.choice([n, n, sample]), total, certify=True)
        losses = [rng.choices(VALUES, k=max(points, 2)) for _ in range(3)]
        problem = tt.LearningProblem(losses, "abc", comparators=rng.choice(["ab", "abc"]))
        for randomized in (False, True):
            result = tt.minimax_regret.solve(problem, n, randomized, total)
            expected = games.minimax_regret(losses, range(len(problem.comparators)), n, randomized)
            assert result.value * (1 if total else n) == expected
            yield result
    yield tt.sequential_rademacher_complexity.solve(F, 0, total=True, certify=True)
    yield tt.rademacher_complexity.solve(F, 2, certify=True)
    yield tt.minimax_regret.solve(problem, 0, total=True)


def test_lean_accepts_both_sides():
    assert_proved(list(results()))
