"""What the writers for covers and packings share: a class, a tree and a scale in whole numbers."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product

from ..checkers.covering import Norm, On, as_tree
from ..checkers.packing import Sample, closeness
from ..core.function_class import FunctionClass
from ..core.labels import Row
from ..core.numbers import Rational
from ..core.roots import Scale
from ..core.tree import Signs, Tree
from .document import MOST_CELLS, Theorem
from .syntax import NotExportable, rational, term


class Grid:
    """The Lean names for a class on a tree, and a ``Metric.Grid`` (checkers/distances.lean).

    ``name`` is the class in Lean. The grid also holds the ``centres``' values.
    """

    def __init__(
        self,
        theorem: Theorem,
        name: str,
        F: FunctionClass,
        on: On,
        scale: Scale,
        p: Norm,
        centres: Iterable[Tree] = (),
    ) -> None:
        if isinstance(on, int):
            raise NotExportable("a quantity on the worst tree", "solve it on the witness's tree")
        self.theorem, self.name, self.F, self.z, self.p = theorem, name, F, as_tree(on), p
        self.scale = rational(scale, "the scale")
        if max(len(F), 1) << self.z.depth > MOST_CELLS:
            raise NotExportable(
                f"a tree of depth {self.z.depth}", "Lean would check each function on each path"
            )
        tree = theorem.levels(self.z.map(F.column))
        self.point = f"(Fin {len(F.points)})"
        self.place = f"{name} {theorem.given('z', f'Tree {self.point}', tree)} {self.z.depth}"
        norm = ".sup" if p == math.inf else f"(.l {p})"
        self.arguments = f"{self.place} {norm} {term(self.scale)}"
        values = {0, *F.labels}.union(*(centre.image for centre in centres))
        self.low = min(map(rational, values))
        self.unit = Fraction(1, math.lcm(*(y.denominator for y in (self.scale, *values))))
        self.close_on = closeness(F, scale, p)
        self._number = {f: i for i, f in enumerate(F)}

    def whole(self, y: Rational) -> int:
        return int((y - self.low) / self.unit)

    def numbers(self, functions: Iterable[Row]) -> list[int]:
        return [self._number[tuple(f)] for f in functions]

    @cached_property
    def fits(self) -> str:
        """A proof of ``Grid.Fits``. Each row is one number, with a digit for each point."""
        bits = max(map(self.whole, self.F.labels), default=0).bit_length()
        rows = [sum(self.whole(y) << bits * x for x, y in enumerate(f)) for f in self.F]
        packed = self.theorem.data("entries", "List Nat", term(rows))
        entry = f"Nat.mod (Nat.shiftRight ({packed}.getD i 0) (Nat.mul {bits} x)) {1 << bits}"
        fields = f"{term(self.low)}, {term(self.unit)}, {self.scale / self.unit}"
        grid = self.theorem.data(
            "grid", f"Metric.Grid {self.point}", f"⟨{fields}, fun i x => {entry}⟩"
        )
        return f"({self.theorem.decide} : {grid}.Fits {self.name} {term(self.scale)})"

    @cached_property
    def routes(self) -> dict[Sample, Signs]:
        """Each sequence of points along a path, with the signs of one such path."""
        return {self.z.along(signs): signs for signs in product((1, -1), repeat=self.z.depth)}

    def columns(self, route: Sample) -> list[int]:
        return [self.F.column(x) for x in route]


def booleans(signs: Sequence[int]) -> list[bool]:
    return [sign > 0 for sign in signs]
