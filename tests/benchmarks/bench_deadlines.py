"""Every search on inputs far too hard for it: at a deadline, at Ctrl-C, and at the memory cap.

A row of the first two families should take little over half a second. In the third, the peak of
the process should stay within ``CAP`` of that in the same row of the first.
"""

import signal
import threading
from functools import lru_cache, partial
from itertools import product

import numpy as np

import theorytools as tt
from tests.benchmarks.hard_searches import SEARCHES
from tests.benchmarks.harness import Case
from tests.support.calls import arguments_for, built_in
from tests.support.defined import DEFINED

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
CAP = 200 << 20
ORDERS = ("adaptive", "announced")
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


def variants(quantity, size):
    """Each search of a quantity: its name, whether it is on a tree, and further arguments."""
    yield "", False, {}
    if "on" in quantity.parameters:
        yield " on a tree", True, {}
    if "order" in quantity.parameters and "realizable" not in quantity.parameters:
        yield " announced", False, {"order": "announced"}
    elif "order" in quantity.parameters:
        for randomized, realizable, order in product(*[(False, True)] * 2, ORDERS):
            name = f" {'randomised ' * randomized}{'agnostic ' * (not realizable)}{order}"
            game = {"randomized": randomized, "realizable": realizable, "order": order}
            yield name, False, game | {"rounds": size}


def solved(quantity, shape, on_tree, more, timeout):
    given = arguments(quantity, shape, on_tree) | more
    return quantity.solve(**given, timeout=timeout, certify=True)


def searches():
    for shape, (functions, points, _, size) in SHAPES.items():
        for quantity in built_in() + DEFINED:
            if "problem" in quantity.parameters and functions * points > MOST_LOSSES:
                continue
            for variant, on_tree, more in variants(quantity, size):
                name = f"{quantity.claim}, {shape}{variant}"
                yield name, partial(solved, quantity, shape, on_tree, more)
    for family, sizes in SEARCHES.items():
        for size in sizes:
            yield from ((f"{name}, size {size}", call) for name, call in family(size).items())


def hurried(search, timeout=0.5):
    try:
        answer = search(timeout=timeout)
    except (tt.TooLarge, tt.Unfinished, ValueError) as error:
        return type(error).__name__
    if isinstance(answer, tt.Result):
        return f"[{float(answer.lower):.4g}, {float(answer.upper):.4g}]"
    return getattr(answer, "status", type(answer).__name__)


def interrupted(search):
    timer = threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])
    try:
        timer.start()
        return hurried(search, timeout=600)
    except KeyboardInterrupt:
        return "interrupted"
    finally:
        timer.cancel()


def capped(search):
    before, tt.settings.memory = tt.settings.memory, CAP
    try:
        return hurried(search, timeout=10)
    finally:
        tt.settings.memory = before


def cases():
    for family, stopped in {"deadline": hurried, "Ctrl-C": interrupted, "cap": capped}.items():
        yield from (Case(family, name, partial(stopped, search)) for name, search in searches())
