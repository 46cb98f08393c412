"""The decorators ``tt.define.tree`` and ``tt.define.queries``."""

from collections.abc import Callable
from typing import Any, Unpack, overload

from ...core.quantities import Declaration, Quantity
from ..declaration import Shape, define
from .batches import query_values, tree_values
from .search import search_queries, search_tree

TREE = Shape("tree", search_tree, tree_values)
QUERIES = Shape("queries", search_queries, query_values)

Nodes = Callable[..., Any]


@overload
def tree(function: Nodes, /, **declared: Unpack[Declaration]) -> Quantity[Any]: ...
@overload
def tree(**declared: Unpack[Declaration]) -> Callable[[Nodes], Quantity[Any]]: ...
def tree(function: Nodes | None = None, /, **declared: Unpack[Declaration]) -> Any:
    """Define the weight of the best shattered tree, by the nodes that a tree may have.

    The function takes the points and the labels, then its own parameters, and yields nodes. A node
    is a list of sides. A side is a mapping from points to a label or a set of labels, a predicate
    of f, or a pair ``(side, weight)``. A tree is shattered if some function is on all the sides of
    each branch. The value is the supremum, over finite shattered trees, of the least total weight
    of a branch: perhaps ``math.inf``, and -1 for the empty class. The keywords are those of
    ``tt.quantity``.

    >>> @tt.define.tree
    ... def ternary_depth(points, labels):
    ...     for x in points:
    ...         yield [{x: 0}, {x: 1}, {x: 2}]
    >>> ternary_depth(tt.classes.all_functions(2, 3))
    2
    """
    return define(TREE, function, declared)


@overload
def queries(function: Nodes, /, **declared: Unpack[Declaration]) -> Quantity[Any]: ...
@overload
def queries(**declared: Unpack[Declaration]) -> Callable[[Nodes], Quantity[Any]]: ...
def queries(function: Nodes | None = None, /, **declared: Unpack[Declaration]) -> Any:
    """Define the cost of identifying a function, by the queries that a learner may ask.

    The function yields nodes as for ``tree``. The learner picks a node, and the adversary any side
    that a remaining function is on. The value is the least worst-case total weight that leaves one
    function: ``math.inf`` if two cannot be told apart, and 0 for the empty class. Every function
    must be on some side of each node.

    >>> @tt.define.queries
    ... def comparisons(points, labels):
    ...     for x in points:
    ...         for z in points:
    ...             yield [lambda f: f[x] < f[z], lambda f: f[x] >= f[z]]
    >>> comparisons(tt.FunctionClass(["012", "021", "102", "120", "201", "210"]))
    3
    """
    return define(QUERIES, function, declared)
