"""Natarajan dimension for learners that predict a list of labels."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ...core.labels import Label, Point
from ...core.numbers import whole_number
from ...define.shattered_sets.shape import shattering
from ..labelled_points import ANY_LABELS


@shattering(
    claim="list_natarajan", latex=r"\operatorname{Ndim}_{\mathrm{list}}", symmetries=ANY_LABELS
)
def list_natarajan_dimension(
    points: Sequence[Point], labels: Sequence[Label], k: int
) -> Iterator[list[dict[Point, Label]]]:
    """The most points with k + 1 labels each, such that F takes every choice among them.

    It is the k-Natarajan dimension of Charikar and Pabbaraju, "A characterization of list
    learnability"; with k = 1 it is Natarajan dimension. The empty class has dimension -1. The
    witness has a node for each point, whose sides are its labels; the proof is an ``Exhaustion``.

    >>> F = tt.classes.all_functions(2, 3)
    >>> list_natarajan_dimension(F, 2), list_natarajan_dimension(F, 3)
    (2, 0)
    """
    size = whole_number(k, "k", 1) + 1
    # No function has two labels at a point, so two nodes of one point are never shattered.
    for x in points:
        for chosen in combinations(labels, size):
            yield [{x: y} for y in chosen]
