from .cover_numbers import WorstCover as WorstCover
from .covering import is_cover as is_cover
from .packing import Packing as Packing
from .packing import is_packing as is_packing
from .shattering import is_shattered as is_shattered
from .teaching import Teacher as Teacher
from .teaching import is_teaching_set as is_teaching_set
from .zero_cover import ZeroCover as ZeroCover
