"""The cells of a central arrangement of hyperplanes, in exact integer arithmetic.

The method is deletion and restriction, as in Zaslavsky's count of the cells: hyperplane k cuts one
old cell in two for each cell that the earlier hyperplanes make inside it. So the recursion has
about as many calls as there are cells, whatever is parallel or concurrent, and solves no LP.
"""

import random
from collections.abc import Sequence
from fractions import Fraction
from math import comb, isqrt, prod
from typing import NamedTuple

import numpy as np
from flint import fmpz_mat

from ..core.numbers import Rational, common_denominator, primitive
from .subsets import DESCENTS, fits, members, require_size, subset


def cells(vectors: Sequence[Sequence[Rational]], name: str, both_signs: bool = True) -> list[int]:
    """The subsets ``{i : w . vectors[i] > 0}``, over all w with no product equal to 0.

    No vector may be 0. Without ``both_signs``, only the subsets that have vector 0 are given.
    """
    rows = [primitive(common_denominator(vector)[0]) for vector in vectors]
    n, rank, copies = len(rows), fmpz_mat(rows).rank(), 1 + both_signs
    # These count pairs of opposite cells. The most is Cover's count, for general position. For
    # the least: a basis makes 2^rank cells, and each other hyperplane cuts 2^(rank-1) or more.
    distinct = len({max(row, tuple(-a for a in row)) for row in rows})
    least, most = (distinct - rank + 2 << rank) // 4, _general_position(distinct, rank)
    require_size(copies * least, n, name, "at least", copies * most)
    arrangement = _Arrangement(_independent_columns(rows, rank), name, copies)
    if not fits(copies * most, n):
        rng = random.Random(0)
        estimate = sum(arrangement.estimate(rng) for _ in range(DESCENTS)) // DESCENTS
        require_size(copies * estimate, n, name, "about")
    everything = arrangement.whole.support
    found = arrangement.cells(arrangement.whole, everything)
    return found + [cell ^ everything for cell in found] if both_signs else found


def _general_position(hyperplanes: int, rank: int) -> int:
    """How many pairs of opposite cells there are in general position."""
    return sum(comb(hyperplanes - 1, i) for i in range(rank)) if hyperplanes else 1


def _independent_columns(rows: list[tuple[int, ...]], rank: int) -> list[list[int]]:
    """The matrix cut down to a basis of its columns, which has the same sign vectors."""
    echelon = fmpz_mat(rows).rref()[0]
    pivots = [next(j for j in range(len(rows[0])) if echelon[i, j]) for i in range(rank)]
    return [[row[j] for j in pivots] for row in rows]


class _Flat(NamedTuple):
    """An intersection of hyperplanes, with a basis w_1, w_2, ...

    ``columns[j]`` packs the products of w_j with all the vectors. ``support`` is the subset of the
    hyperplanes that do not contain the flat, and ``positive`` of those that are positive at its
    generic point w_1 + eps w_2 + eps^2 w_3 + ... ``pivot`` is the last one of the elimination.
    """

    columns: list[int]
    pivot: int
    support: int
    positive: int


class _Arrangement:
    """A column is one integer, the sum of ``entry[i] << width * i``, so it is combined at once."""

    def __init__(self, rows: list[list[int]], name: str, copies: int) -> None:
        self.n, self.name, self.copies = len(rows), name, copies
        # In Bareiss's elimination every entry is a minor, which Hadamard's inequality bounds.
        squares = sorted(sum(a * a for a in row) for row in rows)[-len(rows[0]) :]
        self.bytes = (isqrt(prod(squares)) + 1).bit_length() // 8 + 1
        if self.bytes < 8:  # NumPy unpacks 1, 2, 4 or 8 bytes
            self.bytes = 1 << (self.bytes - 1).bit_length()
        self.width = 8 * self.bytes
        self.half = 1 << self.width - 1
        self.ones = self._packed([1] * self.n)
        # Adding this makes every entry positive, with its top bit set if it was 0 or more.
        self.bias = self.ones * self.half
        columns = [self._packed([a + self.half for a in c]) - self.bias for c in zip(*rows)]
        self.whole = self._flat(columns, 1)
        self.bits = [subset([i]) for i in range(self.n)]
        self.planes: dict[int, tuple[int, list[int]]] = {}

    def _packed(self, entries: list[int]) -> int:
        return int.from_bytes(b"".join(a.to_bytes(self.bytes, "little") for a in entries), "little")

    def _unpacked(self, column: int) -> list[int]:
        # Flipping the top bit of a biased entry gives its two's complement.
        data = (column + self.bias ^ self.bias).to_bytes(self.n * self.bytes, "little")
        if self.bytes <= 8:
            return np.frombuffer(data, f"<i{self.bytes}").tolist()
        starts = range(0, len(data), self.bytes)
        return [int.from_bytes(data[at : at + self.bytes], "little", signed=True) for at in starts]

    def _subset(self, top_bits: int) -> int:
        data = top_bits.to_bytes(self.n * self.bytes, "little")
        return int.from_bytes(data[self.bytes - 1 :: self.bytes], "little") >> 7

    def _flat(self, columns: list[int], pivot: int) -> _Flat:
        bias = zero = self.bias
        positive = 0
        for column in columns:
            biased = column + bias
            above = (biased - self.ones) & zero
            positive |= above
            zero = biased & zero ^ above
            if not zero:
                break
        return _Flat(columns, pivot, self._subset(bias ^ zero), self._subset(positive))

    def _restricted(self, flat: _Flat, k: int) -> _Flat:
        """The intersection of a flat with hyperplane k, which does not contain it."""
        shift, half, bias = self.width * k, self.half, self.bias
        entries = [((column + bias) >> shift & 2 * half - 1) - half for column in flat.columns]
        at = 0
        while not entries[at]:
            at += 1
        columns = flat.columns.copy()
        pivot, chosen = entries.pop(at), columns.pop(at)
        # Each entry is divisible by the previous pivot, and so the packed integer is.
        columns = [(pivot * c - a * chosen) // flat.pivot for a, c in zip(entries, columns)]
        return self._flat(columns, pivot)

    def cells(self, flat: _Flat, cutting: int) -> list[int]:
        """The cells that the subset ``cutting`` make in the flat, where the first is positive.

        A cell is given by the subset of all the hyperplanes that are positive at a generic point.
        """
        support = flat.support
        cutting &= support
        first = cutting & -cutting
        rest = cutting ^ first
        start = flat.positive if flat.positive & first else flat.positive ^ support
        if not rest or len(flat.columns) == 1:
            return [start]
        if len(flat.columns) == 2:
            return self._cells_in_plane(flat, cutting, first)
        found = {start & cutting: start}
        while rest:
            bit = rest & -rest
            inner = self._restricted(flat, bit.bit_length() // 8)
            equal = support ^ inner.support  # the hyperplanes that meet the flat where this does
            rest &= ~equal
            if equal & first:
                continue
            # A small step off the hyperplane, towards the flat's generic point or away from it,
            # changes only the signs that were 0. One of the two cells is new.
            inside = self.cells(inner, cutting & bit - 1)
            for step in (equal & start, equal & ~start):
                for cell in inside:
                    cell |= step
                    found[cell & cutting] = cell
            if len(found) > 1000:
                require_size(self.copies * len(found), self.n, self.name, "at least")
        return list(found.values())

    def _cells_in_plane(self, flat: _Flat, cutting: int, first: int) -> list[int]:
        """The same for a flat of dimension 2, by turning a point through half a circle."""
        cell, crossings = self.planes.get(flat.support) or self._crossings(flat)
        found = []
        for crossed in crossings:
            cell ^= crossed
            if crossed & cutting:
                found.append(cell if cell & first else cell ^ flat.support)
        return found

    def _crossings(self, flat: _Flat) -> tuple[int, list[int]]:
        """The signs of t w_2 - w_1 for t far below 0, and the subsets that change as t rises."""
        start = level = 0
        at_slope: dict[int, int] = {}
        # Different slopes a/b differ by more than 2^-shift, so their keys differ too.
        shift = 2 * self.width
        for bit, a, b in zip(self.bits, *map(self._unpacked, flat.columns)):
            if b:
                slope = (a << shift) // b
                at_slope[slope] = at_slope.get(slope, 0) | bit
            elif a:
                level |= bit  # these change as the point passes w_2
            if (b or a) < 0:
                start |= bit
        turn = start, [*map(at_slope.__getitem__, sorted(at_slope)), level]
        if self.n - flat.support.bit_count() > len(self.whole.columns) - 2:
            self.planes[flat.support] = turn  # only a degenerate flat is reached again
        return turn

    def estimate(self, rng: random.Random) -> int:
        """Knuth's estimate of the number of pairs, from one random path down the recursion.

        A call is drawn in proportion to its size in general position, so there it is exact.
        """
        flat, cutting, weight = self.whole, members(self.whole.support), Fraction(1)
        while cutting and len(flat.columns) > 1:
            sizes = [_general_position(at, len(flat.columns) - 1) for at in range(len(cutting))]
            (at,) = rng.choices(range(len(cutting)), sizes)
            weight *= Fraction(sum(sizes), sizes[at])
            flat, cutting = self._restricted(flat, cutting[at]), cutting[:at]
            if not set(members(flat.support)).issuperset(cutting):
                return 0  # an earlier hyperplane meets the flat in the same place
        return round(weight)
