"""Extended teaching dimension, which bounds the number of membership queries on both sides."""

from itertools import chain, islice

from ...checkers.rowsets import everything, functions_by_label
from ...core.arguments import require_total
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.labels import Row
from ...core.quantities import quantity
from ...core.run import Run, ticking
from ..labelled_points import ANY_LABELS, attach_recomputation

MOST_WORK = 1 << 24
"""Word operations for the first lower bound, which would else be quadratic in the class."""


@quantity(
    claim="xtd",
    latex=r"\operatorname{XTD}",
    symmetries=ANY_LABELS,
    checker="specifying_sets",
    always_finite=True,
)
def extended_teaching_dimension(run: Run[int], F: FunctionClass) -> None:
    """The most, over all labellings h, of the fewest points on which at most one f agrees with h.

    It is from Hegedüs, "Generalized teaching dimensions and the query complexity of learning". The
    empty class has dimension 0. The witness is a hardest h, which need not be in the class.

    >>> extended_teaching_dimension(tt.classes.singletons(5))
    4
    """
    require_total(F, "extended_teaching_dimension")
    run.bound_below(0)
    run.bound_above(max(0, min(len(F.points), len(F) - 1)))
    if not run.exact:
        run.bound_below(1, next(iter(F)))  # the empty set leaves two functions
    if not run.exact:
        _bound_by_neighbours(run, F)
    while not run.exact:
        size = run.next_question()
        if (h := _unspecified(run, F, size - 1)) is None:
            run.bound_above(size - 1)
        else:
            run.bound_below(size, h)
    attach_recomputation(run)


def _bound_by_neighbours(run: Run[int], F: FunctionClass) -> None:
    """Try functions of the class as h, as many as ``MOST_WORK`` allows, and then the majority vote.

    A function that differs from h at just one point agrees with it on any set without that point.
    So a specifying set has all such points, or all but one if h is not in the class.
    """
    sides = len(F.points) * min(len(F.labels), len(F))
    require_memory(sides * (100 + len(F) // 8), "the table of this class")
    columns, whole = list(map(functions_by_label(F), ticking(F.points))), everything(F)
    vote = tuple(max(having, key=lambda y: having[y].bit_count()) for having in columns)
    tried = islice(F, MOST_WORK // (len(F.points) * (1 + len(F) // 64)))
    for h in ticking(chain(tried, [vote])):
        differing = [whole - having[y] for having, y in zip(columns, h)]
        once = twice = 0
        for functions in differing:
            once, twice = once | functions, twice | (once & functions)
        needed = sum(1 for functions in differing if functions & ~twice) - (once == whole)
        if needed > run.lower:
            run.bound_below(needed, h)


def _unspecified(run: Run[int], F: FunctionClass, size: int) -> Row | None:
    """A labelling with which two functions agree on each set of so many points, if there is one.

    It labels the points in order, and backtracks once a set of those labelled leaves at most one.
    Each subclass that such a set leaves is kept with the fewest points that leave it.
    """
    at = functions_by_label(F)
    pending: list[tuple[Row, int, dict[int, int]]] = [((), everything(F), {everything(F): 0})]
    while pending:
        run.tick()
        h, side, before = pending.pop()
        left = dict(before)
        for alive, used in before.items():
            if used < size and left.get(alive & side, size + 1) > used + 1:
                left[alive & side] = used + 1
        if all(alive & (alive - 1) for alive in left):
            if len(h) == len(F.points):
                return h
            require_memory(len(left) * len(F.points) * (100 + len(F) // 8), "this search")
            # A label that no function has there is no harder than any other. The commonest is
            # taken first.
            sides = sorted(at(F.points[len(h)]).items(), key=lambda item: item[1].bit_count())
            pending += [((*h, y), having, left) for y, having in sides]
    return None
