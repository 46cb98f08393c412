"""The number of queries that identify a function (Angluin, "Queries and concept learning").

Learning ends when one function is left, with no query to confirm it.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from ...core.labels import Label, Point
from ...define.games.shapes import queries
from ...define.tables import require_sides
from ..labelled_points import ANY_LABELS

Nodes = Iterator[list[Any]]


@queries(
    claim="membership_queries",
    latex=r"\operatorname{MQ}",
    symmetries=ANY_LABELS,
    always_finite=True,
)
def membership_query_complexity(points: Sequence[Point], labels: Sequence[Label]) -> Nodes:
    """The fewest questions "what is f(x)?" that identify any f in a total class.

    The witness is the learner's decision tree.

    >>> membership_query_complexity(tt.classes.singletons(5))
    4
    """
    for x in points if labels else ():
        yield [{x: y} for y in labels]


def answers(h: Mapping[Point, Label], labels: Sequence[Label]) -> list[Any]:
    """To "is it h?": yes, or a point at which h is wrong, with the right label."""
    return [h, *({x: y} for x in h for y in labels if y != h[x])]


@queries(
    claim="equivalence_queries",
    latex=r"\operatorname{EQ}",
    symmetries=ANY_LABELS,
    always_finite=True,
)
def equivalence_query_complexity(points: Sequence[Point], labels: Sequence[Label]) -> Nodes:
    """The fewest questions "is it h?", for any labelling h, that identify any f in a total class.

    A wrong h is answered with a labelled counterexample. It equals the Littlestone dimension of a
    class that is not empty, which is far quicker to find: this has a node for every h.

    >>> equivalence_query_complexity(tt.classes.singletons(5))
    1
    """
    sides = len(labels) ** len(points) * (len(points) * (len(labels) + 3) + 1)
    require_sides(sides, "equivalence_query_complexity")
    for row in product(labels, repeat=len(points)):
        yield answers(dict(zip(points, row)), labels)


@queries(
    claim="proper_equivalence_queries",
    latex=r"\operatorname{EQ}^{\mathrm{prop}}",
    symmetries=ANY_LABELS,
    always_finite=True,
)
def proper_equivalence_query_complexity(
    points: Sequence[Point], labels: Sequence[Label], functions: Sequence[Mapping[Point, Label]]
) -> Nodes:
    """The fewest questions "is it h?", for h in the class, that identify any f in a total class.

    A wrong h is answered with a labelled counterexample. A function that has been ruled out may
    still be asked about.

    >>> proper_equivalence_query_complexity(tt.classes.singletons(5))
    4
    """
    require_sides(len(functions) * len(points) * len(labels), "proper_equivalence_query_complexity")
    for h in functions:
        yield answers(h, labels)
