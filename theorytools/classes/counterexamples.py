"""Classes that refute a published statement, or answer a question of the library."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ..core.function_class import FunctionClass
from ..core.tree import Tree
from .tables import from_codes

# The orbits under rotation of a maximum class of VC dimension 2, which a SAT solver found. Its
# points are the edges of K_5, and the last orbit is the five stars of the vertices.
_EDGES = [(vertex, (vertex + step) % 5) for step in (1, 2) for vertex in range(5)]
_ORBITS = (
    *("0000000000", "0000000001", "0000000011", "0000000101", "0000100000", "0000100001"),
    *("0000100010", "0000100101", "0000101000", "0000110010", "0010100000", "0001100101"),
)


def ample_large_dual() -> FunctionClass:
    """An ample class on 32 points, with VC dimension 2 and dual VC dimension 5.

    An ample class of VC dimension d has dual VC dimension at most 2d + 1 (Chase, Chornomaz,
    Hanneke, Moran and Yehudayoff, "Dual VC dimension obstructs sample compression by
    embeddings"). This one meets that bound. The points shatter its first five functions.

    >>> len(ample_large_dual().points)
    32
    """
    # A function is the set of its points with label 1. A point is named by the pattern that it
    # shows on five functions, as the set of those with label 1 there.
    vertices = frozenset(range(5))
    family = set()
    for orbit, turn in product(_ORBITS, vertices):
        edges = (edge for edge, bit in zip(_EDGES, orbit) if bit == "1")
        family.add(frozenset(frozenset({(u + turn) % 5, (v + turn) % 5}) for u, v in edges))
    # On the five stars, the edges show the ten patterns with two ones.
    points = [frozenset(edge) for edge in _EDGES]
    five = [frozenset(edge for edge in points if vertex in edge) for vertex in range(5)]

    # Each step below keeps the class ample and its VC dimension 2. A pendant edge of the
    # one-inclusion graph at each star gives the patterns with a single one.
    for vertex in range(5):
        points.append(frozenset({vertex}))
        five[vertex] |= {points[-1]}
        family.add(five[vertex])

    # Subdividing every edge in the direction x gives a new point with the opposite pattern.
    for x in [*points, frozenset()]:
        opposite = vertices - x
        midpoints = {f | {opposite} for f in family if x in f and f - {x} in family}
        family = midpoints | {f if x in f else f | {opposite} for f in family}
        five = [f if x in f else f | {opposite} for f in five]

    patterns = [frozenset(v for v in vertices if number >> v & 1) for number in range(32)]
    first = [[x in f for x in patterns] for f in five]
    rest = sorted([x in f for x in patterns] for f in family.difference(five))
    return from_codes(np.array(first + rest))


def cycle_class() -> FunctionClass:
    """280 functions whose least cover on ``cycle_tree()`` has 32 members, in the sup norm at scale
    2, and whose largest weak packing has 31. So the right half of Sridharan's Lemma 29 is false.

    The functions are the triples (c, b, o) in order, with a colour c < 10, a base b < 7 and an
    offset o in {0, 1, 3, 5}. Each sits at the vertex b + o of a 7-cycle. Points 0 to 6 give twice
    its distance to each vertex, and point 7 is 0. The five points of branch e give signs that
    encode c, and which of {6, 0, 1}, {2, 3} and {4, 5} holds b + o - e. They are tripled if b = e.

    >>> len(cycle_class()), len(cycle_class().points)
    (280, 43)
    """
    block = (0, 0, 1, 1, 2, 2, 0)
    codes = list(product((-1, 1), repeat=5))
    rows = []
    for colour, base, offset in product(range(10), range(7), (0, 1, 3, 5)):
        position = base + offset
        row = [2 * min((position - vertex) % 7, (vertex - position) % 7) for vertex in range(7)]
        row.append(0)
        for branch in range(7):
            code = codes[3 * colour + block[(position - branch) % 7]]
            row += [sign * (3 if branch == base else 1) for sign in code]
        rows.append(row)
    return FunctionClass(rows)


def cycle_tree() -> Tree:
    """The tree of ``cycle_class()``. The signs at levels 7 to 9 choose one of seven branches.

    >>> cycle_tree().along([-1] * 13)
    (0, 1, 2, 3, 4, 5, 6, 7, 7, 8, 9, 10, 11, 12)
    """
    branches = [range(8 + 5 * branch, 13 + 5 * branch) for branch in range(7)]
    return _branching(range(7), 7, [*branches, branches[-1]])


def hadamard_class() -> FunctionClass:
    """96 functions that need a cover of at least 3 on ``hadamard_tree()``, for p = 1 at scale
    24/37, and whose largest weak packing has 2. It refutes Lemma 29 as ``cycle_class()`` does.

    The functions are the pairs (i, k) in order, with i < 32 and k < 3. Points 0 to 30 give row i
    of Sylvester's Hadamard matrix in 0 and 1, without its constant column, and point 31 is 0. The
    two points of branch j give the kth of (1, 0), (-1, 0) and (0, 1), with the first two swapped
    if i < j. It is multiplied by 12 if i = j, and else by 4.

    >>> len(hadamard_class()), len(hadamard_class().points)
    (96, 96)
    """
    directions, swapped = [(1, 0), (-1, 0), (0, 1)], [(-1, 0), (1, 0), (0, 1)]
    rows = []
    for i, k in product(range(32), range(3)):
        row = [(i & column).bit_count() % 2 for column in range(1, 32)]
        row.append(0)
        for j in range(32):
            direction = swapped[k] if i < j else directions[k]
            row += [entry * (12 if i == j else 4) for entry in direction]
        rows.append(row)
    return FunctionClass(rows)


def hadamard_tree() -> Tree:
    """The tree of ``hadamard_class()``. The signs at levels 31 to 35 choose one of 32 branches.

    >>> hadamard_tree().along([1] * 36)[30:]
    (30, 31, 31, 31, 31, 94, 95)
    """
    return _branching(range(31), 31, [(32 + 2 * j, 33 + 2 * j) for j in range(32)])


def _branching(shared: Sequence[int], filler: int, branches: Sequence[Sequence[int]]) -> Tree:
    """The tree whose paths have the shared points, then ``filler`` until the signs have chosen a
    branch, and then that branch's points. The number of branches is a power of 2."""
    level = [Tree.constant(branch) for branch in branches]
    while len(level) > 2:
        level = [Tree.join(filler, left, right) for left, right in zip(level[::2], level[1::2])]
    tree = Tree.join(shared[-1], *level)
    for point in reversed(shared[:-1]):
        tree = Tree.join(point, tree, tree)
    return tree
