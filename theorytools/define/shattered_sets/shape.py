"""``tt.define.shattering``: the most nodes whose sides meet in every combination."""

from collections.abc import Callable, Iterable
from itertools import chain, count
from typing import Any, Unpack

import numpy as np

from ...checkers.definitions import Definition
from ...checkers.shattered_nodes import described
from ...checkers.shattering import Exhaustion
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.quantities import Declaration
from ...core.run import Run, ticking
from ...runtime.status import HARD, NO, YES
from ...solvers.splits import Sides, require_room
from ..backtracking import FIRST_BUDGET, classes_as_words, first_solution
from ..batches import masked, split_values
from ..declaration import Shape, define
from ..small_tables import quick_sizes
from ..tables import Table, as_words
from ..thin_tables import sparse_table, thinned
from . import general
from .search import Search, SetSearch, widen
from .sparse_search import SparseSetSearch


def shattering(
    function: Callable[..., Any] | None = None, /, **declared: Unpack[Declaration]
) -> Any:
    """The most nodes such that some function is on every choice of one side from each.

    The function takes ``points`` and ``labels``, then parameters of its own, and yields nodes as
    for ``tt.define.tree``, without weights. Nodes are told apart by position. The empty class has
    the value -1. The witness maps the position of each node to its sides; the proof is an
    ``Exhaustion``.

    >>> @tt.define.shattering
    ... def my_vc(points, labels):
    ...     for x in points:
    ...         yield [{x: 0}, {x: 1}]
    >>> my_vc.solve(tt.classes.thresholds(1)).witness
    {0: ({0: 0}, {0: 1})}
    """
    return define(SHATTERING, function, declared)


def _require_unweighted(table: Table) -> None:
    for number, weights in enumerate(table.weights):
        if any(weight != 1 for weight in weights):
            raise ValueError(
                f"node {number} has a weight, but shattering counts nodes; leave the weights "
                "out, or use tt.define.tree"
            )


def _search(run: Run[int], table: Table) -> None:
    _require_unweighted(table)
    search = _split_search(table) if len(table.F) and table.is_splits else NodeSearch(table)
    _report(run, search)


def _report(run: Run[int], search: Search) -> None:
    def describe(found: list[int]) -> dict[int, Any] | None:
        return {i: described(run.definition, i) for i in found} if run.wants_witness else None

    widen(run, search, describe)
    if run.certify:
        run.proof = Exhaustion(run.upper)


def _on_sparse_class(run: Run[int], F: FunctionClass, nodes: Iterable[Any]) -> Iterable[Any] | None:
    """If the nodes are ``[{x: a}, {x: b}]`` for different points x, search the class's own table.

    For a sparse binary class, a bit for each function on each side would cost far more.
    """
    if [type(y) for y in F.labels] != [int, int] or (storage := sparse_table(F)) is None:
        return nodes
    unused, orders = dict(zip(F.points, count())), (F.labels, F.labels[::-1])
    columns, pairs, nodes = [], [], iter(nodes)
    for node in ticking(nodes):
        if type(node) in (list, tuple) and len(node) == 2:
            low, high = node
            if type(low) is type(high) is dict and len(low) == len(high) == 1:
                ((x, a),) = low.items()
                pair = a, high.get(x)
                if type(a) is type(pair[1]) is int and pair in orders and x in unused:
                    columns.append(unused.pop(x))
                    pairs.append(pair)
                    continue
        read = ([{F.points[column]: y} for y in ys] for column, ys in zip(columns, pairs))
        return chain(read, [node], nodes)
    if run.wants_witness:
        alone, size = {y: frozenset([y]) for y in F.labels}, len(columns)
        sides = tuple(((F.points[c], alone[y]),) for c, ys in zip(columns, pairs) for y in ys)
        numbers = tuple((2 * node, 2 * node + 1) for node in range(size))
        run.definition = Definition(sides, numbers, ((1, 1),) * size)
    if columns != list(range(len(F.points))):
        storage = storage.take_columns(np.array(columns, np.intp))
    _report(run, SparseSetSearch(storage))
    return None


def _split_search(table: Table) -> Search:
    """A search for sets needs of halves only that they cover the rows."""
    members, everything = table.members, (1 << len(table.F)) - 1
    halves = all(members[low] | members[high] == everything for low, high in table.nodes)
    require_room(len(table.F), len(table.nodes), halves)
    order = np.array(table.nodes, np.intp).reshape(-1, 2).T[: 1 if halves else 2].ravel()
    sides = Sides(table.words[order].T.flatten(), len(table.F), len(table.nodes), halves)
    return SetSearch(sides) if (sparse := thinned(sides)) is None else SparseSetSearch(sparse)


class _NoRoom(Exception):
    """The cells of a search did not fit in its workers."""


class NodeSearch:
    """Finds shattered nodes of any table. It has the attributes and ``find`` of ``SetSearch``."""

    def __init__(self, table: Table) -> None:
        self.size, self.numbers = len(table.F), []
        kept: list[list[int]] = []
        for number, node in enumerate(ticking(table.nodes)):
            sides = sorted({table.members[side] for side in node}, key=int.bit_count)
            if sides[0]:  # a node with an empty side is in no shattered set
                self.numbers.append(number)
                kept.append(sides)
        # Sets are disjoint just if adding them as numbers carries no bit.
        disjoint = all(sum(sides).bit_count() == sum(map(int.bit_count, sides)) for sides in kept)
        parts = min(map(len, kept), default=1) if disjoint else 1
        starts = np.cumsum([0, *map(len, kept)], dtype=np.int64)
        words = as_words((side for sides in kept for side in sides), self.size)
        self.nodes = general.Nodes(words, starts, parts)
        self.limit = len(kept) if self.size else -1
        if parts > 1:  # each choice of sides has a row of its own
            self.limit = min(self.limit, next(k for k in count() if parts ** (k + 1) > self.size))
        self.room = 2 * self.size + (64 if parts > 1 else general.FEW_CELLS)

    def worker(self, wanted: int) -> general.NodeWorker:
        cells, candidates = self.room * self.nodes.sides.shape[1], wanted * len(self.numbers)
        require_memory(8 * cells + 4 * candidates, "the choices of sides from these nodes")
        return general.new_worker(self.nodes, wanted, self.room)

    def find(self, run: Run[Any], count: int) -> list[int] | None:
        while True:
            try:
                finder = self._finder(run, count)
            except _NoRoom:
                self.room *= 4
                continue
            if finder is None:
                return None
            chosen = finder.candidates[np.arange(count), finder.frames[:, general.TRIED] - 1]
            return [self.numbers[node] for node in chosen.tolist()]

    def _finder(self, run: Run[Any], wanted: int) -> general.NodeWorker | None:
        everything, next_task = as_words([(1 << self.size) - 1], self.size), np.zeros(1, np.int64)

        def new() -> general.NodeWorker:
            general.begin(self.nodes, worker := self.worker(wanted), everything[0])
            return worker

        def step(worker: general.NodeWorker, budget: int) -> int:
            if (answer := general.advance(self.nodes, worker, next_task, budget)) == general.FULL:
                raise _NoRoom
            return int(answer)

        return first_solution(run, FIRST_BUDGET, new(), new, step)


def _on_batch(table: Table, places: np.ndarray, starts: np.ndarray) -> np.ndarray | None:
    if table.owners is not None:
        return None
    _require_unweighted(table)
    if table.is_splits:
        return split_values(quick_sizes, table, places, starts)
    return masked(_general_values(NodeSearch(table), places, starts))


def _general_values(search: NodeSearch, places: np.ndarray, starts: np.ndarray) -> np.ndarray:
    classes = classes_as_words(places, starts, search.size)
    values = np.minimum(np.diff(starts), 1) - 1
    rising = np.flatnonzero(values == 0)
    for wanted in ticking(range(1, search.limit + 1)):
        answers = np.empty(len(rising) + 1, np.int64)
        worker = search.worker(wanted)
        general.answer_each(search.nodes, worker, classes[rising], FIRST_BUDGET, answers)
        values[rising[answers[:-1] != NO]] = HARD
        values[rising := rising[answers[:-1] == YES]] = wanted
        if not len(rising):
            break
    return values


SHATTERING = Shape(
    "shattering",
    _search,
    _on_batch,
    declared={"always_finite": True, "checker": "shattered_nodes"},
    shortcut=_on_sparse_class,
)
