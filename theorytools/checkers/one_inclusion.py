"""The one-inclusion graph: dense subgraphs, and orientations."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import ceil
from typing import Any

from ..core.arguments import require_total
from ..core.function_class import FunctionClass
from ..core.labels import Point, Row
from ..core.numbers import Rational, rational
from ..core.result import Proved, Result, require


def lines(rows: Iterable[Row]) -> list[tuple[int, list[Row]]]:
    """Each position, with functions that agree everywhere else. Two or more make an edge."""
    found: dict[tuple[int, Row], list[Row]] = {}
    for f in rows:
        for i in range(len(f)):
            found.setdefault((i, f[:i] + f[i + 1 :]), []).append(f)
    return [(i, line) for (i, _), line in found.items()]


def _density(F: FunctionClass, subclass: FunctionClass | None) -> Rational | None:
    """A lower bound for every orientation: of an edge's k functions, k - 1 miss it in total."""
    require_total(F, "the one-inclusion graph")
    if subclass is None:
        return None if len(F) else 0
    require(isinstance(subclass, FunctionClass) and len(subclass), "the subclass is missing")
    require(subclass.points == F.points and set(subclass) <= set(F), "this is not a subclass of F")
    return Fraction(sum(len(line) - 1 for _, line in lines(subclass)), len(subclass))


def _outdegree(F: FunctionClass, shares: Mapping[tuple[Row, Point], Rational]) -> Rational:
    """The most that a function misses of its edges. ``shares[f, x]`` is its part of one."""
    missed: dict[Row, Rational] = dict.fromkeys(F, 0)
    for i, line in (edge for edge in lines(F) if len(edge[1]) > 1):
        parts = [rational(shares.get((f, F.points[i]), 0)) for f in line]
        require(min(parts) >= 0 and sum(parts) == 1, "an edge is not given out exactly once")
        for f, part in zip(line, parts):
            missed[f] += 1 - part
    return max(missed.values(), default=0)


def check_one_inclusion_density(result: Result[Any], F: FunctionClass) -> Proved:
    upper = None if result.proof is None else _outdegree(F, result.proof)
    return Proved(_density(F, result.witness), upper)


def check_one_inclusion_outdegree(result: Result[int], F: FunctionClass) -> Proved:
    density, heads = _density(F, result.proof), result.witness
    upper = None if heads is None else _outdegree(F, dict.fromkeys(heads, 1))
    return Proved(None if density is None else ceil(density), upper)
