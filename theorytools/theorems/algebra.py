"""The steps of the papers' proofs that are algebra, which ``prove`` settles for all n."""

from functools import partial
from itertools import product

from .entry import REBUILT, Defined, Theorem

# An entry whose ``via`` is not None is a statement of algebra.
Step = partial(Theorem, via=())

SIZES = {"n": range(1, 9)}
SAUER = {"n": range(1, 7), "d": range(5), "k": (1, 2, 3)}
RATES = {"n": (16, 80, 81, 300), "B": (0, 1), "c": (0, "1/4"), "g": (0, 1)}
# An irregular function for ``check`` to try. ``prove`` treats f as arbitrary.
LOSSES = Defined(
    lambda n: {(i, j): (i * i + 3 * j) * j % 7 for i, j in product(range(n + 2), repeat=2)},
    "any function, with f((i, j)) the loss of h_i on z_j",
    "function",
)

# Lemma 18 with m = floor(n^(1/4)), where c is the rate of consistency at m.
EMPIRICAL = "(2*c + 2*B/sqrt(n) + 2*B*floor(n^(1/4))^2/n)"
RATE_NOTE = "c is the rate of consistency at the fourth root of n, which bounds it at larger sizes."
FROM_16 = "n >= 16 and B >= 0"


def sauer_sum(n: str = "n", d: str = "d", k: str = "k") -> str:
    """The sum of Theorem 30, as text."""
    return f"Sum(binomial({n}, i)*{k}^i, (i, 0, {d}))"


def _over_rounds(term: str) -> str:
    """The sum of a term over the rounds i from 1 to n, as text."""
    return f"Sum({term}, (i, 1, n))"


ENTRIES = [
    Step(
        "sauer_recurrence",
        "Sridharan, Theorem 30 (the induction)",
        "The sum of Theorem 30 obeys Pascal's recurrence",
        f"{sauer_sum()} == {sauer_sum('n - 1')} + k*{sauer_sum('n - 1', 'd - 1')}",
        "n >= 1 and d >= 0 and k >= 1",
        status=REBUILT,
        note="Rebuilt from the statement; the thesis's own proof was not consulted.",
        ranges=SAUER,
        mistakes={
            "no k": {
                "claim": f"{sauer_sum()} == {sauer_sum('n - 1')} + {sauer_sum('n - 1', 'd - 1')}"
            }
        },
    ),
    Step(
        "sauer_sum_power",
        "Sridharan, Theorem 30 (first closed form)",
        "The sum of Theorem 30 is at most (ekn)^d",
        f"{sauer_sum()} <= (e*k*n)^d",
        "n >= 1 and d >= 1 and k >= 1",
        note="For d = 0 both sides are 1.",
        ranges=SAUER,
        via=("(k*n)^d*Sum(binomial(n, i)*(1/n)^i, (i, 0, d))", "(k*n)^d*(1 + 1/n)^n"),
        stronger=(f"{sauer_sum()} <= (k*n)^d",),
    ),
    Step(
        "sauer_sum_ratio",
        "Sridharan, Theorem 30 (second closed form)",
        "The sum of Theorem 30 is at most (ekn/d)^d, which for k = 1 is Sauer's bound",
        f"{sauer_sum()} <= (e*k*n/d)^d",
        "n >= d >= 1 and k >= 1",
        ranges=SAUER,
        via=("(k*n/d)^d*Sum(binomial(n, i)*(d/n)^i, (i, 0, d))", "(k*n/d)^d*(1 + d/n)^n"),
        stronger=(f"{sauer_sum()} <= (3/2*k*n/d)^d",),
        mistakes={"any d": {"where": "n >= 1 and d >= 1 and k >= 1"}},
    ),
    Step(
        "one_sided_deviation",
        "Sridharan, Utility Lemma 15",
        "A number below y has an absolute value that its sign and y bound",
        "abs(x) <= -x + 2*abs(y)",
        "x <= y",
        note="This is the pointwise step. Its expectation gives the lemma.",
        ranges={"x": range(-2, 3), "y": range(-2, 3)},
        stronger=("abs(x) <= -x + abs(y)",),
    ),
    Step(
        "rate_of_theorem_5",
        "Sridharan, Theorem 5 (the rate)",
        "Lemmas 18, 20 and 22 compose to the printed rate",
        f"{EMPIRICAL} + 3*B/sqrt(n) + c <= 3*c + 8*B/sqrt(n)",
        FROM_16,
        note=f"{RATE_NOTE} The constant 8 can be 7.",
        ranges=RATES,
        stronger=(f"{EMPIRICAL} + 3*B/sqrt(n) + c <= 3*c + 6*B/sqrt(n)",),
    ),
    Step(
        "rate_of_theorem_6",
        "Sridharan, Theorem 6 (the rate)",
        "Lemmas 13 to 16 compose to the printed rate",
        "s + 2*y <= s + 2*g + 2*B/sqrt(n)",
        "n >= 1 and y <= g + B/sqrt(n)",
        note="s is the rate of stability, g the AERM rate, and y the E abs(Y) of Lemma 16's proof.",
        ranges={"n": (1, 4), "B": (0, 1), "g": (0, 1), "s": 1, "y": (0, "1/2", 1)},
        stronger=("s + 2*y <= s + 2*g + B/sqrt(n)",),
    ),
    Step(
        "rate_of_theorems_7_and_8",
        "Sridharan, Theorems 7 and 8 (the rate)",
        "Lemma 18 with Lemma 19 or 20 composes to the printed rate",
        f"{EMPIRICAL} + g + c <= g + 3*c + 4*B/sqrt(n)",
        FROM_16,
        note=f"{RATE_NOTE} g is the rate as an AERM in Theorem 7, and of generalisation in 8.",
        ranges=RATES,
        stronger=(f"{EMPIRICAL} + g + c <= g + 3*c + 3*B/sqrt(n)",),
    ),
    Step(
        "rate_of_theorem_12",
        "Sridharan, Theorem 12 (the rate)",
        "Lemmas 11 and 22 and Theorem 6 compose to the printed rate",
        "s + g <= 4*c + 8*B/sqrt(n)",
        "n >= 1 and B >= 0 and c >= 0 and s + g <= 2*c + 2*B*floor(sqrt(n))/n",
        status=REBUILT,
        note="s and g are the generic rule's rates, and c the rate of consistency at the root of "
        "n. The premise compares it with Lemma 11's rule, which reads a given instance with chance "
        "floor(sqrt(n))/n. This route is ours, and needs only 2c + 2B/sqrt(n).",
        ranges={"n": (1, 4), "B": (0, 1), "c": (0, "1/4"), "g": (0, "1/2"), "s": (0, 1)},
        stronger=("s + g <= 2*c + B/sqrt(n)",),
    ),
    Step(
        "regret_telescopes",
        "Ross and Bagnell, Lemma 20",
        "The losses of the hypotheses one step ahead telescope to the last one's, plus the drift",
        f"{_over_rounds('f((i - 1, i))')} == {_over_rounds('f((i - 1, i)) - f((i, i))')} "
        f"+ {_over_rounds('f((n, i))')} "
        "+ Sum(Sum(f((i, j)) - f((i + 1, j)), (j, 1, i)), (i, 1, n - 1))",
        "n >= 1",
        status=REBUILT,
        note="Subtract the best total loss from both sides to get the lemma.",
        ranges={**SIZES, "f": LOSSES},
        mistakes={
            "no drift": {
                "claim": f"{_over_rounds('f((i, i))')} == {_over_rounds('f((n, i))')}",
            }
        },
    ),
    Step(
        "step_sizes_above",
        "Ross and Bagnell, Theorem 33 (the sum of the regularisers)",
        "The sum of 1/sqrt(i) is at most 2 sqrt(n) - 1",
        f"{_over_rounds('1/sqrt(i)')} <= 2*sqrt(n) - 1",
        "n >= 1",
        status=REBUILT,
        ranges=SIZES,
        stronger=(f"{_over_rounds('1/sqrt(i)')} <= 2*sqrt(n) - 3/2",),
    ),
    Step(
        "step_sizes_below",
        "Ross and Bagnell, Theorem 33 (the strong convexity)",
        "With the first regulariser counted twice, the sum is at least 2 sqrt(n + 1) - 1",
        f"1 + {_over_rounds('1/sqrt(i)')} >= 2*sqrt(n + 1) - 1",
        "n >= 0",
        status=REBUILT,
        ranges={"n": range(9)},
        stronger=(f"1 + {_over_rounds('1/sqrt(i)')} >= 2*sqrt(n + 1)",),
    ),
    Step(
        "stability_rates_summed",
        "Ross and Bagnell, Theorem 33 (the sum of the stability rates)",
        "The sum of 1/(2 sqrt(i) - 1) is at most sqrt(n) + log(n)/2",
        f"{_over_rounds('1/(2*sqrt(i) - 1)')} <= sqrt(n) + log(n)/2",
        "n >= 1",
        status=REBUILT,
        ranges=SIZES,
        stronger=(f"{_over_rounds('1/(2*sqrt(i) - 1)')} <= sqrt(n)",),
    ),
]
