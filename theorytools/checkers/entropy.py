"""The entropy integral of the Dudley-type bound, and the check of its upper side."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from ..core.function_class import FunctionClass
from ..core.interval import Interval
from ..core.numbers import Rational, rational
from ..core.result import Proved, Result, require
from ..core.tree import Tree
from ..model.enclosures import enclose
from .covering import as_tree, is_cover
from .packing import Sample


def entropy_integral(
    sizes: Sequence[tuple[Rational, int]], depth: int, tolerance: Rational
) -> Interval:
    """The integral over [0, 1] of ``min(4, 12 sqrt(ln N / depth))``, to well within the tolerance.

    N is each size from its scale up to the next scale, and infinite below the first.
    """
    # A decimal digit is over three bits; six more digits absorb the factors and the sum.
    digits = 6 + math.ceil(1 / Fraction(tolerance)).bit_length() // 3
    ends = [*(min(scale, 1) for scale, _ in sizes), 1]
    total = Interval.of(4 * ends[0])
    for (_, size), start, end in zip(sizes, ends, ends[1:]):
        height = 12 * enclose("sqrt", enclose("ln", size, digits) / depth, digits)
        total += Interval(min(height.lower, 4), min(height.upper, 4)) * (end - start)
    return total


def check_dudley_bound(
    result: Result[Any], F: FunctionClass, on: Tree | Sample, tolerance: object
) -> Proved:
    """A cover at one scale is a cover at every larger one."""
    if result.witness is None:
        return Proved()
    sizes = [(rational(scale), len(cover)) for scale, cover in result.witness]
    require(all(a[0] < b[0] for a, b in pairwise(sizes)), "the scales must rise")
    for scale, cover in result.witness:
        require(is_cover(F, on, cover, scale, 2), f"the witness has no cover at scale {scale}")
    return Proved(upper=entropy_integral(sizes, as_tree(on).depth, rational(tolerance)).upper)
