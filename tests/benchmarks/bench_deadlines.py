"""Every quantity on inputs far too hard for it, with ``timeout=0.5``, which it should keep to."""

from functools import lru_cache, partial

import numpy as np

import theorytools as tt
from tests.benchmarks.harness import Case
from tests.support.calls import arguments_for, built_in

# Functions, points, labels, and the depth or number of rounds.
SHAPES = {
    "tall": (20000, 60, 2, 8),
    "wide": (300, 3000, 2, 8),
    "valued": (400, 24, 9, 6),
    "deep": (24, 9, 2, 40),
    "huge and tall": (1 << 20, 80, 2, 8),
    "huge and wide": (100, 10**5, 2, 8),
    "huge and valued": (5000, 200, 10**4, 16),
    "huge and deep": (24, 9, 3, 10**5),
}
MOST_LOSSES = 10**7
"""A problem holds its losses as Python numbers."""


@lru_cache(1)
def inputs(shape):
    functions, points, labels, size = SHAPES[shape]
    generator = np.random.default_rng(0)
    table = generator.integers(0, labels, (functions, points), np.int16)
    F = tt.FunctionClass(table) * f"1/{labels - 1}"
    tree = tt.Tree(generator.integers(0, points, 1 << t) for t in range(min(size, 14)))
    sample = generator.integers(0, points, min(size, 5000)).tolist()
    if size > 100:  # equal subtrees are shared, so this tree is small
        tree = tt.Tree.constant(sample)
    return F, size, tree, sample


@lru_cache(1)
def arguments(quantity, shape, on_tree):
    F, size, tree, sample = inputs(shape)
    on = sample if quantity.claim in ("cover", "growth", "packing", "rademacher") else tree
    return arguments_for(quantity, F, size, on if on_tree else None, "1/4")


def hurried(quantity, shape, on_tree):
    try:
        result = quantity.solve(**arguments(quantity, shape, on_tree), timeout=0.5, certify=True)
    except (tt.TooLarge, ValueError) as error:
        return type(error).__name__
    return f"[{float(result.lower):.4g}, {float(result.upper):.4g}]"


def cases():
    for shape, (functions, points, _, _) in SHAPES.items():
        for quantity in built_in():
            if "problem" in quantity.parameters and functions * points > MOST_LOSSES:
                continue
            for on_tree in (False, True)[: 1 + ("on" in quantity.parameters)]:
                name = f"{quantity.claim}, {shape}{' on a tree' * on_tree}"
                yield Case("deadline", name, partial(hurried, quantity, shape, on_tree))
