"""Setting up and running the search for one length of a pattern."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise, permutations
from typing import Any

import numpy as np

from ...checkers.patterns import Occurrence, Rows, swaps_with_previous
from ...checkers.rowsets import everything, functions_by_label
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.labels import Label, label_order
from ...core.run import Run, ticking
from ..backtracking import FIRST_BUDGET, first_solution
from ..tables import as_words
from . import kernels
from .kernels import TRIED, PatternWorker, Question


class PatternSearch:
    """Finds patterns in one class, or in the subclasses of a pool."""

    def __init__(self, F: FunctionClass, flips: bool) -> None:
        self.F, self.flips = F, flips
        self.members: list[int] = []
        self.side_of: list[dict[Label, int]] = []  # for each point, by label
        for having in map(functions_by_label(F), ticking(F.points)):
            require_memory((len(self.members) + len(having)) * len(F) // 4, "a set for each label")
            self.side_of.append({y: len(self.members) + i for i, y in enumerate(having)})
            self.members += having.values()
        self.sides = as_words(self.members, len(F))

    def _options(self, entries: Sequence[Label], unordered: bool) -> list[tuple[int, ...]]:
        """Each point with a side for each entry. If ``unordered``, one order of them will do."""
        if not self.flips:
            return [
                (point, *map(sides.__getitem__, entries))
                for point, sides in enumerate(self.side_of)
                if sides.keys() >= set(entries)
            ]
        count, choose = (math.comb, combinations) if unordered else (math.perm, permutations)
        total = sum(count(len(sides), len(entries)) for sides in self.side_of)
        require_memory(total * (100 + 24 * len(entries)), "listing the relabellings of each point")
        return [
            (point, *chosen)
            for point, sides in enumerate(self.side_of)
            for chosen in ticking(choose(sides.values(), len(entries)))
        ]

    def question(self, rows: Rows, d: int) -> Question:
        options: list[tuple[int, ...]] = []
        ranges: dict[object, tuple[int, int]] = {}
        columns, prefixes, cell_of = [], [(0, 0, len(rows))], [0] * len(rows)
        for j in ticking(range(d)):
            entries = tuple(sorted({row[j] for row in rows}, key=label_order))
            key = entries, self.flips and entries_swap(rows, j, entries)
            if key not in ranges:
                listed = self._options(*key)
                ranges[key] = len(options), len(options) + len(listed)
                options += listed
            position = {entry: i for i, entry in enumerate(entries)}
            pairs = [(cell, position[row[j]]) for cell, row in zip(cell_of, rows)]
            # The cells that are cut in two are the likeliest to rule an option out.
            counts, parts = Counter(pairs), Counter(cell for cell, _ in set(pairs))
            order = sorted(counts, key=lambda pair: (-parts[pair[0]], -counts[pair]))
            number = {pair: len(prefixes) + i for i, pair in enumerate(order)}
            columns.append([*ranges[key], len(prefixes), len(prefixes) + len(order), 1])
            prefixes += [(*pair, counts[pair]) for pair in order]
            cell_of = list(map(number.__getitem__, pairs))
        for j in ticking(range(d - 1, 0, -1)):
            if swaps_with_previous(rows, j):
                columns[j - 1][kernels.RUN] += columns[j][kernels.RUN]
        width = max(map(len, options), default=1)
        words = len(prefixes) * self.sides.shape[1] + len(options) * (width + d)
        require_memory(8 * words, "the search for this pattern")
        table = np.array([(*o, *[0] * (width - len(o))) for o in options], np.int64)
        arrays = np.array(columns, np.int64), np.array(prefixes, np.int64)
        return Question(self.sides, table.reshape(-1, width), *arrays, len(self.side_of))

    def find(self, run: Run[Any], rows: Rows, d: int) -> Occurrence | None:
        """The first occurrence in a fixed order, whatever the number of threads."""
        question, next_task = self.question(rows, d), np.zeros(1, np.int64)
        whole = as_words([everything(self.F)], len(self.F))[0]

        def new() -> PatternWorker:
            kernels.begin(question, worker := kernels.new_worker(question), whole)
            return worker

        def step(worker: PatternWorker, budget: int) -> int:
            return int(kernels.advance(question, worker, next_task, budget))

        if (finder := first_solution(run, FIRST_BUDGET, new(), new, step)) is None:
            return None
        chosen = finder.candidates[np.arange(d), finder.frames[:, TRIED] - 1]
        options = question.options[chosen].tolist()
        points = tuple(self.F.points[option[0]] for option in options)
        return Occurrence(points, self._functions(rows, options) if run.wants_witness else ())

    def _functions(self, rows: Rows, options: list[list[int]]) -> Rows:
        matching = [everything(self.F)] * len(rows)
        for column, (_, *sides) in zip(zip(*rows), options):
            side = dict(zip(sorted(set(column), key=label_order), sides))
            matching = [functions & self.members[side[y]] for functions, y in zip(matching, column)]
        return tuple(self.F.take((m & -m).bit_length() - 1 for m in matching))

    def answers(self, rows: Rows, d: int, classes: np.ndarray) -> np.ndarray:
        """YES, NO or OPEN for each subclass, given as a row of words."""
        question, answers = self.question(rows, d), np.empty(len(classes) + 1, np.int64)
        kernels.answer_each(question, kernels.new_worker(question), classes, FIRST_BUDGET, answers)
        return answers[:-1]


def entries_swap(rows: Rows, j: int, entries: Sequence[Label]) -> bool:
    """Whether every permutation of these entries in column j leaves the same set of rows."""
    known = set(rows)
    return all(
        (*row[:j], b if row[j] == a else a, *row[j + 1 :]) in known
        for a, b in pairwise(entries)
        for row in rows
        if row[j] in (a, b)
    )
