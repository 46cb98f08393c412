"""The parameters of the atlas that are not built in, for non-empty total classes on {0, 1}.

``parameter_list`` says what each means. Their names begin with ``atlas_``, and a claim that has
such a name loads this module. So they take no name from a user, and stay out of lists and surveys.
"""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, permutations, product
from numbers import Number
from typing import Any

import flint
import networkx as nx

from .. import define
from ..claims.language.formulas import formula
from ..claims.language.recursions import Subclass, recursion
from ..core.arguments import require_total
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.hooks import ATLAS_PREFIX
from ..core.labels import Label, Point
from ..core.numbers import Rational, lowest
from ..core.quantities import Quantity, quantity, withdraw
from ..core.run import Run
from ..dimensions.queries.quantities import Nodes, answers
from ..dimensions.structure.cubes import shifted, strongly_shattered_sets
from ..dimensions.vc.quantities import vc_dimension
from ..solvers.public.combinatorial import maximum_clique

POINTS, FLIPS = ("points",), ("points", "flip")


def _require_set_family(F: FunctionClass) -> None:
    require_total(F, "a parameter of the atlas")
    if not len(F) or not set(F.labels) <= {0, 1}:
        raise ValueError(
            f"this class has {len(F)} functions and the labels {brief(F.labels)}; the atlas needs "
            "at least one function, and the labels 0 and 1, which F.map can give"
        )


def _sets(F: FunctionClass) -> list[frozenset[int]]:
    """Each function as the set of the columns at which it is 1."""
    _require_set_family(F)
    return [frozenset(x for x, y in enumerate(row) if y) for row in F]


def _subsets(points: Collection[int]) -> Iterator[tuple[int, ...]]:
    """Smallest first."""
    return (S for size in range(len(points) + 1) for S in combinations(points, size))


def _projected(name: str, inner: str) -> Quantity[Any]:
    return formula(name, f"max({inner}(restrict(F, S)) for S in subsets)")


# Distances and ranges.


@define.pattern
def atlas_oriented_diameter(d: int) -> list[list[int]]:
    return [[0] * d, [1] * d]


@define.pattern(flips=True)
def atlas_diameter(d: int) -> list[list[int]]:
    return [[0] * d, [1] * d]


@define.pattern(flips=True)
def atlas_path(d: int) -> list[list[int]]:
    return [[int(j < i) for j in range(d)] for i in range(d + 1)]


@quantity(symmetries=FLIPS)
def atlas_radius(F: FunctionClass) -> int:
    sets = _sets(F)
    centres = map(frozenset, _subsets(range(len(F.points))))
    return min(max(len(f ^ centre) for f in sets) for centre in centres)


atlas_range = formula("atlas_range", "sum(max(0, vc(restrict(F, x))) for x in points)")
atlas_distinguishing_range = formula(
    "atlas_distinguishing_range", "min(size(S) for S in subsets if size(restrict(F, S)) == size)"
)

# The one-inclusion graph.


def _graph(F: FunctionClass) -> Any:
    """The one-inclusion graph, with each edge directed to the smaller set."""
    graph = nx.empty_graph(_sets(F), nx.DiGraph)
    graph.add_edges_from([(f, f - {x}) for f in graph for x in f if f - {x} in graph])
    return graph


@quantity(symmetries=FLIPS)
def atlas_min_degree(F: FunctionClass) -> int:
    # A row is a number with a byte for each point. That is far quicker than building the graph.
    _require_set_family(F)
    rows = {int.from_bytes(bytes(row)) for row in F.codes.tolist()}
    flips = [1 << 8 * x for x in range(len(F.points))]
    return min(len(rows.intersection([row ^ flip for flip in flips])) for row in rows)


@quantity(symmetries=FLIPS)
def atlas_max_degree(F: FunctionClass) -> int:
    return int(max(degree for _, degree in _graph(F).degree))


@quantity(symmetries=POINTS)
def atlas_max_positive_degree(F: FunctionClass) -> int:
    return int(max(degree for _, degree in _graph(F).out_degree))


@quantity(symmetries=FLIPS)
def atlas_degeneracy(F: FunctionClass) -> int:
    return int(max(nx.core_number(_graph(F)).values()))


@quantity(symmetries=FLIPS)
def atlas_average_degree(F: FunctionClass) -> Rational:
    return lowest(Fraction(2 * _graph(F).number_of_edges(), len(F)))


atlas_projected_min_degree = _projected("atlas_projected_min_degree", "atlas_min_degree")
atlas_projected_max_degree = _projected("atlas_projected_max_degree", "atlas_max_degree")
atlas_projected_average_degree = _projected(
    "atlas_projected_average_degree", "atlas_average_degree"
)

# Shattering.

atlas_shattered_sets = formula(
    "atlas_shattered_sets", "sum(1 for S in subsets if vc(restrict(F, S)) == size(S))"
)
atlas_vc_radius = formula(
    "atlas_vc_radius",
    "min(atlas_range, min(size(S) - 1 for S in subsets "
    "if vc(restrict(F, S)) < size(S) and atlas_range(restrict(F, S)) == size(S)))",
)


@quantity(symmetries=FLIPS)
def atlas_antipodal_vc(F: FunctionClass) -> int:
    sets, points = _sets(F), range(len(F.points))
    negations = [frozenset(points) - f for f in sets]
    return vc_dimension(FunctionClass.from_sets(sets + negations, points))


@quantity(symmetries=FLIPS)
def atlas_strong_vc(F: FunctionClass) -> int:
    return max(map(len, strongly_shattered_sets(F)), default=-1)


@quantity(symmetries=FLIPS)
def atlas_min_order_shattered(run: Run[int], F: FunctionClass) -> None:
    # Shifting down in an order of the points leaves the order-shattered sets.
    rows = [sum(1 << x for x in f) for f in _sets(F)]
    shifts = (shifted(run, rows, order) for order in permutations(range(len(F.points))))
    run.exactly(min(max(row.bit_count() for row in sets) for sets in shifts))


@quantity(symmetries=FLIPS)
def atlas_interpolation_degree(F: FunctionClass) -> int:
    sets, monomials, degree = _sets(F), [[1] * len(F)], 0
    while flint.fmpz_mat(monomials).rank() < len(F):
        degree += 1
        for S in combinations(range(len(F.points)), degree):
            monomials.append([int(f.issuperset(S)) for f in sets])
    return degree


@quantity(symmetries=FLIPS)
def atlas_covc(F: FunctionClass) -> int:
    # Unlike the hollow star number, it may not take one point twice, with both labels.
    sets = _sets(F)
    for size in range(len(F.points), 0, -1):
        for S in map(frozenset, combinations(range(len(F.points)), size)):
            traces = {f & S for f in sets}
            lacking = {f ^ {min(S)} for f in traces} - traces
            if any(all(centre ^ {x} in traces for x in S) for centre in lacking):
                return size
    return 0


atlas_projected_vc_radius = _projected("atlas_projected_vc_radius", "atlas_vc_radius")
atlas_projected_strong_vc = _projected("atlas_projected_strong_vc", "atlas_strong_vc")

# Teaching.


def _hitting(sets: list[frozenset[int]]) -> Any:
    """The fewest points that meet every one of these sets."""
    if not all(sets):
        return math.inf
    rising = _subsets(frozenset[int]().union(*sets))
    return next(len(S) for S in rising if not any(f.isdisjoint(S) for f in sets))


def _positive_teaching(f: frozenset[int], sets: list[frozenset[int]]) -> Any:
    return _hitting([f - g for g in sets if g != f])


@quantity(symmetries=POINTS)
def atlas_hitting(F: FunctionClass) -> Any:
    return _hitting([f for f in _sets(F) if f])


@quantity(symmetries=POINTS)
def atlas_positive_td(F: FunctionClass) -> Any:
    sets = _sets(F)
    if any(f < g for f, g in permutations(sets, 2)):
        return math.inf
    return max(_positive_teaching(f, sets) for f in sets)


@quantity(symmetries=POINTS)
def atlas_positive_rtd(F: FunctionClass) -> int:
    # Removing a function makes no other harder to teach, so any that k examples teach may go.
    sets, k = _sets(F), 0
    while sets:
        harder = [f for f in sets if _positive_teaching(f, sets) > k]
        k += len(harder) == len(sets)
        sets = harder
    return k


@quantity(symmetries=POINTS)
def atlas_positive_nctd(F: FunctionClass) -> int:
    # More examples make no new clash, so each function is shown k of its points, or all of them.
    sets = _sets(F)

    def has_teacher(k: int) -> bool:
        lessons = [(f, frozenset(T)) for f in sets for T in combinations(f, min(k, len(f)))]
        graph = nx.empty_graph(len(lessons))
        for (i, (f, T)), (j, (g, U)) in combinations(enumerate(lessons), 2):
            if not (g >= T and f >= U):
                graph.add_edge(i, j)
        return bool(maximum_clique(graph, certify=False).value == len(sets))

    return next(filter(has_teacher, range(len(F.points) + 1)))


atlas_monotone_td_min = formula("atlas_monotone_td_min", "max(td_min(G) for G in subclasses)")
atlas_projected_td = _projected("atlas_projected_td", "td")
atlas_projected_td_min = _projected("atlas_projected_td_min", "td_min")
atlas_projected_rtd = _projected("atlas_projected_rtd", "rtd")

# Queries and mistakes.


def _membership(points: Sequence[Point], labels: Sequence[Label]) -> Nodes:
    return ([{x: y} for y in labels] for x in points)


@define.queries(symmetries=FLIPS)
def atlas_membership_and_equivalence(points: Sequence[Point], labels: Sequence[Label]) -> Nodes:
    yield from _membership(points, labels)
    for row in product(labels, repeat=len(points)):
        yield answers(dict(zip(points, row)), labels)


@define.queries(symmetries=FLIPS)
def atlas_membership_and_proper_equivalence(
    points: Sequence[Point], labels: Sequence[Label], functions: Sequence[Mapping[Point, Label]]
) -> Nodes:
    yield from _membership(points, labels)
    for h in functions:
        yield answers(h, labels)


@define.queries(symmetries=FLIPS)
def atlas_partial_equivalence(points: Sequence[Point], labels: Sequence[Label]) -> Nodes:
    for size in range(1, len(points) + 1):
        for S, row in product(combinations(points, size), product(labels, repeat=size)):
            yield answers(dict(zip(S, row)), labels)


@recursion
def _majority(V: Subclass, value: Callable[..., int]) -> int:
    minorities = (part for parts in V.splits() for part in parts if 2 * len(part) <= len(V))
    return max((1 + value(part) for part in minorities), default=0)


@quantity(symmetries=FLIPS)
def atlas_majority(F: FunctionClass) -> int:
    _require_set_family(F)
    return _majority(F)


@recursion
def _block_ldim(V: Subclass, value: Callable[..., int], k: int) -> int:
    deepest = 0
    for size in range(1, k + 1):
        for block in combinations(V.points, size):
            parts = [V]
            for x in block:
                parts = [part for whole in parts for part in whole.split(x).values()]
            if len(parts) == 2**size:  # only the last block of a tree may be short
                below = min(value(part, k) for part in parts) if size == k else 0
                deepest = max(deepest, size + below)
    return deepest


@quantity(symmetries=FLIPS)
def atlas_block_ldim(F: FunctionClass, k: Number) -> int:
    _require_set_family(F)
    if not isinstance(k, int) or k < 1:
        raise ValueError(f"k is {brief(k)}; give the number of points in a block, 1 or more")
    return _block_ldim(F, k)


atlas_block_ldim_2 = formula("atlas_block_ldim_2", "atlas_block_ldim(2)")
atlas_block_ldim_3 = formula("atlas_block_ldim_3", "atlas_block_ldim(3)")
atlas_projected_membership = _projected("atlas_projected_membership", "membership_queries")

# Compression.

atlas_unlabelled_compression = formula(
    "atlas_unlabelled_compression", "compression(labelled=False)"
)
atlas_proper_compression = formula("atlas_proper_compression", "compression(proper=True)")
atlas_proper_unlabelled_compression = formula(
    "atlas_proper_unlabelled_compression", "compression(labelled=False, proper=True)"
)

withdraw([value for name, value in globals().items() if name.startswith(ATLAS_PREFIX)])
