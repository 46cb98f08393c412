"""Patterns: given rows as the traces of a class on some distinct points."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import permutations

from ..core.function_class import FunctionClass
from ..core.labels import STAR, Label, Point, Row
from ..core.records import Record
from ..core.result import Proved, Result, require
from .rowsets import everything, functions_by_label

Rows = tuple[Row, ...]


@dataclass(frozen=True)
class Pattern(Record):
    """What a pattern returned for one class.

    ``rows[d - 1]`` has its distinct rows of length d, or is None if they outnumber the functions.
    With ``flips``, the entries of each column may stand for any distinct labels. If time ran out,
    the longer lengths may be missing.
    """

    rows: tuple[Rows | None, ...]
    flips: bool


@dataclass(frozen=True)
class Occurrence(Record):
    """A point for each column of a pattern, and a function for each of its rows."""

    points: tuple[Point, ...]
    functions: Rows


def contains(larger: Rows, smaller: Rows) -> bool:
    """Whether dropping the first or last column of one pattern leaves every row of another.

    Then the smaller occurs in any class that the larger occurs in.
    """
    cuts = slice(None, -1), slice(1, None)
    return any({row[cut] for row in larger}.issuperset(smaller) for cut in cuts)


def swaps_with_previous(rows: Rows, j: int) -> bool:
    """Whether exchanging the columns j - 1 and j leaves the same set of rows."""
    known = set(rows)
    changed = (row for row in rows if row[j - 1] != row[j])
    return j > 0 and all((*r[: j - 1], r[j], r[j - 1], *r[j + 1 :]) in known for r in changed)


def _occurs(F: FunctionClass, rows: Rows, d: int, flips: bool) -> bool:
    """Backtracking on the point of each column. ``cells`` has the functions with each prefix."""
    at = functions_by_label(F)
    prefixes = cache(lambda j: Counter(row[: j + 1] for row in rows))
    # Columns that can be exchanged may as well have their points in order.
    ordered = cache(lambda j: swaps_with_previous(rows, j))
    Position = tuple[tuple[int, ...], dict[Row, int]]

    def extensions(chosen: tuple[int, ...], cells: dict[Row, int]) -> Iterator[Position]:
        j = len(chosen)
        entries = tuple({prefix[j] for prefix in prefixes(j)})
        for column in range(chosen[-1] if ordered(j) else 0, len(F.points)):
            having = at(F.points[column])
            for labels in permutations(having, len(entries)) if flips else [entries]:
                side = {entry: having.get(y, 0) for entry, y in zip(entries, labels)}
                parts = {prefix: cells[prefix[:j]] & side[prefix[j]] for prefix in prefixes(j)}
                # Distinct rows need distinct functions.
                enough = all(parts[p].bit_count() >= count for p, count in prefixes(j).items())
                if enough and column not in chosen:
                    yield (*chosen, column), parts

    stack = [extensions((), {(): everything(F)})]
    while stack:
        if (position := next(stack[-1], None)) is None:
            stack.pop()
        elif len(position[0]) == d:
            return True
        else:
            stack.append(extensions(*position))
    return False


def _occurrence(F: FunctionClass, pattern: Pattern, witness: Occurrence) -> int:
    d, columns = len(witness.points), [F.column(x) for x in witness.points]
    rows = pattern.rows[d - 1] if d else ()
    require(len(F) and len(set(columns)) == d, "the witness needs distinct points of a class")
    require(all(f in F for f in witness.functions), "the witness has a function from outside")
    if rows is None or len(rows) != len(witness.functions):
        require(False, "the witness must have a function for each row of the pattern")
    for j, column in enumerate(columns):
        pairs: set[tuple[Label, Label]] = {
            (row[j], f[column]) for row, f in zip(rows or (), witness.functions)
        }
        entries, labels = {entry for entry, _ in pairs}, {y for _, y in pairs}
        one_to_one = len(entries) == len(pairs) == len(labels) and labels <= set(F.labels)
        same = all(entry == y and y is not STAR for entry, y in pairs)
        require(one_to_one if pattern.flips else same, "the traces are not the pattern's rows")
    return d


def check_pattern(result: Result[int], F: FunctionClass) -> Proved:
    pattern = result.definition
    require(isinstance(pattern, Pattern), "the result has no table of its pattern")
    for d, rows in enumerate(pattern.rows, 1):
        distinct = rows is None or len(set(rows)) == len(rows)
        require(distinct and all(len(row) == d for row in rows or ()), "the table is malformed")
    lower = None if len(F) else -1
    if result.witness is not None:
        lower = _occurrence(F, pattern, result.witness)
    if result.proof is None:
        return Proved(lower)
    require(len(pattern.rows) == len(F.points), "the table needs rows for each number of points")
    size = result.proof.size
    require(type(size) is int and size >= (0 if len(F) else -1), "the bound is too low")
    absent = None  # the rows for d - 1, if those have been seen not to occur
    for d in range(size + 1, len(F.points) + 1) if len(F) else ():
        rows = pattern.rows[d - 1]
        if rows is not None and not (absent is not None and contains(rows, absent)):
            require(not _occurs(F, rows, d, pattern.flips), f"the pattern occurs on {d} points")
        absent = rows
    return Proved(lower, size)
