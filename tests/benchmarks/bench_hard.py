"""Large, symmetric and adversarial instances, certified and verified on one thread.

The rows of each class are shuffled, so that no search gains by the order of a construction.
"""

from functools import cache, partial

import numpy as np

import theorytools as tt
from tests.benchmarks.bench_interfaces import with_threads
from tests.benchmarks.bench_teaching import table
from tests.benchmarks.harness import Case

named = tt.classes
# The quantity, and what makes its arguments.
ROWS = {
    "weak packing of cycle_class()": (
        tt.weak_packing_number,
        lambda: (named.cycle_class(), named.cycle_tree(), 2),
    ),
    "l1 cover of hadamard_class()": (
        tt.sequential_covering_number,
        lambda: (named.hadamard_class(), named.hadamard_tree(), "24/37", 1),
    ),
    "no-clash of cube(8)": (tt.no_clash_teaching_dimension, lambda: (named.cube(8),)),
    "no-clash of 100 x 20": (tt.no_clash_teaching_dimension, lambda: (named.random(100, 20),)),
    "compression of 16 x 12": (tt.compression_size, lambda: (named.random(16, 12),)),
    "compression of 32 x 16": (tt.compression_size, lambda: (named.random(32, 16),)),
    "star number of mushroom": (tt.star_number, lambda: (tt.FunctionClass(table("mushroom")),)),
}


def proved(quantity, arguments):
    F, *rest = arguments()
    shuffled = F.take(np.random.default_rng(0).permutation(len(F)).tolist())
    result = quantity.solve(shuffled, *rest, timeout=60, certify=True)
    return result.lower, result.upper, sorted(result.verify())


def cases():
    for name, (quantity, arguments) in ROWS.items():
        call = partial(proved, quantity, cache(arguments))
        yield Case("hard instance", name, partial(with_threads, 1, call))
