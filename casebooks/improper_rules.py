# %% [markdown]
# # Improper rules and the converse theorems
#
# Sridharan's chapter 3 lets a rule output hypotheses that are not among the comparators. Its proofs
# then bound |L(A(S)) - L*| by the rate of consistency, which bounds only L(A(S)) - L*. Do Theorems
# 7 and 8 and Lemma 18 survive?
#
# A counterexample must beat a term of order B/sqrt(n), so it needs many instances, and its table of
# losses is too large to list. Each rate below is therefore derived in closed form. The form is
# compared with the definition on small tables, and then evaluated exactly at the size that refutes.
# Losses lie in [0, 1], so B = 1, and the distribution is uniform on K instances.

# %%
from fractions import Fraction
from itertools import combinations
from math import comb, perm

from casebook import conclude, keep, sized, stands

import theorytools as tt

SMALL = sized([(2, 2), (2, 3), (3, 3)], [(2, 2), (2, 3), (2, 5), (3, 3), (3, 4)])  # (n, K)


def problem(n, K, constants, comparators=None):
    """The sets of at most n instances, with loss 1 outside the set, and some constant losses."""
    sets = [frozenset(s) for size in range(n + 1) for s in combinations(range(K), size)]
    losses = [[int(z not in s) for z in range(K)] for s in sets] + [[c] * K for c in constants]
    return tt.LearningProblem(losses, [*sets, *constants], comparators=comparators or sets)


def printed(name):
    """The verdict on the printed inequality, with the closed forms at the size that refutes."""
    return tt.theorems.get(name).variants["printed"].check()


# %% [markdown]
# ## Theorem 7: a consistent AERM is stable
#
# The one comparator has loss 1, and the rule outputs the set of its sample. No loss is above 1, so
# it is universally consistent and an AERM, both at the rate 0. Its loss at z' is 0 once z' is put
# in the sample, and before that it is 1 unless z' was drawn. So its average-RO rate is (1 - 1/K)^n,
# where the theorem allows 4/sqrt(n).


# %%
def instability(n, K):
    return Fraction(K - 1, K) ** n


for n, K in SMALL:
    P = problem(n, K, [1], comparators=[1])
    memorize = tt.rules.symmetric(lambda sample: frozenset(sample))
    assert tt.stability(P, memorize, n, "average-ro", "uniform") == instability(n, K)
    assert tt.excess_risk(P, memorize, n, "uniform") <= 0
    assert tt.always_aerm_gap(P, memorize, n) <= 0
theorem_7 = keep("improper_theorem_7", printed("consistent_aerm_is_stable"))

# %% [markdown]
# ## Lemma 18: the least empirical risk estimates the least risk
#
# The comparators are the sets, and the rule always outputs a hypothesis of loss 0. So the problem
# is learnable at the rate 0. The least empirical risk is 0 and the least risk 1 - n/K. With n' = 2
# the lemma allows 2/sqrt(n) + 8/n.


# %%
def least_risk(n, K):
    return 1 - Fraction(n, K)


for n, K in SMALL:
    assert tt.empirical_minimum_gap(problem(n, K, [0]), n, "uniform") == least_risk(n, K)
lemma_18 = keep("improper_lemma_18", printed("main_converse"))

# %% [markdown]
# ## Theorem 8: a consistent rule that generalises is an AERM
#
# With the same comparators, the rule outputs the constant loss 1/2 on a sample of exactly n
# distinct instances, and else the constant loss 0. A constant loss generalises at the rate 0. The
# AERM gap is half the chance that the sample has no repeat.
#
# The excess risk is positive only at size n, and only under a distribution with L* < 1/2, which
# gives some n instances more than half of the weight. The number j of draws among those is then at
# least binomial(n, 1/2) in distribution. They have no repeat with chance at most
# n (n - 1) ... (n - j + 1) / n^j, which falls with j. So half the binomial mean of that chance is a
# rate of universal consistency, at every size.


# %%
def aerm_gap(n, K):
    return Fraction(perm(K, n), 2 * K**n)


def consistency(n):
    return sum(Fraction(comb(n, j) * perm(n, j), n**j) for j in range(n + 1)) / 2 ** (n + 1)


HALF = Fraction(1, 2)
cautious = tt.rules.symmetric(lambda sample: HALF if len(set(sample)) == len(sample) else 0)
for n, K in SMALL:
    P = problem(n, K, [0, HALF])
    assert tt.aerm_gap(P, cautious, n, "uniform") == aerm_gap(n, K)
    assert tt.generalization_gap(P, cautious, n, "uniform") == 0
    on_a_grid = tt.check(
        "excess_risk(n, D) <= c",
        P,
        n=n,
        c=consistency(n),
        rule=cautious,
        D=tt.spaces.distributions(4),
    )
    assert on_a_grid.status == "holds"
theorem_8 = keep("improper_theorem_8", printed("consistent_generalizer_is_aerm"))

# %%
conclusion = conclude(
    f"""For improper rules, Theorem 7 {stands(theorem_7)}. At n = 25 on 1,000 instances, a
    consistent asymptotic ERM has the stability rate {float(instability(25, 1000)):.3f}, and the
    theorem allows 0.8.""",
    f"""Lemma 18 {stands(lemma_18)} at the same size. The least empirical risk and the least risk
    differ by {float(least_risk(25, 1000)):.3f}, and the lemma allows 0.72.""",
    f"""Theorem 8 {stands(theorem_8)} at n = 100 on a million instances. The rule's empirical risk
    exceeds the least by {float(aerm_gap(100, 10**6)):.4f} on average, and the theorem allows
    {0.4 + 3 * float(consistency(100)):.4f}.""",
    f"""These rates come from formulas that the casebook derives. The formulas were compared with
    the definitions for each sample size and number of instances in {SMALL}. The saved files
    certify only the last step, an inequality between numbers.""",
)
