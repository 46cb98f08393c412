from . import census as census
from .parameter_list import Description as Description
from .parameter_list import descriptions as descriptions
from .parameter_list import parameters as parameters
