"""Trees whose nodes compare one value to intervals, and definitions that only nearly do."""

from functools import cache

import theorytools as tt
from tests.support.cases import seeds
from theorytools.define.code_splits import code_splits


def plain_depth(rows, nodes):
    @cache
    def depth(alive):
        values = [0]
        for node in nodes:
            parts = [
                frozenset(f for f in alive if all(f[x] in ys for x, ys in side.items()))
                for side in node
            ]
            if all(parts):
                values.append(1 + min(map(depth, parts)))
        return max(values)

    return depth(frozenset(rows))


def random_node(rng, points, top):
    x, cut = rng.randrange(points), rng.randint(1, top)
    low = range(rng.choice([0, 0, rng.randint(0, cut)]), cut)
    high = range(cut + (rng.random() < 0.2), rng.choice([top, top, cut]) + 1)
    return rng.sample([{x: set(low)}, {x: set(high)}], 2)


def test_the_depth_is_that_of_the_definition():
    packed_directly = 0
    for rng in seeds(150):
        points, top = rng.randint(1, 6), rng.choice([1, 1, 2, 4])
        values = [*range(top + 1), *[tt.STAR] * (rng.random() < 0.3)]
        F = tt.FunctionClass([rng.choices(values, k=points) for _ in range(rng.randint(1, 80))])
        nodes = [random_node(rng, points, top) for _ in range(rng.randint(1, 12))]
        if rng.random() < 0.3:  # a side with a hole, or with a second point
            extra = {rng.randrange(points): {0}} if rng.random() < 0.5 else {}
            nodes.append([{**extra, 0: {0, 2}}, {0: {1, 3}}])

        @tt.define.tree
        def listed_depth(points, labels, nodes=nodes):
            return nodes

        result = listed_depth.solve(F)
        assert result.value == listed_depth(F) == plain_depth(F, nodes)
        assert "lower" in result.verify()
        packed_directly += code_splits(listed_depth.parts["table"](F)) is not None
    assert packed_directly >= 50


def test_sides_at_two_points_may_share_a_function():
    @tt.define.tree
    def across_points(points, labels):
        yield [{0: 0}, {1: 1}]

    assert across_points(tt.FunctionClass(["01", "10"])) == float("inf")
