from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
import sympy

import theorytools as tt
from tests.support.cases import seeds
from theorytools.prover import search


@pytest.mark.parametrize(
    ("claim", "assuming", "whole", "rule"),
    [
        ("max(a, b) + min(a, b) == a + b", None, "", "evident"),
        ("exp(10^12)*x^2 >= 0", None, "", "evident"),
        ("x/x == 1", "x != 0", "", "evident"),
        ("log(1 + 1/10^10) > 0", None, "", "evident"),
        ("log(8)/log(2) <= 3", None, "", "evident"),
        ("sqrt(a*b) <= (a + b)/2", ["a >= 0", "b >= 0"], "", "evident"),
        ("log(1 + x) <= x and 1 - x <= exp(-x)", "x > -1", "", "combination"),
        ("Sum(binomial(n, i), (i, 0, n)) == 2^n", "n >= 1", "", "subtraction"),
        ("ceil(n/2) + n // 2 <= n + 1", None, "n", "combination"),
        ("x >= 1 or x < 2", None, "", "parts"),
        ("x^2 - 4*x + 5 > 0", None, "", "real_roots"),
        ("(2*n - 7)*(3*n - 11) >= 0", None, "n", "cases"),
        ("(1 + 1/x)^x <= e", "x > 0", "", "increasing"),
        ("sqrt(a + b) <= sqrt(a) + sqrt(b)", "a >= 0 and b >= 0", "", "increasing"),
        ("abs(a + b) <= abs(a) + abs(b)", None, "", "cases"),
        ("2^n <= n^3", "2 <= n <= 9", "n", "concave"),
        ("Sum(f(i) + 1, (i, 1, n)) >= Sum(f(i), (i, 1, n))", None, "", "termwise"),
        ("floor(x) >= x - floor(x)", "x >= 1", "", "combination"),
        ("Sum(i*n, (i, 0, n - 1)) >= 2/n", "n >= 2", "", "termwise"),
        ("2^n >= n^2", "n >= 4", "n", "monotone"),
        ("factorial(n) >= 2^n", "n >= 4", "", "induction"),
        ("(1 + x)^n >= 1 + n*x", "x >= -1 and n >= 0", "n", "induction"),
        ("Sum(i^3, (i, 1, n)) == (n*(n + 1)/2)^2", "n >= 0", "", "induction"),
        ("Sum(1/i, (i, 1, n)) <= 1 + log(n)", "n >= 1", "", "induction"),
    ],
)
def test_true_statements_and_their_rules(claim, assuming, whole, rule):
    proof = tt.prove(claim, assuming, whole, timeout=None)
    assert proof.status == "proved" and rule in proof.rules, str(proof)
    assert not proof.uncertified and proof.verify() == {"exhaustion"}


# Each is true for n from 1 to 16 at least.
LATE = [
    ("n^2 <= 1000*n", 1001),
    ("(n - 123456)^2 > 0", 123456),
    ("(2*n - 2001)^2 >= 2", 1000),
    ("log(n) <= 20", 10**9),
    ("n^(1/10) <= 10*log(n) + 1", 10**40),
    ("Sum(1/i, (i, 1, n)) <= 7", 1000),
    ("(1 + 1/n)^n <= 2.7", 100),
    ("factorial(n) <= 10^n", 25),
    ("Sum(1/i, (i, 1, n)) <= 50", 10**22),
    ("log(log(n + 2)) <= 1000", None),
    ("n*exp(-100) <= 1", 10**100),
]


@pytest.mark.parametrize(("claim", "late"), LATE)
def test_statements_that_fail_late_are_refuted_or_unknown(monkeypatch, claim, late):
    monkeypatch.setattr(search, "EFFORT", 15)
    assert tt.check(claim, n=range(1, 17)).status == "holds"
    proof = tt.prove(claim, "n >= 1", "n", timeout=None)
    if late in (None, 10**22):
        assert proof.status == "unknown" and "no point that was tried" in str(proof)
    else:
        assert (proof.status, proof.point) == ("refuted", {"n": late})
        assert tt.evaluate(claim, n=late) is False


@pytest.mark.parametrize(
    ("claim", "assuming", "whole"),
    [
        *((claim, "n >= 1", "n") for claim, _ in LATE),
        ("2^n >= n^2", "n >= 0", "n"),
        ("Sum(1, (i, 1, n)) == n", "n >= -1", ""),
        ("Sum(1/(n - i), (i, 1, n)) >= 0", "n >= 1", ""),
        ("Sum(i, (i, 1, n)) <= 0", "n*(n - 2)*(n - 1) != 0 and n >= 0", ""),
        ("Sum(f(i), (i, 1, n)) == Sum(f(i), (i, 0, n))", "n >= 1", ""),
        ("Sum(Sum(f(i, j), (j, 1, n)) - Sum(f(j, j), (j, 1, n)), (i, 1, n)) == 0", "n >= 1", ""),
        ("Sum(binomial(n, i), (i, 0, d)) == 2^n", "n >= 1 and d >= 0", ""),
        ("Sum(binomial(n, i)*i^i, (i, 0, n)) <= 2^n", "n >= 1", ""),
        ("binomial(n, k) >= 1", "n >= 0 and k >= 0", ""),
        ("binomial(n, k) >= 0", "k >= 0", ""),
        ("f((x, y), z) == f(x, (y, z))", None, ""),
        ("x^2 >= x", None, ""),
        ("x^2 > 0", None, ""),
        ("sqrt(x^2) == x", None, ""),
        ("sqrt(x*y) == sqrt(x)*sqrt(y)", "x*y >= 0", ""),
        ("log(x^2) == 2*log(x)", "x != 0", ""),
        ("x/x == 1", None, ""),
        ("0*log(x) == 0", None, ""),
        ("1/x >= 0 or 1/x < 0", None, ""),
        ("x^n >= 0", "n >= 0", "n"),
        ("0^n == 0", "n >= 0", "n"),
        ("floor(x) == x", None, ""),
        ("exp(-1000) <= 0", None, ""),
        ("x*(1 - x) < 1/4", "0 <= x <= 1", ""),
    ],
)
def test_no_rule_proves_what_is_false_or_has_no_value(blind, claim, assuming, whole):
    assert tt.prove(claim, assuming, whole, timeout=0.5).status == "unknown"


def random_expression(rng, depth, names=("n", "x")):
    if depth == 0:
        return rng.choice([*names, *names, "1", "2", "(1/2)"])
    a, b = (random_expression(rng, rng.randrange(depth), names) for _ in range(2))
    term = random_expression(rng, depth - 1, (*names, "i", "i"))
    return rng.choice(
        [
            *(f"({a} {sign} {b})" for sign in "++--**/"),
            *(f"{name}({a})" for name in ("sqrt", "log", "abs", "floor", "exp")),
            f"({a})^{rng.choice(['2', 'n', '(-1)'])}",
            f"max({a}, {b})",
            f"binomial(n, {rng.choice(['2', 'n - 1', 'n + 1'])})",
            f"Sum({term}, (i, {rng.choice('01')}, n {rng.choice(['', '- 1', '+ 1'])}))",
        ]
    )


def test_what_the_rules_prove_is_true_at_every_point_tried(blind):
    proved = 0
    for rng in seeds(30):
        sign = rng.choice(["<=", ">=", "<"])
        claim = f"{random_expression(rng, 2)} + 0*n*x {sign} {random_expression(rng, 2)}"
        where = f"n >= {rng.randint(-1, 2)} and {rng.choice(['x >= 1', '0 < x <= 1', 'x >= n'])}"
        if tt.prove(claim, where, "n", timeout=0.25).status != "proved":
            continue
        proved += 1
        for n, x in product(range(-1, 6), (-1, 0, Fraction(1, 9), Fraction(2, 3), 1, 2, 5)):
            verdict = tt.check(claim, where=where, n=n, x=x)
            assert verdict.status != "refuted" and not verdict.undefined, (claim, where, n, x)
    assert proved >= 2


def test_sympy_relations_bring_their_symbols_assumptions():
    n, i = sympy.symbols("n i", integer=True, positive=True)
    proof = tt.prove(sympy.Sum(i, (i, 1, n)) <= n**2)
    assert (proof.status, proof.whole, proof.assuming) == ("proved", ("n",), "n > 0")
    x = tt.symbols.x
    assert tt.prove(x**2 >= x, assuming=x >= 1).status == "proved"
    with pytest.raises(ValueError, match="sympy has already turned"):
        tt.prove(sympy.log(1 + sympy.Rational(1, 10**10)) > 0)


def test_a_false_step_does_not_refute_the_claim():
    assert tt.prove("x <= x + 1", via=["x - 1"]).status == "unknown"
    assert tt.prove("x < x", via=["x"]).status == "refuted"


def test_an_arbitrary_function_is_refuted_by_a_polynomial():
    proof = tt.prove("f(x + 1) >= f(x)")
    x, formula = proof.point["x"], proof.point["f(x1)"]
    assert tt.evaluate(formula, x1=x + 1) < tt.evaluate(formula, x1=x)


def test_contradictory_assumptions_prove_nothing():
    assert "contradict" in tt.prove("x > 5", "x > 1 and x < 0").reason


@pytest.mark.parametrize("claim", ["(x + y + z + 1)^100 >= 0", "(x + 1)^(10^9) >= 0"])
def test_what_is_too_large_is_unknown(claim):
    assert tt.prove(claim, timeout=2).status == "unknown"


def test_a_timeout_gives_unknown():
    assert tt.prove("x^2 >= 0", timeout=0).reason == "time ran out"


def test_a_proof_refuses_bool_and_survives_a_file(tmp_path):
    proof = tt.prove("x^2 >= x")
    with pytest.raises(TypeError, match="status"):
        bool(proof)
    for other in (proof.status, True, False):
        with pytest.raises(TypeError, match="status"):
            _ = proof == other
    assert proof in {proof}
    tt.save(proof, tmp_path / "proof.json")
    assert tt.load(tmp_path / "proof.json") == proof and "false at x = 1/2" in str(proof)


def test_changed_proofs_do_not_verify():
    true, false = tt.prove("n^2 >= n", whole="n"), tt.prove("n^2 >= n")
    assert (true.verify(), false.verify()) == ({"exhaustion"}, {"example"})
    for changed in (
        replace(true, whole=(), real=("n",)),
        replace(true, whole=()),
        replace(true, status="refuted", point=false.point),
        replace(false, point={"n": 2}),
        replace(false, point=None),
    ):
        with pytest.raises(tt.CertificateError):
            changed.verify()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("x + 1",), "not a relation"),
        (("ldim <= size",), "use check"),
        (("sin(x) <= 1",), "no function sin"),
        (("sqrt(x, 2) >= 0",), "takes 1"),
        (("2^2^2^9 > x",), "compare logarithms"),
        (("f(x, k=1) == f(x, k=2)",), "no keywords"),
        (("x.real >= 0",), "no attributes"),
        (("print(1) == 0",), "no function print"),
        (("x >= 0", None, "y"), "y is not a variable"),
        (("x >= 0 and x <= 1", None, "", ["x"]), "one inequality"),
        (("x >= 0", None, "", (), -1), "timeout"),
        ((True,), "give text"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        tt.prove(*arguments)
