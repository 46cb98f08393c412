"""Sets of small numbers as Python integers."""

from collections.abc import Iterator
from typing import Any

import numpy as np


def as_set(flags: Any) -> int:
    """The positions of the true flags."""
    return int.from_bytes(np.packbits(np.asarray(flags, bool), bitorder="little"), "little")


def members(bits: int) -> Iterator[int]:
    """The positions of the ones, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
