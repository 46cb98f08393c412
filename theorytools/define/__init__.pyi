from .formulas import formula as formula
from .formulas import operator as operator
from .games.shapes import queries as queries
from .games.shapes import tree as tree
from .patterns.shape import pattern as pattern
from .protocols.declaration import protocol as protocol
from .shattered_sets.shape import shattering as shattering
from .tables import Table as Table
