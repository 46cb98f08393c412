"""Whether a binary class that is yet to be chosen is ample."""

from collections.abc import Iterator

from .bitsets import members
from .unknown_class import Ladder, UnknownClass

MOST_ROWS = 1 << 11
"""Of the pool. All functions on n points have 3^n cubes, and each takes a gate."""

Cubes = dict[int, int]
"""For the least function of each cube on one set of points, the literal "the class has the cube".
Functions and sets are integers, with bit x for column x."""


def _next_cubes(F: UnknownClass, level: dict[int, Cubes]) -> Iterator[tuple[int, Cubes]]:
    """Each set that is one of ``level`` and a later point, with the pool's cubes on it."""
    for free, cubes in level.items():
        for x in range(free.bit_length(), len(F.points)):
            F.circuit.tick()
            wider = free | 1 << x
            bases = (f for f in cubes if not f >> x & 1 and f | 1 << x in cubes)
            # Two facets would do. With all of them, the cubes of one orbit share their gate.
            sides = [(1 << y, end << y) for y in members(wider) for end in (0, 1)]
            facets = {f: [level[wider ^ bit][f | end] for bit, end in sides] for f in bases}
            yield wider, {f: F.circuit.all_of(literals) for f, literals in facets.items()}


def _shatters(F: UnknownClass, columns: int) -> int:
    cells, sides = [F.everything], F.sides
    for x in members(columns):
        cells = [cell & side for cell in cells for side in sides[x]]
    return F.circuit.all_of(map(F.some, cells))


def ample(F: UnknownClass) -> Ladder | None:
    """Every shattered set has a cube.

    If one has none, a least such set has a cube on each proper subset. So only the sets with one
    more point than a cube of the pool need a gate.
    """
    if len(F.labels) != 2 or F.is_partial or len(F.members) > MOST_ROWS:
        return None
    gates, conditions = F.circuit, []
    rows = (sum(code << x for x, code in enumerate(row)) for row in F.codes.tolist())
    level = {0: dict(zip(rows, F.members))}
    while level:
        level = dict(_next_cubes(F, level))
        for free, cubes in level.items():
            conditions.append(gates.any_of([-_shatters(F, free), *cubes.values()]))
        level = {free: cubes for free, cubes in level.items() if cubes}
    literal = gates.all_of(conditions)
    return Ladder([False, True], lambda _: literal)
