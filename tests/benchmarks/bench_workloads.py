"""The nine families of the shared workloads, fresh members of each, and the frontier.

Our time includes building the class from the table. The ``solve`` rows build the witness too.
"""

from functools import cache

import theorytools as tt
from tests.benchmarks.harness import Case

# isort: split
import baseline
from workloads import FRONTIER, WORKLOADS, family

# Other seeds and sizes.
FRESH = [
    *family(
        "littlestone_dimension",
        (("interval_unions", 20, 2), None),
        (("halfplanes", 10), None),
        (("small_sets", 30, 4), None),
        (("bernoulli", 12000, 44, 0.28, 11), None),
        (("bernoulli", 9000, 150, 0.06, 12), None),
    ),
    *family(
        "sequential_fat_shattering_dimension",
        (("uniform", 2400, 18, 9, 11), None, 4),
        (("monotone", 8, 9), None, 2),
        (("lipschitz", 9, 7), None, 2),
    ),
    *family(
        "vc_dimension",
        (("bernoulli", 450, 44, 0.5, 11), None),
        (("bernoulli", 3000, 120, 0.12, 12), None),
        (("halfplanes", 10), None),
        (("interval_unions", 22, 2), None),
    ),
    *family(
        "zero_cover_number",
        (("interval_unions", 11, 2), None, 9),
        (("bernoulli", 130, 17, 0.17, 11), None, 6),
        (("monotone", 5, 2), None, 4),
    ),
    *family(
        "weak_packing_number",
        (("uniform", 58, 18, 7, 11), None, 3, (4, 11)),
        (("bernoulli", 72, 22, 0.3, 12), None, 0, (5, 12)),
        # Of twelve more, those that take the baseline 1 to 10 s, as the listed ones do.
        (("uniform", 62, 20, 7, 31), None, 3, (4, 31)),
        (("uniform", 62, 20, 7, 32), None, 3, (4, 32)),
        (("uniform", 62, 20, 7, 33), None, 3, (4, 33)),
        (("uniform", 52, 20, 5, 32), None, 2, (5, 32)),
        (("bernoulli", 76, 20, 0.3, 31), None, 0, (5, 31)),
        (("boxes", 4), None, 0, (6, 32)),
    ),
    *family(
        "strong_packing_number",
        (("uniform", 140, 22, 7, 11), None, 3, (5, 11)),
        (("bernoulli", 140, 22, 0.3, 12), None, 0, (6, 12)),
    ),
    *family(
        "sequential_covering_number",
        (("uniform", 38, 18, 7, 11), None, 2, (4, 11)),
        (("uniform", 55, 22, 9, 12), None, 3, (4, 12)),
    ),
    *family(
        "sequential_rademacher",
        (("bernoulli", 18, 8, 0.45, 11), None, 8),
        (("uniform", 6, 5, 3, 12), None, 13),
    ),
    *family("minimax_regret", (("experts", 3), None, 17), (("uniform", 5, 5, 4, 11), None, 12)),
]

# No search was tuned on these. To keep them so, profile the other groups.
HELD_OUT = [
    *family(
        "littlestone_dimension",
        (("interval_unions", 21, 2), None),
        (("interval_unions", 110, 1), None),
        (("boxes", 11), None),
        (("small_sets", 34, 4), None),
        (("bernoulli", 14000, 52, 0.27, 41), None),
        (("bernoulli", 20000, 110, 0.07, 42), None),
    ),
    *family(
        "sequential_fat_shattering_dimension",
        (("uniform", 2200, 22, 6, 41), None, 3),
        (("uniform", 1500, 16, 11, 42), None, 5),
        (("monotone", 9, 8), None, 2),
        (("lipschitz", 9, 8), None, 2),
    ),
    *family(
        "vc_dimension",
        (("bernoulli", 700, 34, 0.45, 41), None),
        (("bernoulli", 4000, 180, 0.1, 42), None),
        (("boxes", 10), None),
        (("halfplanes", 8), None),
        (("interval_unions", 30, 2), None),
    ),
]


def our_call(quantity, table, *rest):
    """The public function and its arguments, for the baseline's function and arguments."""
    if quantity == "minimax_regret":
        return tt.minimax_regret, tt.LearningProblem(table), *rest
    if rest and isinstance(rest[0], list):
        nodes = rest[0]
        levels = [nodes[(1 << t) - 1 : (2 << t) - 1] for t in range(len(nodes).bit_length())]
        rest = tt.Tree(levels), *rest[1:]
    name = quantity.replace("sequential_rademacher", "sequential_rademacher_complexity")
    return getattr(tt, name), tt.FunctionClass(table), *rest


def case(workload, kind, solve=False):
    arguments = cache(workload.arguments)

    def ours():
        function, *given = our_call(workload.quantity, *arguments())
        if solve:
            return function.solve(*given).value
        if kind != "frontier":
            return function(*given)
        result = function.solve(*given, timeout=60)
        return result.value if result.exact else f"[{result.lower}, {result.upper}]"

    def theirs():
        return getattr(baseline, workload.quantity)(*arguments())

    name = f"{kind} {str(workload).partition(': ')[2]}"
    title = f"solve {workload.quantity}" if solve else workload.quantity
    return Case(title, name, ours, None if kind == "frontier" else theirs)


def cases():
    groups = {"listed": WORKLOADS, "fresh": FRESH, "held-out": HELD_OUT, "frontier": FRONTIER}
    for kind, workloads in groups.items():
        yield from (case(workload, kind) for workload in workloads)
    for kind in ("fresh", "held-out"):
        yield from (case(workload, kind, solve=True) for workload in groups[kind])
