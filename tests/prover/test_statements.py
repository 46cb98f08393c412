"""What ``prove`` is given has one meaning, and a ``Proof`` states only what it can show."""

import time
from dataclasses import fields, replace
from fractions import Fraction
from itertools import product

import pytest
import sympy
from sympy import Eq, Float, Function, Ne, Sum, Symbol

import theorytools as tt
from theorytools.checkers.inequalities.steps import ProofStep
from theorytools.claims.symbolic.conversion import to_sympy, to_text
from theorytools.prover import refutation

x, i = Symbol("x"), Symbol("i")
n = Symbol("n", integer=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("d/e <= d", "d > 0 and e > 0"), "Euler"),
        (("d/e <= d", ["d > 0", "0 < e < d"]), "Euler"),
        (("e >= 1", None, "e"), "Euler"),
        (("pi * x <= x", "x > 0 and 0 < pi < 1"), "pi is 3.14"),
        (("e(x) == e(x)",), "both a number and a function"),
        (("n(n + 1) >= 0", "n >= 0"), "both a number and a function"),
        (("\u03f5 == \u03b5",), "read as one name"),
        (("\u212f > 2",), "read as one name"),
        ((x / Symbol("e") <= x, x > 0), "named e"),
        ((x < Symbol("inf"),), "named inf"),
        ((x <= x + 1, None, "", [x + Symbol("e")]), "named e"),
        ((Eq(x, Symbol("x", real=True)),), "both named x"),
        ((Eq(sympy.Dummy("x"), sympy.Dummy("x")),), "both named x"),
        ((x >= 0, Symbol("x", real=True) >= 0), "both named x"),
        ((Sum(i - Symbol("i", real=True), (i, 1, 2)) >= 0,), "both named i"),
        ((Function("exp")(x) > 0,), "function exp"),
        ((Function("f", positive=True)(x) > x - abs(x) - 1,), "no assumptions"),
        ((Symbol("z", complex=True) ** 2 >= 0,), "complex=True"),
        ((Ne(Symbol("z", irrational=True) ** 2, 1, evaluate=False),), "irrational=True"),
        ((Eq(Symbol("A", commutative=False), x),), "commutative=False"),
        ((Eq(Symbol("z", imaginary=True), x),), "cannot use the assumption"),
    ],
)
def test_what_could_mean_two_things_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        tt.prove(*arguments)


@pytest.mark.parametrize(
    ("fields", "proved"),
    [
        (("proved", "pi^2 + 1 >= 2*pi", None, (), ("pi",)), "exhaustion"),
        (("proved", "pi*pi >= pi", None, ("pi",), ()), "exhaustion"),
        (("proved", "pi + pi_ > 1", "pi > 1 and pi_ > 0", (), ("pi", "pi_")), "exhaustion"),
        (("refuted", "π^2 > 1", None, (), ("π",), (), (), {"π": 1}), "example"),
        (("proved", "x*e >= x", "(x>0) and (e>=1)", (), ("x",)), "exhaustion"),
        (("proved", "e(x) <= e(x) + 1", None, (), ("x",)), "exhaustion"),
        (("proved", "pi >= 3", None, (), ("pi",)), None),
        (("proved", "e >= 2", None, (), ("e",)), None),
    ],
)
def test_a_proof_of_the_first_release_verifies_as_it_was_meant(fields, proved):
    """There ``pi`` was a variable, and ``e`` was Euler's number wherever it stood."""
    proof = tt.Proof(*fields)
    assert "3.14" not in str(proof)
    if proved:
        assert proof.verify() == {proved}
    else:
        with pytest.raises(tt.CertificateError):
            proof.verify()


def test_a_proof_says_when_e_is_eulers_number():
    assert "e is Euler's number" in str(tt.prove("log(x) >= 1", "x >= e"))
    proof = tt.prove("Sum(e, (e, 1, 3)) == 6")
    assert proof.status == "proved" and "Euler" not in str(proof)


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("3.1415926535897932384626 < pi < 3.1415926535897932384627", "proved"),
        ("pi * x^2 + 1 >= 3.5 * x", "proved"),
        ("pi * x^2 + 1 >= 3.6 * x", "refuted"),
        ("exp(-pi * x^2) <= 1 / (1 + 3 * x^2)", "proved"),
        ("sqrt(2 * pi) * abs(x) >= log(π) * x", "proved"),
        ("e^pi <= pi^e", "refuted"),
        (sympy.pi * x**2 >= 3 * x**2, "proved"),
    ],
)
def test_pi_is_the_number(claim, status, tmp_path):
    tt.save(proof := tt.prove(claim), tmp_path / "proof.json")
    assert proof.status == status and "pi is 3.14" in str(proof)
    assert tt.load(tmp_path / "proof.json").verify()


VALUES = [*range(-4, 12), Fraction(1, 2), Fraction(-1, 2)]
WORDS = (
    *("even", "odd", "prime", "composite", "nonzero", "zero", "noninteger", "rational"),
    *("positive", "negative", "nonnegative", "nonpositive", "integer", "real"),
)
DECLARATIONS = [
    *({word: True} for word in WORDS),
    {"odd": True, "prime": True},
    {"even": True, "nonzero": True},
    {"even": False, "integer": True},
    {"negative": False, "real": True},
]


@pytest.mark.parametrize("declared", DECLARATIONS, ids=str)
@pytest.mark.parametrize("name", "kq")
def test_the_premises_admit_exactly_what_a_symbol_declares(name, declared):
    proof = tt.prove(Ne(Symbol(name, **declared), 100, evaluate=False), timeout=0)
    for value in VALUES:
        number = sympy.Rational(value)
        expected = all(getattr(number, f"is_{word}") == truth for word, truth in declared.items())
        admitted = bool(number.is_integer or not proof.whole)
        admitted = admitted and tt.evaluate(proof.assuming or "True", **{name: value})
        assert admitted == expected, value


@pytest.mark.parametrize(
    ("word", "claim", "status"),
    [
        ("even", lambda k: Eq(2 * sympy.floor(k / 2, evaluate=False), k, evaluate=False), "proved"),
        ("odd", lambda k: sympy.Ge(k**2, 1, evaluate=False), "proved"),
        ("prime", lambda k: k**2 >= 2 * k, "proved"),
        ("nonzero", lambda k: sympy.Gt(k**2, 0, evaluate=False), "proved"),
        ("prime", lambda k: Ne(k, 9, evaluate=False), "unknown"),
        ("prime", lambda k: k < 8, "refuted"),
    ],
)
def test_declarations_are_used(word, claim, status):
    proof = tt.prove(claim(Symbol("k", **{word: True})), timeout=None)
    assert proof.status == status and proof.point in (None, {"k": 11})


@pytest.mark.parametrize(
    ("number", "meaning"),
    [
        (Float("1.00000000000000000001"), 1 + Fraction(1, 10**20)),
        (Float("1e-400"), Fraction(1, 10**400)),
        (Float("1e400"), 10**400),
        (Float(1, 30) + Float(2, 30) ** -101, 1 + Fraction(1, 2**101)),
        (Float(sympy.Rational(1, 3), 40), Fraction(1, 3)),
        (Float("0.1", 3), Fraction(1, 10)),
        (Float(0.1 + 0.2), Fraction(3, 10)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_float_is_read_at_its_own_precision(number, meaning):
    assert tt.evaluate(to_text(number)) == meaning


def test_a_long_float_is_not_rounded():
    assert tt.prove(x * Float("1.00000000000000000001") <= x, x > 0).status == "refuted"


def test_a_sympy_sum_keeps_its_meaning_when_its_limits_are_reversed():
    m, j = Symbol("m", integer=True), Symbol("j")
    for total in (Sum(i**2 + 1, (i, m, n)), Sum(i + j, (j, m, i), (i, 1, n))):
        text, closed_form = to_text(total), total.doit()
        for a, b in product(range(-2, 4), repeat=2):
            assert tt.evaluate(text, m=a, n=b) == closed_form.subs({m: a, n: b})
    assert tt.prove(Sum(1, (i, 1, n)) >= 0).point == {"n": -1}
    assert tt.prove(Eq(Sum(i, (i, 1, n)), n * (n + 1) / 2), n >= 0).status == "proved"
    assert tt.evaluate(to_text(to_sympy("Sum(1, (i, 1, n))")), n=-3) == 0


def test_a_step_that_never_looks_at_the_clock_is_stopped(monkeypatch):
    finished = []

    def slow(*arguments):
        for _ in range(3000):
            time.sleep(0.01)
        finished.append(True)
        return []

    monkeypatch.setattr(refutation, "real_roots_of", slow)
    proof = tt.prove("(n^12-2*(10^20*n-1)^2)^2 >= 1/10^100", timeout=0.3)
    assert (proof.status, proof.reason, finished) == ("unknown", "time ran out", [])


EDITS = {
    "status": ["proved", "refuted", "unknown", "holds", "Proved", "", None, True],
    "claim": ["n^2 > n", "n^2 >= n", "n^2 >= 0", "n^2 >= n\n", "n^2 >= m", "n", 7],
    "assuming": [None, "n >= 1", "n > 0", "n >= 0", "n > 1 and n < 0", "", ("n >= 1",)],
    "whole": [(), ("n",), ("m",), "n", ("n", "n")],
    "real": [(), ("n",), ("m",)],
    "via": [("n",), ("n^2 + 1",), ("n - 1",), "n"],
    "rules": [(), ("identity",)],
    "point": [None, {}, {"n": 2}, {"n": True}, {"n": 0.5}, {"n": Fraction(1, 3), "m": 1}, "n"],
    "reason": ["it is clear"],
    "certificate": [(), (None,), (ProofStep("evident"),), (ProofStep("parts"),), ("evident",), 7],
}


def is_true(proof):
    """Whether the statement agrees with Python's own arithmetic."""

    def holds(text, value):
        return eval(text.replace("^", "**"), {"n": value})

    def fails_at(value):
        admitted = value % 1 == 0 or "n" not in proof.whole
        return admitted and holds(proof.assuming or "True", value) and not holds(proof.claim, value)

    if proof.status == "proved":
        return proof.point is None and not any(fails_at(Fraction(k, 4)) for k in range(-12, 13))
    return proof.status == "refuted" and fails_at(proof.point["n"])


@pytest.mark.parametrize("given", [{"whole": "n"}, {"assuming": "n >= 1"}, {}, {"timeout": 0}])
def test_no_edit_of_a_field_verifies_a_false_statement(given):
    proof = tt.prove("n^2 >= n", **given)
    assert set(EDITS) == {field.name for field in fields(proof)}
    changes = [{name: value} for name, values in EDITS.items() for value in values]
    changes += [{"status": status, "point": None} for status in EDITS["status"]]
    changes += [{"whole": proof.real, "real": proof.whole}]
    rejected = 0
    for change in changes:
        edited = replace(proof, **change)
        try:
            sides = edited.verify()
        except tt.CertificateError:
            rejected += 1
            continue
        if edited.status == "unknown":
            assert sides == set()
        else:
            assert sides == {"exhaustion" if edited.status == "proved" else "example"}
            assert is_true(edited), change
    assert 0 < rejected < len(changes)


@pytest.mark.parametrize(
    ("claim", "assuming"),
    [
        ("k^2 - k + Sum(factorial(k), (k, 0, 2)) >= 4", None),
        ("k^2 >= k", "Sum(binomial(n, k), (k, 0, n)) >= 1"),
        ("k^2 >= k and all(factorial(k) >= 1 for k in range(3))", None),
    ],
)
def test_an_index_does_not_make_a_variable_of_its_name_whole(claim, assuming):
    proof = tt.prove(claim, assuming)
    assert proof.status == "refuted" and proof.real == ("k",) and 0 < proof.point["k"] < 1
    assert proof.verify() == {"example"}


def test_a_limit_is_outside_the_scope_of_its_index():
    assert tt.prove("Sum(k, (k, 1, k)) >= 0").whole == ("k",)


def test_an_index_does_not_change_a_best_constant():
    best = tt.best_constant("x - x^2 + Sum(factorial(x), (x, 0, 1)) <= c", assuming="0 <= x <= 1")
    assert best.value == Fraction(9, 4)
