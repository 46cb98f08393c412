"""The teaching dimensions of a total class that is yet to be chosen."""

from collections.abc import Iterator
from itertools import combinations
from math import comb

from .bitsets import members
from .formula import TRUE
from .unknown_class import Ladder, UnknownClass

SMALL_POOL = 1 << 8
"""Up to this many rows, ``recursive`` adds a clause that is optional, and costs gates."""


def _cells(F: UnknownClass, size: int) -> Iterator[int]:
    """For each sample on so many points that some row fits, the rows that fit it."""
    for chosen in combinations(F.sides, size):
        cells = [F.everything]
        for at_point in chosen:
            cells = [cell & side for cell in cells for side in at_point if cell & side]
        F.circuit.tick()
        yield from cells


def _lessons(F: UnknownClass, size: int) -> Iterator[tuple[int, int]]:
    """Each of the cells, with the literal for "two members are in it"."""
    gates, sides = F.circuit, [side for at_point in F.sides for side in at_point[1:]]
    samples = comb(len(F.points), size) * min(len(F.labels) ** size, len(F.members))
    F.require_gates(samples * len(sides), f"teaching sets of size {size}")
    for cell in _cells(F, size):
        gates.tick()
        # Two members are in it if some point parts those that are.
        cuts = (cell & side for side in sides)
        parted = ((F.some(cut), F.some(cell ^ cut)) for cut in cuts if cut not in (0, cell))
        yield cell, gates.any_of([gates.all_of(pair) for pair in parted])


def _all_need(F: UnknownClass, k: int) -> int:
    """The literal for "no member has a teaching set of fewer than k points"."""
    gates = F.circuit
    return gates.all_of([gates.any_of([-F.some(cell), two]) for cell, two in _lessons(F, k - 1)])


def best_case(F: UnknownClass) -> Ladder:
    return Ladder(range(len(F.points) + 1), lambda k: _all_need(F, k))


def worst_case(F: UnknownClass) -> Ladder:
    """It is k or more if some member shares each of its samples on k - 1 points with another."""

    def at_least(k: int) -> int:
        needs = [[member] for member in F.members]
        for cell, two in _lessons(F, k - 1):
            for row in members(cell):
                needs[row].append(two)
        return F.circuit.any_of([F.circuit.all_of(need) for need in needs])

    return Ladder(range(len(F.points) + 1), at_least)


def recursive(F: UnknownClass) -> Ladder:
    """A relaxation: each literal may be true only if the dimension is that large, and then can be.

    It may also be false although the dimension is that large. Every class thus has a model with
    the right literals, and a search that evaluates each model loses nothing.
    """
    gates, formula = F.circuit, F.circuit.formula

    def at_least(k: int) -> int:
        # The largest subclass in which all need k points has each symmetry of the class, so rows
        # that share a variable by symmetry share one here too.
        keys = [(member, row if member == TRUE else -1) for row, member in enumerate(F.members)]
        kept = {key: formula.variable() for key in dict.fromkeys(keys)}
        for (member, _), literal in kept.items():
            formula.implies(literal, member)
        core = UnknownClass(gates, F.codes, F.points, F.labels, [kept[key] for key in keys])
        reached = gates.any_of(kept.values())
        formula.add([_all_need(core, k)])  # which the empty subclass satisfies
        # These follow already, but they let a bound on what F shatters act on the subclass at once.
        cells = (cell for size in range(k) for cell in _cells(F, size))
        for inner, outer in dict.fromkeys((core.some(cell), F.some(cell)) for cell in cells):
            formula.implies(inner, outer)
        if len(F.members) <= SMALL_POOL:
            formula.implies([F.some(F.everything), _all_need(F, k)], reached)
        return reached

    return Ladder(range(len(F.points) + 1), at_least)
