"""Chapter 4 of Sridharan's thesis, and its continuation in Rakhlin, Sridharan and Tewari."""

import math
import operator
from fractions import Fraction
from itertools import combinations, product

from ..claims import spaces
from ..classes.counterexamples import cycle_class, cycle_tree
from ..core.function_class import FunctionClass
from ..core.tree import Tree
from . import adversaries, contractions
from .algebra import sauer_sum
from .entry import ADAPTED, PRUNED, REBUILT, REFUTED, Defined, Theorem, equations

RST = "Rakhlin, Sridharan and Tewari"

VALUED = spaces.classes(max_points=2, values=(-1, 0, 1), max_size=4)
LEVELS = spaces.classes(max_points=2, values=(0, 1, 2))
ON_TWO_POINTS = spaces.classes(points=2)
NORMS = (1, 2, math.inf)

BOUNDED = "all(abs(y) <= 1 for y in labels)"
WHOLE_LABELS = "all(y == floor(y) and y >= 0 for y in labels)"
LARGEST_LABEL = Defined(
    lambda F: max(1, *F.labels), "the largest label, or 1", symmetries=("points",)
)
RADEMACHER = "seq_rademacher(n)"
CONTRACTION = "8*L*(1 + 4*sqrt(2)*log(e*n^2)^(3/2))"
THESIS_PREMISE = (
    "The thesis asks for a complexity of at least 1, which leaves only classes of complexity "
    "exactly 1. The premise here is that of the authors' journal papers. Here phi does not depend "
    "on the point."
)
COVERS = (
    "seq_cover(z, a, 1) <= seq_cover(z, a, 2) <= seq_cover(z, a) <= (2*e*depth(z)/a)^seq_fat(a)"
)

LOCALLY_MINIMAL = (
    "Its space is the subclasses of one example. That is locally minimal: no function or point can "
    "be dropped, but a smaller one may exist elsewhere."
)

ON_TREES = {"z": spaces.trees(depth=2), "a": ("1/2", 1), "p": NORMS}
RANDOM_CLASSES = spaces.random_classes(12, points=2, values=range(4), min_size=3, max_size=8)

AGAINST_LEMMA_29 = {
    "claim": "seq_cover(z, a, p) <= weak_packing(z, a, p)",
    "over": cycle_class(),
    "ranges": {"z": cycle_tree(), "a": 2, "p": math.inf},
    "fixed": ("over", "z", "a", "p"),
    "note": "The cover is 32 and the weak packing 31.",
}

FIXED_ADVERSARY = (
    "The supremum over each round's distribution is replaced by one tree T of them: a mapping or a "
    "function from the tuple of past instances to the distribution of the next."
)
HALVES = spaces.depending(adversaries.trees_of_halves, "the trees with probabilities 0, 1/2 and 1")


def _mixtures(F: FunctionClass, t: Fraction) -> FunctionClass:
    """F together with f + t (g - f) for each pair of its functions."""
    mixed = [[a + t * (b - a) for a, b in zip(f, g)] for f, g in combinations(F, 2)]
    return FunctionClass([*F, *mixed], F.points)


ENTRIES = [
    Theorem(
        "minimax_swap",
        "Sridharan, Theorem 23",
        "The value of the game is at least the regret against any announced distributions",
        "W <= minimax_regret(n)",
        note=f"{FIXED_ADVERSARY} The theorem adds that the best T gives equality; tight_cases "
        "lists those that do.",
        over=spaces.problems(2, 2),
        ranges={
            "n": (1, 2),
            "T": HALVES,
            "W": Defined(
                adversaries.best_response_regret,
                "the expected average regret of the best responses to T",
            ),
        },
        stronger=("W <= 9/10*minimax_regret(n)",),
    ),
    Theorem(
        "sequential_symmetrization",
        "Sridharan, Lemma 25",
        "Random signs on the worst pairs of instances dominate a tangent sequence",
        "A <= S",
        note=f"{FIXED_ADVERSARY} D_h is the mean over t of loss(h, z'_t) - loss(h, z_t), or its "
        "absolute value if absolute is true. phi is any function.",
        over=spaces.problems(2, 2),
        ranges={
            "n": (1, 2),
            "T": HALVES,
            "phi": (operator.pos, operator.neg, math.ceil),
            "absolute": (False, True),
            "A": Defined(
                adversaries.tangent_deviation,
                "E phi(max_h D_h), with z drawn from T and z' a tangent sequence",
            ),
            "S": Defined(
                adversaries.symmetrized_deviation,
                "the same with the worst pair z_t, z'_t in each round, swapped by a random sign",
            ),
        },
        stronger=("A <= S/2",),
    ),
    Theorem(
        "value_below_rademacher",
        "Sridharan, Theorem 24",
        "The value of the game is at most twice the sequential Rademacher complexity",
        "minimax_regret(n) <= 2*seq_rademacher(loss_class, n)",
        over=spaces.problems(hypotheses=3, max_instances=3),
        ranges={"n": (1, 2)},
        stronger=("minimax_regret(n) <= seq_rademacher(loss_class, n)",),
    ),
    Theorem(
        "contraction_of_pairs",
        "Sridharan, Lemma 26",
        "A Lipschitz function of two classes costs a logarithmic factor",
        f"seq_rademacher(G, n) <= {CONTRACTION}*({RADEMACHER} + seq_rademacher(H, n))",
        f"{BOUNDED} and all(abs(y) <= 1 for y in labels(H)) "
        f"and min({RADEMACHER}, seq_rademacher(H, n)) >= 1/n",
        status=ADAPTED,
        note=f"This is the case k = 2. {THESIS_PREMISE}",
        over=spaces.classes(points=2, values=(-1, 1)),
        ranges={
            "H": spaces.classes(points=2, values=(-1, 1)),
            "phi": [{(a, b): f(a, b) for a, b in product((-1, 1), repeat=2)} for f in (min, max)],
            "n": (2, 3),
            "G": Defined(contractions.pair_image, "the class of all phi(f, h)", "class"),
            "L": Defined(contractions.pair_slope, "the Lipschitz constant of phi in the sup norm"),
        },
        stronger=(f"seq_rademacher(G, n) <= L*min({RADEMACHER}, seq_rademacher(H, n))",),
        slack=(170,),
    ),
    Theorem(
        "contraction",
        "Sridharan, Lemma 27",
        "A Lipschitz function of a class costs a logarithmic factor",
        f"seq_rademacher(G, n) <= {CONTRACTION}*{RADEMACHER}",
        f"{BOUNDED} and {RADEMACHER} >= 1/n",
        status=ADAPTED,
        note=f"{THESIS_PREMISE} The factor cannot be L alone, as it is in Lemma 11 of the authors' "
        "paper at NIPS 2010.",
        over=VALUED,
        ranges={
            "n": (2, 3),
            "phi": spaces.depending(contractions.foldings, "the maps with slopes 1 and -1"),
            "G": Defined(contractions.image, "the class of all phi(f)", "class"),
            "L": Defined(contractions.slope, "the Lipschitz constant of phi on the labels"),
        },
        stronger=(f"seq_rademacher(G, n) < L*{RADEMACHER}",),
        mistakes={
            "constant 1": {
                "claim": f"seq_rademacher(abs(F), n) <= {RADEMACHER}",
                "where": None,
                "over": spaces.subclasses(
                    FunctionClass([(0, -2, -2), (-1, 0, 0), (-2, 1, -1), (-2, 0, -2)])
                ),
                "ranges": {"n": 2},
                "note": LOCALLY_MINIMAL,
            }
        },
        slack=(87,),
    ),
    Theorem(
        "rademacher_monotone",
        "Sridharan, Proposition 28 (1)",
        "A larger class has no less sequential Rademacher complexity",
        f"{RADEMACHER} <= seq_rademacher(F | G, n)",
        over=ON_TWO_POINTS,
        ranges={"G": ON_TWO_POINTS, "n": (1, 3)},
        stronger=(f"{RADEMACHER} == seq_rademacher(F | G, n)",),
    ),
    Theorem(
        "rademacher_convex",
        "Sridharan, Proposition 28 (2)",
        "Convex combinations add no sequential Rademacher complexity",
        f"seq_rademacher(G, n) == {RADEMACHER}",
        "0 <= t <= 1",
        note="The convex hull is infinite, so G is a finite class between F and its hull.",
        over=VALUED,
        ranges={
            "n": 3,
            "t": ("1/3", "1/2"),
            "G": Defined(_mixtures, "F with f + t (g - f) for each pair in F", "class"),
        },
        mistakes={"outside the hull": {"where": None, "ranges": {"t": 2}}},
    ),
    Theorem(
        "rademacher_scaling",
        "Sridharan, Proposition 28 (3)",
        "Sequential Rademacher complexity is absolutely homogeneous",
        f"seq_rademacher(c*F, n) == abs(c)*{RADEMACHER}",
        over=VALUED,
        ranges={"c": (-2, 0, "1/3"), "n": 3},
        mistakes={"no absolute value": {"claim": f"seq_rademacher(c*F, n) == c*{RADEMACHER}"}},
    ),
    Theorem(
        "rademacher_shift",
        "Sridharan, Proposition 28 (4)",
        "Adding one function changes no sequential Rademacher complexity",
        f"seq_rademacher(F + H, n) == {RADEMACHER}",
        "size(H) == 1",
        over=ON_TWO_POINTS,
        ranges={"H": spaces.classes(points=2, values=("-1/2", 3), max_size=2), "n": 3},
        mistakes={"any class": {"where": None}},
    ),
    Theorem(
        "fat_is_littlestone",
        "Sridharan, after Definition 25",
        "On signs, the sequential fat-shattering dimension is Littlestone's",
        "seq_fat(a) == ldim",
        "all(abs(y) == 1 for y in labels) and 0 < a <= 2",
        over=spaces.classes(max_points=3, values=(-1, 1)),
        ranges={"a": ("1/10", 2, 3)},
        mistakes={"any scale": {"where": None}},
    ),
    Theorem(
        "packing_below_cover",
        "Sridharan, Lemma 29 (left half)",
        "A strong packing at twice the scale is no larger than a cover",
        "strong_packing(z, 2*a, p) <= seq_cover(z, a, p)",
        "a > 0",
        note=PRUNED,
        over=RANDOM_CLASSES,
        ranges=ON_TREES,
        stronger=("strong_packing(z, a, p) <= seq_cover(z, a, p)",),
    ),
    Theorem(
        "cover_below_packing",
        "Sridharan, Lemma 29 (right half)",
        "A least cover is no larger than the largest weak packing",
        "seq_cover(z, a, p) <= weak_packing(z, a, p)",
        "a > 0",
        status=REFUTED,
        note="It is false as printed: on tt.classes.cycle_class() the cover is 32 and the packing "
        "31, and hadamard_class() refutes it for p = 1. The usual proof extends a maximal packing, "
        "which fails on trees. Against proper covers four functions suffice. check().lean() is a "
        "proof in Lean for p = 1.",
        over=RANDOM_CLASSES,
        ranges=ON_TREES,
        stronger=("seq_cover(z, a, p) == weak_packing(z, a, p)",),
        mistakes={
            "proper covers": {
                "claim": "seq_cover(z, a, p, proper=True) <= weak_packing(z, a, p)",
                "over": spaces.subclasses(FunctionClass(["0100", "0203", "0022", "0321"])),
                "ranges": {"z": Tree([[0], [0, 0], [1, 2, 3, 3]]), "a": 1, "p": math.inf},
                "note": LOCALLY_MINIMAL,
            },
            "counterexample": AGAINST_LEMMA_29,
        },
    ),
    Theorem(
        "sequential_sauer",
        "Sridharan, Theorem 30",
        "The dimension at scale 2 bounds the covers at scale 1/2",
        f"seq_cover(n, 1/2) <= {sauer_sum(d='seq_fat(2)')}",
        WHOLE_LABELS,
        note="Its closed forms are sauer_sum_power and sauer_sum_ratio. The casebook on this "
        "theorem argues that k - 1 will do for k.",
        over=LEVELS,
        ranges={"n": (1, 2), "k": LARGEST_LABEL},
        stronger=(f"seq_cover(n, 1/2) <= {sauer_sum(d='seq_fat(2)', k='(k/4)')}",),
        mistakes={"0-covers": {"claim": f"zero_cover(n) <= {sauer_sum(d='seq_fat(2)')}"}},
    ),
    Theorem(
        "zero_cover_sauer",
        RST,
        "The dimension at scale 1 bounds the 0-covers",
        f"zero_cover(n) <= {sauer_sum(d='seq_fat(1)')}",
        WHOLE_LABELS,
        note=PRUNED,
        over=LEVELS,
        ranges={"n": (1, 2, 3), "k": LARGEST_LABEL},
        stronger=(f"zero_cover(n) <= {sauer_sum(d='seq_fat(1)', k='(k - 1)')}",),
    ),
    Theorem(
        "covers_by_dimension",
        RST,
        "Covers grow with the norm, and the dimension bounds them all",
        COVERS,
        f"{BOUNDED} and a > 0 and depth(z) >= 1",
        over=spaces.random_classes(20, points=2, values=(-1, 0, 1), min_size=2),
        ranges={"z": spaces.trees(depth=2), "a": ("1/2", "3/4")},
        stronger=equations(COVERS),
        slack=(0, 0, 12),
    ),
    Theorem(
        "massart",
        "Massart",
        "The growth function bounds the Rademacher complexity",
        "rademacher(n) <= sqrt(2*log(growth(n))/n)",
        BOUNDED,
        status=REBUILT,
        note="Its form for trees is finite_class.",
        over=VALUED,
        ranges={"n": (1, 2, 5)},
        stronger=("rademacher(n) <= sqrt(log(growth(n))/n)",),
    ),
    Theorem(
        "finite_class",
        RST,
        "The sequential Rademacher complexity of a finite class",
        f"{RADEMACHER} <= sqrt(2*log(size)/n)",
        BOUNDED,
        over=VALUED,
        ranges={"n": (1, 2, 5)},
        stronger=(f"{RADEMACHER} <= sqrt(log(size)/n)",),
    ),
    Theorem(
        "dudley_integral",
        RST,
        "The entropy integral bounds the Rademacher complexity on a tree",
        "seq_rademacher(z) <= dudley(z)",
        f"{BOUNDED} and size > 1",
        note="One function makes both sides 0, and is left out since the integral is an interval.",
        over=spaces.classes(points=2, values=(-1, 1)),
        ranges={"z": spaces.trees(depth=2)},
        stronger=("seq_rademacher(z) <= dudley(z)/5",),
    ),
    Theorem(
        "dimension_below_rounds",
        RST,
        "Above twice the complexity, the dimension is less than the number of rounds",
        "seq_fat(b) < n",
        f"{BOUNDED} and b > 2*{RADEMACHER}",
        over=VALUED,
        ranges={"n": (1, 2, 3), "b": ("1/2", 1, "3/2", 2)},
        stronger=("seq_fat(b) < n - 1",),
        mistakes={"without the 2": {"where": f"{BOUNDED} and b > {RADEMACHER}"}},
    ),
    Theorem(
        "dimension_by_rademacher",
        RST,
        "The complexity bounds the dimension at every scale",
        f"min(seq_fat(b), n) <= 32*n*{RADEMACHER}^2/b^2",
        f"{BOUNDED} and b > 0",
        over=VALUED,
        ranges={"n": (1, 2, 4), "b": (1, 2)},
        stronger=(f"min(seq_fat(b), n) <= 4*n*{RADEMACHER}^2/b^2",),
    ),
    Theorem(
        "supervised_value",
        RST,
        "With absolute loss, the value of the supervised game is the complexity up to a factor 2",
        f"a*sqrt(min(seq_fat(a), n)/n)/(4*sqrt(2)) <= {RADEMACHER} "
        f"<= minimax_supervised_regret(n) <= 2*{RADEMACHER}",
        "min(y for y in labels) == -1 and max(y for y in labels) == 1 and a > 0",
        over=VALUED,
        ranges={"n": (1, 3), "a": (1, 2)},
        stronger=(
            f"a*sqrt(min(seq_fat(a), n)/n)/2 <= {RADEMACHER}",
            f"11/10*{RADEMACHER} <= minimax_supervised_regret(n)",
            f"minimax_supervised_regret(n) <= 9/10*{RADEMACHER}",
        ),
    ),
    Theorem(
        "fat_soa_mistakes",
        RST,
        "On realisable data, Fat-SOA errs by more than the scale at most fat times",
        "mistake_bound(fat_soa(a), scale=a) <= seq_fat(a)",
        f"{BOUNDED} and a > 0",
        status=REBUILT,
        over=VALUED,
        ranges={"a": ("1/4", "1/2", 1)},
        stronger=("mistake_bound(fat_soa(a), scale=a) <= seq_fat(5*a)",),
    ),
    Theorem(
        "agnostic_fat_regret",
        RST,
        "Weighting the experts of Fat-SOA bounds the supervised regret",
        "minimax_supervised_regret(n, total=True) <= a*n + sqrt(n*seq_fat(a)*log(2*n/a))",
        f"{BOUNDED} and 0 < a <= 2",
        note="The paper states it of one learner. This is what follows for the value of the game.",
        over=VALUED,
        ranges={"n": (1, 3), "a": ("1/4", 1)},
        stronger=("minimax_supervised_regret(n, total=True) <= a*n + sqrt(n*seq_fat(a))/2",),
        slack=(0.25,),
    ),
]
