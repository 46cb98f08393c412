"""The checker accepts no forged step, and a certificate reads as an argument."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

import theorytools as tt
from theorytools.checkers.inequalities.expressions import substitute
from theorytools.checkers.inequalities.signatures import SIGNATURES
from theorytools.checkers.inequalities.standard_facts import FACTS
from theorytools.checkers.inequalities.steps import RULES, Goal, ProofStep, check
from theorytools.claims.language.syntax import parse
from theorytools.cli import main
from theorytools.core.run import Run
from theorytools.prover.moves import Move
from theorytools.prover.search import Search
from theorytools.prover.translation import to_expression, to_premises, to_relation, to_text


def read(text):
    return to_expression(parse(text))


def goal_of(claim, assuming=None, whole=""):
    return Goal(
        frozenset(whole), to_premises(assuming and parse(assuming)), to_relation(parse(claim))
    )


# Each claim is false or lacks a value somewhere. Each step would prove it, but for one condition.
FORGED = [
    (("x^2 > 0",), "evident"),
    (("1/x <= -1", "x >= -1 and x != 0 and x <= 1"), "monotone", "x", -1, 1, False),
    (("x >= 0", "x >= -1"), "monotone", "x", 0, 1, False),
    (("x > 0", "x >= 0"), "monotone", "x", 0, 1, True),
    (("x > 0", "x >= 0"), "monotone", "x", 0, 1, False),
    (("x^2 - 3*x >= 0", "x >= 2"), "monotone", "x", 0, 1, False),
    (("floor(x) - x >= 0", "x >= 0"), "monotone", "x", 0, 1, False),
    (("x - y >= 0", "x >= 0"), "monotone", "x", read("x + 0*y"), 1, False),
    (("n^3/3 - n^2/2 >= 0", "n >= 0", "n"), "monotone", "n", 0, 1, False),
    (("x*(1 - x) >= 0", "0 <= x <= 2"), "concave", "x", 0, 1),
    (("2 - 1/x^2 >= 0", "-1 <= x <= 1 and x != 0"), "concave", "x", -1, 1),
    (("x^2 >= 1/2", "-1 <= x <= 1"), "concave", "x", -1, 1),
    (("(x - 1/3)^2 > 0", "0 <= x <= 1"), "real_roots"),
    (("x^2 - 3*x + 2 >= 0", "0 <= x <= 3"), "real_roots"),
    (("exp(x) - 2*x - 62/100 >= 0", "0 <= x <= 1"), "subdivision", 8),
    (("x >= 0", "x <= 0"), "combination", (-1, 0), (1, "denial")),
    (("x > 0", "x >= 0"), "combination", (1, 0), (1, "denial")),
    (("x >= 0", "x != 0"), "combination", (1, 0), (1, "denial")),
    (("x >= 0",), "subtraction", "denial", -1),
    (("x <= 0", "x >= 0"), "subtraction", 0, -1),
    (("x == 0", "x >= 0"), "subtraction", 0, 1),
    (("log(x) <= 0", "x > 0"), "subtraction", ("the monotonicity of log", "x", 1), 1),
    (("x >= 0",), "product", 1, 1),
    (("x >= 1", "x <= -2"), "increasing", "square", 1),
    (("x >= 1", "x <= -2"), "increasing", "log", 1),
    (("x^2 > 0",), "cases", read("1/x"), 0, False),
    (("x >= 0",), "lemma", (">=", "x", 0)),
    (("x >= 0",), "substitution", "x", "u", read("u^2"), read("sqrt(abs(x))")),
    (("x >= y",), "substitution", "x", "y", "y", "x"),
    (("x*(x - 1) >= 0", "x >= 0"), "induction", "x", 0, 1, False),
    (("n >= 0", "n >= -1", "n"), "induction", "n", 0, 0, True),
    (("n <= 0", "n >= 0 and n != 1", "n"), "induction", "n", 0, 0, True),
    (("Sum(i - j, (j, 1, n)) >= 0", "n >= 1", "in"), "termwise", "i", 1, "n"),
    (("1/x >= 0 or 1/x < 0",), "parts"),
]


@pytest.mark.parametrize("row", FORGED, ids=[f"{row[1]}: {row[0][0]}" for row in FORGED])
def test_a_step_that_lacks_a_condition_cannot_be_completed(row):
    statement, rule, *arguments = row
    search = Search(Run())
    search.effort_left = 30
    assert search.apply(goal_of(*statement), Move(rule, tuple(arguments)), 0) is None


def test_every_rule_has_a_forgery():
    assert {row[1] for row in FORGED} == RULES.keys() == SIGNATURES.keys()


EVIDENT = ProofStep("evident")
INDUCTION = ProofStep("induction", ("n", 0, 0, True), (EVIDENT,) * 4)


@pytest.mark.parametrize(
    ("statement", "step"),
    [
        # A subdivision that fails has no number of pieces.
        (("x >= 1",), ProofStep("subdivision", (None,))),
        # As text, the lemma n > m would keep its n when the induction puts n + 1 for it.
        (("n >= 9", "n > m and m == 1/2", "n"), ProofStep("lemma", (">nm",), (EVIDENT, INDUCTION))),
    ],
)
def test_a_file_with_arguments_of_the_wrong_kind_is_rejected(statement, step, tmp_path, capsys):
    refuted, rules = tt.prove(*statement), tuple(dict.fromkeys(s.rule for s in step.walk()))
    assert refuted.status == "refuted"
    forged = replace(refuted, status="proved", point=None, rules=rules, certificate=(step,))
    tt.save(forged, tmp_path / "proof.json")
    assert main(["verify", str(tmp_path / "proof.json")]) == 1
    assert "takes other arguments" in capsys.readouterr().out


@pytest.mark.parametrize(
    "e", [None, True, 0.5, "x + 1", (), ("<", 0, 1), ("log(x)()",), ("sum", 1, 0, 9, 1), ["+", 1]]
)
def test_a_malformed_expression_is_rejected(e):
    step = ProofStep("cases", (("+", "x", e), 0, False), (EVIDENT, EVIDENT))
    with pytest.raises(tt.CertificateError, match="takes other arguments"):
        check(goal_of("x^2 >= 0"), step)


def damaged(step):
    """The tree with one step changed, in each of several ways."""
    if step.rule != "evident":
        yield ProofStep("evident")
    if step.steps:
        yield replace(step, steps=step.steps[:-1])
    yield replace(step, rule="trust me")
    for k, below in enumerate(step.steps):
        for changed in damaged(below):
            yield replace(step, steps=(*step.steps[:k], changed, *step.steps[k + 1 :]))


@pytest.mark.parametrize(
    "arguments",
    [("exp(x) <= 1 + x + x^2", "x <= 1"), ("Sum(1/i, (i, 1, n)) <= 1 + log(n)", "n >= 1")],
)
def test_a_damaged_certificate_is_rejected(arguments):
    proof = tt.prove(*arguments, timeout=None)
    check(goal := goal_of(*arguments, "".join(proof.whole)), *proof.certificate)
    for step in damaged(*proof.certificate):
        with pytest.raises(tt.CertificateError):
            check(goal, step)
    for change in ({"assuming": None}, {"certificate": (None,)}, {"rules": ("evident",)}):
        with pytest.raises(tt.CertificateError):
            replace(proof, **change).verify()
        assert "certificate is wrong" in str(replace(proof, **change))


@pytest.mark.parametrize("name", FACTS)
def test_a_standard_fact_is_true_wherever_its_conditions_are(name):
    count, tried = FACTS[name].__code__.co_argcount, 0
    for point in product((-2, -1, 0, Fraction(1, 2), 1, 3), repeat=count):
        conclusion, *conditions = map(to_text, FACTS[name](*point))
        verdict = tt.check(f"({conclusion}) or x", where=" and ".join(conditions) or None, x=False)
        assert verdict.status != "refuted", conclusion
        tried += verdict.status == "holds"
    assert tried


def test_a_substitution_is_not_captured_by_a_sum():
    total = substitute(read("Sum(i*x, (i, 1, 3))"), "x", "i")
    assert tt.evaluate(to_text(total), i=5) == 30


@pytest.mark.parametrize(
    "entry", [e for e in tt.theorems.entries() if e.via is not None], ids=lambda e: e.name
)
def test_the_command_line_verifies_the_algebra_of_the_library(entry, tmp_path, capsys):
    proof = entry.prove(timeout=None)
    assert proof.status == "proved" and not proof.uncertified
    tt.save(proof, tmp_path / "proof.json")
    assert main(["verify", str(tmp_path / "proof.json")]) == 0
    assert "that no case was missed: proved" in capsys.readouterr().out
    lines = str(proof).splitlines()
    assert len(lines) > 1 and len(proof.latex().splitlines()) == len(lines)


def test_a_part_without_steps_is_named():
    proof = tt.prove("x^2 >= 0 and all(k^2 < 99 for k in range(9))")
    assert proof.uncertified == ("all(k^2 < 99 for k in range(9))",)
    assert "Not certified: all(k^2" in str(proof) and proof.verify() == {"exhaustion"}


def test_a_proof_without_a_certificate_is_given_one():
    old = replace(tt.prove("2^n >= n^2", "n >= 4", "n"), certificate=(), rules=("induction on n",))
    assert old.verify() == {"exhaustion"} and "without a certificate" in str(old)
    with pytest.raises(tt.CertificateError):
        replace(old, assuming="n >= 3").verify()


def test_an_argument_is_typeset():
    source = tt.prove("exp(-x_1) <= 1 - x_1 + x_1^2/2", "x_1 >= 0").latex()
    assert r"It holds at $x_{1} = 0$" in source and r"\frac{x_{1}^{2}}{2}" in source
    assert not re.search(r"(?<!\\)[_^]", "".join(source.split("$")[::2]))
    assert tt.prove("η^2 + φ(η_1)^2 >= 0").latex().isascii()
    assert "It is false at" in tt.prove("x^2 >= x").latex()
