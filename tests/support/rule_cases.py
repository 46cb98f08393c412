"""Seeded small problems, rules and distributions."""

import random
from fractions import Fraction

import theorytools as tt
from tests.support.oracles.rates import Definitions

VALUES = [
    (0, 1),
    (0, 1, 2, 3),
    (-1, Fraction(-1, 3), 0, Fraction(1, 2)),
    (0, 1, 10**25, 3 * 10**24),
]


def random_distribution(rng, k):
    weights = [rng.randint(0, 4) for _ in range(k)]
    weights[rng.randrange(k)] += 1
    return [Fraction(weight, sum(weights)) for weight in weights]


def random_rule(rng, hypotheses, symmetric, randomized):
    seed = rng.random()
    outputs = {}

    def rule(sample):
        key = tuple(sorted(sample)) if symmetric else sample
        if key not in outputs:
            local = random.Random(f"{seed}{key}")
            mixture = dict(enumerate(random_distribution(local, hypotheses)))
            outputs[key] = mixture if randomized else local.randrange(hypotheses)
        return outputs[key]

    return tt.rules.symmetric(rule) if symmetric else rule


def random_case(rng, instances=(1, 2, 2, 3, 3), most=3, values=VALUES):
    """A problem (perhaps improper), a rule, a sample size, and the definitions for them."""
    k, height, n = rng.choice(instances), rng.randint(1, 3), rng.randint(1, most)
    pool = rng.choice(values)
    losses = [rng.choices(pool, k=k) for _ in range(height + (rng.random() < 0.5))]
    comparators = range(rng.choice([height, len(losses), len(losses)]))
    rule = random_rule(rng, len(losses), rng.random() < 0.5, rng.random() < 0.5)
    problem = tt.LearningProblem(losses, comparators=comparators)
    return problem, rule, n, Definitions(losses, rule, n, comparators)


def every_rate(problem, rule, n, definitions):
    """Each rate that depends on a distribution: the quantity, its arguments, and its oracle."""
    for notion in ("average-ro", "all-i-loo", "loo", "mean-loo", "on-average-loo"):
        yield (
            tt.stability,
            (problem, rule, n, notion),
            lambda D, v=notion: definitions.stability(v, D),
        )
    for name in ("excess_risk", "generalization_gap", "on_average_generalization_gap", "aerm_gap"):
        yield getattr(tt, name), (problem, rule, n), getattr(definitions, name)
    yield tt.empirical_minimum_gap, (problem, n), definitions.empirical_minimum_gap
    yield tt.uniform_convergence, (problem, n, False), definitions.uniform_convergence
    one_sided = definitions.uniform_convergence
    yield tt.uniform_convergence, (problem, n, True), lambda D: one_sided(D, lambda gap: gap)
