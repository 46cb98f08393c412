from .games.shapes import queries as queries
from .games.shapes import tree as tree
from .tables import Table as Table
