from .compression.quantities import compression_size as compression_size
from .disambiguation import (
    disambiguated_littlestone_dimension as disambiguated_littlestone_dimension,
)
from .disambiguation import disambiguated_vc_dimension as disambiguated_vc_dimension
from .eluder.quantities import eluder_dimension as eluder_dimension
from .littlestone.quantities import littlestone_dimension as littlestone_dimension
from .littlestone.quantities import (
    sequential_fat_shattering_dimension as sequential_fat_shattering_dimension,
)
from .littlestone.randomized import (
    randomized_littlestone_dimension as randomized_littlestone_dimension,
)
from .littlestone.variants import list_littlestone_dimension as list_littlestone_dimension
from .littlestone.variants import robust_littlestone_dimension as robust_littlestone_dimension
from .littlestone.variants import scaled_littlestone_dimension as scaled_littlestone_dimension
from .multiclass.list_natarajan import list_natarajan_dimension as list_natarajan_dimension
from .multiclass.littlestone import bandit_littlestone_dimension as bandit_littlestone_dimension
from .multiclass.littlestone import (
    multiclass_littlestone_dimension as multiclass_littlestone_dimension,
)
from .multiclass.quantities import ds_dimension as ds_dimension
from .multiclass.quantities import graph_dimension as graph_dimension
from .multiclass.quantities import natarajan_dimension as natarajan_dimension
from .one_inclusion.quantities import one_inclusion_density as one_inclusion_density
from .one_inclusion.quantities import one_inclusion_outdegree as one_inclusion_outdegree
from .orders.quantities import best_order_mistake_bound as best_order_mistake_bound
from .orders.quantities import worst_order_mistake_bound as worst_order_mistake_bound
from .orders.self_directed import self_directed_complexity as self_directed_complexity
from .queries.extended_teaching import extended_teaching_dimension as extended_teaching_dimension
from .queries.quantities import equivalence_query_complexity as equivalence_query_complexity
from .queries.quantities import membership_query_complexity as membership_query_complexity
from .queries.quantities import (
    proper_equivalence_query_complexity as proper_equivalence_query_complexity,
)
from .star.quantities import hollow_star_number as hollow_star_number
from .star.quantities import star_number as star_number
from .structure.corner_peeling import corners as corners
from .structure.corner_peeling import has_corner_peeling as has_corner_peeling
from .structure.cubes import shattered_sets as shattered_sets
from .structure.cubes import shift as shift
from .structure.cubes import strongly_shattered_sets as strongly_shattered_sets
from .structure.quantities import is_ample as is_ample
from .structure.quantities import is_intersection_closed as is_intersection_closed
from .structure.quantities import is_maximal as is_maximal
from .structure.quantities import is_maximum as is_maximum
from .teaching.no_clash import no_clash_teaching_dimension as no_clash_teaching_dimension
from .teaching.quantities import best_case_teaching_dimension as best_case_teaching_dimension
from .teaching.quantities import recursive_teaching_dimension as recursive_teaching_dimension
from .teaching.quantities import teaching_dimension as teaching_dimension
from .threshold.quantities import threshold_dimension as threshold_dimension
from .vc.dual import dual_vc_dimension as dual_vc_dimension
from .vc.pseudo import pseudo_dimension as pseudo_dimension
from .vc.quantities import fat_shattering_dimension as fat_shattering_dimension
from .vc.quantities import vc_dimension as vc_dimension
