"""Hitting sets of a given size."""

from collections.abc import Hashable, Sequence

from .formula import Formula


def hitting_formula(sets: Sequence[Sequence[Hashable]], size: int) -> Formula:
    """It has a model if some ``size`` elements or fewer meet every set."""
    formula = Formula()
    chosen = formula.block("chosen", dict.fromkeys(x for members in sets for x in members))
    for members in sets:
        formula.add(chosen[x] for x in members)
    formula.at_most(size, chosen.values())
    return formula
