"""The declarations that let a finite search decide a claim about every class."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.core.quantities import all_quantities

DECLARED = [
    q for q in all_quantities() if q.builtin and (q.monotone or q.witness_size or q.ignores_copies)
]


def require_declarations(q, rows, values, memo, **arguments):
    """Holds q to its declarations on one class. ``memo`` has the values on smaller ones."""

    def value(rows):
        key = frozenset(rows)
        if key not in memo:
            memo[key] = q(tt.FunctionClass(sorted(key, key=str), labels=values), **arguments)
        return memo[key]

    def on(points):
        return list(dict.fromkeys(tuple(f[x] for x in points) for f in rows))

    k, points = value(rows), range(len(rows[0]))
    if q.monotone:
        assert all(value(part) <= k for part in combinations(rows, len(rows) - 1) if part)
        assert all(value(on(part)) <= k for part in combinations(points, len(points) - 1) if part)
    if q.ignores_copies:
        assert all(value(on([*points, x])) == k for x in points)
    if q.witness_size and k > 0:
        assert type(k) is int
        functions, width = q.witness_size(k)
        parts = (on(part) for part in combinations(points, min(width, len(points))))
        assert any(
            value(few) >= k
            for part in parts
            if value(part) >= k
            for few in combinations(part, min(functions, len(part)))
        )


def scale_of(q, scale):
    parameter = q.parameters.get("scale")
    return {"scale": scale} if parameter and parameter.default is parameter.empty else {}


@cache
def up_to_renaming(symmetries):
    space = tt.spaces.classes(max_points=4)
    return [list(F) for F in tt.find_all(lambda F: True, space, symmetries=symmetries)]


@pytest.mark.parametrize("q", DECLARED, ids=lambda q: q.claim)
def test_every_class_on_four_points(q):
    """One class from each orbit of the symmetries of q, which are tested elsewhere."""
    memo = {}
    for rows in up_to_renaming(q.symmetries):
        require_declarations(q, rows, (0, 1), memo, **scale_of(q, 1))


@pytest.mark.parametrize("q", DECLARED, ids=lambda q: q.claim)
def test_random_larger_classes(q):
    tested = 0
    for rng in seeds(24):
        values = rng.choice([(0, 1), (0, 1), (0, 1, 2, 3)])
        letters = [*values, *values, tt.STAR] if rng.random() < 0.3 else values
        width = rng.randint(5, 7)
        rows = list({tuple(rng.choices(letters, k=width)): 0 for _ in range(rng.randint(2, 10))})
        arguments = scale_of(q, rng.choice([1, 2]))
        if "scale" in q.parameters and not arguments and rng.random() < 0.5:
            arguments = {"scale": 1}
        try:
            q(tt.FunctionClass(rows, labels=values), **arguments)
        except ValueError:  # it takes no class of this kind
            continue
        require_declarations(q, rows, values, {}, **arguments)
        tested += 1
    assert tested >= 5


@pytest.mark.parametrize(
    ("measure", "declared"),
    [
        (tt.teaching_dimension, {"monotone": True}),
        (tt.littlestone_dimension, {"witness_size": lambda k: (2**k, k)}),
        (lambda F: int(np.sum(F.codes)), {"ignores_copies": True}),
    ],
)
def test_a_false_declaration_would_be_caught(measure, declared):
    @tt.quantity(**declared)
    def misdeclared(F):
        return measure(F)

    with pytest.raises(AssertionError):
        for rows in up_to_renaming(frozenset({"points", "flip"})):
            require_declarations(misdeclared, rows, (0, 1), {})
