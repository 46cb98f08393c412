"""The prunings that only large classes meet, made to fire on small ones."""

from itertools import combinations, product

import numpy as np

import theorytools as tt
from tests.support.cases import as_class, assert_agrees, seeds
from tests.support.oracles import shattering as oracle
from theorytools.define.shattered_sets import cells, search, subsets
from theorytools.dimensions.gaps import at_scale, gap_sides
from theorytools.solvers import dominated_rows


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
        table[generator.random(table.shape) < rng.choice([0, 0.02])] = 1 << 10
        rows = [tuple(value if value < 2 else None for value in row) for row in table.tolist()]
        F = as_class(rows, points, (0, 1))
        expected, larger = [], [()]
        while larger:
            expected, known = larger, set(larger)
            sets = [(*s, x) for s in expected for x in range(max(s, default=-1) + 1, points)]
            sets = [s for s in sets if known.issuperset(combinations(s, len(s) - 1))]
            codes = ((s, table[:, s] @ (1 << np.arange(len(s)))) for s in sets)
            larger = [s for s, seen in codes if set(seen.tolist()) >= set(range(1 << len(s)))]
        assert sorted(tt.vc_dimension.witnesses(F)) == expected
    assert any(worker.excluded.any() and len(worker.binomials) > 3 for worker in workers)


def test_remembered_subsets_do_not_change_the_witness(monkeypatch):
    monkeypatch.setattr(search, "FIRST_BUDGET", 1)
    for rng in seeds(6):
        F = tt.FunctionClass(np.random.default_rng(rng.randrange(10**6)).random((120, 70)) < 0.4)
        witnesses = {tt.vc_dimension.solve(F).witness for tt.settings.threads in (1, 3)}
        with monkeypatch.context() as patch:
            patch.setattr(subsets, "MOST_WORDS", 0)
            assert witnesses == {tt.vc_dimension.solve(F).witness}
