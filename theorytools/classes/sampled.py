"""Seeded random classes."""

import numpy as np

from ..core.config import require_memory
from ..core.function_class import FunctionClass
from ..core.numbers import Rational, rational, whole_number
from .tables import from_codes


def _source(
    functions: int, points: int, seed: int
) -> tuple[np.random.RandomState, tuple[int, int]]:
    """The generator for this seed, and the shape of the table, once both are checked."""
    shape = whole_number(functions, "functions"), whole_number(points, "points")
    require_memory(10 * (shape[0] + 4) * (shape[1] + 4), f"a random {functions} x {points} table")
    if (seed := whole_number(seed, "seed")) >= 1 << 32:
        raise ValueError(f"seed is {seed}; give a whole number below 2^32")
    # NumPy keeps the stream of RandomState, unlike that of Generator, the same in every release.
    return np.random.RandomState(seed), shape


def random(
    functions: int, points: int, density: Rational | float | str = "1/2", seed: int = 0
) -> FunctionClass:
    """So many 0/1 rows, each cell being 1 with probability ``density``, independently.

    Equal rows merge, so the class may be smaller. A seed gives the same class on every machine.

    >>> len(random(100, 2))
    4
    """
    chance = rational(density, "density")
    if not 0 <= chance <= 1:
        raise ValueError(f"density is {chance}; give a probability from 0 to 1")
    source, shape = _source(functions, points, seed)
    return from_codes(source.random_sample(shape) < float(chance), distinct=False)


def random_valued(functions: int, points: int, top: int, seed: int = 0) -> FunctionClass:
    """So many rows, each cell being uniform on ``0..top``, independently. Equal rows merge.

    >>> random_valued(5, 3, top=2).labels
    (0, 1, 2)
    """
    top = whole_number(top, "top")
    require_memory(40 * top, f"the labels 0..{top}")
    source, shape = _source(functions, points, seed)
    return from_codes(source.randint(0, top + 1, shape, np.int64), top=top, distinct=False)
