"""Symmetry breaking by lex-leader clauses.

They are from Crawford, Ginsberg, Luks and Roy, "Symmetry-breaking predicates for search problems".
List some variables in a fixed order. Of the solutions in one orbit, that whose list is last in
dictionary order is no earlier than any of its images. So requiring this, for any of the symmetries,
keeps a solution if there is one. All symmetries must use the same list. Taking the last suits
variables that are mostly false: if the first is false, so is its whole orbit.
"""

from collections.abc import Iterable
from itertools import islice

from .formula import Formula

Symmetry = tuple[tuple[int, ...], tuple[int, ...]]
"""The images of a table's rows, and of its columns. The values may be renamed in each column."""

COMPARED = 64
"""Only so many places are compared, since later ones seldom decide. Saved proofs depend on it."""


def lex_leader(formula: Formula, pairs: Iterable[tuple[int, int]]) -> None:
    """Compare a solution with its image. Each variable of the list is paired with its image."""
    moved = list(islice(((a, b) for a, b in pairs if a != b), COMPARED))
    formula.no_later([b for _, b in moved], [a for a, _ in moved])
