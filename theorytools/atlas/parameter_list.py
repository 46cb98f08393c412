"""Parameters of set families as claim text, under the names of Olivier Bousquet's database.

The list is that of "Combinatorial Parameters" (github.com/obousquet/Combinatorial-Parameters, CC0).
The descriptions are ours. A function is read as the set of points at which it is 1.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

DATABASE = "Bousquet, Combinatorial Parameters"


class Description(NamedTuple):
    """``source`` is where the definition is from. ``choice`` says what we had to decide, if any."""

    claim: str
    meaning: str
    source: str = DATABASE
    choice: str = ""


PROJECTED = 'We read "projected" as the maximum over the restrictions to sets of points.'
UNCONFIRMED = "Learning ends when one function is left, with no query to confirm it."
POSITIVE = "Only points labelled 1 may be shown."
NO_SIDE_INFORMATION = "The kept examples have no order and no side information."
BLOCKS = (
    "The name is the database's later block Littlestone dimension. The last block may be short."
)
GOLDMAN_KEARNS = "Goldman and Kearns, On the complexity of teaching"
DOLIWA = (
    "Doliwa, Fan, Simon and Zilles, "
    "Recursive teaching dimension, VC-dimension and sample compression"
)
KIRKPATRICK = "Kirkpatrick, Simon and Zilles, Optimal collusion-free teaching"
ANGLUIN = "Angluin, Queries and concept learning"
MAASS_TURAN = (
    "Maass and Turán, Lower bound methods and separation results for on-line learning models"
)
OFFLINE = "Ben-David, Kushilevitz and Mansour, Online learning versus offline learning"
FLOYD_WARMUTH = (
    "Floyd and Warmuth, Sample compression, learnability, and the Vapnik-Chervonenkis dimension"
)
LITTLESTONE = "Littlestone, Learning quickly when irrelevant attributes abound"
HANNEKE_YANG = "Hanneke and Yang, Minimax analysis of active learning"
SIGN_RANK = "Alon, Moran and Yehudayoff, Sign rank versus VC dimension"
PREFERENCES = "Gao, Ries, Simon and Zilles, Preference-based teaching"


def _projected(claim: str, of: str) -> Description:
    return Description(claim, f"The largest {of} of a restriction.", choice=PROJECTED)


_VC = Description("vc", "The size of a largest shattered set.")
_TD = Description(
    "td", "The most examples that some function needs to be told from all others.", GOLDMAN_KEARNS
)

descriptions: Mapping[str, Description] = MappingProxyType(
    {
        # Sizes and distances.
        "size": Description("size", "The number of functions."),
        "log_size": Description("log2(size)", "The binary logarithm of the number of functions."),
        "log_size_ratio": Description(
            "log(size - 1)/log(points + 1)",
            "The exponent r with (points + 1)^r = size - 1. One function has none.",
        ),
        "effective_range": Description(
            "atlas_range", "The number of points at which two functions differ."
        ),
        "distinguishing_range": Description(
            "atlas_distinguishing_range", "The fewest points on which all the functions differ."
        ),
        "diameter": Description(
            "atlas_diameter", "The largest Hamming distance between two functions."
        ),
        "oriented_diameter": Description(
            "atlas_oriented_diameter",
            "The most points at which one function is 1 and another is 0.",
        ),
        "hamming_radius": Description(
            "atlas_radius",
            "The least radius of a Hamming ball, about any centre, that holds the class.",
        ),
        "threshold_dimension": Description(
            "threshold",
            "The most points on which the class has all d + 1 thresholds of some order.",
        ),
        "path_dimension": Description(
            "atlas_path",
            "The largest threshold dimension after flipping the labels at some points.",
        ),
        # The one-inclusion graph.
        "minimum_degree": Description(
            "atlas_min_degree", "The least degree of the one-inclusion graph."
        ),
        "maximum_degree": Description(
            "atlas_max_degree", "The largest degree of the one-inclusion graph."
        ),
        "maximum_positive_degree": Description(
            "atlas_max_positive_degree",
            "The most neighbours that a function has below it in the one-inclusion graph.",
        ),
        "double_density_or_average_degree": Description(
            "atlas_average_degree", "The mean degree of the one-inclusion graph."
        ),
        "densest_subgraph_twice": Description(
            "2*density", "The largest mean degree of a subgraph of the one-inclusion graph."
        ),
        "degeneracy": Description(
            "atlas_degeneracy",
            "The largest minimum degree of a subgraph of the one-inclusion graph.",
        ),
        "projected_minimum_degree": _projected("atlas_projected_min_degree", "minimum degree"),
        "projected_maximal_degree": _projected("atlas_projected_max_degree", "maximum degree"),
        "projected_double_density_or_projected_average_degree": _projected(
            "atlas_projected_average_degree", "mean degree"
        ),
        # Shattering.
        "vc_dimension": _VC,
        "largest_shattered_set": _VC,
        "log_shattering": Description(
            "log2(atlas_shattered_sets)",
            "The binary logarithm of the number of shattered sets, the empty one included.",
        ),
        "effective_vc_radius": Description(
            "atlas_vc_radius",
            "The largest k such that any k points of the effective range are shattered.",
            choice="k is at most the effective range, beyond which the condition is empty.",
        ),
        "projected_vc_radius": _projected("atlas_projected_vc_radius", "effective VC radius"),
        "largest_strongly_shattered_set": Description(
            "atlas_strong_vc", "The dimension of a largest cube in the class."
        ),
        "projected_strongly_shattered_dimension": _projected(
            "atlas_projected_strong_vc", "cube dimension"
        ),
        "minimum_largest_order_shattered_set": Description(
            "atlas_min_order_shattered",
            "The least, over orders of the points, of the size of a largest order-shattered set.",
        ),
        "maximum_largest_order_shattered_set": Description(
            "vc",
            "The size of a largest set that is order-shattered in some order.",
            choice="By analogy with the minimum. We compute the VC dimension, which it equals.",
        ),
        "interpolation_degree": Description(
            "atlas_interpolation_degree",
            "The least degree at which real polynomials give every function on the class.",
        ),
        "dual_sign_rank": Description(
            "atlas_antipodal_vc",
            "The most points on which each pattern or its negation occurs.",
            SIGN_RANK,
            "We compute it by the paper's characterisation, with the points as columns.",
        ),
        "star_number": Description(
            "star",
            "The most points on which the class has a pattern and all its neighbours.",
            HANNEKE_YANG,
        ),
        "covc_dimension": Description(
            "atlas_covc",
            "The most points on which the class has all neighbours of a pattern that it lacks.",
            choice="The points are distinct, unlike in hollow_star. A cube has 0.",
        ),
        # Teaching.
        "teaching_dimension": _TD,
        "maximum_teaching_set_size": _TD,
        "minimum_teaching_set_size": Description(
            "td_min", "The fewest examples that tell some function from all others.", DOLIWA
        ),
        "recursive_teaching_dimension": Description(
            "rtd",
            "The least k with an order in which k examples tell each function from the later ones.",
            DOLIWA,
        ),
        "preferencebased_teaching_dimension": Description(
            "rtd",
            "The fewest examples for a learner who picks its favourite consistent function.",
            PREFERENCES,
            "We compute the recursive teaching dimension, which it equals on a finite class.",
        ),
        "noclashing_teaching_dimension": Description(
            "nctd",
            "The fewest examples for each function such that no two functions fit each other's.",
            KIRKPATRICK,
        ),
        "monotonic_minimum_teaching_set_size": Description(
            "atlas_monotone_td_min", "The largest minimum teaching set size of a subclass.", DOLIWA
        ),
        "minimum_projected_teaching_set_size": _projected(
            "atlas_projected_td_min", "minimum teaching set size"
        ),
        "maximum_projected_teaching_set_size": _projected(
            "atlas_projected_td", "teaching dimension"
        ),
        "monotone_recursive_teaching_dimension": _projected(
            "atlas_projected_rtd", "recursive teaching dimension"
        ),
        "monotonic_projected_minimum_teaching_set_size": Description(
            "atlas_projected_rtd",
            "The largest minimum teaching set size of a subclass of a restriction.",
            choice=f"{PROJECTED} The maximum over subclasses is the recursive teaching dimension.",
        ),
        "hitting_size": Description(
            "atlas_hitting", "The fewest points that meet every non-empty member."
        ),
        "relative_hitting_size": Description(
            "td",
            "The largest hitting size of the symmetric differences with one member.",
            choice="We compute the teaching dimension, which it equals.",
        ),
        "positive_teaching_dimension": Description(
            "atlas_positive_td",
            "The teaching dimension with positive examples.",
            choice=f"{POSITIVE} It is infinite if one member contains another.",
        ),
        "positive_recursive_teaching_dimension": Description(
            "atlas_positive_rtd",
            "The recursive teaching dimension with positive examples.",
            choice=POSITIVE,
        ),
        "positive_noclashing_teaching_dimension": Description(
            "atlas_positive_nctd",
            "The no-clash teaching dimension with positive examples.",
            KIRKPATRICK,
        ),
        # Queries and mistakes.
        "littlestone_dimension": Description(
            "ldim", "The depth of a deepest complete shattered tree.", LITTLESTONE
        ),
        "2littlestone_dimension": Description(
            "atlas_block_ldim_2",
            "The depth of a deepest shattered tree whose points are chosen two at a time.",
            choice=BLOCKS,
        ),
        "3littlestone_dimension": Description(
            "atlas_block_ldim_3",
            "The depth of a deepest shattered tree whose points are chosen three at a time.",
            choice=BLOCKS,
        ),
        "worst_mistakes": Description(
            "worst_order",
            "The optimal mistake bound if the worst order of the points is known in advance.",
            OFFLINE,
        ),
        "best_mistakes": Description(
            "best_order",
            "The optimal mistake bound if the learner fixes the order of the points in advance.",
            OFFLINE,
        ),
        "selfdirected_queries_complexity": Description(
            "self_directed", "The optimal mistake bound if the learner picks each next point."
        ),
        "majority_complexity": Description(
            "atlas_majority",
            "The most counterexamples that the majority vote of the remaining functions can get.",
            MAASS_TURAN,
            "Each tie goes against the learner, so that no flip changes the value.",
        ),
        "membership_query_complexity": Description(
            "membership_queries",
            "The fewest questions for a label that identify any function.",
            ANGLUIN,
        ),
        "projected_membership_queries_complexity": _projected(
            "atlas_projected_membership", "membership query complexity"
        ),
        "equivalence_queries_complexity": Description(
            "equivalence_queries",
            "The fewest guesses of any labelling, each answered by a counterexample.",
            ANGLUIN,
            UNCONFIRMED,
        ),
        "proper_equivalence_queries_complexity": Description(
            "proper_equivalence_queries",
            "The fewest guesses of a function of the class, each answered by a counterexample.",
            ANGLUIN,
            UNCONFIRMED,
        ),
        "membership_and_equivalence_queries_complexity": Description(
            "atlas_membership_and_equivalence",
            "The fewest membership and equivalence queries in all.",
            MAASS_TURAN,
            UNCONFIRMED,
        ),
        "membership_and_proper_equivalence_queries_complexity": Description(
            "atlas_membership_and_proper_equivalence",
            "The fewest membership and proper equivalence queries in all.",
            MAASS_TURAN,
            UNCONFIRMED,
        ),
        "partial_equivalence_queries_complexity": Description(
            "atlas_partial_equivalence",
            "The fewest guesses of some labels, each confirmed or given a counterexample.",
            MAASS_TURAN,
            UNCONFIRMED,
        ),
        # Compression.
        "labeled_sample_compression": Description(
            "compression",
            "The least size of a sample compression scheme.",
            FLOYD_WARMUTH,
            NO_SIDE_INFORMATION,
        ),
        "unlabeled_sample_compression": Description(
            "atlas_unlabelled_compression",
            "The least size of a scheme that keeps points without their labels.",
            choice=NO_SIDE_INFORMATION,
        ),
        "proper_labeled_sample_compression": Description(
            "atlas_proper_compression",
            "The least size of a scheme that rebuilds only functions of the class.",
            choice=NO_SIDE_INFORMATION,
        ),
        "proper_unlabeled_sample_compression": Description(
            "atlas_proper_unlabelled_compression",
            "The least size of a scheme that is both proper and unlabelled.",
            choice=NO_SIDE_INFORMATION,
        ),
    }
)

parameters: Mapping[str, str] = MappingProxyType(
    {name: entry.claim for name, entry in descriptions.items()}
)
