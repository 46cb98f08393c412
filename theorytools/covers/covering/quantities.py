"""Covering numbers, on trees and on samples."""

import math
from collections.abc import Sequence
from typing import Any

from ...checkers.cover_numbers import WorstCover
from ...core.arguments import read_flag, require_numeric, require_total
from ...core.function_class import FunctionClass
from ...core.labels import Point
from ...core.quantities import quantity
from ...core.roots import Scale
from ...core.run import Run
from ...core.tree import Tree
from ..paths import View
from ..scales import Unlisted, cover_scales
from .given_tree import least_cover
from .worst_tree import worst_cover

On = Tree | Sequence[Point] | int


def _certified_sides(on: object, **_: object) -> tuple[str, ...]:
    """There is no short proof that every tree or sample of a size has a small cover."""
    return ("lower",) if isinstance(on, int) else ("lower", "upper")


@quantity(
    claim="seq_cover",
    latex=r"\mathcal{N}^{\mathrm{seq}}",
    symmetries=("points", "flip"),
    checker="cover_numbers",
    always_finite=True,
    certifies=_certified_sides,
)
def sequential_covering_number(
    run: Run[int],
    F: FunctionClass,
    on: On,
    scale: Scale,
    p: int | float = math.inf,
    proper: bool = False,
) -> None:
    """The fewest real trees such that each f is, on each path, within ``scale`` of one of them.

    It is the size of a least set V of trees such that, for every f in F and every path, some v in V
    has ``(mean |v_t - f(z_t)|^p)^(1/p) <= scale`` along the path (Sridharan, Definition 26). So v
    may depend on the path. ``on`` is a tree z, or a depth for the worst tree. With ``proper``, the
    trees are projections f(z); otherwise ``p`` is 1, 2 or infinity. The empty class has 0.

    The witness is a tuple of trees, or for the worst tree a ``WorstCover``. The proof shows that no
    smaller cover exists on that tree.

    >>> F, z = tt.FunctionClass(["000", "010", "001", "222"]), tt.Tree([[0], [1, 2]])
    >>> [sequential_covering_number(F, z, scale) for scale in (0, "1/2", 1)]
    [3, 2, 1]
    """
    _search(run, F, on, scale, p, proper, constant=False)


@quantity(
    claim="cover",
    latex=r"\mathcal{N}",
    symmetries=("points", "flip"),
    checker="cover_numbers",
    always_finite=True,
    certifies=_certified_sides,
)
def covering_number(
    run: Run[int],
    F: FunctionClass,
    on: Sequence[Point] | int,
    scale: Scale,
    p: int | float = math.inf,
    proper: bool = False,
) -> None:
    """The fewest real rows such that each f is within ``scale`` of one of them on a sample.

    This is Sridharan's Definition 12: ``sequential_covering_number`` on a constant tree. ``on``
    is a list of points, or a size for the worst sample. The witness is a tuple of rows, with a
    value for each place in the sample, or for the worst sample a ``WorstCover``.

    >>> covering_number.solve(tt.FunctionClass(["100", "010", "001"]), [0, 1, 2], "12/25", p=2)
    <Result: covering_number(on=(0, 1, 2), scale=12/25, p=2) = 1>
    """
    try:
        _search(run, F, on, scale, p, proper, constant=True)
    finally:
        if isinstance(found := run.witness, WorstCover):
            run.witness = WorstCover(_rows([found.on])[0], _rows(found.cover))
        else:
            run.witness = _rows(found)


def _rows(trees: Any) -> Any:
    """Constant trees as rows. None, for no cover yet, stays None."""
    return trees and tuple(tree.along((-1,) * tree.depth) for tree in trees)


def _check(
    name: str, F: FunctionClass, on: On, p: int | float, proper: bool, constant: bool
) -> None:
    require_total(F, name)
    require_numeric(F, name)
    if not read_flag(proper, "proper") and p not in (1, 2, math.inf):
        raise ValueError(f"p is {p}, but free centres take 1, 2 or math.inf; or give proper=True")
    if constant and isinstance(on, Tree):
        raise TypeError(f"on is a Tree; give a list of points, or use sequential_{name}")


def _search(
    run: Run[int],
    F: FunctionClass,
    on: On,
    scale: Scale,
    p: int | float,
    proper: bool,
    constant: bool,
) -> None:
    _check(run.name, F, on, p, proper, constant)
    if isinstance(on, int):
        worst_cover(run, F, on, scale, p, proper, constant)
    else:
        least_cover(run, View(F, on), scale, p, proper)


@sequential_covering_number.provides("breakpoints")
def _tree_scales(
    run: Run[Any], F: FunctionClass, on: On, p: int | float, proper: bool
) -> list[Scale] | Unlisted:
    _check("sequential_covering_number", F, on, p, proper, constant=False)
    return cover_scales(run, F, on, p, proper, constant=False)


@covering_number.provides("breakpoints")
def _sample_scales(
    run: Run[Any], F: FunctionClass, on: On, p: int | float, proper: bool
) -> list[Scale] | Unlisted:
    _check("covering_number", F, on, p, proper, constant=True)
    return cover_scales(run, F, on, p, proper, constant=True)
