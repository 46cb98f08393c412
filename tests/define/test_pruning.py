"""The rules that prune the searches for trees and sets, on tables where each of them applies."""

from bisect import bisect_left
from functools import cache
from itertools import combinations, groupby

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.define.shattered_sets.search import most_alternating
from theorytools.define.trees import colouring
from theorytools.solvers.splits import gap_splits, pack_sides, radius


def draw(rng, functions, points, density, top=1):
    numbers = np.random.default_rng(rng.getrandbits(32))
    values = numbers.integers(1, top + 1, (functions, points))
    return np.unique(values * (numbers.random(values.shape) < density), axis=0)


def plain_depth(table, scale):
    def rows(flags):
        return sum(1 << row for row in np.flatnonzero(flags).tolist())

    splits = {(rows(x <= y), rows(x >= y + scale)) for x in table.T for y in set(x)}

    @cache
    def reaches(alive, depth):
        if alive.bit_count() < 2**depth or not depth:
            return alive.bit_count() >= 2**depth
        pairs = (sorted((alive & a, alive & b), key=int.bit_count) for a, b in splits)
        return any(reaches(a, depth - 1) and reaches(b, depth - 1) for a, b in pairs)

    return next(d for d in range(64) if not reaches(2 ** len(table) - 1, d + 1))


def plain_vc(table):
    level, size = [()], -1
    while level:
        longer = ((*s, x) for s in level for x in range(max(s, default=-1) + 1, table.shape[1]))
        size += 1
        weights = 1 << np.arange(size + 1)
        level = [s for s in longer if len(set(table[:, s] @ weights)) == 2 << size]
    return size


@pytest.mark.parametrize(("top", "scale"), [(1, 1), (4, 2)])
def test_trees_with_narrow_sides_and_sets_of_one_word(top, scale):
    for rng in seeds(25):
        points = rng.randint(9, 24) // scale
        table = draw(rng, rng.randint(65, 500), points, rng.uniform(0.1, 0.4) * scale, top)
        F, depth = tt.FunctionClass(table), plain_depth(table, scale)
        result = tt.sequential_fat_shattering_dimension.solve(F, scale)
        assert (result.value, result.verify()) == (depth, {"lower"})
        assert tt.sequential_fat_shattering_dimension(F, scale) == depth


def smooth(rng, functions):
    """Walks that may never fall, in sorted or in random order, and perhaps with gaps (-1)."""
    numbers = np.random.default_rng(rng.getrandbits(32))
    steps = numbers.integers(
        rng.choice([-1, 0]), rng.choice([2, 3]), (functions, rng.randint(3, 6))
    )
    table = steps.cumsum(axis=1) + numbers.integers(0, 4, (functions, 1))
    table = np.unique(table - table.min(), axis=0)
    return table if rng.random() < 0.7 else numbers.permutation(table)


def unpacked(sides):
    """``[row, low or high, split]``: whether the row is on that side."""
    words = sides.table.reshape(-1, 1, 2, sides.splits)
    bits = words >> np.arange(64, dtype=np.uint64)[:, None, None] & np.uint64(1)
    return bits.reshape(-1, 2, sides.splits)[: sides.size].astype(bool)


def test_the_bounding_tables_are_those_of_first_fit_colouring(monkeypatch):
    monkeypatch.setattr(colouring, "FEWEST_ROWS", 1)
    coloured = 0
    for rng in seeds(20):
        codes, scale = smooth(rng, rng.randint(50, 3000)).astype(np.int8), rng.randint(2, 4)
        codes[codes == rng.randrange(20)] = -1
        above = np.minimum(np.arange(codes.max() + 1) + scale, codes.max() + 1)
        sides = pack_sides(codes, gap_splits(codes, above), False)
        if tables := colouring.bounding_tables(sides):
            rows, firsts = unpacked(sides), []
            merged = np.zeros_like(rows)
            for row in rows:
                colour = (merged[: len(firsts) + 1] & row[::-1]).any(axis=(1, 2)).argmin()
                merged[colour] |= row
                firsts += [row] * int(colour == len(firsts))
            assert np.array_equal(unpacked(tables[0]), firsts)
            assert np.array_equal(unpacked(tables[1]), merged[: len(firsts)])
            coloured += 1
    assert coloured >= 10


def test_trees_of_smooth_classes_between_their_bounding_tables(monkeypatch):
    monkeypatch.setattr(colouring, "FEWEST_ROWS", 1)
    fat = tt.sequential_fat_shattering_dimension
    for rng in seeds(30):
        table, scale = smooth(rng, rng.randint(50, 1200)), rng.randint(2, 4)
        F, depth = tt.FunctionClass(table), plain_depth(table, scale)
        result = fat.solve(F, scale)
        assert (result.value, result.verify(), fat(F, scale)) == (depth, {"lower"}, depth)
        assert fat.at_least(depth, F, scale)
        assert not fat.at_least(depth + 1, F, scale)


def first_tree(table, depth):
    """The tree with the most even split that works at each node, as nested lists, or None."""
    columns = [sum(1 << row for row in np.flatnonzero(x).tolist()) for x in table.T]

    @cache
    def tree(alive, depth):
        if alive.bit_count() < 2**depth or not depth:
            return None if depth or not alive else ()
        sizes = [min((alive & x).bit_count(), (alive & ~x).bit_count()) for x in columns]
        for x in sorted(range(len(columns)), key=lambda x: -sizes[x]):
            if sizes[x] < 2 ** (depth - 1):
                return None
            high = tree(alive & columns[x], depth - 1)
            if high is not None and (low := tree(alive & ~columns[x], depth - 1)) is not None:
                return x, low, high
        return None

    return tree(2 ** len(table) - 1, depth)


def nested(z):
    return (z.root, nested(z.left), nested(z.right)) if z.depth else ()


@pytest.mark.parametrize("clusters", [1, 2, 5])
def test_no_split_that_works_is_dropped_for_a_failure_beside_it(clusters):
    """Each class only just reaches its depth, so its tree comes after many failures."""
    for rng in seeds(12):
        numbers = np.random.default_rng(rng.getrandbits(32))
        points = rng.randint(12, 20)
        centres = (numbers.random((clusters, points)) < 0.5)[numbers.integers(0, clusters, 1500)]
        noise = numbers.random(centres.shape) < rng.uniform(0.1, 0.25)
        table = np.array(tt.FunctionClass(centres ^ noise))
        depth = tt.littlestone_dimension(tt.FunctionClass(table))

        def reaches(size, table=table, depth=depth):
            return tt.littlestone_dimension.at_least(depth, tt.FunctionClass(table[:size]))

        size = bisect_left(range(len(table)), True, lo=1, key=reaches)
        assert first_tree(table[: size - 1], depth) is None
        result = tt.littlestone_dimension.solve(tt.FunctionClass(table[:size]), certify=True)
        assert nested(result.witness) == first_tree(table[:size], depth)
        assert result.verify() == {"lower", "upper"}


def test_a_word_with_too_many_splits_is_left_to_the_general_search():
    for rng in seeds(3):
        table = draw(rng, rng.randint(32, 40), 700, 0.3)
        result = tt.littlestone_dimension.solve(tt.FunctionClass(table))
        assert (result.value, result.verify()) == (plain_depth(table, 1), {"lower"})


def test_sets_where_few_pairs_of_points_go_together():
    for rng in seeds(25):
        table = draw(rng, rng.randint(40, 160), rng.randint(10, 14), rng.uniform(0.25, 0.5))
        F, size = tt.FunctionClass(table), plain_vc(table)
        every = combinations(range(table.shape[1]), size)
        expected = {s for s in every if len(set(table[:, s] @ (1 << np.arange(size)))) == 2**size}
        assert set(tt.vc_dimension.witnesses(F)) == expected


@pytest.mark.parametrize("halves", [False, True])
def test_the_radius_is_the_most_smaller_sides_of_a_row(halves):
    for rng in seeds(40):
        codes = draw(rng, rng.randint(1, 200), 12, rng.random(), 1 if halves else 2).astype(np.int8)
        codes[codes == 2] = -1
        splits = gap_splits(codes, np.array([1, 2]))
        used = codes[:, splits[:, 0]]
        smaller = (used == 1).sum(axis=0) < (used == 0).sum(axis=0)
        most = rng.randrange(12)
        expected = min(most, (used == smaller).sum(axis=1).max())
        assert radius(pack_sides(codes, splits, halves), most) == expected


@pytest.mark.parametrize("halves", [False, True])
def test_the_bound_from_sign_changes_counts_the_runs_of_a_row(halves):
    for rng in seeds(40):
        table = draw(rng, rng.randint(1, 200), 12, rng.random() / 2, 1 if halves else 2)
        codes = np.where(table == 2, -1, table).astype(np.int8)
        splits, most = gap_splits(codes, np.array([1, 2])), rng.randrange(12)
        runs = [[y for y, _ in groupby(row[row >= 0])] for row in codes[:, splits[:, 0]]]
        longest = [max(len(row) - (row[:1] == [other]) for row in runs) for other in (0, 1)]
        assert most_alternating(pack_sides(codes, splits, halves), most) == min(most, *longest)
