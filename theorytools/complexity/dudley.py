"""The Dudley-type bound on sequential Rademacher complexity."""

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ..checkers.covering import as_tree
from ..checkers.entropy import entropy_integral
from ..core.arguments import read_tolerance, require_numeric, require_total
from ..core.errors import Undecided, Unfinished, brief
from ..core.function_class import FunctionClass
from ..core.interval import Interval
from ..core.quantities import quantity
from ..core.roots import Scale
from ..core.run import Run
from ..core.tree import Tree
from ..covers.covering.quantities import sequential_covering_number
from ..covers.scales import Unlisted
from ..model.enclosures import enclose
from .profiles import TOLERANCE, staircase


@quantity(
    claim="dudley",
    latex=r"\mathfrak{D}",
    symmetries=("points",),
    checker="entropy",
    certifies=lambda on, **_: () if isinstance(on, int) else ("upper",),
)
def dudley_bound(
    run: Run[Interval], F: FunctionClass, on: Tree | Sequence[Any] | int, tolerance: Any = TOLERANCE
) -> None:
    """The least value of ``4a + (12 / sqrt(n)) * integral from a to 1 of sqrt(ln N_2(s)) ds``.

    N_2 is the l2 covering number with free centres on ``on``, of depth n, and F maps into [-1, 1].
    This bounds the sequential Rademacher complexity (Rakhlin, Sridharan and Tewari, "Sequential
    complexities and uniform martingale laws of large numbers"). On a given tree the witness is a
    tuple of ``(scale, cover)`` pairs, which proves the upper side.

    >>> 1 in dudley_bound(tt.FunctionClass([[0], ["1/2"]]), 3)
    True
    """
    require_total(F, "dudley_bound")
    require_numeric(F, "dudley_bound")
    depth = on if isinstance(on, int) else as_tree(on).depth
    if not depth or not len(F):
        raise ValueError("dudley_bound needs a function and a depth of 1 or more; give both")
    if any(abs(y) > 1 for y in F.labels):
        raise ValueError(f"the labels are {brief(F.labels)}; scale them into [-1, 1], as in c * F")
    run.tolerance = width = read_tolerance(tolerance)
    run.bound_below(0)
    run.bound_above(4)
    # N_2 never rises, so the best a is where the integrand falls to 4, and the value is the
    # integral of the smaller of the two. Sizes from e^(n/9) up need not be told apart.
    many = math.ceil(enclose("exp", Fraction(min(depth, 400), 9), 20).upper)
    covers: dict[Any, Any] = {}

    def bounds(scale: Scale) -> tuple[int, int]:
        # Even a search with no time left reads the whole class.
        with suppress(Undecided, Unfinished):
            if run.remaining() and sequential_covering_number.at_least(many, F, on, scale, 2):
                return many, many
        if not run.remaining():
            return 1, many
        found = sequential_covering_number.solve(F, on, scale, 2)
        if found.witness is not None and found.upper < many:
            covers[scale] = found.witness
        return min(found.lower, many), min(found.upper, many)

    steps: Any = staircase(run, bounds, Unlisted(1), Fraction(width, 8))
    if not run.remaining():  # the steps are rough, and many digits would only take time
        width = max(width, read_tolerance(TOLERANCE))
    lower = entropy_integral([(step.start, step.lower) for step in steps], depth, width).lower
    sizes = [(step.start, step.upper) for step in steps if step.upper < many]
    if not isinstance(on, int):
        run.witness = tuple((scale, covers[scale]) for scale, _ in sizes if scale in covers)
        sizes = [(scale, len(cover)) for scale, cover in run.witness]
    run.bound_above(entropy_integral(sizes, depth, width).upper)
    run.bound_below(lower)
