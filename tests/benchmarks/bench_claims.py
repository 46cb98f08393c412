"""Sweeps beside a plain loop over the baseline, and searches by SAT."""

from functools import partial
from itertools import product

import numpy as np

import theorytools as tt
from tests.benchmarks.harness import Case

# isort: split
import baseline

classes = tt.spaces.classes
drawn = tt.spaces.random_classes

SPACES = {
    "random classes": ("vc <= ldim", {"over": drawn(3000, points=8)}),
    "random classes, hard values": ("nctd <= vc", {"over": drawn(300, points=6)}),
    "four labels": ("fat(a) <= seq_fat(a)", {"over": classes(2, range(4)), "a": [1, 2, 3]}),
    "two classes": (
        "vc(F | G) <= vc(F) + vc(G) + 1",
        dict.fromkeys("FG", classes(4, max_size=4)) | {"method": "sweep"},
    ),
    "no batches": ("growth(n) <= 2^n", {"over": classes(4), "n": range(1, 5)}),
}


def checked(name):
    claim, ranges = SPACES[name]
    return tt.check(claim, **ranges).status


def loop_over_four_points():
    cube = np.array(list(product((0, 1), repeat=4)))
    tables = (cube[[i for i in range(16) if chosen >> i & 1]] for chosen in range(1, 1 << 16))
    holds = all(baseline.vc_dimension(t) <= baseline.littlestone_dimension(t) for t in tables)
    return "holds" if holds else "refuted"


def status(search, claim, points, **options):
    return lambda: search(claim, classes(points), **options).status


def sauer(points, d):
    return lambda: tt.maximize("size", classes(points), where=f"vc <= {d}", method="sat").value


def cases():
    claim, gap = "vc <= ldim", "vc == 1 and ldim == 3"
    yield Case("sweep", "4 points", status(tt.check, claim, 4), loop_over_four_points)
    unreduced = status(tt.check, claim, 4, symmetries=())
    yield Case("sweep", "4 points, no symmetry", unreduced, loop_over_four_points)
    yield Case("sweep", "all orbits on 5 points", status(tt.check, claim, 5))
    for name in SPACES:
        yield Case("sweep", name, partial(checked, name))
    for points in (6, 7):
        yield Case("synthesis", f"{gap} on {points} points", status(tt.find, gap, points))
    for points in (5, 6):
        yield Case("synthesis", f"largest class of VC 2 on {points} points", sauer(points, 2))
