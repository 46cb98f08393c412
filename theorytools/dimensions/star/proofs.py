"""The proof that no family is larger: the search's branch and bound, written out node by node.

With the size known, nothing is left to find. A proof that grows long looks for symmetries, and if
there are some it starts again from the cases of orbital branching.
"""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np

from ...checkers.stars import StarStep
from ...core.config import settings
from ...core.run import Run
from ...encodings.branching_proofs import OrbitalStep
from ...solvers.literals import Literals
from .irredundant_families import enter_node
from .search import family_group
from .state import BEST, FamilySearch, new_search

if TYPE_CHECKING:
    from ...solvers.symmetry.orbital_branching import Case

BYTES_BEFORE_SYMMETRY = 1 << 18
"""Some hundreds of steps. A shorter proof does not load the kernels that find symmetries."""

MOST_BYTES = 1 << 28
"""A longer proof would take many minutes to check, and is given up."""

Node = tuple[list[int], np.ndarray]
"""A family, and the sets that may be added."""


def refutation(
    run: Run[Any], sets: Literals, hollow: bool, order: int, size: int
) -> tuple[tuple[OrbitalStep, ...], tuple[StarStep, ...]] | None:
    """The proof that no family has more than ``size`` sets, or None if it is too long."""
    search, width = new_search(sets, hollow, order), len(sets.columns)
    search.state[BEST] = size
    orbital: tuple[OrbitalStep, ...] = ()
    steps = _steps(run, search, [([], search.candidates[0].copy())], BYTES_BEFORE_SYMMETRY)
    if steps is None:
        from ...solvers.symmetry.orbital_branching import orbital_branching

        by_size = new_search(sets, hollow, order).candidates[0]

        def node(case: "Case") -> Node:
            return case.taken, by_size[~case.banned[by_size]]

        def priority(case: "Case") -> np.ndarray:
            """The search's order. It is negative for a set that cannot join the family."""
            places, candidates = np.full(width, -1), _candidates(search, node(case))
            places[candidates] = np.arange(len(candidates))
            return places

        cases, orbital = orbital_branching(run, family_group(run, search), width, priority)
        steps = _steps(run, search, list(map(node, cases)), min(MOST_BYTES, settings.memory // 2))
    return None if steps is None else (orbital, steps)


def _candidates(search: FamilySearch, node: Node) -> np.ndarray:
    """Those that can join, in the search's order, with their bounds left in ``search``."""
    family, offered = node
    enter_node(search, np.array(family, np.int64), offered)
    return search.candidates[len(family), : search.remaining[len(family)]].copy()


def _steps(
    run: Run[Any], search: FamilySearch, pending: list[Node], room: int
) -> tuple[StarStep, ...] | None:
    """The steps that close these nodes, or None if they take more than ``room`` bytes."""
    steps, size = [], int(search.state[BEST])
    while pending and room > 0:
        run.tick()
        family, _ = node = pending.pop()
        candidates = _candidates(search, node)
        if search.state[BEST] > size:
            raise RuntimeError(f"a bug in {run.name}: there is a family of more than {size}")
        listed, bounds = (
            candidates.tolist(),
            search.colours[len(family), : len(candidates)].tolist(),
        )
        branches = []
        while listed and len(family) + bounds[len(listed) - 1] > size:
            branches.append(listed.pop())
            pending.append(([*family, branches[-1]], candidates[: len(listed)]))
        # A bound of 0 or less marks the sets that all hold one row, which needs no limits.
        limits = _limits(search, listed) if listed and bounds[len(listed) - 1] > 0 else ()
        steps.append((tuple(branches), limits))
        room -= 150 + 110 * len(limits) + 40 * len(candidates)
    return None if pending else tuple(steps)


def _limits(search: FamilySearch, candidates: list[int]) -> tuple[tuple[int, tuple[int, ...]], ...]:
    """One set at most can join from a colour, and all but one from a whole circuit."""
    groups = defaultdict(list)
    for side, name in zip(candidates, search.groups[candidates].tolist()):
        groups[name].append(side)
    return tuple(
        (1 if name > 0 else len(group) - 1, tuple(group))
        for name, group in groups.items()
        if len(group) > 1 and (name > 0 or ~name in group)
    )
