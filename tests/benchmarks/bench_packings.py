"""Packings and 0-covers beyond the shared workloads: other norms, worst cases and proofs."""

from fractions import Fraction
from functools import cache, partial

import theorytools as tt
from tests.benchmarks.harness import Case, repeated

# isort: split
import baseline
import tables

WEAK, STRONG = tt.weak_packing_number, tt.strong_packing_number


@cache
def table(name, *arguments):
    return getattr(tables, name)(*arguments)


def as_tree(nodes):
    return tt.Tree(nodes[(1 << t) - 1 : (2 << t) - 1] for t in range(len(nodes).bit_length()))


def row(quantity, source, on, *rest, proved=False):
    """``on`` is as the quantity takes it, or the depth and seed of a random tree."""

    def ours():
        F = tt.FunctionClass(table(*source))
        place = as_tree(tables.random_tree(len(F.points), *on)) if isinstance(on, tuple) else on
        if not proved:
            return quantity(F, place, *rest)
        result = quantity.solve(F, place, *rest, certify=True)
        return result.value, sorted(result.verify())

    name = f"{'proved' if proved else 'further'} {source}, {on}, {', '.join(map(str, rest))}"
    return Case(f"{quantity.name}, no baseline", name, ours)


def small_call(quantity, on, *rest):
    built = cache(lambda: tt.FunctionClass(table("bernoulli", 16, 5, 0.5)))
    place = on if isinstance(on, int) else as_tree(on)
    return Case(
        "small packings and 0-covers",
        f"100 calls of {quantity.name}",
        repeated(lambda: quantity(built(), place, *rest), 100),
        repeated(
            lambda: getattr(baseline, quantity.name)(table("bernoulli", 16, 5, 0.5), on, *rest), 100
        ),
    )


def many_valued(functions, values, depth, scale, seed):
    """A strong packing of random functions on 20 points, beside the baseline."""
    rows = partial(table, "uniform", functions, 20, values - 1, seed)
    nodes = tables.random_tree(20, depth, seed)
    return Case(
        "many-valued strong packings",
        f"{functions} functions, {values} values, depth {depth}, scale {scale}",
        lambda: STRONG(tt.FunctionClass(rows()), as_tree(nodes), scale),
        lambda: baseline.strong_packing_number(rows(), nodes, scale),
    )


MANY_VALUED = [
    *((100, 8, 4, 2), (150, 9, 4, 3), (200, 10, 4, 4), (170, 10, 4, 3), (100, 10, 5, 4)),
    *((140, 9, 5, 3), (200, 8, 5, 4), (180, 10, 5, 5), (120, 10, 5, 3), (200, 9, 4, 4)),
]


def cases():
    yield from (many_valued(*sizes, seed) for seed, sizes in enumerate(MANY_VALUED, 81))
    yield row(WEAK, ("uniform", 60, 20, 7), (4, 0), 2, 2)
    yield row(STRONG, ("uniform", 250, 20, 7), (6, 0), 2, 2)
    yield row(STRONG, ("uniform", 600, 20, 7), (6, 0), 3)
    yield row(tt.packing_number, ("small_sets", 8, 8), range(8), Fraction(3, 8), 1)
    for p in (1, 2, "inf"):
        yield row(WEAK, ("uniform", 12, 6, 7), 3, 3, p)
    yield row(WEAK, ("uniform", 20, 8, 7), 3, 3, 2)
    yield row(tt.packing_number, ("uniform", 100, 20, 7), 4, 3)
    yield row(tt.growth_function, ("bernoulli", 500, 30, 0.2), 6)
    yield row(tt.growth_function, ("interval_unions", 30, 1), 10)
    yield row(tt.zero_cover_number, ("bernoulli", 500, 30, 0.15), 8)
    yield row(tt.zero_cover_number, ("lipschitz", 6, 2), 4)
    yield row(WEAK, ("bernoulli", 150, 20, 0.3), (6, 0), 0, proved=True)
    yield row(STRONG, ("lipschitz", 6, 6), (5, 1), 1, proved=True)
    yield row(tt.zero_cover_number, ("bernoulli", 300, 24, 0.15), 7, proved=True)
    yield small_call(WEAK, [0, 1, 2, 3, 4, 4, 1], 0)
    yield small_call(STRONG, [0, 1, 2, 3, 4, 4, 1], 0)
    yield small_call(tt.zero_cover_number, 3)
