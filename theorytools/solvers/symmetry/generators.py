"""Generators of a graph's automorphism group, by individualisation and refinement (McKay's nauty).

Vertices of a *base* are singled out in turn until every cell is a single vertex. Then, from the
last level to the first, it seeks automorphisms that fix the base above that level and move its
vertex to each other orbit in its cell. Each one is tested on every edge. The search gives up where
it fails too often, so it may find only a subgroup, which costs its caller time and no exactness.
"""

from typing import Any, NamedTuple

import numpy as np

from ...core.run import Run
from .refinement import Graph, join, match, refine

# The refinements that may lead to no automorphism, for one image and at one level of the base.
# Both are counts, so what is found does not depend on the clock.
WASTE_PER_IMAGE, WASTE_PER_LEVEL = 256, 1024
MOST_CELLS = 1 << 24  # in the partitions along the base, and again in the generators: 64 MB each


class Level(NamedTuple):
    """A vertex of the base, the partitions before and after it is singled out, and the trace."""

    vertex: int
    before: np.ndarray
    after: np.ndarray
    trace: int


def find_generators(
    run: Run[Any], graph: Graph, colours: np.ndarray
) -> tuple[list[np.ndarray], np.ndarray, int]:
    """Automorphisms that keep the colours, the first vertex of each vertex's orbit, and a lower
    bound on the order of their group."""
    least, order = np.arange(len(colours), dtype=np.int32), 1
    found: list[np.ndarray] = []
    base = _base(run, graph, colours)
    for depth in reversed(range(len(base))):
        vertex, before = base[depth].vertex, base[depth].before
        failed: list[int] = []
        waste = 0
        for image in np.flatnonzero(before == before[vertex])[::-1].tolist():
            if least[image] == least[vertex] or (failed and least[image] in least[failed]):
                continue
            moved, steps = _automorphism(run, graph, base[depth:], image)
            if moved is not None and np.array_equal(colours[moved], colours):
                found.append(moved)
                join(least, np.arange(len(moved), dtype=np.int32), moved)
            else:
                failed.append(image)
                waste += steps
            if waste > WASTE_PER_LEVEL or len(found) * len(colours) > MOST_CELLS:
                break
        order *= int(np.count_nonzero(least == least[vertex]))
    return found, least, order


def _base(run: Run[Any], graph: Graph, colours: np.ndarray) -> list[Level]:
    """The first vertex of a largest cell, again and again. A base that is too long is cut short."""
    before = np.searchsorted(np.sort(colours), colours).astype(np.int32)
    refine(graph, before, -1)
    base: list[Level] = []
    while len(base) * len(colours) < MOST_CELLS and (sizes := np.bincount(before)).max() > 1:
        run.tick()
        vertex, after = int(np.argmax(before == sizes.argmax())), before.copy()
        base.append(Level(vertex, before, after, refine(graph, after, vertex)))
        before = after
    return base


def _automorphism(
    run: Run[Any], graph: Graph, base: list[Level], image: int
) -> tuple[np.ndarray | None, int]:
    """One that takes the first vertex of the base to ``image``, or None; and the steps taken."""
    moved, steps = np.empty(len(base[0].before), np.int32), 0
    pending = [(base[0].before, [image])]  # for each level, a partition and the images to try
    while pending and steps < WASTE_PER_IMAGE + len(base):
        before, images = pending[-1]
        if not images:
            pending.pop()
            continue
        run.tick()
        steps += 1
        level, after = base[len(pending) - 1], before.copy()
        if refine(graph, after, images.pop()) != level.trace:
            continue
        if match(graph, level.after, after, moved):
            return moved, steps
        if len(pending) < len(base):
            cell = level.after[base[len(pending)].vertex]
            pending.append((after, np.flatnonzero(after == cell)[::-1].tolist()))
    return None, steps
