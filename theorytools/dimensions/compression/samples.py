"""The realisable samples of a class, and those that a scheme fails on."""

from collections.abc import Callable, Sequence
from itertools import combinations, repeat
from math import comb
from typing import Any

import numpy as np

from ...checkers.compression import unserved_sets
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.run import Run, ticking
from ...encodings.bitsets import members
from ...encodings.schemes import Key, Sample, all_keys

Reconstruction = dict[Key, Sequence[int]]
"""The codes of the function for each compression set."""

Rule = Callable[[list[list[int]]], Sequence[int]]

Failure = tuple[int, int, int]
"""An unserved sample: its size, its columns as a bitset, and the number of a row that has it."""


class RealisableSamples:
    """The samples of a non-empty total class, in columns and codes."""

    def __init__(self, run: Run[Any], F: FunctionClass, labelled: bool, proper: bool) -> None:
        self.run, self.labelled, self.proper = run, labelled, proper
        self.points = len(F.points)
        require_memory(100 << min(self.points, 100), f"listing the samples on {self.points} points")
        self.codes, self.rows = F.codes, F.codes.tolist()

    def too_many(self, size: int) -> tuple[int, ...] | None:
        """Columns with more samples than compression sets. SAT is slow on such pigeonholes."""
        compression_sets = {}
        for length in range(self.points + 1):
            if sum(comb(length, k) for k in range(size + 1)) >= len(self.rows):
                break  # each part of the columns has a compression set, so there are enough
            for columns in combinations(range(self.points), length):
                self.run.tick()
                samples = len({tuple([row[x] for x in columns]) for row in self.rows})
                if length <= size:
                    compression_sets[columns] = samples if self.labelled else 1
                parts = (part for k in range(size + 1) for part in combinations(columns, k))
                if sum(map(compression_sets.__getitem__, parts)) < samples:
                    return columns
        return None

    def guess(self, size: int, rule: Rule) -> Reconstruction:
        """The function for each compression set, by a rule on the rows that fit it."""
        rebuilt = {}
        for key in all_keys(self.rows, size, self.labelled):
            rows = self.rows
            for x, y in key if self.labelled else ():
                rows = [row for row in rows if row[x] == y]
            rebuilt[key] = rule(rows)
            require_memory(len(rebuilt) * (300 + 8 * self.points), "the compression sets")
            self.run.tick()
        return rebuilt

    def all_served(self, rebuilt: Reconstruction) -> bool:
        return not any(unserved_sets(row, rebuilt, self.labelled) for row in self.rows)

    def unserved(self, rebuilt: Reconstruction, most: int) -> list[Sample]:
        """Up to so many samples that none of their compression sets rebuilds, smallest first."""
        failures: list[Failure] = []
        for number, row in enumerate(self.rows):
            self.run.tick()
            if bits := unserved_sets(row, rebuilt, self.labelled):
                packed = np.frombuffer(bits.to_bytes(bits.bit_length() // 8 + 1, "little"), "u1")
                sets = np.flatnonzero(np.unpackbits(packed, bitorder="little").view(bool))
                sizes = np.bitwise_count(sets)
                first = np.argsort(sizes, kind="stable")[:most]
                failures += zip(sizes[first].tolist(), sets[first].tolist(), repeat(number))
                if len(failures) > 8 * most:
                    failures = list(self._distinct(failures, most).values())
        return list(self._distinct(failures, most))

    def _distinct(self, failures: list[Failure], most: int) -> dict[Sample, Failure]:
        """The first samples of these failures. Several rows may fail on the same sample."""
        found: dict[Sample, Failure] = {}
        for failure in ticking(sorted(failures)):
            _, columns, number = failure
            row = self.rows[number]
            found[tuple([(x, row[x]) for x in members(columns)])] = failure
            if len(found) == most:
                break
        return found

    def work(self, rebuilt: Reconstruction) -> int:
        """About the microseconds that ``unserved`` takes."""
        return len(self.rows) * (10 + len(rebuilt) * (1 + (1 << self.points >> 16)))
