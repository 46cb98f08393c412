"""Teaching, compression and structure, beside straightforward Python. Both start from a table."""

from functools import cache

import numpy as np

import theorytools as tt
from tests.benchmarks import plain_teaching
from tests.benchmarks.harness import Case
from tests.support.cases import SHARED

ROWS = {
    "teaching_dimension": [
        ("random", 500, 30),
        ("random", 200, 24, 0.2),
        ("halfplanes", 6),
        ("vote",),
    ],
    "best_case_teaching_dimension": [("random", 400, 22), ("parities", 6), ("tic-tac-toe",)],
    "recursive_teaching_dimension": [
        ("random", 500, 22),
        ("interval_unions", 14, 2),
        ("tic-tac-toe",),
    ],
    "no_clash_teaching_dimension": [
        ("random", 45, 10),
        ("random", 46, 10),
        ("random", 47, 11),
        ("random", 64, 18),
    ],
    "compression_size": [("intervals", 6), ("random", 12, 5), ("random", 10, 6), ("warmuth",)],
    "is_ample": [("intervals", 50), ("small_sets", 18, 4), ("random", 1000, 16)],
    "is_maximum": [("intervals", 50), ("interval_unions", 16, 2)],
    "is_maximal": [("random", 300, 15), ("boxes", 5), ("small_sets", 16, 3)],
    "is_intersection_closed": [("intervals", 130), ("boxes", 12), ("small_sets", 20, 4)],
    "has_corner_peeling": [("intervals", 40), ("small_sets", 11, 4)],
}
TABLES = ["zoo-1", "vote", "tic-tac-toe", "anneal", "kr-vs-kp", "mushroom"]


@cache
def table(name, *arguments):
    if name in TABLES:
        return np.unique(np.loadtxt(SHARED / f"data/tables/{name}.txt", dtype=int)[:, 1:], axis=0)
    return getattr(tt.classes, name)(*arguments).codes


def case(quantity, source, compared=True):
    def ours():
        return getattr(tt, quantity)(tt.FunctionClass(table(*source)))

    def plain():
        return getattr(plain_teaching, quantity)(*plain_teaching.read(table(*source)))

    name = source[0] if source[0] in TABLES else f"{source[0]}({', '.join(map(str, source[1:]))})"
    return Case(
        quantity if compared else f"{quantity} on tables", name, ours, plain if compared else None
    )


def no_clash_on_five_points():
    return tt.check("nctd <= vc", over=tt.spaces.classes(max_points=5)).status


def cyclic_class_on_twelve_points():
    space = tt.spaces.classes(points=12)
    return tt.find("vc == 3 and rtd >= 5", over=space, symmetry="cyclic", timeout=600).status


def cases():
    yield Case("searches", "nctd <= vc on 5 points", no_clash_on_five_points)
    yield Case(
        "searches", "vc == 3 and rtd >= 5, cyclic on 12 points", cyclic_class_on_twelve_points
    )
    for quantity, sources in ROWS.items():
        yield from (case(quantity, source) for source in sources)
    for quantity in ("teaching_dimension", "recursive_teaching_dimension"):
        yield from (case(quantity, (name,), compared=False) for name in TABLES)
