import pytest

import theorytools as tt
from tests.support.cases import as_class, random_rows, seeds
from tests.support.oracles import shattering


@tt.recursion
def own_littlestone(V, value):
    return max((1 + min(map(value, parts)) for parts in V.splits()), default=0 if V else -1)


@tt.recursion
def leaves(V, value, depth=2):
    if depth == 0:
        return 1
    return max(sum(value(W, depth - 1) for W in V.split(x).values()) for x in V.points)


def test_a_recursion_agrees_with_the_oracle():
    for rng in seeds(60):
        rows, points = random_rows(rng, (0, 1), partial=rng.random() < 0.3)
        assert own_littlestone(as_class(rows, points)) == shattering.littlestone(rows, points)


def test_a_recursion_with_state_works_in_claims():
    tt.quantity(symmetries=["points", "flip"])(leaves)
    verdict = tt.check("leaves(n) == zero_cover(n)", tt.spaces.classes(3), n=[1, 2, 3])
    assert (verdict.status, verdict.checked) == ("holds", 63)


def test_subclasses():
    @tt.recursion
    def parts(V, value):
        a, b = V.where("a", 1), V.where("b", 1)
        return list(a & b), len(a | b), (a - b).as_class(), V.where("a", 7) == a - a

    F = tt.FunctionClass(["00", "10", "11", "01"], points="ab")
    assert parts(F) == ([(1, 1)], 3, F.take([1]), True)


def test_depth_is_unlimited_even_with_a_full_memo():
    @tt.recursion
    def countdown(V, value, n):
        return n and 1 + value(V, n - 1)

    F = tt.classes.cube(1)
    tt.settings.memory = 3000
    assert countdown(F, 5000) == 5000


@pytest.mark.parametrize("period", [1, 170])
def test_a_cycle_is_reported(period):
    @tt.recursion
    def circle(V, value, n):
        return value(V, (n + 1) % period)

    with pytest.raises(ValueError, match="calls itself"):
        circle(tt.classes.cube(1), 0)


def test_a_recursion_obeys_the_timeout():
    @tt.quantity
    @tt.recursion
    def forever(V, value, path=()):
        return len(path) < 90 and value(V, (*path, 0)) + value(V, (*path, 1))

    assert not forever.solve(tt.classes.cube(1), timeout=0.05).exact


@pytest.mark.parametrize("label", [0.1, "1/10", "1", "+", 1, 1.0, tt.STAR, 7])
def test_where_reads_a_label_as_the_class_does(label):
    F = tt.FunctionClass([[0.1], [1], [tt.STAR]])
    rows = tt.recursion(lambda V, value: list(V.where(0, label)))
    assert rows(F) == list(F.where({0: label}))


def test_a_value_that_is_an_iterator_serves_every_caller():
    @tt.recursion
    def read_twice(V, value, top):
        return sum(value(V, False)) + sum(value(V, False)) if top else iter([1, 2])

    assert read_twice(tt.classes.cube(1), True) == 6


def test_a_caller_may_change_the_value_that_it_is_given():
    @tt.recursion
    def updated(V, value, top):
        if not top:
            return {0}
        reached = value(V, False)
        reached |= {1}
        return len(value(V, False))

    assert updated(tt.classes.cube(1), True) == 1
