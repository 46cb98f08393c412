from . import census as census
from .parameter_list import Description as Description
from .parameter_list import descriptions as descriptions
from .parameter_list import parameters as parameters
from .relation import Finding as Finding
from .relation import Relation as Relation
from .relation_list import relations as relations
