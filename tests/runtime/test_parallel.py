"""Searches give what one worker gives, however several workers interleave."""

import random
from contextlib import contextmanager
from itertools import repeat

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.dimensions.star import search as star_search
from theorytools.dimensions.teaching import quantities
from theorytools.runtime import parallel
from theorytools.solvers.subclass_games import search

# name: (functions, points, labels, other arguments)
SPREAD = {
    "teaching_dimension": (90, 12, 2, {}),
    "best_case_teaching_dimension": (90, 12, 2, {}),
    "recursive_teaching_dimension": (60, 9, 3, {}),
    "star_number": (40, 14, 2, {}),
    "hollow_star_number": (50, 13, 2, {}),
    "eluder_dimension": (24, 12, 2, {}),
    "threshold_dimension": (24, 10, 2, {}),
    "self_directed_complexity": (50, 10, 2, {}),
    "bandit_littlestone_dimension": (24, 6, 3, {}),
    "randomized_littlestone_dimension": (24, 9, 2, {}),
    "ds_dimension": (60, 10, 3, {}),
    "eluder_dimension at a scale": (12, 8, 4, {"scale": 1}),
    "mistake_bound": (40, 12, 2, {"learner": "halving"}),
}


def drawn(rng, functions, points, labels):
    weights = [rng.randint(1, 4) for _ in range(labels)]
    return tt.FunctionClass(rng.choices(range(labels), weights, k=points) for _ in range(functions))


@pytest.fixture(autouse=True)
def early_workers(monkeypatch):
    for module in (quantities, star_search, search):
        monkeypatch.setattr(module, "FIRST_BUDGET", 1 << 8)
    monkeypatch.setattr(star_search, "SLICES_BEFORE_SYMMETRY", 0)
    monkeypatch.setattr(parallel, "FIRST_MICROSECONDS", 1)


@pytest.mark.parametrize("name", SPREAD)
def test_any_interleaving_gives_the_same_result(name, monkeypatch):
    *shape, arguments = SPREAD[name]
    turns, widths = random.Random(0), set()

    def each(step, calls):
        widths.add(len(calls))
        order = turns.sample(range(len(calls)), len(calls))
        answers = {i: step(calls[i][0], calls[i][1] << turns.randrange(11) >> 4) for i in order}
        return [answers[i] for i in range(len(calls))]

    monkeypatch.setattr(parallel, "side_by_side", contextmanager(lambda: (yield each)))
    monkeypatch.setattr(parallel, "slices", lambda run, first: repeat((first, tt.settings.threads)))
    for rng in seeds(8):
        F, results = drawn(rng, *shape), []
        for tt.settings.threads in (1, 3):
            results.append(getattr(tt, name.split()[0]).solve(F, certify=True, **arguments))
        assert results[0].exact and results[0] == results[1]
        assert getattr(tt, name.split()[0])(F, **arguments) == results[0].value
    assert widths == {1, 3}


@pytest.mark.parametrize("name", SPREAD)
def test_threads_give_the_same_result(name):
    functions, points, labels, arguments = SPREAD[name]
    for rng in seeds(1):
        table = np.random.default_rng(rng.getrandbits(32)).random((2 * functions, points + 5))
        F, results = tt.FunctionClass((table**2 * labels).astype(int)), []
        for tt.settings.threads in (1, 3):
            results.append(getattr(tt, name.split()[0]).solve(F, **arguments))
        assert results[0].exact and results[0] == results[1]
