"""Users' own quantities in Lean."""

import math
from fractions import Fraction

import theorytools as tt
from tests.lean.support import assert_proved, needs_lean
from tests.support.cases import as_class, random_rows, seeds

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
        yield some_tree.solve(F, certify=True)
        if rng.random() < 0.7:
            nodes += [[({x: y}, weights[-1]) for y in labels] for x in range(points)]
        yield some_queries.solve(F, certify=True)
        nodes = random_nodes(rng, points, labels, None)
        yield some_set.solve(F, certify=True)
    nodes = [[{0: 0}, {0: 1}], [{0: 0}, {1: 1}]]
    for F in (as_class([], 2, (0, 1)), as_class([[0, 1, 0], [0, 1, 1]], 3)):
        yield from (q.solve(F, certify=True) for q in (some_tree, some_set))
    nodes = nodes[:1]
    yield some_queries.solve(F, certify=True)
    yield some_tree.solve(as_class([[0, None], [1, 0], [None, 1]], 2), certify=True)


def test_lean_accepts_both_sides():
    answers = list(results())
    assert {-1, 0, 1, 2, math.inf} <= {answer.value for answer in answers}
    assert_proved(answers)
