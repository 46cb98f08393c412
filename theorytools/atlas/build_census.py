"""Rewrite ``census.tsv``: run ``python -m theorytools.atlas.build_census``."""

from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np

from .. import classes
from ..claims.language.binding import about_class
from ..claims.language.evaluation import numbers_on_batch
from ..claims.search.entry_points import evaluate
from ..claims.spaces.pools import Pool
from ..core.batch import ClassBatch
from ..core.function_class import FunctionClass
from ..core.run import Run
from .census import PATH, names_in
from .parameter_list import parameters

Record = tuple[FunctionClass, dict[str, Any]]

ON_FIVE = (
    *("points", "size", "vc", "ldim", "td", "td_min", "rtd", "nctd", "star", "hollow_star"),
    *("eluder", "self_directed", "membership_queries"),
    *("atlas_range", "atlas_diameter", "atlas_path"),
)
"""Complete on 5 points. Each is quick in batches, and no flip changes it: that leaves 1,228,157
classes to try, where renaming the points alone leaves 37 million."""
BESIDE = ("dual_vc", "threshold", "best_order", "worst_order")
"""Also computed for each class that is stored on 5 points."""
ON_LARGER = ("points", "size", "vc", "ldim", "td", "td_min", "rtd", "star", "dual_vc", "threshold")
ON_PUNCTURED = ("points", "size", "vc", "atlas_min_degree", "atlas_projected_min_degree")
"""For ``punctured_cube``, which has too many functions for the rest."""
EVERY = tuple(
    dict.fromkeys([*ON_FIVE, *BESIDE, *(n for text in parameters.values() for n in names_in(text))])
)
"""Complete on 4 points."""

MOST_POINTS = 32
"""Of a stored class."""
CHUNK = 1 << 14


def notable() -> list[FunctionClass]:
    return [
        *(classes.large_dual(), classes.chen_cheng_tang(), classes.ample_large_dual()),
        *(classes.thresholds(n) for n in (7, 15, 31)),
        *(classes.singletons(8), classes.small_sets(8, 1), classes.small_sets(8, 2)),
        *(classes.intervals(9), classes.cube(6), classes.dictators(3), classes.parities(3)),
        *(classes.monomials(3), classes.halfplanes(3), classes.decision_lists(3)),
    ]


def _values(name: str, pool: Pool, members: np.ndarray) -> list[Any]:
    """A column, for classes of one size that are given as rows of places in the pool."""
    starts = np.arange(len(members) + 1) * members.shape[1]
    batch = ClassBatch(pool.codes[members.ravel()], starts, pool.labels)
    return list(numbers_on_batch(about_class(name).node, batch).tolist())


def _orbits(pool: Pool, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Under flips and renamings: one of these classes from each orbit, and the orbit of each."""
    renamed = np.array([pool.moved(order) for order in permutations(range(len(pool.points)))])
    # The place of a binary function is its row as a numeral, so a flip is an exclusive or.
    images = np.concatenate([renamed ^ flip for flip in range(pool.function_count)])
    least = (1 << images[:, members].astype(np.int64)).sum(axis=2).min(axis=0)
    _, first, orbit = np.unique(least, return_index=True, return_inverse=True)
    return members[first], orbit


def least_classes(points: int, names: Sequence[str], sizes: Iterable[int]) -> Iterator[Record]:
    """For each of these sizes, a class on so many points for each vector of values."""
    pool = binary_pool(points)
    ignore_flips = {name for name in names if "flip" in about_class(name).symmetries}
    flips = len(ignore_flips) == len(names)
    symmetries = frozenset(["points", "flip", "reverse"] if flips else ["points"])
    for size in sizes:
        first: dict[tuple[Any, ...], np.ndarray] = {}
        for members in pool.chunks(Run(), size, symmetries, CHUNK):
            fewer, orbit = (members, np.arange(len(members))) if flips else _orbits(pool, members)
            columns = [
                np.array(_values(name, pool, fewer), object)[orbit]
                if name in ignore_flips
                else _values(name, pool, members)
                for name in names
            ]
            for vector, places in zip(zip(*columns), members):
                if vector not in first:
                    first[vector] = places.copy()
        for vector, places in first.items():
            yield pool.take(places), dict(zip(names, vector))


def binary_pool(points: int) -> Pool:
    return Pool(tuple(range(points)), (0, 1), False, 1, None)


def _computed(F: FunctionClass, names: Iterable[str]) -> dict[str, Any]:
    return {name: evaluate(name, F) for name in names}


def records(max_points: int) -> Iterator[Record]:
    for points in range(1, min(max_points, 4) + 1):
        yield from least_classes(points, EVERY, range(1, 2**points + 1))
    if max_points >= 5:
        for F, values in least_classes(5, ON_FIVE, range(1, 33)):
            yield F, values | _computed(F, BESIDE)
    yield from larger_examples(range(max_points + 1))


def larger_examples(points: range) -> Iterator[Record]:
    columns = {**dict.fromkeys(notable(), ON_LARGER), classes.punctured_cube(): ON_PUNCTURED}
    for F in sorted(columns, key=lambda F: (len(F.points), len(F))):
        if len(F.points) in points:
            yield F, _computed(F, columns[F])


def line(F: FunctionClass, values: dict[str, Any]) -> str:
    functions = (f"{int(''.join(map(str, row)), 2):x}" for row in F.codes.tolist())
    return "\t".join([" ".join(functions), *(str(values.get(name, "")) for name in EVERY)])


def table(max_points: int) -> str:
    reach = (str(min(max_points, 5 if name in ON_FIVE else 4)) for name in EVERY)
    head = "\t".join(["functions", *EVERY]), "\t".join(["complete", *reach])
    return "\n".join([*head, *(line(*record) for record in records(max_points))]) + "\n"


def main(words: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description="Rebuild the census of small classes.")
    parser.add_argument("--output", type=Path, help="write this file, not the package's own")
    parser.add_argument("--max-points", type=int, help="leave out the classes on more points")
    args = parser.parse_args(words)
    if args.max_points is not None and (args.output is None or args.max_points < 1):
        parser.error("--max-points must be 1 or more, and needs --output")
    text = table(args.max_points or MOST_POINTS)
    (args.output or PATH).write_text(text, "ascii", newline="\n")


if __name__ == "__main__":
    main()
