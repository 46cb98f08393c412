"""Users' own quantities in Lean."""

import math
from fractions import Fraction
from functools import partial

import theorytools as tt
from tests.lean.support import assert_proved, needs_lean
from tests.support.cases import as_class, random_rows, seeds
from tests.support.oracles import defined_sets, definitions

pytestmark = needs_lean


def random_nodes(rng, points, labels, weights):
    """Their sides may overlap, and between them hold every function."""
    nodes = []
    for _ in range(rng.randint(1, 5)):
        x, y = rng.randrange(points), rng.choice(labels)
        rest = {x: set(labels) - {y}} if rng.random() < 0.7 else lambda f, x=x, y=y: f[x] != y
        sides = [{x: y}, rest]
        if rng.random() < 0.3:
            sides[rng.randrange(2)] = {} if rng.random() < 0.3 else {x: set(labels)}
        if rng.random() < 0.3:
            sides.append({rng.randrange(points): rng.choice(labels)})
        nodes.append([(side, rng.choice(weights)) for side in sides] if weights else sides)
    return nodes


def is_on(side, row):
    if callable(side):
        return side(row)
    return all(row[x] in (y if isinstance(y, set) else {y}) for x, y in side.items())


def agreed(quantity, oracle, F, nodes):
    """The result, whose value Lean will prove of its own definition, once the oracle gives it."""
    result = quantity.solve(F, certify=True)
    sets = [[(frozenset(f for f in F if is_on(s, f)), w) for s, w in node] for node in nodes]
    assert result.value == oracle(list(F), sets)
    return result


def results():
    @tt.define.tree
    def some_tree(points, labels):
        yield from nodes

    @tt.define.queries
    def some_queries(points, labels):
        yield from nodes

    @tt.define.shattering
    def some_set(points, labels):
        yield from nodes

    for rng in seeds(8):
        labels = rng.choice([(0, 1), (-1, 0, 2), ("a", "b", "c")])
        rows, points = random_rows(rng, labels, 10, 3)
        F = as_class(rows, points, labels)
        weights = rng.choice([(1,), (0, 1, 2), (Fraction(1, 2), Fraction(2, 3), 1)])
        nodes = random_nodes(rng, points, labels, weights)
        yield agreed(some_tree, definitions.tree_value, F, nodes)
        if rng.random() < 0.7:
            nodes += [[({x: y}, weights[-1]) for y in labels] for x in range(points)]
        yield agreed(some_queries, definitions.query_value, F, nodes)
        nodes = random_nodes(rng, points, labels, None)
        result = some_set.solve(F, certify=True)
        predicates = [[partial(is_on, side) for side in node] for node in nodes]
        assert result.value == defined_sets.shattering(list(F), predicates)
        yield result
    nodes = [[{0: 0}, {0: 1}], [{0: 0}, {1: 1}]]
    for F in (as_class([], 2, (0, 1)), as_class([[0, 1, 0], [0, 1, 1]], 3)):
        yield from (q.solve(F, certify=True) for q in (some_tree, some_set))
    nodes = [[{x: 0}, {x: 1}] for x in range(18)]
    yield some_queries.solve(tt.classes.singletons(18), certify=True)
    nodes = nodes[:1]
    yield some_queries.solve(F, certify=True)
    yield some_tree.solve(as_class([[0, None], [1, 0], [None, 1]], 2), certify=True)


def test_lean_accepts_both_sides():
    answers = list(results())
    assert {-1, 0, 1, 2, math.inf} <= {answer.value for answer in answers}
    assert_proved(answers)
