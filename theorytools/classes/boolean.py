"""Boolean functions. The points are the 2^n tuples of n bits, in lexicographic order."""

from itertools import product
from math import factorial

import numpy as np

from ..core.arguments import read_flag
from ..core.function_class import FunctionClass
from ..core.numbers import whole_number
from .line import cube
from .tables import from_codes, power, require_table


def _on_bits(rows: np.ndarray, n: int) -> FunctionClass:
    """The class with these rows, on the tuples of n bits."""
    return from_codes(rows, product((0, 1), repeat=n))


def _read_bits(n: int, base: int, name: str) -> int:
    """The number of bits, for a class of about ``base ** n`` functions."""
    n = whole_number(n, "n")
    require_table(power(base, n) + 5 * n, power(2, n), f"{name}({n})")
    return n


def dictators(n: int) -> FunctionClass:
    """The n functions ``x[i]`` of n bits: n experts, with a point for each pattern of advice.

    >>> list(dictators(2))
    [(0, 0, 1, 1), (0, 1, 0, 1)]
    """
    n = _read_bits(n, 1, "dictators")
    return _on_bits(cube(n).codes.T, n)


def parities(n: int) -> FunctionClass:
    """The 2^n sums modulo 2 of a subset of n bits, with the empty sum and without negations.

    >>> list(parities(1)), parities(1).points
    ([(0, 0), (0, 1)], ((0,), (1,)))
    """
    n = _read_bits(n, 2, "parities")
    rows = np.zeros((1, 1), bool)
    for _ in range(n):  # a new first bit is left out of the sum, or added to it
        rows = np.block([[rows, rows], [rows, ~rows]])
    return _on_bits(rows, n)


def monomials(n: int, empty: bool = True) -> FunctionClass:
    """The 3^n conjunctions of bits and negated bits that can be true, and the constant 0.

    The conjunction of nothing is the constant 1. ``empty=False`` leaves out the constant 0.

    >>> len(monomials(2)), len(monomials(2, empty=False))
    (10, 9)
    """
    n, empty = _read_bits(n, 3, "monomials"), read_flag(empty, "empty")
    rows = np.ones((1, 1), np.int8)
    for _ in range(n):  # a new first bit is ignored, required to be 1, or required to be 0
        rows = np.kron(np.array([[1, 1], [0, 1], [1, 0]], np.int8), rows)
    return _on_bits(np.vstack((rows, 0 * rows[:1])) if empty else rows, n)


def decision_lists(n: int) -> FunctionClass:
    """The functions "if l1 then b1, else if l2 then b2, ..., else b" of n bits, of any length.

    Each test is one bit or its negation: these are Rivest's 1-decision lists.

    >>> [len(decision_lists(n)) for n in range(4)]
    [2, 4, 14, 96]
    """
    n = whole_number(n, "n")
    require_table(16 * power(2, n) * factorial(min(n, 100)), power(2, n), f"decision_lists({n})")
    rows = np.array([[0], [1]], np.int8)
    for bits in range(1, n + 1):
        # After its first test a list has no more use for that bit.
        longer = np.empty((bits, 2, 2, len(rows), 1 << bits), np.int8)
        for (bit, values), tested, answer in product(enumerate(cube(bits).codes.T), (0, 1), (0, 1)):
            longer[bit, tested, answer] = answer
            longer[bit, tested, answer][:, values != tested] = rows
        # Many lists give one function. Rows are compared as packed bytes, which is far faster.
        packed = np.packbits(longer.reshape(-1, 1 << bits), axis=1)
        kept = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True)[1]
        rows = longer.reshape(-1, 1 << bits)[kept]
    return _on_bits(rows, n)
