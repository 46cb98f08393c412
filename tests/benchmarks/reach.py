"""``python -m tests.benchmarks.reach SECONDS [NAME ...]``: the largest random input that is solved.

Each quantity, or each one named, gets inputs of doubling size, on one thread,
until one is not exact in the time.
"""

import sys
import time
from itertools import count

import numpy as np

import theorytools as tt
from tests.support.calls import arguments_for, built_in

MOST_FUNCTIONS, MOST_ROUNDS = 1 << 20, 1 << 10
ON_A_TREE = ("seq_cover", "weak_packing", "strong_packing")
ON_A_SAMPLE = ("cover", "packing")
MULTICLASS = ("multiclass_ldim", "bandit_ldim", "natarajan", "graph", "ds", "pseudo")


def step(quantity, k):
    """The k-th input, in words and as arguments; or None past the largest."""
    generator, parameters = np.random.default_rng(k), quantity.parameters
    if (
        "problem" in parameters
        or ("rounds" in parameters and quantity.claim != "randomized_ldim")
        or "rademacher" in quantity.claim
    ):
        F = tt.FunctionClass(np.random.default_rng(0).integers(0, 4, (5, 5)))
        return (
            (f"5 x 5, n = {1 << k}", arguments_for(quantity, F, 1 << k))
            if 1 << k <= MOST_ROUNDS
            else None
        )
    scaled = "scale" in parameters and parameters["scale"].default is not None
    labels = 8 if scaled else 3 if quantity.claim in MULTICLASS else 2
    functions, points = 4 << k, 4 * (k + 2)
    F = tt.FunctionClass(generator.integers(0, labels, (functions, points)))
    tree = tt.Tree(generator.integers(0, points, 1 << t) for t in range(4))
    on = (
        tree
        if quantity.claim in ON_A_TREE
        else tree.along([1] * 4)
        if quantity.claim in ON_A_SAMPLE
        else k + 2
    )
    words = f"{functions} x {points}" + (
        f", n = {on}" if "on" in parameters and isinstance(on, int) else ""
    )
    return (words, arguments_for(quantity, F, 0, on, 2)) if functions <= MOST_FUNCTIONS else None


def reach(quantity, seconds):
    solved = "nothing"
    for k in count():
        if (given := step(quantity, k)) is None:
            return f"{solved}; nothing larger was tried"
        started = time.perf_counter()
        try:
            quantity(**given[1], timeout=seconds)
        except (tt.Unfinished, tt.TooLarge) as error:
            return f"{solved}; {type(error).__name__} at {given[0]}"
        solved = f"{given[0]} in {time.perf_counter() - started:.2f} s"


if __name__ == "__main__":
    tt.settings.threads = 1
    for quantity in built_in():
        if quantity.claim in sys.argv[2:] or not sys.argv[2:]:
            try:
                print(f"{quantity.claim}: {reach(quantity, float(sys.argv[1]))}", flush=True)
            except ValueError as error:
                print(f"{quantity.claim}: does not take these inputs ({error})", flush=True)
