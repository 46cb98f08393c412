"""Teachers without clashes, as clauses."""

from collections.abc import Callable
from itertools import combinations, product
from math import comb

import numpy as np

from ..core.function_class import FunctionClass
from .formula import Block, Formula
from .lex_leader import Symmetry, lex_leader


class Teachers:
    """The teachers that show each function at ``size`` points at most.

    A function gets its variables when it first occurs in a pair. For the size 1 there is also the
    ``direct`` encoding, in which each function is shown at just one point, and each way to clash is
    a clause of its own. It is larger, and is refuted in far fewer conflicts.
    """

    def __init__(self, F: FunctionClass, size: int, direct: bool = False) -> None:
        self.codes, self.size, self.direct = F.codes, size, direct
        self.formula = Formula()
        self.shown: dict[int, Block] = {}
        self.pairs: list[tuple[int, int]] = []
        self.symmetries: list[Symmetry] = []

    def _lesson(self, row: int) -> Block:
        if row not in self.shown:
            self.shown[row] = self.formula.block(f"shown{row}", range(self.codes.shape[1]))
            literals = self.shown[row].values()
            if self.direct:  # an empty lesson can be padded, which causes no clash
                self.formula.add(literals)
                self.formula.clauses += ([-a, -b] for a, b in combinations(literals, 2))
            else:
                self.formula.at_most(self.size, literals)
        return self.shown[row]

    def keep_apart(self, f: int, g: int) -> None:
        """One of these two rows must be shown at a point where they differ."""
        lessons = self._lesson(f), self._lesson(g)
        differ = np.flatnonzero(self.codes[f] != self.codes[g]).tolist()
        self.formula.add(lesson[x] for lesson in lessons for x in differ)
        if self.direct:
            agree = np.flatnonzero(self.codes[f] == self.codes[g]).tolist()
            self.formula.clauses += ([-lessons[0][x], -lessons[1][y]] for x in agree for y in agree)
        self.pairs.append((f, g))

    def break_symmetry(self, symmetry: Symmetry) -> None:
        """The teacher must be no earlier than its image under this symmetry of the class."""
        rows, columns = symmetry
        cells = product(range(len(rows)), range(len(columns)))
        pairs = ((self._lesson(f)[x], self._lesson(rows[f])[columns[x]]) for f, x in cells)
        lex_leader(self.formula, pairs)
        self.symmetries.append(symmetry)


def samples_bound(functions: int, points: int, labels: int) -> int:
    """The least k with as many samples on k points as there are functions.

    Lessons can be padded to k points, and two functions with the same lesson clash.
    """
    return next(k for k in range(points + 1) if comb(points, k) * labels**k >= functions)


def counting_bound(F: FunctionClass, tick: Callable[[], None] = lambda: None) -> int:
    """A lower bound for a non-empty class, from the two counts that SAT solvers cannot make.

    Besides ``samples_bound``: among functions that differ only at x, all but one are shown at x.
    """
    width = len(F.labels).bit_length()  # each row becomes an integer, with so many bits per point
    rows = []
    for row in F.codes:
        rows.append(int.from_bytes(np.packbits(row[:, None] >> np.arange(width) & 1), "big"))
        tick()
    padding, shown = -len(F.points) * width % 8, 0
    for column in range(len(F.points)):
        # Rows that differ only in this column become equal once it is blanked out.
        blank = ((1 << width) - 1) << (padding + column * width)
        shown += len(rows) - len({row | blank for row in rows})
        tick()
    mean_rounded_up = -(-shown // len(F))
    return max(mean_rounded_up, samples_bound(len(F), len(F.points), len(F.labels)))
