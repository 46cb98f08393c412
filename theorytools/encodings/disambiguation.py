"""Filling in a partial binary class so that given trees are not shattered."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..core.config import require_memory
from ..core.function_class import FunctionClass
from ..core.labels import UNDEFINED
from ..core.tree import Tree
from .bitsets import as_set, members
from .formula import FALSE, TRUE, Formula

Example = tuple[int, int]
"""A column and a sign."""


class _Fit(NamedTuple):
    """How the functions stand to an example."""

    wrong: list[int]  # for each function, the literal that it has the other sign
    may_fit: int  # these two are sets of functions
    fits: int


class Filling:
    """Models of ``formula`` fill each ``STAR``. ``high[i, j]``: function i is 1 at point j.

    A ``short`` formula has the same fillings, and no clause for a path that F already follows.
    Saved proofs refer to the long one.
    """

    def __init__(
        self, F: FunctionClass, tick: Callable[[], object] = lambda: None, short: bool = False
    ) -> None:
        self.F, self.formula, self._tick, self._short = F, Formula(), tick, short
        blank = F.codes == UNDEFINED
        require_memory(9 * blank.size, "filling in this class")
        self.high = np.where(F.codes > 0, TRUE, FALSE)
        first = self.formula.variables + 1
        self.formula.variables += int(blank.sum())
        self.high[blank] = np.arange(first, self.formula.variables + 1)
        self._missed: dict[frozenset[Example], int] = {}
        self._examples: dict[Example, _Fit] = {}

    def forbid(self, tree: Tree) -> None:
        """Require that no function follows some path of this tree of points."""
        everything = (1 << len(self.F)) - 1
        self.formula.add(list(self._paths(tree, frozenset(), everything, everything)))

    def _paths(self, tree: Tree, sample: frozenset[Example], may: int, does: int) -> Iterator[int]:
        """A literal for each path below a sample, which these functions may fit, and do fit."""
        if not tree.depth:
            self._tick()
            yield FALSE if self._short and does else self._missing(sample, may)
            return
        column = self.F.column(tree.root)
        for example, child in ((column, -1), tree.left), ((column, 1), tree.right):
            _, able, sure = self._fit(example)
            yield from self._paths(child, sample | {example}, may & able, does & sure)

    def _fit(self, example: Example) -> _Fit:
        if example not in self._examples:
            wrong = -example[1] * self.high[:, example[0]]
            fit = _Fit(wrong.tolist(), as_set(wrong != TRUE), as_set(wrong == FALSE))
            self._examples[example] = fit
        return self._examples[example]

    def _missing(self, sample: frozenset[Example], may: int) -> int:
        """A literal that says that each function that may fit the sample is wrong on it."""
        if sample not in self._missed:
            missed = self._missed[sample] = self.formula.variable()
            clauses = len(self.formula.clauses) + may.bit_count()
            held = (clauses + 4 * len(self._missed)) * (100 + 40 * len(sample))
            held += 40 * len(self._examples) * len(self.F)
            require_memory(held, "the clauses that keep this class from shattering")
            wrong = [self._examples[example].wrong for example in sorted(sample)]
            for f in members(may):
                self.formula.clauses.append([-missed, *[w[f] for w in wrong if w[f] != FALSE]])
        return self._missed[sample]
