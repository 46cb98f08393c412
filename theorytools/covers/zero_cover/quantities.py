"""The 0-cover number, on a given tree and on the worst tree."""

import math
from dataclasses import replace
from functools import partial

from ...checkers.packing import Sample
from ...checkers.zero_cover import AllTrees, ZeroCover
from ...core.arguments import require_total
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Later, Run
from ...core.tree import Tree
from ..paths import View, padded
from .whole_levels import Recursion, recursion_for
from .worst_tree import tree_search

# The most functions in the first witness, which is there only in case the time runs out.
FIRST_WITNESS = 4096

# With at most so many functions times paths, a witness takes a tenth of a second. Then it is built
# only for the last of the trees that a search finds.
QUICK_STEPS = 1 << 19


@quantity(
    claim="zero_cover",
    latex=r"\mathcal{N}_0",
    symmetries=("points", "labels"),
    checker="zero_cover",
    always_finite=True,
)
def zero_cover_number(run: Run[int], F: FunctionClass, on: Tree | Sample | int) -> None:
    """The fewest trees such that each f, on each path, equals one of them (Sridharan, 4.4).

    It is the size of a least set V of trees such that, for every f in F and every path, some v in V
    has ``v_t = f(z_t)`` at each node of the path. This is neither the number of distinct trees
    f(z), nor the most traces on one path. ``on`` is a tree z, or a depth for the worst tree. The
    labels need not be numbers, and the empty class has 0. The witness is a ``ZeroCover``. On a
    binary class a long search for the worst tree stops at the sequential Sauer-Shelah bound
    (Rakhlin, Sridharan and Tewari).

    >>> F = tt.classes.thresholds(7)
    >>> zero_cover_number(F, tt.Tree([[3], [1, 5], [0, 2, 4, 6]])), zero_cover_number(F, 2)
    (8, 4)
    """
    require_total(F, "zero_cover_number")
    run.lower = 0
    if isinstance(on, int):
        return _on_worst_tree(run, F, on)
    view = View(F, on)
    run.bound_above(len(view))
    # A constant tree has one path, on which all the projections differ.
    if not run.wants_witness and view.depth == len(view.tree.nodes()):
        return run.exactly(len(view))
    _start_on_one_path(run, view)
    recursion = recursion_for(run, view)
    run.exactly(recursion.count, recursion.apart(run) if run.wants_witness else None)
    if run.wants_witness and run.target is None:
        run.witness = replace(run.witness, cover=recursion.cover(run))


def _start_on_one_path(run: Run[int], view: View) -> None:
    """Functions that differ on one path need different trees."""
    path = view.leftmost()
    rows = view.distinct_on(path.columns)[:FIRST_WITNESS].tolist()
    if not run.wants_witness:
        return run.bound_below(len(rows))
    paths = (path.signs,) * len(rows)
    run.bound_below(len(rows), ZeroCover(view.tree, None, view.functions(rows), paths))


def _apart(view: View) -> ZeroCover:
    """A witness without its cover, made when the time has run out."""
    run: Run[int] = Run()
    run.deadline = math.inf
    with run:
        return recursion_for(run, view).apart(run)


def _complete_witness(run: Run[int], recursion: Recursion) -> None:
    run.witness = witness = recursion.apart(run)
    run.witness = replace(witness, cover=recursion.cover(run))


def _on_worst_tree(run: Run[int], F: FunctionClass, depth: int) -> None:
    # With a level for each point, or for each function but one, a tree tells all of them apart.
    enough = min(len(F.points), len(F) - 1)
    if depth >= enough and F.points and not run.wants_witness:
        return run.exactly(len(F))
    view = View(F, padded(F.points[:depth], F, depth))
    run.bound_above(len(F) if depth else len(view))
    _start_on_one_path(run, view)
    search = recursion = None
    if not run.exact:
        search = tree_search(run, F, min(depth, enough))
        below = Tree.constant(padded((), F, depth - search.depth))
        first = run.lower
        for count, build in search.improvements():
            # The tree of the earliest task wins a tie, and may come after another thread's.
            if run.wants_witness and count > first and count >= run.lower:
                view, recursion = View(F, build(below)), None
                if depth <= 16 and len(F) << depth <= QUICK_STEPS:
                    run.bound_below(count, Later(partial(_apart, view)))
                else:
                    recursion = recursion_for(run, view)
                    run.bound_below(count, recursion.apart(run))
            else:
                run.bound_below(count)
    if run.wants_witness and run.target is None:
        _complete_witness(run, recursion or recursion_for(run, view))
    if run.certify:
        trivial = search is None or run.upper == len(F)
        run.proof = AllTrees(run.upper, () if search is None or trivial else search.claims())
