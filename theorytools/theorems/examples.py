"""The numbered examples of both papers, each on a finite problem."""

from math import isqrt

from ..claims import spaces
from ..classes.line import thresholds
from ..learning import problems, rules
from ..model.rules import RegularizedErm
from .entry import REBUILT, Defined, Theorem
from .rule_setups import AERM_GAP, AVERAGE_RO, COIN, ERMS, EXCESS_RISK, GENERALIZATION

DETERMINISTIC = spaces.rules(symmetric=False)
FINITE = "The bounds for that finite case, under the uniform distribution, are ours."
FROM_THE_PROSE = "Rebuilt from the paper's prose; the printed formula may differ."


def _pulled_to_half(n: int) -> RegularizedErm:
    """ERM over 0, 1/2 and 1, with a first regulariser that is convex but not strongly so."""
    halves = problems.coin(steps=2)
    return rules.regularized_erm(halves, [{0: isqrt(n), 1: isqrt(n)}, {}])


ENTRIES = [
    Theorem(
        "coin_erm_is_stable",
        "Sridharan, Example 1, and Ross and Bagnell, Example 6.1",
        "For guessing a bit, ERM is all-i-LOO stable",
        "stability(n, 'all-i-loo', D) <= 1/sqrt(n)",
        status=REBUILT,
        note="The printed rate is O(1/sqrt(n)). The constant 1 is ours.",
        over=COIN,
        ranges={"n": (1, 2, 3, 10, 41), "rule": ERMS, "D": spaces.distributions(4)},
        fixed=("over", "rule"),
        stronger=("stability(n, 'all-i-loo', D) <= 1/n",),
    ),
    Theorem(
        "coin_has_no_stable_rule",
        "Sridharan, Example 1",
        "For guessing a bit, a deterministic rule that is uniform-LOO stable learns nothing",
        "excess_risk(n) >= 1",
        "stability(n, 'uniform-loo') < 1",
        over=COIN,
        ranges={"n": (1, 2), "rule": DETERMINISTIC},
        fixed=("over", "rule"),
        stronger=("excess_risk(n) > 1",),
        mistakes={"randomised rules": {"ranges": {"n": 1, "rule": spaces.rules(denominator=2)}}},
    ),
    Theorem(
        "loo_but_not_all_i",
        "Sridharan, Example 2",
        "An AERM can be LOO stable but not all-i-LOO stable",
        "always_aerm_gap(n) <= 1/n and stability(n, 'loo', D) <= 2/n "
        "and stability(n, 'all-i-loo', D) >= (1 - 1/instances)^(n - 1)",
        note=f"The interval is cut down to 6 instances. {FINITE}",
        over=problems.avoid(6),
        ranges={"n": (2, 3), "rule": rules.lone_first(), "D": "uniform"},
        fixed=("over", "rule", "D"),
        stronger=(
            "always_aerm_gap(n) <= 1/(n + 1)",
            "stability(n, 'loo', D) <= 1/(2*n)",
            "stability(n, 'all-i-loo', D) >= 1",
        ),
        slack=(0, 0.3, 0.14),
    ),
    Theorem(
        "consistent_but_not_loo",
        "Sridharan, Example 3",
        "A consistent AERM need not be LOO stable",
        "always_aerm_gap(n) <= sqrt(2*log(4)/n) "
        "and stability(n, 'loo', D) >= (1/2 - sqrt(log(4)/(2*n)))/2",
        "n >= 3",
        over=COIN,
        ranges={"n": (3, 4, 10, 25, 100), "rule": rules.parity(), "D": "uniform"},
        fixed=("over", "rule", "D"),
        stronger=("always_aerm_gap(n) <= 1/sqrt(n)", "stability(n, 'loo', D) >= 1/2"),
        slack=(0.0065, 0.25),
    ),
    Theorem(
        "consistent_erm_overfits",
        "Sridharan, Example 4",
        "Under one distribution, ERM can be consistent without generalising",
        f"{EXCESS_RISK} <= 3/instances and {GENERALIZATION} >= 1 - 3/instances "
        f"and {AVERAGE_RO} >= 1 - 3/instances",
        "n <= 3",
        note=f"The interval is cut down to 8 instances, and the sets to 3 of them. {FINITE}",
        over=problems.subsets(8, max_size=3),
        ranges={
            "n": (1, 2, 3),
            "rule": Defined(lambda problem: rules.erm(problem), "ERM", "object"),
            "D": "uniform",
        },
        fixed=("over", "D"),
        stronger=(
            f"{EXCESS_RISK} <= 1/instances",
            f"{GENERALIZATION} >= 3/4",
            f"{AVERAGE_RO} >= 3/4",
        ),
        slack=(0.12, 0.045, 0.045),
    ),
    Theorem(
        "consistent_but_not_aerm",
        "Sridharan, Example 5",
        "A consistent rule need not be an AERM, generalise or be stable",
        f"{EXCESS_RISK} <= n/instances "
        f"and min({AERM_GAP}, {GENERALIZATION}, {AVERAGE_RO}) "
        ">= (1 - n*(n - 1)/(2*instances))*(1 - n/instances)",
        "n <= 3",
        note=f"The interval is cut down to 8 instances, and the sets to 3 of them. {FINITE}",
        over=problems.subsets(8, max_size=3, inside=1),
        ranges={"n": (1, 2, 3), "rule": rules.memorize(), "D": "uniform"},
        fixed=("over", "rule", "D"),
        stronger=(
            f"{EXCESS_RISK} <= n/(2*instances)",
            f"min({AERM_GAP}, {GENERALIZATION}, {AVERAGE_RO}) >= 1 - n/instances",
        ),
    ),
    Theorem(
        "coin_deterministic_regret",
        "Ross and Bagnell, Example 6.1",
        "For guessing a bit, every deterministic learner has regret 1/2",
        "minimax_regret(n, randomized=False) >= 1/2",
        status=REBUILT,
        note=FROM_THE_PROSE,
        over=COIN,
        ranges={"n": range(1, 9)},
        fixed=("over",),
        stronger=("minimax_regret(n) >= 1/2",),
    ),
    Theorem(
        "coin_regularized_regret",
        "Ross and Bagnell, Example 6.1",
        "For guessing a bit, a merely convex regulariser leaves a regret that tends to 1/4",
        "worst_case_regret(P, rule, n) >= 1/4 - 1/sqrt(n)",
        status=REBUILT,
        note=f"{FROM_THE_PROSE} It gives the limit; the term 1/sqrt(n) is ours.",
        over=problems.coin(steps=2),
        ranges={
            "n": (4, 36, 100),
            "rule": Defined(
                _pulled_to_half, "ERM with r_0 = 2 floor(sqrt(n)) abs(h - 1/2)", "object"
            ),
        },
        fixed=("over",),
        stronger=("worst_case_regret(P, rule, n) >= 1/3",),
        slack=(0.15,),
    ),
    Theorem(
        "thresholds_are_not_online_learnable",
        "Ross and Bagnell, Example 6.2",
        "Thresholds on 2^m - 1 points force m mistakes, or m/2 in expectation",
        "vc(F) == 1 and ldim(F) == m "
        "and minimax_supervised_regret(F, m, 'zero-one', realizable=True) >= 1/2",
        "m >= 1",
        status=REBUILT,
        note=f"{FROM_THE_PROSE} It gives the VC dimension as 2; for one-sided thresholds it is 1.",
        ranges={
            "m": (1, 2, 3, 4),
            "F": Defined(
                lambda m: thresholds(2**m - 1), "the thresholds on 2^m - 1 points", "class"
            ),
        },
        stronger=("minimax_supervised_regret(F, m, 'zero-one', realizable=True) > 1/2",),
    ),
]
