"""Packing numbers: weak and strong on trees, and the classical one on samples.

Along a path of n nodes, d_p(f, g) = ((1/n) sum_t |f(z_t) - g(z_t)|^p)^(1/p), or the largest of
those differences if p is infinite.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from ...checkers.packing import Packing, PackingCase, PackingProof, Sample, all_samples
from ...core.arguments import require_numeric, require_total
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.labels import Row
from ...core.quantities import quantity
from ...core.roots import Scale
from ...core.run import Run
from ...core.tree import Tree
from ..paths import View, padded, require_sample
from ..scales import distance_scales
from .given_tree import Incumbent, search_strong, search_weak, start_greedily, upper_bound_evidence
from .worst_tree import overall_packing, search_samples, search_trees, sized_formula

On = Tree | Sample | int
_DECLARATION: dict[str, Any] = {"symmetries": ("points", "flip"), "checker": "packing"}


@quantity(claim="weak_packing", latex=r"\mathcal{D}", always_finite=True, **_DECLARATION)
def weak_packing_number(
    run: Run[int], F: FunctionClass, on: On, scale: Scale, p: int | float = math.inf
) -> None:
    """The most functions that are each far from all the others on some path of a tree.

    It is the size of a largest subset V of F such that each f in V has a path on which ``d_p(f, g)
    > scale`` for every other g in V (Sridharan, Definition 27). Here ``d_p(f, g) = (mean |f -
    g|^p)^(1/p)`` along the path. ``on`` is a tree, or a depth for the worst tree. The empty class
    has 0. The witness is a ``Packing``.

    >>> weak_packing_number(tt.classes.leaf_class(4), tt.classes.leaf_tree(4), "1/2")
    8
    """
    _largest(run, F, on, scale, p, strong=False)


@quantity(claim="strong_packing", latex=r"\mathcal{M}", always_finite=True, **_DECLARATION)
def strong_packing_number(
    run: Run[int], F: FunctionClass, on: On, scale: Scale, p: int | float = math.inf
) -> None:
    """The most functions that are far apart on one path (Sridharan, Definition 28).

    It is the size of a largest subset V of F for which some path has ``d_p(f, g) > scale`` for all
    distinct f and g in V. Here ``d_p(f, g) = (mean |f - g|^p)^(1/p)`` along the path. ``on`` is a
    tree, or a depth for the worst tree, which can be taken constant. The empty class has 0. The
    witness is a ``Packing``.

    >>> strong_packing_number(tt.classes.leaf_class(4), tt.classes.leaf_tree(4), "1/2")
    2
    """
    _largest(run, F, on, scale, p, strong=True)


@quantity(claim="packing", latex=r"\mathcal{M}^{\mathrm{stat}}", always_finite=True, **_DECLARATION)
def packing_number(
    run: Run[int], F: FunctionClass, on: On, scale: Scale, p: int | float = math.inf
) -> None:
    """The most functions of which every two are more than ``scale`` apart on a sample.

    The distance is ``(mean |f - g|^p)^(1/p)`` over the sample, in which a point counts as often as
    it occurs. ``on`` is a list of points, or a size for the worst sample. The empty class has 0.
    The witness is a ``Packing``.

    >>> packing_number(tt.classes.cube(5), range(5), "2/5", p=1)  # a code of distance 3
    4
    """
    require_sample(on, "packing_number", "strong_packing_number or weak_packing_number")
    _largest(run, F, on, scale, p, strong=True, on_sample=True)


@weak_packing_number.provides("breakpoints")
@strong_packing_number.provides("breakpoints")
@packing_number.provides("breakpoints")
def _distances(run: Run[int], F: FunctionClass, on: On, p: int | float) -> list[Scale]:
    require_total(F, "a packing number")
    require_numeric(F, "a packing number")
    return distance_scales(run, F, on, p)


def _largest(
    run: Run[int],
    F: FunctionClass,
    on: On,
    scale: Scale,
    p: int | float,
    strong: bool,
    on_sample: bool = False,
) -> None:
    require_total(F, run.name)
    require_numeric(F, run.name)
    run.lower = 0
    view = View(F, padded(F.points[:on], F, on) if isinstance(on, int) else on)

    def place(z: Tree) -> Tree | Sample:
        return z.along((-1,) * z.depth) if on_sample else z

    listed: dict[int, Row] = {}  # the last witness's functions, which the next one shares

    def found(incumbent: Incumbent) -> None:
        nonlocal listed
        if not run.wants_witness:
            return run.bound_below(incumbent.size)
        paths = () if on_sample else tuple(path.signs for path in incumbent.paths)
        own, rows = incumbent.view, incumbent.view.rows[incumbent.projections].tolist()
        new = {row: k for row, k in zip(rows, incumbent.projections) if row not in listed}
        require_memory(8 * (len(listed) + len(new)) * len(F.points), "this witness")
        listed.update(zip(new, own.functions([*new.values()])))
        listed = {row: listed[row] for row in rows}
        run.bound_below(incumbent.size, Packing(place(own.tree), (*listed.values(),), paths))

    floor = 0 if run.target is None else max(0, run.next_question() - 1)
    incumbent = Incumbent(floor, found, run.bound_above)
    run.bound_above(len(F) if isinstance(on, int) and on else len(view))
    if len(F):
        incumbent.offer(view, [0], [view.leftmost()])
    else:
        run.bound_below(0, Packing(place(view.tree), ()))
    start_greedily(run, view, scale, p, incumbent)
    if not run.exact:
        if isinstance(on, int):
            on_worst = search_samples if strong else search_trees
            on_worst(run, F, on, scale, p, incumbent)
        else:
            on_given = search_strong if strong else search_weak
            on_given(run, view, scale, p, incumbent)
    if run.certify:
        run.proof = _proof(run, F, on, scale, p, strong)


def _proof(
    run: Run[int], F: FunctionClass, on: On, scale: Scale, p: int | float, strong: bool
) -> PackingProof:
    """The cheapest kind of evidence that reaches the run's upper bound."""
    bound = run.upper

    def cases(places: Iterable[Tree | Sample]) -> Iterator[PackingCase]:
        size = 0
        for place in places:
            run.tick()
            if len(view := View(F, place)) > bound:
                size += 2000 + 150 * len(view)
                require_memory(size, "this proof")
                yield upper_bound_evidence(run, view, scale, p, bound)

    if len(F) <= bound:
        return PackingProof(bound)
    if not isinstance(on, int):
        view = View(F, on)
        paths = (
            tuple(view.points[c] for c in path.columns) for path in view.distinct_paths(run, p)
        )
        return PackingProof(bound, tuple(cases(paths if strong else [on])))
    if overall_packing(run, F, scale) == bound:
        return PackingProof(
            bound, overall=upper_bound_evidence(run, View(F, F.points), scale, math.inf, bound)
        )
    if strong or on <= 1:
        return PackingProof(bound, tuple(cases(all_samples(F, on, p))))
    from ...solvers.sat import refutation

    trees = sized_formula(run, F, on, scale, p)
    trees.formula.at_least(bound + 1, trees.chosen.values())
    return PackingProof(bound, refutation=refutation(run, trees.formula))
