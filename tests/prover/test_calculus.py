"""The inequalities of the textbooks are proved, and nothing false is."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.support.inequalities import HELD_OUT, REGRET_PROOFS
from tests.support.oracles import inequalities as oracle

TRUE = REGRET_PROOFS + HELD_OUT
each_true = pytest.mark.parametrize("row", TRUE, ids=[claim for claim, *_ in TRUE])


@cache
def proved(row):
    return tt.prove(*row, timeout=None)


@each_true
def test_it_is_proved_and_its_certificate_survives_a_file(row, tmp_path):
    proof = proved(row)
    assert proof.status == "proved" and not proof.uncertified
    tt.save(proof, tmp_path / "proof.json")
    loaded = tt.load(tmp_path / "proof.json")
    assert loaded == proof and loaded.verify() == {"exhaustion"}


def tightened(claim):
    """Every inequality of the lists is tight, at a point or in a limit."""
    return claim + (" - " if "<=" in claim else " + ") + "1/10^7"


@each_true
def test_once_tightened_it_is_refuted_and_its_certificate_is_rejected(row):
    claim, assuming, whole = row
    if claim.startswith("factorial"):  # the one exception, whose least slack is 1 - 1/e
        claim += " + 1 - 1/e"
    proof = tt.prove(tightened(claim), assuming, whole, timeout=None)
    assert proof.status == "refuted" and oracle.slack(proof.claim, proof.point) < 0
    assert oracle.value(assuming or "True", proof.point)
    with pytest.raises(tt.CertificateError):
        replace(proved(row), claim=proof.claim).verify()


JUST_FALSE = [
    ("(exp(x) + exp(-x))/2 <= exp(499999*x^2/10^6)", None),
    ("exp(x) <= 1 + x + x^2", "x <= 17933/10000"),
    ("exp(x) <= 1 + x + 718281*x^2/10^6", "x <= 1"),
    ("log(1 + x) >= x - x^2", "x >= -68381/10^5"),
    ("(1 + x)*log(1 + x) - x >= x^2/(2 + 666*x/1000)", "x >= 0"),
    ("log(1 - p + p*exp(x)) <= p*x + 124999*x^2/10^6", "0 <= p <= 1"),
    ("p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2001*(p - q)^2/1000", "0 < p < 1 and 0 < q < 1"),
    ("x*log(x) >= -36787944/10^8", "x > 0"),
    ("exp(x) - 1234*x >= 1234 - 1234*log(1234) + 1/10^12", None),
    ("(x - 7/11)^2 + (y - x*e)^2 >= 1/10^8", None),
    ("log(x) <= x^(1/1000) + 2000", "x >= 1"),
]


@pytest.mark.parametrize(("claim", "assuming"), JUST_FALSE)
def test_a_narrow_or_distant_counterexample_is_found(claim, assuming):
    proof = tt.prove(claim, assuming, timeout=None)
    assert proof.status == "refuted" and proof.verify() == {"example"}
    assert oracle.slack(claim, proof.point) < 0 and oracle.value(assuming or "True", proof.point)


@pytest.mark.parametrize(
    ("claim", "assuming"),
    [
        *JUST_FALSE,
        ("1/x <= 1", "x <= 1 and x != 0"),
        ("log(x^2) + 1/x >= -5", "x >= -1 and x != 0"),
        ("sqrt(x^2) + x/2 >= 1/4", "-1 <= x <= 1"),
        ("x - floor(x) <= 1/2", "x >= 0"),
        ("x*log(x) <= 0", "0 <= x <= 1"),
        ("exp(x) > 1 + x", None),
        ("x^3 - x >= 0", "x >= 0 and x*(x - 1) != 0"),
        ("1/(x - 1/3)^2 >= 1", "0 <= x <= 1"),
    ],
)
def test_the_checker_alone_stops_what_is_false(blind, claim, assuming):
    assert tt.prove(claim, assuming, timeout=None).status == "unknown"


def random_function(rng, depth, names):
    if depth == 0:
        return rng.choice([*names, *names, *names, "1", "2", "(1/2)"])
    a, b = random_function(rng, depth - 1, names), random_function(rng, rng.randrange(depth), names)
    forms = [f"({a} {sign} {b})" for sign in "++--**/"]
    forms += [f"exp({a})", f"exp(-{a})", f"log(1 + {a})", f"log({a})", f"sqrt({a})", f"abs({a})"]
    return rng.choice([*forms, f"{a}^2" if depth == 1 else f"({a})^3", f"(1/{a})"])


RANGES = [
    "x >= 0",
    "x > 0",
    "0 <= x <= 1",
    "0 < x < 1",
    "x >= 1",
    "-1 <= x <= 2",
    "x <= 0",
    "x < 3",
]
VALUES = [Fraction(x) for x in (-3, -1, "-1/2", "-1e-3", 0, "1e-6", "1/7", "1/2", "6/7", 1, 2, 9)]


def random_statement(rng):
    """Half of them compare a function with its value at a point, and so are tight."""
    names = rng.choice(["x", "x", "xy"])
    left, right = (random_function(rng, rng.randint(1, 3), names) for _ in range(2))
    if rng.random() < 1 / 2:
        right = re.sub(r"\bx\b", rng.choice(["0", "1", names[-1]]), left)
    where = [rng.choice(RANGES), rng.choice(["0 < y <= 1", "y >= x", "y >= 1", "x + y <= 1"])]
    return f"{left} + 0*x*y {rng.choice(['<=', '>=', '<'])} {right}", " and ".join(where)


@pytest.mark.parametrize("guided", [True, False])
def test_random_statements_that_are_proved_hold_in_high_precision(request, guided):
    if not guided:
        request.getfixturevalue("blind")
    count = 0
    for rng in seeds(30 if guided else 20):
        claim, where = random_statement(rng)
        if tt.prove(claim, where, timeout=0.3).status != "proved":
            continue
        count += 1
        for x, y in product(VALUES, VALUES[1::2]):
            if oracle.value(where, point := {"x": x, "y": y}):
                gap = oracle.slack(claim, point)
                assert gap > 0 if " < " in claim else gap >= 0, (claim, where, point)
    assert count >= 2
