"""The symmetries that a proof cites, and their orbits.

A permutation is a sequence whose entry i is the image of i. A proof that looks at one case from
each orbit must show that every generator keeps the problem, and all that has been assumed so far.
"""

from collections.abc import Callable, Iterable, Sequence

from ..core.result import require
from ..encodings.bitsets import members
from ..encodings.branching_proofs import OrbitalStep

Permutation = Sequence[int]


def require_permutation(moved: Permutation, size: int) -> None:
    # A mapping would show its keys to this test, and its values to ``moved[item]``.
    whole = isinstance(moved, Sequence) and all(type(image) is int for image in moved)
    require(whole and sorted(moved) == list(range(size)), "a symmetry is not a permutation")


def image_of(moved: Permutation, items: int) -> int:
    """The image of a set, where bit i stands for the item i."""
    return sum(1 << moved[item] for item in members(items))


def require_graph_symmetry(neighbours: Sequence[int], moved: Permutation) -> None:
    """It must be an automorphism of the graph in which v has the set ``neighbours[v]``."""
    require_permutation(moved, len(neighbours))
    kept = all(image_of(moved, near) == neighbours[moved[v]] for v, near in enumerate(neighbours))
    require(kept, "a symmetry does not keep the graph")


def require_sets_kept(sets: set[int], moved: Permutation, what: str) -> None:
    """It must permute these sets of items."""
    kept = {image_of(moved, items) for items in sets} == sets
    require(kept, f"a symmetry does not keep {what}")


def require_table_symmetry(
    table: Sequence[Sequence[int]], rows: Permutation, columns: Permutation, relabel: bool = False
) -> list[dict[int, int]]:
    """Moving the rows and the columns must keep the table. Returns each column's map of values.

    With ``relabel`` that map may be any one-to-one map that fixes the negative values.
    """
    require_permutation(rows, len(table))
    require_permutation(columns, len(table[0]) if len(table) else len(columns))
    maps = []
    for column, image in enumerate(columns):
        pairs = {(row[column], table[rows[i]][image]) for i, row in enumerate(table)}
        one_to_one = len(pairs) == len({y for y, _ in pairs}) == len({z for _, z in pairs})
        allowed = all(y == z or (relabel and min(y, z) >= 0) for y, z in pairs)
        require(one_to_one and allowed, "a symmetry does not keep the table")
        maps.append(dict(pairs))
    return maps


def orbit(generators: Iterable[Permutation], item: int) -> int:
    """The set of the images of an item under the group that these permutations generate."""
    generators, found, pending = list(generators), 1 << item, [item]
    while pending:
        reached = pending.pop()
        for moved in generators:
            if not found >> moved[reached] & 1:
                found |= 1 << moved[reached]
                pending.append(moved[reached])
    return found


def orbital_cases(
    steps: Iterable[OrbitalStep], size: int, require_symmetry: Callable[[Permutation], None]
) -> list[tuple[int, int]]:
    """Pairs of the items taken and the items banned, such that every set has an image in one.

    A set that meets an item's orbit has an image that holds the item. Any other avoids the orbit.
    """
    cases = [(0, 0)]
    for number, generators, items in steps:
        require(0 <= number < len(cases), "a step splits a case that does not exist")
        taken, banned = cases[number]
        for moved in generators:
            require_permutation(moved, size)
            require_symmetry(moved)
            kept = image_of(moved, taken) == taken and image_of(moved, banned) == banned
            require(kept, "a symmetry does not keep its case")
        for item in items:
            require(0 <= item < size, "a step splits on an item that does not exist")
            cases.append((taken | 1 << item, banned))
            banned |= orbit(generators, item)
        cases[number] = taken, banned
    return cases
