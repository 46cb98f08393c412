"""The prunings that only large classes meet, made to fire on small ones."""

from itertools import combinations, product

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import as_class, assert_agrees, seeds
from tests.support.oracles import shattering as oracle
from theorytools.define.shattered_sets import cells, search, subsets
from theorytools.dimensions.gaps import at_scale, gap_sides
from theorytools.solvers import dominated_rows

UNDEFINED = 1 << 10


def partial_class(table):
    rows = [tuple(value if value < 2 else None for value in row) for row in table.tolist()]
    return as_class(rows, table.shape[1], (0, 1))


def largest_sets(table):
    """All the largest shattered sets, found size by size."""
    points, found, larger = table.shape[1], [], [()]
    while larger:
        found, known = larger, set(larger)
        sets = [(*s, x) for s in found for x in range(max(s, default=-1) + 1, points)]
        sets = [s for s in sets if known.issuperset(combinations(s, len(s) - 1))]
        codes = ((s, table[:, s] @ (1 << np.arange(len(s)))) for s in sets)
        larger = [s for s, seen in codes if set(seen.tolist()) >= set(range(1 << len(s)))]
    return found


def with_planted_set(rng, points, size):
    """Random rows that take every pattern on some points, and seldom on as many others."""
    generator = np.random.default_rng(rng.randrange(10**6))
    table = (generator.random((rng.randint(1 << size, 5 << size >> 2), points)) < 0.5).astype(int)
    table[generator.random(table.shape) < rng.choice([0, 0.02])] = UNDEFINED
    planted = sorted(rng.sample(range(points), size))
    table[: 1 << size, planted] = list(product((0, 1), repeat=size))
    return table


def test_dropping_dominated_rows_keeps_both_dimensions(monkeypatch):
    monkeypatch.setattr(dominated_rows, "FEWEST_ROWS", 0)
    fired = 0
    for rng in seeds(60):
        points, top, scale = rng.randint(1, 3), rng.randint(2, 5), rng.randint(1, 3)
        values = [*range(top + 1), *[None] * (rng.random() < 0.3)]
        grid = list(product(*(rng.sample(values, rng.randint(2, top + 1)) for _ in range(points))))
        rows = rng.sample(grid, min(30, rng.randint(len(grid) // 2, len(grid))))
        F = as_class(rows, points, range(top + 1))
        fired += gap_sides(F, at_scale(F.labels, scale), every_row=False)[1].size < len(F)
        assert_agrees(tt.fat_shattering_dimension, oracle.fat(rows, points, scale), F, scale)
        result = tt.sequential_fat_shattering_dimension.solve(F, scale)
        assert result.value == oracle.sequential_fat(rows, points, scale)
        assert "lower" in result.verify()
    assert fired > 15


def test_remembered_subsets_lose_no_shattered_set(monkeypatch):
    workers = []

    def new_worker(*arguments):
        workers.append(subsets.remembering(cells.new_worker(*arguments)))
        return workers[-1]

    monkeypatch.setattr(search, "new_worker", new_worker)
    for rng in seeds(12):
        generator = np.random.default_rng(rng.randrange(10**6))
        size, points, density = rng.choice([(50, 15, 0.5), (170, 13, 0.45), (40, 70, 0.08)])
        table = (generator.random((size, points)) < density).astype(int)
        table[generator.random(table.shape) < rng.choice([0, 0.02])] = UNDEFINED
        F = partial_class(table)
        assert sorted(tt.vc_dimension.witnesses(F)) == largest_sets(table)
    assert any(worker.excluded.any() and len(worker.binomials) > 3 for worker in workers)


def test_remembered_subsets_do_not_change_the_witness(monkeypatch):
    monkeypatch.setattr(search, "FIRST_BUDGET", 1)
    for rng in seeds(6):
        F = tt.FunctionClass(np.random.default_rng(rng.randrange(10**6)).random((120, 70)) < 0.4)
        witnesses = {tt.vc_dimension.solve(F).witness for tt.settings.threads in (1, 3)}
        with monkeypatch.context() as patch:
            patch.setattr(subsets, "MOST_WORDS", 0)
            assert witnesses == {tt.vc_dimension.solve(F).witness}


@pytest.mark.parametrize("budget", [1, search.FIRST_BUDGET])
def test_a_circle_has_a_start_for_every_set(monkeypatch, budget):
    monkeypatch.setattr(search, "FIRST_BUDGET", budget)
    monkeypatch.setattr(search.SetSearch, "_is_on_circle", lambda *_: True)
    for rng in seeds(100):
        size = rng.randint(2, 6)
        table = with_planted_set(rng, rng.randint(size, rng.choice([12, 90])), size)
        F = partial_class(table)
        results = [tt.vc_dimension.solve(F) for tt.settings.threads in (1, 3)]
        # There are too few rows to shatter a larger set.
        assert (results[0].value, results[0].verify()) == (size, {"lower"})
        assert results[0].witness == results[1].witness


def test_a_set_of_the_best_balanced_points_is_found_before_the_circle_is_searched(monkeypatch):
    skewed = np.random.default_rng(0).random((128, 3000)) < 0.35
    F = tt.FunctionClass(np.hstack((skewed, np.array(tt.classes.cube(7)))))
    monkeypatch.setattr(search.SetSearch, "_is_on_circle", lambda *_: True)
    monkeypatch.setattr(search.SetSearch, "_find_on_threads", None)
    monkeypatch.setattr(search, "FIRST_BUDGET", 1)
    assert tt.vc_dimension.at_least(6, F)


def test_cells_that_are_left_out_of_early_tests_add_no_set(monkeypatch):
    def new_worker(*arguments):
        worker = cells.new_worker(*arguments)
        worker.debts[:] = generator.choice([0, 1 << 40], worker.debts.shape, p=[0.2, 0.8])
        return worker

    monkeypatch.setattr(search, "new_worker", new_worker)
    generator = np.random.default_rng(0)
    for rng in seeds(20):
        table = with_planted_set(rng, 12, rng.randint(4, 6))
        table[:, rng.sample(range(12), 2)] = table[:, rng.sample(range(12), 2)]
        assert sorted(tt.vc_dimension.witnesses(partial_class(table))) == largest_sets(table)


def test_half_of_a_class_that_is_closed_under_negation_is_enough(monkeypatch):
    monkeypatch.setattr(search, "FIRST_BUDGET", 0)
    mirrored = 0
    for rng in seeds(40):
        table = with_planted_set(rng, 10, rng.randint(2, 5))
        table = np.vstack([table, np.where(table < 2, 1 - table, table)])
        table = table[rng.random() < 0.3 :]  # one row fewer spoils the symmetry
        F = partial_class(table)
        sets = search.SetSearch(gap_sides(F, at_scale(F.labels, 1))[1])
        result = tt.vc_dimension.solve(F)
        assert (result.value, result.verify()) == (len(largest_sets(table)[0]), {"lower"})
        sets.find(tt.Run(), 2)
        mirrored += sets._is_mirrored
    assert 20 < mirrored < 40
