"""The edges of the one-inclusion graph, by partition refinement.

An edge, or *line*, is the rows that agree in all columns but one. A partition of the rows is held
as a *name* for each row: the first row of its part. The partitions by every prefix and every suffix
of the columns take one counting sort each, so all lines take time linear in the table.
"""

from typing import Any

import numpy as np

from ...core.run import Run
from ...runtime.jit import hot, kernel
from .hypergraph_orientation import Hypergraph


@kernel
def sort_by_code(codes: np.ndarray, top: int, order: np.ndarray) -> np.ndarray:
    """The rows with a code from 0 up to ``top``, in order of code, as the start of ``order``."""
    places = np.zeros(top + 1, np.int64)
    for code in codes:
        places[code + 1] += code >= 0
    for code in range(top):
        places[code + 1] += places[code]
    for row in range(len(codes)):
        if codes[row] >= 0:
            order[places[codes[row]]] = row
            places[codes[row]] += 1
    return order[: places[top]]


@hot
def refine(
    ids: np.ndarray, order: np.ndarray, codes: np.ndarray, out: np.ndarray, seen: np.ndarray
) -> None:
    """Name the rows with one id and one code by the first of them. ``order`` sorts by code."""
    for row in order:
        seen[ids[row]] = -1
    for row in order:
        first = seen[ids[row]]
        if first < 0 or codes[first] != codes[row]:
            first = seen[ids[row]] = row
        out[row] = first


@kernel
def _meet(first: np.ndarray, second: np.ndarray, top: int) -> np.ndarray:
    """For each row, the first row with the same pair. ``second`` is from 0 up to ``top``."""
    size = len(first)
    order, out = np.empty(size, np.int64), np.empty(size, np.int64)
    refine(first, sort_by_code(second, top, order), second, out, np.empty(size, np.int64))
    return out


@kernel
def _parts_of_two_or_more(names: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows whose name is not theirs alone, name by name, and how many have each name."""
    counts, shared = np.zeros(len(names), np.int64), np.empty(len(names), np.int32)
    for name in names:
        counts[name] += 1
    for row in range(len(names)):
        shared[row] = names[row] if counts[names[row]] > 1 else -1
    rows, lines = sort_by_code(shared, len(names), np.empty(len(names), np.int64)), 0
    for count in counts:
        if count > 1:
            counts[lines] = count
            lines += 1
    return rows.copy(), counts[:lines].copy()


def lines(run: Run[Any], codes: np.ndarray, top: int) -> tuple[Hypergraph, np.ndarray]:
    """The lines of two or more rows, and the free column at each incidence."""
    size, points = codes.shape
    table = np.array(codes.T, np.int32, order="C")
    # Two rows are on a line if they agree before its column and after it.
    later, earlier = np.zeros((points + 1, size), np.int32), np.zeros(size, np.int64)
    names = earlier
    for column in reversed(range(points)):
        later[column] = names = _meet(names, table[column], top)
        run.tick()
    found = [(earlier[:0], earlier[:0])]  # an empty first entry, for a table without columns
    for column in range(points):
        found.append(_parts_of_two_or_more(_meet(earlier, later[column + 1], size)))
        earlier = _meet(earlier, table[column], top)
        run.tick()
    rows, counts = map(np.concatenate, zip(*found))
    columns = np.repeat(np.arange(-1, points), [len(part) for part, _ in found])
    return Hypergraph(np.append(0, counts.cumsum()), rows), columns
