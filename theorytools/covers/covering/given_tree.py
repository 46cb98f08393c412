"""The least cover on one tree, by the search that suits the norm and the kind of centres."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from ...checkers.cover_numbers import ConflictingRequirements
from ...core.numbers import Rational
from ...core.roots import Scale
from ...core.run import Run, Stop
from ..packing.given_tree import Incumbent, start_greedily
from ..paths import View
from ..zero_cover.given_tree import ZeroCoverRecursion
from .l1_l2 import l1_l2_cover
from .proper import projections, proper_cover
from .sup_norm import sup_norm_cover

# Up to so many functions times nodes, a cover is built without checking the deadline. Past it,
# cheap bounds come before the exact search, so that a timeout still leaves some.
QUICK_CELLS = 1 << 14


def least_cover(run: Run[int], view: View, scale: Scale, p: int | float, proper: bool) -> None:
    """Report bounds, with a tuple of trees as the witness. It returns if the run is stopped."""
    size = len(view)
    with suppress(Stop):
        _search(run, view, scale, p, proper)
    # The projections are a cover. They are listed only if nothing better has been found.
    if run.wants_witness and run.witness is None and run.upper == size:
        trees, slow = [], size * len(view.tree.nodes()) > QUICK_CELLS
        with suppress(Stop):
            for tree in projections(view, range(size)):
                if slow:
                    run.tick()
                trees.append(tree)
            run.witness = tuple(trees)


def _search(run: Run[int], view: View, scale: Scale, p: int | float, proper: bool) -> None:
    # At scale 0 every norm asks for equality.
    size, uniform = len(view), p == math.inf or scale == 0
    run.bound_above(size)
    run.bound_below(min(size, 1))
    packing = Incumbent(found=lambda found: run.bound_below(found.size))
    quick_cells = QUICK_CELLS if uniform else QUICK_CELLS // 16
    if size > 1 and size * len(view.tree.nodes()) > quick_cells:
        # By the triangle inequality, no centre serves two functions over twice the scale apart.
        start_greedily(run, view, 2 * scale, p, packing)
        if not proper:
            _by_rounding(run, view, scale)
    apart = packing.projections or list(range(min(size, 1)))
    if run.exact:
        prove = None
    elif proper:
        prove = proper_cover(run, view, scale, p)
    elif uniform:
        prove = sup_norm_cover(run, view, scale)
    else:
        prove = l1_l2_cover(run, view, scale, int(p))
    if run.certify and prove is not None and run.lower > len(apart):
        run.proof = prove()
    elif run.certify:
        run.proof = ConflictingRequirements(
            tuple((f, (-1,) * view.depth) for f in view.functions(apart))
        )


def _by_rounding(run: Run[int], view: View, scale: Scale) -> None:
    """A quick upper bound: a 0-cover of the class with its labels rounded by at most the scale."""
    labels = view.F.labels
    centres: dict[Rational, Rational] = {}
    for window in windows(view.labels.tolist(), view.limit(2 * scale, math.inf)):
        middle = Fraction(labels[window[0]] + labels[window[-1]], 2)
        centres.update((labels[code], middle) for code in window)
    restricted = view.F.restrict(view.points)
    run.tick()
    rounded = restricted.map(centres)
    run.tick()
    zero_cover = ZeroCoverRecursion(run, View(rounded, view.tree))
    if zero_cover.count < run.upper:
        run.bound_above(zero_cover.count, zero_cover.cover(run) if run.wants_witness else None)


def windows(values: list[int], width: int) -> Iterator[range]:
    """The positions of some sorted values, in the fewest runs that span at most ``width``."""
    start = 0
    while start < len(values):
        end = bisect_right(values, values[start] + width)
        yield range(start, end)
        start = end
