"""Suggesting classes for a box by simulated annealing, in turns with SAT or a local search.

It serves a box of binary classes that asks for a deep shattered tree, under upper bounds that
forbid traces on a few points. There a solver must guess the table and the tree at once, while
annealing grows a class that always meets those bounds. It ignores the box's other bounds. Each
suggestion is evaluated like any other case, so nothing here can make an answer wrong.
"""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator
from functools import cache, partial
from itertools import count, cycle
from typing import Any, NamedTuple

from ...core.function_class import FunctionClass
from ...core.run import Run
from ...encodings.table_shapes import Tree, splits
from ..search.query import Query, Stage
from ..search.totals import RunningTotals, to_beat
from ..spaces.pools import Pool
from .boxes import OPEN, Box, Boxes
from .table_encodings import class_of
from .table_formulas import MAX_ROWS

MIN_DEPTH = 5
"""The solver settles a shallower tree in less time than it takes to compile the annealing."""
SMALL_FORMULA = 40_000
"""It may do so too if the upper bounds take fewer clauses than this, so it then goes first."""
MAX_WIDTH = 63
MAX_SETS = 10_000
"""A function is one word, and a move takes time for each set. Further points become copies."""
STEPS_PER_SLICE = 2000
WORK_PER_STEP = 50
WORK_PER_TURN = 15_000_000
"""A step also counts 1 for each set through a point. A turn is about a twentieth of a second."""
FIRST_TURNS = 4
"""The first turn is so many times as long, for most examples take less than writing the formula."""
FIRST_STEPS = 10_000
"""Of the first run on each number of points. Each run is longer than the last by a tenth."""


class Goal(NamedTuple):
    """A class on ``width`` points that shatters a tree of this depth.

    ``forbidden[k]`` has the traces that no k of the points may include. ``is_whole`` says that
    the box asks for no more, so that other ways to guess an example matter less.
    """

    depth: int
    width: int
    forbidden: dict[int, list[int]]
    is_whole: bool

    @property
    def goes_first(self) -> bool:
        patterns = sum(math.comb(self.width, k) << k for k in self.forbidden)
        return patterns << self.depth >= SMALL_FORMULA


def goal_of(boxes: Boxes, box: Box) -> Goal | None:
    """The part of a box that annealing can aim at, or None if there is none."""
    pool = boxes.pool
    if len(pool.labels) != 2 or pool.partial or boxes.tree is not None:
        return None
    encoded = [(bound, boxes.encoding_for(bound, pool)) for bound in box if bound != OPEN]
    every_point = splits(len(pool.points), [(1, 2)])
    trees = [b for b, shape in encoded if isinstance(shape, Tree) and shape.nodes == every_point]
    depth = max((bound.low for bound in trees), default=0)
    if not 0 < depth < MAX_ROWS.bit_length() or 1 << depth not in pool.sizes:
        return None
    forbidden: dict[int, list[int]] = {}
    is_whole = OPEN not in box
    for bound, encoding in encoded:
        listed = encoding.forbidden_traces(int(bound.high)) if bound.high < math.inf else {}
        for k, traces in listed.items():
            forbidden.setdefault(k, []).extend(traces)
        is_whole &= bound in trees or (bool(listed) and not bound.low)
    width = min(len(pool.points), MAX_WIDTH, (1 << depth) - 1)
    while sum(math.comb(width, k) for k in forbidden) > MAX_SETS:
        width -= 1
    return Goal(depth, width, forbidden, is_whole) if forbidden and width >= depth else None


def _shares(goal: Goal) -> dict[int, int]:
    """The numbers of points to try, with their shares of the work. All the points get half.

    Spare points make room for the tree, but also for many classes that lead nowhere.
    """
    fewer, width = [], goal.width
    while (width := width * 7 // 8) > max(goal.depth, *goal.forbidden):
        fewer.append(width)
    return {goal.width: max(1, len(fewer))} | dict.fromkeys(fewer, 1)


def _slices(pool: Pool, goal: Goal, seed: int) -> Iterator[tuple[int, FunctionClass | None]]:
    """Anneal with restarts. After each slice it yields the work done, and any class found."""
    from ...runtime.status import YES
    from .annealing_kernels import advance, leaves_of, new_annealing, traces_on

    traces_of, shares = cache(partial(traces_on, forbidden=goal.forbidden)), _shares(goal)
    spent, length = dict.fromkeys(shares, 0), dict.fromkeys(shares, FIRST_STEPS)
    for state in count(seed % (1 << 31) << 31):
        width = min(shares, key=lambda width: spent[width] // shares[width])
        traces = traces_of(width)
        search = new_annealing(traces, goal.depth, state)
        work = STEPS_PER_SLICE * (traces.through.shape[1] + WORK_PER_STEP)
        for _ in range(length[width] // STEPS_PER_SLICE):
            spent[width] += work
            if advance(traces, search, STEPS_PER_SLICE) == YES:
                yield work, class_of(pool, leaves_of(search))
                break
            yield work, None
        length[width] += length[width] // 10


def suggestions(
    run: Run[Any], pool: Pool, goal: Goal, seed: int = 0
) -> Iterator[FunctionClass | None]:
    """One item for each turn, without end: a class, or None if the turn found none."""
    if goal.depth < MIN_DEPTH:
        return
    left = FIRST_TURNS * WORK_PER_TURN
    for work, F in _slices(pool, goal, seed):
        run.tick()
        left -= work
        if F is not None or left <= 0:
            yield F
            left = WORK_PER_TURN


def annealed_classes(
    run: Run[Any], query: Query, stage: Stage, totals: RunningTotals, seed: int
) -> Generator[FunctionClass | None, None, None]:
    """The turns of each box that is sought, in rotation. They follow the best value so far."""
    boxes = Boxes(run, query, stage[query.staged[0]])
    while True:
        best = to_beat(query, totals)
        goals = (goal_of(boxes, box) for box in boxes.listed(boxes.sought(best)[0]))
        turns = cycle([suggestions(run, boxes.pool, goal, seed) for goal in goals if goal])
        while to_beat(query, totals) == best:
            yield next(next(turns, iter(())), None)
