"""Maximum, maximal, ample and intersection-closed classes. All are binary and total."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

import numpy as np

from ...checkers.structure import AllCases, Cubes, Extension, NoExtension, sauer_bound
from ...core.batch import ClassBatch
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Run, ticking
from ...encodings.ampleness import ample
from ...encodings.extensions import avoid, extensions
from ..vc.quantities import vc_dimension
from .cubes import bits_of, cubes, points_of, read_rows, require_plain, shattered_cells, shifted
from .intersection_closure import unclosed_pair
from .truth_tables import TruthTables

MOST_TRIES = 8
"""The functions that ``is_maximal`` tries, at one VC dimension each, before it lists patterns."""

MissingPattern = tuple[tuple[int, int], ...]
"""Pairs of a column and a code. A function that fits them would make F shatter their columns."""


def begin(run: Run[bool], F: FunctionClass) -> None:
    """Until a yes/no question is answered, its bounds are False and True."""
    require_plain(F, run.name)
    run.bound_below(False)
    run.bound_above(True)


def _cubes_witness(
    run: Run[bool], F: FunctionClass, rows: list[int], found: dict[int, int]
) -> Cubes:
    number, listed = {f: i for i, f in enumerate(rows)}, []
    for free in sorted(found, key=lambda free: (free.bit_count(), free)):
        listed.append((points_of(F, free), number[found[free]]))
        run.tick()
    return Cubes(tuple(listed))


@quantity(
    latex=r"\text{ample}", symmetries=("points", "flip"), checker="structure", always_finite=True
)
def is_ample(run: Run[bool], F: FunctionClass) -> None:
    """Whether F strongly shatters every set that it shatters; also called extremal or lopsided.

    Equally, it shatters just as many sets as it has functions (Chalopin, Chepoi, Moran and
    Warmuth, "Unlabeled sample compression schemes and corner peelings for ample and maximum
    classes"). The witness is their ``Cubes``, or a set that is shattered but not strongly.

    >>> is_ample(tt.classes.thresholds(3)), is_ample(tt.classes.singletons(3))
    (True, False)
    """
    begin(run, F)
    rows = read_rows(run, F)
    found = cubes(run, rows)
    # A class strongly shatters at most as many sets as it has functions, with equality if ample.
    if not run.wants_witness:
        run.exactly(len(found) == len(rows))
    elif len(found) == len(rows):
        run.exactly(True, _cubes_witness(run, F, rows, found))
    else:
        run.exactly(False)
        # Shifting leaves as many sets as there are functions, and F shatters each.
        loose = set(shifted(run, rows, range(len(F.points)))) - found.keys()
        run.witness = points_of(F, min(loose, key=lambda free: (free.bit_count(), free)))


@quantity(
    latex=r"\text{maximum}", symmetries=("points", "flip"), checker="structure", always_finite=True
)
def is_maximum(run: Run[bool], F: FunctionClass) -> None:
    """Whether F has as many functions as Sauer's lemma allows for its VC dimension.

    The witness is the ``Cubes`` of a maximum class. For any other it is a shattered set whose
    size allows more functions.

    >>> is_maximum(tt.classes.intervals(5)), is_maximum(tt.classes.warmuth())
    (True, False)
    """
    begin(run, F)
    points = len(F.points)
    least = next(d for d in count(-1) if sauer_bound(points, d) >= len(F))
    if sauer_bound(points, least) == len(F):
        rows = read_rows(run, F)
        found = cubes(run, rows)
        if len(found) == len(F) and all(free.bit_count() <= least for free in found):
            run.exactly(True)
            run.witness = _cubes_witness(run, F, rows, found) if run.wants_witness else None
            return
    run.exactly(False)
    if run.wants_witness:
        # F shatters the shifted sets. Unless they are just the small sets, one is large enough.
        sets = shifted(run, read_rows(run, F), range(points))
        witness = points_of(F, max(sets, key=int.bit_count))
        if sauer_bound(points, len(witness)) <= len(F):
            witness = vc_dimension.solve(F).witness or ()
        if sauer_bound(points, len(witness)) > len(F):
            run.witness = witness


def _missing_patterns(run: Run[bool], F: FunctionClass, dimension: int) -> Iterator[MissingPattern]:
    """The patterns on ``dimension + 1`` points that are the only one missing there.

    Such a set shatters each of its proper subsets, so it is a later column on a shattered set.
    """
    for columns, cells, later in shattered_cells(run, F, dimension):
        for x, low, high in later:
            sides = (cell & side for side in (low, high) for cell in cells)
            missing = (pattern for pattern, side in enumerate(sides) if not side)
            pattern = next(missing)
            if next(missing, None) is None:
                places = enumerate(bits_of(columns | x))
                yield tuple((y.bit_length() - 1, pattern >> place & 1) for place, y in places)


@quantity(
    latex=r"\text{maximal}", symmetries=("points", "flip"), checker="structure", always_finite=True
)
def is_maximal(run: Run[bool], F: FunctionClass) -> None:
    """Whether adding any other function on the same points raises the VC dimension of F.

    If not, the witness is an ``Extension``. If so, the proof is a ``NoExtension``.

    >>> is_maximal(tt.classes.intervals(4)), is_maximal(tt.classes.singletons(3))
    (True, False)
    """
    from ...solvers.sat import Solver, refutation

    begin(run, F)
    largest = vc_dimension.solve(F)
    dimension, points = largest.value, len(F.points)
    if len(F) == sauer_bound(points, dimension):
        run.exactly(True)
        run.proof = NoExtension(dimension, (), "") if run.certify else None
        return
    require_memory(50 * len(F) * points, f"the clauses for {len(F)} functions")
    formula, value = extensions(ticking(read_rows(run, F)), points, ())
    barred: list[MissingPattern] = []

    def bar(pattern: MissingPattern) -> None:
        barred.append(pattern)
        avoid(formula, value, pattern)
        require_memory(200 * len(barred) * len(pattern), "listing the nearly shattered sets")

    with Solver(formula) as solver:
        # Trying a few functions is often quicker than listing all the missing patterns.
        for tries in range(min(MOST_TRIES, len(F) // 16), -1, -1):
            if not tries:
                for pattern in _missing_patterns(run, F, dimension):
                    bar(pattern)
            if (model := solver.solve(run)) is None:
                break
            codes = [int(literal in model) for literal in value.values()]
            function = tuple(F.labels[code] for code in codes)
            if tries:
                larger = vc_dimension.solve(F | FunctionClass([function], F.points))
                if larger.value > dimension:
                    bar(tuple((x, codes[x]) for x in map(F.column, larger.witness)))
                    continue
            return run.exactly(False, Extension(largest.witness, function))
    run.exactly(True)
    if run.certify:
        run.proof = NoExtension(dimension, tuple(barred), refutation(run, formula) or "")


@quantity(
    latex=r"\cap\text{-closed}", symmetries=("points",), checker="structure", always_finite=True
)
def is_intersection_closed(run: Run[bool], F: FunctionClass) -> None:
    """Whether the pointwise minimum of any two functions of F is in F.

    The whole domain, which is the intersection of no sets, need not be in F. The witness of a
    failure is two functions.

    >>> is_intersection_closed(tt.classes.intervals(5))
    True
    >>> is_intersection_closed.solve(tt.classes.singletons(2)).witness
    ((1, 0), (0, 1))
    """
    begin(run, F)
    pair = unclosed_pair(run, F.codes)
    run.exactly(pair is None, None if pair is None else tuple(F.take(pair)))
    if run.certify and pair is None:
        run.proof = AllCases()


def _on_batch(test: Callable[[TruthTables], np.ndarray], batch: ClassBatch) -> np.ndarray | None:
    tables = TruthTables.of(batch)
    return None if tables is None else test(tables)


is_ample.provides("encoding")(ample)
is_ample.provides("batch")(partial(_on_batch, TruthTables.ample))
is_maximum.provides("batch")(partial(_on_batch, TruthTables.maximum))
is_maximal.provides("batch")(partial(_on_batch, TruthTables.maximal))
is_intersection_closed.provides("batch")(partial(_on_batch, TruthTables.intersection_closed))
