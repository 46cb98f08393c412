"""The relations of Bousquet's database (October 2025, CC0) between the parameters that we have."""

from collections.abc import Mapping
from types import MappingProxyType

from .parameter_list import (
    DOLIWA,
    HANNEKE_YANG,
    KIRKPATRICK,
    LITTLESTONE,
    OFFLINE,
    PREFERENCES,
    SIGN_RANK,
)
from .relation import Relation

# A relation is called a theorem only if it is here, with a paper or a proof in a sentence: a
# search that ends proves none.
_SOURCES = {
    "By definition": (9, 40, 93),
    "A set meets all the symmetric differences with a function just if it teaches it": (125, 137),
    "A class is one of its own restrictions": (15, 20, 21, 42, 63, 72, 74, 83, 129),
    "A class is one of its own subclasses": (141,),
    "A star is a vertex and its neighbours in the one-inclusion graph of a restriction": (14,),
    "A shattered set has every threshold": (33,),
    "A mean degree lies between the least and the largest": (13, 16, 17, 39, 41, 64, 65, 66, 149),
    "A graph is one of its own subgraphs": (12, 148),
    "The restriction to a shattered set is a cube, and a set that a restriction shatters is "
    "shattered": (1, 71, 73),
    "An order-shattered set is shattered, and a shattered set is order-shattered in an order that "
    "has it at one end": (2, 75),
    "A minimum is at most the maximum": (76,),
    "By induction on the points, the monomials of the order-shattered sets span the functions on "
    "the class": (6,),
    LITTLESTONE: (86, 94, 100, 105, 111, 122),
    OFFLINE: (53, 103, 119, 120),
    DOLIWA: (27, 102, 136),
    KIRKPATRICK: (11,),
    PREFERENCES: (18,),
    HANNEKE_YANG: (22,),
    SIGN_RANK: (68, 69),
    "Hu, Wu, Li and Wang, Quadratic upper bound for recursive teaching dimension of finite VC "
    "classes": (36,),
    "The lemma of Sauer and Shelah": (37, 127),
    "Pajor's form of the lemma of Sauer and Shelah": (34,),
    "Hodges; Shelah": (126,),
}

# For each first parameter: the database's number, the kind, and the second parameter.
_STATED = {
    "2littlestone_dimension": [(58, "larger", "3littlestone_dimension")],
    "best_mistakes": [
        (7, "larger", "minimum_largest_order_shattered_set"),
        (103, "larger", "selfdirected_queries_complexity"),
    ],
    "covc_dimension": [(92, "larger", "effective_vc_radius")],
    "degeneracy": [
        (12, "larger", "minimum_degree"),
        (55, "larger", "largest_strongly_shattered_set"),
    ],
    "densest_subgraph_twice": [
        (16, "larger", "degeneracy"),
        (148, "larger", "double_density_or_average_degree"),
    ],
    "diameter": [
        (99, "larger", "path_dimension"),
        (107, "larger", "oriented_diameter"),
        (146, "larger", "hamming_radius"),
    ],
    "distinguishing_range": [
        (43, "larger", "membership_query_complexity"),
        (60, "larger", "log_size"),
    ],
    "double_density_or_average_degree": [(149, "larger", "minimum_degree")],
    "dual_sign_rank": [(68, "larger", "vc_dimension")],
    "effective_range": [
        (50, "larger", "distinguishing_range"),
        (104, "larger", "vc_dimension"),
        (106, "larger", "diameter"),
        (110, "larger", "hamming_radius"),
        (113, "larger", "log_shattering"),
        (131, "larger", "projected_membership_queries_complexity"),
    ],
    "equivalence_queries_complexity": [(100, "equivalence", "littlestone_dimension")],
    "hamming_radius": [(123, "larger_c", "oriented_diameter"), (124, "larger_c", "diameter")],
    "interpolation_degree": [
        (4, "larger", "largest_strongly_shattered_set"),
        (128, "larger_c", "log_size_ratio"),
    ],
    "labeled_sample_compression": [(116, "larger", "vc_dimension")],
    "largest_shattered_set": [
        (2, "larger", "minimum_largest_order_shattered_set"),
        (9, "equivalence", "vc_dimension"),
    ],
    "littlestone_dimension": [
        (29, "larger", "monotonic_projected_minimum_teaching_set_size"),
        (57, "larger", "2littlestone_dimension"),
        (87, "larger", "membership_and_equivalence_queries_complexity"),
        (105, "larger", "vc_dimension"),
        (119, "larger", "worst_mistakes"),
    ],
    "log_shattering": [
        (34, "larger", "log_size"),
        (35, "log", "effective_range"),
        (115, "larger", "majority_complexity"),
    ],
    "log_size": [(93, "log", "size"), (122, "larger", "majority_complexity")],
    "majority_complexity": [(86, "larger", "littlestone_dimension")],
    "maximum_degree": [
        (13, "larger", "double_density_or_average_degree"),
        (17, "larger", "minimum_degree"),
        (39, "larger", "degeneracy"),
        (41, "larger", "densest_subgraph_twice"),
        (61, "larger", "maximum_positive_degree"),
        (77, "larger", "largest_strongly_shattered_set"),
    ],
    "maximum_largest_order_shattered_set": [
        (75, "equivalence", "vc_dimension"),
        (76, "larger", "minimum_largest_order_shattered_set"),
    ],
    "maximum_positive_degree": [(56, "larger_c", "largest_strongly_shattered_set")],
    "maximum_projected_teaching_set_size": [
        (21, "larger", "maximum_teaching_set_size"),
        (23, "larger", "minimum_projected_teaching_set_size"),
    ],
    "maximum_teaching_set_size": [
        (79, "larger", "largest_strongly_shattered_set"),
        (137, "equivalence", "relative_hitting_size"),
    ],
    "membership_and_equivalence_queries_complexity": [
        (88, "larger", "partial_equivalence_queries_complexity")
    ],
    "membership_and_proper_equivalence_queries_complexity": [
        (145, "larger", "membership_and_equivalence_queries_complexity")
    ],
    "membership_query_complexity": [
        (142, "larger", "relative_hitting_size"),
        (144, "larger", "log_size"),
        (163, "larger", "membership_and_proper_equivalence_queries_complexity"),
    ],
    "minimum_largest_order_shattered_set": [
        (3, "larger", "largest_strongly_shattered_set"),
        (5, "larger", "effective_vc_radius"),
        (6, "larger", "interpolation_degree"),
    ],
    "minimum_projected_teaching_set_size": [(83, "larger", "minimum_teaching_set_size")],
    "minimum_teaching_set_size": [(26, "larger", "effective_vc_radius")],
    "monotone_recursive_teaching_dimension": [
        (20, "larger", "recursive_teaching_dimension"),
        (118, "larger", "vc_dimension"),
    ],
    "monotonic_minimum_teaching_set_size": [(141, "larger", "minimum_teaching_set_size")],
    "monotonic_projected_minimum_teaching_set_size": [
        (81, "larger", "minimum_projected_teaching_set_size"),
        (82, "larger", "monotonic_minimum_teaching_set_size"),
    ],
    "noclashing_teaching_dimension": [
        (54, "larger", "densest_subgraph_twice"),
        (67, "larger_c", "double_density_or_average_degree"),
    ],
    "oriented_diameter": [
        (98, "larger", "threshold_dimension"),
        (108, "larger_c", "diameter"),
        (147, "larger_c", "hamming_radius"),
    ],
    "partial_equivalence_queries_complexity": [(89, "larger", "selfdirected_queries_complexity")],
    "path_dimension": [(97, "larger", "threshold_dimension")],
    "positive_noclashing_teaching_dimension": [
        (46, "larger", "noclashing_teaching_dimension"),
        (51, "larger", "maximum_positive_degree"),
    ],
    "positive_recursive_teaching_dimension": [
        (47, "larger", "recursive_teaching_dimension"),
        (49, "larger", "positive_noclashing_teaching_dimension"),
    ],
    "positive_teaching_dimension": [
        (44, "larger", "positive_noclashing_teaching_dimension"),
        (45, "larger", "teaching_dimension"),
        (48, "larger", "positive_recursive_teaching_dimension"),
    ],
    "preferencebased_teaching_dimension": [
        (11, "larger", "noclashing_teaching_dimension"),
        (18, "equivalence", "recursive_teaching_dimension"),
    ],
    "projected_double_density_or_projected_average_degree": [
        (63, "larger", "double_density_or_average_degree"),
        (64, "larger", "projected_minimum_degree"),
    ],
    "projected_maximal_degree": [
        (14, "equivalence", "star_number"),
        (15, "larger", "maximum_degree"),
        (65, "larger", "projected_minimum_degree"),
        (66, "larger", "projected_double_density_or_projected_average_degree"),
    ],
    "projected_membership_queries_complexity": [
        (129, "larger", "membership_query_complexity"),
        (130, "larger", "star_number"),
    ],
    "projected_minimum_degree": [
        (42, "larger", "minimum_degree"),
        (78, "equivalence", "vc_dimension"),
    ],
    "projected_strongly_shattered_dimension": [
        (73, "equivalence", "vc_dimension"),
        (74, "larger", "largest_strongly_shattered_set"),
    ],
    "projected_vc_radius": [
        (71, "equivalence", "vc_dimension"),
        (72, "larger", "effective_vc_radius"),
    ],
    "proper_equivalence_queries_complexity": [
        (138, "larger", "membership_and_proper_equivalence_queries_complexity"),
        (139, "larger", "equivalence_queries_complexity"),
    ],
    "proper_labeled_sample_compression": [(160, "larger", "labeled_sample_compression")],
    "proper_unlabeled_sample_compression": [
        (152, "larger", "proper_labeled_sample_compression"),
        (153, "larger", "unlabeled_sample_compression"),
    ],
    "recursive_teaching_dimension": [
        (101, "larger", "interpolation_degree"),
        (109, "larger", "effective_vc_radius"),
        (136, "equivalence", "monotonic_minimum_teaching_set_size"),
    ],
    "relative_hitting_size": [(19, "larger", "hitting_size")],
    "selfdirected_queries_complexity": [
        (38, "inv_log", "littlestone_dimension"),
        (102, "larger", "recursive_teaching_dimension"),
    ],
    "size": [
        (94, "larger", "vc_dimension"),
        (95, "larger", "path_dimension"),
        (111, "larger", "littlestone_dimension"),
        (114, "larger", "proper_equivalence_queries_complexity"),
        (132, "larger", "projected_membership_queries_complexity"),
    ],
    "star_number": [(22, "equivalence", "maximum_projected_teaching_set_size")],
    "teaching_dimension": [
        (27, "larger", "recursive_teaching_dimension"),
        (40, "equivalence", "maximum_teaching_set_size"),
        (125, "equivalence", "relative_hitting_size"),
    ],
    "threshold_dimension": [
        (33, "larger", "vc_dimension"),
        (96, "larger_c", "path_dimension"),
        (126, "log", "littlestone_dimension"),
    ],
    "unlabeled_sample_compression": [(91, "larger", "labeled_sample_compression")],
    "vc_dimension": [
        (1, "larger", "effective_vc_radius"),
        (36, "sqrt", "monotone_recursive_teaching_dimension"),
        (37, "inv_log", "log_shattering"),
        (62, "larger", "projected_double_density_or_projected_average_degree"),
        (69, "larger_c", "dual_sign_rank"),
        (80, "larger", "densest_subgraph_twice"),
        (127, "larger_c", "log_size_ratio"),
        (150, "larger", "densest_subgraph_twice"),
    ],
    "worst_mistakes": [(53, "larger", "vc_dimension"), (120, "larger", "best_mistakes")],
}

_SOURCE_OF = {number: source for source, numbers in _SOURCES.items() for number in numbers}
_RELATIONS = {
    number: Relation(number, first, kind, second, _SOURCE_OF.get(number))
    for first, stated in _STATED.items()
    for number, kind, second in stated
}
relations: Mapping[int, Relation] = MappingProxyType(dict(sorted(_RELATIONS.items())))
