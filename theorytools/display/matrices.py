"""Classes and problems as tables, and a class as its one-inclusion graph."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from ..core.function_class import FunctionClass
from ..core.labels import STAR, Point, Row
from ..core.problem import LearningProblem
from . import words
from .blocks import MORE, Block, Network, Note, Options, Table
from .labels import in_figures

MOST_SPELLED = 20
"""A function on more points than this is called by its number."""


def values_at(F: FunctionClass, points: Iterable[Point]) -> np.ndarray:
    """Every function's codes at some distinct points, without making a sparse class dense."""
    return F.storage.take_columns(np.array([F.column(x) for x in points], np.intp)).dense()


def row_name(F: FunctionClass, number: int) -> str:
    return f"f{number}" if F.names is None else words.word(F.names[number])


def _spelled(F: FunctionClass, number: int) -> str | None:
    """The values of a function without a name, run together, if they are few and short."""
    if F.names is not None or not 0 < len(F.points) <= MOST_SPELLED:
        return None
    row = F.row(number)
    is_short = all(y in range(10) if type(y) is int else len(words.exact(y)) == 1 for y in row)
    return words.function(row) if is_short else None


def function_name(F: FunctionClass, number: int) -> str:
    """Its name in the class's table. Text has no table beside it, so prefers the values."""
    name, values = row_name(F, number), _spelled(F, number)
    return name if values is None else in_figures(values, name)


def row_numbers(F: FunctionClass, functions: Iterable[Row]) -> list[int]:
    wanted = list(functions)
    if len(F) * len(F.points) > 10**7:
        return []
    number = {row: i for i, row in enumerate(F)}
    return [number[row] for row in wanted if row in number]


def _shown(count: int, first: Iterable[int], limit: int) -> list[int | None]:
    """Up to ``limit`` positions in order, with None at the end if some are left out."""
    chosen = dict.fromkeys(islice(chain(first, range(count)), 2 * limit))
    positions = sorted(list(chosen)[:limit])
    return [*positions, None] if count > limit else [*positions]


def _left_out(*axes: tuple[int, int, str]) -> Iterator[Block]:
    parts = [f"{limit} of {count:,} {noun}" for count, limit, noun in axes if count > limit]
    if parts:
        yield Note(f"Showing {' and '.join(parts)}.")


def matrix(
    F: FunctionClass,
    options: Options,
    points: Sequence[Point] = (),
    cells: Collection[tuple[int, Point]] = (),
    functions: Sequence[int] = (),
) -> Iterator[Block]:
    """The table, with these points, cells and functions marked, and kept if it is cut short."""
    marked_columns = [F.column(x) for x in points]
    marked_cells = dict.fromkeys((row, F.column(x)) for row, x in cells)
    rows = _shown(len(F), dict.fromkeys([*functions, *(r for r, _ in marked_cells)]), options.rows)
    # Long names or values leave room for fewer columns.
    usual = max((len(words.word(x, 16)) for x in F.points[: options.columns]), default=1)
    limit = options.columns
    if limit == Options.columns:  # the default
        ends = (*F.labels[:8], *F.labels[-8:])
        longest = max((len(words.word(y, 16)) for y in ends), default=1)
        limit = max(1, min(limit, 64 // max(usual, longest)))
    limit = max(limit, min(len(set(marked_columns)), options.columns))
    wanted = dict.fromkeys([*marked_columns, *(column for _, column in marked_cells)])
    columns = _shown(len(F.points), wanted, limit)
    part = F.storage.take_rows(np.array([row for row in rows if row is not None], np.intp))
    codes = part.take_columns(np.array([c for c in columns if c is not None], np.intp)).dense()
    labels = (*F.labels, STAR)
    more = [MORE] if None in columns else []
    body = [
        [row_name(F, row), *(words.word(labels[code], 16) for code in line), *more]
        for row, line in zip(rows, codes.tolist())
        if row is not None
    ]
    if None in rows:
        body.append([MORE, *[""] * len(columns)])
    header = ["", *(MORE if c is None else words.word(F.points[c], 16) for c in columns)]
    marked = {(-1, j) for j, column in enumerate(columns, 1) if column in marked_columns}
    for i, row in enumerate(rows):
        marked |= {(i, j) for j, c in enumerate(columns, 1) if (row, c) in marked_cells}
        if row in functions:
            marked.add((i, 0))
    yield Table(header, body, frozenset(marked))
    yield from _left_out((len(F), options.rows, "functions"), (len(F.points), limit, "points"))


def losses(problem: LearningProblem, options: Options) -> Iterator[Block]:
    rows = range(min(len(problem.hypotheses), options.rows))
    instances = [words.word(z, 16) for z in problem.instances[: options.columns]]
    more = [MORE] if len(problem.instances) > options.columns else []
    body = [
        [
            words.function(h, 24) if isinstance(h, tuple) else words.word(h, 24),
            *(words.word(loss, 16) for loss in problem.losses[row][: options.columns]),
            *more,
        ]
        for row, h in zip(rows, problem.hypotheses)
    ]
    if len(problem.hypotheses) > options.rows:
        body.append([MORE, *[""] * len(instances + more)])
    marked = () if problem.is_proper else set(rows).intersection(problem.comparator_rows)
    yield Table(["", *instances, *more], body, frozenset((row, 0) for row in marked))
    if not problem.is_proper:
        yield Note("The comparators are marked.")
    yield from _left_out(
        (len(problem.hypotheses), options.rows, "hypotheses"),
        (len(problem.instances), options.columns, "instances"),
    )


def one_inclusion(F: FunctionClass, options: Options) -> Iterator[Block]:
    """A binary class is drawn in layers, by how many points have the larger label."""
    part = F.take(range(min(len(F), options.rows)))
    codes = part.codes
    edges = []
    for v in range(len(part)):
        differs = codes[:v] != codes[v]
        for u in np.flatnonzero(differs.sum(axis=1) == 1).tolist():
            ends = sorted((u, v), key=lambda node: int(codes[node].sum()))
            edges.append((ends[0], ends[1], words.word(F.points[int(differs[u].argmax())], 12)))
    layers = codes.sum(axis=1).tolist() if F.is_binary and not F.is_partial else None
    names = [_spelled(F, row) or row_name(F, row) for row in range(len(part))]
    yield Network(names, edges, layers)
    yield from _left_out((len(F), options.rows, "functions"))
