"""Mistake bounds that depend on the order of the points."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import MANY, as_class, random_rows, seeds
from tests.support.neighbours import CASES, THREE, TWO, assert_agrees, proved
from tests.support.oracles import neighbours as oracle
from theorytools.core.run import Run
from theorytools.dimensions.orders import quantities
from theorytools.dimensions.orders.local_search import OrderLocalSearch


@pytest.mark.parametrize(("name", "sign"), [("best", -1), ("worst", 1)])
def test_local_search_finds_the_extreme_orders_and_none_beyond(name, sign, monkeypatch):
    monkeypatch.setattr(quantities, "_SPLITS_PER_TURN", 1)
    quantity = getattr(tt, f"{name}_order_mistake_bound")
    for rng in seeds(20):
        rows, n = random_rows(rng, rng.choice([TWO, THREE, MANY[1]]), 30, 5)
        F = as_class(rows, n)
        if len(F) > 1:
            expected = CASES[quantity.name][0](list(F), n)
            assert_agrees(quantity, expected, F)
            # The constant columns put the others in a second word.
            local = OrderLocalSearch(
                np.pad(F.codes, ((0, 0), (62, 0))), list(range(62, 62 + n)), sign
            )
            assert local.reach(Run(), expected + sign, 10**5) is None
            mistakes, order = local.reach(Run(), expected, 10**8)
            found = replace(quantity.solve(F), witness=tuple(x - 62 for x in order))
            assert mistakes == expected and found.verify()


def test_a_tall_class_takes_no_quadratic_memory():
    F = tt.classes.all_functions(2, 110)
    tt.self_directed_complexity.solve(tt.classes.cube(2)).verify()  # load the kernels
    tt.settings.memory = 8 << 20
    tracemalloc.start()
    assert tt.self_directed_complexity.solve(F).verify() == {"upper"}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < tt.settings.memory
    with pytest.raises(tt.TooLarge, match="an order splits"):
        tt.best_order_mistake_bound(F)


def test_thresholds_in_each_kind_of_order():
    bounds = tt.self_directed_complexity, tt.best_order_mistake_bound, tt.worst_order_mistake_bound
    assert [proved(bound, tt.classes.thresholds(5)) for bound in bounds] == [1, 1, 2]


def test_the_theorems_that_the_order_searches_prune_with_hold_on_the_oracles():
    for rng in seeds(60):
        rows, n = random_rows(rng, rng.choice([(0, 1), (0, 1, 2)]), 16, 5)
        mistakes = oracle.order_mistakes(rows, n)
        assert oracle.self_directed(rows, n) <= min(mistakes)
        assert max(mistakes) <= oracle.multiclass_littlestone(rows, n)
