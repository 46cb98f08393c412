"""Shattered sets, cubes and shifting. Inside, a set of columns or of rows is an integer."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ...checkers.rowsets import everything, functions_by_label
from ...checkers.structure import bit_rows
from ...core.arguments import read_class, require_binary, require_total
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.labels import Point
from ...core.run import Run, ticking
from ...core.storage import Dense


def bits_of(members: int) -> Iterator[int]:
    """The powers of two that sum to it, lowest first."""
    while members:
        low = members & -members
        yield low
        members ^= low


def points_of(F: FunctionClass, columns: int) -> tuple[Point, ...]:
    return tuple(F.points[x.bit_length() - 1] for x in bits_of(columns))


def require_plain(F: FunctionClass, name: str) -> None:
    require_binary(read_class(F), name, "F.map to choose two")
    require_total(F, name)


def read_rows(run: Run[Any], F: FunctionClass) -> list[int]:
    require_plain(F, run.name)
    require_memory(len(F) * (len(F.points) // 4 + 200), f"listing {len(F)} functions")
    return list(ticking(bit_rows(F)))


def rises(run: Run[Any], rows: list[int]) -> dict[int, int]:
    """For each row, the columns where raising it from 0 to 1 gives another row."""
    up = dict.fromkeys(rows, 0)
    for f in rows:
        for x in bits_of(f):
            if f ^ x in up:
                up[f ^ x] |= x
        run.tick()
    return up


def cubes(run: Run[Any], rows: list[int]) -> dict[int, int]:
    """Each strongly shattered set, with the lowest row of one of its cubes."""
    found = {}
    # For a set S: the lowest row of each cube on S, with the later columns that extend the cube.
    stack = [(0, rises(run, rows))] if rows else []
    while stack:
        free, bottoms = stack.pop()
        found[free] = next(iter(bottoms))
        larger: dict[int, dict[int, int]] = {}
        for f, later in bottoms.items():
            if later:
                run.tick()
            while later:
                x = later & -later
                later ^= x
                larger.setdefault(x, {})[f] = later & bottoms[f | x]
        stack += ((free | x, tops) for x, tops in larger.items())
    return found


def shifted(run: Run[Any], rows: list[int], columns: Iterable[int]) -> list[int]:
    """The rows after a down-shift at each of these columns in turn."""
    for column in columns:
        x, present = 1 << column, set(rows)
        rows = [f ^ x if f & x and f ^ x not in present else f for f in rows]
        run.tick()
    return rows


def shattered_cells(
    run: Run[Any], F: FunctionClass, size: int | None = None
) -> Iterator[tuple[int, list[int], list[tuple[int, int, int]]]]:
    """Each shattered set (of this size), the rows of each pattern on it, and the later columns.

    A later column comes with the rows of its two sides. Every later column x is there for
    which each proper subset of the set, with x, is shattered; a few others may be.
    """
    at, splits = functions_by_label(F), []
    for column, x in enumerate(F.points):
        if len(sides := list(at(x).values())) == 2:
            splits.append((1 << column, sides[0], sides[1]))
        run.tick()
    stack = [(0, [everything(F)], splits, 0)] if len(F) else []
    while stack:
        columns, cells, later, start = stack.pop()
        run.tick()
        if size is None or columns.bit_count() == size:
            yield columns, cells, later[start:]
        if columns.bit_count() != size:
            # A column extends the set if it splits every cell. If not, it extends no superset.
            kept = [
                (x, low, high)
                for x, low, high in later[start:]
                if all(cell & low and cell & high for cell in cells)
            ]
            for place, (x, low, high) in enumerate(kept):
                halves = [cell & side for side in (low, high) for cell in cells]
                stack.append((columns | x, halves, kept, place + 1))


def _listed(F: FunctionClass, sets: Iterable[int]) -> list[tuple[Point, ...]]:
    found = []
    for columns in sets:
        found.append([x.bit_length() - 1 for x in bits_of(columns)])
        require_memory(300 * len(found), "listing these sets")
    found.sort(key=lambda columns: (len(columns), columns))
    return [tuple(F.points[column] for column in columns) for columns in found]


def shattered_sets(F: FunctionClass) -> list[tuple[Point, ...]]:
    """All sets of points on which a binary class takes every pattern, smallest first.

    >>> shattered_sets(tt.FunctionClass(["00", "11"]))
    [(), (0,), (1,)]
    """
    require_binary(read_class(F), "shattered_sets", "F.map to choose two")
    with Run[None]("shattered_sets") as run:
        run.status = "listing"
        return _listed(F, (columns for columns, _, _ in shattered_cells(run, F)))


def strongly_shattered_sets(F: FunctionClass) -> list[tuple[Point, ...]]:
    """All sets on which every pattern is taken by functions that agree elsewhere, smallest first.

    >>> strongly_shattered_sets(tt.FunctionClass(["000", "001", "111"]))
    [(), (2,)]
    """
    with Run[None]("strongly_shattered_sets") as run:
        run.status = "listing"
        return _listed(F, cubes(run, read_rows(run, F)))


def shift(F: FunctionClass, points: Iterable[Point] | None = None) -> FunctionClass:
    """Shift a binary class down at each of these points in turn, by default at all of them.

    At a point, each function with the larger label takes the smaller, unless that would make it
    another function of the class. The size stays, and no new set is shattered. After all the
    points the class is closed downwards.

    >>> F = tt.FunctionClass(["01", "11"])
    >>> shift(F, [0]) == F, list(shift(F))
    (True, [(0, 0), (1, 0)])
    """
    with Run[None]("shift") as run:
        run.status, rows = "shifting", read_rows(run, F)
        rows = shifted(run, rows, map(F.column, F.points if points is None else points))
    require_memory(len(F) * len(F.points), "the shifted class")
    width = len(F.points) // 8 + 1
    packed = np.frombuffer(b"".join(f.to_bytes(width, "little") for f in rows), np.uint8)
    codes = np.unpackbits(packed.reshape(-1, width), axis=1, bitorder="little")
    table = Dense(codes[:, : len(F.points)].astype(np.int8))
    return FunctionClass.from_storage(table, F.points, F.labels, F.names, distinct=True)
