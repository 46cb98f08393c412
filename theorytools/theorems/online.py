"""Ross and Bagnell's bounds on regret, and mirror descent.

Each is rebuilt from the paper's prose and proof, so a printed constant may differ.
"""

from fractions import Fraction
from functools import partial
from math import isqrt
from typing import Any

from ..claims import spaces
from ..core.numbers import Rational
from ..core.problem import LearningProblem
from ..learning import learners, problems, rules
from ..model.rules import SurrogateErm
from . import constants
from .entry import REBUILT, Defined, Theorem
from .rule_setups import (
    CONVEXITY,
    CYCLE,
    ERMS,
    HEDGE,
    LINEAR,
    ON_A_GRID,
    PROPER,
    RERMS,
    SQUARED,
    TWO_PROBLEMS,
    on_a_grid,
    ridge,
)

RB = "Ross and Bagnell"
Rebuilt = partial(Theorem, status=REBUILT, over=TWO_PROBLEMS)

# Parts of claims. Regret here is a total, and rho(i) is the range of the regulariser r_i.
REGRET = "worst_case_regret(P, rule, n, total=True)"
ONLINE = "Sum(stability(i, 'online'), (i, 1, n))"
LOO = "stability(n, 'uniform-loo')"
LAST_GAP = "n*always_aerm_gap(n)"
# The bounds of Lemmas 24 and 25 on the drift.
BY_AERM = "Sum(i*always_aerm_gap(i), (i, 1, n - 1))"
BY_STABILITY = (
    "Sum(i*(stability(i + 1, 'uniform-loo') + stability(i, 'strongly-uniform-ro')), (i, 1, n - 1))"
)
EARLIER_RHO = "Sum(rho(i), (i, 0, n - 1))"
ALL_RHO = "Sum(rho(i), (i, 0, n))"
SYMMETRIC = "all(is_symmetric(i) for i in range(1, n + 1))"
# Theorem 33's bound on the average regret, with a blank for the number of experts.
HEDGE_RATE = "sqrt(2*log({})/n)*(3 + (log(n) + 1 + 2*log(2))/(2*sqrt(n)))"
LOWER_ORDER = "The lower-order terms are too loose for a search to confirm their printed form."


def _up_to(n: int) -> range:
    """The sample sizes at which a rule is asked in n rounds."""
    return range(n + 1)


ANY_RULE = {"n": (1, 2), "rule": spaces.rules(symmetric=False, sizes=_up_to)}
SYMMETRIC_RULE = {"n": (1, 2), "rule": spaces.rules(sizes=_up_to)}
REGULARIZED: dict[str, Any] = {
    "over": (*TWO_PROBLEMS, CYCLE),
    "ranges": {
        "n": (1, 2, 4),
        "rule": RERMS,
        "R": Defined(constants.spread, "the sum of rho(i) for i from 0 to n"),
    },
}
HEDGED: dict[str, Any] = {
    "where": f"{PROPER} and hypotheses >= 2 and loss_spread > 0",
    "over": (*TWO_PROBLEMS, CYCLE, problems.experts(2)),
    "ranges": {"n": (1, 2, 3, 8), "rule": HEDGE},
    "note": LOWER_ORDER,
}
RIDGE = {"n": (1, 2), "rule": ridge(2, 1), **CONVEXITY}


def _linearized(problem: LearningProblem) -> list[SurrogateErm]:
    """For the squared loss: its tangent at what was played."""
    squares = {h: 2 * h * h for h in problem.comparators}
    return [rules.surrogate_erm(problem, lambda played, h, z: 2 * (played - z) * h, squares)]


SURROGATE: dict[str, Any] = {
    "over": on_a_grid(4, lambda h, z: (h - z) ** 2),
    "note": "The default rule is for the squared loss; give rule= with another problem.",
}
GRADIENTS = {"n": (1, 2, 3), "rule": spaces.depending(_linearized, "lazy gradient descent")}


def _gradient(problem: LearningProblem) -> Rational:
    """The largest squared norm of a gradient, which on the simplex is a column of losses."""
    return max(sum(x * x for x in column) for column in zip(*problem.losses))


def _descent(problem: LearningProblem, n: int) -> learners.GradientDescent:
    """The step is sqrt(sup Psi / n) with sup Psi = (d - 1)/(2d), rounded down to six places."""
    d, unit = len(problem.comparators), 10**6
    step = Fraction(max(1, isqrt(unit**2 * (d - 1) // (2 * d * n))), unit)
    return learners.gradient_descent(problem, step)


ENTRIES = [
    Rebuilt(
        "rerm_is_always_aerm",
        f"{RB}, after Definition 16",
        "A regularised ERM is an always AERM",
        f"{LAST_GAP} <= R",
        **REGULARIZED,
        stronger=(f"{LAST_GAP} <= {EARLIER_RHO}",),
    ),
    Rebuilt(
        "online_stability_is_loo",
        f"{RB}, after Definition 17",
        "For a symmetric rule, online stability is uniform-LOO stability",
        f"stability(n, 'online') == {LOO}",
        SYMMETRIC,
        ranges=ANY_RULE,
        mistakes={"any rule": {"where": None}},
    ),
    Rebuilt(
        "rerm_regret",
        f"{RB}, Theorem 18",
        "An online stable regularised ERM has no regret",
        f"{REGRET} <= {ONLINE} + R + {EARLIER_RHO}",
        **REGULARIZED,
        stronger=(f"{REGRET} <= {ONLINE} + 2*{EARLIER_RHO}",),
    ),
    Rebuilt(
        "rerm_regret_sharper",
        f"{RB}, Theorem 18, without its factor 2",
        "An online stable regularised ERM pays for each regulariser once",
        f"{REGRET} <= {ONLINE} + R",
        note="This is not the paper's. It is the be-the-leader argument on regularised losses.",
        **REGULARIZED,
        stronger=(f"{REGRET} <= {ONLINE} + 9/10*R",),
    ),
    Rebuilt(
        "aerm_regret",
        f"{RB}, Theorem 19 (1)",
        "An online stable rule that is an always AERM at a fast rate has no regret",
        f"{REGRET} <= {ONLINE} + {LAST_GAP} + {BY_AERM}",
        PROPER,
        ranges=ANY_RULE,
        stronger=(f"{REGRET} <= {ONLINE} + {BY_AERM}",),
    ),
    Rebuilt(
        "symmetric_aerm_regret",
        f"{RB}, Theorem 19 (2)",
        "A symmetric always AERM that is stable at a fast rate has no regret",
        f"{REGRET} <= {ONLINE} + {LAST_GAP} + {BY_STABILITY}",
        SYMMETRIC,
        ranges=SYMMETRIC_RULE,
        stronger=(f"{REGRET} <= {LAST_GAP} + {BY_STABILITY}",),
    ),
    Rebuilt(
        "regret_by_three_terms",
        f"{RB}, Corollary 21",
        "Regret is at most stability plus the AERM gap plus drift",
        f"{REGRET} <= {ONLINE} + {LAST_GAP} + drift(n)",
        ranges=ANY_RULE,
        stronger=(f"{REGRET} <= {ONLINE} + drift(n)",),
    ),
    Rebuilt(
        "erm_drift",
        f"{RB}, Lemma 22",
        "ERM has no drift",
        "drift(n) <= 0",
        f"{PROPER} and all(always_aerm_gap(i) == 0 for i in range(1, n + 1))",
        over=spaces.problems(2, 3),
        ranges={"n": (2, 4), "rule": ERMS},
        stronger=("drift(n) < 0",),
    ),
    Rebuilt(
        "rerm_drift",
        f"{RB}, Lemma 23",
        "The regularisers bound the drift",
        "drift(n) <= R - rho(n)",
        **REGULARIZED,
        stronger=("drift(n) <= rho(0)",),
    ),
    Rebuilt(
        "aerm_drift",
        f"{RB}, Lemma 24",
        "The AERM gaps bound the drift",
        f"drift(n) <= {BY_AERM}",
        PROPER,
        ranges=ANY_RULE,
        stronger=(f"drift(n) <= {BY_AERM}/2",),
    ),
    Rebuilt(
        "stable_drift",
        f"{RB}, Lemma 25",
        "For a symmetric rule, stability bounds the drift",
        f"drift(n) <= {BY_STABILITY}",
        SYMMETRIC,
        note="The paper's rates do not rise with n, so it may have the LOO rate at i. For least "
        "rates it must be at i + 1. The RO rate is the strongly uniform one, which its proof uses.",
        ranges=SYMMETRIC_RULE,
        stronger=(f"drift(n) <= {BY_STABILITY}/2",),
        mistakes={"LOO rate at i": {"claim": f"drift(n) <= {BY_STABILITY.replace('i + 1', 'i')}"}},
    ),
    Rebuilt(
        "strongly_convex_stability",
        f"{RB}, Lemma 26",
        "On a strongly convex loss, ERM is uniform-LOO stable",
        f"{LOO} <= 2*L^2/N",
        f"{ALL_RHO} == 0 and N > 0",
        note=f"{ON_A_GRID} N is at least nu n.",
        over=SQUARED,
        ranges={"n": (1, 2, 3, 4), "rule": ERMS, **CONVEXITY},
        stronger=(f"{LOO} <= L^2/(2*N)",),
        slack=(2.1,),
    ),
    Rebuilt(
        "lipschitz_regularizer_stability",
        f"{RB}, Lemma 27",
        "Strongly convex, Lipschitz regularisers make a rule uniform-LOO stable",
        f"{LOO} <= 2*L*(L + K)/N",
        "N > 0",
        note=ON_A_GRID,
        over=LINEAR,
        ranges=RIDGE
        | {"K": Defined(constants.regularizer_lipschitz, "the Lipschitz constant of r_n")},
        stronger=(f"{LOO} <= L^2/(2*N)",),
        slack=(0.66,),
    ),
    Rebuilt(
        "bounded_regularizer_stability",
        f"{RB}, Lemma 28",
        "Strongly convex, bounded regularisers make a rule uniform-LOO stable",
        f"{LOO} <= 2*L^2/N + L*sqrt(2*rho(n)/N)",
        "N > 0",
        note=ON_A_GRID,
        over=LINEAR,
        ranges=RIDGE,
        stronger=(f"{LOO} <= L^2/(2*N)",),
        slack=(0.67,),
    ),
    Rebuilt(
        "surrogate_regret",
        f"{RB}, Lemma 30",
        "Regret is at most the regret in the surrogate losses",
        f"{REGRET} <= G",
        **SURROGATE,
        ranges=GRADIENTS
        | {"G": Defined(constants.surrogate_regret, "the worst regret in the surrogate losses")},
        stronger=(f"{REGRET} == G",),
        slack=(1,),
    ),
    Rebuilt(
        "surrogate_minimizer_regret",
        f"{RB}, Theorem 31",
        "A surrogate loss minimiser that is online stable in the surrogate has no regret",
        f"{REGRET} <= S + 2*{EARLIER_RHO} + rho(n)",
        **SURROGATE,
        ranges=GRADIENTS
        | {
            "S": Defined(
                constants.surrogate_stability, "the summed online stability rates in the surrogate"
            )
        },
        stronger=(f"{REGRET} <= S/2",),
        slack=(4,),
    ),
    Rebuilt(
        "hedge_stability",
        f"{RB}, Theorem 33 (stability)",
        "Hedge is uniform-LOO stable",
        f"{LOO} <= loss_spread*sqrt(2*log(hypotheses))*(1/(2*sqrt(n) - 1) + 1/(2*sqrt(n + 1)))",
        **HEDGED,
        stronger=(f"{LOO} <= loss_spread*sqrt(log(hypotheses)/n)/4",),
        slack=(0.33,),
    ),
    Rebuilt(
        "hedge_is_always_aerm",
        f"{RB}, Theorem 33 (AERM)",
        "Hedge is an always AERM",
        "always_aerm_gap(n) <= loss_spread*sqrt(log(hypotheses)/(2*n))*(1 + 1/(2*sqrt(n)))",
        **HEDGED,
        stronger=("always_aerm_gap(n) <= loss_spread*sqrt(log(hypotheses)/n)/4",),
        slack=(0.17,),
    ),
    Rebuilt(
        "hedge_regret",
        f"{RB}, Theorem 33 (regret) and Corollary 34",
        "Hedge has no regret",
        f"worst_case_regret(P, rule, n) <= loss_spread*{HEDGE_RATE.format('hypotheses')}",
        **HEDGED,
        stronger=("worst_case_regret(P, rule, n) <= loss_spread*sqrt(log(hypotheses)/(2*n))",),
        slack=(1.4,),
    ),
    Rebuilt(
        "littlestone_experts_regret",
        f"{RB}, Theorem 35 and Corollary 36",
        "Hedge over the experts of SOA has no regret on a class of finite Littlestone dimension",
        "worst_case_supervised_regret(F, learner, n, 'zero-one') <= "
        + HEDGE_RATE.format("Sum(binomial(n, i), (i, 0, ldim))"),
        "ldim >= 1",
        over=spaces.classes(max_points=2),
        ranges={
            "n": (1, 3),
            "learner": Defined(
                lambda F, n: learners.agnostic_soa(F, n), "agnostic_soa(F, n)", "object"
            ),
        },
        stronger=("worst_case_supervised_regret(F, learner, n, 'zero-one') <= sqrt(ldim/n)/2",),
        slack=(3.4,),
    ),
    Rebuilt(
        "covering_regret",
        f"{RB}, Theorem 37",
        "Hedge over a cover of the hypotheses pays the scale of the cover",
        f"worst_case_regret(P, learner, n) <= a + loss_spread*{HEDGE_RATE.format('M')}",
        "a >= 0",
        over=(problems.coin(steps=4), CYCLE),
        ranges={
            "n": (1, 4),
            "a": (0, "1/4", "3/4"),
            "learner": Defined(
                lambda problem, a: learners.cover_hedge(problem, a), "cover_hedge(P, a)", "object"
            ),
            "M": Defined(lambda learner: len(learner.experts), "the size of a least proper cover"),
        },
        stronger=(f"worst_case_regret(P, learner, n) <= loss_spread*{HEDGE_RATE.format('M')}",),
    ),
    Theorem(
        "mirror_descent_regret",
        "Srebro, Sridharan and Tewari",
        "Mirror descent has no regret: the Euclidean case on the simplex",
        "worst_case_regret(P, learner, n) <= 2*sqrt((1 - 1/hypotheses)/(2*n))",
        f"{PROPER} and hypotheses >= 2 and G <= 1",
        note="Psi is half the squared distance from the centre. The step is rounded to 6 places.",
        over=spaces.problems(2, 2, (-1, 0, 1)),
        ranges={
            "n": (1, 4),
            "G": Defined(_gradient, "the largest squared norm of an instance's losses"),
            "learner": Defined(_descent, "gradient descent with step sqrt(sup Psi / n)", "object"),
        },
        stronger=("worst_case_regret(P, learner, n) <= sqrt((1 - 1/hypotheses)/(2*n))",),
        slack=(0.19,),
    ),
]
