"""A typeset claim says what its text says."""

import pickle

import pytest
import sympy

import theorytools as tt
from tests.support.cases import seeds
from tests.support.oracles.latex import read

s = tt.symbols

FORMS = [f"({{}} {sign} {{}})" for sign in ["+", "-", "*", "/"] * 3 + ["%", "//"]]
FORMS += ["(-{})", "(1/{})", "(2*{})", "({}^2)", "({}^-1)", "({}^-2)", "sqrt({}^2)", "abs({})"]
FORMS += ["floor({})", "max({}, {})", "binomial({}, 2)", "Sum({}, (n, 1, 3))", "log({})"]
FORMS += ["(2^({} % 3))", "factorial(ceil({}) % 4)", "factorial(m)"]


def expression(rng, depth):
    if depth <= 0:
        return rng.choice(["n", "m", "n", "m", "1", "2", "3", "(-1)", "(2/3)"])
    parts = (expression(rng, depth - rng.choice((1, 1, 2))) for _ in range(2))
    return rng.choice(FORMS).format(*parts)


def test_random_expressions_keep_their_values():
    compared = 0
    for rng in seeds(400):
        text = expression(rng, 3)
        parsed = s.parse(text)
        try:
            tt.evaluate(text, n=7, m=5)
        except (ArithmeticError, tt.Undecided, tt.TooLarge):
            continue
        compared += 1
        for other in read(sympy.latex(parsed)), s.text(parsed):
            assert tt.evaluate(f"abs({text} - ({other})) < 1/10^20", n=7, m=5), sympy.latex(parsed)
    assert compared > 300


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("2 - 1/sqrt(n)", r"2 - \frac{1}{\sqrt{n}}"),
        ("(1/n)^2", r"\left(\frac{1}{n}\right)^{2}"),
        ("2*(3/n)", r"2 \cdot \frac{3}{n}"),
        ("2*(1/n/m)", r"2 \cdot \frac{\frac{1}{n}}{m}"),
        ("vc * (n + 1)", r"\operatorname{VC} \cdot \left(n + 1\right)"),
        ("(n + 1) % m", r"\left(\left(n + 1\right) \bmod m\right)"),
        ("(n < 1) == (m < 1)", r"\left(\left(n < 1\right) = \left(m < 1\right)\right)"),
        ("max(x for x in points)^2", r"\left(\max_{x \in X} \left(x\right)\right)^{2}"),
        ("seq_fat^2", r"\left(\operatorname{fat}^{\mathrm{seq}}\right)^{2}"),
    ],
)
def test_nothing_can_be_misread(text, latex):
    assert sympy.latex(s.parse(text)) == latex


def test_sympy_can_still_compute_with_parsed_text():
    n, parsed = s.n, s.parse("2*(1/n/m) - (n + 1)^2 + Sum(i, (i, 1, 3))")
    assert parsed.subs({n: 1, s.m: 2}).doit() == 3
    assert sympy.expand(parsed.doit() - 2 / n / s.m) == 5 - 2 * n - n**2
    assert sympy.simplify(s.parse("n / n + (n - n)")) == 1
    assert sympy.diff(s.parse("n * n + 1"), n) == 2 * n
    assert sympy.solve(s.parse("2 * (n + 1) - 6"), n) == [2]
    assert pickle.loads(pickle.dumps(parsed)) == parsed
    for derived in 3 * parsed, -parsed, parsed / n, parsed.subs(s.m, n), sympy.expand(parsed):
        value = derived.subs({n: 7, s.m: 5}).doit()
        assert tt.evaluate(read(sympy.latex(derived)), n=7, m=5) == value


def test_words_are_upright_and_text_is_escaped():
    assert sympy.latex(s.parse("labels + alpha + n_1")) == r"\mathrm{labels} + \alpha + n_{1}"
    assert sympy.latex(s.parse("f('50% {a}')")) == r"\operatorname{f}\left(\text{50\% \{a\}}\right)"
