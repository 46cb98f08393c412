"""Counterexamples to the statements of Sridharan's chapter 3 that fail for improper rules.

Each is the fields of a "printed" variant. Those to Theorems 7 and 8 and Lemma 18 must beat a term
of order B/sqrt(n), which takes too many instances for a table of losses. Their claims are the
printed inequalities with each rate in closed form, under the uniform distribution on K instances.
The casebook on improper rules derives the forms, and compares them with the definitions at small
sizes. A rate that is negative is taken as 0, which only weakens the printed claim.
"""

from itertools import combinations, product
from typing import Any

from ..core.problem import LearningProblem
from ..learning import rules


def _memorizing(instances: int) -> dict[str, Any]:
    """Two instances are marked by a sign that the first decides; the one comparator is useless."""
    sets = [frozenset(s) for size in (1, 2) for s in combinations(range(instances), size)]
    marked = list(product((-1, 1), sets))
    losses = [[sign if z in s else -sign for z in range(instances)] for sign, s in marked]
    problem = LearningProblem([[1] * instances, *losses], ["one", *marked], comparators=["one"])
    outputs = {
        S: (1 if S[0] % 2 else -1, frozenset(S)) for S in product(range(instances), repeat=2)
    }
    ranges = {"n": 2, "rule": rules.table(problem, outputs), "D": "uniform"}
    note = "The counterexample is built to order, and is not known to be least."
    return {"where": None, "over": problem, "ranges": ranges, "note": note}


def _in_closed_form(claim: str, note: str, **sizes: int) -> dict[str, Any]:
    return {"claim": claim, "where": None, "over": None, "ranges": sizes, "note": note}


THEOREM_6 = _memorizing(8)

THEOREM_7 = _in_closed_form(
    "(1 - 1/K)^n <= 4/sqrt(n)",
    "The one comparator has loss 1. The rule has loss 0 on its sample and 1 elsewhere, so it is "
    "consistent and an AERM at the rate 0. The left side is its average-RO stability.",
    n=25,
    K=1000,
)

LEMMA_18 = _in_closed_form(
    "1 - n/K <= 2/sqrt(n) + 2*m^2/n",
    "The comparators are the sets of at most n instances, with loss 1 outside the set. An improper "
    "hypothesis has loss 0, so the problem is learnable at the rate 0. The left side is the least "
    "risk, and the least empirical risk is 0.",
    n=25,
    m=2,
    K=1000,
)

THEOREM_8 = _in_closed_form(
    "factorial(n)*binomial(K, n)/(2*K^n) "
    "<= 3*Sum(binomial(n, j)^2*factorial(j)/n^j, (j, 0, n))/2^(n + 1) + 4/sqrt(n)",
    "The comparators are the sets of at most n instances, with loss 1 outside the set. The rule "
    "has the constant loss 1/2 on a sample of n distinct instances, and else the constant loss 0, "
    "so it generalises at the rate 0. The left side is its AERM gap. The sum over 2^(n + 1) bounds "
    "its excess risk under every distribution and at every size.",
    n=100,
    K=10**6,
)
