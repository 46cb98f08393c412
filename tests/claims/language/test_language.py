import math
from contextlib import suppress
from decimal import Decimal, localcontext
from fractions import Fraction

import pytest
import sympy

import theorytools as tt
from tests.support.cases import seeds

F = tt.FunctionClass(["000", "001", "011", "111"])
s = tt.symbols

TRUE = [
    "log2(8) <= 3 <= log2(8)",
    "log(1 + 1/10^10) > 0",
    "floor(log2(2^500 - 1)) == 499 and ceil(log2(2^500 + 1)) == 501",
    "2*3^2 == 18 and -2^2 == -4 and 2^-1 == 1/2 and (-2)^3 == -8 and 2^3^2 == 512",
    "0.1 + 0.2 == 0.3 and 0.10000000000000000001 > 0.1 and 7 // 2 == 3 and -7 % 3 == 2",
    "log(8) / log(2) == 3 and log(6) / log(36) == 1/2 and log(81, 3) == 4",
    "sqrt(2) * sqrt(8) == 4 and sqrt(1/2) == sqrt(2)/2 and (1 + sqrt(2))^2 == 3 + sqrt(8)",
    "exp(log(5)) == 5 and 2^log2(3) == 3 and log(e^2) == 2 and exp(-log(2)) == 1/2",
    "sqrt(2 * log(4) / 8) == sqrt(log(2) / 2) and sqrt(1 + e)^2 == 1 + e",
    "log(log(2)) < 0 and exp(log(log(2))) == log(2) and abs(1 - e) == e - 1",
    "2.718281828459045235 < e < 2.718281828459045236",
    "size < inf and 1/inf == 0 and min(inf, 2) == 2 and max(-inf, -inf) == -inf and inf <= inf",
    "binomial(5, 2) == 10 and binomial(2, 5) == 0 and binomial(-1, 3) == -1 and factorial(4) == 24",
    "Sum(i^2, (i, 1, 4)) == 30 and Sum(i, (i, 3, 1)) == 0 and sum(i for i in range(4)) == 6",
    "(size if vc == 1 else 1/0) == 4 and not (vc > 1 and 1/0 > 0)",
    "vc == 1 and ldim == 2 and littlestone_dimension(F) == seq_fat(scale=1/2) and points == 3",
    "seq_fat(sqrt(1/2)) == 2 and seq_fat(2 * F, sqrt(5)) == 0 and seq_fat(F + 1, 1) == 2",
    "max(size(restrict(F, x)) for x in points) == 2 and min(size(H) for H in subclasses) == 1",
    "sum(f(x) for f in F for x in points if x > 0) == 5",
    "sum(1 for S in subsets if size(restrict(F, S)) == 2^size(S)) == 4",
    "all(sum(size(where(F, x, y)) for y in labels) == size for x in points)",
    "any(vc(without(F, x)) == 1 for x in points) and size(dual(F)) == 3",
    "size(F | 1 - F) == 6 and vc(product(F, F)) == 2 and is_maximum",
    "size(loss_class(supervised(F))) == 4 and instances(supervised(F)) == 6",
]


@pytest.mark.parametrize("claim", TRUE)
def test_true_claims_hold_as_text_and_through_sympy(claim):
    assert tt.check(claim, F).status == "holds"
    assert tt.check(f"not ({claim})", F).status == "refuted"
    assert tt.check(s.parse(claim), F).status == "holds"
    assert sympy.latex(s.parse(claim))


@pytest.mark.parametrize(
    "expression",
    ["1/(vc - 1)", "log(vc - 1)", "sqrt(-vc)", "0^-1", "inf - inf", "0 * inf", "vc/vc - 1 + 0/0"],
)
def test_undefined_values_withhold_a_verdict(expression):
    for claim in (f"{expression} <= inf", s.parse(f"{expression} <= inf")):
        verdict = tt.check(claim, F)
        assert (verdict.status, verdict.undefined) == ("unknown", 1)
    with pytest.raises(ArithmeticError):
        tt.evaluate(expression, F)


def test_a_tie_that_no_rewriting_shows_is_undecided():
    verdict = tt.check("sqrt(3 + sqrt(8)) <= 1 + sqrt(2)")
    assert (verdict.status, verdict.undecided) == ("unknown", 1)


def random_expression(rng, depth):
    """Text, and a function that gives its value in decimal arithmetic."""
    if depth == 0:
        n = rng.randint(0, 9)
        return str(n), lambda: Decimal(n)
    (a, x), (b, y) = (random_expression(rng, rng.randrange(depth)) for _ in range(2))
    return rng.choice(
        [
            (f"({a}) + ({b})", lambda: x() + y()),
            (f"({a}) - ({b})", lambda: x() - y()),
            (f"({a}) * ({b})", lambda: x() * y()),
            (f"({a}) / ({b})", lambda: x() / y()),
            (f"({a})^3", lambda: x() ** 3),
            (f"({a})^-2", lambda: 1 / x() ** 2),
            (f"({a})^(({b})/7)", lambda: (x().ln() * y() / 7).exp()),
            (f"sqrt({a})", lambda: x().sqrt()),
            (f"log({a})", lambda: x().ln()),
            (f"log2({a})", lambda: x().ln() / Decimal(2).ln()),
            (f"exp(({a})/9)", lambda: (x() / 9).exp()),
            (f"abs({a})", lambda: abs(x())),
            (f"min({a}, {b})", lambda: min(x(), y())),
        ]
    )


def test_arithmetic_agrees_with_long_decimals():
    compared = 0
    for rng in seeds(300):
        text, decimal = random_expression(rng, 5)
        try:
            value = tt.Interval.of(tt.evaluate(text))
            with localcontext(prec=80):
                expected = Fraction(decimal())
        except (ArithmeticError, tt.TooLarge):
            continue
        margin = (abs(expected) + 1) / 10**30
        assert value.lower - margin <= expected <= value.upper + margin, text
        assert value.width <= 10**6 * margin
        assert tt.Interval.of(tt.evaluate(s.parse(text))).ends == value.ends
        compared += 1
    assert compared > 150


def test_intervals_decide_only_what_their_ends_settle():
    x = tt.Interval(1, 2)
    for claim in ("x <= 2", "log2(x) <= 1", "sqrt(x) < 3/2", "(x - 3/2)^2 >= 0", "min(x, 1) == 1"):
        assert tt.check(claim, x=x).status == "holds"
    for claim in ("x < 2", "x == x", "floor(x) == 1", "1/(x - 1) > 0", "(x - 3/2)^2 > 0"):
        assert tt.check(claim, x=x).status == "unknown"
    for expression in ("binomial(4, ceil(x))", "(-1)^floor(x)", "Sum(1, (i, 0, floor(x)))"):
        assert not tt.maximize(expression, x=[1, x]).exact
    assert tt.check("x > 2", x=x).status == "refuted"
    assert tt.check("x == 1", x=tt.Interval(1, 1)).status == "holds"


@pytest.mark.parametrize(
    ("claim", "complaint"),
    [
        ('__import__("os")', "no name '__import__'"),
        ("F.points", "no attributes"),
        ("(lambda: 1)()", "not part of the claim language"),
        ("F[0]", "not part of the claim language"),
        ("vc < 0 and 9^9^9^9 > 1", "more than 131,072 bits"),
        ("(" * 10_000 + "1" + ")" * 10_000, "characters"),
        ("(" * 4000 + "1" + ")" * 4000, "nested"),
        ("-" * 9000 + "1", "nested"),
        ("1" + "+1" * 4000, "nested"),
        ("vc = 1", "write == for equality"),
        ("vc <= 1 # or not", "cannot have '#'"),
        ("", "cannot read"),
        ("seq_fat > 1", "needs a value for scale"),
        ("vc(F, 2) > 1", "no parameter left"),
        ("seq_fat(scales=1) > 1", "no parameter scales"),
        ("log2(1, 2) > 1", "takes 1 argument"),
        ("Sum(i, 1, 2) > 1", r"Sum\(term"),
        ("minimax_regret(2) > 0", "needs a problem"),
        ("ldim(3 * dual(F) + 2^2) <= n", "no name 'n'"),
    ],
    ids=lambda text: text[:20],
)
def test_text_outside_the_language_is_refused(claim, complaint):
    with pytest.raises(ValueError, match=complaint):
        tt.check(claim, F)


def test_a_typo_gets_the_nearest_name_and_a_caret():
    with pytest.raises(ValueError, match="did you mean ldim") as caught:
        tt.check("2^vc <= 2^ldmi", F)
    _, line, caret = str(caught.value).split("\n")
    assert line[caret.index("^") :] == "ldmi"


def test_fuzzed_text_raises_only_documented_errors():
    words = [
        "vc",
        "ldim",
        "size",
        "F",
        "x",
        "0",
        "1",
        "2.5",
        "99",
        "inf",
        "e",
        "'a'",
        "None",
        "True",
        "é",
    ]
    wrappers = ["log({})", "-{}", "not {}", "dual({})", "fat({})", "floor({})", "exp({})", "({},)"]
    wrappers += ["all({} for x in points)", "sum({} for x in {})", "Sum({}, (x, {}, {}))", "{}({})"]
    wrappers += [
        f"({{}} {sign} {{}})"
        for sign in ["+", "-", "*", "/", "//", "%", "^", "|", "<", "==", "and", "or"]
    ]
    wrappers += ["binomial({}, {})", "max({}, {})", "restrict({}, {})", "({} if {} else {})"]

    def text(rng, depth):
        if depth == 0:
            return rng.choice(words)
        return rng.choice(wrappers).format(*(text(rng, rng.randrange(depth)) for _ in range(3)))

    answered = 0
    for rng in seeds(400):
        with suppress(ValueError, TypeError):
            answered += bool(str(tt.check(f"{text(rng, 4)} >= 0", F, timeout=5)))
    assert answered > 20


def test_sympy_relations():
    i, G = sympy.Symbol("i"), tt.FunctionClass(["100"], labels=[0, 1])
    sauer = s.size <= sympy.Sum(sympy.binomial(s.points, i), (i, 0, s.vc))
    assert tt.check(sauer, tt.spaces.classes(3)).status == "holds"
    assert tt.check(s.ldim <= s.vc, F).status == "refuted"
    assert tt.check(sympy.Eq(s.size(s.F | s.G), 5), F=F, G=G).status == "holds"
    assert tt.check(s.seq_fat(scale="1/2") >= sympy.Max(s.vc, 2), F).status == "holds"
    assert tt.check(s.is_maximum(s.F) & (s.size(s.abs(s.F) | s.G) > 4), F=F, G=G).status == "holds"
    # sympy reorders a conjunction, and the premise still guards the division.
    guarded = sympy.Implies((s.vc > 0) & (s.ldim / s.vc > 0), s.size >= 2)
    assert tt.check(guarded, tt.spaces.classes(2)).status == "holds"
    assert tt.littlestone_dimension.latex in sympy.latex(s.ldim(s.F) ** 2 <= s.size)


def test_a_relation_that_sympy_has_already_decided_is_refused():
    with pytest.raises(ValueError, match="rigorously"):
        tt.check(sympy.log(1 + sympy.Rational(1, 10**10)) > 0)
    with pytest.raises(TypeError, match="Eq"):
        tt.check(s.vc == s.ldim, F)
    with pytest.raises(ValueError, match="not part of"):
        tt.check(sympy.sin(s.vc) > 0, F)


def test_evaluate():
    assert tt.evaluate("ldim / size", F) == Fraction(1, 2)
    assert tt.evaluate("zero_cover(z)", F, z=tt.Tree([[1], [2, 0]])) == 4
    assert tt.evaluate("inf") == math.inf
    assert Fraction(14142, 10**4) < tt.evaluate("sqrt(ldim)", F) < Fraction(14143, 10**4)
    with pytest.raises(tt.Unfinished):
        tt.evaluate("Sum(1, (i, 1, 10))", timeout=0)


def test_problems_rules_and_learners_are_implicit():
    P = tt.problems.coin()
    rule = tt.rules.erm(P)
    expected = tt.stability(P, rule, 2, "uniform-loo")
    for text in ("stability(2, 'uniform-loo')", "stability(P, rule, notion='uniform-loo', n=2)"):
        assert tt.evaluate(text, P, rule=rule) == expected
    assert tt.evaluate("stability(A, 2, 'uniform-loo')", P, A=rule) == expected
    assert tt.evaluate("stability(erm, 2, 'uniform-loo')", P) == expected
    last = tt.rules.erm(P, "last")
    assert tt.evaluate("always_aerm_gap(prefix(rule), 3)", P, rule=last) == tt.always_aerm_gap(
        P, tt.rules.prefix(last), 3
    )
    assert tt.check("mistake_bound(soa) == ldim", tt.spaces.classes(2)).status == "holds"


def test_a_sympy_number_from_a_quantity_is_exact_and_a_float_is_not():
    @tt.quantity
    def exact_log(F):
        return sympy.log(len(F)) + sympy.sqrt(2) - sympy.E

    @tt.quantity
    def rounded_log(F):
        return math.log(len(F))

    @tt.quantity
    def angle(F):
        return sympy.pi / len(F)

    assert tt.check("exact_log == log(size) + sqrt(2) - e", tt.spaces.classes(2)).status == "holds"
    assert tt.check("exact_log < log(size) + sqrt(2) - e", F).status == "refuted"
    for claim in "rounded_log <= log(size)", "rounded_log >= log(size)":
        verdict = tt.check(claim, F)
        assert (verdict.status, verdict.undecided) == ("unknown", 1)
    assert tt.check("rounded_log < log(size) + 1/10^6 and 0.78 < angle < 0.79", F).status == "holds"
    largest = tt.maximize(lambda F: math.log(len(F)), F).value
    assert isinstance(largest, tt.Interval) and largest.width > 0
    statement = str(exact_log.solve(F)).replace(" = ", " == ")
    assert tt.check(statement, F).status == "holds"
