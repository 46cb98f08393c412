"""Classes in sympy mean what they mean in text: sympy's laws of numbers do not apply to them."""

import pytest
import sympy

import theorytools as tt
from tests.support.cases import seeds

s = tt.symbols
F, G = tt.classes.thresholds(2), tt.FunctionClass(["10", "01"])


def test_the_sum_of_a_class_with_itself_is_not_its_double():
    assert tt.check(s.size(s.F + s.F) <= s.size, F).status == "refuted"
    assert tt.check(s.size(s.dual + s.dual) <= s.size(s.dual), F).status == "refuted"
    for left, right in (s.F + s.F, 2 * s.F), (s.F - s.F, 0 * s.F), (s.F / 2 + s.F / 2, s.F):
        assert tt.check(sympy.Eq(left, right) & (s.size > 1), F).status == "refuted"
    assert tt.evaluate(s.size(s.F - s.F), F) == 7
    assert tt.evaluate(s.size(sympy.Integer(2) * s.F - s.a * s.F), F, a=2) == 7
    assert tt.evaluate(s.size((s.F | s.G) + s.F | -s.G), F=F, G=G) == len((F | G) + F | -G)


def random_class(rng, depth):
    """A sympy expression, and the set of rows that it stands for."""
    if depth == 0:
        return rng.choice([(s.F, set(F)), (s.G, set(G)), (s.restrict(s.F, (0, 1)), set(F))])
    (x, rows), (y, others) = (random_class(rng, rng.randrange(depth)) for _ in range(2))
    pairs = [list(zip(f, g)) for f in rows for g in others]

    def mapped(h):
        return {tuple(map(h, f)) for f in rows}

    return rng.choice(
        [
            (x + y, {tuple(u + v for u, v in pair) for pair in pairs}),
            (x - y, {tuple(u - v for u, v in pair) for pair in pairs}),
            (-x, mapped(lambda u: -u)),
            (2 * x, mapped(lambda u: 2 * u)),
            (x / 2 * 4, mapped(lambda u: 2 * u)),
            (1 - x, mapped(lambda u: 1 - u)),
            (abs(x), mapped(abs)),
        ]
    )


def test_random_arithmetic_on_classes_agrees_with_sets_of_rows():
    for rng in seeds(60):
        expression, rows = random_class(rng, 3)
        assert set(tt.evaluate(expression, F=F, G=G)) == rows, expression


@pytest.mark.parametrize(
    "doubled",
    [s.g + s.g, sympy.Symbol("G") + sympy.Symbol("G"), (s.F + s.G).subs(s.G, s.F)],
    ids=str,
)
def test_a_class_that_sympy_has_simplified_is_refused(doubled):
    with pytest.raises(ValueError, match="as if it were a number"):
        tt.evaluate(s.size(doubled), F=F, G=G, g=G)


def test_sympy_can_still_compute_with_capitals_that_are_numbers():
    K, L = s.K, s.L
    assert sympy.solve(2 * K * L - 4 * L, K) == [2]
    assert sorted(sympy.solve(K * K - 3 * K + 2, K)) == [1, 2]
    assert sympy.simplify((K + 1) * (K - 1) - K * K) == -1
    assert sympy.diff(K * K * L / 2, K).subs({K: 3, L: 5}) == 15
    assert sympy.expand((K + L) ** 2 - K * K - L * L).subs({K: 3, L: 5}) == 30
    assert sympy.limit((2 * K + 1) / (K + 3), K, sympy.oo) == 2
    assert sympy.integrate(2 * K + 1, (K, 0, 3)) == 12
    assert sympy.solve(K / 2 + K / 3 - 5, K) == sympy.solve(12 / K - 2, K) == [6]
    assert (K * sympy.Matrix([[1, 2]])).subs(K, 3) == sympy.Matrix([[3, 6]])
    assert abs(K - 5).subs(K, 3) == 2
    assert tt.check(s.size <= 2 * K - 1, F, K=[2, 3]).status == "holds"
