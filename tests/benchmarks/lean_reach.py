"""How long Lean takes over exported proofs: ``python -m tests.benchmarks.lean_reach [NAME ...]``.

Each is timed by the kernel and with ``native_decide``, in seconds of CPU.
"""

import random
import resource
import sys
from subprocess import TimeoutExpired

import numpy as np

import theorytools as tt
from tests.support.cases import SHARED
from theorytools.lean.running import run_lean

TIMEOUT = 120


def table(functions, points, values=(0, 1)):
    rng = random.Random(0)
    return tt.FunctionClass([rng.choices(values, k=points) for _ in range(functions)])


def zoo():
    return tt.FunctionClass(np.loadtxt(SHARED / "data/tables/zoo-1.txt", dtype=np.int8)[:, 1:])


def experts(count):
    return tt.LearningProblem([[z >> h & 1 for z in range(1 << count)] for h in range(count)])


def on_tree(functions, depth):
    """A random class with 5 values, and a tree with another of its points at each node."""
    z = tt.Tree([range(2**t - 1, 2 ** (t + 1) - 1) for t in range(depth)])
    return table(functions, 2**depth - 1, range(5)), z


CASES = {
    "ldim-intervals-16": lambda: (tt.littlestone_dimension, tt.classes.intervals(16)),
    "ldim-zoo": lambda: (tt.littlestone_dimension, zoo()),
    "ldim-intervals-28": lambda: (tt.littlestone_dimension, tt.classes.intervals(28)),
    "vc-100x15": lambda: (tt.vc_dimension, table(100, 15)),
    "vc-300x20": lambda: (tt.vc_dimension, table(300, 20)),
    "seq-fat-60x8": lambda: (tt.sequential_fat_shattering_dimension, table(60, 8, range(5)), 2),
    "seq-rademacher-5x3-6": lambda: (tt.sequential_rademacher_complexity, table(5, 3), 6),
    "regret-3-experts-6": lambda: (tt.minimax_regret, experts(3), 6),
    "cover-30-4": lambda: (tt.sequential_covering_number, *on_tree(30, 4), 1),
    "proper-30-4": lambda: (tt.sequential_covering_number, *on_tree(30, 4), 1, 1, True),
    "weak-30-4": lambda: (tt.weak_packing_number, *on_tree(30, 4), 2),
    "strong-30-4": lambda: (tt.strong_packing_number, *on_tree(30, 4), 1),
    "zero-cover-60-5": lambda: (tt.zero_cover_number, *on_tree(60, 5)),
}


def seconds(text):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = used()
    try:
        report = run_lean(text, TIMEOUT)
    except TimeoutExpired:
        return f"over {used() - start:.0f}"
    assert report.axioms and not report.errors, report.errors
    return f"{used() - start:.1f}"


if __name__ == "__main__":
    for name in sys.argv[1:] or CASES:
        quantity, *arguments = CASES[name]()
        result = quantity.solve(*arguments, certify=True)
        times = [seconds(result.lean(native)) for native in (False, True)]
        print(f"{name} = {result.value}: kernel {times[0]}, native {times[1]}", flush=True)
