"""Packing numbers: weak and strong on trees, and the classical one on samples."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from ...checkers.packing import Packing, PackingCase, PackingProof, Sample, all_samples
from ...core.arguments import require_numeric, require_total
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.roots import Scale
from ...core.run import Run
from ...core.tree import Tree
from ..paths import View, padded, require_sample
from ..scales import distance_scales
from .given_tree import Tally, crowding, search_strong, search_weak, start_greedily
from .worst_tree import overall_packing, search_samples, search_trees, sized_formula

On = Tree | Sample | int
_DECLARATION: dict[str, Any] = {"symmetries": ("points", "flip"), "checker": "packing"}


@quantity(claim="weak_packing", latex=r"\mathcal{D}", always_finite=True, **_DECLARATION)
def weak_packing_number(
    run: Run[int], F: FunctionClass, on: On, scale: Scale, p: int | float = math.inf
) -> None:
    """The most functions that each have a path to themselves (Sridharan, Definition 27).

    On a member's path, every other member is more than ``scale`` away from it in the normalised
    p-norm. ``on`` is a tree, or a depth for the worst tree. The witness is a ``Packing``.

    >>> weak_packing_number(tt.classes.leaf_class(4), tt.classes.leaf_tree(4), "1/2")
    8
    """
    _largest(run, F, on, scale, p, strong=False)


@quantity(claim="strong_packing", latex=r"\mathcal{M}", always_finite=True, **_DECLARATION)
def strong_packing_number(
    run: Run[int], F: FunctionClass, on: On, scale: Scale, p: int | float = math.inf
) -> None:
    """The most functions that are far apart on one path (Sridharan, Definition 28).

    On that path, every two members are more than ``scale`` apart in the normalised p-norm. ``on``
    is a tree, or a depth for the worst tree, which can be taken constant. The witness is a
    ``Packing``.

    >>> strong_packing_number(tt.classes.leaf_class(4), tt.classes.leaf_tree(4), "1/2")
    2
    """
    _largest(run, F, on, scale, p, strong=True)


@quantity(claim="packing", latex=r"\mathcal{M}^{\mathrm{stat}}", always_finite=True, **_DECLARATION)
def packing_number(
    run: Run[int], F: FunctionClass, on: On, scale: Scale, p: int | float = math.inf
) -> None:
    """The most functions of which every two are more than ``scale`` apart on a sample.

    The p-norm is normalised, and a point counts as often as it occurs. ``on`` is a list of points,
    or a size for the worst sample. The witness is a ``Packing``.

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

    def found(tally: Tally) -> None:
        if not run.wants_witness:
            return run.bound_below(tally.size)
        paths = () if on_sample else tuple(path.signs for path in tally.paths)
        functions = tally.view.functions(tally.projections)
        run.bound_below(tally.size, Packing(place(tally.view.tree), functions, paths))

    tally = Tally(
        0 if run.target is None else max(0, run.next_question() - 1), found, run.bound_above
    )
    run.bound_above(len(F) if isinstance(on, int) and on else len(view))
    if len(F):
        tally.offer(view, [0], [view.leftmost()])
    else:
        run.bound_below(0, Packing(place(view.tree), ()))
    start_greedily(run, view, scale, p, tally)
    if not run.exact and isinstance(on, int):
        (search_samples if strong else search_trees)(run, F, on, scale, p, tally)
    elif not run.exact:
        (search_strong if strong else search_weak)(run, view, scale, p, tally)
    if run.certify:
        run.proof = _proof(run, F, on, scale, p, strong)


def _proof(
    run: Run[int], F: FunctionClass, on: On, scale: Scale, p: int | float, strong: bool
) -> PackingProof:
    bound = run.upper

    def cases(places: Iterable[Tree | Sample]) -> Iterator[PackingCase]:
        size = 0
        for place in places:
            run.tick()
            if len(view := View(F, place)) > bound:
                require_memory(size := size + 2000 + 150 * len(view), "this proof")
                yield crowding(run, view, scale, p, bound)

    if len(F) <= bound:
        return PackingProof(bound)
    if not isinstance(on, int):
        view = View(F, on)
        paths = (
            tuple(view.points[c] for c in path.columns) for path in view.distinct_paths(run, p)
        )
        return PackingProof(bound, tuple(cases(paths if strong else [on])))
    if overall_packing(run, F, scale) == bound:
        return PackingProof(bound, overall=crowding(run, View(F, F.points), scale, math.inf, bound))
    if strong or on <= 1:
        return PackingProof(bound, tuple(cases(all_samples(F, on, p))))
    from ...solvers.sat import refutation

    trees = sized_formula(run, F, on, scale, p)
    trees.formula.at_least(bound + 1, trees.chosen.values())
    return PackingProof(bound, refutation=refutation(run, trees.formula))
