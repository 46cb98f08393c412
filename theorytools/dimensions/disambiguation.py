"""The least VC and Littlestone dimension over the disambiguations of a partial class.

The search is counterexample-guided (CEGAR). SAT fills in the undefined cells, the dimension of that
total class is computed, and some sets or trees that it shatters are forbidden from then on. Only
those as large as the best dimension so far are forbidden, so once no filling is left, that
dimension is the least.
"""

from itertools import islice

import numpy as np

from ..checkers.disambiguation import Disambiguation, Obstacles
from ..core.arguments import require_binary
from ..core.function_class import FunctionClass
from ..core.labels import Point
from ..core.quantities import Quantity, quantity
from ..core.result import Result
from ..core.run import Run, Stop
from ..core.storage import Dense
from ..core.tree import Tree
from ..encodings.disambiguation import Filling
from .littlestone.quantities import littlestone_dimension
from .vc.quantities import vc_dimension


@quantity(
    claim="disambiguated_vc",
    latex=r"\overline{\operatorname{VC}}",
    symmetries=("points", "flip"),
    checker="disambiguation",
    always_finite=True,
)
def disambiguated_vc_dimension(run: Run[int], F: FunctionClass) -> None:
    """The least VC dimension of a total class that extends every function of a partial one.

    See Alon, Hanneke, Holzman and Moran, "A theory of PAC learnability of partial concept
    classes". The empty class has -1. The witness is a ``Disambiguation``, whose ``total`` is that
    class. The proof lists ``Obstacles``: sets, of which every such class shatters one.

    >>> F = tt.FunctionClass(["00*", "01*", "1*0", "1*1"])
    >>> tt.vc_dimension(F), disambiguated_vc_dimension(F)
    (1, 1)
    """
    _least(run, F, vc_dimension)


@quantity(
    claim="disambiguated_ldim",
    latex=r"\overline{\operatorname{Ldim}}",
    symmetries=("points", "flip"),
    checker="disambiguation",
    always_finite=True,
)
def disambiguated_littlestone_dimension(run: Run[int], F: FunctionClass) -> None:
    """The same as ``disambiguated_vc_dimension`` for Littlestone dimension, with trees for sets.

    >>> disambiguated_littlestone_dimension(tt.FunctionClass(["00*", "01*", "1*0", "1*1"]))
    2
    """
    _least(run, F, littlestone_dimension)


def _solved(dimension: Quantity[int], F: FunctionClass, certify: bool = False) -> Result[int]:
    result = dimension.solve(F, certify=certify)
    if not result.exact or (certify and result.proof is None):
        raise Stop
    return result


def _as_tree(witness: Tree | tuple[Point, ...]) -> Tree:
    return witness if isinstance(witness, Tree) else Tree.constant(witness)


def _least(run: Run[int], F: FunctionClass, dimension: Quantity[int]) -> None:
    from ..solvers.sat import refutation

    require_binary(F, run.name, "a binary class")
    if F.is_partial and not F.labels:
        raise ValueError("this class has no label to fill its cells with; give it labels=")
    if not len(F):
        return run.exactly(-1)
    run.bound_below(0)
    run.bound_above(len(F).bit_length() - 1)
    own = dimension.solve(F)
    run.bound_below(own.lower)
    if not own.exact:
        raise Stop
    obstacles = [_as_tree(own.witness)]
    if F.is_partial:
        obstacles = _fill(run, F, dimension) or obstacles
    else:
        run.bound_above(own.value)
        _report(run, F, own.value, dimension)
    if run.certify:
        filling = Filling(F, run.tick)
        for tree in obstacles:
            filling.forbid(tree)
        run.proof = Obstacles(tuple(obstacles), refutation(run, filling.formula) or "")


def _report(run: Run[int], total: FunctionClass, value: int, dimension: Quantity[int]) -> None:
    proof = _solved(dimension, total, True).proof if run.wants_witness else None
    run.bound_above(value, Disambiguation(total, proof))


def _fill(run: Run[int], F: FunctionClass, dimension: Quantity[int]) -> list[Tree] | None:
    """Let SAT fill the class so as to avoid each shattered set or tree met so far.

    Returns those, if it took them to raise the lower bound.
    """
    from ..solvers.sat import Solver

    filling = Filling(F, run.tick, short=True)
    obstacles: list[Tree] = []
    codes, best = np.maximum(F.codes, 0), len(F)
    with Solver(filling.formula, expect_model=True) as solver:
        while True:
            total = FunctionClass.from_storage(Dense(codes), F.points, F.labels)
            found = _solved(dimension, total)
            if found.value < best:
                best = found.value
                _report(run, total, best, dimension)
            if run.exact:
                return None
            # A round costs as much as many clauses, so each may double the obstacles.
            for tree in _shattered(run, total, found, best, 1 + len(obstacles)):
                obstacles.append(tree)
                filling.forbid(tree)
            if (model := solver.solve(run)) is None:
                run.bound_below(best)
                return obstacles
            codes = np.isin(filling.high, list(model)).astype(F.codes.dtype)


def _shattered(
    run: Run[int], total: FunctionClass, found: Result[int], depth: int, most: int
) -> list[Tree]:
    """Some trees of this depth that a filling shatters: subtrees, or up to ``most`` sets."""
    if isinstance(found.witness, Tree):
        return [node for node in found.witness.nodes() if node.depth == depth]
    sets = vc_dimension.parts["witnesses"](run, depth, total)
    return [Tree.constant(points) for points in islice(sets, most)]
