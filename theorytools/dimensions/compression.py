"""The least size of a sample compression scheme.

Sizes are tried from 0 up. A *compression set* is what a scheme keeps of a sample. A size is refuted
by counting, if some points have more samples than compression sets, or else by SAT with
counterexample-guided refinement (CEGAR): a sample gets its clauses only once some attempt has
failed on it. Each formula is part of the full one, so if it is unsatisfiable there is no scheme.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, islice
from typing import Any

from ..checkers.compression import NoScheme, Scheme
from ..core.arguments import read_flag, require_total
from ..core.config import require_memory
from ..core.function_class import FunctionClass
from ..core.quantities import quantity
from ..core.run import Run
from ..encodings.schemes import Sample, Schemes
from .structure.cubes import bits_of

Reconstruction = dict[tuple[Any, ...], list[int]]
"""The codes of the function for each compression set: ``(column, code)`` pairs, or columns."""

NEW_SAMPLES = 200
"""A round adds this many failed samples and as many as the formula has, so rounds are few."""


class RealisableSamples:
    """The realisable samples. As an integer, a sample has a bit for each of its examples."""

    def __init__(self, run: Run[Any], F: FunctionClass) -> None:
        self.run, self.points, self.span = run, len(F.points), max(1, len(F.labels))
        sets = 1 << min(self.points, 100)
        require_memory(100 * sets * len(F), f"listing the samples on {self.points} points")
        self.rows = [self.packed(enumerate(row)) for row in F.codes.tolist()]

    def packed(self, examples: Iterable[tuple[int, int]]) -> int:
        return sum(1 << (x * self.span + y) for x, y in examples)

    def unpacked(self, sample: int) -> Sample:
        return tuple(divmod(example.bit_length() - 1, self.span) for example in bits_of(sample))

    def mask(self, columns: Iterable[int]) -> int:
        return sum(((1 << self.span) - 1) << (x * self.span) for x in columns)

    def traces(self) -> Iterator[tuple[tuple[int, ...], int, set[int]]]:
        """Each set of columns, smallest first, with its mask and its samples."""
        for size in range(self.points + 1):
            for columns in combinations(range(self.points), size):
                self.run.tick()
                mask = self.mask(columns)
                yield columns, mask, {row & mask for row in self.rows}

    def too_many_samples(self, size: int, labelled: bool) -> tuple[int, ...] | None:
        """Columns with more samples than compression sets. SAT is slow on such pigeonholes."""
        compression_sets = {}
        for columns, _, samples in self.traces():
            if len(columns) <= size:
                compression_sets[columns] = len(samples) if labelled else 1
            parts = (part for length in range(size + 1) for part in combinations(columns, length))
            if sum(map(compression_sets.__getitem__, parts)) < len(samples):
                return columns
        return None

    def unserved(self, rebuilt: Reconstruction, labelled: bool) -> Iterator[Sample]:
        """The samples that none of their compression sets rebuilds, smallest first."""
        # A labelled set agrees with its function, so it is within each sample that this serves.
        known = [
            (self.packed(kept) if labelled else self.mask(kept), self.packed(enumerate(function)))
            for kept, function in rebuilt.items()
        ]
        for _, mask, samples in self.traces():
            served = {function & mask for kept, function in known if kept & mask == kept}
            yield from map(self.unpacked, sorted(samples - served))

    def guesses(self, size: int, proper: bool) -> Iterator[Reconstruction]:
        """Labelled schemes that often work, each by a rule on the functions that fit a set."""
        rules: list[Callable[[list[int]], int]] = [min, max]
        for rule in rules if proper else [*rules, self._majority]:
            rebuilt = {}
            for columns, mask, samples in self.traces():
                if len(columns) > size:
                    break
                for sample in samples:
                    self.run.tick()
                    function = rule([row for row in self.rows if row & mask == sample])
                    rebuilt[self.unpacked(sample)] = [y for _, y in self.unpacked(function)]
            yield rebuilt

    def _majority(self, rows: list[int]) -> int:
        def votes(example: int) -> int:
            return sum(row & example for row in rows) // example

        return sum(max(bits_of(self.mask([x])), key=votes) for x in range(self.points))


@quantity(
    claim="compression",
    latex=r"\operatorname{SC}",
    symmetries=("points", "labels"),
    checker="compression",
)
def compression_size(
    run: Run[Any], F: FunctionClass, labelled: bool = True, proper: bool = False
) -> None:
    """The least k such that every realisable sample can be rebuilt from k of its examples or fewer.

    A scheme maps each kept set to one function, which must agree with the whole sample (Floyd
    and Warmuth, "Sample compression, learnability, and the Vapnik-Chervonenkis dimension"). The
    set has no order and no side information. With ``labelled=False`` only its points are kept,
    and with ``proper=True`` the function must be in F. The value is ``math.inf`` if there is no
    scheme, and -1 for the empty class. The witness is a ``Scheme``; the proof is a ``NoScheme``.

    >>> F = tt.classes.warmuth()
    >>> compression_size(F), compression_size(F, labelled=False)
    (2, 3)
    """
    labelled, proper = read_flag(labelled, "labelled"), read_flag(proper, "proper")
    require_total(F, "compression_size")
    if not len(F):
        return run.exactly(-1)
    run.bound_below(0)
    if labelled:
        # Keep examples until the rule that rebuilds is right. A majority vote halves the
        # functions that are left each time, and any rule loses one function and one point.
        run.bound_above(min(len(F.points), len(F) - 1 if proper else len(F).bit_length() - 1))
    samples = RealisableSamples(run, F)
    size = 0 if run.target is None else min(run.next_question() - 1, len(F.points))
    proof, refuted = NoScheme(-1, ()), None
    while (run.wants_witness or not run.exact) and run.lower < math.inf:
        if (columns := samples.too_many_samples(size, labelled)) is not None:
            proof, refuted = NoScheme(size, tuple(F.points[x] for x in columns)), None
        else:
            schemes = Schemes(F, size, labelled, proper)
            if (rebuilt := _solve(run, samples, schemes)) is not None:
                run.bound_above(size, _scheme(F, rebuilt, labelled))
                break
            refuted = schemes
        size += 1
        run.bound_below(size if size <= len(F.points) else math.inf)
    if run.certify and refuted is not None:
        from ..solvers.sat import refutation

        drat = refutation(run, refuted.formula)
        proof = NoScheme(refuted.size, None, tuple(refuted.samples), drat)
    run.proof = proof if run.certify else None


def _solve(run: Run[Any], samples: RealisableSamples, schemes: Schemes) -> Reconstruction | None:
    """A scheme, or None."""
    from ..solvers.sat import Solver

    for rebuilt in samples.guesses(schemes.size, schemes.proper) if schemes.labelled else ():
        if next(samples.unserved(rebuilt, True), None) is None:
            return rebuilt
    rebuilt = {}
    with Solver(schemes.formula) as solver:
        while True:
            known = len(schemes.samples)
            for sample in islice(samples.unserved(rebuilt, schemes.labelled), NEW_SAMPLES + known):
                schemes.serve(sample)
                require_memory(400 * len(schemes.formula.clauses), "the clauses for a scheme")
                run.tick()
            if len(schemes.samples) == known:
                return rebuilt
            if (model := solver.solve(run)) is None:
                return None
            for kept, value in schemes.values.items():
                rebuilt[kept] = [y for (_, y), literal in value.items() if literal in model]


def _scheme(F: FunctionClass, rebuilt: Reconstruction, labelled: bool) -> Scheme:
    def named(item: Any) -> Any:
        return (F.points[item[0]], F.labels[item[1]]) if labelled else F.points[item]

    listed = (
        (tuple(map(named, kept)), tuple(F.labels[y] for y in rebuilt[kept]))
        for kept in sorted(rebuilt, key=lambda kept: (len(kept), kept))
    )
    return Scheme(F.points, bool(labelled), tuple(listed))
