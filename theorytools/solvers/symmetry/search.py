"""Automorphisms and isomorphisms, by individualisation and refinement (McKay's nauty).

Vertices of a *base* are singled out in turn until every cell is a single vertex. A map is sought by
singling out an image for each of them, and is then tested in full. A search for automorphisms gives
up where it fails too often, so it may miss some, which costs its caller time and no exactness.

A partition is ordered, and is kept as an array of colours: a vertex's colour is the number of
vertices in earlier cells.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from ...core.config import require_memory, settings
from ...core.run import Run
from .orbits import join

# The refinements that may lead to no automorphism, for one image and at one level of the base.
# Both are counts, so what is found does not depend on the clock.
WASTE_PER_IMAGE, WASTE_PER_LEVEL = 256, 1024
MOST_CELLS = 1 << 24  # in the partitions along the base, and again in the generators: 64 MB each

# The limits of ``some_elements``, which serves short searches: levels, images that fail, and the
# waste for each image.
MOST_LEVELS, MOST_FAILURES, BRIEF_WASTE = 256, 8, 4


class Structure(Protocol):
    def refine(self, run: Run[Any], colours: np.ndarray, vertex: int) -> int:
        """Single out the vertex, unless it is -1, and split cells. Returns a hash of the splits.

        It never looks at the names of vertices, so it commutes with every isomorphism.
        """

    def match(self, other: Self, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray | None:
        """The map that pairs off the cells of two partitions, if it is an isomorphism."""


class Level(NamedTuple):
    """A vertex of the base, the partitions before and after it is singled out, and the trace."""

    vertex: int
    before: np.ndarray
    after: np.ndarray
    trace: int


def partition(numbers: np.ndarray) -> np.ndarray:
    """The partition with a cell for each number, in rising order."""
    return np.searchsorted(np.sort(numbers), numbers).astype(np.int32)


class Base:
    """The first vertex of the cell that ``choose`` picks by the cells' sizes, again and again.

    Levels are made as they are needed, and there are at ``most`` so many.
    """

    def __init__(
        self,
        run: Run[Any],
        structure: Structure,
        colours: np.ndarray,
        most: float = math.inf,
        choose: Callable[[np.ndarray], Any] = np.ndarray.argmax,
    ) -> None:
        self.run, self.structure, self._most, self._choose = run, structure, most, choose
        self.root = partition(colours)
        self.trace = structure.refine(run, self.root, -1)
        self.levels: list[Level] = []

    def reaches(self, depth: float) -> bool:
        """Whether there is a level at this depth."""
        while len(self.levels) <= depth and len(self.levels) < self._most:
            before = self.levels[-1].after if self.levels else self.root
            sizes = np.bincount(before)
            if sizes[cell := self._choose(sizes)] == 1:
                self._most = len(self.levels)
                break
            require_memory(2 * before.nbytes * len(self.levels), "the search for a renaming")
            vertex, after = int((before == cell).argmax()), before.copy()
            trace = self.structure.refine(self.run, after, vertex)
            self.levels.append(Level(vertex, before, after, trace))
        return depth < len(self.levels)

    def images(self, depth: int, colours: np.ndarray) -> list[int]:
        """The vertices to which a level's may go, in a partition like that before it."""
        level = self.levels[depth]
        return list(np.flatnonzero(colours == level.before[level.vertex])[::-1].tolist())

    def find_map(
        self, other: Structure, colours: np.ndarray, depth: int, images: list[int], waste: float
    ) -> tuple[np.ndarray | None, int]:
        """An isomorphism that takes a level's partition to ``colours``, and its vertex to one of
        the ``images``; or None. Also the steps taken, of which ``waste`` may lead nowhere.
        """
        steps, pending = 0, [(colours, images)]  # for each level, a partition and images to try
        orbits: dict[int, np.ndarray] = {}
        while pending and steps - waste < len(self.levels) - depth:
            (before, images), at = pending[-1], depth + len(pending) - 1
            if not images:
                pending.pop()
                orbits.pop(at, None)
                if not pending:
                    break
                (before, images), at = pending[-1], at - 1
                failed = images.pop()
                if images and other is not self.structure:
                    # An automorphism that keeps the partition takes a failure to a failure.
                    if at not in orbits:
                        orbits[at] = find_generators(self.run, other, before)[1]
                    images[:] = [v for v in images if orbits[at][v] != orbits[at][failed]]
                continue
            steps += 1
            level, after = self.levels[at], before.copy()
            if other.refine(self.run, after, images[-1]) == level.trace:
                if (moved := self.structure.match(other, level.after, after)) is not None:
                    return moved, steps
                if self.reaches(at + 1):
                    pending.append((after, self.images(at + 1, after)))
                    continue
            images.pop()
        return None, steps


def find_generators(
    run: Run[Any], structure: Structure, colours: np.ndarray
) -> tuple[list[np.ndarray], np.ndarray, int]:
    """Automorphisms that keep the colours, the first vertex of each vertex's orbit, and a lower
    bound on the order of their group.

    From the last level of the base to the first, it seeks automorphisms that fix the base above
    that level and move its vertex to each other orbit in its cell.
    """
    least, order = np.arange(len(colours), dtype=np.int32), 1
    found: list[np.ndarray] = []
    room = min(MOST_CELLS, settings.memory // 64) // len(colours)
    base = Base(run, structure, colours, room)
    base.reaches(math.inf)
    for depth, (vertex, before, *_) in reversed(list(enumerate(base.levels))):
        failed: list[int] = []
        waste = 0
        for image in base.images(depth, before):
            if waste > WASTE_PER_LEVEL or len(found) > room:
                break
            if least[image] == least[vertex] or (failed and least[image] in least[failed]):
                continue
            moved, steps = base.find_map(structure, before, depth, [image], WASTE_PER_IMAGE)
            if moved is not None and np.array_equal(colours[moved], colours):
                found.append(moved)
                join(least, np.arange(len(moved), dtype=np.int32), moved)
            else:
                failed.append(image)
                waste += steps
        order *= int(np.count_nonzero(least == least[vertex]))
    return found, least, order


def some_elements(
    run: Run[Any], structure: Structure, colours: np.ndarray, most: int
) -> np.ndarray:
    """The identity and then other automorphisms, at ``most`` so many, as rows of images.

    It starts at the first level of the base, whose automorphisms move the most vertices.
    """
    elements, failures = np.arange(len(colours), dtype=np.int32)[None], 0
    generators: list[np.ndarray] = []
    base = Base(run, structure, colours, MOST_LEVELS)
    base.reaches(math.inf)
    vertices = [level.vertex for level in base.levels]
    for depth, level in enumerate(base.levels):
        images = base.images(depth, level.before)
        if generators and len(elements) * len(images) > 2 * most:
            break  # the next generator would most likely make too many
        for image in images:
            if (elements[:, vertices[: depth + 1]] == [*vertices[:depth], image]).all(axis=1).any():
                continue  # a known automorphism does this already
            moved, _ = base.find_map(structure, level.before, depth, [image], BRIEF_WASTE)
            if moved is None:
                failures += 1
                if failures == MOST_FAILURES:
                    return elements
                continue
            larger = _products(elements, [*generators, moved], most)
            if generators and len(larger) == most:
                return elements
            elements, generators = larger, [*generators, moved]
    return elements


def _products(elements: np.ndarray, generators: list[np.ndarray], most: int) -> np.ndarray:
    """These elements and their products with the generators, up to ``most`` in all."""
    found = list(elements)
    seen = {element.tobytes() for element in found}
    for element in found:  # the list grows as it is read
        for generator in generators:
            product = generator[element]
            if len(found) < most and (key := product.tobytes()) not in seen:
                seen.add(key)
                found.append(product)
    return np.array(found)


def are_isomorphic(
    run: Run[Any], ours: tuple[Structure, np.ndarray], theirs: tuple[Structure, np.ndarray]
) -> bool:
    """Whether an isomorphism takes one coloured structure to the other. It never gives up.

    It singles out the vertices of the lowest colours first.
    """
    (structure, colours), (other, other_colours) = ours, theirs
    if not np.array_equal(np.sort(colours), np.sort(other_colours)):
        return False
    # A cell splits within its own range of colours, so every map below keeps the first colours.
    base = Base(run, structure, colours, choose=lambda sizes: (sizes > 1).argmax())
    root = partition(other_colours)
    if other.refine(run, root, -1) != base.trace:
        return False
    if structure.match(other, base.root, root) is not None:
        return True
    if not base.reaches(0):
        return False
    return base.find_map(other, root, 0, base.images(0, root), math.inf)[0] is not None
