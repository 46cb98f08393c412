"""The covering number on the worst tree or sample, by CEGAR.

The number is a maximum over trees of a minimum over covers. The loop covers one candidate tree,
which gives a lower bound, and then rules out every tree that this cover can be adapted to. The next
candidate is a counterexample to "the covers so far suffice" (as in Clarke, Grumberg, Jha, Lu and
Veith, "Counterexample-guided abstraction refinement"). A tree is ruled out only if it has a cover
of the size reached, and no candidate comes twice, so the loop ends at the maximum.
``cegar_candidates`` finds the candidates.
"""

import math
from typing import Any

import numpy as np

from ...checkers.cover_numbers import WorstCover
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.labels import Point
from ...core.roots import Scale
from ...core.run import Run
from ...core.tree import EMPTY, Tree
from ...solvers.colouring.search import TickLimitedRun
from ..paths import View
from .cegar_candidates import CandidateSamples, CandidateTrees, Setting
from .given_tree import least_cover, windows

# The effort allowed for the sup-norm cover on all the points, which is only an upper bound.
QUICK_TICKS = 3000

# The size of table past which the optional reductions here are skipped.
QUICK_CELLS = 1 << 24


def worst_cover(
    run: Run[int],
    F: FunctionClass,
    depth: int,
    scale: Scale,
    p: int | float,
    proper: bool,
    constant: bool,
) -> None:
    """Report bounds, with a ``WorstCover`` of trees as the witness."""
    if depth and not F.points:
        raise ValueError(f"on is {depth}, but the class has no points; give it some, or use 0")
    require_memory(1024 * depth, f"a tree of depth {depth}")
    p = math.inf if scale == 0 else p
    run.bound_above(len(F))
    run.bound_below(min(len(F), 1))

    def cover(z: Tree, inner: Run[int]) -> Run[int]:
        """Search on one tree. A lower bound there is one here, even if the time runs out."""
        least_cover(inner, View(F, z), scale, p, proper)
        if inner.lower > run.lower or (inner.lower == run.lower and _is_better(inner, run)):
            run.bound_below(inner.lower, WorstCover(z, inner.witness))
        return inner

    points = _useful_points(run, F) if depth and len(F) > 1 else list(F.points[:1])
    if len(points) <= 1 or (p == math.inf and depth >= len(points)):
        # Whatever covers the class on all its points covers it on every tree.
        every = Tree.constant((points + points[-1:] * depth)[:depth])
        inner = cover(every, Run(certify=run.certify, target=run.target))
        run.proof = inner.proof
        return run.bound_above(inner.upper)
    view = View(F, points)
    if not proper:
        run.bound_above(_most_windows(run, view, scale) ** min(depth, len(F).bit_length()))
    if view.codes.size <= QUICK_CELLS >> 10:
        whole = TickLimitedRun(QUICK_TICKS)
        least_cover(whole, view, scale, math.inf, proper)
        run.bound_above(whole.upper)

    enough = 0 if run.target is None else math.ceil(run.target) - 1
    z: Tree | None = _greedy_tree(run, view, depth, constant)
    kind = CandidateSamples if constant else CandidateTrees
    with kind(Setting(run, view, depth, scale, p, proper)) as candidates:
        while z is not None:
            # A least cover is needed only if the tree has none of the size already reached.
            found = cover(z, Run(target=enough + 1)) if enough else None
            if found is None or found.upper > enough:
                found = cover(z, Run())
            run.tick()
            if run.exact:
                break
            enough = max(enough, found.upper)
            z = candidates.after(z, found.witness, enough)
        else:
            run.bound_above(enough)
    if run.certify:
        inner = cover(run.witness.on, Run(certify=True))
        # At a timeout it may have the proof of a weaker bound.
        run.proof = inner.proof if inner.lower == run.lower else None


def _is_better(inner: Run[int], run: Run[int]) -> bool:
    """Whether a result with the same lower bound makes a better witness: it has a smaller cover."""
    if run.witness is None or run.witness.cover is None:
        return True
    return inner.witness is not None and len(inner.witness) < len(run.witness.cover) and inner.exact


def _useful_points(run: Run[Any], F: FunctionClass) -> list[Point]:
    """The points, without those at which no two functions are further apart than at another.

    The values at such a point are a contraction of those at the other, and so can the centres be.
    """
    if len(F) * len(F.points) > QUICK_CELLS >> 6:
        return list(F.points)
    values = F.integer_table(2)[0].T
    kept: dict[tuple[int, ...], tuple[Point, np.ndarray]] = {}
    for point, column in zip(F.points, values):
        run.tick()
        # Columns that differ by a shift or a reflection have the same gaps.
        forms = (column - column.min()).tolist(), (column.max() - column).tolist()
        kept.setdefault(tuple(min(forms)), (point, column))
    most_cells = QUICK_CELLS // 16 if values.dtype == object else QUICK_CELLS
    if (len(kept) * len(F)) ** 2 > most_cells:
        return [point for point, _ in kept.values()]
    gaps = np.array([abs(column[:, None] - column).ravel() for _, column in kept.values()])
    # A point stays if it is the only one whose gaps are all at least its own.
    return [x for (x, _), own in zip(kept.values(), gaps) if (own <= gaps).all(axis=1).sum() == 1]


def _most_windows(run: Run[Any], view: View, scale: Scale) -> int:
    """The most free centres that one point needs. A level multiplies a cover by at most this."""
    width, most = view.limit(2 * scale, math.inf), 1
    for codes in view.codes.T:
        run.tick()
        most = max(most, len(list(windows(view.labels[np.unique(codes)].tolist(), width))))
    return most


def _greedy_tree(run: Run[Any], view: View, depth: int, constant: bool) -> Tree:
    """Each level has the points that split the cells of the levels above into the most."""
    cells = np.zeros(len(view), np.int64)
    levels: list[list[int]] = []
    for _ in range(min(depth, len(view.points))):
        counts = []
        for column, codes in enumerate(view.codes.T):
            run.tick()
            used = any(column == level[0] for level in levels)
            split = np.unique(cells * len(view.F.labels) + codes)
            counts.append((used, -len(split), -int(codes.max()) + int(codes.min()), column))
        levels.append([entry[-1] for entry in sorted(counts)[:2]])
        split = cells * len(view.F.labels) + view.codes[:, levels[-1][0]]
        cells = np.unique(split, return_inverse=True)[1]
    last = levels[(depth - 1) % len(levels)]
    left = Tree.join(view.points[last[0]], EMPTY, EMPTY)
    right = left if constant else Tree.join(view.points[last[-1]], EMPTY, EMPTY)
    for level in reversed(range(depth - 1)):
        left = right = Tree.join(view.points[levels[level % len(levels)][0]], left, right)
    return left
