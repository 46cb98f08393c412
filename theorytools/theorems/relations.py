"""Relations between the dimensions, and open questions about them."""

from functools import partial
from typing import Any

from ..claims import spaces
from ..classes import named
from ..classes.counterexamples import ample_large_dual
from ..classes.line import thresholds
from ..learning import problems
from .entry import OPEN, PRUNED, REBUILT, REFUTED, Theorem, equations

UP_TO_FOUR_POINTS = spaces.classes(max_points=4)
UP_TO_THREE_POINTS = spaces.classes(max_points=3)
TERNARY = spaces.classes(points=2, values=(0, 1, 2))
RANDOMIZED = "randomized_ldim <= ldim <= 2*randomized_ldim"

# These come from accounts of their sources, so the printed form may differ.
Relation = partial(Theorem, status=REBUILT, over=UP_TO_FOUR_POINTS)
Question = partial(Theorem, status=OPEN, over=UP_TO_FOUR_POINTS)


def _chain(name: str, source: str, title: str, claim: str, **fields: Any) -> Theorem:
    """A relation whose false forms, unless given, make each of its inequalities an equation."""
    fields.setdefault("stronger", equations(claim))
    return Relation(name, source, title, claim, **fields)


ENTRIES = [
    _chain(
        "vc_littlestone_size",
        "Littlestone",
        "The Littlestone dimension lies between the VC dimension and the logarithm of the size",
        "vc <= ldim <= log2(size)",
        note=PRUNED,
    ),
    Relation(
        "sauer",
        "Sauer; Shelah",
        "The VC dimension bounds the size",
        "size <= Sum(binomial(points, i), (i, 0, vc))",
        stronger=("size <= 2^vc",),
    ),
    _chain(
        "mistake_bound_chain",
        "Doliwa, Fan, Simon and Zilles; Ben-David, Kushilevitz and Mansour",
        "Teaching, self-directed learning, the best and worst orders, and online learning",
        "rtd <= self_directed <= best_order <= worst_order <= ldim",
        note=PRUNED,
        stronger=(
            "rtd < self_directed",
            "self_directed < best_order",
            "best_order == worst_order",
            "worst_order < ldim",
        ),
    ),
    _chain(
        "vc_below_worst_order",
        "Ben-David, Kushilevitz and Mansour",
        "The worst order costs at least the VC dimension",
        "vc <= worst_order",
    ),
    _chain(
        "vc_below_star_and_threshold",
        "Folklore",
        "The star number and the threshold dimension are at least the VC dimension",
        "vc <= min(star, threshold)",
        note="A shattered set has every pattern, and so a star and all the thresholds.",
    ),
    _chain(
        "no_clash_below_recursive",
        "Kirkpatrick, Simon and Zilles",
        "No-clash teaching needs no more examples than recursive teaching",
        "nctd <= rtd",
        note=PRUNED,
    ),
    Relation(
        "recursive_teaching_by_subclasses",
        "Doliwa, Fan, Simon and Zilles",
        "The recursive teaching dimension is the hardest best case of a subclass",
        "rtd == max(td_min(G) for G in subclasses)",
        over=UP_TO_THREE_POINTS,
        mistakes={"the class itself": {"claim": "rtd == td_min"}},
    ),
    Theorem(
        "randomized_littlestone",
        "Filmus, Hanneke, Mehalel and Moran",
        "Randomising saves at most half of the mistakes",
        RANDOMIZED,
        over=UP_TO_FOUR_POINTS,
        stronger=equations(RANDOMIZED),
    ),
    _chain(
        "assouad",
        "Assouad",
        "The VC dimension and its dual are within an exponential of each other",
        "floor(log2(vc)) <= dual_vc <= 2^(vc + 1) - 1",
        where="vc >= 1",
        slack=(0, 1),
    ),
    _chain(
        "eluder_and_size",
        "Hanneke",
        "The eluder dimension lies between the logarithm of the size and the size",
        "log2(size) <= eluder <= size - 1",
        where="labels <= 2",
        note=PRUNED,
        mistakes={"any labels": {"where": None, "over": TERNARY}},
    ),
    _chain(
        "eluder_above_star",
        "Hanneke",
        "The eluder dimension is at least the star number and the Littlestone dimension",
        "max(star, ldim) <= eluder",
    ),
    _chain(
        "star_times_littlestone",
        "Hanneke",
        "The star number and the Littlestone dimension together bound the size",
        "log2(size) <= star*ldim",
    ),
    _chain(
        "threshold_and_littlestone",
        "Hodges; Shelah",
        "The threshold and Littlestone dimensions are within an exponential of each other",
        "floor(log2(threshold + 1)) <= ldim <= 2^(threshold + 1) - 2",
        note="The constants depend on the convention for the threshold dimension.",
    ),
    _chain(
        "hollow_star_of_ample",
        "Bousquet, Hanneke, Moran and Zhivotovskiy",
        "An ample or intersection-closed class has a small hollow star number",
        "hollow_star <= vc + 1",
        where="is_ample or is_intersection_closed",
        mistakes={"any class": {"where": None}},
    ),
    _chain(
        "natarajan_and_graph",
        "Ben-David, Cesa-Bianchi, Haussler and Long",
        "The graph dimension exceeds Natarajan's by at most a logarithmic factor",
        "natarajan <= graph <= 4.67*log2(labels)*natarajan",
        over=TERNARY,
    ),
    Relation(
        "dimensions_of_products",
        "Doliwa, Fan, Simon and Zilles, for the teaching dimension",
        "The VC, Littlestone and recursive teaching dimensions add over products",
        "vc(product(F, G)) == vc(F) + vc(G) and ldim(product(F, G)) == ldim(F) + ldim(G) "
        "and rtd(product(F, G)) == rtd(F) + rtd(G)",
        over=spaces.classes(max_points=2),
        ranges={"G": (thresholds(3), named.warmuth())},
        mistakes={"dual VC": {"claim": "dual_vc(product(F, G)) == dual_vc(F) + dual_vc(G)"}},
    ),
    Relation(
        "experts_regret",
        "Cover",
        "With two experts, the minimax regret is half the mean distance of a random walk",
        "minimax_regret(n, total=True) == Sum(binomial(n, i)*abs(n - 2*i), (i, 0, n))/2^(n + 1)",
        over=problems.experts(2),
        ranges={"n": range(1, 9)},
        fixed=("over",),
        mistakes={"three experts": {"over": problems.experts(3)}},
    ),
    Question(
        "no_clash_conjecture",
        "After Kirkpatrick, Simon and Zilles",
        "Is the no-clash teaching dimension at most the VC dimension?",
        "nctd <= vc",
        note="A counterexample needs rtd > vc, and so at least 5 points and 10 functions.",
        stronger=("nctd == vc",),
        mistakes={
            "recursive teaching": {
                "claim": "rtd <= vc",
                "over": spaces.subclasses(named.warmuth(), min_size=9),
            }
        },
    ),
    Question(
        "recursive_teaching_at_two",
        "After Chen, Cheng and Tang",
        "Is the recursive teaching dimension at most 3 when the VC dimension is 2?",
        "rtd <= 3",
        "vc == 2",
        note="The largest value is known to lie between 3 and 6.",
        over=spaces.subclasses(named.warmuth(), min_size=7),
        stronger=("rtd <= 2",),
    ),
    Question(
        "recursive_teaching_ratio",
        "After Chen, Cheng and Tang",
        "Is the recursive teaching dimension at most 5/3 of the VC dimension?",
        "rtd <= 5/3*vc",
        over=(thresholds(3), named.warmuth(), named.chen_cheng_tang()),
        stronger=("rtd <= 3/2*vc",),
    ),
    Question(
        "compression_conjecture",
        "After Floyd and Warmuth",
        "Is there always a labelled compression scheme whose size is the VC dimension?",
        "compression <= vc",
        over=UP_TO_THREE_POINTS,
        stronger=("compression <= vc/2",),
        mistakes={
            "unlabelled": {"claim": "compression(labelled=False) <= vc", "over": named.warmuth()}
        },
    ),
    Question(
        "ample_compression",
        "After Chalopin, Chepoi, Moran and Warmuth",
        "Has every ample class an unlabelled compression scheme whose size is the VC dimension?",
        "compression(labelled=False) <= vc",
        "is_ample",
        over=UP_TO_THREE_POINTS,
        stronger=("compression(labelled=False) <= vc/2",),
    ),
    Theorem(
        "ample_dual",
        "After Chase, Chornomaz, Hanneke, Moran and Yehudayoff",
        "Has every ample class of VC dimension 2 a dual VC dimension of at most 4?",
        "dual_vc <= 4",
        "is_ample and vc == 2",
        status=REFUTED,
        note="No: tt.classes.ample_large_dual() has 5, so their bound 2d + 1 is tight at d = 2.",
        over=UP_TO_FOUR_POINTS,
        stronger=("dual_vc <= 1",),
        mistakes={"counterexample": {"over": ample_large_dual()}},
    ),
]
