"""The passes of a search for a largest irredundant family."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.config import require_memory
from ...core.run import Run
from ...runtime.parallel import work_together
from ...solvers.literals import Literals
from .irredundant_families import advance
from .state import (
    BEST,
    BY_CONFLICTS,
    BY_SIZE,
    DIVE,
    FOUND,
    FOUND_AT,
    LEVEL,
    RANK,
    FamilySearch,
    new_search,
)

if TYPE_CHECKING:
    from ...solvers.symmetry.groups import Group

FIRST_BUDGET = 1 << 18
"""Word operations, well under a millisecond: a slice of one of the first passes."""

MOST_TRIAL_SLICES = 1 << 14
"""For each order that is tried. It is a second or so."""

SLICES_BEFORE_SYMMETRY = 128
"""Some tens of milliseconds. A search that ends sooner never looks for symmetries."""

MOST_STABILISERS = 16
MOST_CELLS = 1 << 22
"""Each group takes some passes over the table, so fewer are found where they add up to more."""


def largest_irredundant(
    run: Run[Any], sets: Literals, hollow: bool, describe: Callable[[list[int]], Any]
) -> int:
    """Report the size of a largest family. ``run`` must have whole bounds on both sides.

    Returns the order of branching that suits these sets.
    """
    width, levels = len(sets.columns), min(len(sets.starts), sets.size) + 2
    need = 8 * levels * (width + sets.size // 32 + 4) + width * sets.size // 4
    require_memory(need, f"searching {width} labelled points of {sets.size} rows")
    best_size, best_rank = run.lower, -1  # the family that is kept; -1 is before every node

    def size_to_beat(rank: int) -> int:
        """A node before that of the family which is kept needs only to equal it."""
        return int(best_size - (rank < best_rank))

    def settled(workers: list[FamilySearch], done: list[bool]) -> bool:
        nonlocal best_size, best_rank
        for worker in workers:
            size, rank = int(worker.state[FOUND]), int(worker.state[FOUND_AT])
            if size and size > size_to_beat(rank):
                best_size, best_rank = size, rank
                run.bound_below(size, describe(worker.best[:size].tolist()))
        for worker in workers:
            worker.state[BEST] = max(worker.state[BEST], size_to_beat(worker.state[RANK]))
        busy = [worker for worker, over in zip(workers, done) if not over]
        if all(worker.state[LEVEL] for worker in busy):
            # All that is left lies under the root's candidates up to those now being searched.
            bounds = [int(worker.colours[0, worker.remaining[0]]) for worker in busy]
            run.bound_above(max([best_size, *bounds]))
        return not busy or (run.exact and not run.wants_witness)

    def new_worker(order: int) -> FamilySearch:
        worker: FamilySearch = new_search(sets, hollow, order)
        worker.state[BEST] = size_to_beat(0)
        return worker

    def step(worker: FamilySearch, budget: int) -> bool:
        return bool(advance(worker, run.upper, budget))

    def descend(order: int, slices: int) -> int:
        """Refute sizes from the first upper bound down. Returns the least bound so proved."""
        bound, worker = first_upper, None
        for _ in range(slices):
            if run.exact:
                break
            if worker is None:
                worker = new_search(sets, hollow, order)
                worker.state[BEST] = bound - 1
            if advance(worker, bound, FIRST_BUDGET):
                if worker.state[FOUND]:
                    run.bound_below(bound, describe(worker.best[:bound].tolist()))
                else:
                    bound, worker = bound - 1, None
                    run.bound_above(bound)
            run.tick()
        return bound

    def finishes(worker: FamilySearch, slices: int) -> bool:
        for _ in range(slices):
            if run.exact or settled([worker], [step(worker, FIRST_BUDGET)]):
                return True
            run.tick()
        return False

    # The first passes have fixed lengths, so that the witness is the same on any machine.
    slices = levels * width * len(sets.table) // FIRST_BUDGET
    if finishes(new_worker(DIVE), 4 + slices):
        return BY_SIZE
    # Either order can be far quicker than the other, and a short trial shows which.
    first_upper = run.upper
    slices = min(first_upper - run.lower + 4 * slices, MOST_TRIAL_SLICES)
    order = min((BY_SIZE, BY_CONFLICTS), key=lambda order: descend(order, slices))
    best_size, best_rank = run.lower, -1
    if finishes(first := new_worker(order), SLICES_BEFORE_SYMMETRY) or run.exact:
        return order
    orbits, stabilisers = _use_symmetries(run, new_worker(order))

    def join(_: int = 0) -> FamilySearch:
        return new_worker(order)._replace(orbits=orbits, stabilisers=stabilisers, taken=taken)

    taken = np.zeros(1, np.uint64) if len(orbits) else first.taken
    if len(orbits):  # symmetries change the ranks, so the search starts again
        best_rank = -1
        first = join()
    work_together(run, FIRST_BUDGET, first, join, step, settled)
    return order


def family_group(run: Run[Any], search: FamilySearch) -> "Group":
    """The symmetries of the sets, which are its first vertices. A large table is given none."""
    from ...solvers.symmetry.groups import Group, graph_group

    width, rows = len(search.members), len(search.holders)
    colours = np.repeat([0, 1], [width, rows])
    if width * rows > MOST_CELLS:
        return Group(run, None, colours)
    holds = np.unpackbits(search.members.view(np.uint8), axis=1, count=rows, bitorder="little")
    sides, members = np.nonzero(holds)
    return graph_group(run, colours, sides, width + members)


def _use_symmetries(run: Run[Any], worker: FamilySearch) -> tuple[np.ndarray, np.ndarray]:
    """``orbits`` and ``stabilisers``. It uses up a new worker."""
    whole, width, stabilisers = family_group(run, worker), len(worker.members), worker.stabilisers
    if not len(whole.generators):
        return worker.orbits, stabilisers
    room = MOST_CELLS // (width * len(worker.holders))
    # One step puts the root's candidates in order. Only the last of each orbit will be tried.
    advance(worker, width + 1, 1)
    tried = {whole.orbits[side]: side for side in worker.candidates[0, : worker.remaining[0] + 1]}
    groups = [whole]
    for side in reversed(tried.values()):
        if len(whole.orbit(side)) == 1:
            stabilisers[side] = 0
        elif len(groups) < min(room, MOST_STABILISERS):
            stabilisers[side] = len(groups)
            groups.append(whole.stabiliser(run, [side]))
    return np.array([group.orbits[:width] for group in groups], np.int64), stabilisers
