"""Definitions that take the functions of the class: what a sweep may derive, and its values."""

import operator
from fractions import Fraction

import numpy as np
import pytest

import theorytools as tt
from theorytools.core.batch import ClassBatch
from theorytools.define.own_nodes import is_one_loop_over_functions


def ask(h):
    return [dict(h), *({x: 1 - h[x]} for x in h)]


def proper(points, labels, functions):
    """A docstring is no statement."""
    for h in functions:
        yield ask(h)


def as_an_expression(points, labels, functions):
    return (ask(h) for h in functions)


def owner_matters(points, labels, functions):
    """Over all functions the nodes are symmetric, but not who owns them."""
    for h in functions:
        if h[0]:
            yield from ([({x: 0}, 2), {x: 1}] for x in points if x or h[1])
        else:
            yield from ([{x: 0}, ({x: 1}, 2)] for x in points)


def with_cheap_questions(points, labels, functions):
    for h in functions:
        yield [(side, 3) for side in ask(h)]
        yield from ([{x: 0}, {x: 1}] for x in points if h[x])


def remembers(points, labels, functions):
    for h in functions:
        if not h[0]:
            last = h
        yield ask(last)


def only_the_first(points, labels, functions):
    for h in functions:
        yield ask(h)
        break


def counts(points, labels, functions):
    for h in functions:
        yield [(side, len(functions)) for side in ask(h)]


def shrinks(points, labels, functions):
    for _ in functions:
        points = points[1:]
        yield from ([{x: 0}, {x: 1}] for x in points)


def binds_late(points, labels, functions):
    return [[lambda f: f == h, lambda f: f != h] for h in functions]  # noqa: B023


def test_only_a_loop_with_independent_passes_is_recognised():
    assert all(map(is_one_loop_over_functions, (proper, as_an_expression, owner_matters)))
    others = only_the_first, counts, shrinks, binds_late, lambda points, labels, functions: []
    assert not any(map(is_one_loop_over_functions, others))


def test_source_that_has_changed_is_not_read():
    def edited(points, labels, functions):
        for h in functions:
            yield ask(h)

    edited.__code__ = counts.__code__.replace(
        co_name="edited", co_firstlineno=edited.__code__.co_firstlineno
    )
    assert not is_one_loop_over_functions(edited)


def test_a_variable_that_outlives_a_pass_costs_the_symmetries():
    pool = tt.classes.cube(2)
    assert tt.define.queries(remembers).parts["symmetries"](pool) == set()


@pytest.mark.parametrize("shape", [tt.define.tree, tt.define.queries])
@pytest.mark.parametrize("function", [proper, owner_matters, with_cheap_questions])
def test_batches_and_symmetries_agree_with_single_classes(shape, function):
    q, classes = shape(function), list(tt.spaces.classes(3))
    values = {F: q(F) for F in classes}
    starts = np.cumsum([0, *map(len, classes)])
    batch = q.parts["batch"](ClassBatch(np.vstack([F.codes for F in classes]), starts, (0, 1)))
    if (shape, function) != (tt.define.queries, owner_matters):  # which can be infinite
        assert batch.tolist() == list(values.values())
    table = tt.tabulate(q.name, tt.spaces.classes(3))
    assert table.keys() == set(values.values())
    expected = {proper: {"points", "reverse", "flip"}, with_cheap_questions: {"points"}}
    assert table.symmetries == expected.get(function, set())


def test_sat_does_not_take_the_nodes_of_one_class_for_all():
    q = tt.define.tree(owner_matters)
    tt.define.shattering(proper)
    found = tt.find("proper == 1 and owner_matters == 1", tt.spaces.classes(2), method="sat")
    assert q(found.example) == 1


@tt.define.tree
def weighted_ldim(points, labels, weight):
    for x in points:
        yield [({x: 0}, weight), ({x: 1}, weight)]


def test_comparisons_by_bounds_are_right_for_fractions(monkeypatch):
    monkeypatch.setattr("theorytools.claims.language.at_least.GLANCE_SECONDS", 0)
    F = tt.classes.thresholds(7)
    signs = {"<": "lt", "<=": "le", "==": "eq", "!=": "ne", ">=": "ge", ">": "gt"}
    for w in (1, Fraction(1, 2), Fraction(3, 4)):
        for t in (Fraction(k, 4) for k in range(3, 14)):
            for sign, name in signs.items():
                found = tt.evaluate(f"weighted_ldim(F, w) {sign} t", F=F, w=w, t=t)
                assert found == getattr(operator, name)(3 * w, t)


def test_a_claim_asks_only_whether_a_defined_quantity_is_large_enough():
    F = tt.FunctionClass(np.random.default_rng(0).integers(0, 2, (3000, 200)))
    assert tt.evaluate("3 < weighted_ldim(F, 1) <= 11", F=F, timeout=60) is True
