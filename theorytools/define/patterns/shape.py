"""``tt.define.pattern``: the largest d for which some given rows are traces on d points."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Set, Sized
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Unpack

import numpy as np

from ...checkers.patterns import Occurrence, Pattern, Rows, contains
from ...checkers.shattering import Exhaustion
from ...core.arguments import read_flag
from ...core.batch import ClassBatch
from ...core.config import require_memory
from ...core.errors import TooLarge, brief
from ...core.function_class import FunctionClass
from ...core.labels import STAR, Label, Row, read_label_among
from ...core.quantities import SYMMETRIES, Declaration
from ...core.run import Run, ticking
from ...core.watchdog import interruptibly
from ...runtime.status import HARD, OPEN, YES
from ..backtracking import classes_as_words
from ..batches import masked, pool_of
from ..declaration import declare
from .search import PatternSearch, entries_swap

MANY_POINTS, FIRST_LENGTHS = 200, 32
"""The table is cubic in the points. With more than these it may take all of a timeout, so the
first lengths are searched before the rest is made."""

MOST_LISTED = 1 << 17
"""A pattern that builds a list of more rows is refused, since the next would be longer still."""

_SIGNED = ({0, 1}, {-1, 1})


def pattern(
    function: Callable[..., Any] | None = None,
    /,
    *,
    flips: bool = False,
    **declared: Unpack[Declaration],
) -> Any:
    """The largest d >= 1 for which the function's rows are all traces on d distinct points, or 0.

    The function takes d, then parameters of its own, and returns or yields rows of d labels. A
    parameter named ``labels`` is given those of the class. The points may come in any order, and
    with ``flips=True`` the entries of each column may stand for any distinct labels. The empty
    class has the value -1. The witness is an ``Occurrence``; the proof is an ``Exhaustion``.

    >>> @tt.define.pattern
    ... def staircase(d):
    ...     return [[int(j < i) for j in range(d)] for i in range(d + 1)]
    >>> staircase(tt.classes.intervals(4))
    4
    """
    flips = read_flag(flips, "flips")
    if function is None:
        return partial(pattern, flips=flips, **declared)
    if not callable(function) or not hasattr(function, "__name__"):
        raise TypeError("tt.define.pattern decorates a function; give options by keyword")
    name, parameters = function.__name__, list(inspect.signature(function).parameters.values())
    own = [p for p in parameters[1:] if p.name != "labels"]
    if not parameters or any(p.name in ("F", "run") for p in own):
        raise TypeError(f"{name} must take d first, and no F or run; write def {name}(d, ...)")
    if given := declared.keys() & {"checker", "symmetries"}:
        raise TypeError(f"tt.define.pattern finds its own {min(given)}; leave {min(given)}= out")
    described = _Description(function, flips, len(own) < len(parameters) - 1)
    parts: dict[str, Callable[..., Any]] = {
        "definition": described.definition,
        "batch": described.batch,
    }
    if own or not flips:
        parts["symmetries"] = described.symmetries
    options: Declaration = {"always_finite": True, **declared, "checker": "pattern"}
    options["symmetries"] = SYMMETRIES if flips else ["points"]
    return declare(function, own, described.search, parts, **options)


@dataclass(frozen=True)
class _Description:
    function: Callable[..., Any]
    flips: bool
    takes_labels: bool

    def definition(self, F: FunctionClass, **arguments: Any) -> Pattern:
        return self._table(F, arguments, len(F.points))

    def _table(self, F: FunctionClass, arguments: dict[str, Any], longest: int) -> Pattern:
        given = arguments | {"labels": F.labels} if self.takes_labels else arguments
        table, cells, entries = [], 0, _Entries(F.labels)
        for d in ticking(range(1, longest + 1)):
            table.append(rows := self._rows(F, d, self.function(d, **given), entries))
            require_memory(8 * (cells := cells + d * len(rows or ())), "the rows of this pattern")
        used = {*entries.values()}
        if not self.flips and used != {*F.labels} and used in _SIGNED and {*F.labels} in _SIGNED:
            raise ValueError(
                f"{self.function.__name__} has the entries {sorted(used)}, but the labels are "
                f"{list(F.labels)}; give it a parameter `labels` to use, or convert with F.map"
            )
        return Pattern(tuple(table), self.flips)

    def _rows(self, F: FunctionClass, d: int, given: Any, entries: "_Entries") -> Rows | None:
        """The distinct rows, or None as soon as they outnumber the functions."""
        call = f"{self.function.__name__}({d})"
        if not isinstance(given, Iterable) or isinstance(given, str | Mapping):
            raise TypeError(f"{call} returned {brief(given)}; return rows, each of {d} labels")
        if isinstance(given, Sized) and len(given) > MOST_LISTED and d + 3 < len(F.points):
            raise TooLarge(
                f"{call} lists {len(given):,} rows, and every d up to {len(F.points)} is tried; "
                "yield the rows, so that only as many are made as the class has functions"
            )
        rows: dict[Row, None] = {}
        for number, row in enumerate(ticking(given)):
            try:
                if isinstance(row, Mapping | Set):
                    raise TypeError("give its labels as a list, in the order of the columns")
                if isinstance(row, str):
                    row = [int(y) if y.isdecimal() and y not in F.labels else y for y in row]
                rows[read := tuple(map(entries.__getitem__, row))] = None
                if len(read) != d:
                    raise ValueError(f"it has {len(read)} entries; give it {d}")
            except (TypeError, ValueError) as error:
                kind = TypeError if isinstance(error, TypeError) else ValueError
                raise kind(f"row {number} of {call}, {brief(row)}: {error}") from error
            if len(rows) > len(F):
                return None
        return tuple(rows)

    def search(self, run: Run[int], F: FunctionClass, **arguments: Any) -> None:
        def table_up_to(longest: int) -> Pattern:
            run.definition = table = interruptibly(run, lambda: self._table(F, arguments, longest))
            return table

        if len(F):
            find = cache(partial(PatternSearch(F, self.flips).find, run))
            if len(F.points) > MANY_POINTS and run.deadline < math.inf and run.target is None:
                run.bound_above(len(F.points))
                for d, rows in enumerate(table_up_to(FIRST_LENGTHS).rows, 1):
                    if rows is None or (found := find(rows, d)) is None:
                        break
                    run.bound_below(d, found)
            _largest(run, find, table_up_to(len(F.points)))
        else:
            table_up_to(len(F.points))
            run.exactly(-1)
        if run.certify:
            run.proof = Exhaustion(run.upper)

    def batch(self, batch: ClassBatch, /, **arguments: Any) -> np.ndarray:
        pool, places = pool_of(batch)
        search, sizes = PatternSearch(pool, self.flips), np.diff(batch.starts)
        classes = classes_as_words(places, batch.starts, len(pool))
        values = np.minimum(sizes, 1) - 1
        # From the longest down, so that a class is done at its first occurrence.
        for d, rows in reversed(list(enumerate(self.definition(pool, **arguments).rows, 1))):
            if rows is not None:
                asked = np.flatnonzero((values == 0) & (sizes >= len(rows)))
                answers = search.answers(rows, d, classes[asked])
                values[asked[answers == YES]], values[asked[answers == OPEN]] = d, HARD
        return masked(values)

    def symmetries(self, pool: FunctionClass, /, **arguments: Any) -> frozenset[str]:
        """A relabelling is one if it takes the rows to themselves, perhaps read backwards."""
        if self.flips:
            return frozenset(SYMMETRIES)
        try:
            table = [rows for rows in self.definition(pool, **arguments).rows if rows]
        except Exception:  # the search reports it
            return frozenset()
        opposite = dict(zip(pool.labels, reversed(pool.labels)))

        def reverses(rows: Rows) -> bool:
            image = {tuple(opposite.get(y, y) for y in row) for row in rows}
            return set(rows) in (image, {row[::-1] for row in image})

        if all(entries_swap(rows, j, pool.labels) for rows in table for j in range(len(rows[0]))):
            return frozenset(SYMMETRIES)
        return frozenset(["points", "reverse"] if all(map(reverses, table)) else ["points"])


class _Entries(dict[Any, Label]):
    """The label that each entry of a row stands for. Each distinct one is read once."""

    def __init__(self, labels: tuple[Label, ...]) -> None:
        self.labels = labels

    def __missing__(self, entry: Any) -> Label:
        if (label := read_label_among(entry, self.labels)) is STAR:
            raise ValueError("STAR matches no label; give a label in each column")
        self[entry] = label
        return label


def _largest(run: Run[int], find: Callable[[Rows, int], Occurrence | None], table: Pattern) -> None:
    """A pattern may occur for d and not for d - 1, so every length is open until it is refuted."""
    lengths = {d: rows for d, rows in enumerate(table.rows, 1) if rows is not None}
    run.bound_below(0, Occurrence((), ()))
    run.bound_above(max(lengths, default=0))
    least = 0 if run.target is None else math.ceil(run.target)
    while not run.exact:
        run.tick()
        d = min(d for d in lengths if d >= least)
        rows = lengths.pop(d)
        if (found := find(rows, d)) is not None:
            run.bound_below(d, found)
            continue
        while d + 1 in lengths and contains(lengths[d + 1], rows):
            run.tick()
            d, rows = d + 1, lengths.pop(d + 1)
        # Lengths below a target are not tried, so they are still among these.
        run.bound_above(max([run.lower, *lengths]))
