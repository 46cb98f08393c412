"""Extended teaching dimension, which bounds the number of membership queries on both sides."""

from collections.abc import Iterator
from itertools import chain, islice

from ...checkers.recursion import label_sets
from ...checkers.rowsets import everything, functions_by_label
from ...core.arguments import require_total
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.labels import Row
from ...core.quantities import quantity
from ...core.run import Run, ticking
from ...encodings.bitsets import members
from ..labelled_points import ANY_LABELS, attach_recomputation

MOST_WORK = 1 << 24
"""Word operations for each of the first bounds, which would else be quadratic in the class."""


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
    if not run.exact:
        _bound_by_greedy_queries(run, F)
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


def _bound_by_greedy_queries(run: Run[int], F: FunctionClass) -> None:
    """The depth of a decision tree that always asks at the point whose largest part is least.

    The points on the path that h takes leave at most one function, so they specify h.
    """
    columns, depth, work = label_sets(F), run.lower, 0
    useless = run.upper if run.target is None else run.next_question()
    pending = [(everything(F), 0)]
    while pending:
        run.tick()
        alive, asked = pending.pop()
        # Each question removes a function, so a small part cannot lead deeper.
        if asked + alive.bit_count() - 1 > depth:
            depth = max(depth, asked + 1)
            work += sum(map(len, columns)) * (1 + len(F) // 256)
            if depth >= useless or work > MOST_WORK:
                return
            best = min(columns, key=lambda sides: max((alive & side).bit_count() for side in sides))
            pending += ((alive & side, asked + 1) for side in best)
    run.bound_above(depth)


def _unspecified(run: Run[int], F: FunctionClass, size: int) -> Row | None:
    """A labelling with which two functions agree on each set of so many points, if there is one.

    Each point has a list of the labels that it may still take, and h takes the first of each. If a
    set specifies h, the answer differs from h there, and the search branches on the first point of
    the set at which it does. A label that no function has is no harder than any other.
    """
    columns = list(map(functions_by_label(F), ticking(F.points)))
    pending = [[sorted(having, key=lambda y: -having[y].bit_count()) for having in columns]]
    while pending:
        require_memory(8 * len(columns) * (len(pending) + 10 * size), "this search")
        labels = pending.pop()
        agreeing = [having[left[0]] for having, left in zip(columns, labels)]
        # A point with one label left makes no branch, so those are tried first.
        order = [(len(left) > 1, same.bit_count()) for left, same in zip(labels, agreeing)]
        points = sorted(range(len(columns)), key=order.__getitem__)
        if (found := _specifying_set(run, agreeing, everything(F), points, size)) is None:
            return tuple(left[0] for left in labels)
        for x in found:
            if len(labels[x]) > 1:
                pending.append([*labels[:x], labels[x][1:], *labels[x + 1 :]])
                labels[x] = labels[x][:1]
    return None


def _specifying_set(
    run: Run[int], agreeing: list[int], functions: int, points: list[int], size: int
) -> list[int] | None:
    """Up to ``size`` of these points that leave at most one of these two or more functions."""
    stack = [(-1, _branches(agreeing, functions, points, size))]
    while stack:
        run.tick()
        for x, alive, others in stack[-1][1]:
            if alive.bit_count() <= 1:
                return [*(chosen for chosen, _ in stack[1:]), x]
            if len(stack) < size:
                stack.append((x, _branches(agreeing, alive, others, size - len(stack))))
                break
        else:
            stack.pop()
    return None


def _branches(
    agreeing: list[int], alive: int, points: list[int], size: int
) -> Iterator[tuple[int, int, list[int]]]:
    """The points to try next, each with the functions and the points that it leaves.

    A specifying set removes one of any two functions, so it has a point at which one of them
    disagrees. Once such a point has been tried, the later branches do without it.
    """
    removed: dict[int, int] = {}
    once = twice = thrice = 0  # the functions that so many of the points remove, or more
    for x in points:
        if lost := alive & ~agreeing[x]:
            removed[x] = lost.bit_count()
            once, twice, thrice = once | lost, twice | (once & lost), thrice | (twice & lost)
    if sum(sorted(removed.values(), reverse=True)[:size]) < alive.bit_count() - 1:
        return
    hardest_first = (alive & ~once, once & ~twice, twice & ~thrice, thrice)
    f, g = islice(chain.from_iterable(map(members, hardest_first)), 2)
    pair, others = 1 << f | 1 << g, list(removed)
    for x in removed:
        if pair & ~agreeing[x]:
            others.remove(x)
            yield x, alive & agreeing[x], others
