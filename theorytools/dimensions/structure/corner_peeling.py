"""Corners, and corner peelings by backtracking.

A function is a corner just if the cube that all its edges span lies in the class. The search takes
away each corner in turn, and remembers the subclasses from which no peeling goes on.
"""

from typing import Any

from ...checkers.structure import AllCases, cube
from ...core.config import settings
from ...core.function_class import FunctionClass
from ...core.labels import Row
from ...core.quantities import quantity
from ...core.run import Run, ticking
from .cubes import bits_of, read_rows, rises
from .quantities import begin


class _Peeler:
    """A class from which corners are taken and put back. Sets of rows are integers."""

    def __init__(self, run: Run[Any], F: FunctionClass) -> None:
        self.run, self.rows = run, read_rows(run, F)
        self.number = {f: number for number, f in enumerate(self.rows)}
        # For each function that is left, the columns at which it has a neighbour that is left.
        self.edges = dict.fromkeys(self.rows, 0)
        for f, columns in rises(run, self.rows).items():
            self.edges[f] |= columns
            for x in bits_of(columns):
                self.edges[f | x] |= x
            run.tick()
        self.left = (1 << len(self.rows)) - 1
        self.corners = sum(1 << n for n, f in enumerate(self.rows) if self._is_corner(f))

    def _is_corner(self, f: int) -> bool:
        self.run.tick()
        free = self.edges.get(f)
        return free is not None and all(map(self.edges.__contains__, cube(f, free)))

    def toggle(self, number: int, free: int) -> None:
        """Take away, or put back, the corner with this row number and these edges."""
        f = self.rows[number]
        if self.edges.pop(f, None) is None:
            self.edges[f] = free
        for x in bits_of(free):
            self.edges[f ^ x] ^= x
        self.left ^= 1 << number
        # Every cube that has a corner lies within its maximal one, so nothing else changes.
        for g in cube(f, free):
            if self._is_corner(g) != bool(self.corners >> self.number[g] & 1):
                self.corners ^= 1 << self.number[g]


def corners(F: FunctionClass) -> list[Row]:
    """The functions of a binary class that lie in just one maximal cube of it.

    A cube is a subclass that takes every pattern on some points and is constant on the others.

    >>> corners(tt.classes.thresholds(2))
    [(0, 0), (1, 1)]
    """
    with Run[None]("corners") as run:
        run.status = "listing"
        found = _Peeler(run, F).corners
    return list(F.take(row.bit_length() - 1 for row in bits_of(found)))


@quantity(
    latex=r"\text{peelable}", symmetries=("points", "flip"), checker="structure", always_finite=True
)
def has_corner_peeling(run: Run[bool], F: FunctionClass) -> None:
    """Whether F has an order in which each function is a corner of itself and the later ones.

    Some maximum classes have none (Chalopin, Chepoi, Moran and Warmuth, "Unlabeled sample
    compression schemes and corner peelings for ample and maximum classes"). F need not be ample
    here, and a function without neighbours is a corner. The witness is the order.

    >>> has_corner_peeling.solve(tt.classes.thresholds(2)).witness
    ((0, 0), (0, 1), (1, 1))
    """
    begin(run, F)
    peeler = _Peeler(run, F)
    first = 0  # the rows before it have been tried at this node
    taken: list[tuple[int, int]] = []  # each corner's row number and edges
    dead_ends: set[int] = set()
    while peeler.left:
        choices = 0 if peeler.left in dead_ends else peeler.corners >> first
        if choices:
            number = first + (choices & -choices).bit_length() - 1
            taken.append((number, peeler.edges[peeler.rows[number]]))
            peeler.toggle(*taken[-1])
            first = 0
        elif taken:
            if len(dead_ends) * (len(F) // 7 + 100) > settings.memory:
                dead_ends.clear()
            dead_ends.add(peeler.left)
            number, free = taken.pop()
            peeler.toggle(number, free)
            # Taking a function with at most one neighbour first spoils no peeling, so if that
            # has failed, the other choices fail too.
            first = number + 1 if free & (free - 1) else len(F)
        else:
            run.exactly(False)
            run.proof = AllCases() if run.certify else None
            return
    run.exactly(True)
    if run.wants_witness:
        run.witness = tuple(ticking(F.take(number for number, _ in taken)))
