"""CNF formulas whose variables come in named blocks.

Building is deterministic, so a proof checker can rebuild a formula from the same input and
check a saved proof against it. A proof names clauses by their position, so a change to the clauses
that any builder makes, or to their order, breaks the proofs that users have saved.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import Any

Block = dict[Any, int]

TRUE, FALSE = 1, -1
"""Variable 1 is true in every formula, so that a constant can stand wherever a literal can."""


class Formula:
    """A growing list of clauses. Literals are non-zero Python integers, as in DIMACS.

    >>> formula = Formula()
    >>> chosen = formula.block("chosen", "abc")
    >>> formula.implies(chosen["a"], [chosen["b"], chosen["c"]])
    >>> formula.clauses[-1]
    [-2, 3, 4]
    """

    def __init__(self) -> None:
        self.variables = 1
        self.clauses: list[list[int]] = [[TRUE]]
        self.blocks: list[tuple[str, Block]] = []

    def variable(self) -> int:
        """A new variable without a name."""
        self.variables += 1
        return self.variables

    def block(self, name: str, *axes: Iterable[Any]) -> Block:
        """A new variable for each key of one axis, or each tuple of keys of several."""
        keys = axes[0] if len(axes) == 1 else product(*axes)
        block = {key: self.variable() for key in keys}
        self.blocks.append((name, block))
        return block

    def names(self) -> Iterator[tuple[int, str]]:
        """Each named variable with its name, such as ``chosen['a']``."""
        for name, block in self.blocks:
            yield from ((variable, f"{name}[{key!r}]") for key, variable in block.items())

    def add(self, literals: Iterable[int]) -> None:
        """Require at least one of these."""
        clause = [literal for literal in literals if literal != FALSE]
        if TRUE not in clause:
            self.clauses.append(clause or [FALSE])

    def implies(self, premises: int | Iterable[int], conclusions: int | Iterable[int]) -> None:
        """If all of the premises hold, then at least one of the conclusions does."""
        self.add([*(-literal for literal in _listed(premises)), *_listed(conclusions)])

    def any_of(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly when one of these is."""
        options = list(dict.fromkeys(literal for literal in literals if literal != FALSE))
        if TRUE in options:
            return TRUE
        if len(options) <= 1:
            return options[0] if options else FALSE
        some = self.variable()
        self.clauses += [[-some, *options], *([-literal, some] for literal in options)]
        return some

    def all_of(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly when all of these are."""
        return -self.any_of(-literal for literal in literals)

    def counter(self, literals: Iterable[int], limit: int) -> list[int]:
        """Literals 0 to ``limit``: the k-th is true exactly when k or more of these are."""
        counts = self._totalizer(list(literals), limit)
        return counts + [FALSE] * (limit + 1 - len(counts))

    def _totalizer(self, literals: list[int], limit: int) -> list[int]:
        """Bailleux and Boufkhad's totalizer: count each half in unary, and add the two counts."""
        if len(literals) <= 1:
            return [TRUE, *literals][: limit + 1]
        half = len(literals) // 2
        left, right = (
            self._totalizer(literals[:half], limit),
            self._totalizer(literals[half:], limit),
        )
        total = [TRUE, *(self.variable() for _ in range(min(len(literals), limit)))]
        for i, j in product(range(len(left)), range(len(right))):
            # At least i and at least j make at least i + j; at most i and j make at most i + j.
            if 0 < i + j < len(total):
                self.implies([left[i], right[j]], total[i + j])
            if i + j + 1 < len(total):
                self.implies(total[i + j + 1], [*left[i + 1 : i + 2], *right[j + 1 : j + 2]])
        return total

    def at_most(self, bound: int, literals: Iterable[int]) -> None:
        literals = list(literals)
        if bound == 1 and len(literals) <= 8:  # so few pairs take fewer clauses than a counter
            for a, b in combinations(literals, 2):
                self.add([-a, -b])
        elif bound < len(literals):
            self.add([-self.counter(literals, bound + 1)[-1]] if bound >= 0 else [])

    def at_least(self, bound: int, literals: Iterable[int]) -> None:
        literals = list(literals)
        if bound > 0:
            self.add([self.counter(literals, bound)[-1]] if bound <= len(literals) else [])

    def no_later(self, first: Sequence[int], second: Sequence[int]) -> None:
        """Require ``first <= second`` in dictionary order, with false before true."""
        equal_so_far = TRUE
        for a, b in zip(first, second, strict=True):
            if a != b:
                self.implies([equal_so_far, a], b)
                still_equal = self.variable()
                self.implies([equal_so_far, a], still_equal)
                self.implies([equal_so_far, -b], still_equal)
                equal_so_far = still_equal


def _listed(literals: int | Iterable[int]) -> Iterable[int]:
    return [literals] if isinstance(literals, int) else literals
