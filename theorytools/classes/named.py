"""Particular classes from the literature."""

import re

import numpy as np

from ..core.function_class import FunctionClass
from ..core.numbers import whole_number
from .line import cube
from .tables import from_codes, power, require_table


def _rotations(*rows: str) -> FunctionClass:
    """The class of all cyclic shifts of these rows of digits."""
    digits = [[int(digit) for digit in row] for row in rows]
    return FunctionClass(row[shift:] + row[:shift] for row in digits for shift in range(len(row)))


def warmuth() -> FunctionClass:
    """The 10 rotations of 11000 and 01011, with VC dimension 2 and recursive teaching dimension 3.

    No class with fewer points or functions has the second above the first (Doliwa, Fan, Simon
    and Zilles, "Recursive teaching dimension, VC-dimension and sample compression").

    >>> len(warmuth())
    10
    """
    return _rotations("11000", "01011")


def chen_cheng_tang() -> FunctionClass:
    """100 functions on 12 points, with VC dimension 3 and recursive teaching dimension 5.

    They are the rotations of nine rows (Chen, Cheng and Tang, "On the recursive teaching
    dimension of VC classes").

    >>> len(chen_cheng_tang())
    100
    """
    return _rotations(
        *("000001010101", "000001110101", "000011010101", "000101110101", "000111010101"),
        *("001101010101", "001101110101", "010101110111", "011101110111"),
    )


def large_dual() -> FunctionClass:
    """A maximum class of 9 functions on 8 points, with VC dimension 1 and dual VC dimension 3.

    It meets Assouad's bound (Chase, Chornomaz, Hanneke, Moran and Yehudayoff, "Dual VC dimension
    obstructs sample compression by embeddings").

    >>> len(large_dual())
    9
    """
    rows = "01010101 11010101 10010101 01110101 01100101 01011101 01011001 01010111 01010110"
    return FunctionClass([int(digit) for digit in row] for row in rows.split())


def hexagon() -> FunctionClass:
    """The rows 12, 32, 34, 54, 56 and 16, with Natarajan dimension 1 and DS dimension 2.

    From Brukhim, Carmon, Dinur, Moran and Yehudayoff, "A characterization of multiclass
    learnability".

    >>> hexagon().labels
    (1, 2, 3, 4, 5, 6)
    """
    return FunctionClass([[1, 2], [3, 2], [3, 4], [5, 4], [5, 6], [1, 6]])


def punctured_cube() -> FunctionClass:
    """The cube on 12 points without three subcubes: VC dimension 10, and minimum degree 11.

    So no vertex of its one-inclusion graph has a degree of at most the VC dimension. Bousquet's
    database "Combinatorial Parameters" gives it from Rubinstein, Bartlett and Rubinstein,
    "Shifting: one-inclusion mistake bounds and sample compression".

    >>> len(punctured_cube())
    4048
    """
    removed = re.compile("....00110011|0011....1100|11001100....")
    rows = (f"{number:012b}" for number in range(2**12))
    return FunctionClass([row for row in rows if not removed.fullmatch(row)])


def cantor(n: int) -> FunctionClass:
    """For each set A of the n points, the function with the label A on A and a blank elsewhere.

    The label of A is the number whose binary digits are A's indicator, and the blank is 0. The
    Natarajan dimension is at most 1 and the graph dimension is n (Daniely, Sabato, Ben-David
    and Shalev-Shwartz, "Multiclass learnability and the ERM principle").

    >>> list(cantor(2))
    [(0, 0), (0, 1), (2, 0), (3, 3)]
    """
    n = whole_number(n, "n")
    require_table(power(2, n), 8 * n, f"cantor({n})")
    return from_codes(cube(n).codes * np.arange(1 << n)[:, None], top=(1 << n) - 1)
