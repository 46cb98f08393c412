"""Sample compression schemes."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.labels import Label, Point, Row
from ..core.records import Record
from ..core.result import Proved, Result, require
from ..encodings.schemes import Sample, Schemes
from .lrat import require_refutation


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
    or ``refutation`` is an LRAT proof that no scheme serves ``samples``, in columns and codes.
    """

    size: int
    crowded: tuple[Point, ...] | None = None
    samples: tuple[Sample, ...] = ()
    refutation: str | None = None


def _subsets(points: tuple[Point, ...], most: int) -> Iterator[tuple[Point, ...]]:
    for size in range(min(most, len(points)) + 1):
        yield from combinations(points, size)


def _size(F: FunctionClass, scheme: Scheme, labelled: bool, proper: bool) -> int:
    """The size of a scheme, once every realisable sample is seen to be rebuilt from some key."""
    require(
        (scheme.points, scheme.labelled) == (F.points, labelled), "it is another kind of scheme"
    )
    keys = {frozenset(key) for key, _ in scheme.rebuilt}
    require(len(keys) == len(scheme.rebuilt), "a key has two functions")
    for _, function in scheme.rebuilt:
        require(len(function) == len(F.points), "a rebuilt function has the wrong length")
        require(not proper or function in F, "a rebuilt function is not in the class")
    rows = list(F)
    for columns in _subsets(tuple(range(len(F.points))), len(F.points)):
        points, served = [F.points[x] for x in columns], set()
        inside = set(points)
        for key, function in scheme.rebuilt:
            if inside.issuperset((x for x, _ in key) if labelled else key):
                trace = tuple(function[x] for x in columns)
                if not labelled or set(key).issubset(zip(points, trace)):
                    served.add(trace)
        traces = (tuple(f[x] for x in columns) for f in rows)
        require(served.issuperset(traces), f"a sample on {brief(points)} is not served")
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
        schemes = Schemes(F, proof.size, labelled, proper)
        for sample in proof.samples:
            columns = [x for x, _ in sample]
            require(columns == sorted(set(columns)) and min(columns, default=0) >= 0, "bad sample")
            realised = any(all(row[x] == y for x, y in sample) for row in schemes.rows)
            require(realised, "a sample is not realisable")
            schemes.serve(sample)
        require_refutation(schemes.formula, proof.refutation)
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
