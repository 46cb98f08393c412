from .covering.quantities import covering_number as covering_number
from .covering.quantities import sequential_covering_number as sequential_covering_number
from .growth.quantities import growth_function as growth_function
from .packing.quantities import packing_number as packing_number
from .packing.quantities import strong_packing_number as strong_packing_number
from .packing.quantities import weak_packing_number as weak_packing_number
from .zero_cover.quantities import zero_cover_number as zero_cover_number
