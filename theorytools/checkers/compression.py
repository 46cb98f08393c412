"""Sample compression schemes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from ..core.config import require_memory
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.labels import Label, Point, Row
from ..core.records import Record
from ..core.result import Proved, Result, require
from ..core.run import ticking
from ..encodings.bitsets import members
from ..encodings.formula import Formula
from ..encodings.lex_leader import Symmetry
from ..encodings.schemes import Key, Sample, Schemes
from .lrat import require_refutation
from .symmetry import require_table_symmetry


@dataclass(frozen=True)
class Scheme(Record):
    """A compression scheme: each key, with the function on ``points`` that is rebuilt from it.

    A key is a tuple of examples ``(x, y)`` if the scheme is labelled, and else of points.
    """

    points: tuple[Point, ...]
    labelled: bool
    rebuilt: tuple[tuple[tuple[Any, ...], Row], ...]

    @property
    def size(self) -> int:
        return max((len(key) for key, _ in self.rebuilt), default=-1)

    def compress(self, sample: Mapping[Point, Label]) -> tuple[Any, ...]:
        """The first key within the sample whose function agrees with the whole sample."""
        examples = set(sample.items())
        for key, function in self.rebuilt:
            within = examples.issuperset(key) if self.labelled else sample.keys() >= set(key)
            if within and examples.issubset(zip(self.points, function)):
                return key
        raise ValueError(f"the scheme does not serve {brief(sample)}; give a realisable sample")

    def reconstruct(self, key: Any) -> Row:
        for known, function in self.rebuilt:
            if set(known) == set(key):
                return function
        raise ValueError(f"{brief(key)} is not a key of this scheme; get one from .compress")


@dataclass(frozen=True)
class NoScheme(Record):
    """Evidence that no scheme has keys of ``size`` examples or fewer.

    Either the class has more traces on the points ``crowded`` than there are keys among them,
    or ``refutation`` is an LRAT proof that no scheme serves ``samples``, in columns and codes, and
    is no earlier than its images under the ``symmetries``.
    """

    size: int
    crowded: tuple[Point, ...] | None = None
    samples: tuple[Sample, ...] = ()
    refutation: str | None = None
    symmetries: tuple[Symmetry, ...] = ()

    def formula(self, F: FunctionClass, labelled: bool, proper: bool) -> Formula:
        """Clauses that have a model if F has such a scheme."""
        schemes = Schemes(F, self.size, labelled, proper)
        for sample in ticking(self.samples):
            columns = [x for x, _ in sample]
            require(columns == sorted(set(columns)) and min(columns, default=0) >= 0, "bad sample")
            realised = any(all(row[x] == y for x, y in sample) for row in schemes.rows)
            require(realised, "a sample is not realisable")
            schemes.serve(sample)
        for symmetry in ticking(self.symmetries):
            require_table_symmetry(schemes.rows, *symmetry, relabel=True)
            schemes.break_symmetry(symmetry)
        return schemes.formula


def unserved_sets(f: Sequence[Any], rebuilt: Mapping[Key, Sequence[Any]], labelled: bool) -> int:
    """The sets of columns on which the sample of f is rebuilt from none of its keys.

    Here a key has columns in place of points. The set S is the bit at the sum of 2**x over S.
    A key serves the sets that have its own columns, and any others where its function equals f.
    """
    served, examples = 0, set(enumerate(f))
    for key in ticking(filter(examples.issuperset, rebuilt) if labelled else rebuilt):
        function, columns = rebuilt[key], [x for x, _ in key] if labelled else key
        if all(function[x] == f[x] for x in columns):
            sets = 1
            for x, y in enumerate(f):
                if x in columns:
                    sets <<= 1 << x
                elif function[x] == y:
                    sets |= sets << (1 << x)
            served |= sets
    return served ^ ((1 << (1 << len(f))) - 1)


def _subsets(points: tuple[Point, ...], most: int) -> Iterator[tuple[Point, ...]]:
    for size in range(min(most, len(points)) + 1):
        yield from combinations(points, size)


def _size(F: FunctionClass, scheme: Scheme, labelled: bool, proper: bool) -> int:
    """The size of a scheme, once every realisable sample is seen to be rebuilt from some key."""
    require(
        (scheme.points, scheme.labelled) == (F.points, labelled), "it is another kind of scheme"
    )
    rebuilt = {
        tuple([(F.column(x), y) for x, y in key] if labelled else map(F.column, key)): function
        for key, function in scheme.rebuilt
    }
    # Keys are compared as they will be read, so that neither order nor spelling carries anything.
    require(len(set(map(frozenset, rebuilt))) == len(scheme.rebuilt), "a key has two functions")
    for _, function in scheme.rebuilt:
        require(len(function) == len(F.points), "a rebuilt function has the wrong length")
        require(not proper or function in F, "a rebuilt function is not in the class")
    require_memory(1 << len(F.points), f"listing the samples on {len(F.points)} points")
    for f in F:
        if sets := unserved_sets(f, rebuilt, labelled):
            points = [F.points[x] for x in members(next(members(sets)))]
            require(False, f"a sample on {brief(points)} is not served")
    return scheme.size


def _least(F: FunctionClass, proof: NoScheme, labelled: bool, proper: bool) -> int | float:
    require(type(proof.size) is int, "the size must be a whole number")
    if proof.crowded is not None:
        # Different samples on the same points need different keys.
        traces = F.restrict(proof.crowded)
        parts = _subsets(traces.points, proof.size)
        keys = sum(len(traces.restrict(part)) if labelled else 1 for part in parts)
        require(keys < len(traces), "there are enough keys for these points")
    else:
        require_refutation(proof.formula(F, labelled, proper), proof.refutation)
    # Keys never have more examples than there are points, so larger ones would not help.
    return math.inf if proof.size >= len(F.points) else proof.size + 1


def check_compression_size(
    result: Result[Any], F: FunctionClass, labelled: bool, proper: bool
) -> Proved:
    scheme, proof = result.witness, result.proof
    require(not F.is_partial, "the class is partial")
    if not len(F):
        return Proved(-1, -1)
    lower = None if proof is None else _least(F, proof, labelled, proper)
    if lower == math.inf:
        return Proved(lower, lower)
    return Proved(lower, None if scheme is None else _size(F, scheme, labelled, proper))
