"""Chapter 3 of Sridharan's thesis. Each rate is the least one that holds at that n."""

from functools import partial
from math import isqrt

from ..claims import spaces
from ..core.problem import LearningProblem
from ..learning import rules
from . import constants, improper
from .entry import ADAPTED, CORRECTED, REBUILT, Defined, Theorem, equations
from .rule_setups import (
    AERM_GAP,
    AVERAGE_RO,
    CONVEXITY,
    DEVIATION,
    ERMS,
    EXCESS_RISK,
    GENERALIZATION,
    LINEAR,
    MINIMUM_GAP,
    ON_A_GRID,
    ON_AVERAGE,
    PROPER,
    SIGNED,
    SQUARED,
    TWO_PROBLEMS,
    ridge,
)

# Parts of claims. PREFIX and SUBSAMPLE are the rules of Lemmas 22 and 11.
ROOT, FOURTH = "floor(sqrt(n))", "floor(n^(1/4))"
UNIFORM_RO = "stability(n, 'uniform-ro')"
PREFIX, SUBSAMPLE = "rule=prefix(rule)", "rule=random_subsample(P, rule)"
SUBSAMPLED = f"stability(n, 'strongly-uniform-ro', {SUBSAMPLE})"

# Ranges that several entries share.
THIRDS = spaces.distributions(3)
ANY_RULE = {"n": (1, 2), "rule": spaces.rules(symmetric=False), "D": THIRDS}
ANY_ERM = {"n": (2, 3, 5), "rule": ERMS, "D": THIRDS}
LARGE_SAMPLES = {"n": (16, 81), "rule": ERMS, "D": spaces.distributions(2)}
# A rule that is run on floor(sqrt(n)) instances needs a table only at that size.
ON_A_ROOT = {"n": (1, 4, 5), "rule": spaces.rules(False, sizes=lambda n: [isqrt(n)]), "D": THIRDS}
ON_A_ROOT_WITHOUT_D = {name: values for name, values in ON_A_ROOT.items() if name != "D"}

# A rate does not rise with n, so at the fourth root it is no less than at n.
UNIVERSAL = f"max(excess_risk({FOURTH}), excess_risk(n))"
AS_PROPER = (
    "The entry keeps to proper problems, as the absolute values in the proof do. The thesis allows "
    "improper rules, and for those the statement is not decided here."
)
FOURTH_ROOT = "Lemma 18 needs a fourth root of at least 2."
FOR_IMPROPER = (
    "The thesis allows improper rules. One that beats every comparator has the rate 0 as an AERM, "
    "and need not generalise, so the problem must be proper."
)
NO_ESTIMATE = (
    "The thesis allows improper rules. One can learn a problem whose least empirical risk is far "
    "below its least risk, so the problem must be proper."
)
REPLACE_ONE_CHAIN = f"{AVERAGE_RO} <= {UNIFORM_RO} <= stability(n, 'strongly-uniform-ro')"
LEAVE_ONE_OUT_CHAIN = (
    "stability(n, 'on-average-loo', D) <= stability(n, 'mean-loo', D) "
    "<= stability(n, 'loo', D) <= stability(n, 'all-i-loo', D) "
    "<= stability(n, 'uniform-loo') <= stability(n, 'uniform')"
)
AVERAGED = Defined(
    lambda problem, rule: rules.averaged(problem, rule), "the mean of the rule's output", "object"
)

Rate = partial(Theorem, over=TWO_PROBLEMS, ranges=ANY_RULE)
Corrected = partial(Rate, status=CORRECTED, note=FOR_IMPROPER)

ENTRIES = [
    Theorem(
        "symmetrization",
        "Sridharan, after Definition 11",
        "Rademacher complexity bounds one-sided uniform convergence",
        "uniform_convergence(n, True, D) <= 2*rademacher(loss_class, n)",
        over=spaces.problems(2, 2),
        ranges={"n": (1, 2, 4), "D": spaces.distributions(2)},
        stronger=("uniform_convergence(n, True, D) <= 9/10*rademacher(loss_class, n)",),
    ),
    Theorem(
        "strongly_convex_erm",
        "Sridharan, Theorem 1",
        "On a strongly convex loss, ERM learns at the rate 1/n",
        f"{EXCESS_RISK} <= 4*L^2/N",
        "R == 0 and N > 0",
        status=ADAPTED,
        note=f"{ON_A_GRID} N is at least lambda n.",
        over=SQUARED,
        ranges={
            "n": (1, 2, 3, 4),
            "rule": ERMS,
            "D": spaces.distributions(2),
            **CONVEXITY,
            "R": Defined(constants.spread, "the total range of the regularisers"),
        },
        stronger=(f"{EXCESS_RISK} <= L^2/(10*N)",),
        slack=(7.4,),
    ),
    Theorem(
        "regularized_erm_risk",
        "Sridharan, Theorem 2",
        "On a convex loss, regularised ERM learns at the rate 1/sqrt(n)",
        f"{EXCESS_RISK} <= 4*L*B/sqrt(n)*(1 + 8/n)",
        "B > 0 and N > 0 and N >= 4*L*sqrt(n)/B and R <= 2*L*B*sqrt(n)",
        status=ADAPTED,
        note=f"{ON_A_GRID} The premises hold for the printed regulariser, if abs(h) <= B.",
        over=LINEAR,
        ranges={
            "n": 4,
            "B": 1,
            "rule": ridge(8),
            "D": spaces.distributions(4),
            **CONVEXITY,
            "R": Defined(constants.spread, "the total range of the regularisers"),
        },
        stronger=(f"{EXCESS_RISK} <= L*B/(4*sqrt(n))",),
        slack=(5.5,),
    ),
    Rate(
        "replace_one_chain",
        "Sridharan, Claim 3 and Definition 20",
        "Each notion of replace-one stability implies the weaker ones",
        REPLACE_ONE_CHAIN,
        stronger=equations(REPLACE_ONE_CHAIN),
    ),
    Theorem(
        "leave_one_out_chain",
        "Sridharan, Definitions 16 to 19",
        "Each notion of leave-one-out stability implies the weaker ones",
        LEAVE_ONE_OUT_CHAIN,
        over=LearningProblem([[0, 2], [1, 0]]),
        ranges=ANY_RULE | {"n": 2},
        stronger=equations(LEAVE_ONE_OUT_CHAIN),
    ),
    Theorem(
        "erm_loo_stability",
        "Sridharan, Theorem 4",
        "For ERM, leave-one-out stability and generalisation bound each other",
        "stability(n, 'loo', D) <= generalization_gap(n - 1, D) "
        "and on_average_generalization_gap(n - 1, D) <= stability(n, 'loo', D) + 2*loss_bound/n",
        f"{PROPER} and n >= 2 and always_aerm_gap(n - 1) == always_aerm_gap(n) == 0",
        note="The theorem is an equivalence of limits. These are the rates of its proof, with the "
        "term 2B/n that the proof's last lines drop.",
        over=(*TWO_PROBLEMS, SIGNED),
        ranges=ANY_ERM,
        stronger=(
            "stability(n, 'loo', D) <= generalization_gap(n - 1, D)/2",
            "on_average_generalization_gap(n - 1, D) <= stability(n, 'loo', D)",
        ),
        slack=(0, 0.37),
    ),
    Rate(
        "stable_aerm_is_consistent",
        "Sridharan, Theorem 5 (sufficiency)",
        "A uniform-RO stable AERM is consistent",
        f"{EXCESS_RISK} <= {UNIFORM_RO} + {AERM_GAP}",
        stronger=(f"{EXCESS_RISK} <= {AERM_GAP}",),
    ),
    Rate(
        "stable_aerm_exists",
        "Sridharan, Theorem 5 (necessity)",
        "A consistent rule, run on a prefix of the sample, is an AERM",
        f"aerm_gap(n, D, {PREFIX}) <= 3*max(excess_risk({FOURTH}), excess_risk({ROOT})) "
        f"+ 8*{DEVIATION}",
        PROPER,
        status=ADAPTED,
        note=f"Its stability is in prefix_rule. {AS_PROPER}",
        ranges={"n": (4, 9), "rule": ERMS, "D": spaces.distributions(2)},
        stronger=(f"aerm_gap(n, D, {PREFIX}) <= {DEVIATION}/10",),
        slack=(3,),
    ),
    Rate(
        "stability_gives_consistency",
        "Sridharan, Theorem 6 (consistency)",
        "An average-RO stable AERM is consistent",
        f"{EXCESS_RISK} <= {AVERAGE_RO} + {AERM_GAP}",
        stronger=(f"{EXCESS_RISK} <= {AVERAGE_RO}/4 + {AERM_GAP}",),
    ),
    Corrected(
        "stability_gives_generalization",
        "Sridharan, Theorem 6 (generalisation)",
        "An average-RO stable AERM generalises",
        f"{GENERALIZATION} <= {AVERAGE_RO} + 2*{AERM_GAP} + 2*{DEVIATION}",
        PROPER,
        stronger=(f"{GENERALIZATION} <= {AVERAGE_RO} + 2*{AERM_GAP}",),
        mistakes={
            "printed": {
                "claim": f"{GENERALIZATION} <= {AVERAGE_RO} + 2*max({AERM_GAP}, 0) + 2*{DEVIATION}",
                **improper.THEOREM_6,
            }
        },
        slack=(1.3,),
    ),
    Corrected(
        "consistent_aerm_is_stable",
        "Sridharan, Theorem 7",
        "A universally consistent AERM is average-RO stable",
        f"{AVERAGE_RO} <= {AERM_GAP} + 3*{UNIVERSAL} + 4*{DEVIATION}",
        f"{PROPER} and n >= 16",
        note=f"{FOURTH_ROOT} {FOR_IMPROPER}",
        ranges=LARGE_SAMPLES,
        mistakes={"printed": improper.THEOREM_7},
        stronger=(f"{AVERAGE_RO} <= {AERM_GAP} + {DEVIATION}/4",),
        slack=(0.66,),
    ),
    Corrected(
        "consistent_generalizer_is_aerm",
        "Sridharan, Theorem 8",
        "A universally consistent rule that generalises is an AERM",
        f"{AERM_GAP} <= {GENERALIZATION} + 3*{UNIVERSAL} + 4*{DEVIATION}",
        f"{PROPER} and n >= 16",
        note=f"{FOURTH_ROOT} {NO_ESTIMATE}",
        mistakes={"printed": improper.THEOREM_8},
        ranges=LARGE_SAMPLES
        | {
            "rule": spaces.depending(
                lambda problem: [
                    rules.erm(problem),
                    rules.constant(problem, problem.hypotheses[0]),
                ],
                "ERM and a constant rule",
            )
        },
        stronger=(f"{AERM_GAP} <= {GENERALIZATION} + 4*{DEVIATION}",),
        slack=(0.71,),
    ),
    Theorem(
        "averaging",
        "Sridharan, Claim 9",
        "On a convex problem, a randomised rule's mean hypothesis is no worse than the rule",
        f"excess_risk(n, D, rule=A) <= {EXCESS_RISK}",
        "convex",
        status=REBUILT,
        note="Rebuilt from the proof. Each mean must be one of the hypotheses.",
        over=SQUARED,
        ranges={
            "n": 2,
            "rule": spaces.depending(
                lambda problem: [rules.random_subsample(problem, rules.erm(problem))],
                "ERM on a random subsample",
            ),
            "D": THIRDS,
            "A": AVERAGED,
            "convex": Defined(constants.is_convex, "whether the loss is convex in the hypothesis"),
        },
        stronger=(f"excess_risk(n, D, rule=A) == {EXCESS_RISK}",),
    ),
    Rate(
        "subsample_generalizes",
        "Sridharan, Lemma 11 (first two items)",
        "A rule run on a random subsample stays consistent, and generalises",
        f"excess_risk(n, D, {SUBSAMPLE}) == excess_risk({ROOT}, D) "
        f"and generalization_gap(n, D, {SUBSAMPLE}) <= 4*{DEVIATION}",
        ranges=ON_A_ROOT,
        stronger=(f"generalization_gap(n, D, {SUBSAMPLE}) <= {DEVIATION}/2",),
        slack=(1.4,),
    ),
    Rate(
        "subsample_is_stable_aerm",
        "Sridharan, Theorem 10 and Lemma 11 (last two items)",
        "A rule run on a random subsample is strongly-uniform-RO stable, and an always AERM",
        f"{SUBSAMPLED} <= stability({ROOT}, 'uniform-ro') "
        f"and always_aerm_gap(n, {SUBSAMPLE}) <= 2*excess_risk({ROOT})",
        PROPER,
        status=ADAPTED,
        note=AS_PROPER,
        ranges=ON_A_ROOT_WITHOUT_D,
        stronger=(
            f"2*{SUBSAMPLED} <= stability({ROOT}, 'uniform-ro')",
            f"always_aerm_gap(n, {SUBSAMPLE}) <= excess_risk({ROOT})",
        ),
        slack=(0, 0.12),
    ),
    Rate(
        "generic_rule",
        "Sridharan, Theorem 12",
        "The generic rule learns whenever any rule does",
        f"excess_risk(n, rule=generic(P, n)) <= 4*minimax_excess_risk({ROOT}) + 8*{DEVIATION}",
        PROPER,
        status=ADAPTED,
        note=AS_PROPER,
        ranges={"n": (1, 4, 9)},
        stronger=("excess_risk(n, rule=generic(P, n)) <= minimax_excess_risk(n)",),
        slack=(2.9,),
    ),
    Rate(
        "stability_is_average_generalization",
        "Sridharan, Lemma 13",
        "Average-RO stability is on-average generalisation",
        f"{AVERAGE_RO} == {ON_AVERAGE}",
        mistakes={"not on average": {"claim": f"{AVERAGE_RO} == {GENERALIZATION}"}},
    ),
    Theorem(
        "mean_deviation",
        "Sridharan, Utility Lemma 14",
        "A mean of n bounded variables deviates by at most B/sqrt(n)",
        f"uniform_convergence(n, distribution=D) <= {DEVIATION}",
        "comparators == 1",
        over=spaces.problems(1, 2, (-1, 0, 1)),
        ranges={"n": (1, 2, 9), "D": spaces.distributions(4)},
        stronger=(f"uniform_convergence(n, distribution=D) <= 9/10*{DEVIATION}",),
    ),
    Corrected(
        "aerm_generalizes",
        "Sridharan, Lemma 16",
        "An AERM that generalises on average generalises",
        f"{GENERALIZATION} <= {ON_AVERAGE} + 2*{AERM_GAP} + 2*{DEVIATION}",
        PROPER,
        stronger=(f"{GENERALIZATION} <= {ON_AVERAGE} + 2*{AERM_GAP}",),
        mistakes={
            "printed": {
                "claim": f"{GENERALIZATION} <= {ON_AVERAGE} + 2*max({AERM_GAP}, 0) + 2*{DEVIATION}",
                **improper.THEOREM_6,
            }
        },
        slack=(1.3,),
    ),
    Rate(
        "aerm_is_consistent",
        "Sridharan, Lemma 17",
        "An AERM that generalises on average is consistent",
        f"{EXCESS_RISK} <= {ON_AVERAGE} + {AERM_GAP}",
        stronger=(f"{EXCESS_RISK} <= {ON_AVERAGE}/4 + {AERM_GAP}",),
    ),
    Corrected(
        "main_converse",
        "Sridharan, Lemma 18",
        "On a learnable problem, the least empirical risk estimates the least risk",
        f"{MINIMUM_GAP} <= 2*minimax_excess_risk(m) + 2*{DEVIATION} + 2*loss_bound*m^2/n",
        f"{PROPER} and 2 <= m <= n/2",
        note=NO_ESTIMATE,
        mistakes={"printed": improper.LEMMA_18},
        ranges={"n": (4, 100), "m": (2, 3), "D": spaces.distributions(2)},
        stronger=(f"{MINIMUM_GAP} <= {DEVIATION}/4",),
        slack=(0.49,),
    ),
    Corrected(
        "consistent_aerm_generalizes",
        "Sridharan, Lemma 19 and Corollary 21",
        "On a learnable problem, a consistent AERM generalises",
        f"{GENERALIZATION} <= {MINIMUM_GAP} + {AERM_GAP} + {EXCESS_RISK}",
        PROPER,
        stronger=(f"{GENERALIZATION} <= {AERM_GAP} + {EXCESS_RISK}",),
        mistakes={
            "printed": {
                "claim": f"{GENERALIZATION} <= {MINIMUM_GAP} + max({AERM_GAP}, 0) "
                f"+ max({EXCESS_RISK}, 0)",
                "where": None,
                "over": [LearningProblem(P.losses, comparators=[0]) for P in spaces.problems(2, 2)],
                "ranges": {"n": 1, "D": "uniform"},
            }
        },
    ),
    Rate(
        "generalizer_is_aerm",
        "Sridharan, Lemma 20 and Corollary 21",
        "On a learnable problem, a consistent rule that generalises is an AERM",
        f"{AERM_GAP} <= {MINIMUM_GAP} + {GENERALIZATION} + {EXCESS_RISK}",
        stronger=(f"{AERM_GAP} <= ({MINIMUM_GAP} + {GENERALIZATION})/4 + {EXCESS_RISK}",),
    ),
    Rate(
        "prefix_rule",
        "Sridharan, Lemma 22",
        "A rule run on a prefix of the sample stays consistent, generalises and is stable",
        f"excess_risk(n, D, {PREFIX}) == excess_risk({ROOT}, D) "
        f"and generalization_gap(n, D, {PREFIX}) <= 3*{DEVIATION} "
        f"and stability(n, 'uniform-ro', {PREFIX}) <= 2*{DEVIATION}",
        ranges=ON_A_ROOT | {"n": (1, 4)},
        stronger=(
            f"generalization_gap(n, D, {PREFIX}) <= {DEVIATION}/2",
            f"stability(n, 'uniform-ro', {PREFIX}) <= 19/10*{DEVIATION}",
        ),
        slack=(1.1, 0),
    ),
]
