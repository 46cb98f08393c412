"""Finding a class with ``bounded <= d and ldim >= k``, beside a PySAT script for just that.

``python -m tests.benchmarks synthesis`` has the short cases. ``python -m
tests.benchmarks.bench_synthesis [cases] [fresh] [held-out] [frontier]`` gives CPU times, within a
minute each.
"""

import sys
import time
from functools import partial

import theorytools as tt
from tests.benchmarks.harness import Case

# isort: split
import synthesis

FRESH = [
    ("vc", 1, 5, 31),
    ("vc", 2, 6, 14),
    ("vc", 3, 6, 9),
    ("star", 2, 4, 15),
    ("star", 3, 5, 12),
    ("threshold", 2, 4, 20),
    ("threshold", 3, 5, 12),
]
# Nothing was tuned on these. Of 23 candidates, they are all on which the script took 1 to 10 s.
HELD_OUT = [
    ("vc", 2, 6, 13),
    ("vc", 2, 6, 20),
    ("vc", 3, 7, 13),
    ("vc", 4, 7, 8),
    ("vc", 4, 7, 9),
    ("star", 2, 5, 18),
    ("star", 2, 5, 20),
    ("star", 3, 5, 9),
    ("star", 3, 5, 10),
    ("threshold", 3, 5, 9),
    ("threshold", 3, 5, 11),
    ("threshold", 4, 6, 10),
]
SETS = {
    "cases": list(synthesis.CASES),
    "fresh": FRESH,
    "held-out": HELD_OUT,
    "frontier": synthesis.FRONTIER,
}
WAYS = {"with known examples": "auto", "without known examples": "sat"}
SECONDS = 60


def exists(bounded, d, k, points, method):
    condition, space = f"{bounded} <= {d} and ldim >= {k}", tt.spaces.classes(points)
    status = tt.find(condition, space, method=method, timeout=SECONDS).status
    return {"found": True, "none": False, "unknown": None}[status]


def cases():
    for case in [*synthesis.CASES, *FRESH]:
        script = partial(synthesis.exists, *case, SECONDS)
        for way, method in WAYS.items():
            yield Case(f"table synthesis, {way}", str(case), partial(exists, *case, method), script)


def in_cpu_time(call, *arguments):
    started = time.process_time()
    answer = call(*arguments)
    return f"{answer!s:>5} {time.process_time() - started:6.2f} s"


if __name__ == "__main__":
    for bounded in ("vc", "star", "threshold"):
        exists(bounded, 3, 5, 13, "auto")  # loads the kernels
    print("case", "script", *WAYS, sep=" | ")
    for case in (case for name in sys.argv[1:] or SETS for case in SETS[name]):
        ours = [in_cpu_time(exists, *case, method) for method in WAYS.values()]
        print(case, in_cpu_time(synthesis.exists, *case, SECONDS), *ours, sep=" | ", flush=True)
